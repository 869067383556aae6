// The grid: a counting sort of the balls by level and cell, and a search of it.
//
// `bin` counts, a prefix sum turns the counts into starts, `scatter` lists each slot's balls, and
// `gather` moves them. Atomics fill a slot in any order, so `gather` puts its balls back in the
// order they had. That makes the order, and all that follows from it, the same on every run.
//
// `advance` counts each ball for the next step while it has it in hand, so `bin` itself runs only
// after the host has changed something.

@group(0) @binding(6) var<storage, read> old_balls: array<Ball>;
@group(0) @binding(7) var<storage, read> old_previous: array<vec2f>;
@group(0) @binding(34) var<storage, read> old_extras: array<Extra>;
// The balls in each slot, and after the prefix sum the first ball of each. The two change places.
@group(0) @binding(8) var<storage, read_write> slot_counts: array<atomic<u32>>;
@group(0) @binding(9) var<storage, read> slot_starts: array<u32>;
// Each old ball's slot, and how many reached that slot before it.
@group(0) @binding(10) var<storage, read_write> places: array<vec2u>;
@group(0) @binding(11) var<storage, read_write> arrivals: array<u32>;
// Each ball's index before the sort, if the step has links, and its position at the sort.
@group(0) @binding(12) var<storage, read_write> origins: array<u32>;
@group(0) @binding(13) var<storage, read_write> anchors: array<vec2f>;

fn cell_of(level: Level, position: vec2f) -> vec2u {
    return vec2u(clamp(position * level.cells_per_pixel, vec2f(), vec2f(level.last_cell)));
}

// Counted from the level's first slot. The cells of a row have consecutive slots.
fn slot_of(level: Level, cell: vec2u) -> u32 {
    return (cell.y * level.stride + cell.x) & level.mask;
}

fn bin_ball(index: u32, ball: Ball) {
    var rung = 0u;
    while rung + 1u < params.level_count && ball.radius > params.levels[rung].largest {
        rung++;
    }
    let level = params.levels[rung];
    var slot = level.first_slot + slot_of(level, cell_of(level, ball.position));
    if is_vacant(ball) {
        slot = params.vacant_slot;
    }
    places[index] = vec2u(slot, atomicAdd(&slot_counts[slot], 1u));
}

@compute @workgroup_size(GROUP)
fn bin(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if index_of(id, groups) < params.count {
        bin_ball(index_of(id, groups), balls[index_of(id, groups)]);
    }
}

// Also empties the counts for the next step.
@compute @workgroup_size(GROUP)
fn scatter(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let old = index_of(id, groups);
    if old < params.count {
        let place = places[old];
        arrivals[slot_starts[place.x] + place.y] = old;
        for (var slot = old; slot <= params.vacant_slot; slot += params.count) {
            atomicStore(&slot_counts[slot], 0u);
        }
    }
}

// Moves a ball to its place in the new order, and returns that.
fn move_ball(old: u32) -> u32 {
    let place = places[old];
    let start = slot_starts[place.x];
    let end = slot_starts[place.x + 1u];
    var index = start;
    if FURNISHED && place.x == params.vacant_slot {
        // Vacant balls are all alike, so their order changes nothing.
        index += place.y;
    } else if end - start > MOST_IN_CELL {
        index += place.y;
        report(CROWDED);
    } else if end - start > 1u {
        for (var k = start; k < end; k++) {
            index += u32(arrivals[k] < old);
        }
    }
    var ball = old_balls[old];
    if params.substep == 0.0 {
        // Nothing rests under these laws, but the ball may have flags from others.
        ball.tag = id_of(ball);
    } else {
        origins[index] = old;
    }
    balls[index] = ball;
    anchors[index] = ball.position;
    if SPINS || FURNISHED {
        let checkpoint = Checkpoint(ball.position, 0.0, 0u);
        extras[index] = Extra(checkpoint, old_extras[old].angle, old_extras[old].spin);
    }
    return index;
}

// In the first step of a tick.
@compute @workgroup_size(GROUP)
fn gather_first(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let old = index_of(id, groups);
    if old < params.count {
        previous[move_ball(old)] = old_balls[old].position;
    }
}

@compute @workgroup_size(GROUP)
fn gather(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let old = index_of(id, groups);
    if old < params.count {
        previous[move_ball(old)] = old_previous[old];
    }
}

// Goes through the balls that touched a circle at the sort, and a few beside it, once each: call
// `next_run`, and take the balls of `run` for which `belongs` holds.
struct Search {
    centre: vec2f,
    radius: f32,
    // Widens the circle by this share of its radius or of a level's, whichever is less.
    spare: f32,
    work: u32,
    // What is left: of the levels, of this level's rows, of this row's cells, of a run of balls.
    next_level: u32,
    rows: vec2u,
    columns: vec2u,
    run: vec2u,
    // Where cells share slots, the row that the balls of this run must be in.
    only_row: u32,
}

fn search_around(centre: vec2f, radius: f32, spare: f32) -> Search {
    return Search(centre, radius, spare, 0u, 0u, vec2u(), vec2u(), vec2u(), NONE);
}

fn reach_in(search: ptr<function, Search>, level: Level) -> f32 {
    return search.radius + level.largest + search.spare * min(search.radius, level.largest);
}

fn open_level(search: ptr<function, Search>) {
    let level = params.levels[search.next_level];
    search.next_level++;
    let reach = reach_in(search, level);
    search.rows.x = cell_of(level, search.centre - reach).y;
    search.rows.y = cell_of(level, search.centre + reach).y + 1u;
    let all = vec2u(slot_starts[level.first_slot], slot_starts[level.first_slot + level.slots]);
    if all.y - all.x <= 2u * (search.rows.y - search.rows.x) {
        search.rows = vec2u();
        search.run = all;
        search.only_row = NONE;
    }
}

// Takes the chord of the circle in the next row, so that a large ball does not search its corners.
fn open_row(search: ptr<function, Search>, level: Level) {
    let row = search.rows.x;
    search.rows.x++;
    let reach = reach_in(search, level) * level.cells_per_pixel;
    let centre = search.centre * level.cells_per_pixel;
    // The sixteenth of a cell allows for the rounding of `centre`.
    let away = max(abs(centre.y - (f32(row) + 0.5)) - 0.5625, 0.0);
    let half = sqrt(max(reach * reach - away * away, 0.0));
    let ends = vec2u(clamp(centre.x + vec2f(-half, half), vec2f(), vec2f(f32(level.last_cell.x))));
    search.columns = vec2u(ends.x, min(ends.y + 1u, ends.x + level.slots));
    search.only_row = select(row, NONE, level.mask == NONE);
}

// Takes the row's cells up to where their slots wrap around.
fn open_run(search: ptr<function, Search>, level: Level) {
    let slot = slot_of(level, vec2u(search.columns.x, search.rows.x - 1u));
    let cells = min(search.columns.y - search.columns.x, level.slots - slot);
    search.columns.x += cells;
    let first = level.first_slot + slot;
    search.run = vec2u(slot_starts[first], slot_starts[first + cells]);
}

// Opens the next run of balls, which may be empty. False at the end of the search.
fn next_run(search: ptr<function, Search>) -> bool {
    if search.columns.x == search.columns.y && search.rows.x == search.rows.y {
        if search.next_level == params.level_count {
            return false;
        }
        open_level(search);
    }
    let level = params.levels[search.next_level - 1u];
    if search.columns.x == search.columns.y && search.rows.x < search.rows.y {
        open_row(search, level);
    }
    if search.columns.x < search.columns.y {
        open_run(search, level);
    }
    search.work += 1u + search.run.y - search.run.x;
    if search.work > MOST_SEARCH {
        report(CROWDED);
        search.run.y -= min(search.work - MOST_SEARCH, search.run.y - search.run.x);
        search.work = MOST_SEARCH;
        search.next_level = params.level_count;
        search.rows.y = search.rows.x;
        search.columns.y = search.columns.x;
        search.only_row = NONE;
    }
    return true;
}

// Whether the ball `index` of the present run is one that the search is for.
fn belongs(search: ptr<function, Search>, index: u32) -> bool {
    if search.only_row == NONE {
        return true;
    }
    return cell_of(params.levels[search.next_level - 1u], anchors[index]).y == search.only_row;
}
