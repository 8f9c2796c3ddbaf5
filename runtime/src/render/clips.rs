//! Finds the frame and the pose that a figure shows at a moment.

use std::collections::HashMap;
use std::sync::Arc;

use cartouche_formats::map::Facing;
use cartouche_formats::pack::Pose;

use super::Figure;
use super::atlas::Atlas;
use crate::art::{Art, Picture, Shelf};

pub const IDLE: &str = "idle";
/// For frames that are files, in a clip with no motion to set the pace.
const FRAME_SECONDS: f32 = 0.14;
/// A clip that ends is shown again after this rest, unless the figure keeps its own time.
const REST_SECONDS: f32 = 0.8;

/// A picture, a frame of it, and the seconds that the file gives that frame.
type Frames = Arc<[(Picture, usize, Option<f32>)]>;

/// A variant, a clip and a facing.
type Take = (usize, String, Facing);

/// The frames found so far, by sprite.
#[derive(Default)]
pub struct Reels(HashMap<String, Vec<(Take, Frames)>>);

pub struct Moment {
    /// `None` if the sprite has no picture.
    pub frame: Option<(Picture, usize)>,
    pub pose: Pose,
}

impl Reels {
    pub fn moment(&mut self, art: &Art, atlas: &mut Atlas, figure: &Figure, time: f32) -> Moment {
        let name = if figure.clip.is_empty() { IDLE } else { &figure.clip };
        let frames = self.frames(art, atlas, figure, name);
        let clip = art.sprite(&figure.sprite).clips.get(name);
        let motion = art.definitions().motions.get(clip.and_then(|clip| clip.motion.as_deref()).unwrap_or(name));
        let each = motion.map_or(FRAME_SECONDS, |motion| motion.seconds / frames.len().max(1) as f32).max(1e-3);
        let length: f32 = frames.iter().map(|(_, _, seconds)| seconds.unwrap_or(each)).sum();
        let (speed, once) = (clip.map_or(1.0, |clip| clip.speed), motion.filter(|motion| !motion.loops));
        let seconds = match (figure.clip_seconds, once) {
            (Some(seconds), _) => seconds * speed,
            (None, Some(motion)) => (time * speed).rem_euclid(length.max(motion.seconds) + REST_SECONDS),
            // Neighbours do not breathe in step.
            (None, None) => time * speed + (figure.variant % 17) as f32 * 0.37,
        };
        let mut left = if once.is_some() { seconds } else { seconds.rem_euclid(length) };
        let shown = frames.iter().find(|(_, _, seconds)| {
            left -= seconds.unwrap_or(each);
            left < 0.0
        });
        let added = Pose::shifted(clip.map_or([0.0; 2], |clip| clip.offset).into());
        Moment {
            frame: shown.or(frames.last()).map(|(picture, frame, _)| (picture.clone(), *frame)),
            pose: motion.map_or(added, |motion| motion.pose(seconds) + added),
        }
    }

    fn frames(&mut self, art: &Art, atlas: &mut Atlas, figure: &Figure, clip: &str) -> Frames {
        let variants = art.variants(Shelf::Sprites, &figure.sprite);
        let variant = figure.variant as usize % variants.len().max(1);
        let is_wanted = |key: &Take| (key.0, &*key.1, key.2) == (variant, clip, figure.facing);
        if let Some((_, frames)) =
            self.0.get(&figure.sprite).and_then(|known| known.iter().find(|(key, _)| is_wanted(key)))
        {
            return frames.clone();
        }
        let frames = variants.get(variant).map(|still| find(art, atlas, figure, still, clip)).unwrap_or_default();
        self.0.entry(figure.sprite.clone()).or_default().push(((variant, clip.into(), figure.facing), frames.clone()));
        frames
    }
}

fn find(art: &Art, atlas: &mut Atlas, figure: &Figure, still: &Picture, clip: &str) -> Frames {
    let facts = atlas.facts(still);
    let named = |clip: &str| -> Option<Frames> {
        let tagged = facts.iter().flat_map(|facts| &facts.clips).find(|(name, _)| name == clip);
        if let Some((_, frames)) = tagged {
            return Some(frames.iter().map(|&(frame, seconds)| (still.clone(), frame, Some(seconds))).collect());
        }
        let files =
            [still.file.stem(), &figure.sprite].map(|name| art.variants(Shelf::Sprites, &format!("{name}.{clip}")));
        Some(files.into_iter().find(|files| !files.is_empty())?.iter().map(|file| (file.clone(), 0, None)).collect())
    };
    let side = match figure.facing {
        Facing::North => Some("north"),
        Facing::South => Some("south"),
        Facing::East | Facing::West => None,
    };
    // Walking away is better shown by a still back that bobs than by legs that go sideways.
    let turned = side.and_then(|side| {
        named(&format!("{clip}-{side}")).or_else(|| named(side).filter(|_| matches!(clip, IDLE | "walk")))
    });
    turned.or_else(|| named(clip)).unwrap_or_else(|| Arc::new([(still.clone(), 0, None)]))
}
