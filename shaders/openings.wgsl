// One instance a drain or a source's mouth: a recess with round corners, a rim, and for a source a
// glow in the direction of its balls. Unlike the other shaders it returns premultiplied alpha, which
// blending behind the balls needs.

// A blue black, and how much of it lies over the background at the recess's edge and in its depth.
const DARK = vec3f(0.008, 0.016, 0.045);
const SHADE = vec2f(0.76, 0.88);
// It is deepest this many world pixels from its edge, unless it is too narrow.
const SLOPE = 10.0;
const GLOW = 0.3;

struct Opening {
    @builtin(position) position: vec4f,
    // From its centre: along its direction, and across.
    @location(0) offset: vec2f,
    // Half its size, the radius of its corners, and the length of its glow.
    @location(1) @interpolate(flat, either) shape: vec4f,
    @location(2) @interpolate(flat, either) rim: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) centre: vec2f,
    @location(1) direction: vec2f,
    @location(2) size: vec4f,
    @location(3) rim: vec4f,
) -> Opening {
    // A tiny one is widened on all sides, so that it can still be found.
    let widening = max(1.5 * params.scale_factor - min(size.x, size.y) * params.scale, 0.0);
    let shape = size * params.scale + vec4f(vec3f(widening), 0.0);
    let middle = unrotated((centre - params.anchor) * params.scale, direction);
    let rect = vec4f(middle - shape.xy - 1.0, middle + shape.xy + 1.0 + vec2f(shape.w, 0.0));
    let local = within_view(rect_corner(rect, corner));
    let pixel = params.anchor_pixel + rotated(local, direction);
    return Opening(to_clip_space(pixel), local - middle, shape, rim);
}

@fragment
fn fragment(opening: Opening) -> @location(0) vec4f {
    let half_size = opening.shape.xy;
    let from_core = abs(opening.offset) - half_size + opening.shape.z;
    let outside = length(max(from_core, vec2f(0.0))) + min(max(from_core.x, from_core.y), 0.0);
    let depth = opening.shape.z - outside;
    let covered = saturate(depth + 0.5);

    let slope = min(SLOPE * params.scale, min(half_size.x, half_size.y));
    let recess = vec4f(DARK, 1.0) * mix(SHADE.x, SHADE.y, smoothstep(0.0, slope, depth));
    let rim_width = max(params.scale_factor, min(0.25 * slope, 1.5 * params.scale));
    let on_rim = 1.0 - saturate(depth - rim_width + 0.5) / max(covered, 1e-6);
    let ink = vec4f(opening.rim.rgb, 1.0);
    let inside = mix(recess, ink, opening.rim.a * on_rim);

    let ahead = saturate(1.0 + depth / max(opening.shape.w, 1e-6));
    let sides = smoothstep(0.0, half_size.x, half_size.y - abs(opening.offset.y));
    let glow = select(0.0, GLOW * ahead * ahead * sides, opening.offset.x > 0.0);
    return mix(ink * glow, inside, covered);
}
