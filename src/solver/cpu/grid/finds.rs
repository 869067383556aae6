//! Testing candidates side by side, and collecting the pairs that meet.
//!
//! Whether a test finds anything cannot be predicted, so no loop here branches on it. Runs to test
//! are queued as probes, what the tests find as marks, and marks then become pairs. Each stage is a
//! short loop of its own, so that the processor can overlap many turns of it.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, mask32x16, u32x16};

use super::sweep::Sweep;
use crate::solver::cpu::balls::{Path, Paths};
use crate::solver::cpu::lanes::{Floats, LANES, first_lanes, set_lanes};
use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::MOST_PARTNERS;

/// Probes and marks are worked off when there are this many, while their balls are in cache. As
/// many again may be added between two checks.
const BACKLOG: usize = 128;

/// The balls that a probe tests in a round. Cells are sized so that most runs are no longer.
const WINDOW: u32 = 8;

/// A probe with more balls than this left after a round tests them all at once.
const LONG_RUN: u32 = 24;

/// Items of four numbers, with an array for each number.
struct Queue {
    columns: [[u32; 2 * BACKLOG + LANES]; 4],
    len: usize,
}

impl Default for Queue {
    fn default() -> Self {
        Self {
            columns: [[0; _]; 4],
            len: 0,
        }
    }
}

impl Queue {
    #[inline(always)]
    fn push_if(&mut self, item: [u32; 4], wanted: bool) {
        let place = self.len;
        for (column, number) in self.columns.iter_mut().zip(item) {
            column[place] = number;
        }
        self.len = place + usize::from(wanted);
    }

    #[inline(always)]
    fn block<S: Simd>(&self, simd: S, first: usize) -> [u32x16<S>; 4] {
        let mut block = [u32x16::splat(simd, 0); 4];
        for (lanes, column) in block.iter_mut().zip(&self.columns) {
            *lanes = u32x16::from_slice(simd, &column[first..first + LANES]);
        }
        block
    }

    /// Overwrites a whole block past the end.
    #[inline(always)]
    fn push_lanes<S: Simd>(&mut self, block: [u32x16<S>; 4], wanted: mask32x16<S>) {
        let place = self.len;
        for (column, lanes) in self.columns.iter_mut().zip(block) {
            (lanes.compress(wanted)).store_slice(&mut column[place..place + LANES]);
        }
        self.len = place + wanted.to_bitmask().count_ones() as usize;
    }
}

#[derive(Default)]
pub struct Finds {
    /// `[ball, except, start, end]`: a ball to test against a run of others, but for itself and
    /// `except`.
    probes: Queue,
    /// `[ball, stride, other, lanes]`: for each lane that is set, ball `other + lane` meets ball
    /// `ball + stride·lane`.
    marks: Queue,
    pub pairs: Vec<[u32; 2]>,
}

impl Finds {
    pub fn make_room(&mut self, pairs: usize) {
        make_room(&mut self.pairs, pairs + LANES);
    }

    #[inline(always)]
    pub(super) fn probe(&mut self, [ball, except]: [u32; 2], run: Range<u32>) {
        (self.probes).push_if([ball, except, run.start, run.end], run.start < run.end);
    }

    /// Notes that `ball + lane` meets `other + lane` in each of `lanes`.
    #[inline(always)]
    pub(super) fn mark_alongside(&mut self, ball: usize, other: usize, lanes: u32) {
        (self.marks).push_if([ball as u32, 1, other as u32, lanes], lanes != 0);
    }

    #[inline(always)]
    pub(super) fn has_backlog(&self) -> bool {
        self.probes.len + self.marks.len >= BACKLOG
    }

    /// Brings `pairs` up to date.
    #[inline(never)]
    pub(super) fn settle<S: Simd>(&mut self, simd: S, paths: &Paths, sweep: &Sweep) {
        simd.vectorize(
            #[inline(always)]
            || {
                while self.probes.len + self.marks.len > 0 {
                    self.test_probes(simd, paths.local(), *sweep);
                    self.list_marks(simd);
                }
            },
        );
    }

    /// Tests the start of each probe's run, and leaves the rest for the next round.
    #[inline(always)]
    fn test_probes<S: Simd>(&mut self, simd: S, paths: Paths, sweep: Sweep) {
        let count = std::mem::take(&mut self.probes.len);
        let mut met = [0; 2 * BACKLOG];
        let [balls, _, starts, _] = &self.probes.columns;
        for (met, (&ball, &start)) in met[..count].iter_mut().zip(balls.iter().zip(starts)) {
            *met = test::<S, f32x8<S>>(simd, &paths, &sweep, ball, start);
        }

        let (zero, one) = (u32x16::splat(simd, 0), u32x16::splat(simd, 1));
        for first in (0..count).step_by(LANES) {
            let is_live = mask32x16::from_bitmask(simd, first_lanes(count - first).into());
            let [ball, except, start, end] = self.probes.block(simd, first);
            let wanted = (one << (end - start).min(WINDOW)) - 1;
            let unwanted = one << (ball - start).min(WINDOW) | one << (except - start).min(WINDOW);
            let lanes = u32x16::from_slice(simd, &met[first..first + LANES]) & wanted & !unwanted;
            (self.marks).push_lanes([ball, zero, start, lanes], lanes.simd_ne(0) & is_live);

            let start = start + WINDOW;
            let goes_on = start.simd_lt(end) & is_live;
            let is_long = (start + LONG_RUN).simd_lt(end) & is_live;
            for lane in set_lanes(is_long.to_bitmask() as u32) {
                let (seeker, run) = ([ball[lane], except[lane]], start[lane]..end[lane]);
                test_all(simd, (&paths, &sweep), seeker, run, &mut self.pairs);
            }
            (self.probes).push_lanes([ball, except, start, end], goes_on & !is_long);
        }
    }

    /// Each round takes one lane from every mark.
    #[inline(always)]
    fn list_marks<S: Simd>(&mut self, simd: S) {
        while self.marks.len > 0 {
            let count = std::mem::take(&mut self.marks.len);
            for first in (0..count).step_by(LANES) {
                let [ball, stride, other, lanes] = self.marks.block(simd, first);
                let rest = lanes & (lanes - 1);
                // The exponent of a power of two is the number of its bit.
                let lowest: f32x16<S> = (lanes ^ rest).cast_signed().to_float();
                let lane = (lowest.to_bits() >> 23) - 127;
                let (early, late) = (ball + stride * lane).interleave(other + lane);
                let pairs = [early.to_array(), late.to_array()];
                let end = self.pairs.len() + LANES.min(count - first);
                self.pairs
                    .extend_from_slice(pairs.as_flattened().as_chunks().0);
                self.pairs.truncate(end);
                let is_live = mask32x16::from_bitmask(simd, first_lanes(count - first).into());
                (self.marks).push_lanes([ball, stride, other, rest], rest.simd_ne(0) & is_live);
            }
        }
    }
}

/// A bit for each ball from `start` on that `ball` meets.
#[inline(always)]
fn test<S: Simd, V: Floats<S>>(
    simd: S,
    paths: &Paths,
    sweep: &Sweep,
    ball: u32,
    start: u32,
) -> u32 {
    let own = Path::<V>::splat(simd, paths.one(ball as usize));
    sweep.meets(own, paths.window(simd, start as usize))
}

#[inline(never)]
fn test_all<S: Simd>(
    simd: S,
    (paths, sweep): (&Paths, &Sweep),
    [ball, except]: [u32; 2],
    run: Range<u32>,
    pairs: &mut Vec<[u32; 2]>,
) {
    let own = paths.one(ball as usize);
    simd.vectorize(
        #[inline(always)]
        || {
            let mut deep = 0;
            for start in run.clone().step_by(LANES) {
                let met = test::<S, f32x16<S>>(simd, paths, sweep, ball, start);
                for lane in set_lanes(met & first_lanes((run.end - start) as usize)) {
                    let other = start + lane as u32;
                    if other != ball && other != except {
                        pairs.push([ball, other]);
                        deep += usize::from(is_deep(own, paths.one(other as usize), sweep.from));
                    }
                }
                if deep >= MOST_PARTNERS {
                    break;
                }
            }
        },
    );
}

fn is_deep(a: Path, b: Path, time: f32) -> bool {
    let x = b.x - a.x + (b.vx - a.vx) * time;
    let y = b.y - a.y + (b.vy - a.vy) * time;
    let distance = 0.9 * (a.radius + b.radius);
    2.0 * b.radius > a.radius && x * x + y * y < distance * distance
}
