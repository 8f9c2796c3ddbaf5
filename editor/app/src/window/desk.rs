//! What the panels share: the open project, what is selected in it, and what they ask of the window.

use cartouche_editor::maps::{MapTools, Tool};
use cartouche_editor::story::{CardId, CardKind, Source, add_card, fresh_title, rename_node, title_from};
use cartouche_editor::{Edit, EditError, Editor, Place, Spot, operations};
use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::{Diagnostic, FilePath, Id};
use cartouche_runtime::hud::Stage;
use serde::{Deserialize, Serialize};

use super::command::Command;

/// The layout of the window, one for each job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Map,
    Story,
    Play,
}

/// What the inspector shows in place of the canvas's selection.
#[derive(Clone, Debug, PartialEq)]
pub enum Aside {
    Character(String),
    Project,
}

/// A part of the selected card that the inspector should bring into view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reveal {
    /// The row at an offset of the script.
    Row(usize),
    /// The first line or option from an offset on, ready to type in.
    Words(usize),
    Title,
}

pub struct Desk {
    pub editor: Editor,
    pub stage: Stage,
    pub mode: Mode,
    /// The preview holds a playthrough, and no longer follows the selection.
    pub is_playing: bool,
    pub map: Option<FilePath>,
    pub tools: MapTools,
    pub shows_grid: bool,
    pub is_top_down: bool,
    pub script: Option<FilePath>,
    pub cards: Vec<CardId>,
    /// The selected wire: its card, and which of that card's exits.
    pub wire: Option<(CardId, usize)>,
    pub aside: Option<Aside>,
    /// A title being typed. Renaming reaches other files, so it waits until the typing is over.
    pub retitling: Option<(CardId, String)>,
    pub wishes: Wishes,
    pub status: Status,
    pub commands: Vec<Command>,
    /// Each with whether it is an error.
    pub messages: Vec<(String, bool)>,
}

/// Requests that a panel takes up when it is next shown.
#[derive(Default)]
pub struct Wishes {
    pub cell_in_view: Option<Cell>,
    pub card_in_view: Option<CardId>,
    pub reveal: Option<Reveal>,
    pub script_offset: Option<usize>,
    /// The place can be seen only in the script's text.
    pub needs_script_pane: bool,
}

/// What the status bar says, set afresh in each frame by the panel under the pointer.
#[derive(Default)]
pub struct Status {
    pub hint: Vec<(&'static str, String)>,
    pub readout: String,
    pub cell: Option<Cell>,
}

impl Desk {
    pub fn new(editor: Editor, stage: Stage) -> Self {
        let project = editor.project();
        let start = project.start();
        let first_card = start.node.and_then(|title| Some(CardId::new(Source::find(project, &title)?.0.file, &title)));
        let mut desk = Self {
            mode: if project.maps().next().is_some() { Mode::Map } else { Mode::Story },
            is_playing: false,
            map: start.map.map(|name| FilePath::map(&name)),
            tools: MapTools::default(),
            shows_grid: false,
            is_top_down: false,
            script: first_card.as_ref().map(|card| card.file.clone()),
            cards: first_card.into_iter().collect(),
            wire: None,
            aside: None,
            retitling: None,
            wishes: Wishes::default(),
            status: Status::default(),
            commands: Vec::new(),
            messages: Vec::new(),
            editor,
            stage,
        };
        desk.tools.tool = Tool::Select;
        desk.forget_what_is_gone();
        desk
    }

    /// Undo and reloading can remove whatever was open or selected.
    pub fn forget_what_is_gone(&mut self) {
        let project = self.editor.project();
        let present = |file: Option<FilePath>| file.filter(|file| project.document(file).is_some());
        self.map = present(self.map.take()).or_else(|| project.maps().next().map(|(name, _)| FilePath::map(name)));
        self.script = present(self.script.take()).or_else(|| project.scripts().next().map(|(file, _)| file.clone()));
        let exists = |card: &CardId| {
            Some(&card.file) == self.script.as_ref()
                && project.script(&card.file).is_some_and(|script| card.node(script).is_some())
        };
        self.cards.retain(exists);
        self.wire.take_if(|(card, _)| !exists(card));
        self.aside.take_if(|aside| matches!(aside, Aside::Character(name) if project.character(name).is_none()));
        if self.entity().is_none() {
            self.tools.selection = None;
        }
    }

    pub fn open_map(&self) -> Option<(&FilePath, &std::sync::Arc<Map>)> {
        let file = self.map.as_ref()?;
        Some((file, self.editor.project().document(file)?.map()?))
    }

    pub fn source(&self) -> Option<Source<'_>> {
        let file = self.script.as_ref()?;
        Some(Source { file, script: self.editor.project().script(file)? })
    }

    pub fn entity(&self) -> Option<(&FilePath, &Id, &Entity)> {
        let ((file, map), id) = self.open_map().zip(self.tools.selection.as_ref())?;
        Some((file, id, map.entity(id)?))
    }

    /// The selected card, if there is just one.
    pub fn card(&self) -> Option<&CardId> {
        self.cards.first().filter(|_| self.cards.len() == 1)
    }

    pub fn selected_kind(&self) -> Option<CardKind> {
        let script = self.source()?.script;
        Some(CardKind::of(script, self.card()?.node(script)?))
    }

    /// What the latest checks found wrong inside a card.
    pub fn problems_of<'a>(&'a self, card: &'a CardId) -> impl Iterator<Item = &'a Diagnostic> {
        let analysis = self.editor.analysis();
        let in_file = analysis.diagnostics.iter().filter(|problem| problem.file == card.file);
        in_file.filter(|problem| {
            let node = analysis.build.project.script(&card.file).and_then(|script| card.node(script));
            node.zip(problem.span.as_ref()).is_some_and(|(node, span)| node.span.contains(&span.start))
        })
    }

    /// Returns whether everything was written.
    pub fn save(&mut self) -> bool {
        let saved = self.editor.save();
        self.report(saved).is_some()
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.messages.push((message.into(), false));
    }

    /// Tells the user of an error, if there was one.
    pub fn report<T>(&mut self, result: Result<T, impl ToString>) -> Option<T> {
        result.map_err(|error| self.messages.push((error.to_string(), true))).ok()
    }

    /// Makes edits as one step. Returns whether they were made.
    pub fn perform(&mut self, name: &str, edits: Result<Vec<Edit>, EditError>) -> bool {
        let result = edits.and_then(|edits| self.editor.perform(name, edits));
        self.report(result).is_some()
    }

    pub fn set_mode(&mut self, mode: Mode) {
        (self.mode, self.aside) = (mode, None);
    }

    pub fn inspect(&mut self, aside: Aside) {
        if self.mode == Mode::Play {
            self.mode = Mode::Story;
        }
        self.aside = Some(aside);
    }

    pub fn select_card(&mut self, card: CardId) {
        self.set_mode(Mode::Story);
        (self.script, self.wire) = (Some(card.file.clone()), None);
        self.wishes.card_in_view = Some(card.clone());
        self.cards = vec![card];
    }

    pub fn go_to_title(&mut self, title: &str) {
        if let Some((source, _)) = Source::find(self.editor.project(), title) {
            self.select_card(CardId::new(source.file, title));
        }
    }

    /// Shows a place, and selects what is there.
    pub fn go_to(&mut self, Place { file, spot }: Place) {
        let Some(document) = self.editor.project().document(&file).cloned() else { return };
        if let Some(map) = document.map() {
            self.set_mode(Mode::Map);
            self.map = Some(file);
            self.tools.selection = if let Spot::Entity(id) = &spot { Some(id.clone()) } else { None };
            self.wishes.cell_in_view = match spot {
                Spot::Cell(cell) => Some(cell),
                Spot::Entity(id) => map.entity(&id).map(|entity| entity.cell),
                _ => None,
            };
        } else if let Some(script) = document.script() {
            self.set_mode(Mode::Story);
            self.script = Some(file.clone());
            let Spot::Offset(offset) = spot else { return };
            (self.wishes.reveal, self.wishes.script_offset) = (Some(Reveal::Row(offset)), Some(offset));
            CardId::at(&file, script, offset).into_iter().for_each(|card| self.select_card(card));
        } else if file == FilePath::manifest() {
            self.inspect(Aside::Project);
        }
    }

    /// Shows what undo or redo has changed, without breaking off a game.
    pub fn go_to_change(&mut self, place: Place) {
        if self.mode != Mode::Play {
            self.go_to(place);
        }
    }

    pub fn go_to_problem(&mut self, problem: &Diagnostic) {
        let project = self.editor.project();
        let entities = project
            .document(&problem.file)
            .and_then(|document| document.map())
            .into_iter()
            .flat_map(|map| map.entities());
        let entity = entities
            .into_iter()
            .find(|(_, entity)| Some(entity.cell) == problem.cell)
            .map(|(id, _)| Spot::Entity(id.clone()));
        let spot =
            entity.or(problem.cell.map(Spot::Cell)).or(problem.span.as_ref().map(|span| Spot::Offset(span.start)));
        // The cast's table for a character is the last whose name stands before the fault.
        let before = project.cast().zip(problem.span.as_ref()).and_then(|(cast, span)| cast.text().get(..span.start));
        let character = before.filter(|_| problem.file == FilePath::cast()).and_then(|text| {
            project.characters().filter_map(|(name, _)| Some((text.rfind(name.as_str())?, name.clone()))).max()
        });
        self.wishes.needs_script_pane =
            problem.file.is_script() && matches!(problem.code, "syntax" | "indentation" | "encoding");
        match character {
            Some((_, name)) => self.inspect(Aside::Character(name)),
            None => self.go_to(Place { file: problem.file.clone(), spot: spot.unwrap_or(Spot::Whole) }),
        }
    }

    /// Adds a card to the open script, after `first`, and selects it. `first` is told the card's title.
    pub fn add_card(
        &mut self,
        kind: CardKind,
        wanted: &str,
        position: Option<[f32; 2]>,
        speaker: Option<&str>,
        first: impl FnOnce(&str) -> Vec<Edit>,
    ) {
        let title = fresh_title(self.editor.project(), wanted);
        let attempt = || -> Result<(FilePath, usize), EditError> {
            let script =
                if self.script.is_none() { Some(operations::add_script(self.editor.project(), "main")?) } else { None };
            self.script = self.script.take().or(script.as_ref().map(|edit| edit.file().clone()));
            self.editor.begin(&format!("Add {title}"));
            self.editor.apply(script.into_iter().chain(first(&title)).collect())?;
            let source = self.source().ok_or_else(|| EditError::Refused("No script is open.".into()))?;
            let added = (source.file.clone(), source.script.text().len());
            let edit = add_card(&source, kind, &title, position, speaker);
            self.editor.apply(vec![edit]).map(|()| added)
        };
        let result = attempt();
        self.editor.commit();
        if let Some((file, offset)) = self.report(result) {
            self.select_card(CardId::new(&file, &title));
            self.wishes.reveal = Some(if kind.is_played() { Reveal::Words(offset) } else { Reveal::Title });
        }
    }

    /// Renames the card whose title was being typed, with every reference to it.
    pub fn finish_retitling(&mut self) {
        let Some((card, typed)) = self.retitling.take() else { return };
        let title = title_from(&typed);
        if title.is_empty() || title == card.title {
            return;
        }
        let edits = rename_node(self.editor.project(), self.editor.art(), &card.title, &title);
        if self.perform(&format!("Rename {} to {title}", card.title), edits) {
            self.cards.iter_mut().filter(|own| own.title == card.title).for_each(|own| own.title = title.clone());
        }
    }
}
