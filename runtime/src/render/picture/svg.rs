//! SVG pictures. Masks are the elements with ids such as `team`, and points those with ids such as `point-hand`.

use std::sync::{Arc, OnceLock};

use glam::{UVec2, vec2};
use image::RgbaImage;
use resvg::{tiny_skia, usvg};

use super::{Facts, MASKS, PictureError, Point, is_of_mask, unreadable, within_limit};

pub fn parse(bytes: &[u8], style_sheet: Option<String>) -> Result<usvg::Tree, PictureError> {
    let mut resolvers = usvg::Resolvers::default();
    // The usual resolver opens any path that the file names.
    let linked: Arc<OnceLock<String>> = Arc::default();
    let first = linked.clone();
    resolvers.image_href.resolve_string = Box::new(move |path, _, _| {
        first.get_or_init(|| path.into());
        None
    });
    let tree = usvg::Tree::from_data(bytes, &usvg::Options { style_sheet, ..Default::default() }, &resolvers)
        .map_err(unreadable)?;
    linked.get().map_or(Ok(tree), |path| Err(PictureError::Linked(path.clone())))
}

pub fn facts(tree: &usvg::Tree) -> Result<Facts, PictureError> {
    let size = vec2(tree.size().width(), tree.size().height());
    within_limit(size.as_uvec2())?;
    let (mut masks, mut points) = (Vec::new(), Vec::new());
    let mut waiting: Vec<&usvg::Node> = tree.root().children().iter().collect();
    while let Some(node) = waiting.pop() {
        masks.extend(MASKS.iter().filter(|mask| is_of_mask(node.id(), mask)));
        if let Some(name) = node.id().strip_prefix("point-")
            && let Some(bounds) = node.abs_bounding_box()
        {
            let transform = node.abs_transform();
            let place = vec2(bounds.left() + bounds.right(), bounds.top() + bounds.bottom()) / 2.0 / size;
            let name = crate::art::without_variant(name).0.into();
            points.push(Point { name, place, turn: transform.ky.atan2(transform.sx) });
        } else if let usvg::Node::Group(group) = node {
            waiting.extend(group.children());
        }
    }
    Ok(Facts { size, clips: Vec::new(), points: vec![points], masks })
}

pub fn draw(tree: &usvg::Tree, size: UVec2) -> RgbaImage {
    let mut image = RgbaImage::new(size.x, size.y);
    let stretch = size.as_vec2() / vec2(tree.size().width(), tree.size().height());
    if let Some(mut pixmap) = tiny_skia::PixmapMut::from_bytes(&mut image, size.x, size.y) {
        resvg::render(tree, tiny_skia::Transform::from_scale(stretch.x, stretch.y), &mut pixmap);
    }
    image
}

/// The difference between the mask drawn white and drawn black, so that whatever lies over it is left out.
pub fn mask(bytes: &[u8], name: &str, size: UVec2) -> Result<RgbaImage, PictureError> {
    let capital = name[..1].to_uppercase() + &name[1..];
    let filtered = |filter: &str| {
        let style = format!("[id|=\"{name}\"], [id|=\"{capital}\"] {{ filter: {filter} }}");
        parse(bytes, Some(style)).map(|tree| draw(&tree, size))
    };
    let (mut white, black) = (filtered("brightness(0) invert(1)")?, filtered("brightness(0)")?);
    white.pixels_mut().zip(black.pixels()).for_each(|(white, black)| white[3] = white[0].saturating_sub(black[0]));
    Ok(white)
}
