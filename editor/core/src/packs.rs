//! Changes to a project's art: definitions in its packs, and new pictures.

use std::path::Path;

use cartouche_formats::pack::PackFile;
use cartouche_formats::{Document, FORMAT_VERSION, FilePath, Layout, Project, check_file_name, disk};
use cartouche_runtime::art::{Art, NO_COVER, PICTURE_EXTENSIONS, Picture, Shelf, without_variant};
use cartouche_runtime::render::natural_size;
use serde::Serialize;

use crate::{Edit, EditError, Editor, settings};

/// The pack that a project gains when it has none.
const OWN_PACK: &str = "custom";

/// A table of `pack.toml`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Section {
    #[default]
    Sprites,
    Biomes,
    Covers,
    Entities,
    Emitters,
    Motions,
    Factions,
    Units,
    Traits,
    Abilities,
    Spells,
    Armies,
    Battlefields,
}

impl Section {
    pub fn key(self) -> &'static str {
        match self {
            Self::Sprites => "sprites",
            Self::Biomes => "biomes",
            Self::Covers => "covers",
            Self::Entities => "entities",
            Self::Emitters => "emitters",
            Self::Motions => "motions",
            Self::Factions => "factions",
            Self::Units => "units",
            Self::Traits => "traits",
            Self::Abilities => "abilities",
            Self::Spells => "spells",
            Self::Armies => "armies",
            Self::Battlefields => "battlefields",
        }
    }

    pub fn names(self, pack: &PackFile) -> Vec<&String> {
        match self {
            Self::Sprites => pack.sprites.keys().collect(),
            Self::Biomes => pack.biomes.keys().collect(),
            Self::Covers => pack.covers.keys().collect(),
            Self::Entities => pack.entities.keys().collect(),
            Self::Emitters => pack.emitters.keys().collect(),
            Self::Motions => pack.motions.keys().collect(),
            Self::Factions => pack.factions.keys().collect(),
            Self::Units => pack.units.keys().collect(),
            Self::Traits => pack.traits.keys().collect(),
            Self::Abilities => pack.abilities.keys().collect(),
            Self::Spells => pack.spells.keys().collect(),
            Self::Armies => pack.armies.keys().collect(),
            Self::Battlefields => pack.battlefields.keys().collect(),
        }
    }

    /// Whether the art has something of this sort by that name. A sprite needs only a picture.
    pub fn has(self, art: &Art, name: &str) -> bool {
        self.names(art.definitions()).iter().any(|own| *own == name)
            || (self == Self::Sprites && !art.variants(Shelf::Sprites, name).is_empty())
    }

    /// The project's pack whose definition of `name` counts, if one has it.
    pub fn owner<'a>(self, project: &'a Project, name: &str) -> Option<&'a FilePath> {
        let defining = project.packs().filter(|(_, pack)| self.names(pack.value()).iter().any(|own| *own == name));
        defining.map(|(file, _)| file).max_by_key(|file| file.pack_name())
    }
}

/// Accepts a name that can stand in a map's rows.
pub fn check_key(name: &str) -> Result<(), EditError> {
    let fault = match name.chars().find(|&c| !c.is_alphanumeric() && !"-_".contains(c)) {
        _ if name.is_empty() => "The name is empty.".into(),
        Some(' ') => "The name cannot hold a space. Use a hyphen, as in “salt-marsh”.".into(),
        Some(bad) => format!("The name cannot hold “{}”. Use letters, digits and hyphens.", bad.escape_debug()),
        None => return Ok(()),
    };
    Err(EditError::Refused(fault))
}

/// The pack that takes what is new: the last by name, which overrides all the others.
fn own_pack(project: &Project) -> Result<String, EditError> {
    if project.layout() != &Layout::Folder {
        return Err(EditError::Refused("Only one script is open. Open its folder to change the art.".into()));
    }
    let with_pictures = disk::list(project.root(), &project.root().join("packs"));
    let folders =
        with_pictures.iter().filter_map(|file| Some(file.as_str().strip_prefix("packs/")?.split_once('/')?.0));
    Ok(project.packs().filter_map(|(file, _)| file.pack_name()).chain(folders).max().unwrap_or(OWN_PACK).into())
}

/// The edit that defines something, or overrides the built-in thing of its name.
pub fn define(project: &Project, section: Section, name: &str, value: &impl Serialize) -> Result<Edit, EditError> {
    let file = section
        .owner(project, name)
        .cloned()
        .map_or_else(|| own_pack(project).map(|pack| FilePath::pack(&pack)), Ok)?;
    Ok(match settings::set_value(project, &file, &[section.key(), name], value)? {
        Edit::File { file, document: Some(new) } => Edit::File {
            document: Document::parse(&file, format!("format = {FORMAT_VERSION}\n\n{}", new.text())),
            file,
        },
        edit => edit,
    })
}

/// Adds a definition that starts as a copy of `model`.
pub fn add_like(project: &Project, art: &Art, section: Section, model: &str, name: &str) -> Result<Edit, EditError> {
    check_key(name)?;
    if section.has(art, name) || name == NO_COVER {
        return Err(EditError::Refused(format!("The name “{name}” is taken. Choose another.")));
    }
    let pack = art.definitions();
    let defined = match section {
        Section::Sprites => Some(define(project, section, name, art.sprite(model))),
        Section::Biomes => pack.biomes.get(model).map(|own| define(project, section, name, own)),
        Section::Covers => pack.covers.get(model).map(|own| define(project, section, name, own)),
        Section::Entities => pack.entities.get(model).map(|own| define(project, section, name, own)),
        Section::Emitters => pack.emitters.get(model).map(|own| define(project, section, name, own)),
        Section::Motions => pack.motions.get(model).map(|own| define(project, section, name, own)),
        Section::Factions => pack.factions.get(model).map(|own| define(project, section, name, own)),
        Section::Units => pack.units.get(model).map(|own| define(project, section, name, own)),
        Section::Traits => pack.traits.get(model).map(|own| define(project, section, name, own)),
        Section::Abilities => pack.abilities.get(model).map(|own| define(project, section, name, own)),
        Section::Spells => pack.spells.get(model).map(|own| define(project, section, name, own)),
        Section::Armies => pack.armies.get(model).map(|own| define(project, section, name, own)),
        Section::Battlefields => pack.battlefields.get(model).map(|own| define(project, section, name, own)),
    };
    defined.unwrap_or_else(|| Err(EditError::Refused(format!("There is no “{model}” to start from."))))
}

/// Reads a picture from anywhere, and refuses one that could not be drawn.
pub fn read_picture(path: &Path) -> Result<Picture, EditError> {
    let file = FilePath::new(&path.file_name().unwrap_or_default().to_string_lossy());
    if !PICTURE_EXTENSIONS.iter().any(|extension| file.has_extension(extension)) {
        return Err(EditError::Refused(format!("{file} is not an SVG, PNG or Aseprite file.")));
    }
    let picture = Picture::new(file, disk::read(path).map_err(refused)?.into());
    natural_size(&picture).map_err(|error| EditError::Refused(format!("{}: {error}", picture.file)))?;
    Ok(picture)
}

/// Copies pictures into the project's pack as the variants of one name, and shows them at once.
/// With `replaces`, the pack's earlier pictures of that name move to `.cartouche/replaced`; without, they stay as variants.
pub fn add_pictures(
    editor: &mut Editor,
    shelf: Shelf,
    name: &str,
    pictures: &[Picture],
    replaces: bool,
) -> Result<(), EditError> {
    check_file_name(name)?;
    let (root, folder) =
        (editor.project().root(), format!("packs/{}/{}/", own_pack(editor.project())?, shelf.folder()));
    let mut own: Vec<&Picture> = editor.art().variants(shelf, name).iter().collect();
    own.retain(|picture| !picture.is_built_in && picture.file.as_str().starts_with(&folder));
    own.extract_if(.., |_| replaces || shelf == Shelf::Tiles).try_for_each(|old| set_aside(root, old))?;
    let first = own.iter().map(|picture| without_variant(picture.file.stem()).1.max(1)).max().unwrap_or(0) + 1;
    for (number, picture) in (first..).zip(pictures) {
        let extension = picture.file.as_str().rsplit('.').next().unwrap_or_default().to_lowercase();
        // A name that ends in a number would be read as a variant of another.
        let is_alone = first == 1 && pictures.len() == 1 && (shelf == Shelf::Tiles || without_variant(name).0 == name);
        let stem = if is_alone { name.into() } else { format!("{name}-{number}") };
        disk::write(&FilePath::new(&format!("{folder}{stem}.{extension}")).under(root), &picture.bytes)
            .map_err(refused)?;
    }
    editor.reload_art();
    Ok(())
}

/// Moves the project's pictures of a name to `.cartouche/replaced`, so that the built-in ones show again.
pub fn remove_pictures(editor: &mut Editor, shelf: Shelf, name: &str) -> Result<(), EditError> {
    let mut own = editor.art().variants(shelf, name).iter().filter(|picture| !picture.is_built_in);
    let removed = own.try_for_each(|picture| set_aside(editor.project().root(), picture));
    editor.reload_art();
    removed
}

fn set_aside(root: &Path, picture: &Picture) -> Result<(), EditError> {
    let name = picture.file.as_str().rsplit('/').next().unwrap_or_default();
    let kept = FilePath::new(&format!(".cartouche/replaced/{}/{name}", cartouche_formats::Id::random()));
    disk::write(&kept.under(root), &picture.bytes)
        .and_then(|()| disk::remove(&picture.file.under(root)))
        .map_err(refused)
}

fn refused(error: disk::DiskError) -> EditError {
    EditError::Refused(format!("{error}."))
}
