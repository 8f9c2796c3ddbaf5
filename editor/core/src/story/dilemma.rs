//! Weighs a moral choice: whether it is a real one, and what comes of it.

use std::collections::{BTreeSet, HashMap, HashSet};

use cartouche_formats::pack::FieldType;
use cartouche_formats::yarn::{Choice, Destination, Expression, Kind, Line, Node, Statement};
use cartouche_formats::{Diagnostic, FilePath};
use cartouche_runtime::knowledge::Knowledge;
use cartouche_runtime::world::{self, Build};

use super::{CardKind, Passage, Source, phrase, shown_words};
use crate::{Place, Spot};

/// One side has far less content when the other has at least this many lines, and this many times its own.
const LOPSIDED_LINES: usize = 8;
const LOPSIDED_RATIO: usize = 4;

#[derive(Clone, Debug)]
pub struct Dilemma {
    pub title: String,
    /// Each option's words, and what it adds to each goal.
    pub options: Vec<(String, Vec<(String, f32)>)>,
    pub warnings: Vec<Diagnostic>,
    /// Every later line, option and entity that depends on the choice.
    pub consequences: Vec<Passage>,
}

/// The story as a graph of titles.
struct Routes<'a> {
    build: &'a Build,
    nodes: Vec<(Source<'a>, &'a Node)>,
    by_title: HashMap<&'a str, Vec<usize>>,
    /// The nodes that the party can walk into, which may play at any time.
    from_maps: BTreeSet<usize>,
}

impl Dilemma {
    pub fn find_all(build: &Build, knowledge: &Knowledge) -> Vec<Self> {
        let nodes: Vec<(Source<'_>, &Node)> = Source::all(&build.project)
            .flat_map(|source| source.script.nodes().iter().map(move |node| (source, node)))
            .collect();
        let mut routes = Routes { build, nodes, by_title: HashMap::new(), from_maps: BTreeSet::new() };
        for (index, (_, node)) in routes.nodes.iter().enumerate() {
            routes.by_title.entry(node.title()).or_default().push(index);
        }
        let entities = build.project.maps().flat_map(|(_, map)| map.entities());
        let talks = entities
            .filter_map(|(_, entity)| world::field(build.art.entity_kind(&entity.kind)?, entity, FieldType::Node));
        routes.from_maps = routes.reachable(talks.collect(), |_| true);
        let dilemmas = (0..routes.nodes.len()).filter(|&index| routes.kind(index) == CardKind::Dilemma);
        dilemmas.map(|index| routes.weigh(index, knowledge)).collect()
    }
}

impl<'a> Routes<'a> {
    fn kind(&self, index: usize) -> CardKind {
        CardKind::of(self.nodes[index].1)
    }

    fn reachable(&self, mut pending: Vec<&'a str>, enters: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let mut reached: BTreeSet<usize> = BTreeSet::new();
        while let Some(title) = pending.pop() {
            for &index in self.by_title.get(title).into_iter().flatten().filter(|&&index| enters(index)) {
                if reached.insert(index) {
                    pending.extend(targets(self.nodes[index].0, &self.nodes[index].1.body));
                }
            }
        }
        reached
    }

    fn weigh(&self, index: usize, knowledge: &Knowledge) -> Dilemma {
        let (source, node) = self.nodes[index];
        let (script, title) = (source.script, node.title());
        let mut warnings: Vec<Diagnostic> = Vec::new();
        let mut warn = |code: &'static str, message: String| {
            let place = node.header("title").map_or(&node.span, |header| &header.value);
            warnings.push(script.locate(Diagnostic::warning(source.file, code, message), place));
        };
        // The choice is the last group of options that moves a goal; earlier ones are only questions.
        let groups: Vec<&[Choice]> =
            node.statements().filter(|own| matches!(own.kind, Kind::Options(_))).map(Statement::choices).collect();
        let goals = |choice: &Choice| phrase::goal_changes(script, &choice.body, knowledge);
        let weighty = groups.iter().rfind(|group| group.iter().any(|choice| !goals(choice).is_empty()));
        let options: &[Choice] = weighty.or(groups.first()).copied().unwrap_or_default();
        if options.len() < 2 {
            warn("dilemma-no-choice", format!("{title} needs at least two options to be a choice."));
            return Dilemma { title: title.into(), options: Vec::new(), warnings, consequences: Vec::new() };
        }
        let name = |choice: &Choice| script.slice(&choice.line.text);

        let changes: Vec<HashMap<String, f32>> =
            options.iter().map(|choice| goals(choice).into_iter().collect()).collect();
        let amount = |option: usize, goal: &str| changes[option].get(goal).copied().unwrap_or(0.0);
        let pairs = (0..options.len()).flat_map(|a| (0..options.len()).map(move |b| (a, b))).filter(|(a, b)| a != b);
        let covers = |&(a, b): &(usize, usize)| {
            knowledge.goals.iter().all(|goal| amount(a, &goal.variable) >= amount(b, &goal.variable))
        };
        match pairs.into_iter().find(covers) {
            Some(_) if weighty.is_none() => warn(
                "dilemma-easy",
                format!("No option of {title} serves or costs a goal yet, so nothing is at stake."),
            ),
            Some((a, b)) => {
                let (better, worse) = (name(&options[a]), name(&options[b]));
                warn(
                    "dilemma-easy",
                    format!("“{better}” is at least as good as “{worse}” on every goal. Give it a cost."),
                );
            }
            None => {}
        }

        let later: BTreeSet<usize> = &self.reachable(targets(source, &node.body).collect(), |_| true) | &self.from_maps;
        let outcome = self.outcome(source, options, knowledge);
        let after_choice = options.last().map_or(0, |last| last.span().end);
        let mut consequences: Vec<Passage> = Vec::new();
        let mut readers: BTreeSet<usize> = BTreeSet::new();
        for &other in &(&later | &BTreeSet::from([index])) {
            let mut found = self.dependent_lines(other, &outcome);
            found.retain(|found| other != index || matches!(found.place.spot, Spot::Offset(at) if at >= after_choice));
            readers.extend((!found.is_empty()).then_some(other));
            consequences.extend(found);
        }
        let entities = self.dependent_entities(&outcome);
        let before_hub =
            self.reachable(targets(source, &node.body).collect(), |other| self.kind(other) != CardKind::Hub);
        let is_early =
            |other: &usize| *other == index || (before_hub.contains(other) && !self.from_maps.contains(other));
        if options.iter().all(|choice| shown_words(name(choice)).is_empty()) {
            // It is not written yet, and one warning says enough.
        } else if consequences.is_empty() && entities.is_empty() {
            warn(
                "dilemma-forgotten",
                format!(
                    "Nothing after {title} depends on what was chosen. Remember the choice, and test it in a later card."
                ),
            );
        } else if entities.is_empty()
            && readers.iter().all(is_early)
            && later.iter().any(|&other| self.kind(other) == CardKind::Hub)
        {
            warn(
                "dilemma-short-lived",
                format!("Every consequence of {title} lands before the next hub. Let one come back later."),
            );
        }
        consequences.extend(entities);

        let sides: Vec<BTreeSet<usize>> = options
            .iter()
            .map(|choice| self.reachable(targets(source, &choice.body).collect(), |own| own != index))
            .collect();
        let content = |side: usize| {
            let own = sides[side].iter().filter(|node| sides.iter().any(|other| !other.contains(node)));
            lines(&options[side].body).count() + own.map(|&node| lines(&self.nodes[node].1.body).count()).sum::<usize>()
        };
        let sizes = (0..options.len()).map(|side| (content(side), name(&options[side])));
        if let (Some((least, thin)), Some((most, rich))) = (sizes.clone().min(), sizes.max())
            && most >= LOPSIDED_LINES
            && least * LOPSIDED_RATIO <= most
        {
            warn("dilemma-lopsided", format!("“{thin}” leads to {least} lines of its own, and “{rich}” to {most}."));
        }
        let options = options.iter().map(|choice| (shown_words(name(choice)), goals(choice))).collect();
        Dilemma { title: title.into(), options, warnings, consequences }
    }

    /// The variables that record the choice, with the smart variables built on them. Goals count only
    /// where nothing else records it, since other choices move them too.
    fn outcome(&self, source: Source<'a>, options: &'a [Choice], knowledge: &Knowledge) -> HashSet<&'a str> {
        let set = options.iter().flat_map(|choice| Statement::walk(&choice.body)).filter_map(|statement| {
            match &statement.kind {
                Kind::Set { variable, .. } => Some(source.script.slice(variable)),
                _ => None,
            }
        });
        let (goals, flags): (HashSet<&str>, HashSet<&str>) = set.partition(|variable| knowledge.is_goal(variable));
        let mut outcome = if flags.is_empty() { goals } else { flags };
        loop {
            let known = outcome.len();
            for (source, node) in &self.nodes {
                for statement in node.statements() {
                    if let Kind::Declare { variable, value, .. } = &statement.kind
                        && reads(value, &outcome)
                    {
                        outcome.insert(source.script.slice(variable));
                    }
                }
            }
            if outcome.len() == known {
                return outcome;
            }
        }
    }

    fn dependent_lines(&self, index: usize, outcome: &HashSet<&str>) -> Vec<Passage> {
        let (source, node) = self.nodes[index];
        let depends = |expression: &Expression| reads(expression, outcome);
        let mut spans: BTreeSet<(usize, usize)> = BTreeSet::new();
        if node.conditions.iter().flat_map(|guard| &guard.condition).any(depends) {
            spans.extend(lines(&node.body).map(|line| (line.text.start, line.text.end)));
        }
        for statement in node.statements() {
            let guarded = statement.lines().filter(|line| line.expressions().any(depends));
            spans.extend(guarded.map(|line| (line.text.start, line.text.end)));
            if let Kind::Branches { branches, .. } = &statement.kind {
                for branch in branches.iter().skip_while(|branch| !branch.condition.as_ref().is_some_and(depends)) {
                    spans.extend(lines(&branch.body).map(|line| (line.text.start, line.text.end)));
                    let jumps = Statement::walk(&branch.body)
                        .filter(|own| matches!(own.kind, Kind::Jump(_) | Kind::Detour(_) | Kind::Set { .. }));
                    spans.extend(
                        jumps
                            .take(usize::from(lines(&branch.body).next().is_none()))
                            .map(|own| (own.row.content.start, own.row.content.end)),
                    );
                }
            }
        }
        let consequence = |(start, end): (usize, usize)| Passage {
            home: node.title().into(),
            text: shown_words(source.script.slice(&(start..end))).replace("<<jump ", "Goes to ").replace(">>", ""),
            place: Place { file: source.file.clone(), spot: Spot::Offset(start) },
        };
        spans.into_iter().map(consequence).collect()
    }

    fn dependent_entities(&self, outcome: &HashSet<&str>) -> Vec<Passage> {
        let entities = self
            .build
            .project
            .maps()
            .flat_map(|(name, map)| map.entities().map(move |(id, entity)| (name, id, entity)));
        let dependent = entities.filter_map(|(map, id, entity)| {
            let condition = world::field(self.build.art.entity_kind(&entity.kind)?, entity, FieldType::Condition)?;
            reads(&Expression::parse(condition).ok()?, outcome).then(|| Passage {
                home: map.into(),
                text: format!("Whether {} is there", world::name_of(entity)),
                place: Place { file: FilePath::map(map), spot: Spot::Entity(id.clone()) },
            })
        });
        dependent.collect()
    }
}

fn reads(expression: &Expression, variables: &HashSet<&str>) -> bool {
    expression.variables().any(|variable| variables.contains(variable))
}

fn lines(block: &[Statement]) -> impl Iterator<Item = &Line> {
    Statement::walk(block).flat_map(Statement::lines)
}

fn targets<'a>(source: Source<'a>, block: &'a [Statement]) -> impl Iterator<Item = &'a str> {
    Statement::walk(block).filter_map(move |statement| match &statement.kind {
        Kind::Jump(Destination::Node(title)) | Kind::Detour(Destination::Node(title)) => {
            Some(source.script.slice(title))
        }
        _ => None,
    })
}
