//! The selected person or place: each field of its kind, with a control that suits the field's type.

use cartouche_editor::story::{CardKind, Source, Symbol, phrase, title_from};
use cartouche_editor::{Edit, settings};
use cartouche_formats::map::{Entity, Facing};
use cartouche_formats::pack::FieldType;
use cartouche_formats::{FilePath, Id, Value};
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use cartouche_runtime::world::{name_of, sprite_of};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::{conditions, heading, lists};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::panels::problem_mark;
use crate::window::theme::GAP;
use crate::window::widgets::{self, Button, Field, Lead, picker};

struct Selected {
    file: FilePath,
    id: Id,
    entity: Entity,
}

impl Selected {
    fn edit(&self, entity: Entity) -> Edit {
        Edit::Entity { file: self.file.clone(), id: self.id.clone(), entity: Some(entity) }
    }

    fn with(&self, field: &str, value: Value) -> Edit {
        let mut entity = self.entity.clone();
        match value.as_text() {
            Some(text) => entity = entity.with(field, text),
            None => drop(entity.fields.insert(field.into(), value)),
        }
        self.edit(entity)
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(((file, id, entity), (_, map))) = desk.entity().zip(desk.open_map()) else { return };
    let (art, selected) =
        (desk.editor.art().clone(), Selected { file: file.clone(), id: id.clone(), entity: entity.clone() });
    let picture =
        desk.stage.picture(ui.ctx(), Shelf::Sprites, sprite_of(desk.editor.project(), &art, map, entity), 64.0);
    let (entity, name) = (&selected.entity, name_of(entity));
    heading(
        ui,
        &picture.map_or(Lead::Icon(icon::QUESTION), Lead::Picture),
        56.0,
        &name,
        &format!("{} at {}", label(&entity.kind), entity.cell),
    );

    let fields = art.entity_kind(&entity.kind).into_iter().flat_map(|kind| &kind.fields);
    for (field, sort) in fields.clone() {
        ui.push_id(field, |ui| show_field(ui, desk, &selected, field, *sort));
    }
    for (field, value) in entity.fields.iter().filter(|(field, _)| fields.clone().all(|(known, _)| known != *field)) {
        widgets::fact(ui, &label(field), &value.to_string());
    }
    widgets::property(ui, "Faces", |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (facing, symbol, way) in
            [(Facing::West, icon::ARROW_LEFT, "West"), (Facing::East, icon::ARROW_RIGHT, "East")]
        {
            if Button::new(symbol, way).on(entity.facing == facing).show(ui).clicked() {
                let mut turned = entity.clone();
                turned.facing = facing;
                desk.perform(&format!("Turn {name}"), Ok(vec![selected.edit(turned)]));
            }
        }
    });
    ui.add_space(GAP / 2.0);
    for problem in desk
        .editor
        .analysis()
        .diagnostics
        .iter()
        .filter(|problem| problem.file == selected.file && problem.cell == Some(entity.cell))
    {
        let (symbol, colour) = problem_mark(ui, problem);
        widgets::callout(ui, symbol, colour, &problem.message, |_| {});
    }
    ui.horizontal_wrapped(|ui| {
        for command in [Command::Duplicate, Command::Delete] {
            command.show_as(ui, desk, command.labelled(command.entry().label));
        }
    });
}

fn show_field(ui: &mut Ui, desk: &mut Desk, selected: &Selected, field: &str, sort: FieldType) {
    let (name, value, project) = (label(field), selected.entity.fields.get(field), desk.editor.project());
    let (text, id) = (selected.entity.text(field), egui::Id::new((selected.id.as_str(), field)));
    let choice = |ui: &mut Ui, shown: &str| widgets::property(ui, &name, |ui| Button::choice(&name, shown).show(ui));
    let mut edits: Vec<Edit> = Vec::new();
    let new: Option<Value> = match sort {
        FieldType::Character => {
            let items = |ui: &Ui, typed: &str| {
                let mut items = lists::or_none("Nobody in the cast", lists::cast(ui, desk, |name| name));
                items.extend(lists::new_name(project, Symbol::Character(typed.into()), |name| name));
                items
            };
            let picked =
                picker(&choice(ui, text.unwrap_or("Nobody in the cast")), "Find someone, or name someone new", items);
            edits.extend(
                picked.as_ref().and_then(|name| settings::add_character(project, desk.editor.art(), name).ok()),
            );
            picked.as_deref().map(Value::from)
        }
        FieldType::Node => {
            let items =
                |ui: &Ui, _: &str| lists::or_none("Nothing to say", lists::cards(ui, project, "", |title| title));
            picker(&choice(ui, text.unwrap_or("Nothing to say")), "Find a card", items).as_deref().map(Value::from)
        }
        FieldType::Map => picker(&choice(ui, text.unwrap_or("None")), "Find a map", |_, _| {
            lists::or_none("None", lists::maps(project))
        })
        .as_deref()
        .map(Value::from),
        FieldType::Condition => {
            let shown = text.map_or("Always there".into(), |text| {
                format!("If {}", phrase::condition_text(text, desk.editor.knowledge()))
            });
            let picked =
                picker(&choice(ui, &shown), conditions::HINT, |_, typed| conditions::items_or_always(desk, typed));
            picked.map(|condition| condition.as_deref().unwrap_or_default().into())
        }
        FieldType::Bool => {
            let is_set = value == Some(&Value::Bool(true));
            let button =
                Button::new(if is_set { icon::CHECK_SQUARE } else { icon::SQUARE }, if is_set { "Yes" } else { "No" });
            widgets::property(ui, &name, |ui| button.named(&name).on(is_set).show(ui))
                .clicked()
                .then_some(Value::Bool(!is_set))
        }
        FieldType::Number => {
            let mut number = if let Some(Value::Number(number)) = value { *number } else { 0.0 };
            let is_changed = widgets::property(ui, &name, |ui| ui.add(egui::DragValue::new(&mut number))).changed();
            (is_changed && number.is_finite()).then_some(Value::Number(number))
        }
        _ => widgets::property(ui, &name, |ui| Field::new(id, &name, text.unwrap_or_default()).show(ui))
            .text
            .as_deref()
            .map(Value::from),
    };
    if let Some(new) = new {
        edits.push(selected.with(field, new));
        let made = desk.editor.perform_in_run(
            &format!("Set the {field} of {}", name_of(&selected.entity)),
            matches!(sort, FieldType::Text | FieldType::Number).then_some(id.value()),
            edits,
        );
        desk.report(made);
    } else if sort == FieldType::Node {
        widgets::property(ui, "", |ui| talk_button(ui, desk, selected, field));
    }
}

fn talk_button(ui: &mut Ui, desk: &mut Desk, selected: &Selected, field: &str) {
    let title = selected.entity.text(field);
    if let Some(title) = title.filter(|title| Source::find(desk.editor.project(), title).is_some()) {
        if Button::new(icon::PENCIL_SIMPLE, "Edit the talk").plain().show(ui).clicked() {
            desk.go_to_title(title);
        }
    } else if Button::new(icon::CHAT_TEARDROP_TEXT, "Write a talk").plain().show(ui).clicked() {
        let wanted = Some(title_from(&title.map_or_else(|| name_of(&selected.entity), String::from)))
            .filter(|title| !title.is_empty());
        let position = desk.source().map_or(Some([0.0, 0.0]), |source| source.free_position(None));
        let speaker = selected.entity.text("character");
        desk.add_card(CardKind::Talk, wanted.as_deref().unwrap_or("Talk"), position, speaker, |title| {
            vec![selected.with(field, title.into())]
        });
    }
}
