//! The team's own commands in the project's settings, each with its arguments.

use cartouche_editor::settings;
use cartouche_editor::story::variable_from;
use cartouche_formats::FilePath;
use cartouche_formats::command::Sort;
use egui::Ui;
use egui_phosphor::regular as icon;
use indexmap::IndexMap;

use crate::window::desk::Desk;
use crate::window::theme::tokens;
use crate::window::widgets::{self, Button, Item, chip, picker};

const SORTS: [(Sort, &str); 18] = [
    (Sort::Text, "Text"),
    (Sort::Number, "Number"),
    (Sort::Bool, "True or false"),
    (Sort::Node, "Card"),
    (Sort::Character, "Character"),
    (Sort::Map, "Map"),
    (Sort::Entity, "Entity"),
    (Sort::Place, "Entity or cell"),
    (Sort::Region, "Region"),
    (Sort::Terrain, "Terrain"),
    (Sort::Thing, "Something to spawn"),
    (Sort::Item, "Item"),
    (Sort::Sound, "Sound"),
    (Sort::Music, "Music"),
    (Sort::Motion, "Motion"),
    (Sort::Ability, "Ability"),
    (Sort::Foe, "Army or battle map"),
    (Sort::Fade, "Out or in"),
];

/// What was typed, as one word.
fn word(typed: &str) -> String {
    if cartouche_formats::yarn::is_name(typed) { typed.into() } else { variable_from(typed)[1..].into() }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let project = desk.editor.project();
    let Some(commands) = project.manifest().map(|manifest| &manifest.value().commands) else { return };
    let add = widgets::section_with(ui, "Your game's commands", |ui| {
        Button::icon(icon::PLUS, "Declare a command").slight().show(ui)
    });
    let added = widgets::ask(&add, "Its name, such as: shake", |typed| format!("Declare <<{}>>", word(typed)))
        .map(|typed| word(&typed));
    let mut change =
        added.filter(|name| !name.is_empty() && !commands.contains_key(name)).map(|name| (name, Some(IndexMap::new())));
    if commands.is_empty() {
        widgets::note(ui, "Declare a command that your game carries out, and its arguments get pickers and checks.");
    }
    for (name, parameters) in commands {
        let (mut new, mut is_kept) = (parameters.clone(), true);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.label(egui::RichText::new(name).color(tokens(ui).strong));
            for (parameter, sort) in parameters {
                let shown = SORTS.iter().find(|(own, _)| own == sort).map_or("", |(_, shown)| shown);
                let button = chip(ui, icon::TAG, &format!("{parameter}: {shown}"), tokens(ui).knowledge);
                let sorts = SORTS.map(|(sort, shown)| Item::new(icon::TAG, shown, Some(sort)));
                match picker(&button, "What is it?", |_, _| {
                    sorts.into_iter().chain([Item::new(icon::TRASH, "Remove it", None)]).collect()
                }) {
                    Some(Some(sort)) => new[parameter] = sort,
                    Some(None) => _ = new.shift_remove(parameter),
                    None => {}
                }
            }
            let more = Button::icon(icon::PLUS, &format!("Add an argument to {name}")).slight().show(ui);
            let typed = widgets::ask(&more, "Its name, such as: strength", |typed| format!("Add “{}”", word(typed)));
            typed
                .map(|typed| word(&typed))
                .filter(|name| !name.is_empty())
                .into_iter()
                .for_each(|name| _ = new.entry(name).or_insert(Sort::Text));
            is_kept = !Button::icon(icon::TRASH, &format!("Remove {name}")).slight().show(ui).clicked();
        });
        if !is_kept || new != *parameters {
            change = Some((name.clone(), is_kept.then_some(new)));
        }
    }
    let Some((name, parameters)) = change else { return };
    let (file, path) = (FilePath::manifest(), ["commands", &name]);
    let edit = parameters.map_or_else(
        || settings::set(project, &file, &path, None),
        |own| settings::set_value(project, &file, &path, &own),
    );
    desk.perform(&format!("Change the command {name}"), edit.map(|edit| vec![edit]));
}
