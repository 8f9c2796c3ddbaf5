//! Aseprite files. Tags are clips, slices are points, and layers or groups with names such as `team` are masks.

use std::panic::{AssertUnwindSafe, catch_unwind};

use aseprite_loader::binary::chunks::tags::AnimationDirection;
use aseprite_loader::loader::{AsepriteFile, LayerSelection};
use glam::{UVec2, vec2};
use image::RgbaImage;

use super::{Facts, MASKS, PictureError, Point, is_of_mask, premultiplied, unreadable, within_limit};

/// The loader trusts the file, and panics on some kinds of damage.
fn with_file<T>(bytes: &[u8], read: impl FnOnce(&AsepriteFile) -> Result<T, PictureError>) -> Result<T, PictureError> {
    let damaged = || unreadable("it is cut short or damaged, or has a tilemap layer");
    let attempt = AssertUnwindSafe(|| {
        let file = AsepriteFile::load(bytes).map_err(|_| damaged())?;
        for (width, height) in file.images.iter().map(|image| (image.width, image.height)).chain([file.size()]) {
            within_limit(UVec2::new(width.into(), height.into()))?;
        }
        // The header's first number is the length of the whole file.
        let is_whole = bytes.first_chunk().is_some_and(|length| u32::from_le_bytes(*length) as usize <= bytes.len());
        if !is_whole || file.frames().is_empty() || file.size().0 == 0 || file.size().1 == 0 {
            return Err(damaged());
        }
        read(&file)
    });
    catch_unwind(attempt).unwrap_or_else(|_| Err(damaged()))
}

pub fn facts(bytes: &[u8]) -> Result<Facts, PictureError> {
    with_file(bytes, |file| {
        let size = vec2(file.size().0.into(), file.size().1.into());
        let timed = |frames: Vec<usize>| {
            let seconds = |index: usize| Some((index, f32::from(file.frames().get(index)?.duration.max(1)) / 1000.0));
            frames.into_iter().filter_map(seconds).collect::<Vec<_>>()
        };
        let tagged = file.tags().iter().map(|tag| {
            let mut frames: Vec<usize> = tag.range.clone().map(usize::from).collect();
            if matches!(tag.direction, AnimationDirection::Reverse | AnimationDirection::PingPongReverse) {
                frames.reverse();
            }
            if matches!(tag.direction, AnimationDirection::PingPong | AnimationDirection::PingPongReverse) {
                frames.extend(frames.get(1..frames.len().saturating_sub(1)).unwrap_or_default().to_vec().iter().rev());
            }
            (tag.name.trim().to_lowercase().replace([' ', '_'], "-"), timed(frames))
        });
        let mut clips: Vec<_> = tagged.filter(|(_, frames)| !frames.is_empty()).collect();
        if clips.is_empty() && file.frames().len() > 1 {
            clips.push(("idle".into(), timed((0..file.frames().len()).collect())));
        }
        let points = |frame: usize| {
            let marked = file.slices().iter().filter_map(|slice| {
                let key = slice.slice_keys.iter().rfind(|key| key.frame_number as usize <= frame)?;
                let middle = vec2(key.width as f32, key.height as f32) / 2.0;
                let inside = key.pivot.map_or(middle, |pivot| vec2(pivot.x as f32, pivot.y as f32));
                let name = slice.name.trim_start_matches("point-").to_lowercase();
                Some(Point { name, place: (vec2(key.x as f32, key.y as f32) + inside) / size, turn: 0.0 })
            });
            marked.collect()
        };
        let masks = MASKS.into_iter().filter(|mask| layers(file, mask).iter().any(|&(shown, masks)| shown && masks));
        Ok(Facts { size, clips, points: (0..file.frames().len()).map(points).collect(), masks: masks.collect() })
    })
}

pub fn frame(bytes: &[u8], index: usize) -> Result<RgbaImage, PictureError> {
    with_file(bytes, |file| draw(file, index, layers(file, "").iter().map(|&(shown, _)| shown)))
}

/// The mask's layers, where they are not painted over.
pub fn mask(bytes: &[u8], index: usize, name: &str) -> Result<RgbaImage, PictureError> {
    with_file(bytes, |file| {
        let layers = layers(file, name);
        let only =
            |wanted: fn(bool) -> bool| draw(file, index, layers.iter().map(|&(shown, masks)| shown && wanted(masks)));
        let (mut mask, with, without) = (only(|masks| masks)?, only(|_| true)?, only(|masks| !masks)?);
        for (pixel, _) in mask.pixels_mut().zip(with.pixels().zip(without.pixels())).filter(|(_, (a, b))| a == b) {
            pixel[3] = 0;
        }
        Ok(mask)
    })
}

/// For each layer, whether it shows and whether it belongs to the mask. A group passes on both.
fn layers(file: &AsepriteFile, mask: &str) -> Vec<(bool, bool)> {
    let mut parents: Vec<(bool, bool)> = Vec::new();
    let inherited = file.layers().iter().zip(&file.file.layers).map(|(layer, chunk)| {
        parents.truncate(chunk.child_level.into());
        let (shown, masks) = parents.last().copied().unwrap_or((true, false));
        parents.push((shown && layer.visible, masks || is_of_mask(&layer.name, mask)));
        parents[parents.len() - 1]
    });
    inherited.collect()
}

fn draw(file: &AsepriteFile, index: usize, layers: impl Iterator<Item = bool>) -> Result<RgbaImage, PictureError> {
    let mut image = RgbaImage::new(file.size().0.into(), file.size().1.into());
    file.render_frame(index, &mut image, &LayerSelection::Mask(layers.collect())).map_err(unreadable)?;
    Ok(premultiplied(image))
}
