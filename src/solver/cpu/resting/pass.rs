//! The numbers that every contact of one substep shares.

use glam::Vec2;

use crate::solver::cpu::plan::Step;
use crate::solver::tuning::{RELAXATION_BY_AGE, WEDGED};

#[derive(Clone, Copy)]
pub struct Pass {
    /// How long the balls have moved so far in this step.
    pub elapsed: f32,
    pub substep: f32,
    pub per_substep: f32,
    /// The velocity that gravity adds in a substep.
    pub gain: Vec2,
    /// The speed that gravity has added by the end of this substep, and the distance by its start.
    pub fall_speed: Vec2,
    pub fall: Vec2,
    /// The impulse of a settled spring, for each px of overlap.
    pub spring: f32,
    /// The overlap past which it is harder, as a share of the touching distance.
    pub hardens_at: f32,
    /// See `Springs::deepest`.
    pub deepest: f32,
    /// The most that a spring adds to an impulse in a substep.
    pub push: f32,
    pub least_relaxation: f32,
    /// The share of its history that a contact keeps. A steady contact's age then settles where
    /// its relaxation is the least.
    pub fading: f32,
    pub friction: f32,
    pub rolling: f32,
}

impl Pass {
    /// The pass that follows `done` others, each `substep` long.
    pub fn new(step: &Step, substep: f32, done: u32) -> Self {
        let least_relaxation = step.springs.least_relaxation(substep);
        Self {
            elapsed: substep * done as f32,
            substep,
            per_substep: 1.0 / substep,
            gain: step.gravity * substep,
            fall_speed: step.gravity * substep * (done + 1) as f32,
            fall: step.gravity * substep * substep * (done * (done + 1) / 2) as f32,
            spring: step.springs.stiffness * substep,
            hardens_at: WEDGED * step.springs.tolerated,
            deepest: step.springs.deepest,
            push: step.springs.push,
            least_relaxation,
            friction: step.friction,
            rolling: step.rolling,
            fading: 1.0 - least_relaxation / RELAXATION_BY_AGE,
        }
    }
}
