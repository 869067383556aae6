//! The solver as a [`Solver`]: reading it, and changing it between ticks.

use anyhow::{Context, Result};

use super::balls::Balls;
use super::publish::publish;
use super::resting::Resting;
use super::solver::CpuSolver;
use crate::ball::Body;
use crate::fixture::Fixtures;
use crate::frame::Motions;
use crate::solver::boundary::{Scenery, confine};
use crate::solver::invariants::Audit;
use crate::solver::tag::id_of;
use crate::solver::{Hit, Impact, Laws, Offer, Solver};

impl CpuSolver {
    fn index_of(&self, id: usize) -> Result<usize> {
        let index = self.balls.index_of(id);
        index.with_context(|| format!("there is no ball {id}"))
    }

    /// To be called before any change from outside, which voids the list of contacts.
    fn disturb(&mut self) {
        self.resting.remember(&mut self.balls);
        self.audit = Audit::default();
    }

    fn change_count(&mut self, change: impl FnOnce(&mut Balls)) {
        self.disturb();
        change(&mut self.balls);
        self.census = self.balls.census();
        self.grid.reset();
    }

    /// Gives the balls the arrays that the laws and the scenery call for.
    pub(super) fn fit_arrays(&mut self) {
        let balls = &mut self.balls;
        let can_spin = balls.can_spin || self.laws.is_rough() || self.scenery.is_rough;
        let wanted = (can_spin, self.laws.may_rest(), !self.scenery.is_empty());
        if (balls.can_spin, balls.may_rest, balls.is_guarded) != wanted {
            (balls.can_spin, balls.may_rest, balls.is_guarded) = wanted;
            balls.resize(balls.len());
            self.grid.reset();
        }
    }

    /// A ball that is thrown is neither supported nor part of a pile any more.
    fn set_free(&mut self, index: usize) {
        self.balls.tag[index] = id_of(self.balls.tag[index]);
    }

    pub(super) fn bring_inside(&mut self, index: usize) {
        let balls = &mut self.balls;
        let radius = balls.radius[index];
        for x in [&mut balls.x[index], &mut balls.previous_x[index]] {
            *x = confine(*x, radius, self.world[0]);
        }
        for y in [&mut balls.y[index], &mut balls.previous_y[index]] {
            *y = confine(*y, radius, self.world[1]);
        }
    }
}

impl Solver for CpuSolver {
    fn count(&self) -> usize {
        self.balls.slots
    }

    fn step(&mut self) -> Result<()> {
        self.tick();
        Ok(())
    }

    fn furnish(&mut self, fixtures: &Fixtures, age: u64) -> Result<()> {
        self.disturb();
        (self.scenery, self.age) = (Scenery::new(fixtures, self.world).into(), age);
        self.fit_arrays();
        Ok(())
    }

    fn offer(&mut self, offers: &[Offer]) -> Result<()> {
        self.flow.offers.extend_from_slice(offers);
        Ok(())
    }

    fn take_vacated(&mut self) -> Option<Vec<usize>> {
        self.flow.reports.pop_front()
    }

    fn visit(&self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()> {
        for index in 0..self.balls.len() {
            visitor(self.balls.id(index), self.balls.body(index));
        }
        Ok(())
    }

    /// The balls are in order of row, so the test of the height is easy to predict.
    fn visit_within(
        &self,
        [low, high]: [[f64; 2]; 2],
        visitor: &mut dyn FnMut(usize, Body),
    ) -> Result<()> {
        let is_within = |axis: usize, at: f32| (low[axis]..=high[axis]).contains(&at.into());
        for (index, &y) in self.balls.y.iter().enumerate() {
            if is_within(1, y) && is_within(0, self.balls.x[index]) {
                visitor(self.balls.id(index), self.balls.body(index));
            }
        }
        Ok(())
    }

    fn find(&self, id: usize) -> Result<Option<Body>> {
        Ok((self.balls.index_of(id)).map(|index| self.balls.body(index)))
    }

    fn publish(&self, motions: &mut Motions, with_speeds: bool) -> Result<()> {
        publish(&self.balls, motions.host_mut(), with_speeds);
        Ok(())
    }

    fn add(&mut self, bodies: &[Body]) -> Result<()> {
        let first = self.balls.len();
        self.change_count(|balls| balls.extend(bodies.iter().copied()));
        (first..self.balls.len()).for_each(|index| self.bring_inside(index));
        Ok(())
    }

    fn truncate(&mut self, count: usize) -> Result<()> {
        self.change_count(|balls| balls.keep_ids_below(count));
        Ok(())
    }

    fn set_motion(&mut self, id: usize, position: [f64; 2], velocity: [f64; 2]) -> Result<()> {
        let index = self.index_of(id)?;
        self.disturb();
        self.balls.place(index, position, velocity);
        self.bring_inside(index);
        self.set_free(index);
        Ok(())
    }

    fn stir(&mut self, centre: [f64; 2], reach: f64, velocity: [f64; 2]) -> Result<()> {
        self.disturb();
        for index in 0..self.balls.len() {
            let x = f64::from(self.balls.x[index]) - centre[0];
            let y = f64::from(self.balls.y[index]) - centre[1];
            if x * x + y * y <= reach * reach {
                [self.balls.vx[index], self.balls.vy[index]] = velocity.map(|value| value as f32);
                self.set_free(index);
            }
        }
        Ok(())
    }

    fn scale_motion(&mut self, drift: [f64; 2], scale: f64, _top_speed: f64) -> Result<()> {
        self.disturb();
        let Balls { vx, vy, .. } = &mut self.balls;
        for (speeds, drift) in [vx, vy].into_iter().zip(drift) {
            for speed in speeds {
                *speed = (drift + scale * (f64::from(*speed) - drift)) as f32;
            }
        }
        (0..self.balls.len()).for_each(|index| self.set_free(index));
        Ok(())
    }

    fn set_laws(&mut self, laws: Laws) -> Result<()> {
        self.disturb();
        self.laws = laws;
        self.fit_arrays();
        if !laws.may_rest() {
            self.resting = Resting::default();
            (0..self.balls.len()).for_each(|index| self.set_free(index));
        }
        Ok(())
    }

    fn resize(&mut self, world: [f64; 2]) -> Result<()> {
        self.disturb();
        self.world = world.map(|length| length as f32);
        self.scenery = self.scenery.resized(self.world).into();
        (0..self.balls.len()).for_each(|index| self.bring_inside(index));
        self.grid.reset();
        Ok(())
    }

    fn fork(&mut self) -> Result<Box<dyn Solver>> {
        Ok(Box::new(self.clone()))
    }

    fn fork_bytes(&self) -> usize {
        size_of::<Self>() + self.balls.bytes() + self.resting.bytes()
    }

    fn watch(&mut self, id: Option<usize>) {
        self.watched = id;
        self.impacts.watch(id.map(|id| id as u32));
    }

    fn hits(&self) -> Option<&[Hit]> {
        Some(&self.hits)
    }

    fn impact(&self) -> Option<Impact> {
        self.impact
    }

    fn weigh_walls(&mut self, on: bool) {
        self.weighs_walls = on;
    }

    fn take_wall_impulse(&mut self) -> f64 {
        std::mem::take(&mut self.wall_impulse)
    }

    fn warning(&self) -> Option<&'static str> {
        self.warning
    }
}
