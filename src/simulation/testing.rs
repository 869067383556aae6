//! What tests of sources share.

use super::{Change, Revision, Simulation};
use crate::ball::Color;
use crate::fixture::Source;
use crate::scene::{Rules, Scene};
use crate::solver::Laws;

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

impl Simulation {
    pub fn set_rules(&mut self, rules: Rules) -> anyhow::Result<()> {
        self.change_settings(|scene| scene.rules = rules)
    }

    pub fn set_laws(&mut self, laws: Laws) -> anyhow::Result<()> {
        self.change_settings(|scene| scene.laws = laws)
    }

    fn change_settings(&mut self, change: impl FnOnce(&mut Scene)) -> anyhow::Result<()> {
        let mut scene = Scene::clone(self.scene());
        change(&mut scene);
        self.revise(&Revision {
            changes: Change::between(self.scene(), &scene),
            sweeps: false,
        })
    }
}
