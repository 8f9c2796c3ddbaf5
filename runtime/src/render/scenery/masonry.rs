//! Builds walls that join their neighbours, with a turret wherever one ends or meets another, beside each arch, and along a long stretch.

use cartouche_formats::map::{Cell, Grid, LayerId, Map};
use cartouche_formats::pack::Shape;
use glam::{Vec2, Vec3, vec2, vec3};

use super::Block;
use crate::render::palette::{Look, Palette, pack};
use crate::render::patch::Patch;
use crate::render::relief::STEP;

const HEIGHT: f32 = 0.62;
const HALF_WIDTH: f32 = 0.24;
const TURRET_HALF_WIDTH: f32 = 0.35;
/// How far an arch, and the turrets beside it, rise over the wall.
const ARCH_RISE: f32 = 0.42;
/// A straight wall has a turret at every so many cells.
const TURRET_SPACING: i32 = 7;
/// Walls reach this far into the ground, so that they do not float on a slope.
const FOUNDATION: f32 = 0.5;

/// The neighbours that a cell joins. It cuts no corner that one of them fills.
pub fn links(grid: Grid, cell: Cell, joins: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let cuts_corner = |next: Cell| {
        let is_diagonal = grid == Grid::Square && next.x != cell.x && next.y != cell.y;
        is_diagonal && (joins(Cell::new(next.x, cell.y)) || joins(Cell::new(cell.x, next.y)))
    };
    grid.steps(cell).filter(|&next| joins(next) && !cuts_corner(next)).collect()
}

pub fn build(blocks: &mut Vec<Block>, patch: &Patch, palette: &Palette, map: &Map, cell: Cell, is_close: bool) {
    let (grid, looks) = (patch.grid, &palette.looks[..]);
    let is_arch = |cell: Cell| palette.art.cover(map.get(LayerId::COVER, cell)).is_some_and(|cover| !cover.blocks);
    let is_wall = |cell: Cell| map.contains(cell) && patch.look(looks, cell).shape == Some(Shape::Masonry);
    let top = |cell: Cell| grid.centre(cell).extend(f32::from(patch.footing(cell).level) * STEP + HEIGHT);
    let Look { cover_colour: tone, indoors, .. } = *patch.look(looks, cell);
    let (middle, stone, coping) = (top(cell), pack(tone, 0.0), pack(tone * 1.08, 0.0));
    let ground = middle.z - HEIGHT;
    let merlon = vec3(0.065, 0.13, ground);

    let links = links(grid, cell, is_wall);
    let is_thick = |next: Cell| {
        grid.steps(next).any(|other| {
            other != cell && is_wall(other) && grid.neighbours(cell).any(|own| own == other) && grid != Grid::Square
        })
    };
    let fills = |x: i32, y: i32| {
        grid == Grid::Square && [(x, 0), (0, y), (x, y)].iter().all(|(x, y)| is_wall(Cell::new(cell.x + x, cell.y + y)))
    };
    let is_mass =
        links.iter().any(|&next| is_thick(next)) || fills(1, 1) || fills(-1, 1) || fills(1, -1) || fills(-1, -1);
    let half_width = if is_mass { 0.3 } else { HALF_WIDTH };
    let size = vec3(half_width, HEIGHT + FOUNDATION, ground);

    // A gate that is seen from its end has no arch and low posts, which would hide the way through.
    let is_end_on = |next: Cell| (grid.centre(next) - grid.centre(cell)).normalize().y.abs() > 0.95;
    if is_arch(cell) {
        let lintel = |next: &Cell| {
            let (from, to) = (middle + Vec3::Z * ARCH_RISE, middle.lerp(top(*next), 0.7) + Vec3::Z * ARCH_RISE);
            Block { from, to, size: vec3(HALF_WIDTH, 0.24, ground), colour: coping }
        };
        return blocks.extend(links.iter().filter(|&&next| !is_end_on(next)).map(lintel));
    }
    for &next in &links {
        if is_arch(next) && is_end_on(next) && links.len() > 1 {
            continue;
        }
        let end = middle.midpoint(top(next));
        let along = (end - middle).truncate().normalize();
        blocks.push(Block { from: middle - (along * half_width * 0.55).extend(0.0), to: end, size, colour: stone });
        if is_close && !is_mass && !indoors {
            for side in [-1.0, 1.0] {
                let place = middle.lerp(end, 0.6) + (along.perp() * side * (HALF_WIDTH - 0.05)).extend(merlon.y);
                let reach = (along * 0.11).extend(0.0);
                blocks.push(Block {
                    from: place - reach,
                    to: place + reach,
                    size: merlon.with_x(0.05),
                    colour: coping,
                });
            }
        }
    }
    if fills(1, 1) {
        blocks.push(Block::post(middle + vec3(0.5, 0.5, 0.0), size, stone));
    }

    let heading = |next: Cell| (grid.centre(next) - grid.centre(cell)).normalize();
    let is_joint = !matches!(links[..], [from, to] if heading(from).dot(heading(to)) < -0.4);
    let flanks = links.iter().any(|&next| is_arch(next));
    let runs_on = |next: &Cell| {
        let beyond = grid.cell_at(grid.centre(*next) * 2.0 - grid.centre(cell));
        is_wall(beyond) && !is_arch(beyond) && grid.neighbours(*next).filter(|&own| is_wall(own)).count() <= 2
    };
    let is_due = !indoors && (cell.x + cell.y) % TURRET_SPACING == 0 && links.iter().all(runs_on);
    let is_joint = is_joint || flanks || is_due;
    let rise = match links.iter().find(|&&next| is_arch(next)) {
        Some(&gate) if is_end_on(gate) => 0.04,
        Some(_) => ARCH_RISE + 0.16,
        None => 0.26,
    };
    if is_mass {
        blocks.push(Block::post(middle, size, stone));
    } else if is_joint && indoors {
        blocks.push(Block::post(middle + Vec3::Z * 0.08, size + vec3(0.05, 0.08, 0.0), stone));
    } else if is_joint {
        let crown = middle + Vec3::Z * rise;
        blocks.push(Block::post(crown, vec3(TURRET_HALF_WIDTH, size.y + rise, ground), stone));
        let corners = [Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE];
        let merlons = corners.map(|corner| crown + (corner * (TURRET_HALF_WIDTH - 0.1)).extend(merlon.y));
        blocks.extend(merlons.iter().filter(|_| is_close).map(|&top| Block::post(top, merlon.with_x(0.1), coping)));
    }
}
