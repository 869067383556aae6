//! The last word on where a ball may be.
//!
//! A thin wall has no clamp to fall back on. So each ball has a checkpoint, a place in this step at
//! which it is known to have been on the right side. Whatever moved it since, the straight way from
//! there may not pass through the core of a piece. That is tested in the piece's own frame.

use glam::Vec2;

use super::Boundary;
use super::surface::{Placed, Pose};
use super::sweep::{Arc, meeting, tolerance};
use super::tree::Node;
use crate::solver::tuning::{CORE, MOST_NUDGES};

#[derive(Clone, Copy, Debug, Default)]
pub struct Checkpoint {
    pub position: Vec2,
    pub time: f32,
    /// Whether the way so far has entered a drain.
    pub is_drained: bool,
    /// Whether the search for impacts has seen the ball near an obstacle or a drain.
    pub is_near: bool,
    /// Whether the ball might be near one within a radius of here.
    pub lacks_room: bool,
}

impl Boundary<'_> {
    /// Moves the checkpoint on to where the ball turns, unless something is in the way.
    pub fn pass(&self, safe: &mut Checkpoint, position: Vec2, time: f32, radius: f32) {
        if time >= safe.time && self.blocked_at(safe, position, time, radius).is_none() {
            *safe = Checkpoint {
                position,
                time,
                is_drained: safe.is_drained || self.drains(safe.position, position),
                is_near: safe.is_near,
                lacks_room: true,
            };
        }
    }

    /// The place nearest to `position` at which the ball may end the step.
    pub fn keep_out(&self, safe: &mut Checkpoint, position: Vec2, radius: f32) -> Vec2 {
        let mut position = self.inside_walls(position, radius);
        let to_core = CORE * radius + position.distance(safe.position);
        if self.is_clear(position, to_core.max(radius)) {
            return position;
        }
        // Stopping at one piece may carry the ball across another that has moved.
        for _ in 0..2 {
            match self.blocked_at(safe, position, self.dt, radius) {
                Some(stop) => position = stop,
                None => break,
            }
        }
        for _ in 0..MOST_NUDGES {
            let Some(nudge) = self.way_out(position, radius) else {
                break;
            };
            position = self.inside_walls(position + nudge, radius);
        }
        safe.is_drained |= self.drains(safe.position, position);
        self.inside_walls(position, radius)
    }

    /// Whether a ball could be put here as the step ends.
    pub fn has_room(&self, centre: Vec2, radius: f32) -> bool {
        self.way_out(centre, radius).is_none()
    }

    #[inline(always)]
    pub fn inside_walls(&self, position: Vec2, radius: f32) -> Vec2 {
        let low = (0.5 * self.world).min(Vec2::splat(radius));
        position.max(low).min(self.world - low)
    }

    /// Where the way from the checkpoint first meets a core, carried along with that piece.
    fn blocked_at(&self, safe: &Checkpoint, to: Vec2, time: f32, radius: f32) -> Option<Vec2> {
        let tolerance = tolerance(to, radius);
        let reach = 0.5 * safe.position.distance(to) + CORE * radius;
        let mut first: Option<(f32, Vec2)> = None;
        for piece in self.nearby(safe.position.midpoint(to), reach) {
            let Placed { node, pose } = self.placed(piece);
            let fixed = Placed {
                node,
                pose: Pose::FIXED,
            };
            let from = pose.local(safe.position, safe.time);
            let way = Arc {
                position: from,
                velocity: pose.local(to, time) - from,
                gravity: Vec2::ZERO,
                start: 0.0,
                end: 1.0,
            };
            // A ball that begins in the core may not go more than half of the way to the spine.
            let to_spine = fixed.surface(from, 0.0, 0.0).gap;
            let core = (node.radius + CORE * radius).min(0.5 * to_spine);
            if core > tolerance
                && way.velocity.length() > 0.5 * to_spine - tolerance
                && let Some((share, _)) = meeting(fixed, &way, core, [0.25 * tolerance, 0.0])
                && first.is_none_or(|(earlier, _)| share < earlier)
            {
                first = Some((share, pose.global(from + way.velocity * share, time)));
            }
        }
        first.map(|(_, stop)| stop)
    }

    /// A move out of the piece that the ball is deepest in, too short to cross any spine.
    fn way_out(&self, centre: Vec2, radius: f32) -> Option<Vec2> {
        let tolerance = tolerance(centre, radius);
        let (mut depth, mut normal, mut to_spine) = (tolerance, None, f32::MAX);
        for piece in self.nearby(centre, radius) {
            let placed = self.placed(piece);
            let reach = radius + placed.node.radius;
            let surface = placed.surface(centre, reach, self.dt);
            to_spine = to_spine.min(surface.gap + reach);
            if -surface.gap > depth {
                (depth, normal) = (-surface.gap, Some(surface.normal));
            }
        }
        // The search has seen every spine that is within the radius.
        Some(normal? * -depth.min(0.5 * to_spine.min(radius)).max(tolerance))
    }

    fn drains(&self, from: Vec2, to: Vec2) -> bool {
        (self.scenery.drains.iter()).any(|drain| enters(drain, from, to))
    }
}

/// Whether a straight way touches a drain. A box is missed if an axis or the way's own normal
/// separates the two.
fn enters(drain: &Node, from: Vec2, to: Vec2) -> bool {
    if from.max(to).cmplt(drain.low).any() || from.min(to).cmpgt(drain.high).any() {
        return false;
    }
    let (way, offset) = (to - from, drain.low.midpoint(drain.high) - from);
    if drain.radius > 0.0 {
        let share = (offset.dot(way) / way.length_squared().max(1e-30)).clamp(0.0, 1.0);
        return (offset - way * share).length() <= drain.radius;
    }
    way.perp_dot(offset).abs() <= way.perp().abs().dot(0.5 * (drain.high - drain.low))
}
