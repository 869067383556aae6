// Coulomb friction and rolling resistance. `src/solver/friction.rs` derives them.

struct Wheels {
    shares: vec2f,
    levers: vec2f,
}

// A function, because glslang 12 takes a constant struct in the HLSL for a recursive call.
fn wheels_at_wall() -> Wheels {
    return Wheels(vec2f(1.0, 0.0), vec2f(1.0, 0.0));
}

// Whether there is friction or rolling resistance between balls.
fn is_rough() -> bool {
    return SPINS && BOUNDED && params.friction + params.rolling > 0.0;
}

// How much each of the two impulses changes what the other acts on, and a torque the turning.
fn answers(wheels: Wheels) -> vec2f {
    let own = 2.0 * wheels.shares * wheels.levers;
    return vec2f(own.x - own.y, dot(own, wheels.levers));
}

// The friction and the torque that take the most energy within their limits.
fn grip(wheels: Wheels, slip: f32, turning: f32, most: vec2f) -> vec2f {
    let coupling = answers(wheels).x;
    let give = answers(wheels).y;
    let free = (give * slip - coupling * turning) / (3.0 * give - coupling * coupling);
    let torque = clamp((turning - coupling * clamp(free, -most.x, most.x)) / give, -most.y, most.y);
    return vec2f(clamp((slip - coupling * torque) / 3.0, -most.x, most.x), torque);
}

fn rim_changes(wheels: Wheels, impulses: vec2f) -> vec2f {
    return -2.0 * wheels.shares * (impulses.x + wheels.levers * vec2f(impulses.y, -impulses.y));
}

fn levers(a: Ball, b: Ball) -> vec2f {
    return min(a.radius, b.radius) / vec2f(a.radius, b.radius);
}

fn rim_per_degree(radius: f32) -> f32 {
    return radians(radius);
}

fn turned(angle: f32, by: f32) -> f32 {
    return angle + by - 360.0 * floor((angle + by) / 360.0);
}

// A quarter turn clockwise on screen.
fn perp(vector: vec2f) -> vec2f {
    return vec2f(-vector.y, vector.x);
}

// Changes a ball's spin at `time`, and so the angle at time 0 of its path.
fn twist_ball(index: u32, degrees_a_tick: f32, time: f32) {
    extras[index].spin += degrees_a_tick;
    extras[index].angle -= degrees_a_tick * time;
}
