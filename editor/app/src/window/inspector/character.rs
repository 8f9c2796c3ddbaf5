//! A member of the cast: their portrait, their figure on the map and the colour of their name.

use cartouche_editor::settings;
use cartouche_editor::story::Source;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use egui::{Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType};
use egui_phosphor::regular as icon;

use super::heading;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{self, GAP, NAME_COLOURS, RADIUS, tokens};
use crate::window::widgets::{self, Lead, counted};

pub fn show(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let (project, art, stage) = (desk.editor.project(), desk.editor.art(), &desk.stage);
    let Some(character) = project.character(name) else { return };
    let spoken = |source: Source<'_>| {
        let lines =
            source.script.nodes().iter().flat_map(|node| node.statements()).flat_map(|statement| statement.lines());
        lines.filter(|line| source.speaker(line) == Some(name)).count()
    };
    let portrait =
        character.portrait.as_ref().and_then(|portrait| stage.picture(ui.ctx(), Shelf::Portraits, portrait, 96.0));
    let sort = format!("Speaks {}", counted(Source::all(project).map(spoken).sum(), "line"));
    heading(ui, &portrait.map_or(Lead::Icon(icon::USER), Lead::Picture), 84.0, name, &sort);

    let mut change: Option<(&str, String)> = None;
    for (key, shelf, prefix, chosen) in [
        ("portrait", Shelf::Portraits, "", &character.portrait),
        ("figure", Shelf::Sprites, "figure-", &character.figure),
    ] {
        widgets::section(ui, key);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = Vec2::splat(5.0);
            for (picture, _) in
                art.pictures(shelf).filter(|(picture, _)| picture.starts_with(prefix) && !picture.contains('.'))
            {
                let (rect, is_clicked) = swatch(
                    ui,
                    50.0,
                    &format!("{} {key}", label(&picture[prefix.len()..])),
                    chosen.as_deref() == Some(picture),
                );
                stage
                    .picture(ui.ctx(), shelf, picture, 50.0)
                    .map_or(Lead::Icon(icon::IMAGE_BROKEN), Lead::Picture)
                    .paint_plate(ui, rect);
                change = is_clicked.then(|| (key, picture.into())).or(change.take());
            }
        });
    }
    widgets::section(ui, "Colour of the name");
    ui.horizontal_wrapped(|ui| {
        for (word, colour) in NAME_COLOURS {
            let (rect, is_clicked) = swatch(ui, 22.0, word, character.colour == Some(colour));
            ui.painter().rect_filled(rect, RADIUS, theme::readable(ui, colour));
            change = is_clicked.then(|| ("colour", colour.to_string())).or(change.take());
        }
    });
    if let Some((key, value)) = change {
        let edit = settings::set_in_character(project, name, &[(key, &value)]);
        desk.perform(&format!("Set the {key} of {name}"), edit.map(|edit| vec![edit]));
    }
    ui.add_space(GAP);
    Command::Delete.show_as(ui, desk, Command::Delete.labelled("Remove from the cast"));
}

/// Room for one choice of several, ringed if it is the chosen one. Returns whether it was clicked.
fn swatch(ui: &mut Ui, side: f32, name: &str, is_chosen: bool) -> (Rect, bool) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(side), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_chosen, name));
    if is_chosen || response.hovered() || response.has_focus() {
        let stroke = if is_chosen { (2.0, tokens(ui).accent) } else { (1.0, tokens(ui).strong) };
        ui.painter().rect_stroke(rect.expand(1.0), RADIUS + 2, stroke, StrokeKind::Outside);
    }
    (rect, response.on_hover_text(name).clicked())
}
