//! The reports that have come in, and how far each has been dealt with.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{FilePath, Id, Project, check_file_name};
use cartouche_runtime::save::{Home, Occasion, REPORT_EXTENSION, RUN_EXTENSION, Report};
use cartouche_runtime::world::Build;
use serde::{Deserialize, Serialize};

use crate::EditError;

const FOLDER: &str = "reports";
const STATUS_FILE: &str = "status.json";

#[derive(Default)]
pub struct Inbox {
    /// The latest first.
    pub letters: Vec<Letter>,
    /// Why some files could not be read.
    pub faults: Vec<String>,
}

pub struct Letter {
    pub report: Arc<Report>,
    pub progress: Progress,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    #[default]
    New,
    Confirmed,
    Fixed,
    Dismissed,
}

impl Progress {
    pub const ALL: [Self; 4] = [Self::New, Self::Confirmed, Self::Fixed, Self::Dismissed];
}

/// Seconds since 1970 as a day and a time, in UTC.
pub fn date(seconds: u64) -> String {
    let time = i64::try_from(seconds).ok().and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    time.map_or_else(String::new, |time| time.strftime("%Y-%m-%d %H:%M UTC").to_string())
}

fn status_path(project: &Project) -> PathBuf {
    project.root().join(FOLDER).join(STATUS_FILE)
}

fn statuses(project: &Project) -> Result<BTreeMap<Id, Progress>, DiskError> {
    let path = status_path(project);
    let (text, _) = match disk::read(&path) {
        Err(error) if error.is_not_found() => return Ok(BTreeMap::new()),
        read => disk::decode(&FilePath::new(STATUS_FILE), &read?),
    };
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| DiskError::new("read", &path, error.into()))
}

fn refused(error: impl ToString) -> EditError {
    EditError::Refused(error.to_string())
}

impl Inbox {
    /// Where the editor's own preview writes its reports.
    pub fn own_home(project: &Project) -> Home {
        Home::at(project.root().join(".cartouche"))
    }

    /// Those in the project's `reports` folder, the preview's, and those of the player on this machine.
    pub fn files(project: &Project) -> Vec<PathBuf> {
        let folders = [project.root().join(FOLDER), Self::own_home(project).reports(), Home::of(project).reports()];
        folders.iter().flat_map(|folder| Self::files_in(folder)).collect()
    }

    /// The reports under a folder.
    pub fn files_in(folder: &Path) -> Vec<PathBuf> {
        let files = disk::list(folder, folder).into_iter().filter(|file| file.has_extension(REPORT_EXTENSION));
        files.map(|file| file.under(folder)).collect()
    }

    pub fn read(project: &Project, files: &[PathBuf]) -> Self {
        let (mut inbox, mut seen) = (Self::default(), HashSet::<Id>::new());
        let statuses = statuses(project).map_err(|error| inbox.faults.push(error.to_string())).unwrap_or_default();
        for path in files {
            match Report::read(path, project) {
                Ok(report) if seen.insert(report.id.clone()) => {
                    let progress = statuses.get(&report.id).copied().unwrap_or_default();
                    inbox.letters.push(Letter { report: report.into(), progress });
                }
                Ok(_) => {}
                Err(error) => inbox.faults.push(error.to_string()),
            }
        }
        inbox.letters.sort_by_key(|letter| std::cmp::Reverse(letter.report.time));
        inbox
    }

    /// Copies a report into the project.
    pub fn add(project: &Project, path: &Path) -> Result<Report, EditError> {
        let report = Report::read(path, project).map_err(refused)?;
        Home::at(project.root().into()).file(&report).map_err(refused)?;
        Ok(report)
    }

    pub fn set_progress(project: &Project, report: &Report, progress: Progress) -> Result<(), DiskError> {
        let (mut statuses, path) = (statuses(project)?, status_path(project));
        statuses.insert(report.id.clone(), progress);
        let json =
            serde_json::to_string_pretty(&statuses).map_err(|error| DiskError::new("write", &path, error.into()))?;
        disk::write(&path, (json + "\n").as_bytes())
    }

    /// Writes the run as the present content plays it, for `cartouche test`.
    pub fn keep_as_test(build: &Build, report: &Report, name: &str) -> Result<PathBuf, EditError> {
        check_file_name(name)?;
        let path = build.project.root().join("tests").join(format!("{name}.{RUN_EXTENSION}"));
        if path.exists() {
            return Err(refused(format!("There is already a test called {name}. Choose another name.")));
        }
        let replay = report.replay(build);
        replay
            .parting
            .map_or(Ok(()), |parting| Err(refused(format!("{parting} A test must pass when it is kept."))))?;
        let run = Report::new(&replay.game, Occasion::Run, &report.tester, &report.note);
        run.as_run().write(&path).map_err(refused)?;
        Ok(path)
    }
}

/// One line that stands for a report in a list.
pub fn headline(report: &Report) -> String {
    let note = report.note.lines().find(|line| !line.trim().is_empty());
    match (report.occasion, report.moves.len()) {
        (Occasion::Crash, _) => format!("Crash: {}", note.unwrap_or("no message")),
        (Occasion::Run, count) => format!("A run of {count} input{}", if count == 1 { "" } else { "s" }),
        _ => note.unwrap_or("No note").into(),
    }
}
