//! Which near pairs rest, which are sunken, and when the others meet.

use std::array::from_fn;

use fearless_simd::prelude::*;

use super::memory::is_reversed;
use super::pairs::Pairs;
use super::records::Record;
use crate::solver::cpu::lanes::{LANES, sides_of};
use crate::solver::cpu::plan::Step;
use crate::solver::tuning::{MOST_SLIDE, SKIN};

/// The balls that the pairs' indices are for.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub motions: &'a [Record],
    pub radii: &'a [f32],
    pub tags: &'a [u32],
}

pub struct NearPairs {
    /// A bit for each pair that is a resting contact.
    pub resting: u32,
    /// A bit for each that overlaps by more than is tolerated.
    pub sunken: u32,
    /// A bit for each whose second ball owns the contact.
    pub reversed: u32,
}

/// How far the near pairs that are left to the impacts are from meeting.
#[derive(Clone, Copy, Default)]
pub struct Margin {
    /// In ticks, at their present speeds.
    pub time: f32,
    /// In its own radii: how far each ball may move before any pair can touch.
    pub leeway: f32,
}

impl Margin {
    /// With no such pair. Balls that move further than the skin may meet pairs that were not near.
    pub const WIDEST: Self = Self {
        time: f32::INFINITY,
        leeway: SKIN,
    };

    /// Of a near pair that does not rest.
    pub fn of(pair: [u32; 2], balls: Candidates) -> Self {
        let [a, b] = pair.map(|ball| ball as usize);
        let [vx, vy, x, y] = from_fn(|field| balls.motions[b][field] - balls.motions[a][field]);
        let (apart, distance) = ((x * x + y * y).sqrt(), balls.radii[a] + balls.radii[b]);
        let approach = -(x * vx + y * vy) / apart.max(f32::MIN_POSITIVE);
        if approach <= 0.0 {
            return Self::WIDEST;
        }
        let gap = (apart - distance).max(0.0);
        Self {
            time: gap / approach,
            leeway: gap / distance,
        }
    }

    #[inline(always)]
    pub fn least(self, other: Self) -> Self {
        Self {
            time: self.time.min(other.time),
            leeway: self.leeway.min(other.leeway),
        }
    }
}

impl NearPairs {
    /// The pairs are gathered first and then judged without a branch, which the compiler turns into
    /// vector instructions. So the law of rest needs no second copy for lanes.
    #[inline(always)]
    pub fn judge<S: Simd>(
        simd: S,
        pairs: &[[u32; 2]; LANES],
        balls: Candidates,
        step: &Step,
    ) -> Self {
        let mut relative = [[0.0; LANES]; 4];
        let sides = sides_of(simd, pairs);
        let (firsts, seconds) = (sides[0].to_array(), sides[1].to_array());
        Pairs::of(pairs).relative(simd, balls.motions, &mut relative);
        let (mut tags, mut radii) = ([[0; LANES]; 2], [[balls.radii[0]; LANES]; 2]);
        for (lane, &[a, b]) in pairs.iter().enumerate() {
            (tags[0][lane], tags[1][lane]) = (balls.tags[a as usize], balls.tags[b as usize]);
        }
        if !step.all_alike {
            for (lane, &[a, b]) in pairs.iter().enumerate() {
                (radii[0][lane], radii[1][lane]) =
                    (balls.radii[a as usize], balls.radii[b as usize]);
            }
        }

        let (mut resting, mut sunken, mut reversed) = (0, 0, 0);
        let slide = MOST_SLIDE / step.duration;
        for lane in 0..LANES {
            let (vx, vy) = (relative[0][lane], relative[1][lane]);
            let (x, y) = (relative[2][lane], relative[3][lane]);
            let radii = [radii[0][lane], radii[1][lane]];
            let (apart, distance) = ((x * x + y * y).sqrt(), radii[0] + radii[1]);
            let (gap, scale) = (apart - distance, 1.0 / apart.max(f32::MIN_POSITIVE));
            let approach = -(x * vx + y * vy) * scale;
            let keeps_normal = (gap < 0.0) | (vx * vx + vy * vy < (slide * distance).powi(2));
            let tags = [tags[0][lane], tags[1][lane]];
            let downward = (x * step.down.x + y * step.down.y) * scale;
            let is_slow = (step.rest).rests(tags, approach, downward, radii[0].min(radii[1]));
            let rests = is_slow & keeps_normal;
            resting |= u32::from(rests) << lane;
            sunken |= u32::from(-gap > step.springs.tolerated * distance) << lane;
            reversed |= u32::from(is_reversed(radii, [firsts[lane], seconds[lane]])) << lane;
        }
        Self {
            resting,
            sunken,
            reversed,
        }
    }
}
