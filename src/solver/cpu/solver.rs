//! The solver's state, and the order of work in a tick.

use super::balls::Balls;
use super::flight::fly;
use super::grid::Grid;
use super::impacts::Impacts;
use super::lanes::vectorised;
use super::plan::{Plan, Step};
use super::resting::Resting;
use super::survey::{Census, Survey};
use crate::ball::Body;
use crate::solver::{Hit, Laws};

/// No packing of discs of one size covers more of the plane: π/√12.
const DENSEST_COVER: f32 = 0.9069;

#[derive(Clone)]
pub struct CpuSolver {
    pub(super) balls: Balls,
    pub(super) world: [f32; 2],
    pub(super) laws: Laws,
    pub(super) census: Census,
    pub(super) grid: Grid,
    pub(super) impacts: Impacts,
    pub(super) resting: Resting,
    pub(super) watched: Option<usize>,
    pub(super) hits: Vec<Hit>,
    pub(super) warning: Option<&'static str>,
    steps: u32,
}

impl CpuSolver {
    pub fn new(bodies: impl ExactSizeIterator<Item = Body>, world: [f64; 2], laws: Laws) -> Self {
        let mut balls = Balls::default();
        balls.extend(bodies);
        Self {
            census: Census::of(&balls),
            balls,
            world: world.map(|length| length as f32),
            laws,
            grid: Grid::default(),
            impacts: Impacts::default(),
            resting: Resting::default(),
            watched: None,
            hits: Vec::new(),
            warning: None,
            steps: 1,
        }
    }

    pub(super) fn tick(&mut self) {
        self.hits.clear();
        if self.balls.len() == 0 {
            self.warning = None;
            return;
        }
        let plan = Plan::new(&self.balls, &self.census, self.laws, self.world, self.steps);
        self.steps = plan.steps;
        self.warning = self.warning_for(&plan);
        let mut step = plan.step;
        for _ in 0..plan.steps {
            let survey = Survey::of(&self.balls, &step);
            if step.may_rest {
                self.step_with_contacts(&step, survey);
            } else {
                self.step_elastic(&step, survey);
            }
            step.opens_tick = false;
        }
        self.collect_hits();
    }

    /// Sorts, moves and collides each strip in one go, while it is in cache.
    fn step_elastic(&mut self, step: &Step, survey: Survey) {
        self.resting = Resting::default();
        let count = self.balls.len();
        self.impacts.prepare(self.grid.largest_strip());
        self.grid
            .sort(&mut self.balls, step, survey.bulk_reach, |run, cells| {
                vectorised!(_ => fly(run, step));
                if count >= Impacts::ONE_TASK {
                    self.impacts.in_strip(run, cells, step, count);
                }
            });
        self.impacts.finish(&mut self.balls, &self.grid, step);
    }

    fn step_with_contacts(&mut self, step: &Step, survey: Survey) {
        // Where no two balls can meet fast enough to bounce, every contact is a lasting one.
        let is_quiet = 2.0 * survey.top_speed <= step.bearable_speed(self.census.small_radius);
        if !(is_quiet && self.resting.still_holds()) {
            self.resting.remember(&self.balls);
            self.grid
                .sort(&mut self.balls, step, survey.bulk_reach, |_, _| {});
            self.resting.list(&self.balls, &self.grid, step, is_quiet);
        }
        self.resting.advance(&mut self.balls, step, !is_quiet);
        if !is_quiet {
            self.impacts.prepare(self.grid.largest_strip());
            if self.balls.len() >= Impacts::ONE_TASK {
                self.impacts.in_strips(&mut self.balls, &self.grid, step);
            }
            self.impacts.finish(&mut self.balls, &self.grid, step);
        }
        self.resting.part_sunken(&mut self.balls, step);
    }

    fn collect_hits(&mut self) {
        let Some(index) = self.watched.and_then(|id| self.balls.index_of(id)) else {
            return;
        };
        let all = self.impacts.hits();
        self.resting.supports(&self.balls, index, all);
        for hit in all.drain(..) {
            if !self.hits.contains(&hit) {
                self.hits.push(hit);
            }
        }
    }

    fn warning_for(&self, plan: &Plan) -> Option<&'static str> {
        if self.census.count > 1 && self.census.cover(self.world) > DENSEST_COVER {
            Some("The world is too small for these balls, so they may overlap.")
        } else if plan.too_heavy {
            Some("The load is more than the solver holds, so balls may sink into each other.")
        } else if plan.too_fast {
            Some("Most balls are too fast for the solver, so it runs them in slow motion.")
        } else {
            None
        }
    }
}
