//! The stages of `access.wgsl` that keep the balls on the device between ticks.

use super::*;
use crate::frame::Motions;
use crate::solver::gpu::reading::MIRRORED_BALLS;

#[test]
fn a_published_frame_stays_on_the_device() {
    let mut frame = Motions::default();
    start(&standard("gas", 700))
        .publish(&mut frame, true)
        .unwrap();
    assert!(device::MotionBuffers::of(&frame).is_some());
}

#[test]
fn find_and_set_motion_among_many() {
    let mut solver = start(&standard("gas", MIRRORED_BALLS + 1));
    let mut bodies = solver.after(1);
    for id in [0, 777, MIRRORED_BALLS] {
        assert_eq!(solver.body(id).unwrap(), bodies[id]);
        solver.set_motion(id, [-5.0, 30.0], [0.5, 0.25]).unwrap();
        bodies[id] = ball([1.0, 30.0], [0.5, 0.25], 1.0);
        assert_eq!(solver.body(id).unwrap(), bodies[id]);
    }
    assert!(solver.after(0) == bodies);
    assert!(solver.body(MIRRORED_BALLS + 1).is_err());
}
