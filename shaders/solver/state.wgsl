// What the stages share. The files of this folder are compiled together as one module, and each
// buffer is bound by its name. Units are pixels and ticks, with y down.
//
// During a step a ball is a path: `position` and `velocity` are those at time 0 of the parabola
// that it is now on. A contact replaces the parabola, and `advance` moves every ball along its own.

const GROUP = 256u;
const NONE = 0xffffffffu;
const MAX_LEVELS = 12u;
const SAMPLES = 256u;
const MAX_HITS = 32u;

// In `Ball.tag`, above the id: the ball carried a force from another when the last step ended.
const LOADED = 0x80000000u;

// A partner from here up is a wall: left, right, top, bottom.
const WALL = 0xfffffff0u;

// Bits of `Tally.trouble`.
const CROWDED = 1u;
const HELD = 2u;
const SQUASHED = 4u;

struct Ball {
    position: vec2f,
    velocity: vec2f,
    radius: f32,
    mass: f32,
    tag: u32,
    // When in this step it took its present path. Zero until it is struck.
    clock: f32,
}

// The grid of the balls whose radius is at most `largest` and too large for the level before.
struct Level {
    largest: f32,
    cells_per_pixel: f32,
    last_cell: vec2u,
    first_slot: u32,
    slots: u32,
    stride: u32,
    // NONE if every cell has a slot of its own; else cells share a power of two of slots.
    mask: u32,
}

struct Params {
    world: vec2f,
    gravity: f32,
    restitution: f32,
    // The length of a step.
    dt: f32,
    // The velocity factor of a step.
    damping: f32,
    // How far all but the few fastest balls travel in a step.
    margin: f32,
    // An approach slower than this rests. Zero without gravity.
    rest_speed: f32,
    // The length of one `press`.
    press_dt: f32,
    // The share of its force that a link forgets in one `press`.
    relaxation: f32,
    // A settled link's force, per unit of mass and pixel of overlap.
    stiffness: f32,
    // What the last step's forces are multiplied by, when gravity has changed.
    carry: f32,
    count: u32,
    // How many balls `old_link_starts` describes.
    linked_count: u32,
    link_capacity: u32,
    watched: u32,
    level_count: u32,
    @align(16) levels: array<Level, MAX_LEVELS>,
}

// The counters of a tick, which the host reads a few ticks later.
struct Tally {
    // The lengths of `waiting` and `aims`, and that of `aims` when `claim` ran.
    waiting: atomic<u32>,
    aimed: atomic<u32>,
    claimed: atomic<u32>,
    // Those hard enough that their order matters.
    impacts: atomic<u32>,
    // Rounds of impacts that had more work than one workgroup.
    busy_rounds: atomic<u32>,
    // The rounds planned for `finish` so far in this step, and the searching that it has done.
    tail_rounds: u32,
    tail_work: u32,
    trouble: atomic<u32>,
    // The bits of an `f32`, which order as the numbers do.
    top_speed: atomic<u32>,
    hit_count: atomic<u32>,
    // Ids and walls that the watched ball met.
    hits: array<u32, MAX_HITS>,
    // The speeds of evenly spaced balls.
    speeds: array<f32, SAMPLES>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> tally: Tally;
// In the order of the grid.
@group(0) @binding(2) var<storage, read_write> balls: array<Ball>;
// Where each ball was when the tick began.
@group(0) @binding(3) var<storage, read_write> previous: array<vec2f>;

// A thread's place in its dispatch. Large dispatches have several rows, since a row holds only
// 65,535 workgroups. Entry points take these builtins as plain arguments, because naga binds those
// in a struct wrongly for Metal and Direct3D.
fn index_of(id: vec3u, groups: vec3u) -> u32 {
    return id.y * groups.x * GROUP + id.x;
}

fn id_of(ball: Ball) -> u32 {
    return ball.tag & ~LOADED;
}

fn position_at(ball: Ball, time: f32) -> vec2f {
    return ball.position + (ball.velocity + vec2f(0.0, 0.5 * params.gravity * time)) * time;
}

fn velocity_at(ball: Ball, time: f32) -> vec2f {
    return ball.velocity + vec2f(0.0, params.gravity * time);
}

// The least and the greatest centre that keep a ball inside. One too large sits in the middle.
fn low_limit(radius: f32) -> vec2f {
    return min(vec2f(radius), 0.5 * params.world);
}

fn high_limit(radius: f32) -> vec2f {
    return params.world - low_limit(radius);
}

// The unit vector along `offset`, which leads from `a` to `b`. Where their centres meet, any
// direction will do that is the opposite when asked the other way round.
fn normal_of(offset: vec2f, a: Ball, b: Ball) -> vec2f {
    let squared = dot(offset, offset);
    if squared > 1e-20 {
        return offset / sqrt(squared);
    }
    let angle = f32(((id_of(a) + id_of(b)) * 0x9e3779b9u) >> 16u) * (6.2831853 / 65536.0);
    return vec2f(cos(angle), sin(angle)) * select(-1.0, 1.0, id_of(a) < id_of(b));
}

// The approach speed up to which two balls rest on each other, and above which they bounce. Inside
// a pile it is higher: there pairwise impacts would need a round for every pair of rows.
fn rest_limit(a: Ball, b: Ball) -> f32 {
    if params.rest_speed > 0.0 && (a.tag & b.tag & LOADED) != 0u {
        return max(params.rest_speed, 0.1 * min(a.radius, b.radius) / params.dt);
    }
    return params.rest_speed;
}

// Whether gravity presses balls against this side of this axis.
fn is_ground(axis: u32, side: f32) -> bool {
    return axis == 1u && side * params.gravity > 0.0;
}

fn wall_of(axis: u32, side: f32) -> u32 {
    return WALL + 2u * axis + u32(side > 0.0);
}

fn report(trouble: u32) {
    if (atomicLoad(&tally.trouble) & trouble) == 0u {
        atomicOr(&tally.trouble, trouble);
    }
}

// Notes that `ball` met a wall, or the ball with the id `partner`.
fn record_hit(ball: Ball, partner: u32) {
    if id_of(ball) != params.watched {
        return;
    }
    // Only one thread at a time works on a ball, so the list needs no lock.
    let count = atomicLoad(&tally.hit_count);
    var known = count == MAX_HITS;
    for (var k = 0u; k < count; k++) {
        known = known || tally.hits[k] == partner;
    }
    if !known {
        tally.hits[count] = partner;
        atomicStore(&tally.hit_count, count + 1u);
    }
}
