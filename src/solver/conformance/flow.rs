//! Drains, and balls that are offered.

use glam::DVec2;

use super::setups::*;
use super::sketch::*;
use crate::solver::{Offer, Solver};

/// The slots that each of the next ticks vacates.
fn vacated(solver: &mut dyn Solver, ticks: usize) -> Vec<Vec<usize>> {
    (0..ticks).for_each(|_| solver.step().unwrap());
    solver.finish().unwrap();
    std::iter::from_fn(|| solver.take_vacated()).collect()
}

fn a_drain_takes_a_ball_in_the_tick_that_its_centre_enters(on: On) {
    let mut sketch = Sketch::new([2000.0, 500.0], ELASTIC);
    sketch.write("[[drain]]\nrect = [1000, 0, 1000.5, 200]");
    sketch.write("[[drain]]\ncenter = [1000, 400]\nradius = 20");
    // The second crosses the thin drain within a step. The third and the last only brush theirs.
    for (x, y, speed) in [
        (995.0, 50.0, 2.0),
        (100.0, 100.0, 200.0),
        (990.0, 201.0, 3.0),
        (970.0, 400.0, 1.6),
        (990.0, 421.0, 3.0),
    ] {
        let ball = disc(DVec2::new(x, y), DVec2::X * speed, 4.0, 0.0);
        sketch.bodies.push(ball);
    }
    let mut solver = sketch.start(on);
    let mut expected = vec![vec![]; 16];
    (expected[2], expected[4], expected[6]) = (vec![0], vec![1], vec![3]);
    assert_eq!(vacated(&mut *solver, 16), expected);
    let places = (0..5).map(|slot| Some(solver.find(slot).unwrap()?.position[0].round()));
    let places: Vec<_> = places.collect();
    assert_eq!(places, [None, None, Some(1038.0), None, Some(1038.0)]);
}

fn an_offer_enters_only_where_there_is_room(on: On) {
    let mut sketch = Sketch::new([400.0, 100.0], ELASTIC);
    sketch.write("[[source]]\nposition = [50, 50]\nradius = 5");
    sketch.peg(DVec2::new(200.0, 50.0), 10.0, "");
    let mut solver = sketch.start(on);
    let offer = |slot, x| Offer {
        slot,
        body: ball([x, 50.0], [0.0; 2], 5.0),
    };
    solver.offer(&[offer(0, 50.0), offer(1, 214.0)]).unwrap();
    assert_eq!(vacated(&mut *solver, 8)[..2], [vec![1], vec![]]);
    let offers = [offer(1, 216.0), offer(2, 59.0), offer(3, 39.0)];
    solver.offer(&offers).unwrap();
    assert_eq!(vacated(&mut *solver, 8)[..2], [vec![2], vec![]]);
    let places = (0..4).map(|slot| Some(solver.find(slot).unwrap()?.position[0]));
    let places: Vec<_> = places.collect();
    assert_eq!(places, [Some(50.0), Some(216.0), None, Some(39.0)]);
}

/// Thousands leave in a few ticks, from every part of the solvers' sorted lists.
fn a_crowd_drains_with_no_ball_lost_or_told_twice(on: On) {
    let mut sketch = Sketch::new([300.0; 2], laws(0.0, 0.9));
    sketch.write("[[drain]]\nrect = [140, 0, 160, 300]");
    sketch.bodies = Setup::gas(80, 0.23, 1.0).bodies;
    let mut solver = sketch.start(on);
    let mut slots = vacated(&mut *solver, 25).concat();
    assert!(slots.len() > 400, "{} have left", slots.len());
    let mut note = |slot, body: crate::ball::Body| {
        assert!(!(140.0..160.0).contains(&body.position[0]), "{body:?}");
        slots.push(slot);
    };
    solver.visit(&mut note).unwrap();
    slots.sort_unstable();
    assert!(slots.into_iter().eq(0..6400));
}

on_both_solvers!(
    a_drain_takes_a_ball_in_the_tick_that_its_centre_enters,
    an_offer_enters_only_where_there_is_room,
    a_crowd_drains_with_no_ball_lost_or_told_twice,
);
