//! Checks a folder of testers' saves against the present story. It changes none of them.

use std::collections::BTreeSet;
use std::path::Path;

use cartouche_formats::{FilePath, disk};
use cartouche_runtime::save::Save;
use cartouche_runtime::world::{Build, Game, Input, NoticeKind};

/// What becomes of a save.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// With where it resumes.
    Resumes(String),
    /// With what is gone.
    Moves(String),
    Refused(String),
}

fn fate(build: &Build, save: &Save) -> Fate {
    let problems = |game: &mut Game| {
        let notices = game.take_notices().into_iter().filter(|notice| notice.kind == NoticeKind::Problem);
        notices.map(|notice| notice.text).collect::<Vec<String>>()
    };
    let mut game = Game::load(build.clone(), save);
    let (place, mut losses) = (game.sight(), problems(&mut game));
    let mut lost: BTreeSet<String> = BTreeSet::new();
    for (index, checkpoint) in game.profile().checkpoints.clone().into_iter().enumerate() {
        if game.input(Input::Rewind(index)) && !problems(&mut game).is_empty() {
            lost.insert(checkpoint.title);
        }
    }
    losses
        .extend((!lost.is_empty()).then(|| format!("Checkpoints have moved in {}.", Vec::from_iter(lost).join(", "))));
    if losses.is_empty() { Fate::Resumes(format!("Resumes at {place}.")) } else { Fate::Moves(losses.join(" ")) }
}

/// Every `.json` file under `folder`, but a player's preferences.
pub fn check_saves(build: &Build, folder: &Path) -> Vec<(FilePath, Fate)> {
    let files = disk::list(folder, folder)
        .into_iter()
        .filter(|file| file.has_extension("json") && file.stem() != "preferences");
    let check = |file: FilePath| {
        let read = Save::read(&file.under(folder), &build.project);
        (file, read.map_or_else(|error| Fate::Refused(error.to_string()), |save| fate(build, &save)))
    };
    files.map(check).collect()
}
