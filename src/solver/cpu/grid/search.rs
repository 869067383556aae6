//! Where in the grid to look for the pairs whose paths meet during a step.

use std::ops::Range;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::finds::Finds;
use super::level::Level;
use super::sweep::Sweep;
use super::table::Cells;
use crate::solver::cpu::balls::{Path, Paths};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::tuning::MOST_SHIFTS;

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
    pub fn bulk_pairs(&self, finds: &mut Finds) {
        let rows = self.cells.rows_on(&self.cells.levels[0]);
        for row in rows.clone() {
            self.simd.vectorize(
                #[inline(always)]
                || self.along_row(row, finds),
            );
            if row + 1 < rows.end {
                self.seam_pairs(row, finds);
            }
        }
        self.settle(finds);
    }

    /// Adds the pairs with one ball in `row` and the other in the next.
    pub fn seam_pairs(&self, row: usize, finds: &mut Finds) {
        self.simd.vectorize(
            #[inline(always)]
            || self.below_row(row, finds),
        );
        self.settle(finds);
    }

    /// Adds each pair with one of `outliers` in it once.
    pub fn outlier_pairs(&self, outliers: Range<usize>, finds: &mut Finds) {
        let first = finds.pairs.len();
        self.partners(
            outliers.clone().map(|ball| [ball as u32; 2]),
            finds,
            |_, _| {},
        );
        let found_twice = |&mut [ball, other]: &mut [u32; 2]| {
            (outliers.start..ball as usize).contains(&(other as usize))
        };
        finds.pairs.extract_if(first.., found_twice).for_each(drop);
    }

    /// For each `[ball, except]`, adds a pair with `ball` first for all else that it meets on any
    /// level. Shows `visit` each block of those balls, with their paths.
    #[inline(never)]
    pub fn partners(
        &self,
        seekers: impl ExactSizeIterator<Item = [u32; 2]>,
        finds: &mut Finds,
        mut visit: impl FnMut(&[[u32; 2]], Path<f32x16<S>>),
    ) {
        let mut balls = seekers;
        self.simd.vectorize(
            #[inline(always)]
            || {
                let paths = self.paths.local();
                while balls.len() > 0 {
                    let count = balls.len().min(LANES);
                    let mut seekers = [[0; 2]; LANES];
                    let mut block = Path::ZEROS;
                    for (lane, seeker) in (0..count).zip(&mut balls) {
                        seekers[lane] = seeker;
                        block.set(lane, paths.one(seeker[0] as usize));
                    }
                    let block = block.into_lanes(self.simd);
                    visit(&seekers[..count], block);
                    let bounds = self.sweep.bounds_lanes(block);
                    for level in self.cells.levels {
                        self.probe_level(&seekers[..count], bounds, level, finds);
                    }
                }
            },
        );
        self.settle(finds);
    }

    #[inline(always)]
    fn probe_level(
        &self,
        seekers: &[[u32; 2]],
        [left, top, right, bottom]: [f32x16<S>; 4],
        level: &Level,
        finds: &mut Finds,
    ) {
        let here = self.cells.rows_on(level);
        if here.is_empty() {
            return;
        }
        let lefts = level.columns.at_lanes(left - level.reach).to_array();
        let rights = level.columns.at_lanes(right + level.reach).to_array();
        let mut rows = level.rows.at_lanes(top - level.reach) + level.first_row as i32;
        let last_rows = level.rows.at_lanes(bottom + level.reach) + level.first_row as i32;
        rows = rows.max(here.start as i32);
        let last_rows = last_rows.min(here.end as i32 - 1);
        loop {
            let lanes = rows.simd_le(last_rows).to_bitmask() as u32 & first_lanes(seekers.len());
            if lanes == 0 {
                break;
            }
            let row = rows.to_array();
            for lane in set_lanes(lanes) {
                let columns = [lefts[lane] as u32, rights[lane] as u32];
                self.probe(seekers[lane], row[lane] as usize, columns, 0, finds);
            }
            self.keep_up(finds);
            rows += 1;
        }
    }

    /// Tests each block of a row against itself shifted by one ball, by two, and so on.
    #[inline(always)]
    fn along_row(&self, row: usize, finds: &mut Finds) {
        let (paths, sweep, bulk) = (self.paths.local(), self.sweep, &self.cells.levels[0]);
        let balls = self.balls(row);
        // Balls are in order only as far as their cells, and those past the wall are in the last.
        let cell_width = 1.0 / bulk.columns.per_pixel;
        let wall = cell_width * bulk.columns.count() as f32 + sweep.drift_x();
        let most_shifts = if self.cells.is_in_order(row) {
            MOST_SHIFTS
        } else {
            0
        };
        for start in balls.clone().step_by(LANES) {
            let own = paths.lanes(self.simd, start);
            let bounds = sweep.bounds_lanes(own);
            let limit = bounds[2] + (bulk.reach + cell_width + sweep.drift_x());
            let limit = (limit.simd_lt(wall)).select(limit, f32x16::splat(self.simd, f32::MAX));
            let mut open = first_lanes(balls.end - start - 1);
            let mut shift = 0;
            while open != 0 && shift < most_shifts {
                shift += 1;
                let others = paths.lanes(self.simd, start + shift);
                finds.mark_alongside(start, start + shift, sweep.meets(own, others) & open);
                open &= sweep.middle_x(others).simd_le(limit).to_bitmask() as u32
                    & first_lanes(balls.end - start - shift - 1);
            }
            if open != 0 {
                self.probe_lanes(start, open, bounds, row, start + shift + 1, finds);
            }
            self.keep_up(finds);
        }
    }

    /// Only the balls near the foot of a row can meet those in the next.
    #[inline(always)]
    fn below_row(&self, row: usize, finds: &mut Finds) {
        let (paths, sweep, bulk) = (self.paths.local(), self.sweep, &self.cells.levels[0]);
        let balls = self.balls(row);
        for start in balls.clone().step_by(LANES) {
            let bounds = sweep.bounds_lanes(paths.lanes(self.simd, start));
            let reaches = bulk
                .rows
                .at_lanes(bounds[3] + bulk.reach)
                .simd_gt(row as i32);
            let lanes = reaches.to_bitmask() as u32 & first_lanes(balls.end - start);
            self.probe_lanes(start, lanes, bounds, row + 1, start, finds);
            self.keep_up(finds);
        }
    }

    /// Each ball `start + lane` probes the bulk's `row` from index `least + lane` on.
    #[inline(always)]
    fn probe_lanes(
        &self,
        start: usize,
        lanes: u32,
        [left, _, right, _]: [f32x16<S>; 4],
        row: usize,
        least: usize,
        finds: &mut Finds,
    ) {
        let bulk = &self.cells.levels[0];
        let lefts = bulk.columns.at_lanes(left - bulk.reach).to_array();
        let rights = bulk.columns.at_lanes(right + bulk.reach).to_array();
        for lane in set_lanes(lanes) {
            let columns = [lefts[lane] as u32, rights[lane] as u32];
            let (ball, least) = ((start + lane) as u32, (least + lane) as u32);
            self.probe([ball; 2], row, columns, least, finds);
        }
    }

    #[inline(always)]
    fn balls(&self, row: usize) -> Range<usize> {
        let balls = self.cells.balls(row);
        balls.start as usize - self.paths.first..balls.end as usize - self.paths.first
    }

    /// Probes a row's columns from index `least` on.
    #[inline(always)]
    fn probe(
        &self,
        seeker: [u32; 2],
        row: usize,
        columns: [u32; 2],
        least: u32,
        finds: &mut Finds,
    ) {
        let first = self.paths.first as u32;
        self.cells.runs(
            row,
            columns,
            #[inline(always)]
            |run| finds.probe(seeker, least.max(run.start - first)..run.end - first),
        );
    }

    #[inline(always)]
    fn keep_up(&self, finds: &mut Finds) {
        if finds.has_backlog() {
            self.settle(finds);
        }
    }

    #[inline(always)]
    fn settle(&self, finds: &mut Finds) {
        finds.settle(self.simd, &self.paths, &self.sweep);
    }
}
