//! Heavy balls on light ones, and deep piles: the contacts that bear the most.

use rand::prelude::*;
use rand_pcg::Pcg64;

use super::measures::*;
use super::setups::*;
use crate::ball::Body;
use crate::solver::Laws;

/// Of the light balls, in px.
const RADIUS: f64 = 20.0;
const FLOOR: f64 = 400.0;
/// In px/tick².
const GRAVITY: f64 = 0.25;

/// Makes a scene of balls of mass 1 and, last, one that is this many times as heavy.
type Arrangement = fn(f64) -> Setup;

/// A still ball whose centre is `rise` above those of the light balls on the floor.
fn placed(x: f64, rise: f64, radius: f64, mass: f64) -> Body {
    weighing(mass, ball([x, FLOOR - RADIUS - rise], [0.0; 2], radius))
}

fn light(x: f64, rise: f64) -> Body {
    placed(x, rise, RADIUS, 1.0)
}

/// How much higher one centre is than another, when they are that far apart and that far aside.
fn rise(apart: f64, aside: f64) -> f64 {
    (apart * apart - aside * aside).sqrt()
}

/// On top of `lights` others, in a chute one ball wide.
fn column(lights: u32, ratio: f64) -> Setup {
    let level = |row: u32| 2.0 * RADIUS * f64::from(row);
    let below = (0..lights).map(|row| light(RADIUS, level(row)));
    let top = placed(RADIUS, level(lights), RADIUS, ratio);
    Setup::new(below.chain([top]), [2.0 * RADIUS, FLOOR])
}

fn chute(ratio: f64) -> Setup {
    column(1, ratio)
}

fn stack(ratio: f64) -> Setup {
    column(4, ratio)
}

/// In the hollow between two balls, which the walls keep from parting.
fn wedge(ratio: f64) -> Setup {
    let top = placed(40.0, rise(40.0, 20.0), RADIUS, ratio);
    Setup::new([light(20.0, 0.0), light(60.0, 0.0), top], [80.0, FLOOR])
}

/// Between one wall and a ball in the opposite corner.
fn leaning(ratio: f64) -> Setup {
    let top = placed(50.0, rise(40.0, 30.0), RADIUS, ratio);
    Setup::new([light(20.0, 0.0), top], [70.0, FLOOR])
}

/// On two balls that lie on three. The top ball is twice their size, so it presses each of the two
/// down between its supports. One of their own size would push them over the outer ones.
fn pyramid(ratio: f64) -> Setup {
    let second = rise(40.0, 20.0);
    let rows = [20.0, 60.0, 100.0].map(|x| light(x, 0.0)).into_iter();
    let rows = rows.chain([40.0, 80.0].map(|x| light(x, second)));
    let top = placed(60.0, second + rise(60.0, 20.0), 2.0 * RADIUS, ratio);
    Setup::new(rows.chain([top]), [120.0, FLOOR])
}

/// Over a loose crowd of light balls, which it falls through.
fn crowd(ratio: f64) -> Setup {
    let text = "world = [240, 400]\n\
                [[crowd]]\ncount = 30\nradius = [10, 20]\nmass = 1\nspeed = 2";
    Setup::of(&written(text)).with(placed(113.0, 320.0, 2.0 * RADIUS, ratio))
}

/// Raises the heavy ball, so that it falls 140 px onto its seat.
fn dropped(mut setup: Setup) -> Setup {
    setup.bodies.last_mut().unwrap().position[1] -= 140.0;
    setup
}

fn upside_down(mut setup: Setup) -> Setup {
    for body in &mut setup.bodies {
        body.position[1] = FLOOR - body.position[1];
    }
    setup
}

#[track_caller]
fn assert_gains_no_energy(on: On, arrangement: Arrangement) {
    for (ratio, restitution) in [(30.0, 0.9), (1e3, 0.5), (1e5, 0.0), (1e5, 0.9)] {
        let setup = arrangement(ratio);
        let mut solver = setup.start(on, laws(GRAVITY, restitution));
        let start = total_energy(&solver.after(0), setup.world, GRAVITY);
        for tick in 1..=200 {
            let bodies = solver.after(1);
            assert_inside(&bodies, setup.world);
            let gain = total_energy(&bodies, setup.world, GRAVITY) / start - 1.0;
            assert!(
                gain <= MOST_ENERGY_GAINED,
                "at mass ratio {ratio} and restitution {restitution}, \
                 tick {tick} has gained a share {gain}"
            );
        }
    }
}

fn a_heavy_ball_on_a_stack_gains_no_energy(on: On) {
    assert_gains_no_energy(on, stack);
}

fn a_heavy_ball_in_a_wedge_gains_no_energy(on: On) {
    assert_gains_no_energy(on, wedge);
}

fn a_heavy_ball_dropped_down_a_chute_gains_no_energy(on: On) {
    assert_gains_no_energy(on, |ratio| dropped(chute(ratio)));
}

fn a_heavy_ball_dropped_on_a_stack_gains_no_energy(on: On) {
    assert_gains_no_energy(on, |ratio| dropped(stack(ratio)));
}

fn a_heavy_ball_dropped_into_a_wedge_gains_no_energy(on: On) {
    assert_gains_no_energy(on, |ratio| dropped(wedge(ratio)));
}

fn a_heavy_ball_in_a_light_crowd_gains_no_energy(on: On) {
    assert_gains_no_energy(on, crowd);
}

/// A ball 1,000 times as heavy as those under it moves at most 1 px in 2,000 ticks.
#[track_caller]
fn assert_stays_seated(on: On, arrangement: Arrangement, laws: Laws) {
    let setup = arrangement(1000.0);
    let heavy = setup.bodies.len() - 1;
    let mut solver = setup.start(on, laws);
    for tick in 1..=2000 {
        let moved = distance(&solver.after(1)[heavy], &setup.bodies[heavy]);
        assert!(moved <= 1.0, "by tick {tick} it has moved {moved} px");
        assert_eq!(solver.warning(), None, "at tick {tick}");
    }
}

fn a_heavy_ball_stays_seated_in_a_chute(on: On) {
    assert_stays_seated(on, chute, laws(GRAVITY, 0.8));
}

fn a_heavy_ball_stays_seated_on_a_stack(on: On) {
    assert_stays_seated(on, stack, laws(GRAVITY, 0.0));
}

fn a_heavy_ball_stays_seated_against_a_wall(on: On) {
    assert_stays_seated(on, leaning, laws(GRAVITY, 0.5));
}

fn a_heavy_ball_stays_seated_on_a_pyramid(on: On) {
    assert_stays_seated(on, pyramid, laws(GRAVITY, 0.0));
}

fn a_heavy_ball_stays_seated_under_negative_gravity(on: On) {
    assert_stays_seated(on, |ratio| upside_down(wedge(ratio)), laws(-GRAVITY, 0.5));
}

fn a_still_heavier_ball_is_held_or_warned_of(on: On) {
    for (ratio, arrangement) in [
        (1e4, stack as Arrangement),
        (1e5, wedge),
        (1e7, chute),
        (1e7, pyramid),
    ] {
        let setup = arrangement(ratio);
        let heavy = setup.bodies.len() - 1;
        let mut solver = setup.start(on, laws(GRAVITY, 0.0));
        let (mut moved, mut has_warned) = (0f64, false);
        // One second.
        for _ in 0..60 {
            let bodies = solver.after(1);
            assert_inside(&bodies, setup.world);
            moved = moved.max(distance(&bodies[heavy], &setup.bodies[heavy]));
            has_warned |= warns(&*solver, TOO_HEAVY);
        }
        assert!(
            moved <= 1.0 || has_warned,
            "at mass ratio {ratio} it moved {moved} px, and the warning is {:?}",
            solver.warning()
        );
    }
}

fn a_load_too_heavy_to_hold_gives_a_warning_before_it_lands(on: On) {
    let mut setup = Setup::gas(20, 0.5, 0.0);
    let mut solver = setup.start(on, laws(WEIGHT, 0.0));
    solver.after(1);
    assert_eq!(solver.warning(), None);

    setup.bodies[0].mass = 1e7;
    let mut solver = setup.start(on, laws(WEIGHT, 0.0));
    solver.after(1);
    assert_warns(&*solver, TOO_HEAVY);
}

fn a_pile_of_mixed_sizes_bears_a_large_ball(on: On) {
    let mut setup = Setup::gas(40, 0.5, 0.1);
    for (id, body) in setup.bodies.iter_mut().enumerate() {
        body.position[1] += 30.0;
        *body = ball(body.position, body.velocity, [1.0, 0.8, 0.5][id % 3]);
    }
    setup.world[1] += 30.0;
    let setup = setup.with(ball([50.0, 15.0], [0.0; 2], 12.0));
    let after = setup.start(on, laws(WEIGHT, 0.2)).after(2500);
    assert_inside(&after, setup.world);
    assert_below(rms_speed(&after), 1e-3);
    assert_below(worst_strain(&after), 0.05);
}

/// Heavy balls slide along a floor that is nearly full, and knock light ones against each other.
/// With no friction the row may rock for a long time, but nothing may feed that.
fn a_row_of_mixed_masses_regains_no_energy(on: On) {
    for seed in 0..3 {
        let mut random = Pcg64::seed_from_u64(seed);
        let (mut bodies, mut width) = (Vec::new(), 0.0);
        for _ in 0..24 {
            let radius = RADIUS * random.random_range(0.8..1.2);
            let body = ball([width + radius, FLOOR - radius], [0.0; 2], radius);
            let velocity = [random.random_range(-1.0..1.0), 0.0];
            let mass = 400f64.powf(random.random());
            bodies.push(weighing(mass, Body { velocity, ..body }));
            width += 2.0 * radius + 0.05;
        }
        let riders = (1..4).map(|place| light(width * f64::from(place) / 4.0, 2.5 * RADIUS));
        let setup = Setup::new(bodies.into_iter().chain(riders), [width, FLOOR]);
        let mut solver = setup.start(on, laws(2.0 * GRAVITY, 0.5));
        solver.after(500);
        let mut next_energy = || total_energy(&solver.after(1), setup.world, 2.0 * GRAVITY);
        let mut least = f64::INFINITY;
        let regained = greatest((0..30).map(|_| {
            // During a blow, energy is held in the contacts, where it cannot be seen. A blow is
            // over within ten ticks, so the most seen in that time is what the row has.
            let energy = greatest((0..10).map(|_| next_energy()));
            least = least.min(energy);
            energy - least
        }));
        // Less than would lift the lightest ball by a pixel.
        assert_below(regained, 2.0 * GRAVITY);
    }
}

/// A light ball wedges two heavy ones apart, and one of those crosses a gap far sooner than its
/// first speed foretold. It arrives at about 0.02 px/tick.
fn a_ball_that_a_contact_speeds_up_still_meets_the_next(on: On) {
    let heavy = |x| placed(x, 0.0, RADIUS, 100.0);
    let creeping = Body {
        velocity: [0.001, 0.0],
        ..heavy(3.0 * RADIUS)
    };
    let wedge = light(2.0 * RADIUS, 3f64.sqrt() * RADIUS);
    let bodies = [heavy(RADIUS), creeping, heavy(5.0 * RADIUS + 0.2), wedge];
    let mut solver = Setup::new(bodies, [FLOOR; 2]).start(on, laws(GRAVITY, 0.5));
    let deepest = greatest((0..60).map(|_| {
        let bodies = solver.after(1);
        depth(&bodies[1], &bodies[2])
    }));
    assert_below(deepest, 0.05);
}

on_both_solvers!(
    a_row_of_mixed_masses_regains_no_energy,
    a_ball_that_a_contact_speeds_up_still_meets_the_next,
    a_heavy_ball_on_a_stack_gains_no_energy,
    a_heavy_ball_in_a_wedge_gains_no_energy,
    a_heavy_ball_dropped_down_a_chute_gains_no_energy,
    a_heavy_ball_dropped_on_a_stack_gains_no_energy,
    a_heavy_ball_dropped_into_a_wedge_gains_no_energy,
    a_heavy_ball_in_a_light_crowd_gains_no_energy,
    a_heavy_ball_stays_seated_in_a_chute,
    a_heavy_ball_stays_seated_on_a_stack,
    a_heavy_ball_stays_seated_against_a_wall,
    a_heavy_ball_stays_seated_on_a_pyramid,
    a_heavy_ball_stays_seated_under_negative_gravity,
    a_still_heavier_ball_is_held_or_warned_of,
    a_load_too_heavy_to_hold_gives_a_warning_before_it_lands,
    a_pile_of_mixed_sizes_bears_a_large_ball,
);
