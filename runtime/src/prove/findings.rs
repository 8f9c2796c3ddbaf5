//! Asks every question of a game, and puts what is wrong into words.

use std::collections::HashMap;

use cartouche_formats::{Diagnostic, FilePath};
use pathfinding::prelude::bfs_reach;

use super::inquiry::{Answer, Inquiry};
use super::opening::sources;
use super::questions::{Questions, Subject, Written};
use super::table::{Path, Table};
use super::traps::Known;
use super::{Control, Doubt, Doubts, Scope};
use crate::knowledge::{label, words};
use crate::story::{Origin, Spot};
use crate::world::{Build, Input, NEEDS_FIELD, name_of};

const MOST_TRAPS: usize = 32;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proof {
    pub findings: Vec<Finding>,
    /// Whether nothing is unknown.
    pub is_complete: bool,
    /// Of the claim that no player can be trapped; `None` in a story that marks no ending.
    pub no_traps: Option<Verdict>,
    /// Of the claim that every `#assumes` holds; `None` where there is none.
    pub no_leaks: Option<Verdict>,
    /// How many lines and options real games have reached, and how many there are.
    pub lines: [usize; 2],
    /// The nodes that the game is taken to start whenever it likes. With none, play begins once.
    pub entries: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Proved,
    Unknown,
    Refuted,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    pub kind: Kind,
    /// Its message and its place.
    pub warning: Diagnostic,
    pub node: Option<String>,
    pub line: Option<Origin>,
    pub line_id: Option<String>,
    /// A playthrough that shows it.
    pub path: Option<Path>,
    /// It only follows from another finding, as a line of a dead node does.
    pub is_sequel: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    Trap,
    Leak,
    BadAssumption,
    LostEnding,
    LockedGate,
    UnreachableEntity,
    DeadNode,
    AlwaysFalse,
    Unreachable,
    AlwaysTrue,
    Keyword,
    Unknown,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Trap => "trap",
            Self::Leak => "leak",
            Self::BadAssumption => "bad-assumption",
            Self::LostEnding => "lost-ending",
            Self::LockedGate => "locked-gate",
            Self::UnreachableEntity => "unreachable-entity",
            Self::DeadNode => "dead-node",
            Self::AlwaysFalse => "always-false",
            Self::Unreachable => "unreachable",
            Self::AlwaysTrue => "always-true",
            Self::Keyword => "keyword",
            Self::Unknown => "unknown",
        }
    }
}

impl Finding {
    fn new(kind: Kind, warning: Diagnostic) -> Self {
        Self { kind, warning, node: None, line: None, line_id: None, path: None, is_sequel: false }
    }

    fn at(at: &Written<'_>, kind: Kind, message: String) -> Self {
        let warning = at.script.locate(Diagnostic::warning(at.file, kind.name(), message), &at.span);
        let (line, line_id) =
            (at.phrase.map(|own| own.origin().clone()), at.phrase.and_then(|own| own.id()).map(String::from));
        Self { node: Some(at.node.title().into()), line, line_id, ..Self::new(kind, warning) }
    }

    fn general(build: &Build, kind: Kind, message: String) -> Self {
        let first = build.project.scripts().next().filter(|_| build.project.manifest().is_none());
        Self::new(
            kind,
            Diagnostic::warning(first.map_or(&FilePath::manifest(), |(file, _)| file), kind.name(), message),
        )
    }
}

fn unknown(whether: &str, doubts: &Doubts) -> String {
    format!("It is unknown whether {whether}. {doubts}")
}

/// The story must have no errors.
pub fn prove(build: &Build, scope: &Scope, control: &Control) -> Proof {
    let Questions { asks, subjects } = Questions::about_all(build);
    let (spots, has_ending) =
        (asks.iter().map(|(spot, _)| *spot).collect(), build.program.bodies.iter().any(|body| body.is_ending));
    let lines = subjects.iter().filter(|own| matches!(own, Subject::Line { .. })).count();
    let has_assumptions = subjects.iter().any(|own| matches!(own, Subject::Assumption(..)));
    let (no_traps, no_leaks) = (has_ending.then_some(Verdict::Unknown), has_assumptions.then_some(Verdict::Unknown));
    let mut proof =
        Proof { findings: Vec::new(), is_complete: false, no_traps, no_leaks, lines: [0, lines], entries: Vec::new() };
    let mut examiner = match Inquiry::new(build, scope, asks, control) {
        Ok(inquiry) => Examiner { inquiry, spots, findings: Vec::new(), dead_body: None, dead_line: None },
        Err(doubt) => {
            proof.findings.push(Finding::general(
                build,
                Kind::Unknown,
                format!("Nothing could be proved. {}", Doubts::from(doubt)),
            ));
            return proof;
        }
    };
    control.expect(subjects.len() + 1);
    for subject in &subjects {
        if let Subject::Assumption(_, Ok((_, question))) | Subject::Keyword(.., question) = subject {
            examiner.inquiry.evidence[*question].wants_witness = true;
        }
    }
    examiner.inquiry.wander();
    // What fails a build comes first, while there is time.
    let (assumptions, others): (Vec<&Subject<'_>>, Vec<_>) =
        subjects.iter().partition(|own| matches!(own, Subject::Assumption(..)));
    examiner.examine_all(&assumptions);
    let verdict = |own: &Finding| if own.kind == Kind::Leak { Verdict::Refuted } else { Verdict::Unknown };
    proof.no_leaks = no_leaks.map(|_| examiner.findings.iter().map(verdict).max().unwrap_or(Verdict::Proved));
    proof.no_traps = no_traps.map(|_| examiner.traps());
    control.advance();
    examiner.examine_all(&others);
    proof.entries.clone_from(&examiner.inquiry.opening.entries);
    let is_reached =
        |own: &&Subject<'_>| matches!(own, Subject::Line { shown, .. } if examiner.inquiry.evidence[*shown].is_met);
    proof.lines[0] = subjects.iter().filter(is_reached).count();
    proof.findings = examiner.findings;
    proof.findings.sort_by(|a, b| {
        (a.kind, &a.warning.file, a.warning.position).cmp(&(b.kind, &b.warning.file, b.warning.position))
    });
    Proof {
        is_complete: proof.findings.iter().all(|own| ![Kind::Unknown, Kind::BadAssumption].contains(&own.kind)),
        ..proof
    }
}

struct Examiner<'a> {
    inquiry: Inquiry<'a>,
    spots: Vec<Spot>,
    findings: Vec<Finding>,
    /// The last node that is not known to be entered, and the last line that is dead.
    dead_body: Option<usize>,
    dead_line: Option<usize>,
}

impl Examiner<'_> {
    fn path(&mut self, question: usize) -> Option<Path> {
        if let Answer::Yes(table) = self.inquiry.decide(question) { table.into_path() } else { None }
    }

    fn report(&mut self, at: &Written<'_>, kind: Kind, message: String) -> &mut Finding {
        let is_sequel = self.dead_body == Some(at.body);
        self.findings.push_mut(Finding { is_sequel, ..Finding::at(at, kind, message) })
    }

    /// Each gets a little of the time first, so that hard questions do not starve easy ones.
    fn examine_all(&mut self, subjects: &[&Subject<'_>]) {
        let (mut hard, usual) = (Vec::new(), std::mem::replace(&mut self.inquiry.share, 24));
        for &subject in subjects {
            let (count, before) = (self.findings.len(), (self.dead_body, self.dead_line));
            self.examine(subject);
            let ran_out = Doubts::from(Doubt::Time).to_string();
            if self.findings[count..]
                .iter()
                .any(|own| own.kind == Kind::Unknown && own.warning.message.contains(&ran_out))
            {
                self.findings.truncate(count);
                hard.push((subject, before));
            } else {
                self.inquiry.control.advance();
            }
        }
        self.inquiry.share = usual;
        for (subject, before) in hard {
            (self.dead_body, self.dead_line) = before;
            self.examine(subject);
            self.inquiry.control.advance();
        }
    }

    fn examine(&mut self, subject: &Subject<'_>) {
        match subject {
            Subject::Node(at, entered) => self.node(at, *entered),
            Subject::Line { at, shown, is_option } => self.line(at, *shown, *is_option),
            Subject::Condition { at, outcomes, inline } => self.condition(at, *outcomes, *inline),
            Subject::Assumption(at, Err(message)) => _ = self.report(at, Kind::BadAssumption, message.clone()),
            Subject::Assumption(at, Ok((meaning, question))) => self.leak(
                at,
                *question,
                Kind::Leak,
                format!("A line of {} assumes “{meaning}”, but can be reached without that.", at.node.title()),
            ),
            Subject::Keyword(at, keyword, topic, question) => {
                let message = format!(
                    "A line of {} says “{keyword}”, but can be reached with nothing known of {}.",
                    at.node.title(),
                    label(&topic.title)
                );
                self.leak(at, *question, Kind::Keyword, message)
            }
            Subject::Entity { map, id, met, unlocked } => self.entity(map, id, *met, *unlocked),
        }
    }

    fn node(&mut self, at: &Written<'_>, entered: usize) {
        let (title, is_ending) = (at.node.title(), self.inquiry.build.program.bodies[at.body].is_ending);
        match self.inquiry.can(entered) {
            Ok(true) => return,
            Ok(false) if is_ending => {
                let path = self.nearest(entered).and_then(|question| self.path(question));
                self.report(at, Kind::LostEnding, format!("No playthrough reaches the ending {title}.")).path = path;
            }
            Ok(false) => _ = self.report(at, Kind::DeadNode, format!("No playthrough reaches {title}.")),
            Err(doubts) => _ = self.report(at, Kind::Unknown, unknown(&format!("{title} can be reached"), &doubts)),
        }
        self.dead_body = Some(at.body);
    }

    /// Of the questions that play meets, the one that lies the fewest steps before another.
    fn nearest(&self, question: usize) -> Option<usize> {
        let model = &self.inquiry.model;
        let locations =
            |question: usize| model.graph.probes.get(&self.spots[question]).into_iter().flatten().map(|(own, _)| *own);
        let met = (0..self.spots.len()).filter(|&own| {
            self.inquiry.evidence[own].is_met && matches!(self.spots[own], Spot::Shown(..) | Spot::Met(_))
        });
        let met: HashMap<usize, usize> =
            met.rev().flat_map(|own| locations(own).map(move |location| (location, own))).collect();
        bfs_reach(locations(question).next()?, |&own| model.shape.predecessors[own].clone())
            .find_map(|own| met.get(&own).copied())
    }

    fn line(&mut self, at: &Written<'_>, shown: usize, is_option: bool) {
        let (noun, verb) = if is_option { ("option", "open") } else { ("line", "shown") };
        let (text, is_cut_off) = (at.phrase.map_or("", |own| own.text()), self.inquiry.is_out_of_reach(shown));
        match self.inquiry.can(shown) {
            Ok(true) => self.dead_line = None,
            Ok(false) => {
                let follows = self.dead_line.replace(at.body) == Some(at.body) && is_cut_off;
                self.report(at, Kind::Unreachable, format!("This {noun} is never {verb}: “{text}”")).is_sequel |=
                    follows;
            }
            Err(doubts) => {
                _ = self.report(at, Kind::Unknown, unknown(&format!("the {noun} “{text}” is ever {verb}"), &doubts))
            }
        }
    }

    fn condition(&mut self, at: &Written<'_>, outcomes: [usize; 2], inline: bool) {
        let (text, [can_fail, can_hold]) = (at.script.slice(&at.span), outcomes.map(|own| self.inquiry.can(own)));
        match (can_fail, can_hold) {
            (Ok(false), Ok(true)) => _ = self.report(at, Kind::AlwaysTrue, format!("“{text}” is always true here.")),
            (Ok(true), Ok(false)) => {
                self.report(at, Kind::AlwaysFalse, format!("“{text}” is never true here.")).is_sequel |= inline
            }
            (Err(doubts), _) => _ = self.report(at, Kind::Unknown, unknown(&format!("“{text}” can be false"), &doubts)),
            (_, Err(doubts)) => {
                self.report(at, Kind::Unknown, unknown(&format!("“{text}” can be true"), &doubts)).is_sequel |= inline
            }
            _ => {}
        }
    }

    fn leak(&mut self, at: &Written<'_>, question: usize, kind: Kind, message: String) {
        match self.inquiry.decide(question) {
            Answer::Yes(table) => self.report(at, kind, message).path = table.into_path(),
            Answer::No => {}
            Answer::Unknown(_) if let Some(witness) = self.inquiry.evidence[question].witness.take() => {
                self.report(at, kind, message).path = witness.into_path(self.inquiry.build)
            }
            Answer::Unknown(doubts) => {
                _ = self.report(at, Kind::Unknown, unknown("this line gives a secret away", &doubts))
            }
        }
    }

    fn entity(&mut self, name: &str, id: &cartouche_formats::Id, met: usize, unlocked: Option<usize>) {
        let Some((map, entity)) = self.inquiry.build.project.map(name).and_then(|map| Some((map, map.entity(id)?)))
        else {
            return;
        };
        let (who, key) = (name_of(entity), words(entity.text(NEEDS_FIELD).unwrap_or_default()));
        let (kind, message, path) =
            match (self.inquiry.can(met), unlocked.map_or(Ok(true), |own| self.inquiry.can(own))) {
                (Ok(true), Ok(true)) => return,
                (Ok(false), _) => (Kind::UnreachableEntity, format!("The party can never meet “{who}”."), None),
                (Ok(true), Ok(false)) => (
                    Kind::LockedGate,
                    format!("“{who}” never opens: the party cannot come to it with the {key}."),
                    self.path(met),
                ),
                (Err(doubts), _) => (Kind::Unknown, unknown(&format!("the party can meet “{who}”"), &doubts), None),
                (_, Err(doubts)) => (Kind::Unknown, unknown(&format!("“{who}” ever opens"), &doubts), None),
            };
        let warning =
            Diagnostic::warning(&FilePath::map(name), kind.name(), message).at_position(map.entity_position(id));
        self.findings.push(Finding { path, ..Finding::new(kind, warning.at_cell(entity.cell)) });
    }

    fn traps(&mut self) -> Verdict {
        let (mut known, mut verdict, mut doubts) = (Known::default(), Verdict::Proved, None);
        for _ in 0..MOST_TRAPS {
            let finding = match self.inquiry.find_trap(&mut known) {
                Answer::Yes(table) => trap(self.inquiry.build, *table),
                Answer::No => return verdict,
                Answer::Unknown(own) => {
                    doubts = Some(own);
                    break;
                }
            };
            verdict = Verdict::Refuted;
            let place = |own: &Finding| (own.kind, own.warning.file.clone(), own.warning.position, own.warning.cell);
            if self.findings.iter().all(|own| place(own) != place(&finding)) {
                self.findings.push(finding);
            }
        }
        let message = match (verdict, doubts) {
            (Verdict::Proved, Some(doubts)) => unknown("a player can be trapped", &doubts),
            (_, Some(doubts)) => unknown("there are more traps", &doubts),
            _ => "There may be more traps than are listed. Mend these first.".into(),
        };
        self.findings.push(Finding::general(self.inquiry.build, Kind::Unknown, message));
        verdict.max(Verdict::Unknown)
    }
}

/// It stands at the last choice, if that is what led into it; or else at the line on show.
fn trap(build: &Build, mut table: Table) -> Finding {
    let shown = table
        .game
        .talk()
        .and_then(|talk| talk.options.first().map(|own| &*own.line).or(talk.line.as_ref()))
        .map(|own| &own.origin);
    let (origin, message) = match table.last_move() {
        Some(Input::Choose(option)) => {
            (Some(option), format!("After choosing “{}”, a player can be left with no ending.", option.text))
        }
        Some(Input::Settle(has_won)) => (
            shown,
            format!(
                "After {} a battle, a player can be left with no ending.",
                if *has_won { "winning" } else { "losing" }
            ),
        ),
        None if table.path.inputs.is_empty() => (shown, "From the start, a player can be left with no ending.".into()),
        _ => (shown, "A player can be left here with no ending.".into()),
    };
    let written = origin
        .and_then(|origin| origin.find(&build.project))
        .map(|(file, script, node, line)| (file, script, node, line.text.clone(), script.line_id(line)));
    let first = || {
        let title = if let crate::world::Start::Node(title) = &table.path.start {
            Some(title.clone())
        } else {
            build.first_node()
        };
        let (file, script, node) = sources(build).find(|(.., node)| Some(node.title()) == title.as_deref())?;
        Some((file, script, node, node.header("title")?.value.clone(), None))
    };
    let finding = match (written.or_else(|| first().filter(|_| table.game.party().is_none())), table.game.party()) {
        (Some((file, script, node, span, id)), _) => {
            let at = Written { file, script, node, body: 0, span, phrase: None };
            Finding { line: origin.cloned(), line_id: id.map(String::from), ..Finding::at(&at, Kind::Trap, message) }
        }
        (None, Some(party)) => Finding::new(
            Kind::Trap,
            Diagnostic::warning(&FilePath::map(&party.map), "trap", message).at_cell(party.cell),
        ),
        (None, None) => Finding::general(build, Kind::Trap, message),
    };
    let (path, mut finding) = (table.witness().into_path(build), finding);
    if let Some(node) = table.play_out().filter(|node| Some(node) != finding.node.as_ref()) {
        finding.warning.message += &format!(" Play can stop in {node}.");
    }
    Finding { path, ..finding }
}
