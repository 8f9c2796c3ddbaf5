//! Decodes a pack's SVG, PNG and Aseprite files into pixels, masks, frames and points.

mod aseprite;
mod svg;

use std::io::Cursor;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::{ImageFormat, ImageReader, RgbaImage, imageops};

use crate::art::{Bytes, Picture};

const LONGEST_SIDE: u32 = 8192;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[doc(hidden)]
pub enum PictureError {
    #[error("The picture cannot be read: {0}.")]
    Unreadable(String),
    #[error("The picture links to “{0}”, and an SVG may read no other file. Embed that image in it.")]
    Linked(String),
    #[error("The picture is {width} by {height} pixels, and a side can be at most {LONGEST_SIDE}.")]
    TooLarge { width: u32, height: u32 },
}

/// A picture's pixels, with premultiplied alpha: at its own size, or scaled to `longest_side`.
#[doc(hidden)]
pub fn rasterise(picture: &Picture, longest_side: Option<u32>) -> Result<RgbaImage, PictureError> {
    Decoded::new(picture)?.pixels(0, longest_side)
}

/// As [`rasterise`], for an SVG that belongs to no pack.
#[doc(hidden)]
pub fn rasterise_svg(bytes: &[u8], longest_side: u32) -> Result<RgbaImage, PictureError> {
    Decoded::svg(bytes.to_vec().into())?.pixels(0, Some(longest_side))
}

/// The size in pixels that a picture gives itself, once every frame of it has been found readable.
#[doc(hidden)]
pub fn natural_size(picture: &Picture) -> Result<Vec2, PictureError> {
    let Decoded { facts, source } = Decoded::new(picture)?;
    if let Source::Aseprite(bytes) = &source {
        (0..facts.points.len()).try_for_each(|frame| aseprite::frame(bytes, frame).map(drop))?;
    }
    Ok(facts.size)
}

/// What a picture says of itself.
#[derive(Debug, Default)]
pub(super) struct Facts {
    pub size: Vec2,
    /// Each clip's frames, with their seconds.
    pub clips: Vec<(String, Vec<(usize, f32)>)>,
    /// For each frame.
    pub points: Vec<Vec<Point>>,
    /// Those of [`MASKS`] that it has.
    pub masks: Vec<&'static str>,
}

pub(super) const TEAM: &str = "team";
pub(super) const GLOW: &str = "glow";
const MASKS: [&str; 2] = [TEAM, GLOW];

#[derive(Clone, Debug)]
pub(super) struct Point {
    pub name: String,
    /// In fractions of the picture.
    pub place: Vec2,
    /// Radians, clockwise.
    pub turn: f32,
}

pub(super) struct Decoded {
    pub facts: Arc<Facts>,
    source: Source,
}

enum Source {
    Svg(Box<resvg::usvg::Tree>, Bytes),
    Png(RgbaImage),
    Aseprite(Bytes),
}

impl Decoded {
    pub fn new(picture: &Picture) -> Result<Self, PictureError> {
        let bytes = picture.bytes.clone();
        if picture.file.has_extension("svg") {
            return Self::svg(bytes);
        }
        if !picture.file.has_extension("png") {
            return Ok(Self { facts: aseprite::facts(&bytes)?.into(), source: Source::Aseprite(bytes) });
        }
        let reader = || ImageReader::with_format(Cursor::new(&*bytes), ImageFormat::Png);
        let size = within_limit(reader().into_dimensions().map_err(unreadable)?.into())?.as_vec2();
        let image = premultiplied(reader().decode().map_err(unreadable)?.into_rgba8());
        Ok(Self { facts: Facts { size, ..Facts::default() }.into(), source: Source::Png(image) })
    }

    pub fn svg(bytes: Bytes) -> Result<Self, PictureError> {
        let tree = svg::parse(&bytes, None)?;
        Ok(Self { facts: svg::facts(&tree)?.into(), source: Source::Svg(tree.into(), bytes) })
    }

    pub fn is_drawn_in_pixels(&self) -> bool {
        !matches!(self.source, Source::Svg(..))
    }

    pub fn pixels(&self, frame: usize, longest_side: Option<u32>) -> Result<RgbaImage, PictureError> {
        let scale = longest_side.map_or(1.0, |side| side as f32 / self.facts.size.max_element());
        self.pixels_at(frame, within_limit((self.facts.size * scale).round().as_uvec2().max(UVec2::ONE))?)
    }

    pub fn pixels_at(&self, frame: usize, size: UVec2) -> Result<RgbaImage, PictureError> {
        Ok(match &self.source {
            Source::Png(image) => scaled(image, size),
            Source::Svg(tree, _) => svg::draw(tree, size),
            Source::Aseprite(bytes) => scaled(&aseprite::frame(bytes, frame)?, size),
        })
    }

    /// A rectangle of the first frame, at the picture's own scale; `None` if it does not lie wholly within it.
    pub fn part(&self, corner: UVec2, size: UVec2) -> Option<RgbaImage> {
        let cut = |image: &RgbaImage| {
            let fits = corner.saturating_add(size).cmple(image.dimensions().into()).all() && size.min_element() > 0;
            fits.then(|| imageops::crop_imm(image, corner.x, corner.y, size.x, size.y).to_image())
        };
        if let Source::Png(image) = &self.source { cut(image) } else { cut(&self.pixels(0, None).ok()?) }
    }

    /// A picture whose alpha is how much of each pixel belongs to the named mask.
    pub fn mask(&self, frame: usize, name: &str, size: UVec2) -> Option<RgbaImage> {
        match &self.source {
            Source::Png(_) => None,
            Source::Svg(_, bytes) => svg::mask(bytes, name, size).ok(),
            Source::Aseprite(bytes) => Some(scaled(&aseprite::mask(bytes, frame, name).ok()?, size)),
        }
    }
}

/// Enlarged pixels stay square, as pixel art needs.
pub(super) fn scaled(image: &RgbaImage, size: UVec2) -> RgbaImage {
    let filter =
        if size.x >= image.width() * 2 { imageops::FilterType::Nearest } else { imageops::FilterType::Triangle };
    imageops::resize(image, size.x, size.y, filter)
}

/// Whether a layer or group of this name belongs to a mask: `team`, `Team` or `team-2`.
fn is_of_mask(name: &str, mask: &str) -> bool {
    name.split('-').next().is_some_and(|first| first.eq_ignore_ascii_case(mask))
}

fn premultiplied(mut image: RgbaImage) -> RgbaImage {
    for pixel in image.pixels_mut() {
        let [red, green, blue, alpha] = pixel.0;
        let scaled = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
        pixel.0 = [scaled(red), scaled(green), scaled(blue), alpha];
    }
    image
}

fn within_limit(size: UVec2) -> Result<UVec2, PictureError> {
    match size.max_element() > LONGEST_SIDE {
        true => Err(PictureError::TooLarge { width: size.x, height: size.y }),
        false => Ok(size),
    }
}

fn unreadable(error: impl ToString) -> PictureError {
    PictureError::Unreadable(error.to_string().trim_end_matches('.').into())
}
