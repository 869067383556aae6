//! The size of cells, and which level a ball is filed on.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use crate::solver::cpu::balls::Path;
use crate::solver::cpu::plan::Step;
use crate::solver::tuning::{BULK_RATIO, CELL_WIDTH};

/// Keeps column numbers exact in an `f32`.
const MOST_COLUMNS: f32 = (1 << 22) as f32;

/// Outliers are classed by reach in powers of four: the `f32` exponent without its last bit.
pub const CLASSES: usize = 128;

pub fn class_of(reach: f32) -> usize {
    (reach.to_bits() >> 24) as usize % CLASSES
}

pub fn reach_of_class(class: usize) -> f32 {
    f32::from_bits((class as u32 + 1) << 24)
}

/// Equal divisions of one axis of the world.
#[derive(Clone, Copy, Default)]
pub struct Axis {
    pub per_pixel: f32,
    pub last: f32,
}

impl Axis {
    fn new(length: f32, least_size: f32, most: f32) -> Self {
        let count = (length / least_size).floor().clamp(1.0, most);
        Self {
            per_pixel: count / length,
            last: count - 1.0,
        }
    }

    pub fn count(&self) -> usize {
        self.last as usize + 1
    }

    /// Places outside the world belong to its edge.
    #[inline(always)]
    pub fn at(&self, position: f32) -> usize {
        (position * self.per_pixel).max(0.0).min(self.last) as usize
    }

    #[inline(always)]
    pub fn at_lanes<S: Simd>(&self, positions: f32x16<S>) -> i32x16<S> {
        let scaled = positions * self.per_pixel;
        scaled.max(0.0).min(self.last).to_int()
    }

    /// How far each of these divisions is from the stretch `low..=high`, or a little less.
    #[inline(always)]
    pub fn gaps<S: Simd>(&self, divisions: i32x16<S>, [low, high]: [f32; 2]) -> f32x16<S> {
        /// For each division of the axis: how far rounding may misplace a ball.
        const ROUNDING: f32 = 1.0 / MOST_COLUMNS;
        let (low, high) = (
            (low * self.per_pixel).min(self.last),
            (high * self.per_pixel).max(1.0),
        );
        let starts: f32x16<S> = divisions.to_float();
        let gaps = (starts - high).max(low - (starts + 1.0)) - ROUNDING * self.last;
        gaps.max(0.0) / self.per_pixel
    }
}

/// Rows at least two reaches tall, so that balls can meet only those in adjacent rows.
#[derive(Clone, Default)]
pub struct Level {
    /// The reaches of the balls here are over `least_reach` and at most `reach`.
    pub least_reach: f32,
    pub reach: f32,
    pub columns: Axis,
    pub rows: Axis,
    /// Rows are numbered through all levels.
    pub first_row: usize,
}

impl Level {
    /// `height` is a row's, in reaches. Has no more rows than balls, however large the world.
    pub fn new(
        (reach, height): (f32, f32),
        count: usize,
        world: [f32; 2],
        first_row: usize,
    ) -> Self {
        let most_rows = (count as f32).clamp(1.0, MOST_COLUMNS);
        Self {
            least_reach: reach / BULK_RATIO,
            reach,
            columns: Axis::new(world[0], CELL_WIDTH * reach, MOST_COLUMNS),
            rows: Axis::new(world[1], height * reach, most_rows),
            first_row,
        }
    }

    /// One cell that takes every ball.
    pub fn single_cell() -> Self {
        Self {
            reach: 1e30,
            ..Self::default()
        }
    }

    pub fn row_range(&self) -> Range<usize> {
        self.first_row..self.first_row + self.rows.count()
    }

    pub fn takes(&self, reach: f32) -> bool {
        self.least_reach < reach && reach <= self.reach
    }

    pub fn row_of(&self, path: Path, step: &Step) -> usize {
        self.first_row + self.rows.at(path.y + path.vy * (0.5 * step.duration))
    }

    pub fn column_of(&self, path: Path, step: &Step) -> usize {
        self.columns.at(path.x + path.vx * (0.5 * step.duration))
    }

    /// For the bulk, whose first row is 0.
    #[inline(always)]
    pub fn rows_of<S: Simd>(&self, path: Path<f32x16<S>>, step: &Step) -> i32x16<S> {
        self.rows.at_lanes(path.y + path.vy * (0.5 * step.duration))
    }

    #[inline(always)]
    pub fn columns_of<S: Simd>(&self, path: Path<f32x16<S>>, step: &Step) -> i32x16<S> {
        self.columns
            .at_lanes(path.x + path.vx * (0.5 * step.duration))
    }
}

/// The level that `row` is on.
pub fn level_of(levels: &[Level], row: usize) -> &Level {
    &levels[levels.partition_point(|level| level.first_row <= row) - 1]
}
