//! Dividing the rows into strips, and moving balls between strips.
//!
//! Few balls change strip in a step. Each strip finds its own leavers, one thread routes them, and
//! then every strip knows its place in the sorted arrays and can sort itself.

use std::ops::Range;

use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::level::{CLASSES, Level, class_of, reach_of_class};
use crate::solver::cpu::balls::{Balls, Paths};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes, vectorised};
use crate::solver::cpu::plan::Step;
use crate::solver::cpu::survey::Survey;
use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::{
    CELLS_A_BALL, FEW_BALLS, HEADROOM, LEAST_ROWS, LEAST_STRIP_BALLS, MEDIAN_NOISE,
    MOST_STRIP_BALLS, ROW_DENSITY, SHORTEST_CELL, TALLEST_CELL,
};

/// The rows and balls that one task works on.
#[derive(Clone, Default)]
pub struct Region {
    pub rows: Range<usize>,
    pub balls: Range<usize>,
    /// In a seam, the last row of the upper strip.
    pub seam_row: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Strip {
    pub rows: Range<usize>,
    /// Where its balls were before the sort, with the leavers among them.
    pub source: Range<usize>,
    pub leavers: Vec<u32>,
    /// Each with its index before the sort and its row.
    pub arrivals: Vec<[u32; 2]>,
    pub balls: Range<usize>,
    pub cells: Range<usize>,
    planned_balls: usize,
}

impl Strip {
    /// The most balls that its sort handles.
    pub fn size(&self) -> usize {
        self.source.len() + self.arrivals.len()
    }

    #[inline(always)]
    fn find_leavers<S: Simd>(&mut self, simd: S, paths: Paths, bulk: &Level, step: &Step) {
        let (top, bottom) = (self.rows.start as i32, self.rows.end as i32);
        for start in (0..paths.len()).step_by(LANES) {
            let path = paths.lanes(simd, start);
            let (row, reach) = (bulk.rows_of(path, step), step.reach_lanes(path));
            let stays = row.simd_ge(top)
                & row.simd_lt(bottom)
                & reach.simd_gt(bulk.least_reach)
                & reach.simd_le(bulk.reach);
            let leaves = !stays.to_bitmask() as u32 & first_lanes(paths.len() - start);
            for lane in set_lanes(leaves) {
                self.leavers.push((paths.first + start + lane) as u32);
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Partition {
    /// The bulk first.
    pub levels: Vec<Level>,
    /// The outliers last.
    pub strips: Vec<Strip>,
    /// Balls in each of the bulk's rows, while the strips are laid out.
    row_counts: Vec<u32>,
}

impl Partition {
    pub fn forget(&mut self) {
        self.levels.clear();
    }

    /// Decides where every ball goes.
    pub fn update(&mut self, balls: &Balls, step: &Step, survey: Survey) {
        if !self.suits(balls.len(), survey) {
            self.lay_out(balls, step, survey.bulk_reach);
        }
        let bulk = &self.levels[0];
        let find_leavers = |strip: &mut Strip| {
            strip.source = strip.balls.clone();
            for_migrants(&mut strip.leavers, strip.source.len());
            for_migrants(&mut strip.arrivals, strip.source.len());
            let paths = balls.paths(strip.source.clone());
            vectorised!(simd => strip.find_leavers(simd, paths, bulk, step));
        };
        match &mut self.strips[..] {
            few @ [_, _] => few.iter_mut().for_each(find_leavers),
            many => many.par_iter_mut().for_each(find_leavers),
        }
        self.route(balls, step);
        self.place();
    }

    fn suits(&self, count: usize, survey: Survey) -> bool {
        let Some(bulk) = self.levels.first() else {
            return false;
        };
        // Where reaches run on past the limit, the bulk's is only as steady as the sampled median.
        let is_cut_off = survey.bulk_reach * HEADROOM > survey.limit;
        let slack = if is_cut_off { MEDIAN_NOISE } else { 1.0 };
        let suitable = 1.0 / slack..=HEADROOM * HEADROOM * slack;
        let fits = suitable.contains(&(bulk.reach / survey.bulk_reach));
        let balanced = |strip: &Strip| strip.balls.len() < strip.planned_balls * 3 / 2 + 1024;
        count <= FEW_BALLS || fits && self.strips.iter().all(balanced)
    }

    fn lay_out(&mut self, balls: &Balls, step: &Step, bulk_reach: f32) {
        let count = balls.len();
        let reach = bulk_reach * HEADROOM;
        let mut bulk = if count <= FEW_BALLS {
            Level::single_cell()
        } else {
            Level::new((reach, TALLEST_CELL), count, step.world, 0)
        };
        self.count_rows(balls, &bulk, step);
        let density = self.density(&bulk, step.world[0]);
        if count > FEW_BALLS && density * TALLEST_CELL > ROW_DENSITY {
            let height = (ROW_DENSITY / density).max(SHORTEST_CELL);
            bulk = Level::new((reach, height), count, step.world, 0);
            self.count_rows(balls, &bulk, step);
        }
        self.levels.clear();
        self.levels.push(bulk);
        self.cut_strips(count);
    }

    /// In balls a square reach, of the row that the average ball is in.
    fn density(&self, bulk: &Level, width: f32) -> f32 {
        let counts = || self.row_counts.iter().map(|&count| u64::from(count));
        let crowd = counts().map(|count| count * count).sum::<u64>() / counts().sum::<u64>().max(1);
        crowd as f32 * bulk.rows.per_pixel / width * bulk.reach * bulk.reach
    }

    fn count_rows(&mut self, balls: &Balls, bulk: &Level, step: &Step) {
        let (count, rows) = (balls.len(), bulk.rows.count());
        self.row_counts.clear();
        make_room(&mut self.row_counts, rows);
        self.row_counts.resize(rows, 0);
        let paths = balls.paths(0..count);
        for path in (0..count).map(|index| paths.one(index)) {
            self.row_counts[bulk.row_of(path, step)] += u32::from(bulk.takes(step.reach(path)));
        }
    }

    /// Cuts the bulk's rows into strips of about equal numbers of balls.
    fn cut_strips(&mut self, count: usize) {
        let rows = self.row_counts.len();
        let in_bulk = self.row_counts.iter().sum::<u32>() as usize;
        let wanted = (in_bulk / (in_bulk / 16).clamp(LEAST_STRIP_BALLS, MOST_STRIP_BALLS)).max(1);
        let (mut made, mut top, mut first, mut end) = (0, 0, 0, 0);
        let mut add = |made: &mut usize, rows: Range<usize>, balls: Range<usize>| {
            if *made == self.strips.len() {
                self.strips.push(Strip::default());
            }
            let strip = &mut self.strips[*made];
            strip.planned_balls = balls.len();
            (strip.rows, strip.balls) = (rows, balls);
            *made += 1;
        };
        for (row, &balls) in self.row_counts.iter().enumerate() {
            end += balls as usize;
            let is_full = made + 1 < wanted && end >= (made + 1) * (in_bulk / wanted);
            let is_thick = row + 1 - top >= LEAST_ROWS && rows - row > LEAST_ROWS;
            if is_full && is_thick || row + 1 == rows {
                add(&mut made, top..row + 1, first..end);
                (top, first) = (row + 1, end);
            }
        }
        add(&mut made, rows..rows, in_bulk..count);
        self.strips.truncate(made);
    }

    /// Makes the outliers' levels, and tells each strip of its arrivals.
    fn route(&mut self, balls: &Balls, step: &Step) {
        let paths = balls.paths(0..balls.len());
        let bulk = self.levels[0].clone();
        let last = self.strips.len() - 1;
        let mut in_class = [0; CLASSES];
        for from in 0..=last {
            for place in 0..self.strips[from].leavers.len() {
                let index = self.strips[from].leavers[place];
                let path = paths.one(index as usize);
                let reach = step.reach(path);
                if bulk.takes(reach) {
                    let row = bulk.row_of(path, step);
                    let to = self.strips[..last].partition_point(|strip| strip.rows.end <= row);
                    self.strips[to].arrivals.push([index, row as u32]);
                } else {
                    in_class[class_of(reach)] += 1;
                    self.strips[last].arrivals.push([index, 0]);
                }
            }
        }

        self.levels.truncate(1);
        let mut level_of_class = [0; CLASSES];
        let mut end_row = bulk.rows.count();
        for class in (0..CLASSES).filter(|&class| in_class[class] > 0) {
            let level = Level::new(
                (reach_of_class(class), TALLEST_CELL),
                in_class[class],
                step.world,
                end_row,
            );
            end_row = level.row_range().end;
            level_of_class[class] = self.levels.len();
            self.levels.push(level);
        }
        let outliers = &mut self.strips[last];
        outliers.rows.end = end_row;
        for [index, row] in &mut outliers.arrivals {
            let path = paths.one(*index as usize);
            let level = &self.levels[level_of_class[class_of(step.reach(path))]];
            *row = level.row_of(path, step) as u32;
        }
    }

    /// Gives each strip its share of the sorted arrays and of the cell table.
    fn place(&mut self) {
        let (mut first_ball, mut first_cell) = (0, 0);
        for strip in &mut self.strips {
            let count = strip.size() - strip.leavers.len();
            strip.balls = first_ball..first_ball + count;
            strip.cells = first_cell..first_cell + CELLS_A_BALL * count + strip.rows.len() + 1;
            (first_ball, first_cell) = (strip.balls.end, strip.cells.end);
        }
    }
}

/// Empties a list and sizes it for a quarter of a strip. The first sort moves every ball, and its
/// lists are not kept.
fn for_migrants<T>(list: &mut Vec<T>, strip_balls: usize) {
    list.clear();
    list.shrink_to(strip_balls / 2 + 1024);
    make_room(list, strip_balls / 4);
}
