//! Makes a map of Tiled's into one of ours.

use std::collections::HashMap;
use std::path::Path;

use cartouche_formats::map::tiling::{Holds, Rest, Stratum, Template, Tiling};
use cartouche_formats::map::{BLANK, Grid, LARGEST_SIDE, LayerId, Map, Sheet, Shifted, Tile};
use cartouche_formats::{Diagnostic, FilePath, Id};
use cartouche_runtime::art::{Art, VOID};
use serde_json::Value;

use super::shelf::{Stock, candidates};
use super::sources::{Fault, Source, offset};
use super::{Table, cells, objects, table};
use crate::operations::Imported;

/// All layers together may have this many cells.
const MOST_CELLS: usize = 1 << 28;

struct Importer<'a> {
    source: Source,
    stock: Stock<'a>,
    map: Map,
    tiling: Tiling,
    /// Each tileset's first global number, the highest first.
    firsts: Vec<(u32, String)>,
    /// The name that each template's file has been given.
    templates: HashMap<String, String>,
    cells: usize,
}

pub fn import(path: &Path, bytes: Vec<u8>, art: &Art) -> Result<Imported, Fault> {
    let mut notes: Vec<Diagnostic> = Vec::new();
    let (source, mut root) = Source::parse(path, bytes, &mut notes)?;
    let grid = grid_of(&mut root).map_err(|message| source.fault(None, message))?;
    let (first, [width, height]) = frame(&mut root);
    if [width, height].iter().any(|side| !(1..=LARGEST_SIDE.into()).contains(side)) {
        return Err(source.fault(
            None,
            format!(
                "The map is {width} × {height} cells. Its width and height must be numbers from 1 to {LARGEST_SIDE}."
            ),
        ));
    }
    if root.get("tilesets").is_some_and(|sets| sets.to_string().contains(".generated.png")) {
        notes.push(source.note(None, "This went out as a painted map, and comes back as tiles and objects: its land, heights and passability are only drawn."));
    }
    let mut tiling = Tiling::default();
    let [tile_width, tile_height, side] =
        ["tilewidth", "tileheight", "hexsidelength"].map(|key| root.take_number(key) as u16);
    (tiling.tile, tiling.side) = ([tile_width, tile_height], side);
    if tiling.tile.contains(&0) {
        return Err(source.fault(None, "The map does not say how wide and high its tiles are."));
    }
    // The lines that are shifted count from the map's own first cell.
    let mut map = Map::new(grid, 1, 1, 0).reframed(cartouche_formats::map::Cell::new(first[0] & 1, first[1] & 1), 1, 1);
    (map, tiling.first) = (Map::new(map.grid(), width as u32, height as u32, 0), first);
    map.fill(LayerId::GROUND, VOID);
    map.fill(LayerId::PASSABLE, "yes");
    let mut importer = Importer {
        source,
        stock: Stock::new(art, notes),
        map,
        tiling,
        firsts: Vec::new(),
        templates: HashMap::new(),
        cells: 0,
    };
    for mut set in root.take_tables("tilesets") {
        let (at, first) = (offset(&mut set), set.number("firstgid") as u32);
        let name = add_tileset(&mut importer.stock, &importer.source, set, at)?;
        importer.list(&name);
        importer.firsts.push((first, name));
    }
    importer.firsts.sort_by_key(|(first, _)| std::cmp::Reverse(*first));
    importer.layers(root.take_tables("layers"), None)?;
    root.retain(|key, _| !["type", "version", "tiledversion", "compressionlevel"].contains(&key.as_str()));
    let Importer { mut map, mut tiling, stock, .. } = importer;
    tiling.rest = root;
    map.tiling = Some(tiling.into());
    Ok(Imported { map, tilesets: stock.tilesets, pictures: stock.pictures, notes: stock.notes })
}

fn grid_of(root: &mut Rest) -> Result<Grid, String> {
    let shifted = if root.take_text("staggerindex") == "even" { Shifted::Even } else { Shifted::Odd };
    match (root.take_text("orientation").as_str(), root.take_text("staggeraxis").as_str()) {
        ("orthogonal", _) => Ok(Grid::Square),
        ("hexagonal", "x") => Ok(Grid::HexColumns(shifted)),
        ("hexagonal", _) => Ok(Grid::HexRows(shifted)),
        ("", _) => Err("This is not a map of Tiled's: it has no orientation.".into()),
        (other, _) => Err(format!("The map is {other}. Only orthogonal and hexagonal maps can be imported.")),
    }
}

/// The first cell and the size. Those of an infinite map are of what has been painted.
fn frame(root: &mut Rest) -> ([i32; 2], [i64; 2]) {
    fn chunks<'a>(own: &'a Rest, found: &mut Vec<&'a Rest>) {
        let tables =
            |key: &str| own.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object);
        found.extend(tables("chunks"));
        tables("layers").for_each(|layer| chunks(layer, found));
    }
    let (given, mut found) = (["width", "height"].map(|key| root.take_number(key) as i64), Vec::new());
    chunks(root, &mut found);
    let ends = [["x", "width"], ["y", "height"]].map(|[from, length]| {
        let starts = found.iter().map(|chunk| chunk.number(from) as i32);
        starts.min().zip(found.iter().map(|chunk| (chunk.number(from) + chunk.number(length)) as i32).max())
    });
    match ends {
        [Some(across), Some(down)] => {
            ([across.0, down.0], [across, down].map(|(from, to)| i64::from(to) - i64::from(from)))
        }
        _ if is_infinite(root) => ([0; 2], given.map(|side| side.clamp(1, LARGEST_SIDE.into()))),
        _ => ([0; 2], given),
    }
}

pub fn is_infinite(root: &Rest) -> bool {
    root.get("infinite").is_some_and(|own| own == true)
}

fn add_tileset(stock: &mut Stock<'_>, source: &Source, set: Rest, at: Option<usize>) -> Result<String, Fault> {
    Ok(match set.text("source") {
        "" => stock.add_tileset(source, set),
        file => {
            let (source, set) = source.follow(file, at, &mut stock.notes)?;
            stock.add_tileset(&source, set)
        }
    })
}

impl Importer<'_> {
    fn list(&mut self, tileset: &str) {
        if self.tiling.tilesets.iter().all(|own| own != tileset) {
            self.tiling.tilesets.push(tileset.into());
        }
    }

    fn note(&mut self, at: Option<usize>, message: String) {
        if self.stock.notes.iter().all(|own| own.message != message) {
            self.stock.notes.push(self.source.note(at, message));
        }
    }

    fn tile(&self, firsts: &[(u32, String)], number: u32, grid: Grid) -> Option<Tile> {
        let (first, name) = firsts.iter().find(|(first, _)| (1..=number & cells::NUMBER).contains(first))?;
        let [column, row] = self.stock.tileset(name)?.place((number & cells::NUMBER) - first)?;
        Some(cells::flipped(Tile { set: Some(name.as_str().into()), column, row, ..Tile::default() }, number, grid))
    }

    fn layers(&mut self, layers: Vec<Rest>, group: Option<&String>) -> Result<(), Fault> {
        for mut own in layers {
            let (at, name) = (offset(&mut own), own.text("name").to_owned());
            let holds = match own.take_text("type").as_str() {
                "tilelayer" => Holds::Tiles,
                "objectgroup" => Holds::Objects,
                "imagelayer" => Holds::Picture,
                "group" => Holds::Layers,
                other => {
                    self.note(at, format!("The layer “{name}” is of the type “{other}”, and is not kept."));
                    continue;
                }
            };
            let is_free = |key: &String| {
                crate::operations::check_layer_name(&self.map, key).is_ok()
                    && self.tiling.layers.iter().all(|own| own.key != *key)
            };
            let mut stratum = Stratum::new(&candidates(&name).take(1 << 16).find(is_free).unwrap_or_default(), holds);
            (stratum.group, stratum.hidden) = (group.cloned(), own.take("visible") == false);
            stratum.opacity = own.take("opacity").as_f64().unwrap_or(1.0);
            stratum.offset = ["offsetx", "offsety"].map(|key| own.take_number(key));
            let (key, inner) = (stratum.key.clone(), own.take_tables("layers"));
            match holds {
                Holds::Tiles => self.tiles(&key, &mut own, at)?,
                Holds::Objects => self.objects(&key, own.take_tables("objects"), at)?,
                Holds::Picture => {
                    stratum.picture = self.stock.take_picture(&self.source, &mut own).unwrap_or_default().0
                }
                Holds::Layers => {}
            }
            if holds == Holds::Picture && stratum.offset == [0.0; 2] {
                // Where Tiled kept it before version 0.15.
                stratum.offset = ["x", "y"].map(|key| own.number(key));
            }
            own.retain(|key, _| !["x", "y", "width", "height", "startx", "starty"].contains(&key.as_str()));
            stratum.rest = own;
            self.tiling.layers.push(stratum);
            self.layers(inner, Some(&key))?;
        }
        Ok(())
    }

    fn tiles(&mut self, key: &str, own: &mut Rest, at: Option<usize>) -> Result<(), Fault> {
        let (name, encoding, compression) =
            (own.text("name").to_owned(), own.take_text("encoding"), own.take_text("compression"));
        let fault = |source: &Source, cause: &str| source.fault(at, format!("The layer “{name}” {cause}."));
        let (width, height) = (self.map.width() as usize, self.map.height() as usize);
        let mut blocks = own.take_tables("chunks");
        if let Some(data) = Some(own.take("data")).filter(|data| {
            blocks.is_empty() && data.as_str().is_none_or(|text| !text.trim().is_empty()) && !data.is_null()
        }) {
            let mut whole = Rest::from_iter(["x", "y", "width", "height"].map(|key| (key.into(), own.take(key))));
            whole.insert("data".into(), data);
            blocks.push(whole);
        }
        let sizes = |block: &Rest| ["width", "height"].map(|key| (block.number(key) as usize).min(MOST_CELLS));
        self.cells += blocks
            .iter()
            .map(|block| sizes(block).iter().product::<usize>().min(MOST_CELLS + 1))
            .sum::<usize>()
            .max(width * height);
        if self.cells > MOST_CELLS {
            return Err(fault(&self.source, &format!("brings the map to more than {MOST_CELLS} cells in all")));
        }
        let (mut legend, mut indices) = (Legend::default(), vec![0_u16; width * height]);
        let mut lost = [0_usize; 2];
        for mut block in blocks {
            let [length, count] = sizes(&block);
            let numbers = cells::decode(block.take("data"), [&encoding, &compression], length * count)
                .map_err(|cause| fault(&self.source, &cause))?;
            let [left, top] = [("x", 0), ("y", 1)]
                .map(|(key, axis)| block.number(key) as i32 as i64 - i64::from(self.tiling.first[axis]));
            for (y, row) in (top..).zip(numbers.chunks(length.max(1))) {
                for (x, &number) in (left..).zip(row).filter(|(_, number)| **number & cells::NUMBER != 0) {
                    let index = legend.index(number, || self.tile(&self.firsts, number, self.map.grid()));
                    let index = index.ok_or_else(|| fault(&self.source, "has more than 65,535 different tiles"))?;
                    match (0..width as i64).contains(&x) && (0..height as i64).contains(&y) {
                        true => {
                            (indices[y as usize * width + x as usize], lost[0]) =
                                (index, lost[0] + usize::from(index == 0))
                        }
                        false => lost[1] += 1,
                    }
                }
            }
        }
        for (count, cause) in
            lost.into_iter().zip(["belong to no tileset", "lie outside the map"]).filter(|(count, _)| *count > 0)
        {
            self.note(at, format!("In the layer “{name}”, tiles that {cause} are not kept: {count} of them."));
        }
        let layer = self.map.add_layer(key, Some(Sheet::new("", self.tiling.tile)));
        self.map.replace_cells(layer, &Vec::from_iter(legend.values), &indices);
        Ok(())
    }

    fn objects(&mut self, key: &str, all: Vec<Rest>, at: Option<usize>) -> Result<(), Fault> {
        for (order, mut own) in (0..).zip(all) {
            let (number, file) = (own.take_number("gid") as u32, own.take_text("template"));
            let mut tile = self.tile(&self.firsts, number, Grid::Square);
            if number != 0 && tile.is_none() {
                self.note(
                    at,
                    format!(
                        "Objects show the tile {}, which belongs to no tileset. They are kept without it.",
                        number & cells::NUMBER
                    ),
                );
            }
            if !file.is_empty() {
                let name = self.template(&file, at)?;
                let template = &self.tiling.templates[&name];
                tile = tile.or(template.tile.as_ref().and_then(|own| own.parse().ok()));
                objects::inherit(&mut own, template.rest.clone());
                own.insert("template".into(), name.into());
            }
            let set = tile.as_ref().and_then(|tile| self.stock.tileset(tile.set.as_ref()?));
            let entity =
                objects::entity(own, (key, order), tile.zip(set), (&self.tiling, self.map.grid()), self.stock.art);
            // One that went out from here gets its id back, by which others refer to it. A copy made in Tiled does not.
            let is_plain =
                |id: &&str| !id.is_empty() && id.chars().all(|own| own.is_ascii_alphanumeric() || "_-".contains(own));
            let id =
                entity.text("cartouche-id").filter(is_plain).map(Id::from).filter(|id| self.map.entity(id).is_none());
            self.map.replace_entity(&id.unwrap_or_else(Id::random), Some(entity));
        }
        Ok(())
    }

    /// Returns its name.
    fn template(&mut self, file: &str, at: Option<usize>) -> Result<String, Fault> {
        if !self.templates.contains_key(file) {
            let (source, mut root) = self.source.follow(file, at, &mut self.stock.notes)?;
            let (set, mut object, mut tile) = (table(root.take("tileset")), table(root.take("object")), None);
            if !set.is_empty() {
                let firsts = [(set.number("firstgid") as u32, add_tileset(&mut self.stock, &source, set, None)?)];
                self.list(&firsts[0].1);
                tile = self.tile(&firsts, object.take_number("gid") as u32, Grid::Square);
            }
            let (path, mut template) = (FilePath::new(file), Template::default());
            let extension = if path.has_extension("tj") || path.has_extension("json") { "tj" } else { "tx" };
            let mut names = candidates(path.stem()).map(|name| format!("{name}.{extension}"));
            let name = names.find(|name| !self.tiling.templates.contains_key(name)).unwrap_or_default();
            object.shift_remove("class").into_iter().for_each(|class| _ = object.insert("type".into(), class));
            (template.tile, template.rest) = (tile.map(|own| own.to_string()), object);
            self.tiling.templates.insert(name.clone(), template);
            self.templates.insert(file.into(), name);
        }
        Ok(self.templates[file].clone())
    }
}

/// The values of one layer's cells.
struct Legend {
    values: indexmap::IndexSet<String>,
    /// By global number: low ones in a list, since they are nearly all.
    low: Vec<Option<u16>>,
    high: HashMap<u32, Option<u16>>,
}

impl Default for Legend {
    fn default() -> Self {
        Self { values: [BLANK.into()].into(), low: vec![None; 1 << 16], high: HashMap::new() }
    }
}

impl Legend {
    /// `None` when it is full.
    #[inline]
    fn index(&mut self, number: u32, tile: impl FnOnce() -> Option<Tile>) -> Option<u16> {
        self.low.get(number as usize).copied().flatten().or_else(|| self.add(number, tile))
    }

    #[cold]
    fn add(&mut self, number: u32, tile: impl FnOnce() -> Option<Tile>) -> Option<u16> {
        let slot = self.low.get_mut(number as usize).unwrap_or_else(|| self.high.entry(number).or_default());
        if slot.is_none() {
            *slot = tile().map_or(0, |tile| self.values.insert_full(tile.to_string()).0).try_into().ok();
        }
        *slot
    }
}
