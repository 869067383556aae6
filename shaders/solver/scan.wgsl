// An exclusive prefix sum in place, in two dispatches.

const QUADS_PER_THREAD = SCAN_BLOCK / GROUP / 4u;
const TEAM = 16u;

@group(0) @binding(4) var<storage, read_write> values: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> block_sums: array<u32>;

var<workgroup> lane_sums: array<vec2u, GROUP>;
var<workgroup> team_sums: array<vec2u, TEAM>;

struct Sums {
    before: vec2u,
    total: vec2u,
}

// Sums two values at once over the lanes before this one, and over the workgroup.
fn sum_lanes(lane: u32, value: vec2u) -> Sums {
    lane_sums[lane] = value;
    workgroupBarrier();
    if lane < TEAM {
        var sum = vec2u();
        for (var k = lane * TEAM; k < (lane + 1u) * TEAM; k++) {
            let own = lane_sums[k];
            lane_sums[k] = sum;
            sum += own;
        }
        team_sums[lane] = sum;
    }
    workgroupBarrier();
    var sums = Sums(lane_sums[lane], vec2u());
    for (var team = 0u; team < TEAM; team++) {
        sums.before += select(vec2u(), team_sums[team], team < lane / TEAM);
        sums.total += team_sums[team];
    }
    return sums;
}

fn sum_share(thread: u32) -> u32 {
    var sum = vec4u();
    for (var k = 0u; k < QUADS_PER_THREAD; k++) {
        sum += values[thread * QUADS_PER_THREAD + k];
    }
    return sum.x + sum.y + sum.z + sum.w;
}

@compute @workgroup_size(GROUP)
fn sum_blocks(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let thread = index_of(id, groups);
    let lane = thread % GROUP;
    let sums = sum_lanes(lane, vec2u(sum_share(thread), 0u));
    if lane == 0u {
        block_sums[thread / GROUP] = sums.total.x;
    }
}

@compute @workgroup_size(GROUP)
fn scan_blocks(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let thread = index_of(id, groups);
    let lane = thread % GROUP;
    var earlier_blocks = 0u;
    for (var block = lane; block < thread / GROUP; block += GROUP) {
        earlier_blocks += block_sums[block];
    }
    let sums = sum_lanes(lane, vec2u(sum_share(thread), earlier_blocks));
    var sum = sums.total.y + sums.before.x;
    for (var k = 0u; k < QUADS_PER_THREAD; k++) {
        let index = thread * QUADS_PER_THREAD + k;
        let quad = values[index];
        values[index] = sum + vec4u(0u, quad.x, quad.x + quad.y, quad.x + quad.y + quad.z);
        sum += quad.x + quad.y + quad.z + quad.w;
    }
}
