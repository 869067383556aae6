//! What static friction holds up.

use glam::DVec2;

use super::findings::Findings;
use super::measures::*;
use super::setups::*;
use super::sketch::*;
use crate::solver::Laws;

/// The force on a lower disc must pass through its foot, or the disc would turn. That line is 15°
/// off the line of centres, so the pyramid needs a friction of tan 15° = 2 − √3, or 0.268.
fn three_discs_stand_as_a_pyramid_only_with_enough_friction(on: On) {
    let mut findings = Findings::default();
    for condition in CONDITIONS {
        for friction in [0.6, 0.29, 0.245] {
            let mut sketch = Sketch::new(condition.at(40.0, 12.0), condition.laws(friction));
            let [floor, shelf] = [12.0, 6.0].map(|y| condition.at(20.0, y));
            sketch.face((shelf, UP), 20.0 * condition.size, 0.0, "");
            for (foot, radius) in [floor, shelf].into_iter().zip(condition.radii()) {
                let places = [[0.0, -1.0 - 3f64.sqrt()], [-1.0, -1.0], [1.0, -1.0]];
                let still =
                    |place| disc(foot + DVec2::from(place) * radius, DVec2::ZERO, radius, 0.0);
                sketch.bodies.extend(places.map(still));
            }
            let track = sketch.start(on).track(condition.ticks(25.0));
            for (id, start) in sketch.bodies.iter().enumerate().step_by(3) {
                let drops = track
                    .iter()
                    .map(|bodies| bodies[id].position[1] - start.position[1]);
                let sunk = greatest(drops) / start.radius;
                findings.case(format!(
                    "{condition:?}, friction {friction}, radius {}",
                    start.radius
                ));
                match friction > 2.0 - 3f64.sqrt() {
                    true => findings.below("radii that the top has sunk", sunk, 0.05),
                    false => findings.above("radii that the top has sunk", sunk, 1.0),
                };
            }
        }
    }
}

/// Janssen's effect. Between smooth walls the pressure grows with the depth z. Rough ones, a width
/// W apart, carry the rest once it nears that at the depth λ = W/2μK, where K is the ratio of the
/// sideways pressure to the vertical one. Even μK = 0.12 leaves only 0.54 in the lowest third of
/// this silo. The floor sinks slowly, so that the walls' friction is in full use, and the overlaps
/// serve as pressure gauges.
fn the_rough_walls_of_a_silo_carry_most_of_its_load(on: On) {
    let mut sketch = Sketch::new(
        [40.0, 200.0],
        Laws {
            friction: 0.5,
            ..laws(WEIGHT, 0.0)
        },
    );
    let floor = [DVec2::new(-5.0, 180.0), DVec2::new(45.0, 180.0)];
    sketch.wall(&floor, 0.0, "slide = { by = [0, 4], ticks = 1000 }");
    for (left, keys) in [(4.0, "friction = 0"), (24.0, "")] {
        for x in [left, left + 12.0] {
            sketch.wall(&[DVec2::new(x, 0.0), DVec2::new(x, 200.0)], 0.0, keys);
        }
        let region = [(left + 0.1) / 40.0, 0.0, (left + 11.9) / 40.0, 0.899];
        sketch.write(&format!(
            "[[crowd]]\ncount = 320\nradius = [0.8, 1]\nspeed = 0.05\nregion = {region:?}"
        ));
    }
    let mut solver = sketch.start(on);
    solver.after(400);
    // The middle and the lowest third of each silo. Forces jump about, so several moments count.
    let mut pressures = [[0.0; 2]; 2];
    for _ in 0..10 {
        for (silo, pressures) in solver.after(20).chunks_mut(320).zip(&mut pressures) {
            silo.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
            for (third, pressure) in silo.chunks(107).skip(1).zip(pressures) {
                *pressure += overlaps(third).iter().sum::<f64>();
            }
        }
    }
    let [[middle, smooth], [_, rough]] = pressures;
    Findings::default()
        .case("a silo".to_owned())
        .near(
            "the smooth foot over its middle",
            smooth / middle,
            5.0 / 3.0,
            0.2,
        )
        .below("the rough foot over the smooth", rough / smooth, 0.55);
}

on_both_solvers!(
    three_discs_stand_as_a_pyramid_only_with_enough_friction,
    the_rough_walls_of_a_silo_carry_most_of_its_load,
);
