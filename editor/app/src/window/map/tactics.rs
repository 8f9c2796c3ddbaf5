//! The overlays for a field that is fought on: deployment, movement, sight, high ground and choke points.

use std::collections::HashMap;

use cartouche_formats::FilePath;
use cartouche_formats::map::Cell;
use cartouche_runtime::battle::{Board, Side, TROOP_KIND, survey};
use cartouche_runtime::render::Wash;
use cartouche_runtime::world::{GROUND_COST, SIDE_COLOURS, TENTHS, Terrain, unit_of};
use egui::Color32;

use super::Overlay;
use crate::window::desk::Desk;
use crate::window::theme::{ON_MAP, from_colour};

/// For a cell that has no troop on it.
const USUAL_MOVEMENT: u16 = 4;

#[derive(Default)]
pub struct Tactics {
    made: Option<(Key, Option<Wash>)>,
}

type Key = (FilePath, u64, Option<Overlay>, Option<Cell>);

impl Tactics {
    /// Movement and sight are those of the selected troop, or else from the cell that is pointed at.
    pub fn wash(&mut self, desk: &Desk, overlay: Option<Overlay>, pointed: Option<Cell>) -> Option<&Wash> {
        let ((file, map), art) = (desk.open_map()?, desk.editor.art());
        let from = desk
            .entity()
            .filter(|(.., entity)| entity.kind == TROOP_KIND)
            .map(|(.., entity)| entity.cell)
            .or(pointed)
            .filter(|_| matches!(overlay, Some(Overlay::Movement | Overlay::Sight)));
        let key = (file.clone(), desk.editor.revision(), overlay, from);
        self.made.take_if(|(own, _)| *own != key);
        let make = || {
            let board = Board::new(map, art)?;
            let troops: HashMap<Cell, _> = map
                .entities()
                .filter(|(_, entity)| entity.kind == TROOP_KIND)
                .map(|(_, entity)| (entity.cell, unit_of(art, entity)))
                .collect();
            let unit = from.and_then(|from| *troops.get(&from)?);
            let tints: HashMap<Cell, Color32> = match (overlay, from) {
                (Some(Overlay::Movement), Some(from)) => {
                    let turn =
                        u64::from(unit.map_or(USUAL_MOVEMENT, |unit| unit.movement)) * u64::from(GROUND_COST) * TENTHS;
                    board
                        .reach(from, 2 * turn, |cell| troops.contains_key(&cell))
                        .into_iter()
                        .map(|reached| {
                            (reached.cell, if reached.cost <= turn { ON_MAP.knowledge } else { ON_MAP.accent })
                        })
                        .collect()
                }
                (Some(Overlay::Sight), Some(from)) if board.index(from).is_some() => {
                    let range = unit.map(|unit| u32::from(unit.range)).filter(|&range| range > 0).unwrap_or(u32::MAX);
                    let colour = |cell: Cell| match board.sees(from, cell) {
                        false => ON_MAP.error,
                        true if map.grid().distance(from, cell) > range => ON_MAP.accent,
                        true => ON_MAP.strong,
                    };
                    board.cells().map(|cell| (cell, colour(cell))).collect()
                }
                (Some(Overlay::HighGround), _) => survey::heights(&board)
                    .into_iter()
                    .map(|(cell, rise)| {
                        (
                            cell,
                            match rise {
                                ..=0 => ON_MAP.knowledge,
                                1 => ON_MAP.accent,
                                _ => ON_MAP.error,
                            },
                        )
                    })
                    .collect(),
                (Some(Overlay::Chokes), _) => {
                    survey::choke_points(&board).into_iter().map(|cell| (cell, ON_MAP.error)).collect()
                }
                _ => zones(&board),
            };
            Some(Wash::board(map, |cell| tint(&board, &tints, cell, if overlay.is_some() { 150 } else { 90 })))
        };
        self.made.get_or_insert_with(|| (key, make())).1.as_ref()
    }

    pub fn legend(&self, overlay: Option<Overlay>) -> Vec<(Option<Color32>, String)> {
        let entries: &[(Color32, &str)] = match overlay {
            _ if matches!(self.made, Some((_, None))) => {
                return vec![(None, format!("A field that is fought on has at most {} cells.", Board::LARGEST))];
            }
            Some(Overlay::Movement) => &[(ON_MAP.knowledge, "One turn"), (ON_MAP.accent, "Two turns")],
            Some(Overlay::Sight) => {
                &[(ON_MAP.strong, "Seen"), (ON_MAP.accent, "Seen, but out of range"), (ON_MAP.error, "Hidden")]
            }
            Some(Overlay::HighGround) => {
                &[(ON_MAP.knowledge, "Low"), (ON_MAP.accent, "One level up"), (ON_MAP.error, "Two or more")]
            }
            Some(_) => &[(ON_MAP.error, "A narrow gap with no short way round")],
            None => &[(from_colour(SIDE_COLOURS[0]), "Attacker"), (from_colour(SIDE_COLOURS[1]), "Defender")],
        };
        entries.iter().map(|&(colour, name)| (Some(colour), name.into())).collect()
    }
}

pub fn zones(board: &Board) -> HashMap<Cell, Color32> {
    Side::BOTH
        .into_iter()
        .flat_map(|side| {
            board.deployment(side).iter().map(move |&cell| (cell, from_colour(SIDE_COLOURS[side as usize])))
        })
        .collect()
}

/// An open cell with no tint of its own still gets its outline.
pub fn tint(board: &Board, tints: &HashMap<Cell, Color32>, cell: Cell, opacity: u8) -> [u8; 4] {
    tints
        .get(&cell)
        .map_or([0, 0, 0, board.cost(cell).map_or(0, |_| 6)], |colour| [colour.r(), colour.g(), colour.b(), opacity])
}
