//! From the pairs that a search found to their times of impact.
//!
//! Whether a pair meets cannot be predicted. So a block of pairs is gathered first and then judged
//! without a branch, which the compiler turns into vector instructions.

use fearless_simd::prelude::*;

use super::pair::Pair;
use super::queue::{Event, Target};
use super::replay::Replay;
use crate::solver::cpu::balls::Path;
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::tag::LOADED;
use crate::solver::tuning::OVERLAPPED_RATION;

/// Fewer pairs than this are quicker one by one.
const LEAST_BLOCK: usize = 3;

impl<S: Simd> Replay<'_, '_, S> {
    /// Queues the impacts among the pairs found, from the later of each pair's last bounces.
    #[inline(never)]
    pub(super) fn foresee_pairs(&mut self, part_overlapped: bool) {
        let mut pairs = std::mem::take(&mut self.scratch.finds.pairs);
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                for block in pairs.chunks(LANES) {
                    if block.len() >= LEAST_BLOCK {
                        self.foresee_block::<LANES>(block, part_overlapped);
                    } else {
                        for pair in block.chunks(1) {
                            self.foresee_block::<1>(pair, part_overlapped);
                        }
                    }
                }
            },
        );
        pairs.clear();
        self.scratch.finds.pairs = pairs;
    }

    #[inline(always)]
    fn foresee_block<const N: usize>(&mut self, pairs: &[[u32; 2]], part_overlapped: bool) {
        let (step, paths) = (self.step, self.run.paths());
        let histories = &self.scratch.histories[..paths.len()];
        let mut sides = [Path::<[f32; N]>::ZEROS; 2];
        let (mut bounces, mut last_bounces) = ([[0; N]; 2], [[0.0; N]; 2]);
        for (lane, pair) in (0..N).zip(pairs) {
            for side in 0..2 {
                let ball = pair[side] as usize;
                sides[side].set(lane, paths.one(ball));
                bounces[side][lane] = histories[ball].bounces;
                last_bounces[side][lane] = histories[ball].last_bounce;
            }
        }
        if !self.run.checkpoint.is_empty() {
            // An earlier task may have bounced a ball off an obstacle, and its path runs back
            // through that.
            for (lane, pair) in (0..N).zip(pairs) {
                for side in 0..2 {
                    let safe = self.run.checkpoint[pair[side] as usize];
                    let since = &mut last_bounces[side][lane];
                    *since = since.min(step.duration - safe.time);
                }
            }
        }

        let (mut meeting, mut overlapped, mut spent) = (0, 0, 0);
        let mut times = [0.0; N];
        for lane in 0..N {
            let pair = Pair::new(sides[0].get(lane), sides[1].get(lane));
            let left = least(
                least(last_bounces[0][lane], last_bounces[1][lane]),
                step.duration,
            );
            let overlaps = pair.overlaps(left);
            let (meets, time) = pair.meeting(left);
            let ration = if overlaps {
                OVERLAPPED_RATION
            } else {
                self.ration
            };
            times[lane] = time;
            meeting |= u32::from(meets) << lane;
            overlapped |= u32::from(overlaps) << lane;
            spent |= u32::from(bounces[0][lane].min(bounces[1][lane]) >= ration) << lane;
        }
        meeting &= first_lanes(pairs.len());
        if step.may_rest && meeting != 0 {
            let mut tags = [[0; N]; 2];
            for (lane, &[a, b]) in (0..N).zip(pairs) {
                (tags[0][lane], tags[1][lane]) =
                    (self.run.tag[a as usize], self.run.tag[b as usize]);
            }
            let mut impacts = 0;
            for lane in 0..N {
                let pair = Pair::new(sides[0].get(lane), sides[1].get(lane));
                let is_impact = pair.is_impact(times[lane], [tags[0][lane], tags[1][lane]], step);
                impacts |= u32::from(is_impact) << lane;
            }
            meeting &= impacts;
        }

        if part_overlapped {
            let lanes = set_lanes(overlapped & first_lanes(pairs.len()));
            self.scratch
                .overlapped
                .extend(lanes.map(|lane| pairs[lane]));
        }
        if step.rest.settles() {
            // Impacts without end are an inelastic collapse, which ends in resting contact.
            for ball in set_lanes(meeting & spent).flat_map(|lane| pairs[lane]) {
                self.run.tag[ball as usize] |= LOADED;
            }
        }
        for lane in set_lanes(meeting & !spent) {
            let (lane, [ball, other]) = (lane % N, pairs[lane]);
            self.scratch.queue.push(Event {
                left: times[lane],
                ball,
                target: Target::Ball(other).packed(),
                bounces: bounces[0][lane] + bounces[1][lane],
            });
        }
    }
}

/// One instruction, where `f32::min` takes three for the sake of NaN.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
