// The ground: sharpens a page's fields into coasts, roads and cliffs, and adds the brushwork.

@group(1) @binding(4) var colours: texture_2d_array<f32>;
@group(1) @binding(5) var overlays: texture_2d_array<f32>;
@group(1) @binding(6) var fields: texture_2d_array<f32>;
@group(1) @binding(7) var patterns: texture_2d_array<f32>;

const SHEET_TEXELS = 69.0;

struct Ground {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) texel: vec2f,
    @location(2) @interpolate(flat) slot: i32,
    @location(3) cliff: vec4f,
    @location(4) strata: f32,
}

@vertex
fn place_ground(@location(0) world: vec3f, @location(1) texel: vec3f, @location(2) cliff: vec4f) -> Ground {
    return Ground(globals.clip_from_world * vec4f(world, 1.0), world, texel.xy, i32(texel.z), cliff, fract(texel.z));
}

@vertex
fn cast_ground(@location(0) world: vec3f) -> @builtin(position) vec4f {
    return cascade_clip(world);
}

fn grain_level() -> f32 {
    return max(log2(512.0 / GRAIN_CELLS / globals.pixels_per_cell), 0.0);
}

// For use inside branches, where the mip level cannot be found from neighbouring pixels.
fn grain_at(point: vec2f) -> vec4f {
    return textureSampleLevel(grain_tile, tiled, point / GRAIN_CELLS, grain_level()) - 0.5;
}

@fragment
fn paint_ground(in: Ground) -> @location(0) vec4f {
    let detail = grain_at(in.world.xy);
    let field = textureSampleLevel(fields, clamped, in.texel, in.slot, 0.0);
    let paved = saturate((field.a - 0.25) / 0.75);
    let frayed = saturate(field.a * 4.0) * (1.0 - paved);
    let jitter = vec2f(detail.r, detail.g) * min(0.16 / globals.spacing, 2.4) / SHEET_TEXELS * frayed;
    let base = textureSampleLevel(colours, clamped, in.texel + jitter, in.slot, 0.0);
    let overlay = textureSampleLevel(overlays, clamped, in.texel, in.slot, 0.0);
    // Faces of cliffs are shaded by their slope, and open water takes a shadow faintly.
    var exposed = 1.0;
    var heat = 0.0;
    let crisp = clamp(globals.pixels_per_cell * 0.5, 3.0, 40.0);
    var light = base.a * 2.0;

    // Pale ground, such as snow and sand, shows brush strokes more, so it gets less of them.
    var colour = base.rgb * (1.0 + detail.g * vec3f(0.26, 0.21, 0.12) * (1.25 - base.g));
    colour *= 1.0 + (detail.b * 0.55 - detail.g * 0.1) * paved;
    if IS_RICH {
        let pattern = textureSampleLevel(pattern_tile, tiled, in.world.xy / GRAIN_CELLS, grain_level()) - 0.5;
        colour *= 1.0 + dot(pattern, textureSampleLevel(patterns, clamped, in.texel, in.slot, 0.0)) * vec3f(0.56, 0.5, 0.36);
    }

    if field.g > 0.3 {
        let inside = field.g - 0.5 + (detail.r * 0.14 + detail.g * 0.05) * frayed;
        let worn = 0.88 + 0.15 * saturate(inside * 7.0) - 0.07 * saturate(1.0 - abs(field.g - 0.66) * 22.0);
        colour *= 1.0 - 0.1 * saturate(1.0 + inside * 12.0);
        colour = mix(colour, overlay.rgb * (worn + detail.g * 0.14), edge(inside, crisp));
    }
    if field.r > 0.3 {
        colour = with_water(colour, overlay.rgb, field.r - 0.5 + detail.r * 0.05, in.world.xy, detail, crisp);
        exposed = 1.0 - 0.4 * edge(field.r - 0.5, 10.0);
    }
    if field.b > 0.3 {
        // Stones, drawn tall and broken by the fray, read as buttresses and not as masonry.
        let face = grain_at(vec2f(in.world.x * 0.95 + in.world.y * 0.4 + detail.r * 0.07, in.world.z * 0.3 - in.world.y * 0.16));
        let bed = fract(in.world.z * 3.3 + face.a * 0.9 + face.b * 0.7 * (1.1 - in.strata));
        let beds = (saturate(bed * 5.0) - 0.75) * 0.3 + (bed - 0.5) * 0.16;
        let facets = max(face.b, -0.26) * mix(1.15, 0.4, in.strata) + beds * (0.3 + 0.7 * in.strata);
        let rock = lit(in.cliff.rgb, 0.98 + facets + face.g * 0.14);
        let bare = edge(field.b - 0.56 + detail.r * 0.4, 9.0);
        colour = mix(colour, rock, bare);
        exposed *= 1.0 - bare * 0.7;
    }
    if overlay.a > 0.02 {
        let flow = grain_at(in.world.xy * 0.7 + globals.time * vec2f(0.03, 0.02));
        heat = edge(overlay.a - 0.52 + detail.r * 0.15, crisp * 0.4);
        let crust = saturate((detail.b + 0.1) * 5.0) * saturate(0.35 + flow.a * 3.5 + (0.9 - overlay.a) * 2.0);
        let lava = mix(base.rgb * (1.1 + flow.g * 0.3), vec3f(0.3, 0.1, 0.08), crust * 0.85);
        colour = mix(min(colour, vec3f(0.4, 0.3, 0.3)) + vec3f(0.75, 0.2, 0.0) * overlay.a, lava, heat);
        heat = max(heat, overlay.a * 0.8);
    }
    let sky = daylight(in.world, in.clip.xy, exposed);
    colour = marked(mix(lit(colour, light) * sky, colour, heat), in.world.xy);
    if in.cliff.a > 0.0 {
        colour = with_slab(colour, in, field.r);
        if globals.wash.w < 0.0 {
            colour = marked(colour, in.world.xy);
        }
    }
    return vec4f(colour, 1.0);
}

fn with_water(land: vec3f, water: vec3f, inside: f32, point: vec2f, detail: vec4f, crisp: f32) -> vec3f {
    let wave = grain_at(point * vec2f(0.62, 1.7) + globals.time * vec2f(0.035, 0.06) + detail.a * 0.22);
    var colour = water * (1.0 + wave.a * 0.09 + wave.g * 0.07);
    let glint = saturate((wave.g - 0.2) * 14.0) * saturate(0.25 + detail.a * 3.0);
    let tide = sin(globals.time * 1.3 + detail.a * 5.0);
    let lap = saturate(1.0 - (inside - 0.035 - tide * 0.02 - wave.a * 0.1) * 22.0) * saturate(0.7 + detail.a * 2.6);
    let ripple = saturate(1.0 - abs(inside - 0.24 - tide * 0.06) * 24.0) * saturate(0.4 + wave.a * 3.0);
    // Murky water has murky foam.
    colour = mix(colour, min(water * 1.25 + 0.3, vec3f(0.97)), (lap * 0.7 + ripple * 0.32 + glint * 0.3) * saturate(crisp / 14.0));
    let damp = land * (1.0 - 0.2 * saturate(1.0 + inside * 9.0));
    return mix(damp, colour, edge(inside, crisp));
}

// The side of the diorama: a lip of turf or water, then layers of earth that sink into the background.
fn with_slab(top: vec3f, in: Ground, water: f32) -> vec3f {
    let fall = in.cliff.a;
    let face = grain_at(vec2f((in.world.x + in.world.y) * 0.8, in.world.z * 1.3));
    let band = in.world.z * 9.0 + face.a * 2.2;
    let strata = abs(fract(band * 0.35) - 0.5);
    let earth = mix(vec3f(0.42, 0.3, 0.2), in.cliff.rgb * 0.75, 0.2 + fall * 0.5);
    let side = earth * globals.sun * (1.0 + face.b * 0.5 * fall + face.g * 0.2 + saturate(strata * 12.0 - 3.0) * 0.12 - fall * 0.4);
    let lip = fall - 0.13 - face.r * 0.16 - saturate(water * 4.0 - 2.0) * 0.2;
    let colour = mix(top * (1.0 - saturate(fall * 12.0) * 0.25), side * (0.7 + 0.3 * saturate(lip * 7.0)), edge(lip, 30.0));
    return mix(colour, globals.background, edge(fall - 0.9, 24.0));
}
