//! Turns figures into billboards, with what they hold, give off and light.

use cartouche_formats::map::Facing;
use cartouche_formats::pack::Emitter;
use glam::{Mat2, Vec2, Vec3, vec2, vec3, vec4};

use super::atlas::{Atlas, Coat, Cutout, from_anchor};
use super::billboard::Billboard;
use super::camera::Lens;
use super::clips::{Moment, Reels};
use super::daylight::Daylight;
use super::palette::rgb;
use super::particles::Spray;
use super::picture::Point;
use super::scenery::tiles::{Laid, Tiler};
use super::{Figure, Flat, Scene, ground_height};
use crate::art::{Art, Picture, Shelf};
use crate::noise;

const WINDOW_LIGHT: Vec3 = vec3(0.62, 0.38, 0.13);

/// The billboards of a frame's figures, by the pass that draws them.
#[derive(Default)]
pub struct Cast {
    /// From north to south.
    pub standing: Vec<Billboard>,
    /// Over everything: weather, and faint copies of what shows through.
    pub over: Vec<Billboard>,
    pub outlines: Vec<Billboard>,
    pub lamps: Vec<Billboard>,
    pub laid: Vec<Laid>,
}

pub struct Dresser<'a> {
    pub art: &'a Art,
    pub atlas: &'a mut Atlas,
    pub reels: &'a mut Reels,
    pub scene: &'a Scene<'a>,
}

/// A figure at one moment.
pub struct Body {
    pub billboard: Billboard,
    pub cutout: Cutout,
    /// `None` where it is the placeholder.
    pub frame: Option<(Picture, usize)>,
    scale: Vec2,
    shift: Vec2,
    turn: f32,
    opacity: f32,
}

impl Dresser<'_> {
    pub fn cast(&mut self, lens: &Lens, height: f32, particle_share: f32) -> Cast {
        let [low, high] = lens.visible(3.0);
        let is_near = |figure: &&Figure| {
            let reach = figure.flat.as_ref().map(|flat| flat.size.length() + flat.shift.length());
            let margin = figure.size * reach.unwrap_or_else(|| 3.0 * self.art.sprite(&figure.sprite).scale.max(1.0));
            figure.position.cmpgt(low - margin).all() && figure.position.cmplt(high + margin).all()
        };
        let mut figures: Vec<&Figure> = self.scene.figures.iter().filter(is_near).collect();
        figures.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
        let (mut cast, darkness) = (Cast::default(), Daylight::at(self.scene.map.sky.hour).darkness);
        cast.laid = self.tiler().lay_pictures();
        // Particles smaller than a pixel would be work for nothing.
        let share = if lens.cell_size < 8.0 { 0.0 } else { particle_share };
        figures.into_iter().for_each(|figure| self.dress(figure, darkness, share, &mut cast));
        let art = self.art;
        if let Some(weather) =
            self.scene.map.sky.weather.as_ref().and_then(|name| art.definitions().emitters.get(&**name))
        {
            self.spray(weather, particle_share, 0).everywhere(
                lens,
                super::relief::bounds(self.scene.map),
                height,
                &mut cast.over,
            );
        }
        cast
    }

    fn tiler(&mut self) -> Tiler<'_> {
        Tiler { art: self.art, atlas: self.atlas, map: self.scene.map }
    }

    fn laid(&mut self, figure: &Figure, flat: &Flat) -> Laid {
        let scale = vec2(if figure.facing == Facing::West { -1.0 } else { 1.0 }, 1.0) * figure.size;
        let turn = Mat2::from_scale_angle(scale, figure.rotation.to_radians());
        self.tiler().lay_flat(flat, (figure.position, turn), figure.opacity)
    }

    /// That of a flat figure is never drawn. It is there to be picked and outlined.
    pub fn body(&mut self, figure: &Figure) -> Body {
        if let Some(flat) = &figure.flat {
            let (half, [across, down]) =
                (flat.size / 2.0, [flat.tile.horizontal != (figure.facing == Facing::West), flat.tile.vertical]);
            let coverage = [if flat.tint[3] > 0.0 { u16::MAX } else { 0 }; 16];
            let cutout = Cutout {
                uv: self.laid(figure, flat).decal.uv,
                extent: vec4(-half.x, half.y, half.x, -half.y),
                coverage,
                ..Cutout::default()
            };
            let (scale, turn) = (
                Vec2::from([across, down].map(|own| if own { -figure.size } else { figure.size })),
                figure.rotation.to_radians(),
            );
            let foot = (figure.position + flat.shift)
                .extend(ground_height(self.scene.map, self.art, figure.position).max(0.0));
            let billboard = Billboard::new(&cutout, foot, scale).posed(Vec2::ZERO, turn);
            return Body { billboard, cutout, frame: None, scale, shift: Vec2::ZERO, turn, opacity: figure.opacity };
        }
        let Moment { frame, pose } = self.reels.moment(self.art, self.atlas, figure, self.scene.time);
        let (sprite, coat) = (self.art.sprite(&figure.sprite), figure.team.map_or(Coat::Plain, Coat::Team));
        let cutout =
            frame.as_ref().and_then(|(picture, frame)| self.atlas.cutout(self.art, picture, *frame, coat, sprite));
        let (frame, cutout) = (frame.filter(|_| cutout.is_some()), cutout.unwrap_or(self.atlas.placeholder));
        let mirror = vec2(if figure.facing == Facing::West { -1.0 } else { 1.0 }, 1.0);
        let forward = match figure.facing {
            Facing::North => vec2(0.0, 0.75),
            Facing::South => vec2(0.0, -0.75),
            _ => mirror * Vec2::X,
        };
        let (scale, shift) =
            (pose.scale * mirror * figure.size, (forward * pose.offset.x + Vec2::Y * pose.offset.y) * figure.size);
        let (turn, opacity) = ((pose.turn * mirror.x + figure.rotation).to_radians(), figure.opacity * pose.opacity);
        let foot = figure.position.extend(ground_height(self.scene.map, self.art, figure.position));
        let billboard =
            Billboard::new(&cutout, foot, scale).posed(shift, turn).tinted(Vec3::ONE, opacity).shadowed(opacity);
        Body { billboard, cutout, frame, scale, shift, turn, opacity }
    }

    /// Each point of a figure, in cells from its foot.
    pub fn points(&mut self, figure: &Figure, body: &Body) -> Vec<Point> {
        let Some((facts, frame)) =
            body.frame.as_ref().and_then(|(picture, frame)| Some((self.atlas.facts(picture)?, *frame)))
        else {
            return Vec::new();
        };
        let sprite = self.art.sprite(&figure.sprite);
        let listed =
            sprite.points.iter().map(|(name, &place)| Point { name: name.clone(), place: place.into(), turn: 0.0 });
        let marked =
            facts.points.get(frame).into_iter().flatten().filter(|point| !sprite.points.contains_key(&point.name));
        let placed = marked.cloned().chain(listed).map(|point| Point {
            place: body.shift
                + Vec2::from_angle(-body.turn).rotate(from_anchor(point.place, facts.size, sprite) * body.scale),
            turn: body.turn + point.turn * body.scale.x.signum(),
            ..point
        });
        placed.collect()
    }

    fn dress(&mut self, figure: &Figure, darkness: f32, share: f32, cast: &mut Cast) {
        let (art, body, first) = (self.art, self.body(figure), cast.standing.len());
        let (sprite, points, foot) = (art.sprite(&figure.sprite), self.points(figure, &body), body.billboard.foot);
        match &figure.flat {
            Some(flat) => cast.laid.extend((flat.tint[3] > 0.0).then(|| self.laid(figure, flat))),
            None => cast.standing.push(body.billboard),
        }
        for point in &points {
            let own = figure.holds.iter().find(|(name, _)| *name == point.name).map(|(_, held)| held);
            let Some(held) = own.or(sprite.holds.get(&point.name)).filter(|held| !held.is_empty()) else { continue };
            let (picture, coat) =
                (art.variants(Shelf::Sprites, held).first(), figure.team.map_or(Coat::Plain, Coat::Team));
            let cutout = picture.and_then(|picture| self.atlas.cutout(art, picture, 0, coat, art.sprite(held)));
            let billboard = Billboard::new(&cutout.unwrap_or(self.atlas.placeholder), foot, body.scale);
            cast.standing.push(billboard.posed(point.place, point.turn).tinted(Vec3::ONE, body.opacity));
        }
        if figure.shows_through {
            cast.over
                .extend(cast.standing[first..].iter().map(|part| part.tinted(Vec3::ONE, 0.55 * body.opacity.powi(3))));
        }
        cast.outlines.extend(figure.outline.map(|colour| body.billboard.tinted(rgb(colour), 1.0)));
        if darkness > 0.0
            && let Some(glow) = body
                .frame
                .as_ref()
                .and_then(|(picture, frame)| self.atlas.cutout(art, picture, *frame, Coat::Glow, sprite))
        {
            let glow = Billboard::new(&glow, foot, body.scale).posed(body.shift, body.turn);
            cast.standing.push(glow.tinted(Vec3::splat(1.25), darkness * body.opacity).shining(0.2));
            cast.lamps.push(Billboard::lamp(foot + Vec3::Y * 0.3, 1.25 * figure.size, WINDOW_LIGHT * darkness * 0.7));
        }
        // A point that is named after an emitter gives it off.
        let sources = points.iter().map(|point| (&point.name, point.place));
        for (name, place) in sources.chain(figure.emitter.iter().map(|name| (name, body.shift))) {
            let Some(emitter) = art.definitions().emitters.get(name) else { continue };
            let seed = noise::hash(figure.variant as i32, name.len() as i32, 0);
            // Neighbours do not puff in step.
            let spray = Spray { time: self.scene.time + (seed % 64) as f32 / 7.0, ..self.spray(emitter, share, seed) };
            spray.at(foot, place, figure.size, &mut cast.standing);
            if emitter.light > 0.0 {
                let flicker = 1.0 + 0.09 * (spray.time * 11.0).sin() * (spray.time * 4.3).sin();
                let colour =
                    rgb(emitter.colours[0]).midpoint(rgb(emitter.colours[1])) * (0.12 + darkness * 0.75) * flicker;
                cast.lamps.push(Billboard::lamp(foot + Vec3::X * place.x, emitter.light * figure.size, colour));
            }
        }
    }

    fn spray<'a>(&mut self, emitter: &'a Emitter, share: f32, seed: u32) -> Spray<'a> {
        Spray { emitter, sprites: self.atlas.variants(self.art, &emitter.sprite), time: self.scene.time, share, seed }
    }
}
