//! The built-in scenes under physical rules, through `trace`. `src/solver/conformance` has the
//! wider checks against theory.

use std::f64::consts::PI;

use crate::program::{Row, output, trace};

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

fn mean_square_speed(balls: &[Row]) -> f64 {
    mean(balls.iter().map(|ball| ball.vx.powi(2) + ball.vy.powi(2)))
}

fn ticks(rows: &[Row]) -> Vec<&[Row]> {
    rows.chunk_by(|a, b| a.tick == b.tick).collect()
}

/// Each overlap among equal balls, as a fraction of a diameter.
fn overlaps(balls: &[Row]) -> Vec<f64> {
    let diameter = 2.0 * balls[0].radius;
    let mut centres: Vec<_> = balls.iter().map(|ball| (ball.x, ball.y)).collect();
    centres.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut found = Vec::new();
    for (index, a) in centres.iter().enumerate() {
        let near = (centres[index + 1..].iter()).take_while(|b| b.0 - a.0 < diameter);
        let depths = near.map(|b| 1.0 - (b.0 - a.0).hypot(b.1 - a.1) / diameter);
        found.extend(depths.filter(|&depth| depth > 0.0));
    }
    found
}

#[test]
fn gas_keeps_its_energy_and_its_balls_apart() {
    let rows = trace("gas", "--ticks 600 --every 20");
    let ticks = ticks(&rows);
    for balls in &ticks {
        let drift = mean_square_speed(balls) / mean_square_speed(ticks[0]) - 1.0;
        assert!(drift.abs() <= 1e-4, "{drift}");
        let deep = overlaps(balls).into_iter().filter(|&depth| depth > 0.1);
        assert!(2 * deep.count() <= balls.len() / 200);
    }
}

/// A ball collides ω = 4(Z − 1)·√(kT/πm)/σ times a tick, where Z is 2.063 at this cover, so a
/// share e^(−ω) of them come through a tick untouched.
#[test]
fn gas_collides_as_often_as_hard_discs_do() {
    let rows = trace("gas", "--ticks 100 --balls 6000");
    let ticks = ticks(&rows);
    let pairs = ticks[50..]
        .windows(2)
        .flat_map(|two| two[0].iter().zip(two[1]));
    // A wall leaves one component as it was.
    let untouched = mean(pairs.map(|(a, b)| f64::from(a.vx == b.vx || a.vy == b.vy)));
    let theory = 4.0 * 1.063 * (mean_square_speed(ticks[0]) / 2.0 / PI).sqrt() / 2.0;
    let ratio = -untouched.ln() / theory;
    assert!((ratio - 1.0).abs() <= 0.03, "{ratio}");
}

#[test]
fn pile_ends_firm_and_calm() {
    let rows = trace("pile", "--ticks 1200 --every 1200");
    let balls = ticks(&rows)[1];
    let overlaps = overlaps(balls);
    assert!(mean(overlaps.iter().copied()) <= 0.01);
    assert!(overlaps.iter().all(|&depth| depth <= 0.05));
    let diameters_a_second = mean_square_speed(balls).sqrt() * 60.0 / 2.0;
    assert!(diameters_a_second <= 0.005, "{diameters_a_second}");
}

#[test]
fn only_the_last_ball_of_the_cradle_leaves() {
    let rows = trace("cradle", "--ticks 50 --every 50");
    let [before, after] = ticks(&rows)[..] else {
        panic!("two ticks");
    };
    let (last, rest) = after.split_last().unwrap();
    assert!((last.vx / before[0].vx - 1.0).abs() < 1e-4);
    assert!(mean_square_speed(rest) < 1e-8);
}

#[test]
fn the_two_gases_of_mixing_spread_into_each_other() {
    let rows = trace("mixing", "--ticks 3000 --every 3000");
    let share_across = |balls: &[Row]| {
        let left = balls.iter().filter(|ball| ball.color == balls[0].color);
        mean(left.map(|ball| f64::from(ball.x > 380.0)))
    };
    // After a time t, √(Dt/π)/380 of them have crossed, and D is about 5 px² a tick.
    assert_eq!(share_across(ticks(&rows)[0]), 0.0);
    assert!((0.1..0.3).contains(&share_across(ticks(&rows)[1])));
}

#[test]
fn every_physical_scene_has_one_trace_on_any_number_of_threads() {
    for scene in [
        "demo",
        "gas",
        "pile",
        "cradle",
        "billiards",
        "brownian",
        "mixing",
    ] {
        let on = |threads| {
            output(&[
                "trace",
                scene,
                "--ticks",
                "150",
                "--every",
                "150",
                "--threads",
                threads,
            ])
        };
        let expected = on("1");
        assert!(on("2") == expected && on("5") == expected, "{scene}");
    }
}
