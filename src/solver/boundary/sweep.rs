//! The time of impact of a ball with a piece, by conservative advancement.
//!
//! With the gap d, the approach u and a bound A on the acceleration that closes it, the ball cannot
//! touch before the first root of d − us − ½As². Advancing by that converges like Newton's method,
//! and in one go for a fixed, straight piece.

use glam::Vec2;

use super::Boundary;
use super::strike::Flight;
use super::surface::{Placed, Surface};
use crate::solver::laws::RestLaw;
use crate::solver::tuning::{APPROACH_NOISE, GRAZING, MOST_ADVANCES, MOST_LEEWAY, SLOP, TOUCHING};

/// A centre on a parabola, from `start` to `end`.
pub struct Arc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub gravity: Vec2,
    pub start: f32,
    pub end: f32,
}

/// The gap within which a ball touches. It is never finer than the last bits of the position.
#[inline(always)]
pub fn tolerance(centre: Vec2, radius: f32) -> f32 {
    TOUCHING * radius + 2.0 * f32::EPSILON * centre.abs().max_element()
}

/// When the centre first comes within `reach` of the spine while it approaches, and the surface
/// then. A search that runs out of advances returns the time that it reached.
///
/// A round end must be entered by `leeway`. A ball that slides along one piece grazes the end of
/// the next, and would otherwise trip on it.
pub fn meeting(
    piece: Placed,
    arc: &Arc,
    reach: f32,
    [tolerance, leeway]: [f32; 2],
) -> Option<(f32, Surface)> {
    let (mut time, pull, turn) = (arc.start, arc.gravity.length(), piece.pose.turn.abs());
    let mut advances = 0;
    loop {
        let (flown, left) = (time - arc.start, arc.end - time);
        let centre = arc.position + (arc.velocity + arc.gravity * (0.5 * flown)) * flown;
        let surface = piece.surface(centre, reach, time);
        // Only around an end is the centre of curvature on the spine. A peg joins nothing.
        let is_end =
            surface.curvature * (surface.gap + reach) > 0.999 && piece.node.along != Vec2::ZERO;
        let gap = surface.gap + leeway * f32::from(is_end);
        let relative = arc.velocity + arc.gravity * flown - surface.velocity();
        let (approach, speed) = (relative.dot(surface.normal), relative.length());
        let noise = APPROACH_NOISE * (speed + surface.velocity().length());
        if gap <= tolerance && approach > noise.max(GRAZING * speed) {
            // One step of Newton's method takes the tolerance out of the normal.
            let exact = (time + surface.gap / approach).max(arc.start).min(arc.end);
            return Some((exact, surface));
        }
        if gap <= tolerance && approach > noise || advances == MOST_ADVANCES {
            return Some((time, surface));
        }
        let inertial = turn * (turn * surface.arm.length() + 2.0 * speed + pull * left);
        let top_speed = speed + (pull + inertial) * left;
        let bending = (-surface.curvature).max(0.0) * top_speed * top_speed;
        let closing = arc.gravity.dot(surface.normal) + inertial + bending;
        let gap = gap.max(tolerance);
        let mut wait = first_root(gap, approach, closing).max(gap / top_speed);
        if is_end && piece.node.bend > 0.0 {
            // From one end of an arc, the rest of it may lie ahead.
            wait = wait.min((gap + 0.5 * reach) / top_speed);
        }
        if wait > left {
            return None;
        }
        time += wait;
        advances += 1;
    }
}

/// Of gap − approach·s − ½·closing·s², in a form that subtracts no near equals.
#[inline(always)]
fn first_root(gap: f32, approach: f32, closing: f32) -> f32 {
    let square = approach * approach + 2.0 * closing * gap;
    if approach > 0.0 && square >= 0.0 {
        2.0 * gap / (approach + square.sqrt())
    } else if closing > 0.0 {
        (square.sqrt() - approach) / closing
    } else {
        f32::MAX
    }
}

impl Boundary<'_> {
    /// The first piece that a ball strikes after `start`, and when.
    ///
    /// The parabola that ends where a sliding ball does begins a little inside the surface, and
    /// the ends of pieces get that much leeway.
    pub fn first_impact(&self, ball: &Flight, tag: u32, start: f32) -> Option<(f32, u32)> {
        let (left, radius) = (self.dt - start, ball.radius);
        let arc = Arc {
            position: ball.position_before(left, self.gravity),
            velocity: ball.velocity - self.gravity * left,
            gravity: self.gravity,
            start,
            end: self.dt,
        };
        let sag = 0.25 * self.gravity.length() * left * left;
        let travel = arc.position.distance(ball.position) + sag;
        let nearby = || {
            self.nearby(
                arc.position.midpoint(ball.position),
                radius + 0.5 * travel + sag,
            )
        };
        let gaps = nearby().map(|piece| self.piece_surface(piece, arc.position, radius, start).gap);
        let least_gap = gaps.fold(f32::MAX, f32::min);
        if least_gap > travel + self.scenery.top_speed * left {
            return None;
        }
        let to_walls = arc.position.min(self.world - arc.position).min_element() - radius;
        let tolerance = tolerance(ball.position, radius);
        let leeway = 2.0 * tolerance - least_gap.min(to_walls).clamp(-MOST_LEEWAY * radius, 0.0);
        let mut first: Option<(f32, u32)> = None;
        for piece in nearby() {
            let placed = self.placed(piece);
            let reach = radius + placed.node.radius;
            let Some((time, surface)) = meeting(placed, &arc, reach, [tolerance, leeway]) else {
                continue;
            };
            if first.is_some_and(|(earlier, _)| earlier <= time) {
                continue;
            }
            let velocity = ball.velocity - self.gravity * (self.dt - time);
            let approach = (velocity - surface.velocity()).dot(surface.normal);
            let downward = surface.normal.dot(self.down);
            let last = self.piece_surface(piece, ball.position, radius, self.dt);
            let law = self.rest.at_restitution(last.restitution);
            let is_slow = approach <= law.speed(RestLaw::at_wall(tag), downward, radius);
            let ends_outside =
                last.gap > -SLOP * radius - tolerance && last.normal.dot(surface.normal) > 0.0;
            if !(is_slow && ends_outside && surface.gap <= tolerance) {
                first = Some((time, piece));
            }
        }
        first
    }
}
