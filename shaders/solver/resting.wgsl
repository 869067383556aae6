// Resting contacts, solved by one Jacobi pass a substep. Near balls that rest are linked, and each
// link keeps its force from one step to the next. In `press` a ball gathers from its links: both
// ends work out the same force, so nothing is scattered.
//
// A pass corrects all of a ball's links at once, so each may count only a share of the ball's mass
// (mass splitting). The share is one over the largest eigenvalue of Σ n·nᵀ over its links, which is
// 1 for a lone pair and 3 in a close pack. Friction and rolling resistance act on the same ball, so
// they get a smaller share of their own, and leave the normal a little less.

struct Link {
    // The ball's own index if the link is void.
    other: u32,
    force: f32,
}

struct Pressed {
    // Since the step began, which keeps it precise far from the origin.
    shift: vec2f,
    // The velocity after the next substep, if the forces stayed as they are: the warm start.
    predicted: vec2f,
}

struct Support {
    velocity: vec2f,
    // One over the share of the mass that a link counts.
    give: f32,
    // LOADED and DEEP in the last substep, and TOUCHED once anything has pushed it in this step.
    // The bits of LEAN_BITS count its leans.
    flags: u32,
}

// Only a ball that SPINS in a BOUNDED world has this, as a companion to `Pressed`.
struct Rim {
    speed: f32,
    predicted: f32,
    // Like that of `Support`, for friction.
    give: f32,
}

const TOUCHED = 1u;
const DEEP = 2u;
const ONE_LEAN = 4u;
const LEAN_BITS = 7u * ONE_LEAN;
const HAS_RIM = SPINS && BOUNDED;
const HISTORY = select(1u, 3u, HAS_RIM);

// One buffer: each ball's number of links, and after the prefix sum its first link.
@group(0) @binding(18) var<storage, read_write> link_starts: array<u32>;
@group(0) @binding(19) var<storage, read> old_link_starts: array<u32>;
@group(0) @binding(20) var<storage, read_write> links: array<Link>;
@group(0) @binding(21) var<storage, read> old_links: array<Link>;
@group(0) @binding(22) var<storage, read_write> supports: array<Support>;
@group(0) @binding(23) var<storage, read_write> pressed: array<Pressed>;
@group(0) @binding(24) var<storage, read> old_pressed: array<Pressed>;
// For each link, its force summed over time. Over the present force, that is its age. It has a
// buffer of its own because the largest buffer limits the number of balls. Where a ball
// HAS_RIM, each is followed by the link's friction and its torque.
@group(0) @binding(31) var<storage, read_write> histories: array<f32>;
@group(0) @binding(32) var<storage, read> old_histories: array<f32>;
@group(0) @binding(40) var<storage, read_write> rims: array<Rim>;
@group(0) @binding(41) var<storage, read> old_rims: array<Rim>;

// The force of a link on `ball`, and that which changes its rim speed.
fn force_of(load: vec4f, normal: vec2f, ball: Ball, neighbour: Ball) -> vec3f {
    var force = vec3f(normal * -load.x, 0.0);
    if is_rough() {
        force -= vec3f(perp(normal) * load.z, 2.0 * (load.z + levers(ball, neighbour).x * load.w));
    }
    return force;
}

fn predict(index: u32, shift: vec2f, motion: vec3f) {
    pressed[index] = Pressed(shift, motion.xy);
    if HAS_RIM {
        rims[index].predicted = motion.z;
    }
}

// The most of `velocity` that plain walls allow for a substep, after `shift`. Walls are rigid, and
// one that the ball does not rest on is left to the impacts.
fn past_walls(ball: Ball, shift: vec2f, velocity: vec2f) -> vec2f {
    let side = select(vec2f(-1.0), vec2f(1.0), velocity > vec2f());
    let limit = select(low_limit(ball.radius), high_limit(ball.radius), velocity > vec2f());
    let allowed = max(side * (limit - ball.position - shift), vec2f()) / params.substep;
    let reaches = abs(velocity) > allowed;
    if !any(reaches) {
        return velocity;
    }
    let approach = side * ball.velocity;
    return select(velocity, side * allowed, vec2(
        reaches.x && rests(params.rest, at_wall(ball.tag), approach.x, vec2f(side.x, 0.0), ball.radius),
        reaches.y && rests(params.rest, at_wall(ball.tag), approach.y, vec2f(0.0, side.y), ball.radius),
    ));
}

// The velocity and the rim speed that forces and gravity add to a ball in a substep.
fn gain_from(force: vec3f, ball: Ball) -> vec3f {
    return (force / ball.mass + vec3f(params.gravity, 0.0)) * params.substep;
}

// A link's friction and torque after a substep. `sliding` is without spin.
fn gripped(old: vec2f, pressure: f32, sliding: f32, own: Rim, theirs: Rim, levers: vec2f) -> vec2f {
    let give = own.give + theirs.give;
    let wheels = Wheels(vec2f(own.give, theirs.give) / give, levers);
    // An impulse is the relative speed that a force changes in a substep.
    let per_force = give * params.substep;
    let had = old * per_force;
    let answer = answers(wheels);
    let slip = sliding + (own.predicted + theirs.predicted) + 3.0 * had.x + answer.x * had.y;
    let turning = (levers.x * own.predicted - levers.y * theirs.predicted) + dot(answer, had);
    let most = vec2f(params.friction, params.rolling) * (pressure * per_force);
    return grip(wheels, slip, turning, most) / per_force;
}

// A link's force and history after a substep, by the law of resting contacts. `mass` is the share
// that the pass corrects, and `reduced` the pair's reduced mass.
fn corrected(load: vec2f, mass: f32, reduced: f32, distance: f32, gap: f32, approach: f32) -> vec2f {
    let h = params.substep;
    let by_age = RELAXATION_BY_AGE * load.x * h / max(load.y, 1e-30);
    let relaxation = clamp(by_age, params.least_relaxation, MOST_RELAXATION);
    // The spring stays softer than the pass, also for a ball with very many links.
    let sprung = min(reduced, 3.0 * mass);
    let settled = params.stiffness * min(sprung * max(-gap, 0.0), params.deepest);
    let push = min(OPENING * max(-gap, params.deepest / reduced), params.push) * mass / h;
    let unjamming = select(0.0, push, -gap > SUNKEN * distance) - MOST_RELAXATION * load.x;
    let relaxed = load.x + min(max(relaxation * (settled - load.x), unjamming), push);
    let force = max(relaxed + (approach - max(gap, 0.0) / h) * mass / h, 0.0);
    return vec2f(force, load.y * (1.0 - params.least_relaxation / RELAXATION_BY_AGE) + force * h);
}

// One substep.
@compute @workgroup_size(GROUP)
fn press(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count || is_vacant(balls[index]) {
        return;
    }
    let ball = balls[index];
    let own = old_pressed[index];
    let give = supports[index].give;
    var force = vec3f();
    var flags = supports[index].flags & (TOUCHED | LEAN_BITS);
    let range = links_of(index);
    for (var k = range.x; k < range.y; k++) {
        let other = links[k].other;
        if other == index {
            break;
        }
        let neighbour = balls[other];
        let theirs = old_pressed[other];
        let offset = (neighbour.position - ball.position) + (theirs.shift - own.shift);
        let normal = tilted(offset, ball, neighbour);
        let distance = ball.radius + neighbour.radius;
        let gap = length(offset) - distance;
        let approach = dot(own.predicted - theirs.predicted, normal);
        let mass = 1.0 / (give + supports[other].give);
        let reduced = 1.0 / (1.0 / ball.mass + 1.0 / neighbour.mass);
        let old = vec2f(links[k].force, histories[HISTORY * k]);
        var load = vec4f(corrected(old, mass, reduced, distance, gap, approach), 0.0, 0.0);
        if is_rough() {
            let had = vec2f(histories[HISTORY * k + 1u], histories[HISTORY * k + 2u]);
            let sliding = dot(own.predicted - theirs.predicted, perp(normal));
            let has = gripped(had, load.x, sliding, old_rims[index], old_rims[other], levers(ball, neighbour));
            load = vec4f(load.xy, has);
        }
        store_load(k, load);
        force += force_of(load, normal, ball, neighbour);
        flags |= select(0u, TOUCHED, load.x > 0.0);
        if load.x > LOADING * params.pull * reduced {
            flags |= LOADED | select(0u, DEEP, gap < -SQUASH_DEPTH * min(ball.radius, neighbour.radius));
        }
    }

    let gain = gain_from(force, ball);
    if BOUNDED {
        flags |= move_past_leans(index, ball, own.shift, gain, (flags & LEAN_BITS) / ONE_LEAN);
    } else {
        flags |= move_past_walls(index, ball, own.shift, gain.xy);
    }
    supports[index].flags = flags;
}

// Each of these two ends a substep and predicts the next. It returns TOUCHED if the boundary pushed.
fn move_past_walls(index: u32, ball: Ball, old_shift: vec2f, gain: vec2f) -> u32 {
    let free = supports[index].velocity + gain;
    let velocity = past_walls(ball, old_shift, free);
    for (var axis = 0u; axis < 2u; axis++) {
        if velocity[axis] != free[axis] {
            record_hit(ball, wall_of(axis, free[axis]));
        }
    }
    weigh_wall(ball, abs(free.x - velocity.x) + abs(free.y - velocity.y));
    let shift = old_shift + velocity * params.substep;
    pressed[index] = Pressed(shift, past_walls(ball, shift, velocity + gain));
    supports[index].velocity = velocity;
    return select(0u, TOUCHED, any(velocity != free));
}

fn move_past_leans(index: u32, ball: Ball, old_shift: vec2f, gain: vec3f, count: u32) -> u32 {
    var free = vec3f(supports[index].velocity, 0.0) + gain;
    if HAS_RIM {
        free.z += old_rims[index].speed;
    }
    let motion = past_leans(index, count, ball.radius, old_shift, free, LEAN_ROUNDS);
    var flags = 0u;
    for (var k = index * MOST_LEANS; k < index * MOST_LEANS + count; k++) {
        leans[k].elapsed += params.substep;
        if any(leans[k].push != vec2f()) {
            flags = TOUCHED;
            record_hit(ball, leans[k].surface.partner);
            if leans[k].surface.partner >= WALL {
                weigh_wall(ball, -dot(leans[k].push, leans[k].surface.normal));
            }
        }
    }
    let shift = old_shift + motion.xy * params.substep;
    if HAS_RIM {
        rims[index] = Rim(motion.z, 0.0, old_rims[index].give);
    }
    predict(index, shift, past_leans(index, count, ball.radius, shift, motion + gain, LEAN_ROUNDS));
    supports[index].velocity = motion.xy;
    return flags;
}

// Puts each ball that was pushed on the path that ends where the substeps left it, and flags it if
// it is supported. The others keep their parabolas exactly.
@compute @workgroup_size(GROUP)
fn release(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count || is_vacant(balls[index]) {
        return;
    }
    var ball = balls[index];
    let end = supports[index];
    ball.tag = id_of(ball) | (end.flags & LOADED);
    if (end.flags & TOUCHED) != 0u {
        let gain = params.gravity * params.dt;
        // Substeps take gravity before they move, and so fall further than a parabola. That is
        // taken back for the part of gravity that the contacts did not bear.
        let gained = end.velocity - ball.velocity;
        var fallen = clamp(gained, min(gain, vec2f()), max(gain, vec2f()));
        if BOUNDED {
            fallen = gain - borne(gain, gained - gain);
            fallen = along_leans(index, (end.flags & LEAN_BITS) / ONE_LEAN, fallen, pressed[index].shift);
        }
        if HAS_RIM {
            let per_degree = rim_per_degree(ball.radius);
            let change = (rims[index].speed - extras[index].spin * per_degree) / per_degree;
            twist_ball(index, change, 0.5 * params.dt);
        }
        let shift = pressed[index].shift - 0.5 * fallen * params.substep;
        ball.tag |= select(0u, SUPPORTED, is_level(end.velocity));
        ball.velocity = end.velocity - params.gravity * fall_time(ball, params.dt);
        ball.position = moved(ball.position, shift - move_by(ball, params.dt));
    }
    if (end.flags & LOADED) != 0u {
        report(BEARING | select(0u, SQUASHED, (end.flags & DEEP) != 0u && params.pull > 0.0));
    }
    balls[index].position = ball.position;
    balls[index].velocity = ball.velocity;
    balls[index].tag = ball.tag;
    if id_of(ball) == params.watched {
        let range = links_of(index);
        for (var k = range.x; k < range.y; k++) {
            if links[k].force > 0.0 {
                record_hit(ball, balls[links[k].other].tag & ID_BITS);
            }
        }
    }
}
