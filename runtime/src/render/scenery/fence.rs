//! Builds fences that join their neighbours and walls, with a stout post wherever one ends, bends or branches.

use cartouche_formats::map::{Cell, LayerId, Map};
use cartouche_formats::pack::Shape;
use glam::{Vec2, Vec3, vec3};

use super::Block;
use super::masonry::links;
use crate::art::Art;
use crate::render::ground_height;
use crate::render::palette::pack;
use crate::render::relief::shape_at;

const HEIGHT: f32 = 0.36;

pub fn build(blocks: &mut Vec<Block>, map: &Map, art: &Art, cell: Cell, tone: Vec3) {
    let (grid, rail, timber) = (map.grid(), pack(tone * 1.12, 1.0), pack(tone * 0.8, 1.0));
    let joins =
        |cell: Cell| map.contains(cell) && matches!(shape_at(map, art, cell), Some(Shape::Fence | Shape::Masonry));
    let (links, middle) = (links(grid, cell, joins), grid.centre(cell));
    let on_ground = |place: Vec2, height: f32| place.extend(ground_height(map, art, place).max(0.0) + height);
    let ground = on_ground(middle, 0.0).z;
    let post = |place: Vec2, half: f32, height: f32| {
        Block::post(on_ground(place, height), vec3(half, height + 0.2, ground), timber)
    };
    let rails = |from: Vec2, to: Vec2| {
        [HEIGHT - 0.05, HEIGHT - 0.19].map(|height| Block {
            from: on_ground(from, height),
            to: on_ground(to, height),
            size: vec3(0.018, 0.055, ground),
            colour: rail,
        })
    };
    let is_gate = art.cover(map.get(LayerId::COVER, cell)).is_some_and(|cover| !cover.blocks);
    let ends = Vec::from_iter(links.iter().map(|&next| middle.midpoint(grid.centre(next))));
    for (&next, &end) in links.iter().zip(&ends) {
        if is_gate {
            // Both leaves stand open, the same way.
            let swing = (end - middle).perp().normalize();
            blocks.extend(rails(end, end.lerp(middle, 0.2) + swing * 0.38 * (swing.x + swing.y * 2.0).signum()));
            blocks.push(post(end, 0.06, HEIGHT + 0.2));
        } else {
            blocks.extend(rails(
                middle,
                if shape_at(map, art, next) == Some(Shape::Masonry) { grid.centre(next) } else { end },
            ));
            blocks.extend((next < cell).then(|| post(end, 0.032, HEIGHT)));
        }
    }
    let is_straight =
        matches!(ends[..], [from, to] if (from - middle).normalize().dot((to - middle).normalize()) < -0.9);
    if !is_gate || ends.is_empty() {
        blocks.push(if is_straight { post(middle, 0.032, HEIGHT) } else { post(middle, 0.055, HEIGHT + 0.1) });
    }
}
