//! A ball and a wall, solved on the ball's parabola.

use crate::solver::Wall;
use crate::solver::boundary::{axis, confine, depth, outward, tolerance};
use crate::solver::cpu::balls::{Path, Run};
use crate::solver::cpu::plan::Step;
use crate::solver::tag::SUPPORTED;

/// The ball's velocity at the end of the step and its acceleration, both towards the wall.
#[inline(always)]
fn motion(wall: Wall, path: Path, step: &Step) -> (f32, f32) {
    let (axis, sign) = (axis(wall), outward(wall));
    ([path.vx, path.vy][axis] * sign, step.gravity[axis] * sign)
}

/// The time left when the ball crossed a wall that it ends beyond, and at most `left`.
///
/// A ball that ends a depth d inside, at speed u and acceleration a, crossed at speed
/// w = √(u² − 2ad) and has since averaged (u + w)/2.
pub fn crossing(wall: Wall, path: Path, left: f32, step: &Step) -> Option<f32> {
    let depth = depth(wall, [path.x, path.y], path.radius, step.world);
    // A plain wall puts a ball exactly on its surface, and a `Boundary` only to within rounding.
    let touches = step.boundary.is_some() && depth <= tolerance(path.position(), path.radius);
    if depth <= 0.0 || touches {
        return None;
    }
    let (speed, acceleration) = motion(wall, path, step);
    let ago = 2.0 * depth / (speed + (speed * speed - 2.0 * acceleration * depth).sqrt());
    // With no such root, the ball was outside all along.
    Some(if ago >= 0.0 { ago.min(left) } else { left })
}

/// Bounces the ball with `left` to go. It stays at the wall instead, at the speed of its rebound,
/// if it would land again within the step, or unless it `may_fly`.
pub fn strike(run: &mut Run, ball: usize, wall: Wall, left: f32, may_fly: bool, step: &Step) {
    let path = run.paths().one(ball);
    let (speed, acceleration) = motion(wall, path, step);
    let length = step.world[axis(wall)];
    let (position, velocity) = match axis(wall) {
        0 => (&mut run.x[ball], &mut run.vx[ball]),
        _ => (&mut run.y[ball], &mut run.vy[ball]),
    };
    let is_held = acceleration != 0.0 && run.tag[ball] & SUPPORTED != 0;
    let approach = speed - if is_held { 0.0 } else { acceleration * left };
    let rebound = (step.restitution * approach).max(-approach);
    let flies = approach > 0.0 && rebound > 0.5 * acceleration * left;
    if flies && may_fly && !is_held && 2.0 * path.radius < length {
        let change = -(approach + rebound) * outward(wall);
        *velocity += change;
        *position += change * left;
    } else {
        *velocity = -rebound * outward(wall);
        *position = confine(*position, path.radius, length);
        if acceleration != 0.0 {
            run.tag[ball] |= SUPPORTED;
        }
    }
}
