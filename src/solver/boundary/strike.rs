//! A ball's rebound from a surface.
//!
//! The velocity that the ball has at the time of impact is reflected in the surface's frame, so an
//! error in that time costs no energy. A rebound that would land again within the step becomes a
//! *glide*: one impulse now puts the end of the path on the surface, and another there restores the
//! speed of the rebound. That is the RATTLE scheme for constraints, which keeps energy on a curve.

use glam::Vec2;

use super::sweep::tolerance;
use super::{Boundary, Surface, WALL, Wall};
use crate::solver::friction::{Wheels, rim_per_degree};
use crate::solver::tuning::MOST_GLIDE;

/// A ball as the step would leave it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Flight {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// Degrees.
    pub angle: f32,
    /// Degrees a tick.
    pub spin: f32,
}

impl Flight {
    /// Where its parabola is with `left` to go.
    #[inline(always)]
    pub fn position_before(&self, left: f32, gravity: Vec2) -> Vec2 {
        self.position - (self.velocity - gravity * (0.5 * left)) * left
    }

    fn kick(&mut self, change: Vec2, left: f32) {
        self.velocity += change;
        self.position += change * left;
    }
}

impl Boundary<'_> {
    /// Changes the ball's path for a meeting with a wall, which it then does not end beyond.
    /// Returns whether it glides.
    pub fn strike_wall(&self, ball: &mut Flight, wall: Wall, left: f32) -> bool {
        let place = ball.position_before(left, self.gravity);
        let surface = self.wall_surface(wall, place, ball.radius);
        let glides = self.strike(ball, &surface, left);
        ball.position += surface.normal
            * self
                .wall_surface(wall, ball.position, ball.radius)
                .gap
                .min(0.0);
        glides
    }

    /// Changes the ball's path for a meeting with `left` to go. Returns whether it glides.
    pub fn strike(&self, ball: &mut Flight, surface: &Surface, left: f32) -> bool {
        let (normal, radius) = (surface.normal, ball.radius);
        // A search that ran out of advances has only asked to look again from here.
        if surface.partner < WALL && surface.gap > 4.0 * tolerance(ball.position, radius) {
            return false;
        }
        let velocity = ball.velocity - self.gravity * left;
        let relative = velocity - surface.velocity();
        // Dividing by the normal's own length keeps its rounding out of the energy.
        let approach = relative.dot(normal) / normal.length_squared();
        let rebound = (surface.restitution * approach).max(-approach);
        let (impulse, pressing) = (approach + rebound, surface.pressing(self.gravity, relative));
        if rebound >= 0.5 * pressing * left || pressing * left * left > MOST_GLIDE * radius {
            self.rub(ball, surface, relative, impulse, left);
            ball.kick(normal * -impulse, left);
            return false;
        }

        let flight = (velocity + self.gravity * (0.5 * left)) * left;
        let (mut lift, mut last) = (0.0, surface.after(flight, left));
        for _ in 0..2 {
            lift -= last.gap / last.normal.dot(normal).max(0.5);
            last = surface.after(flight - normal * lift, left);
        }
        ball.position -= normal * lift;
        ball.velocity -= normal * (lift / left);
        // The ball ends on the surface though it met it a little off, and its speed pays for that.
        let parting = (rebound * rebound + 2.0 * pressing * surface.gap)
            .max(0.0)
            .sqrt();
        let landing = (ball.velocity - last.velocity()).dot(last.normal) + parting;
        ball.velocity -= last.normal * (landing / last.normal.length_squared());
        if surface.turn == 0.0 && surface.curvature != 0.0 {
            // On a curve that leaves an error of the third order, which would add up in time.
            let work = self
                .gravity
                .dot(flight - normal * lift - surface.slide * left);
            let owed = (relative - normal * impulse).length_squared() + 2.0 * work;
            let gliding = ball.velocity - surface.slide;
            let share = owed / gliding.length_squared().max(1e-30) - 1.0;
            ball.velocity += gliding * (0.5 * share.clamp(-0.01, 0.01));
        }
        // The blow acts at once, and the rest of the impulse evenly over the time left.
        let total = (lift / left + landing).max(impulse);
        let lever = 0.5 * left * (1.0 + impulse / total.max(1e-30));
        self.rub(ball, &last, ball.velocity - last.velocity(), total, lever);
        true
    }

    /// The friction that goes with a normal impulse, acting with `left` to go.
    fn rub(&self, ball: &mut Flight, surface: &Surface, relative: Vec2, impulse: f32, left: f32) {
        if surface.friction == 0.0 && self.rolling == 0.0 {
            return;
        }
        let (tangent, per_degree) = (surface.normal.perp(), rim_per_degree(ball.radius));
        let turning = ball.spin * per_degree - surface.turn * ball.radius;
        let limits = [surface.friction * impulse, self.rolling * impulse];
        let grip = Wheels::AT_WALL.grip(relative.dot(tangent) + turning, turning, limits);
        ball.kick(tangent * -grip[0], left);
        let change = Wheels::AT_WALL.rim_changes(grip)[0] / per_degree;
        ball.spin += change;
        ball.angle += change * left;
    }
}
