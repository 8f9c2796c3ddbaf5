//! What the panels share: the open project, what is selected in it, and what they ask of the window.

use cartouche_editor::checks::Waived;
use cartouche_editor::maps::{MapTools, Tool};
use cartouche_editor::packs::Section;
use cartouche_editor::story::{CardId, CardKind, Source, Symbol};
use cartouche_editor::{Edit, EditError, Editor};
use cartouche_formats::map::{Cell, Entity, Map};
use cartouche_formats::{Diagnostic, FilePath, Id, Project};
use cartouche_runtime::hud::Stage;
use cartouche_runtime::prove;
use cartouche_runtime::story::Origin;
use serde::{Deserialize, Serialize};

use super::command::Command;
use super::dock::Pane;
use super::map::{MapView, Plinth};
use super::panels::{Filter, Finding};
use super::proofing::Proofing;
use super::prover::Prover;
use super::testing::Testing;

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
    Location(String),
    /// With its `$`.
    Variable(String),
    Project,
    Look,
    /// A definition in the art packs.
    Art(Section, String),
}

/// A part of the selected card that the inspector should bring into view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reveal {
    /// The row at an offset of the script.
    Row(usize),
    /// The first line or option from an offset on, ready to type in.
    Words(usize),
    /// The line or option at this index, as they are drawn.
    Field(usize),
    Title,
    Comment,
}

pub struct Desk {
    pub editor: Editor,
    pub stage: Stage,
    pub mode: Mode,
    /// The preview holds a playthrough, and no longer follows the selection.
    pub is_playing: bool,
    pub map: Option<FilePath>,
    pub tools: MapTools,
    pub view: MapView,
    pub site: super::battle::Spot,
    pub portrait: Plinth,
    pub script: Option<FilePath>,
    pub cards: Vec<CardId>,
    /// The line that the cursor was last in.
    pub line: Option<Origin>,
    /// The selected wire: its card, and which of that card's exits.
    pub wire: Option<(CardId, usize)>,
    pub aside: Option<Aside>,
    /// A name being typed. Renaming reaches other files, so it waits until the typing is over.
    pub retitling: Option<(Symbol, String)>,
    /// The card in which an empty line was used to add an effect. It waits there for words until the card is left.
    pub spare_rows: Option<CardId>,
    pub shows_minimap: bool,
    pub filter: Filter,
    pub finding: Finding,
    pub proofing: Proofing,
    pub prover: Prover,
    pub engine: super::engine::Exporting,
    /// The language that is being translated into.
    pub language: Option<String>,
    pub testing: Testing,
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
    /// A map or a stamp whose new name is to be asked for.
    pub renaming: Option<FilePath>,
    /// A level to take up in the Levels panel, with the name of its map if it has one.
    pub level: Option<(cartouche_formats::map::room::Level, Option<String>)>,
    pub layer_to_edit: Option<cartouche_formats::map::LayerId>,
    /// A panel of the Story layout to bring to the front.
    pub pane: Option<Pane>,
    /// The graph should come to the front, unless the script's text is there.
    pub needs_canvas: bool,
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
            view: MapView::new(&stage),
            site: Default::default(),
            portrait: Plinth::default(),
            script: first_card.as_ref().map(|card| card.file.clone()),
            cards: first_card.into_iter().collect(),
            wire: None,
            line: None,
            aside: None,
            retitling: None,
            spare_rows: None,
            shows_minimap: true,
            filter: Filter::default(),
            finding: Finding::default(),
            proofing: Proofing::default(),
            prover: Prover::default(),
            engine: Default::default(),
            language: None,
            testing: Testing::default(),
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
        if present(self.map.clone()).is_none() {
            self.map = project.maps().min_by_key(|(_, map)| map.room.is_some()).map(|(name, _)| FilePath::map(name));
            self.tools.leave_map();
        }
        self.script = present(self.script.take()).or_else(|| project.scripts().next().map(|(file, _)| file.clone()));
        let exists = |card: &CardId| {
            Some(&card.file) == self.script.as_ref()
                && project.script(&card.file).is_some_and(|script| card.node(script).is_some())
        };
        self.cards.retain(exists);
        self.wire.take_if(|(card, _)| !exists(card));
        let is_unknown =
            |symbol: Symbol| self.editor.is_analysed() && self.editor.analysis().references.of(&symbol).is_empty();
        self.aside.take_if(|aside| match aside {
            Aside::Character(name) => is_unknown(Symbol::Character(name.clone())),
            Aside::Variable(name) => is_unknown(Symbol::Variable(name.clone())),
            Aside::Location(name) => project.location(name).is_none(),
            Aside::Art(section, name) => !section.has(self.editor.art(), name),
            Aside::Project | Aside::Look => false,
        });
        if let Some(map) = self.map.as_ref().and_then(|file| project.document(file)?.map()) {
            self.tools.selection.retain(|id| map.entity(id).is_some());
            self.tools.suit(map);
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
        let ((file, map), id) =
            self.open_map().zip(self.tools.selection.first().filter(|_| self.tools.selection.len() == 1))?;
        Some((file, id, map.entity(id)?))
    }

    /// The selected card, if there is just one.
    pub fn card(&self) -> Option<&CardId> {
        self.cards.first().filter(|_| self.cards.len() == 1)
    }

    pub fn selected_kind(&self) -> Option<CardKind> {
        let script = self.source()?.script;
        Some(CardKind::of(self.card()?.node(script)?))
    }

    /// What the latest checks found wrong inside a card.
    pub fn problems_of<'a>(&'a self, card: &'a CardId) -> impl Iterator<Item = &'a Diagnostic> {
        self.editor.analysis().diagnostics.iter().filter(inside(&self.editor.analysis().build.project, card))
    }

    /// What the prover has found inside a card.
    pub fn findings_of<'a>(&'a self, card: &'a CardId) -> impl Iterator<Item = &'a prove::Finding> {
        let is_inside = inside(self.editor.project(), card);
        self.findings().filter(move |own| is_inside(&&own.warning))
    }

    pub fn waived_in<'a>(&'a self, card: &'a CardId) -> impl Iterator<Item = &'a Waived> {
        let (analysis, proved) = (self.editor.analysis(), self.prover.findings.iter().flat_map(|own| &own.waived));
        let [checked, current] = [&analysis.build.project, self.editor.project()].map(|own| inside(own, card));
        let checked = analysis.waived.iter().filter(move |own| checked(&&own.warning));
        checked.chain(proved.filter(move |own| current(&&own.warning)))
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
}

/// Tells whether something that was found in a project lies inside a card.
fn inside<'a>(project: &Project, card: &'a CardId) -> impl Fn(&&Diagnostic) -> bool + use<'a> {
    let extent = project.script(&card.file).and_then(|script| card.node(script)).map_or(0..0, |node| node.span.clone());
    move |problem| problem.span.as_ref().is_some_and(|span| extent.contains(&span.start)) && problem.file == card.file
}
