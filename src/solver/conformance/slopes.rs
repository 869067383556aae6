//! A disc on a straight surface: rolling, slipping and rolling resistance.
//!
//! A friction force f on a solid disc slows its centre by f/m and speeds its rim by 2f/m. So
//! 2v + w, for the speed v and the rim speed w, changes only by gravity and rolling resistance.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::solver::Laws;

const RAMP: f64 = 30f64.to_radians();
/// Rolling on the ramp takes a friction of tan θ/3, or 0.192, which two of these lie close to.
const FRICTIONS: [f64; 5] = [0.5, 0.21, 0.17, 0.1, 0.0];

/// Judges a disc that was let go on the ramp, whose face has this normal, `ticks` ago.
fn judge_descent(
    findings: &mut Findings,
    laws: Laws,
    normal: DVec2,
    ticks: usize,
    [start, end]: [&Body; 2],
) {
    let along = normal.perp();
    let pull = DVec2::from(laws.gravity).dot(along);
    let most = laws.friction * laws.pull() * RAMP.cos();
    let friction = (pull / 3.0).clamp(-most, most);
    let time = ticks as f64;
    let (speed, rim) = ((pull - friction) * time, 2.0 * friction * time);
    let moved = position(end) - position(start);
    let turn = (0.5 * rim * time / start.radius).to_degrees();
    let turn_error = (end.angle - turn + 180.0).rem_euclid(360.0) - 180.0;
    findings
        .near("speed", velocity(end).dot(along), speed, 0.01)
        .near("distance", moved.dot(along), 0.5 * speed * time, 0.01)
        .near("rim speed", rim_speed(end), rim, 0.01)
        .within("error of the angle", turn_error, 0.0, 0.01 * turn.abs())
        .within("rise", moved.dot(normal), 0.0, 0.02 * start.radius);
}

fn a_disc_on_a_ramp_rolls_or_slips_as_its_friction_allows(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        for friction in FRICTIONS {
            let laws = condition.laws(friction);
            let mut sketch = Sketch::new(condition.at(30.0, 70.0), laws);
            let [large, small] = condition.radii();
            let lanes = [(large, RAMP, 4.0), (small, -RAMP, 0.0), (small, RAMP, 1.0)];
            let normal = |slope| DVec2::from_angle(slope).rotate(UP);
            for (row, (radius, slope, thickness)) in (0..).zip(lanes) {
                let face = (
                    condition.at(15.0, 12.0 + 20.0 * f64::from(row)),
                    normal(slope),
                );
                sketch.face(face, 14.0 * condition.size, thickness, "");
                sketch.bodies.push(touching(face, radius, 0.0, 0.0));
            }
            let ticks = condition.ticks(6.5);
            for (id, end) in sketch.start(on).after(ticks).iter().enumerate() {
                findings.case(format!("{condition:?}, friction {friction}, lane {id}"));
                let ends = [&sketch.bodies[id], end];
                judge_descent(&mut findings, laws, normal(lanes[id].1), ticks, ends);
            }
        }
    }
}

/// Each friction has another of the world's four walls for its floor.
fn slanted_gravity_makes_a_ramp_of_any_wall(on: On) {
    let mut findings = Findings::default();
    for (first, condition) in (0..).zip(CONDITIONS) {
        for (quarters, friction) in (first..).zip(FRICTIONS) {
            let normal = DVec2::from_angle(f64::from(quarters) * FRAC_PI_2).round();
            let slant = if first % 2 == 0 { RAMP } else { -RAMP };
            let gravity = DVec2::from_angle(slant).rotate(-normal) * condition.gravity;
            let laws = Laws {
                gravity: gravity.into(),
                ..condition.laws(friction)
            };
            let mut sketch = Sketch::new(condition.at(40.0, 40.0), laws);
            for (aside, radius) in [-3.0, 3.0].into_iter().zip(condition.radii()) {
                let from_middle = (normal.perp() * aside - normal * 20.0) * condition.size;
                let face = (condition.at(20.0, 20.0) + from_middle, normal);
                sketch.bodies.push(touching(face, radius, 0.0, 0.0));
            }
            let ticks = condition.ticks(6.5);
            for (start, end) in sketch.bodies.iter().zip(sketch.start(on).after(ticks)) {
                let radius = start.radius;
                findings.case(format!(
                    "{condition:?}, friction {friction}, normal {normal}, radius {radius}"
                ));
                judge_descent(&mut findings, laws, normal, ticks, [start, &end]);
            }
        }
    }
}

/// With no spin it ends at two thirds of its speed. A backspin of twice its speed stops it dead,
/// and more brings it back.
fn a_sliding_disc_ends_rolling_at_the_speed_that_its_spin_leaves_it(on: On) {
    const FRICTION: f64 = 0.3;
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let mut sketch = Sketch::new(condition.at(100.0, 24.0), condition.laws(FRICTION));
        let [large, small] = condition.radii();
        let lanes = [
            (large, 0.0),
            (small, 0.0),
            (large, -2.0),
            (small, -4.0),
            (large, 2.0),
        ];
        let speed = 1.5 * condition.speed();
        for (row, (radius, spin)) in (0..).zip(lanes) {
            let face = (condition.at(40.0, 24.0 - 4.0 * f64::from(row)), UP);
            // The first lane is the world's floor.
            if row > 0 {
                sketch.face(face, 60.0 * condition.size, 0.0, "");
            }
            sketch
                .bodies
                .push(touching(face, radius, speed, spin * speed));
        }
        let ticks = condition.ticks(15.0);
        for (start, end) in sketch.bodies.iter().zip(sketch.start(on).after(ticks)) {
            let (rim, time) = (rim_speed(start), ticks as f64);
            let last = (2.0 * speed + rim) / 3.0;
            let slipping = (speed - rim).abs() / (3.0 * FRICTION * condition.gravity);
            let distance = last * time + 0.5 * (speed - last) * slipping;
            let tolerance = 0.005 * 2.0 / 3.0 * speed;
            findings
                .case(format!(
                    "{condition:?}, radius {}, rim speed {rim}",
                    start.radius
                ))
                .within("speed", end.velocity[0], last, tolerance)
                .within("rim speed", rim_speed(&end), last, tolerance)
                .within(
                    "distance",
                    end.position[0] - start.position[0],
                    distance,
                    0.005 * speed * time,
                );
        }
    }
}

/// The way in which it gets there does not matter: by bouncing, or from a smooth stretch.
fn a_disc_that_comes_onto_a_rough_floor_ends_at_two_thirds_of_its_speed(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let mut sketch = Sketch::new(condition.at(60.0, 14.0), condition.laws(0.4));
        let speed = 2.0 * condition.speed();
        let [large, small] = condition.radii();
        sketch.wall(
            &[condition.at(0.0, 4.0), condition.at(8.0, 4.0)],
            0.0,
            "friction = 0",
        );
        sketch.wall(&[condition.at(8.0, 4.0), condition.at(60.0, 4.0)], 0.0, "");
        sketch.bodies = vec![
            touching((condition.at(3.0, 4.0), UP), small, speed, 0.0),
            touching((condition.at(3.0, 13.0), UP), large, speed, 0.0),
        ];
        let ends = sketch.start(on).after(condition.ticks(20.0));
        for (name, end) in ["from a smooth wall", "dropped"].iter().zip(ends) {
            findings
                .case(format!("{condition:?}, {name}"))
                .near("speed", end.velocity[0], 2.0 / 3.0 * speed, 0.005)
                .near("rim speed", rim_speed(&end), 2.0 / 3.0 * speed, 0.005);
        }
    }
}

/// A torque ρ·r·mg on a disc that rolls, with inertia 3/2·mr² about the contact, slows it by ⅔ρg.
fn rolling_resistance_stops_a_disc_at_a_steady_rate(on: On) {
    const ROLLING: f64 = 0.1;
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let laws = Laws {
            rolling: ROLLING,
            ..condition.laws(0.5)
        };
        let mut sketch = Sketch::new(condition.at(30.0, 8.0), laws);
        let [floor, shelf] = [8.0, 4.0].map(|y| (condition.at(15.0, y), UP));
        sketch.face(shelf, 14.0 * condition.size, 1.0, "");
        let ([large, small], speed) = (condition.radii(), condition.speed());
        sketch.bodies = vec![
            touching(floor, large, speed, speed),
            touching(shelf, small, -speed, -speed),
        ];
        let slowing = 2.0 / 3.0 * ROLLING * condition.gravity;
        // They stop after 15 units of time.
        let (mut solver, ticks) = (sketch.start(on), condition.ticks(10.0));
        let (midway, ends) = (solver.after(ticks), solver.after(ticks));
        for (id, start) in sketch.bodies.iter().enumerate() {
            let lost = speed - velocity(&midway[id]).length();
            findings
                .case(format!("{condition:?}, radius {}", start.radius))
                .near("deceleration", lost / ticks as f64, slowing, 0.01)
                .near(
                    "distance",
                    distance(start, &ends[id]),
                    0.5 * speed * speed / slowing,
                    0.01,
                )
                .below("last speed", velocity(&ends[id]).length(), 1e-3 * speed)
                .below("last rim speed", rim_speed(&ends[id]).abs(), 1e-3 * speed);
        }
    }
}

/// On a steeper one it gains ⅔g(sin θ − ρ cos θ).
fn rolling_resistance_holds_a_disc_on_a_slope_whose_tangent_is_less(on: On) {
    const ROLLING: f64 = 0.2;
    const TANGENTS: [f64; 4] = [0.1, -0.19, 0.24, -0.3];
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        let laws = Laws {
            rolling: ROLLING,
            ..condition.laws(0.6)
        };
        let mut sketch = Sketch::new(condition.at(60.0, 90.0), laws);
        for (row, tangent) in TANGENTS.into_iter().enumerate() {
            let normal = DVec2::new(tangent, -1.0).normalize();
            let face = (condition.at(30.0, 10.0 + 22.0 * row as f64), normal);
            sketch.face(face, 28.0 * condition.size, 2.0, "");
            sketch
                .bodies
                .push(touching(face, condition.radii()[row % 2], 0.0, 0.0));
        }
        let ticks = condition.ticks(25.0);
        for (id, end) in sketch.start(on).after(ticks).iter().enumerate() {
            let (sin, cos) = TANGENTS[id].abs().atan().sin_cos();
            let gain = 2.0 / 3.0 * condition.gravity * (sin - ROLLING * cos);
            findings.case(format!("{condition:?}, tangent {}", TANGENTS[id]));
            match gain > 0.0 {
                true => findings.near("speed", speed(end), gain * ticks as f64, 0.01),
                false => findings.below(
                    "creep",
                    distance(end, &sketch.bodies[id]),
                    0.02 * end.radius,
                ),
            };
        }
    }
}

on_both_solvers!(
    a_disc_on_a_ramp_rolls_or_slips_as_its_friction_allows,
    slanted_gravity_makes_a_ramp_of_any_wall,
    a_sliding_disc_ends_rolling_at_the_speed_that_its_spin_leaves_it,
    a_disc_that_comes_onto_a_rough_floor_ends_at_two_thirds_of_its_speed,
    rolling_resistance_stops_a_disc_at_a_steady_rate,
    rolling_resistance_holds_a_disc_on_a_slope_whose_tangent_is_less,
);
