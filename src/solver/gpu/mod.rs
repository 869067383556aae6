//! The GPU solver: physical rules in compute shaders, with the balls kept on the device.
//!
//! A tick is one or more steps. Each sorts the balls into a grid, presses those that rest on each
//! other, resolves impacts at their moments of contact, and moves every ball along its parabola.
//! `shaders/solver` holds the physics; this module plans ticks and records them. No result depends
//! on the order in which threads run, so a run repeats exactly on one device and driver.

mod census;
mod dispatcher;
mod feedback;
mod kernels;
mod plan;
mod shared;
mod stages;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};
use bytemuck::{bytes_of, cast_slice};
use wgpu::BufferUsages as Usage;

use crate::ball::Body;
use crate::device::Gpu;
use crate::frame::{Motion, Motions};
use crate::solver::{Hit, Laws, Solver};
use census::Census;
use dispatcher::{Dispatcher, Name};
use feedback::Feedback;
use plan::Setting;
use shared::{Ball, Edit, NONE, Params, SAMPLES, length, narrow};

/// Balls cross the bus this many at a time, so the host never holds a second copy of them all.
const BATCH: usize = 1 << 18;
/// Up to this count, reading every ball costs about as much as the round trip for one.
const MIRRORED_BALLS: usize = 1 << 14;

pub struct GpuSolver {
    dispatcher: Dispatcher,
    setting: Setting,
    feedback: Feedback,
    /// What the device's links describe: this many balls, under this gravity.
    linked: Option<(u32, f32)>,
    watched: Option<usize>,
    /// What the device has been given.
    params: Option<Params>,
    /// The balls by id, while they are few and unchanged.
    mirror: Option<Vec<Ball>>,
    /// The ball that was last asked for among many, while it is unchanged.
    found: Option<Ball>,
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
            dispatcher: Dispatcher::new(gpu)?,
            setting: Setting::new(Census::default(), narrow(world), laws)?,
            feedback: Feedback::default(),
            linked: None,
            watched: None,
            params: None,
            mirror: None,
            found: None,
        };
        solver.append(bodies)?;
        Ok(solver)
    }

    /// The new balls lie past the count until they are accepted, so a refusal changes nothing.
    fn append(&mut self, bodies: impl ExactSizeIterator<Item = Body>) -> Result<()> {
        let (first, laws) = (self.count(), self.setting.laws);
        let count = first + bodies.len();
        self.dispatcher.reserve_balls(count, laws.gravity)?;
        let mut census = self.setting.census.clone();
        let (mut top_speed, mut samples) = (0.0_f32, Vec::new());
        let mut balls = (first..).zip(bodies).map(|(id, body)| Ball::new(id, body));
        for start in (first..count).step_by(BATCH) {
            let batch: Vec<_> = balls.by_ref().take(BATCH).collect();
            for ball in &batch {
                census.add(ball);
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
            self.feedback = Feedback::new(&mut samples, count);
        }
        self.feedback.throw(top_speed);
        self.edit("confine", Edit::default())
    }

    fn upload(&mut self, first: usize, balls: &[Ball]) -> Result<()> {
        let positions: Vec<_> = balls.iter().map(|ball| ball.position).collect();
        let offset = |each: usize| (first * each) as u64;
        let dispatcher = &mut self.dispatcher;
        dispatcher.write("balls", offset(size_of::<Ball>()), cast_slice(balls))?;
        dispatcher.write("previous", offset(8), cast_slice(&positions))?;
        dispatcher.submit().map(drop)
    }

    fn adopt(&mut self, setting: Setting) -> Result<()> {
        self.dispatcher.reserve_step(&setting)?;
        self.setting = setting;
        Ok(())
    }

    fn set_params(&mut self, params: Params) -> Result<()> {
        if self.params != Some(params) {
            self.dispatcher.write("params", 0, bytes_of(&params))?;
            self.params = Some(params);
        }
        Ok(())
    }

    /// Readies the stages that run between ticks, which need only the count and the world.
    fn prepare_access(&mut self) -> Result<u32> {
        let wanted = self.setting.params();
        let suits = |params: Params| (params.count, params.world) == (wanted.count, wanted.world);
        if !self.params.is_some_and(suits) {
            self.dispatcher.reserve_balls(self.count(), 0.0)?;
            self.set_params(wanted)?;
        }
        Ok(wanted.count)
    }

    fn edit(&mut self, stage: Name, edit: Edit) -> Result<()> {
        let count = self.prepare_access()?;
        (self.mirror, self.found) = (None, None);
        self.dispatcher.write("edit", 0, bytes_of(&edit))?;
        self.dispatcher.run(stage, count)?;
        self.dispatcher.submit().map(drop)
    }

    fn throw(&mut self, stage: Name, edit: Edit) -> Result<()> {
        self.setting.check_speed(length(edit.velocity))?;
        self.feedback.throw(length(edit.velocity));
        self.edit(stage, edit)
    }

    /// All the balls by id, if they are few.
    fn mirror(&mut self) -> Result<Option<&[Ball]>> {
        if self.mirror.is_none() && self.count() <= MIRRORED_BALLS {
            self.mirror = Some(self.first_balls(self.count())?);
        }
        Ok(self.mirror.as_deref())
    }

    fn find(&mut self, id: usize) -> Result<Option<Ball>> {
        if self.found.is_none_or(|ball| ball.id() != id) {
            let edit = Edit {
                id: id as u32,
                ..Edit::default()
            };
            self.edit("find", edit)?;
            self.found = self.dispatcher.read("found", 0, 1)?.pop();
        }
        Ok(self.found)
    }

    /// The balls with ids below `count`, in that order.
    fn first_balls(&mut self, count: usize) -> Result<Vec<Ball>> {
        let mut balls = vec![Ball::default(); count];
        self.each_ball(|ball| {
            if let Some(place) = balls.get_mut(ball.id()) {
                *place = ball;
            }
        })?;
        Ok(balls)
    }

    fn each_ball(&mut self, mut visitor: impl FnMut(Ball)) -> Result<()> {
        let count = self.count();
        for first in (0..count).step_by(BATCH) {
            let batch = self
                .dispatcher
                .read("balls", first, BATCH.min(count - first))?;
            batch.into_iter().for_each(&mut visitor);
        }
        Ok(())
    }

    /// `buffer` if it has room for `each` bytes a ball, or else a new one.
    fn output(&self, buffer: Option<&wgpu::Buffer>, each: usize) -> Result<wgpu::Buffer> {
        let size = (self.count().max(1) * each) as u64;
        let usage = Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC;
        match buffer.filter(|buffer| (size..=4 * size).contains(&buffer.size())) {
            Some(buffer) => Ok(buffer.clone()),
            None => self.dispatcher.gpu.buffer("a frame's balls", size, usage),
        }
    }
}

impl Solver for GpuSolver {
    fn count(&self) -> usize {
        self.setting.census.count()
    }

    fn step(&mut self) -> Result<()> {
        let pace = self.feedback.next_pace(&self.dispatcher.gpu)?;
        let Some(plan) = self.setting.plan(pace) else {
            return Ok(());
        };
        (self.mirror, self.found) = (None, None);
        self.dispatcher.reserve_step(&self.setting)?;
        self.dispatcher.clear("tally");
        let Params { count, gravity, .. } = plan.params;
        for step in 0..plan.steps {
            let (linked_count, old_gravity) = self.linked.unwrap_or((0, 1.0));
            self.set_params(Params {
                linked_count,
                // A pile's forces grow with gravity, so it neither sags nor jumps at a change.
                carry: (gravity / old_gravity).max(0.0),
                watched: self.watched.map_or(NONE, |id| id as u32),
                ..plan.params
            })?;
            (self.dispatcher).step(&plan, self.setting.grid.slots, step == 0)?;
            self.linked = (plan.presses > 0).then_some((count, gravity));
        }
        self.feedback.end_tick(&mut self.dispatcher, &plan)?;
        if let Some(id) = self.watched {
            // The caller will ask for the ball too, and one wait then serves both.
            self.body(id)?;
            self.feedback.catch_up(&self.dispatcher.gpu)?;
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.dispatcher.finish()?;
        self.feedback.catch_up(&self.dispatcher.gpu)
    }

    fn visit(&mut self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()> {
        let mut visit = |ball: Ball| visitor(ball.id(), ball.body());
        match self.mirror()? {
            Some(balls) => balls.iter().copied().for_each(visit),
            None => self.each_ball(&mut visit)?,
        }
        Ok(())
    }

    fn body(&mut self, id: usize) -> Result<Body> {
        let ball = match self.mirror()? {
            Some(balls) => balls.get(id).copied(),
            None => self.find(id)?,
        };
        let ball = ball.filter(|ball| ball.id() == id);
        Ok(ball
            .with_context(|| format!("there is no ball {id}"))?
            .body())
    }

    fn publish(&mut self, frame: &mut Motions, with_speeds: bool) -> Result<()> {
        let (motions, speeds) = match &*frame {
            Motions::Device { motions, speeds } => (Some(motions), Some(speeds)),
            Motions::Host(_) => (None, None),
        };
        let motions = self.output(motions, size_of::<Motion>())?;
        let speeds = self.output(speeds, size_of::<f32>())?;
        let count = self.prepare_access()?;
        (self.dispatcher).run_with("publish_motions", count, "motions", &motions)?;
        if with_speeds {
            (self.dispatcher).run_with("publish_speeds", count, "speeds", &speeds)?;
        }
        self.dispatcher.submit()?;
        *frame = Motions::Device { motions, speeds };
        Ok(())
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
                ..Self::new(&self.dispatcher.gpu, bodies, world.map(f64::from), laws)?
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
            feedback: self.feedback.fork(&self.dispatcher.gpu)?,
            dispatcher: self.dispatcher.copy(state)?,
            setting: self.setting.clone(),
            linked: self.linked,
            watched: self.watched,
            params: None,
            mirror: None,
            found: None,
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
        self.feedback.warning()
    }
}
