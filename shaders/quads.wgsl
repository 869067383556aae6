// One instance a ball: a quad over the pixels that it touches.

// A ball of 1/16 pixel in area. Anything fainter would be lost in rounding to 8 bits.
const FAINTEST_RADIUS = 0.141;

struct Quad {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) disc: vec4f,
    @location(1) @interpolate(flat, either) color: vec4f,
}

// Evenly spread over 0 to 1, with no pattern that a lattice of ids would show.
fn lottery(id: u32) -> f32 {
    var bits = id * 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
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
) -> Quad {
    var ball = place(motion, radius, color, shape);
    if params.speed_scale > 0.0 {
        ball.color = speed_color(speed);
    }
    // Of the fainter balls, a share is drawn at the faintest size, so that the total area holds.
    let relative = ball.radius / FAINTEST_RADIUS;
    let drawn = ball.radius >= params.splat_radius && lottery(id) < relative * relative;
    ball.radius = max(ball.radius, FAINTEST_RADIUS);

    let position = select(vec4f(2.0, 2.0, 0.0, 1.0), clipped(rect_corner(footprint(ball), corner)), drawn);
    return Quad(position, vec4f(ball.centre, ball.radius, f32(shape)), ball.color);
}

@fragment
fn fragment(quad: Quad) -> @location(0) vec4f {
    return shade(Ball(quad.disc.xy, quad.disc.z, quad.color, u32(quad.disc.w)), quad.position.xy);
}
