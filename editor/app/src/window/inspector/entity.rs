//! The selected entities: a live portrait, the fields that they share, and how they stand.

use cartouche_editor::maps::Paint;
use cartouche_editor::maps::{ENTITIES, templates};
use cartouche_editor::{Edit, EditError};
use cartouche_formats::map::{Entity, Facing, LayerId, Map};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Id, Value};
use cartouche_runtime::art::Shelf;
use cartouche_runtime::hud::strong_font;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::render::{Figure, Scene};
use cartouche_runtime::world::{REGION_KIND, figure_of, name_of, sprite_of};
use egui::{RichText, Ui};
use egui_phosphor::regular as icon;

use super::entity_field;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::map::Plinth;
use crate::window::panels::problem_mark;
use crate::window::theme::{GAP, HEADING, SMALL, tokens};
use crate::window::widgets::{self, Button, Slider};

const MOST_IN_PORTRAIT: usize = 4;

/// One entity or more. A change is made to all of them.
pub(super) struct Selected {
    pub file: FilePath,
    pub name: String,
    pub entities: Vec<(Id, Entity)>,
}

impl Selected {
    pub fn first(&self) -> &Entity {
        &self.entities[0].1
    }

    /// What all of them have, unless they differ.
    pub fn shared<'a, T: PartialEq>(&'a self, of: impl Fn(&'a Entity) -> T) -> Option<T> {
        Some(of(self.first())).filter(|first| self.entities.iter().all(|(_, entity)| of(entity) == *first))
    }

    pub fn edits(&self, change: impl Fn(&mut Entity)) -> Vec<Edit> {
        let edit = |(id, mut entity): (Id, Entity)| {
            change(&mut entity);
            Edit::Entity { file: self.file.clone(), id, entity: Some(entity) }
        };
        self.entities.iter().cloned().map(edit).collect()
    }

    /// Typing or dragging in one field makes one step.
    pub fn perform(&self, desk: &mut Desk, field: &str, edits: Vec<Edit>) {
        let run = egui::Id::new((self.entities[0].0.as_str(), field)).value();
        let made = match desk.tools.limits.refusal(ENTITIES).filter(|_| desk.tools.limits.locked.contains(ENTITIES)) {
            Some(reason) => Err(EditError::Refused(reason)),
            None => desk.editor.perform_in_run(&format!("Set the {field} of {}", self.name), Some(run), edits),
        };
        desk.report(made);
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some((file, map)) = desk.open_map().map(|(file, map)| (file.clone(), map.clone())) else { return };
    let entities: Vec<(Id, Entity)> =
        desk.tools.selection.iter().filter_map(|id| Some((id.clone(), map.entity(id)?.clone()))).collect();
    if entities.is_empty() {
        return;
    }
    let (art, selected) =
        (desk.editor.art().clone(), Selected { file, name: desk.tools.selection_name(&map), entities });
    let (first, is_alone) = (selected.first(), selected.entities.len() == 1);
    portrait(ui, desk, &map, &selected);
    let remark =
        if is_alone { format!("{} at {}", label(&first.kind), first.cell) } else { "A change is made to all".into() };
    let title = RichText::new(if is_alone { name_of(first) } else { selected.name.clone() })
        .font(strong_font(HEADING))
        .color(tokens(ui).strong);
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(title),
        |ui| ui.label(RichText::new(remark).size(SMALL).color(tokens(ui).faint)),
    );

    let fields_of = |entity: &Entity| art.entity_kind(&entity.kind).into_iter().flat_map(|kind| &kind.fields);
    let is_shared = |field: &(&String, &FieldType)| {
        selected.entities.iter().all(|(_, entity)| fields_of(entity).any(|own| own == *field))
    };
    for (field, sort) in fields_of(first).filter(is_shared).filter(|(field, _)| super::living::bears_on(field, first)) {
        ui.push_id(field, |ui| entity_field::show(ui, desk, &map, &selected, field, *sort));
    }
    for (field, value) in
        first.fields.iter().filter(|(field, _)| is_alone && fields_of(first).all(|(known, _)| known != *field))
    {
        let sort = match value {
            Value::Bool(_) => FieldType::Bool,
            Value::Number(_) => FieldType::Number,
            Value::Text(_) => FieldType::Text,
        };
        if field == templates::TEMPLATE_FIELD {
            widgets::fact(ui, &label(field), &value.to_string());
        } else {
            ui.push_id(field, |ui| entity_field::show(ui, desk, &map, &selected, field, sort));
        }
    }
    if is_alone {
        offers(ui, desk, &selected);
    }
    // Players see nothing of a marker but what it gives off.
    if selected
        .entities
        .iter()
        .any(|(_, entity)| !cartouche_runtime::world::is_marker(&art, entity) || entity.text("emitter").is_some())
    {
        placement(ui, desk, &map, &selected);
    }
    ui.add_space(GAP / 2.0);
    for problem in
        desk.problems().filter(|problem| is_alone && problem.file == selected.file && problem.cell == Some(first.cell))
    {
        let (symbol, colour) = problem_mark(ui, problem);
        widgets::callout(ui, symbol, colour, &problem.message, |_| {});
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let save = if is_alone { "Save as a template" } else { "Save as a stamp" };
        for (command, name) in
            [(Command::Duplicate, "Duplicate"), (Command::Delete, "Delete"), (Command::SaveStamp, save)]
        {
            command.show_as(ui, desk, command.labelled(name));
        }
    });
}

/// On their own ground and in the map's light, drawn by the game's renderer.
fn portrait(ui: &mut Ui, desk: &mut Desk, map: &Map, selected: &Selected) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), 124.0));
    let (project, art, cell) = (desk.editor.project(), desk.editor.art(), selected.first().cell);
    let mut land = Plinth::plain(art, map.get(LayerId::BIOME, cell), map.get(LayerId::GROUND, cell));
    land.sky.hour = map.sky.hour;
    let figure = |(index, (id, entity)): (usize, &(Id, Entity))| Figure {
        position: Plinth::MIDDLE + glam::Vec2::X * index as f32 * 1.1,
        ..figure_of(project, art, map, id, entity)
    };
    let figures: Vec<Figure> = selected.entities.iter().take(MOST_IN_PORTRAIT).enumerate().map(figure).collect();
    let camera = Plinth::framing(&desk.stage, art, &land, &figures, rect, 150.0);
    let time = desk.portrait.clock.tick(ui, desk.view.animates || ui.rect_contains_pointer(rect));
    desk.portrait.paint(
        ui,
        rect,
        &desk.stage,
        Scene { figures: &figures, time, look: project.look(), ..Scene::new(&land, camera) },
    );
}

/// What can be done with a region, or with a template's copy.
fn offers(ui: &mut Ui, desk: &mut Desk, selected: &Selected) {
    let (id, entity) = &selected.entities[0];
    let button = |ui: &mut Ui, symbol: &str, name: &str, tip: &str| {
        widgets::property(ui, "", |ui| Button::new(symbol, name).plain().tip(tip).show(ui)).clicked()
    };
    if entity.kind == REGION_KIND
        && button(ui, icon::PAINT_BRUSH, "Paint its area", "Its talk starts when the party walks in")
    {
        desk.tools.hold(Paint::Value { layer: "region".into(), value: id.as_str().into() });
    }
    if let Some(name) = entity.text(templates::TEMPLATE_FIELD)
        && button(
            ui,
            icon::ARROWS_CLOCKWISE,
            "Update the template",
            "Its other copies follow, but for the fields that you changed in them",
        )
    {
        desk.perform(
            &format!("Update the template {name}"),
            templates::update(desk.editor.project(), desk.editor.art(), name, entity),
        );
    }
}

fn placement(ui: &mut Ui, desk: &mut Desk, map: &Map, selected: &Selected) {
    widgets::section(ui, "Placement");
    if let Some(facing) =
        widgets::property(ui, "Faces", |ui| facing_buttons(ui, selected.shared(|entity| entity.facing)))
    {
        selected.perform(desk, "facing", selected.edits(|entity| entity.facing = facing));
    }
    let mut own = selected.first().clone();
    if Slider::new("Size", 0.25..=4.0)
        .percent()
        .mixed(selected.shared(|entity| entity.size).is_none())
        .row(ui, &mut own.size)
    {
        selected.perform(desk, "size", selected.edits(|entity| entity.size = own.size));
    }
    if Slider::new("Lean", -180.0..=180.0)
        .decimals(0)
        .unit("°")
        .mixed(selected.shared(|entity| entity.rotation).is_none())
        .row(ui, &mut own.rotation)
    {
        selected.perform(desk, "lean", selected.edits(|entity| entity.rotation = own.rotation));
    }
    widgets::property(ui, "In its cell", |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = ui.available_width() / 2.0 - 2.0;
        for (axis, name) in ["East", "South"].into_iter().enumerate() {
            if Slider::new(name, -0.5..=0.5).width(width).show(ui, &mut own.offset[axis]) {
                selected.perform(desk, "place", selected.edits(|entity| entity.offset[axis] = own.offset[axis]));
            }
        }
    });
    let count = desk
        .editor
        .art()
        .variants(Shelf::Sprites, sprite_of(desk.editor.project(), desk.editor.art(), map, &own))
        .len() as u32;
    if count > 1 {
        let names: Vec<String> = (1..=count).map(|number| number.to_string()).collect();
        let options = [(None, "", "Any")]
            .into_iter()
            .chain((0..).zip(&names).map(|(variant, name)| (Some(variant), "", name.as_str())));
        let mut variant = own.variant.map(|variant| variant % count);
        if widgets::property(ui, "Variant", |ui| widgets::choose(ui, &mut variant, &options.collect::<Vec<_>>())) {
            selected.perform(desk, "variant", selected.edits(|entity| entity.variant = variant));
        }
    }
}

/// Returns the way that was clicked.
pub fn facing_buttons(ui: &mut Ui, facing: Option<Facing>) -> Option<Facing> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let ways = [
        (Facing::West, icon::ARROW_LEFT, "West"),
        (Facing::North, icon::ARROW_UP, "North"),
        (Facing::South, icon::ARROW_DOWN, "South"),
        (Facing::East, icon::ARROW_RIGHT, "East"),
    ];
    ways.map(|(way, symbol, name)| {
        Button::icon(symbol, &format!("Face {}", name.to_lowercase()))
            .on(facing == Some(way))
            .show(ui)
            .clicked()
            .then_some(way)
    })
    .into_iter()
    .flatten()
    .next()
}
