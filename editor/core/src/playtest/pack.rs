//! Makes a folder that a playtester can run without the editor.

use std::path::{Path, PathBuf};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{FilePath, Layout, Project};
use cartouche_runtime::art::Art;

use crate::checks::Analysis;

const PLAYER: &str = "cartouche-player";
/// The player looks for this folder beside itself.
const GAME: &str = "game";
const GUIDE: &str = "README.txt";
/// It marks a folder as one that packing made, and may make again.
const STAMP: &str = "stamp.txt";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error("The project has errors, so it was not packed. The first is {0}")]
    HasErrors(String),
    #[error("Only a project can be packed, and this has no cartouche.toml.")]
    NotAProject,
    #[error("There is no player at {}. It is installed beside the editor; or name one that was built elsewhere.", .0.display())]
    NoPlayer(PathBuf),
    #[error("{} holds other files. Choose a new or empty folder, or one that was packed before.", .0.display())]
    NotEmpty(PathBuf),
    #[error("{} lies inside the project, which would then hold every script twice. Choose a folder outside it.", .0.display())]
    InsideProject(PathBuf),
    #[error("The project lies inside {}, which packing replaces. Choose another folder.", .0.display())]
    AroundProject(PathBuf),
}

/// The player that was installed or built with this program.
pub fn installed_player() -> PathBuf {
    let program = std::env::current_exe().and_then(|path| path.canonicalize()).unwrap_or_default();
    program.with_file_name(format!("{PLAYER}{}", std::env::consts::EXE_SUFFIX))
}

fn check_folder(project: &Project, folder: &Path) -> Result<(), PackError> {
    let real = crate::export::real_path(folder)?;
    if FilePath::within(project.root(), &real).is_some_and(|inside| !inside.as_str().starts_with('.')) {
        Err(PackError::InsideProject(folder.into()))
    } else if project.root().starts_with(&real) {
        Err(PackError::AroundProject(folder.into()))
    } else if !folder.join(GAME).join(STAMP).is_file() && crate::operations::check_empty(folder).is_err() {
        Err(PackError::NotEmpty(folder.into()))
    } else {
        Ok(())
    }
}

/// Says why [`pack`] would refuse, before anything is changed for it.
pub fn check_packing(analysis: &Analysis, player: &Path, folder: &Path) -> Result<(), PackError> {
    let project = &analysis.build.project;
    if project.manifest().is_none() || *project.layout() != Layout::Folder {
        Err(PackError::NotAProject)
    } else if let Some(error) = analysis.diagnostics.iter().find(|problem| problem.is_error()) {
        Err(PackError::HasErrors(error.to_string()))
    } else if !player.is_file() {
        Err(PackError::NoPlayer(player.into()))
    } else {
        check_folder(project, folder)
    }
}

/// Packs the project as it was analysed, saved or not. Returns the program to run.
pub fn pack(analysis: &Analysis, player: &Path, folder: &Path) -> Result<PathBuf, PackError> {
    let project = &analysis.build.project;
    check_packing(analysis, player, folder)?;
    let (game, stamp) = (folder.join(GAME), analysis.build.stamp());
    let texts = analysis.build.documents();
    let mut files: Vec<(FilePath, Vec<u8>)> =
        texts.map(|(file, document)| (file.clone(), document.text().as_bytes().into())).collect();
    let assets =
        ["packs", "voice"].into_iter().flat_map(|folder| disk::list(project.root(), &project.root().join(folder)));
    for file in assets.filter(Art::is_asset) {
        files.push((file.clone(), disk::read(&file.under(project.root()))?));
    }
    files.insert(0, (FilePath::new(STAMP), format!("{stamp}\n").into()));
    for stale in disk::list(&game, &game).into_iter().filter(|old| files.iter().all(|(file, _)| file != old)) {
        disk::remove(&stale.under(&game))?;
    }
    files.iter().try_for_each(|(file, bytes)| disk::write(&file.under(&game), bytes))?;

    let is_for_windows = player.extension().is_some_and(|own| own.eq_ignore_ascii_case("exe"));
    let name = format!("{PLAYER}{}", if is_for_windows { ".exe" } else { "" });
    let program = folder.join(&name);
    // Replaced whole, since the last one may still be running.
    disk::write(&program, &disk::read(player)?)?;
    #[cfg(unix)]
    std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(|cause| DiskError::new("write", &program, cause))?;
    disk::write(
        &folder.join(GUIDE),
        format!(include_str!("guide.txt"), title = project.name(), stamp = stamp, name = name).as_bytes(),
    )?;
    Ok(program)
}
