//! What the solver refuses, and what it owns up to.

use super::*;
use crate::device::TooLarge;
use crate::error::InputError;
use crate::solver::gpu::dispatcher::shape;
use crate::solver::gpu::shared::{Ball, GROUP};

const WORLD: [f64; 2] = [1000.0; 2];

/// More balls than a search can look at, and one more.
fn many_and(odd: Body) -> Vec<Body> {
    let place = |k: i32| [k % 100, k / 100].map(|cell| 2.0 + 3.0 * f64::from(cell));
    let many = (0..5000).map(|k| ball(place(k), [0.0; 2], 1.0));
    many.chain([odd]).collect()
}

#[test]
fn a_scene_beyond_the_solver_is_refused_with_the_reason() {
    let speck = vec![ball([5.0; 2], [0.0; 2], 0.01)];
    let bullet = many_and(ball([900.0; 2], [9000.0, 0.0], 1.0));
    let boulder = many_and(ball([650.0; 2], [0.0; 2], 300.0));
    for (balls, world, gravity, reason) in [
        (
            &speck,
            [1e6; 2],
            0.0,
            "radius 0.01 in a world of 1000000 px",
        ),
        (&speck, WORLD, 100.0, "radius 0.01 under gravity 100"),
        (&bullet, WORLD, 0.0, "a ball at 9000 px/tick"),
        (&boulder, WORLD, 0.0, "radii 1 and 300"),
    ] {
        let error = try_solver(balls, world, laws(gravity, 1.0)).err().unwrap();
        assert!(
            error.is::<InputError>() && error.to_string().contains(reason),
            "{error}"
        );
    }
}

#[test]
fn a_refused_change_leaves_the_run_as_it_was() {
    let balls = many_and(ball([900.0; 2], [1.0, 0.0], 0.1));
    let expected = solver(&balls, WORLD, Laws::default()).after(2);
    let mut solver = solver(&balls, WORLD, Laws::default());
    solver.step().unwrap();
    assert!(solver.add(&[ball([650.0; 2], [0.0; 2], 300.0)]).is_err());
    assert!(solver.set_motion(0, [5.0; 2], [9000.0, 0.0]).is_err());
    assert!(solver.set_laws(laws(100.0, 1.0)).is_err());
    assert!(solver.resize([1e6; 2]).is_err());
    assert!(solver.after(1) == expected);
}

#[test]
fn a_count_past_the_adapters_bindings_is_refused_before_any_ball_is_made() {
    let gpu = device::for_tests();
    let binding = gpu.device.limits().max_storage_buffer_binding_size;
    let count = binding as usize / size_of::<Ball>() + 1;
    let bodies = (0..count).map(|_| unreachable!());
    let error = GpuSolver::new(&gpu, bodies, WORLD, Laws::default())
        .err()
        .unwrap();
    assert!(
        error.is::<TooLarge>() && error.to_string().contains("at most"),
        "{error}"
    );
    assert!(gpu.check().is_ok());
}

#[test]
fn dispatches_fit_every_adapter() {
    for threads in [0, 1, 257, 65_535 * GROUP, 65_535 * GROUP + 1, 100_000_000] {
        let [columns, rows] = shape(threads);
        assert!((1..=65_535).contains(&columns) && rows >= 1);
        assert!((threads..=threads + (rows + 1) * GROUP).contains(&(columns * rows * GROUP)));
    }
}

#[test]
fn memory_follows_the_balls_and_not_the_world() {
    let balls = many_and(ball([999_000.0; 2], [1.0, 0.0], 1.0));
    let mut solver = solver(&balls, [1e6; 2], Laws::default());
    assert_eq!(solver.after(2)[5000].position[0], 999_002.0);
    assert!(solver.dispatcher.borrow().buffer("slot_starts").size() < 20 * 5000);
}

#[test]
fn an_overflow_is_reported_and_loses_no_ball() {
    // More than `gather` orders in one slot; and more links than there is room for.
    for (count, gravity) in [(4200, 0.0), (300, 0.1)] {
        let balls = vec![ball([500.0; 2], [0.0; 2], 1.0); count];
        let mut solver = solver(&balls, WORLD, laws(gravity, 1.0));
        assert_inside(&solver.after(1), WORLD);
        assert!(
            solver
                .warning()
                .is_some_and(|text| text.contains("Too many balls"))
        );
    }
}

#[test]
fn a_crushing_load_is_reported() {
    let mut balls = [190.0, 170.0].map(|y| ball([10.0, y], [0.0; 2], 10.0));
    balls[1].mass = 1e9 * balls[0].mass;
    let mut solver = solver(&balls, [20.0, 200.0], laws(0.02, 0.0));
    let bodies = solver.after(70);
    assert_inside(&bodies, [20.0, 200.0]);
    assert!(worst_overlap(&bodies) > 0.1);
    assert!(solver.warning().is_some_and(|text| text.contains("load")));
}
