//! The pictures and the tilesets that an import adds to a project. What the project already has is used again.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::PathBuf;

use cartouche_formats::map::tiling::Rest;
use cartouche_formats::pack::{Part, Tileset};
use cartouche_formats::{Colour, Diagnostic};
use cartouche_runtime::art::{Art, Shelf};
use image::ImageFormat;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::sources::{Source, read_file};
use super::{Table, fill_in, table};
use crate::operations::slug;

/// A picture's name, and its size if it could be read.
type Shelved = (String, Option<[u32; 2]>);

pub struct Stock<'a> {
    pub art: &'a Art,
    /// As PNG, by name.
    pub pictures: IndexMap<String, Vec<u8>>,
    pub tilesets: IndexMap<String, Tileset>,
    pub notes: Vec<Diagnostic>,
    /// Each file that has been read, with the colour that stands for nothing.
    read: HashMap<(PathBuf, String), Shelved>,
}

/// A name, and then the name with each number.
pub fn candidates(name: &str) -> impl Iterator<Item = String> {
    let name = slug(name);
    std::iter::once(name.clone()).chain((2..).map(move |number: u32| format!("{name}_{number}")))
}

/// As PNG, with its size. The bytes stay as they are unless they are of another format, or have the `clear` colour.
fn as_png(bytes: Vec<u8>, clear: Option<Colour>) -> image::ImageResult<(Vec<u8>, [u32; 2])> {
    let mut image = image::load_from_memory(&bytes)?.into_rgba8();
    let keyed = image
        .pixels_mut()
        .filter(|pixel| clear.is_some_and(|Colour([red, green, blue])| pixel.0 == [red, green, blue, 255]));
    let is_as_it_was =
        keyed.map(|pixel| pixel.0 = [0; 4]).count() == 0 && image::guess_format(&bytes)? == ImageFormat::Png;
    let mut png = Cursor::new(Vec::new());
    (!is_as_it_was).then(|| image.write_to(&mut png, ImageFormat::Png)).transpose()?;
    Ok((if is_as_it_was { bytes } else { png.into_inner() }, image.dimensions().into()))
}

impl<'a> Stock<'a> {
    pub fn new(art: &'a Art, notes: Vec<Diagnostic>) -> Self {
        Self { art, pictures: IndexMap::new(), tilesets: IndexMap::new(), notes, read: HashMap::new() }
    }

    pub fn tileset(&self, name: &str) -> Option<&Tileset> {
        self.tilesets.get(name).or(self.art.definitions().tilesets.get(name))
    }

    /// Takes a picture's keys out of a table. One that cannot be read keeps its name, and the size that the table gives.
    pub fn take_picture(&mut self, source: &Source, own: &mut Rest) -> Option<(String, [u32; 2])> {
        let given = ["imagewidth", "imageheight"].map(|key| own.take_number(key) as u32);
        let (file, clear) = (own.take_text("image"), own.take_text("transparentcolor"));
        let key = (Some(source.path_of(&file)).filter(|_| !file.is_empty())?, clear);
        if !self.read.contains_key(&key) {
            let colour = format!("#{}", key.1.trim_start_matches('#')).parse().ok();
            let png = read_file(&key.0)
                .and_then(|bytes| as_png(bytes, colour).map_err(|error| format!("{file} cannot be read: {error}")));
            let held = |name: &str| {
                let shelved = self.art.variants(Shelf::Tiles, name).first().map(|own| &*own.bytes);
                self.pictures.get(name).map(Vec::as_slice).or(shelved)
            };
            let is_free =
                |name: &String| held(name).is_none_or(|held| png.as_ref().is_ok_and(|(bytes, _)| held == bytes));
            let name = candidates(&key.0.file_stem().unwrap_or_default().to_string_lossy()).find(is_free)?;
            let (is_new, size) = (held(&name).is_none(), png.as_ref().ok().map(|(_, size)| *size));
            match png {
                Ok((bytes, _)) => self.pictures.extend(is_new.then(|| (name.clone(), bytes))),
                Err(cause) => self.notes.push(
                    source.note(None, format!("{cause}. A placeholder shows until a pack has tiles/{name}.png.")),
                ),
            }
            self.read.insert(key.clone(), (name, size));
        }
        self.read.get(&key).map(|(name, size)| (name.clone(), size.unwrap_or(given)))
    }

    /// Returns its name in the project.
    pub fn add_tileset(&mut self, source: &Source, mut own: Rest) -> String {
        let mut set = Tileset::default();
        let [width, height, margin, spacing, columns] =
            ["tilewidth", "tileheight", "margin", "spacing", "columns"].map(|key| own.take_number(key) as u16);
        (set.tile, set.margin, set.spacing) = ([width.max(1), height.max(1)], margin, spacing);
        let offset = table(own.take("tileoffset"));
        set.offset = ["x", "y"].map(|key| offset.number(key) as i32);
        if let Some((name, [width, _])) = self.take_picture(source, &mut own) {
            (set.picture, set.columns) =
                (name, super::tilesets::fitting(&set, width, 0).try_into().unwrap_or(u16::MAX));
            set.columns = if width == 0 { columns } else { set.columns }.max(1);
        }
        if own.get("tiles").is_some_and(Value::is_object) {
            self.notes.push(source.note(None, "What is said of single tiles is in a form older than Tiled 1.2, and is not kept. Save the file in a newer Tiled."));
        }
        let mut tiles = own.take_tables("tiles");
        for tile in &mut tiles {
            let number = (tile.number("id") as u32).to_string();
            let frames = Vec::from_iter(
                tile.take_tables("animation")
                    .iter()
                    .map(|own| ["tileid", "duration"].map(|key| own.number(key) as u32)),
            );
            set.animations.extend((!frames.is_empty()).then(|| (number.clone(), frames)));
            if let Some((picture, whole)) = self.take_picture(source, tile) {
                let [x, y, width, height] = ["x", "y", "width", "height"].map(|key| tile.take_number(key) as u32);
                set.parts.insert(
                    number,
                    Part {
                        picture,
                        corner: [x, y],
                        size: if width * height.min(1) > 0 { [width, height] } else { whole },
                    },
                );
            }
            // XML leaves out what is usual, and JSON may not.
            if let Some(Value::Object(shapes)) = tile.get_mut("objectgroup") {
                fill_in(
                    shapes,
                    json!({ "type": "objectgroup", "name": "", "x": 0, "y": 0, "opacity": 1, "visible": true }),
                );
                let objects = shapes.get_mut("objects").and_then(Value::as_array_mut).into_iter().flatten();
                objects.filter_map(Value::as_object_mut).for_each(super::objects::complete);
            }
        }
        tiles.retain(|tile| tile.len() > 1);
        own.retain(|key, _| !["firstgid", "tilecount", "type", "version", "tiledversion"].contains(&key.as_str()));
        own.extend((!tiles.is_empty()).then(|| ("tiles".into(), tiles.into())));
        set.tiled = own;
        let name = candidates(set.tiled.text("name"))
            .find(|name| self.tileset(name).is_none_or(|held| *held == set))
            .unwrap_or_default();
        if self.tileset(&name).is_none() {
            self.tilesets.insert(name.clone(), set);
        }
        name
    }
}
