//! `cartouche tag` and `cartouche rename`, which rewrite scripts in place.

use cartouche_editor::operations;
use cartouche_editor::story::{self, Symbol};
use cartouche_editor::{Edit, EditError};
use cartouche_formats::{Diagnostic, Project};

use super::source::Source;
use super::{Outcome, Verdict, check};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Tag {
    #[command(flatten)]
    source: Source,
}

#[derive(clap::Args)]
pub(super) struct Rename {
    #[command(flatten)]
    source: Source,
    /// A node's title, or a $variable. Quote the $ from the shell
    old: String,
    new: String,
    /// Takes OLD as a character's name
    #[arg(long)]
    character: bool,
    /// Takes OLD as a location's name
    #[arg(long, conflicts_with = "character")]
    location: bool,
}

impl Tag {
    pub fn run(self) -> Outcome {
        let project = self.source.analyse()?.build.project;
        // Where a line cannot be read, nobody can tell where its id would go.
        let read =
            project.documents().filter(|(file, _)| file.is_script()).flat_map(|(_, document)| document.diagnostics());
        if let Verdict::ContentHasErrors = check::mention(read.filter(|problem| Diagnostic::is_error(problem))) {
            eprintln!("Nothing was changed.");
            return Ok(Verdict::ContentHasErrors);
        }
        let edits = story::tag_lines(&project);
        let lines = counted(edits.len(), "line");
        write(project, Ok(edits), &format!("Gave ids to {lines}"))
    }
}

impl Rename {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        let symbol = match () {
            () if self.character => Symbol::Character(self.old),
            () if self.location => Symbol::Location(self.old),
            () if self.old.starts_with('$') => Symbol::Variable(self.old),
            () => Symbol::Card(self.old),
        };
        let edits = story::rename(&analysis.build.project, &analysis.build.art, &symbol, &self.new);
        let places = counted(analysis.references.of(&symbol).len(), "place");
        write(analysis.build.project, edits, &format!("Renamed {} in {places}", symbol.name()))
    }
}

fn write(mut project: Project, edits: Result<Vec<Edit>, EditError>, what: &str) -> Outcome {
    let before = project.clone();
    if let Err(refusal) = edits.and_then(|edits| operations::apply(&mut project, edits)) {
        eprintln!("error: {refusal} Nothing was changed.");
        return Ok(Verdict::ContentHasErrors);
    }
    eprintln!("{what}, in {}.", counted(operations::write_changes(&before, &project)?, "file"));
    Ok(Verdict::Sound)
}
