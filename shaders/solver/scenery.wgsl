// The pieces of the obstacles, the search for those near a ball, and the surface that each shows
// it. `src/solver/boundary` explains the tables and the functions, under the same names.

struct Node {
    low: vec2f,
    high: vec2f,
    start: vec2f,
    along: vec2f,
    half_span: vec2f,
    bend: f32,
    radius: f32,
    restitution: f32,
    friction: f32,
    end: u32,
    owner: u32,
    mover: u32,
}

struct Cell {
    clearance: f32,
    nearest: u32,
    beyond: f32,
}

struct Pose {
    origin: vec2f,
    rotation: vec2f,
    velocity: vec2f,
    turn: f32,
}

struct Surface {
    normal: vec2f,
    arm: vec2f,
    slide: vec2f,
    turn: f32,
    gap: f32,
    curvature: f32,
    restitution: f32,
    friction: f32,
    partner: u32,
}

// The tree, and after it the drains.
@group(0) @binding(35) var<storage, read> nodes: array<Node>;
@group(0) @binding(36) var<storage, read> field: array<Cell>;
@group(0) @binding(37) var<storage, read> poses: array<Pose>;

// Not a constant, for the same reason as `wheels_at_wall`.
fn fixed_pose() -> Pose {
    return Pose(vec2f(0.0), vec2f(1.0, 0.0), vec2f(0.0), 0.0);
}
const FAR = 1e30;

// The nodes and the advances that this thread has gone through.
var<private> boundary_work: u32;

fn rotate(rotation: vec2f, vector: vec2f) -> vec2f {
    return vector * rotation.x + perp(vector) * rotation.y;
}

fn unrotate(rotation: vec2f, vector: vec2f) -> vec2f {
    return vector * rotation.x - perp(vector) * rotation.y;
}

fn small_turn(angle: f32) -> vec2f {
    let square = angle * angle;
    return vec2f(
        -0.5 * square * (1.0 - square / 12.0 * (1.0 - square / 30.0)),
        angle * (1.0 - square / 6.0 * (1.0 - square / 20.0)),
    );
}

fn rotation_at(pose: Pose, time: f32) -> vec2f {
    return pose.rotation + rotate(pose.rotation, small_turn(pose.turn * time));
}

fn to_local(pose: Pose, point: vec2f, time: f32) -> vec2f {
    return unrotate(rotation_at(pose, time), point - pose.origin - pose.velocity * time);
}

fn to_global(pose: Pose, point: vec2f, time: f32) -> vec2f {
    return pose.origin + pose.velocity * time + rotate(rotation_at(pose, time), point);
}

fn pose_of(mover: u32) -> Pose {
    if mover == NONE {
        return fixed_pose();
    }
    var pose = poses[nodes[mover].owner];
    pose.origin += nodes[mover].start;
    return pose;
}

fn cell_at(point: vec2f) -> Cell {
    let last = params.field_last_cell;
    let cell = vec2u(clamp(point * params.field_cells_per_pixel, vec2f(), vec2f(last)));
    return field[cell.y * (last.x + 1u) + cell.x];
}

// A circle is its centre and its radius.
struct Nearby {
    next: u32,
    end: u32,
    mover_end: u32,
    visits: u32,
    in_world: vec3f,
    in_mover: vec3f,
}

fn nearby(centre: vec2f, reach: f32) -> Nearby {
    let cell = cell_at(centre);
    var search = Nearby(0u, 0u, 0u, 0u, vec3f(centre, reach), vec3f());
    if reach >= cell.beyond {
        search.end = params.node_count;
    } else if reach >= cell.clearance && cell.nearest != NONE {
        search.next = cell.nearest;
        search.end = nodes[cell.nearest].end;
    }
    return search;
}

// NONE at the end of the search.
fn next_piece(search: ptr<function, Nearby>) -> u32 {
    var found = NONE;
    while found == NONE && search.next < search.end {
        let index = search.next;
        let circle = select(search.in_world, search.in_mover, index < search.mover_end);
        let outside = max(max(nodes[index].low - circle.xy, circle.xy - nodes[index].high), vec2f());
        let end = nodes[index].end;
        search.next++;
        if dot(outside, outside) > circle.z * circle.z {
            search.next = end;
        } else if end == search.next {
            found = index;
        } else if nodes[index].owner != NONE {
            let pose = pose_of(index);
            let centre = to_local(pose, circle.xy, 0.0);
            let speed = length(pose.velocity) + abs(pose.turn) * (length(centre) + circle.z);
            search.in_mover = vec3f(centre, circle.z + speed * params.dt);
            search.mover_end = end;
        }
        search.visits++;
        boundary_work++;
        if search.visits == MOST_NODES {
            report(TANGLED);
            search.next = search.end;
        }
    }
    return found;
}

// The way to the spine, and the curvature.
fn spine_near(node: Node, point: vec2f) -> vec3f {
    let offset = point - node.start;
    var way = -offset;
    if node.bend == 0.0 {
        let reached = dot(offset, node.along);
        let whole = dot(node.along, node.along);
        if reached > 0.0 && reached < whole {
            return vec3f(perp(node.along) * (dot(perp(offset), node.along) / whole), 0.0);
        }
        way += select(vec2f(), node.along, reached > 0.0);
    } else {
        let apart = length(offset);
        let outward = select(node.along, offset / apart, apart > 1e-12);
        if dot(outward, node.along) >= node.half_span.x || node.half_span.x <= -1.0 {
            let side = select(-1.0, 1.0, apart >= node.bend);
            return vec3f(outward * (node.bend - apart), side / max(apart, 1e-3 * node.bend));
        }
        let side = select(-1.0, 1.0, dot(perp(node.along), outward) >= 0.0);
        way += rotate(node.along, node.half_span * vec2f(1.0, side)) * node.bend;
    }
    return vec3f(way, 1.0 / max(length(way), 1e-12));
}

// As seen from a centre that touches at `reach` from the spine.
fn surface_of(node: Node, pose: Pose, centre: vec2f, reach: f32, time: f32) -> Surface {
    let arm = centre - pose.origin - pose.velocity * time;
    let rotation = rotation_at(pose, time);
    let near = spine_near(node, unrotate(rotation, arm));
    let way = rotate(rotation, near.xy);
    let apart = length(way);
    return Surface(
        select(vec2f(0.28, 0.96), way / apart, apart > 1e-12),
        arm,
        pose.velocity,
        pose.turn,
        apart - reach,
        near.z,
        select(node.restitution, params.rest.restitution, node.restitution < 0.0),
        select(node.friction, params.friction, node.friction < 0.0),
        OBSTACLE + node.owner,
    );
}

fn piece_surface(piece: u32, centre: vec2f, radius: f32, time: f32) -> Surface {
    let node = nodes[piece];
    return surface_of(node, pose_of(node.mover), centre, radius + node.radius, time);
}

// `wall` counts from `WALL`.
fn wall_surface(wall: u32, centre: vec2f, radius: f32) -> Surface {
    let axis = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), wall >= 2u);
    let is_far = wall % 2u == 1u;
    let gaps = select(centre - radius, (params.world - radius) - centre, is_far);
    let normal = select(-axis, axis, is_far);
    let gap = dot(gaps, axis);
    return Surface(normal, vec2f(), vec2f(), 0.0, gap, 0.0, params.rest.restitution, params.friction, WALL + wall);
}

fn surface_velocity(surface: Surface) -> vec2f {
    return surface.slide + perp(surface.arm) * surface.turn;
}

fn pressing(surface: Surface, relative: vec2f) -> f32 {
    let inertial = (surface.arm * surface.turn - 2.0 * perp(relative)) * surface.turn;
    let along = dot(perp(surface.normal), relative);
    return dot(params.gravity + inertial, surface.normal) - surface.curvature * along * along;
}

fn surface_after(surface: Surface, shift: vec2f, time: f32) -> Surface {
    let slid = shift - surface.slide * time;
    let turn = small_turn(surface.turn * time);
    var later = surface;
    later.arm += slid;
    let local = slid + unrotate(turn, later.arm);
    let way = surface.normal - local * surface.curvature;
    let size = max(length(way), 1e-6);
    later.normal = (way + rotate(turn, way)) / size;
    later.gap += (surface.curvature * dot(local, local) - 2.0 * dot(surface.normal, local)) / (1.0 + size);
    return later;
}
