//! The build that a running preview plays, which follows each edit without waiting for the checks.

use std::sync::Arc;

use cartouche_formats::Project;
use cartouche_runtime::world::Build;

use crate::Editor;
use crate::checks::Analysis;

pub struct Live {
    build: Build,
    /// The project whose scripts the build's program is of.
    source: Project,
    revision: u64,
    analysis: Arc<Analysis>,
    is_sound: bool,
}

impl Live {
    pub fn new(editor: &Editor) -> Self {
        let analysis = editor.analysis().clone();
        let (build, is_sound) = (analysis.build.clone(), analysis.story_errors().next().is_none());
        Self { source: build.project.clone(), build, revision: editor.revision(), analysis, is_sound }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    /// Whether the story that it plays has no errors.
    pub fn is_sound(&self) -> bool {
        self.is_sound
    }

    /// Returns whether the build has changed.
    pub fn follow(&mut self, editor: &Editor) -> bool {
        let (project, mut program) = (editor.project(), self.build.program.clone());
        if editor.is_analysed() && !Arc::ptr_eq(&self.analysis, editor.analysis()) {
            self.analysis = editor.analysis().clone();
            let is_sound = self.analysis.story_errors().next().is_none();
            // A half-typed line must not throw the player out of the talk that it stands in.
            if is_sound || !self.is_sound {
                (program, self.source, self.is_sound) =
                    (self.analysis.build.program.clone(), project.clone(), is_sound);
            }
        } else if self.revision != editor.revision()
            && let Some(patched) = program.patched(&self.source, project)
        {
            (program, self.source) = (patched, project.clone());
        } else {
            self.revision = editor.revision();
            return false;
        }
        self.revision = editor.revision();
        self.build = Build::of(project.clone(), editor.art().clone(), program, editor.knowledge().clone());
        true
    }
}
