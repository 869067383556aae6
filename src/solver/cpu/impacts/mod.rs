//! Impacts, replayed at their times of impact and in that order.
//!
//! The balls are already where the step would end without impacts. Each impact moves the ends of
//! two paths, as `solver::laws` derives, and the two balls then look for new partners along what
//! remains of them. Times here count down: `left` is the time to the end of the step.
//!
//! A small scene is one task, in exact order. A large scene runs its strips, then its seams, then
//! its outliers. Strips and seams order their collisions to 1/32 of a step, and a later task takes
//! a ball's latest path for the whole step, so a few collisions come slightly early or late.

mod foresee;
mod log;
mod obstacles;
mod pair;
mod plough;
mod queue;
mod replay;
mod strays;
mod wall;

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::balls::{Balls, Run};
use super::grid::{Cells, Grid, Region};
use super::lanes::vectorised;
use super::plan::Step;
use super::resting::Suspects;
use super::tasks::{PerThread, fan_out};
use crate::solver::tuning::{DEFLECTED_ONE_IN, ONE_TASK, RATION, SHARED_RATION};
use log::Log;
use queue::Order;
use replay::{Replay, Scratch};

/// Where a task looks for its first collisions. The rest follow from those.
#[derive(Clone)]
pub enum Seeds<'a> {
    /// Among the bulk, and at the walls.
    Strip,
    /// Among these of the bulk, and at the walls.
    Suspects(&'a Suspects),
    /// Between this row and the next.
    Seam(usize),
    /// Around these balls.
    Outliers(Range<usize>),
    /// Among the bulk, around these balls, and at the walls.
    Everything(Range<usize>),
}

impl Seeds<'_> {
    fn order(&self, step: &Step) -> Order {
        match self {
            Self::Strip | Self::Suspects(_) | Self::Seam(_) => Order::Sliced(step.duration),
            Self::Outliers(_) | Self::Everything(_) => Order::Exact,
        }
    }
}

#[derive(Default)]
pub struct Impacts {
    scratch: PerThread<Scratch>,
    /// For tasks that see all the balls, so that only one scratch grows that large.
    whole: Scratch,
    regions: Vec<(usize, Region)>,
    watched: Option<u32>,
    log: Mutex<Log>,
}

/// Nothing here but the watched ball affects later steps.
impl Clone for Impacts {
    fn clone(&self) -> Self {
        Self {
            watched: self.watched,
            ..Self::default()
        }
    }
}

impl Impacts {
    pub fn watch(&mut self, id: Option<u32>) {
        self.watched = id;
    }

    /// What has been noted since this was last emptied.
    pub fn log(&mut self) -> &mut Log {
        self.log.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn prepare(&mut self, largest_strip: usize) {
        self.scratch
            .prepare(|scratch| scratch.make_room(largest_strip, Order::Sliced(1.0)));
    }

    /// Replays a strip of a large scene.
    pub fn in_strip(&self, run: &mut Run, cells: Cells, step: &Step, count: usize) {
        self.scratch
            .with(|scratch| self.replay(run, cells, step, count, Seeds::Strip, scratch));
    }

    /// Replays every strip of a large scene.
    pub fn in_strips<'a>(
        &mut self,
        balls: &mut Balls,
        grid: &Grid,
        step: &Step,
        suspects: impl Fn(usize) -> &'a Suspects + Sync,
    ) {
        let seeds = |strip: usize, region: &Region| match suspects(strip) {
            many if many.deflected.len() > region.balls.len() / DEFLECTED_ONE_IN => Seeds::Strip,
            few => Seeds::Suspects(few),
        };
        self.in_regions(balls, grid, step, grid.strips(), seeds);
    }

    /// Replays what the strips of a large scene have left, or all of a small one.
    pub fn finish(&mut self, balls: &mut Balls, grid: &Grid, step: &Step) {
        let count = balls.len();
        let seeds = if count < ONE_TASK {
            self.whole.make_room(count, Order::Exact);
            Seeds::Everything(grid.outliers())
        } else {
            let seeds = |_, seam: &Region| Seeds::Seam(seam.seam_row.expect("a seam"));
            self.in_regions(balls, grid, step, grid.seams(), seeds);
            if grid.outliers().is_empty() {
                return;
            }
            Seeds::Outliers(grid.outliers())
        };
        let mut scratch = std::mem::take(&mut self.whole);
        let cells = grid.cells(&grid.everything());
        self.replay(&mut balls.all(), cells, step, count, seeds, &mut scratch);
        self.whole = scratch;
    }

    fn in_regions<'a>(
        &mut self,
        balls: &mut Balls,
        grid: &Grid,
        step: &Step,
        regions: impl Iterator<Item = Region>,
        seeds: impl Fn(usize, &Region) -> Seeds<'a> + Sync,
    ) {
        let count = balls.len();
        let mut tasks = std::mem::take(&mut self.regions);
        tasks.clear();
        tasks.extend(regions.enumerate());
        let work = |mut run: Run, (place, region): &mut (usize, Region)| {
            let seeds = seeds(*place, region);
            let cells = grid.cells(region);
            self.scratch
                .with(|scratch| self.replay(&mut run, cells, step, count, seeds, scratch));
        };
        fan_out(balls.all(), &mut tasks, &|task| task.1.balls.start, &work);
        self.regions = tasks;
    }

    fn replay(
        &self,
        run: &mut Run,
        cells: Cells,
        step: &Step,
        count: usize,
        seeds: Seeds,
        scratch: &mut Scratch,
    ) {
        let ration = (SHARED_RATION * step.duration / count as f32).max(RATION) as u32;
        vectorised!(simd => {
            Replay { simd, run, cells, step, ration, watched: self.watched, scratch }.run(seeds)
        });
        if !scratch.log.is_empty() {
            let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
            log.append(&mut scratch.log);
        }
    }
}
