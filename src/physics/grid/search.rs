//! Finding the pairs whose paths meet during a step, eight candidates at a time.
//!
//! Gravity accelerates all balls alike, so relative to each other they move in straight lines.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};

use super::table::{Cells, RowCells};
use crate::physics::balls::{Path, Paths};
use crate::physics::lanes::{LANES, first_lanes, set_lanes};
use crate::physics::plan::Step;

/// A ball's search of a run stops after this many partners of its own size that it deeply
/// overlaps. Only a heap on one point has so many, and all its pairs would take quadratic time.
const MOST_PARTNERS: u32 = 32;

/// The stretch of time to search, relative to the moment that the positions are for.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub from: f32,
    pub to: f32,
    /// How long after the start of the step that moment is.
    elapsed: f32,
    gravity: f32,
    /// The factor on radii.
    growth: f32,
    /// Pairs are passed over unless their relative speed squared is above this.
    least_speed_squared: f32,
}

impl Sweep {
    /// For positions at the start of the step: pairs that will come within the skin.
    pub fn ahead(step: &Step) -> Self {
        Self {
            from: 0.0,
            to: step.duration,
            elapsed: 0.0,
            gravity: step.gravity,
            growth: step.growth(),
            least_speed_squared: -1.0,
        }
    }

    /// For positions at the end of the step: pairs that touched, unless they are resting.
    pub fn behind(step: &Step) -> Self {
        Self {
            from: -step.duration,
            to: 0.0,
            elapsed: step.duration,
            gravity: step.gravity,
            growth: 1.0,
            least_speed_squared: if step.may_rest {
                step.rest_speed * step.rest_speed
            } else {
                -1.0
            },
        }
    }

    /// Left, top, right and bottom of all that a ball covers, as the grid sees it: without gravity.
    #[inline(always)]
    pub fn bounds(&self, path: Path) -> [f32; 4] {
        let vy = path.vy - self.gravity * self.elapsed;
        let y = path.y - 0.5 * self.gravity * self.elapsed * self.elapsed;
        let middle = 0.5 * (self.from + self.to);
        let half = 0.5 * (self.to - self.from);
        let radius = path.radius * self.growth;
        let (x, half_width) = (path.x + path.vx * middle, radius + path.vx.abs() * half);
        let (y, half_height) = (y + vy * middle, radius + vy.abs() * half);
        [
            x - half_width,
            y - half_height,
            x + half_width,
            y + half_height,
        ]
    }

    /// A bit for each of `others` that `path` meets.
    #[inline(always)]
    fn meets<S: Simd>(&self, path: Path, others: Path<f32x8<S>>) -> u32 {
        let (x, y) = (others.x - path.x, others.y - path.y);
        let (vx, vy) = (others.vx - path.vx, others.vy - path.vy);
        let speed_squared = vx * vx + vy * vy;
        // How long ago the two were nearest. The tiny term keeps 0/0 out.
        let ago = (x * vx + y * vy) / (speed_squared + 1e-30);
        let ago = ago.max(-self.to).min(-self.from);
        let (x, y) = (x - vx * ago, y - vy * ago);
        let distance = (others.radius + path.radius) * self.growth;
        let meets = (x * x + y * y).simd_le(distance * distance)
            & speed_squared.simd_gt(self.least_speed_squared);
        meets.to_bitmask() as u32
    }
}

/// Indices count from the first of `paths`, which must cover the rows of `cells`.
#[derive(Clone, Copy)]
pub struct Search<'a, S> {
    pub simd: S,
    pub cells: Cells<'a>,
    pub paths: Paths<'a>,
    pub sweep: Sweep,
}

impl<S: Simd> Search<'_, S> {
    /// Adds each pair of the bulk once.
    #[inline(always)]
    pub fn bulk_pairs(&self, pairs: &mut Vec<[u32; 2]>) {
        let rows = self.cells.rows_on(&self.cells.levels[0]);
        for row in rows.clone() {
            self.row_pairs(row, true, row + 1 < rows.end, pairs);
        }
    }

    /// Adds the pairs with one ball in `row` and the other in the next.
    #[inline(always)]
    pub fn seam_pairs(&self, row: usize, pairs: &mut Vec<[u32; 2]>) {
        self.row_pairs(row, false, true, pairs);
    }

    /// Adds each pair with one of `outliers` in it once.
    #[inline(always)]
    pub fn outlier_pairs(&self, outliers: Range<usize>, pairs: &mut Vec<[u32; 2]>) {
        for outlier in outliers.clone() {
            let first = pairs.len();
            self.partners([outlier], pairs);
            let mut kept = first;
            for place in first..pairs.len() {
                pairs[kept] = pairs[place];
                kept +=
                    usize::from(!(outliers.start..outlier).contains(&(pairs[place][1] as usize)));
            }
            pairs.truncate(kept);
        }
    }

    #[inline(always)]
    fn row_pairs(&self, row: usize, within: bool, below: bool, pairs: &mut Vec<[u32; 2]>) {
        let own = self.cells.row(row, self.paths.first);
        let next = self.cells.row(row + usize::from(below), self.paths.first);
        let balls = own.balls();
        for start in balls.clone().step_by(LANES) {
            let [lefts, rights] = self.columns_near(start).map(|columns| columns.to_array());
            for (lane, index) in (start..balls.end.min(start + LANES)).enumerate() {
                let (left, right) = (lefts[lane] as usize, rights[lane] as usize);
                if within {
                    self.search_row([index], own, left, right, index + 1, pairs);
                }
                if below {
                    self.search_row([index], next, left, right, 0, pairs);
                }
            }
        }
    }

    /// The first and last columns of the bulk that hold what eight balls can meet.
    #[inline(always)]
    fn columns_near(&self, start: usize) -> [i32x8<S>; 2] {
        let (sweep, bulk) = (&self.sweep, &self.cells.levels[0]);
        let path = self.paths.lanes(self.simd, start);
        let x = path.x + path.vx * (0.5 * (sweep.from + sweep.to));
        let travel = path.vx.abs() * (0.5 * (sweep.to - sweep.from));
        let half_width = path.radius * sweep.growth + travel + bulk.reach;
        [
            bulk.columns.at_lanes(x - half_width),
            bulk.columns.at_lanes(x + half_width),
        ]
    }

    /// Adds a pair, with that ball first, for all that each of `balls` meets on any level, other
    /// than each other. Balls that are close share the work.
    #[inline(always)]
    pub fn partners<const N: usize>(&self, balls: [usize; N], pairs: &mut Vec<[u32; 2]>) {
        let [mut left, mut top, mut right, mut bottom] =
            self.sweep.bounds(self.paths.one(balls[0]));
        for &ball in &balls[1..] {
            let bounds = self.sweep.bounds(self.paths.one(ball));
            (left, top) = (left.min(bounds[0]), top.min(bounds[1]));
            (right, bottom) = (right.max(bounds[2]), bottom.max(bounds[3]));
        }
        for level in self.cells.levels {
            let here = self.cells.rows_on(level);
            let first = level.first_row + level.rows.at(top - level.reach);
            let last = level.first_row + level.rows.at(bottom + level.reach);
            let left = level.columns.at(left - level.reach);
            let right = level.columns.at(right + level.reach);
            for row in first.max(here.start)..(last + 1).min(here.end) {
                let row = self.cells.row(row, self.paths.first);
                self.search_row(balls, row, left, right, 0, pairs);
            }
        }
    }

    /// Searches columns `left..=right`, from index `least` on.
    #[inline(always)]
    fn search_row<const N: usize>(
        &self,
        balls: [usize; N],
        row: RowCells,
        left: usize,
        right: usize,
        least: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let [run, wrapped] = row.runs(left, right);
        let start = run.start.max(least);
        // Nearly every run fits one vector. Testing even an empty one is cheaper than asking.
        self.search_lanes(balls, start, run.end, pairs);
        if start + LANES < run.end || !wrapped.is_empty() {
            let rest = [
                start + LANES..run.end,
                wrapped.start.max(least)..wrapped.end,
            ];
            self.search_long_runs(balls, rest, pairs);
        }
    }

    #[inline(never)]
    fn search_long_runs<const N: usize>(
        self,
        balls: [usize; N],
        runs: [Range<usize>; 2],
        pairs: &mut Vec<[u32; 2]>,
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for run in runs {
                    let mut deep = 0;
                    for start in run.clone().step_by(LANES) {
                        let first = pairs.len();
                        self.search_lanes(balls, start, run.end, pairs);
                        deep += pairs[first..]
                            .iter()
                            .filter(|&&pair| self.is_deep(pair))
                            .count() as u32;
                        if deep >= MOST_PARTNERS {
                            break;
                        }
                    }
                }
            },
        );
    }

    fn is_deep(&self, pair: [u32; 2]) -> bool {
        let [a, b] = pair.map(|index| self.paths.one(index as usize));
        let x = b.x - a.x + (b.vx - a.vx) * self.sweep.from;
        let y = b.y - a.y + (b.vy - a.vy) * self.sweep.from;
        let distance = 0.9 * (a.radius + b.radius);
        2.0 * b.radius > a.radius && x * x + y * y < distance * distance
    }

    #[inline(always)]
    fn search_lanes<const N: usize>(
        &self,
        balls: [usize; N],
        start: usize,
        end: usize,
        pairs: &mut Vec<[u32; 2]>,
    ) {
        let others = self.paths.lanes(self.simd, start);
        let mut wanted = first_lanes(end.saturating_sub(start));
        for ball in balls {
            wanted &= !(1 << ball.wrapping_sub(start).min(LANES));
        }
        for ball in balls {
            let met = self.sweep.meets(self.paths.one(ball), others) & wanted;
            for lane in set_lanes(met) {
                pairs.push([ball as u32, (start + lane) as u32]);
            }
        }
    }
}
