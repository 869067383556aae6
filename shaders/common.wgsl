// Prefixed to every drawing shader.
//
// Lengths are physical pixels of the target unless a comment says otherwise. Colours stay
// sRGB-encoded throughout, and fragment shaders return them with straight alpha.

struct Params {
    // Left, top, right, bottom: the part of the world that is inside the viewport.
    clip: vec4f,
    target_size: vec2f,
    // A world point near the middle of the view, and where it lands. Subtracting it first keeps
    // precision at any zoom.
    anchor: vec2f,
    anchor_pixel: vec2f,
    scale: f32,
    scale_factor: f32,
    fraction: f32,
    // World pixels a tick; 0 keeps the balls' own colours.
    speed_scale: f32,
    // Smaller balls are splatted, and the others are quads.
    splat_radius: f32,
    outline_width: f32,
    outline_color: u32,
    // How long before the end of the tick the picture is. It is 0 at tick 0, which has no before.
    ticks_back: f32,
}

@group(0) @binding(0) var<uniform> params: Params;

// What a fully covered pixel adds up to in a splat's 16-bit sums.
const SPLAT_UNIT = 4096.0;

fn to_pixel(point: vec2f) -> vec2f {
    return (point - params.anchor) * params.scale + params.anchor_pixel;
}

fn to_clip_space(pixel: vec2f) -> vec4f {
    return vec4f((pixel / params.target_size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

// The corners of the unit square, in the order of a triangle strip.
fn unit_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u));
}

fn rect_corner(rect: vec4f, vertex: u32) -> vec2f {
    return select(rect.xy, rect.zw, unit_corner(vertex) > vec2f(0.5));
}

fn clipped(pixel: vec2f) -> vec4f {
    return to_clip_space(clamp(pixel, params.clip.xy, params.clip.zw));
}

// How much of a pixel's side, centred at `offset`, lies within `reach` of the origin.
fn overlap(offset: vec2f, reach: vec2f) -> vec2f {
    return max(min(offset + 0.5, reach) - max(offset - 0.5, -reach), vec2f(0.0));
}

// `turn` is the cosine and sine of an angle.
fn rotated(point: vec2f, turn: vec2f) -> vec2f {
    return turn * point.x + vec2f(-turn.y, turn.x) * point.y;
}

fn unrotated(point: vec2f, turn: vec2f) -> vec2f {
    return vec2f(dot(point, turn), dot(point, vec2f(-turn.y, turn.x)));
}

// Limits an offset from the anchor to a square that holds the view however it is turned. A quad's
// corners would otherwise lie too far off, under a deep zoom, to be clipped precisely.
fn within_view(offset: vec2f) -> vec2f {
    let reach = distance(params.clip.xy, params.clip.zw);
    return clamp(offset, vec2f(-reach), vec2f(reach));
}
