// One instance a ball that cannot spin.

struct Plain {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) disc: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @builtin(instance_index) id: u32,
    @location(0) motion: vec4f,
    @location(1) radius: f32,
    @location(2) color: vec4f,
    @location(3) shape: u32,
    @location(4) speed: f32,
) -> Plain {
    let quad = quad_corner(corner, id, place(motion, radius, color, shape), speed);
    return Plain(quad.position, quad.disc, quad.color);
}

@fragment
fn fragment(plain: Plain) -> @location(0) vec4f {
    return quad_color(Quad(plain.position, plain.disc, plain.color));
}
