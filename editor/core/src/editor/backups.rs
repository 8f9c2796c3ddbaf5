//! Rolling backups. Each is a list of the project's files by their digests, so a text that several share is kept once.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{Document, FilePath, Project};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::{Message, seat};
use crate::Edit;
use crate::worker::Worker;

const ALWAYS_KEPT: usize = 20;
const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(24 * 3600);
const DAYS_KEPT: u32 = 30;

/// `None` for a file that could not be read in full, which restoring leaves alone.
type Digests = BTreeMap<FilePath, Option<String>>;

/// The project's documents as they once were on disk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Backup {
    pub time: SystemTime,
    /// Whether a save wrote this. If not, it is what a save found on disk and wrote over.
    pub was_saved: bool,
    lone_script: Option<FilePath>,
    files: Digests,
    #[serde(skip)]
    path: PathBuf,
}

/// The digests of a project's documents, worked out again only for those that have changed.
#[derive(Default)]
pub struct Stock(BTreeMap<FilePath, (Document, Option<String>)>);

impl Stock {
    pub fn of(project: &Project) -> Self {
        let mut stock = Self::default();
        stock.update(project);
        stock
    }

    fn update(&mut self, project: &Project) {
        let entries = project.documents().map(|(file, document)| {
            let known = self.0.remove(file).filter(|(old, _)| old == document).map(|(_, digest)| digest);
            let digest = || (!document.is_partial()).then(|| disk::digest(document.text().as_bytes()));
            (file.clone(), (document.clone(), known.unwrap_or_else(digest)))
        });
        self.0 = entries.collect();
    }
}

fn folder(project: &Project) -> PathBuf {
    seat::private_folder(project).join("backups")
}

fn text_path(folder: &Path, digest: &str) -> PathBuf {
    folder.join(digest.replace(|own: char| !own.is_ascii_hexdigit(), "")).with_extension("gz")
}

/// Takes the project before a save and after it.
pub(super) fn keeper(report: Arc<dyn Fn(Message) + Send + Sync>) -> Worker<[Project; 2]> {
    let mut stock = Stock::default();
    Worker::thorough(move |[before, after]: [Project; 2]| {
        let kept = keep(&before, &mut stock, false).and_then(|()| keep(&after, &mut stock, true));
        if let Err(error) = kept.and_then(|()| thin(&folder(&after))) {
            report(Message::Failed(format!("The project is saved, but has no backup of this save. {error}")));
        }
    })
}

fn keep(project: &Project, stock: &mut Stock, was_saved: bool) -> Result<(), DiskError> {
    stock.update(project);
    let (folder, time) = (folder(project), SystemTime::now());
    let files: Digests = stock.0.iter().map(|(file, (_, digest))| (file.clone(), digest.clone())).collect();
    if Backup::list(project).first().is_some_and(|newest| newest.files == files) {
        return Ok(());
    }
    seat::prepare(&seat::private_folder(project))?;
    let write = |path: &Path, bytes: io::Result<Vec<u8>>| {
        disk::write(path, &bytes.map_err(|cause| DiskError::new("write", path, cause))?)
    };
    for (document, digest) in stock.0.values() {
        if let Some(path) = digest.as_ref().map(|own| text_path(&folder, own)).filter(|path| !path.exists()) {
            let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
            write(&path, packer.write_all(document.text().as_bytes()).and_then(|()| packer.finish()))?;
        }
    }
    let path = folder.join(format!("{}.json", since_1970(time).as_micros()));
    let backup = Backup { time, was_saved, lone_script: seat::lone_script(project), files, path };
    write(&backup.path, serde_json::to_vec(&backup).map_err(Into::into))
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}

/// Keeps the latest, then the last of each hour for a day, then the last of each day.
fn thin(folder: &Path) -> Result<(), DiskError> {
    let mut periods: BTreeSet<(Duration, u64)> = BTreeSet::new();
    let (kept, gone): (Vec<_>, Vec<_>) = all(folder).into_iter().enumerate().partition(|(index, backup)| {
        let age = backup.time.elapsed().unwrap_or_default();
        let period = if age < DAY { HOUR } else { DAY };
        let is_last = periods.insert((period, since_1970(backup.time).as_secs() / period.as_secs()));
        *index < ALWAYS_KEPT || (is_last && age < DAY * DAYS_KEPT)
    });
    let digests = |backups: &[(usize, Backup)]| -> BTreeSet<String> {
        backups.iter().flat_map(|(_, backup)| backup.files.values().flatten().cloned()).collect()
    };
    gone.iter().try_for_each(|(_, backup)| disk::remove(&backup.path))?;
    digests(&gone).difference(&digests(&kept)).try_for_each(|digest| disk::remove(&text_path(folder, digest)))
}

fn all(folder: &Path) -> Vec<Backup> {
    let read =
        |path: PathBuf| Some(Backup { path: path.clone(), ..serde_json::from_slice(&disk::read(&path).ok()?).ok()? });
    let mut backups: Vec<Backup> = seat::files_in(folder, "json").into_iter().filter_map(read).collect();
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.time));
    backups
}

/// What restoring a backup does to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restoring {
    Changes,
    BringsBack,
    Removes,
}

impl Backup {
    /// The newest first.
    pub fn list(project: &Project) -> Vec<Self> {
        all(&folder(project)).into_iter().filter(|own| own.lone_script == seat::lone_script(project)).collect()
    }

    pub fn differences(&self, present: &Stock) -> BTreeMap<FilePath, Restoring> {
        let kept = self.files.iter().filter(|(file, digest)| digest.is_some() && file.stays_inside());
        let changed = kept.filter_map(|(file, digest)| match present.0.get(file) {
            None => Some((file.clone(), Restoring::BringsBack)),
            Some((_, now)) => (now != digest).then(|| (file.clone(), Restoring::Changes)),
        });
        let added = present.0.iter().filter(|(file, (_, digest))| digest.is_some() && !self.files.contains_key(file));
        changed.chain(added.map(|(file, _)| (file.clone(), Restoring::Removes))).collect()
    }

    /// A file as it was, if it was there.
    pub fn document(&self, file: &FilePath) -> Result<Option<Document>, DiskError> {
        let Some(Some(digest)) = self.files.get(file) else { return Ok(None) };
        let (path, mut text) = (text_path(self.path.parent().unwrap_or(&self.path), digest), String::new());
        let unpacked = GzDecoder::new(&disk::read(&path)?[..]).read_to_string(&mut text);
        unpacked.map(|_| Document::parse(file, text)).map_err(|cause| DiskError::new("read", &path, cause))
    }

    /// The edits that make these files as they were.
    pub fn restore<'a>(&self, files: impl IntoIterator<Item = &'a FilePath>) -> Result<Vec<Edit>, DiskError> {
        files.into_iter().map(|file| Ok(Edit::File { file: file.clone(), document: self.document(file)? })).collect()
    }
}
