//! The project's one undo history.

use cartouche_formats::Project;

use crate::{Edit, Place};

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

pub(crate) struct Step {
    pub name: String,
    /// In the order in which their edits were made.
    pub inverses: Vec<Edit>,
    /// While a field keeps the focus, what is typed in it joins the step that carries its key.
    pub run: Option<u64>,
}

impl Step {
    /// Of several copies of one map in a row, the first undoes them all.
    pub fn condense(&mut self) {
        while let [.., Edit::Map { file, .. }, Edit::Map { file: again, .. }] = &self.inverses[..]
            && file == again
        {
            self.inverses.pop();
        }
    }

    pub fn new(name: &str) -> Self {
        Self { name: name.into(), inverses: Vec::new(), run: None }
    }

    /// Takes the step back, and returns the step that would make it again.
    pub fn revert(self, project: &mut Project) -> Self {
        // Each inverse meets the very state that it was made for, so none is refused.
        let inverses = self.inverses.into_iter().rev().filter_map(|edit| edit.apply(project).ok().flatten());
        Self { name: self.name, inverses: inverses.collect(), run: None }
    }
}

impl History {
    /// The names of the steps that can be undone, oldest first.
    pub fn done(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.done.iter().map(|step| step.name.as_str())
    }

    /// The names of the steps that can be redone, the next one first.
    pub fn undone(&self) -> impl ExactSizeIterator<Item = &str> {
        self.undone.iter().rev().map(|step| step.name.as_str())
    }

    pub(crate) fn record(&mut self, step: Step) {
        if step.inverses.is_empty() {
            return;
        }
        self.undone.clear();
        match self.done.last_mut() {
            Some(last) if step.run.is_some() && last.run == step.run => {
                last.inverses.extend(step.inverses);
                last.condense();
            }
            _ => self.done.push(step),
        }
    }

    pub(crate) fn end_run(&mut self) {
        self.done.last_mut().into_iter().for_each(|step| step.run = None);
    }

    pub(crate) fn undo(&mut self, project: &mut Project) -> Option<Place> {
        let place = Self::shift(&mut self.done, &mut self.undone, project);
        self.end_run();
        place
    }

    pub(crate) fn redo(&mut self, project: &mut Project) -> Option<Place> {
        Self::shift(&mut self.undone, &mut self.done, project)
    }

    fn shift(from: &mut Vec<Step>, to: &mut Vec<Step>, project: &mut Project) -> Option<Place> {
        let step = from.pop()?;
        let place = step.inverses.first().map(Edit::place);
        to.push(step.revert(project));
        place
    }
}
