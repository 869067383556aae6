//! Changing a scene while it runs.

use super::measures::*;
use super::setups::*;
use crate::device::{self, MotionBuffers};
use crate::frame::{HostMotions, Motions};
use crate::solver::{Laws, Solver};

fn settled_pile(on: On) -> (Box<dyn Solver>, [f64; 2]) {
    let setup = Setup::gas(30, 0.5, 0.05);
    let mut solver = setup.start(on, laws(WEIGHT, 0.0));
    assert_below(top_speed(&solver.after(1200)), 1e-3);
    (solver, setup.world)
}

/// The highest speed of any ball in the coming ticks.
fn peak_speed(solver: &mut dyn Solver, ticks: usize) -> f64 {
    greatest((0..ticks).map(|_| top_speed(&solver.after(1))))
}

fn a_pile_lies_still_through_any_change_of_laws(on: On) {
    let (mut pile, world) = settled_pile(on);
    for gravity in [0.0, WEIGHT / 10.0, WEIGHT, 0.2, 2.0] {
        for (restitution, damping) in [(0.0, 1.0), (0.8, 1.0), (1.0, 1.0), (0.5, 0.9), (1.0, 0.0)] {
            let changed = Laws {
                gravity: [0.0, gravity],
                restitution,
                damping,
                ..Laws::default()
            };
            let mut solver = pile.fork().unwrap();
            // No faster than a fall of two diameters under the stronger gravity, there or back.
            let limit = (2.0 * gravity.max(WEIGHT) * 4.0).sqrt();
            for laws in [changed, laws(WEIGHT, 0.0)] {
                solver.set_laws(laws).unwrap();
                let peak = peak_speed(&mut *solver, 30);
                assert!(peak < limit, "{changed:?} {laws:?}: {peak}");
                assert_inside(&solver.after(0), world);
            }
        }
    }
}

fn a_pile_stays_firm_through_one_change_of_laws_after_another(on: On) {
    let mut solver = start(on, &standard("pile", 400));
    solver.after(200);
    for (gravity, restitution) in [
        (0.1, 0.0),
        (0.1, 1.0),
        (0.001, 1.0),
        (0.0, 1.0),
        (0.05, 0.5),
    ] {
        let laws = laws(gravity, restitution);
        solver.set_laws(laws).unwrap();
        for _ in 0..3 {
            let bodies = solver.after(10);
            let (top, worst) = (top_speed(&bodies), worst_overlap(&bodies));
            // A fall through one radius under the strongest gravity gives 0.45 px/tick.
            assert!(top < 0.45, "{laws:?}: speed {top}");
            assert!(worst < 0.1, "{laws:?}: overlap {worst}");
        }
    }
}

fn balls_added_onto_a_pile_work_their_way_in(on: On) {
    let (mut solver, world) = settled_pile(on);
    let intruder = ball([world[0] / 2.0, world[1] - 10.0], [0.0; 2], 1.0);
    solver.add(&[intruder; 10]).unwrap();
    // Slower than a fall of ten diameters.
    let peak = peak_speed(&mut *solver, 900);
    assert!(peak < (2.0 * WEIGHT * 20.0).sqrt(), "{peak}");
    let after = solver.after(0);
    assert_eq!(after.len(), 910);
    assert_below(worst_overlap(&after), 0.05);
}

fn balls_squeezed_by_the_walls_come_apart_calmly(on: On) {
    for laws in [
        ELASTIC,
        laws(0.0, 0.5),
        laws(WEIGHT, 0.0),
        laws(WEIGHT, 0.8),
    ] {
        let setup = Setup::gas(20, 0.4, 0.1);
        let mut solver = setup.start(on, laws);
        // On average, no faster than they began and a fall from half way up.
        let limit = 1.05 * rms_speed(&setup.bodies) + (laws.gravity[1] * setup.world[1]).sqrt();
        for (share, fits) in [(0.8, true), (0.5, false), (1.0, true)] {
            let world = setup.world.map(|length| share * length);
            solver.resize(world).unwrap();
            assert_inside(&solver.after(0), world);
            let peak = greatest((0..600).map(|_| rms_speed(&solver.after(1))));
            assert!(peak < limit, "{laws:?} {share}: {peak}");
            let after = solver.after(0);
            assert_inside(&after, world);
            if fits {
                let worst = worst_overlap(&after);
                assert!(worst < 0.05, "{laws:?} {share}: {worst}");
                assert_eq!(solver.warning(), None, "{laws:?} {share}");
            } else {
                assert_warns(&*solver, TOO_SMALL);
            }
        }
    }
}

/// Every centre is at exactly one height, so no contact has an upward part to start the buckling.
fn a_level_row_buckles_when_the_world_shrinks(on: On) {
    for (count, share, gravity, restitution) in [
        (3, 0.85, 0.25, 0.0),
        (10, 0.8, 0.25, 0.5),
        (20, 0.92, -0.25, 0.0),
    ] {
        let y = if gravity > 0.0 { 190.0 } else { 10.0 };
        let row = (0..count).map(|id| ball([10.0 + 20.0 * f64::from(id), y], [0.0; 2], 10.0));
        let width = 20.0 * f64::from(count);
        let mut solver = Setup::new(row, [width, 200.0]).start(on, laws(gravity, restitution));
        solver.after(10);
        let world = [share * width, 200.0];
        solver.resize(world).unwrap();
        let after = solver.after(600);
        assert_inside(&after, world);
        // A row that stayed level would overlap by at least 8%.
        let worst = worst_overlap(&after);
        assert!(worst < 0.05, "{count} balls: {worst}");
        assert_eq!(solver.warning(), None, "{count} balls");
    }
}

fn a_crowd_squeezed_against_the_ground_buckles(on: On) {
    for (seed, gravity) in (200..208).zip([WEIGHT, -WEIGHT].into_iter().cycle()) {
        let setup = Setup::seeded_gas(seed, 16, 0.4, 0.1);
        let mut solver = setup.start(on, laws(gravity, 0.0));
        solver
            .resize(setup.world.map(|length| 0.72 * length))
            .unwrap();
        let worst = worst_overlap(&solver.after(900));
        assert!(worst < 0.05, "seed {seed}: {worst}");
    }
}

fn adding_and_removing_balls_leaves_the_others_as_they_were(on: On) {
    let scene = standard("pile", 300);
    let mut solver = start(on, &scene);
    let mut bodies = solver.after(60);
    let added = [
        ball([9.0, 30.0], [0.0; 2], 1.0),
        ball([20.0, 3.0], [0.0; 2], 2.5),
    ];
    solver.add(&added).unwrap();
    bodies.extend(added);
    assert!(solver.after(0) == bodies);
    let bodies = solver.after(200);
    assert_below(worst_overlap(&bodies), 0.1);

    for count in [100, 1, 0] {
        solver.truncate(count).unwrap();
        assert!(solver.after(0) == bodies[..count], "{count} balls");
        assert_eq!(solver.fork().unwrap().after(5).len(), count);
    }
    solver.publish(&mut Motions::default(), true).unwrap();
    assert!(solver.after(2).is_empty());
    solver.add(&added).unwrap();
    assert_inside(&solver.after(2), scene.world);
}

fn a_ball_is_found_and_moved_by_its_id(on: On) {
    let mut solver = start(on, &standard("gas", 500));
    let mut bodies = solver.after(1);
    for id in [0, 77, 499] {
        assert_eq!(solver.body(id).unwrap(), bodies[id]);
        // A place outside the world becomes the nearest one inside.
        solver.set_motion(id, [-5.0, 30.0], [0.5, 0.25]).unwrap();
        bodies[id] = ball([1.0, 30.0], [0.5, 0.25], 1.0);
        assert_eq!(solver.body(id).unwrap(), bodies[id]);
    }
    assert!(solver.after(0) == bodies);
    assert!(solver.body(500).is_err());
}

fn stirring_and_resizing_change_only_the_balls_in_their_reach(on: On) {
    let mut solver = start(on, &standard("gas", 500));
    let mut bodies = solver.after(2);
    solver.stir([30.0, 40.0], 12.0, [0.5, -1.0]).unwrap();
    solver.resize([60.0, 65.0]).unwrap();
    for body in &mut bodies {
        let [x, y] = body.position;
        if (x - 30.0).hypot(y - 40.0) <= 12.0 {
            body.velocity = [0.5, -1.0];
        }
        body.position = [x.min(59.0), y.min(64.0)];
    }
    assert!(solver.after(0) == bodies);

    let later = solver.after(150);
    assert_below(worst_overlap(&later), 0.2);
    assert_near(kinetic_energy(&later), kinetic_energy(&bodies), 1e-4);
}

fn runs_and_forks_repeat_exactly_however_they_are_watched(on: On) {
    for name in ["gas", "pile"] {
        let scene = standard(name, 1000);
        let expected = start(on, &scene).after(50);
        let mut solver = start(on, &scene);
        solver.watch(Some(7));
        solver.after(33);
        let mut fork = solver.fork().unwrap();
        fork.watch(None);
        assert!(solver.after(17) == expected, "{name}");
        assert!(fork.after(17) == expected, "a fork of {name}");
    }
}

/// What the solver publishes for drawing, read back if it stays on the device.
fn published(solver: &dyn Solver) -> HostMotions {
    let mut frame = Motions::default();
    solver.publish(&mut frame, true).unwrap();
    let Some(MotionBuffers {
        motions, speeds, ..
    }) = MotionBuffers::of(&frame)
    else {
        return frame.host_mut().clone();
    };
    let gpu = device::for_tests();
    HostMotions {
        rotations: Vec::new(),
        motions: gpu.read(motions, 0, solver.count()).unwrap(),
        speeds: gpu.read(speeds, 0, solver.count()).unwrap(),
    }
}

fn a_frame_has_each_balls_move_and_speed_in_id_order(on: On) {
    // Fast enough for a tick to take several steps.
    let mut solver = Setup::gas(200, 0.3, 2.0).start(on, ELASTIC);
    let (before, after) = (solver.after(2), solver.after(1));
    let host = published(&*solver);
    assert_eq!([host.motions.len(), host.speeds.len()], [after.len(); 2]);
    for (id, motion) in host.motions.iter().enumerate() {
        assert_eq!(motion.previous.map(f64::from), before[id].position);
        assert_eq!(motion.current.map(f64::from), after[id].position);
        assert_near(host.speeds[id].into(), speed(&after[id]), 1e-6);
    }
}

on_both_solvers!(
    a_pile_lies_still_through_any_change_of_laws,
    a_pile_stays_firm_through_one_change_of_laws_after_another,
    balls_added_onto_a_pile_work_their_way_in,
    balls_squeezed_by_the_walls_come_apart_calmly,
    a_level_row_buckles_when_the_world_shrinks,
    a_crowd_squeezed_against_the_ground_buckles,
    adding_and_removing_balls_leaves_the_others_as_they_were,
    a_ball_is_found_and_moved_by_its_id,
    stirring_and_resizing_change_only_the_balls_in_their_reach,
    runs_and_forks_repeat_exactly_however_they_are_watched,
    a_frame_has_each_balls_move_and_speed_in_id_order,
);
