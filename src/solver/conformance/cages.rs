//! Random crowds in random cages of little or no thickness, which turn and slide or stand still.

use std::f64::consts::TAU;

use glam::DVec2;
use rand::prelude::*;
use rand_pcg::Pcg64;

use super::findings::Findings;
use super::measures::*;
use super::random::seeds;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::fixture::Obstacle;
use crate::solver::Laws;

const CENTER: DVec2 = DVec2::splat(300.0);
/// The balls begin within this of the centre, and the cage is beyond it.
const ROOM: f64 = 70.0;

/// A star of 6 to 14 corners, with a peg inside. `motion` is further lines of the star's table.
fn any_cage(random: &mut Pcg64, laws: Laws, motion: &str) -> (Sketch, Vec<DVec2>) {
    let count = random.random_range(6..15);
    let corner = |place| {
        let direction = DVec2::from_angle(TAU * f64::from(place) / f64::from(count));
        CENTER + direction * ROOM * random.random_range(1.25..2.5)
    };
    let corners: Vec<_> = (0..count).map(corner).collect();
    let mut sketch = Sketch::new(2.0 * CENTER, laws);
    let thickness = *[0.0, 1.0].choose(random).unwrap();
    sketch.wall(&corners, thickness, &format!("closed = true\n{motion}"));
    sketch.peg(CENTER, 2.0, "");
    let speed = *[0.5, 3.0, 15.0].choose(random).unwrap();
    for place in 0..64 {
        let offset = (DVec2::new(f64::from(place % 8), f64::from(place / 8)) - 3.5) * 16.0;
        let (velocity, radius) = (
            gaussian_velocity(random, speed),
            random.random_range(3.0..8.0),
        );
        if offset.length() + radius < ROOM {
            let ball = disc(CENTER + offset, velocity.into(), radius, 0.0);
            sketch.bodies.push(ball);
        }
    }
    (sketch, corners)
}

fn any_laws(random: &mut Pcg64, pull: f64) -> Laws {
    Laws {
        gravity: (DVec2::from_angle(random.random_range(0.0..TAU)) * pull).into(),
        restitution: *[0.0, 0.5, 0.8, 1.0].choose(random).unwrap(),
        damping: 1.0,
        friction: *[0.0, 0.3, 1.0].choose(random).unwrap(),
        rolling: *[0.0, 0.1].choose(random).unwrap(),
    }
}

/// How far each ball's edge is inside the cage at a tick, in radii. A ball outside is under −1.
fn least_room(bodies: &[Body], cage: &Obstacle, corners: &[DVec2], tick: u64) -> f64 {
    let (pose, pivot) = (cage.pose(tick, 0.0), cage.pivot());
    let corners: Vec<_> = corners.iter().map(|&at| pose.carry(at, pivot)).collect();
    least(bodies.iter().map(|body| {
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1));
        let centre = position(body);
        let winding: f64 = sides()
            .map(|(a, b)| (a - centre).angle_to(b - centre))
            .sum();
        let distance = least(sides().map(|(&a, &b)| {
            let share = (centre - a).dot(b - a) / (b - a).length_squared();
            centre.distance(a.lerp(b, share.clamp(0.0, 1.0)))
        }));
        distance.copysign(winding.abs() - 1.0) / body.radius - 1.0
    }))
}

fn no_ball_gets_into_or_out_of_a_moving_cage(on: On) {
    let mut findings = Findings::default();
    for seed in seeds() {
        let random = &mut Pcg64::seed_from_u64(seed);
        let laws = any_laws(random, [0.0, 0.1, 0.4][seed as usize % 3]);
        let motion = format!(
            "turn = {{ speed = {} }}\nslide = {{ by = [{}, 10], ticks = 9 }}",
            random.random_range(-2.0..2.0),
            random.random_range(-25.0..25.0),
        );
        let (sketch, corners) = any_cage(random, laws, &motion);
        let (cage, mut solver) = (
            sketch.scene().fixtures.obstacles[0].clone(),
            sketch.start(on),
        );
        let room = |tick: u64| least_room(&solver.after(5), &cage, &corners, 5 * tick);
        // A ball that is pressed into a sharp corner takes a few steps to get out of it.
        findings.case(format!("seed {seed}, {laws:?}")).above(
            "room",
            least((1..=20).map(room)),
            -0.2,
        );
    }
}

/// At restitution 1 friction alone takes the energy, and a lone ball may bounce for ever.
fn a_rough_crowd_settles_firmly_in_a_still_cage(on: On) {
    let mut findings = Findings::default();
    for seed in seeds() {
        let random = &mut Pcg64::seed_from_u64(seed);
        let laws = Laws {
            friction: random.random_range(0.2..1.0),
            rolling: random.random_range(0.05..0.2),
            ..any_laws(random, 0.3)
        };
        let (sketch, corners) = any_cage(random, laws, "");
        let end = sketch.start(on).after(600);
        let room = least_room(&end, &sketch.scene().fixtures.obstacles[0], &corners, 0);
        findings
            .case(format!("seed {seed}, {laws:?}"))
            .above("room", room, -0.01)
            .below("overlap", worst_strain(&end), 0.05);
        if laws.restitution < 1.0 {
            findings.below("speed", top_speed(&end), RESTING_SPEED);
        }
    }
}

on_both_solvers!(
    no_ball_gets_into_or_out_of_a_moving_cage,
    a_rough_crowd_settles_firmly_in_a_still_cage,
);
