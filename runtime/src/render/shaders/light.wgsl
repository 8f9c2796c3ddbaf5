// Sunlight, shadows and lamps, and the editor's marks on the land.

@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var wash: texture_2d<f32>;
@group(1) @binding(2) var cascades: texture_depth_2d_array;
@group(1) @binding(3) var comparer: sampler_comparison;

// The place in a cascade, from 0 to 1, and a depth that falls with height.
fn in_cascade(world: vec3f, index: u32) -> vec3f {
    let cascade = globals.cascades[index];
    return vec3f((world.xy + globals.fall * world.z - cascade.xy) * cascade.zw, 0.95 - world.z / 64.0);
}

fn cascade_clip(world: vec3f) -> vec4f {
    let place = in_cascade(world, CASCADE);
    return vec4f(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, place.z, 1.0);
}

// `row` is how far down the view the point shows, from 0 to 1.
fn sun_shadow(world: vec3f, row: f32) -> f32 {
    let index = u32(clamp(row * globals.cascade_count, 0.0, max(globals.cascade_count - 1.0, 0.0)));
    let place = in_cascade(world, index);
    let shadow = textureSampleCompareLevel(cascades, comparer, place.xy, index, place.z - 0.0008);
    return shadow * min(globals.cascade_count, 1.0);
}

// Shade is cool and light is warm. Snow and sand have little room to brighten.
fn lit(colour: vec3f, light: f32) -> vec3f {
    let change = light - 1.0;
    return colour * (1.0 + change * select(vec3f(1.05, 0.9, 0.55), vec3f(1.1, 0.95, 0.62) * saturate(2.8 - colour.g * 3.0), change > 0.0));
}

// Lamps fill the room that daylight leaves, so that nothing burns out.
fn with_lamps(day: vec3f, lamps: vec3f) -> vec3f {
    return day + lamps * max(vec3f(1.85, 1.6, 1.5) - day, vec3f(0.0));
}

// What a colour is multiplied by at a pixel of something that lies on the ground.
fn daylight(world: vec3f, pixel: vec2f, exposed: f32) -> vec3f {
    let near = textureSampleLevel(mask, clamped, pixel * globals.pixel, 0.0);
    var shadow = near.a * 0.7;
    if IS_RICH {
        shadow = max(sun_shadow(world, pixel.y * globals.pixel.y) * 0.88, near.a * 0.6) * exposed;
    }
    return with_lamps(mix(globals.sun, globals.shade, shadow) * (1.0 - near.a * 0.24 * exposed), near.rgb * 0.85);
}

fn wash_at(world: vec2f) -> vec4f {
    var cell = floor(world + 0.5);
    if globals.grid != 1u {
        let centre = select(world, world.yx, globals.grid == 3u) - from_centre(world);
        cell = vec2f(floor(centre.x + 0.25), round(centre.y / 0.8660254));
        cell = select(cell, cell.yx, globals.grid == 3u);
    }
    let pitch = select(vec2f(1.0), select(vec2f(1.0, 0.8660254), vec2f(0.8660254, 1.0), globals.grid == 3u), globals.grid != 1u);
    let sharp = floor((cell - globals.wash.xy) / globals.wash.z);
    let texel = select(sharp, world / pitch - globals.wash.xy, globals.wash.w < 0.0);
    return textureSampleLevel(wash, clamped, (texel + 0.5) / vec2f(textureDimensions(wash)), 0.0);
}

// With the wash and the grid.
fn marked(bare: vec3f, world: vec2f) -> vec3f {
    var colour = bare;
    var is_lined = globals.shows_grid != 0u;
    if globals.wash.z > 0.0 {
        let over = wash_at(world);
        colour = mix(colour, over.rgb, over.a);
        is_lined = is_lined || over.a * globals.wash.w > 0.0;
    }
    if is_lined {
        let away = abs(from_centre(world));
        let gap = 0.5 - max(away.x, select(dot(away, vec2f(0.5, 0.8660254)), away.y, globals.grid == 1u));
        let line = saturate(1.1 - gap * globals.pixels_per_cell);
        let ink = select(vec3f(0.08, 0.08, 0.12), vec3f(0.9), colour.g < 0.3);
        colour = mix(colour, ink, line * 0.3 * saturate(globals.pixels_per_cell / 8.0 - 0.5));
    }
    return colour;
}
