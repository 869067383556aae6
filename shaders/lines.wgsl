// One instance a line. Opaque lines have round ends, which close the gaps at a bend; translucent
// ones have flat ends, since round ones would overlap and show as beads along a trail.

struct Stroke {
    @builtin(position) position: vec4f,
    // Along and across the line, from its middle.
    @location(0) offset: vec2f,
    @location(1) @interpolate(flat, either) half_size: vec2f,
    @location(2) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) ends: vec4f,
    @location(1) width: f32,
    @location(2) color: vec4f,
) -> Stroke {
    let start = to_pixel(ends.xy);
    let span = to_pixel(ends.zw) - start;
    let half_size = vec2f(length(span), width * params.scale_factor) / 2.0;
    let along = select(vec2f(1.0, 0.0), normalize(span), half_size.x > 1e-6);
    let offset = (unit_corner(corner) * 2.0 - 1.0) * (half_size + vec2f(half_size.y + 1.0, 1.0));
    let pixel = start + span / 2.0 + along * offset.x + vec2f(-along.y, along.x) * offset.y;
    return Stroke(to_clip_space(pixel), offset, half_size, color);
}

@fragment
fn fragment(stroke: Stroke) -> @location(0) vec4f {
    let sides = overlap(stroke.offset, stroke.half_size);
    let past_end = max(abs(stroke.offset.x) - stroke.half_size.x, 0.0);
    let rounded = overlap(vec2f(length(vec2f(past_end, stroke.offset.y))), stroke.half_size).y;
    let covered = select(sides.x * sides.y, rounded, stroke.color.a == 1.0);
    return vec4f(stroke.color.rgb, stroke.color.a * covered);
}
