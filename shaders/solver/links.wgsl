// Finding the links of a step, and carrying over their forces. `resting.wgsl` declares and solves
// them.

// A little wider than a link, for rounding.
fn link_search(ball: Ball) -> Search {
    return search_around(ball.position, ball.radius, 1.04 * LINK_GAP);
}

fn are_linked(a: Ball, b: Ball) -> bool {
    let offset = b.position - a.position;
    let smaller = min(a.radius, b.radius);
    let reach = a.radius + b.radius + LINK_GAP * smaller;
    if dot(offset, offset) >= reach * reach {
        return false;
    }
    let normal = normal_of(offset, a, b);
    return rests(params.rest, vec2u(a.tag, b.tag), dot(a.velocity - b.velocity, normal), normal, smaller);
}

// Also finds how far to move each sunken ball, while the balls are still at their true places.
@compute @workgroup_size(GROUP)
fn count_links(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count {
        return;
    }
    let ball = balls[index];
    if is_vacant(ball) {
        link_starts[index] = 0u;
        return;
    }
    var count = 0u;
    var peers = 0u;
    var push = vec2f();
    // Σ (cos 2θ, sin 2θ) over the normals. The largest eigenvalue is (count + its length) / 2.
    var bias = vec2f();
    var search = link_search(ball);
    while next_run(&search) {
        for (var other = search.run.x; other < search.run.y; other++) {
            if other == index || !belongs(&search, other) {
                continue;
            }
            let neighbour = balls[other];
            push += parting(ball, neighbour);
            if are_linked(ball, neighbour) {
                let normal = normal_of(neighbour.position - ball.position, ball, neighbour);
                bias += vec2f(normal.x * normal.x - normal.y * normal.y, 2.0 * normal.x * normal.y);
                count++;
                peers += u32(neighbour.radius >= ball.radius);
            }
        }
    }
    if peers > MOST_PARTNERS {
        // It is deep inside others. Parting will get it out, and then it is linked.
        count = 0u;
        report(CROWDED);
    }
    link_starts[index] = count;
    store_parting(index, ball, push);
    let relaxation = select(OVER_RELAXATION, ROUGH_RELAXATION, is_rough());
    let split = max(1.0, 0.5 * (f32(count) + length(bias)) / relaxation);
    supports[index] = Support(ball.velocity, split / ball.mass, 0u);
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

// The force, history, friction and torque that a link had in the last step. One that bore nothing
// starts anew. The search begins at `range.z` and wraps around, since links mostly keep their order.
fn old_load(range: ptr<function, vec3u>, other: u32) -> vec4f {
    for (var tried = range.x; tried < range.y; tried++) {
        let place = range.z;
        let link = old_links[place];
        range.z = select(place + 1u, range.x, place + 1u == range.y);
        if link.other == other {
            var load = vec4f(link.force, old_histories[HISTORY * place] * f32(link.force > 0.0), 0.0, 0.0);
            if is_rough() {
                load.z = old_histories[HISTORY * place + 1u];
                load.w = old_histories[HISTORY * place + 2u];
            }
            return load * params.carry;
        }
    }
    return vec4f();
}

fn store_load(place: u32, load: vec4f) {
    links[place].force = load.x;
    histories[HISTORY * place] = load.y;
    if HAS_RIM {
        histories[HISTORY * place + 1u] = load.z;
        histories[HISTORY * place + 2u] = load.w;
    }
}

@compute @workgroup_size(GROUP)
fn link(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let index = index_of(id, groups);
    if index >= params.count || is_vacant(balls[index]) {
        return;
    }
    let ball = balls[index];
    if link_starts[index + 1u] > params.link_capacity {
        report(CROWDED);
    }
    var force = vec3f();
    var range = links_of(index);
    let count = f32(range.y - range.x);
    var old_range = old_links_of(origins[index]).xyx;
    var search = link_search(ball);
    while range.x < range.y && next_run(&search) {
        for (var other = search.run.x; other < search.run.y && range.x < range.y; other++) {
            let neighbour = balls[other];
            if other != index && are_linked(ball, neighbour) && belongs(&search, other) {
                let theirs = links_of(other);
                if theirs.x < theirs.y {
                    let load = old_load(&old_range, origins[other]);
                    links[range.x].other = other;
                    store_load(range.x, load);
                    let normal = tilted(neighbour.position - ball.position, ball, neighbour);
                    force += force_of(load, normal, ball, neighbour);
                    range.x++;
                }
            }
        }
    }
    for (; range.x < range.y; range.x++) {
        links[range.x] = Link(index, 0.0);
    }
    var predicted = vec3f(ball.velocity, 0.0) + gain_from(force, ball);
    if HAS_RIM {
        let speed = extras[index].spin * rim_per_degree(ball.radius);
        rims[index] = Rim(speed, 0.0, select(1.0, GRIP_SPLIT * count, count > 1.0) / ball.mass);
        predicted.z += speed;
    }
    if !BOUNDED {
        predicted = vec3f(past_walls(ball, vec2f(), predicted.xy), 0.0);
    }
    predict(index, vec2f(), predicted);
}
