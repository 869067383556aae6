//! What tests of scenes and simulations share.

use proptest::test_runner::{Config, RngSeed};

use super::read::flow::{DRAIN_KEYS, SOURCE_KEYS};
use super::read::gauge::GAUGE_KEYS;
use super::read::obstacle::OBSTACLE_KEYS;
use super::read::{BALL_KEYS, CROWD_KEYS, SCENE_KEYS, TEXT_KEYS};
use super::{Kind, Overrides, Scene};

/// The keys that the reader takes for a kind of part, with a caption's as `text/size`.
pub fn keys_of(kind: Kind) -> Vec<String> {
    let keys = match kind {
        Kind::World => SCENE_KEYS,
        Kind::Ball => BALL_KEYS,
        Kind::Crowd => CROWD_KEYS,
        Kind::Obstacle => OBSTACLE_KEYS,
        Kind::Source => SOURCE_KEYS,
        Kind::Drain => DRAIN_KEYS,
        Kind::Gauge => GAUGE_KEYS,
    };
    let of_text = TEXT_KEYS.iter().filter(|_| kind == Kind::World);
    let of_text = of_text.map(|key| format!("text/{key}"));
    keys.iter()
        .map(ToString::to_string)
        .chain(of_text)
        .collect()
}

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
