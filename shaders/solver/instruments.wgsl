// What the stages note in the tally for the instruments. None of it affects the motion.

// Adds to one word of `tally.wall_impulse`, and carries into those above it.
fn add_to_word(first: u32, amount: u32) {
    var added = amount;
    for (var word = first; word < IMPULSE_WORDS && added != 0u; word++) {
        added = u32(atomicAdd(&tally.wall_impulse[word], added) > ~added);
    }
}

// Notes that a wall took `speed` from a ball, along its normal. The sum is a long integer, so it
// is exact and the same in any order of threads.
fn weigh_wall(ball: Ball, speed: f32) {
    if params.weighs_walls == 0u || speed <= 0.0 {
        return;
    }
    // An `f32` is its 24 digits times 2^(exponent − 150).
    let bits = bitcast<u32>(ball.mass * speed);
    let exponent = (bits >> 23u) + IMPULSE_FRACTION_BITS;
    if exponent >= 150u {
        let digits = (bits & 0x7fffffu) | 0x800000u;
        let word = (exponent - 150u) / 32u;
        let shift = (exponent - 150u) % 32u;
        add_to_word(word, digits << shift);
        // In two moves, since a shift by 32 would be none.
        add_to_word(word + 1u, (digits >> 1u) >> (31u - shift));
    }
}

// Notes how the two balls of an aim move as they touch: at `moment` 0 before their impact, and at 1
// after it. Only one thread at a time works on the watched ball.
fn record_impact(aim: Aim, moment: u32) {
    tally.watched_impacts += moment;
    for (var side = 0u; side < 2u; side++) {
        let index = select(aim.ball, aim.partner, side == 1u);
        let ball = balls[index];
        let velocity = velocity_at(ball, aim.time);
        var spin = 0.0;
        if SPINS {
            spin = extras[index].spin;
        }
        tally.parties[2u * moment + side] = Party(id_of(ball), ball.mass, ball.radius, velocity.x, velocity.y, spin);
    }
}
