//! Builds walls that join their neighbours, with a turret wherever one ends or meets another.

use cartouche_formats::map::{Cell, Grid, Map};
use cartouche_formats::pack::Shape;
use glam::{Vec2, Vec3, vec2, vec3};

use super::Block;
use crate::render::palette::{Look, pack};
use crate::render::patch::Patch;
use crate::render::relief::STEP;

const HEIGHT: f32 = 0.62;
const HALF_WIDTH: f32 = 0.24;
const TURRET_HALF_WIDTH: f32 = 0.35;
/// Walls reach this far into the ground, so that they do not float on a slope.
const FOUNDATION: f32 = 0.5;

pub fn build(blocks: &mut Vec<Block>, patch: &Patch, looks: &[Look], map: &Map, cell: Cell, is_close: bool) {
    let grid = patch.grid;
    let is_wall = |cell: Cell| map.contains(cell) && patch.look(looks, cell).shape == Some(Shape::Masonry);
    let top = |cell: Cell| grid.centre(cell).extend(f32::from(patch.footing(cell).level) * STEP + HEIGHT);
    let Look { cover_colour: tone, indoors, .. } = *patch.look(looks, cell);
    let (middle, stone, coping) = (top(cell), pack(tone, 0.0), pack(tone * 1.08, 0.0));
    let ground = middle.z - HEIGHT;
    let merlon = vec3(0.065, 0.13, ground);

    let cuts_corner = |next: Cell| {
        let is_diagonal = grid == Grid::Square && next.x != cell.x && next.y != cell.y;
        is_diagonal && (is_wall(Cell::new(next.x, cell.y)) || is_wall(Cell::new(cell.x, next.y)))
    };
    let links: Vec<Cell> = grid.steps(cell).filter(|&next| is_wall(next) && !cuts_corner(next)).collect();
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

    for &next in &links {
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
    if is_mass {
        blocks.push(Block::post(middle, size, stone));
    } else if is_joint && indoors {
        blocks.push(Block::post(middle + Vec3::Z * 0.08, size + vec3(0.05, 0.08, 0.0), stone));
    } else if is_joint {
        let crown = middle + Vec3::Z * 0.26;
        blocks.push(Block::post(crown, vec3(TURRET_HALF_WIDTH, size.y + 0.26, ground), stone));
        let corners = [Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0), Vec2::ONE];
        let merlons = corners.map(|corner| crown + (corner * (TURRET_HALF_WIDTH - 0.1)).extend(merlon.y));
        blocks.extend(merlons.iter().filter(|_| is_close).map(|&top| Block::post(top, merlon.with_x(0.1), coping)));
    }
}
