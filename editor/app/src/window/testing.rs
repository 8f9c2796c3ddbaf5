//! What the playtesting panels share: how the preview is set up, where it has been, and what testers have sent.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use cartouche_editor::playtest::{Coverage, Inbox};
use cartouche_editor::story::shown_words;
use cartouche_editor::{Place, Spot};
use cartouche_formats::Id;
use cartouche_runtime::save::Report;
use cartouche_runtime::story::Origin;
use cartouche_runtime::world::{Game, Input, Move, Start};

use super::background::Background;
use super::desk::Desk;
use super::dock::Pane;
use super::prover::Showing;

#[derive(Default)]
pub struct Testing {
    /// The saved set of variables that play begins with.
    pub preset: Option<String>,
    /// In pixels. Without one, the game fills its panel.
    pub resolution: Option<[u32; 2]>,
    pub skips_seen: bool,
    /// Without one, the game is in the story's own.
    pub language: Option<String>,
    pub is_revealed: bool,
    pub is_detached: bool,
    pub can_step_back: bool,
    /// Play stops at these lines, and when one of these variables changes.
    pub break_lines: Vec<Origin>,
    pub break_variables: BTreeSet<String>,
    pub trail: Trail,
    /// What the preview is to do when it is next able.
    pub inputs: Vec<Input>,
    pub start: Option<Start>,
    /// As `start`, but the layout stays as it is.
    pub glance: Option<Start>,
    pub replay: Option<Arc<Report>>,
    pub showing: Option<Showing>,
    pub inbox: Option<Arc<Inbox>>,
    pub coverage: Option<Arc<Coverage>>,
    pub shows_coverage: bool,
    /// The report that is open in the inbox.
    pub letter: Option<Id>,
    /// Goes up when a status is written.
    pub inbox_revision: u32,
    reading: Background<(Vec<PathBuf>, u32), Inbox>,
    counting: Background<(usize, u64), Coverage>,
    listed: Option<(f64, u32, Vec<PathBuf>)>,
}

/// The path that the preview has taken.
#[derive(Default)]
pub struct Trail {
    pub current: Option<String>,
    pub cards: HashSet<String>,
    /// Each with its card.
    pub choices: HashSet<(String, String)>,
}

impl Trail {
    pub fn of(game: &Game) -> Self {
        let choices = game.recording().1.iter().filter_map(|Move(input, _)| match input {
            Input::Choose(option) => Some((option.node.clone(), shown_words(&option.text))),
            _ => None,
        });
        let (current, cards) = (game.runner().node().map(String::from), game.runner().visited().map(String::from));
        Self { current, cards: cards.collect(), choices: choices.collect() }
    }
}

impl Testing {
    pub fn toggle_break(&mut self, line: Origin) {
        if self.break_lines.extract_if(.., |own| own.is(&line)).count() == 0 {
            self.break_lines.push(line);
        }
    }
}

impl Desk {
    /// Brings the inbox and the coverage up to date, on other threads.
    pub fn follow_reports(&mut self, context: &egui::Context) {
        const SECONDS_BETWEEN_LOOKS: f64 = 1.0;
        let (testing, project, now) = (&mut self.testing, self.editor.project(), context.input(|input| input.time));
        testing
            .listed
            .take_if(|(time, revision, _)| now - *time > SECONDS_BETWEEN_LOOKS || *revision != testing.inbox_revision);
        let (_, revision, files) =
            testing.listed.get_or_insert_with(|| (now, testing.inbox_revision, Inbox::files(project))).clone();
        testing.inbox = testing.reading.get(context, (files.clone(), revision), || {
            let project = project.clone();
            move || Inbox::read(&project, &files)
        });
        let Some(inbox) = testing.inbox.clone() else { return };
        testing.coverage = testing.counting.get(context, (Arc::as_ptr(&inbox).addr(), self.editor.revision()), || {
            let project = project.clone();
            move || Coverage::of(&project, &inbox)
        });
    }

    /// Copies reports into the project, and replays one that came alone.
    pub fn add_reports(&mut self, paths: &[PathBuf]) {
        let added: Vec<_> = paths.iter().map(|path| Inbox::add(self.editor.project(), path)).collect();
        let mut added: Vec<Report> = added.into_iter().filter_map(|report| self.report(report)).collect();
        self.testing.inbox_revision += 1;
        match (added.pop(), paths.len()) {
            (Some(report), 1) => {
                (self.testing.letter, self.testing.replay) = (Some(report.id.clone()), Some(report.into()))
            }
            (Some(_), _) => (self.mode, self.wishes.pane) = (Pane::Reports.home(), Some(Pane::Reports)),
            (None, _) => {}
        }
    }

    /// Selects a line, ready to be written in.
    pub fn go_to_line(&mut self, line: &Origin) {
        match line.find(self.editor.project()).map(|(file, .., found)| (file.clone(), found.text.start)) {
            Some((file, offset)) => self.go_to(Place { file, spot: Spot::Offset(offset) }),
            None => self.go_to_title(&line.node),
        }
    }
}
