//! The editor's window: one frame, from input to panels to dialogs.

mod actions;
mod art;
mod authoring;
mod availability;
mod background;
mod bars;
mod battle;
mod command;
mod desk;
mod dialogs;
mod dock;
mod engine;
mod graph;
mod inspector;
mod launch;
mod map;
mod mapping;
mod navigation;
mod pacer;
mod panels;
mod preferences;
mod proofing;
mod prover;
mod testing;
mod theme;
mod widgets;

use std::path::PathBuf;

use cartouche_editor::Editor;
use cartouche_formats::map::Cell;
use cartouche_runtime::art::PICTURE_EXTENSIONS;
use cartouche_runtime::save::REPORT_EXTENSION;
use cartouche_runtime::world::Game;
use eframe::egui_wgpu::RenderState;
use egui::{Event, Key, Theme, Ui, ViewportCommand};
pub use launch::Launch;
pub(crate) use launch::open;
pub(crate) use widgets::counted;

use command::Command;
use desk::{Aside, Desk, Mode};
use dialogs::{Dialog, Leaving};
use dock::{Dock, Pane};
use panels::Panels;
use preferences::Preferences;

const PAUSE_SECONDS: f64 = 2.0;

pub struct App {
    context: egui::Context,
    gpu: RenderState,
    loss: std::sync::Arc<std::sync::OnceLock<String>>,
    desk: Desk,
    panels: Panels,
    dock: Dock,
    dialog: Option<Dialog>,
    toasts: bars::Toasts,
    pacer: pacer::Pacer,
    preferences: Preferences,
    preferences_path: Option<PathBuf>,
    /// Whether a field or a menu had the keys when the last frame ended. egui hands them back
    /// on Escape before the frame begins, and that Escape must do nothing more.
    was_typing: bool,
    /// When a key last went into a field, in egui's seconds.
    last_typed: f64,
    may_close: bool,
    /// The Art tab, and the Troops tab.
    showed_art: [bool; 2],
    title: String,
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        if self.pacer.pace(input) {
            context.request_repaint();
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.loss.get().is_some() {
            // Nothing more can be drawn. The editor's journal holds the unsaved edits.
            self.desk.finish_retitling();
            self.desk.editor.commit();
            self.may_close = true;
            return self.context.send_viewport_cmd(ViewportCommand::Close);
        }
        self.catch_up();
        let is_asking = self.dialog.is_some() || (dialogs::is_due(&self.desk) && !self.is_mid_sentence());
        if !is_asking {
            self.read_keys();
            self.read_drops();
        }
        self.run_commands();

        self.desk.status = desk::Status::default();
        bars::top(ui, &mut self.desk, &self.preferences.recent)
            .into_iter()
            .for_each(|path| self.leave(Leaving::Open(path)));
        let status = egui::Panel::bottom("status")
            .exact_size(26.0)
            .show_separator_line(false)
            .frame(bars::frame(ui))
            .show(ui, |ui| ui.max_rect());
        let has_keys = !is_asking && !self.was_typing;
        egui::CentralPanel::no_frame().show(ui, |ui| {
            ui.painter().rect_filled(ui.max_rect(), 0.0, theme::tokens(ui).chrome);
            self.show_panels(ui, has_keys);
        });
        bars::status(&mut ui.new_child(egui::UiBuilder::new().max_rect(status.inner)), &mut self.desk);
        self.show_dialogs();
        self.toasts.show(ui, &mut self.desk.messages, self.dock.foot(self.desk.mode));
        self.finish_frame();
    }

    fn on_exit(&mut self) {
        self.keep_preferences();
    }
}

impl App {
    /// Takes in what has happened since the last frame.
    fn catch_up(&mut self) {
        self.context.set_theme(if self.preferences.light { Theme::Light } else { Theme::Dark });
        for note in self.desk.editor.poll() {
            self.desk.say(note);
        }
        self.desk.stage.set_art(self.desk.editor.art());
        self.desk.forget_what_is_gone();
        if self.desk.mode == Mode::Story {
            self.desk.proofing.follow(&self.context, &self.desk.editor);
        }
        self.desk.prover.is_off = self.preferences.proves_on_request;
        self.desk.editor.keeps_backups = !self.preferences.skips_backups;
        self.desk.follow_prover(&self.context);
        self.follow_engine();
        self.panels.voices.follow(&self.context, &mut self.desk);
        if self.context.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.desk.finish_retitling();
            if !self.desk.editor.unsaved().is_empty() {
                self.context.send_viewport_cmd(ViewportCommand::CancelClose);
                self.leave(Leaving::Quit);
            }
        }
    }

    fn follow_engine(&mut self) {
        let project = self.desk.editor.project().path();
        match self.desk.engine.settings.clone() {
            None => self.desk.engine.settings = self.preferences.engines.get(&project).cloned(),
            // JSON holds only text.
            Some(own)
                if project.to_str().and(own.folder.to_str()).is_some()
                    && self.preferences.engines.get(&project) != Some(&own) =>
            {
                self.preferences.engines.insert(project, own);
                self.keep_preferences();
            }
            Some(_) => {}
        }
        self.desk.export_saves(&self.context);
    }

    /// A question that comes unasked waits for a pause, or it would swallow the rest of what is being typed.
    fn is_mid_sentence(&self) -> bool {
        let left = self.last_typed + PAUSE_SECONDS - self.context.input(|input| input.time);
        if left > 0.0 {
            self.context.request_repaint_after_secs(left as f32);
        }
        left > 0.0
    }

    fn read_keys(&mut self) {
        if self.was_typing
            && self.context.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))))
        {
            self.last_typed = self.context.input(|input| input.time);
        }
        let is_typing =
            self.was_typing || self.context.text_edit_focused() || self.panels.preview.is_paused(&self.desk);
        self.desk.commands.extend(Command::take_keys(
            &self.context,
            self.desk.mode,
            is_typing || self.panels.preview.has_keys(&self.desk),
        ));
        let takes_clipboard = !is_typing && self.desk.mode != Mode::Play;
        for event in self.context.input(|input| input.events.clone()).into_iter().filter(|_| takes_clipboard) {
            match event {
                Event::Copy => self.desk.commands.push(Command::Copy),
                Event::Cut => self.desk.commands.push(Command::Cut),
                Event::Paste(text) if self.desk.mode == Mode::Map => self.desk.paste_piece(&text),
                Event::Paste(text) => {
                    self.dock.raise(Mode::Story, Pane::Graph);
                    self.panels.graph.paste(&mut self.desk, &text);
                }
                _ => {}
            }
        }
        if !is_typing && self.context.input(|input| input.key_pressed(Key::Escape)) {
            self.escape();
        }
    }

    /// Pictures, reports, string tables and maps are added, and anything else is opened.
    fn read_drops(&mut self) {
        let paths: Vec<PathBuf> =
            self.context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let Some(path) = paths.first().cloned() else { return };
        let is_a =
            |extension: &str| path.is_file() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
        if PICTURE_EXTENSIONS.into_iter().any(is_a) {
            self.dialog = Some(Dialog::AddPictures(dialogs::AddPictures::new(&self.desk, paths)));
        } else if is_a(REPORT_EXTENSION) {
            self.desk.add_reports(&paths);
        } else if ["csv", "xlsx", "po"].into_iter().any(is_a) {
            self.dialog = Some(Dialog::Pipeline(
                dialogs::Pipeline::new(dialogs::Errand::ImportStrings, &self.desk, Some(&path)).into(),
            ));
        } else if cartouche_editor::operations::IMPORTED.into_iter().any(is_a) {
            self.dialog = Some(Dialog::import(Some(&path)));
        } else {
            self.leave(Leaving::Open(path));
        }
    }

    fn show_panels(&mut self, ui: &mut Ui, has_keys: bool) {
        let Self { desk, panels, dock, .. } = self;
        panels.preview.take_wishes(desk);
        if desk.testing.shows_coverage
            || (desk.mode == Mode::Play
                && [Pane::Reports, Pane::Coverage].iter().any(|pane| dock.is_raised(Mode::Play, *pane)))
        {
            desk.follow_reports(ui.ctx());
        }
        let needs_graph = std::mem::take(&mut desk.wishes.needs_canvas) && !dock.is_raised(Mode::Story, Pane::Script);
        if let Some(pane) = desk.wishes.pane.take().or(needs_graph.then_some(Pane::Graph)) {
            dock.raise(if pane == Pane::Preview { Mode::Play } else { pane.home() }, pane);
        }
        let shows_art = [Pane::Art, Pane::Troops].map(|pane| dock.is_raised(Mode::Map, pane));
        desk.site.is_shown = [Pane::Battlefield, Pane::Battle].into_iter().any(|pane| dock.is_raised(Mode::Map, pane));
        if std::mem::replace(&mut self.showed_art, shows_art).into_iter().zip(shows_art).any(|(was, is)| was && !is) {
            desk.aside.take_if(|aside| matches!(aside, Aside::Art(..)));
        }
        // Taken up by the script's text only if that shows now: later, it would be a place in another text.
        desk.wishes.script_offset.take_if(|_| !dock.is_raised(Mode::Story, Pane::Script));
        let problems = desk.editor.analysis().diagnostics.len() + desk.findings().count();
        let title = |pane: Pane| match pane {
            Pane::Problems if problems > 0 => format!("Problems  {problems}"),
            Pane::StoryMap => "Story map".into(),
            Pane::Here => "True here".into(),
            pane => format!("{pane:?}"),
        };
        // For one frame after a dialog has closed, egui still keeps the focus from what was behind it.
        let is_barred = ui.memory(|memory| memory.top_modal_layer().is_some());
        let (reveal, offset) =
            (desk.wishes.reveal.take_if(|_| is_barred), desk.wishes.script_offset.take_if(|_| is_barred));
        dock.show(ui, desk.mode, &title, &mut |ui, pane| panels.show(ui, pane, desk, has_keys));
        panels.preview.finish_frame(ui.ctx(), desk);
        if reveal.is_some() || offset.is_some() {
            (desk.wishes.reveal, desk.wishes.script_offset) = (reveal, offset);
            ui.ctx().request_repaint();
        }
    }

    fn finish_frame(&mut self) {
        let context = self.context.clone();
        if !context.memory(|memory| memory.has_focus(inspector::title_field())) {
            self.desk.finish_retitling();
        }
        self.desk.clear_spare_rows();
        self.desk.editor.foresee(self.desk.new_name());
        let is_typing = context.text_edit_focused();
        if !is_typing && !context.input(|input| input.pointer.any_down()) {
            self.desk.editor.end_run();
        }
        self.was_typing = is_typing || egui::Popup::is_any_open(&context);
        // Panels that were drawn before an edit or a command show it in the next frame.
        if !self.desk.commands.is_empty() || !self.desk.messages.is_empty() {
            context.request_repaint();
        }
        let mark = if self.desk.editor.unsaved().is_empty() && self.desk.new_name().is_none() { "" } else { "• " };
        let title = format!("{mark}{} – Cartouche", self.desk.editor.project().name());
        if self.title != title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn keep_preferences(&mut self) {
        self.preferences.zoom = Some(self.context.zoom_factor());
        if let Some(path) = &self.preferences_path {
            let written = self.preferences.write(path, &self.dock);
            self.desk.report(
                written.map_err(|error| format!("Recent projects and the layout will not be remembered. {error}")),
            );
        }
    }

    pub fn editor(&mut self) -> &mut Editor {
        &mut self.desk.editor
    }

    /// Whether the story is proved after each edit, or only when asked.
    pub fn prove_after_edits(&mut self, is_on: bool) {
        self.preferences.proves_on_request = !is_on;
    }

    /// The game in the preview.
    pub fn game(&self) -> Option<&Game> {
        self.panels.preview.game()
    }

    /// Where a cell of the open map shows: on the canvas or, in the Play layout, in the game.
    pub fn cell_on_screen(&self, cell: Cell) -> Option<egui::Pos2> {
        match self.desk.mode {
            Mode::Play => self.panels.preview.cell_on_screen(cell),
            _ => self.panels.canvas.cell_on_screen(&self.desk, cell),
        }
    }
}
