// Sprites that face the camera, with their shadows, outlines and lamplight.

struct Billboard {
    @location(0) foot: vec3f,
    // Left, top, right and bottom: in cells from the anchor, and in the atlas.
    @location(1) extent: vec4f,
    @location(2) uv: vec4u,
    @location(3) tint: vec4f,
    // Sway, shadow, whether it ignores the light, and how much it adds.
    @location(4) manner: vec4f,
    // The anchor's shift from the foot, and the turn about it.
    @location(5) pose: vec3f,
}

struct Sprite {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
    @location(1) @interpolate(linear) tint: vec4f,
    // Its corner in the atlas, from which `uv` counts, and the mip level.
    @location(2) @interpolate(flat) source: vec3f,
}

// In cells right and up from the foot.
fn posed(billboard: Billboard, corner: vec2f) -> vec2f {
    let own = mix(billboard.extent.xy, billboard.extent.zw, corner);
    let turn = vec2f(cos(billboard.pose.z), sin(billboard.pose.z));
    return vec2f(dot(own, turn), dot(own, vec2f(-turn.y, turn.x))) + billboard.pose.xy;
}

fn half_width(billboard: Billboard) -> f32 {
    return abs(billboard.extent.z - billboard.extent.x) * 0.5;
}

fn texels(billboard: Billboard) -> vec2f {
    return vec2f(billboard.uv.zw) - vec2f(billboard.uv.xy);
}

fn mip_level(billboard: Billboard, w: f32) -> f32 {
    return log2(texels(billboard).y * w / (abs(billboard.extent.y - billboard.extent.w) * globals.pixels_per_cell));
}

fn corner_clip(billboard: Billboard, corner: vec2f) -> vec4f {
    var offset = posed(billboard, corner);
    let phase = globals.time * 1.4 - billboard.foot.x * 0.7 + billboard.foot.y * 0.4;
    offset.x += (sin(phase) + sin(phase * 2.3 + billboard.foot.y * 9.0) * 0.35) * billboard.manner.x * 0.035 * offset.y;
    var foot = globals.clip_from_world * vec4f(billboard.foot, 1.0);
    if globals.pixel_size > 1.0 {
        let pixel = globals.pixel * 2.0 * foot.w;
        foot = vec4f(round(foot.xy / pixel) * pixel, foot.zw);
    }
    // It takes the depth of something upright and round, so that the ground it stands on does not cut it.
    let sunk = max(-billboard.extent.w - billboard.pose.y, 0.0);
    let nearer = 0.3 + half_width(billboard) * 0.56 + sunk * 0.9 + max(offset.y, 0.0) * globals.steepness;
    let depth = max(foot.z - nearer * globals.depth_of_cell / foot.w, 0.0);
    return vec4f(foot.xy + offset * globals.clip_per_cell, depth, foot.w);
}

// Light is found for each corner, not each pixel: a tree in a wood is dark below and sunlit above.
@vertex
fn place_billboard(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Sprite {
    let corner = quad_corner(vertex);
    let foot = globals.clip_from_world * vec4f(billboard.foot, 1.0);
    let place = foot.xy / foot.w * vec2f(0.5, -0.5) + 0.5;
    let height = max(posed(billboard, corner).y, 0.0);
    var shadow = 0.0;
    if globals.cascade_count > 0.0 {
        // A little toward the sun, clear of its own shadow.
        let sunward = -normalize(globals.fall);
        let middle = billboard.foot + vec3f(sunward * (0.12 + half_width(billboard) * 0.25), 0.12 + height * 0.7);
        let aside = vec3f(sunward.y, -sunward.x, 0.0) * half_width(billboard) * 0.45;
        shadow = (sun_shadow(middle, place.y) + sun_shadow(middle + aside, place.y) + sun_shadow(middle - aside, place.y)) / 3.0;
    }
    let lamps = textureSampleLevel(mask, clamped, place, 0.0).rgb / (1.0 + height * 1.5);
    var light = mix(with_lamps(mix(globals.sun, globals.shade, shadow * 0.62), lamps * 0.7), vec3f(1.0), billboard.manner.z);
    var opacity = billboard.tint.a;
    if globals.wash.z > 0.0 && globals.wash.w <= 0.0 {
        let over = wash_at(billboard.foot.xy);
        light = mix(light, over.rgb * 1.7, over.a);
        // In full fog not even an outline shows.
        opacity *= 1.0 + globals.wash.w * saturate(over.a * 4.0 - 3.0);
    }
    let tint = vec4f(billboard.tint.rgb * 2.0 * light, 1.0 - billboard.manner.w) * opacity;
    let level = mip_level(billboard, foot.w) - select(0.2, 1.2, globals.pixel_size > 1.0);
    return Sprite(corner_clip(billboard, corner), texels(billboard) * corner, tint, vec3f(vec2f(billboard.uv.xy), level));
}

@fragment
fn paint_billboard(in: Sprite) -> @location(0) vec4f {
    let texel = atlas_at(in.source, in.uv);
    // Pixel art has hard edges. Its colours are premultiplied, so making them opaque also darkens the rim.
    let hard = vec4f(texel.rgb, 1.0) * step(0.45, texel.a);
    return select(texel, hard, globals.pixel_size > 1.0) * in.tint;
}

// To the sun, a sprite is an upright card that faces it.
@vertex
fn cast_billboard(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Sprite {
    let corner = quad_corner(vertex);
    let offset = posed(billboard, corner);
    let along = normalize(globals.fall);
    // A broad thing's card stands back, or its corner would show in front and the thing would seem to float.
    let broad = saturate(half_width(billboard) * 2.0 - 0.6);
    let base = vec2f(along.y, -along.x) * offset.x * (0.8 - broad * 0.2) + vec2f(0.1, -0.16) * half_width(billboard) * broad;
    let clip = cascade_clip(billboard.foot + vec3f(base, offset.y * 1.15));
    return Sprite(clip, texels(billboard) * corner, vec4f(0.0), vec3f(vec2f(billboard.uv.xy), mip_level(billboard, 1.0) + 1.0));
}

@fragment
fn cut_caster(in: Sprite) {
    if atlas_at(in.source, in.uv).a < 0.5 {
        discard;
    }
}

struct Outline {
    @builtin(position) clip: vec4f,
    // Across the sprite from 0 to 1, and the outline's width in the same measure.
    @location(0) @interpolate(linear) place: vec4f,
    @location(1) @interpolate(flat) uv: vec4f,
    // The colour, and the mip level.
    @location(2) @interpolate(flat) finish: vec4f,
}

@vertex
fn place_outline(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Outline {
    let width = globals.outline / (abs(billboard.extent.zw - billboard.extent.xy) * globals.pixels_per_cell);
    let corner = mix(-width, 1.0 + width, quad_corner(vertex));
    let clip = corner_clip(billboard, corner);
    return Outline(clip, vec4f(corner, width), vec4f(billboard.uv), vec4f(billboard.tint.rgb * 2.0, mip_level(billboard, clip.w)));
}

fn paint_at(in: Outline, place: vec2f) -> f32 {
    let alpha = atlas_at(vec3f(in.uv.xy, in.finish.w), (in.uv.zw - in.uv.xy) * place).a;
    return select(0.0, saturate(alpha * 1.6), all(place == saturate(place)));
}

@fragment
fn paint_outline(in: Outline) -> @location(0) vec4f {
    var around = 0.0;
    for (var index = 0.0; index < 10.0; index += 1.0) {
        around = max(around, paint_at(in, in.place.xy + vec2f(cos(index * 0.628), sin(index * 0.628)) * in.place.zw));
    }
    return vec4f(in.finish.rgb, 1.0) * around * (1.0 - paint_at(in, in.place.xy));
}

// A soft round patch on the ground: of shadow, or of light.
struct Pool {
    @builtin(position) clip: vec4f,
    @location(0) place: vec2f,
    @location(1) @interpolate(flat) colour: vec4f,
}

fn pool(vertex: u32, middle: vec3f, radii: vec2f, colour: vec4f) -> Pool {
    let place = quad_corner(vertex) * 2.0 - 1.0;
    return Pool(globals.clip_from_world * vec4f(middle + vec3f(place * radii, 0.0), 1.0), place, colour);
}

@vertex
fn place_contact(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Pool {
    let middle = billboard.foot + vec3f((billboard.extent.x + billboard.extent.z) * 0.25 + billboard.pose.x, 0.0, 0.0);
    return pool(vertex, middle, half_width(billboard) * vec2f(1.15, 0.95), vec4f(0.0, 0.0, 0.0, billboard.manner.y * 1.7));
}

@vertex
fn place_lamp(@builtin(vertex_index) vertex: u32, billboard: Billboard) -> Pool {
    return pool(vertex, billboard.foot, vec2f(half_width(billboard)), vec4f(billboard.tint.rgb * 2.0, 0.0));
}

@fragment
fn paint_pool(in: Pool) -> @location(0) vec4f {
    let inside = saturate(1.0 - dot(in.place, in.place));
    return in.colour * inside * inside;
}
