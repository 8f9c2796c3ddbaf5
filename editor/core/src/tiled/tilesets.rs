//! The tilesets of a map that is going out, with their pictures and their global numbers.

use std::collections::HashMap;

use cartouche_formats::map::tiling::Rest;
use cartouche_formats::map::{Sheet, Tile};
use cartouche_formats::pack::Tileset;
use cartouche_runtime::art::{Art, Picture, Shelf};
use cartouche_runtime::render;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Table, fill_in, table};
use crate::export::{Files, png};

/// How many tiles fit along an axis of a picture.
pub fn fitting(set: &Tileset, pixels: u32, axis: usize) -> u32 {
    let (margin, spacing) = (u32::from(set.margin), u32::from(set.spacing));
    pixels.saturating_add(spacing).saturating_sub(margin) / (u32::from(set.tile[axis]) + spacing).max(1)
}

/// As PNG, with its size.
pub fn picture_file(picture: &Picture) -> Option<(Vec<u8>, [u32; 2])> {
    let mut image = render::rasterise(picture, None).ok()?;
    if picture.file.has_extension("png") {
        return Some((picture.bytes.to_vec(), image.dimensions().into()));
    }
    for pixel in image.pixels_mut().filter(|pixel| pixel[3] > 0) {
        let alpha = u16::from(pixel[3]);
        pixel.0[..3].iter_mut().for_each(|channel| *channel = (u16::from(*channel) * 255 / alpha).min(255) as u8);
    }
    let size = image.dimensions().into();
    Some((png(image), size))
}

pub struct Tilesets<'a> {
    pub art: &'a Art,
    /// Beside the map, for the pictures.
    pub folder: String,
    pub files: Files,
    pub written: Vec<Value>,
    /// The size of each picture that has been asked for.
    sizes: HashMap<String, [u32; 2]>,
    /// Each with its first global number, and the columns that its picture has now.
    numbered: IndexMap<String, (Tileset, u32, u32)>,
    next: u32,
}

impl<'a> Tilesets<'a> {
    pub fn new(art: &'a Art, folder: String) -> Self {
        Self {
            art,
            folder,
            files: Files::new(),
            written: Vec::new(),
            sizes: HashMap::new(),
            numbered: IndexMap::new(),
            next: 1,
        }
    }

    /// The keys that name a picture of the `tiles` shelf.
    pub fn picture(&mut self, name: &str) -> Rest {
        let file = format!("{}/{}.png", self.folder, crate::operations::slug(name));
        let size = *self.sizes.entry(name.into()).or_insert_with(|| {
            let (bytes, size) = self.art.variants(Shelf::Tiles, name).first().and_then(picture_file).unzip();
            self.files.extend(bytes.map(|bytes| (file.clone(), bytes)));
            size.unwrap_or_default()
        });
        table(json!({ "image": file, "imagewidth": size[0], "imageheight": size[1] }))
    }

    /// Adds a tileset with room for so many tiles, and returns its first global number.
    pub fn push(&mut self, own: Rest, room: u32) -> u32 {
        let mut whole = table(json!({ "firstgid": self.next }));
        whole.extend(own);
        fill_in(&mut whole, json!({ "margin": 0, "spacing": 0, "columns": 0 }));
        self.written.push(whole.into());
        let next = self.next.saturating_add(room.max(1));
        std::mem::replace(&mut self.next, next)
    }

    /// Moves a tile's tileset out of the map, into the folder. Returns its first global number, and its file's name.
    pub fn set_apart(&mut self, tile: &Tile) -> Option<(u32, String)> {
        let (name, (_, first, _)) = self.numbered.get_key_value(tile.set.as_deref()?)?;
        let (file, prefix) = (format!("{}.tsx", crate::operations::slug(name)), format!("{}/", self.folder));
        let held = self.written.iter_mut().find(|own| own["firstgid"] == *first)?;
        let mut own = table(std::mem::replace(held, json!({ "firstgid": first, "source": format!("{prefix}{file}") })));
        if !own.contains_key("source") {
            let beside = |own: &mut Rest| {
                let image = own.text("image").strip_prefix(&prefix).map(Value::from);
                own.extend(image.map(|image| ("image".into(), image)));
            };
            own.take("firstgid");
            beside(&mut own);
            own.get_mut("tiles")
                .and_then(Value::as_array_mut)
                .into_iter()
                .flatten()
                .filter_map(Value::as_object_mut)
                .for_each(beside);
            self.files.insert(format!("{prefix}{file}"), super::tmx::print("tileset", &own, &[]).into());
        }
        Some((*first, file))
    }

    /// What a tile's tileset is known by here.
    pub fn key(tile: &Tile, sheet: Option<&Sheet>) -> String {
        tile.set.as_deref().map_or_else(|| format!("{sheet:?}"), String::from)
    }

    /// `highest` is the last row, and the last column, that the map uses: they may lie outside the picture.
    pub fn add(&mut self, key: &str, sheet: Option<&Sheet>, highest: [u16; 2], cell: [u16; 2]) {
        let of_sheet = |sheet: &Sheet| {
            let mut set = Tileset::default();
            (set.picture, set.tile, set.margin, set.spacing) =
                (sheet.picture.clone(), sheet.tile, sheet.margin, sheet.spacing);
            set.tiled.insert("name".into(), sheet.picture.clone().into());
            set.tiled.extend((sheet.tile != cell).then(|| ("tilerendersize".into(), "grid".into())));
            set
        };
        let Some(set) = self.art.definitions().tilesets.get(key).cloned().or(sheet.map(of_sheet)) else { return };
        let mut own = set.tiled.clone();
        fill_in(
            &mut own,
            json!({ "name": key, "tilewidth": set.tile[0], "tileheight": set.tile[1], "margin": set.margin, "spacing": set.spacing }),
        );
        own.extend(
            (set.offset != [0; 2]).then(|| ("tileoffset".into(), json!({ "x": set.offset[0], "y": set.offset[1] }))),
        );
        let (mut columns, mut count) = (1 << 16, set.parts.len() as u32);
        if set.sheet().is_some() {
            own.extend(self.picture(&set.picture));
            let [width, height] = ["imagewidth", "imageheight"].map(|key| own.number(key) as u32);
            columns = if width == 0 { set.columns.into() } else { fitting(&set, width, 0) }.max(1);
            count = columns * fitting(&set, height, 1);
            own.insert("columns".into(), columns.into());
        }
        let renumbered =
            |old: u32| set.place(old).map_or(old, |[column, row]| u32::from(row) * columns + u32::from(column));
        let mut tiles: std::collections::BTreeMap<u32, Rest> =
            own.take_tables("tiles").into_iter().map(|tile| (tile.number("id") as u32, tile)).collect();
        for (number, part) in set.parts.iter().filter_map(|(number, part)| Some((number.parse().ok()?, part))) {
            let (tile, picture) = (tiles.entry(number).or_default(), self.picture(&part.picture));
            if part.corner != [0; 2] || part.size != ["imagewidth", "imageheight"].map(|key| picture.number(key) as u32)
            {
                tile.extend(table(
                    json!({ "x": part.corner[0], "y": part.corner[1], "width": part.size[0], "height": part.size[1] }),
                ));
            }
            tile.extend(picture);
        }
        for (number, frames) in
            set.animations.iter().filter_map(|(number, frames)| Some((number.parse().ok()?, frames)))
        {
            let frames = frames.iter().map(|&[frame, time]| json!({ "tileid": renumbered(frame), "duration": time }));
            tiles.entry(number).or_default().insert("animation".into(), frames.collect());
        }
        let wang_sets = own.get_mut("wangsets").and_then(Value::as_array_mut).into_iter().flatten();
        for tile in wang_sets
            .filter_map(|set| set.get_mut("wangtiles")?.as_array_mut())
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            tile.insert("tileid".into(), renumbered(tile.number("tileid") as u32).into());
        }
        let last = tiles
            .keys()
            .map(|&own| renumbered(own))
            .chain([u32::from(highest[1]) * columns + u32::from(highest[0]).min(columns - 1)])
            .max();
        let tiles = tiles.into_iter().map(|(number, mut tile)| {
            tile.insert("id".into(), renumbered(number).into());
            tile
        });
        own.extend(
            Some(Vec::from_iter(tiles)).filter(|tiles| !tiles.is_empty()).map(|tiles| ("tiles".into(), tiles.into())),
        );
        own.insert("tilecount".into(), count.into());
        let first = self.push(own, count.max(last.unwrap_or(0).saturating_add(1)));
        self.numbered.insert(key.into(), (set, first, columns));
    }

    pub fn definition(&self, tile: &Tile) -> Option<&Tileset> {
        Some(&self.numbered.get(tile.set.as_deref()?)?.0)
    }

    /// Without its flips. `None` if no pack has its tileset, or its picture has lost its column.
    pub fn number(&self, tile: &Tile, sheet: Option<&Sheet>) -> Option<u32> {
        let (_, first, columns) =
            self.numbered.get(&Self::key(tile, sheet)).filter(|(.., columns)| u32::from(tile.column) < *columns)?;
        first
            .checked_add(u32::from(tile.row) * columns + u32::from(tile.column))
            .filter(|own| *own <= super::cells::NUMBER)
    }
}
