//! Carries out instructions until one has something to show, and stops a story that would never end.

use cartouche_formats::command;

use super::error::Cause;
use super::evaluate::MOST_STEPS;
use super::{Frame, Rest, RunError, Runner, Spot};
use crate::story::code::{Instruction, Target};
use crate::story::{Choice, Event, Program};

pub(super) const DEEPEST_DETOURS: usize = 1000;
const MOST_EVENTS_WITHOUT_CHOICE: usize = 50_000;
const RECENT_NODES: usize = 16;

impl Runner {
    /// `program` is the runner's own, lent apart so that instructions can be read while the runner changes.
    pub(super) fn play(&mut self, program: &Program) -> Result<Event, RunError> {
        self.steps = 0;
        let mut again = self.rest == Rest::Again;
        if let (Rest::Line | Rest::Options(_), Some(frame)) = (&self.rest, self.frames.last_mut()) {
            frame.at += 1;
        }
        self.rest = Rest::Nothing;
        while let Some(frame) = self.frames.last_mut() {
            let (index, body, at) = (frame.body, &program.bodies[frame.body], frame.at);
            let Some(instruction) = body.code.get(at) else {
                self.leave(program);
                continue;
            };
            frame.at += 1;
            if frame.spent.contains(&at) {
                continue;
            }
            self.note(Spot::Before(index, at));
            match self.step(program, instruction, (index, at), std::mem::take(&mut again)) {
                Err(_) if self.steps > MOST_STEPS => return Err(RunError::SilentLoop { nodes: self.recent_nodes() }),
                Err(cause) => return Err(RunError::Failed { node: body.title.clone(), cause }),
                Ok(_) if self.frames.len() > DEEPEST_DETOURS => {
                    return Err(RunError::EndlessDetours { nodes: self.recent_nodes() });
                }
                Ok(None) => {}
                Ok(Some(_)) if self.events_since_choice >= MOST_EVENTS_WITHOUT_CHOICE => {
                    return Err(RunError::EndlessLines { nodes: self.recent_nodes() });
                }
                Ok(Some(event)) => {
                    self.events_since_choice += 1;
                    return Ok(event);
                }
            }
        }
        Ok(Event::Finished)
    }

    fn step(
        &mut self,
        program: &Program,
        instruction: &Instruction,
        (body, at): (usize, usize),
        again: bool,
    ) -> Result<Option<Event>, Cause> {
        self.evaluator().spend(1)?;
        match instruction {
            Instruction::Line(phrase, guard) => {
                if !again && !self.evaluator().is_open(guard)? {
                    return Ok(None);
                }
                // A line that is shown again has lost its mark if it was reworded.
                if self.memory.times_passed(guard) == 0 {
                    self.memory.pass(guard);
                }
                self.random_before_rest = self.random;
                let line = self.evaluator().line(phrase)?;
                (!again).then(|| self.note(Spot::Shown(body, at, 0)));
                self.rest = Rest::Line;
                self.go_to(at);
                return Ok(Some(Event::Line(line)));
            }
            Instruction::Options(options) => {
                self.random_before_rest = self.random;
                let mut evaluator = self.evaluator();
                let mut choices: Vec<Choice> = Vec::with_capacity(options.len());
                for (phrase, way) in options {
                    choices.push(Choice { open: evaluator.is_open(&way.guard)?, line: evaluator.line(phrase)? });
                }
                (0..choices.len())
                    .filter(|&index| choices[index].open)
                    .for_each(|index| self.note(Spot::Shown(body, at, index)));
                self.rest = Rest::Options(choices.clone());
                self.go_to(at);
                return Ok(Some(Event::Options(choices)));
            }
            Instruction::Command(pieces) => {
                let text = self.evaluator().text(pieces)?;
                if let [verb @ ("give" | "take"), item, rest @ ..] = &command::words(&text)[..]
                    && let Ok(count) = rest.first().map_or(Ok(1.0), |count| count.parse::<f64>())
                {
                    self.hand_over(item, if *verb == "give" { count } else { -count });
                }
                return Ok(Some(Event::Command(text.trim().into())));
            }
            Instruction::Pick(ways) => {
                if let Some(way) = self.evaluator().most_salient(ways)? {
                    self.memory.pass(&way.guard);
                    self.go_to(way.to);
                }
            }
            Instruction::Test { guard, otherwise } => {
                if self.evaluator().is_open(guard)? {
                    self.memory.pass(guard);
                } else {
                    self.go_to(*otherwise);
                }
            }
            Instruction::Goto(to) => self.go_to(*to),
            Instruction::Set { slot, value } => self.memory.values[*slot] = Some(self.evaluator().value(value)?),
            Instruction::Call(call) => drop(self.evaluator().value(call)?),
            Instruction::Jump(target) => {
                let title = self.title(target)?;
                self.leave_all(program);
                self.enter(program, title)?;
            }
            Instruction::Detour(target) => {
                let title = self.title(target)?;
                self.enter(program, title)?;
            }
            Instruction::Return => self.leave(program),
            Instruction::Stop => self.leave_all(program),
        }
        Ok(None)
    }

    fn go_to(&mut self, at: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.at = at;
        }
    }

    fn title(&mut self, target: &Target) -> Result<usize, Cause> {
        match target {
            Target::Title(title) => Ok(*title),
            Target::Computed(formula) => {
                let title = self.evaluator().value(formula)?.to_string();
                self.program.titles.get_index_of(&title).ok_or_else(|| format!("there is no node “{title}” to go to."))
            }
        }
    }

    /// A node group with no open member plays as an empty node does.
    pub(super) fn enter(&mut self, program: &Program, title: usize) -> Result<(), Cause> {
        self.note(Spot::Entering(title));
        if let Some(way) = self.evaluator().most_salient(&program.titles[title])? {
            self.memory.pass(&way.guard);
            self.frames.push(Frame { body: way.to, at: 0, spent: Vec::new() });
            self.recent.truncate(RECENT_NODES - 1);
            self.recent.push_front(way.to);
            self.ending = Some(way.to).filter(|&body| program.bodies[body].is_ending).or(self.ending);
            self.note(Spot::Entered(way.to));
        }
        Ok(())
    }

    /// As in Yarn Spinner, a visit counts when it is over.
    fn leave(&mut self, program: &Program) {
        for &visit in self.frames.pop().iter().flat_map(|frame| &program.bodies[frame.body].visits) {
            self.memory.visits[visit] = self.memory.visits[visit].saturating_add(1);
        }
    }

    fn leave_all(&mut self, program: &Program) {
        while self.is_running() {
            self.leave(program);
        }
    }

    fn recent_nodes(&self) -> Vec<String> {
        let mut bodies: Vec<usize> =
            self.recent.iter().copied().chain(self.frames.last().map(|frame| frame.body)).collect();
        bodies.sort_unstable();
        let mut titles: Vec<String> = bodies.into_iter().map(|body| self.program.bodies[body].title.clone()).collect();
        titles.dedup();
        titles
    }
}
