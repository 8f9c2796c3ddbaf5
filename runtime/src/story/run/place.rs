//! A place in a node, described so that it can be found again after the node is edited.

use std::collections::HashSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Frame;
use super::align::{Alignment, align};
use crate::story::Program;
use crate::story::code::Instruction;
use crate::story::landmark::{Fingerprint, Landmark, Role};
use crate::story::program::Body;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Place {
    pub node: String,
    /// The id of the line on show, or of an option, by which it is followed into another node.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<String>,
    /// The node's landmarks as they were. Its neighbours tell a reworded line from a deleted one.
    outline: Vec<Fingerprint>,
    /// How many of them come before the place.
    passed: usize,
    /// How many after those are on show: a line, a group's options, or none.
    shown: usize,
    /// Those that begin the options and branches which the place is inside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inside: Vec<usize>,
    /// Those further on whose effects are already applied.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spent: Vec<usize>,
}

pub(super) struct Found {
    pub frame: Frame,
    pub shows_again: bool,
    pub is_exact: bool,
}

/// A point among the landmarks of the present node.
#[derive(Clone, Copy)]
enum Point {
    Start,
    On(usize),
    After(usize),
}

impl Place {
    pub fn of(program: &Program, frame: &Frame, is_at_rest: bool) -> Self {
        let body = &program.bodies[frame.body];
        let landmarks = &body.landmarks;
        let is_behind = |landmark: &Landmark| {
            landmark.at < frame.at || (landmark.at == frame.at && landmark.print.role() == Role::Boundary)
        };
        let passed = landmarks.partition_point(is_behind);
        let is_spent = |landmark: Landmark| landmark.print.role() == Role::Effect && frame.spent.contains(&landmark.at);
        Self {
            node: body.title.clone(),
            line: body.code.get(frame.at).filter(|_| is_at_rest).and_then(|shown| ids(shown).next()).map(String::from),
            outline: outline(body).collect(),
            passed,
            shown: landmarks[passed..].iter().take_while(|landmark| is_at_rest && landmark.at == frame.at).count(),
            inside: body
                .blocks
                .iter()
                .filter(|block| block.code.contains(&frame.at))
                .map(|block| block.opener)
                .collect(),
            spent: (passed..landmarks.len()).filter(|&index| is_spent(landmarks[index])).collect(),
        }
    }

    /// `None` if its node is gone.
    pub fn find(&self, program: &Program) -> Option<Found> {
        // A save may have been edited too.
        self.outline.get(self.passed..self.passed.checked_add(self.shown)?)?;
        let body = self.body(program)?;
        let landmarks = &program.bodies[body].landmarks;
        let new: Vec<Fingerprint> = outline(&program.bodies[body]).collect();
        let alignment = align(&self.outline, &new);
        let (point, is_exact) = match self.exact(&alignment, &new) {
            Some(point) => (point, true),
            None => (self.nearest(&alignment, &new), false),
        };
        let at = match point {
            Point::Start => 0,
            Point::On(index) => landmarks[index].at,
            Point::After(index) => landmarks[index].after(),
        };
        // Only an id can show that a line was moved to another block, and does not merely have a twin there.
        let is_certain = is_exact && self.line.is_some();
        let way_out = self.way_out(&program.bodies[body], at, &alignment).filter(|_| !is_certain);
        let (at, shows_again) = way_out.map_or((at, matches!(point, Point::On(_))), |after| (after, false));
        let applied = (0..self.passed).chain(self.spent.iter().copied()).filter_map(|old| *alignment.found.get(old)?);
        let spent = applied.filter(|&index| new[index].role() == Role::Effect).map(|index| landmarks[index].at);
        let frame = Frame { body, at, spent: spent.filter(|&effect| effect >= at).collect() };
        Some(Found { frame, shows_again, is_exact: is_exact && way_out.is_none() })
    }

    /// If `at` is inside an option or a branch that play was not in, the end of that group.
    fn way_out(&self, body: &Body, at: usize, alignment: &Alignment) -> Option<usize> {
        let was_inside = |opener: Fingerprint| {
            self.inside.iter().filter_map(|&old| self.outline.get(old)).any(|print| print.matches(opener))
        };
        let outermost = body.blocks.iter().rfind(|block| {
            block.code.contains(&at)
                && alignment.found.contains(&Some(block.opener))
                && !was_inside(body.landmarks[block.opener].print)
        })?;
        match body.code[outermost.code.end - 1] {
            Instruction::Goto(end) => Some(end),
            _ => None,
        }
    }

    fn body(&self, program: &Program) -> Option<usize> {
        let everywhere = || program.titles.values().flatten().map(|way| way.to);
        let under_title = || program.titles.get(&self.node).into_iter().flatten().map(|way| way.to);
        let by_id = self.line.as_deref().and_then(|line| {
            under_title()
                .chain(everywhere())
                .find(|&body| program.bodies[body].code.iter().flat_map(ids).any(|id| id == line))
        });
        let is_unchanged = |&body: &usize| outline(&program.bodies[body]).eq(self.outline.iter().copied());
        let known: HashSet<Fingerprint> = self.outline.iter().copied().collect();
        let likeness = |&body: &usize| {
            let shared = outline(&program.bodies[body]).filter(|print| known.contains(print)).count();
            // Of a group's members, the one with most in common, and then with least that is strange.
            (shared, std::cmp::Reverse(program.bodies[body].landmarks.len() - shared))
        };
        by_id
            .or_else(|| under_title().find(is_unchanged))
            .or_else(|| under_title().max_by_key(likeness))
            // The node may have been renamed.
            .or_else(|| everywhere().find(is_unchanged).filter(|_| !self.outline.is_empty()))
    }

    fn exact(&self, alignment: &Alignment, new: &[Fingerprint]) -> Option<Point> {
        if self.shown == 0 {
            let Some(last) = self.passed.checked_sub(1) else { return Some(Point::Start) };
            return alignment.found[last].or_else(|| self.reworded(last, alignment, new)).map(Point::After);
        }
        let mut shown = self.passed..self.passed + self.shown;
        shown.find_map(|old| alignment.found[old]).or_else(|| self.reworded(self.passed, alignment, new)).map(Point::On)
    }

    /// What stands in for a lost landmark, if the stretch around it has as many of its role as before.
    fn reworded(&self, lost: usize, alignment: &Alignment, new: &[Fingerprint]) -> Option<usize> {
        let print = self.outline[lost];
        let (old_gap, new_gap) = gaps(alignment, lost, new.len());
        let before: Vec<usize> =
            old_gap.filter(|&old| self.outline[old].role() == print.role() && alignment.found[old].is_none()).collect();
        let after: Vec<usize> = new_gap
            .filter(|&index| new[index].role() == print.role() && !alignment.found.contains(&Some(index)))
            .collect();
        let index = *after.get(before.iter().position(|&old| old == lost)?)?;
        (before.len() == after.len() && !(print.has_id() && new[index].has_id())).then_some(index)
    }

    /// Just after the last landmark that is left before the place.
    fn nearest(&self, alignment: &Alignment, new: &[Fingerprint]) -> Point {
        let (old_gap, new_gap) = gaps(alignment, self.passed, new.len());
        let lost = || {
            (old_gap.start..self.passed)
                .filter(|&old| alignment.found[old].is_none())
                .map(|old| self.outline[old].role())
        };
        // An effect that was applied and then edited looks new, so as many new effects are passed over.
        let applied = lost().filter(|&role| role == Role::Effect).count();
        if let Some(last) = new_gap.clone().filter(|&index| new[index].role() == Role::Effect).take(applied).last() {
            return Point::After(last);
        }
        // Across a boundary, the line before may be in a branch that was never taken.
        let is_same_block = lost().all(|role| role != Role::Boundary);
        match new_gap.start.checked_sub(1) {
            None => Point::Start,
            Some(last) if self.shown > 0 && is_same_block && new[last].role() == Role::Line => Point::On(last),
            Some(last) => Point::After(last),
        }
    }
}

/// The stretches, old and new, between the last kept landmark before `old` and the next.
fn gaps(alignment: &Alignment, old: usize, new_count: usize) -> (Range<usize>, Range<usize>) {
    let pair = |index: usize| alignment.kept[index].map(|new| (index, new));
    let start = (0..old).rev().find_map(pair).map_or((0, 0), |(old, new)| (old + 1, new + 1));
    let end = (old..alignment.kept.len()).find_map(pair).unwrap_or((alignment.kept.len(), new_count));
    (start.0..end.0, start.1..end.1)
}

fn outline(body: &Body) -> impl Iterator<Item = Fingerprint> {
    body.landmarks.iter().map(|landmark| landmark.print)
}

/// The ids of the line or the options that an instruction shows.
fn ids(instruction: &Instruction) -> impl Iterator<Item = &str> {
    let (line, options) = match instruction {
        Instruction::Line(phrase, _) => (Some(&**phrase), &[][..]),
        Instruction::Options(options) => (None, &options[..]),
        _ => (None, &[][..]),
    };
    line.into_iter().chain(options.iter().map(|(phrase, _)| phrase)).filter_map(|phrase| phrase.id.as_deref())
}
