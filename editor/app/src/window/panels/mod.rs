//! The panels that dock, and what each keeps between frames.

mod history;
mod knowledge;
mod preview;
mod problems;
mod project;
mod script;

use egui::Ui;
pub use problems::mark as problem_mark;

use super::desk::Desk;
use super::dock::Pane;
use super::{graph, inspector, map};

#[derive(Default)]
pub struct Panels {
    pub canvas: map::Canvas,
    pub graph: graph::Graph,
    pub preview: preview::Preview,
    palette: map::Palette,
    script: script::ScriptText,
}

impl Panels {
    /// `has_keys` is false while a field, a menu or a dialog has them.
    pub fn show(&mut self, ui: &mut Ui, pane: Pane, desk: &mut Desk, has_keys: bool) {
        let canvas_has_keys = has_keys && !self.preview.has_keys(desk);
        match pane {
            Pane::Project => project::show(ui, desk),
            Pane::Palette => self.palette.show(ui, desk),
            Pane::Canvas => self.canvas.show(ui, desk, canvas_has_keys),
            Pane::Graph => self.graph.show(ui, desk, canvas_has_keys),
            Pane::Script => self.script.show(ui, desk),
            Pane::Inspector => inspector::show(ui, desk),
            Pane::Preview => self.preview.show(ui, desk, has_keys),
            Pane::Knowledge => knowledge::show(ui, self.preview.game()),
            Pane::Problems => problems::show(ui, desk),
            Pane::History => history::show(ui, desk),
        }
    }
}
