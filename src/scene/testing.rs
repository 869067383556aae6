//! What tests of scenes and simulations share.

use proptest::test_runner::{Config, RngSeed};

use super::{Overrides, Scene};

pub fn built_in(name: &str) -> Scene {
    Scene::load(name, &Overrides::default()).unwrap()
}

/// The same `cases` on every run.
pub fn cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
