//! What the solvers tell the user while a scene is past what they compute faithfully.

pub const TOO_SMALL: &str = "The world is too small for these balls, so they may overlap.";
pub const TOO_HEAVY: &str =
    "The load is more than the solver holds, so balls may sink into each other.";
pub const TOO_FAST: &str =
    "Most balls are too fast for the solver, so it runs them in slow motion.";
pub const TOO_CROWDED: &str =
    "Too many balls are in one place: the GPU solver is missing some of their contacts.";
pub const STALLED: &str =
    "Impacts come faster than the GPU solver resolves them: some balls lose time.";
pub const TANGLED: &str =
    "Too many pieces of obstacles are in one place: the GPU solver is missing some of them.";
