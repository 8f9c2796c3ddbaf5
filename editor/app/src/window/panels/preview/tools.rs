//! The tester's buttons around the preview.

use cartouche_editor::playtest::presets;
use cartouche_formats::map::Cell;
use cartouche_runtime::language::{PSEUDO, language_name};
use cartouche_runtime::world::{Game, Input, name_of};
use egui::{Align2, Rect, Ui};
use egui_phosphor::regular as icon;

use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::widgets::{self, Button, Item, picker};

const RESOLUTIONS: [([u32; 2], &str); 7] = [
    ([1280, 720], "HD"),
    ([1280, 800], "Handheld"),
    ([1024, 768], "4:3"),
    ([1920, 1080], "Full HD"),
    ([2560, 1080], "Ultrawide"),
    ([2560, 1440], "QHD"),
    ([3840, 2160], "4K"),
];

fn begin_again(ui: &mut Ui) -> bool {
    Button::icon(icon::ARROW_COUNTER_CLOCKWISE, "Begin again").show(ui).clicked()
}

fn edit_card(ui: &mut Ui, desk: &mut Desk, game: &Game, is_labelled: bool) {
    let Some(node) = game.runner().node().filter(|_| desk.is_playing) else { return };
    let label = format!("Edit the card {node}");
    let button =
        if is_labelled { Button::new(icon::PENCIL_SIMPLE, &label) } else { Button::icon(icon::PENCIL_SIMPLE, &label) };
    if button.show(ui).clicked() {
        desk.go_to_title(node);
    }
}

/// Returns whether to begin again.
pub fn corner(ui: &Ui, stage: Rect, desk: &mut Desk, game: &Game) -> bool {
    let buttons = |ui: &mut Ui| {
        edit_card(ui, desk, game, false);
        if desk.testing.language.is_some() {
            language(ui, desk, false);
        }
        let restart = begin_again(ui);
        let (symbol, command) =
            if desk.is_playing { (icon::STOP_CIRCLE, Command::Stop) } else { (icon::PLAY, Command::PlayFromHere) };
        command.show_as(ui, desk, Button::icon(symbol, command.entry().label));
        restart
    };
    widgets::floating(ui, "preview bar", stage, Align2::RIGHT_TOP, |ui| ui.horizontal(buttons).inner)
}

/// Returns whether to begin again.
pub fn toolbar(ui: &mut Ui, desk: &mut Desk, game: &Game) -> bool {
    let is_wide = ui.available_width() > 900.0;
    widgets::toolbar(ui, |ui| {
        let restart = begin_again(ui) | preset(ui, desk, game);
        ui.separator();
        for (command, label) in
            [(Command::StepBack, "Back"), (Command::SkipSeen, "Skip seen"), (Command::Reveal, "Reveal")]
        {
            command.show_as(
                ui,
                desk,
                if is_wide { command.labelled(label).named(command.entry().label) } else { command.icon_button() },
            );
        }
        teleport(ui, desk, game);
        ui.separator();
        resolution(ui, desk);
        language(ui, desk, true);
        Command::OwnWindow.show_as(ui, desk, Command::OwnWindow.icon_button());
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| edit_card(ui, desk, game, is_wide));
        restart
    })
}

enum PresetChoice {
    Use(Option<String>),
    Save(String),
    Remove(String),
}

/// Returns whether another was picked.
fn preset(ui: &mut Ui, desk: &mut Desk, game: &Game) -> bool {
    let project = desk.editor.project();
    desk.testing.preset.take_if(|name| presets::names(project).all(|own| own != name));
    let current = desk.testing.preset.clone();
    let button = Button::new(icon::BOOKMARKS_SIMPLE, current.as_deref().unwrap_or("No preset"))
        .named("Preset")
        .on(current.is_some());
    let items = |_: &Ui, typed: &str| {
        let saved = presets::names(project).map(|name| {
            let count = widgets::counted(presets::variables(project, name).len(), "variable");
            Item::new(icon::BOOKMARK_SIMPLE, name, PresetChoice::Use(Some(name.clone()))).detail(count)
        });
        let removal = current
            .iter()
            .map(|name| Item::new(icon::TRASH, format!("Delete “{name}”"), PresetChoice::Remove(name.clone())));
        let offer = (!typed.is_empty()).then(|| {
            Item::new(icon::FLOPPY_DISK, format!("Save the variables as “{typed}”"), PresetChoice::Save(typed.into()))
                .offer()
        });
        [Item::new(icon::PROHIBIT, "No preset", PresetChoice::Use(None))]
            .into_iter()
            .chain(saved)
            .chain(removal)
            .chain(offer)
            .collect()
    };
    match picker(
        &button.tip("Begin with a saved set of variables").show(ui),
        "Type a name to save the variables as a preset",
        items,
    ) {
        Some(PresetChoice::Use(name)) => {
            desk.testing.preset = name;
            return true;
        }
        Some(PresetChoice::Save(name)) => {
            let edit = presets::save(project, &name, game.runner());
            if desk.perform(&format!("Save the preset {name}"), edit.map(|edit| vec![edit])) {
                desk.testing.preset = Some(name);
            }
        }
        Some(PresetChoice::Remove(name)) => {
            let edit = presets::remove(project, &name);
            desk.perform(&format!("Delete the preset {name}"), edit.map(|edit| vec![edit]));
        }
        None => {}
    }
    false
}

fn teleport(ui: &mut Ui, desk: &mut Desk, game: &Game) {
    let blocker = game
        .is_in_battle()
        .then_some("Finish the battle first.")
        .or(game.party().is_none().then_some("There is no map."));
    let button = Button::new(icon::MAP_PIN, "Teleport").tip("Or right-click the map").blocked(blocker).show(ui);
    let items = |_: &Ui, _: &str| {
        let maps = game.build().project.maps().filter(|(_, map)| map.is_land());
        let places = maps.flat_map(|(name, map)| {
            let named = map.entities().filter(|(_, entity)| entity.text("name").or(entity.text("character")).is_some());
            let entities = named.map(move |(_, entity)| {
                Item::new(icon::MAP_PIN, name_of(entity), Input::Teleport(name.into(), entity.cell)).detail(name)
            });
            // A cell outside a map stands for its start.
            [Item::new(icon::MAP_TRIFOLD, name, Input::Teleport(name.into(), Cell::new(-1, -1)))]
                .into_iter()
                .chain(entities)
        });
        places.collect()
    };
    desk.testing.inputs.extend(picker(&button, "Find a map, a person or a place", items));
}

fn language(ui: &mut Ui, desk: &mut Desk, is_labelled: bool) {
    let project = desk.editor.project();
    desk.testing.language.take_if(|code| code != PSEUDO && project.translation(code).is_none());
    let code = desk.testing.language.as_deref().unwrap_or(project.language());
    let button = if is_labelled { Button::new(icon::TRANSLATE, code) } else { Button::icon(icon::TRANSLATE, code) };
    let button =
        button.named("Language of the preview").tip("The game's language").on(desk.testing.language.is_some()).show(ui);
    let items = |_: &Ui, _: &str| {
        let others = project.translations().map(|(code, _)| code).chain([PSEUDO]);
        let others =
            others.map(|code| Item::new(icon::TRANSLATE, language_name(code), Some(code.to_owned())).detail(code));
        [Item::new(icon::PENCIL_SIMPLE, language_name(project.language()), None).detail("as written")]
            .into_iter()
            .chain(others)
            .collect()
    };
    desk.testing.language = picker(&button, "Find a language", items).unwrap_or(desk.testing.language.clone());
}

fn resolution(ui: &mut Ui, desk: &mut Desk) {
    let name =
        |size: Option<[u32; 2]>| size.map_or("Fill the panel".into(), |[width, height]| format!("{width} × {height}"));
    let button = Button::new(icon::MONITOR, &name(desk.testing.resolution))
        .named("Resolution")
        .tip("The size of the game's screen")
        .show(ui);
    let items = |_: &Ui, typed: &str| {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (320..=4096).contains(side));
        let typed = typed
            .split_once(['x', '×', ' '])
            .and_then(|(width, height)| Some([side(width)?, side(height.trim_start_matches(['x', '×', ' ']))?]));
        let usual =
            RESOLUTIONS.map(|(size, detail)| Item::new(icon::MONITOR, name(Some(size)), Some(size)).detail(detail));
        let own = typed.map(|size| Item::new(icon::MONITOR, name(Some(size)), Some(size)).offer());
        [Item::new(icon::CORNERS_OUT, name(None), None)].into_iter().chain(usual).chain(own).collect()
    };
    desk.testing.resolution = picker(&button, "Pick one, or type 1600x900", items).unwrap_or(desk.testing.resolution);
}
