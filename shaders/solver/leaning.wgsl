// Lasting contact with the boundary. `src/solver/boundary/lean.rs` explains the functions.

struct Lean {
    surface: Surface,
    push: vec2f,
    twist: f32,
    // From the start of the step to that of the next substep.
    elapsed: f32,
}

// `MOST_LEANS` places for each ball, of which its `Support` says how many are in use.
@group(0) @binding(39) var<storage, read_write> leans: array<Lean>;

fn hides(near: Surface, far: Surface, radius: f32) -> bool {
    let ahead = near.gap + radius - (far.gap + radius) * dot(near.normal, far.normal);
    return near.gap <= far.gap && ahead <= 0.25 * SLOP * radius;
}

// Adds a surface to the `count` that begin at `first`, if it is near, and returns their new count.
fn add_lean(first: u32, count: u32, surface: Surface, ball: Ball) -> u32 {
    let approach = dot(ball.velocity - surface_velocity(surface), surface.normal);
    var is_wanted = surface.gap - max(approach, 0.0) * params.dt <= 2.0 * SKIN * ball.radius;
    for (var k = 0u; k < count && is_wanted; k++) {
        is_wanted = !hides(leans[first + k].surface, surface, ball.radius);
    }
    if !is_wanted {
        return count;
    }
    var kept = 0u;
    var furthest = 0u;
    for (var k = 0u; k < count; k++) {
        let old = leans[first + k].surface;
        if !hides(surface, old, ball.radius) {
            leans[first + kept].surface = old;
            furthest = select(furthest, kept, old.gap > leans[first + furthest].surface.gap);
            kept++;
        }
    }
    if kept < MOST_LEANS || surface.gap < leans[first + furthest].surface.gap {
        leans[first + select(furthest, kept, kept < MOST_LEANS)].surface = surface;
    }
    return min(kept + 1u, MOST_LEANS);
}

fn rests_on(surface: Surface, ball: Ball, is_wedged: bool) -> bool {
    let relative = ball.velocity - surface_velocity(surface);
    var approach = dot(relative, surface.normal);
    let closing = max(pressing(surface, relative), 0.0);
    let above = surface.gap - 2.0 * tolerance(ball.position, ball.radius);
    let drop = min(above, 0.5 * closing * params.dt * params.dt);
    if drop > 0.0 {
        approach = sqrt(max(approach, 0.0) * approach + 2.0 * closing * drop);
    }
    var law = at_restitution(surface.restitution);
    law.catching = max(law.catching * f32(surface.curvature == 0.0), law.sinking * f32(is_wedged));
    return rests(law, at_wall(ball.tag), approach, surface.normal, ball.radius);
}

// Lists the surfaces that a ball rests on in this step, and returns how many.
fn find_leans(index: u32, ball: Ball) -> u32 {
    let first = index * MOST_LEANS;
    let reach = ball.radius * (1.0 + 2.0 * SKIN) + length(ball.velocity) * params.dt;
    var count = 0u;
    if any(min(ball.position, params.world - ball.position) <= vec2f(reach)) {
        for (var wall = 0u; wall < 4u; wall++) {
            count = add_lean(first, count, wall_surface(wall, ball.position, ball.radius), ball);
        }
    }
    if FURNISHED {
        var search = nearby(ball.position, reach);
        loop {
            let piece = next_piece(&search);
            if piece == NONE {
                break;
            }
            count = add_lean(first, count, piece_surface(piece, ball.position, ball.radius, 0.0), ball);
        }
    }
    var is_wedged = false;
    for (var pair = 0u; pair < count * count; pair++) {
        let normal = leans[first + pair / count].surface.normal;
        is_wedged = is_wedged || dot(normal, leans[first + pair % count].surface.normal) < FACING;
    }
    var resting = 0u;
    for (var k = 0u; k < count; k++) {
        let surface = leans[first + k].surface;
        if rests_on(surface, ball, is_wedged) {
            leans[first + resting] = Lean(surface, vec2f(), 0.0, 0.0);
            resting++;
        }
    }
    return resting;
}

// A surface at the start of a substep, its normal at the end, and the speed by which the ball is
// too fast for it.
struct Sinking {
    here: Surface,
    later_normal: vec2f,
    speed: f32,
}

fn sinking(lean: Lean, shift: vec2f, velocity: vec2f) -> Sinking {
    let here = surface_after(lean.surface, shift, lean.elapsed);
    let there = surface_after(lean.surface, shift + velocity * params.substep, lean.elapsed + params.substep);
    return Sinking(here, there.normal, (min(here.gap, 0.0) - there.gap) / params.substep);
}

// Solves the first two of a ball's leans that push together, and returns what that adds to it.
fn wedge(first: u32, count: u32, shift: vec2f, velocity: vec2f) -> vec2f {
    var pair = vec2u(NONE);
    for (var k = first + count; k > first; k--) {
        pair = select(pair, vec2u(k - 1u, pair.x), any(leans[k - 1u].push != vec2f()));
    }
    if pair.y == NONE {
        return vec2f();
    }
    let a = sinking(leans[pair.x], shift, velocity);
    let b = sinking(leans[pair.y], shift, velocity);
    let cosine = dot(a.here.normal, b.here.normal);
    let sine_squared = 1.0 - cosine * cosine;
    let more = (vec2f(a.speed, b.speed) - cosine * vec2f(b.speed, a.speed)) / max(sine_squared, LEAST_WEDGE);
    let least = vec2f(dot(leans[pair.x].push, a.here.normal), dot(leans[pair.y].push, b.here.normal));
    if sine_squared <= LEAST_WEDGE {
        return vec2f();
    }
    let pulls = more <= least;
    let added = select(more, vec2f(), any(pulls));
    let change_a = select(a.here.normal * -added.x, -leans[pair.x].push, pulls.x);
    let change_b = select(b.here.normal * -added.y, -leans[pair.y].push, pulls.y);
    leans[pair.x].push += change_a;
    leans[pair.y].push += change_b;
    return change_a + change_b;
}

// A velocity and a rim speed after a ball's `count` surfaces have pushed, for the substep that
// begins at `shift`. `free` is what they would be with no push.
fn past_leans(index: u32, count: u32, radius: f32, shift: vec2f, free: vec3f, rounds: u32) -> vec3f {
    let first = index * MOST_LEANS;
    var motion = free;
    for (var k = first; k < first + count; k++) {
        motion += vec3f(leans[k].push, leans[k].twist);
    }
    for (var visit = 0u; visit < select(count, count * rounds, count > 1u); visit++) {
        let place = first + visit % count;
        if visit > 0u && place == first {
            motion += vec3f(wedge(first, count, shift, motion.xy), 0.0);
        }
        let lean = leans[place];
        let now = sinking(lean, shift, motion.xy);
        let normal = now.here.normal;
        let impulse = max(now.speed - dot(lean.push, normal), 0.0);
        let weight = dot(params.gravity * params.substep, normal) * f32(impulse > 0.0);
        let old = vec3f(lean.push, lean.twist);
        var push = vec3f(normal * -impulse - (now.later_normal - normal) * (0.5 * weight), 0.0);
        if SPINS {
            let smooth_motion = motion - old + push;
            let turning = smooth_motion.z - now.here.turn * radius;
            let slip = dot(smooth_motion.xy - surface_velocity(now.here), perp(normal)) + turning;
            let impulses = grip(wheels_at_wall(), slip, turning, vec2f(now.here.friction, params.rolling) * impulse);
            push += vec3f(perp(normal) * -impulses.x, rim_changes(wheels_at_wall(), impulses).x);
        }
        motion += push - old;
        leans[place].push = push.xy;
        leans[place].twist = push.z;
    }
    return motion;
}

// The part of a small move that keeps a ball on a surface that it ends the step pressed to.
fn along_leans(index: u32, count: u32, by: vec2f, shift: vec2f) -> vec2f {
    var normal = vec2f();
    for (var k = index * MOST_LEANS + count; k > index * MOST_LEANS; k--) {
        if any(leans[k - 1u].push != vec2f()) {
            normal = surface_after(leans[k - 1u].surface, shift, params.dt).normal;
        }
    }
    return by - normal * dot(by, normal);
}

// Follows `link`: finds each ball's surfaces, and lets them correct its prediction.
@compute @workgroup_size(GROUP)
fn lean(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count || is_vacant(balls[index]) {
        return;
    }
    let ball = balls[index];
    let count = find_leans(index, ball);
    if count > 0u {
        var free = vec3f(pressed[index].predicted, 0.0);
        if SPINS {
            free.z = rims[index].predicted;
        }
        predict(index, vec2f(), past_leans(index, count, ball.radius, vec2f(), free, FIRST_LEAN_ROUNDS));
        supports[index].flags = count * ONE_LEAN;
    }
}
