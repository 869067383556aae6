//! The solver against theory. Tests that need a built-in scene are in `tests/it/physics.rs`.

mod changes;
mod gases;
mod gravity;
mod impacts;
mod repeatability;
mod search;

use std::f64::consts::PI;

use rand::prelude::*;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use super::CpuSolver;
use crate::ball::Body;
use crate::solver::{Laws, Solver};

const ELASTIC: Laws = laws(0.0, 1.0);

/// The gravity of the `pile` scene, for balls of radius 1.
const WEIGHT: f64 = 0.0111;

const fn laws(gravity: f64, restitution: f64) -> Laws {
    Laws {
        gravity,
        restitution,
        damping: 1.0,
    }
}

fn ball(position: [f64; 2], velocity: [f64; 2], radius: f64) -> Body {
    Body {
        position,
        velocity,
        radius,
        mass: radius * radius,
    }
}

/// Balls in a world, before they are given laws.
#[derive(Clone)]
struct Setup {
    bodies: Vec<Body>,
    world: [f64; 2],
}

impl Setup {
    fn new(bodies: impl Into<Vec<Body>>, world: [f64; 2]) -> Self {
        let bodies = bodies.into();
        Self { bodies, world }
    }

    /// `across`² balls of radius 1 on a shaken square lattice, with Gaussian velocities.
    fn gas(across: usize, cover: f64, rms_speed: f64) -> Self {
        Self::seeded_gas(1, across, cover, rms_speed)
    }

    fn seeded_gas(seed: u64, across: usize, cover: f64, rms_speed: f64) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        let pitch = (PI / cover).sqrt();
        let play = pitch / 2.0 - 1.0;
        let bodies = (0..across * across).map(|id| {
            let position = [id % across, id / across]
                .map(|place| (place as f64 + 0.5) * pitch + random.random_range(-play..play));
            let spread = rms_speed / 2f64.sqrt();
            let velocity = [(); 2].map(|()| random.sample::<f64, _>(StandardNormal) * spread);
            ball(position, velocity, 1.0)
        });
        Self::new(bodies.collect::<Vec<_>>(), [across as f64 * pitch; 2])
    }

    /// Puts `body` in place of the balls that it would overlap, and last.
    fn with(mut self, body: Body) -> Self {
        self.bodies.retain(|other| overlap(&body, other) < 0.0);
        self.bodies.push(body);
        self
    }

    fn start(&self, laws: Laws) -> CpuSolver {
        CpuSolver::new(self.bodies.iter().copied(), self.world, laws)
    }
}

impl CpuSolver {
    /// The bodies in id order, after that many more ticks.
    fn after(&mut self, ticks: usize) -> Vec<Body> {
        (0..ticks).for_each(|_| self.tick());
        let mut bodies = vec![ball([0.0; 2], [0.0; 2], 0.0); self.count()];
        self.visit(&mut |id, body| bodies[id] = body).unwrap();
        bodies
    }
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = (values.into_iter()).fold((0, 0.0), |(n, sum), value| (n + 1, sum + value));
    sum / f64::from(count)
}

fn speed(body: &Body) -> f64 {
    body.velocity[0].hypot(body.velocity[1])
}

fn top_speed(bodies: &[Body]) -> f64 {
    bodies.iter().map(speed).fold(0.0, f64::max)
}

fn rms_speed(bodies: &[Body]) -> f64 {
    mean(bodies.iter().map(|body| speed(body).powi(2))).sqrt()
}

/// The mean kinetic energy, which in two dimensions is kT.
fn temperature(bodies: &[Body]) -> f64 {
    mean(
        bodies
            .iter()
            .map(|body| 0.5 * body.mass * speed(body).powi(2)),
    )
}

/// As a fraction of the distance at which the two touch; negative if they are apart.
fn overlap(a: &Body, b: &Body) -> f64 {
    let apart = (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]);
    1.0 - apart / (a.radius + b.radius)
}

/// Every overlap, by sweeping from left to right.
fn overlaps(bodies: &[Body]) -> Vec<f64> {
    let left = |body: &Body| body.position[0] - body.radius;
    let mut bodies = bodies.to_vec();
    bodies.sort_by(|a, b| left(a).total_cmp(&left(b)));
    let mut found = Vec::new();
    for (index, a) in bodies.iter().enumerate() {
        let near = (bodies[index + 1..].iter()).take_while(|b| left(b) < a.position[0] + a.radius);
        found.extend(near.map(|b| overlap(a, b)).filter(|&depth| depth > 0.0));
    }
    found
}

fn worst_overlap(bodies: &[Body]) -> f64 {
    overlaps(bodies).into_iter().fold(0.0, f64::max)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, fraction: f64) {
    assert!(
        (found - expected).abs() <= fraction * expected.abs(),
        "{found} is not within {fraction} of {expected}"
    );
}

#[track_caller]
fn assert_inside(bodies: &[Body], world: [f64; 2]) {
    for body in bodies {
        for (position, length) in body.position.into_iter().zip(world) {
            // The margin is the rounding of an f32 position.
            let least = body.radius - 2e-7 * length;
            assert!((least..=length - least).contains(&position), "{body:?}");
        }
    }
}
