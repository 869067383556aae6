//! The CPU solver for physical rules. It follows `solver::laws`.
//!
//! A tick is one or more steps, and a step has five stages:
//!
//! 1. `grid` sorts the balls by cell, so that neighbours are close in memory.
//! 2. The balls move to where the step would leave them: on exact parabolas (`flight`), or held up
//!    by lasting contacts (`resting`).
//! 3. `impacts` finds the paths that crossed on the way, and replays those collisions in order of
//!    time.
//! 4. `parting` moves apart the pairs that are sunken.
//! 5. `guard` keeps every ball on its side of the obstacles, and `flow` removes the drained ones.
//!
//! The result depends on the state alone. Work is divided into strips that the scene decides, not
//! the thread count, and every sum is in a fixed order with no fused or approximate operation.

mod balls;
mod control;
mod flight;
mod flow;
mod grid;
mod guard;
mod impacts;
mod lanes;
mod parting;
mod plan;
mod publish;
mod resting;
mod solver;
mod survey;
mod tasks;

#[cfg(test)]
mod tests;

pub use lanes::simd_name;
pub use solver::CpuSolver;
