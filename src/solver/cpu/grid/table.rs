//! From a row and a range of columns to the balls there.
//!
//! A well-filled row has a cell for every column. A sparse row has about as many cells as balls,
//! and its columns wrap round onto them, so memory follows the balls and not the world's area.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};

use super::level::Level;
use crate::solver::cpu::lanes::{LANES, set_lanes};
use crate::solver::tuning::{CELLS_A_BALL, LARGE};

/// One row, or one in each lane.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Row<T = u32> {
    first_cell: T,
    cell_count: T,
    /// A column's cell is its number, masked.
    mask: T,
}

impl<S: Simd> Row<u32x16<S>> {
    /// The cells of columns `left..=right`, as the first and the end of two runs. The second is
    /// empty unless the columns wrap round.
    #[inline(always)]
    pub fn cells(&self, [left, right]: [i32x16<S>; 2]) -> [[u32x16<S>; 2]; 2] {
        let first = left.cast_unsigned() & self.mask;
        let end = first + (right - left + 1).cast_unsigned();
        let wrapped = (end.max(self.cell_count) - self.cell_count).min(first);
        let start = self.first_cell;
        [
            [start + first, start + end.min(self.cell_count)],
            [start, start + wrapped],
        ]
    }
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

    /// Whether a ball is an outlier that spans several of the bulk's rows.
    #[inline(always)]
    pub fn is_large(&self, radius: f32) -> bool {
        radius > LARGE * self.levels[0].reach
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

    /// Whether the bulk's rows here are full and follow each other in the table.
    pub(super) fn is_regular(&self) -> bool {
        let (bulk, first) = (&self.levels[0], self.rows[0].first_cell());
        let rows = self.rows[..self.rows_on(bulk).len()].iter();
        let columns = bulk.columns.count();
        (rows.zip(0..)).all(|(row, place)| *row == Row::full(first + place * columns, columns))
    }

    /// One row in every lane.
    #[inline(always)]
    pub(super) fn row<S: Simd>(&self, simd: S, row: usize) -> Row<u32x16<S>> {
        let row = self.rows[row - self.first_row];
        Row {
            first_cell: u32x16::splat(simd, row.first_cell),
            cell_count: u32x16::splat(simd, row.cell_count),
            mask: u32x16::splat(simd, row.mask),
        }
    }

    /// For rows of the bulk, where it [is regular](Self::is_regular).
    #[inline(always)]
    pub(super) fn regular_rows<S: Simd>(&self, rows: i32x16<S>) -> Row<u32x16<S>> {
        let top = self.row(rows.simd, self.first_row);
        let places = rows.cast_unsigned() - self.first_row as u32;
        Row {
            first_cell: top.first_cell + places * top.cell_count,
            ..top
        }
    }

    /// For any rows, in the `lanes` that are set.
    #[inline(always)]
    pub(super) fn rows<S: Simd>(&self, rows: i32x16<S>, lanes: u32) -> Row<u32x16<S>> {
        let (numbers, mut fields) = (rows.to_array(), [[0; LANES]; 3]);
        for lane in set_lanes(lanes).map(|lane| lane % LANES) {
            let row = self.rows[numbers[lane] as usize - self.first_row];
            (fields[0][lane], fields[1][lane]) = (row.first_cell, row.cell_count);
            fields[2][lane] = row.mask;
        }
        Row {
            first_cell: u32x16::load_array(rows.simd, fields[0]),
            cell_count: u32x16::load_array(rows.simd, fields[1]),
            mask: u32x16::load_array(rows.simd, fields[2]),
        }
    }

    /// The index of the first ball in a cell.
    #[inline(always)]
    pub(super) fn start(&self, cell: u32) -> u32 {
        self.starts[cell as usize - self.first_cell]
    }
}
