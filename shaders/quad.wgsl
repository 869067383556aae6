// A ball as a quad over the pixels that it touches.

// A ball of 1/16 pixel in area. Anything fainter would be lost in rounding to 8 bits.
const FAINTEST_RADIUS = 0.141;
// A smaller ball has no room for an outline, and takes its mean colour as a splat does.
const OUTLINED_RADIUS = 2.5;

struct Quad {
    position: vec4f,
    // The centre, the radius and the shape.
    disc: vec4f,
    color: vec4f,
}

// Evenly spread over 0 to 1, with no pattern that a lattice of ids would show.
fn lottery(id: u32) -> f32 {
    var bits = id * 0x9e3779b9u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

fn quad_corner(corner: u32, id: u32, placed: Ball, speed: f32) -> Quad {
    var ball = placed;
    // On a condition of uniforms alone, lavapipe recompiles the shader for every draw, and leaks it.
    if params.speed_scale * ball.radius > 0.0 {
        ball.color = speed_color(speed);
    }
    if ball.radius < OUTLINED_RADIUS {
        ball.color = mean_color(ball);
    }
    // Of the fainter balls, a share is drawn at the faintest size, so that the total area holds.
    let relative = ball.radius / FAINTEST_RADIUS;
    let drawn = ball.radius >= params.splat_radius && lottery(id) < relative * relative;
    ball.radius = max(ball.radius, FAINTEST_RADIUS);

    let position = select(vec4f(2.0, 2.0, 0.0, 1.0), clipped(rect_corner(footprint(ball), corner)), drawn);
    return Quad(position, vec4f(ball.centre, ball.radius, f32(ball.shape)), ball.color);
}

fn quad_color(quad: Quad) -> vec4f {
    let ball = Ball(quad.disc.xy, quad.disc.z, quad.color, u32(quad.disc.w));
    let offset = quad.position.xy - ball.centre;
    let covered = coverage(offset, ball.radius, ball.shape);
    var color = ball.color;
    if params.outline_width > 0.0 && ball.radius >= OUTLINED_RADIUS {
        let filled = coverage(offset, fill_radius(ball), ball.shape) / max(covered, 1e-6);
        color = inked(color, saturate(filled));
    }
    return vec4f(color.rgb, color.a * covered);
}
