//! What classic rules do to one ball: gravity, the move, the walls, damping and the stop.
//!
//! Done literally, the lab's gravity exercise never ends. A ball on the floor gains 0.2 in a tick
//! and rebounds with 0.8 of its speed, which settles at a hop of 0.089, above the stop speed; and
//! nothing slows it sideways. So where a scene has a stop speed, a rebound that one tick of gravity
//! would undo is a landing, and a ball that has landed rolls to a halt.

use super::Arena;
use super::Walls;
use crate::ball::Body;
use crate::solver::Wall;

/// The share of its speed that a ball on the ground keeps each tick.
const ROLLING: f64 = 0.98;

impl Arena {
    /// Moves the body by one tick, and returns the wall that it met on each axis.
    pub fn advance(&self, body: &mut Body) -> [Option<Wall>; 2] {
        // Adding a gravity of zero would change the sign of a velocity of -0.
        if self.laws.gravity[1] != 0.0 {
            body.velocity[1] += self.laws.gravity[1];
        }
        let walls = [0, 1].map(|axis| {
            body.position[axis] += body.velocity[axis];
            self.meet_wall(body, axis)
        });
        if self.has_landed(body, walls[1]) {
            body.position[1] = clamp(body.position[1], body.radius, self.world[1]);
            body.velocity = [body.velocity[0] * ROLLING, 0.0];
        }
        walls
    }

    fn meet_wall(&self, body: &mut Body, axis: usize) -> Option<Wall> {
        let (x, radius, length) = (body.position[axis], body.radius, self.world[axis]);
        let far = x + radius > length;
        if !far && x - radius >= 0.0 {
            return None;
        }
        body.position[axis] = match self.rules.walls {
            Walls::None => return None,
            Walls::Clamp => clamp(x, radius, length),
            Walls::Mirror if far => 2.0 * length - radius - x,
            Walls::Mirror => radius - x,
            Walls::Reverse => x,
        };
        let wall = [[Wall::Left, Wall::Right], [Wall::Top, Wall::Bottom]][axis][usize::from(far)];
        body.velocity[axis] *= -self.restitution(wall == Wall::Bottom);
        Some(wall)
    }

    fn has_landed(&self, body: &Body, wall: Option<Wall>) -> bool {
        let gravity = self.laws.gravity[1];
        let ground = if gravity > 0.0 {
            Wall::Bottom
        } else {
            Wall::Top
        };
        self.rules.stop_speed > 0.0
            && gravity != 0.0
            && wall == Some(ground)
            && body.velocity[1].abs() <= gravity.abs().max(self.rules.stop_speed)
    }

    /// Ends the tick: damping, and then the stop.
    pub fn slow(&self, body: &mut Body) {
        for (axis, velocity) in body.velocity.iter_mut().enumerate() {
            *velocity *= self.laws.damping;
            // Stopping a fall would hang the ball in the air under any weak gravity.
            let falls = axis == 1 && self.laws.gravity[1] != 0.0;
            if velocity.abs() < self.rules.stop_speed && !falls {
                *velocity = 0.0;
            }
        }
    }

    pub fn restitution(&self, at_floor: bool) -> f64 {
        if at_floor || !self.rules.floor_only {
            self.laws.restitution
        } else {
            1.0
        }
    }
}

/// Unlike `f64::clamp`, this takes a ball that is wider than the world.
pub fn clamp(x: f64, radius: f64, length: f64) -> f64 {
    x.min(length - radius).max(radius)
}
