//! Deep piles as they land, which the GPU spends more on than the CPU can afford.

use crate::scene::Scene;
use crate::solver::conformance::measures::*;
use crate::solver::conformance::setups::*;

/// The top of 316 rows falls about 150 px, which takes 165 ticks, and the pile then sways.
#[track_caller]
fn assert_lands_firmly(scene: &Scene) {
    let mut solver = start(On::Gpu, scene);
    for tick in (5..=600).step_by(5) {
        let overlap = worst_overlap(&solver.after(5));
        println!("tick {tick}: {overlap:.3}");
        assert!(overlap <= 0.1, "at tick {tick} the overlap is {overlap}");
        assert_eq!(solver.warning(), None, "at tick {tick}");
    }
}

/// Ten columns of `pile` at the depth that it has with 100,000 balls, and so with the same load.
#[test]
fn a_deep_narrow_pile_lands_firmly() {
    assert_lands_firmly(&written(&format!(
        "world = [23.1, 698.5]\ngravity = {WEIGHT}\nrestitution = 0\n\
         [[crowd]]\ncount = 3160\nradius = 1\nlayout = 'pile'"
    )));
}

#[test]
#[ignore = "takes many minutes without a graphics card"]
fn a_pile_of_a_hundred_thousand_lands_firmly() {
    assert_lands_firmly(&standard("pile", 100_000));
}
