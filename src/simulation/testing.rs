//! What tests of sources share.

use crate::ball::Color;
use crate::fixture::Source;

/// An endless source at (100, 100), of balls of radius 2 that move right at 5 px a tick.
pub fn source(rate: f64) -> Source {
    Source {
        position: [100.0; 2],
        velocity: [5.0, 0.0],
        rate,
        count: None,
        radius: [2.0; 2],
        mass: None,
        colors: vec![Color::rgb(1, 2, 3)],
        width: 0.0,
        spread: 0.0,
    }
}
