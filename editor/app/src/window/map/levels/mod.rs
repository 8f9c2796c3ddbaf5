//! Levels from rooms: a sheet of seeds, one of them large with its rooms to lock, and what the set lacks.

mod audit;
mod large;
mod sheet;

use std::collections::BTreeSet;
use std::sync::Arc;

use cartouche_editor::maps::rooms::keep;
use cartouche_editor::{Place, Spot};
use cartouche_formats::FilePath;
use cartouche_formats::map::Cell;
use cartouche_formats::map::room::Level;
use cartouche_runtime::generate::rooms::{self, Audit, Built, RoomError, set_names};
use cartouche_runtime::hud::Viewport;
use cartouche_runtime::knowledge::label;
use egui::{Ui, UiBuilder};
use egui_phosphor::regular as icon;

use crate::window::background::Background;
use crate::window::command::Command;
use crate::window::desk::Desk;
use crate::window::dock::Pane;
use crate::window::inspector::{ITEM_HINT, declare_item, items, or_none};
use crate::window::widgets::{self, Button, Item, Slider, counted, picker};

#[derive(Default)]
pub struct Levels {
    /// Its seed is the first on the sheet.
    level: Level,
    /// The map that it came from.
    name: Option<String>,
    chosen: usize,
    /// The rooms of the chosen level that the next reroll keeps.
    locked: BTreeSet<Cell>,
    sheet: Background<(usize, Level), sheet::Sheet>,
    audit: Background<(usize, String, u16), Result<Audit, RoomError>>,
    thumbnails: sheet::Thumbnails,
    viewport: Viewport,
}

impl Levels {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some((level, name)) =
            desk.wishes.level.take().filter(|(own, name)| name.is_some() || own.set != self.level.set)
        {
            self.locked = level.kept.iter().filter(|own| own.locked).map(|own| own.at).collect();
            (self.level, self.name, self.chosen) = (level, name, 0);
        }
        let analysis = desk.editor.analysis().clone();
        let sets = set_names(&analysis.build.project);
        let Some(&first) = sets.first() else {
            let advice = "Paint a few rooms with doors, and levels are built from them here.";
            return widgets::empty(ui, icon::SQUARES_FOUR, advice, |ui| {
                Command::NewRoom.show_as(ui, desk, Command::NewRoom.labelled("New room").main().tall());
            });
        };
        if !sets.contains(&self.level.set.as_str()) {
            self.level.set = first.into();
        }
        self.recipe(ui, desk, &sets);
        let (key, level) = (Arc::as_ptr(&analysis).addr(), &self.level);
        let inputs = || (analysis.clone(), level.clone());
        let sheet = self.sheet.get(ui.ctx(), (key, level.clone()), || {
            let (analysis, level) = inputs();
            move || sheet::Sheet::new(&analysis.build, &level)
        });
        let audit = self.audit.get(ui.ctx(), (key, level.set.clone(), level.rooms), || {
            let (analysis, level) = inputs();
            move || rooms::audit(&analysis.build, &level)
        });
        let Some(sheet) = sheet else { return widgets::working(ui) };
        let built = sheet.levels.get(self.chosen).or(sheet.levels.first()).map(|(own, _)| own);
        self.actions(ui, desk, built.and_then(|own| own.as_ref().ok()));
        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_x(whole.right() - (whole.width() * 0.36).min(380.0));
        let large = &mut ui.new_child(UiBuilder::new().max_rect(left));
        match built {
            Some(Ok(built)) => large::show(large, desk, built, &mut self.locked, &mut self.viewport),
            Some(Err(error)) => widgets::empty(large, icon::WARNING, &error.to_string(), |ui| mend(ui, desk, error)),
            None => {}
        }
        widgets::scrolled(&mut ui.new_child(UiBuilder::new().max_rect(right)), "seeds", |ui| {
            if let Some(index) = self.thumbnails.show(ui, &sheet, self.chosen) {
                (self.chosen, self.locked) =
                    (index, self.level.kept.iter().filter(|own| own.locked).map(|own| own.at).collect());
            }
            audit.is_none().then(|| widgets::note(ui, "Looking for what the set lacks…"));
            audit
                .iter()
                .flat_map(|own| own.as_ref().as_ref().ok())
                .for_each(|own| audit::show(ui, desk, &self.level.set, own));
        });
    }

    fn recipe(&mut self, ui: &mut Ui, desk: &mut Desk, sets: &[&str]) {
        let level = &mut self.level;
        widgets::toolbar(ui, |ui| {
            let button = Button::new(icon::FOLDER_SIMPLE, &level.set).named("Set of rooms").plain().show(ui);
            let offered = |_: &Ui, _: &str| sets.iter().map(|&own| Item::new(icon::FOLDER_SIMPLE, own, own)).collect();
            if let Some(set) = picker(&button, "Find a set", offered).filter(|own| *own != level.set) {
                (level.set, level.kept, self.locked, self.name) = (set.into(), Vec::new(), BTreeSet::new(), None);
            }
            Slider::new("Rooms", 2.0..=100.0).titled().width(130.0).show(ui, &mut level.rooms);
            let treasure = level
                .treasure
                .as_deref()
                .map_or("Dead ends: an empty chest".into(), |own| format!("Dead ends: {}", label(own)));
            let button = Button::new(icon::TREASURE_CHEST, &treasure)
                .named("Treasure")
                .tip("What lies at each dead end")
                .show(ui);
            if let Some(item) = picker(&button, ITEM_HINT, |_, typed| or_none("An empty chest", items(desk, typed))) {
                declare(desk, &item);
                level.treasure = Some(item).filter(|own| !own.is_empty());
            }
            level.keys.retain(|key| {
                !Button::new(icon::KEY, &label(key)).on(true).tip("Click to take this lock out").show(ui).clicked()
            });
            let button = Button::new(icon::PLUS, "Key and lock")
                .tip("Bars the way to the objective, and hides an item that opens it")
                .show(ui);
            let key = picker(&button, ITEM_HINT, |_, typed| items(desk, typed));
            key.iter().for_each(|item| declare(desk, item));
            level.keys.extend(key.filter(|own| !level.keys.contains(own)));
        });
    }

    fn actions(&mut self, ui: &mut Ui, desk: &mut Desk, built: Option<&Built>) {
        widgets::toolbar(ui, |ui| {
            let words = if self.locked.is_empty() { "Reroll" } else { "Reroll the rest" };
            if Button::new(icon::DICE_FIVE, words).plain().show(ui).clicked() {
                built
                    .into_iter()
                    .for_each(|built| self.level.kept = built.keeping(|own| self.locked.contains(&own.at)));
                (self.level.seed, self.chosen) = (self.level.seed.wrapping_add(sheet::SEEDS), 0);
            }
            let is_stuck = built.is_none() && !self.level.kept.is_empty();
            let unlock = format!("Unlock {}", if is_stuck { "all".into() } else { counted(self.locked.len(), "room") });
            if (is_stuck || !self.locked.is_empty()) && Button::new(icon::LOCK_SIMPLE_OPEN, &unlock).show(ui).clicked()
            {
                self.locked.clear();
                self.level.kept.retain_mut(|own| {
                    own.locked = false;
                    !is_stuck
                });
            }
            let Some(built) = built else { return };
            ui.separator();
            let replace =
                self.name.as_ref().filter(|name| desk.editor.project().map(name).is_some()).and_then(|name| {
                    let is_fresh = desk.editor.project().map(name).is_some_and(|map| map.is_fresh());
                    Button::new(icon::SWAP, &format!("Replace {name}"))
                        .tip("What was painted or placed on that map by hand is lost")
                        .plain()
                        .show(ui)
                        .clicked()
                        .then(|| (name.clone(), is_fresh))
                });
            let new = [
                (icon::PUSH_PIN, "Keep as a map…", false),
                (icon::ARROWS_CLOCKWISE, "Build anew on each visit…", true),
            ]
            .map(|(symbol, words, is_fresh)| {
                let button = Button::new(symbol, words).plain().show(ui);
                let verb = |name: &str| {
                    if desk.editor.project().map(name).is_some_and(|map| map.level.is_some()) {
                        "Replace"
                    } else {
                        "Add"
                    }
                };
                widgets::ask(&button, "The map's name", |name| format!("{} the map “{name}”", verb(name.trim())))
                    .map(|name| (name.trim().to_owned(), is_fresh))
            });
            for (name, is_fresh) in new.into_iter().chain([replace]).flatten() {
                let mut map = built.map.clone();
                map.level.iter_mut().for_each(|own| Arc::make_mut(own).fresh = is_fresh);
                let replaces = desk.editor.project().map(&name).is_some();
                if desk.perform(&format!("Keep the level {name}"), keep(desk.editor.project(), &name, map)) {
                    if replaces {
                        desk.say(format!("Replaced {name}, with any edits made to it by hand. Undo brings them back."));
                    }
                    desk.commands.push(Command::Fit);
                    open(desk, &name);
                    self.name = Some(name);
                }
            }
        });
    }
}

fn declare(desk: &mut Desk, item: &str) {
    desk.perform("Add an item", Ok(declare_item(desk, item)));
}

fn open(desk: &mut Desk, map: &str) {
    desk.go_to(Place { file: FilePath::map(map), spot: Spot::Whole });
    desk.wishes.pane = Some(Pane::Canvas);
}

fn mend(ui: &mut Ui, desk: &mut Desk, error: &RoomError) {
    match error {
        RoomError::Room { room, .. } => {
            if Button::new(icon::DOOR, "Open the room").main().tall().show(ui).clicked() {
                open(desk, room);
            }
        }
        RoomError::Unreadable { file, .. } => {
            if Button::new(icon::DOOR, "Open the map").main().tall().show(ui).clicked() {
                open(desk, file.stem());
            }
        }
        RoomError::Kept(_) => {}
        _ => _ = Command::NewRoom.show_as(ui, desk, Command::NewRoom.labelled("New room").main().tall()),
    }
}
