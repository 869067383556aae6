//! The solver's state, and the order of work in a tick.

use std::sync::Arc;

use super::balls::Balls;
use super::flight::{damp, fly};
use super::flow::Flow;
use super::grid::Grid;
use super::guard::guard;
use super::impacts::Impacts;
use super::lanes::vectorised;
use super::plan::{Plan, Step};
use super::resting::Resting;
use super::survey::Survey;
use crate::ball::Body;
use crate::solver::boundary::{Boundary, Pose, Scenery};
use crate::solver::census::Census;
use crate::solver::invariants::Audit;
use crate::solver::laws::{RestLaw, dither};
use crate::solver::tuning::ONE_TASK;
use crate::solver::{Hit, Impact, Laws, warnings};

#[derive(Clone)]
pub struct CpuSolver {
    pub(super) balls: Balls,
    pub(super) world: [f32; 2],
    pub(super) laws: Laws,
    pub(super) scenery: Arc<Scenery>,
    /// Of the scene, as the next tick begins.
    pub(super) age: u64,
    pub(super) flow: Flow,
    pub(super) census: Census,
    pub(super) grid: Grid,
    pub(super) impacts: Impacts,
    pub(super) resting: Resting,
    pub(super) watched: Option<usize>,
    pub(super) hits: Vec<Hit>,
    pub(super) impact: Option<Impact>,
    pub(super) weighs_walls: bool,
    /// Since it was last taken.
    pub(super) wall_impulse: f64,
    pub(super) warning: Option<&'static str>,
    pub(super) audit: Audit,
    /// Working memory for a step.
    poses: Vec<Pose>,
    /// In the last tick.
    steps: u32,
    /// Since the start, wrapping around.
    step_number: u32,
}

impl CpuSolver {
    pub fn new(bodies: impl ExactSizeIterator<Item = Body>, world: [f64; 2], laws: Laws) -> Self {
        let mut balls = Balls::default();
        balls.extend(bodies);
        let mut solver = Self {
            scenery: Arc::default(),
            age: 0,
            flow: Flow::default(),
            poses: Vec::new(),
            census: balls.census(),
            balls,
            world: world.map(|length| length as f32),
            laws,
            grid: Grid::default(),
            impacts: Impacts::default(),
            resting: Resting::default(),
            watched: None,
            hits: Vec::new(),
            impact: None,
            weighs_walls: false,
            wall_impulse: 0.0,
            warning: None,
            audit: Audit::default(),
            steps: 1,
            step_number: 0,
        };
        solver.fit_arrays();
        solver
    }

    pub(super) fn tick(&mut self) {
        let (scenery, mut poses) = (self.scenery.clone(), std::mem::take(&mut self.poses));
        let (world, laws) = (self.world, self.laws);
        let plan = Plan::new(
            &self.balls,
            &self.census,
            laws,
            (world, &scenery),
            self.steps,
        );
        self.warning = plan.as_ref().and_then(|plan| self.warning_for(plan));
        if let Some(Plan { steps, step, .. }) = plan {
            self.steps = steps;
            for done in 0..steps {
                scenery.pose(self.age, [done, steps], step.duration, &mut poses);
                let boundary = || Boundary::new(&scenery, &poses, world, laws, step.duration);
                self.take_step(&Step {
                    boundary: scenery.needs_boundary(laws).then(boundary),
                    dither: dither(self.step_number),
                    opens_tick: done == 0,
                    weighs_walls: self.weighs_walls,
                    ..step
                });
            }
        }
        if laws.damping < 1.0 {
            let balls = &mut self.balls;
            for speeds in [&mut balls.vx, &mut balls.vy, &mut balls.spin] {
                damp(speeds, laws.damping as f32);
            }
        }
        self.read_log();
        self.age += 1;
        if scenery.has_flow {
            // A step of no length, at the end of the tick.
            scenery.pose(self.age, [0, 1], 1.0, &mut poses);
            self.admit(&Boundary::new(&scenery, &poses, world, laws, 0.0));
        }
        self.poses = poses;
        let bodies = (0..self.balls.len()).map(|index| self.balls.body(index));
        let is_exempt = self.warning.is_some() || scenery.has_flow || !scenery.is_empty();
        self.audit.check(bodies, world, laws, is_exempt);
    }

    fn take_step(&mut self, step: &Step) {
        if self.balls.len() == 0 {
            return;
        }
        let survey = Survey::of(&self.balls, step);
        if step.may_rest {
            self.step_with_contacts(step, survey);
        } else {
            self.step_elastic(step, survey);
        }
        if (step.boundary.as_ref())
            .is_some_and(|boundary| guard(self.balls.all(), boundary, !step.may_rest))
        {
            self.remove_drained();
        }
        self.step_number = self.step_number.wrapping_add(1);
    }

    /// Sorts, moves and collides each strip in one go, while it is in cache.
    fn step_elastic(&mut self, step: &Step, survey: Survey) {
        let count = self.balls.len();
        self.impacts.prepare(self.grid.largest_strip());
        self.grid.sort(&mut self.balls, step, survey, |run, cells| {
            vectorised!(_ => fly(run, step));
            if count >= ONE_TASK {
                self.impacts.in_strip(run, cells, step, count);
            }
        });
        self.impacts.finish(&mut self.balls, &self.grid, step);
    }

    /// A quiet step is one in which no impact can come. It needs no search for impacts, and while
    /// the list of contacts holds, no sort either.
    fn step_with_contacts(&mut self, step: &Step, survey: Survey) {
        let (ground, radius) = (f32::from(step.pull > 0.0), self.census.small_radius());
        let landing_speed = step.rest.speed(RestLaw::at_wall(0), ground, radius);
        let is_slow = step.rest.settles()
            && 2.0 * survey.top_speed <= landing_speed
            && self.scenery.top_speed == 0.0;
        let keeps_list = is_slow && self.resting.still_holds();
        if !keeps_list {
            self.resting.remember(&mut self.balls);
            self.grid.sort(&mut self.balls, step, survey, |_, _| {});
            self.resting.list(&self.balls, &self.grid, step, is_slow);
        }
        let is_quiet = keeps_list || (is_slow && self.resting.expects_no_impact(step));
        let top_speed = survey.top_speed.max(self.scenery.top_speed);
        self.wall_impulse += (self.resting).advance(&mut self.balls, step, top_speed, is_quiet);
        if !is_quiet {
            self.impacts.prepare(self.grid.largest_strip());
            if self.balls.len() >= ONE_TASK {
                let suspects = self.resting.suspects(&self.balls, step);
                (self.impacts).in_strips(&mut self.balls, &self.grid, step, suspects);
            }
            self.impacts.finish(&mut self.balls, &self.grid, step);
        }
        self.resting.part_sunken(&mut self.balls, step);
    }

    fn read_log(&mut self) {
        let log = self.impacts.log();
        self.wall_impulse += log.take_wall_impulse();
        self.hits.clear();
        self.impact = None;
        let Some(watched) = self.watched else {
            return;
        };
        if let Some(index) = self.balls.index_of(watched) {
            self.resting.supports(&self.balls, index, &mut log.hits);
        }
        for hit in log.hits.drain(..) {
            if !self.hits.contains(&hit) {
                self.hits.push(hit);
            }
        }
        for balls in log.impacts.drain(..) {
            Impact::note(&mut self.impact, balls, watched);
        }
    }

    fn warning_for(&self, plan: &Plan) -> Option<&'static str> {
        if self.census.overfills(self.world) {
            Some(warnings::TOO_SMALL)
        } else if plan.step.springs.too_heavy {
            Some(warnings::TOO_HEAVY)
        } else {
            plan.too_fast.then_some(warnings::TOO_FAST)
        }
    }
}
