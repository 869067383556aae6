//! The totals, the pressure, the watched ball's impacts and heating, on the real solvers.

use super::*;
use crate::ball::Moving;
use crate::device::testing::for_tests;
use crate::solver::Impact;

fn open(text: &str, backend: &Backend) -> Simulation {
    let mut simulation = Simulation::new(Scene::parse(text, "test").unwrap(), backend).unwrap();
    simulation.weigh_walls(true).unwrap();
    simulation
}

fn totals_after(simulation: &mut Simulation, ticks: u64) -> Totals {
    run(simulation, ticks);
    simulation.take_totals(drop).unwrap()
}

fn wall_impulse(simulation: &mut Simulation, ticks: u64) -> f64 {
    let pressure = totals_after(simulation, ticks).pressure.unwrap();
    let [width, height] = simulation.world();
    pressure.mean * pressure.ticks as f64 * 2.0 * (width + height)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, share: f64) {
    let is_near = (found - expected).abs() <= share * expected.abs();
    assert!(is_near, "{found} is not {expected}");
}

/// It meets the right wall in tick 5 and the floor in tick 10, and nothing else by tick 12.
fn bouncer(keys: &str, mass: f64) -> String {
    format!(
        "world = [200, 100]\nrestitution = 0.5\n{keys}
        [[ball]]\nposition = [172, 61]\nvelocity = [4, 3]\nradius = 10\nmass = {mass:?}"
    )
}

fn a_bounce_gives_the_wall_the_change_of_momentum(backend: &Backend) {
    for mass in [1e-6, 3.0, 1e12] {
        let mut simulation = open(&bouncer("", mass), backend);
        assert_eq!(wall_impulse(&mut simulation, 4), 0.0);
        assert_near(wall_impulse(&mut simulation, 4), mass * 1.5 * 4.0, 1e-6);
        assert_near(wall_impulse(&mut simulation, 4), mass * 1.5 * 3.0, 1e-6);
    }
    // Friction is along the wall, and an obstacle is no wall of the world.
    let mut rough = open(&bouncer("friction = 0.5", 3.0), backend);
    assert_near(wall_impulse(&mut rough, 6), 3.0 * 1.5 * 4.0, 1e-5);
    let shield = "[[obstacle]]\npoints = [[190, 0], [190, 100]]";
    let mut shielded = open(&bouncer(shield, 3.0), backend);
    assert_eq!(wall_impulse(&mut shielded, 6), 0.0);
    assert_near(shielded.bodies().unwrap()[0].velocity[0], -2.0, 1e-5);
}

#[test]
fn classic_walls_take_bounces_and_weight() {
    let mut simulation = open(&bouncer("rules = 'classic'", 3.0), &Backend::Cpu);
    assert_near(wall_impulse(&mut simulation, 12), 3.0 * 1.5 * 7.0, 1e-12);
    let mut lying = open(&stack("rules = 'classic'", 1), &Backend::Cpu);
    assert_near(wall_impulse(&mut lying, 100), 100.0 * 2.0 * 0.2, 1e-12);
}

/// Balls of mass 2 on top of each other, clear of the side walls.
fn stack(keys: &str, count: usize) -> String {
    let ball = |row| {
        let y = 190 - 20 * row;
        format!("\n[[ball]]\nposition = [50, {y}]\nradius = 10\nmass = 2")
    };
    let balls: String = (0..count).map(ball).collect();
    format!("world = [100, 200]\ngravity = 0.2\nrestitution = 0\n{keys}{balls}")
}

fn the_floor_bears_the_weight_of_a_pile(backend: &Backend) {
    for keys in ["", "friction = 0.5"] {
        let mut simulation = open(&stack(keys, 5), backend);
        totals_after(&mut simulation, 40);
        // What is left of the settling is a speed of under 0.004 px/tick.
        assert_near(wall_impulse(&mut simulation, 20), 20.0 * 10.0 * 0.2, 1e-3);
    }
}

/// Newton's second law: the floor has given what gravity has, less the momentum that is left.
fn the_floor_accounts_for_a_ball_that_bounces_to_rest(backend: &Backend) {
    for keys in ["", "friction = 0.5"] {
        let text = format!(
            "world = [100, 100]\ngravity = 0.5\nrestitution = 0.5\n{keys}
            [[ball]]\nposition = [50, 70]\nradius = 10\nmass = 2"
        );
        let mut simulation = open(&text, backend);
        let impulse = wall_impulse(&mut simulation, 40);
        let left = totals_after(&mut simulation, 0).momentum[1];
        assert_near(impulse + left, 40.0 * 2.0 * 0.5, 1e-4);
    }
}

const RAIN: &str = "world = [120, 60]\ngravity = 0.05\nrestitution = 0.5
[[crowd]]\ncount = 300\nradius = [1, 2]\nspeed = 1\n";

fn weighing_changes_no_motion_and_repeats_in_a_fork(backend: &Backend) {
    let (mut weighed, mut plain) = (open(RAIN, backend), open(RAIN, backend));
    plain.weigh_walls(false).unwrap();
    run(&mut weighed, 10);
    let mut fork = weighed.fork().unwrap();
    let totals = totals_after(&mut weighed, 20);
    assert_eq!(totals.pressure.unwrap().ticks, 30);
    assert_eq!(totals_after(&mut fork, 20), totals);
    assert_eq!(totals_after(&mut plain, 30).pressure, None);
    assert_eq!(plain.bodies().unwrap(), weighed.bodies().unwrap());
}

#[test]
fn the_pressure_is_the_same_on_any_number_of_threads() {
    // Enough balls for several strips, which land on the floor and on each other.
    let text = "world = [400, 200]\ngravity = 0.02\nrestitution = 0.5
        [[crowd]]\ncount = 12_000\nradius = [0.8, 1]\nspeed = 0.3";
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        (pool.build().unwrap()).install(|| totals_after(&mut open(text, &Backend::Cpu), 15))
    });
    assert!(one.pressure.unwrap().mean > 0.0);
    assert_eq!(one, three);
}

fn the_running_sums_outlive_the_solver(backend: &Backend) {
    let drained = "[[drain]]\nrect = [0, 0, 20, 100]
        [[ball]]\nposition = [25, 50]\nvelocity = [-2, 0]\nradius = 2";
    let mut simulation = open(&bouncer(drained, 3.0), backend);
    run(&mut simulation, 6);
    simulation.set_backend(&Backend::Cpu).unwrap();
    assert_near(wall_impulse(&mut simulation, 6), 3.0 * 1.5 * 7.0, 1e-5);
    let totals = totals_after(&mut simulation, 0);
    assert_eq!((totals.balls, totals.drained), (1, 1));
}

#[test]
fn a_refused_offer_is_not_a_drained_ball() {
    let blocked = "world = [100, 100]\n[[ball]]\nposition = [50, 50]
        [[source]]\nposition = [50, 50]\nvelocity = [1, 0]\nrate = 1\nradius = 2";
    let totals = totals_after(&mut open(blocked, &Backend::Cpu), 10);
    assert_eq!((totals.balls, totals.drained), (1, 0));
}

#[test]
fn a_gauge_takes_the_temperature_about_its_own_centre_of_mass() {
    let text = "world = [200, 100]
        [[gauge]]\nrect = [0, 0, 100, 100]\n[[gauge]]\nrect = [100, 0, 200, 100]
        [[gauge]]\nrect = [0, 0, 10, 10]
        [[ball]]\nposition = [30, 50]\nvelocity = [9, 0]\nradius = 5\nmass = 1
        [[ball]]\nposition = [60, 50]\nvelocity = [5, 0]\nradius = 5\nmass = 3
        [[ball]]\nposition = [100, 50]\nvelocity = [0.3, 0.7]\nradius = 5\nmass = 7";
    let mut simulation = open(text, &Backend::Cpu);
    // The first two drift at 6, so they have ½·1·3² + ½·3·1² between them.
    let expected = [(2, 3.0), (1, 0.0), (0, 0.0)];
    let readings = totals_after(&mut simulation, 0).gauges.into_iter();
    assert!(readings.map(|it| (it.count, it.temperature)).eq(expected));
    let dials = frame(&mut simulation).gauges.into_iter();
    assert!(dials.map(|it| (it.count, it.heat)).eq(expected));
}

fn first_impact(text: &str, backend: &Backend, watched: usize) -> Impact {
    let mut simulation = open(text, backend);
    simulation.watch(Some(watched));
    let mut impacts = (0..20).filter_map(|_| {
        simulation.step().unwrap();
        simulation.solver().impact()
    });
    impacts.next().unwrap()
}

fn an_impact_is_told_at_its_moment(backend: &Backend) {
    // They meet at 0.5 ticks, when both fall at 0.25. Damping comes at the end of the tick.
    let text = "world = [200, 200]\ngravity = 0.5\ndamping = 0.5
        [[ball]]\nposition = [50, 50]\nvelocity = [4, 0]\nradius = 10\nmass = 1
        [[ball]]\nposition = [72, 50]\nradius = 10\nmass = 3";
    let Impact { balls, of } = first_impact(text, backend, 1);
    assert_eq!((balls.map(|ball| ball.id), of), ([1, 0], 1));
    for (ball, (mass, before, after)) in balls.into_iter().zip([(3, 0, 2), (1, 4, -2)]) {
        assert_eq!(ball.before.mass, f64::from(mass));
        for (found, vx) in [(ball.before, before), (ball.after, after)] {
            let error = (found.velocity[0] - f64::from(vx)).hypot(found.velocity[1] - 0.25);
            assert!(error < 1e-4, "{ball:?}");
        }
    }
}

fn the_last_of_several_impacts_adds_up(backend: &Backend) {
    let text = "world = [200, 100]
        [[ball]]\nposition = [50, 50]\nvelocity = [8, 0]\nradius = 10\nmass = 2
        [[ball]]\nposition = [71, 50]\nradius = 10\nmass = 2
        [[ball]]\nposition = [88, 62]\nradius = 10\nmass = 1";
    let Impact { balls, of } = first_impact(text, backend, 1);
    assert_eq!((balls.map(|ball| ball.id), of), ([1, 2], 2));
    let sum = |of: fn(Moving) -> f64| balls.iter().map(|ball| of(ball.after)).sum::<f64>();
    assert_near(balls[0].before.kinetic(), 64.0, 1e-5);
    assert_near(sum(Moving::kinetic), 64.0, 1e-5);
    assert_near(sum(|ball| ball.momentum()[0]), 16.0, 1e-5);
    assert!(balls[1].after.velocity[1] > 1.0 && sum(|ball| ball.momentum()[1]).abs() < 1e-4);
}

fn a_rough_impact_tells_the_spins(backend: &Backend) {
    let text = "world = [200, 100]\nfriction = 1
        [[ball]]\nposition = [50, 50]\nvelocity = [4, 0]\nradius = 10\nspin = 9
        [[ball]]\nposition = [72, 50]\nradius = 10";
    // Friction stops the slip, which takes a third of it from each rim.
    let [a, b] = first_impact(text, backend, 0).balls;
    assert_eq!([a.before.spin, b.before.spin], [9.0, 0.0]);
    assert_near(a.after.spin, 6.0, 1e-5);
    assert_near(b.after.spin, -3.0, 1e-5);
}

fn heating_scales_the_temperature_and_keeps_the_momentum(backend: &Backend) {
    let drifting = "[[ball]]\nposition = [60, 10]\nvelocity = [2, 1]\nradius = 2\nmass = 500";
    let mut simulation = open(&format!("{RAIN}{drifting}"), backend);
    let before = totals_after(&mut simulation, 2);
    for (factor, expected) in [(4.0, 4.0), (0.125, 0.5)] {
        simulation.heat(factor).unwrap();
        let after = totals_after(&mut simulation, 0);
        assert_near(after.temperature, expected * before.temperature, 1e-5);
        (0..2).for_each(|axis| assert_near(after.momentum[axis], before.momentum[axis], 1e-5));
    }
    let bodies = simulation.bodies().unwrap();
    for (factor, reason) in [
        (1e9, "speed limit"),
        (1e-9, "too slow"),
        (0.0, "above zero"),
        (f64::NAN, "above zero"),
    ] {
        let error = simulation.heat(factor).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(simulation.bodies().unwrap(), bodies);
}

on_both_solvers!(
    a_bounce_gives_the_wall_the_change_of_momentum,
    the_floor_bears_the_weight_of_a_pile,
    the_floor_accounts_for_a_ball_that_bounces_to_rest,
    weighing_changes_no_motion_and_repeats_in_a_fork,
    the_running_sums_outlive_the_solver,
    an_impact_is_told_at_its_moment,
    the_last_of_several_impacts_adds_up,
    a_rough_impact_tells_the_spins,
    heating_scales_the_temperature_and_keeps_the_momentum
);
