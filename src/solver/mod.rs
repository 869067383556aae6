//! What every set of rules offers: the classic rules, the CPU solver and the GPU solver.

mod boundary;
mod census;
pub mod classic;
mod collision;
#[cfg(test)]
pub mod conformance;
pub mod cpu;
mod friction;
pub mod gpu;
mod invariants;
mod laws;
mod springs;
mod tag;
mod tuning;
mod warnings;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::ball::Body;
use crate::fixture::Fixtures;
use crate::frame::Motions;
pub use boundary::Wall;
pub use collision::{Impact, Party};
pub use laws::Laws;

/// Something that the watched ball hit or leaned on during a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hit {
    Wall(Wall),
    Ball(usize),
    /// By its place among the scene's obstacles.
    Obstacle(usize),
}

/// A ball that enters the world at the end of a tick, if its place is free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Offer {
    /// A vacant slot, or else the next new one.
    pub slot: usize,
    pub body: Body,
}

/// Bodies in the slots `0..count`, and rules that move them.
///
/// A body keeps its slot, which is its id here. A drain leaves a slot vacant, and an offer may fill
/// it again. No method shows a vacant slot, and `publish` writes `Motion::VACANT` for it.
///
/// Methods fail only where a device can: the CPU solvers always succeed. Threaded work runs on the
/// caller's rayon pool. An id passed in must be below `count`.
pub trait Solver: Send {
    fn count(&self) -> usize;

    /// Advances one tick. A device may still be working on it afterwards.
    fn step(&mut self) -> Result<()>;

    /// Puts these obstacles and drains in the world, at this age of the scene. Sources are the
    /// caller's to run, through [`Self::offer`].
    fn furnish(&mut self, fixtures: &Fixtures, _age: u64) -> Result<()> {
        anyhow::ensure!(
            *fixtures == Fixtures::default(),
            "classic rules have no obstacles, sources or drains"
        );
        Ok(())
    }

    /// Gives the next tick its offers, which must not overlap each other. It refuses those that
    /// would overlap a ball or an obstacle, and takes their slots as vacated.
    fn offer(&mut self, offers: &[Offer]) -> Result<()> {
        anyhow::ensure!(offers.is_empty(), "classic rules have no sources");
        Ok(())
    }

    /// The slots that the oldest tick not yet reported has vacated, in rising order. `None` if that
    /// tick has not run, or a device has not told of it yet. Only a solver that is furnished with
    /// sources or drains reports, and it does so for every tick.
    fn take_vacated(&mut self) -> Option<Vec<usize>> {
        None
    }

    /// The most ticks that can be unreported after a step. [`Self::finish`] and [`Self::fork`]
    /// leave none. For a run to repeat, a report must not steer it sooner than this.
    fn lag(&self) -> u64 {
        0
    }

    /// Waits until all that was asked for is done.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Calls `visitor` with every id and body, in no particular order.
    fn visit(&self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()>;

    /// The same for the bodies whose centres are between these two corners.
    fn visit_within(
        &self,
        [low, high]: [[f64; 2]; 2],
        visitor: &mut dyn FnMut(usize, Body),
    ) -> Result<()> {
        self.visit(&mut |id, body| {
            if (0..2).all(|axis| (low[axis]..=high[axis]).contains(&body.position[axis])) {
                visitor(id, body);
            }
        })
    }

    /// `None` for a vacant slot.
    fn find(&self, id: usize) -> Result<Option<Body>>;

    fn body(&self, id: usize) -> Result<Body> {
        (self.find(id)?).with_context(|| format!("there is no ball {id}"))
    }

    /// Writes where each body was before the last tick and where it is now, in id order, and its
    /// speed if asked. Reuses what `motions` holds.
    fn publish(&self, motions: &mut Motions, with_speeds: bool) -> Result<()>;

    /// Appends bodies, which take the next ids. They may overlap others.
    fn add(&mut self, bodies: &[Body]) -> Result<()>;

    /// Keeps the ids below `count`.
    fn truncate(&mut self, count: usize) -> Result<()>;

    fn set_motion(&mut self, id: usize, position: [f64; 2], velocity: [f64; 2]) -> Result<()>;

    /// Gives `velocity` to every body whose centre is within `reach` of `centre`.
    fn stir(&mut self, centre: [f64; 2], reach: f64, velocity: [f64; 2]) -> Result<()>;

    /// Multiplies by `scale` how far each velocity is from `drift`. That leaves none faster than
    /// `top_speed`.
    fn scale_motion(&mut self, drift: [f64; 2], scale: f64, top_speed: f64) -> Result<()>;

    fn set_laws(&mut self, laws: Laws) -> Result<()>;

    /// Moves the right wall and the floor, and brings the bodies inside at once.
    fn resize(&mut self, world: [f64; 2]) -> Result<()>;

    /// A copy that goes on exactly as this one does.
    fn fork(&mut self) -> Result<Box<dyn Solver>>;

    /// About how much memory a fork takes.
    fn fork_bytes(&self) -> usize;

    /// Chooses the ball whose hits later ticks record.
    fn watch(&mut self, _id: Option<usize>) {}

    /// What the watched ball hit in the last tick, or `None` if this solver cannot tell.
    fn hits(&self) -> Option<&[Hit]> {
        None
    }

    /// The watched ball's last impact with a ball in the last tick.
    fn impact(&self) -> Option<Impact>;

    /// Chooses whether later ticks add up the normal impulse on the world's walls. That changes no
    /// motion.
    fn weigh_walls(&mut self, on: bool);

    /// The impulse since this was last called. A device's lags until [`Self::finish`].
    fn take_wall_impulse(&mut self) -> f64;

    /// Pairs that the rules have locked together.
    fn stuck_pairs(&self) -> &[[usize; 2]] {
        &[]
    }

    /// A sentence for the user, while the scene is past what this solver computes faithfully.
    fn warning(&self) -> Option<&'static str> {
        None
    }

    /// Whether the state is `f32`, so that its shortest text is that of an `f32`.
    fn is_single_precision(&self) -> bool {
        true
    }
}
