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

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use cartouche_formats::{Project, Value};

pub use error::RunError;
use evaluate::{Evaluator, Host};
use memory::{Memory, Named};
use random::Random;
pub use snapshot::{Resumed, Snapshot};

use super::code::{Instruction, Operation};
use super::symbols::tidy;
use super::{Choice, Event, Program, Saliency};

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
        frame.at = way.to;
        (self.rest, self.events_since_choice) = (Rest::Nothing, 0);
        Ok(())
    }

    /// Breaks off. Unlike a script's `<<stop>>`, this does not count the node as visited.
    pub fn stop(&mut self) {
        self.frames.clear();
        self.recent.clear();
        (self.rest, self.steps, self.events_since_choice) = (Rest::Nothing, 0, 0);
    }

    /// Goes back to where a copy of this runner was left, with all that has been set and seen since.
    pub(crate) fn return_to(&mut self, left: Self) {
        (self.frames, self.rest) = (left.frames, left.rest);
    }

    pub fn is_running(&self) -> bool {
        !self.frames.is_empty()
    }

    /// The title of the node in play.
    pub fn node(&self) -> Option<&str> {
        self.frames.last().map(|frame| self.program.bodies[frame.body].title.as_str())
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

    fn peek(&self, formula: &[Operation]) -> Result<Value, error::Cause> {
        let Self { program, memory, host, .. } = self;
        let mut random = self.random;
        Evaluator { program, memory, host, random: &mut random, steps: &mut 0, depth: 0 }.value(formula)
    }

    fn evaluator(&mut self) -> Evaluator<'_> {
        let Self { program, memory, host, random, steps, .. } = self;
        Evaluator { program, memory, host, random, steps, depth: 0 }
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner").field("node", &self.node()).field("rest", &self.rest).finish_non_exhaustive()
    }
}
