//! Two balls: when they touch, how they bounce, and how they part if they were never apart.

use crate::solver::boundary::confine;
use crate::solver::cpu::balls::{Path, Run};
use crate::solver::cpu::plan::Step;

/// An approach below this fraction of the balls' speeds is rounding error.
const NOISE: f32 = 1e-6;

/// Overlap up to this fraction of the distance squared counts as touching.
const SLOP: f32 = 0.002;

/// Overlapped balls part by at most this fraction of the smaller radius a tick.
const PARTING_RATE: f32 = 0.1;

/// How far aside an overlapped ball is taken to be, as a fraction of the overlap.
const SKEW: f32 = 0.25;

/// The second ball as the first sees it, at the end of the step.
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
            noise: NOISE * (a.vx.abs() + a.vy.abs()),
        }
    }

    #[inline(always)]
    fn offset(&self, left: f32) -> (f32, f32) {
        (self.x - self.vx * left, self.y - self.vy * left)
    }

    #[inline(always)]
    pub fn overlaps(&self, left: f32) -> bool {
        let (x, y) = self.offset(left);
        x * x + y * y < (1.0 - SLOP) * self.distance * self.distance
    }

    /// The time left at their impact, if there is one after the moment with `left` to go.
    ///
    /// With offset p and relative velocity v, |p + v·t|² = R² has its first root at
    /// t = (p² − R²)/(−p·v + √D). Writing D as v²R² − (p×v)² keeps its digits when p is large.
    #[inline(always)]
    pub fn impact(&self, left: f32, step: &Step) -> Option<f32> {
        let (x, y) = self.offset(left);
        let closing = -(x * self.vx + y * self.vy);
        let distance_squared = self.distance * self.distance;
        let clearance = x * x + y * y - distance_squared;
        if clearance <= 0.0 {
            let bearable = step.bearable_speed(self.smaller_radius).max(self.noise);
            return (closing > bearable * self.distance).then_some(left);
        }
        let cross = x * self.vy - y * self.vx;
        let speed_squared = self.vx * self.vx + self.vy * self.vy;
        // This is R times the speed of approach at contact.
        let root = (speed_squared * distance_squared - cross * cross).sqrt();
        let wait = clearance / (closing + root);
        let bounces = root > step.rest_speed.max(self.noise) * self.distance;
        (closing > 0.0 && bounces && wait <= left).then_some(left - wait)
    }

    /// The change in the second ball's relative velocity, for an impact with `left` to go.
    #[inline(always)]
    pub fn rebound(&self, left: f32, restitution: f32) -> (f32, f32) {
        let (x, y) = self.offset(left);
        let closing = -(x * self.vx + y * self.vy);
        let scale = (1.0 + restitution) * closing / (x * x + y * y).max(f32::MIN_POSITIVE);
        (x * scale, y * scale)
    }
}

/// The fractions of a relative change that each ball takes, so that momentum is kept.
#[inline(always)]
pub fn shares(mass_a: f32, mass_b: f32) -> [f32; 2] {
    let total = mass_a + mass_b;
    [mass_b / total, mass_a / total]
}

/// A direction in which two balls on one point can part: the same every time, and unlike the
/// next pair's. 2³²/φ spreads consecutive numbers evenly.
pub fn arbitrary_normal(ids: [u32; 2]) -> (f32, f32) {
    let turn = (ids[0].wrapping_mul(3).wrapping_add(ids[1])).wrapping_mul(0x9e37_79b9);
    let slope = turn as i32 as f32 / (1 << 30) as f32;
    let scale = 1.0 / (1.0 + slope * slope);
    ((1.0 - slope * slope) * scale, 2.0 * slope * scale)
}

/// Moves an overlapped pair apart by at most `share` of the overlap, and leaves its velocities alone.
pub fn part(run: &mut Run, [a, b]: [usize; 2], share: f32, step: &Step) {
    let pair = Pair::new(run.paths().one(a), run.paths().one(b));
    if !pair.overlaps(0.0) {
        return;
    }
    let apart = (pair.x * pair.x + pair.y * pair.y).sqrt();
    // A line of balls squeezed along a wall would never buckle, so deep overlaps part askew.
    let skew = SKEW * (pair.distance - apart);
    let (skew_x, skew_y) = arbitrary_normal([run.id[a], run.id[b]]);
    let (x, y) = (pair.x + skew_x * skew, pair.y + skew_y * skew);
    let length = (x * x + y * y).sqrt().max(f32::MIN_POSITIVE);
    let (normal_x, normal_y) = (x / length, y / length);
    let push =
        (share * (pair.distance - apart)).min(PARTING_RATE * pair.smaller_radius * step.duration);
    let [share_a, share_b] = shares(run.mass[a], run.mass[b]);
    for (ball, push) in [(a, -push * share_a), (b, push * share_b)] {
        let radius = run.radius[ball];
        run.x[ball] = confine(run.x[ball] + normal_x * push, radius, step.world[0]);
        run.y[ball] = confine(run.y[ball] + normal_y * push, radius, step.world[1]);
    }
}
