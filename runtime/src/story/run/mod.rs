//! The runner: one playthrough of a program, and what the game can ask of it.

mod align;
mod error;
mod evaluate;
mod library;
mod memory;
mod place;
mod random;
mod snapshot;
mod step;
mod watch;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use cartouche_formats::{Project, Value};

pub use error::RunError;
use evaluate::{Evaluator, Host};
use memory::{Memory, Named};
use random::Random;
pub use snapshot::{Resumed, Snapshot};
pub(crate) use watch::Spot;
#[cfg(feature = "prove")]
pub(crate) use watch::{Ask, Watch};

use super::code::{Instruction, Operation, Phrase, Piece};
use super::symbols::tidy;
use super::{Choice, Event, Line, Origin, Program, Saliency};

#[derive(Clone)]
pub struct Runner {
    program: Arc<Program>,
    memory: Memory,
    host: Host,
    random: Random,
    /// The node in play, after those that detoured to it.
    frames: Vec<Frame>,
    rest: Rest,
    /// The random numbers as they were before the line or options at rest were filled in,
    /// so that a save shows the same ones again.
    random_before_rest: Random,
    /// The work done toward the next event.
    steps: usize,
    events_since_choice: usize,
    /// The bodies entered last, by which to name a loop.
    recent: VecDeque<usize>,
    /// The last body entered that is an ending.
    ending: Option<usize>,
}

#[derive(Clone, Debug)]
struct Frame {
    body: usize,
    /// The next instruction or, at rest, the one on show.
    at: usize,
    /// Effects that were already applied when an edit moved them ahead of `at`.
    spent: Vec<usize>,
}

/// What the last frame's instruction has shown.
#[derive(Clone, Debug, PartialEq)]
enum Rest {
    Nothing,
    Line,
    Options(Vec<Choice>),
    /// It was on show before a restore, and is to be shown again whatever its guard now says.
    Again,
}

impl Runner {
    pub fn new(program: Arc<Program>, seed: u64) -> Self {
        Self {
            memory: Memory::from_names(&program, Named::default()),
            program,
            host: Host::default(),
            random: Random::new(seed),
            frames: Vec::new(),
            rest: Rest::Nothing,
            random_before_rest: Random::new(seed),
            steps: 0,
            events_since_choice: 0,
            recent: VecDeque::new(),
            ending: None,
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Leaves whatever is playing, and begins a node. Variables, visits and `once` marks are kept.
    pub fn start(&mut self, node: &str) -> Result<(), RunError> {
        let title = self.program.titles.get_index_of(node).ok_or_else(|| RunError::UnknownNode(node.into()))?;
        self.stop();
        self.enter(&self.program.clone(), title).map_err(|cause| RunError::Failed { node: node.into(), cause })
    }

    /// Plays up to the next event. After an error nothing is running.
    pub fn advance(&mut self) -> Result<Event, RunError> {
        if let Rest::Options(choices) = &self.rest
            && choices.iter().any(|choice| choice.open)
        {
            return Ok(Event::Options(choices.clone()));
        }
        self.play(&self.program.clone()).inspect_err(|_| self.stop())
    }

    /// Takes an option by its index in the last [`Event::Options`], where closed ones count too.
    pub fn choose(&mut self, index: usize) -> Result<(), RunError> {
        let (Rest::Options(choices), Some(frame)) = (&self.rest, self.frames.last_mut()) else {
            return Err(RunError::NoOptions);
        };
        let Some(Instruction::Options(options)) = self.program.bodies[frame.body].code.get(frame.at) else {
            return Err(RunError::NoOptions);
        };
        let (_, way) = options.get(index).filter(|_| choices[index].open).ok_or(RunError::ClosedOption(index))?;
        self.memory.pass(&way.guard);
        let spot = Spot::Chosen(frame.body, std::mem::replace(&mut frame.at, way.to), index);
        self.note(spot);
        (self.rest, self.events_since_choice) = (Rest::Nothing, 0);
        Ok(())
    }

    /// Breaks off. Unlike a script's `<<stop>>`, this does not count the node as visited.
    pub fn stop(&mut self) {
        self.frames.clear();
        self.recent.clear();
        (self.rest, self.steps, self.events_since_choice) = (Rest::Nothing, 0, 0);
    }

    /// As [`Self::start`], but at a line or at an option's group, whatever their conditions.
    #[doc(hidden)]
    pub fn start_at(&mut self, line: &Origin) -> Result<(), RunError> {
        let (body, at, _) = locate(&self.program, line).ok_or_else(|| RunError::UnknownLine(line.text.clone()))?;
        self.stop();
        self.frames.push(Frame { body, at, spent: Vec::new() });
        self.ending = Some(body).filter(|&body| self.program.bodies[body].is_ending);
        self.rest = Rest::Again;
        Ok(())
    }

    /// A line that was spoken, in its present words. One with values in it stays as it was.
    pub(crate) fn recite(&mut self, spoken: Line) -> Line {
        let program = self.program.clone();
        let phrase = locate(&program, &spoken.origin)
            .map(|(.., phrase)| phrase)
            .or_else(|| self.line_before_options(&program, &spoken));
        let is_plain = |phrase: &&Phrase| phrase.pieces.iter().all(|piece| matches!(piece, Piece::Text(_)));
        phrase
            .filter(is_plain)
            .and_then(|phrase| self.evaluator().line(phrase).ok())
            .map_or(spoken, Arc::unwrap_or_clone)
    }

    /// What stands where `spoken` did, if that led into the options on show.
    fn line_before_options<'a>(&self, program: &'a Program, spoken: &Line) -> Option<&'a Phrase> {
        let frame = self.frames.last().filter(|_| spoken.leads_to_options())?;
        match program.bodies[frame.body].code.get(frame.at.checked_sub(1)?)? {
            Instruction::Line(phrase, guard) if guard.conditions.is_empty() && !guard.once => Some(phrase),
            _ => None,
        }
    }

    pub fn is_running(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The title of the node in play.
    pub fn node(&self) -> Option<&str> {
        self.frames.last().map(|frame| self.program.bodies[frame.body].title.as_str())
    }

    /// The title of an ending that has been entered since this was last called.
    pub(crate) fn take_ending(&mut self) -> Option<String> {
        Some(self.program.bodies.get(self.ending.take()?)?.title.clone())
    }

    /// The titles of the nodes that have been played, or are being played.
    pub fn visited(&self) -> impl Iterator<Item = &str> {
        let left = self.program.visits.iter().zip(&self.memory.visits).filter(|(_, count)| **count > 0);
        left.map(|(name, _)| name.as_str())
            .chain(self.frames.iter().map(|frame| self.program.bodies[frame.body].title.as_str()))
    }

    /// A variable's value; for an enum, its raw value. `None` also if a smart variable cannot be worked out.
    pub fn get(&self, variable: &str) -> Option<Value> {
        let slot = self.program.symbols.slots.get_index_of(variable)?;
        self.peek(&[Operation::Load(slot)]).ok().map(tidy)
    }

    pub fn set(&mut self, variable: &str, value: Value) -> Result<(), RunError> {
        let symbols = &self.program.symbols;
        let (index, _, slot) =
            symbols.slots.get_full(variable).ok_or_else(|| RunError::UnknownVariable(variable.into()))?;
        if slot.is_smart() {
            return Err(RunError::SmartVariable(variable.into()));
        }
        if !symbols.admits(slot.holds, &value) {
            let expected = symbols.describe(slot.holds);
            return Err(RunError::WrongType { variable: variable.into(), expected, value: value.to_string() });
        }
        self.memory.values[index] = Some(value);
        Ok(())
    }

    /// Adds to an item, or with a negative count takes from it. Returns whether there is such an item.
    pub(crate) fn hand_over(&mut self, item: &str, count: f64) -> bool {
        let name = format!("${}", item.trim_start_matches('$'));
        let value = match self.get(&name).filter(|_| self.program.symbols.slots[&name].is_item) {
            Some(Value::Number(held)) => Value::Number((held as f32 + count as f32).max(0.0).into()),
            Some(Value::Bool(held)) => Value::Bool(if count == 0.0 { held } else { count > 0.0 }),
            _ => return false,
        };
        self.set(&name, value).is_ok()
    }

    /// Whether a condition holds now. It changes nothing, not even the random numbers to come.
    pub fn test(&self, condition: &str) -> Result<bool, RunError> {
        let formula = self.program.condition(condition).map_err(RunError::Condition)?;
        let holds = self.peek(&formula).and_then(|value| evaluate::truth(&value));
        holds.map_err(|cause| RunError::Condition(format!("“{condition}” cannot be worked out: {cause}")))
    }

    /// Supplies one of the game's functions, in place of its stand-in. An error stops the story.
    pub fn register_function(
        &mut self,
        name: impl Into<String>,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        self.host.functions.insert(name.into(), Arc::new(function));
    }

    /// Sets how a line group or a node group chooses among its open items.
    pub fn set_saliency(&mut self, saliency: Saliency) {
        self.host.saliency = saliency;
    }

    /// Sets the language whose rules `plural` and `ordinal` follow, by a tag such as `pl`. At first it is English.
    pub fn set_language(&mut self, tag: impl Into<String>) {
        self.host.language = Some(tag.into());
    }

    /// Takes the language and the saliency strategy from a project's manifest.
    pub fn configure(&mut self, project: &Project) {
        self.set_language(project.language());
        self.set_saliency(project.manifest().map(|manifest| manifest.value().saliency).unwrap_or_default());
    }

    pub(crate) fn peek(&self, formula: &[Operation]) -> Result<Value, error::Cause> {
        let Self { program, memory, host, .. } = self;
        let mut random = self.random;
        Evaluator { program, memory, host, random: &mut random, steps: &mut 0, depth: 0 }.value(formula)
    }

    fn evaluator(&mut self) -> Evaluator<'_> {
        let Self { program, memory, host, random, steps, .. } = self;
        Evaluator { program, memory, host, random, steps, depth: 0 }
    }
}

/// The body, the instruction and the phrase of a line, if it is still in its node.
fn locate<'a>(program: &'a Program, line: &Origin) -> Option<(usize, usize, &'a Phrase)> {
    program.titles.get(&line.node)?.iter().find_map(|way| {
        let mut code = program.bodies[way.to].code.iter().enumerate();
        code.find_map(|(at, instruction)| Some((way.to, at, instruction.phrases().find(|own| own.origin().is(line))?)))
    })
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("node", &self.node()).field("rest", &self.rest).finish_non_exhaustive()
    }
}
