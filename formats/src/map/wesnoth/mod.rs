//! Imports the `.map` files of The Battle for Wesnoth.

mod terrain;

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::{Cell, Entity, Grid, LARGEST_SIDE, LayerId, Map, Shifted};
use crate::{Diagnostic, FilePath, Id, LineIndex, Span, disk};
use terrain::Terrain;

/// One cell of the file: `[location ]Base[^Overlay]`.
struct Code<'a> {
    location: Option<&'a str>,
    terrain: &'a str,
    span: Span,
}

/// Every cell, border included, with a warning for each code that had to be guessed.
pub fn import(file: &FilePath, bytes: &[u8]) -> Result<(Map, Vec<Diagnostic>), Box<Diagnostic>> {
    let (text, problem) = disk::decode(file, bytes);
    if let Some(problem) = problem {
        return Err(problem.into());
    }
    let lines = LineIndex::new(&text);
    let rows = read_rows(&text, &lines)
        .map_err(|(span, message)| Diagnostic::error(file, "wesnoth-map", message).at(&text, &lines, span))?;

    // The seed and the ids follow the cells, so that the same map imports to the same bytes.
    let codes = rows.iter().flatten().flat_map(|code| code.terrain.bytes());
    let seed = codes.fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    let mut random = fastrand::Rng::with_seed(seed.into());
    let mut map = Map::new(Grid::HexColumns(Shifted::Even), rows[0].len() as u32, rows.len() as u32, seed);
    let mut biomes: Vec<Option<&'static str>> = Vec::new();
    let mut guesses: IndexMap<&str, (Span, String, usize)> = IndexMap::new();
    for (cell, code) in map.cells().zip(rows.iter().flatten()) {
        let terrain = Terrain::of(code.terrain);
        biomes.push(terrain.biome);
        map.set(LayerId::GROUND, cell, terrain.ground);
        map.set(LayerId::HEIGHT, cell, terrain.height);
        map.set(LayerId::COVER, cell, terrain.cover);
        map.set(LayerId::PASSABLE, cell, if terrain.impassable { "no" } else { "auto" });
        if terrain.guessed {
            guesses.entry(code.terrain).or_insert((code.span.clone(), terrain.describe(), 0)).2 += 1;
        }
        let marker = code.location.map(|name| match name {
            "1" => Entity::new("start", cell),
            _ => Entity::new("marker", cell).with("name", name),
        });
        for entity in terrain.entity.map(|kind| Entity::new(kind, cell)).into_iter().chain(marker) {
            map.replace_entity(&Id::drawn_from(&mut random), Some(entity));
        }
    }
    spread_biomes(&mut map, biomes);

    let warnings = guesses.into_iter().map(|(code, (span, meaning, count))| {
        let cells = if count == 1 { "1 cell".into() } else { format!("{count} cells") };
        let message = format!("{code} is not one of Wesnoth's own terrains. It became {meaning} ({cells}).");
        Diagnostic::warning(file, "wesnoth-terrain", message).at(&text, &lines, span)
    });
    Ok((map, warnings.collect()))
}

/// At least one row, all of one length.
fn read_rows<'a>(text: &'a str, lines: &LineIndex) -> Result<Vec<Vec<Code<'a>>>, (Span, String)> {
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let mut rows: Vec<Vec<Code<'a>>> = Vec::new();
    for line in lines.spans(text.len()) {
        let line = text[line].trim_start_matches('\u{feff}').trim();
        if line.is_empty() || (rows.is_empty() && line.contains('=') && !line.contains(',')) {
            continue;
        }
        let cells = line.strip_suffix(',').unwrap_or(line).split(',').map(str::trim).map(|cell| {
            let (location, terrain) = match cell.rsplit_once(char::is_whitespace) {
                Some((location, terrain)) => (Some(location.trim_end()), terrain),
                None => (None, cell),
            };
            if terrain::is_code(terrain) && location.is_none_or(|name| !name.contains(char::is_whitespace)) {
                return Ok(Code { location, terrain, span: span_of(terrain) });
            }
            let shown: String = cell.chars().take(24).collect();
            let advice = "Cells look like “Gg” or “Gs^Fp”, with commas between them.";
            Err((span_of(cell), format!("“{shown}” is not a Wesnoth terrain code. {advice}")))
        });
        let row: Vec<Code<'a>> = cells.collect::<Result<_, _>>()?;
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let (number, count, expected) = (rows.len() + 1, row.len(), first.len());
            let message = format!(
                "Row {number} has {count} cells, and the first has {expected}. All rows must be of one length."
            );
            return Err((span_of(line), message));
        }
        if row.len().max(rows.len() + 1) > LARGEST_SIDE as usize {
            return Err((span_of(line), format!("A map can be at most {LARGEST_SIDE} cells on a side.")));
        }
        rows.push(row);
    }
    if rows.is_empty() { Err((0..0, "This file has no rows of cells.".into())) } else { Ok(rows) }
}

/// Water, roads and castles have no biome of their own, and take that of the nearest land.
fn spread_biomes(map: &mut Map, mut biomes: Vec<Option<&'static str>>) {
    let width = map.width() as i32;
    let slot = |cell: Cell| (cell.y * width + cell.x) as usize;
    let mut frontier: VecDeque<Cell> = map.cells().filter(|&cell| biomes[slot(cell)].is_some()).collect();
    while let Some(cell) = frontier.pop_front() {
        for next in map.neighbours(cell) {
            if biomes[slot(next)].is_none() {
                biomes[slot(next)] = biomes[slot(cell)];
                frontier.push_back(next);
            }
        }
    }
    for (cell, biome) in map.cells().zip(biomes) {
        map.set(LayerId::BIOME, cell, biome.unwrap_or("temperate"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn import_text(text: &str) -> Result<(Map, Vec<Diagnostic>), Box<Diagnostic>> {
        import(&FilePath::new("a.map"), text.as_bytes())
    }

    const CLEAN: &str = "Gg, Gs^Fp, Wo\n1 Kh, Hd, Ww^Bw|\n";

    #[test]
    fn codes_become_layers_and_entities() {
        let (map, warnings) = import_text(CLEAN).unwrap();
        let at = |layer, x, y| map.get(layer, Cell::new(x, y)).to_string();
        assert_eq!((map.width(), map.height(), warnings.len()), (3, 2, 0));
        assert_eq!([at(LayerId::BIOME, 1, 0), at(LayerId::COVER, 1, 0)], ["conifer", "trees"]);
        assert_eq!([at(LayerId::BIOME, 1, 1), at(LayerId::HEIGHT, 1, 1)], ["desert", "2"]);
        assert_eq!([at(LayerId::GROUND, 2, 0), at(LayerId::COVER, 2, 1)], ["deep-water", "bridge"]);
        assert!(map.entities().any(|(_, entity)| entity.kind == "start" && entity.cell == Cell::new(0, 1)));
    }

    #[test]
    fn the_way_a_file_was_saved_makes_no_difference() {
        let clean = import_text(CLEAN).unwrap().0.text().into_owned();
        for text in [
            format!("\u{feff}border_size=1\r\nusage=map\r\n\r\n{}\r\n\r\n", CLEAN.replace('\n', "\r\n")),
            CLEAN.replace(", ", "   ,\t").replace('\n', "\r"),
            CLEAN.replace('\n', ",\n"),
        ] {
            assert_eq!(import_text(&text).unwrap().0.text(), clean, "{text:?}");
        }
    }

    #[test]
    fn a_short_row_and_an_empty_cell_are_refused_with_their_place() {
        let error = import_text("usage=map\n\nGg, Gg\nGg\n").unwrap_err();
        assert_eq!((error.position.line, error.message.contains("has 1 cells")), (4, true));
        assert_eq!(import_text("Gg,,Gg\n").unwrap_err().position.column, 4);
    }

    #[test]
    fn an_add_ons_codes_are_listed_once_each() {
        let (map, warnings) = import_text("Gg, Dd^Fztd, Dd^Fztd\n").unwrap();
        assert_eq!(&**map.get(LayerId::COVER, Cell::new(1, 0)), "trees");
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].message.contains("Dd^Fztd") && warnings[0].message.contains("2 cells"));
    }
}
