//! Where in the grid to look for the pairs whose paths meet during a step.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16, u32x16};

use super::finds::{Among, Finds, test_all};
use super::level::Level;
use super::sketch::Scale;
use super::sweep::Sweep;
use super::table::{Cells, Row};
use crate::solver::cpu::balls::{Path, Paths};
use crate::solver::cpu::lanes::{LANES, first_lanes, lane_numbers, set_lanes, sides_of};
use crate::solver::tuning::{CELL_WIDTH, FEW_BALLS, MOST_SHIFTS};

/// Indices count from the first of `paths`, which must cover the rows of `cells`.
#[derive(Clone, Copy)]
pub struct Search<'a, S> {
    pub simd: S,
    pub cells: Cells<'a>,
    pub paths: Paths<'a>,
    pub sweep: Sweep,
    /// Whether the finds have a sketch of these paths; see [`Search::sketch`].
    pub is_sketched: bool,
}

/// Up to sixteen balls, each of which looks in some columns.
#[derive(Clone, Copy)]
struct Seekers<S: Simd> {
    balls: u32x16<S>,
    /// A ball that each passes over.
    except: u32x16<S>,
    /// The first and the last.
    columns: [i32x16<S>; 2],
    /// A bit for each that can use the sketch.
    sketched: u32,
    among: Among,
}

impl<S: Simd> Search<'_, S> {
    /// Makes the searches of the bulk quicker, which repays a task that tests most of its balls.
    /// It lasts while every ball that changes its path goes through [`Search::partners`].
    #[inline(never)]
    pub fn sketch(&mut self, finds: &mut Finds) {
        // A few balls share one cell, which has no size to scale by.
        self.is_sketched = self.paths.len() > FEW_BALLS;
        if !self.is_sketched {
            return;
        }
        let (paths, sweep, bulk) = (self.paths, self.sweep, &self.cells.levels[0]);
        let scale = Scale::new(bulk.reach, &sweep);
        finds.sketch.begin(paths.len(), scale);
        finds.sketch.is_regular = self.cells.is_regular();
        self.simd.vectorize(
            #[inline(always)]
            || {
                let paths = paths.local();
                for start in (0..paths.len()).step_by(LANES) {
                    let path = paths.lanes(self.simd, start);
                    let columns = bulk.columns.at_lanes(sweep.middle_x(path));
                    finds.sketch.set_block(start, scale.draw(path).0, columns);
                }
            },
        );
    }

    /// Adds each pair of the bulk once.
    pub fn bulk_pairs(&self, finds: &mut Finds) {
        let rows = self.cells.rows_on(&self.cells.levels[0]);
        for row in rows.clone() {
            self.search_row(row, [true, row + 1 < rows.end], finds);
        }
        finds.settle(self, Among::Later);
    }

    /// Adds the pairs with one ball in `row` and the other in the next.
    pub fn seam_pairs(&self, row: usize, finds: &mut Finds) {
        self.search_row(row, [false, true], finds);
        finds.settle(self, Among::Later);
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
        mut balls: impl ExactSizeIterator<Item = [u32; 2]>,
        finds: &mut Finds,
        mut visit: impl FnMut(&[[u32; 2]], Path<f32x16<S>>),
    ) {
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
                        paths.copy_to(seeker[0] as usize, &mut block, lane);
                    }
                    let block = block.into_lanes(self.simd);
                    visit(&seekers[..count], block);
                    let mut sketched = 0;
                    if self.is_sketched {
                        let stroke;
                        (stroke, sketched) = finds.sketch.scale.draw(block);
                        finds.sketch.redraw(&seekers[..count], stroke);
                    }
                    let (bounds, sides) = (
                        self.sweep.bounds_lanes(block),
                        sides_of(self.simd, &seekers),
                    );
                    for (rung, level) in self.cells.levels.iter().enumerate() {
                        let seekers = Seekers {
                            balls: sides[0],
                            except: sides[1],
                            columns: columns_near(bounds, level),
                            sketched: if rung == 0 { sketched } else { 0 },
                            among: Among::All,
                        };
                        self.probe_level(&seekers, count, bounds, level, finds);
                    }
                }
            },
        );
        finds.settle(self, Among::All);
    }

    /// The same for one ball that may span many rows. Those go side by side, and each is searched
    /// only along its chord of the ball, since the corners of its bounds hold thousands of others.
    #[inline(never)]
    pub fn partners_of_large(&self, [ball, except]: [u32; 2], finds: &mut Finds) {
        let (simd, path) = (self.simd, self.paths.one(ball as usize));
        let [left, top, right, bottom] = self.sweep.bounds(path);
        simd.vectorize(
            #[inline(always)]
            || {
                for level in self.cells.levels {
                    let here = self.cells.rows_on(level);
                    let first = here
                        .start
                        .max(level.first_row + level.rows.at(top - level.reach));
                    let end = here
                        .end
                        .min(level.first_row + level.rows.at(bottom + level.reach) + 1);
                    for start in (first..end).step_by(LANES) {
                        let rows = (lane_numbers(simd) + start as u32).cast_signed();
                        let centres = [top + path.radius, bottom - path.radius];
                        let away = level.rows.gaps(rows - level.first_row as i32, centres);
                        let reach = path.radius + level.reach;
                        let past = (reach * reach - away * away).max(0.0).sqrt() - path.radius;
                        let seekers = Seekers {
                            balls: u32x16::splat(simd, ball),
                            except: u32x16::splat(simd, except),
                            columns: [
                                level.columns.at_lanes(left - past),
                                level.columns.at_lanes(right + past),
                            ],
                            sketched: 0,
                            among: Among::All,
                        };
                        let lanes = first_lanes(end - start);
                        self.probe(&seekers, lanes, self.cells.rows(rows, lanes), finds);
                    }
                }
            },
        );
        finds.settle(self, Among::All);
    }

    /// The first `count` seekers look in each row of a level that their bounds come near.
    #[inline(always)]
    fn probe_level(
        &self,
        seekers: &Seekers<S>,
        count: usize,
        [_, top, _, bottom]: [f32x16<S>; 4],
        level: &Level,
        finds: &mut Finds,
    ) {
        let here = self.cells.rows_on(level);
        if here.is_empty() {
            return;
        }
        let is_regular = seekers.sketched != 0 && finds.sketch.is_regular;
        let rows = level.rows.at_lanes(top - level.reach) + level.first_row as i32;
        let last_rows = level.rows.at_lanes(bottom + level.reach) + level.first_row as i32;
        let (mut rows, last_rows) = (
            rows.max(here.start as i32),
            last_rows.min(here.end as i32 - 1),
        );
        loop {
            let lanes = rows.simd_le(last_rows).to_bitmask() as u32 & first_lanes(count);
            if lanes == 0 {
                break;
            }
            let row = match is_regular {
                true => self.cells.regular_rows(rows),
                false => self.cells.rows(rows, lanes),
            };
            self.probe(seekers, lanes, row, finds);
            rows += 1;
        }
    }

    /// Looks from each ball of a row along it, and in the row below it.
    #[inline(never)]
    fn search_row(&self, row: usize, [along, below]: [bool; 2], finds: &mut Finds) {
        let (balls, first) = (self.cells.balls(row), self.paths.first as u32);
        let balls = balls.start - first..balls.end - first;
        let shifts = along && self.is_sketched && self.cells.is_in_order(row);
        self.simd.vectorize(
            #[inline(always)]
            || {
                if shifts {
                    self.shift_along(balls.clone(), finds);
                }
                for (is_below, is_wanted) in [(false, along && !shifts), (true, below)] {
                    if is_wanted {
                        self.probe_row(row, balls.clone(), is_below, finds);
                    }
                }
            },
        );
    }

    /// The `balls` of a row look in that row, or in the one below it. Only those near the foot of a
    /// row can meet any in the next.
    #[inline(always)]
    fn probe_row(&self, row: usize, balls: Range<u32>, is_below: bool, finds: &mut Finds) {
        let (paths, sweep, bulk) = (self.paths.local(), self.sweep, self.cells.levels[0].clone());
        let cells = self.cells.row(self.simd, row + usize::from(is_below));
        let least_row = if is_below { row as i32 + 1 } else { 0 };
        for start in balls.clone().step_by(LANES) {
            let bounds = sweep.bounds_lanes(paths.lanes(self.simd, start as usize));
            let numbers = lane_numbers(self.simd) + start;
            let seekers = Seekers {
                balls: numbers,
                except: numbers,
                columns: columns_near(bounds, &bulk),
                sketched: if self.is_sketched { u32::MAX } else { 0 },
                among: Among::Later,
            };
            let reaches = (bulk.rows.at_lanes(bounds[3] + bulk.reach)).simd_ge(least_row);
            let lanes = (reaches & numbers.simd_lt(balls.end)).to_bitmask() as u32;
            self.probe(&seekers, lanes, cells, finds);
        }
    }

    /// Tests each block of a row against itself shifted by one ball, by two, and so on.
    #[inline(always)]
    fn shift_along(&self, balls: Range<u32>, finds: &mut Finds) {
        /// Two balls that are more columns apart cannot meet.
        const COLUMNS: i32 = (2.0 / CELL_WIDTH).ceil() as i32;
        let (simd, test) = (self.simd, finds.sketch.scale.test(&self.sweep));
        let (zero, one) = (u32x16::splat(simd, 0), u32x16::splat(simd, 1));
        for start in balls.clone().step_by(LANES) {
            let strokes = finds.sketch.strokes().around(start);
            let (own, last_columns) = (strokes.lanes(simd, 0), strokes.columns(simd, 0) + COLUMNS);
            let numbers = lane_numbers(simd) + start;
            let after = u32x16::splat(simd, balls.end).max(numbers + 1) - (numbers + 1);
            let (mut met, mut bit, mut open) = (zero, one, zero.simd_ne(0));
            // Two shifts a turn halve the branches, whose last cannot be predicted.
            for shift in (1..=MOST_SHIFTS as u32).step_by(2) {
                let next = shift + 2;
                let is_past = strokes.columns(simd, next).simd_gt(last_columns);
                open = !is_past & after.cast_signed().simd_gt(next as i32 - 1);
                for shift in shift..next {
                    met |= (test.meets(own, strokes.lanes(simd, shift))).select(bit, zero);
                    bit += bit;
                }
                if open.all_false() {
                    break;
                }
            }
            met &= (one << after.min(31)) - 1;
            (finds.marks).push_lanes([numbers, numbers + 1, met], met.simd_ne(0));
            for ball in set_lanes(open.to_bitmask() as u32).map(|lane| start + lane as u32) {
                let strokes = finds.sketch.strokes();
                let run = strokes.up_to(ball + 1 + MOST_SHIFTS as u32..balls.end, ball, COLUMNS);
                test_all(
                    simd,
                    (&self.paths, &self.sweep),
                    [ball; 2],
                    run,
                    &mut finds.pairs,
                );
            }
            self.keep_up(finds, Among::Later);
        }
    }

    /// Queues the cells that each of `lanes` must look in.
    #[inline(always)]
    fn probe(&self, seekers: &Seekers<S>, lanes: u32, row: Row<u32x16<S>>, finds: &mut Finds) {
        let [run, wrapped] = row.cells(seekers.columns);
        let wraps = wrapped[0].simd_lt(wrapped[1]).to_bitmask() as u32;
        self.queue(seekers, lanes, run, finds);
        if lanes & wraps != 0 {
            self.queue(seekers, lanes & wraps, wrapped, finds);
        }
    }

    #[inline(always)]
    fn queue(&self, seekers: &Seekers<S>, lanes: u32, cells: [u32x16<S>; 2], finds: &mut Finds) {
        let block = [seekers.balls, seekers.except, cells[0], cells[1]];
        for (queue, able) in finds
            .probes
            .iter_mut()
            .zip([!seekers.sketched, seekers.sketched])
        {
            if able as u16 != 0 {
                queue.push_lanes(
                    block,
                    mask32x16::from_bitmask(self.simd, (lanes & able).into()),
                );
            }
        }
        self.keep_up(finds, seekers.among);
    }

    #[inline(always)]
    fn keep_up(&self, finds: &mut Finds, among: Among) {
        if finds.has_backlog() {
            finds.settle(self, among);
        }
    }
}

/// The first and the last column of a level whose balls may come within these bounds.
#[inline(always)]
fn columns_near<S: Simd>([left, _, right, _]: [f32x16<S>; 4], level: &Level) -> [i32x16<S>; 2] {
    [
        level.columns.at_lanes(left - level.reach),
        level.columns.at_lanes(right + level.reach),
    ]
}
