//! From a row and a range of columns to the balls there.
//!
//! A well-filled row has a cell for every column. A sparse row has about as many cells as balls,
//! and its columns wrap round onto them, so memory follows the balls and not the world's area.

use std::ops::Range;

use super::level::Level;

/// The most cells that a row may have for each of its balls.
pub const CELLS_A_BALL: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct Row {
    first_cell: u32,
    cell_count: u32,
    /// A column's cell is its number, masked.
    mask: u32,
}

impl Row {
    pub fn new(first_cell: usize, balls: usize, columns: usize) -> Self {
        let wrapped = balls.next_power_of_two();
        let (cell_count, mask) = if columns <= CELLS_A_BALL * balls {
            (columns, u32::MAX)
        } else {
            (wrapped, wrapped as u32 - 1)
        };
        Self {
            first_cell: first_cell as u32,
            cell_count: cell_count as u32,
            mask,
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

    /// Its balls are counted from index `first_ball`.
    #[inline(always)]
    pub(super) fn row(&self, row: usize, first_ball: usize) -> RowCells<'a> {
        let row = self.rows[row - self.first_row];
        RowCells {
            starts: &self.starts[row.first_cell() - self.first_cell..][..=row.cell_count as usize],
            mask: row.mask as usize,
            first_ball,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct RowCells<'a> {
    starts: &'a [u32],
    mask: usize,
    first_ball: usize,
}

impl RowCells<'_> {
    #[inline(always)]
    fn start(&self, cell: usize) -> usize {
        self.starts[cell] as usize - self.first_ball
    }

    #[inline(always)]
    pub fn balls(&self) -> Range<usize> {
        self.start(0)..self.start(self.starts.len() - 1)
    }

    /// The balls in columns `left..=right`, with any that wrap onto the same cells. The second
    /// run is empty unless the columns wrap.
    #[inline(always)]
    pub fn runs(&self, left: usize, right: usize) -> [Range<usize>; 2] {
        let first = left & self.mask;
        let end = first + (right - left) + 1;
        if end < self.starts.len() {
            [self.start(first)..self.start(end), 0..0]
        } else if right - left >= self.mask {
            [self.balls(), 0..0]
        } else {
            let all = self.balls();
            let wrapped_end = self.start((right & self.mask) + 1);
            [self.start(first)..all.end, all.start..wrapped_end]
        }
    }
}
