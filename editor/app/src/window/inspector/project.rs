//! The project's settings: its name, and where play begins.

use cartouche_editor::{settings, spelling};
use cartouche_formats::FilePath;
use cartouche_runtime::story::Saliency;
use egui::{Id, Ui};
use egui_phosphor::regular as icon;

use super::{heading, lists};
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button, Field, Item, Lead, picker};

type List<'a> = &'a dyn Fn(&Ui) -> Vec<Item<String>>;

/// Each with its name in the manifest, and in words.
const SALIENCIES: [(Saliency, &str, &str); 5] = [
    (Saliency::BestLeastRecentlySeen, "best-least-recently-seen", "The least seen, then the best"),
    (Saliency::RandomBestLeastRecentlySeen, "random-best-least-recently-seen", "The least seen, then the best, by lot"),
    (Saliency::Best, "best", "The best: most conditions"),
    (Saliency::First, "first", "The first"),
    (Saliency::Random, "random", "Any, by lot"),
];

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let project = desk.editor.project();
    let Some(manifest) = project.manifest().map(|manifest| manifest.value()) else { return };
    heading(ui, &Lead::Icon(icon::GEAR), 44.0, &project.name(), &project.path().display().to_string());
    let id = Id::new("project name");
    let typed = widgets::property(ui, "Name", |ui| Field::new(id, "Project name", &manifest.name).show(ui)).text;
    let mut change: Option<(Vec<&str>, String)> = typed.map(|name| (vec!["name"], name));

    let button = widgets::property(ui, "Language", |ui| Button::choice("Language", project.language()).show(ui));
    let languages = |_: &Ui, typed: &str| {
        let found = spelling::dictionaries(project.root())
            .into_keys()
            .map(|tag| Item::new(icon::TRANSLATE, &tag, tag.clone()).detail("has a dictionary"));
        let other =
            (!typed.is_empty()).then(|| Item::new(icon::TRANSLATE, format!("Use “{typed}”"), typed.into()).offer());
        found.chain(other).collect()
    };
    change = picker(&button, "A tag, such as en-GB or pl", languages).map(|tag| (vec!["language"], tag)).or(change);
    let shown = SALIENCIES.iter().find(|(own, ..)| *own == manifest.saliency).map_or("", |(.., name)| name);
    let button = widgets::property(ui, "In groups", |ui| {
        Button::choice("Saliency", shown).tip("Which of a group's open lines or cards is played").show(ui)
    });
    let strategies =
        |_: &Ui, _: &str| SALIENCIES.map(|(_, key, name)| Item::new(icon::SHUFFLE, name, key.to_owned())).into();
    change = picker(&button, "Which is played?", strategies).map(|key| (vec!["saliency"], key)).or(change);

    let wants_look =
        widgets::property(ui, "", |ui| Command::Look.labelled(Command::Look.entry().label).plain().show(ui)).clicked();
    desk.commands.extend(wants_look.then_some(Command::Look));
    widgets::section(ui, "Where play begins");
    let rows: [(&str, &str, &Option<String>, &str, List<'_>); 4] = [
        ("Map", "map", &manifest.start.map, "The first map", &|_| lists::maps(project)),
        ("First card", "node", &manifest.start.node, "None", &|ui| lists::cards(ui, project, "", |title| title)),
        ("Leader", "leader", &manifest.start.leader, "Nobody in the cast", &|ui| lists::cast(ui, desk, |name| name)),
        ("Army", "army", &manifest.start.army, "The first army", &|ui| {
            lists::defined(ui, desk, cartouche_editor::packs::Section::Armies)
        }),
    ];
    for (name, key, value, none, list) in rows {
        let button = widgets::property(ui, name, |ui| Button::choice(name, value.as_deref().unwrap_or(none)).show(ui));
        change = picker(&button, "Find", |ui, _| lists::or_none(none, list(ui)))
            .map(|picked| (vec!["start", key], picked))
            .or(change);
    }
    widgets::note(
        ui,
        "The first card plays at once. Then the party stands at the map's start marker, as the leader's figure.",
    );

    if let Some((path, value)) = change {
        let edit = settings::set(
            project,
            &FilePath::manifest(),
            &path,
            Some(value.as_str()).filter(|value| !value.is_empty()),
        );
        let made = edit.and_then(|edit| {
            desk.editor.perform_in_run(
                &format!("Set the project's {}", path.join(" ")),
                Some(Id::new(&path).value()),
                vec![edit],
            )
        });
        desk.report(made);
    }
    super::team_commands::show(ui, desk);
}
