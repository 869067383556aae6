//! Testing candidates sixteen at a time, and collecting the pairs that meet.
//!
//! Whether a test finds anything cannot be predicted, so no loop here branches on it. Runs to test
//! are queued as probes, what the tests find as marks, and marks then become pairs.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::sweep::Sweep;
use crate::solver::cpu::balls::{Path, Paths};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::MOST_PARTNERS;

/// Probes and marks are worked off when there are this many, while their balls are in cache. As
/// many again may be added between two checks.
const BACKLOG: usize = 128;

struct Queue<T> {
    items: [T; 2 * BACKLOG],
    len: usize,
}

impl<T: Copy + Default> Default for Queue<T> {
    fn default() -> Self {
        Self {
            items: [T::default(); 2 * BACKLOG],
            len: 0,
        }
    }
}

impl<T> Queue<T> {
    #[inline(always)]
    fn push_if(&mut self, item: T, wanted: bool) {
        self.items[self.len] = item;
        self.len += usize::from(wanted);
    }
}

/// A ball to test against a run of others.
#[derive(Clone, Copy, Default)]
struct Probe {
    ball: u32,
    /// It passes over this one, and itself.
    except: u32,
    start: u32,
    end: u32,
}

/// For each lane that is set, ball `other + lane` meets ball `ball + stride·lane`.
#[derive(Clone, Copy, Default)]
struct Mark {
    ball: u32,
    other: u32,
    lanes: u32,
    stride: u32,
}

#[derive(Default)]
pub struct Finds {
    probes: Queue<Probe>,
    marks: Queue<Mark>,
    pub pairs: Vec<[u32; 2]>,
}

impl Finds {
    pub fn make_room(&mut self, pairs: usize) {
        make_room(&mut self.pairs, pairs);
    }

    #[inline(always)]
    pub(super) fn probe(&mut self, [ball, except]: [u32; 2], run: Range<u32>) {
        let probe = Probe {
            ball,
            except,
            start: run.start,
            end: run.end,
        };
        self.probes.push_if(probe, run.start < run.end);
    }

    /// Notes that `ball + lane` meets `other + lane` in each of `lanes`.
    #[inline(always)]
    pub(super) fn mark_alongside(&mut self, ball: usize, other: usize, lanes: u32) {
        let mark = Mark {
            ball: ball as u32,
            other: other as u32,
            lanes,
            stride: 1,
        };
        self.marks.push_if(mark, lanes != 0);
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
            || self.test_probes(simd, paths.local(), *sweep),
        );
        // Each round takes one lane from every mark.
        while self.marks.len > 0 {
            for place in 0..std::mem::take(&mut self.marks.len) {
                let mut mark = self.marks.items[place];
                let lane = mark.lanes.trailing_zeros();
                self.pairs
                    .push([mark.ball + mark.stride * lane, mark.other + lane]);
                mark.lanes &= mark.lanes - 1;
                self.marks.push_if(mark, mark.lanes != 0);
            }
        }
    }

    #[inline(always)]
    fn test_probes<S: Simd>(&mut self, simd: S, paths: Paths, sweep: Sweep) {
        for probe in &self.probes.items[..self.probes.len] {
            let mark = Mark {
                ball: probe.ball,
                other: probe.start,
                lanes: probe.test(simd, &paths, &sweep, probe.start),
                stride: 0,
            };
            self.marks.push_if(mark, mark.lanes != 0);
            if probe.end - probe.start > LANES as u32 {
                probe.test_the_rest(simd, paths, sweep, &mut self.pairs);
            }
        }
        self.probes.len = 0;
    }
}

impl Probe {
    /// A bit for each ball from `start` on that this one meets.
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, paths: &Paths, sweep: &Sweep, start: u32) -> u32 {
        let lane_of = |ball: u32| 1 << ball.wrapping_sub(start).min(LANES as u32);
        let wanted = first_lanes((self.end - start) as usize);
        let own = Path::splat(simd, paths.one(self.ball as usize));
        let met = sweep.meets(own, paths.lanes(simd, start as usize));
        met & wanted & !(lane_of(self.ball) | lane_of(self.except))
    }

    #[inline(never)]
    fn test_the_rest<S: Simd>(
        self,
        simd: S,
        paths: Paths,
        sweep: Sweep,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let own = paths.one(self.ball as usize);
        simd.vectorize(
            #[inline(always)]
            || {
                let mut deep = 0;
                for start in (self.start..self.end).step_by(LANES).skip(1) {
                    for lane in set_lanes(self.test(simd, &paths, &sweep, start)) {
                        let other = start as usize + lane;
                        pairs.push([self.ball, other as u32]);
                        deep += usize::from(is_deep(own, paths.one(other), sweep.from));
                    }
                    if deep >= MOST_PARTNERS {
                        break;
                    }
                }
            },
        );
    }
}

fn is_deep(a: Path, b: Path, time: f32) -> bool {
    let x = b.x - a.x + (b.vx - a.vx) * time;
    let y = b.y - a.y + (b.vy - a.vy) * time;
    let distance = 0.9 * (a.radius + b.radius);
    2.0 * b.radius > a.radius && x * x + y * y < distance * distance
}
