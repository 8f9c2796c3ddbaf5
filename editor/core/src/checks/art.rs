//! A project's art, with what is wrong in its definitions, pictures and sounds.

use std::sync::{Arc, OnceLock};

use cartouche_formats::{Diagnostic, FilePath, Project};
use cartouche_runtime::art::{Art, Bytes, Channel, Picture, Shelf, Sound};
use cartouche_runtime::{audio, render};

#[derive(Clone, Default)]
pub struct CheckedArt {
    pub art: Arc<Art>,
    of_definitions: Vec<Diagnostic>,
    decoding: Arc<Decoding>,
}

/// Files that are read and decoded when their faults are first asked for, which in the editor is on the checker's thread.
#[derive(Default)]
struct Decoding {
    pictures: Vec<Picture>,
    sounds: Vec<Sound>,
    faults: OnceLock<Vec<Diagnostic>>,
}

impl Decoding {
    fn faults(&self) -> &[Diagnostic] {
        let unreadable =
            |file: &FilePath, bytes: &Bytes| Some(Diagnostic::warning(file, "unreadable", bytes.fault()?.to_string()));
        let of_picture = |own: &Picture| {
            let bad =
                || Some(Diagnostic::warning(&own.file, "bad-picture", render::natural_size(own).err()?.to_string()));
            unreadable(&own.file, &own.bytes).or_else(bad)
        };
        let of_sound = |own: &Sound| {
            let bad = || Some(Diagnostic::warning(&own.file, "bad-sound", audio::check(own).err()?.to_string()));
            unreadable(&own.file, &own.bytes).or_else(bad)
        };
        self.faults.get_or_init(|| {
            self.pictures.iter().filter_map(of_picture).chain(self.sounds.iter().filter_map(of_sound)).collect()
        })
    }
}

impl CheckedArt {
    pub fn load(project: &Project) -> Self {
        Self::default().reloaded(project, |_| true)
    }

    /// Reads and checks again only the files that were touched, and those that were at fault.
    pub(crate) fn reloaded(&self, project: &Project, is_touched: impl Fn(&FilePath) -> bool) -> Self {
        let is_stale = |file: &FilePath| {
            let names_it = |faults: &Vec<Diagnostic>| faults.iter().any(|fault| fault.file == *file);
            is_touched(file) || self.decoding.faults.get().is_none_or(names_it)
        };
        let (art, of_definitions) = self.art.reloaded(project, is_stale);
        let pictures = Shelf::ALL.iter().flat_map(|&shelf| art.pictures(shelf)).flat_map(|(_, variants)| variants);
        let sounds = Channel::BOTH.into_iter().flat_map(|channel| art.sounds(channel)).map(|(_, sound)| sound);
        let decoding = Decoding {
            pictures: pictures.filter(|own| !own.is_built_in && is_stale(&own.file)).cloned().collect(),
            sounds: sounds.filter(|own| !own.is_built_in && is_stale(&own.file)).cloned().collect(),
            faults: OnceLock::new(),
        };
        Self { art: art.into(), of_definitions, decoding: decoding.into() }
    }

    /// The same pictures, with what the project's packs define now.
    pub(crate) fn redefined(&self, project: &Project) -> Self {
        let (art, of_definitions) = self.art.redefined(project);
        Self { art: art.into(), of_definitions, ..self.clone() }
    }

    /// With only the faults that are known without decoding a file.
    pub(crate) fn undecoded(&self) -> Self {
        Self { decoding: Arc::default(), ..self.clone() }
    }

    pub(crate) fn has_undecoded(&self) -> bool {
        self.decoding.faults.get().is_none() && self.decoding.pictures.len() + self.decoding.sounds.len() > 0
    }

    pub(super) fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.decoding.faults().iter().chain(&self.of_definitions)
    }
}

/// The message for a picture that no pack has, if this one is such.
pub(super) fn missing_picture(art: &Art, shelf: Shelf, name: &str) -> Option<String> {
    let folder = shelf.folder();
    art.variants(shelf, name).is_empty().then(|| {
        let guess = cartouche_formats::did_you_mean(name, art.pictures(shelf).map(|(name, _)| name));
        format!("There is no picture “{name}”. Add {name}.png or {name}.svg to the {folder} folder of a pack.{guess}")
    })
}
