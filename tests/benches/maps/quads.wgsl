// The peer: quads of 32 by 48 pixels, and nothing else.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

override WIDTH: f32;
override HEIGHT: f32;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn place(@builtin(vertex_index) vertex: u32, @location(0) pixel: vec2f) -> Corner {
    let uv = vec2f(f32(vertex & 1u), f32(vertex >> 1u));
    let part = (pixel + uv * vec2f(32.0, 48.0)) / vec2f(WIDTH, HEIGHT);
    return Corner(vec4f(part.x * 2.0 - 1.0, 1.0 - part.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn paint(in: Corner) -> @location(0) vec4f {
    return textureSample(picture, smooth_sampler, in.uv);
}
