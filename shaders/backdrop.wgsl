// One instance a rectangle of flat colour: the background, the grid, the margin and the border.

struct Flat {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) rect: vec4f,
    @location(1) color: vec4f,
) -> Flat {
    return Flat(to_clip_space(rect_corner(rect, corner)), color);
}

@fragment
fn fragment(@location(0) @interpolate(flat, either) color: vec4f) -> @location(0) vec4f {
    return color;
}
