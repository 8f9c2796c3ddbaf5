//! Proves the story on another thread after each edit, and finds ways to lines.

use std::sync::Arc;

use cartouche_editor::checks::{Dead, Findings, Proved};
use cartouche_editor::story::{CardId, Source, phrase};
use cartouche_formats::Diagnostic;
use cartouche_runtime::prove::{self, Finding, Kind, Path, Unreached};
use cartouche_runtime::story::Origin;

use super::background::Task;
use super::desk::Desk;
use super::widgets::counted;

/// Work that the next key would cancel is not begun.
const QUIET_SECONDS: f64 = 0.7;

#[derive(Default)]
pub struct Prover {
    /// It proves only when asked.
    pub is_off: bool,
    pub is_asked: bool,
    pub running: Option<Task<Proved>>,
    pub routing: Option<Task<Result<Showing, String>>>,
    /// What the latest proof says of the project as it is now.
    pub findings: Option<Arc<Findings>>,
    /// In Yarn: what must hold at the end of the way to a line.
    pub condition: Option<String>,
    /// The place among the problems of the one that the keys last went to.
    pub problem: Option<usize>,
    /// With the revision that it is of.
    proved: Option<(u64, Proved)>,
    /// The latest revision, when it came in egui's seconds, and whether a proof of it was begun.
    latest: Option<(u64, f64, bool)>,
}

/// A playthrough for the preview.
pub struct Showing {
    pub path: Path,
    pub note: String,
    /// Whether the Play layout opens on it.
    pub is_large: bool,
}

impl Desk {
    pub fn follow_prover(&mut self, context: &egui::Context) {
        let (revision, now) = (self.editor.revision(), context.input(|input| input.time));
        let prover = &mut self.prover;
        let mut has_changed = prover.latest.is_none_or(|(own, ..)| own != revision);
        if has_changed {
            (prover.latest, prover.running, prover.routing) = (Some((revision, now, false)), None, None);
        }
        if let Some(proved) = Task::finish(&mut prover.running) {
            (prover.proved, has_changed) = (Some((revision, proved)), true);
        }
        if has_changed {
            let (project, knowledge) = (self.editor.project(), self.editor.knowledge());
            let findings = prover.proved.as_ref().map(|(_, proved)| proved.findings(project, knowledge));
            prover.findings = findings.map(|own| own.in_words(project, knowledge).into());
        }
        let is_due = prover.is_asked || (!prover.is_off && prover.latest.is_some_and(|(.., was_begun)| !was_begun));
        if is_due && self.is_quiet(context) {
            let (analysis, is_sound) = (self.editor.analysis().clone(), self.proof_blocker().is_none());
            let prover = &mut self.prover;
            prover.running = is_sound
                .then(|| Task::start(context, move |control| Proved::new(&analysis.build, &analysis.scope(), control)));
            prover.latest.iter_mut().for_each(|(.., was_begun)| *was_begun = true);
            prover.is_asked = false;
        }
        // What is out of date stays only while the next proof is on its way.
        if !self.is_proved() && !self.is_proving() {
            (self.prover.proved, self.prover.findings) = (None, None);
        }
        match Task::finish(&mut self.prover.routing) {
            Some(Ok(showing)) => self.testing.showing = Some(showing),
            Some(Err(reason)) => self.messages.push((reason, true)),
            None => {}
        }
    }

    /// Whether the edits have paused and been checked. If they are about to, it asks for a frame then.
    pub fn is_quiet(&self, context: &egui::Context) -> bool {
        let since = self.prover.latest.filter(|(own, ..)| *own == self.editor.revision()).map(|(_, since, _)| since);
        let left = since.map_or(QUIET_SECONDS, |since| since + QUIET_SECONDS - context.input(|input| input.time));
        if left > 0.0 {
            context.request_repaint_after_secs(left as f32);
        }
        left <= 0.0 && self.editor.is_analysed() && !self.editor.is_in_transaction()
    }

    /// Whether the findings are of the project as it is now.
    pub fn is_proved(&self) -> bool {
        self.prover.proved.as_ref().is_some_and(|(revision, _)| *revision == self.editor.revision())
    }

    /// Whether a proof is running, or about to.
    pub fn is_proving(&self) -> bool {
        let Prover { is_off, is_asked, running, latest, .. } = &self.prover;
        running.is_some() || *is_asked || (!is_off && latest.is_some_and(|(.., was_begun)| !was_begun))
    }

    pub fn proof_blocker(&self) -> Option<&'static str> {
        let analysis = self.editor.analysis();
        let has_story = analysis.build.program.titles().next().is_some();
        (analysis.error_count() > 0)
            .then_some("Mend the errors under Problems first.")
            .or((!has_story).then_some("There is no story yet."))
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.prover.findings.iter().flat_map(|own| own.chief())
    }

    /// What the checks have found, and then what the prover has.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let certain = self.findings().filter(|own| own.kind != Kind::Unknown);
        self.editor.analysis().diagnostics.iter().chain(certain.map(|own| &own.warning))
    }

    pub fn dead_in(&self, card: &CardId) -> Option<&Dead> {
        self.prover.findings.as_ref()?.dead.get(card)
    }

    /// Plays the path of a finding, if it has one.
    pub fn replay_finding(&mut self, finding: &Finding, is_large: bool) {
        let caution = if self.is_proved() { "" } else { "Before the last edit: " };
        let note = format!("{caution}{}", finding.warning.message);
        self.testing.showing = finding.path.clone().map(|path| Showing { path, note, is_large });
    }

    /// Goes to the problem after the one that this last went to, or to the one before it, and replays its path.
    pub fn step_through_problems(&mut self, is_forward: bool) {
        let (analysis, findings) = (self.editor.analysis().clone(), self.prover.findings.clone());
        let found = findings.iter().flat_map(|own| own.chief()).map(|own| (&own.warning, Some(own)));
        let all = Vec::from_iter(analysis.diagnostics.iter().map(|own| (own, None)).chain(found));
        let next = self.prover.problem.map_or(if is_forward { 0 } else { all.len().saturating_sub(1) }, |last| {
            last + if is_forward { 1 } else { all.len().saturating_sub(1) }
        });
        self.prover.problem = next.checked_rem(all.len());
        let Some((problem, finding)) = self.prover.problem.map(|index| all[index]) else {
            return self.say("There are no problems.");
        };
        self.go_to_problem(problem);
        finding.into_iter().for_each(|finding| self.replay_finding(finding, false));
    }

    /// The line of the selected card that the cursor was last in, or else its first.
    pub fn selected_line(&self) -> Option<Origin> {
        let (Source { script, .. }, card) = self.source().zip(self.card())?;
        let node = card.node(script).filter(|_| self.selected_kind().is_some_and(|kind| kind.is_played()))?;
        let chosen = self.line.as_ref().filter(|line| line.node == card.title);
        let chosen = chosen.and_then(|line| line.find(self.editor.project()));
        let line = chosen.filter(|(.., own, _)| std::ptr::eq(*own, node)).map(|(.., line)| line);
        Some(Origin::of(script, node, line.or_else(|| node.lines().min_by_key(|line| line.text.start))?))
    }

    /// Looks for a way to the selected line, and opens the preview at its end.
    pub fn take_me_there(&mut self, context: &egui::Context) {
        self.editor.settle();
        // A new revision would cancel the search.
        self.follow_prover(context);
        let Some(line) = self.selected_line() else { return };
        let (analysis, condition) = (self.editor.analysis().clone(), self.prover.condition.clone());
        self.prover.routing = Some(Task::start(context, move |control| {
            let proviso = condition
                .as_ref()
                .map(|own| format!(" Condition: {}.", phrase::condition_text(own, &analysis.build.knowledge)));
            let path = prove::route(&analysis.build, &analysis.scope(), &line, condition.as_deref(), control).map_err(
                |reason| {
                    format!("{reason}{}", proviso.as_deref().filter(|_| reason != Unreached::Never).unwrap_or_default())
                },
            )?;
            let note =
                format!("Played here in {}.{}", counted(path.choices.len(), "choice"), proviso.unwrap_or_default());
            Ok(Showing { path, note, is_large: true })
        }));
    }
}
