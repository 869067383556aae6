// What the stages note in the tally for the instruments. None of it affects the motion.
//
// A software device runs both sides of every branch, so each note is one short loop, which costs it
// a single pass while nothing is being noted.

// Notes that a wall took `speed` from a ball, along its normal. The sum is a long integer, so it
// is exact and the same in any order of threads.
fn weigh_wall(ball: Ball, speed: f32) {
    if params.weighs_walls == 0u || speed <= 0.0 {
        return;
    }
    // An `f32` is its 24 digits times 2^(exponent − 150).
    let bits = bitcast<u32>(ball.mass * speed);
    let exponent = (bits >> 23u) + IMPULSE_FRACTION_BITS;
    if exponent < 150u {
        return;
    }
    let digits = (bits & 0x7fffffu) | 0x800000u;
    let shift = (exponent - 150u) % 32u;
    // For this word and the next. The second takes two moves, since a shift by 32 would be none.
    var added = vec2u(digits << shift, (digits >> 1u) >> (31u - shift));
    for (var word = (exponent - 150u) / 32u; word < IMPULSE_WORDS && any(added != vec2u()); word++) {
        let carry = u32(atomicAdd(&tally.wall_impulse[word], added.x) > ~added.x);
        added = vec2u(added.y + carry, 0u);
    }
}

// The spins of the two balls of an aim, in degrees a tick.
fn spins_of(aim: Aim) -> vec2f {
    if SPINS {
        return vec2f(extras[aim.ball].spin, extras[aim.partner].spin);
    }
    return vec2f();
}

// Notes how two balls moved as they touched, first before their impact and then after it. The
// velocities are of `a` and then of `b`. Only one thread at a time works on the watched ball.
fn record_impact(a: Ball, b: Ball, before: vec4f, after: vec4f, spins: vec4f) {
    tally.watched_impacts += 1u;
    for (var k = 0u; k < 4u; k++) {
        let is_b = k % 2u == 1u;
        let both = select(before, after, k >= 2u);
        let velocity = select(both.xy, both.zw, is_b);
        let size = select(vec2f(a.mass, a.radius), vec2f(b.mass, b.radius), is_b);
        let id = select(id_of(a), id_of(b), is_b);
        tally.parties[k] = Party(id, size.x, size.y, velocity.x, velocity.y, spins[k]);
    }
}
