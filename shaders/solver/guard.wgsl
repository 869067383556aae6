// Keeping each centre on its side of a thin wall, and the balls that come and go.
// `src/solver/boundary/guard.rs` explains the functions, under the same names.

// A bit for each slot that this tick has vacated.
@group(0) @binding(38) var<storage, read_write> vacated: array<atomic<u32>>;

// Where the way from the checkpoint first meets a core, and the share of the way. That is FAR if
// it meets none.
fn blocked_at(safe: Checkpoint, to: vec2f, time: f32, radius: f32) -> vec3f {
    let touching = tolerance(to, radius);
    var search = nearby(0.5 * (safe.position + to), 0.5 * distance(safe.position, to) + CORE * radius);
    var first = vec3f(to, FAR);
    loop {
        let piece = next_piece(&search);
        if piece == NONE {
            break;
        }
        let node = nodes[piece];
        let pose = pose_of(node.mover);
        let start = to_local(pose, safe.position, safe.time);
        let way = Course(start, to_local(pose, to, time) - start, vec2f(), 0.0, 1.0);
        let core = min(node.radius + CORE * radius, 0.5 * length(spine_near(node, start).xy));
        if core > touching {
            let share = meet_piece(node, fixed_pose(), way, core, 0.25 * touching, 0.0).time;
            if share < first.z {
                first = vec3f(to_global(pose, start + way.velocity * share, time), share);
            }
        }
    }
    return first;
}

// Zero for a ball that is in no piece.
fn way_out(centre: vec2f, radius: f32) -> vec2f {
    let touching = tolerance(centre, radius);
    var depth = touching;
    var normal = vec2f();
    var to_spine = radius;
    var search = nearby(centre, radius);
    loop {
        let piece = next_piece(&search);
        if piece == NONE {
            break;
        }
        let surface = piece_surface(piece, centre, radius, params.dt);
        to_spine = min(to_spine, surface.gap + radius + nodes[piece].radius);
        if -surface.gap > depth {
            depth = -surface.gap;
            normal = surface.normal;
        }
    }
    return normal * -max(min(depth, 0.5 * to_spine), touching);
}

fn enters(drain: Node, start: vec2f, end: vec2f) -> bool {
    if any(max(start, end) < drain.low) || any(min(start, end) > drain.high) {
        return false;
    }
    let way = end - start;
    let offset = 0.5 * (drain.low + drain.high) - start;
    if drain.radius > 0.0 {
        let share = clamp(dot(offset, way) / max(dot(way, way), 1e-30), 0.0, 1.0);
        return length(offset - way * share) <= drain.radius;
    }
    return abs(dot(perp(way), offset)) <= dot(abs(perp(way)), 0.5 * (drain.high - drain.low));
}

// The checkpoint after it has moved on.
fn moved_on(safe: Checkpoint, position: vec2f, time: f32) -> Checkpoint {
    var is_drained = safe.is_drained != 0u;
    for (var drain = 0u; drain < params.drain_count; drain++) {
        is_drained = is_drained || enters(nodes[params.node_count + drain], safe.position, position);
    }
    boundary_work += params.drain_count;
    return Checkpoint(position, time, u32(is_drained));
}

// Moves the checkpoint to where a ball last turned, if that is far from it and nothing is in the
// way. Returns the time from which the ball's path is to be searched.
fn pass_checkpoint(index: u32, ball: Ball) -> f32 {
    let safe = extras[index].checkpoint;
    let place = position_before(flight_of(ball), params.dt - ball.clock);
    if ball.clock > safe.time && distance(place, safe.position) > 0.5 * ball.radius {
        if blocked_at(safe, place, ball.clock, ball.radius).z == FAR {
            extras[index].checkpoint = moved_on(safe, place, ball.clock);
        }
    }
    return max(ball.clock, safe.time);
}

// The ball where it may end the step, and vacant if it has entered a drain.
fn keep_out(ball: Ball, checkpoint: Checkpoint) -> Ball {
    var kept = ball;
    var safe = checkpoint;
    if cell_at(ball.position).clearance <= max(ball.radius, CORE * ball.radius + distance(ball.position, safe.position)) {
        for (var tries = 0u; tries < 2u; tries++) {
            let stop = blocked_at(safe, kept.position, params.dt, ball.radius);
            kept.position = stop.xy;
            if stop.z == FAR {
                break;
            }
        }
        for (var nudges = 0u; nudges < MOST_NUDGES; nudges++) {
            let nudge = way_out(kept.position, ball.radius);
            kept.position = inside(kept.position + nudge, ball.radius);
            if all(nudge == vec2f()) {
                break;
            }
        }
        safe = moved_on(safe, kept.position, params.dt);
    }
    if safe.is_drained != 0u {
        return vacate(kept);
    }
    return kept;
}

fn vacate(ball: Ball) -> Ball {
    atomicOr(&vacated[id_of(ball) / 32u], 1u << (id_of(ball) % 32u));
    return Ball(ball.position, vec2f(), ball.radius, ball.mass, VACANT, 0.0);
}

// Ends a tick. The offered balls lie from `edit.id` to the count, and are not in the last step's
// grid. Each is refused if it overlaps a ball that is, or an obstacle.
@compute @workgroup_size(GROUP)
fn admit(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = edit.id + index_of(id, groups);
    if index >= params.count {
        return;
    }
    var ball = balls[index];
    ball.position = inside(ball.position, ball.radius);
    var is_free = all(way_out(ball.position, ball.radius) == vec2f());
    var search = search_around(ball.position, ball.radius + edit.reach, 0.0);
    while next_run(&search) {
        for (var other = search.run.x; other < search.run.y; other++) {
            let neighbour = balls[other];
            let is_clear = distance(neighbour.position, ball.position) >= neighbour.radius + ball.radius;
            is_free = is_free && (is_clear || is_vacant(neighbour));
        }
    }
    if !is_free {
        ball = vacate(ball);
    }
    balls[index] = ball;
    previous[index] = ball.position;
}
