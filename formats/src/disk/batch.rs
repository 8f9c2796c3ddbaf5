//! Writes several files as one. A plan names them, and each has a copy of its old self beside it until all are in
//! place, so that a save which fails or is cut short can be taken back.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{DiskError, PRIVATE_FOLDER, make_way, remove, write};
use crate::{FilePath, Id};

/// The extension of a plan that is under way.
const UNFINISHED: &str = "saving";
/// That of one which has only its spare files to clear away.
const FINISHED: &str = "saved";

struct Plan<'a> {
    root: &'a Path,
    path: PathBuf,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    file: FilePath,
    existed: bool,
    /// Of what is written; `None` if the file is removed.
    new: Option<Checksum>,
}

type Checksum = (usize, u32);

fn checksum(bytes: &[u8]) -> Checksum {
    (bytes.len(), crc32fast::hash(bytes))
}

/// Writes files under `root`, and removes those with `None`. After an error none has changed. Nor has any after a
/// crash or a power cut, once [`crate::Project::open`] has been there.
pub fn write_all(root: &Path, changes: &[(&FilePath, Option<&[u8]>)]) -> Result<(), DiskError> {
    match changes {
        [] => return Ok(()),
        [(file, Some(bytes))] => return write(&file.under(root), bytes),
        _ => {}
    }
    let step = |&(file, bytes): &(&FilePath, Option<&[u8]>)| Step {
        file: file.clone(),
        existed: file.under(root).exists(),
        new: bytes.map(checksum),
    };
    let folder = root.join(PRIVATE_FOLDER);
    let path = folder.join(Id::random().as_str()).with_extension(UNFINISHED);
    let plan = Plan { root, path, steps: changes.iter().map(step).collect() };
    let (_lock, outcome) = match plan.record() {
        Ok(lock) => (Some(lock), plan.carry_out(changes)),
        Err(cause) => (None, Err(DiskError::new("write in", &folder, cause))),
    };
    // What cannot be taken back or cleared now keeps its plan, for the next opening.
    let _ = if outcome.is_ok() { plan.clear() } else { plan.undo() };
    outcome
}

/// Takes back each save that was cut short, after waiting for any that another process has under way.
pub(crate) fn undo_unfinished(root: &Path) -> Result<(), DiskError> {
    for path in root.join(PRIVATE_FOLDER).read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_a = |extension: &str| path.extension().is_some_and(|own| own == extension);
        let Some(mut file) = (is_a(UNFINISHED) || is_a(FINISHED)).then(|| File::open(&path).ok()).flatten() else {
            continue;
        };
        let mut json: Vec<u8> = Vec::new();
        let read = file.lock().and_then(|()| file.read_to_end(&mut json));
        read.map_err(|cause| DiskError::new("read", &path, cause))?;
        // One that is not whole had not touched anything yet.
        let Ok(mut steps) = serde_json::from_slice::<Vec<Step>>(&json) else { continue };
        steps.retain(|step| step.file.stays_inside());
        let plan = Plan { root, path: path.clone(), steps };
        if is_a(UNFINISHED) && path.exists() { plan.undo() } else { plan.clear() }?;
    }
    Ok(())
}

impl Plan<'_> {
    /// The file that it returns is locked, which tells other processes that the save is still going on.
    fn record(&self) -> io::Result<File> {
        let mut file = File::create(make_way(&self.path)?)?;
        file.lock()?;
        file.write_all(&serde_json::to_vec(&self.steps)?)?;
        file.sync_all()?;
        sync_folders([self.path.clone()]);
        Ok(file)
    }

    /// Where a step's file really is, then where its new and its old content wait.
    fn places(&self, index: usize) -> [PathBuf; 3] {
        let (step, id) = (&self.steps[index], self.path.file_stem().unwrap_or_default().to_string_lossy());
        let named = step.file.under(self.root);
        let target = named.canonicalize().ok().filter(|_| step.new.is_some()).unwrap_or(named);
        let [new, old] = ["new", "old"].map(|which| target.with_file_name(format!(".{id}-{index}.{which}")));
        [target, new, old]
    }

    fn sync(&self) {
        sync_folders((0..self.steps.len()).map(|index| self.places(index)[0].clone()));
    }

    fn carry_out(&self, changes: &[(&FilePath, Option<&[u8]>)]) -> Result<(), DiskError> {
        type Act = fn([PathBuf; 3], bool, Option<&[u8]>) -> io::Result<()>;
        let for_each = |act: Act| {
            changes.iter().enumerate().try_for_each(|(index, &(file, bytes))| {
                let action = if bytes.is_some() { "write" } else { "remove" };
                act(self.places(index), self.steps[index].existed, bytes)
                    .map_err(|cause| DiskError::new(action, &file.under(self.root), cause))
            })?;
            self.sync();
            Ok(())
        };
        // All that needs room or permission comes first.
        for_each(|[target, new, old], existed, bytes| {
            make_way(&target)?;
            // The new one is there for as long as the old one may be half written, which tells `undo` to leave both.
            bytes.map_or(Ok(()), |bytes| write_like(&target, &new, bytes))?;
            if existed { write_like(&target, &old, &fs::read(&target)?) } else { Ok(()) }
        })?;
        for_each(|[target, new, _], existed, bytes| match bytes {
            Some(_) => fs::rename(new, target),
            None if existed => fs::remove_file(target),
            None => Ok(()),
        })?;
        let finished = fs::rename(&self.path, self.path.with_extension(FINISHED));
        sync_folders([self.path.clone()]);
        finished.map_err(|cause| DiskError::new("write", &self.path, cause))
    }

    /// A file that someone has changed since is left as it is.
    fn undo(&self) -> Result<(), DiskError> {
        for (index, step) in self.steps.iter().enumerate() {
            let [target, new, old] = self.places(index);
            if new.exists() || fs::read(&target).ok().map(|bytes| checksum(&bytes)) != step.new {
                continue;
            }
            if old.exists() {
                fs::rename(old, &target).map_err(|cause| DiskError::new("put back", &target, cause))?;
            } else if !step.existed && step.new.is_some() {
                remove(&target)?;
            }
        }
        self.sync();
        self.clear()
    }

    fn clear(&self) -> Result<(), DiskError> {
        let spares = (0..self.steps.len()).flat_map(|index| self.places(index).into_iter().skip(1).rev());
        let plans = [UNFINISHED, FINISHED].map(|extension| self.path.with_extension(extension));
        spares.chain(plans).filter(|path| path.exists()).try_for_each(|path| remove(&path))?;
        // It goes only if nothing else is in it.
        let _ = fs::remove_dir(self.root.join(PRIVATE_FOLDER));
        Ok(())
    }
}

/// Makes a file with the permissions of `model`, if that is there.
fn write_like(model: &Path, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    model.metadata().map_or(Ok(()), |own| file.set_permissions(own.permissions()))?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Makes the names of these files outlast a power cut. Windows cannot open a folder so, and journals names anyway.
fn sync_folders(files: impl IntoIterator<Item = PathBuf>) {
    let folders: BTreeSet<PathBuf> = files.into_iter().filter_map(|file| Some(file.parent()?.into())).collect();
    folders.into_iter().for_each(|folder| drop(File::open(folder).and_then(|folder| folder.sync_all())));
}
