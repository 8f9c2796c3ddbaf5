//! A team's own pictures and definitions, good and bad.

use std::io::Cursor;

use cartouche_editor::maps::{Paint, Tool};
use cartouche_editor::operations;
use cartouche_editor::packs::{self, Section};
use cartouche_formats::map::{Grid, Sheet, Tile};
use cartouche_formats::{Colour, FilePath};
use cartouche_runtime::art::{Picture, Shelf};
use cartouche_runtime::render::{Figure, Scene, rasterise};
use glam::{Vec2, vec2};
use image::{Rgba, RgbaImage};

use crate::folder::Folder;
use crate::map_tools::Painter;
use crate::pictures::{Studio, changed_pixels, colour_at, scene};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

pub fn png(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(width, height, |x, y| Rgba(colour(x, y))).write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Two frames of 64², red and then blue, tagged Idle and Attack, with a slice called hand. Laid out by Aseprite's file specification.
fn aseprite() -> Vec<u8> {
    let words = |words: &[u16]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let text = |text: &str| [words(&[text.len() as u16]), text.into()].concat();
    let sized = |rest: Vec<u8>| [(rest.len() as u32 + 4).to_le_bytes().into(), rest].concat();
    let tag = |frame: u16, name: &str| [words(&[frame, frame]), vec![0; 13], text(name)].concat();
    let cel = |colour: [u8; 4]| {
        sized([words(&[0x2005, 0, 0, 0]), vec![255], vec![0; 9], words(&[64, 64]), colour.repeat(64 * 64)].concat())
    };
    let frame = |chunks: Vec<Vec<u8>>| {
        sized([words(&[0xF1FA, chunks.len() as u16, 100, 0, chunks.len() as u16, 0]), chunks.concat()].concat())
    };
    let layer = sized([words(&[0x2004, 1, 0, 0, 0, 0, 0]), vec![255, 0, 0, 0], text("Body")].concat());
    let tags = sized([words(&[0x2018, 2]), vec![0; 8], tag(0, "Idle"), tag(1, "Attack")].concat());
    let slice =
        sized([words(&[0x2022, 1, 0, 0, 0, 0, 0]), text("hand"), words(&[0, 0, 48, 0, 16, 0, 16, 0, 16, 0])].concat());
    let mut header = words(&[0xA5E0, 2, 64, 64, 32, 1, 0, 100]);
    header.resize(124, 0);
    sized([header, frame(vec![layer, tags, slice, cel(RED)]), frame(vec![cel(BLUE)])].concat())
}

#[test]
fn an_aseprite_files_tags_are_clips_and_its_slices_are_points() {
    let folder = Folder::starter();
    folder.write("packs/ours/sprites/imp.aseprite", aseprite());
    let editor = folder.open();
    assert_eq!(editor.analysis().diagnostics, []);
    let mut studio = Studio::with(editor.art().clone());
    let map = studio.land(Grid::Square, "temperate");
    for (clip, strongest) in [("", 0), ("attack", 2)] {
        let figure =
            Figure { clip: clip.into(), clip_seconds: Some(0.0), size: 6.0, ..Figure::new("imp", Vec2::splat(8.0)) };
        let outline = studio.renderer.outline(&scene(&map), &figure);
        let middle = outline.bounds[0].midpoint(outline.bounds[1]);
        assert!(outline.points[0].0 == "hand" && outline.points[0].1.x > middle.x && outline.points[0].1.y < middle.y);
        assert_eq!(
            colour_at(&studio.shoot(&Scene { figures: &[figure], ..scene(&map) }).0, middle).max_position(),
            strongest
        );
    }
}

#[test]
fn a_bad_picture_is_a_warning_and_a_placeholder() {
    let (whole, huge) = (
        png(64, 64, |x, y| [x as u8, y as u8, 9, 255]),
        "<svg xmlns='http://www.w3.org/2000/svg' width='90000' height='90000'/>",
    );
    let mut placeholder: Option<RgbaImage> = None;
    for (extension, bytes, cause) in [
        ("png", b"not a picture".to_vec(), "cannot be read"),
        ("png", whole[..whole.len() / 2].to_vec(), "cannot be read"),
        ("png", Vec::new(), "cannot be read"),
        ("png", png(9000, 1, |_, _| RED), "9000 by 1 pixels"),
        ("svg", huge.into(), "90000 by 90000 pixels"),
        ("svg", huge[..40].into(), "cannot be read"),
        ("aseprite", aseprite()[..20_000].to_vec(), "cut short"),
    ] {
        let (folder, file) = (Folder::starter(), format!("packs/ours/sprites/well.{extension}"));
        folder.write(&file, bytes);
        let editor = folder.open();
        let [problem] = &editor.analysis().diagnostics[..] else { panic!("{:?}", editor.analysis().diagnostics) };
        assert!(!problem.is_error() && problem.file.as_str() == file && problem.message.contains(cause), "{problem}");
        assert!(packs::read_picture(&folder.join(&file)).unwrap_err().to_string().contains(cause));

        let mut studio = Studio::with(editor.art().clone());
        let map = studio.land(Grid::Square, "temperate");
        let mut shoot =
            |sprite: &str| studio.shoot(&Scene { figures: &[Figure::new(sprite, Vec2::splat(8.0))], ..scene(&map) }).0;
        let placeholder = placeholder.get_or_insert_with(|| shoot("unheard-of"));
        assert!(changed_pixels(placeholder, &shoot("well")).is_empty(), "{problem}");
    }
}

#[test]
fn an_svg_shows_a_picture_inside_it_but_reads_no_file() {
    let (outside, square) = (
        Folder::with(&[]),
        "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'><rect width='8' height='8' fill='red'/></svg>",
    );
    outside.write("private.svg", square);
    let painted = |href: &str| {
        let svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'><image width='8' height='8' href=\"{href}\"/></svg>"
        );
        let image =
            rasterise(&Picture::new(FilePath::new("packs/ours/sprites/spy.svg"), svg.into_bytes().into()), None);
        image.map(|image| image.pixels().filter(|pixel| pixel[3] > 0).count()).map_err(|error| error.to_string())
    };
    let path = outside.join("private.svg").display().to_string();
    assert_eq!(painted(&format!("data:image/svg+xml,{}", square.replace('<', "%3C").replace('>', "%3E"))), Ok(64));
    for href in [path.clone(), format!("file://{path}"), format!("{}{path}", "../".repeat(20))] {
        assert!(painted(&href).unwrap_err().starts_with(&format!("The picture links to “{href}”")));
    }
}

/// LDtk's issue 300.
#[test]
fn widening_a_tile_sheet_changes_no_map() {
    let folder = Folder::starter();
    let sheet = |columns: u32| png(16 * columns, 32, |x, y| if (x / 16, y / 16) == (1, 1) { BLUE } else { RED });
    folder.write("packs/ours/tiles/floors.png", sheet(2));
    let mut painter = Painter::blank(&folder, "new", Grid::Square);
    painter.change(|map| operations::with_layer(map, "floor", Some(Sheet::new("floors", [16, 16]))));
    painter.stroke(
        Tool::Brush,
        Paint::Tile { layer: "floor".into(), tile: Tile { column: 1, row: 1, ..Tile::default() } },
        3,
        &[(6, 6)],
    );
    painter.editor.save().unwrap();
    let [narrow, wide] = [2, 5].map(|columns| {
        folder.write("packs/ours/tiles/floors.png", sheet(columns));
        let editor = folder.open();
        Studio::with(editor.art().clone()).shoot(&scene(editor.project().map("new").unwrap())).0
    });
    let tile = colour_at(&narrow, scene(painter.map()).camera.project(vec2(6.0, 6.0).extend(0.4)));
    assert!(tile.z > 200.0 && tile.x < 20.0 && changed_pixels(&narrow, &wide).is_empty(), "{tile}");
}

/// Tiled's issue 1589.
#[test]
#[cfg(unix)]
fn a_project_opened_by_a_link_and_then_moved_keeps_its_art_and_its_references() {
    let (folder, elsewhere) = (Folder::starter(), Folder::with(&[]));
    elsewhere.write("obelisk.png", png(32, 64, |_, _| BLUE));
    std::os::unix::fs::symlink(folder.path(), elsewhere.join("link")).unwrap();
    let open = |name: &str| cartouche_editor::Editor::open(&elsewhere.join(name), Default::default(), || {}).unwrap();
    let mut painter = Painter { editor: open("link"), tools: Default::default(), file: FilePath::map("meadow") };
    packs::add_pictures(
        &mut painter.editor,
        Shelf::Sprites,
        "obelisk",
        &[packs::read_picture(&elsewhere.join("obelisk.png")).unwrap()],
        true,
    )
    .unwrap();
    painter.put("stone", cartouche_formats::map::Entity::new("prop", Default::default()).with("sprite", "obelisk"));
    painter.editor.save().unwrap();
    drop(painter);
    let temporary = std::env::temp_dir().display().to_string();
    assert!(folder.files().values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&temporary)));

    std::fs::rename(folder.path(), elsewhere.join("moved")).unwrap();
    assert_eq!(open("moved").analysis().diagnostics, []);
    std::fs::remove_file(elsewhere.join("moved/packs/custom/sprites/obelisk.png")).unwrap();
    let mut painter = Painter { editor: open("moved"), tools: Default::default(), file: FilePath::map("meadow") };
    assert_eq!(
        painter.editor.analysis().diagnostics.iter().map(|problem| problem.code).collect::<Vec<_>>(),
        ["missing-picture"]
    );
    painter.stroke(Tool::Brush, Paint::Raise, 1, &[(5, 5)]);
    painter.editor.save().unwrap();
    assert!(elsewhere.read("moved/maps/meadow.toml").contains("sprite = \"obelisk\""));
}

#[test]
fn every_built_in_definition_survives_being_copied_and_comments_survive_a_change() {
    let folder = Folder::starter();
    let mut editor = folder.open();
    let art = editor.art().clone();
    for section in [Section::Biomes, Section::Covers, Section::Entities, Section::Emitters, Section::Motions] {
        for name in section.names(art.definitions()) {
            editor
                .perform(
                    "Add",
                    vec![
                        packs::add_like(editor.project(), editor.art(), section, name, &format!("my-{name}")).unwrap(),
                    ],
                )
                .unwrap();
        }
    }
    editor.save().unwrap();
    drop(editor);
    folder.change("packs/custom/pack.toml", "[biomes.my-swamp]", "# Wetter than the usual.\n[biomes.my-swamp]");
    let (mut editor, before) = (folder.open(), folder.read("packs/custom/pack.toml"));
    assert_eq!(editor.analysis().diagnostics, []);
    let (old, new) = (art.definitions(), editor.art().definitions());
    macro_rules! same {
($($section:ident),*) => { $(old.$section.iter().for_each(|(name, own)| assert_eq!(&new.$section[&format!("my-{name}")], own));)* };
}
    same!(biomes, covers, entities, emitters, motions);
    // A ground's place in its biome is its role, and a field's is its place in the inspector.
    old.biomes.iter().for_each(|(name, own)| {
        assert!(own.grounds.keys().eq(new.biomes[&format!("my-{name}")].grounds.keys()), "{name}")
    });
    old.entities.iter().for_each(|(name, own)| {
        assert!(own.fields.keys().eq(new.entities[&format!("my-{name}")].fields.keys()), "{name}")
    });

    let mut swamp = new.biomes["my-swamp"].clone();
    swamp.water = Colour([1, 2, 3]);
    editor
        .perform("Change", vec![packs::define(editor.project(), Section::Biomes, "my-swamp", &swamp).unwrap()])
        .unwrap();
    editor.save().unwrap();
    assert_eq!(folder.read("packs/custom/pack.toml"), before.replace("#52806c", "#010203"));
}

#[test]
fn a_picture_is_read_when_it_is_first_wanted_and_one_that_cannot_be_is_named() {
    let folder = Folder::starter();
    folder.write("packs/ours/sprites/late.svg", "before");
    let (art, _) = cartouche_runtime::art::Art::load(&cartouche_formats::Project::open(folder.path()).unwrap());
    folder.write("packs/ours/sprites/late.svg", "after");
    assert_eq!(*art.variants(cartouche_runtime::art::Shelf::Sprites, "late")[0].bytes, *b"after");

    std::fs::File::create(folder.join("packs/ours/sprites/late.svg")).unwrap().set_len(600 << 20).unwrap();
    let checked = folder.run("check .");
    assert!(format!("{}{}", checked.out, checked.err).contains("late.svg: it is larger than the limit of 512 MB"));
}
