// The border: one strip of triangles that runs round the inside of the world's edge.

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let inset = f32(index & 1u) * params.border_width * vec4f(1.0, 1.0, -1.0, -1.0);
    // The Gray code of the step visits a rectangle's corners in turn.
    let step = (index >> 1u) & 3u;
    return clipped(rect_corner(params.world_rect + inset, step ^ (step >> 1u)));
}

@fragment
fn fragment() -> @location(0) vec4f {
    return unpack4x8unorm(params.border_color);
}
