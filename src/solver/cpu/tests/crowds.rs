//! The short cuts that only a scene of thousands takes.

use std::collections::BTreeSet;

use super::*;
use crate::ball::Body;
use crate::solver::Solver;
use crate::solver::cpu::grid::{Finds, Search, Sweep};
use crate::solver::cpu::lanes::vectorised;
use crate::solver::cpu::plan::Plan;
use crate::solver::cpu::survey::Survey;
use crate::solver::tag::{LOADED, SUPPORTED};

#[test]
fn small_balls_that_do_not_set_the_pace_stay_out_of_large_ones() {
    let crowd = "[[crowd]]\ncount = 5000\nradius = [1, 100]\ncover = 0.3\nspeed = 12";
    let setup = Setup::of(&written(&format!("world = 'auto'\n{crowd}")));
    let mut solver = setup.on_cpu(ELASTIC);
    for _ in 0..20 {
        let after = solver.after(20);
        assert_mostly_apart(&after);
        assert_near(kinetic_energy(&after), kinetic_energy(&setup.bodies), 1e-4);
    }
}

#[test]
fn a_large_ball_strikes_all_that_is_in_its_way() {
    let plough = Body {
        mass: 1e12,
        ..ball([70.0, 200.0], [12.0, 5.0], 60.0)
    };
    let mut setup = Setup::gas(60, 0.05, 0.0).with(plough);
    let count = setup.bodies.len() - 1;
    // Of specks this small, about one in 300 that are struck goes on to meet another.
    setup.bodies[..count]
        .iter_mut()
        .for_each(|it| it.radius = 5e-4);
    let after = setup.on_cpu(ELASTIC).after(6);
    let (speed, ahead) = (13.0, velocity(&plough).normalize());
    let (mut struck, mut wrong) = (0, Vec::new());
    for (before, speck) in setup.bodies[..count].iter().zip(&after) {
        assert_below(depth(speck, &after[count]), 0.01);
        let offset = position(before) - position(&plough);
        let cosine = (1.0 - (offset.perp_dot(ahead) / 60.0).powi(2)).sqrt();
        if (0.0..6.0 * speed).contains(&(offset.dot(ahead) - 60.0 * cosine)) {
            struck += 1;
            // A ball at rest leaves a far heavier one at twice the speed of their approach.
            let speeds = [velocity(speck).length(), 2.0 * speed * cosine];
            wrong.extend(((speeds[0] - speeds[1]).abs() > 0.02).then_some(speeds));
        }
    }
    assert!(struck > 100 && wrong.len() <= 3, "{wrong:?} of {struck}");
}

/// Takes a step as far as its impacts. Returns how many pairs then need one, all of them suspects.
fn check_suspects(mut solver: CpuSolver) -> usize {
    let (balls, grid, resting) = (&mut solver.balls, &mut solver.grid, &mut solver.resting);
    let scenery = (solver.world, &*solver.scenery);
    let plan = Plan::new(balls, &solver.census, solver.laws, scenery, 1);
    let step = &plan.unwrap().step;
    resting.remember(balls);
    grid.sort(balls, step, Survey::of(balls, step), |_, _| {});
    resting.list(balls, grid, step, false);
    resting.advance(balls, step, 1.0, false);
    let suspects = resting.suspects(balls, step);

    let mut impacts = 0;
    for (strip, region) in grid.strips().enumerate() {
        let (cells, paths) = (grid.cells(&region), balls.paths(region.balls));
        let (mut finds, sweep) = (Finds::default(), Sweep::behind(step));
        vectorised!(simd => Search { simd, cells, paths, sweep, is_sketched: false }.bulk_pairs(&mut finds));
        let (pairs, deflected) = (&suspects(strip).pairs, &suspects(strip).deflected);
        let pairs = BTreeSet::from_iter(pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]));
        for pair in finds.pairs {
            let [a, b] = pair.map(|ball| balls.body(paths.first + ball as usize));
            let [tag_a, tag_b] = pair.map(|ball| balls.tag[paths.first + ball as usize]);
            let relative = velocity(&b) - velocity(&a);
            let at_end = position(&b) - position(&a);
            // They overlap at the end and still close, so they met faster than this.
            let approach = -at_end.dot(relative) / at_end.length();
            let is_free = (tag_a | tag_b) & (LOADED | SUPPORTED) == 0 && step.restitution > 0.0;
            let rest_speed = if is_free { 1e-3 } else { 0.06 / step.duration };
            if at_end.length() < 0.999 * (a.radius + b.radius) && approach > rest_speed.into() {
                assert!(pairs.contains(&pair) || pair.iter().any(|ball| deflected.contains(ball)));
                impacts += 1;
            }
        }
    }
    impacts
}

#[test]
fn every_impact_after_the_contacts_have_pushed_is_among_the_suspects() {
    for laws in [laws(WEIGHT, 0.8), laws(WEIGHT, 0.0), laws(0.0, 0.0)] {
        let mut solver = Setup::gas(92, 0.5, 0.5).on_cpu(laws);
        let mut impacts = 0;
        for _ in 0..30 {
            solver.after(5);
            impacts += check_suspects(solver.clone());
        }
        assert!(impacts > 300, "{impacts}");
    }
}

#[test]
fn a_visit_to_a_rectangle_meets_the_balls_inside_it() {
    let mut solver = Setup::gas(30, 0.3, 0.24).on_cpu(ELASTIC);
    let bodies = solver.after(3);
    let is_inside = |[x, y]: [f64; 2]| (10.0..=30.0).contains(&x) && (50.0..=90.0).contains(&y);
    let expected = BTreeSet::from_iter((0..900).filter(|&id| is_inside(bodies[id].position)));
    let mut found = BTreeSet::new();
    let mut note = |id, body| assert!(body == bodies[id] && found.insert(id));
    (solver.visit_within([[10.0, 50.0], [30.0, 90.0]], &mut note)).unwrap();
    assert!(found == expected && found.len() > 50);
}
