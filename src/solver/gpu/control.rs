//! The solver as a [`Solver`]: stepping it, reading it, and changing it between ticks.

use anyhow::Result;

use super::feedback::LAG;
use super::flow::Flow;
use super::plan::{Plan, Setting};
use super::reading::Cache;
use super::shared::{Ball, Edit, NONE, narrow};
use super::{GpuSolver, stages};
use crate::ball::Body;
use crate::fixture::Fixtures;
use crate::frame::Motions;
use crate::solver::{Hit, Impact, Laws, Offer, Solver};

impl Solver for GpuSolver {
    fn count(&self) -> usize {
        self.slots
    }

    fn step(&mut self) -> Result<()> {
        let pace = self.feedback.next_pace(&self.gpu)?;
        let mut plan = self.setting.plan(pace);
        if let Some(Plan { params, .. }) = &mut plan {
            params.watched = self.watched.map_or(NONE, |id| id as u32);
            params.weighs_walls = self.weighs_walls.into();
        }
        self.cache = Cache::default();
        self.dispatcher.get_mut().reserve_step(&self.setting)?;
        self.dispatcher.get_mut().clear("tally");
        let has_flow = self.setting.scenery.has_flow;
        let vacated_bytes = has_flow.then(|| self.reserve_vacated()).transpose()?;
        match &plan {
            Some(plan) => self.take_steps(plan)?,
            None => self.linked = None,
        }
        self.age += 1;
        if has_flow {
            self.turn_over(plan.map_or(self.setting.params(), |plan| plan.params))?;
        }
        (self.feedback).end_tick(self.dispatcher.get_mut(), plan, vacated_bytes)?;
        if let Some(id) = self.watched {
            // The caller will ask for the ball too, and one wait then serves both.
            self.find(id)?;
            self.feedback.catch_up(&self.gpu)?;
        }
        Ok(())
    }

    fn furnish(&mut self, fixtures: &Fixtures, age: u64) -> Result<()> {
        self.age = age;
        if fixtures.has_flow() {
            let mut flow = Flow::default();
            self.each_ball(|id, body| flow.note(&Ball::new(id, body)))?;
            self.flow = flow;
        }
        self.refurnish(self.setting.world, fixtures)
    }

    fn offer(&mut self, offers: &[Offer]) -> Result<()> {
        self.flow.offers.extend_from_slice(offers);
        Ok(())
    }

    fn take_vacated(&mut self) -> Option<Vec<usize>> {
        self.feedback.reports().pop_front()
    }

    fn lag(&self) -> u64 {
        LAG as u64
    }

    fn finish(&mut self) -> Result<()> {
        self.dispatcher.get_mut().finish()?;
        self.feedback.catch_up(&self.gpu)
    }

    fn visit(&self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()> {
        let Some(bodies) = self.mirror()? else {
            return self.each_ball(visitor);
        };
        for (id, body) in bodies.iter().enumerate() {
            body.iter().for_each(|&body| visitor(id, body));
        }
        Ok(())
    }

    fn find(&self, id: usize) -> Result<Option<Body>> {
        match self.mirror()? {
            Some(bodies) => Ok(bodies.get(id).copied().flatten()),
            None => self.read_one(id),
        }
    }

    fn publish(&self, motions: &mut Motions, with_speeds: bool) -> Result<()> {
        self.write_motions(motions, with_speeds)
    }

    fn add(&mut self, bodies: &[Body]) -> Result<()> {
        self.append((self.slots..self.slots + bodies.len()).zip(bodies.iter().copied()))
    }

    fn truncate(&mut self, count: usize) -> Result<()> {
        if count < self.count() {
            self.finish()?;
            let kept = self.first_bodies(count)?.into_iter().enumerate();
            let kept: Vec<_> = kept.filter_map(|(id, body)| Some((id, body?))).collect();
            let Setting { world, laws, .. } = self.setting;
            let mut new = Self::new(&self.gpu, [].into_iter(), world.map(f64::from), laws)?;
            new.setting.spins = self.setting.spins;
            new.append(kept.into_iter())?;
            new.furnish(&self.setting.scenery.fixtures, self.age)?;
            new.feedback.reports().append(self.feedback.reports());
            (new.slots, new.watched) = (count, self.watched.filter(|&id| id < count));
            *self = new;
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

    fn scale_motion(&mut self, drift: [f64; 2], scale: f64, top_speed: f64) -> Result<()> {
        if scale > 1.0 {
            self.setting.check_speed(top_speed as f32)?;
        }
        self.feedback.throw(top_speed as f32);
        let edit = Edit {
            velocity: narrow(drift),
            reach: scale as f32,
            ..Edit::default()
        };
        self.edit("scale_motion", edit)
    }

    fn set_laws(&mut self, laws: Laws) -> Result<()> {
        self.adopt(self.setting.changed(|new| new.laws = laws)?)
    }

    fn resize(&mut self, world: [f64; 2]) -> Result<()> {
        self.refurnish(narrow(world), &self.setting.scenery.clone().fixtures)?;
        self.edit("confine", Edit::default())
    }

    fn fork(&mut self) -> Result<Box<dyn Solver>> {
        let state = stages::state(&self.setting, self.linked.is_some());
        let mut dispatcher = self.dispatcher.get_mut().copy(state)?;
        dispatcher.share(self.dispatcher.get_mut(), ["nodes", "field"]);
        Ok(Box::new(Self {
            feedback: self.feedback.fork(&self.gpu)?,
            dispatcher: dispatcher.into(),
            slots: self.slots,
            age: self.age,
            flow: self.flow.clone(),
            gpu: self.gpu.clone(),
            setting: self.setting.clone(),
            linked: self.linked,
            is_binned: false,
            watched: self.watched,
            weighs_walls: self.weighs_walls,
            cache: Cache::default(),
            audit: self.audit.clone(),
            step_number: self.step_number,
        }))
    }

    fn fork_bytes(&self) -> usize {
        let state = stages::state(&self.setting, self.linked.is_some());
        state.iter().map(|&(_, size)| size as usize).sum::<usize>()
            + size_of_val(&self.flow.sizes[..])
    }

    fn watch(&mut self, id: Option<usize>) {
        self.watched = id;
    }

    fn hits(&self) -> Option<&[Hit]> {
        Some(self.feedback.hits())
    }

    fn impact(&self) -> Option<Impact> {
        self.feedback.impact()
    }

    fn weigh_walls(&mut self, on: bool) {
        self.weighs_walls = on;
    }

    fn take_wall_impulse(&mut self) -> f64 {
        self.feedback.take_wall_impulse()
    }

    fn warning(&self) -> Option<&'static str> {
        self.setting.warning().or(self.feedback.warning())
    }
}
