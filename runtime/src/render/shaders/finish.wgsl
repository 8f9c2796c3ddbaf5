// The effects that turn a scene into the finished picture.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var bloom: texture_2d<f32>;

const LUMINANCE = vec3f(0.3, 0.56, 0.14);

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(linear) uv: vec2f,
}

@vertex
fn cover_screen(@builtin(vertex_index) vertex: u32) -> Screen {
    let uv = quad_corner(vertex) * 2.0;
    return Screen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn picture_at(uv: vec2f) -> vec3f {
    return textureSampleLevel(picture, clamped, uv, 0.0).rgb;
}

// Only what is about as bright as white in the sun blooms, so snow does not and a lamp at night does.
@fragment
fn keep_bright(in: Screen) -> @location(0) vec4f {
    let threshold = dot(globals.sun, LUMINANCE) * 0.7 + 0.2;
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let colour = picture_at(in.uv + (quad_corner(corner) * 2.0 - 1.0) * globals.pixel);
        sum += colour * saturate((dot(colour, LUMINANCE) - threshold) * 7.0) * (1.15 - colour.b);
    }
    return vec4f(sum / 4.0, 1.0);
}

fn blurred(uv: vec2f, way: vec2f) -> vec4f {
    // The same share of the picture's height at any size.
    let step = way * vec2f(globals.pixel.x / globals.pixel.y, 1.0) / 130.0;
    let near = picture_at(uv + step) + picture_at(uv - step);
    let far = picture_at(uv + step * 2.0) + picture_at(uv - step * 2.0);
    let farthest = picture_at(uv + step * 3.0) + picture_at(uv - step * 3.0);
    return vec4f(picture_at(uv) * 0.26 + near * 0.2 + far * 0.12 + farthest * 0.05, 1.0);
}

@fragment
fn blur_across(in: Screen) -> @location(0) vec4f {
    return blurred(in.uv, vec2f(1.0, 0.0));
}

@fragment
fn blur_down(in: Screen) -> @location(0) vec4f {
    return blurred(in.uv, vec2f(0.0, 1.0));
}

@fragment
fn finish(in: Screen) -> @location(0) vec4f {
    let uv = select(in.uv, (floor(in.clip.xy / globals.pixel_size) + 0.5) * globals.pixel, globals.pixel_size > 1.0);
    var colour = picture_at(uv);
    colour += textureSampleLevel(bloom, clamped, uv, 0.0).rgb * globals.bloom * 3.0 * (1.0 - colour);
    colour *= exp2(globals.grade.x * 0.7) * (1.0 + globals.grade.w * vec3f(0.14, 0.02, -0.16));
    colour = mix(vec3f(0.45), colour, 1.0 + globals.grade.y * 0.6);
    colour = mix(vec3f(dot(colour, LUMINANCE)), colour, 1.0 + globals.grade.z);
    if globals.pixel_size > 1.0 {
        // Flat tones in place of gradients.
        let tone = max(dot(colour, LUMINANCE), 0.01);
        colour *= max(round(tone * 18.0), 1.0) / 18.0 / tone;
    }
    let away = uv * 2.0 - 1.0;
    return vec4f(colour * (1.0 - globals.vignette * 0.8 * smoothstep(0.3, 1.9, dot(away, away))), 1.0);
}
