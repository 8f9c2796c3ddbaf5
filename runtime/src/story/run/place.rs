//! A place in a node, described so that it can be found again after the node is edited.

use std::collections::HashSet;
use std::ops::Range;

use cartouche_formats::renames::Rename;
use serde::{Deserialize, Serialize};

use super::align::{Alignment, align};
use super::{Frame, Runner};
use crate::story::Program;
use crate::story::code::{Instruction, Target};
use crate::story::landmark::{Fingerprint, Landmark, Role};
use crate::story::program::{Block, Body};
use crate::story::renaming::respelt;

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
    /// The first landmark and the one past the last of each option and branch that the place is inside, the innermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    inside: Vec<[usize; 2]>,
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
        let is_spent =
            |landmark: &Landmark| landmark.print.role() == Role::Effect && frame.spent.contains(&landmark.at);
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
                .map(|block| [block.opener, end_of(body, block)])
                .collect(),
            spent: (passed..landmarks.len()).filter(|&index| is_spent(&landmarks[index])).collect(),
        }
    }

    /// `None` if its node is gone. `renames` are those made since, which its node's title has already followed.
    pub fn find(&self, runner: &Runner, renames: &[Rename]) -> Option<Found> {
        // A save may have been edited too.
        self.outline.get(self.passed..self.passed.checked_add(self.shown)?)?;
        let program = &*runner.program;
        let body = self.body(runner, renames)?;
        let landmarks = &program.bodies[body].landmarks;
        let new: Vec<Fingerprint> = landmarks.iter().map(|landmark| self.former_print(landmark, renames)).collect();
        let alignment = align(&self.outline, &new);
        let (point, is_exact) = self.point_in_block(&program.bodies[body], &alignment, &new);
        let at = match point {
            Point::Start => 0,
            Point::On(index) => landmarks[index].at,
            Point::After(index) => landmarks[index].after(),
        };
        let way_out = self.way_out(&program.bodies[body], at, &alignment, &new);
        let (at, shows_again) = way_out.map_or((at, matches!(point, Point::On(_))), |after| (after, false));
        let applied = (0..self.passed).chain(self.spent.iter().copied()).filter_map(|old| *alignment.found.get(old)?);
        let spent = applied.filter(|&index| new[index].role() == Role::Effect).map(|index| landmarks[index].at);
        let frame = Frame { body, at, spent: spent.filter(|&effect| effect >= at).collect() };
        Some(Found { frame, shows_again, is_exact: is_exact && way_out.is_none() })
    }

    /// A landmark's print as it was before the renames, if the saved outline has that.
    fn former_print(&self, landmark: &Landmark, renames: &[Rename]) -> Fingerprint {
        let text = landmark.text.as_deref().filter(|_| !renames.is_empty());
        let former = text
            .map(|text| renames.iter().rev().fold(text.into(), |text: String, own| respelt(&text, &own.reversed())));
        let former = former.map(|text| Fingerprint::new(landmark.print.role(), None, &text));
        former.filter(|print| self.outline.contains(print)).unwrap_or(landmark.print)
    }

    /// If `at` is inside an option or a branch that play was not in, the end of that group.
    fn way_out(&self, body: &Body, at: usize, alignment: &Alignment, new: &[Fingerprint]) -> Option<usize> {
        let was_inside = |opener: Fingerprint| {
            self.inside.iter().filter_map(|&[old, _]| self.outline.get(old)).any(|print| print.matches(opener))
        };
        let outermost = body.blocks.iter().rfind(|block| {
            block.code.contains(&at) && alignment.found.contains(&Some(block.opener)) && !was_inside(new[block.opener])
        })?;
        match body.code[outermost.code.end - 1] {
            Instruction::Goto(end) => Some(end),
            _ => None,
        }
    }

    fn body(&self, runner: &Runner, renames: &[Rename]) -> Option<usize> {
        let program = &*runner.program;
        let everywhere = || program.titles.values().flatten().map(|way| way.to);
        let under_title = || program.titles.get(&self.node).into_iter().flatten().map(|way| way.to);
        let by_id = self.line.as_deref().and_then(|line| {
            let has_it = |body: &usize| program.bodies[*body].code.iter().flat_map(ids).any(|id| id == line);
            under_title()
                .find(has_it)
                .or_else(|| everywhere().find(has_it).filter(|&body| self.may_follow(runner, body, renames)))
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

    /// Whether play goes along with its line into another node. It does where the node was renamed or split, and where
    /// the options on show went there together. A line that went alone may now lie on another road.
    fn may_follow(&self, runner: &Runner, target: usize, renames: &[Rename]) -> bool {
        let (program, body) = (&runner.program, &runner.program.bodies[target]);
        let Some(ways) = program.titles.get(&self.node) else { return true };
        let homes = || ways.iter().map(|way| &program.bodies[way.to]);
        let has_stayed = |print: &Fingerprint| homes().flat_map(|home| outline(home)).any(|own| own.matches(*print));
        let is_split = homes().any(|home| {
let leads_there = |own: &&Landmark| {
matches!(home.code.get(own.at), Some(Instruction::Jump(Target::Title(title)) | Instruction::Detour(Target::Title(title))) if program.titles.get_index_of(&body.title) == Some(*title))
};
let mut ways = home.landmarks.iter().filter(|own| own.print.role() != Role::Boundary).filter(leads_there);
ways.any(|own| !self.outline.contains(&self.former_print(own, renames)))
});
        let shown = &self.outline[self.passed..self.passed + self.shown];
        let are_options = shown.iter().all(|print| print.role() == Role::Option);
        (is_split || are_options)
            && !shown.iter().any(has_stayed)
            && body.visits.iter().all(|&visit| runner.memory.visits[visit] == 0)
    }

    fn exact(&self, alignment: &Alignment, new: &[Fingerprint]) -> Option<Point> {
        if self.shown == 0 {
            let Some(last) = self.passed.checked_sub(1) else { return Some(Point::Start) };
            return alignment.found[last].or_else(|| self.reworded(last, alignment, new)).map(Point::After);
        }
        let found = (self.passed..self.passed + self.shown).find_map(|old| alignment.found[old]);
        match found {
            Some(index) if new[index].role() == Role::Line && self.has_strayed(index, alignment, new) => None,
            _ => found.or_else(|| self.reworded(self.passed, alignment, new)).map(Point::On),
        }
    }

    /// Whether the line on show was moved back over a choice that is made, or on past something that is still to happen.
    fn has_strayed(&self, index: usize, alignment: &Alignment, new: &[Fingerprint]) -> bool {
        let is_crossed = |old: usize, role: Role| {
            alignment.kept[old].is_some_and(|now| new[now].role() == role && (old < self.passed) != (now < index))
        };
        let (mut behind, mut ahead) = (0..self.passed, self.passed + 1..self.outline.len());
        behind.any(|old| is_crossed(old, Role::Option) || is_crossed(old, Role::Boundary))
            || ahead.any(|old| [Role::Option, Role::Effect, Role::Exit].into_iter().any(|role| is_crossed(old, role)))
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

    /// The point, and whether it is exact.
    fn point(&self, alignment: &Alignment, new: &[Fingerprint]) -> (Point, bool) {
        self.exact(alignment, new).map_or_else(|| (self.nearest(alignment, new), false), |point| (point, true))
    }

    /// As [`Self::point`], within the innermost of its blocks that is left, wherever that has been moved to.
    fn point_in_block(&self, body: &Body, alignment: &Alignment, new: &[Fingerprint]) -> (Point, bool) {
        let is_sound = |&&[first, end]: &&[usize; 2]| first < self.passed && self.passed + self.shown <= end;
        let block = self.inside.iter().filter(is_sound).find_map(|&[first, end]| {
            Some((
                first,
                self.outline.get(first..end)?,
                body.blocks.iter().find(|block| Some(block.opener) == alignment.found[first])?,
            ))
        });
        let Some((first, outline, block)) = block else { return self.point(alignment, new) };
        let (part, within) = (
            Self { outline: outline.into(), passed: self.passed - first, ..self.clone() },
            &new[block.opener..end_of(body, block)],
        );
        let (point, is_exact) = part.point(&align(outline, within), within);
        let point = match point {
            Point::Start => Point::After(block.opener),
            Point::On(index) => Point::On(block.opener + index),
            Point::After(index) => Point::After(block.opener + index),
        };
        (point, is_exact)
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

/// The index of the first landmark after a block.
fn end_of(body: &Body, block: &Block) -> usize {
    body.landmarks.partition_point(|landmark| landmark.at < block.code.end)
}

fn outline(body: &Body) -> impl Iterator<Item = Fingerprint> {
    body.landmarks.iter().map(|landmark| landmark.print)
}

/// The ids of the line or the options that an instruction shows.
fn ids(instruction: &Instruction) -> impl Iterator<Item = &str> {
    instruction.phrases().filter_map(|phrase| phrase.id())
}
