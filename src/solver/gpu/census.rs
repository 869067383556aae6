//! What sizes and masses there are, and the grid that suits them.
//!
//! Each level of the grid holds radii within a factor of about two. Where a level has many more
//! cells than balls, cells share slots, so memory follows the count and not the world's area.

use super::shared::{Ball, Level, MAX_LEVELS, NONE};

/// A cell's side, in radii of its level's largest ball. A search then spans two or three rows.
pub const CELL_RADII: f32 = 3.0;

/// A summary of some balls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Class {
    pub count: usize,
    pub smallest: f32,
    pub largest: f32,
    pub lightest: f32,
    pub heaviest: f32,
    pub mass: f64,
    pub area: f64,
}

impl Class {
    fn of(ball: &Ball) -> Self {
        Self {
            count: 1,
            smallest: ball.radius,
            largest: ball.radius,
            lightest: ball.mass,
            heaviest: ball.mass,
            mass: ball.mass.into(),
            area: std::f64::consts::PI * f64::from(ball.radius).powi(2),
        }
    }

    fn join(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            smallest: self.smallest.min(other.smallest),
            largest: self.largest.max(other.largest),
            lightest: self.lightest.min(other.lightest),
            heaviest: self.heaviest.max(other.heaviest),
            mass: self.mass + other.mass,
            area: self.area + other.area,
        }
    }
}

/// The balls by octave of radius, smallest first.
#[derive(Clone, Debug, Default)]
pub struct Census(Vec<Class>);

impl Census {
    pub fn add(&mut self, ball: &Ball) {
        let octave = |radius: f32| radius.to_bits() >> (f32::MANTISSA_DIGITS - 1);
        let classes = &mut self.0;
        match classes.binary_search_by_key(&octave(ball.radius), |class| octave(class.smallest)) {
            Ok(place) => classes[place] = classes[place].join(Class::of(ball)),
            Err(place) => classes.insert(place, Class::of(ball)),
        }
    }

    pub fn classes(&self) -> &[Class] {
        &self.0
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|class| class.count).sum()
    }

    pub fn total(&self) -> Option<Class> {
        self.0.iter().copied().reduce(Class::join)
    }

    /// The class with the most balls.
    pub fn typical(&self) -> Option<Class> {
        self.0.iter().copied().max_by_key(|class| class.count)
    }

    pub fn grid(&self, world: [f32; 2]) -> Grid {
        let mut grid = Grid::default();
        for class in self.merged(2.0) {
            let level = level_for(class, world, grid.slots);
            grid.levels[grid.level_count] = level;
            grid.level_count += 1;
            grid.slots += level.slots;
        }
        grid
    }

    /// Classes whose radii span at most `ratio`, or more if there would be too many.
    fn merged(&self, ratio: f32) -> Vec<Class> {
        let mut merged: Vec<Class> = Vec::new();
        for &class in &self.0 {
            match merged.last_mut() {
                Some(last) if class.largest <= ratio * last.smallest => *last = last.join(class),
                _ => merged.push(class),
            }
        }
        if merged.len() > MAX_LEVELS {
            return self.merged(2.0 * ratio);
        }
        merged
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Grid {
    pub levels: [Level; MAX_LEVELS],
    pub level_count: usize,
    pub slots: u32,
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
