//! Changing a scene while it runs.

use super::*;
use crate::frame::Motions;

fn settled_pile() -> (CpuSolver, [f64; 2]) {
    let setup = Setup::gas(30, 0.5, 0.05);
    let mut solver = setup.start(laws(WEIGHT, 0.0));
    assert!(top_speed(&solver.after(1200)) < 1e-3);
    (solver, setup.world)
}

/// The highest speed of any ball in the coming ticks.
fn peak_speed(solver: &mut CpuSolver, ticks: usize) -> f64 {
    let speeds = (0..ticks).map(|_| top_speed(&solver.after(1)));
    speeds.fold(0.0, f64::max)
}

#[test]
fn a_pile_lies_still_through_any_change_of_laws() {
    let (pile, world) = settled_pile();
    for gravity in [0.0, WEIGHT / 10.0, WEIGHT, 0.2, 2.0] {
        for (restitution, damping) in [(0.0, 1.0), (0.8, 1.0), (1.0, 1.0), (0.5, 0.9), (1.0, 0.0)] {
            let changed = Laws {
                gravity,
                restitution,
                damping,
            };
            let mut solver = pile.clone();
            // No faster than a fall of two diameters under the stronger gravity, there or back.
            let limit = (2.0 * gravity.max(WEIGHT) * 4.0).sqrt();
            for laws in [changed, laws(WEIGHT, 0.0)] {
                solver.set_laws(laws).unwrap();
                let peak = peak_speed(&mut solver, 30);
                assert!(peak < limit, "{changed:?} {laws:?}: {peak}");
                assert_inside(&solver.after(0), world);
            }
        }
    }
}

#[test]
fn balls_added_onto_a_pile_work_their_way_in() {
    let (mut solver, world) = settled_pile();
    let intruder = ball([world[0] / 2.0, world[1] - 10.0], [0.0; 2], 1.0);
    solver.add(&[intruder; 10]).unwrap();
    // Slower than a fall of ten diameters.
    let peak = peak_speed(&mut solver, 900);
    assert!(peak < (2.0 * WEIGHT * 20.0).sqrt(), "{peak}");
    let after = solver.after(0);
    assert_eq!(after.len(), 910);
    assert!(worst_overlap(&after) < 0.05, "{}", worst_overlap(&after));
}

#[test]
fn balls_squeezed_by_the_walls_come_apart_calmly() {
    for laws in [
        ELASTIC,
        laws(0.0, 0.5),
        laws(WEIGHT, 0.0),
        laws(WEIGHT, 0.8),
    ] {
        let setup = Setup::gas(20, 0.4, 0.1);
        let mut solver = setup.start(laws);
        // On average, no faster than they began and a fall from half way up.
        let limit = 1.05 * rms_speed(&setup.bodies) + (laws.gravity * setup.world[1]).sqrt();
        for (share, fits) in [(0.8, true), (0.5, false), (1.0, true)] {
            let world = setup.world.map(|length| share * length);
            solver.resize(world).unwrap();
            assert_inside(&solver.after(0), world);
            let speeds = (0..600).map(|_| rms_speed(&solver.after(1)));
            let peak = speeds.fold(0.0, f64::max);
            assert!(peak < limit, "{laws:?} {share}: {peak}");
            let after = solver.after(0);
            assert_inside(&after, world);
            assert_eq!(solver.warning().is_none(), fits);
            assert!(
                !fits || worst_overlap(&after) < 0.05,
                "{laws:?} {share} {}",
                worst_overlap(&after)
            );
        }
    }
}

#[test]
fn a_row_squeezed_on_the_ground_buckles() {
    for (seed, gravity) in (200..208).zip([WEIGHT, -WEIGHT].into_iter().cycle()) {
        let setup = Setup::seeded_gas(seed, 16, 0.4, 0.1);
        let mut solver = setup.start(laws(gravity, 0.0));
        solver
            .resize(setup.world.map(|length| 0.72 * length))
            .unwrap();
        let worst = worst_overlap(&solver.after(900));
        assert!(worst < 0.05, "seed {seed}: {worst}");
    }
}

#[test]
fn removing_balls_keeps_the_first_ids() {
    let (mut solver, _) = settled_pile();
    let before = solver.after(0);
    for count in [500, 1, 0] {
        solver.truncate(count).unwrap();
        assert_eq!(solver.after(0), before[..count]);
        assert_eq!(solver.clone().after(5).len(), count);
    }
}

#[test]
fn a_frame_has_each_balls_move_and_speed_in_id_order() {
    let mut solver = Setup::gas(200, 0.3, 2.0).start(ELASTIC);
    let (before, after) = (solver.after(2), solver.after(1));
    let mut motions = Motions::default();
    solver.publish(&mut motions, true).unwrap();
    let host = motions.host_mut();
    assert_eq!([host.motions.len(), host.speeds.len()], [after.len(); 2]);
    for (id, motion) in host.motions.iter().enumerate() {
        assert_eq!(motion.previous.map(f64::from), before[id].position);
        assert_eq!(motion.current.map(f64::from), after[id].position);
        assert_near(host.speeds[id].into(), speed(&after[id]), 1e-6);
    }
}
