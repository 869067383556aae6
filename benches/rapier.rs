//! Ballpit beside Rapier.

fn main() {}
