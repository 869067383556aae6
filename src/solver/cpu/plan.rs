//! How a tick is divided, chosen from the scene's speed and load and never from wall time.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::balls::{Balls, Path};
use super::survey::quantile;
use crate::solver::Laws;
use crate::solver::boundary::{Boundary, Scenery};
use crate::solver::census::Census;
use crate::solver::laws::RestLaw;
use crate::solver::springs::{Method, Springs};
use crate::solver::tag::LOADED;
use crate::solver::tuning::*;

/// One Gauss–Seidel pass a substep. A large scene leaves its blows to the impacts.
const METHOD: Method = Method {
    stiffness: CPU_STIFFNESS,
    substeps: CPU_SUBSTEPS,
    blow_factor: 1.0,
};

/// What one step needs to know. Times are in ticks.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub duration: f32,
    pub gravity: Vec2,
    /// Gravity's direction, or zero.
    pub down: Vec2,
    /// Gravity's strength.
    pub pull: f32,
    pub restitution: f32,
    /// Between balls, as is `rolling`.
    pub friction: f32,
    pub rolling: f32,
    /// Whether there is either of those.
    pub is_rough: bool,
    pub world: [f32; 2],
    /// `None` where the plain walls do; see [`crate::solver::boundary`].
    pub boundary: Option<Boundary<'a>>,
    /// Whether contacts can last; see [`Laws::may_rest`].
    pub may_rest: bool,
    pub rest: RestLaw,
    /// No pair's rest speed is lower.
    pub least_rest_speed: f32,
    /// Nor that of two `LOADED` balls.
    pub loaded_rest_speed: f32,
    pub springs: Springs,
    /// See [`crate::solver::laws::moved`].
    pub dither: f32,
    /// Whether this step is its tick's first.
    pub opens_tick: bool,
    /// Whether the balls share one radius and one mass, which saves sorting and reading those.
    pub all_alike: bool,
    /// Whether the impulse on the world's walls is added up.
    pub weighs_walls: bool,
}

impl Step<'_> {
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
}

/// The division of one tick.
#[derive(Clone, Copy)]
pub struct Plan {
    /// A power of two, so that the steps add up to exactly one tick.
    pub steps: u32,
    pub step: Step<'static>,
    pub too_fast: bool,
}

impl Plan {
    /// `None` if there are no balls.
    pub fn new(
        balls: &Balls,
        census: &Census,
        laws: Laws,
        (world, scenery): ([f32; 2], &Scenery),
        last_steps: u32,
    ) -> Option<Self> {
        let all = census.total()?;
        let for_speed = steps_for_speed(balls, laws, scenery);
        let for_fall = laws.steps_to_fall(census.small_radius());
        let for_movers = scenery.steps_to_follow(census.small_radius());
        let wanted = for_speed.max(for_fall).max(for_movers).min(MOST_STEPS);
        // A scene near a threshold keeps what it has, since each change lays the grid out anew.
        let steps = if (0.4..=1.0).contains(&(wanted / last_steps as f32)) {
            last_steps
        } else {
            (wanted.ceil() as u32).next_power_of_two()
        };
        // Longer paths would each cross so many others that the time goes as the count squared.
        let haste = for_speed * TRAVEL / (MOST_TRAVEL * steps as f32);
        let too_fast = haste > 1.0 && all.count > UNHURRIED_BALLS;
        let duration = 1.0 / (steps as f32 * if too_fast { haste } else { 1.0 });
        let rest = RestLaw::new(laws, scenery, duration);
        Some(Self {
            steps,
            step: Step {
                duration,
                gravity: laws.acceleration(),
                down: laws.down(),
                pull: laws.pull() as f32,
                friction: laws.friction as f32,
                rolling: laws.rolling as f32,
                is_rough: laws.is_rough(),
                boundary: None,
                restitution: laws.restitution as f32,
                world,
                may_rest: laws.may_rest(),
                rest,
                least_rest_speed: rest.speed([0; 2], 0.0, all.smallest),
                loaded_rest_speed: rest.speed([LOADED; 2], 0.0, all.smallest),
                springs: Springs::new(census, laws, (world, scenery), &METHOD),
                dither: 0.0,
                opens_tick: true,
                all_alike: all.is_uniform(),
                weighs_walls: false,
            },
            too_fast,
        })
    }
}

fn steps_for_speed(balls: &Balls, laws: Laws, scenery: &Scenery) -> f32 {
    if balls.len() <= FEW_BALLS && scenery.is_empty() {
        return 0.0;
    }
    // A contact must see its balls coming, so in a pile each ball's own size counts.
    let median = match laws.settles(scenery) {
        true => 0.0,
        false => quantile(balls.len(), 0.5, |index| balls.radius[index]),
    };
    let travel = |share: f32, enlargement: f32| {
        quantile(balls.len(), share, |index| {
            let (vx, vy, radius) = (balls.vx[index], balls.vy[index], balls.radius[index]);
            (vx * vx + vy * vy).sqrt() / radius.max(median.min(enlargement * radius))
        })
    };
    let for_bulk = travel(laws.paced_share(scenery), MOST_ENLARGEMENT) / TRAVEL;
    let for_outliers = travel(1.0 - FAST_OUTLIERS, f32::INFINITY) / OUTLIER_TRAVEL;
    // Outliers are exact at any speed, so they never slow time.
    for_bulk.max(for_outliers.min(MOST_STEPS))
}
