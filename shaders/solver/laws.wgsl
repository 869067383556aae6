// The laws of motion. `src/solver/laws.rs` derives them, and has the functions of the same names.

// 2³²/φ. Its multiples are spread evenly over the integers.
const GOLDEN = 0x9e3779b9u;
const WALL_TAG = SUPPORTED | LOADED;

fn id_of(ball: Ball) -> u32 {
    return ball.tag & ID_BITS;
}

fn support(tag: u32) -> f32 {
    return f32((tag & SUPPORTED) != 0u);
}

fn at_restitution(restitution: f32) -> RestLaw {
    var law = params.rest;
    law.pressing = REST_STEPS / STILLNESS * law.still * law.settling;
    law.catching = CATCHING / SINKING * law.sinking * f32(restitution == 0.0);
    law.restitution = restitution;
    return law;
}

// `normal` leads from the first tag's ball to the second's, and `radius` is the smaller one.
fn rest_speed(law: RestLaw, tags: vec2u, normal: vec2f, radius: f32) -> f32 {
    let closing = law.pressing * (support(tags.y) - support(tags.x)) * dot(normal, params.down);
    let yields = law.restitution == 0.0 || (tags.x & tags.y & LOADED) != 0u;
    return max(law.still + max(closing, 0.0), law.sinking * radius * f32(yields));
}

// Whether a near pair that approaches at this speed is a resting contact for the coming step.
fn rests(law: RestLaw, tags: vec2u, approach: f32, normal: vec2f, radius: f32) -> bool {
    let speed = rest_speed(law, tags, normal, radius);
    if law.settling != 0.0 {
        let caught = law.catching * radius * f32(((tags.x | tags.y) & WALL_TAG) != 0u);
        return approach <= max(speed, caught) || (tags.x & tags.y & LOADED) != 0u;
    }
    return abs(approach) <= speed;
}

// Whether a ball rises or falls slowly enough to be supported.
fn is_level(velocity: vec2f) -> bool {
    return abs(dot(velocity, params.down)) < params.pull * params.dt;
}

fn borne(gain: vec2f, added: vec2f) -> vec2f {
    return added * clamp(dot(gain, added) / max(dot(added, added), 1e-37), -1.0, 1.0);
}

fn at_wall(tag: u32) -> vec2u {
    return vec2u(tag & LOADED, WALL_TAG);
}

// A number from −1 to 1 that belongs to the pair, in either order.
fn scramble(a: Ball, b: Ball) -> f32 {
    return f32(bitcast<i32>((id_of(a) + id_of(b)) * GOLDEN)) / 2147483648.0;
}

fn arbitrary_normal(a: Ball, b: Ball) -> vec2f {
    let slope = scramble(a, b);
    let side = select(-1.0, 1.0, id_of(a) < id_of(b));
    return vec2f(1.0 - slope * slope, 2.0 * slope) * (side / (1.0 + slope * slope));
}

// The unit vector along `offset`, which leads from `a` to `b`.
fn normal_of(offset: vec2f, a: Ball, b: Ball) -> vec2f {
    let squared = dot(offset, offset);
    if squared > 1e-20 {
        return offset / sqrt(squared);
    }
    return arbitrary_normal(a, b);
}

// The overlap past what is tolerated, as a share of the touching distance.
fn excess_of(offset: vec2f, a: Ball, b: Ball) -> f32 {
    return 1.0 - length(offset) / (a.radius + b.radius) - params.tolerated;
}

// The normal along which a pair is pushed: turned aside if the pair is sunken.
fn tilted(offset: vec2f, a: Ball, b: Ball) -> vec2f {
    let normal = normal_of(offset, a, b);
    let excess = excess_of(offset, a, b);
    if excess <= 0.0 {
        return normal;
    }
    let slope = min(TILT * excess, MOST_TILT) * select(1.0, -1.0, scramble(a, b) < 0.0);
    return normalize(normal + vec2f(-normal.y, normal.x) * slope);
}

// How far `a` gives way to `b` in this step, before the limit of `greatest_parting`.
fn parting(a: Ball, b: Ball) -> vec2f {
    let offset = b.position - a.position;
    let distance = a.radius + b.radius;
    if dot(offset, offset) >= distance * distance || excess_of(offset, a, b) <= 0.0 {
        return vec2f();
    }
    let push = PARTING_SHARE * (excess_of(offset, a, b) + SLOP) * distance;
    return tilted(offset, a, b) * (-push * b.mass / (a.mass + b.mass));
}

// A position after a dithered move.
fn moved(position: vec2f, by: vec2f) -> vec2f {
    let power_of_two = bitcast<vec2f>(bitcast<vec2u>(position) & vec2u(0x7f800000u));
    return position + select(by + power_of_two * params.dither, by, by == vec2f());
}

// How long gravity has acted on a ball at `time`. A supported ball neither falls nor gains speed.
fn fall_time(ball: Ball, time: f32) -> f32 {
    return time * (1.0 - support(ball.tag));
}

// The part of a velocity that moves a ball: for a supported one, that across gravity.
fn unheld(ball: Ball, velocity: vec2f) -> vec2f {
    return velocity - params.down * (dot(velocity, params.down) * support(ball.tag));
}

// How far a ball's path has carried it by `time`.
fn move_by(ball: Ball, time: f32) -> vec2f {
    return (unheld(ball, ball.velocity) + 0.5 * params.gravity * fall_time(ball, time)) * time;
}

fn velocity_at(ball: Ball, time: f32) -> vec2f {
    return ball.velocity + params.gravity * fall_time(ball, time);
}

// The parabola on which a supported ball is at the same place at `time`, and as fast.
fn released(ball: Ball, time: f32) -> Ball {
    var path = ball;
    path.velocity -= params.gravity * time;
    path.position -= params.down * ((dot(path.velocity, params.down) + 0.5 * params.pull * time) * time);
    path.tag &= ~SUPPORTED;
    return path;
}

// The parabola that ends the step where a ball does, and as fast. Any two such paths are straight
// relative to each other. It misplaces a supported ball by under ½g·dt², and no other at all.
fn as_falling(ball: Ball) -> Ball {
    if (ball.tag & SUPPORTED) != 0u {
        return released(ball, params.dt);
    }
    return ball;
}

// The path that has the same position at `time`, and another velocity.
fn kicked(ball: Ball, change: vec2f, time: f32) -> Ball {
    var after = ball;
    after.position -= unheld(ball, change) * time;
    after.velocity += change;
    after.clock = max(time, 1e-20);
    if (ball.tag & SUPPORTED) != 0u && abs(dot(after.velocity, params.down)) > params.pull * params.dt {
        return released(after, time);
    }
    return after;
}
