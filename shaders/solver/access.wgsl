// What the host does between ticks. Balls are in the order of the grid, so a stage that wants one
// ball looks at them all.

struct Edit {
    position: vec2f,
    velocity: vec2f,
    reach: f32,
    id: u32,
}

struct Motion {
    previous: vec2f,
    current: vec2f,
}

struct Found {
    ball: Ball,
    extra: Extra,
}

@group(0) @binding(25) var<uniform> edit: Edit;
@group(0) @binding(26) var<storage, read_write> found: Found;
// In the order of the ids.
@group(0) @binding(27) var<storage, read_write> motions: array<Motion>;
@group(0) @binding(28) var<storage, read_write> speeds: array<f32>;
@group(0) @binding(42) var<storage, read_write> rotations: array<vec2f>;

// A ball that is thrown is neither supported nor part of a pile any more.
fn throw_ball(index: u32) {
    balls[index].velocity = edit.velocity;
    balls[index].tag &= ID_BITS;
}

// Writes `Motion::VACANT` in every slot, for the balls to overwrite.
@compute @workgroup_size(GROUP)
fn publish_vacancies(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    if index_of(id, groups) < arrayLength(&motions) {
        motions[index_of(id, groups)] = Motion(vec2f(NOWHERE), vec2f(NOWHERE));
    }
}

@compute @workgroup_size(GROUP)
fn publish_rotations(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let index = index_of(id, groups);
    if index < params.count && !is_vacant(balls[index]) {
        rotations[id_of(balls[index])] = radians(vec2f(extras[index].angle, extras[index].spin));
    }
}

@compute @workgroup_size(GROUP)
fn publish_motions(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let index = index_of(id, groups);
    if index < params.count && !is_vacant(balls[index]) {
        let ball = balls[index];
        motions[id_of(ball)] = Motion(previous[index], ball.position);
    }
}

@compute @workgroup_size(GROUP)
fn publish_speeds(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let index = index_of(id, groups);
    if index < params.count && !is_vacant(balls[index]) {
        let ball = balls[index];
        speeds[id_of(ball)] = length(ball.velocity);
    }
}

@compute @workgroup_size(GROUP)
fn find(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index < params.count && id_of(balls[index]) == edit.id {
        found.ball = balls[index];
        if SPINS {
            found.extra = extras[index];
        }
    }
}

@compute @workgroup_size(GROUP)
fn set_motion(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index < params.count && id_of(balls[index]) == edit.id {
        let position = inside(edit.position, balls[index].radius);
        balls[index].position = position;
        throw_ball(index);
        previous[index] = position;
    }
}

@compute @workgroup_size(GROUP)
fn stir(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index < params.count && distance(balls[index].position, edit.position) <= edit.reach {
        throw_ball(index);
    }
}

// Multiplies by `edit.reach` how far each velocity is from `edit.velocity`.
@compute @workgroup_size(GROUP)
fn scale_motion(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index < params.count && !is_vacant(balls[index]) {
        let own = balls[index].velocity - edit.velocity;
        balls[index].velocity = edit.velocity + edit.reach * own;
        balls[index].tag &= ID_BITS;
    }
}

@compute @workgroup_size(GROUP)
fn confine(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index < params.count {
        let ball = balls[index];
        balls[index].position = inside(ball.position, ball.radius);
        previous[index] = inside(previous[index], ball.radius);
    }
}
