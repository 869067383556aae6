// What a ball looks like. Quads and splats both use this, which is why they give one picture.

const SQUARE = 1u;
// Below this radius a disc is drawn as the square of equal area, whose coverage is exact.
const DOT_RADIUS = 0.75;
// Half the side of that square for a unit radius: sqrt(pi) / 2.
const DOT_HALF_SIDE = 0.886227;

struct Ball {
    centre: vec2f,
    radius: f32,
    color: vec4f,
    shape: u32,
}

fn place(motion: vec4f, radius: f32, color: vec4f, shape: u32) -> Ball {
    let centre = mix(to_pixel(motion.xy), to_pixel(motion.zw), params.fraction);
    return Ball(centre, radius * params.scale, color, shape);
}

// Blue, teal, yellow, orange, red: each can be seen on a dark and on a light background.
fn speed_color(speed: f32) -> vec4f {
    let heat = 4.0 * speed / params.speed_scale;
    var color = vec3f(0.22, 0.38, 0.86);
    color = mix(color, vec3f(0.18, 0.74, 0.76), saturate(heat));
    color = mix(color, vec3f(0.92, 0.84, 0.33), saturate(heat - 1.0));
    color = mix(color, vec3f(0.96, 0.55, 0.22), saturate(heat - 2.0));
    color = mix(color, vec3f(0.93, 0.23, 0.25), saturate(heat - 3.0));
    return vec4f(color, 1.0);
}

fn half_side(radius: f32, shape: u32) -> f32 {
    return select(radius, radius * DOT_HALF_SIDE, shape != SQUARE && radius < DOT_RADIUS);
}

// The left, top, right and bottom edges of the pixels that a ball touches.
fn footprint(ball: Ball) -> vec4f {
    let reach = half_side(ball.radius, ball.shape);
    return vec4f(floor(ball.centre - reach), ceil(ball.centre + reach));
}

// The share of a pixel that is covered. Over all pixels it adds up to the true area.
fn coverage(offset: vec2f, radius: f32, shape: u32) -> f32 {
    let sides = overlap(offset, vec2f(half_side(radius, shape)));
    // An edge that fades over one pixel adds pi/12 to a disc's area, so that is taken off first.
    let edge = sqrt(max(radius * radius - 1.0 / 12.0, 0.0));
    let disc = saturate(edge + 0.5 - length(offset));
    return select(disc, sides.x * sides.y, shape == SQUARE || radius < DOT_RADIUS);
}

// The radius inside the outline, which must not swallow a small ball.
fn fill_radius(ball: Ball) -> f32 {
    return max(ball.radius - params.outline_width, ball.radius * 0.7);
}

// The colour of an area of which the share `filled` is inside the outline.
fn inked(color: vec4f, filled: f32) -> vec4f {
    let ink = unpack4x8unorm(params.outline_color);
    return mix(color, vec4f(ink.rgb, 1.0), ink.a * (1.0 - filled));
}

// The colour of the whole ball, with the outline mixed in.
fn mean_color(ball: Ball) -> vec4f {
    let share = fill_radius(ball) / ball.radius;
    return inked(ball.color, share * share);
}
