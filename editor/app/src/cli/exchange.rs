//! `cartouche import`, `export`, `schema`, `screenplay` and `merge`.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cartouche_editor::export::{self, ExportError, MapFormat};
use cartouche_editor::operations::{self, OperationError};
use cartouche_editor::{Editor, git};
use cartouche_formats::map::Map;
use cartouche_formats::{Diagnostic, Document, FilePath, Project, check_file_name, disk};
use cartouche_runtime::art::Art;
use cartouche_runtime::world::Build;

use super::maps::MapSource;
use super::source::{self, Source};
use super::{Outcome, Verdict, check};
use crate::window::counted;

#[derive(clap::Args)]
pub(super) struct Import {
    /// A Tiled .tmx or .tmj file, or a Wesnoth .map file
    file: PathBuf,
    /// The project to add it to
    #[arg(long, value_name = "PROJECT")]
    into: PathBuf,
    /// The new map's name
    #[arg(long)]
    name: String,
}

#[derive(clap::Args)]
pub(super) struct Export {
    /// A project folder
    project: PathBuf,
    /// The name of one of its maps [default: the whole project]
    map: Option<String>,
    /// For a map, a .tmx, .tmj, .json or .png file. For the project, a .json file, or a folder for an engine
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Makes the .png a 16-bit height map
    #[arg(long, requires = "map")]
    heights: bool,
    /// The format of the maps in a folder for an engine
    #[arg(long, conflicts_with = "map", default_value = "tmx", value_parser = ["tmx", "tmj", "json"])]
    maps: String,
    /// Goes on, and exports the project again whenever it is saved
    #[arg(long, conflicts_with = "map")]
    watch: bool,
    /// A TOML file that describes the game's own functions, commands and variables
    #[arg(long, value_name = "FILE")]
    stand_ins: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Screenplay {
    #[command(flatten)]
    source: Source,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// A language that the story is translated into
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
}

#[derive(clap::Args)]
pub(super) struct Merge {
    /// The map before both edits; ours, which takes the result; theirs; and the name to call it by
    #[arg(value_names = ["BASE", "OURS", "THEIRS", "NAME"], num_args = 3..=4, required_unless_present = "install")]
    files: Vec<PathBuf>,
    /// Sets up the git repository around a project to merge its maps with this command
    #[arg(long, value_name = "PROJECT", num_args = 0..=1, default_missing_value = ".", conflicts_with = "files")]
    install: Option<PathBuf>,
}

impl Import {
    pub fn run(self) -> Outcome {
        check_file_name(&self.name)?;
        let project = Project::open(&self.into)?;
        let imported = match operations::import_map(&self.file, &Art::load(&project).0) {
            Err(OperationError::Content(problem)) => return Ok(check::mention([&*problem])),
            other => other?,
        };
        let (size, notes) = (format!("{}×{}", imported.map.width(), imported.map.height()), imported.notes.clone());
        let mut changed = project.clone();
        operations::apply(&mut changed, imported.add(&project, &self.name)?)?;
        operations::write_changes(&project, &changed)?;
        check::mention(&notes);
        eprintln!("Added the map {}, {size}.", self.name);
        Ok(Verdict::Sound)
    }
}

/// Writes what was made, unless the content was at fault. Returns how many files had changed.
fn write(made: Result<export::Export, ExportError>, folder: &Path) -> anyhow::Result<Option<usize>> {
    if let Err(error @ ExportError::Partial(_)) = &made {
        eprintln!("{error}");
        return Ok(None);
    }
    let made = made?;
    made.notes.iter().for_each(|note| eprintln!("warning: {note}"));
    Ok(Some(made.write(folder)?))
}

impl Export {
    pub fn run(self) -> Outcome {
        let Some(name) = self.map.clone() else { return self.whole() };
        let format = match (MapFormat::of(&self.output), self.heights) {
            (Some(MapFormat::Picture), true) => MapFormat::Heights,
            (Some(format), false) => format,
            (_, true) => bail!("{}: a height map is a .png file.", self.output.display()),
            (None, _) => bail!("{}: only .tmx, .tmj, .json and .png files can be written.", self.output.display()),
        };
        let (analysis, _, verdict) = MapSource { project: self.project, map: name.clone() }.open()?;
        let (folder, file) = export::split(&self.output);
        Ok(write(export::map(&analysis.build, &name, format, &file), folder)?
            .map_or(Verdict::ContentHasErrors, |_| verdict))
    }

    fn whole(self) -> Outcome {
        let stand_ins = source::read_stand_ins(self.stand_ins.as_deref())?;
        if !self.watch {
            let analysis = source::analyse(Project::open(&self.project)?, stand_ins);
            return self.once(&analysis.build, &analysis.diagnostics);
        }
        let (sender, receiver) = std::sync::mpsc::channel();
        let (mut editor, mut exported) = (Editor::follow(&self.project, stand_ins, move || _ = sender.send(()))?, None);
        loop {
            editor.poll();
            editor.settle();
            let state = Some((editor.revision(), editor.voice_changes));
            if std::mem::replace(&mut exported, state) != state {
                self.once(&editor.analysis().build, &editor.analysis().diagnostics)?;
            }
            receiver.recv()?;
        }
    }

    fn once(&self, build: &Build, diagnostics: &[Diagnostic]) -> Outcome {
        let (verdict, (folder, file)) =
            (check::mention(diagnostics.iter().filter(|own| own.is_error())), export::split(&self.output));
        let count = match MapFormat::of(&self.output) {
            Some(MapFormat::Json) => write(export::project(build, &file), folder)?,
            Some(_) => bail!("Name the map to write to {}.", self.output.display()),
            None => {
                export::check_engine_folder(build, &self.output)?;
                let maps = MapFormat::of(&Path::new("map").with_extension(&self.maps)).unwrap_or_default();
                write(export::for_engine(build, maps), &self.output)?
            }
        };
        count.iter().for_each(|count| eprintln!("Exported {}.", counted(*count, "changed file")));
        Ok(count.map_or(Verdict::ContentHasErrors, |_| verdict))
    }
}

impl Screenplay {
    pub fn run(self) -> Outcome {
        let analysis = self.source.analyse()?;
        source::check_language(&analysis.build.project, self.language.as_deref())?;
        disk::write(
            &self.output,
            export::screenplay::screenplay(&analysis.build, self.language.as_deref()).as_bytes(),
        )?;
        Ok(check::mention(analysis.story_errors()))
    }
}

impl Merge {
    pub fn run(self) -> Outcome {
        if let Some(folder) = self.install {
            git::install_driver(Project::open(&folder)?.root(), &std::env::current_exe()?)?;
            eprintln!("Git now merges this clone's maps cell by cell. Each person does this once.");
            return Ok(Verdict::Sound);
        }
        ensure!((3..=4).contains(&self.files.len()), "Give the base, ours and theirs.");
        let name = self.files.get(3).unwrap_or(&self.files[1]).display();
        let mut maps: Vec<Map> = Vec::new();
        for (path, side) in self.files.iter().zip(["The base", "Our version", "Their version"]) {
            let document = Document::decode(&FilePath::map("merged"), disk::read(path)?).context("It is no map.")?;
            if let Some(fault) = document.diagnostics().iter().find(|own| own.is_error()) {
                let cause =
                    if document.text().is_empty() { "Both sides added a map of this name." } else { &fault.message };
                eprintln!(
                    "{name}: {side} cannot be read at line {}, so ours is left as it is. {cause}",
                    fault.position.line
                );
                return Ok(Verdict::ContentHasErrors);
            }
            maps.extend(document.map().map(|map| Map::clone(map)));
        }
        let merged = git::merge(&maps[0], &maps[1], &maps[2]);
        disk::write(&self.files[1], merged.map.text().as_bytes())?;
        merged.clashes.iter().for_each(|clash| eprintln!("{name}: {clash}"));
        if !merged.clashes.is_empty() {
            eprintln!(
                "{name}: All else is merged. Where they clash it has ours: look there in the editor, then “git add” it."
            );
        }
        Ok(Verdict::of(!merged.clashes.is_empty()))
    }
}
