//! A disc on a peg and inside a ring.
//!
//! L is the radius of the path of its centre. A disc that slides has the kinetic energy ½mv², and
//! one that rolls has k = 3/2 times that.

use std::f64::consts::TAU;

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::solver::Laws;

/// The friction, and the k that goes with it. The greatest friction that a scene may have keeps a
/// disc rolling until the normal force is all but gone.
const GRIPS: [(f64, f64); 2] = [(0.0, 1.0), (10.0, 1.5)];

/// It leaves where v² = gL cos θ. Let go at θ₀, that is at cos θ = 2/(2 + k) · cos θ₀: ⅔ for sliding
/// and 4/7 for rolling. In flight it keeps the sideways speed v cos θ, which gives θ away.
fn a_disc_leaves_a_cylinder_at_the_textbook_angle(on: On) {
    const RELEASE: f64 = 0.25;
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        for (friction, inertia) in GRIPS {
            let mut sketch = Sketch::new(condition.at(60.0, 60.0), condition.laws(friction));
            let path = 6.0 * condition.size;
            for (side, radius) in [-1.0, 1.0].into_iter().zip(condition.radii()) {
                let center = condition.at(30.0 + 7.0 * side, 9.0);
                let normal = DVec2::from_angle(side * RELEASE).rotate(UP);
                sketch.peg(center, path - radius, "");
                sketch
                    .bodies
                    .push(disc(center + normal * path, DVec2::ZERO, radius, 0.0));
            }
            // They leave after 5 and 6.5 units of time, and land after 12.
            for end in sketch.start(on).after(condition.ticks(9.0)) {
                let cosine = (end.velocity[0].powi(2) / (condition.gravity * path)).cbrt();
                findings
                    .case(format!(
                        "{condition:?}, friction {friction}, radius {}",
                        end.radius
                    ))
                    .near(
                        "cosine",
                        cosine,
                        2.0 / (2.0 + inertia) * RELEASE.cos(),
                        0.01,
                    );
            }
        }
    }
}

/// It is a pendulum of length kL. The series corrects its period for the amplitude.
fn a_disc_in_a_bowl_swings_with_the_period_of_a_pendulum(on: On) {
    const AMPLITUDE: f64 = 0.4;
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let mut sketch = Sketch::new(condition.at(48.0, 12.0), condition.laws(0.5));
        let path = 4.0 * condition.size;
        let center = |id: usize| condition.at(6.0 + 12.0 * id as f64, 6.0);
        let bowls = [("friction = 0", 1.0), ("", 1.5)];
        for id in 0..4 {
            let radius = condition.radii()[id / 2];
            let keys = format!("arc = [20, 160]\n{}", bowls[id % 2].0);
            sketch.ring(center(id), path + radius, (id / 2) as f64, &keys);
            let place = center(id) + DVec2::from_angle(AMPLITUDE).rotate(DVec2::Y) * path;
            sketch.bodies.push(disc(place, DVec2::ZERO, radius, 0.0));
        }
        let track = sketch.start(on).track(condition.ticks(36.0));
        for id in 0..4 {
            let inertia = bowls[id % 2].1;
            let aside = |tick: usize| track[tick][id].position[0] - center(id).x;
            let passes: Vec<_> = (1..track.len())
                .filter(|&tick| aside(tick - 1) < 0.0 && aside(tick) >= 0.0)
                .map(|tick| tick as f64 - aside(tick) / (aside(tick) - aside(tick - 1)))
                .collect();
            let period = mean(passes.windows(2).map(|pair| pair[1] - pair[0]));
            let series = 1.0 + AMPLITUDE.powi(2) / 16.0 + 11.0 * AMPLITUDE.powi(4) / 3072.0;
            let expected = TAU * (inertia * path / condition.gravity).sqrt() * series;
            let last_swing = track.len() - expected as usize..track.len();
            findings
                .case(format!("{condition:?}, bowl {id}"))
                .near("period", period, expected, 0.005)
                .near(
                    "last amplitude",
                    greatest(last_swing.map(aside)),
                    path * AMPLITUDE.sin(),
                    0.01,
                );
        }
    }
}

/// It needs v² = gL at the top, and so the energy of a fall of (2 + k/2)·L: 5/2 sliding and 11/4
/// rolling. With 4% less it leaves the track by about a twentieth of L.
fn a_disc_loops_the_loop_only_from_the_textbook_height(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        for (friction, inertia) in GRIPS {
            let mut sketch = Sketch::new(condition.at(64.0, 16.0), condition.laws(friction));
            let path = 6.0 * condition.size;
            let center = |id: usize| condition.at(8.0 + 16.0 * id as f64, 8.0);
            let share = |id: usize| [1.04, 0.96][id % 2];
            for id in 0..4 {
                let radius = condition.radii()[id / 2];
                sketch.ring(center(id), path + radius, (id / 2) as f64, "");
                let height = share(id) * (2.0 + inertia / 2.0) * path;
                let speed = (2.0 * condition.gravity * height / inertia).sqrt();
                let foot = (center(id) + DVec2::Y * (path + radius), UP);
                let rim = if friction > 0.0 { speed } else { 0.0 };
                sketch.bodies.push(touching(foot, radius, speed, rim));
            }
            // A loop takes about 10 units of time.
            let track = sketch.start(on).track(condition.ticks(11.0));
            for id in 0..4 {
                let gap =
                    |bodies: &Vec<Body>| 1.0 - position(&bodies[id]).distance(center(id)) / path;
                let gap = greatest(track.iter().map(gap));
                let rise = greatest(
                    track
                        .iter()
                        .map(|bodies| center(id).y - bodies[id].position[1]),
                );
                findings.case(format!("{condition:?}, friction {friction}, ring {id}"));
                match share(id) > 1.0 {
                    true => findings
                        .below("gap", gap, 0.005)
                        .near("rise", rise, path, 0.01),
                    false => findings.above("gap", gap, 0.02),
                };
            }
        }
    }
}

/// The energy counts from the lowest place that the ball can reach.
fn an_elastic_ball_in_a_ring_keeps_its_energy(on: On) {
    const PATH: f64 = 100.0;
    let mut findings = Findings::default();
    for (gravity, ticks) in [
        ([0.0, 0.2], 10_000),
        ([0.3, -0.4], 1000),
        ([0.0, WEIGHT], 1000),
    ] {
        let laws = Laws { gravity, ..ELASTIC };
        let (down, unit) = (
            DVec2::from(gravity).normalize(),
            (laws.pull() * PATH).sqrt(),
        );
        // Places and velocities are across and along gravity, in units of L and √(gL).
        let starts = [
            ("dropped", 15.0, [0.4, -0.2], [0.0, 0.0]),
            ("thrown", 8.0, [-0.3, 0.3], [1.0, -0.6]),
            ("hopping", 10.0, [0.2, 0.9], [0.1, 0.0]),
            ("skimming", 15.0, [0.0, 0.995], [2.4, 0.0]),
            ("sliding", 12.0, [0.0, 1.0], [1.0, 0.0]),
        ];
        let center = |id: usize| DVec2::new(125.0 + 250.0 * id as f64, 125.0);
        let mut sketch = Sketch::new([1250.0, 250.0], laws);
        for (id, (_, radius, place, velocity)) in starts.into_iter().enumerate() {
            let turned = |[across, along]: [f64; 2]| down * along - down.perp() * across;
            sketch.ring(center(id), PATH + radius, [4.0, 0.0][id % 2], "");
            let place = center(id) + turned(place) * PATH;
            sketch
                .bodies
                .push(disc(place, turned(velocity) * unit, radius, 0.0));
        }
        let mut solver = sketch.start(on);
        let samples: Vec<_> = (0..ticks / 50).map(|_| solver.after(50)).collect();
        for (id, (name, ..)) in starts.into_iter().enumerate() {
            let energy = |body: Body| energy_above(&[body], center(id) + down * PATH, gravity);
            let drift =
                |bodies: &Vec<Body>| (energy(bodies[id]) / energy(sketch.bodies[id]) - 1.0).abs();
            let out = |bodies: &Vec<Body>| position(&bodies[id]).distance(center(id)) - PATH;
            findings
                .case(format!("gravity {gravity:?}, {name}"))
                .below("drift", greatest(samples.iter().map(drift)), 1e-3)
                .below("depth in the ring", greatest(samples.iter().map(out)), 0.1);
        }
    }
}

on_both_solvers!(
    a_disc_leaves_a_cylinder_at_the_textbook_angle,
    a_disc_in_a_bowl_swings_with_the_period_of_a_pendulum,
    a_disc_loops_the_loop_only_from_the_textbook_height,
    an_elastic_ball_in_a_ring_keeps_its_energy,
);
