//! The dialogs: one at a time, over the rest of the window.

mod backups;
mod comparison;
mod form;
mod layers;
mod maps;
mod names;
mod new_map;
mod pattern;
mod pictures;
mod pipeline;
mod playtest;
mod projects;
mod questions;
mod recovery;
mod room;
mod search;

use std::path::{Path, PathBuf};

pub use backups::Backups;
use cartouche_editor::operations::Template;
pub use pictures::AddPictures;
pub use pipeline::{Errand, Pipeline};
pub use playtest::{Asking, Pack};
pub use projects::recent_rows;
pub use questions::is_due;

use super::App;
use super::desk::Desk;
use super::widgets::Search;

pub enum Dialog {
    NewProject(projects::NewProject),
    Open(projects::Open),
    Backups(Backups),
    NewMap(Box<new_map::NewMap>),
    NewRoom(room::NewRoom),
    Resize(layers::Resize),
    NewLayer(layers::NewLayer),
    AddPictures(AddPictures),
    SaveStamp(names::Naming),
    Rename(cartouche_formats::FilePath, names::Naming),
    Import(maps::Import),
    Export(maps::Export),
    Pipeline(Box<Pipeline>),
    Notes(form::Notes),
    NewScript(names::Naming),
    NewCharacter(names::Naming),
    NewLocation(names::Naming),
    NewCluster(names::Naming),
    Pattern(pattern::NewPattern),
    Pack(Box<Pack>),
    AddReports(Asking),
    ExportReports(Asking),
    CheckSaves(Asking),
    Search(Search),
    Unsaved(Leaving),
}

/// What the user is leaving the open project for.
#[derive(Clone)]
pub enum Leaving {
    Quit,
    Open(PathBuf),
    Create(PathBuf, Template),
}

/// What a dialog asks for after a frame.
enum Answer {
    Stay,
    Close,
    /// Go on to another dialog.
    Next(Box<Dialog>),
    Leave(Leaving),
    /// Unsaved edits have been dealt with.
    LeaveNow(Leaving),
    /// Adds the cards of this Yarn text.
    LayOut(String),
}

impl Dialog {
    pub fn new_project() -> Self {
        Self::NewProject(Default::default())
    }

    pub fn open() -> Self {
        Self::Open(Default::default())
    }

    pub fn new_map() -> Self {
        Self::NewMap(Default::default())
    }

    pub fn new_battle_map() -> Self {
        Self::NewMap(new_map::NewMap::for_battle().into())
    }

    pub fn import(path: Option<&Path>) -> Self {
        Self::Import(maps::Import::new(path))
    }

    pub fn export(desk: &Desk) -> Self {
        Self::Export(maps::Export::new(desk))
    }

    pub fn search(typed: &str) -> Self {
        Self::Search(Search::new(typed))
    }
}

impl App {
    pub(super) fn show_dialogs(&mut self) {
        let may_ask = is_due(&self.desk) && !self.is_mid_sentence();
        let Self { context, desk, .. } = self;
        if may_ask && questions::ask_what_is_due(context, desk) {
            return;
        }
        if let Some(file) = desk.wishes.renaming.take() {
            let naming = names::Naming::from(file.stem());
            self.dialog = Some(Dialog::Rename(file, naming));
        }
        if let Some((layer, (_, map))) = desk.wishes.layer_to_edit.take().zip(desk.open_map()) {
            self.dialog = Some(Dialog::NewLayer(layers::NewLayer::editing(map.layer(layer))));
        }
        let answer = match &mut self.dialog {
            None => return,
            Some(Dialog::NewProject(dialog)) => dialog.show(context),
            Some(Dialog::Open(dialog)) => dialog.show(context, &self.preferences.recent),
            Some(Dialog::Backups(dialog)) => dialog.show(context, desk, &mut self.preferences.skips_backups),
            Some(Dialog::NewMap(dialog)) => dialog.show(context, desk),
            Some(Dialog::NewRoom(dialog)) => dialog.show(context, desk),
            Some(Dialog::Resize(dialog)) => dialog.show(context, desk),
            Some(Dialog::NewLayer(dialog)) => dialog.show(context, desk),
            Some(Dialog::AddPictures(dialog)) => dialog.show(context, desk),
            Some(Dialog::SaveStamp(dialog)) => dialog.stamp(context, desk),
            Some(Dialog::Rename(file, dialog)) => dialog.rename(context, desk, file),
            Some(Dialog::Import(dialog)) => dialog.show(context, desk),
            Some(Dialog::Export(dialog)) => dialog.show(context, desk),
            Some(Dialog::Pipeline(dialog)) => dialog.show(context, desk),
            Some(Dialog::Notes(dialog)) => dialog.show(context),
            Some(Dialog::NewCluster(dialog)) => dialog.cluster(context, desk),
            Some(Dialog::NewScript(dialog)) => dialog.script(context, desk),
            Some(Dialog::NewCharacter(dialog)) => dialog.character(context, desk),
            Some(Dialog::NewLocation(dialog)) => dialog.location(context, desk),
            Some(Dialog::Pattern(dialog)) => dialog.show(context, desk),
            Some(Dialog::Pack(dialog)) => dialog.show(context, desk),
            Some(Dialog::AddReports(dialog)) => dialog.add_reports(context, desk),
            Some(Dialog::ExportReports(dialog)) => dialog.export_reports(context, desk),
            Some(Dialog::CheckSaves(dialog)) => dialog.check_saves(context, desk),
            Some(Dialog::Search(search)) => search::show(context, search, desk),
            Some(Dialog::Unsaved(leaving)) => questions::unsaved(context, desk, leaving),
        };
        if !matches!(answer, Answer::Stay) {
            self.dialog = None;
            self.context.request_repaint();
        }
        match answer {
            Answer::Next(dialog) => self.dialog = Some(*dialog),
            Answer::Leave(leaving) => self.leave(leaving),
            Answer::LeaveNow(leaving) => self.leave_now(leaving),
            Answer::LayOut(cards) => {
                self.desk.wishes.pane = Some(super::dock::Pane::Graph);
                self.panels.graph.add_pattern(&mut self.desk, &cards);
            }
            Answer::Stay | Answer::Close => {}
        }
    }
}
