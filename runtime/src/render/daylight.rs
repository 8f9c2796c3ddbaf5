//! The sun and the sky at each hour.

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

#[derive(Clone, Copy)]
pub struct Daylight {
    /// What colours are multiplied by in the open, and in shadow.
    pub sun: Vec3,
    pub shade: Vec3,
    /// Where the shadow of a point one cell up falls. Sprites are painted lit from the left, so the sun stays there.
    pub fall: Vec2,
    /// How much lamps and windows tell, from 0 to 1.
    pub darkness: f32,
}

const NIGHT: Daylight =
    Daylight { sun: vec3(0.36, 0.44, 0.68), shade: vec3(0.22, 0.27, 0.46), fall: vec2(0.7, 0.3), darkness: 1.0 };
const DAWN: Daylight =
    Daylight { sun: vec3(1.02, 0.86, 0.78), shade: vec3(0.52, 0.53, 0.72), fall: vec2(0.85, 0.8), darkness: 0.25 };
const NOON: Daylight =
    Daylight { sun: vec3(1.04, 1.01, 0.95), shade: vec3(0.58, 0.65, 0.8), fall: vec2(0.58, 0.28), darkness: 0.0 };
const DUSK: Daylight =
    Daylight { sun: vec3(0.98, 0.75, 0.6), shade: vec3(0.4, 0.38, 0.57), fall: vec2(1.35, 0.3), darkness: 0.85 };

const DAY: [(f32, Daylight); 8] =
    [(0.0, NIGHT), (4.5, NIGHT), (6.5, DAWN), (10.0, NOON), (15.0, NOON), (19.0, DUSK), (21.5, NIGHT), (24.0, NIGHT)];

impl Daylight {
    pub fn at(hour: f32) -> Self {
        let hour = if hour.is_finite() { hour.rem_euclid(24.0) } else { 12.0 };
        let next = DAY.partition_point(|(own, _)| *own <= hour).clamp(1, DAY.len() - 1);
        let ((from, before), (to, after)) = (DAY[next - 1], DAY[next]);
        let part = (hour - from) / (to - from);
        Self {
            sun: before.sun.lerp(after.sun, part),
            shade: before.shade.lerp(after.shade, part),
            fall: before.fall.lerp(after.fall, part),
            darkness: before.darkness.lerp(after.darkness, part * part.sqrt()),
        }
    }
}
