//! What the simulation does between ticks, and the stages of `access.wgsl` that serve it.

use super::*;
use crate::frame::{Motion, Motions};
use crate::solver::gpu::reading::MIRRORED_BALLS;
use crate::solver::gpu::shared::narrow;
use crate::solver::{Hit, Wall};

#[test]
fn publish_motions_and_speeds_in_id_order() {
    // Fast enough for a tick to take several steps.
    let text = "world = 'auto'\n[[crowd]]\ncount = 700\nradius = 1\ncover = 0.1\nspeed = 2";
    let mut solver = start(&written(text));
    let (before, now) = (after(&mut solver, 3), after(&mut solver, 1));
    let mut frame = Motions::default();
    solver.publish(&mut frame, true).unwrap();
    let Some(device::MotionBuffers { motions, speeds }) = device::MotionBuffers::of(&frame) else {
        panic!("the balls left the device");
    };
    let motions: Vec<Motion> = device::for_tests().read(motions, 0, 700).unwrap();
    let speeds: Vec<f32> = device::for_tests().read(speeds, 0, 700).unwrap();
    for id in 0..700 {
        assert_eq!(motions[id].previous, narrow(before[id].position));
        assert_eq!(motions[id].current, narrow(now[id].position));
        assert_near(speeds[id].into(), speed(&now[id]), 1e-5);
    }
}

#[test]
fn find_and_set_motion_among_many() {
    let mut solver = start(&standard("gas", MIRRORED_BALLS + 1));
    let mut bodies = after(&mut solver, 1);
    for id in [0, 777, MIRRORED_BALLS] {
        assert_eq!(solver.body(id).unwrap(), bodies[id]);
        solver.set_motion(id, [-5.0, 30.0], [0.5, 0.25]).unwrap();
        bodies[id] = ball([1.0, 30.0], [0.5, 0.25], 1.0);
        assert_eq!(solver.body(id).unwrap(), bodies[id]);
    }
    assert!(after(&mut solver, 0) == bodies);
    assert!(solver.body(MIRRORED_BALLS + 1).is_err());
}

#[test]
fn stir_and_confine() {
    let mut solver = start(&standard("gas", 500));
    let mut bodies = after(&mut solver, 2);
    solver.stir([30.0, 40.0], 12.0, [0.5, -1.0]).unwrap();
    solver.resize([60.0, 65.0]).unwrap();
    for body in &mut bodies {
        let [x, y] = body.position;
        if (x - 30.0).hypot(y - 40.0) <= 12.0 {
            body.velocity = [0.5, -1.0];
        }
        body.position = [x.min(59.0), y.min(64.0)];
    }
    assert!(after(&mut solver, 0) == bodies);

    let later = after(&mut solver, 150);
    assert!(worst_overlap(&later) < 0.2);
    assert_near(kinetic_energy(&later) / kinetic_energy(&bodies), 1.0, 1e-4);
}

#[test]
fn balls_are_added_and_removed_while_a_pile_stands() {
    let scene = standard("pile", 300);
    let mut solver = start(&scene);
    let mut bodies = after(&mut solver, 60);
    let added = [
        ball([9.0, 30.0], [0.0; 2], 1.0),
        ball([20.0, 3.0], [0.0; 2], 2.5),
    ];
    solver.add(&added).unwrap();
    bodies.extend(added);
    assert!(after(&mut solver, 0) == bodies);
    let bodies = after(&mut solver, 200);
    assert!(worst_overlap(&bodies) < 0.1);

    solver.truncate(100).unwrap();
    assert!(after(&mut solver, 0) == bodies[..100]);
    solver.truncate(0).unwrap();
    solver.publish(&mut Motions::default(), true).unwrap();
    assert!(after(&mut solver, 2).is_empty());
    solver.add(&added).unwrap();
    assert_inside(&after(&mut solver, 2), scene.world);
}

#[test]
fn a_pile_stays_calm_when_the_laws_change() {
    let mut solver = start(&standard("pile", 400));
    after(&mut solver, 200);
    for (gravity, restitution) in [
        (0.1, 0.0),
        (0.1, 1.0),
        (0.001, 1.0),
        (0.0, 1.0),
        (0.05, 0.5),
    ] {
        solver.set_laws(laws(gravity, restitution)).unwrap();
        for _ in 0..3 {
            let bodies = after(&mut solver, 10);
            // A fall through one radius under the strongest gravity gives 0.45.
            let top = bodies.iter().map(speed).fold(0.0, f64::max);
            assert!(
                top < 0.45 && worst_overlap(&bodies) < 0.1,
                "{gravity}: {top}"
            );
        }
    }
}

#[test]
fn runs_and_forks_repeat_exactly_however_they_are_watched() {
    for name in ["gas", "pile"] {
        let scene = standard(name, 1000);
        let expected = after(&mut start(&scene), 50);
        let mut solver = start(&scene);
        solver.watch(Some(7));
        after(&mut solver, 33);
        let mut fork = solver.fork().unwrap();
        fork.watch(None);
        assert!(after(&mut solver, 17) == expected, "{name}");
        assert!(after(&mut *fork, 17) == expected, "a fork of {name}");
    }
}

#[test]
fn a_watched_ball_tells_what_it_hit() {
    let balls = [
        ball([50.0, 50.0], [0.0; 2], 5.0),
        ball([61.0, 50.0], [-2.0, 0.0], 5.0),
    ];
    let mut solver = solver(&balls, [100.0; 2], Laws::default());
    solver.watch(Some(0));
    let mut story = Vec::new();
    for tick in 1..=30 {
        solver.step().unwrap();
        story.extend(solver.hits().unwrap().iter().map(|&hit| (tick, hit)));
    }
    // Struck at time 0.5, it has 45 px to go at 2 px a tick.
    assert!(matches!(
        story[..],
        [(1, Hit::Ball(1)), (23 | 24, Hit::Wall(Wall::Left))]
    ));
}
