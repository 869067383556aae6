//! The same scene with another number of balls.

use std::sync::Arc;

use super::crowd::ROOMY_COVER;
use super::{Crowd, Growth, Scene, disc_area, limits};
use crate::error::InputError;

/// A whole number, also as `1_000_000` or `1e6`.
pub fn whole(text: &str) -> Result<u64, String> {
    /// Up to here an `f64` holds every whole number.
    const EXACT: f64 = (1u64 << 53) as f64;
    (text.trim().replace('_', "").parse().ok())
        .filter(|number: &f64| (0.0..=EXACT).contains(number) && number.fract() == 0.0)
        .map(|number| number as u64)
        .ok_or_else(|| "expected a whole number such as 5000, 5_000 or 5e3".to_owned())
}

impl Scene {
    /// Scales the crowds in proportion, or adds one if there is none, until the scene has `count`
    /// balls. Listed balls go last. This places nothing, so it is quick at any count.
    pub fn with_count(&self, count: usize) -> Result<Self, InputError> {
        self.rules.check_count(count)?;
        let authored = (self.authored.clone()).unwrap_or_else(|| Arc::new(self.clone()));
        let mut scene = Self {
            world: authored.world,
            min_world: authored.min_world,
            phase: authored.phase,
            fixtures: authored.fixtures.clone(),
            gauges: authored.gauges.clone(),
            balls: authored.balls.iter().take(count).copied().collect(),
            crowds: Vec::new(),
            authored: Some(authored.clone()),
            ..self.clone()
        };
        scene.crowds = authored.crowds_of(count - scene.balls.len());
        let factor = scene.scale_world(match scene.growth {
            Growth::Fixed => 1.0,
            Growth::Proportional => (count as f64 / authored.capacity()).sqrt(),
            Growth::Auto => scene.auto_side().map_or(1.0, |side| side / scene.world[0]),
        });
        if scene.world.iter().any(|&side| side > limits::MAX_WORLD) {
            return Err(InputError::new(format!(
                "{count} balls would make the world of {} more than {} px a side",
                scene.name,
                limits::MAX_WORLD
            )));
        }
        if !scene.enlarge_fixtures(factor) {
            return Err(InputError::new(format!(
                "{count} balls would take an obstacle, a source or a drain of {} past the limit of \
                 {} px",
                scene.name,
                limits::MAX_WORLD
            )));
        }
        scene.size_crowds();
        scene.check_room()?;
        Ok(scene)
    }

    /// The count that the world is the right size for. A world with fixtures and no crowd, such as
    /// one that sources will fill, may have far more room than its balls at tick 0 need.
    fn capacity(&self) -> f64 {
        let count = self.count().max(1) as f64;
        if self.fixtures.is_empty() || self.count() > self.balls.len() {
            return count;
        }
        count.max(ROOMY_COVER * self.world[0] * self.world[1] / disc_area(self.typical_radius()))
    }

    /// Crowds of `total` balls, in the proportions of this scene's.
    fn crowds_of(&self, total: usize) -> Vec<Crowd> {
        let mut crowds = self.crowds.clone();
        if crowds.is_empty() {
            crowds.push(Crowd::new(1, self.name.clone()));
        }
        if crowds.iter().all(|crowd| crowd.count == 0) {
            crowds.iter_mut().for_each(|crowd| crowd.count = 1);
        }
        // Rounding the running sum, not each share, makes the shares add up exactly.
        let whole: u64 = crowds.iter().map(|crowd| crowd.count as u64).sum();
        let (mut before, mut given) = (0, 0);
        for crowd in &mut crowds {
            before += crowd.count as u64;
            crowd.count = ((before * total as u64 + whole / 2) / whole) as usize - given;
            given += crowd.count;
        }
        crowds.retain(|crowd| crowd.count > 0);
        crowds
    }

    /// The side of the square world that the crowds call for, if any of them does.
    pub(super) fn auto_side(&self) -> Option<f64> {
        let sides = self.crowds.iter().filter_map(Crowd::world_side);
        Some(sides.reduce(f64::max)?.max(limits::MIN_WORLD))
    }

    /// Scales the world, the gauges and the places of listed balls, but keeps room around the largest ball.
    /// A world with fixtures never shrinks, which would close its passages. Returns the factor used.
    fn scale_world(&mut self, factor: f64) -> f64 {
        if factor == 1.0 || (factor < 1.0 && !self.fixtures.is_empty()) {
            return 1.0;
        }
        let short_side = self.world[0].min(self.world[1]);
        let largest = match self.growth {
            Growth::Auto => (self.balls.iter())
                .map(|listed| listed.ball.body.radius)
                .fold(0.0, f64::max),
            _ => self.largest_radius(),
        };
        let least = ((4.0 * largest).max(limits::MIN_WORLD) / short_side).min(1.0);
        self.world = match self.auto_side() {
            // Exactly that side, which the factor would only round to.
            Some(side) if self.growth == Growth::Auto && factor >= least => [side; 2],
            _ => self.world.map(|side| side * factor.max(least)),
        };
        for listed in &mut self.balls {
            let body = &mut listed.ball.body;
            body.position = body.position.map(|x| x * factor.max(least));
        }
        for side in self.gauges.iter_mut().flat_map(|gauge| &mut gauge.rect) {
            *side = (*side * factor.max(least)).clamp(-limits::MAX_WORLD, limits::MAX_WORLD);
        }
        factor.max(least)
    }
}
