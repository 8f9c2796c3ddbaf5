// What all the map's shaders share. Software rasterisers pay for every fetch, so there are few.

struct Globals {
    clip_from_world: mat4x4f,
    background: vec3f,
    time: f32,
    clip_per_cell: vec2f,
    // One over the target's size.
    pixel: vec2f,
    // The centre of the first cell.
    grid_origin: vec2f,
    // None, squares, hex rows or hex columns.
    grid: u32,
    pixels_per_cell: f32,
    depth_of_cell: f32,
    // The tangent of the camera's pitch.
    steepness: f32,
    atlas_side: f32,
    // Cells between two samples of a page.
    spacing: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var tiled: sampler;
@group(0) @binding(3) var atlas: texture_2d<f32>;
@group(0) @binding(4) var grain_tile: texture_2d<f32>;

// Where the shadow of a point one cell above the ground falls.
const SHADOW_FALL = vec2f(0.58, 0.26);
const GRAIN_CELLS = 5.3;

// From -0.5 to 0.5: frayed edges, brush strokes, stones and swell.
fn grain(point: vec2f) -> vec4f {
    return textureSample(grain_tile, tiled, point / GRAIN_CELLS) - 0.5;
}

// Shade is cool and light is warm.
fn lit(colour: vec3f, light: f32) -> vec3f {
    let change = light - 1.0;
    return colour * (1.0 + change * select(vec3f(1.05, 0.9, 0.55), vec3f(1.1, 0.95, 0.62), change > 0.0));
}

// Rises from 0 to 1 as `value` passes zero.
fn edge(value: f32, sharpness: f32) -> f32 {
    return saturate(value * sharpness + 0.5);
}
