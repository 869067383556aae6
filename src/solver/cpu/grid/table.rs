//! From a row and a range of columns to the balls there.
//!
//! A well-filled row has a cell for every column. A sparse row has about as many cells as balls,
//! and its columns wrap round onto them, so memory follows the balls and not the world's area.

use std::ops::Range;

use super::level::Level;
use crate::solver::tuning::CELLS_A_BALL;

#[derive(Clone, Copy, Default)]
pub struct Row {
    first_cell: u32,
    cell_count: u32,
    /// A column's cell is its number, masked.
    mask: u32,
}

impl Row {
    pub fn new(first_cell: usize, balls: usize, columns: usize) -> Self {
        let full = Self::full(first_cell, columns);
        if columns <= CELLS_A_BALL * balls {
            return full;
        }
        let cell_count = balls.next_power_of_two() as u32;
        Self {
            cell_count,
            mask: cell_count - 1,
            ..full
        }
    }

    pub fn full(first_cell: usize, columns: usize) -> Self {
        Self {
            first_cell: first_cell as u32,
            cell_count: columns as u32,
            mask: u32::MAX,
        }
    }

    pub fn first_cell(&self) -> usize {
        self.first_cell as usize
    }

    pub fn end_cell(&self) -> usize {
        (self.first_cell + self.cell_count) as usize
    }

    #[inline(always)]
    pub fn cell(&self, column: u32) -> u32 {
        self.first_cell + (column & self.mask)
    }
}

/// The rows that one task may look in.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub(super) levels: &'a [Level],
    first_row: usize,
    rows: &'a [Row],
    first_cell: usize,
    /// The index of each cell's first ball. One more entry ends each strip.
    starts: &'a [u32],
}

impl<'a> Cells<'a> {
    /// Takes each table with the index of its first entry.
    pub(super) fn new(
        levels: &'a [Level],
        (first_row, rows): (usize, &'a [Row]),
        (first_cell, starts): (usize, &'a [u32]),
    ) -> Self {
        Self {
            levels,
            first_row,
            rows,
            first_cell,
            starts,
        }
    }

    /// Whether the rows begin on the bulk's level.
    pub fn is_bulk(&self) -> bool {
        self.first_row < self.levels[0].rows.count()
    }

    /// The rows of `level` that are here.
    #[inline(always)]
    pub(super) fn rows_on(&self, level: &Level) -> Range<usize> {
        let all = level.row_range();
        all.start.max(self.first_row)..all.end.min(self.first_row + self.rows.len())
    }

    /// The balls in `row`.
    #[inline(always)]
    pub(super) fn balls(&self, row: usize) -> Range<u32> {
        let row = self.rows[row - self.first_row];
        self.start(row.first_cell)..self.start(row.first_cell + row.cell_count)
    }

    /// Whether the balls in `row` are in order of column.
    #[inline(always)]
    pub(super) fn is_in_order(&self, row: usize) -> bool {
        self.rows[row - self.first_row].mask == u32::MAX
    }

    /// Calls `visit` with the balls in columns `left..=right` of `row`, and any that wrap onto the
    /// same cells. They are one run, or two if the columns wrap.
    #[inline(always)]
    pub(super) fn runs(
        &self,
        row: usize,
        [left, right]: [u32; 2],
        mut visit: impl FnMut(Range<u32>),
    ) {
        let row = self.rows[row - self.first_row];
        let (first, end_of_row) = (row.cell(left), row.first_cell + row.cell_count);
        let end = first + (right - left) + 1;
        if end <= end_of_row {
            return visit(self.start(first)..self.start(end));
        }
        std::hint::cold_path();
        visit(self.start(first)..self.start(end_of_row));
        visit(self.start(row.first_cell)..self.start(first.min(end - row.cell_count)));
    }

    #[inline(always)]
    fn start(&self, cell: u32) -> u32 {
        self.starts[cell as usize - self.first_cell]
    }
}
