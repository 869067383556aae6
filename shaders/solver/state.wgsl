// What the stages share. The files of this folder are compiled together as one module, and each
// buffer is bound by its name. Units are pixels and ticks, with y down.
//
// The host puts its constants in front: `tuning.rs`, `tag.rs`, `boundary/mod.rs` and
// `gpu/shared.rs` in `src/solver`, and the flags SPINS, BOUNDED and FURNISHED of `gpu/kernels.rs`.
//
// During a step a ball is a path: `position` and `velocity` are those at time 0 of the parabola
// that it is now on, or of the level line if it is supported. A contact replaces the path, and
// `advance` moves every ball along its own.

struct Ball {
    position: vec2f,
    velocity: vec2f,
    radius: f32,
    mass: f32,
    tag: u32,
    // When in this step it took its present path. Zero until it is struck.
    clock: f32,
}

struct Checkpoint {
    position: vec2f,
    time: f32,
    is_drained: u32,
}

// What a ball carries only where it SPINS or the world is FURNISHED.
struct Extra {
    checkpoint: Checkpoint,
    // Degrees, at time 0 of its path.
    angle: f32,
    // Degrees a tick.
    spin: f32,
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

// See `RestLaw` in `src/solver/laws.rs`.
struct RestLaw {
    still: f32,
    pressing: f32,
    sinking: f32,
    catching: f32,
    restitution: f32,
    settling: f32,
}

struct Params {
    rest: RestLaw,
    @align(16) world: vec2f,
    gravity: vec2f,
    // Gravity's direction, or zero.
    down: vec2f,
    field_last_cell: vec2u,
    // Gravity's strength.
    pull: f32,
    // The length of a step.
    dt: f32,
    // The velocity factor at the end of this step: 1 unless it ends a tick.
    damping: f32,
    dither: f32,
    // How far all but the few fastest balls travel in a step.
    margin: f32,
    // The length of one `press`, or zero where nothing rests.
    substep: f32,
    // These five are explained in `src/solver/springs.rs`.
    least_relaxation: f32,
    stiffness: f32,
    deepest: f32,
    push: f32,
    tolerated: f32,
    // What the last step's forces are multiplied by, when gravity has changed.
    carry: f32,
    count: u32,
    // How many balls `old_link_starts` describes.
    linked_count: u32,
    link_capacity: u32,
    watched: u32,
    level_count: u32,
    // The slot of the grid after those of all levels, which takes the vacant balls.
    vacant_slot: u32,
    friction: f32,
    rolling: f32,
    // Of the fastest point of any obstacle.
    surface_speed: f32,
    field_cells_per_pixel: f32,
    node_count: u32,
    drain_count: u32,
    // Whether the impulse on the world's walls is added up.
    weighs_walls: u32,
    @align(16) levels: array<Level, MOST_LEVELS>,
}

// A ball at the moment of an impact. Its spin is in degrees a tick.
struct Party {
    id: u32,
    mass: f32,
    radius: f32,
    vx: f32,
    vy: f32,
    spin: f32,
}

// The counters of a tick, which the host reads a few ticks later.
struct Tally {
    // The lengths of `waiting` and `aims`, and that of `aims` when `claim` ran.
    waiting: atomic<u32>,
    aimed: atomic<u32>,
    claimed: atomic<u32>,
    // Impacts that were hard enough for their order to matter.
    impacts: atomic<u32>,
    // Rounds of impacts that had more work than one workgroup.
    busy_rounds: atomic<u32>,
    // The rounds that `finish` has been offered so far in this step, and the searching that it has done.
    tail_rounds: u32,
    tail_work: u32,
    // The aims that were left for `stall`. Most steps have none, and need not read every lock.
    unresolved: u32,
    // The bits CROWDED, STALLED, SQUASHED, BEARING and TANGLED.
    reports: atomic<u32>,
    // The bits of an `f32`, which order as the numbers do.
    top_speed: atomic<u32>,
    hit_count: atomic<u32>,
    // Ids and walls that the watched ball met.
    hits: array<u32, MOST_HITS>,
    // How many impacts with balls it had, and the two balls before the last of them and after it.
    watched_impacts: u32,
    parties: array<Party, 4>,
    // The lowest word first. See `weigh_wall`.
    wall_impulse: array<atomic<u32>, IMPULSE_WORDS>,
    // The speeds of evenly spaced balls.
    speeds: array<f32, SAMPLES>,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> tally: Tally;
// In the order of the grid.
@group(0) @binding(2) var<storage, read_write> balls: array<Ball>;
// Where each ball was when the tick began.
@group(0) @binding(3) var<storage, read_write> previous: array<vec2f>;
// How far to move each ball out of its overlaps, in units of `greatest_parting`, as two snorm16.
@group(0) @binding(17) var<storage, read_write> partings: array<u32>;
@group(0) @binding(33) var<storage, read_write> extras: array<Extra>;

// A thread's place in its dispatch. Large dispatches have several rows, since a row holds only
// 65,535 workgroups. Entry points take these builtins as plain arguments, because naga binds those
// in a struct wrongly for Metal and Direct3D.
fn index_of(id: vec3u, groups: vec3u) -> u32 {
    return id.y * groups.x * GROUP + id.x;
}

// The least and the greatest centre that keep a ball inside. One too large sits in the middle.
fn low_limit(radius: f32) -> vec2f {
    return min(vec2f(radius), 0.5 * params.world);
}

fn high_limit(radius: f32) -> vec2f {
    return params.world - low_limit(radius);
}

fn inside(position: vec2f, radius: f32) -> vec2f {
    return clamp(position, low_limit(radius), high_limit(radius));
}

// A ball that was drained or refused stays in the list until the host has heard of it.
fn is_vacant(ball: Ball) -> bool {
    return FURNISHED && ball.tag == VACANT;
}

// A sunken ball is moved at most this far in a step, however many its partners.
fn greatest_parting(ball: Ball) -> f32 {
    return PARTING_SPEED * ball.radius * params.dt;
}

fn store_parting(index: u32, ball: Ball, push: vec2f) {
    partings[index] = pack2x16snorm(push / max(greatest_parting(ball), length(push)));
}

fn wall_of(axis: u32, side: f32) -> u32 {
    return WALL + 2u * axis + u32(side > 0.0);
}

fn report(bits: u32) {
    if (atomicLoad(&tally.reports) & bits) != bits {
        atomicOr(&tally.reports, bits);
    }
}

// Notes that `ball` met a wall, or the ball with the id `partner`.
fn record_hit(ball: Ball, partner: u32) {
    if id_of(ball) == params.watched {
        list_hit(partner);
    }
}

fn list_hit(partner: u32) {
    // Only one thread at a time works on a ball, so the list needs no lock.
    let count = atomicLoad(&tally.hit_count);
    var known = count == MOST_HITS;
    for (var k = 0u; k < count; k++) {
        known = known || tally.hits[k] == partner;
    }
    if !known {
        tally.hits[count] = partner;
        atomicStore(&tally.hit_count, count + 1u);
    }
}
