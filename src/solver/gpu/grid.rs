//! The layout of the grid that suits a scene's sizes.
//!
//! Each level of the grid holds radii within a factor of about two. Where a level has many more
//! cells than balls, cells share slots, so memory follows the count and not the world's area.

use super::shared::{Level, MOST_LEVELS, NONE};
use crate::solver::census::{Census, Class};
use crate::solver::tuning::CELL_RADII;

#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub levels: [Level; MOST_LEVELS],
    pub level_count: usize,
    pub slots: u32,
}

impl Grid {
    pub fn new(census: &Census, world: [f32; 2]) -> Self {
        let mut grid = Self::default();
        for class in merged(census.by_radius(), 2.0) {
            let level = level_for(class, world, grid.slots);
            grid.levels[grid.level_count] = level;
            grid.level_count += 1;
            grid.slots += level.slots;
        }
        grid
    }
}

/// Classes whose radii span at most `ratio`, or more if there would be too many.
fn merged(classes: &[Class], ratio: f32) -> Vec<Class> {
    let mut wider: Vec<Class> = Vec::new();
    for &class in classes {
        match wider.last_mut() {
            Some(last) if class.largest <= ratio * last.smallest => *last = last.join(class),
            _ => wider.push(class),
        }
    }
    if wider.len() > MOST_LEVELS {
        return merged(classes, 2.0 * ratio);
    }
    wider
}

fn level_for(class: Class, world: [f32; 2], first_slot: u32) -> Level {
    let cells_per_pixel = 1.0 / (CELL_RADII * class.largest);
    let last_cell = world.map(|side| (side * cells_per_pixel) as u32);
    let [columns, rows] = last_cell.map(|last| u64::from(last) + 1);
    let shared = (2 * class.count).next_power_of_two() as u32;
    let (slots, stride, mask) = if columns * rows <= u64::from(shared) {
        ((columns * rows) as u32, columns as u32, NONE)
    } else {
        // Rows that start a golden section apart spread evenly, whatever a cluster's shape.
        let stride = (f64::from(shared) * 0.618_034) as u32 | 1;
        (shared, stride, shared - 1)
    };
    Level {
        largest: class.largest,
        cells_per_pixel,
        last_cell,
        first_slot,
        slots,
        stride,
        mask,
    }
}
