//! The balls that were last knocked so far off course that the grid no longer finds them.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::solver::cpu::lanes::{LANES, set_bits};
use crate::solver::tuning::STRAYS;

/// A ring, in which each stray takes the place of the oldest.
#[derive(Default)]
pub struct Strays {
    balls: [u32; STRAYS],
    /// Left, top, right and bottom of their new paths.
    bounds: [[f32; STRAYS]; 4],
    /// Of all that were added.
    count: usize,
}

impl Strays {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub fn add(&mut self, ball: u32, bounds: [f32; 4]) {
        let place = self.count % STRAYS;
        self.balls[place] = ball;
        for (sides, side) in self.bounds.iter_mut().zip(bounds) {
            sides[place] = side;
        }
        self.count += 1;
    }

    /// Those whose bounds meet these.
    #[inline(always)]
    pub fn near<S: Simd>(&self, simd: S, bounds: [f32; 4]) -> impl Iterator<Item = u32> {
        let ([left, top, right, bottom], mut near) = (bounds, 0);
        for first in (0..STRAYS).step_by(LANES) {
            let side = |side: usize| &self.bounds[side][first..first + LANES];
            let meets = f32x16::from_slice(simd, side(0)).simd_le(right)
                & f32x16::from_slice(simd, side(1)).simd_le(bottom)
                & f32x16::from_slice(simd, side(2)).simd_ge(left)
                & f32x16::from_slice(simd, side(3)).simd_ge(top);
            near |= meets.to_bitmask() << first;
        }
        set_bits(near & ((1 << self.count.min(STRAYS)) - 1)).map(|place| self.balls[place])
    }
}
