//! What crowds keep among obstacles, under slanted gravity and with friction.

use glam::DVec2;
use rand::prelude::*;
use rand_pcg::Pcg64;

use super::findings::Findings;
use super::measures::*;
use super::random::seeds;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::solver::Laws;

const WORLD: [f64; 2] = [300.0; 2];

/// Above the corner of the world that gravity points to.
fn energy(bodies: &[Body], gravity: [f64; 2]) -> f64 {
    let lowest = [0, 1].map(|axis| {
        if gravity[axis] > 0.0 {
            WORLD[axis]
        } else {
            0.0
        }
    });
    energy_above(bodies, lowest.into(), gravity)
}

fn an_elastic_crowd_keeps_its_energy_under_slanted_gravity_and_among_pegs(on: On) {
    let mut findings = Findings::default();
    for (gravity, has_obstacles, most) in [
        ([0.12, 0.16], false, MOST_ELASTIC_DRIFT),
        ([-0.3, 0.0], false, MOST_ELASTIC_DRIFT),
        ([0.0, 0.2], true, MOST_ELASTIC_DRIFT),
        ([-0.05, -0.03], true, MOST_ELASTIC_DRIFT),
        ([0.0; 2], true, 1e-4),
    ] {
        let mut sketch = Sketch::new(WORLD, Laws { gravity, ..ELASTIC });
        if has_obstacles {
            let grid = "repeat = { count = [7, 3], step = [40, 35], stagger = true }";
            sketch.peg(DVec2::new(20.0, 140.0), 4.0, grid);
            sketch.ring(DVec2::new(80.0, 230.0), 45.0, 0.0, "arc = [20, 160]");
            sketch.wall(
                &[[170.0, 240.0], [220.0, 280.0], [300.0, 250.0]].map(DVec2::from),
                3.0,
                "",
            );
        }
        sketch.write("[[crowd]]\ncount = 60\nradius = [5, 8]\nspeed = 2\nregion = [0, 0, 1, 0.42]");
        let mut solver = sketch.start(on);
        let start = energy(&solver.after(0), gravity);
        let drifts = (0..60).map(|_| (energy(&solver.after(10), gravity) / start - 1.0).abs());
        findings
            .case(format!("gravity {gravity:?}, obstacles {has_obstacles}"))
            .below("drift", greatest(drifts), most);
    }
}

/// A smooth ring has no torque about its centre, so friction between the balls can only trade
/// their orbits for their spins.
fn rough_balls_in_a_smooth_ring_keep_their_angular_momentum(on: On) {
    let center = DVec2::from(WORLD) / 2.0;
    let mut findings = Findings::default();
    for restitution in [1.0, 0.5, 0.0] {
        let mut sketch = Sketch::new(
            WORLD,
            Laws {
                friction: 0.5,
                ..laws(0.0, restitution)
            },
        );
        sketch.ring(center, 100.0, 2.0, "friction = 0");
        let mut random = Pcg64::seed_from_u64(1);
        for place in 0..49 {
            let offset = DVec2::new(f64::from(place % 7 - 3), f64::from(place / 7 - 3)) * 19.0;
            let velocity = offset.perp() * 0.02 + DVec2::from(gaussian_velocity(&mut random, 1.0));
            sketch.bodies.push(disc(
                center + offset,
                velocity,
                random.random_range(5.0..9.0),
                2.0,
            ));
        }
        let ends = sketch.start(on).after(300);
        let [before, after] =
            [&sketch.bodies, &ends].map(|bodies| angular_momentum(bodies, center));
        findings.case(format!("restitution {restitution}")).near(
            "angular momentum",
            after,
            before,
            0.005,
        );
    }
}

/// Rough balls of any spin in the upper half of the world, and obstacles in the lower.
fn random_world(seed: u64) -> (Sketch, Laws) {
    let random = &mut Pcg64::seed_from_u64(seed);
    let pull = [0.2, 0.05, 0.0][(seed % 3) as usize];
    let laws = Laws {
        gravity: (DVec2::from_angle(random.random_range(0.3..2.8)) * pull).into(),
        friction: [0.05, 0.3, 1.0, 5.0][random.random_range(0..4)],
        rolling: [0.0, 0.0, 0.02, 0.3][random.random_range(0..4)],
        ..laws(
            0.0,
            [random.random_range(0.05..0.9), 1.0, 0.0][(seed / 3 % 3) as usize],
        )
    };
    let mut sketch = Sketch::new(WORLD, laws);
    for _ in 0..random.random_range(0..6) {
        let mut point = || {
            DVec2::new(
                random.random_range(0.0..300.0),
                random.random_range(190.0..300.0),
            )
        };
        let points = [point(), point(), point()];
        let (size, thickness) = (
            random.random_range(2.0..30.0),
            random.random_range(0.0..4.0),
        );
        let keys = ["", "", "friction = 0", "restitution = 1"][random.random_range(0..4)];
        match random.random_range(0..3) {
            0 => sketch.wall(&points, thickness, keys),
            1 => sketch.peg(points[0], size, keys),
            _ => sketch.ring(
                points[0],
                size,
                thickness,
                &format!("arc = [-20, 200]\n{keys}"),
            ),
        }
    }
    let has_mixed_masses = random.random_bool(0.5);
    for place in 0..random.random_range(2..=50) {
        let cell = DVec2::new(f64::from(place % 10), f64::from(place / 10));
        let velocity = gaussian_velocity(random, 2.0).into();
        let (radius, rim) = (
            random.random_range(5.0..14.0),
            random.random_range(-4.0..4.0),
        );
        let body = disc((cell + 0.5) * 30.0, velocity, radius, rim);
        let mass = if has_mixed_masses {
            100f64.powf(random.random())
        } else {
            body.mass
        };
        sketch.bodies.push(weighing(mass, body));
    }
    (sketch, laws)
}

/// The energy may come back a little after a low, because contacts that bear a load store some.
fn friction_never_adds_energy(on: On) {
    let mut findings = Findings::default();
    for seed in seeds() {
        let (sketch, laws) = random_world(seed);
        let track = sketch.start(on).track(200);
        let start = energy(&track[0], laws.gravity);
        let (mut lowest, mut gain, mut recovery) = (1f64, 0f64, 0f64);
        for bodies in &track {
            assert_inside(bodies, WORLD);
            let share = energy(bodies, laws.gravity) / start;
            lowest = lowest.min(share);
            (gain, recovery) = (greatest([gain, share - 1.0]), recovery.max(share - lowest));
        }
        findings
            .case(format!("seed {seed}, {laws:?}"))
            .below("gain", gain, MOST_ENERGY_GAINED)
            .below("rise from a low", recovery, 0.01);
    }
}

on_both_solvers!(
    an_elastic_crowd_keeps_its_energy_under_slanted_gravity_and_among_pegs,
    rough_balls_in_a_smooth_ring_keep_their_angular_momentum,
    friction_never_adds_energy,
);
