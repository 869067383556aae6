//! What every set of rules offers: the classic rules, the CPU solver and the GPU solver.

mod boundary;
mod census;
pub mod classic;
#[cfg(test)]
pub mod conformance;
pub mod cpu;
pub mod gpu;
mod invariants;
mod laws;
mod springs;
mod tag;
mod tuning;
mod warnings;

use anyhow::Result;

use crate::ball::Body;
use crate::frame::Motions;
pub use boundary::Wall;
pub use laws::Laws;

/// Something that the watched ball hit or leaned on during a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    Wall(Wall),
    Ball(usize),
}

/// Bodies with stable ids `0..count`, and rules that move them.
///
/// Methods fail only where a device can: the CPU solvers always succeed. Threaded work runs on the
/// caller's rayon pool. An id passed in must be below `count`.
pub trait Solver: Send {
    fn count(&self) -> usize;

    /// Advances one tick. A device may still be working on it afterwards.
    fn step(&mut self) -> Result<()>;

    /// Waits until all that was asked for is done.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Calls `visitor` with every id and body, in no particular order.
    fn visit(&self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()>;

    fn body(&self, id: usize) -> Result<Body>;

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
