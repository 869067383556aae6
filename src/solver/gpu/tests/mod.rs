//! Tests of the GPU solver, on whichever adapter there is.

mod control;
mod limits;
mod motion;
mod shared;
mod stages;
mod twins;

use super::GpuSolver;
use crate::ball::Body;
use crate::device;
use crate::scene::{Scene, testing::built_in};
use crate::solver::{Laws, Solver};

fn ball(position: [f64; 2], velocity: [f64; 2], radius: f64) -> Body {
    Body {
        position,
        velocity,
        radius,
        mass: radius * radius,
    }
}

fn laws(gravity: f64, restitution: f64) -> Laws {
    Laws {
        gravity,
        restitution,
        ..Laws::default()
    }
}

fn try_solver(bodies: &[Body], world: [f64; 2], laws: Laws) -> anyhow::Result<GpuSolver> {
    GpuSolver::new(&device::for_tests(), bodies.iter().copied(), world, laws)
}

fn solver(bodies: &[Body], world: [f64; 2], laws: Laws) -> GpuSolver {
    try_solver(bodies, world, laws).unwrap()
}

fn start(scene: &Scene) -> GpuSolver {
    let bodies = scene.populate().unwrap().map(|ball| ball.body);
    GpuSolver::new(&device::for_tests(), bodies, scene.world, scene.laws).unwrap()
}

fn standard(name: &str, count: usize) -> Scene {
    built_in(name).with_count(count).unwrap()
}

fn written(text: &str) -> Scene {
    Scene::parse(text, "test").unwrap()
}

/// The bodies by id after some ticks. Each must be there once.
fn after(solver: &mut dyn Solver, ticks: usize) -> Vec<Body> {
    (0..ticks).for_each(|_| solver.step().unwrap());
    solver.finish().unwrap();
    let mut found = Vec::new();
    solver
        .visit(&mut |id, body| found.push((id, body)))
        .unwrap();
    found.sort_by_key(|&(id, _)| id);
    assert!(found.iter().map(|&(id, _)| id).eq(0..solver.count()));
    found.into_iter().map(|(_, body)| body).collect()
}

fn speed(body: &Body) -> f64 {
    body.velocity[0].hypot(body.velocity[1])
}

fn kinetic_energy(bodies: &[Body]) -> f64 {
    let each = |body: &Body| 0.5 * body.mass * speed(body).powi(2);
    bodies.iter().map(each).sum()
}

/// Of each pair that overlaps, as a share of the smaller diameter.
fn overlaps(bodies: &[Body]) -> Vec<f64> {
    let left = |body: &Body| body.position[0] - body.radius;
    let mut sorted = bodies.to_vec();
    sorted.sort_by(|a, b| left(a).total_cmp(&left(b)));
    let mut found = Vec::new();
    for (index, a) in sorted.iter().enumerate() {
        let beside = |b: &&Body| left(b) < a.position[0] + a.radius;
        for b in sorted[index + 1..].iter().take_while(beside) {
            let apart = (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1]);
            let depth = a.radius + b.radius - apart;
            found.extend((depth > 0.0).then_some(depth / (2.0 * a.radius.min(b.radius))));
        }
    }
    found
}

fn worst_overlap(bodies: &[Body]) -> f64 {
    overlaps(bodies).into_iter().fold(0.0, f64::max)
}

/// Also fails for a position that is not a number.
#[track_caller]
fn assert_inside(bodies: &[Body], world: [f64; 2]) {
    for body in bodies {
        for (x, side) in body.position.into_iter().zip(world) {
            let margin = body.radius - side * f64::from(f32::EPSILON);
            assert!((margin..=side - margin).contains(&x), "{body:?}");
        }
        assert!(speed(body).is_finite(), "{body:?}");
    }
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}
