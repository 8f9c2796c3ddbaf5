//! Makes one of our maps into one of Tiled's.

use std::collections::HashSet;

use cartouche_formats::map::tiling::{Holds, Rest, Stratum, Tiling};
use cartouche_formats::map::{Grid, Layer, Map, Sheet, Shifted, Tile};
use cartouche_runtime::world::Build;
use glam::DVec2;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::cells::{self, Block};
use super::import::is_infinite;
use super::tilesets::Tilesets;
use super::{Table, fill_in, number, objects, table, tmx};
use crate::export::{Export, Files};

/// The side of a chunk of an infinite map.
const CHUNK: i64 = 16;

pub(super) struct Exporter<'a> {
    pub build: &'a Build,
    pub map: &'a Map,
    pub tiling: Tiling,
    pub tilesets: Tilesets<'a>,
    /// A finite map begins at its first cell, wherever that was when it came in.
    pub shift: DVec2,
    blocks: Vec<Block>,
    notes: Vec<String>,
}

/// The map as `STEM.tmx` or `STEM.tmj`, and its pictures in `STEM_tiles`.
pub fn export(build: &Build, map: &Map, file: &str, is_json: bool) -> Export {
    let tiling = map.tiling.as_deref().cloned().unwrap_or_else(|| own_tiling(map));
    let first = DVec2::from(tiling.first.map(f64::from));
    let shift = if is_infinite(&tiling.rest) { DVec2::ZERO } else { first * tiling.pitch(map.grid()) };
    let tilesets = Tilesets::new(&build.art, format!("{}_tiles", file.rsplit_once('.').map_or(file, |(stem, _)| stem)));
    let mut exporter = Exporter { build, map, tiling, tilesets, shift, blocks: Vec::new(), notes: Vec::new() };
    let root = exporter.root();
    let text = if is_json {
        let mut text = String::new();
        print_json(&mut text, &root.into(), &exporter.blocks, 0);
        text + "\n"
    } else {
        tmx::print("map", &root, &exporter.blocks)
    };
    let mut files: Files = exporter.tilesets.files;
    files.insert(file.into(), text.into());
    Export { files, notes: exporter.notes }
}

/// The measures of a map that was painted here: those of its first sheet, if it has one.
fn own_tiling(map: &Map) -> Tiling {
    let (mut tiling, sheet) = (Tiling::default(), map.layers().find_map(|(_, layer)| Some(layer.sheet()?.tile)));
    let even = |usual: [u16; 2]| sheet.map_or(usual, |tile| tile.map(|side| (side & !1).max(4)));
    tiling.tile = match map.grid() {
        Grid::Square => sheet.unwrap_or([64; 2]),
        Grid::HexRows(_) => even([56, 64]),
        Grid::HexColumns(_) => even([64, 56]),
    };
    tiling.side = tiling.tile[usize::from(matches!(map.grid(), Grid::HexRows(_)))] / 4 * 2;
    tiling
}

/// A layer's `data` is an index into `blocks`. Only layers are given lines of their own.
fn print_json(out: &mut String, value: &Value, blocks: &[Block], depth: usize) {
    let Value::Object(own) = value else { return *out += &value.to_string() };
    for (index, (key, value)) in own.iter().enumerate() {
        *out += &format!("{}\n{:depth$} {}: ", if index == 0 { "{" } else { "," }, "", json!(key));
        match (key.as_str(), value) {
            ("data", Value::Number(index))
                if let Some(block) = index.as_u64().and_then(|own| blocks.get(own as usize)) =>
            {
                out.push('[');
                block.print(out);
                out.push(']');
            }
            ("layers" | "chunks", Value::Array(items)) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.extend((index > 0).then_some(','));
                    print_json(out, item, blocks, depth + 1);
                }
                out.push(']');
            }
            _ => *out += &value.to_string(),
        }
    }
    *out += if own.is_empty() { "{}" } else { "}" };
}

/// Gives an id to each table that has none or shares one, and returns the next that is free.
fn identify(mut tables: Vec<&mut Rest>, next: f64) -> u64 {
    let mut next = tables
        .iter()
        .map(|own| own.number("id") as u32)
        .fold(next as u32, |next, id| next.max(id.saturating_add(1)))
        .max(1)
        .into();
    let mut taken: HashSet<u32> = [0].into();
    for own in tables.iter_mut().filter(|own| !taken.insert(own.number("id") as u32)) {
        own.insert("id".into(), json!(next));
        next += 1;
    }
    next
}

impl Exporter<'_> {
    fn root(&mut self) -> Rest {
        let (map, infinite) = (self.map, is_infinite(&self.tiling.rest));
        self.number_tiles();
        let (below, above) = self.scenery();
        let strata = map.strata();
        let mut layers = Vec::from_iter(below.into_iter().map(|own| (None, String::new(), own)));
        layers.extend(strata.iter().map(|stratum| (stratum.group.clone(), stratum.key.clone(), self.layer(stratum))));
        let strays = self.objects(|key| strata.iter().all(|own| own.key != key || own.holds != Holds::Objects));
        let strays =
            (!strays.is_empty()).then(|| table(json!({ "type": "objectgroup", "name": "objects", "objects": strays })));
        layers.extend(strays.into_iter().chain(above).map(|own| (None, String::new(), own)));

        let mut root = table(json!({
            "type": "map", "version": "1.10", "orientation": if map.grid() == Grid::Square { "orthogonal" } else { "hexagonal" },
            "width": map.width(), "height": map.height(), "tilewidth": self.tiling.tile[0], "tileheight": self.tiling.tile[1],
        }));
        if let Grid::HexRows(shifted) | Grid::HexColumns(shifted) = map.grid() {
            let axis = usize::from(matches!(map.grid(), Grid::HexRows(_)));
            let is_even = (shifted == Shifted::Even) != (infinite && self.tiling.first[axis] & 1 == 1);
            let (axis, index) = (["x", "y"][axis], if is_even { "even" } else { "odd" });
            root.extend(table(
                json!({ "hexsidelength": self.tiling.side, "staggeraxis": axis, "staggerindex": index }),
            ));
        }
        fill_in(&mut root, self.tiling.rest.clone().into());
        fill_in(&mut root, json!({ "renderorder": "right-down", "infinite": false }));
        for (.., layer) in &mut layers {
            fill_in(layer, json!({ "name": "", "x": 0, "y": 0, "opacity": 1, "visible": true }));
            layer.extend(
                (layer.text("type") == "objectgroup" && !layer.contains_key("draworder"))
                    .then(|| ("draworder".into(), "topdown".into())),
            );
        }
        let objects = layers.iter_mut().filter_map(|(.., layer)| layer.get_mut("objects")?.as_array_mut()).flatten();
        let next = identify(objects.filter_map(Value::as_object_mut).collect(), root.number("nextobjectid"));
        root.insert("nextobjectid".into(), next.into());
        let next = identify(layers.iter_mut().map(|(.., layer)| layer).collect(), root.number("nextlayerid"));
        root.insert("nextlayerid".into(), next.into());
        self.write_templates();
        root.insert("tilesets".into(), std::mem::take(&mut self.tilesets.written).into());
        let mut top: Vec<Value> = Vec::new();
        while let Some((group, _, layer)) = layers.pop() {
            let around = layers.iter_mut().rfind(|(_, key, _)| Some(key) == group.as_ref());
            around
                .and_then(|(.., own)| own.get_mut("layers")?.as_array_mut())
                .unwrap_or(&mut top)
                .insert(0, layer.into());
        }
        root.insert("layers".into(), top.into());
        root
    }

    /// Adds the tilesets that the map came with, and then any others that it uses.
    fn number_tiles(&mut self) {
        let mut used: IndexMap<String, (Option<&Sheet>, [u16; 2])> =
            self.tiling.tilesets.iter().map(|name| (name.clone(), (None, [0; 2]))).collect();
        let sheeted = self.map.layers().filter(|(_, layer)| layer.sheet().is_some());
        let in_cells = sheeted.flat_map(|(_, layer)| layer.legend().map(move |value| (&**value, layer.sheet())));
        let in_objects =
            self.map.entities().filter_map(|(_, entity)| Some((entity.object.as_ref()?.tile.as_deref()?, None)));
        for (tile, sheet) in
            in_cells.chain(in_objects).filter_map(|(value, sheet)| Some((value.parse::<Tile>().ok()?, sheet)))
        {
            let (_, highest) =
                used.entry(Tilesets::key(&tile, sheet)).or_insert((sheet.filter(|_| tile.set.is_none()), [0; 2]));
            *highest = [highest[0].max(tile.column), highest[1].max(tile.row)];
        }
        used.into_iter().for_each(|(key, (sheet, highest))| self.tilesets.add(&key, sheet, highest, self.tiling.tile));
    }

    fn layer(&mut self, stratum: &Stratum) -> Rest {
        let mut own =
            table(json!({ "name": stratum.name(), "opacity": number(stratum.opacity), "visible": !stratum.hidden }));
        let offset =
            DVec2::from(stratum.offset) - if stratum.holds == Holds::Picture { self.shift } else { DVec2::ZERO };
        own.extend(
            table(json!({ "offsetx": number(offset.x), "offsety": number(offset.y) }))
                .into_iter()
                .filter(|_| offset != DVec2::ZERO),
        );
        own.extend(match stratum.holds {
            Holds::Tiles => {
                self.map.find_layer(&stratum.key).map(|layer| self.tiles(self.map.layer(layer))).unwrap_or_default()
            }
            Holds::Objects => {
                table(json!({ "type": "objectgroup", "objects": self.objects(|key| key == stratum.key) }))
            }
            Holds::Picture if stratum.picture.is_empty() => table(json!({ "type": "imagelayer", "image": "" })),
            Holds::Picture => self
                .tilesets
                .picture(&stratum.picture)
                .into_iter()
                .chain([("type".into(), "imagelayer".into())])
                .collect(),
            Holds::Layers => table(json!({ "type": "group", "layers": [] })),
        });
        fill_in(&mut own, stratum.rest.clone().into());
        own
    }

    fn tiles(&mut self, layer: &Layer) -> Rest {
        let number = |value: &str| {
            let Ok(tile) = value.parse::<Tile>() else { return Some(0) };
            Some(self.tilesets.number(&tile, layer.sheet())? | cells::flips(&tile, self.map.grid()))
        };
        let (known, mut lost) = (Vec::from_iter(layer.legend().map(|value| number(value))), 0);
        let mut numbers: Vec<u32> = Vec::with_capacity(self.map.width() as usize * self.map.height() as usize);
        for run in (0..self.map.height() as usize).flat_map(|y| layer.runs(y)) {
            numbers.extend(run.iter().map(|&index| {
                known[usize::from(index)].unwrap_or_else(|| {
                    lost += 1;
                    0
                })
            }));
        }
        self.notes.extend((lost > 0).then(|| {
            format!(
                "In the layer “{}”, {lost} tiles are of no tileset that the project has, and are left out.",
                layer.name()
            )
        }));
        self.tile_layer(numbers)
    }

    /// `numbers` has one for each cell of the map.
    pub fn tile_layer(&mut self, numbers: Vec<u32>) -> Rest {
        let [width, height] = [self.map.width(), self.map.height()].map(i64::from);
        let mut own = table(json!({ "type": "tilelayer", "width": width, "height": height }));
        if !is_infinite(&self.tiling.rest) {
            own.insert("data".into(), self.blocks.len().into());
            self.blocks.push(Block { width: width as usize, numbers });
            return own;
        }
        let ([left, top], mut chunks) = (self.tiling.first.map(i64::from), Vec::new());
        let corners = |from: i64, length: i64| (from - from.rem_euclid(CHUNK)..from + length).step_by(CHUNK as usize);
        for (x, y) in corners(top, height).flat_map(|y| corners(left, width).map(move |x| (x, y))) {
            let at = |index: i64| {
                let (x, y) = (x - left + index % CHUNK, y - top + index / CHUNK);
                if (0..width).contains(&x) && (0..height).contains(&y) { numbers[(y * width + x) as usize] } else { 0 }
            };
            let block = Block { width: CHUNK as usize, numbers: (0..CHUNK * CHUNK).map(at).collect() };
            if block.numbers.iter().any(|own| *own != 0) {
                chunks.push(json!({ "x": x, "y": y, "width": CHUNK, "height": CHUNK, "data": self.blocks.len() }));
                self.blocks.push(block);
            }
        }
        own.extend(table(json!({ "startx": left, "starty": top, "chunks": chunks })));
        own
    }

    /// The entities that came from Tiled, in the layers whose keys are wanted.
    fn objects(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Rest> {
        let all = self.map.entities().filter_map(|(_, entity)| Some((entity, entity.object.as_deref()?)));
        let mut all = Vec::from_iter(all.filter(|(_, object)| is_wanted(&object.layer)));
        all.sort_by_key(|(entity, object)| (object.order, entity.cell));
        let written = all.into_iter().map(|(entity, object)| {
            let (mut own, tile) = (objects::described(entity), objects::shown_tile(entity, object));
            let set = tile.as_ref().and_then(|tile| self.tilesets.definition(tile));
            own.extend(objects::placed(entity, object, set, (&self.tiling, self.map.grid()), self.shift));
            own.extend(tile.and_then(|tile| {
                Some(("gid".into(), (self.tilesets.number(&tile, None)? | cells::flips(&tile, Grid::Square)).into()))
            }));
            self.lean_on_template(&mut own);
            own
        });
        written.collect()
    }
}
