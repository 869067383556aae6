//! Slow motion, which neither gravity nor rounding may swallow.

use super::measures::*;
use super::setups::*;

const SHAFT: [f64; 2] = [600.0, 2000.0];
const RADIUS: f64 = 20.0;

/// Gravity in px/tick², speed in px/tick and restitution. Each speed is below what its gravity adds
/// in two ticks.
const SLOW_HITS: [(f64, f64, f64); 4] = [
    (0.5, 0.05, 1.0),
    (4.0, 0.8, 1.0),
    (-1.0, 0.3, 0.5),
    (0.25, 0.1, 0.8),
];

/// The heights at which a ball lies on the ground, and from which it falls freely for ten ticks.
fn on_the_ground_and_in_the_air(gravity: f64) -> [f64; 2] {
    let ground = SHAFT[1] / 2.0 + gravity.signum() * (SHAFT[1] / 2.0 - RADIUS);
    [ground, SHAFT[1] / 2.0]
}

/// The tolerance allows for rounding, as in the checks of impacts with no gravity.
#[track_caller]
fn assert_velocity(found: f64, expected: f64, scene: &str) {
    assert!(
        (found - expected).abs() <= 1e-4,
        "{scene}: the velocity is {found}, and not {expected}"
    );
}

fn a_slow_ball_rebounds_from_a_side_wall(on: On) {
    for (gravity, speed, restitution) in SLOW_HITS {
        for y in on_the_ground_and_in_the_air(gravity) {
            let start = ball([RADIUS + 4.5 * speed, y], [-speed, 0.0], RADIUS);
            let mut solver = Setup::new([start], SHAFT).start(on, laws(gravity, restitution));
            let scene = format!("gravity {gravity}, y {y}");
            assert_velocity(solver.after(10)[0].velocity[0], restitution * speed, &scene);
        }
    }
}

fn slow_balls_side_by_side_rebound_from_each_other(on: On) {
    for (gravity, speed, restitution) in SLOW_HITS {
        for y in on_the_ground_and_in_the_air(gravity) {
            let pair = [
                ball([200.0 - 4.5 * speed, y], [speed, 0.0], RADIUS),
                ball([200.0 + 2.0 * RADIUS, y], [0.0; 2], RADIUS),
            ];
            let mut solver = Setup::new(pair, SHAFT).start(on, laws(gravity, restitution));
            let scene = format!("gravity {gravity}, y {y}");
            for (body, share) in (solver.after(10).iter()).zip([-restitution, restitution]) {
                assert_velocity(body.velocity[0], speed * (1.0 + share) / 2.0, &scene);
            }
        }
    }
}

/// Gravity is along the line of the hit here, but it pulls both alike and so presses neither.
fn slow_balls_in_free_fall_rebound_from_each_other(on: On) {
    for (gravity, speed, restitution) in SLOW_HITS {
        let pair = [
            ball([200.0, 1000.0 - 4.5 * speed], [0.0, speed], RADIUS),
            ball([200.0, 1000.0 + 2.0 * RADIUS], [0.0; 2], RADIUS),
        ];
        let mut solver = Setup::new(pair, SHAFT).start(on, laws(gravity, restitution));
        let after = solver.after(10);
        let parting = after[1].velocity[1] - after[0].velocity[1];
        assert_velocity(parting, restitution * speed, &format!("gravity {gravity}"));
    }
}

/// Each ball moves less than half the spacing of `f32` positions in a tick.
fn a_slow_drift_far_from_the_corner_is_kept(on: On) {
    for (place, velocity) in [(9000.0, [0.0, 3e-4]), (900_000.0, [-0.02, 0.02])] {
        let start = ball([place; 2], velocity, 10.0);
        let mut solver = Setup::new([start], [1.1 * place; 2]).start(on, ELASTIC);
        let end = solver.after(300)[0];
        // What is read back is rounded to the spacing of positions, which is at most this.
        let spacing = place * f64::from(f32::EPSILON);
        for (position, velocity) in end.position.into_iter().zip(velocity) {
            assert_within(position - place, 300.0 * velocity, spacing);
        }
    }
}

on_both_solvers!(
    a_slow_ball_rebounds_from_a_side_wall,
    slow_balls_side_by_side_rebound_from_each_other,
    slow_balls_in_free_fall_rebound_from_each_other,
    a_slow_drift_far_from_the_corner_is_kept,
);
