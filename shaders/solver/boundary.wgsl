// Impacts with the boundary: their times, and the rebound. `sweep.rs` and `strike.rs` in
// `src/solver/boundary` derive them.

// A centre on a parabola, from `start` to `end`.
struct Course {
    position: vec2f,
    velocity: vec2f,
    gravity: vec2f,
    start: f32,
    end: f32,
}

// `time` is FAR if there is none.
struct Meeting {
    time: f32,
    surface: Surface,
}

// A ball as the step would leave it. `turn` is what a change of `spin` has added to its angle.
struct Flight {
    position: vec2f,
    velocity: vec2f,
    radius: f32,
    spin: f32,
    turn: f32,
}

fn tolerance(centre: vec2f, radius: f32) -> f32 {
    return TOUCHING * radius + 2.3841858e-7 * max(abs(centre.x), abs(centre.y));
}

fn flight_of(ball: Ball) -> Flight {
    let position = ball.position + move_by(ball, params.dt);
    return Flight(position, velocity_at(ball, params.dt), ball.radius, 0.0, 0.0);
}

fn position_before(flight: Flight, left: f32) -> vec2f {
    return flight.position - (flight.velocity - params.gravity * (0.5 * left)) * left;
}

fn first_root(gap: f32, approach: f32, closing: f32) -> f32 {
    let square = approach * approach + 2.0 * closing * gap;
    if approach > 0.0 && square >= 0.0 {
        return 2.0 * gap / (approach + sqrt(square));
    }
    return select(FAR, (sqrt(max(square, 0.0)) - approach) / max(closing, 1e-30), closing > 0.0);
}

fn meet_piece(node: Node, pose: Pose, course: Course, reach: f32, touching: f32, leeway: f32) -> Meeting {
    let pull = length(course.gravity);
    let turn = abs(pose.turn);
    var found = Meeting(course.start, Surface());
    for (var advances = 0u; ; advances++) {
        boundary_work++;
        let flown = found.time - course.start;
        let left = course.end - found.time;
        let centre = course.position + (course.velocity + course.gravity * (0.5 * flown)) * flown;
        let surface = surface_of(node, pose, centre, reach, found.time);
        found.surface = surface;
        let is_end = surface.curvature * (surface.gap + reach) > 0.999 && any(node.along != vec2f());
        let gap = max(surface.gap + leeway * f32(is_end), touching);
        let relative = course.velocity + course.gravity * flown - surface_velocity(surface);
        let approach = dot(relative, surface.normal);
        let speed = length(relative);
        let noise = APPROACH_NOISE * (speed + length(surface_velocity(surface)));
        if (gap <= touching && approach > noise) || advances == MOST_ADVANCES {
            if gap <= touching && approach > GRAZING * speed {
                found.time = clamp(found.time + surface.gap / approach, course.start, course.end);
            }
            break;
        }
        let inertial = turn * (turn * length(surface.arm) + 2.0 * speed + pull * left);
        let top_speed = max(speed + (pull + inertial) * left, 1e-20);
        let bending = max(-surface.curvature, 0.0) * top_speed * top_speed;
        let closing = dot(course.gravity, surface.normal) + inertial + bending;
        var wait = max(first_root(gap, approach, closing), gap / top_speed);
        if is_end && node.bend > 0.0 {
            wait = min(wait, (gap + 0.5 * reach) / top_speed);
        }
        if wait > left {
            found.time = FAR;
            break;
        }
        found.time += wait;
    }
    return found;
}

// The earlier of `aim` and the first piece that the ball strikes after `start`.
fn first_impact(aim: Aim, ball: Ball, start: f32) -> Aim {
    let flight = flight_of(ball);
    let left = params.dt - start;
    let place = position_before(flight, left);
    let course = Course(place, flight.velocity - params.gravity * left, params.gravity, start, params.dt);
    let sag = 0.25 * params.pull * left * left;
    let travel = distance(place, flight.position) + sag;
    let all = nearby(0.5 * (place + flight.position), ball.radius + 0.5 * travel + sag);
    var search = all;
    var least_gap = FAR;
    loop {
        let piece = next_piece(&search);
        if piece == NONE {
            break;
        }
        least_gap = min(least_gap, piece_surface(piece, place, ball.radius, start).gap);
    }
    var first = aim;
    if least_gap > travel + params.surface_speed * left {
        return first;
    }
    let to_walls = min(place, params.world - place) - ball.radius;
    let touching = tolerance(flight.position, ball.radius);
    let deepest = min(least_gap, min(to_walls.x, to_walls.y));
    let leeway = 2.0 * touching - clamp(deepest, -MOST_LEEWAY * ball.radius, 0.0);
    search = all;
    loop {
        let piece = next_piece(&search);
        if piece == NONE {
            break;
        }
        let node = nodes[piece];
        let pose = pose_of(node.mover);
        let met = meet_piece(node, pose, course, ball.radius + node.radius, touching, leeway);
        if met.time < first.time {
            let surface = met.surface;
            let velocity = flight.velocity - params.gravity * (params.dt - met.time);
            let approach = dot(velocity - surface_velocity(surface), surface.normal);
            let law = at_restitution(surface.restitution);
            let is_slow = approach <= rest_speed(law, at_wall(ball.tag), surface.normal, ball.radius);
            let end = surface_of(node, pose, flight.position, ball.radius + node.radius, params.dt);
            let ends_outside = end.gap > -SLOP * ball.radius - touching && dot(end.normal, surface.normal) > 0.0;
            if !(is_slow && ends_outside && surface.gap <= touching) {
                first = Aim(aim.ball, OBSTACLE + piece, met.time);
            }
        }
    }
    return first;
}

// When a ball crossed a wall that it ends beyond, or the end of the step. It crossed at speed
// w = √(u² − 2ad), where d and u are its depth and speed at the end, and has since averaged (u + w)/2.
fn crossing(ball: Ball, wall: u32) -> f32 {
    let flight = flight_of(ball);
    let surface = wall_surface(wall, flight.position, ball.radius);
    let fits = dot(params.world, abs(surface.normal)) > 2.0 * ball.radius;
    if !fits || -surface.gap <= tolerance(flight.position, ball.radius) {
        return params.dt;
    }
    let speed = dot(flight.velocity, surface.normal);
    let square = speed * speed + 2.0 * dot(params.gravity, surface.normal) * surface.gap;
    let twice_mean = speed + sqrt(max(square, 0.0));
    if square < 0.0 || twice_mean <= 0.0 {
        return ball.clock;
    }
    return max(params.dt + 2.0 * surface.gap / twice_mean, ball.clock);
}

fn kick_flight(flight: ptr<function, Flight>, change: vec2f, left: f32) {
    flight.velocity += change;
    flight.position += change * left;
}

fn rub(flight: ptr<function, Flight>, surface: Surface, relative: vec2f, impulse: f32, left: f32) {
    if !SPINS {
        return;
    }
    let tangent = perp(surface.normal);
    let per_degree = rim_per_degree(flight.radius);
    let turning = flight.spin * per_degree - surface.turn * flight.radius;
    let most = vec2f(surface.friction, params.rolling) * max(impulse, 0.0);
    let impulses = grip(wheels_at_wall(), dot(relative, tangent) + turning, turning, most);
    kick_flight(flight, tangent * -impulses.x, left);
    let change = rim_changes(wheels_at_wall(), impulses).x / per_degree;
    flight.spin += change;
    flight.turn += change * left;
}

// Returns whether the ball glides.
fn strike_surface(flight: ptr<function, Flight>, surface: Surface, left: f32) -> bool {
    let normal = surface.normal;
    if surface.partner < WALL && surface.gap > 4.0 * tolerance(flight.position, flight.radius) {
        return false;
    }
    let velocity = flight.velocity - params.gravity * left;
    let relative = velocity - surface_velocity(surface);
    let approach = dot(relative, normal) / dot(normal, normal);
    let rebound = max(surface.restitution * approach, -approach);
    let impulse = approach + rebound;
    let closing = pressing(surface, relative);
    if rebound >= 0.5 * closing * left || closing * left * left > MOST_GLIDE * flight.radius {
        rub(flight, surface, relative, impulse, left);
        kick_flight(flight, normal * -impulse, left);
        return false;
    }

    let flown = (velocity + params.gravity * (0.5 * left)) * left;
    var lift = 0.0;
    var end = surface_after(surface, flown, left);
    for (var round = 0u; round < 2u; round++) {
        lift -= end.gap / max(dot(end.normal, normal), 0.5);
        end = surface_after(surface, flown - normal * lift, left);
    }
    flight.position -= normal * lift;
    flight.velocity -= normal * (lift / left);
    let parting = sqrt(max(rebound * rebound + 2.0 * closing * surface.gap, 0.0));
    let landing = dot(flight.velocity - surface_velocity(end), end.normal) + parting;
    flight.velocity -= end.normal * (landing / dot(end.normal, end.normal));
    if surface.turn == 0.0 && surface.curvature != 0.0 {
        let work = dot(params.gravity, flown - normal * lift - surface.slide * left);
        let struck = relative - normal * impulse;
        let gliding = flight.velocity - surface.slide;
        let share = (dot(struck, struck) + 2.0 * work) / max(dot(gliding, gliding), 1e-30) - 1.0;
        flight.velocity += gliding * (0.5 * clamp(share, -0.01, 0.01));
    }
    let total = max(lift / left + landing, impulse);
    let lever = 0.5 * left * (1.0 + impulse / max(total, 1e-30));
    rub(flight, end, flight.velocity - surface_velocity(end), total, lever);
    return true;
}

fn strike_boundary(aim: Aim) {
    var ball = balls[aim.ball];
    var flight = flight_of(ball);
    if SPINS {
        flight.spin = extras[aim.ball].spin;
    }
    let before = flight;
    let left = params.dt - aim.time;
    let place = position_before(flight, left);
    var surface = wall_surface(aim.partner - WALL, place, ball.radius);
    if FURNISHED && aim.partner < WALL {
        surface = piece_surface(aim.partner - OBSTACLE, place, ball.radius, aim.time);
    }
    let glides = strike_surface(&flight, surface, left);
    if aim.partner >= WALL {
        let gap = wall_surface(aim.partner - WALL, flight.position, ball.radius).gap;
        flight.position += surface.normal * min(gap, 0.0);
    }
    let is_supported = is_level(flight.velocity) && (glides || (ball.tag & SUPPORTED) != 0u);
    ball.tag = (ball.tag & ~SUPPORTED) | select(0u, SUPPORTED, is_supported);
    ball.velocity = flight.velocity - params.gravity * fall_time(ball, params.dt);
    ball.position = flight.position - move_by(ball, params.dt);
    ball.clock = max(aim.time, 1e-20);
    balls[aim.ball] = ball;
    if SPINS {
        extras[aim.ball].angle += flight.turn - (flight.spin - before.spin) * params.dt;
        extras[aim.ball].spin = flight.spin;
    }
    record_hit(ball, surface.partner);
    if aim.partner >= WALL {
        weigh_wall(ball, dot(before.velocity - flight.velocity, surface.normal));
    }
}
