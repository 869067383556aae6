//! The GPU solver: physical rules in compute shaders, with the balls kept on the device.
//!
//! A tick is one or more steps. Each sorts the balls into a grid, presses those that rest on each
//! other, resolves impacts at their moments of contact, and moves every ball along its parabola.
//! `shaders/solver` holds the physics; this module plans ticks and records them. No result depends
//! on the order in which threads run, so a run repeats exactly on one device and driver.

mod control;
mod dispatcher;
mod feedback;
mod flow;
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
use crate::fixture::Fixtures;
use crate::solver::Laws;
use crate::solver::boundary::Scenery;
use crate::solver::invariants::Audit;
use crate::solver::laws::{carry, dither};
use dispatcher::{Dispatcher, Name};
use feedback::Feedback;
use flow::Flow;
use plan::{Plan, Setting};
use reading::Cache;
use shared::{Ball, Edit, Extra, Params, SAMPLES, length, narrow};

/// Balls cross the bus this many at a time, so the host never holds a second copy of them all.
const BATCH: usize = 1 << 18;

pub struct GpuSolver {
    /// Reading the balls takes work on the device too, though it changes none of them.
    dispatcher: RefCell<Dispatcher>,
    gpu: Gpu,
    setting: Setting,
    feedback: Feedback,
    /// What the device's links describe: this many balls, under this gravity.
    linked: Option<(u32, [f32; 2])>,
    /// Whether the last step has counted the balls into the grid, and nothing has changed since.
    is_binned: bool,
    /// The ids are below this. The census counts the balls in the device's list.
    slots: usize,
    /// Of the scene, as the next tick begins.
    age: u64,
    flow: Flow,
    watched: Option<usize>,
    weighs_walls: bool,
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
            setting: Setting::new(narrow(world), laws),
            feedback: Feedback::default(),
            linked: None,
            is_binned: false,
            slots: 0,
            age: 0,
            flow: Flow::default(),
            watched: None,
            weighs_walls: false,
            cache: Cache::default(),
            audit: RefCell::default(),
            step_number: 0,
        };
        solver.append(bodies.enumerate())?;
        Ok(solver)
    }

    /// Takes each body with a slot that is vacant or new. They lie past the count until they are
    /// accepted, so a refusal changes nothing.
    fn append(&mut self, mut bodies: impl ExactSizeIterator<Item = (usize, Body)>) -> Result<()> {
        let (first, laws) = (self.setting.census.count(), self.setting.laws);
        let count = first + bodies.len();
        let mut grown = self.setting.clone();
        (self.dispatcher.get_mut()).reserve_balls(count, laws.may_rest(), grown.variant())?;
        let (mut top_speed, mut samples, mut slots) = (0.0_f32, Vec::new(), self.slots);
        for start in (first..count).step_by(BATCH) {
            let ball_and_body = |(slot, body)| (Ball::new(slot, body), body);
            let (batch, bodies): (Vec<_>, Vec<_>) =
                bodies.by_ref().take(BATCH).map(ball_and_body).unzip();
            for ball in &batch {
                grown.census.add(ball.radius, ball.mass);
                top_speed = top_speed.max(length(ball.velocity));
                slots = slots.max(ball.id() + 1);
            }
            grown.spins |= bodies.iter().any(Body::is_turned);
            let sampled = batch.iter().step_by(count.div_ceil(SAMPLES));
            samples.extend(sampled.map(|ball| length(ball.velocity)));
            self.upload(start, &batch, &bodies)?;
            self.dispatcher.get_mut().submit()?;
        }
        let setting = grown.changed(|_| {})?;
        setting.check_speed(top_speed)?;
        self.adopt(setting)?;
        if self.slots == 0 && !self.setting.scenery.has_flow {
            let paced_share = laws.paced_share(&self.setting.scenery);
            self.feedback = Feedback::new(&mut samples, count, paced_share);
        }
        self.slots = slots;
        self.feedback.throw(top_speed);
        self.edit("confine", Edit::default())
    }

    fn upload(&mut self, first: usize, balls: &[Ball], bodies: &[Body]) -> Result<()> {
        if self.setting.scenery.has_flow {
            balls.iter().for_each(|ball| self.flow.note(ball));
        }
        let positions: Vec<_> = balls.iter().map(|ball| ball.position).collect();
        let offset = |each: usize| (first * each) as u64;
        let dispatcher = self.dispatcher.get_mut();
        dispatcher.write("balls", offset(size_of::<Ball>()), cast_slice(balls))?;
        dispatcher.write("previous", offset(8), cast_slice(&positions))?;
        if self.setting.variant().has_extras() || bodies.iter().any(Body::is_turned) {
            let extras: Vec<_> = bodies.iter().copied().map(Extra::new).collect();
            let start = offset(size_of::<Extra>());
            dispatcher.reserve("extras", start + size_of_val(&extras[..]) as u64)?;
            dispatcher.write("extras", start, cast_slice(&extras))?;
        }
        Ok(())
    }

    fn adopt(&mut self, setting: Setting) -> Result<()> {
        self.dispatcher.get_mut().reserve_step(&setting)?;
        if setting.variant().has_rims() != self.setting.variant().has_rims() {
            // The links' histories are laid out differently.
            self.linked = None;
        }
        self.setting = setting;
        self.is_binned = false;
        self.audit = RefCell::default();
        Ok(())
    }

    /// Adopts a change, and gives the device the scenery that goes with it.
    fn refurnish(&mut self, world: [f32; 2], fixtures: &Fixtures) -> Result<()> {
        let scenery = Scenery::new(fixtures, world).into();
        let setting = (self.setting).changed(|new| (new.world, new.scenery) = (world, scenery))?;
        self.adopt(setting)?;
        self.dispatcher
            .get_mut()
            .load_scenery(&self.setting.scenery)
    }

    /// For the step that follows `done` others of this tick.
    fn load_poses(&mut self, done: u32, steps: u32, dt: f32) -> Result<()> {
        let mut poses = Vec::new();
        (self.setting.scenery).pose(self.age, [done, steps], dt, &mut poses);
        self.dispatcher.get_mut().load("poses", &poses)
    }

    fn take_steps(&mut self, plan: &Plan) -> Result<()> {
        let Params {
            count, gravity, dt, ..
        } = plan.params;
        let damping = self.setting.laws.damping as f32;
        for step in 0..plan.steps {
            let (linked_count, old_gravity) = self.linked.unwrap_or_default();
            let ends_tick = step + 1 == plan.steps;
            self.load_poses(step, plan.steps, dt)?;
            let dispatcher = self.dispatcher.get_mut();
            dispatcher.set_params(Params {
                linked_count,
                carry: carry(old_gravity.into(), gravity.into(), plan.top_speed),
                dither: dither(self.step_number),
                damping: if ends_tick { damping } else { 1.0 },
                ..plan.params
            })?;
            if !std::mem::replace(&mut self.is_binned, true) {
                dispatcher.bin(count)?;
            }
            dispatcher.step(plan, self.setting.grid.slots, step == 0)?;
            self.linked = (plan.substeps > 0).then_some((count, gravity));
            self.step_number = self.step_number.wrapping_add(1);
        }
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
        self.is_binned = false;
        self.audit = RefCell::default();
        self.access(kernel, edit)
    }

    fn throw(&mut self, stage: Name, edit: Edit) -> Result<()> {
        self.setting.check_speed(length(edit.velocity))?;
        self.feedback.throw(length(edit.velocity));
        self.edit(stage, edit)
    }
}
