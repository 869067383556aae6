//! The counting sort of one strip. Balls in a cell keep their order.

use fearless_simd::prelude::*;

use super::level::{Level, level_of};
use super::strips::Strip;
use super::table::Row;
use crate::physics::balls::{Balls, Paths, Run};
use crate::physics::lanes::{LANES, vectorised};
use crate::physics::plan::Step;
use crate::physics::tasks::{Part, make_room};

/// The row of a ball that has left the strip. It is past every row, and so is its cell.
const GONE: i32 = i32::MAX;

#[derive(Default)]
pub struct Scratch {
    /// For the source's balls and then the arrivals, counted from the strip's first.
    rows: Vec<i32>,
    /// Likewise: first the column, and then the cell.
    cells: Vec<i32>,
    row_counts: Vec<u32>,
    order: Vec<u32>,
}

impl Scratch {
    pub fn make_room(&mut self, balls: usize) {
        make_room(&mut self.rows, balls + LANES);
        make_room(&mut self.cells, balls + LANES);
        make_room(&mut self.row_counts, balls);
        make_room(&mut self.order, balls);
    }

    /// Fills the strip's tables, and returns the present index of each of its balls in sorted order.
    pub fn order(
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
        let cell_count = self.lay_out_rows(levels, rows, cells.first);
        let starts = &mut cells.items[..cell_count + 2];
        self.count_cells(rows.items, cells.first, starts);
        self.distribute(strip, starts);
        &self.order[..strip.balls.len()]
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
        self.cells.resize(self.rows.len(), 0);
        let rows = self.rows.chunks_exact_mut(LANES);
        for (block, (rows, columns)) in rows.zip(self.cells.chunks_exact_mut(LANES)).enumerate() {
            let path = source.lanes(simd, block * LANES);
            (bulk.rows_of(path, step) - strip.rows.start as i32).store_slice(rows);
            bulk.columns_of(path, step).store_slice(columns);
        }
        self.rows.truncate(source.len());
        self.cells.truncate(source.len());
    }

    fn locate_migrants(&mut self, balls: &Balls, strip: &Strip, levels: &[Level], step: &Step) {
        for &index in &strip.leavers {
            self.rows[index as usize - strip.source.start] = GONE;
        }
        let paths = balls.paths(0..balls.len());
        for &[index, row] in &strip.arrivals {
            let column = level_of(levels, row as usize).column_of(paths.one(index as usize), step);
            self.rows.push(row as i32 - strip.rows.start as i32);
            self.cells.push(column as i32);
        }
    }

    /// Returns the number of cells.
    fn lay_out_rows(&mut self, levels: &[Level], rows: &mut Part<Row>, first_cell: usize) -> usize {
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
        end_cell - first_cell
    }

    /// Leaves each cell's count one entry after the cell. Leavers go in an extra cell at the end.
    fn count_cells(&mut self, rows: &[Row], first_cell: usize, starts: &mut [u32]) {
        starts.fill(0);
        let gone = starts.len() - 1;
        for (&row, cell) in self.rows.iter().zip(&mut self.cells) {
            let entry = match rows.get(row as usize) {
                Some(row) => row.cell(*cell as u32) as usize - first_cell + 1,
                None => gone,
            };
            starts[entry] += 1;
            *cell = entry as i32;
        }
    }

    /// Each cell's cursor, one entry after it, runs from its start to the next cell's start.
    fn distribute(&mut self, strip: &Strip, starts: &mut [u32]) {
        let first = strip.balls.start as u32;
        let mut next = first;
        for entry in starts.iter_mut() {
            next += std::mem::replace(entry, next);
        }
        self.order.resize(self.cells.len(), 0);
        let order = &mut self.order[..];
        let mut put = |entry: i32, index: u32| {
            let cursor = &mut starts[entry as usize];
            order[(*cursor - first) as usize] = index;
            *cursor += 1;
        };
        let (source, arrivals) = self.cells.split_at(strip.source.len());
        for (&entry, index) in source.iter().zip(strip.source.start as u32..) {
            put(entry, index);
        }
        for (&entry, &[index, _]) in arrivals.iter().zip(&strip.arrivals) {
            put(entry, index);
        }
    }
}

/// Copies the balls at the indices in `order` into `run`.
pub fn gather(balls: &Balls, order: &[u32], run: &mut Run, step: &Step) {
    gather_pair(order, [&balls.x, &balls.y], [run.x, run.y]);
    gather_pair(order, [&balls.vx, &balls.vy], [run.vx, run.vy]);
    gather_pair(order, [&balls.radius, &balls.mass], [run.radius, run.mass]);
    for (id, &index) in run.id.iter_mut().zip(order) {
        *id = balls.id[index as usize];
    }
    if !step.opens_tick {
        let previous = [&balls.previous_x[..], &balls.previous_y];
        gather_pair(order, previous, [run.previous_x, run.previous_y]);
    }
}

fn gather_pair(order: &[u32], [a, b]: [&[f32]; 2], [to_a, to_b]: [&mut [f32]; 2]) {
    let b = &b[..a.len()];
    for (&index, (to_a, to_b)) in order.iter().zip(to_a.iter_mut().zip(to_b)) {
        (*to_a, *to_b) = (a[index as usize], b[index as usize]);
    }
}
