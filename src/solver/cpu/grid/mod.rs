//! The grid: balls sorted by row and cell, so that a ball's neighbours are a few short runs.
//!
//! A ball is filed under the middle of its path for the step. Most balls have about the same
//! reach and share one level, the bulk. Outliers (much larger, smaller or faster) go on levels of
//! their own, after the bulk in memory. The bulk's rows are grouped into strips that fit a core's
//! cache; a strip is the unit of work for a thread, and the seams between strips come afterwards.
//!
//! ```text
//! balls:  | strip 0 | strip 1 | strip 2 | outliers |
//! seams:       |  seam 1 | seam 2 |
//! ```

mod finds;
mod level;
mod search;
mod sketch;
mod sort;
mod strips;
mod sweep;
mod table;

pub use finds::Finds;
pub use search::Search;
pub use strips::{Region, Strip};
pub use sweep::Sweep;
pub use table::Cells;

use super::balls::{Balls, Run};
use super::plan::Step;
use super::survey::Survey;
use super::tasks::{Part, PerThread, fan_out, make_room};
use strips::Partition;
use table::Row;

#[derive(Default)]
pub struct Grid {
    partition: Partition,
    rows: Vec<Row>,
    cells: Vec<u32>,
    /// The sort writes here, and then this and the balls change places.
    spare: Balls,
    scratch: PerThread<sort::Scratch>,
}

/// Only the partition affects later steps.
impl Clone for Grid {
    fn clone(&self) -> Self {
        Self {
            partition: self.partition.clone(),
            ..Self::default()
        }
    }
}

impl Grid {
    /// To be called when the balls, their arrays or the world change.
    pub fn reset(&mut self) {
        self.partition.forget();
        self.spare = Balls::default();
    }

    /// To be called instead when a few balls were removed or appended. The layout stays, and the
    /// next sort finds each ball that is in the wrong strip, as it always does.
    pub fn recount(&mut self, balls: &Balls) {
        let count = balls.len();
        for strip in &mut self.partition.strips {
            strip.balls = strip.balls.start.min(count)..strip.balls.end.min(count);
        }
        if let Some(last) = self.partition.strips.last_mut() {
            last.balls.end = count;
        }
        (self.spare.can_spin, self.spare.is_guarded) = (balls.can_spin, balls.is_guarded);
        (self.spare.may_rest, self.spare.slots) = (balls.may_rest, balls.slots);
        self.spare.resize(count);
        self.spare.radius.copy_from_slice(&balls.radius);
        self.spare.mass.copy_from_slice(&balls.mass);
    }

    /// Sorts the balls, and calls `then` on each strip while it is still in cache. The last call
    /// is for the outliers, and may have none.
    pub fn sort(
        &mut self,
        balls: &mut Balls,
        step: &Step,
        survey: Survey,
        then: impl Fn(&mut Run, Cells) + Sync,
    ) {
        self.partition.update(balls, step, survey);
        let largest = self.largest_strip();
        let Partition { levels, strips, .. } = &mut self.partition;
        let (rows, cells) = strips
            .last()
            .map_or((0, 0), |last| (last.rows.end, last.cells.end));
        make_room(&mut self.cells, cells);
        make_room(&mut self.rows, rows);
        self.rows.resize(rows, Row::default());
        self.cells.resize(cells, 0);
        if self.spare.len() == 0 {
            // The sort skips the arrays that are the same throughout.
            self.spare = balls.clone();
        }
        self.scratch.prepare(|scratch| scratch.make_room(largest));

        let tables = (Part::whole(&mut self.rows), Part::whole(&mut self.cells));
        fan_out(
            (self.spare.all(), tables),
            strips,
            &|strip| (strip.balls.start, (strip.rows.start, strip.cells.start)),
            &|(mut run, (mut rows, mut cells)), strip| {
                self.scratch.with(|scratch| {
                    let places = scratch.places(balls, strip, levels, step, &mut rows, &mut cells);
                    sort::scatter(balls, strip, places, &mut run, step);
                });
                let cells =
                    Cells::new(levels, (rows.first, rows.items), (cells.first, cells.items));
                then(&mut run, cells);
            },
        );
        std::mem::swap(balls, &mut self.spare);
    }

    pub fn largest_strip(&self) -> usize {
        let sizes = self.partition.strips.iter().map(Strip::size);
        sizes.max().unwrap_or(0)
    }

    /// The bulk's strips, and then the outliers.
    pub fn strips(&self) -> impl ExactSizeIterator<Item = Region> {
        self.partition.strips.iter().map(|strip| Region {
            rows: strip.rows.clone(),
            balls: strip.balls.clone(),
            seam_row: None,
        })
    }

    /// Each from the middle of one of the bulk's strips to the middle of the next.
    pub fn seams(&self) -> impl ExactSizeIterator<Item = Region> {
        let first_ball = |row: usize| self.cells[self.rows[row].first_cell()] as usize;
        let middle = |strip: &Strip| strip.rows.start.midpoint(strip.rows.end);
        let (_, bulk) = self.partition.strips.split_last().expect("sorted");
        bulk.windows(2).map(move |pair| {
            let rows = middle(&pair[0])..middle(&pair[1]);
            Region {
                balls: first_ball(rows.start)..first_ball(rows.end),
                rows,
                seam_row: Some(pair[0].rows.end - 1),
            }
        })
    }

    /// Every row of every level.
    pub fn everything(&self) -> Region {
        Region {
            rows: 0..self.rows.len(),
            balls: 0..self.spare.len(),
            seam_row: None,
        }
    }

    /// The indices of the outliers.
    pub fn outliers(&self) -> std::ops::Range<usize> {
        self.partition.strips.last().expect("sorted").balls.clone()
    }

    pub fn cells(&self, region: &Region) -> Cells<'_> {
        let rows = (region.rows.start, &self.rows[region.rows.clone()]);
        Cells::new(&self.partition.levels, rows, (0, &self.cells))
    }
}
