// Resting contacts, under gravity only. Balls that are close and slow are linked, and each link
// keeps its force from one step to the next. `press` then runs several times a step, and each time
// a ball gathers from its links: both ends work out the same force, so nothing is scattered.
//
// With a link's mass μ, gap c, opening speed u and a time h, its force changes by
//
//   Δf = −μ·SPRING·u/h − relaxation·(f + μ·stiffness·c),
//
// and it pushes with f − μ·DASHPOT·u/h, but never pulls. That is a standard linear solid: a stiff
// spring against quick motion, which relaxes to a softer one. The relaxation takes the energy out
// of a pile's slow sway and the dashpot out of its rattle. The force of a new link starts at zero
// however deep the overlap, so overlapped balls part gently.
//
// The scheme is stable while SPRING + 2·DASHPOT < 4, provided that μ counts only a share of each
// ball's mass: one over the largest eigenvalue of Σ n·nᵀ over its links, which is 3 in a close pack.

const SPRING = 1.8f;
const DASHPOT = 0.8;
// Without deep overlaps, fewer balls than this that are no smaller can be next to a ball.
const MAX_PEERS = 12u;

struct Link {
    // The ball's own index if the link is void.
    other: u32,
    force: f32,
}

struct Pressed {
    // Since the step began, which keeps it precise far from the origin.
    shift: vec2f,
    velocity: vec2f,
}

struct Support {
    // One over the share of the mass that a link counts.
    give: f32,
    // LOADED, DEEP in another ball, and TOUCHED once anything has pushed it in this step.
    flags: u32,
}

const TOUCHED = 1u;
const DEEP = 2u;

// One buffer: each ball's number of links, and after the prefix sum its first link.
@group(0) @binding(18) var<storage, read_write> link_starts: array<u32>;
@group(0) @binding(19) var<storage, read> old_link_starts: array<u32>;
@group(0) @binding(20) var<storage, read_write> links: array<Link>;
@group(0) @binding(21) var<storage, read> old_links: array<Link>;
@group(0) @binding(22) var<storage, read_write> supports: array<Support>;
@group(0) @binding(23) var<storage, read_write> pressed: array<Pressed>;
@group(0) @binding(24) var<storage, read> old_pressed: array<Pressed>;

fn link_search(ball: Ball) -> Search {
    return search_around(ball.position, ball.radius, 0.25);
}

fn are_linked(a: Ball, b: Ball) -> bool {
    let offset = b.position - a.position;
    let reach = a.radius + b.radius + 0.24 * min(a.radius, b.radius);
    let squared = dot(offset, offset);
    return squared < reach * reach
        && -dot(offset, b.velocity - a.velocity) <= rest_limit(a, b) * sqrt(squared);
}

@compute @workgroup_size(GROUP)
fn count_links(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    let ball = balls[index];
    var count = 0u;
    var peers = 0u;
    // Σ (cos 2θ, sin 2θ) over the normals. The largest eigenvalue is (count + its length) / 2.
    var bias = vec2f();
    var search = link_search(ball);
    while next_run(&search) {
        for (var other = search.run.x; other < search.run.y; other++) {
            let neighbour = balls[other];
            if other != index && are_linked(ball, neighbour) && belongs(&search, other) {
                let normal = normal_of(neighbour.position - ball.position, ball, neighbour);
                bias += vec2f(normal.x * normal.x - normal.y * normal.y, 2.0 * normal.x * normal.y);
                count++;
                peers += u32(neighbour.radius >= ball.radius);
            }
        }
    }
    if peers > MAX_PEERS {
        // It is deep inside others. Pushes will get it out, and then it is linked.
        count = 0u;
        report(CROWDED);
    }
    link_starts[index] = count;
    supports[index] = Support(max(3.0, 0.5 * (f32(count) + length(bias))) / ball.mass, 0u);
}

// A ball's links, or none if they do not fit.
fn links_of(index: u32) -> vec2u {
    let range = vec2u(link_starts[index], link_starts[index + 1u]);
    return select(range, vec2u(), range.y > params.link_capacity);
}

fn old_links_of(old: u32) -> vec2u {
    if old >= params.linked_count {
        return vec2u();
    }
    let range = vec2u(old_link_starts[old], old_link_starts[old + 1u]);
    return select(range, vec2u(), range.y > params.link_capacity);
}

// Looks from `range.z` on and then from the start: links mostly keep their order.
fn old_force(range: ptr<function, vec3u>, other: u32) -> f32 {
    for (var tried = range.x; tried < range.y; tried++) {
        let link = old_links[range.z];
        range.z = select(range.z + 1u, range.x, range.z + 1u == range.y);
        if link.other == other {
            return link.force * params.carry;
        }
    }
    return 0.0;
}

@compute @workgroup_size(GROUP)
fn link(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    let ball = balls[index];
    pressed[index] = Pressed(vec2f(), ball.velocity);
    if link_starts[index + 1u] > params.link_capacity {
        report(CROWDED);
    }
    var range = links_of(index);
    var old_range = old_links_of(origins[index]).xyx;
    var search = link_search(ball);
    while range.x < range.y && next_run(&search) {
        for (var other = search.run.x; other < search.run.y && range.x < range.y; other++) {
            if other != index && are_linked(ball, balls[other]) && belongs(&search, other) {
                let theirs = links_of(other);
                if theirs.x < theirs.y {
                    links[range.x] = Link(other, old_force(&old_range, origins[other]));
                    range.x++;
                }
            }
        }
    }
    for (; range.x < range.y; range.x++) {
        links[range.x] = Link(index, 0.0);
    }
}

// A link's new force, and what it pushes with.
fn link_forces(force: f32, mass: f32, gap: f32, opening: f32, radius: f32) -> vec2f {
    let h = params.press_dt;
    // A gap may close, but no more than that.
    let rate = mass / h * (opening + max(gap, 0.0) / h);
    let settled = mass * params.stiffness * clamp(-gap, 0.0, 0.3 * radius);
    let kept = max(force - SPRING * rate + params.relaxation * (settled - force), 0.0);
    return vec2f(kept, max(kept - DASHPOT * rate, 0.0));
}

@compute @workgroup_size(GROUP)
fn press(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    let ball = balls[index];
    let own = old_pressed[index];
    let give = supports[index].give;
    var force = vec2f();
    var flags = supports[index].flags & TOUCHED;
    let range = links_of(index);
    for (var k = range.x; k < range.y; k++) {
        let other = links[k].other;
        if other == index {
            break;
        }
        let neighbour = balls[other];
        let theirs = old_pressed[other];
        let offset = (neighbour.position - ball.position) + (theirs.shift - own.shift);
        let normal = normal_of(offset, ball, neighbour);
        let gap = length(offset) - (ball.radius + neighbour.radius);
        let opening = dot(theirs.velocity - own.velocity, normal);
        let mass = 1.0 / (give + supports[other].give);
        let forces = link_forces(links[k].force, mass, gap, opening, min(ball.radius, neighbour.radius));
        links[k].force = forces.x;
        force -= normal * forces.y;
        flags |= select(0u, TOUCHED | LOADED, forces.y > 0.0);
        if forces.y > 0.0 && gap < -0.2 * min(ball.radius, neighbour.radius) {
            flags |= DEEP;
        }
    }

    let h = params.press_dt;
    var velocity = own.velocity + (force / ball.mass + vec2f(0.0, params.gravity)) * h;
    for (var axis = 0u; axis < 2u; axis++) {
        // Walls are rigid. One that is hit fast is left to the impacts.
        let side = select(-1.0, 1.0, velocity[axis] > 0.0);
        let limit = select(low_limit(ball.radius), high_limit(ball.radius), side > 0.0)[axis];
        let room = max(side * (limit - ball.position[axis] - own.shift[axis]), 0.0);
        let leans = is_ground(axis, side) || (flags & LOADED) != 0u;
        if leans && side * velocity[axis] * h > room && side * own.velocity[axis] <= rest_limit(ball, ball) {
            // Direct3D's older compiler cannot store to a component that is chosen at run time.
            velocity = select(velocity, vec2f(side * room / h), vec2u(0u, 1u) == vec2u(axis));
            flags |= TOUCHED;
            record_hit(ball, wall_of(axis, side));
        }
    }
    pressed[index] = Pressed(own.shift + velocity * h, velocity);
    supports[index].flags = flags;
}

// Puts each ball that was pushed on the parabola that ends where the pushes left it. The others
// keep theirs exactly.
@compute @workgroup_size(GROUP)
fn release(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    var ball = balls[index];
    let flags = supports[index].flags;
    let end = pressed[index];
    if (flags & TOUCHED) != 0u {
        let fall = vec2f(0.0, params.gravity * params.dt);
        ball.velocity = end.velocity - fall;
        ball.position += end.shift - (end.velocity - 0.5 * fall) * params.dt;
    }
    if (flags & DEEP) != 0u {
        report(SQUASHED);
    }
    ball.tag = id_of(ball) | (flags & LOADED);
    balls[index].position = ball.position;
    balls[index].velocity = ball.velocity;
    balls[index].tag = ball.tag;
    if id_of(ball) == params.watched {
        let range = links_of(index);
        for (var k = range.x; k < range.y; k++) {
            if links[k].force > 0.0 {
                record_hit(ball, balls[links[k].other].tag & ~LOADED);
            }
        }
    }
}
