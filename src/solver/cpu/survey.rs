//! Figures about the balls as a whole, from which steps and cells are chosen.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::balls::Balls;
use super::lanes::{LANES, vectorised};
use super::plan::Step;
use super::tasks::chunks;

/// The value that `fraction` of the balls are below, estimated from evenly spaced ones.
pub fn quantile(count: usize, fraction: f32, value_of: impl Fn(usize) -> f32) -> f32 {
    let mut sample = [0.0; 128];
    let size = count.min(sample.len());
    for (place, value) in sample[..size].iter_mut().enumerate() {
        *value = value_of((place as u64 * count as u64 / size as u64) as usize);
    }
    let rank = (size as f32 * fraction) as usize;
    *sample[..size.max(1)]
        .select_nth_unstable_by(rank, f32::total_cmp)
        .1
}

/// What changes with every step.
#[derive(Clone, Copy, Default)]
pub struct Survey {
    pub top_speed: f32,
    /// The longest reach that is at most twice the median. Balls past it are outliers.
    pub bulk_reach: f32,
    /// Twice the median.
    pub limit: f32,
}

impl Survey {
    pub fn of(balls: &Balls, step: &Step) -> Self {
        let count = balls.len();
        let all = balls.paths(0..count);
        let limit = 2.0 * quantile(count, 0.5, |index| step.reach(all.one(index)));
        chunks(count)
            .map(|range| vectorised!(simd => Self::of_range(simd, balls, range, step, limit)))
            .reduce(Self::default, |a, b| Self {
                top_speed: a.top_speed.max(b.top_speed),
                bulk_reach: a.bulk_reach.max(b.bulk_reach),
                limit,
            })
    }

    #[inline(always)]
    fn of_range<S: Simd>(
        simd: S,
        balls: &Balls,
        range: std::ops::Range<usize>,
        step: &Step,
        limit: f32,
    ) -> Self {
        let paths = balls.paths(range);
        let zero = f32x16::splat(simd, 0.0);
        let (mut top_square, mut bulk_reach) = (zero, zero);
        for start in (0..paths.len()).step_by(LANES) {
            let path = paths.lanes(simd, start);
            let reach = step.reach_lanes(path);
            top_square = top_square.max(path.vx * path.vx + path.vy * path.vy);
            bulk_reach = bulk_reach.max(reach.simd_le(limit).select(reach, zero));
        }
        Self {
            top_speed: top_square.reduce_max().sqrt(),
            bulk_reach: bulk_reach.reduce_max(),
            limit,
        }
    }
}
