//! Falling, bouncing and coming to rest.

use super::measures::*;
use super::setups::*;
use crate::ball::Body;
use crate::scene::Scene;

const SHAFT: [f64; 2] = [200.0, 1000.0];

/// The height at which all of the ball's energy would be potential.
fn head(body: &Body, gravity: f64) -> f64 {
    height(body, SHAFT, gravity) + speed(body).powi(2) / (2.0 * gravity)
}

fn an_elastic_ball_keeps_its_energy_for_ten_thousand_ticks(on: On) {
    for (gravity, radius, height, drift) in [
        (0.2, 15.0, 400.0, 0.0),
        (WEIGHT, 1.0, 50.0, 0.0),
        (2.0, 5.0, 900.0, 0.7),
        (0.5, 15.0, 20.0, 0.0),
    ] {
        let start = ball([100.0, SHAFT[1] - radius - height], [drift, 0.0], radius);
        let mut solver = Setup::new([start], SHAFT).start(on, laws(gravity, 1.0));
        for _ in 0..10_000 {
            let now = solver.after(1)[0];
            assert_near(head(&now, gravity), head(&start, gravity), 1e-3);
        }
    }
}

fn a_bounce_keeps_the_restitution_squared_of_the_height(on: On) {
    for restitution in [0.2, 0.5, 0.8, 0.95] {
        for gravity in [WEIGHT, 0.2, 1.0] {
            let start = ball([100.0, 585.0], [0.0; 2], 15.0);
            let mut solver = Setup::new([start], SHAFT).start(on, laws(gravity, restitution));
            let after = solver.after((2.0 * 400.0 / gravity).sqrt() as usize + 2);
            assert_near(
                head(&after[0], gravity),
                400.0 * restitution * restitution,
                1e-3,
            );
        }
    }
}

/// The bounces are a geometric series, which ends after (1 + e)/(1 − e) times the first fall.
fn a_bouncing_ball_stops_when_its_series_of_bounces_ends(on: On) {
    let start = ball([100.0, 585.0], [0.0; 2], 15.0);
    let mut solver = Setup::new([start], SHAFT).start(on, laws(0.2, 0.8));
    let end = (2.0 * 400.0 / 0.2f64).sqrt() * 9.0;
    let bounce = head(&solver.after((0.9 * end) as usize)[0], 0.2);
    assert!(bounce > 1.0, "it bounces only {bounce} px before its time");
    let after = solver.after((0.1 * end) as usize + 2);
    assert_below(speed(&after[0]), 1e-5);
    assert_near(after[0].position[1], 985.0, 1e-6);
}

/// Mellen, "Superball rebound projectiles" (1968): a ball dropped on top of one M times as heavy
/// leaves at (3M − 1)/(M + 1) times the speed of the fall.
fn a_light_ball_dropped_on_a_heavy_one_flies_up_to_nine_times_as_high(on: On) {
    for mass in [3.0, 10.0, 1000.0] {
        let stack = [
            weighing(mass, ball([100.0, 880.0], [0.0; 2], 20.0)),
            weighing(1.0, ball([100.0, 854.99], [0.0; 2], 5.0)),
        ];
        let after = Setup::new(stack, SHAFT).start(on, laws(0.1, 1.0)).after(46);
        let gain = (3.0 * mass - 1.0) / (mass + 1.0);
        assert_near(head(&after[1], 0.1) - 40.0, 100.0 * gain * gain, 2e-3);
    }
}

#[track_caller]
fn assert_firm_and_still(bodies: &[Body]) {
    assert_below(diameters_a_second(bodies), 0.005);
    assert_below(worst_overlap(bodies), 0.05);
    // A solver that leaves no overlap at all has no mean to judge.
    let overlaps = overlaps(bodies);
    if !overlaps.is_empty() {
        assert_below(mean(overlaps), 0.01);
    }
}

fn bouncy_balls_bounce_and_then_rest_calmly(on: On) {
    let mut setup = Setup::gas(45, 0.4, 0.0);
    setup.bodies.truncate(2000);
    let mut solver = setup.start(on, laws(WEIGHT, 0.8));
    let rising = |bodies: Vec<Body>| {
        bodies
            .iter()
            .filter(|body| body.velocity[1] < -0.05)
            .count()
    };
    let most = (0..250).map(|_| rising(solver.after(1))).max().unwrap();
    assert!(most > 200, "only {most} balls rise at once");
    assert_firm_and_still(&solver.after(5750));
}

fn the_built_in_pile_ends_firm_and_still(on: On) {
    let scene = standard("pile", 2500);
    let mut solver = start(on, &scene);
    let after = solver.after(1200);
    assert_inside(&after, scene.world);
    assert_firm_and_still(&after);
    assert_eq!(solver.warning(), None);
}

fn the_built_in_pile_ends_firm_and_still_with_friction(on: On) {
    let mut scene = standard("pile", 1600);
    scene.laws.friction = 0.5;
    let mut solver = start(on, &scene);
    assert_firm_and_still(&solver.after(1200));
    assert_eq!(solver.warning(), None);
}

/// Impacts between the balls are elastic, so a solver that waited for those to end would collapse.
fn an_elastic_crowd_that_loses_energy_in_any_other_way_becomes_a_firm_pile(on: On) {
    let floor = "[[obstacle]]\npoints = [[0, 55], [30, 58], [60, 55]]\nrestitution = 0.2";
    for (law, obstacle) in [("friction = 0.5", ""), ("damping = 0.98", ""), ("", floor)] {
        let scene = written(&format!(
            "world = [60, 60]\ngravity = 0.05\n{law}\n{obstacle}\n\
             [[crowd]]\ncount = 130\nradius = [1.5, 2]\nregion = [0, 0, 1, 0.85]"
        ));
        assert_settles(on, &scene, 900);
    }
}

/// With no friction, a few balls may slide on in the hollows of a small pile for long, so the five
/// fastest are not judged.
#[track_caller]
fn assert_settles(on: On, scene: &Scene, ticks: usize) {
    let mut solver = start(on, scene);
    let mut bodies = solver.after(ticks);
    assert_eq!(bodies.len(), scene.count());
    assert_inside(&bodies, scene.world);
    assert_below(worst_overlap(&bodies), 0.1);
    bodies.sort_by(|a, b| speed(b).total_cmp(&speed(a)));
    assert_below(diameters_a_second(&bodies[5..]), 0.02);
    assert_eq!(solver.warning(), None);
}

fn bouncy_balls_of_many_sizes_settle(on: On) {
    let text = "world = [200, 200]\ngravity = 0.2\nrestitution = 0.8\n\
                [[crowd]]\ncount = 200\nradius = [2, 8]\nspeed = 1.5";
    assert_settles(on, &written(text), 600);
}

fn a_pile_rests_on_the_ceiling_under_negative_gravity(on: On) {
    let text = "world = [100, 200]\ngravity = -0.3\nrestitution = 0.3\n\
                [[crowd]]\ncount = 100\nradius = 4";
    assert_settles(on, &written(text), 400);
}

fn a_dense_elastic_crowd_under_gravity_keeps_its_energy(on: On) {
    for (across, cover, speed) in [
        (4, 0.7, 0.5),
        (10, 0.7, 0.5),
        (10, 0.5, 0.1),
        (30, 0.5, 0.5),
    ] {
        let setup = Setup::gas(across, cover, speed);
        let energy = |bodies: &[Body]| total_energy(bodies, setup.world, WEIGHT);
        let after = setup.start(on, laws(WEIGHT, 1.0)).after(600);
        assert_near(energy(&after), energy(&setup.bodies), 0.01);
    }
}

fn elastic_balls_keep_their_energy_under_any_gravity(on: On) {
    for (count, cover, gravity) in [
        (2, 0.05, 0.5),
        (5, 0.35, 4.0),
        (30, 0.15, -0.25),
        (100, 0.35, 0.05),
        (100, 0.25, 1.0),
    ] {
        let scene = written(&format!(
            "world = 'auto'\ngravity = {gravity}\n\
             [[crowd]]\ncount = {count}\nradius = [14, 20]\ncover = {cover}\nspeed = 2"
        ));
        let mut solver = start(on, &scene);
        let mut energy_after = |ticks| total_energy(&solver.after(ticks), scene.world, gravity);
        let start = energy_after(0);
        let drift = greatest((0..400).map(|_| (energy_after(10) / start - 1.0).abs()));
        assert!(
            drift <= MOST_ELASTIC_DRIFT,
            "{count} balls under gravity {gravity} drift by a share {drift}"
        );
    }
}

/// It is near both walls of each axis at once, and always leaving one of them.
fn a_ball_in_a_box_that_barely_holds_it_comes_to_rest(on: On) {
    for gravity in [0.2, -0.2] {
        let setup = Setup::new([ball([10.2; 2], [1.5, 1.0], 10.0)], [20.4; 2]);
        let after = setup.start(on, laws(gravity, 0.6)).after(300);
        assert_below(top_speed(&after), RESTING_SPEED);
    }
}

on_both_solvers!(
    a_ball_in_a_box_that_barely_holds_it_comes_to_rest,
    an_elastic_ball_keeps_its_energy_for_ten_thousand_ticks,
    a_bounce_keeps_the_restitution_squared_of_the_height,
    a_bouncing_ball_stops_when_its_series_of_bounces_ends,
    a_light_ball_dropped_on_a_heavy_one_flies_up_to_nine_times_as_high,
    bouncy_balls_bounce_and_then_rest_calmly,
    the_built_in_pile_ends_firm_and_still,
    the_built_in_pile_ends_firm_and_still_with_friction,
    an_elastic_crowd_that_loses_energy_in_any_other_way_becomes_a_firm_pile,
    bouncy_balls_of_many_sizes_settle,
    a_pile_rests_on_the_ceiling_under_negative_gravity,
    a_dense_elastic_crowd_under_gravity_keeps_its_energy,
    elastic_balls_keep_their_energy_under_any_gravity,
);
