//! Reads a map's file, as far as it goes.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;
use toml_parser::lexer::TokenKind;

use super::layer::STANDARD;
use super::tiling::{Object, Tiling};
use super::{Cell, Entity, Facing, Grid, LARGEST_SIDE, Layer, LayerId, Map, Sheet, Shifted, UNREADABLE, row, write};
use crate::settings::read_toml;
use crate::{Diagnostic, FilePath, Id, LineIndex, Position, Span, Value};

/// The file that a map came from.
#[derive(Debug)]
pub(super) struct Origin {
    pub text: String,
    pub map: Map,
    pub rows: HashMap<(LayerId, i32), Position>,
    pub entities: HashMap<Id, Position>,
}

impl Origin {
    /// What people wrote in the file for themselves.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        let tokens = toml_parser::Source::new(&self.text).lex();
        tokens
            .filter(|token| token.kind() == TokenKind::Comment)
            .map(|token| self.text[token.span().start()..token.span().end()].trim_end())
            .filter(|comment| comment.strip_prefix(write::ROW_MARK).is_none_or(|row| row.parse::<u32>().is_err()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MapFile<'a> {
    #[serde(rename = "format")]
    _format: u32,
    grid: GridName,
    shifted: Shifted,
    width: Option<Spanned<u32>>,
    height: Option<Spanned<u32>>,
    seed: u32,
    hour: Option<Spanned<f32>>,
    weather: Option<String>,
    music: Option<String>,
    sight: Option<u8>,
    battle: Option<super::Arena>,
    room: Option<Arc<super::room::Room>>,
    level: Option<Arc<super::room::Level>>,
    tiled: Option<Arc<Tiling>>,
    sheets: IndexMap<String, Spanned<Sheet>>,
    #[serde(borrow)]
    layers: IndexMap<String, Spanned<Vec<Spanned<RowText<'a>>>>>,
    entities: BTreeMap<String, Spanned<EntityLine>>,
}

/// Serde borrows only where a `Cow` is a field of its own.
#[derive(Deserialize)]
#[serde(transparent)]
struct RowText<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum GridName {
    #[default]
    Square,
    HexRows,
    HexColumns,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EntityLine {
    kind: String,
    x: i16,
    y: i16,
    #[serde(default)]
    facing: Facing,
    #[serde(default)]
    offset: [f32; 2],
    size: Option<f32>,
    #[serde(default)]
    rotation: f32,
    variant: Option<u32>,
    #[serde(default)]
    fields: BTreeMap<String, Value>,
    object: Option<Arc<Object>>,
}

/// The side of the placeholder for a map whose size is lost.
const UNKNOWN_SIDE: usize = 8;

impl Map {
    /// Cells that the text does not give hold [`UNREADABLE`].
    pub fn read(file: &FilePath, text: String) -> (Self, Vec<Diagnostic>) {
        let (source, mut diagnostics): (MapFile<'_>, _) = read_toml(file, &text);
        let lines = LineIndex::new(&text);
        let is_valid_toml = diagnostics.is_empty();
        // What follows from a fault in the TOML would only bury its cause.
        let mut damaged = |span: Span, message: String| {
            if is_valid_toml {
                diagnostics.push(Diagnostic::error(file, "damaged-map", message).at(&text, &lines, span));
            }
        };

        let first_layer = source.layers.values().next().map(Spanned::get_ref);
        let first_row = first_layer.and_then(|rows| rows.first()?.get_ref().0.split_whitespace().next());
        let mut side = |name: &str, given: &Option<Spanned<u32>>, seen: Option<usize>| match given {
            Some(side) if (1..=LARGEST_SIDE).contains(side.get_ref()) => *side.get_ref(),
            _ => {
                let span = given.as_ref().map_or(0..0, Spanned::span);
                damaged(span, format!("A map needs a {name} from 1 to {LARGEST_SIDE}."));
                seen.unwrap_or(UNKNOWN_SIDE) as u32
            }
        };
        let width = side("width", &source.width, first_row.map(|row| row.chars().count()));
        let height = side("height", &source.height, first_layer.map(Vec::len));
        let grid = match source.grid {
            GridName::Square => Grid::Square,
            GridName::HexRows => Grid::HexRows(source.shifted),
            GridName::HexColumns => Grid::HexColumns(source.shifted),
        };
        let mut map = Self::new(grid, width, height, source.seed);
        let (width, height) = (map.width as usize, map.height as usize);
        map.sky.weather = source.weather.as_deref().map(Into::into);
        (map.battle, map.tiling) = (source.battle, source.tiled);
        (map.room, map.level) = (source.room, source.level);
        (map.music, map.sight) = (source.music.as_deref().map(Into::into), source.sight);
        match source.hour {
            Some(hour) if (0.0..=24.0).contains(hour.get_ref()) => map.sky.hour = hour.into_inner(),
            Some(hour) => damaged(hour.span(), "The hour must be from 0 to 24.".into()),
            None => {}
        }
        for (name, sheet) in &source.sheets {
            if !source.layers.contains_key(name) || map.find_layer(name).is_some() {
                damaged(sheet.span(), format!("The map has no layer of its own called “{name}” to take this sheet."));
            } else if sheet.get_ref().tile.contains(&0) {
                damaged(sheet.span(), "A tile must be at least one pixel wide and high.".into());
            }
        }

        for (index, (name, _)) in STANDARD.iter().enumerate().take(write::ALWAYS_WRITTEN) {
            if !source.layers.contains_key(*name) {
                damaged(text.len()..text.len(), format!("The map has no {name} layer. The file may be cut short."));
                map.fill(LayerId(index), UNREADABLE);
            }
        }
        let mut row_positions: HashMap<(LayerId, i32), Position> = HashMap::new();
        for (name, rows) in &source.layers {
            let sheet = source.sheets.get(name).map(|sheet| sheet.get_ref().clone());
            let mut layer = Layer::filled(name, UNREADABLE, map.width, map.height).with_sheet(sheet);
            let index = map.layers.iter().position(|layer| layer.name() == name).unwrap_or(map.layers.len());
            let count = rows.get_ref().len();
            if count != height {
                damaged(rows.span(), format!("The {name} layer has {count} rows, and the map is {height} high."));
            }
            let (mut is_first_fault, mut reader) = (true, row::Reader::default());
            for (y, line) in rows.get_ref().iter().enumerate().take(height) {
                row_positions.insert((LayerId(index), y as i32), lines.position(&text, line.span().start));
                if let Some((x, fault)) = reader.read(&mut layer, y, width, &line.get_ref().0)
                    && std::mem::take(&mut is_first_fault)
                {
                    let at = text.floor_char_boundary(line.span().start + 1 + x);
                    damaged(at..at, format!("Row {y} of the {name} layer is damaged: {fault}."));
                }
            }
            map.layers.splice(index..(index + 1).min(map.layers.len()), [layer]);
        }

        let mut entity_positions: HashMap<Id, Position> = HashMap::new();
        for (id, line) in source.entities {
            let id = Id::from(id.as_str());
            entity_positions.insert(id.clone(), lines.position(&text, line.span().start));
            let span = line.span();
            let EntityLine { kind, x, y, facing, offset, size, rotation, variant, fields, object } = line.into_inner();
            let (plain, size) = (
                Entity { facing, variant, fields, object, ..Entity::new(&kind, Cell::new(x.into(), y.into())) },
                size.unwrap_or(1.0),
            );
            let is_sound =
                offset.iter().all(|part| part.abs() <= 1.0) && size > 0.0 && size <= 100.0 && rotation.is_finite();
            if !is_sound {
                damaged(span, "An entity's offset must be within one cell, its size above 0 and at most 100, and its rotation a number.".into());
            }
            map.replace_entity(
                &id,
                Some(if is_sound { Entity { offset: offset.into(), size, rotation, ..plain } } else { plain }),
            );
        }
        let origin = Origin { text, map: map.clone(), rows: row_positions, entities: entity_positions };
        map.origin = Some(Arc::new(origin));
        (map, diagnostics)
    }
}
