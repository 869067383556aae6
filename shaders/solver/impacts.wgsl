// Impacts, each at its moment of contact, in rounds of three stages:
//
//   aim     a ball finds the first thing that its path meets, and posts that time to both;
//   claim   an aim that is the earliest for both of its balls bids for them, which breaks ties;
//   strike  an aim that holds both bids changes their paths.
//
// So no ball is in two impacts at once, and each conserves momentum and, at restitution 1, energy.
// The first round takes every ball; later ones only those that were struck or are still waiting.
// All balls share one acceleration, so between two of them the motion is a straight line.
// The lists fill in any order, but no result depends on that order.

struct Aim {
    ball: u32,
    // A ball's index, a piece, a wall, or NONE for a fast ball that must look again after
    // others move. See `WALL` in `src/solver/boundary/mod.rs`.
    partner: u32,
    time: f32,
}

// All zero between steps, but for `owner`.
struct Lock {
    earliest: atomic<u32>,
    owner: atomic<u32>,
    listed: atomic<u32>,
    // If an impact of the ball was left unresolved, the key of the time at which the ball stops.
    stalled: atomic<u32>,
}

@group(0) @binding(14) var<storage, read_write> locks: array<Lock>;
@group(0) @binding(15) var<storage, read_write> aims: array<Aim>;
@group(0) @binding(16) var<storage, read_write> waiting: array<u32>;

// Greater for an earlier time, and never zero.
fn key_of(time: f32) -> u32 {
    return ~bitcast<u32>(abs(time));
}

// Different for every ball and never zero. Scrambled, or a chain of ties would take a round a link.
fn bid_of(index: u32) -> u32 {
    return (index + 1u) * GOLDEN;
}

fn can_tunnel(ball: Ball) -> bool {
    return length(ball.velocity) * params.dt > max(ball.radius, params.margin);
}

// When two falling balls meet, or the end of the step. With offset p and relative velocity v,
// |p + vt| = r gives t = (p² − r²) / (−p·v + √D), where D = (p·v)² − v²(p² − r²) = v²r² − (p×v)².
// The last form keeps its precision from far away, and √D / r is the speed of approach.
fn meeting(a: Ball, b: Ball) -> f32 {
    let velocity = b.velocity - a.velocity;
    var start = max(a.clock, b.clock);
    var offset = (b.position - a.position) + velocity * start;
    if a.clock != b.clock && can_tunnel(a) != can_tunnel(b) {
        // The slow ball was near its present path all along, and the fast one must not miss it.
        start = select(b.clock, a.clock, can_tunnel(a));
        offset = (b.position - a.position) + velocity * start;
    }
    let closing = -dot(offset, velocity);
    let reach = a.radius + b.radius;
    let excess = dot(offset, offset) - reach * reach;
    if closing <= 0.0 || excess > 2.0 * closing * params.dt {
        return params.dt;
    }
    let speeds = abs(a.velocity) + abs(b.velocity);
    let least = APPROACH_NOISE * (speeds.x + speeds.y);
    if excess <= 0.0 {
        return select(params.dt, start, closing > least * length(offset));
    }
    let cross = offset.x * velocity.y - offset.y * velocity.x;
    let root = sqrt(max(dot(velocity, velocity) * reach * reach - cross * cross, 0.0));
    return select(params.dt, start + excess / (closing + root), root > least * reach);
}

// The normal of two balls that touch at `time`, and their speeds along and across it.
struct Touch {
    normal: vec2f,
    approach: f32,
    sliding: f32,
}

fn touching(a: Ball, b: Ball, time: f32) -> Touch {
    let first = as_falling(a);
    let second = as_falling(b);
    let offset = (second.position - first.position) + (second.velocity - first.velocity) * time;
    let normal = normal_of(offset, a, b);
    let relative = (a.velocity - b.velocity) + params.gravity * (fall_time(a, time) - fall_time(b, time));
    return Touch(normal, dot(relative, normal), dot(relative, perp(normal)));
}

// When two balls meet faster than their rest speed, or the end of the step.
fn time_to_ball(a: Ball, b: Ball) -> f32 {
    let time = meeting(as_falling(a), as_falling(b));
    if time < params.dt && params.substep > 0.0 {
        let touch = touching(a, b, time);
        if touch.approach <= rest_speed(params.rest, vec2u(a.tag, b.tag), touch.normal, min(a.radius, b.radius)) {
            return params.dt;
        }
    }
    return time;
}

// When a ball meets the plain wall on one side of an axis, or the end of the step. It arrives with
// speed² = v² + 2a·gap, and each form of the time avoids subtracting near equals.
fn time_to_wall(ball: Ball, axis: u32, side: f32) -> f32 {
    let low = low_limit(ball.radius)[axis];
    let high = high_limit(ball.radius)[axis];
    let place = (ball.position + move_by(ball, ball.clock))[axis];
    let gap = max(side * (select(low, high, side > 0.0) - place), 0.0);
    let speed = side * velocity_at(ball, ball.clock)[axis];
    let pull = side * params.gravity[axis];
    let arrival = sqrt(max(speed * speed + 2.0 * pull * gap, 0.0));
    let keeps_height = axis == 1u && (ball.tag & SUPPORTED) != 0u;
    if low >= high || keeps_height || (pull <= 0.0 && min(speed, arrival) <= 0.0) {
        return params.dt;
    }
    if speed > 0.0 {
        return ball.clock + 2.0 * gap / (speed + arrival);
    }
    return ball.clock + (arrival - speed) / pull;
}

fn sooner(aim: Aim, partner: u32, time: f32) -> Aim {
    if time < aim.time {
        return Aim(aim.ball, partner, time);
    }
    return aim;
}

// Posts the aim of one ball, and returns how much searching that took. Where nothing rests there is
// no search for links, so the first round also `parts_sunken` balls, which have not yet moved.
fn aim_ball(index: u32, parts_sunken: bool) -> u32 {
    let ball = balls[index];
    let path = as_falling(ball);
    let ends = array(path.position + move_by(path, ball.clock), path.position + move_by(path, params.dt));
    let sag = params.pull * params.dt * params.dt;
    let swept = ball.radius + 0.5 * distance(ends[0], ends[1]) + 0.125 * sag;
    // Of two balls, the one that strays farther from where it was sorted finds the other.
    var anchor = ball.position;
    if !parts_sunken {
        anchor = anchors[index];
    }
    let strays = max(distance(ends[0], anchor), distance(ends[1], anchor)) + 0.125 * sag;
    var search = search_around(0.5 * (ends[0] + ends[1]), swept + max(strays, params.margin), 0.0);

    var aim = Aim(index, NONE, params.dt);
    var push = vec2f();
    while next_run(&search) {
        for (var other = search.run.x; other < search.run.y; other++) {
            if other != index && belongs(&search, other) {
                let neighbour = balls[other];
                aim = sooner(aim, other, time_to_ball(ball, neighbour));
                if parts_sunken {
                    push += parting(ball, neighbour);
                }
            }
        }
    }
    if any(min(search.centre, params.world - search.centre) <= vec2f(search.radius)) {
        for (var wall = 0u; wall < 4u; wall++) {
            if BOUNDED {
                aim = sooner(aim, WALL + wall, crossing(ball, wall));
            } else {
                aim = sooner(aim, WALL + wall, time_to_wall(ball, wall / 2u, f32(wall % 2u) * 2.0 - 1.0));
            }
        }
    }
    if FURNISHED {
        boundary_work = 0u;
        aim = first_impact(aim, ball, pass_checkpoint(index, ball));
        search.work += boundary_work;
    }
    if parts_sunken {
        store_parting(index, ball, push);
    }
    if aim.partner != NONE {
        post(aim, index);
        post(aim, other_of(aim));
    }
    if aim.partner != NONE || can_tunnel(ball) {
        aims[atomicAdd(&tally.aimed, 1u)] = aim;
    }
    return search.work;
}

// The second ball of an aim, which for the boundary is the first again.
fn other_of(aim: Aim) -> u32 {
    return select(aim.ball, aim.partner, aim.partner < OBSTACLE);
}

fn post(aim: Aim, index: u32) {
    atomicMax(&locks[index].earliest, key_of(aim.time));
    atomicStore(&locks[index].owner, 0u);
}

fn withdraw(aim: Aim) {
    atomicStore(&locks[aim.ball].earliest, 0u);
    atomicStore(&locks[other_of(aim)].earliest, 0u);
}

fn enlist(index: u32) {
    if atomicExchange(&locks[index].listed, 1u) == 0u {
        waiting[atomicAdd(&tally.waiting, 1u)] = index;
    }
}

// Each of the next three does every `stride`th entry of its list from `first` on.
fn aim_waiting(first: u32, stride: u32) -> u32 {
    var work = 0u;
    let count = atomicLoad(&tally.waiting);
    for (var entry = first; entry < count; entry += stride) {
        let index = waiting[entry];
        atomicStore(&locks[index].listed, 0u);
        work = max(work, aim_ball(index, false));
    }
    return work * ((count + stride - 1u) / stride);
}

fn claim_aims(first: u32, stride: u32) {
    let count = atomicLoad(&tally.aimed);
    if first == 0u {
        atomicStore(&tally.waiting, 0u);
        atomicStore(&tally.claimed, count);
        atomicAdd(&tally.busy_rounds, u32(count > GROUP));
    }
    for (var entry = first; entry < count; entry += stride) {
        let aim = aims[entry];
        let key = key_of(aim.time);
        let other = other_of(aim);
        if atomicLoad(&locks[aim.ball].earliest) == key && atomicLoad(&locks[other].earliest) == key {
            atomicMax(&locks[aim.ball].owner, bid_of(aim.ball));
            atomicMax(&locks[other].owner, bid_of(aim.ball));
        }
    }
}

// Returns whether it made any impact.
fn strike_aims(first: u32, stride: u32) -> bool {
    if first == 0u {
        atomicStore(&tally.aimed, 0u);
    }
    var struck = false;
    var hard = 0u;
    let count = atomicLoad(&tally.claimed);
    for (var entry = first; entry < count; entry += stride) {
        let aim = aims[entry];
        let bid = bid_of(aim.ball);
        let other = other_of(aim);
        withdraw(aim);
        enlist(aim.ball);
        let won = atomicLoad(&locks[aim.ball].owner) == bid && atomicLoad(&locks[other].owner) == bid;
        if won && aim.partner < OBSTACLE {
            hard += u32(strike_ball(aim));
            enlist(other);
        } else if won && aim.partner != NONE {
            if BOUNDED {
                strike_boundary(aim);
            } else {
                strike_wall(aim);
            }
        }
        struck = struck || (won && aim.partner != NONE);
    }
    if hard > 0u {
        atomicAdd(&tally.impacts, hard);
    }
    return struck;
}

// Returns whether the impact was hard.
fn strike_ball(aim: Aim) -> bool {
    let a = balls[aim.ball];
    let b = balls[aim.partner];
    let old_spins = spins_of(aim);
    let touch = touching(a, b, aim.time);
    // Dividing by the normal's own length keeps a device's rough square root out of the energy.
    let approach = max(touch.approach, 0.0) / dot(touch.normal, touch.normal);
    let impulse = (1.0 + params.rest.restitution) * approach;
    var change = touch.normal * impulse;
    if is_rough() {
        change += perp(touch.normal) * rub_balls(aim, a, b, touch.sliding, impulse);
    }
    let new_a = kicked(a, -change * (b.mass / (a.mass + b.mass)), aim.time);
    let new_b = kicked(b, change * (a.mass / (a.mass + b.mass)), aim.time);
    balls[aim.ball] = new_a;
    balls[aim.partner] = new_b;
    if id_of(a) == params.watched || id_of(b) == params.watched {
        let before = vec4f(velocity_at(a, aim.time), velocity_at(b, aim.time));
        let after = vec4f(velocity_at(new_a, aim.time), velocity_at(new_b, aim.time));
        record_impact(a, b, before, after, vec4f(old_spins, spins_of(aim)));
        list_hit(select(id_of(a), id_of(b), id_of(a) == params.watched));
    }
    return approach > HARD_APPROACH * min(a.radius, b.radius);
}

// Changes the spins of two balls by the friction that goes with an impulse, and returns that.
fn rub_balls(aim: Aim, a: Ball, b: Ball, sliding: f32, impulse: f32) -> f32 {
    let wheels = Wheels(vec2f(b.mass, a.mass) / (a.mass + b.mass), levers(a, b));
    let per_degree = vec2f(rim_per_degree(a.radius), rim_per_degree(b.radius));
    let rim = vec2f(extras[aim.ball].spin, extras[aim.partner].spin) * per_degree;
    let turning = wheels.levers.x * rim.x - wheels.levers.y * rim.y;
    let most = vec2f(params.friction, params.rolling) * impulse;
    let impulses = grip(wheels, sliding + rim.x + rim.y, turning, most);
    let changes = rim_changes(wheels, impulses) / per_degree;
    twist_ball(aim.ball, changes.x, aim.time);
    twist_ball(aim.partner, changes.y, aim.time);
    return impulses.x;
}

// For a plain wall.
fn strike_wall(aim: Aim) {
    let ball = balls[aim.ball];
    let side = f32((aim.partner - WALL) % 2u) * 2.0 - 1.0;
    let outward = side * select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), aim.partner >= WALL + 2u);
    let approach = dot(velocity_at(ball, aim.time), outward);
    let rebound = params.rest.restitution * approach;
    var after = kicked(ball, -outward * (approach + rebound), aim.time);
    let pull = outward.y * params.gravity.y;
    if pull > 0.0 && rebound <= 0.5 * pull * (params.dt - aim.time) {
        // It would land again within the step, so it stays on the ground.
        after.position.y = select(low_limit(ball.radius), high_limit(ball.radius), side > 0.0).y;
        after.velocity.y = -side * rebound;
        after.tag |= SUPPORTED;
    }
    balls[aim.ball] = after;
    record_hit(ball, aim.partner);
    // By the end of the step, which takes in the weight of a ball that stays on the ground.
    weigh_wall(ball, dot(velocity_at(ball, params.dt) - velocity_at(after, params.dt), outward));
}

fn stride_of(groups: vec3u) -> u32 {
    return groups.x * GROUP;
}

@compute @workgroup_size(GROUP)
fn aim_all(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if index_of(id, groups) < params.count && !is_vacant(balls[index_of(id, groups)]) {
        aim_ball(index_of(id, groups), params.substep == 0.0);
    }
}

@compute @workgroup_size(GROUP)
fn aim(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    aim_waiting(index_of(id, groups), stride_of(groups));
}

@compute @workgroup_size(GROUP)
fn claim(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    claim_aims(index_of(id, groups), stride_of(groups));
}

@compute @workgroup_size(GROUP)
fn strike(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    strike_aims(index_of(id, groups), stride_of(groups));
}

// The last rounds have few balls, so one workgroup runs them in batches, without a dispatch for
// each. The length of a batch is fixed before it starts, because leaving a loop of barriers on a
// value in workgroup memory can hang Metal. Rounds past the last impact do nothing.

// The number of rounds in the next batch, and in this one. The two change places.
@group(0) @binding(29) var<storage, read_write> next_batch: u32;
@group(0) @binding(30) var<uniform> batch: u32;

var<workgroup> round_struck: atomic<u32>;
var<workgroup> round_work: atomic<u32>;
var<workgroup> going_on: bool;

fn tail_goes_on() -> bool {
    let count = atomicLoad(&tally.aimed);
    return count > 0u && count <= MOST_TAIL && tally.tail_work < MOST_TAIL_WORK;
}

fn run_batch(lane: u32, rounds: u32) {
    for (var round = 0u; round < rounds; round++) {
        if lane == 0u {
            going_on = tail_goes_on();
        }
        workgroupBarrier();
        let working = going_on;
        if working {
            claim_aims(lane, GROUP);
        }
        storageBarrier();
        if working && strike_aims(lane, GROUP) {
            atomicStore(&round_struck, 1u);
        }
        storageBarrier();
        if working {
            let searched = aim_waiting(lane, GROUP);
            if searched > 0u {
                atomicMax(&round_work, searched);
            }
        }
        storageBarrier();
        workgroupBarrier();
        if lane == 0u {
            // A round with no impact uses up the allowance, since the next would find none either.
            let struck = atomicExchange(&round_struck, 0u) > 0u;
            tally.tail_work += select(MOST_TAIL_WORK, atomicExchange(&round_work, 0u), struck);
        }
    }
}

// Batches grow, so that a short tail wastes few rounds and a long one takes few dispatches.
fn plan_batch(done: u32) {
    let rounds = min((BATCH_GROWTH - 1u) * done, MOST_TAIL_ROUNDS - done);
    next_batch = select(0u, rounds, tail_goes_on());
    tally.tail_rounds = done + rounds;
}

@compute @workgroup_size(GROUP)
fn finish_first(@builtin(local_invocation_index) lane: u32) {
    run_batch(lane, FIRST_BATCH);
    if lane == 0u {
        plan_batch(FIRST_BATCH);
    }
}

@compute @workgroup_size(GROUP)
fn finish(@builtin(local_invocation_index) lane: u32) {
    run_batch(lane, batch);
    if lane == 0u {
        plan_batch(tally.tail_rounds);
    }
}

// An impact that no round got to waits for the next step. If the balls would be deep in each other
// by then, they stop where they meet: that costs them a little time, and no energy.
@compute @workgroup_size(GROUP)
fn stall(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&tally.aimed);
    if index_of(id, groups) == 0u {
        tally.unresolved = count;
        // Tells the host if several more rounds were needed.
        atomicAdd(&tally.busy_rounds, select(0u, 3u, count > MOST_TAIL));
    }
    for (var entry = index_of(id, groups); entry < count; entry += stride_of(groups)) {
        let aim = aims[entry];
        withdraw(aim);
        let a = balls[aim.ball];
        let b = balls[other_of(aim)];
        let speed = length(a.velocity - select(vec2f(), b.velocity, aim.partner < OBSTACLE));
        let deep = speed * (params.dt - aim.time) > STALL_DEPTH * min(a.radius, b.radius);
        if aim.partner != NONE {
            let stop = key_of(select(params.dt, aim.time, deep || aim.partner >= OBSTACLE));
            atomicMax(&locks[aim.ball].stalled, stop);
            atomicMax(&locks[other_of(aim)].stalled, stop);
        }
        // An inelastic cluster that stalls has collapsed, and its contacts take over.
        if deep && params.rest.settling == 0.0 {
            report(STALLED);
        }
    }
}

// Ends the step, and begins the sort of the next.
@compute @workgroup_size(GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    if index == 0u {
        atomicStore(&tally.aimed, 0u);
        tally.tail_work = 0u;
    }
    var ball = balls[index];
    if is_vacant(ball) {
        bin_ball(index, ball);
        return;
    }
    var time = params.dt;
    var stalled = 0u;
    if tally.unresolved > 0u {
        stalled = atomicLoad(&locks[index].stalled);
    }
    if stalled != 0u {
        time = bitcast<f32>(~stalled);
        atomicStore(&locks[index].stalled, 0u);
        // Impacts without end are an inelastic collapse, which ends in resting contact.
        ball.tag |= select(0u, LOADED, params.rest.settling != 0.0);
    }
    let parted = unpack2x16snorm(partings[index]) * greatest_parting(ball);
    let low = low_limit(ball.radius);
    let high = high_limit(ball.radius);
    ball.position = clamp(moved(ball.position, move_by(ball, time) + parted), low, high);
    ball.velocity = select(vec2f(), velocity_at(ball, time) * params.damping, low < high);
    ball.clock = 0.0;
    if SPINS {
        let extra = extras[index];
        extras[index].angle = turned(extra.angle, extra.spin * time);
        extras[index].spin = extra.spin * params.damping;
    }
    if FURNISHED {
        ball = keep_out(ball, extras[index].checkpoint);
    }
    balls[index] = ball;
    bin_ball(index, ball);

    let speed = length(ball.velocity);
    if bitcast<u32>(speed) > atomicLoad(&tally.top_speed) {
        atomicMax(&tally.top_speed, bitcast<u32>(speed));
    }
    let spacing = (params.count + SAMPLES - 1u) / SAMPLES;
    if index % spacing == 0u {
        tally.speeds[index / spacing] = speed;
    }
}
