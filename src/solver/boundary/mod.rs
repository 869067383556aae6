//! Everything rigid that a ball can meet: the four walls, and obstacles.
//!
//! Frictionless balls in an empty box under vertical gravity need only `walls`. Any other scene
//! goes through a [`Boundary`], to which a wall and an obstacle are both a [`Surface`]:
//!
//! | File | Job |
//! | --- | --- |
//! | `scenery`, `tree`, `field` | The pieces of the obstacles, and the search for those near a ball. |
//! | `surface` | Distance, normal, curvature and velocity, in the piece's own frame. |
//! | `sweep` | The time of impact. |
//! | `strike` | The rebound. |
//! | `lean` | Lasting contact. |
//! | `guard` | Keeping each centre on its side of a thin wall, and noticing drains. |
//!
//! Times count from the start of the step. `shaders/solver/` has the same functions under
//! the same names, which read the same tables.

mod field;
mod guard;
mod lean;
mod scenery;
mod strike;
mod surface;
mod sweep;
#[cfg(test)]
mod tests;
mod tree;
mod walls;

use glam::Vec2;

pub use guard::Checkpoint;
pub use lean::{Lean, Leans, Sliding};
pub use scenery::Scenery;
pub use strike::Flight;
pub use surface::{Pose, Surface};
pub use sweep::tolerance;
pub use walls::{ALL, Wall, axis, confine, depth, outward};
#[cfg(test)]
pub use {field::Cell, tree::Node};

use super::laws::RestLaw;
use super::{Hit, Laws};

super::tuning::constants! {
    NONE: u32 = u32::MAX;
    /// What a ball meets is its *partner*. From here up that is a wall: left, right, top, bottom.
    WALL: u32 = 0xffff_fff0;
    /// From here to `WALL` it is an obstacle or one of its pieces, and below here a ball.
    OBSTACLE: u32 = 1 << 31;
}

/// The boundary during one step.
#[derive(Clone, Copy)]
pub struct Boundary<'a> {
    pub scenery: &'a Scenery,
    /// Of the obstacles that move, as the step begins.
    pub poses: &'a [Pose],
    pub world: Vec2,
    pub gravity: Vec2,
    /// Its direction, or zero.
    pub down: Vec2,
    pub dt: f32,
    pub rest: RestLaw,
    pub friction: f32,
    pub rolling: f32,
}

impl<'a> Boundary<'a> {
    pub fn new(
        scenery: &'a Scenery,
        poses: &'a [Pose],
        world: [f32; 2],
        laws: Laws,
        dt: f32,
    ) -> Self {
        Self {
            scenery,
            poses,
            world: world.into(),
            gravity: laws.acceleration(),
            down: laws.down(),
            dt,
            rest: RestLaw::new(laws, scenery, dt),
            friction: laws.friction as f32,
            rolling: laws.rolling as f32,
        }
    }
}

pub fn hit(partner: u32) -> Hit {
    match partner {
        WALL.. => Hit::Wall(ALL[(partner - WALL) as usize]),
        OBSTACLE.. => Hit::Obstacle((partner - OBSTACLE) as usize),
        _ => Hit::Ball(partner as usize),
    }
}
