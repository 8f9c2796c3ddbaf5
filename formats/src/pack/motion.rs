//! Keyframed motion, and the clips that play it.

use std::ops::Add;

use glam::{Vec2, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// A way of moving that any sprite, or the camera, can take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Motion {
    pub seconds: f32,
    /// If not, it rests on its last key.
    pub loops: bool,
    pub keys: Vec<Key>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Key {
    /// How far through the motion, from 0 to 1.
    pub at: f32,
    /// Cells forward and up.
    pub offset: [f32; 2],
    pub scale: [f32; 2],
    /// Degrees, clockwise.
    pub turn: f32,
    pub opacity: f32,
}

/// Where a motion has something at one moment. Poses add up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    pub offset: Vec2,
    pub scale: Vec2,
    pub turn: f32,
    pub opacity: f32,
}

/// How a sprite plays one of its clips, where that differs from the usual.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Clip {
    /// By default, the motion of the clip's own name.
    pub motion: Option<String>,
    /// Multiplies the pace of both the frames and the motion.
    pub speed: f32,
    /// Cells forward and up, added to the motion.
    pub offset: [f32; 2],
}

impl Default for Motion {
    fn default() -> Self {
        Self { seconds: 1.0, loops: true, keys: Vec::new() }
    }
}

impl Default for Key {
    fn default() -> Self {
        Self { at: 0.0, offset: [0.0; 2], scale: [1.0; 2], turn: 0.0, opacity: 1.0 }
    }
}

impl Default for Clip {
    fn default() -> Self {
        Self { motion: None, speed: 1.0, offset: [0.0; 2] }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::shifted(Vec2::ZERO)
    }
}

impl Pose {
    pub fn shifted(offset: Vec2) -> Self {
        Self { offset, scale: Vec2::ONE, turn: 0.0, opacity: 1.0 }
    }
}

impl Add for Pose {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            offset: self.offset + other.offset,
            scale: self.scale * other.scale,
            turn: self.turn + other.turn,
            opacity: self.opacity * other.opacity,
        }
    }
}

impl Motion {
    /// The pose after some seconds, on a Catmull-Rom spline through the keys.
    pub fn pose(&self, seconds: f32) -> Pose {
        let mut keys: Vec<Key> = self.keys.clone();
        keys.sort_by(|a, b| a.at.total_cmp(&b.at));
        // In a loop, a key at the very end stands where the first does.
        keys.retain(|key| !self.loops || key.at < 1.0);
        let (count, progress) = (keys.len() as i32, seconds / self.seconds.max(1e-3));
        if count == 0 || !progress.is_finite() {
            return Pose::default();
        }
        let progress = if self.loops { progress.rem_euclid(1.0) } else { progress };
        let key = |index: i32| match self.loops {
            true => {
                let own = keys[index.rem_euclid(count) as usize];
                Key { at: own.at + index.div_euclid(count) as f32, ..own }
            }
            false => keys[index.clamp(0, count - 1) as usize],
        };
        let next = keys.partition_point(|key| key.at <= progress) as i32;
        let around = [next - 2, next - 1, next, next + 1].map(key);
        let span = around[2].at - around[1].at;
        let part = if span > 0.0 { (progress - around[1].at) / span } else { 0.0 };
        let spline = |value: fn(&Key) -> Vec3A| -> Vec3 {
            let slope = |a: &Key, b: &Key| (value(b) - value(a)) * span / (b.at - a.at).max(1e-6);
            let (from, to) = (value(&around[1]), value(&around[2]));
            let (leaving, arriving) = (slope(&around[0], &around[2]), slope(&around[1], &around[3]));
            let curve = from.lerp(to, part * part * (3.0 - 2.0 * part))
                + (leaving * (1.0 - part) - arriving * part) * part * (1.0 - part);
            // Two equal keys are a hold, whatever lies on either side of them.
            Vec3A::select(from.cmpeq(to), from, curve).into()
        };
        let place = spline(|key| Vec3A::new(key.offset[0], key.offset[1], key.turn));
        let form = spline(|key| Vec3A::new(key.scale[0], key.scale[1], key.opacity));
        Pose { offset: place.truncate(), turn: place.z, scale: form.truncate(), opacity: form.z.clamp(0.0, 1.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hop(loops: bool) -> Motion {
        let key = |at, up| Key { at, offset: [0.0, up], ..Key::default() };
        Motion { seconds: 2.0, loops, keys: vec![key(0.5, 1.0), key(0.0, 0.0), key(0.75, 0.5)] }
    }

    #[test]
    fn a_motion_passes_through_its_keys_without_a_kink() {
        for motion in [hop(true), hop(false)] {
            let up = |seconds: f32| motion.pose(seconds).offset.y;
            assert_eq!([up(0.0), up(1.0), up(1.5)], [0.0, 1.0, 0.5]);
            assert!(((up(1.0) - up(0.999)) - (up(1.001) - up(1.0))).abs() < 2e-5);
        }
    }

    #[test]
    fn it_loops_or_rests_on_its_last_key() {
        assert_eq!(hop(true).pose(5.0), hop(true).pose(1.0));
        assert_eq!(hop(false).pose(9.0).offset.y, 0.5);
        assert_eq!(Motion::default().pose(1.0), Pose::default());
    }
}
