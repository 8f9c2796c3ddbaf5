// Sprites that face the camera, and their shadows.

struct Billboard {
    @location(0) foot: vec3f,
    // Left, top, right and bottom: in cells from the foot, and in the atlas.
    @location(1) extent: vec4f,
    @location(2) uv: vec4f,
    @location(3) tint: vec4f,
    // Sway, highlight, shadow and lift.
    @location(4) manner: vec4f,
}

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    @location(1) @interpolate(flat) tint: vec4f,
    // The mip level and the highlight.
    @location(2) @interpolate(flat) finish: vec2f,
}

fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

fn sway(billboard: Billboard, height: f32) -> f32 {
    let phase = globals.time * 1.4 - billboard.foot.x * 0.7 + billboard.foot.y * 0.4;
    return (sin(phase) + sin(phase * 2.3 + billboard.foot.y * 9.0) * 0.35) * billboard.manner.x * 0.035 * height;
}

fn mip_level(billboard: Billboard, w: f32) -> f32 {
    let texels = (billboard.uv.w - billboard.uv.y) * globals.atlas_side;
    return log2(texels * w / ((billboard.extent.y - billboard.extent.w) * globals.pixels_per_cell));
}

@vertex
fn place_billboard(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Sprite {
    let corner = quad_corner(vertex);
    var offset = mix(billboard.extent.xy, billboard.extent.zw, corner);
    offset.x += sway(billboard, offset.y);
    let foot = globals.clip_from_world * vec4f(billboard.foot, 1.0);
    // It takes the depth of something upright and round, so that the ground it stands on does not cut it.
    let nearer = 0.12 + abs(billboard.extent.z - billboard.extent.x) * 0.28 - billboard.extent.w * 0.9
        + max(offset.y, 0.0) * globals.steepness;
    let depth = max(foot.z - nearer * globals.depth_of_cell / foot.w, 0.0);
    let clip = vec4f(foot.xy + offset * globals.clip_per_cell, depth, foot.w);
    let tint = vec4f(billboard.tint.rgb * 2.0, 1.0) * billboard.tint.a;
    let finish = vec2f(mip_level(billboard, foot.w) - 0.2, billboard.manner.y * billboard.tint.a);
    return Sprite(clip, mix(billboard.uv.xy, billboard.uv.zw, corner), tint, finish);
}

fn sprite_colour(in: Sprite) -> vec4f {
    let texel = textureSampleLevel(atlas, clamped, in.uv, in.finish.x);
    return texel * in.tint + vec4f((texel.rgb * 0.2 + texel.a * vec3f(0.2, 0.18, 0.1)) * in.finish.y, 0.0);
}

@fragment
fn paint_billboard(in: Sprite) -> @location(0) vec4f {
    return sprite_colour(in);
}

// A faint copy changes nothing where the figure is in plain view, and shows it where it is hidden.
@fragment
fn paint_ghost(in: Sprite) -> @location(0) vec4f {
    return sprite_colour(in) * 0.55 * in.tint.a * in.tint.a;
}

struct Shadow {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    // From the foot, in radii of the dark patch beneath it.
    @location(1) contact: vec2f,
    // The mip level, the strength, and the bottom of the sprite in the atlas.
    @location(2) @interpolate(flat) finish: vec3f,
}

// The sprite's outline laid on the ground, with room below the foot for the patch.
@vertex
fn place_shadow(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Shadow {
    let corner = quad_corner(vertex);
    let radius = abs(billboard.extent.z - billboard.extent.x) * 0.48;
    let offset = mix(billboard.extent.xy, vec2f(billboard.extent.z, -radius), corner);
    let fallen = vec2f(0.92, -0.3) * (offset.x + sway(billboard, offset.y)) + (SHADOW_FALL + vec2f(0.0, 0.12)) * offset.y;
    let clip = globals.clip_from_world * vec4f(billboard.foot + vec3f(fallen, -billboard.manner.w * 8.0), 1.0);
    let down = (billboard.extent.y - offset.y) / (billboard.extent.y - billboard.extent.w);
    let uv = mix(billboard.uv.xy, billboard.uv.zw, vec2f(corner.x, down));
    return Shadow(clip, uv, offset / radius, vec3f(mip_level(billboard, clip.w) + 1.6, billboard.manner.z, billboard.uv.w));
}

@fragment
fn paint_shadow(in: Shadow) -> @location(0) vec4f {
    let outline = textureSampleLevel(atlas, clamped, in.uv, in.finish.x).a * step(in.uv.y, in.finish.z);
    let contact = saturate((1.0 - dot(in.contact, in.contact)) * 1.4);
    return vec4f(max(outline * 0.75, contact) * in.finish.y);
}
