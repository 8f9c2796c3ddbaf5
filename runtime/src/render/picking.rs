//! Where things show in the viewport, for pointing at them and marking them.

use cartouche_formats::map::LayerId;
use glam::{Vec2, vec2};

use super::{Figure, Plant, Renderer, Scene, scenery};
use crate::art::{NO_COVER, Shelf};

/// A figure as it is drawn, in the camera's units.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Outline {
    /// The top left and bottom right of the box around it.
    pub bounds: [Vec2; 2],
    /// The places to attach to.
    pub points: Vec<(String, Vec2)>,
}

impl Renderer {
    #[doc(hidden)]
    pub fn outline(&mut self, scene: &Scene, figure: &Figure) -> Outline {
        let (lens, mut dresser) = (scene.camera.lens(), self.dresser(scene));
        let body = dresser.body(figure);
        let (foot, scale) = (lens.project(body.billboard.foot), lens.scale_at(body.billboard.foot) * vec2(1.0, -1.0));
        let points = dresser.points(figure, &body).into_iter().map(|point| (point.name, foot + point.place * scale));
        Outline { points: points.collect(), bounds: body.billboard.bounds(&lens) }
    }

    /// The frontmost of the scene's figures that has paint at a point of the viewport.
    pub fn figure_at(&mut self, scene: &Scene, point: Vec2) -> Option<usize> {
        let (lens, mut dresser) = (scene.camera.lens(), self.dresser(scene));
        let ground = lens.unproject(point, 0.0);
        let hits = scene.figures.iter().enumerate().filter(|(_, figure)| {
            figure.position.distance(ground) < 5.0 + 4.0 * figure.size * dresser.art.sprite(&figure.sprite).scale && {
                let body = dresser.body(figure);
                body.billboard.covers(&body.cutout.coverage, &lens, point)
            }
        });
        hits.max_by(|(_, a), (_, b)| a.position.y.total_cmp(&b.position.y)).map(|(index, _)| index)
    }

    /// The frontmost tree, rock or other sprite of a cover that has paint at a point of the viewport.
    #[doc(hidden)]
    pub fn plant_at(&mut self, scene: &Scene, point: Vec2) -> Option<Plant> {
        let (map, lens) = (scene.map, scene.camera.lens());
        let ground = scene.camera.pick(map, &self.palette.art, point);
        let near = map.grid().disc(map.grid().cell_at(ground + Vec2::Y), 2.3);
        let covered = near.filter(|&cell| map.contains(cell) && &**map.get(LayerId::COVER, cell) != NO_COVER);
        let plants = covered.flat_map(|cell| scenery::plants(map, &mut self.palette, cell));
        let hits = plants.filter(|(_, billboard, coverage)| billboard.covers(coverage, &lens, point));
        hits.map(|(plant, ..)| plant).max_by(|a, b| a.position.y.total_cmp(&b.position.y))
    }

    /// Whether a sprite is drawn as the placeholder, since a picture of it is missing or damaged.
    #[doc(hidden)]
    pub fn lacks(&mut self, sprite: &str) -> bool {
        let variants = self.palette.art.variants(Shelf::Sprites, sprite);
        variants.is_empty()
            || variants.iter().any(|picture| !picture.is_built_in && self.palette.atlas.facts(picture).is_none())
    }

    /// The clips that a sprite has frames for.
    #[doc(hidden)]
    pub fn clips(&mut self, sprite: &str) -> Vec<String> {
        let art = &self.palette.art;
        let facts = art.variants(Shelf::Sprites, sprite).first().and_then(|picture| self.palette.atlas.facts(picture));
        let tagged = facts.iter().flat_map(|facts| &facts.clips).map(|(name, _)| name.as_str());
        let filed = art.pictures(Shelf::Sprites).filter_map(|(name, _)| name.strip_prefix(sprite)?.strip_prefix('.'));
        let is_clip = |name: &&str| !["north", "south", "team", "glow"].iter().any(|end| name.ends_with(end));
        tagged.chain(filed).filter(is_clip).map(String::from).collect()
    }
}
