//! A ball's public id, and its slot in the solver. They are the same unless the scene has sources or
//! drains, or the editor has added or removed balls in mid-run.

use anyhow::{Result, ensure};

use super::Simulation;
use super::flow::Flow;
use super::roster::{Roster, Tenant};
use crate::ball::Body;

/// Every ball, in id order.
pub struct Lineup {
    /// By slot.
    bodies: Vec<Body>,
    /// The id and the slot of each ball, where the two can differ.
    order: Option<Vec<(usize, usize)>>,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub id: usize,
    pub slot: usize,
    pub body: Body,
}

impl Lineup {
    pub fn count(&self) -> usize {
        self.order.as_ref().map_or(self.bodies.len(), Vec::len)
    }

    pub fn nth(&self, rank: usize) -> Member {
        let (id, slot) = (self.order.as_ref()).map_or((rank, rank), |order| order[rank]);
        let body = self.bodies[slot];
        Member { id, slot, body }
    }

    pub fn members(&self) -> impl ExactSizeIterator<Item = Member> {
        (0..self.count()).map(|rank| self.nth(rank))
    }
}

impl Simulation {
    pub(super) fn roster(&self) -> Option<&Roster> {
        self.flow.as_ref().map(Flow::roster)
    }

    /// The balls that are there. A device's count is a few ticks old until [`Self::settle`].
    pub fn count(&self) -> usize {
        self.roster().map_or(self.looks.len(), Roster::count)
    }

    /// How many of the balls came from [`Self::add_at`].
    pub fn added(&self) -> usize {
        (self.roster()).map_or_else(|| self.looks.len() - self.originals, Roster::added)
    }

    pub(super) fn is_added(&self, slot: usize) -> bool {
        (self.roster()).map_or(slot >= self.originals, |roster| {
            roster.tenant(slot) == Tenant::Added
        })
    }

    pub(super) fn is_occupied(&self, slot: usize) -> bool {
        (self.roster()).map_or(slot < self.looks.len(), |roster| {
            roster.tenant(slot) != Tenant::None
        })
    }

    /// Of the ball in `slot`, or of the last that was there.
    pub fn id_in(&self, slot: usize) -> usize {
        self.roster().map_or(slot, |roster| roster.id_in(slot))
    }

    /// `None` for a ball that has gone, or has not come yet.
    pub fn slot_of(&self, id: usize) -> Option<usize> {
        match self.roster() {
            Some(roster) => roster.slot_of(id),
            None => (id < self.looks.len()).then_some(id),
        }
    }

    /// `None` for a ball that has gone, or has not come yet.
    pub fn find(&self, id: usize) -> Result<Option<Body>> {
        // A slot is not filled again until its ball is known to have gone, so this needs no report.
        (self.slot_of(id)).map_or(Ok(None), |slot| self.solver.find(slot))
    }

    /// The ball whose id is next after `id`, or next before it, going round at the ends.
    pub fn neighbour(&self, id: Option<usize>, is_after: bool) -> Option<usize> {
        let slots = (0..self.looks.len()).filter(|&slot| self.is_occupied(slot));
        let ids = slots.map(|slot| self.id_in(slot));
        match is_after {
            true => ids.min_by_key(|&other| (id.is_some_and(|id| other <= id), other)),
            false => ids.max_by_key(|&other| (id.is_some_and(|id| other < id), other)),
        }
    }

    /// Call [`Self::settle`] first.
    pub fn lineup(&self) -> Result<Lineup> {
        self.check_settled()?;
        let mut bodies = vec![Body::default(); self.looks.len()];
        self.solver.visit(&mut |slot, body| bodies[slot] = body)?;
        let order = self.roster().map(|roster| {
            let mut order = Vec::from_iter(roster.occupied().map(|at| (roster.id_in(at), at)));
            order.sort_unstable();
            order
        });
        Ok(Lineup { bodies, order })
    }

    /// In id order.
    #[cfg(test)]
    pub fn bodies(&self) -> Result<Vec<Body>> {
        Ok(self.lineup()?.members().map(|ball| ball.body).collect())
    }

    pub(super) fn check_settled(&self) -> Result<()> {
        ensure!(
            self.unreported() == 0,
            "the solver has not yet told which balls came and went"
        );
        Ok(())
    }
}
