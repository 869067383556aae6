//! Scenes to check, and how to start and run them.

use std::f64::consts::PI;

use rand::prelude::*;
use rand_distr::StandardNormal;
use rand_pcg::Pcg64;

use super::measures::depth;
use crate::ball::Body;
use crate::device;
use crate::scene::{Scene, testing::built_in};
use crate::solver::cpu::CpuSolver;
use crate::solver::gpu::GpuSolver;
use crate::solver::{Laws, Solver};

/// Which solver a check runs on.
#[derive(Clone, Copy, Debug)]
pub enum On {
    Cpu,
    Gpu,
}

pub const ELASTIC: Laws = laws(0.0, 1.0);

/// The gravity of the `pile` scene in px/tick², for balls of radius 1.
pub const WEIGHT: f64 = 0.0111;

pub const fn laws(gravity: f64, restitution: f64) -> Laws {
    Laws {
        gravity: [0.0, gravity],
        restitution,
        damping: 1.0,
        friction: 0.0,
        rolling: 0.0,
    }
}

/// Its mass is radius², as in a scene file that gives none.
pub fn ball(position: [f64; 2], velocity: [f64; 2], radius: f64) -> Body {
    Body {
        position,
        velocity,
        radius,
        mass: radius * radius,
        ..Body::default()
    }
}

pub fn weighing(mass: f64, body: Body) -> Body {
    Body { mass, ..body }
}

/// A built-in scene with another number of balls.
pub fn standard(name: &str, count: usize) -> Scene {
    built_in(name).with_count(count).unwrap()
}

/// The scene that a file with this text describes.
pub fn written(text: &str) -> Scene {
    Scene::parse(text, "test").unwrap()
}

/// Starts a scene under its own laws, among its own obstacles.
pub fn start(on: On, scene: &Scene) -> Box<dyn Solver> {
    furnished(Setup::of(scene).start(on, scene.laws), scene)
}

pub fn furnished(mut solver: Box<dyn Solver>, scene: &Scene) -> Box<dyn Solver> {
    solver.furnish(&scene.fixtures, scene.phase).unwrap();
    solver
}

/// Balls in a world, before they are given laws.
#[derive(Clone)]
pub struct Setup {
    pub bodies: Vec<Body>,
    pub world: [f64; 2],
}

impl Setup {
    pub fn new(bodies: impl IntoIterator<Item = Body>, world: [f64; 2]) -> Self {
        let bodies = bodies.into_iter().collect();
        Self { bodies, world }
    }

    pub fn of(scene: &Scene) -> Self {
        Self::new(scene.populate().unwrap().map(|ball| ball.body), scene.world)
    }

    /// `across`² balls of radius 1 on a shaken square lattice, with Gaussian velocities.
    pub fn gas(across: usize, cover: f64, rms_speed: f64) -> Self {
        Self::seeded_gas(1, across, cover, rms_speed)
    }

    pub fn seeded_gas(seed: u64, across: usize, cover: f64, rms_speed: f64) -> Self {
        let mut random = Pcg64::seed_from_u64(seed);
        let pitch = (PI / cover).sqrt();
        let play = pitch / 2.0 - 1.0;
        let bodies = (0..across * across).map(|id| {
            let position = [id % across, id / across]
                .map(|place| (place as f64 + 0.5) * pitch + random.random_range(-play..play));
            ball(position, gaussian_velocity(&mut random, rms_speed), 1.0)
        });
        Self::new(bodies, [across as f64 * pitch; 2])
    }

    /// Puts `body` in place of the balls that it would overlap, and last.
    pub fn with(mut self, body: Body) -> Self {
        self.bodies.retain(|other| depth(&body, other) < 0.0);
        self.bodies.push(body);
        self
    }

    pub fn start(&self, on: On, laws: Laws) -> Box<dyn Solver> {
        match on {
            On::Cpu => Box::new(self.on_cpu(laws)),
            On::Gpu => Box::new(self.on_gpu(laws).unwrap()),
        }
    }

    pub fn on_cpu(&self, laws: Laws) -> CpuSolver {
        CpuSolver::new(self.bodies.iter().copied(), self.world, laws)
    }

    pub fn on_gpu(&self, laws: Laws) -> anyhow::Result<GpuSolver> {
        let bodies = self.bodies.iter().copied();
        GpuSolver::new(&device::for_tests(), bodies, self.world, laws)
    }
}

pub fn gaussian_velocity(random: &mut Pcg64, rms_speed: f64) -> [f64; 2] {
    let spread = rms_speed / 2f64.sqrt();
    [(); 2].map(|()| random.sample::<f64, _>(StandardNormal) * spread)
}

pub trait Run: Solver {
    /// The bodies in id order after that many more ticks, with the warning brought up to date.
    /// Fails unless each id is there exactly once.
    fn after(&mut self, ticks: usize) -> Vec<Body> {
        (0..ticks).for_each(|_| self.step().unwrap());
        self.finish().unwrap();
        let mut bodies = vec![None; self.count()];
        let mut place = |id: usize, body| {
            assert!(bodies[id].replace(body).is_none(), "ball {id} came twice");
        };
        self.visit(&mut place).unwrap();
        let bodies: Option<_> = bodies.into_iter().collect();
        bodies.expect("a ball is missing")
    }

    /// The bodies now, and after each of that many ticks.
    fn track(&mut self, ticks: usize) -> Vec<Vec<Body>> {
        (0..=ticks).map(|tick| self.after(tick.min(1))).collect()
    }
}

impl<S: Solver + ?Sized> Run for S {}
