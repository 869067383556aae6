//! The host and the shaders agree on structs and constants.

use std::mem::offset_of;

use naga::{Expression, Literal};

use crate::device::testing::{layout, validate};
use crate::solver::gpu::kernels::SOURCE;
use crate::solver::gpu::shared::*;

#[test]
fn structs_match_the_shaders() {
    let module = validate(SOURCE);
    macro_rules! check {
        ($name:ident: $($member:ident)*) => {
            let members = vec![$((stringify!($member), offset_of!($name, $member))),*];
            assert_eq!(layout(&module, stringify!($name)), (size_of::<$name>(), members));
        };
    }
    check!(Ball: position velocity radius mass tag clock);
    check!(Level: largest cells_per_pixel last_cell first_slot slots stride mask);
    check!(Params: world gravity restitution dt damping margin rest_speed press_dt relaxation
        stiffness carry count linked_count link_capacity watched level_count levels);
    check!(Tally: waiting aimed claimed impacts busy_rounds tail_rounds tail_work trouble
        top_speed hit_count hits speeds);
    check!(Edit: position velocity reach id);
}

#[test]
fn constants_match_the_shaders() {
    let module = validate(SOURCE);
    let value = |name: &str| {
        let mut constants = module.constants.iter().map(|(_, constant)| constant);
        let constant = constants.find(|constant| constant.name.as_deref() == Some(name));
        match module.global_expressions[constant.expect(name).init] {
            Expression::Literal(Literal::U32(value)) => f64::from(value),
            Expression::Literal(Literal::F32(value)) => f64::from(value),
            ref other => panic!("{name} is {other:?}"),
        }
    };
    macro_rules! check {
        ($($name:ident)*) => {
            $(assert_eq!(value(stringify!($name)), $name as f64, stringify!($name));)*
        };
    }
    check!(GROUP NONE MAX_LEVELS SAMPLES MAX_HITS LOADED WALL CROWDED HELD SQUASHED);
    check!(MAX_SEARCH SPRING SCAN_BLOCK);
    check!(MAX_TAIL_ROUNDS FIRST_BATCH BATCH_GROWTH);
}
