//! The host and the shaders agree on the layout of their structs.

use std::mem::offset_of;

use crate::device::testing::{layout, validate};
use crate::solver::boundary::{Cell, Lean, Node, Pose, Surface};
use crate::solver::gpu::kernels::source;
use crate::solver::gpu::shared::*;
use crate::solver::laws::RestLaw;

#[test]
fn structs_match_the_shaders() {
    let module = validate(&source(Default::default()));
    macro_rules! check {
        ($name:ident: $($member:ident)*) => {
            let members = vec![$((stringify!($member), offset_of!($name, $member))),*];
            assert_eq!(layout(&module, stringify!($name)), (size_of::<$name>(), members));
        };
    }
    check!(Ball: position velocity radius mass tag clock);
    check!(Level: largest cells_per_pixel last_cell first_slot slots stride mask);
    check!(RestLaw: still pressing sinking catching restitution settling);
    check!(Params: rest world gravity down field_last_cell pull dt damping dither margin substep least_relaxation stiffness
        deepest push tolerated carry count linked_count link_capacity watched level_count
        vacant_slot friction rolling surface_speed field_cells_per_pixel node_count drain_count
        weighs_walls levels);
    check!(Extra: checkpoint angle spin);
    check!(Found: ball extra);
    check!(Node: low high start along half_span bend radius restitution friction end owner mover);
    check!(Cell: clearance nearest beyond);
    check!(Pose: origin rotation velocity turn);
    check!(Surface: normal arm slide turn gap curvature restitution friction partner);
    assert_eq!(layout(&module, "Lean").0, size_of::<Lean>());
    check!(Tally: waiting aimed claimed impacts busy_rounds tail_rounds tail_work unresolved reports
        top_speed hit_count hits watched_impacts parties wall_impulse speeds);
    check!(Party: id mass radius vx vy spin);
    check!(Edit: position velocity reach id);
}
