// What all the map's shaders share. Software rasterisers pay for every fetch, so there are few.

struct Globals {
    clip_from_world: mat4x4f,
    // For each, its corner on the plane of height zero, and one over its size.
    cascades: array<vec4f, 3>,
    // The wash's first cell, its stride, which is 0 if there is none, and 1 for a board or -1 if it is soft.
    wash: vec4f,
    // Exposure, contrast, saturation and warmth.
    grade: vec4f,
    background: vec3f,
    time: f32,
    sun: vec3f,
    bloom: f32,
    shade: vec3f,
    vignette: f32,
    clip_per_cell: vec2f,
    // One over the scene's size.
    pixel: vec2f,
    // The centre of the first cell.
    grid_origin: vec2f,
    // Where the shadow of a point one cell above the ground falls.
    fall: vec2f,
    // 1 for squares, 2 for hex rows and 3 for hex columns.
    grid: u32,
    shows_grid: u32,
    pixels_per_cell: f32,
    depth_of_cell: f32,
    // The tangent of the camera's pitch.
    steepness: f32,
    atlas_side: f32,
    // Cells between two samples of a page.
    spacing: f32,
    pixel_size: f32,
    // The width of outlines, in pixels.
    outline: f32,
    cascade_count: f32,
}

// Fixed for each pipeline, since a software rasteriser pays for both sides of a branch.
override CASCADE: u32 = 0u;
override IS_RICH: bool = true;

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var tiled: sampler;
@group(0) @binding(3) var atlas: texture_2d<f32>;
@group(0) @binding(4) var grain_tile: texture_2d<f32>;
@group(0) @binding(5) var pattern_tile: texture_2d<f32>;

const GRAIN_CELLS = 5.3;

// From -0.5 to 0.5: frayed edges, brush strokes, stones and swell.
fn grain(point: vec2f) -> vec4f {
    return textureSample(grain_tile, tiled, point / GRAIN_CELLS) - 0.5;
}

fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

// From the centre of the cell that a point lies in. On hex columns, x and y have changed places.
fn from_centre(world: vec2f) -> vec2f {
    var point = world - globals.grid_origin;
    if globals.grid == 1u {
        return fract(point + 0.5) - 0.5;
    }
    point = select(point, point.yx, globals.grid == 3u);
    // Hex centres form two rectangular lattices.
    let period = vec2f(1.0, 1.7320508);
    let first = (fract(point / period + 0.5) - 0.5) * period;
    let second = (fract(point / period) - 0.5) * period;
    return select(second, first, dot(first, first) < dot(second, second));
}

// Rises from 0 to 1 as `value` passes zero.
fn edge(value: f32, sharpness: f32) -> f32 {
    return saturate(value * sharpness + 0.5);
}

// `source` is a picture's corner and a mip level. The offset goes in eighths of a texel, which every level's filter
// holds exactly, so that a picture gives the same pixels wherever it lies in the atlas.
fn atlas_at(source: vec3f, offset: vec2f) -> vec4f {
    return textureSampleLevel(atlas, clamped, (source.xy + round(offset * 8.0) / 8.0) / globals.atlas_side, source.z);
}
