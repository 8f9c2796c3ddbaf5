// Tiles that lie on the ground.

struct Decal {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) uv: vec2f,
    @location(2) @interpolate(flat) level: f32,
}

@vertex
fn place_decal(
    @builtin(vertex_index) vertex: u32,
    @location(0) place: vec4f,
    @location(1) heights: vec4f,
    @location(2) uv: vec4f,
    @location(3) diagonal: u32,
) -> Decal {
    let corner = quad_corner(vertex);
    let world = vec3f(place.xy + (corner * 2.0 - 1.0) * place.zw, heights[vertex]);
    var clip = globals.clip_from_world * vec4f(world, 1.0);
    // The ground curves between the corners, and must not show through.
    clip.z -= 0.16 * globals.depth_of_cell / clip.w;
    let level = log2(abs(uv.z - uv.x) * globals.atlas_side / (2.0 * place.z * globals.pixels_per_cell));
    return Decal(clip, world, mix(uv.xy, uv.zw, select(corner, corner.yx, diagonal != 0u)), min(level, 4.0));
}

@fragment
fn paint_decal(in: Decal) -> @location(0) vec4f {
    let texel = textureSampleLevel(atlas, clamped, in.uv, in.level);
    let colour = texel.rgb / max(texel.a, 0.004) * daylight(in.world + vec3f(0.0, 0.0, 0.06), in.clip.xy, 1.0);
    return vec4f(marked(colour, in.world.xy), 1.0) * texel.a;
}
