//! Where two pieces meet. A joint that the eye cannot see must not be felt by a ball.

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::ball::Body;
use crate::solver::Laws;

/// Gravity is square to the line, which is level or tilted. With friction the ball rolls.
fn a_ball_keeps_its_speed_over_thirty_joints(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        for (tilt, friction) in [(0.0, 0.0), (0.3, 0.0), (-0.3, 0.5)] {
            let along = DVec2::from_angle(tilt);
            let gravity = (along.perp() * condition.gravity).into();
            let laws = Laws {
                gravity,
                ..condition.laws(friction)
            };
            let mut sketch = Sketch::new(condition.at(40.0, 44.0), laws);
            let [large, small] = condition.radii();
            // The last two are made of separate obstacles.
            let lanes = [(large, 4.0), (small, 0.0), (large, 0.0), (small, 1.0)];
            let (normal, speed) = (-along.perp(), 1.3 * condition.speed());
            for (row, (radius, thickness)) in lanes.into_iter().enumerate() {
                let start = condition.at(4.0, 14.0 + 6.0 * row as f64);
                let point = |joint: i32| start + along * condition.size * (f64::from(joint) - 0.5);
                let points: Vec<_> = (0..=33).map(point).collect();
                for part in points.windows(if row < 2 { points.len() } else { 2 }) {
                    sketch.wall(part, thickness, "");
                }
                let face = (start + normal * thickness / 2.0, normal);
                let rim = if friction > 0.0 { speed } else { 0.0 };
                sketch.bodies.push(touching(face, radius, speed, rim));
            }
            let track = sketch.start(on).track(condition.ticks(30.5 / 1.3));
            for (id, start) in sketch.bodies.iter().enumerate() {
                let change =
                    |bodies: &Vec<Body>| (velocity(&bodies[id]).length() / speed - 1.0).abs();
                let hop = |bodies: &Vec<Body>| {
                    (position(&bodies[id]) - position(start)).dot(normal).abs()
                };
                findings
                    .case(format!("{condition:?}, tilt {tilt}, lane {id}"))
                    .below("change of speed", greatest(track.iter().map(change)), 1e-3)
                    .below("hop", greatest(track.iter().map(hop)), 0.02 * start.radius);
            }
        }
    }
}

/// It rises by v²/2g, or by 3/2 of that if it rolls, and comes back as fast as it went.
fn a_ball_runs_from_a_line_up_a_tangent_arc_and_back(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        for (friction, inertia) in [(0.0, 1.0), (1.0, 1.5)] {
            let mut sketch = Sketch::new(condition.at(50.0, 30.0), condition.laws(friction));
            let (bend, speed) = (7.0 * condition.size, 1.8 * condition.speed());
            let [large, small] = condition.radii();
            // The last arc rises from the world's floor.
            for (y, radius, thickness) in
                [(10.0, large, 2.0), (20.0, small, 0.0), (30.0, large, 0.0)]
            {
                let joint = condition.at(40.0, y);
                if y < 30.0 {
                    let line = [condition.at(0.0, y), joint].map(|end| end - UP * thickness / 2.0);
                    sketch.wall(&line, thickness, "");
                }
                sketch.ring(joint + UP * bend, bend, thickness, "arc = [0, 90]");
                let rim = if friction > 0.0 { speed } else { 0.0 };
                sketch
                    .bodies
                    .push(touching((condition.at(38.0, y), UP), radius, speed, rim));
            }
            // They are back on the line after 12 units of time.
            let track = sketch.start(on).track(condition.ticks(15.0));
            for (id, start) in sketch.bodies.iter().enumerate() {
                let rise = greatest(
                    track
                        .iter()
                        .map(|bodies| start.position[1] - bodies[id].position[1]),
                );
                findings
                    .case(format!("{condition:?}, friction {friction}, lane {id}"))
                    .near(
                        "rise",
                        rise,
                        inertia * speed * speed / (2.0 * condition.gravity),
                        0.01,
                    )
                    .near(
                        "last speed",
                        track[track.len() - 1][id].velocity[0],
                        -speed,
                        0.005,
                    );
            }
        }
    }
}

/// The blow on a joint is one blow. Two would square the restitution, or undo each other.
fn a_ball_that_strikes_a_joint_rebounds_as_from_a_whole_wall(on: On) {
    let mut findings = Findings::default();
    for restitution in [0.0, 0.5, 1.0] {
        let mut sketch = Sketch::new([600.0, 200.0], laws(0.0, restitution));
        let coming = DVec2::new(1.0, 3.0);
        for (lane, aside) in [0.0, 0.01, -0.3, 0.0, 0.01, -0.3].into_iter().enumerate() {
            let joint = DVec2::new(50.0 + 100.0 * lane as f64, 100.0);
            let points = [-40.0, 0.0, 40.0].map(|x| joint + DVec2::X * x);
            for part in points.windows(if lane < 3 { 3 } else { 2 }) {
                sketch.wall(part, 0.0, "");
            }
            let contact = joint + DVec2::new(aside, -8.0);
            sketch
                .bodies
                .push(disc(contact - coming * 3.4, coming, 8.0, 0.0));
        }
        for (lane, end) in sketch.start(on).after(8).iter().enumerate() {
            let expected = coming * DVec2::new(1.0, -restitution);
            findings
                .case(format!("restitution {restitution}, lane {lane}"))
                .below(
                    "error of the velocity",
                    velocity(end).distance(expected),
                    0.002 * expected.length(),
                );
        }
    }
}

/// It touches both sides with its centre r/sin α above the point, for the half angle α.
fn a_ball_comes_to_rest_in_a_notch_however_narrow(on: On) {
    const HALF_ANGLES: [f64; 5] = [3.0, 10.0, 45.0, 70.0, 3.0];
    let mut findings = Findings::default();
    for condition in CONDITIONS
        .into_iter()
        .filter(|condition| condition.restitution < 1.0)
    {
        let mut sketch = Sketch::new(condition.at(50.0, 30.0), condition.laws(0.0));
        let mut seats = Vec::new();
        for (id, degrees) in HALF_ANGLES.into_iter().enumerate() {
            let (radius, half) = (condition.radii()[id % 2], degrees.to_radians());
            let point = condition.at(5.0 + 10.0 * id as f64, 28.0);
            let length = radius / half.tan() + 3.0 * condition.size;
            let [left, right] =
                [-half, half].map(|angle| point + DVec2::from_angle(angle).rotate(UP) * length);
            // The last is made of two obstacles.
            for part in [left, point, right].windows(if id < 4 { 3 } else { 2 }) {
                sketch.wall(part, 0.0, "");
            }
            seats.push(point + UP * radius / half.sin());
            sketch
                .bodies
                .push(disc(seats[id] + UP * radius, DVec2::ZERO, radius, 0.0));
        }
        for (id, end) in sketch
            .start(on)
            .after(condition.ticks(30.0))
            .iter()
            .enumerate()
        {
            let depth = position(end).distance(seats[id]) * HALF_ANGLES[id].to_radians().sin();
            findings
                .case(format!("{condition:?}, notch {id}"))
                .below("depth in the sides", depth, 0.02 * end.radius)
                .below("diameters a second", diameters_a_second(&[*end]), 0.005);
        }
    }
}

on_both_solvers!(
    a_ball_keeps_its_speed_over_thirty_joints,
    a_ball_runs_from_a_line_up_a_tangent_arc_and_back,
    a_ball_that_strikes_a_joint_rebounds_as_from_a_whole_wall,
    a_ball_comes_to_rest_in_a_notch_however_narrow,
);
