//! Finds packs and lays them over one another.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use cartouche_formats::pack::PackFile;
use cartouche_formats::{Diagnostic, FilePath, Settings, disk};
use include_dir::{Dir, include_dir};

use super::{Art, Picture, Shelf};

static BUILT_IN: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/pack");

/// One pack's files, each named from the project's folder as `packs/<pack>/…`.
type Files = Vec<(FilePath, Arc<[u8]>)>;

impl Art {
    /// The built-in pack alone.
    pub fn built_in() -> Self {
        Self::with_packs(BTreeMap::new(), Vec::new()).0
    }

    /// The built-in pack, then each folder of the project's `packs` in the order of their names.
    pub fn load(project_root: &Path) -> (Self, Vec<Diagnostic>) {
        let mut packs: BTreeMap<String, Files> = BTreeMap::new();
        let mut diagnostics: Vec<Diagnostic> = Vec::new();
        for file in disk::list(project_root, &project_root.join("packs")) {
            if !["toml", "svg", "png"].iter().any(|extension| file.has_extension(extension)) {
                continue;
            }
            let pack = file.as_str().split('/').nth(1).unwrap_or_default().to_owned();
            match disk::read(&file.under(project_root)) {
                Ok(bytes) => packs.entry(pack).or_default().push((file, bytes.into())),
                Err(error) => diagnostics.push(Diagnostic::warning(&file, "unreadable", error.to_string())),
            }
        }
        Self::with_packs(packs, diagnostics)
    }

    fn with_packs(packs: BTreeMap<String, Files>, mut diagnostics: Vec<Diagnostic>) -> (Self, Vec<Diagnostic>) {
        let embedded = BUILT_IN.files().chain(BUILT_IN.dirs().flat_map(Dir::files)).map(|file| {
            let path = file.path().to_string_lossy().replace('\\', "/");
            (FilePath::new(&format!("packs/built-in/{path}")), file.contents().into())
        });
        let mut art = Self::default();
        art.lay_over(embedded.collect(), true, &mut diagnostics);
        for files in packs.into_values() {
            art.lay_over(files, false, &mut diagnostics);
        }
        (art, diagnostics)
    }

    fn lay_over(&mut self, mut files: Files, is_built_in: bool, diagnostics: &mut Vec<Diagnostic>) {
        files.sort();
        let mut pictures: BTreeMap<(Shelf, String), Vec<Picture>> = BTreeMap::new();
        let mut settings: Option<(FilePath, Settings<PackFile>)> = None;
        for (file, bytes) in files {
            let shelf = match file.as_str().split('/').nth(2) {
                Some("pack.toml") => {
                    let (text, problem) = disk::decode(&file, &bytes);
                    let (read, problems) = Settings::read(&file, text);
                    diagnostics.extend(problem.into_iter().chain(problems));
                    settings = Some((file, read));
                    continue;
                }
                _ if file.has_extension("toml") => continue,
                Some("sprites") => Shelf::Sprites,
                Some("portraits") => Shelf::Portraits,
                Some("backdrops") => Shelf::Backdrops,
                _ => continue,
            };
            let name = without_variant(file.stem()).to_owned();
            pictures.entry((shelf, name)).or_default().push(Picture { file, bytes, is_built_in });
        }
        self.pictures.extend(pictures);
        if let Some((file, settings)) = settings {
            self.define(&file, &settings, diagnostics);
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
        }
        pack.covers.iter().for_each(|(name, cover)| need(&["covers", name], &cover.look.sprites));
        for (name, kind) in &pack.entities {
            need(&["entities", name], &kind.biomes.values().chain([&kind.sprite]).cloned().collect::<Vec<_>>());
        }

        self.definitions.biomes.extend(pack.biomes);
        self.definitions.covers.extend(pack.covers);
        self.definitions.entities.extend(pack.entities);
        self.definitions.sprites.extend(pack.sprites);
    }
}

/// `oak-2` is a variant of `oak`.
fn without_variant(stem: &str) -> &str {
    stem.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(stem, |(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_pack_is_whole() {
        let (art, problems) = Art::with_packs(BTreeMap::new(), Vec::new());
        assert_eq!(problems, []);
        assert_eq!(art.biomes().count(), 8);
        assert!(art.variants(Shelf::Sprites, "oak").len() >= 3);
    }

    #[test]
    fn a_projects_pack_overrides_by_name_and_reports_what_it_lacks() {
        let file = |path: &str, text: &str| (FilePath::new(path), text.as_bytes().into());
        let files = vec![
            file("packs/ours/sprites/oak.svg", "<svg/>"),
            file("packs/ours/pack.toml", "[entities.cart]\nsprite = \"cart\"\n"),
        ];
        let (art, problems) = Art::with_packs(BTreeMap::from([("ours".into(), files)]), Vec::new());
        assert_eq!(art.variants(Shelf::Sprites, "oak").len(), 1);
        assert!(art.entity_kind("cart").is_some());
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
