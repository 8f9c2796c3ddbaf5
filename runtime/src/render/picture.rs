//! Decodes a pack's SVG and PNG files into pixels.

use std::io::Cursor;

use glam::{UVec2, Vec2, vec2};
use image::{ImageFormat, ImageReader, RgbaImage, imageops};
use resvg::{tiny_skia, usvg};

use crate::art::Picture;

const LONGEST_SIDE: u32 = 8192;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    #[error("The picture cannot be read: {0}.")]
    Unreadable(String),
    #[error("The picture is {width} by {height} pixels, and a side can be at most {LONGEST_SIDE}.")]
    TooLarge { width: u32, height: u32 },
}

/// A picture's pixels, with premultiplied alpha: at its own size, or scaled to `longest_side`.
pub fn rasterise(picture: &Picture, longest_side: Option<u32>) -> Result<RgbaImage, PictureError> {
    Decoded::new(picture)?.pixels(longest_side)
}

/// As [`rasterise`], for an SVG that belongs to no pack.
pub fn rasterise_svg(bytes: &[u8], longest_side: u32) -> Result<RgbaImage, PictureError> {
    Decoded::svg(bytes)?.pixels(Some(longest_side))
}

/// The size in pixels that a picture gives itself.
pub fn natural_size(picture: &Picture) -> Result<Vec2, PictureError> {
    if is_png(picture) { Ok(png_size(&picture.bytes)?.as_vec2()) } else { Ok(Decoded::svg(&picture.bytes)?.size()) }
}

pub(super) enum Decoded {
    Svg(Box<usvg::Tree>),
    Png(RgbaImage),
}

impl Decoded {
    pub fn new(picture: &Picture) -> Result<Self, PictureError> {
        if !is_png(picture) {
            return Self::svg(&picture.bytes);
        }
        within_limit(png_size(&picture.bytes)?)?;
        let mut image = png(&picture.bytes).decode().map_err(unreadable)?.into_rgba8();
        for pixel in image.pixels_mut() {
            let [red, green, blue, alpha] = pixel.0;
            let scaled = |channel: u8| ((u16::from(channel) * u16::from(alpha) + 127) / 255) as u8;
            pixel.0 = [scaled(red), scaled(green), scaled(blue), alpha];
        }
        Ok(Self::Png(image))
    }

    pub fn svg(bytes: &[u8]) -> Result<Self, PictureError> {
        let mut resolvers = usvg::Resolvers::default();
        // The usual resolver opens any path that the file names.
        resolvers.image_href.resolve_string = Box::new(|_, _, _| None);
        let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers).map_err(unreadable)?;
        Ok(Self::Svg(Box::new(tree)))
    }

    pub fn size(&self) -> Vec2 {
        match self {
            Self::Svg(tree) => vec2(tree.size().width(), tree.size().height()),
            Self::Png(image) => UVec2::from(image.dimensions()).as_vec2(),
        }
    }

    pub fn pixels(&self, longest_side: Option<u32>) -> Result<RgbaImage, PictureError> {
        let scale = longest_side.map_or(1.0, |side| side as f32 / self.size().max_element());
        let size = within_limit((self.size() * scale).round().as_uvec2().max(UVec2::ONE))?;
        match self {
            Self::Png(image) => Ok(imageops::resize(image, size.x, size.y, imageops::FilterType::Triangle)),
            Self::Svg(tree) => {
                let mut image = RgbaImage::new(size.x, size.y);
                let stretch = size.as_vec2() / self.size();
                if let Some(mut pixmap) = tiny_skia::PixmapMut::from_bytes(&mut image, size.x, size.y) {
                    resvg::render(tree, tiny_skia::Transform::from_scale(stretch.x, stretch.y), &mut pixmap);
                }
                Ok(image)
            }
        }
    }
}

fn is_png(picture: &Picture) -> bool {
    picture.file.has_extension("png")
}

fn png(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png)
}

fn png_size(bytes: &[u8]) -> Result<UVec2, PictureError> {
    png(bytes).into_dimensions().map(UVec2::from).map_err(unreadable)
}

fn within_limit(size: UVec2) -> Result<UVec2, PictureError> {
    if size.max_element() > LONGEST_SIDE {
        Err(PictureError::TooLarge { width: size.x, height: size.y })
    } else {
        Ok(size)
    }
}

fn unreadable(error: impl ToString) -> PictureError {
    PictureError::Unreadable(error.to_string().trim_end_matches('.').into())
}
