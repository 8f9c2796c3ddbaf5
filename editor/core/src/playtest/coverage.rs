//! What many runs add up to: how much of each card testers have seen, and how each dilemma split.

use std::collections::{HashMap, HashSet};

use cartouche_formats::yarn::{Kind, Statement};
use cartouche_formats::{FilePath, Id, Project};
use cartouche_runtime::save::Report;
use cartouche_runtime::story::Origin;
use cartouche_runtime::world::{Input, Move, Sight};

use super::Inbox;
use crate::story::{CardKind, Source, shown_words};

#[derive(Debug, Default)]
pub struct Coverage {
    pub runs: usize,
    /// By title, for each card that is played and has lines: how many runs came to it, the lines seen, and all its lines.
    /// An option counts as seen once it is taken.
    pub cards: HashMap<String, [usize; 3]>,
    pub dilemmas: Vec<Split>,
}

#[derive(Debug, PartialEq)]
pub struct Split {
    pub title: String,
    /// Each option's words, and how many runs took it.
    pub options: Vec<(String, usize)>,
}

impl Coverage {
    pub fn of(project: &Project, inbox: &Inbox) -> Self {
        // The longest report of a sitting holds all the others.
        let mut sittings: HashMap<&Id, &Report> = HashMap::new();
        for report in inbox.letters.iter().map(|letter| &*letter.report) {
            let longest = sittings.entry(&report.sitting).or_insert(report);
            *longest = std::cmp::max_by_key(*longest, report, |own| own.moves.len());
        }
        // The runs that came to each line, by where it now starts.
        let mut seen: HashMap<(&FilePath, usize), HashSet<&Id>> = HashMap::new();
        for (sitting, report) in &sittings {
            let lines = report.present_moves(project).into_iter().flat_map(|Move(input, sight)| {
                [
                    if let Input::Choose(own) = input { Some(own) } else { None },
                    if let Sight::Line(own) = sight { Some(own) } else { None },
                ]
            });
            let first: Option<Origin> = report.first.state.line().map(|line| line.origin.clone());
            for (file, .., line) in lines.chain([first]).flatten().filter_map(|origin| origin.find(project)) {
                seen.entry((file, line.text.start)).or_default().insert(sitting);
            }
        }
        let mut coverage = Self { runs: sittings.len(), ..Self::default() };
        for Source { file, script } in Source::all(project) {
            for node in
                script.nodes().iter().filter(|node| CardKind::of(node).is_played() && node.lines().next().is_some())
            {
                let hits: Vec<&HashSet<&Id>> =
                    node.lines().filter_map(|line| seen.get(&(file, line.text.start))).collect();
                let [runs, lines, all] = coverage.cards.entry(node.title().into()).or_default();
                *runs = (*runs).max(hits.iter().copied().flatten().collect::<HashSet<_>>().len());
                (*lines, *all) = (*lines + hits.len(), *all + node.lines().count());
                if CardKind::of(node) == CardKind::Dilemma {
                    let is_options = |own: &&Statement| matches!(own.kind, Kind::Options(_));
                    let options = node.statements().filter(is_options).flat_map(Statement::lines).map(|line| {
                        (
                            shown_words(script.slice(&line.text)),
                            seen.get(&(file, line.text.start)).map_or(0, HashSet::len),
                        )
                    });
                    coverage.dilemmas.push(Split { title: node.title().into(), options: options.collect() });
                }
            }
        }
        coverage
    }
}
