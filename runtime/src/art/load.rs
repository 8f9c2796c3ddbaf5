//! Finds packs and lays them over one another.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use cartouche_formats::pack::PackFile;
use cartouche_formats::{Diagnostic, FilePath, Project, Settings, disk};
use include_dir::{Dir, include_dir};

use super::{Art, Bytes, PICTURE_EXTENSIONS, Picture, Pictures, SOUND_EXTENSIONS, Shelf, without_variant};

static FOLDER: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/pack");

static BUILT_IN: LazyLock<(Art, Vec<Diagnostic>)> = LazyLock::new(|| {
    let embedded = FOLDER.dirs().flat_map(Dir::files).map(|file| {
        let path = file.path().to_string_lossy().replace('\\', "/");
        (FilePath::new(&format!("packs/built-in/{path}")), file.contents().to_vec().into())
    });
    let (mut art, file) = (Art::default(), FilePath::pack("built-in"));
    art.lay_over(embedded.collect(), true);
    let text = FOLDER.get_file("pack.toml").and_then(|file| file.contents_utf8()).unwrap_or_default();
    let (settings, mut diagnostics) = Settings::read(&file, text.into());
    art.define(&file, &settings, &mut diagnostics);
    (art, diagnostics)
});

/// One pack's pictures and sounds, each named from the project's folder as `packs/<pack>/…`.
type Files = Vec<(FilePath, Bytes)>;

impl Art {
    /// Whether a file in a pack is a picture or a sound.
    #[doc(hidden)]
    pub fn is_asset(file: &FilePath) -> bool {
        PICTURE_EXTENSIONS.iter().chain(&SOUND_EXTENSIONS).any(|extension| file.has_extension(extension))
    }

    /// The built-in pack alone.
    pub fn built_in() -> Self {
        BUILT_IN.0.clone()
    }

    /// The built-in pack, then each folder of the project's `packs` in the order of their names.
    /// A picture or a sound is read when it is first wanted.
    pub fn load(project: &Project) -> (Self, Vec<Diagnostic>) {
        Self::default().reloaded(project, |_| true)
    }

    /// As [`Self::load`], but it keeps the files that it holds, unless they have been touched.
    #[doc(hidden)]
    pub fn reloaded(&self, project: &Project, is_touched: impl Fn(&FilePath) -> bool) -> (Self, Vec<Diagnostic>) {
        let held: BTreeMap<&FilePath, &Bytes> = self.own_files().filter(|(file, _)| !is_touched(file)).collect();
        let mut packs: BTreeMap<String, Files> = BTreeMap::new();
        for file in disk::list(project.root(), &project.root().join("packs")).into_iter().filter(Self::is_asset) {
            let pack = file.as_str().split('/').nth(1).unwrap_or_default().to_owned();
            let bytes = held.get(&file).map_or_else(|| Bytes::at(file.under(project.root())), |&own| own.clone());
            packs.entry(pack).or_default().push((file, bytes));
        }
        let mut art = Self::built_in();
        packs.into_values().for_each(|files| art.lay_over(files, false));
        art.redefined(project)
    }

    /// The pictures and then the sounds that are not built in.
    pub(crate) fn own_files(&self) -> impl Iterator<Item = (&FilePath, &Bytes)> {
        let pictures = self.pictures.values().flat_map(BTreeMap::values).flatten().filter(|own| !own.is_built_in);
        let sounds = self.sounds.values().filter(|own| !own.is_built_in);
        pictures.map(|own| (&own.file, &own.bytes)).chain(sounds.map(|own| (&own.file, &own.bytes)))
    }

    /// The same pictures, with what the project's packs define now. It reads no file.
    #[doc(hidden)]
    pub fn redefined(&self, project: &Project) -> (Self, Vec<Diagnostic>) {
        let (mut art, mut diagnostics) =
            (Self { pictures: self.pictures.clone(), sounds: self.sounds.clone(), ..Self::built_in() }, Vec::new());
        let mut packs: Vec<_> = project.packs().collect();
        packs.sort_by_key(|(file, _)| file.pack_name());
        packs.into_iter().for_each(|(file, settings)| art.define(file, settings, &mut diagnostics));
        (art, diagnostics)
    }

    fn lay_over(&mut self, mut files: Files, is_built_in: bool) {
        let is_sound = |(file, _): &mut (FilePath, Bytes)| SOUND_EXTENSIONS.iter().any(|own| file.has_extension(own));
        files.extract_if(.., is_sound).for_each(|(file, bytes)| self.add_sound(file, bytes, is_built_in));
        files.sort_by_key(|(file, _)| (without_variant(file.stem()).1, file.clone()));
        for &shelf in Shelf::ALL {
            let mut own = Pictures::new();
            for (file, bytes) in
                files.iter().filter(|(file, _)| file.as_str().split('/').nth(2) == Some(shelf.folder()))
            {
                let picture = Picture { file: file.clone(), bytes: bytes.clone(), is_built_in };
                // Two sheets are never variants of one.
                let name = if shelf == Shelf::Tiles { file.stem() } else { without_variant(file.stem()).0 };
                own.entry(name.into()).or_default().push(picture);
            }
            let pictures = Arc::make_mut(&mut self.pictures).entry(shelf).or_default();
            // A redrawn knight must not turn back into the old one whenever he walks or scowls.
            pictures.retain(|name, _| {
                name.split_once('.').is_none_or(|(whole, _)| !own.contains_key(without_variant(whole).0))
            });
            pictures.extend(own);
        }
    }

    fn define(&mut self, file: &FilePath, settings: &Settings<PackFile>, diagnostics: &mut Vec<Diagnostic>) {
        let mut pack = settings.value().clone();
        let mut keep = |path: &[&str], fault: Option<&str>| {
            let fault = if path[path.len() - 1].contains(char::is_whitespace) {
                Some("has a space in its name")
            } else {
                fault
            };
            let message = fault.map(|fault| format!("“{}” {fault}, and is left out.", path[path.len() - 1]));
            diagnostics.extend(message.map(|text| settings.locate(Diagnostic::error(file, "bad-setting", text), path)));
            fault.is_none()
        };
        pack.covers.retain(|name, _| keep(&["covers", name], None));
        pack.biomes.retain(|name, biome| {
            biome.grounds.retain(|ground, _| keep(&["biomes", name, "grounds", ground], None));
            keep(&["biomes", name], biome.grounds.is_empty().then_some("has no grounds"))
        });

        let mut need = |path: &[&str], sprites: &[String]| {
            for sprite in
                sprites.iter().filter(|name| !name.is_empty() && self.variants(Shelf::Sprites, name).is_empty())
            {
                let message = format!(
                    "There is no picture for the sprite “{sprite}”. Add sprites/{sprite}.svg or .png to the pack."
                );
                diagnostics.push(settings.locate(Diagnostic::warning(file, "missing-picture", message), path));
            }
        };
        for (name, biome) in &pack.biomes {
            biome.grounds.iter().for_each(|(key, ground)| need(&["biomes", name, "grounds", key], &ground.scatter));
            biome.covers.iter().for_each(|(key, look)| need(&["biomes", name, "covers", key], &look.sprites));
            need(&["biomes", name, "afloat"], &biome.afloat);
        }
        pack.covers.iter().for_each(|(name, cover)| need(&["covers", name], &cover.look.sprites));
        for (name, kind) in &pack.entities {
            need(&["entities", name], &kind.biomes.values().chain([&kind.sprite]).cloned().collect::<Vec<_>>());
        }

        for (name, emitter) in &pack.emitters {
            need(&["emitters", name], std::slice::from_ref(&emitter.sprite));
        }
        for (name, unit) in &pack.units {
            need(&["units", name], std::slice::from_ref(&unit.sprite));
        }
        for (name, sprite) in &pack.sprites {
            need(&["sprites", name], &sprite.holds.values().cloned().collect::<Vec<_>>());
        }
        self.definitions.emitters.extend(pack.emitters);
        self.definitions.motions.extend(pack.motions);
        self.definitions.biomes.extend(pack.biomes);
        self.definitions.covers.extend(pack.covers);
        self.definitions.entities.extend(pack.entities);
        self.definitions.sprites.extend(pack.sprites);
        self.definitions.tilesets.extend(pack.tilesets);
        self.definitions.factions.extend(pack.factions);
        self.definitions.units.extend(pack.units);
        self.definitions.traits.extend(pack.traits);
        self.definitions.abilities.extend(pack.abilities);
        self.definitions.spells.extend(pack.spells);
        self.definitions.armies.extend(pack.armies);
        self.definitions.battlefields.extend(pack.battlefields);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_pack_is_whole() {
        let (art, problems) = &*BUILT_IN;
        assert_eq!(problems, &[]);
        assert_eq!(art.biomes().count(), 8);
        assert!(art.variants(Shelf::Sprites, "oak").len() >= 3);
    }

    #[test]
    fn a_projects_pack_overrides_by_name_and_reports_what_it_lacks() {
        let file = |name: &str| (FilePath::new(&format!("packs/ours/sprites/{name}.svg")), b"<svg/>".to_vec().into());
        let (mut art, mut problems, pack) = (Art::built_in(), Vec::new(), FilePath::pack("ours"));
        art.lay_over(vec![file("oak-10"), file("oak-2"), file("mill")], false);
        art.define(&pack, &Settings::read(&pack, "[entities.barge]\nsprite = \"barge\"\n".into()).0, &mut problems);
        let oaks: Vec<_> = art.variants(Shelf::Sprites, "oak").iter().map(|oak| oak.file.stem()).collect();
        assert_eq!(oaks, ["oak-2", "oak-10"]);
        assert!(art.entity_kind("barge").is_some() && art.variants(Shelf::Sprites, "mill.idle").is_empty());
        assert_eq!(problems.iter().map(|problem| problem.code).collect::<Vec<_>>(), ["missing-picture"]);
    }

    #[test]
    fn a_ground_keeps_its_role_from_biome_to_biome() {
        let art = Art::built_in();
        assert_eq!(art.ground_after("grass", "temperate", "desert"), "sand");
        assert_eq!(art.ground_after("sand", "desert", "temperate"), "grass");
        assert_eq!(art.ground_after("road", "temperate", "desert"), "road");
    }
}
