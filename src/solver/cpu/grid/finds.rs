//! Testing candidates side by side, and collecting the pairs that meet.
//!
//! Whether a test finds anything cannot be predicted, so no loop here branches on it. Cells to look
//! in are queued as probes, what the tests find as marks, and marks then become pairs. Each stage is
//! a short loop of its own, so that the processor can overlap many turns of it.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};

use super::search::Search;
use super::sketch::Sketch;
use super::sweep::Sweep;
use crate::solver::cpu::balls::{Path, Paths};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::MOST_PARTNERS;

/// Probes and marks are worked off when there are this many, while their balls are in cache.
const BACKLOG: usize = 128;
/// Between two checks a few blocks may be added, and each overwrites a whole block past the end.
const CAPACITY: usize = BACKLOG + 4 * LANES;

/// Items of `N` numbers, with an array for each number.
pub(super) struct Queue<const N: usize> {
    columns: [[u32; CAPACITY]; N],
    len: usize,
}

impl<const N: usize> Default for Queue<N> {
    fn default() -> Self {
        Self {
            columns: [[0; _]; N],
            len: 0,
        }
    }
}

impl<const N: usize> Queue<N> {
    #[inline(always)]
    pub fn push_lanes<S: Simd>(&mut self, block: [u32x16<S>; N], wanted: mask32x16<S>) {
        let place = self.len;
        for (column, lanes) in self.columns.iter_mut().zip(block) {
            (lanes.compress(wanted)).store_slice(&mut column[place..place + LANES]);
        }
        self.len = place + wanted.to_bitmask().count_ones() as usize;
    }

    /// The items from `first` on, and which lanes of them are below `count`.
    #[inline(always)]
    fn block<S: Simd>(
        &self,
        simd: S,
        first: usize,
        count: usize,
    ) -> ([u32x16<S>; N], mask32x16<S>) {
        let mut block = [u32x16::splat(simd, 0); N];
        for (lanes, column) in block.iter_mut().zip(&self.columns) {
            *lanes = u32x16::from_slice(simd, &column[first..first + LANES]);
        }
        let is_live = mask32x16::from_bitmask(simd, first_lanes(count - first).into());
        (block, is_live)
    }
}

/// Which of the balls in its cells a probe is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Among {
    All,
    /// Those with a higher index than its own, so that each pair is found once.
    Later,
}

#[derive(Default)]
pub struct Finds {
    pub(super) sketch: Sketch,
    /// `[ball, except, first, end]`: a ball to test against those in a run of cells, but for itself
    /// and `except`. The second queue's are tested in the sketch.
    pub(super) probes: [Queue<4>; 2],
    /// `[ball, other, lanes]`: for each bit that is set, the ball meets `other` plus its number.
    pub(super) marks: Queue<3>,
    /// For each probe, a bit for each ball of its first block that it meets.
    met: Column,
    pub pairs: Vec<[u32; 2]>,
}

struct Column([u32; CAPACITY]);

impl Default for Column {
    fn default() -> Self {
        Self([0; _])
    }
}

impl Finds {
    pub fn make_room(&mut self, balls: usize, pairs: usize) {
        self.sketch.make_room(balls);
        make_room(&mut self.pairs, pairs + LANES);
    }

    #[inline(always)]
    pub(super) fn has_backlog(&self) -> bool {
        self.probes[0].len + self.probes[1].len + self.marks.len >= BACKLOG
    }

    /// Brings `pairs` up to date.
    #[inline(never)]
    pub(super) fn settle<S: Simd>(&mut self, search: &Search<S>, among: Among) {
        search.simd.vectorize(
            #[inline(always)]
            || {
                for is_sketched in [false, true] {
                    if self.probes[usize::from(is_sketched)].len > 0 {
                        self.test_probes(search, among, is_sketched);
                    }
                }
                self.list_marks(search.simd);
            },
        );
    }

    #[inline(always)]
    fn test_probes<S: Simd>(&mut self, search: &Search<S>, among: Among, is_sketched: bool) {
        let Search {
            simd, cells, sweep, ..
        } = *search;
        let (paths, probes) = (
            search.paths.local(),
            &mut self.probes[usize::from(is_sketched)],
        );
        let count = std::mem::take(&mut probes.len);
        let [balls, _, starts, ends] = &mut probes.columns;
        let (first, later) = (paths.first as u32, u32::from(among == Among::Later));
        for ((&ball, start), end) in balls[..count].iter().zip(&mut *starts).zip(ends) {
            *start = (cells.start(*start) - first).max((ball + 1) * later);
            *end = cells.start(*end) - first;
        }

        let tests = (self.met.0[..count].iter_mut()).zip(balls.iter().zip(&*starts));
        if is_sketched {
            let (strokes, test) = (self.sketch.strokes(), self.sketch.scale.test(&sweep));
            for (met, (&ball, &start)) in tests {
                let meets = test.meets(strokes.splat(simd, ball), strokes.lanes(simd, start));
                *met = meets.to_bitmask() as u32;
            }
        } else {
            for (met, (&ball, &start)) in tests {
                let own = Path::splat(simd, paths.one(ball as usize));
                *met = sweep.meets(own, paths.lanes(simd, start as usize));
            }
        }

        let (one, width) = (u32x16::splat(simd, 1), LANES as u32);
        for first in (0..count).step_by(LANES) {
            let ([ball, except, start, end], is_live) = probes.block(simd, first, count);
            let wanted = (one << (end.max(start) - start).min(width)) - 1;
            let unwanted = one << (ball - start).min(width) | one << (except - start).min(width);
            let met = u32x16::from_slice(simd, &self.met.0[first..first + LANES]);
            let lanes = met & wanted & !unwanted;
            (self.marks).push_lanes([ball, start, lanes], lanes.simd_ne(0) & is_live);

            let goes_on = (start + width).simd_lt(end) & is_live;
            for place in set_lanes(goes_on.to_bitmask() as u32).map(|lane| first + lane) {
                let [ball, except, start, end] = probes.columns.each_ref().map(|it| it[place]);
                let run = start + width..end;
                test_all(simd, (&paths, &sweep), [ball, except], run, &mut self.pairs);
            }
        }
    }

    /// Each round takes one bit from every mark.
    #[inline(always)]
    fn list_marks<S: Simd>(&mut self, simd: S) {
        while self.marks.len > 0 {
            let count = std::mem::take(&mut self.marks.len);
            for first in (0..count).step_by(LANES) {
                let ([ball, other, lanes], is_live) = self.marks.block(simd, first, count);
                let rest = lanes & (lanes - 1);
                // The exponent of a power of two is the number of its bit.
                let lowest: f32x16<S> = (lanes ^ rest).cast_signed().to_float();
                let (early, late) = ball.interleave(other + ((lowest.to_bits() >> 23) - 127));
                let pairs = [early.to_array(), late.to_array()];
                let end = self.pairs.len() + LANES.min(count - first);
                self.pairs
                    .extend_from_slice(pairs.as_flattened().as_chunks().0);
                self.pairs.truncate(end);
                (self.marks).push_lanes([ball, other, rest], rest.simd_ne(0) & is_live);
            }
        }
    }
}

/// Tests a ball against a run of any length.
#[inline(never)]
pub(super) fn test_all<S: Simd>(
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
                let met = sweep.meets(Path::splat(simd, own), paths.lanes(simd, start as usize));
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
