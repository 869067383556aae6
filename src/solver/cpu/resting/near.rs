//! Which of sixteen near pairs rest, which are sunken, and when the others meet.

use std::array::from_fn;

use crate::solver::cpu::balls::{Path, Paths};
use crate::solver::cpu::lanes::{LANES, first_lanes};
use crate::solver::cpu::plan::Step;
use crate::solver::tuning::{MOST_SLIDE, SKIN};

pub struct NearPairs {
    /// A bit for each pair that is a resting contact.
    pub resting: u32,
    /// A bit for each that overlaps by more than is tolerated.
    pub sunken: u32,
    pub margin: Margin,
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
    pub fn judge(pairs: &[[u32; 2]], paths: Paths, all_tags: &[u32], step: &Step) -> Self {
        let mut sides = [Path::ZEROS; 2];
        let mut tags = [[0; LANES]; 2];
        for (lane, pair) in (0..LANES).zip(pairs) {
            for side in 0..2 {
                sides[side].set(lane, paths.one(pair[side] as usize));
                tags[side][lane] = all_tags[pair[side] as usize];
            }
        }

        let [a, b] = &sides;
        let (mut resting, mut sunken) = (0, 0);
        let (mut times, mut leeways) = ([0; LANES], [0; LANES]);
        let slide = MOST_SLIDE / step.duration;
        for lane in 0..LANES {
            let (x, y) = (b.x[lane] - a.x[lane], b.y[lane] - a.y[lane]);
            let (vx, vy) = (b.vx[lane] - a.vx[lane], b.vy[lane] - a.vy[lane]);
            let radii = [a.radius[lane], b.radius[lane]];
            let (apart, distance) = ((x * x + y * y).sqrt(), radii[0] + radii[1]);
            let (gap, scale) = (apart - distance, 1.0 / apart.max(f32::MIN_POSITIVE));
            let approach = -(x * vx + y * vy) * scale;
            let keeps_normal = (gap < 0.0) | (vx * vx + vy * vy < (slide * distance).powi(2));
            let tags = from_fn(|side| tags[side][lane]);
            let downward = (x * step.down.x + y * step.down.y) * scale;
            let is_slow = (step.rest).rests(tags, approach, downward, radii[0].min(radii[1]));
            let rests = is_slow & keeps_normal;
            resting |= u32::from(rests) << lane;
            sunken |= u32::from(-gap > step.springs.tolerated * distance) << lane;
            let meets = !rests & (approach > 0.0);
            let time = if meets { gap / approach } else { f32::INFINITY };
            // The bits of positive numbers order as they do, and a minimum of integers vectorises.
            times[lane] = time.max(0.0).to_bits();
            leeways[lane] = if meets { gap / distance } else { SKIN }.max(0.0).to_bits();
        }
        let least = |bits: [u32; LANES]| f32::from_bits(bits.into_iter().fold(u32::MAX, u32::min));
        Self {
            resting: resting & first_lanes(pairs.len()),
            sunken,
            margin: Margin {
                time: least(times),
                leeway: least(leeways),
            },
        }
    }
}
