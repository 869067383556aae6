//! Two balls: when they touch, and how they bounce.

use glam::Vec2;

use crate::solver::cpu::balls::{Path, Run};
use crate::solver::cpu::plan::Step;
use crate::solver::friction::{Wheels, levers, rim_per_degree};
use crate::solver::tag::{SUPPORTED, support};
use crate::solver::tuning::{APPROACH_NOISE, SLOP};

/// The second ball as the first sees it, at the end of the step.
#[derive(Clone, Copy)]
pub struct Pair {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    distance: f32,
    smaller_radius: f32,
    noise: f32,
}

impl Pair {
    #[inline(always)]
    pub fn new(a: Path, b: Path) -> Self {
        Self {
            x: b.x - a.x,
            y: b.y - a.y,
            vx: b.vx - a.vx,
            vy: b.vy - a.vy,
            distance: a.radius + b.radius,
            smaller_radius: a.radius.min(b.radius),
            noise: APPROACH_NOISE * (a.vx.abs() + a.vy.abs()),
        }
    }

    #[inline(always)]
    fn offset(&self, left: f32) -> (f32, f32) {
        (self.x - self.vx * left, self.y - self.vy * left)
    }

    #[inline(always)]
    pub fn overlaps(&self, left: f32) -> bool {
        let (x, y) = self.offset(left);
        x * x + y * y < (1.0 - 2.0 * SLOP) * self.distance * self.distance
    }

    /// Whether the two meet after the moment with `left` to go, and the time left when they do.
    ///
    /// With offset p and relative velocity v, |p + v·t|² = R² has its first root at
    /// t = (p² − R²)/(−p·v + √D). Writing D as v²R² − (p×v)² keeps its digits when p is large.
    #[inline(always)]
    pub fn meeting(&self, left: f32) -> (bool, f32) {
        let (x, y) = self.offset(left);
        let closing = -(x * self.vx + y * self.vy);
        let distance_squared = self.distance * self.distance;
        let clearance = x * x + y * y - distance_squared;
        let cross = x * self.vy - y * self.vx;
        let speed_squared = self.vx * self.vx + self.vy * self.vy;
        // This is R times the speed of approach at contact.
        let root = (speed_squared * distance_squared - cross * cross).sqrt();
        let wait = clearance / (closing + root);
        let least = self.noise * self.distance;
        let (touch, arrive) = (
            clearance <= 0.0,
            (closing > 0.0) & (root > least) & (wait <= left),
        );
        let meet = (touch & (closing > least)) | (!touch & arrive);
        (meet, if touch { left } else { left - wait })
    }

    /// The pair as it is with `left` to go.
    ///
    /// Times are found as if every ball fell, which misplaces a supported one by under ½g·dt². Its
    /// velocity must be the true one, or the impact would not keep energy.
    #[inline(always)]
    pub fn touching(&self, left: f32, [a, b]: [u32; 2], step: &Step) -> Touch {
        let (x, y) = self.offset(left);
        let lag = left * (support(b) - support(a));
        let (vx, vy) = (
            self.vx + step.gravity.x * lag,
            self.vy + step.gravity.y * lag,
        );
        Touch {
            x,
            y,
            closing: -(x * vx + y * vy),
            sliding: y * vx - x * vy,
        }
    }

    /// Whether a meeting with `left` to go is faster than the rest speed.
    #[inline(always)]
    pub fn is_impact(&self, left: f32, tags: [u32; 2], step: &Step) -> bool {
        let Touch { x, y, closing, .. } = self.touching(left, tags, step);
        let downward = (x * step.down.x + y * step.down.y) / self.distance;
        let rest_speed = (step.rest).speed(tags, downward, self.smaller_radius);
        closing > rest_speed * self.distance
    }
}

/// The offset of two balls that touch, and their speeds along and across it, times its length.
pub struct Touch {
    x: f32,
    y: f32,
    closing: f32,
    sliding: f32,
}

impl Touch {
    /// The change in the second ball's relative velocity.
    #[inline(always)]
    pub fn rebound(&self, restitution: f32) -> [f32; 2] {
        let squared = (self.x * self.x + self.y * self.y).max(f32::MIN_POSITIVE);
        let scale = (1.0 + restitution) * self.closing / squared;
        [self.x * scale, self.y * scale]
    }

    /// Changes the pair's spins by friction with `left` to go, and returns what that adds to the
    /// second ball's relative velocity.
    #[inline(never)]
    pub fn rub(
        &self,
        run: &mut Run,
        pair: [usize; 2],
        shares: [f32; 2],
        left: f32,
        step: &Step,
    ) -> Vec2 {
        let offset = Vec2::new(self.x, self.y);
        let scale = 1.0 / offset.length().max(1e-12);
        let impulse = (1.0 + step.restitution) * self.closing.max(0.0) * scale;
        let radii = pair.map(|ball| run.radius[ball]);
        let [a, b] = [0, 1].map(|side| run.spin[pair[side]] * rim_per_degree(radii[side]));
        let levers = levers(radii);
        let wheels = Wheels { shares, levers };
        let limits = [step.friction * impulse, step.rolling * impulse];
        let slip = self.sliding * scale + a + b;
        let grip = wheels.grip(slip, levers[0] * a - levers[1] * b, limits);
        for (ball, rim) in pair.into_iter().zip(wheels.rim_changes(grip)) {
            let change = rim / rim_per_degree(run.radius[ball]);
            run.spin[ball] += change;
            run.angle[ball] += change * left;
        }
        offset.perp() * (scale * grip[0])
    }
}

/// Changes a ball's velocity with `left` to go, and so where it ends the step.
#[inline(always)]
pub fn kick(run: &mut Run, ball: usize, [x, y]: [f32; 2], left: f32, tag: u32, step: &Step) {
    run.vx[ball] += x;
    run.vy[ball] += y;
    let mut moved = Vec2::new(x, y) * left;
    if tag & SUPPORTED != 0 {
        moved -= step.down * moved.dot(step.down);
        let sinking = step.down.dot(Vec2::new(run.vx[ball], run.vy[ball]));
        if sinking.abs() > step.pull * step.duration {
            // It leaves its support, on a parabola that starts at this moment.
            moved += step.down * ((sinking + 0.5 * step.pull * left) * left);
            run.vx[ball] += step.gravity.x * left;
            run.vy[ball] += step.gravity.y * left;
            run.tag[ball] &= !SUPPORTED;
        }
    }
    run.x[ball] += moved.x;
    run.y[ball] += moved.y;
}
