//! From the pairs that a search found to their times of impact.
//!
//! Whether a pair meets cannot be predicted. So a block of pairs is gathered first and then judged
//! without a branch, which the compiler turns into vector instructions. Each stage is done for a
//! wave of blocks in turn, so that their square roots and divisions overlap.

use fearless_simd::prelude::*;

use super::pair::Pair;
use super::queue::{Event, Target};
use super::replay::Replay;
use crate::solver::cpu::balls::Path;
use crate::solver::cpu::lanes::{LANES, first_lanes, set_bits, set_lanes};
use crate::solver::tag::LOADED;
use crate::solver::tuning::{OVERLAPPED_RATION, WAVE};

/// Fewer pairs than this are quicker one by one.
const LEAST_BLOCK: usize = 3;
const _: () = assert!(WAVE * LANES <= u64::BITS as usize);

/// `N` pairs, with an array for each side.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Block<const N: usize> {
    sides: [Path<[f32; N]>; 2],
    bounces: [[u32; N]; 2],
    last_bounces: [[f32; N]; 2],
    /// The time left at each meeting.
    times: [f32; N],
    /// A bit for each pair.
    meeting: u32,
}

impl<const N: usize> Default for Block<N> {
    fn default() -> Self {
        Self {
            sides: [Path::ZEROS; 2],
            bounces: [[0; N]; 2],
            last_bounces: [[0.0; N]; 2],
            times: [0.0; N],
            meeting: 0,
        }
    }
}

impl<S: Simd> Replay<'_, '_, S> {
    /// Queues the impacts among the pairs found, from the later of each pair's last bounces.
    #[inline(never)]
    pub(super) fn foresee_pairs(&mut self, part_overlapped: bool) {
        let mut pairs = std::mem::take(&mut self.scratch.finds.pairs);
        let mut blocks = std::mem::take(&mut self.scratch.blocks);
        blocks.resize(WAVE, Block::default());
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || {
                if pairs.len() < LEAST_BLOCK {
                    return self.foresee_waves::<1>(
                        &pairs,
                        &mut [Block::default()],
                        part_overlapped,
                    );
                }
                self.foresee_waves::<LANES>(&pairs, &mut blocks, part_overlapped);
            },
        );
        self.scratch.blocks = blocks;
        pairs.clear();
        self.scratch.finds.pairs = pairs;
    }

    #[inline(always)]
    fn foresee_waves<const N: usize>(
        &mut self,
        pairs: &[[u32; 2]],
        blocks: &mut [Block<N>],
        part_overlapped: bool,
    ) {
        for wave in pairs.chunks(N * blocks.len()) {
            for (pairs, block) in wave.chunks(N).zip(&mut *blocks) {
                self.gather(pairs, block);
            }
            for (pairs, block) in wave.chunks(N).zip(&mut *blocks) {
                self.judge(pairs, block, part_overlapped);
            }
            let masks = blocks.iter().zip(wave.chunks(N)).zip((0..).step_by(N));
            let meeting = masks.fold(0, |all, ((block, _), first)| {
                all | u64::from(block.meeting) << first
            });
            let events = set_bits(meeting).map(|place| {
                let (block, lane, [ball, other]) = (&blocks[place / N], place % N, wave[place]);
                Event {
                    left: block.times[lane],
                    ball,
                    target: Target::Ball(other).packed(),
                    bounces: block.bounces[0][lane] + block.bounces[1][lane],
                }
            });
            self.scratch.queue.extend(events);
        }
    }

    #[inline(always)]
    fn gather<const N: usize>(&self, pairs: &[[u32; 2]], block: &mut Block<N>) {
        let (step, paths) = (self.step, self.run.paths());
        let histories = &self.scratch.histories[..paths.len()];
        let Block {
            sides,
            bounces,
            last_bounces,
            ..
        } = block;
        for (lane, pair) in (0..N).zip(pairs) {
            for side in 0..2 {
                let ball = pair[side] as usize;
                paths.copy_to(ball, &mut sides[side], lane);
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
    }

    #[inline(always)]
    fn judge<const N: usize>(
        &mut self,
        pairs: &[[u32; 2]],
        block: &mut Block<N>,
        part_overlapped: bool,
    ) {
        let Block {
            sides,
            bounces,
            last_bounces,
            times,
            ..
        } = block;
        let step = self.step;
        let (mut meeting, mut overlapped, mut spent) = (0, 0, 0);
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
        block.meeting = meeting & !spent;
    }
}

/// One instruction, where `f32::min` takes three for the sake of NaN.
#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
