//! The pointer in the world: it picks a ball up and throws it, or stirs the crowd.

use anyhow::Result;

use super::timeline::Edit;
use crate::simulation::Simulation;

/// The fastest that a ball is carried or thrown, in radii a tick. A flick across a zoomed-out view
/// would otherwise be thousands.
const THROW_LIMIT: f64 = 6.0;
/// The same for stirring, which moves many balls at once.
const STIR_LIMIT: f64 = 1.0;
/// The count from which balls are a crowd.
const CROWD: usize = 100;

pub struct Hand {
    at: [f64; 2],
    /// Where it was at the last tick.
    was_at: [f64; 2],
    /// How far stirring reaches. `None` until the hand moves.
    reach: Option<f64>,
    /// By id, so that a ball that is drained out of the hand is not replaced by another.
    held: Option<usize>,
    /// In a crowd, a ball not much larger than the slack can be clicked but not carried. Every press
    /// there is near some ball, so the crowd could never be stirred.
    can_carry: bool,
    /// From the held ball's centre to the hand, so that a large ball does not jump when it moves.
    grip: [f64; 2],
    /// Of the nearest ball, which sets the scale of speeds.
    radius: f64,
}

impl Hand {
    pub fn press(simulation: &Simulation, at: [f64; 2], slack: f64) -> Result<Self> {
        let mut nearest = (f64::INFINITY, 0, simulation.scene().typical_radius(), at);
        simulation.solver().visit(&mut |slot, body| {
            let gap = length(difference(body.position, at)) - body.radius;
            if gap < nearest.0 {
                nearest = (gap, slot, body.radius, body.position);
            }
        })?;
        let (gap, slot, radius, centre) = nearest;
        Ok(Self {
            at,
            was_at: at,
            reach: None,
            held: (gap <= slack).then(|| simulation.id_in(slot)),
            can_carry: radius > 2.0 * slack || simulation.count() < CROWD,
            grip: difference(at, centre),
            radius,
        })
    }

    pub fn drag(&mut self, to: [f64; 2], reach: f64) {
        self.at = to;
        self.reach = Some(reach);
        self.held = self.held.filter(|_| self.can_carry);
    }

    pub fn at(&self) -> [f64; 2] {
        self.at
    }

    pub fn held(&self) -> Option<usize> {
        self.held
    }

    pub fn has_moved(&self) -> bool {
        self.reach.is_some()
    }

    /// What the hand does to the coming tick. A carried ball is aimed to end the tick in the hand,
    /// so that it strikes others with the hand's speed.
    pub fn push(&mut self, simulation: &Simulation) -> Option<Edit> {
        let reach = self.reach?;
        let moved = difference(self.at, std::mem::replace(&mut self.was_at, self.at));
        if self.held.is_none() {
            return (moved != [0.0; 2]).then(|| Edit::Stir {
                centre: self.at,
                reach,
                velocity: capped(moved, STIR_LIMIT * self.radius),
            });
        }
        let end = self.carried_to(simulation);
        let start = self.inside(simulation, difference(end, self.throw(moved)));
        self.place(simulation, start, difference(end, start))
    }

    /// Puts the carried ball in the hand. While paused, a ball that is put down rather than thrown
    /// keeps the velocity it had.
    pub fn put(&self, simulation: &Simulation, velocity: Option<[f64; 2]>) -> Result<Option<Edit>> {
        let Some(body) = self.held.map_or(Ok(None), |id| simulation.find(id))? else {
            return Ok(None);
        };
        let velocity = velocity.map_or(body.velocity, |velocity| self.throw(velocity));
        Ok(self.place(simulation, self.carried_to(simulation), velocity))
    }

    fn place(
        &self,
        simulation: &Simulation,
        position: [f64; 2],
        velocity: [f64; 2],
    ) -> Option<Edit> {
        let id = self.held.filter(|&id| simulation.slot_of(id).is_some())?;
        Some(Edit::Move {
            id,
            position,
            velocity,
        })
    }

    fn carried_to(&self, simulation: &Simulation) -> [f64; 2] {
        self.inside(simulation, difference(self.at, self.grip))
    }

    fn throw(&self, velocity: [f64; 2]) -> [f64; 2] {
        capped(velocity, THROW_LIMIT * self.radius)
    }

    fn inside(&self, simulation: &Simulation, point: [f64; 2]) -> [f64; 2] {
        let world = simulation.world();
        [0, 1].map(|axis| point[axis].min(world[axis] - self.radius).max(self.radius))
    }
}

fn difference(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

fn capped(velocity: [f64; 2], limit: f64) -> [f64; 2] {
    let speed = length(velocity);
    if speed <= limit {
        return velocity;
    }
    velocity.map(|component| component * limit / speed)
}
