//! Passing the sources' offers to the solver, and its reports back.

use std::sync::Arc;

use anyhow::Result;

use super::flow::{Flow, Setting};
use super::roster::Tenant;
use super::{Simulation, new_version};
use crate::frame::Look;
use crate::solver::Offer;

impl Simulation {
    /// Whether balls come or go, other than by the user's hand.
    pub fn has_flow(&self) -> bool {
        self.scene.fixtures.has_flow()
    }

    /// Waits until it is known which balls have come and gone, and how hard the walls were pushed.
    /// That changes no later tick. Only a device ever makes it wait, and only if there are sources
    /// or drains or the walls are weighed.
    pub fn settle(&mut self) -> Result<()> {
        if self.unreported() > 0 || self.ledger.weighs_walls() {
            self.finish()?;
        }
        self.check_settled()
    }

    pub(super) fn unreported(&self) -> usize {
        self.flow.as_ref().map_or(0, Flow::unreported)
    }

    pub(super) fn make_offers(&mut self) -> Result<()> {
        if !self.has_flow() {
            return Ok(());
        }
        let (age, lag) = (self.age(), self.solver.lag() as usize);
        if self.unreported() > lag {
            self.settle()?;
        }
        let setting = Setting {
            sources: &self.scene.fixtures.sources,
            world: self.world(),
            gravity: self.laws().gravity,
            most_balls: self.ball_limit(),
            most_slots: self.recipe.balls_within(self.source_bytes),
        };
        let balls = (self.flow.as_mut()).map(|flow| flow.offers(age, lag, setting));
        let Some(balls) = balls.filter(|balls| !balls.is_empty()) else {
            return Ok(());
        };
        // A frame shows a ball before its report has come. The look of a refused one is not drawn.
        let looks = Arc::make_mut(&mut self.looks);
        let mut offers = Vec::with_capacity(balls.len());
        for (slot, ball) in balls {
            looks.resize(looks.len().max(slot + 1), Look::default());
            looks[slot] = Look::from(&ball);
            let body = ball.body;
            offers.push(Offer { slot, body });
        }
        self.looks_version = new_version();
        self.solver.offer(&offers)
    }

    pub(super) fn take_reports(&mut self) {
        self.collect_wall_impulse();
        if let Some(flow) = &mut self.flow {
            while flow.unreported() > 0
                && let Some(vacated) = self.solver.take_vacated()
            {
                // The other slots are those of refused offers.
                let held_a_ball = |&&slot: &&usize| flow.roster().tenant(slot) != Tenant::None;
                self.ledger.drained += vacated.iter().filter(held_a_ball).count() as u64;
                flow.report(vacated);
            }
        }
    }
}
