//! The project's cards, people and pictures, as lists to pick from.

use cartouche_editor::settings;
use cartouche_editor::story::{CardKind, Source};
use cartouche_formats::Project;
use cartouche_runtime::art::Shelf;
use cartouche_runtime::knowledge::label;
use egui::Ui;
use egui_phosphor::regular as icon;

use crate::window::desk::Desk;
use crate::window::graph::look_of;
use crate::window::widgets::{self, Item, Lead};

/// The cards that can be played.
pub fn cards<T>(ui: &Ui, project: &Project, prefix: &str, wrap: impl Fn(String) -> T) -> Vec<Item<T>> {
    let nodes = Source::all(project).flat_map(|source| source.script.nodes().iter().map(move |node| (source, node)));
    let items = nodes.filter_map(|(Source { file, script }, node)| {
        let (kind, title) = (CardKind::of(script, node), script.title(node));
        kind.is_played()
            .then(|| Item::new(look_of(ui, kind).0, format!("{prefix}{title}"), wrap(title.into())).detail(file.stem()))
    });
    items.collect()
}

pub fn cast<T>(ui: &Ui, desk: &Desk, wrap: impl Fn(String) -> T) -> Vec<Item<T>> {
    let project = desk.editor.project();
    project
        .characters()
        .map(|(name, _)| Item::new(widgets::face(ui, &desk.stage, project, name), name, wrap(name.clone())))
        .collect()
}

/// An offer to add the name that has been typed to the cast.
pub fn new_character<T>(project: &Project, typed: &str, wrap: impl Fn(String) -> T) -> Option<Item<T>> {
    (!typed.is_empty() && project.character(typed).is_none()).then(|| {
        let fault = settings::check_character_name(project, typed).err().map(|fault| fault.to_string());
        Item::new(icon::USER_PLUS, format!("Add “{typed}” to the cast"), wrap(typed.into())).blocked(fault).offer()
    })
}

pub fn maps(project: &Project) -> Vec<Item<String>> {
    project.maps().map(|(name, _)| Item::new(icon::MAP_TRIFOLD, name, name.into())).collect()
}

/// `items`, after one called `none` that gives an empty name.
pub fn or_none(none: &str, items: Vec<Item<String>>) -> Vec<Item<String>> {
    std::iter::once(Item::new(icon::PROHIBIT, none, String::new())).chain(items).collect()
}

pub fn pictures(ui: &Ui, desk: &Desk, shelf: Shelf, none: &str) -> Vec<Item<String>> {
    let item = |name: &str| {
        Item::new(
            desk.stage.picture(ui.ctx(), shelf, name, 32.0).map_or(Lead::Icon(icon::IMAGE), Lead::Picture),
            label(name),
            name.into(),
        )
    };
    or_none(none, desk.editor.art().pictures(shelf).map(|(name, _)| item(name)).collect())
}
