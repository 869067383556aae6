//! The sums over a set of balls from which its temperature follows.

use crate::ball::{Body, Moving};

/// Heat below this share of the energy of motion is what rounding leaves of a common drift.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Default)]
pub struct Sums {
    pub count: usize,
    pub mass: f64,
    pub momentum: [f64; 2],
    translation: f64,
}

impl Sums {
    pub fn add(&mut self, body: Body) {
        let moving = Moving::from(body);
        let own = moving.momentum();
        self.count += 1;
        self.mass += body.mass;
        self.momentum = [0, 1].map(|axis| self.momentum[axis] + own[axis]);
        self.translation += moving.translation();
    }

    /// The velocity of the centre of mass.
    pub fn drift(&self) -> [f64; 2] {
        (self.momentum).map(|part| part / self.mass.max(f64::MIN_POSITIVE))
    }

    /// The kinetic energy about the centre of mass: by König's theorem, the whole less P²/2M.
    pub fn heat(&self) -> f64 {
        let ([px, py], [vx, vy]) = (self.momentum, self.drift());
        let heat = self.translation - 0.5 * (px * vx + py * vy);
        match heat > ROUNDING * self.translation {
            true => heat,
            false => 0.0,
        }
    }

    pub fn temperature(&self) -> f64 {
        self.heat() / self.count.max(1) as f64
    }
}
