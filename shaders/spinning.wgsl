// One instance a ball that can spin, with a spoke that shows its angle.

struct Spinning {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) disc: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
    @location(2) @interpolate(flat, either) turn: vec2f,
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
    @location(5) rotation: vec2f,
) -> Spinning {
    let quad = quad_corner(corner, id, place(motion, radius, color, shape), speed);
    let angle = rotation.x - rotation.y * params.ticks_back;
    return Spinning(quad.position, quad.disc, quad.color, vec2f(cos(angle), sin(angle)));
}

@fragment
fn fragment(ball: Spinning) -> @location(0) vec4f {
    let mark = spoke(unrotated(ball.position.xy - ball.disc.xy, ball.turn), ball.disc.z);
    let color = vec4f(marked(ball.color.rgb, mark), ball.color.a);
    return quad_color(Quad(ball.position, ball.disc, color));
}
