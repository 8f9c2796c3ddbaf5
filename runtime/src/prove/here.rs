//! What can be true at one line, and a way to get there.

use cartouche_formats::Value;

use super::guess::Guess;
use super::inquiry::{Answer, Inquiry, Until};
use super::questions::{Questions, negated, phrases};
use super::search::{Goal, Plan};
use super::space::Reading;
use super::{Control, Doubt, Doubts, Path, Scope};
use crate::story::code::{Formula, Instruction, Operation};
use crate::story::symbols::Type;
use crate::story::{Origin, Spot};
use crate::world::Build;

/// How often a range is widened by a replay before its end is left open.
const MOST_WIDENINGS: usize = 24;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Here {
    /// Each variable that is true or false.
    pub truths: Vec<(String, Known)>,
    /// Each variable that is a number.
    pub numbers: Vec<(String, Extent)>,
    /// The options of each group that can be passed before it, with whether each can lead to it.
    pub choices: Vec<Vec<(Origin, Result<bool, Doubts>)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Known {
    Always,
    Sometimes,
    Never,
    Unknown(Doubts),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extent {
    /// The least and the greatest that a real game has had.
    pub ends: [f32; 2],
    /// For each end, why there may be more beyond it.
    pub doubts: [Option<Doubts>; 2],
}

/// Why there is no way to a line.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Unreached {
    #[error("This line is not one that is played.")]
    NoSuchLine,
    #[error("{0}")]
    BadCondition(String),
    #[error("No playthrough reaches this line.")]
    Never,
    #[error("No playthrough reaches this line while that holds.")]
    NeverSo,
    #[error("No way there was found, though there may be one. {0}")]
    Unknown(Doubts),
}

fn spot_of(build: &Build, line: &Origin) -> Result<Spot, Unreached> {
    phrases(build).find(|(_, phrase)| phrase.origin().is(line)).map(|(spot, _)| spot).ok_or(Unreached::NoSuchLine)
}

impl From<Doubt> for Unreached {
    fn from(doubt: Doubt) -> Self {
        Self::Unknown(doubt.into())
    }
}

/// A short playthrough that ends with a line on show, or an option open, while a condition holds.
pub fn route(
    build: &Build,
    scope: &Scope,
    line: &Origin,
    condition: Option<&str>,
    control: &Control,
) -> Result<Path, Unreached> {
    let formula = condition.map(|text| build.program.condition(text)).transpose().map_err(Unreached::BadCondition)?;
    let mut questions = Questions::default();
    questions.ask(spot_of(build, line)?, formula.unwrap_or_default());
    questions.ask(spot_of(build, line)?, Formula::new());
    let mut inquiry = Inquiry::new(build, scope, questions.asks, control)?;
    match inquiry.decide(0) {
        Answer::Yes(table) => table.into_path().ok_or(Unreached::Unknown(Doubts(Default::default()))),
        Answer::No => {
            Err(if condition.is_some() && inquiry.can(1) != Ok(false) { Unreached::NeverSo } else { Unreached::Never })
        }
        Answer::Unknown(doubts) => Err(Unreached::Unknown(doubts)),
    }
}

pub fn what_holds(build: &Build, scope: &Scope, line: &Origin, control: &Control) -> Result<Here, Unreached> {
    let (spot, mut questions, slots) = (spot_of(build, line)?, Questions::default(), &build.program.symbols.slots);
    questions.ask(spot, Formula::new());
    let of_type = |holds: Type| {
        slots
            .iter()
            .enumerate()
            .filter(move |(_, (_, own))| own.holds == holds)
            .map(|(slot, (name, _))| (name.clone(), vec![Operation::Load(slot)]))
    };
    let truths = Vec::from_iter(
        of_type(Type::Bool).map(|(name, own)| (name, [negated(own.clone()), own].map(|own| questions.ask(spot, own)))),
    );
    let numbers = Vec::from_iter(of_type(Type::Number).map(|(name, own)| (name, questions.ask(spot, own))));
    let mut groups: Vec<Vec<(&Origin, usize)>> = Vec::new();
    for (body, own) in build.program.bodies.iter().enumerate() {
        for (at, instruction) in
            own.code.iter().enumerate().filter(|(_, own)| matches!(own, Instruction::Options(all) if all.len() > 1))
        {
            let options = instruction.phrases().enumerate();
            groups.push(
                options
                    .map(|(index, own)| (own.origin(), questions.ask(Spot::Chosen(body, at, index), Formula::new())))
                    .collect(),
            );
        }
    }
    control.expect(truths.len() + numbers.len() + groups.len());
    let mut inquiry = Inquiry::new(build, scope, questions.asks, control)?;
    if !inquiry.can(0).map_err(Unreached::Unknown)? {
        return Err(Unreached::Never);
    }
    inquiry.wander();
    let known = |(name, outcomes): (String, [usize; 2])| {
        control.advance();
        (
            name,
            match outcomes.map(|own| inquiry.can(own)) {
                [Err(doubts), _] | [_, Err(doubts)] => Known::Unknown(doubts),
                [Ok(true), Ok(true)] => Known::Sometimes,
                [_, Ok(true)] => Known::Always,
                _ => Known::Never,
            },
        )
    };
    let truths = truths.into_iter().map(known).collect();
    let numbers = numbers.into_iter().filter_map(|(name, question)| {
        control.advance();
        let doubts = [0, 1].map(|end| widen(&mut inquiry, &name, question, end));
        Some((name, Extent { ends: inquiry.evidence[question].extremes?, doubts }))
    });
    let numbers = numbers.collect();
    let goal = Goal { stops_early: false, ..inquiry.goal(0, Reading::May) };
    let onward = inquiry.search(&goal, Reading::May);
    let choices = groups.into_iter().map(|group| {
        control.advance();
        Vec::from_iter(
            group.into_iter().map(|(option, question)| (option.clone(), leads(&mut inquiry, question, &onward))),
        )
    });
    Ok(Here {
        truths,
        numbers,
        choices: choices.filter(|group| group.iter().any(|(_, leads)| *leads != Ok(false))).collect(),
    })
}

/// Pushes one end of a number's range out as far as it goes. Returns why it may go further.
fn widen(inquiry: &mut Inquiry<'_>, name: &str, question: usize, end: usize) -> Option<Doubts> {
    let way = [-1.0, 1.0][end];
    for _ in 0..MOST_WIDENINGS {
        let reached = inquiry.evidence[question].extremes?[end] * way;
        let goal = |own: &mut Inquiry<'_>, reading: Reading| {
            let cases = own.space.cases(&own.model.graph, own.model.graph.asked[question]);
            let states = cases.states(|guess| match guess {
                Guess::Number(own) if reading == Reading::May => (own.low() * way).max(own.high() * way) > reached,
                Guess::Number(own) => (own.low() * way).min(own.high() * way) > reached,
                _ => *guess == Guess::Wild && reading == Reading::May,
            });
            Ok(own.goal_among(question, &states, reading))
        };
        let until: Until<'_> = &|_, _, _, answer| matches!(answer, Some((own, Value::Number(number))) if *own == question && *number as f32 * way > reached);
        match inquiry.pursue(goal, until) {
            Answer::Yes(_) => {}
            Answer::No => return None,
            Answer::Unknown(doubts) => return Some(doubts),
        }
    }
    Some(Doubt::Unbounded(name.into()).into())
}

/// Whether a game can take an option and then come to the line, which `onward` leads to.
fn leads(inquiry: &mut Inquiry<'_>, question: usize, onward: &Result<Plan, Doubt>) -> Result<bool, Doubts> {
    if inquiry.evidence[question].leads_to_first {
        return Ok(true);
    }
    let (onward, mut goal) = (onward.as_ref().map_err(Clone::clone)?, inquiry.goal(question, Reading::May));
    goal.states.iter_mut().for_each(|(location, states)| *states = onward.states(*location));
    inquiry.space.doubts.clear();
    let there = inquiry.search(&goal, Reading::May)?;
    let is_chosen: Until<'_> = &|_, _, _, answer| answer.is_some_and(|own| own.0 == question);
    let is_shown: Until<'_> = &|_, _, _, answer| answer.is_some_and(|own| own.0 == 0);
    match inquiry.follow(&[(&there, is_chosen), (onward, is_shown)]) {
        None if there.has_beginning() => Err(Doubts(inquiry.space.doubts.clone())),
        game => Ok(game.is_some()),
    }
}
