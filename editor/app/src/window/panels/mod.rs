//! The panels that dock, and what each keeps between frames.

mod colouring;
mod coverage;
mod facts;
mod find;
mod here;
mod history;
mod preview;
mod problems;
mod project;
mod proof;
mod reports;
mod review;
mod script;
mod simulation;
mod story_map;
mod translation;
mod variables;
mod voices;
mod watch;
mod words;

use cartouche_editor::story::Symbol;
use egui::Ui;
pub use find::Finding;
pub use problems::{finding_mark, mark as problem_mark, waive_button};
pub use review::{Filter, filter_button};
pub use translation::language_picker;

use super::desk::Desk;
use super::dock::Pane;
use super::{art, battle, graph, inspector, map};

#[derive(Default)]
pub struct Panels {
    pub canvas: map::Canvas,
    pub graph: graph::Graph,
    pub preview: preview::Preview,
    palette: map::Palette,

    levels: map::Levels,
    art: art::Workshop,
    troops: battle::Tables,
    trial: battle::Proving,
    battlefield: battle::Battlefield,
    script: script::ScriptText,
    story_map: story_map::Atlas,
    facts: facts::Facts,
    variables: variables::Variables,
    review: review::Review,
    words: words::Words,
    find: find::Find,
    here: here::WhatHolds,
    translation: translation::Translating,
    pub voices: voices::Recordings,
    pub simulation: simulation::Charts,
    watch: watch::Watch,
    reports: reports::Reports,
}

impl Panels {
    /// `has_keys` is false while a field, a menu or a dialog has them.
    pub fn show(&mut self, ui: &mut Ui, pane: Pane, desk: &mut Desk, has_keys: bool) {
        let canvas_has_keys = has_keys && !self.preview.has_keys(desk);
        let is_locked = |file: &_| desk.editor.project().document(file).is_some_and(|own| own.is_partial());
        match desk.script.clone().filter(is_locked) {
            Some(file) if matches!(pane, Pane::Graph | Pane::Script) => map::lock_notice(ui, desk, &file),
            Some(_) if pane == Pane::Inspector && matches!(desk.symbol(), Some(Symbol::Card(_))) => ui.disable(),
            _ => {}
        }
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(ui.available_rect_before_wrap()));
        ui.shrink_clip_rect(ui.max_rect());
        match pane {
            Pane::Project => project::show(ui, desk),
            Pane::Palette => self.palette.show(ui, desk),
            Pane::Canvas => self.canvas.show(ui, desk, canvas_has_keys),
            Pane::World => map::world::show(ui, desk),
            Pane::Levels => self.levels.show(ui, desk),
            Pane::Art => self.art.show(ui, desk),
            Pane::Troops => self.troops.show(ui, desk),
            Pane::Battle => self.trial.show(ui, desk),
            Pane::Battlefield => self.battlefield.show(ui, desk),
            Pane::Graph => self.graph.show(ui, desk, canvas_has_keys),
            Pane::Script => self.script.show(ui, desk),
            Pane::StoryMap => self.story_map.show(ui, desk, canvas_has_keys),
            Pane::Facts => self.facts.show(ui, desk),
            Pane::Variables => self.variables.show(ui, desk),
            Pane::Review => self.review.show(ui, desk),
            Pane::Words => self.words.show(ui, desk),
            Pane::Find => self.find.show(ui, desk),
            Pane::Proof => proof::show(ui, desk, &mut self.simulation),
            Pane::Here => self.here.show(ui, desk),
            Pane::Translation => self.translation.show(ui, desk),
            Pane::Voices => self.voices.show(ui, desk),
            Pane::Inspector => inspector::show(ui, desk),
            Pane::Preview => self.preview.show(ui, desk, has_keys),
            Pane::Watch => self.watch.show(ui, desk, self.preview.game()),
            Pane::Reports => self.reports.show(ui, desk),
            Pane::Coverage => coverage::show(ui, desk),
            Pane::Problems => problems::show(ui, desk),
            Pane::History => history::show(ui, desk),
        }
    }
}
