//! The scene files in `cases/`. Each is small enough to open in the window, and its header gives
//! the right answer.

use super::measures::*;
use super::setups::*;

/// The sum of a geometric series: 100 + 4 · (1 − 0.98²⁰⁰) / (1 − 0.98).
fn damping(on: On) {
    let scene = written(include_str!("cases/damping.toml"));
    assert_within(start(on, &scene).after(200)[0].position[0], 296.48, 0.01);
}

fn elastic_crowd(on: On) {
    let scene = written(include_str!("cases/elastic-crowd.toml"));
    let mut solver = start(on, &scene);
    let mut energy_after =
        |ticks| total_energy(&solver.after(ticks), scene.world, scene.laws.gravity[1]);
    let start = energy_after(0);
    let drift = greatest((0..4000).map(|_| (energy_after(1) / start - 1.0).abs()));
    assert_below(drift, MOST_ELASTIC_DRIFT);
}

fn far_and_slow(on: On) {
    let mut solver = start(on, &written(include_str!("cases/far-and-slow.toml")));
    let (before, after) = (solver.after(0), solver.after(2000));
    for (before, after) in before.iter().zip(&after) {
        assert_near(after.position[0] - before.position[0], 6.0, 0.02);
    }
}

fn heavy_drop(on: On) {
    let mut solver = start(on, &written(include_str!("cases/heavy-drop.toml")));
    // The fall takes √(2 · 140 / 0.25) = 33.5 ticks.
    solver.after(33);
    for tick in 34..=600 {
        let bodies = solver.after(1);
        let (rebound, depth) = (240.0 - bodies[1].position[1], depth(&bodies[0], &bodies[1]));
        assert!(rebound < 1.0, "at tick {tick} it is {rebound} px up");
        assert!(depth <= 4.0, "at tick {tick} it is {depth} px deep");
    }
    let heavy = solver.after(0)[1];
    assert_within(heavy.position[1], 240.0, 1.0);
    assert_below(speed(&heavy), RESTING_SPEED);
}

fn heavy_wedge(on: On) {
    let mut solver = start(on, &written(include_str!("cases/heavy-wedge.toml")));
    let moved = greatest((0..2000).map(|_| (solver.after(1)[2].position[1] - 345.4).abs()));
    assert_below(moved, 1.0);
}

fn mixed_sizes_rest(on: On) {
    let mut solver = start(on, &written(include_str!("cases/mixed-sizes-rest.toml")));
    assert_below(top_vertical_speed(&solver.after(4000)), 0.02);
}

fn slow_at_wall(on: On) {
    let mut solver = start(on, &written(include_str!("cases/slow-at-wall.toml")));
    assert_within(solver.after(20)[0].velocity[0], 0.6, 1e-4);
}

fn slow_on_floor(on: On) {
    let mut solver = start(on, &written(include_str!("cases/slow-on-floor.toml")));
    let after = solver.after(100);
    assert_within(after[0].velocity[0], 0.0, 1e-4);
    assert_within(after[1].velocity[0], 0.8, 1e-4);
}

on_both_solvers!(
    damping,
    elastic_crowd,
    far_and_slow,
    heavy_drop,
    heavy_wedge,
    mixed_sizes_rest,
    slow_at_wall,
    slow_on_floor,
);
