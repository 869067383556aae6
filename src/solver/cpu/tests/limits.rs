//! What the solver owns up to.

use super::*;

#[test]
fn a_gas_too_fast_to_follow_is_slowed_down_and_says_so() {
    let setup = Setup::gas(30, 0.3, 10_000.0);
    let mut solver = setup.on_cpu(ELASTIC);
    let after = solver.after(2);
    assert_warns(&solver, "slow motion");
    assert_near(temperature(&after), temperature(&setup.bodies), 1e-4);
    assert_inside(&after, setup.world);
}
