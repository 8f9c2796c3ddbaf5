//! Answers questions of the form "can play come to this spot while this holds?".
//!
//! Yes comes only from a real game that did so. No comes only from a model that leaves nothing out.

use std::collections::{BTreeSet, HashMap};
use std::time::Instant;

use cartouche_formats::Value;

use super::domain::GRAINS;
use super::graph::Location;
use super::guide::Guide;
use super::model::Model;
use super::opening::Opening;
use super::repeats::is_ruled_out;
use super::search::{Goal, Plan, Search};
use super::set::Set;
use super::space::{Reading, Space};
use super::table::{Asks, Table, Witness};
use super::{Control, Doubt, Doubts, Scope};
use crate::story::{Ask, Runner, Spot};
use crate::world::Build;

/// The inputs of one steered game, and of one that is played at random.
const LONGEST_GUIDED: usize = 60_000;
const LONGEST_WANDER: usize = 1500;

pub enum Answer {
    /// With the game that got there.
    Yes(Box<Table>),
    No,
    Unknown(Doubts),
}

/// Whether a leg of a game is over: told of each answer as it comes, and then, with none, of each wait for the player.
pub type Until<'a> = &'a dyn Fn(&Model<'_>, &Space, &Table, Option<&(usize, Value)>) -> bool;

/// What real games have shown of one question.
#[derive(Clone, Default)]
pub struct Evidence {
    pub is_met: bool,
    /// The least and the greatest, of an ask whose value is a number.
    pub extremes: Option<[f32; 2]>,
    /// Whether a game met it before it met the first question.
    pub leads_to_first: bool,
    /// Where it has been asked for, the first game that met it.
    pub wants_witness: bool,
    pub witness: Option<Witness>,
}

pub struct Inquiry<'a> {
    pub build: &'a Build,
    pub control: &'a Control,
    pub opening: Opening,
    pub model: Model<'a>,
    pub space: Space,
    pub evidence: Vec<Evidence>,
    spots: Vec<Spot>,
    asks: Asks,
    deadline: Instant,
    /// One question may take one in so many parts of the time that is left.
    pub share: u32,
    /// The other grains' spaces, as far as they have been needed.
    finer: Vec<Option<Space>>,
    dead: Vec<bool>,
}

impl<'a> Inquiry<'a> {
    pub fn new(
        build: &'a Build,
        scope: &Scope,
        questions: Vec<(Spot, Ask)>,
        control: &'a Control,
    ) -> Result<Self, Doubt> {
        let (deadline, opening) = (Instant::now() + scope.time, Opening::of(build, scope));
        let model = Model::new(build, &opening, &questions, control).ok_or(Doubt::Time)?;
        let space = Space::new(&model.graph, Runner::new(build.program.clone(), 0), GRAINS[0]).ok_or(Doubt::Size)?;
        let (spots, evidence) =
            (questions.iter().map(|(spot, _)| *spot).collect(), vec![Evidence::default(); questions.len()]);
        let mut asks: HashMap<Spot, Vec<(usize, Ask)>> = HashMap::new();
        questions
            .into_iter()
            .enumerate()
            .for_each(|(number, (spot, ask))| asks.entry(spot).or_default().push((number, ask)));
        let dead = model.shape.ranks.iter().map(Option::is_none).collect();
        Ok(Self {
            build,
            control,
            opening,
            model,
            space,
            evidence,
            spots,
            asks: asks.into(),
            deadline,
            share: 2,
            finer: Vec::new(),
            dead,
        })
    }

    fn is_late(&self) -> bool {
        self.control.is_cancelled() || Instant::now() > self.deadline
    }

    /// Plays at random for as long as that answers more than searching would in the time.
    pub fn wander(&mut self) {
        let met = |evidence: &[Evidence]| {
            evidence.iter().map(|own| usize::from(own.is_met) + usize::from(own.leads_to_first)).sum::<usize>()
        };
        let (mut seed, mut idle) = (0, 0);
        while idle < 3 && !self.is_late() && !self.opening.starts.is_empty() {
            let (mut table, mut trail, before) =
                (Table::new(self.build, seed, &self.asks), Vec::new(), met(&self.evidence));
            table.begin(&self.opening.starts[seed as usize % self.opening.starts.len()]);
            for _ in 0..LONGEST_WANDER + self.spots.len() {
                table.answers().iter().for_each(|answer| note(&mut self.evidence, &mut trail, &table, answer));
                if self.is_late() || !table.whim(&self.opening.entries).is_some_and(|input| table.give(input)) {
                    break;
                }
            }
            (seed, idle) = (seed + 1, if met(&self.evidence) > before + 1 { 0 } else { idle + 1 });
        }
    }

    /// The states at a question's spot that are among `states`.
    pub fn goal_among(&mut self, question: usize, states: &Set, reading: Reading) -> Goal {
        let graph = &self.model.graph;
        let probes = graph.probes.get(&self.spots[question]).into_iter().flatten();
        Goal::new(
            probes.map(|&(location, when)| (location, self.space.truth(graph, when, reading).and(states))).collect(),
        )
    }

    pub fn goal(&mut self, question: usize, reading: Reading) -> Goal {
        let holds = self.space.truth(&self.model.graph, self.model.graph.asked[question], reading);
        self.goal_among(question, &holds, reading)
    }

    pub fn is_out_of_reach(&self, question: usize) -> bool {
        self.model
            .graph
            .probes
            .get(&self.spots[question])
            .into_iter()
            .flatten()
            .all(|(location, _)| self.dead[*location])
    }

    pub fn search(&mut self, goal: &Goal, reading: Reading) -> Result<Plan, Doubt> {
        let deadline = self.deadline;
        let Self { model: Model { graph, shape, .. }, space, dead, control, .. } = self;
        let plan = Search { graph, shape, space, dead, control, deadline }.run(goal, reading)?;
        if reading == Reading::May && !plan.has_beginning() && goal.within.is_empty() {
            self.bury((0..self.dead.len()).filter(|&own| matches!(plan.states(own), Set::All)).collect());
        }
        Ok(plan)
    }

    /// Notes locations that play cannot reach, and those that only they lead to.
    fn bury(&mut self, mut locations: Vec<Location>) {
        while let Some(location) = locations.pop() {
            if !std::mem::replace(&mut self.dead[location], true) {
                let is_cut_off =
                    |to: &Location| *to != 0 && self.model.shape.predecessors[*to].iter().all(|&from| self.dead[from]);
                locations.extend(self.model.graph.steps[location].successors().filter(is_cut_off));
            }
        }
    }

    /// As [`Self::decide`], where any game that has met the question will do.
    pub fn can(&mut self, question: usize) -> Result<bool, Doubts> {
        match if self.evidence[question].is_met { None } else { Some(self.decide(question)) } {
            None | Some(Answer::Yes(_)) => Ok(true),
            Some(Answer::No) => Ok(false),
            Some(Answer::Unknown(doubts)) => self.evidence[question].is_met.then_some(true).ok_or(doubts),
        }
    }

    pub fn decide(&mut self, question: usize) -> Answer {
        let Model { graph, shape, .. } = &self.model;
        let is_closed =
            |&(own, _): &(Location, _)| self.dead[own] || is_ruled_out(graph, shape, own, graph.asked[question]);
        if graph.probes.get(&self.spots[question]).into_iter().flatten().all(is_closed) {
            return Answer::No;
        }
        self.pursue(|own, reading| Ok(own.goal(question, reading)), &|_, _, _, answer| {
            answer.is_some_and(|own| own.0 == question)
        })
    }

    pub fn pursue(&mut self, goal: impl Fn(&mut Self, Reading) -> Result<Goal, Doubt>, until: Until<'_>) -> Answer {
        self.at_each_grain(|own| {
            for reading in [Reading::May, Reading::Must] {
                let plan = goal(own, reading).and_then(|goal| own.search(&goal, reading))?;
                if !plan.has_beginning() && reading == Reading::May {
                    return Ok(Some(Answer::No));
                } else if let Some(table) = own.follow(&[(&plan, until)]) {
                    return Ok(Some(Answer::Yes(table.into())));
                }
            }
            Ok(None)
        })
    }

    /// Tells numbers apart more finely, for as long as that could settle it.
    pub fn at_each_grain(&mut self, attempt: impl FnMut(&mut Self) -> Result<Option<Answer>, Doubt>) -> Answer {
        let (now, whole) = (Instant::now(), self.deadline);
        self.deadline = whole.min(now + whole.saturating_duration_since(now) / self.share);
        let answer = self.try_grains(attempt);
        self.deadline = whole;
        answer
    }

    fn try_grains(&mut self, mut attempt: impl FnMut(&mut Self) -> Result<Option<Answer>, Doubt>) -> Answer {
        let mut doubts: BTreeSet<Doubt> = BTreeSet::new();
        for (index, &grain) in GRAINS.iter().enumerate() {
            if self.finer.len() < index {
                self.finer.push(Space::new(&self.model.graph, Runner::new(self.build.program.clone(), 0), grain));
            }
            let swap = |own: &mut Self| {
                index
                    .checked_sub(1)
                    .and_then(|finer| own.finer[finer].as_mut())
                    .into_iter()
                    .for_each(|space| std::mem::swap(&mut own.space, space))
            };
            swap(self);
            self.space.doubts.clear();
            let outcome = if self.is_late() { Err(Doubt::Time) } else { attempt(self) };
            let found = std::mem::take(&mut self.space.doubts);
            swap(self);
            match outcome {
                Ok(Some(answer)) => return answer,
                Ok(None) => doubts = found,
                Err(doubt) => {
                    doubts.insert(doubt);
                    break;
                }
            }
            if self.is_late() {
                doubts.insert(Doubt::Time);
            }
            if doubts.contains(&Doubt::Time) || !doubts.iter().any(|own| matches!(own, Doubt::Unbounded(_))) {
                break;
            }
        }
        Answer::Unknown(Doubts(doubts))
    }

    /// Plays real games by one plan after another, until one gets through all.
    pub fn follow(&mut self, legs: &[(&Plan, Until<'_>)]) -> Option<Table> {
        let (tries, mut inputs) = (if self.space.doubts.contains(&Doubt::Random) { 400 } else { 6 }, 0);
        for seed in (0..tries).filter(|_| legs[0].0.has_beginning()) {
            let (mut table, mut trail, mut legs) = (Table::new(self.build, seed, &self.asks), Vec::new(), legs);
            let mut guide = Guide { model: &self.model, space: &mut self.space, walk: Default::default() };
            let mut quiet = 0;
            for _ in 0..LONGEST_GUIDED {
                let answers = table.answers();
                answers.iter().for_each(|answer| note(&mut self.evidence, &mut trail, &table, answer));
                for answer in answers.iter().map(Some).chain(table.forced().is_none().then_some(None)) {
                    if legs[0].1(guide.model, guide.space, &table, answer) {
                        legs = &legs[1..];
                    }
                    if legs.is_empty() {
                        return Some(table);
                    }
                }
                // A game that makes choice after choice to no end is going in a circle.
                (inputs, quiet) =
                    (inputs + 1, quiet + usize::from(table.game.talk().is_none_or(|talk| !talk.options.is_empty())));
                let is_late = self.control.is_cancelled() || Instant::now() > self.deadline;
                if is_late || quiet > 5000 + self.spots.len() || table.is_caught() || !guide.step(&mut table, legs[0].0)
                {
                    break;
                }
            }
            if inputs > LONGEST_GUIDED / 2 + self.spots.len() * 8 || self.is_late() {
                break;
            }
        }
        None
    }
}

/// `trail` has the questions that this game has met since it last met the first.
fn note(evidence: &mut [Evidence], trail: &mut Vec<usize>, table: &Table, (question, value): &(usize, Value)) {
    let own = &mut evidence[*question];
    if !std::mem::replace(&mut own.is_met, true) && own.wants_witness {
        own.witness = Some(table.witness());
    }
    if let Value::Number(number) = value {
        let (number, [low, high]) = (*number as f32, own.extremes.unwrap_or([f32::MAX, f32::MIN]));
        own.extremes = Some([low.min(number), high.max(number)]);
    }
    match question {
        0 => trail.drain(..).for_each(|earlier| evidence[earlier].leads_to_first = true),
        _ => trail.push(*question),
    }
}
