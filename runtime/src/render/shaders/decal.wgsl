// Tiles that lie on the ground.

struct Decal {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) source: vec3f,
    @location(3) @interpolate(flat) tint: vec4f,
}

@vertex
fn place_decal(
    @builtin(vertex_index) vertex: u32,
    @location(0) middle: vec2f,
    @location(1) axes: vec4f,
    @location(2) heights: vec4f,
    @location(3) uv: vec4u,
    @location(4) tint: vec4f,
) -> Decal {
    let corner = quad_corner(vertex);
    let world = vec3f(middle + mat2x2f(axes.xy, axes.zw) * (corner * 2.0 - 1.0), heights[vertex]);
    var clip = globals.clip_from_world * vec4f(world, 1.0);
    // The ground curves between the corners, and must not show through.
    clip.z -= 0.16 * globals.depth_of_cell / clip.w;
    let texels = vec2f(uv.zw) - vec2f(uv.xy);
    let level = log2(abs(texels.x) / (2.0 * length(axes.xy) * globals.pixels_per_cell));
    return Decal(clip, world, texels * corner, vec3f(vec2f(uv.xy), min(level, 4.0)), tint);
}

@fragment
fn paint_decal(in: Decal) -> @location(0) vec4f {
    let texel = atlas_at(in.source, in.uv);
    let colour = texel.rgb / max(texel.a, 0.004) * in.tint.rgb * daylight(in.world + vec3f(0.0, 0.0, 0.06), in.clip.xy, 1.0);
    return vec4f(marked(colour, in.world.xy), 1.0) * texel.a * in.tint.a;
}
