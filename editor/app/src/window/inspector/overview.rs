//! What the inspector shows while no one thing is selected: the open map or script, and what is in it.

use cartouche_editor::maps::Tool;
use cartouche_editor::story::{CardKind, Passage};
use cartouche_editor::{Place, Spot};
use cartouche_formats::map::Grid;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::world::{name_of, sprite_of};
use egui::Ui;
use egui_phosphor::regular as icon;

use super::heading;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::graph::look_of;
use crate::window::widgets::{self, Lead, Row, counted};

pub fn map(ui: &mut Ui, desk: &mut Desk) {
    let Some((file, map)) = desk.open_map() else {
        return widgets::empty(ui, icon::CURSOR, "What you select on a map shows here.", |_| {});
    };
    let (symbol, cells) =
        if map.grid() == Grid::Square { (icon::MAP_TRIFOLD, "squares") } else { (icon::HEXAGON, "hexes") };
    let clicked = widgets::scrolled(ui, file.as_str(), |ui| {
        heading(ui, &Lead::Icon(symbol), 44.0, file.stem(), &format!("{} × {} {cells}", map.width(), map.height()));
        widgets::section(ui, "People and places");
        let mut entities: Vec<_> = map.entities().collect();
        entities.sort_by_cached_key(|(_, entity)| {
            (entity.text("character").is_none(), entity.text("talk").is_none(), name_of(entity))
        });
        if entities.is_empty() {
            widgets::note(
                ui,
                "Nobody is here yet. Pick someone under “People & places” in the palette, and click the map.",
            );
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let clicked = entities.into_iter().filter(|(_, entity)| {
            let sprite = sprite_of(desk.editor.project(), desk.editor.art(), map, entity);
            let lead = desk
                .stage
                .picture(ui.ctx(), Shelf::Sprites, sprite, 20.0)
                .map_or(Lead::Icon(icon::QUESTION), Lead::Picture);
            let detail = entity.text("talk").map_or_else(|| entity.cell.to_string(), String::from);
            Row::new(lead, &name_of(entity)).detail(&detail).show(ui).clicked()
        });
        clicked.fold(None, |_, (id, _)| Some(Place { file: file.clone(), spot: Spot::Entity(id.clone()) }))
    });
    if let Some(place) = clicked {
        desk.go_to(place);
        desk.tools.tool = Tool::Select;
    }
}

pub fn script(ui: &mut Ui, desk: &mut Desk) {
    if let Some((card, _)) = &desk.wire {
        return widgets::empty(ui, icon::SELECTION, &format!("A wire from {} is selected.", card.title), |ui| {
            Command::Delete.show_as(ui, desk, Command::Delete.labelled("Unwire").plain());
        });
    }
    let Some(source) = desk.source().filter(|source| !source.script.nodes().is_empty()) else {
        return widgets::empty(ui, icon::CURSOR, "The lines of the card that you select show here.", |_| {});
    };
    let (file, script) = (source.file, source.script);
    let clicked = widgets::scrolled(ui, file.as_str(), |ui| {
        heading(ui, &Lead::Icon(icon::FILE_TEXT), 44.0, file.stem(), &counted(script.nodes().len(), "card"));
        widgets::note(ui, "Select a card to write in it.");
        super::page::passages(ui, script.nodes().len(), |ui, index| {
            let node = &script.nodes()[index];
            let ((symbol, name, colour), place) =
                (look_of(ui, CardKind::of(node)), Place { file: file.clone(), spot: Spot::Offset(node.span.start) });
            (Lead::Tinted(symbol, colour), Passage { home: name.into(), text: node.title().into(), place })
        })
    });
    if let Some(place) = clicked {
        desk.go_to(place);
    }
}
