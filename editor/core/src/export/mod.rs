//! A project's ways out: maps, the whole of it as JSON, a folder for an engine, and pages to read.

pub mod markup;
mod model;
mod pictures;
mod reference;
pub mod screenplay;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cartouche_formats::disk::{self, DiskError};
use cartouche_formats::{FilePath, strings};
use cartouche_runtime::render::RenderError;
use cartouche_runtime::world::Build;
pub use pictures::figures_in_play;
pub(crate) use pictures::png;
pub use reference::{reference, schema};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::translation::{self, Format};

/// By their paths from a folder, with `/` between the parts.
pub type Files = BTreeMap<String, Vec<u8>>;

#[derive(Default)]
pub struct Export {
    pub files: Files,
    /// What had to be left out.
    pub notes: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error("Nothing was written, since {0} could not be read in full.")]
    Partial(FilePath),
    #[error("The project has no map “{0}”.")]
    NoMap(String),
    #[error("{} lies inside the project, which would then have each script twice, or around it. Choose another folder.", .0.display())]
    InsideProject(PathBuf),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MapFormat {
    #[default]
    Tmx,
    Tmj,
    Json,
    Picture,
    Heights,
}

impl MapFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Tmx => "tmx",
            Self::Tmj => "tmj",
            Self::Json => "json",
            Self::Picture | Self::Heights => "png",
        }
    }

    /// By a file's extension.
    pub fn of(path: &Path) -> Option<Self> {
        let has =
            |own: &Self| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(own.extension()));
        [Self::Tmx, Self::Tmj, Self::Json, Self::Picture].into_iter().find(has)
    }
}

impl Export {
    pub fn of(file: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { files: [(file.into(), bytes.into())].into(), notes: Vec::new() }
    }

    /// Writes the files that differ from those there, so that an engine imports no more than it must. Returns how many.
    pub fn write(&self, folder: &Path) -> Result<usize, DiskError> {
        // A map comes after the pictures that it names.
        self.files.iter().rev().try_fold(0, |count, (file, bytes)| {
            let path = FilePath::new(file).under(folder);
            let is_same = path.metadata().is_ok_and(|own| own.len() == bytes.len() as u64)
                && disk::read(&path).is_ok_and(|old| old == *bytes);
            if is_same { Ok(count) } else { disk::write(&path, bytes).map(|()| count + 1) }
        })
    }
}

/// A file's folder and its name.
pub fn split(path: &Path) -> (&Path, String) {
    (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy().into())
}

/// With its links followed, as far as it exists.
pub(crate) fn real_path(path: &Path) -> Result<PathBuf, DiskError> {
    let whole = std::path::absolute(path).map_err(|cause| DiskError::new("find", path, cause))?;
    let nearest =
        whole.ancestors().find_map(|path| Some(path.canonicalize().ok()?.join(whole.strip_prefix(path).ok()?)));
    Ok(nearest.unwrap_or(whole))
}

/// A game that loaded half a file would not know it.
fn check_whole(build: &Build, is_wanted: impl Fn(&FilePath) -> bool) -> Result<(), ExportError> {
    let partial = build.documents().find(|(file, document)| is_wanted(file) && document.is_partial());
    partial.map_or(Ok(()), |(file, _)| Err(ExportError::Partial(file.clone())))
}

/// A battle map goes without its scenery, but for its picture.
pub fn map(build: &Build, name: &str, format: MapFormat, file: &str) -> Result<Export, ExportError> {
    check_whole(build, |own| own.map_name() == Some(name))?;
    let whole = build.project.map(name).ok_or_else(|| ExportError::NoMap(name.into()))?;
    let map = &whole.without_scenery();
    Ok(match format {
        MapFormat::Tmx | MapFormat::Tmj => crate::tiled::export(build, map, file, format == MapFormat::Tmj),
        MapFormat::Json => Export::of(file, json_line(&model::Map::of(name, map, &build.art))),
        MapFormat::Picture => Export::of(file, pictures::from_above(build, whole)?),
        MapFormat::Heights => Export::of(file, pictures::heights(map)),
    })
}

fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default() + "\n"
}

/// As `NAME.json`, with its schema as `NAME.schema.json`.
pub fn project(build: &Build, file: &str) -> Result<Export, ExportError> {
    check_whole(build, |_| true)?;
    let mut both = Export::of(file, json_line(&model::Project::of(build)));
    both.files.insert(format!("{}.schema.json", FilePath::new(file).stem()), format!("{:#}\n", schema()).into());
    Ok(both)
}

pub fn check_engine_folder(build: &Build, folder: &Path) -> Result<(), ExportError> {
    let (real, root) = (real_path(folder)?, build.project.root());
    let is_inside = FilePath::within(root, &real).is_some_and(|inside| !inside.as_str().starts_with('.'));
    if is_inside || root.starts_with(&real) { Err(ExportError::InsideProject(folder.into())) } else { Ok(()) }
}

/// All that an engine needs: the JSON with its schema, the maps, and a Yarn Spinner project with its strings and voices.
pub fn for_engine(build: &Build, maps: MapFormat) -> Result<Export, ExportError> {
    let (own, mut all) = (&build.project, project(build, "project.json")?);
    for (name, _) in own.maps() {
        let Export { files, notes } =
            map(build, name, maps, &format!("{}.{}", name.replace('/', "_"), maps.extension()))?;
        all.files.extend(files.into_iter().map(|(file, bytes)| (format!("maps/{file}"), bytes)));
        all.notes.extend(notes);
    }
    all.files.extend(own.scripts().map(|(file, script)| (file.to_string(), script.text().into())));
    let (sources, mut languages) = (translation::sources(build), serde_json::Map::new());
    for (code, _) in own.translations() {
        let table = translation::rows(own, &sources, code).into_iter().filter(|row| row.source.id.starts_with("line:"));
        all.files
            .insert(FilePath::strings(code).to_string(), strings::to_csv(Format::yarn_rows(code, table), false).into());
        languages.insert(code.into(), json!({ "strings": FilePath::strings(code) }));
    }
    for file in
        disk::list(own.root(), &own.root().join("voice")).into_iter().filter(cartouche_runtime::art::Art::is_asset)
    {
        if let ["voice", code, _] = Vec::from_iter(file.as_str().split('/'))[..] {
            languages.entry(code).or_insert(json!({}))["assets"] = format!("voice/{code}").into();
            all.files.insert(file.to_string(), disk::read(&file.under(own.root()))?);
        }
    }
    // Scripts are named one by one, so that one left over from an earlier export is not compiled.
    let scripts = Vec::from_iter(own.scripts().map(|(file, _)| file));
    let lists = json!({ "projectFileVersion": 3, "sourceFiles": scripts, "baseLanguage": own.language(), "localisation": languages });
    all.files.insert("story.yarnproject".into(), format!("{lists:#}\n").into());
    Ok(all)
}
