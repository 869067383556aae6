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

// `finish` takes lists up to this long, for at most this many rounds and this much searching.
const MAX_TAIL = 4u * GROUP;
const MAX_TAIL_ROUNDS = 96u;
const MAX_TAIL_WORK = 32768u;
// The rounds in its first batch, and the factor by which each later batch raises their total.
const FIRST_BATCH = 2u;
const BATCH_GROWTH = 4u;

struct Aim {
    ball: u32,
    // A ball's index, a wall, or NONE for a fast ball that must look again after others move.
    partner: u32,
    time: f32,
}

// All zero between steps, but for `owner`.
struct Lock {
    earliest: atomic<u32>,
    owner: atomic<u32>,
    listed: atomic<u32>,
    // The key of the time at which the ball stops for the rest of the step.
    held: atomic<u32>,
}

@group(0) @binding(14) var<storage, read_write> locks: array<Lock>;
@group(0) @binding(15) var<storage, read_write> aims: array<Aim>;
@group(0) @binding(16) var<storage, read_write> waiting: array<u32>;
// How far to move each ball out of an overlap, in units of its greatest push, as two snorm16.
@group(0) @binding(17) var<storage, read_write> pushes: array<u32>;

// Greater for an earlier time, and never zero.
fn key_of(time: f32) -> u32 {
    return ~bitcast<u32>(abs(time));
}

// Different for every ball and never zero. Scrambled, or a chain of ties would take a round a link.
fn bid_of(index: u32) -> u32 {
    return (index + 1u) * 0x9e3779b9u;
}

// Approaches, in radii a tick.
const SOFT = 0.0005;
const HARD = 0.02;

// A slower approach is no impact: it is rounding, or it rests, or it waits for the next step. An
// inelastic cluster has ever softer impacts without end, so a ball gets one soft impact a step.
fn least_approach(a: Ball, b: Ball) -> f32 {
    let speeds = abs(a.velocity) + abs(b.velocity);
    let waits = params.restitution < 1.0 && max(a.clock, b.clock) > 0.0;
    let soft = select(0.0, SOFT * min(a.radius, b.radius), waits);
    return max(max(1e-5 * (speeds.x + speeds.y), soft), rest_limit(a, b));
}

fn can_tunnel(ball: Ball) -> bool {
    return length(ball.velocity) * params.dt > max(ball.radius, params.margin);
}

// When the paths of `a` and `b` meet, or the end of the step. With offset p and relative velocity
// v, |p + vt| = r gives t = (p² − r²) / (−p·v + √D), where D = (p·v)² − v²(p² − r²) = v²r² − (p×v)².
// The last form keeps its precision from far away, and √D / r is the speed of approach.
fn time_to_ball(a: Ball, b: Ball) -> f32 {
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
    let least = least_approach(a, b);
    if excess <= 0.0 {
        return select(params.dt, start, closing > least * length(offset));
    }
    let cross = offset.x * velocity.y - offset.y * velocity.x;
    let root = sqrt(max(dot(velocity, velocity) * reach * reach - cross * cross, 0.0));
    return select(params.dt, start + excess / (closing + root), root > least * reach);
}

// When a ball meets the wall on one side of an axis, or the end of the step. It arrives with
// speed² = v² + 2a·gap, and each form of the time avoids subtracting near equals.
fn time_to_wall(ball: Ball, axis: u32, side: f32) -> f32 {
    let low = low_limit(ball.radius)[axis];
    let high = high_limit(ball.radius)[axis];
    let gap = max(side * (select(low, high, side > 0.0) - position_at(ball, ball.clock)[axis]), 0.0);
    let speed = side * velocity_at(ball, ball.clock)[axis];
    let pull = side * f32(axis) * params.gravity;
    let arrival = sqrt(max(speed * speed + 2.0 * pull * gap, 0.0));
    let least = select(0.0, params.rest_speed, is_ground(axis, side));
    if low >= high || arrival <= least || (speed <= 0.0 && pull <= 0.0) {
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

fn greatest_push(ball: Ball) -> f32 {
    return 0.1 * ball.radius * params.dt;
}

// How far `a` gives way to `b`, where they overlap and neither their velocities nor the springs of
// a pile will part them. Velocities are left alone, and so is the pair's centre of mass.
fn push_from(a: Ball, b: Ball) -> vec2f {
    let offset = b.position - a.position;
    let slack = select(0.004, 0.2, params.rest_speed > 0.0) * min(a.radius, b.radius);
    let reach = a.radius + b.radius - slack;
    if dot(offset, offset) >= reach * reach {
        return vec2f();
    }
    let normal = normal_of(offset, a, b);
    let overlap = reach - length(offset) - abs(dot(b.velocity - a.velocity, normal));
    // Aims past the slack, so that the overlap ends and does not merely shrink.
    let distance = select(0.0, overlap + 0.004 * min(a.radius, b.radius), overlap > 0.0);
    return normal * (-0.4 * distance * b.mass / (a.mass + b.mass));
}

// Posts the aim of one ball, and returns how much searching that took.
fn aim_ball(index: u32, first_round: bool) -> u32 {
    let ball = balls[index];
    let ends = array(position_at(ball, ball.clock), position_at(ball, params.dt));
    let sag = abs(params.gravity) * params.dt * params.dt;
    let swept = ball.radius + 0.5 * distance(ends[0], ends[1]) + 0.125 * sag;
    // Of two balls, the one that strays farther from where it was sorted finds the other.
    let anchor = anchors[index];
    let strays = max(distance(ends[0], anchor), distance(ends[1], anchor)) + 0.125 * sag;
    var search = search_around(0.5 * (ends[0] + ends[1]), swept + max(strays, params.margin), 0.0);

    var aim = Aim(index, NONE, params.dt);
    var push = vec2f();
    while next_run(&search) {
        for (var other = search.run.x; other < search.run.y; other++) {
            if other != index && belongs(&search, other) {
                let neighbour = balls[other];
                aim = sooner(aim, other, time_to_ball(ball, neighbour));
                if first_round {
                    push += push_from(ball, neighbour);
                }
            }
        }
    }
    if any(min(search.centre, params.world - search.centre) <= vec2f(search.radius)) {
        for (var wall = 0u; wall < 4u; wall++) {
            let side = f32(wall % 2u) * 2.0 - 1.0;
            aim = sooner(aim, WALL + wall, time_to_wall(ball, wall / 2u, side));
        }
    }
    if first_round {
        pushes[index] = pack2x16snorm(push / max(greatest_push(ball), length(push)));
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

// The second ball of an aim, which for a wall is the first again.
fn other_of(aim: Aim) -> u32 {
    return select(aim.ball, aim.partner, aim.partner < WALL);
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
        if won && aim.partner < WALL {
            hard += u32(strike_ball(aim));
            enlist(other);
        } else if won && aim.partner != NONE {
            strike_wall(aim);
        }
        struck = struck || (won && aim.partner != NONE);
    }
    if hard > 0u {
        atomicAdd(&tally.impacts, hard);
    }
    return struck;
}

// The path that has the same position at `time`, and another velocity.
fn kicked(ball: Ball, change: vec2f, time: f32) -> Ball {
    var after = ball;
    after.position -= change * time;
    after.velocity += change;
    after.clock = max(time, 1e-20);
    return after;
}

// Returns whether the impact was hard.
fn strike_ball(aim: Aim) -> bool {
    let a = balls[aim.ball];
    let b = balls[aim.partner];
    let velocity = b.velocity - a.velocity;
    let normal = normal_of((b.position - a.position) + velocity * aim.time, a, b);
    // Dividing by the normal's own length keeps a device's rough square root out of the energy.
    let approach = min(dot(velocity, normal), 0.0) / dot(normal, normal);
    let change = normal * ((1.0 + params.restitution) * approach);
    balls[aim.ball] = kicked(a, change * (b.mass / (a.mass + b.mass)), aim.time);
    balls[aim.partner] = kicked(b, -change * (a.mass / (a.mass + b.mass)), aim.time);
    record_hit(a, id_of(b));
    record_hit(b, id_of(a));
    return -approach > HARD * min(a.radius, b.radius);
}

fn strike_wall(aim: Aim) {
    let ball = balls[aim.ball];
    let axis = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), aim.partner >= WALL + 2u);
    let change = -(1.0 + params.restitution) * axis * velocity_at(ball, aim.time);
    balls[aim.ball] = kicked(ball, change, aim.time);
    record_hit(ball, aim.partner);
}

fn stride_of(groups: vec3u) -> u32 {
    return groups.x * GROUP;
}

@compute @workgroup_size(GROUP)
fn aim_all(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if index_of(id, groups) < params.count {
        aim_ball(index_of(id, groups), true);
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

// One buffer: the number of rounds in the next batch.
@group(0) @binding(29) var<storage, read_write> next_batch: u32;
@group(0) @binding(30) var<uniform> batch: u32;

var<workgroup> round_struck: atomic<u32>;
var<workgroup> round_work: atomic<u32>;
var<workgroup> going_on: bool;

fn tail_goes_on() -> bool {
    let count = atomicLoad(&tally.aimed);
    return count > 0u && count <= MAX_TAIL && tally.tail_work < MAX_TAIL_WORK;
}

// Batches grow, so that a short tail wastes few rounds and a long one takes few dispatches.
@compute @workgroup_size(1)
fn plan_batch() {
    let done = tally.tail_rounds;
    let rounds = min(max(FIRST_BATCH, (BATCH_GROWTH - 1u) * done), MAX_TAIL_ROUNDS - done);
    next_batch = select(0u, rounds, tail_goes_on());
    tally.tail_rounds = done + rounds;
}

@compute @workgroup_size(GROUP)
fn finish(@builtin(local_invocation_index) lane: u32) {
    for (var round = 0u; round < batch; round++) {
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
            tally.tail_work += select(MAX_TAIL_WORK, atomicExchange(&round_work, 0u), struck);
        }
    }
}

// An impact that no round got to waits for the next step. If the balls would be deep in each other
// by then, they stop where they meet: that costs them a little time, and no energy.
@compute @workgroup_size(GROUP)
fn hold(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let count = atomicLoad(&tally.aimed);
    if index_of(id, groups) == 0u && count > MAX_TAIL {
        // Tells the host that several more rounds were needed.
        atomicAdd(&tally.busy_rounds, 3u);
    }
    for (var entry = index_of(id, groups); entry < count; entry += stride_of(groups)) {
        let aim = aims[entry];
        withdraw(aim);
        let a = balls[aim.ball];
        let b = balls[other_of(aim)];
        let speed = length(a.velocity - select(vec2f(), b.velocity, aim.partner < WALL));
        let deep = speed * (params.dt - aim.time) > 0.2 * min(a.radius, b.radius);
        if deep || (aim.partner >= WALL && aim.partner != NONE) {
            atomicMax(&locks[aim.ball].held, key_of(aim.time));
            atomicMax(&locks[other_of(aim)].held, key_of(aim.time));
        }
        if deep {
            report(HELD);
        }
    }
}

// Ends the step.
@compute @workgroup_size(GROUP)
fn advance(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    if index == 0u {
        atomicStore(&tally.aimed, 0u);
        tally.tail_rounds = 0u;
        tally.tail_work = 0u;
    }
    var ball = balls[index];
    var time = params.dt;
    let held = atomicLoad(&locks[index].held);
    if held != 0u {
        time = bitcast<f32>(~held);
        atomicStore(&locks[index].held, 0u);
    }
    let position = position_at(ball, time) + unpack2x16snorm(pushes[index]) * greatest_push(ball);
    let low = low_limit(ball.radius);
    let high = high_limit(ball.radius);
    ball.velocity = select(vec2f(), velocity_at(ball, time) * params.damping, low < high);
    ball.position = clamp(position, low, high);
    ball.clock = 0.0;
    balls[index] = ball;

    let speed = length(ball.velocity);
    if bitcast<u32>(speed) > atomicLoad(&tally.top_speed) {
        atomicMax(&tally.top_speed, bitcast<u32>(speed));
    }
    let spacing = (params.count + SAMPLES - 1u) / SAMPLES;
    if index % spacing == 0u {
        tally.speeds[index / spacing] = speed;
    }
}
