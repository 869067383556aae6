//! Heating and cooling: every velocity is scaled about that of the centre of mass, which keeps the
//! momentum and the shape of the distribution of speeds.

use anyhow::{Result, ensure};

use super::Simulation;
use super::sums::Sums;
use crate::scene::limits::MAX_SPEED;

/// In px/tick, about the centre of mass. Below it there is only the tremor of a pile.
const LEAST_RMS_SPEED: f64 = 1e-3;

impl Simulation {
    /// Multiplies the temperature by `factor`. Spins stay. On an error nothing changes.
    pub fn heat(&mut self, factor: f64) -> Result<()> {
        ensure!(
            factor > 0.0 && factor.is_finite(),
            "The temperature can only be multiplied by a number above zero."
        );
        self.settle()?;
        let (mut sums, mut bounds) = (Sums::default(), [[f64::MAX; 2], [f64::MIN; 2]]);
        self.solver.visit(&mut |_, body| {
            sums.add(body);
            let [low, high] = bounds;
            bounds[0] = [0, 1].map(|axis| low[axis].min(body.velocity[axis]));
            bounds[1] = [0, 1].map(|axis| high[axis].max(body.velocity[axis]));
        })?;
        ensure!(
            sums.count > 1,
            "It takes at least two balls to have a temperature."
        );
        let (drift, scale) = (sums.drift(), factor.sqrt());
        let rms_speed = (2.0 * sums.heat() / sums.mass).sqrt();
        ensure!(
            rms_speed >= LEAST_RMS_SPEED,
            "The balls are at rest relative to each other, so there is no motion to scale. Stir \
             them or give one a speed first."
        );
        ensure!(
            rms_speed * scale >= LEAST_RMS_SPEED,
            "The balls are too slow to be cooled any further."
        );
        let scaled = |axis: usize, speed: f64| drift[axis] + scale * (speed - drift[axis]);
        let [x, y] = [0, 1].map(|axis| {
            let [low, high] = bounds.map(|bound| scaled(axis, bound[axis]).abs());
            low.max(high)
        });
        ensure!(
            factor <= 1.0 || x.max(y) <= MAX_SPEED,
            "That would take a ball past the speed limit of {MAX_SPEED} px/tick."
        );
        self.solver.scale_motion(drift, scale, x.hypot(y))
    }
}
