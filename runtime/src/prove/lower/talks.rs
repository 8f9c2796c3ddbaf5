//! The steps of a talk, which mirror the runner's.

use cartouche_formats::yarn::Operator;

use super::{Lowering, fork};
use crate::prove::Doubt;
use crate::prove::graph::{Act, Callers, Location, Place, Step};
use crate::prove::guess::Guess;
use crate::prove::term::{Form, Term, Variable};
use crate::story::Spot;
use crate::story::code::{Guard, Instruction, Piece, Target, Way};

/// A node is built once for each chain of detours that leads to it, up to these limits, and while none comes round again.
const DEEPEST_CALLERS: usize = 8;
const MOST_LOCATIONS: usize = 400_000;

impl Lowering<'_> {
    /// Begins a talk.
    pub(super) fn talk(&mut self, title: &str) -> Location {
        self.place(
            self.build
                .program
                .titles
                .get_index_of(title)
                .map_or(Place::Over, |title| Place::Enter(Some(Vec::new()), title)),
        )
    }

    pub(super) fn enter(&mut self, callers: &Callers, title: usize, location: Location) -> Location {
        self.probe(Spot::Entering(title), location, Term::TRUE);
        let otherwise = self.go_back(callers);
        self.pick(&self.build.program.titles[title], otherwise, |own, body| {
            let first = own.place(Place::At(callers.clone(), body, 0));
            own.probe(Spot::Entered(body), first, Term::TRUE);
            if !own.build.program.bodies[body].is_ending {
                return first;
            }
            let ending = own.set(Variable::Ended, Term::TRUE, first);
            own.endings.push(ending);
            ending
        })
    }

    fn pick(
        &mut self,
        ways: &[Way],
        otherwise: Location,
        mut then: impl FnMut(&mut Self, usize) -> Location,
    ) -> Location {
        let (taken, none) = self.formulas.salient(ways, self.saliency);
        let mut edges = vec![(none, otherwise, None)];
        for (way, when) in ways.iter().zip(taken) {
            let next = then(self, way.to);
            edges.push((when, self.pass(&way.guard, next), None));
        }
        let (guards, next) = (ways.iter().map(|way| self.formulas.guard(&way.guard)).collect(), self.add(fork(edges)));
        self.unless_failing(guards, next)
    }

    fn pass(&mut self, guard: &Guard, next: Location) -> Location {
        match guard.mark.map(Variable::Mark).filter(|mark| self.is_read(*mark)) {
            Some(mark) => self.set(mark, Term::TRUE, next),
            None => next,
        }
    }

    /// A fault ends the talk, with no visit counted.
    fn unless_failing(&mut self, terms: Vec<Term>, next: Location) -> Location {
        let faults: Vec<Term> = terms.into_iter().map(|term| self.formulas.terms.fails(term)).collect();
        let (fails, over) = (self.formulas.terms.any(faults), self.place(Place::Over));
        self.branch(fails, over, next)
    }

    pub(super) fn values(&mut self, pieces: &[Piece]) -> Vec<Term> {
        pieces
            .iter()
            .filter_map(|piece| if let Piece::Value(value) = piece { Some(self.formulas.term(value)) } else { None })
            .collect()
    }

    pub(super) fn instruction(
        &mut self,
        callers: &Callers,
        (body, at): (usize, usize),
        location: Location,
    ) -> Location {
        let Some(instruction) = self.build.program.bodies[body].code.get(at) else { return self.leave(callers, body) };
        let to = |own: &mut Self, at: usize| own.place(Place::At(callers.clone(), body, at));
        self.probe(Spot::Before(body, at), location, Term::TRUE);
        match instruction {
            Instruction::Line(phrase, guard) => {
                let rest = self.place(Place::Rest(callers.clone(), body, at));
                let (values, shown) = (self.values(&phrase.pieces), self.dress(body, rest));
                let (shown, next) = (self.unless_failing(values, shown), to(self, at + 1));
                self.test(guard, shown, next)
            }
            Instruction::Options(options) => {
                let mut terms: Vec<Term> = options.iter().map(|(_, way)| self.formulas.guard(&way.guard)).collect();
                terms.extend(options.iter().flat_map(|(phrase, _)| self.values(&phrase.pieces)));
                let rest = self.place(Place::Rest(callers.clone(), body, at));
                let shown = self.dress(body, rest);
                self.unless_failing(terms, shown)
            }
            Instruction::Pick(ways) => {
                let next = to(self, at + 1);
                self.pick(ways, next, to)
            }
            Instruction::Test { guard, otherwise } => {
                let (then, otherwise) = (to(self, at + 1), to(self, *otherwise));
                self.test(guard, then, otherwise)
            }
            Instruction::Goto(at) => to(self, *at),
            Instruction::Set { slot, value } => {
                let (value, next, _) = (self.formulas.term(value), to(self, at + 1), self.formulas.slot(*slot));
                let set = self.set(Variable::Slot(*slot), value, next);
                self.unless_failing(vec![value], set)
            }
            Instruction::Call(call) => {
                let (call, next) = (self.formulas.term(call), to(self, at + 1));
                let next = self.freed(next);
                self.unless_failing(vec![call], next)
            }
            Instruction::Command(pieces) => {
                let done = self.command(pieces, callers, (body, at));
                let (values, shown) = (self.values(pieces), self.dress(body, done));
                self.unless_failing(values, shown)
            }
            Instruction::Jump(target) => self.go(target, |own, title| {
                let next = own.place(Place::Enter(Some(Vec::new()), title));
                own.leave_all(callers, body, next)
            }),
            Instruction::Detour(target) => {
                let has_room = |own: &Vec<(usize, usize)>| {
                    own.len() < DEEPEST_CALLERS
                        && own.iter().all(|(caller, _)| *caller != body)
                        && self.steps.len() < MOST_LOCATIONS
                };
                let inner = callers.clone().filter(has_room).map(|own| [own, vec![(body, at + 1)]].concat());
                let back = inner.is_none().then(|| to(self, at + 1));
                self.returns.extend(back);
                self.go(target, |own, title| own.place(Place::Enter(inner.clone(), title)))
            }
            Instruction::Return => self.leave(callers, body),
            Instruction::Stop => {
                let over = self.place(Place::Over);
                self.leave_all(callers, body, over)
            }
        }
    }

    fn test(&mut self, guard: &Guard, then: Location, otherwise: Location) -> Location {
        let (is_open, then) = (self.formulas.guard(guard), self.pass(guard, then));
        let branch = self.branch(is_open, then, otherwise);
        self.unless_failing(vec![is_open], branch)
    }

    pub(super) fn rest(&mut self, callers: &Callers, (body, at): (usize, usize), location: Location) -> Step {
        let next = self.place(Place::At(callers.clone(), body, at + 1));
        let Instruction::Options(options) = &self.build.program.bodies[body].code[at] else {
            self.probe(Spot::Shown(body, at, 0), location, Term::TRUE);
            return self.waiting(vec![(Term::TRUE, next, Some(Act::Advance))]);
        };
        let (mut edges, mut none) = (Vec::new(), Term::TRUE);
        for (index, (_, way)) in options.iter().enumerate() {
            let (is_open, first) =
                (self.formulas.guard(&way.guard), self.place(Place::At(callers.clone(), body, way.to)));
            // Of its own, since an empty option goes straight to where the others meet.
            let first = self.add(fork(vec![(Term::TRUE, first, None)]));
            let freed = self.freed(first);
            self.probe(Spot::Shown(body, at, index), location, is_open);
            self.probe(Spot::Chosen(body, at, index), first, Term::TRUE);
            edges.push((is_open, self.pass(&way.guard, freed), Some(Act::Choose(index))));
            none = self.formulas.terms.and_not(none, is_open);
        }
        edges.push((none, self.freed(next), None));
        fork(edges)
    }

    fn go(&mut self, target: &Target, mut then: impl FnMut(&mut Self, usize) -> Location) -> Location {
        let name = match target {
            Target::Title(title) => return then(self, *title),
            Target::Computed(formula) => self.formulas.term(formula),
        };
        let is_title = self.formulas.terms.add(Form::IsTitle(name));
        let mut edges = vec![(self.formulas.terms.not(is_title), self.place(Place::Over), None)];
        for (index, title) in self.build.program.titles().enumerate() {
            edges.push((self.formulas.is_text(name, title), then(self, index), None));
        }
        self.add(fork(edges))
    }

    fn go_back(&mut self, callers: &Callers) -> Location {
        self.place(match callers.as_deref() {
            None => Place::Return,
            Some([]) => Place::Over,
            Some([earlier @ .., (body, at)]) => Place::At(Some(earlier.into()), *body, *at),
        })
    }

    pub(super) fn unknown_return(&mut self) -> Step {
        let maybe = self.formulas.terms.maybe(Doubt::Nesting);
        fork(self.returns.iter().map(|&to| (maybe, to, None)).collect())
    }

    fn leave(&mut self, callers: &Callers, body: usize) -> Location {
        let back = self.go_back(callers);
        self.count_visit(body, true, back)
    }

    fn leave_all(&mut self, callers: &Callers, body: usize, next: Location) -> Location {
        let bodies = &self.build.program.bodies;
        let detours = |own: &usize| bodies[*own].code.iter().any(|own| matches!(own, Instruction::Detour(_)));
        let left: Vec<usize> = match callers {
            Some(callers) => callers.iter().map(|(body, _)| *body).collect(),
            None => (0..bodies.len()).filter(detours).collect(),
        };
        let next = left.into_iter().fold(next, |next, own| self.count_visit(own, callers.is_some(), next));
        self.count_visit(body, true, next)
    }

    /// Unless it `is_sure`, the node is left any number of times.
    fn count_visit(&mut self, body: usize, is_sure: bool, mut next: Location) -> Location {
        for &visit in &self.build.program.bodies[body].visits {
            for (variable, operator, [sure, unsure]) in [
                (Variable::Visited(visit), Operator::Or, [Guess::Bool(true), Guess::Maybe]),
                (Variable::Visits(visit), Operator::Add, [Guess::number(1.0), Guess::spanning([0.0, 1000.0], true)]),
            ] {
                if self.is_read(variable) {
                    let terms = &mut self.formulas.terms;
                    let gain = if is_sure { terms.given(sure) } else { terms.unknown(unsure, Doubt::Nesting) };
                    let form = Form::Binary(terms.read(variable), operator, gain);
                    let value = terms.add(form);
                    next = self.set(variable, value, next);
                }
            }
        }
        next
    }
}
