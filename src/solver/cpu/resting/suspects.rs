//! Where a strip's first impacts can be, once its contacts have pushed.
//!
//! The list was made from every pair whose paths came within the skin. So two balls can meet only
//! if they were such a pair, or if contacts have moved one of them off its path by more than that.
//! This spares the impacts a second search of the whole strip.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::batch::loaded;
use super::group::Group;
use super::records::Record;
use crate::solver::cpu::balls::Paths;
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::cpu::plan::Step;
use crate::solver::tuning::SKIN;

/// Indices count from the strip's first ball.
#[derive(Clone, Default)]
pub struct Suspects {
    pub pairs: Vec<[u32; 2]>,
    /// The balls that have left their paths, and may meet any other.
    pub deflected: Vec<u32>,
}

impl Group {
    /// Notes the balls that were deflected, by the `motions` with which they began the step.
    #[inline(always)]
    pub(super) fn find_deflected(&mut self, ends: Paths, motions: &[Record], step: &Step) {
        let dt = step.duration;
        let fall = 0.5 * step.gravity * dt * dt;
        for (first, block) in (0..).step_by(LANES).zip(motions.chunks(LANES)) {
            let ends = ends.padded_block(first);
            let mut starts = [Record::default(); LANES];
            starts[..block.len()].copy_from_slice(block);
            let mut deflected = 0;
            for (lane, [vx, vy, x, y]) in starts.into_iter().enumerate() {
                let end = ends.get(lane);
                let (moved_x, moved_y) = (end.x - x, end.y - y);
                // Impacts trace a path back from its end, so both of its ends may be off.
                let late = [moved_x - vx * dt - fall.x, moved_y - vy * dt - fall.y];
                let early = [
                    moved_x - end.vx * dt + fall.x,
                    moved_y - end.vy * dt + fall.y,
                ];
                let skin = SKIN * end.radius;
                let is_off = |[x, y]: [f32; 2]| x * x + y * y > skin * skin;
                deflected |= u32::from(is_off(late) | is_off(early)) << lane;
            }
            let lanes = set_lanes(deflected & first_lanes(block.len()));
            (self.suspects.deflected).extend(lanes.map(|lane| (first + lane) as u32));
        }
    }

    /// Adds the contacts that still close fast enough for an impact, by their `motions` at the end
    /// of the step. An impulse above `loading` has made both its balls `LOADED`.
    #[inline(always)]
    pub(super) fn find_closing<S: Simd>(
        &mut self,
        simd: S,
        motions: &[Record],
        loading: f32,
        step: &Step,
    ) {
        let (dt, stride) = (step.duration, self.build_stride());
        let mut relative = [[0.0; LANES]; 4];
        for (place, batch) in self.batches.iter().enumerate() {
            batch.pairs.relative(simd, motions, &mut relative);
            let [vx, vy, x, y] = loaded(simd, &relative);
            let (x, y) = (x - vx * dt, y - vy * dt);
            let apart = (x * x + y * y).sqrt();
            // On straight paths an approach only slows, and a support changes it by at most g·dt.
            let approach = -(x * vx + y * vy) / apart;
            let gap = apart - f32x16::load_array(simd, self.builds[place * stride].distance);
            let bears = f32x16::load_array(simd, batch.impulse).simd_gt(loading);
            let rest_speed = bears.select(
                f32x16::splat(simd, step.loaded_rest_speed),
                f32x16::splat(simd, step.least_rest_speed),
            );
            let closes = (approach + step.pull * dt).simd_gt(rest_speed)
                & gap.simd_le(approach * dt)
                & approach.simd_gt(0.0);
            let lanes = set_lanes(closes.to_bitmask() as u32);
            let pairs = lanes.map(|lane| batch.pairs.get(lane).map(|ball| ball as u32));
            self.suspects.pairs.extend(pairs);
        }
    }
}
