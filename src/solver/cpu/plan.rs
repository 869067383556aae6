//! How a tick is divided, chosen from the scene's speed and load and never from wall time.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::balls::{Balls, Path};
use super::survey::{Census, quantile};
use crate::solver::Laws;

/// Up to this many balls share one cell, so every pair is tested and speed needs no extra steps.
pub const FEW_BALLS: usize = 24;

/// Pairs closer than this fraction of their radii are listed as contacts. The list holds until a
/// ball has moved as far.
pub const SKIN: f32 = 0.05;

const MOST_STEPS: u32 = 64;

/// Nine balls in ten move at most this many radii in a step. Impacts are exact at any speed; this
/// keeps the cells small.
const TRAVEL: f32 = 0.8;

/// Where even the most steps leave them more than this, a tick covers less time instead.
const MOST_TRAVEL: f32 = 3.2;

/// This many balls can afford any speed.
const UNHURRIED_BALLS: usize = 256;

/// Gravity × step² is at most this many radii.
const FALL: f32 = 0.05;

/// The overlap that `substeps_for_load` aims for, as a fraction of the distance.
const FOOT_OVERLAP: f32 = 0.0075;

/// What one step needs to know. Times are in ticks.
#[derive(Clone, Copy)]
pub struct Step {
    pub duration: f32,
    pub gravity: f32,
    pub restitution: f32,
    /// Velocity factor for this step.
    pub damping: f32,
    pub world: [f32; 2],
    /// Whether contacts can last. Elastic balls with no weight only ever bounce.
    pub may_rest: bool,
    /// The speed that gravity adds in two steps. Slower impacts rest.
    pub rest_speed: f32,
    /// How many passes the lasting contacts get in this step.
    pub substeps: u32,
    /// The overlap, as a fraction of the distance, past which springs harden.
    pub knee: f32,
    /// Likewise, past which they push no harder.
    pub deepest: f32,
    /// Whether this step is its tick's first.
    pub opens_tick: bool,
    /// Whether the balls share one radius and one mass, which saves sorting and reading those.
    pub all_alike: bool,
}

impl Step {
    pub fn substep(&self) -> f32 {
        self.duration / self.substeps as f32
    }

    /// The factor on radii when looking for neighbours.
    #[inline(always)]
    pub fn growth(&self) -> f32 {
        if self.may_rest { 1.0 + SKIN } else { 1.0 }
    }

    /// The radius of a circle that holds a ball throughout the step, about the middle of its path.
    /// Gravity moves all balls alike, so it is left out.
    #[inline(always)]
    pub fn reach(&self, path: Path) -> f32 {
        let speed = (path.vx * path.vx + path.vy * path.vy).sqrt();
        path.radius * self.growth() + speed * (0.5 * self.duration)
    }

    #[inline(always)]
    pub fn reach_lanes<S: Simd>(&self, path: Path<f32x16<S>>) -> f32x16<S> {
        let speed = (path.vx * path.vx + path.vy * path.vy).sqrt();
        path.radius * self.growth() + speed * (0.5 * self.duration)
    }

    /// The fastest approach that a contact between balls of about `radius` takes without an impact:
    /// too slow to rebound past the rest speed, and too slow to sink far in a step.
    #[inline(always)]
    pub fn bearable_speed(&self, radius: f32) -> f32 {
        let rebounding = self.rest_speed / self.restitution.max(0.125);
        let sinking = 2.0 * SKIN * radius / self.duration;
        rebounding.min(sinking).max(self.rest_speed)
    }
}

/// The division of one tick.
#[derive(Clone, Copy)]
pub struct Plan {
    /// A power of two, so that the steps add up to exactly one tick.
    pub steps: u32,
    pub step: Step,
    pub too_fast: bool,
    pub too_heavy: bool,
}

impl Plan {
    pub fn new(
        balls: &Balls,
        census: &Census,
        laws: Laws,
        world: [f32; 2],
        last_steps: u32,
    ) -> Self {
        let gravity = laws.gravity as f32;
        let for_speed = steps_for_speed(balls);
        let for_fall = (gravity.abs() / (FALL * census.small_radius)).sqrt();
        let wanted = for_speed.max(for_fall).min(MOST_STEPS as f32);
        // A scene near a threshold keeps what it has, since each change lays the grid out anew.
        let steps = if (0.4..=1.0).contains(&(wanted / last_steps as f32)) {
            last_steps
        } else {
            (wanted.ceil() as u32).next_power_of_two()
        };
        // Longer paths would each cross so many others that the time goes as the count squared.
        let haste = for_speed * TRAVEL / (MOST_TRAVEL * steps as f32);
        let too_fast = haste > 1.0 && census.count > UNHURRIED_BALLS;
        let duration = 1.0
            / if too_fast {
                haste * steps as f32
            } else {
                steps as f32
            };
        let for_load = substeps_for_load(census, gravity, world[0]);
        let affordable = ((1 << 20) / census.count.max(1)).clamp(16, 256) as f32;
        let overload = (for_load / affordable.max(steps as f32)).max(1.0);
        let foot = FOOT_OVERLAP * overload * overload;
        // In a jam every spring would harden, and store enough to throw the balls about.
        let may_jam = census.may_jam(world);
        Self {
            steps,
            step: Step {
                duration,
                gravity,
                restitution: laws.restitution as f32,
                damping: (0..steps.ilog2()).fold(laws.damping, |factor, _| factor.sqrt()) as f32,
                world,
                may_rest: gravity != 0.0 || laws.restitution < 1.0,
                rest_speed: 2.0 * gravity.abs() * duration,
                substeps: (for_load.clamp(4.0, affordable) * duration).ceil() as u32,
                knee: if may_jam { 1.0 } else { 2.0 * foot },
                deepest: if may_jam { 6.0 * foot } else { 25.0 * foot },
                opens_tick: true,
                all_alike: census.all_alike,
            },
            too_fast,
            // Overlap goes as 1/substeps², so here it is four times what is aimed for.
            too_heavy: overload > 2.0,
        }
    }
}

fn steps_for_speed(balls: &Balls) -> f32 {
    if balls.len() <= FEW_BALLS {
        return 0.0;
    }
    let radii_a_tick = |index: usize| {
        let (vx, vy) = (balls.vx[index], balls.vy[index]);
        (vx * vx + vy * vy).sqrt() / balls.radius[index]
    };
    quantile(balls.len(), 0.9, radii_a_tick) / TRAVEL
}

/// Substeps a tick that keep the overlap at the foot of the settled pile under 1% of a diameter.
///
/// A contact is a spring of stiffness m·ω²/2 that bears about 0.6 of the weight above it, so under
/// `depth` balls it gives by 1.2·depth·g/ω². That is 0.75% of a diameter at ω² = 80·depth·g/r, and
/// a substep is a quarter of a period, so there are ω/(π/2) of them. A wedged ball bears up to five
/// times as much.
fn substeps_for_load(census: &Census, gravity: f32, width: f32) -> f32 {
    let column = census.total_mass * (2.0 * census.small_radius / width).min(1.0);
    // Heaps and stacks stand taller than the level pile.
    let heap = census.count.min(32) as f32;
    let depth = ((column + census.heaviest) / census.light_mass).max(heap);
    5.7 * (depth * gravity.abs() / census.small_radius).sqrt()
}
