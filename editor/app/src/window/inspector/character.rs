//! A member of the cast: who they are, their faces, and all their lines.

use cartouche_editor::settings;
use cartouche_editor::story::{Symbol, Usage, tag_from};
use cartouche_formats::FilePath;
use cartouche_formats::cast::Character;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use egui::{Ui, Vec2, vec2};
use egui_phosphor::regular as icon;

use super::page::{self, Entry};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::theme::{self, NAME_COLOURS, RADIUS, SMALL, tokens};
use crate::window::widgets::{self, Button, Item, Lead, counted, picker};

pub fn show(ui: &mut Ui, desk: &mut Desk, name: &str) {
    let (project, symbol) = (desk.editor.project().clone(), Symbol::Character(name.into()));
    let character = project.character(name);
    let picture =
        character.and_then(|own| desk.stage.picture(ui.ctx(), Shelf::Portraits, own.portrait.as_ref()?, 96.0));
    let mut counts = desk.editor.analysis().tally.by_speaker.iter();
    let count = counts.find(|(own, _)| own.as_deref() == Some(name)).map(|(_, count)| *count).unwrap_or_default();
    let remark = format!("{}, {}", counted(count.lines, "line"), counted(count.words, "word"));
    page::head(ui, desk, symbol.clone(), (&picture.map_or(Lead::Icon(icon::USER), Lead::Picture), 72.0), &remark);
    match character {
        Some(character) => {
            let entry = Entry { file: FilePath::cast(), name };
            entry.text(ui, desk, "faction", &character.faction, "Whose side they are on");
            entry.text(ui, desk, "theme", &character.theme, "The idea that they stand for");
            entry.text(ui, desk, "notes", &character.notes, "How they speak, and what they want");
            entry.own_fields(ui, desk, project.characters().flat_map(|(_, own)| own.fields.keys()).collect(), |key| {
                character.fields.get(key)
            });
            looks(ui, desk, &entry, character);
            moods(ui, desk, &entry, character);
            Command::Delete.show_as(ui, desk, Command::Delete.labelled("Remove from the cast").slight());
        }
        None => {
            widgets::note(ui, "They speak, but have no portrait or page yet.");
            if Button::new(icon::USER_PLUS, "Add to the cast").main().show(ui).clicked() {
                let edit = settings::add_character(&project, desk.editor.art(), name);
                desk.perform(&format!("Add {name} to the cast"), edit.map(|edit| vec![edit]));
            }
        }
    }
    let clicked = page::uses(ui, desk, &symbol, ("Lines", "They have not spoken yet."), &[Usage::Speaks]);
    clicked.into_iter().for_each(|place| desk.go_to(place));
}

fn portraits(ui: &Ui, desk: &Desk, with_moods: bool) -> Vec<Item<String>> {
    let art = desk.editor.art();
    let names: Vec<&str> = if with_moods {
        art.pictures(Shelf::Portraits).map(|(name, _)| name).collect()
    } else {
        art.portraits().collect()
    };
    names
        .into_iter()
        .map(|name| Item::new(widgets::portrait(ui, &desk.stage, Some(name)), label(name), name.into()))
        .collect()
}

fn looks(ui: &mut Ui, desk: &mut Desk, entry: &Entry<'_>, character: &Character) {
    widgets::section(ui, "Looks");
    let choice = |ui: &mut Ui, name: &str, value: &Option<String>| {
        let shown = value.as_deref().map_or("None".into(), |value| label(value.trim_start_matches("figure-")));
        widgets::property(ui, name, |ui| Button::choice(name, &shown).show(ui))
    };
    if let Some(portrait) =
        picker(&choice(ui, "Portrait", &character.portrait), "A portrait", |ui, _| portraits(ui, desk, false))
    {
        entry.set(desk, &["portrait"], Some(&portrait), None);
    }
    let figures = |ui: &Ui, _: &str| {
        let names = desk
            .editor
            .art()
            .pictures(Shelf::Sprites)
            .filter_map(|(name, _)| Some((name, name.strip_prefix("figure-")?)));
        let picture = |name: &str| {
            desk.stage
                .picture(ui.ctx(), Shelf::Sprites, name, 32.0)
                .map_or(Lead::Icon(icon::IMAGE_BROKEN), Lead::Picture)
        };
        names.map(|(name, short)| Item::new(picture(name), label(short), name.to_owned())).collect()
    };
    if let Some(figure) = picker(&choice(ui, "Figure", &character.figure), "A figure for the map", figures) {
        entry.set(desk, &["figure"], Some(&figure), None);
    }
    let swatches = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        for (word, colour) in NAME_COLOURS {
            let (rect, is_clicked) = page::swatch(ui, Vec2::splat(18.0), word, character.colour == Some(colour));
            ui.painter().rect_filled(rect, RADIUS, theme::readable(ui, colour));
            if is_clicked {
                entry.set(desk, &["colour"], Some(&colour.to_string()), None);
            }
        }
    };
    widgets::property(ui, "Colour", |ui| ui.horizontal_wrapped(swatches));
}

fn moods(ui: &mut Ui, desk: &mut Desk, entry: &Entry<'_>, character: &Character) {
    let button = widgets::section_with(ui, "Moods", |ui| Button::new(icon::PLUS, "Add a mood").slight().show(ui));
    if let Some(mood) =
        widgets::ask(&button, "A word, such as: weary", |mood| format!("Add the mood “{}”", tag_from(mood)))
    {
        entry.set(desk, &["moods", &tag_from(&mood)], character.portrait.as_deref().or(Some("")), None);
    }
    let art = desk.editor.art().clone();
    ui.horizontal_wrapped(|ui| {
        for (mood, portrait) in art.moods(character) {
            let (rect, button) = ui.allocate_exact_size(vec2(60.0, 78.0), egui::Sense::click());
            button.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Portrait when {mood}"))
            });
            let picture = desk.stage.picture(ui.ctx(), Shelf::Portraits, portrait, 60.0);
            picture
                .map_or(Lead::Icon(icon::IMAGE_BROKEN), Lead::Picture)
                .paint_plate(ui, rect.with_max_y(rect.top() + 60.0));
            let ink = if button.hovered() || button.has_focus() { tokens(ui).accent } else { tokens(ui).text };
            widgets::paint_text(
                ui,
                rect.left_bottom() + vec2(2.0, -8.0),
                58.0,
                mood,
                egui::FontId::proportional(SMALL),
                ink,
            );
            let items = |ui: &Ui, _: &str| {
                let removal =
                    character.moods.contains_key(mood).then(|| Item::new(icon::TRASH, "Remove this choice", None));
                removal.into_iter().chain(portraits(ui, desk, true).into_iter().map(|item| item.map(Some))).collect()
            };
            if let Some(portrait) = picker(&button.on_hover_text("Choose its portrait"), "A portrait", items) {
                entry.set(desk, &["moods", mood], portrait.as_deref(), None);
            }
        }
    });
}
