//! The GPU solver: physical rules in compute shaders, with the balls kept on the device.
//!
//! A tick is one or more steps. Each sorts the balls into a grid, presses those that rest on each
//! other, resolves impacts at their moments of contact, and moves every ball along its parabola.
//! `shaders/solver` holds the physics; this module plans ticks and records them. No result depends
//! on the order in which threads run, so a run repeats exactly on one device and driver.

mod dispatcher;
mod feedback;
mod grid;
mod kernels;
mod plan;
mod reading;
mod shared;
mod stages;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use anyhow::Result;
use bytemuck::{bytes_of, cast_slice};

use crate::ball::Body;
use crate::device::Gpu;
use crate::frame::Motions;
use crate::solver::census::Census;
use crate::solver::invariants::Audit;
use crate::solver::laws::{carry, dither};
use crate::solver::{Hit, Laws, Solver};
use dispatcher::{Dispatcher, Name};
use feedback::Feedback;
use plan::Setting;
use reading::Cache;
use shared::{Ball, Edit, NONE, Params, SAMPLES, length, narrow};

/// Balls cross the bus this many at a time, so the host never holds a second copy of them all.
const BATCH: usize = 1 << 18;

pub struct GpuSolver {
    /// Reading the balls takes work on the device too, though it changes none of them.
    dispatcher: RefCell<Dispatcher>,
    gpu: Gpu,
    setting: Setting,
    feedback: Feedback,
    /// What the device's links describe: this many balls, under this gravity.
    linked: Option<(u32, f32)>,
    watched: Option<usize>,
    cache: Cache,
    /// Checks the balls whenever they are all read back.
    audit: RefCell<Audit>,
    /// Since the start, wrapping around.
    step_number: u32,
}

impl GpuSolver {
    /// Fails with the reason if the device cannot hold the scene, or would not run it faithfully.
    pub fn new(
        gpu: &Gpu,
        bodies: impl ExactSizeIterator<Item = Body>,
        world: [f64; 2],
        laws: Laws,
    ) -> Result<Self> {
        let mut solver = Self {
            dispatcher: Dispatcher::new(gpu)?.into(),
            gpu: gpu.clone(),
            setting: Setting::new(Census::default(), narrow(world), laws)?,
            feedback: Feedback::default(),
            linked: None,
            watched: None,
            cache: Cache::default(),
            audit: RefCell::default(),
            step_number: 0,
        };
        solver.append(bodies)?;
        Ok(solver)
    }

    /// The new balls lie past the count until they are accepted, so a refusal changes nothing.
    fn append(&mut self, bodies: impl ExactSizeIterator<Item = Body>) -> Result<()> {
        let (first, laws) = (self.count(), self.setting.laws);
        let count = first + bodies.len();
        self.dispatcher
            .get_mut()
            .reserve_balls(count, laws.may_rest())?;
        let mut census = self.setting.census.clone();
        let (mut top_speed, mut samples) = (0.0_f32, Vec::new());
        let mut balls = (first..).zip(bodies).map(|(id, body)| Ball::new(id, body));
        for start in (first..count).step_by(BATCH) {
            let batch: Vec<_> = balls.by_ref().take(BATCH).collect();
            for ball in &batch {
                census.add(ball.radius, ball.mass);
                top_speed = top_speed.max(length(ball.velocity));
            }
            let sampled = batch.iter().step_by(count.div_ceil(SAMPLES));
            samples.extend(sampled.map(|ball| length(ball.velocity)));
            self.upload(start, &batch)?;
        }
        let setting = Setting::new(census, self.setting.world, laws)?;
        setting.check_speed(top_speed)?;
        self.adopt(setting)?;
        if first == 0 {
            self.feedback = Feedback::new(&mut samples, count, laws.paced_share());
        }
        self.feedback.throw(top_speed);
        self.edit("confine", Edit::default())
    }

    fn upload(&mut self, first: usize, balls: &[Ball]) -> Result<()> {
        let positions: Vec<_> = balls.iter().map(|ball| ball.position).collect();
        let offset = |each: usize| (first * each) as u64;
        let dispatcher = self.dispatcher.get_mut();
        dispatcher.write("balls", offset(size_of::<Ball>()), cast_slice(balls))?;
        dispatcher.write("previous", offset(8), cast_slice(&positions))?;
        dispatcher.submit().map(drop)
    }

    fn adopt(&mut self, setting: Setting) -> Result<()> {
        self.dispatcher.get_mut().reserve_step(&setting)?;
        self.setting = setting;
        self.audit = RefCell::default();
        Ok(())
    }

    /// Runs one of the kernels that serve the host between ticks.
    fn access(&self, kernel: Name, edit: Edit) -> Result<()> {
        let mut dispatcher = self.dispatcher.borrow_mut();
        let count = dispatcher.prepare_access(&self.setting)?;
        dispatcher.write("edit", 0, bytes_of(&edit))?;
        dispatcher.run(kernel, count)?;
        dispatcher.submit().map(drop)
    }

    fn edit(&mut self, kernel: Name, edit: Edit) -> Result<()> {
        self.cache = Cache::default();
        self.audit = RefCell::default();
        self.access(kernel, edit)
    }

    fn throw(&mut self, stage: Name, edit: Edit) -> Result<()> {
        self.setting.check_speed(length(edit.velocity))?;
        self.feedback.throw(length(edit.velocity));
        self.edit(stage, edit)
    }
}

impl Solver for GpuSolver {
    fn count(&self) -> usize {
        self.setting.census.count()
    }

    fn step(&mut self) -> Result<()> {
        let pace = self.feedback.next_pace(&self.gpu)?;
        let Some(plan) = self.setting.plan(pace) else {
            return Ok(());
        };
        self.cache = Cache::default();
        self.dispatcher.get_mut().reserve_step(&self.setting)?;
        self.dispatcher.get_mut().clear("tally");
        let Params { count, gravity, .. } = plan.params;
        let damping = self.setting.laws.damping as f32;
        for step in 0..plan.steps {
            let (linked_count, old_gravity) = self.linked.unwrap_or_default();
            let ends_tick = step + 1 == plan.steps;
            self.dispatcher.get_mut().set_params(Params {
                linked_count,
                carry: carry([0.0, old_gravity].into(), [0.0, gravity].into()),
                dither: dither(self.step_number),
                damping: if ends_tick { damping } else { 1.0 },
                watched: self.watched.map_or(NONE, |id| id as u32),
                ..plan.params
            })?;
            self.dispatcher
                .get_mut()
                .step(&plan, self.setting.grid.slots, step == 0)?;
            self.linked = (plan.substeps > 0).then_some((count, gravity));
            self.step_number = self.step_number.wrapping_add(1);
        }
        self.feedback.end_tick(self.dispatcher.get_mut(), &plan)?;
        if let Some(id) = self.watched {
            // The caller will ask for the ball too, and one wait then serves both.
            self.body(id)?;
            self.feedback.catch_up(&self.gpu)?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.dispatcher.get_mut().finish()?;
        self.feedback.catch_up(&self.gpu)
    }

    fn visit(&self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()> {
        let mut visit = |ball: Ball| visitor(ball.id(), ball.body());
        match self.mirror()? {
            Some(balls) => balls.iter().copied().for_each(visit),
            None => self.each_ball(&mut visit)?,
        }
        Ok(())
    }

    fn find(&self, id: usize) -> Result<Option<Body>> {
        let ball = match self.mirror()? {
            Some(balls) => balls.get(id).copied(),
            None => self.read_one(id)?,
        };
        Ok((ball.filter(|ball| ball.id() == id)).map(|ball| ball.body()))
    }

    fn publish(&self, motions: &mut Motions, with_speeds: bool) -> Result<()> {
        self.write_motions(motions, with_speeds)
    }

    fn add(&mut self, bodies: &[Body]) -> Result<()> {
        self.append(bodies.iter().copied())
    }

    fn truncate(&mut self, count: usize) -> Result<()> {
        if count < self.count() {
            let kept = self.first_balls(count)?;
            let Setting { world, laws, .. } = self.setting;
            let bodies = kept.iter().map(Ball::body);
            *self = Self {
                watched: self.watched.filter(|&id| id < count),
                ..Self::new(&self.gpu, bodies, world.map(f64::from), laws)?
            };
        }
        Ok(())
    }

    fn set_motion(&mut self, id: usize, position: [f64; 2], velocity: [f64; 2]) -> Result<()> {
        let edit = Edit {
            position: narrow(position),
            velocity: narrow(velocity),
            id: id as u32,
            ..Edit::default()
        };
        self.throw("set_motion", edit)
    }

    fn stir(&mut self, centre: [f64; 2], reach: f64, velocity: [f64; 2]) -> Result<()> {
        let edit = Edit {
            position: narrow(centre),
            velocity: narrow(velocity),
            reach: reach as f32,
            ..Edit::default()
        };
        self.throw("stir", edit)
    }

    fn set_laws(&mut self, laws: Laws) -> Result<()> {
        let Setting { census, world, .. } = self.setting.clone();
        self.adopt(Setting::new(census, world, laws)?)
    }

    fn resize(&mut self, world: [f64; 2]) -> Result<()> {
        let Setting { census, laws, .. } = self.setting.clone();
        self.adopt(Setting::new(census, narrow(world), laws)?)?;
        self.edit("confine", Edit::default())
    }

    fn fork(&mut self) -> Result<Box<dyn Solver>> {
        let state = stages::state(&self.setting, self.linked.is_some());
        Ok(Box::new(Self {
            feedback: self.feedback.fork(&self.gpu)?,
            dispatcher: self.dispatcher.get_mut().copy(state)?.into(),
            gpu: self.gpu.clone(),
            setting: self.setting.clone(),
            linked: self.linked,
            watched: self.watched,
            cache: Cache::default(),
            audit: self.audit.clone(),
            step_number: self.step_number,
        }))
    }

    fn fork_bytes(&self) -> usize {
        let state = stages::state(&self.setting, self.linked.is_some());
        state.iter().map(|&(_, size)| size as usize).sum()
    }

    fn watch(&mut self, id: Option<usize>) {
        self.watched = id;
    }

    fn hits(&self) -> Option<&[Hit]> {
        Some(self.feedback.hits())
    }

    fn warning(&self) -> Option<&'static str> {
        self.setting.warning().or(self.feedback.warning())
    }
}
