// Boxes of stone or wood, and their shadows.

struct Block {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    // Half the width, the height, and the height of the ground.
    @location(2) size: vec3f,
    @location(3) colour: vec4f,
}

struct BlockFace {
    @builtin(position) clip: vec4f,
    // Cells along and up the face, and above the ground.
    @location(0) surface: vec3f,
    // Cells below the top of a side.
    @location(1) drop: f32,
    @location(2) @interpolate(flat) colour: vec4f,
    // The light, and whether this is the top.
    @location(3) @interpolate(flat) facing: vec2f,
    @location(4) world: vec3f,
}

// Along, across and down, each 0 or 1. The top comes first, then the four sides.
fn block_corner(vertex: u32) -> vec3f {
    let u = f32((0x16u >> (vertex % 6u)) & 1u);
    let v = f32((0x34u >> (vertex % 6u)) & 1u);
    switch vertex / 6u {
        case 0u: { return vec3f(v, u, 0.0); }
        case 1u: { return vec3f(v, 1.0, u); }
        case 2u: { return vec3f(u, 0.0, v); }
        case 3u: { return vec3f(1.0, u, v); }
        default: { return vec3f(0.0, v, u); }
    }
}

fn block_point(block: Block, corner: vec3f) -> vec3f {
    let along = normalize(block.end.xy - block.start.xy);
    let across = vec2f(-along.y, along.x) * block.size.x * (corner.y * 2.0 - 1.0);
    return mix(block.start, block.end, corner.x) + vec3f(across, -corner.z * block.size.y);
}

@vertex
fn place_block(@builtin(vertex_index) vertex: u32, block: Block) -> BlockFace {
    let corner = block_corner(vertex);
    let world = block_point(block, corner);
    let face = vertex / 6u;
    let along = normalize(block.end.xy - block.start.xy);
    let normal = select(vec2f(-along.y, along.x), along, face > 2u) * select(-1.0, 1.0, face % 2u == 1u);
    var surface = vec2f(dot(world.xy, vec2f(normal.y, -normal.x)), world.z);
    var facing = vec2f(0.8 - normal.x * 0.24, 0.0);
    if face == 0u {
        let planks = vec2f(dot(world.xy, along), dot(world.xy, vec2f(-along.y, along.x)));
        surface = select(world.xy, planks, block.colour.a > 0.5);
        facing = vec2f(1.1, 1.0);
    }
    let clip = globals.clip_from_world * vec4f(world, 1.0);
    return BlockFace(clip, vec3f(surface, world.z - block.size.z), corner.z * block.size.y, block.colour, facing, world);
}

@fragment
fn paint_block(in: BlockFace) -> @location(0) vec4f {
    let detail = grain(in.surface.xy * 1.4);
    let is_wood = in.colour.a > 0.5;
    let course = in.surface.y / 0.17;
    let piece = select(vec2f(in.surface.x / 0.3 + floor(course) * 0.5, course), vec2f(in.surface.x / 0.15, 0.5), is_wood);
    let gap = (0.5 - abs(fract(piece) - 0.5)) * select(vec2f(0.3, 0.17), vec2f(0.15, 1.0), is_wood);
    let joint = saturate(1.0 - min(gap.x, gap.y) * min(globals.pixels_per_cell, 60.0) * 0.9);
    let lot = fract(dot(floor(piece), vec2f(0.618, 0.377)) * (1.0 + fract(floor(piece.x) * 0.31))) - 0.5;
    var pattern = (lot * 0.2 - joint * 0.3) * saturate(globals.pixels_per_cell / 20.0 - 0.3);
    if in.facing.y > 0.5 && !is_wood {
        pattern = detail.b * 0.5;
    }
    let rim = (1.0 - in.facing.y) * (saturate(1.5 - in.drop * 30.0) * 0.2 - saturate(1.0 - in.surface.z * 3.5) * 0.2);
    let colour = lit(in.colour.rgb * (1.0 + pattern + detail.g * 0.14), in.facing.x + rim);
    let shadow = sun_shadow(in.world, in.clip.y * globals.pixel.y) * in.facing.y;
    let lamps = textureSampleLevel(mask, clamped, in.clip.xy * globals.pixel, 0.0).rgb;
    let shown = colour * with_lamps(mix(globals.sun, globals.shade, shadow * 0.8), lamps * 0.6);
    return vec4f(mix(shown, marked(shown, in.world.xy), max(in.facing.y, -globals.wash.w)), 1.0);
}

@vertex
fn cast_block(@builtin(vertex_index) vertex: u32, block: Block) -> @builtin(position) vec4f {
    return cascade_clip(block_point(block, block_corner(vertex)));
}

struct BlockContact {
    @builtin(position) clip: vec4f,
    // From the middle line, in widths of the dark band.
    @location(0) across: f32,
}

@vertex
fn place_block_contact(@builtin(vertex_index) vertex: u32, block: Block) -> BlockContact {
    let corner = block_corner(vertex);
    var wider = block;
    wider.size.x *= 1.7;
    let world = vec3f(block_point(wider, corner).xy, block.size.z);
    return BlockContact(globals.clip_from_world * vec4f(world, 1.0), corner.y * 2.0 - 1.0);
}

@fragment
fn paint_block_contact(in: BlockContact) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, saturate((1.0 - abs(in.across)) * 2.2));
}
