//! The counting sort of one strip. Balls in a cell keep their order.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::level::{Level, level_of};
use super::strips::Strip;
use super::table::Row;
use crate::solver::cpu::balls::{Balls, Paths, Run};
use crate::solver::cpu::lanes::{LANES, vectorised};
use crate::solver::cpu::plan::Step;
use crate::solver::cpu::tasks::{Part, make_room};
use crate::solver::tuning::CELLS_A_BALL;

/// The row of a ball that has left the strip. It is past every row.
const GONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Scratch {
    /// For the source's balls and then the arrivals, counted from the strip's first. Then each
    /// ball's rank in its cell.
    rows: Vec<u32>,
    /// Likewise: first the column, then the cell, and then the place in the sorted strip.
    places: Vec<u32>,
    row_counts: Vec<u32>,
}

impl Scratch {
    pub fn make_room(&mut self, balls: usize) {
        make_room(&mut self.rows, balls + LANES);
        make_room(&mut self.places, balls + LANES);
        make_room(&mut self.row_counts, balls);
    }

    /// Fills the strip's tables, and returns the place in it of each of the source's balls and then
    /// each arrival. Leavers' places are past its end.
    pub fn places(
        &mut self,
        balls: &Balls,
        strip: &Strip,
        levels: &[Level],
        step: &Step,
        rows: &mut Part<Row>,
        cells: &mut Part<u32>,
    ) -> &[u32] {
        let source = balls.paths(strip.source.clone());
        vectorised!(simd => self.locate_source(simd, source, strip, &levels[0], step));
        self.locate_migrants(balls, strip, levels, step);
        let columns = levels[0].columns.count();
        let is_bulk = strip.rows.start < levels[0].rows.count();
        let cell_count =
            if is_bulk && strip.rows.len() * columns <= CELLS_A_BALL * strip.balls.len() {
                vectorised!(_ => self.find_cells_in_full_rows(columns, rows.items, cells.first))
            } else {
                self.find_cells(levels, rows, cells.first)
            };
        let starts = &mut cells.items[..=cell_count];
        self.count_cells(starts);
        let first = strip.balls.start as u32;
        vectorised!(simd => accumulate(simd, starts, first));
        for (place, rank) in self.places.iter_mut().zip(&self.rows) {
            *place = starts[*place as usize] - first + rank;
        }
        &self.places
    }

    #[inline(always)]
    fn locate_source<S: Simd>(
        &mut self,
        simd: S,
        source: Paths,
        strip: &Strip,
        bulk: &Level,
        step: &Step,
    ) {
        self.rows.resize(source.len().next_multiple_of(LANES), 0);
        self.places.resize(self.rows.len(), 0);
        let rows = self.rows.chunks_exact_mut(LANES);
        for (block, (rows, columns)) in rows.zip(self.places.chunks_exact_mut(LANES)).enumerate() {
            let path = source.lanes(simd, block * LANES);
            let row = bulk.rows_of(path, step) - strip.rows.start as i32;
            row.cast_unsigned().store_slice(rows);
            let column = bulk.columns_of(path, step);
            column.cast_unsigned().store_slice(columns);
        }
        self.rows.truncate(source.len());
        self.places.truncate(source.len());
    }

    fn locate_migrants(&mut self, balls: &Balls, strip: &Strip, levels: &[Level], step: &Step) {
        for &index in &strip.leavers {
            self.rows[index as usize - strip.source.start] = GONE;
        }
        let paths = balls.paths(0..balls.len());
        for &[index, row] in &strip.arrivals {
            let column = level_of(levels, row as usize).column_of(paths.one(index as usize), step);
            self.rows.push(row - strip.rows.start as u32);
            self.places.push(column as u32);
        }
    }

    /// Lays the rows out and returns the number of cells. Leavers go in one more after those.
    fn find_cells(&mut self, levels: &[Level], rows: &mut Part<Row>, first_cell: usize) -> usize {
        self.row_counts.clear();
        self.row_counts.resize(rows.items.len(), 0);
        for &row in &self.rows {
            if let Some(count) = self.row_counts.get_mut(row as usize) {
                *count += 1;
            }
        }
        let mut end_cell = first_cell;
        for (number, (row, &count)) in
            (rows.first..).zip(rows.items.iter_mut().zip(&self.row_counts))
        {
            let columns = level_of(levels, number).columns.count();
            *row = Row::new(end_cell, count as usize, columns);
            end_cell = row.end_cell();
        }
        for (place, &row) in self.places.iter_mut().zip(&self.rows) {
            let row = rows.items.get(row as usize);
            *place = row.map_or(end_cell as u32, |row| row.cell(*place)) - first_cell as u32;
        }
        end_cell - first_cell
    }

    /// The same for a strip with balls enough to give every row a cell for every column.
    #[inline(always)]
    fn find_cells_in_full_rows(
        &mut self,
        columns: usize,
        rows: &mut [Row],
        first_cell: usize,
    ) -> usize {
        for (number, row) in rows.iter_mut().enumerate() {
            *row = Row::full(first_cell + number * columns, columns);
        }
        let row_count = rows.len() as u32;
        let cell_count = row_count * columns as u32;
        for (place, &row) in self.places.iter_mut().zip(&self.rows) {
            *place = (row.min(row_count) * columns as u32 + *place).min(cell_count);
        }
        cell_count as usize
    }

    fn count_cells(&mut self, counts: &mut [u32]) {
        counts.fill(0);
        for (&cell, rank) in self.places.iter().zip(&mut self.rows) {
            let count = &mut counts[cell as usize];
            *rank = *count;
            *count += 1;
        }
    }
}

/// Replaces each count by `first` plus the counts before it.
#[inline(always)]
fn accumulate<S: Simd>(simd: S, counts: &mut [u32], first: u32) {
    let (blocks, rest) = counts.as_chunks_mut::<LANES>();
    let mut next = first;
    for block in blocks {
        let own = u32x16::load_array(simd, *block);
        let mut sums = own + own.shift_elements_right::<1>(0);
        sums += sums.shift_elements_right::<2>(0);
        sums += sums.shift_elements_right::<4>(0);
        sums += sums.shift_elements_right::<8>(0);
        *block = (sums - own + next).to_array();
        next += sums[LANES - 1];
    }
    for count in rest {
        next += std::mem::replace(count, next);
    }
}

/// Copies a strip's balls to their `places` in `run`.
pub fn scatter(balls: &Balls, strip: &Strip, places: &[u32], run: &mut Run, step: &Step) {
    let motion = [&balls.x, &balls.y, &balls.vx, &balls.vy];
    scatter_arrays(strip, places, motion, [run.x, run.y, run.vx, run.vy]);
    if balls.may_rest {
        scatter_arrays(
            strip,
            places,
            [&balls.tag, &balls.filed],
            [run.tag, run.filed],
        );
    } else {
        scatter_arrays(strip, places, [&balls.tag], [run.tag]);
    }
    if !step.all_alike {
        scatter_arrays(
            strip,
            places,
            [&balls.radius, &balls.mass],
            [run.radius, run.mass],
        );
    }
    if balls.can_spin {
        let turning = [&balls.angle, &balls.spin];
        scatter_arrays(strip, places, turning, [run.angle, run.spin]);
    }
    if !step.opens_tick {
        let previous = [&balls.previous_x, &balls.previous_y];
        scatter_arrays(strip, places, previous, [run.previous_x, run.previous_y]);
    }
}

#[inline(never)]
fn scatter_arrays<T: Copy, const N: usize>(
    strip: &Strip,
    places: &[u32],
    from: [&Vec<T>; N],
    to: [&mut [T]; N],
) {
    // Lengths that are plainly equal let one bounds check serve all the arrays.
    let count = strip.balls.len();
    let mut to = to.map(|array| &mut array[..count]);
    let (stayers, arrivals) = places.split_at(strip.source.len());
    let source = from.map(|array| &array[strip.source.start..][..stayers.len()]);
    for (index, &place) in stayers.iter().enumerate() {
        if (place as usize) < count {
            for (to, source) in to.iter_mut().zip(source) {
                to[place as usize] = source[index];
            }
        }
    }
    for (&[index, _], &place) in strip.arrivals.iter().zip(arrivals) {
        for (to, from) in to.iter_mut().zip(from) {
            to[place as usize] = from[index as usize];
        }
    }
}
