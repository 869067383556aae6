//! Falling, bouncing and coming to rest.

use super::*;

const SHAFT: [f64; 2] = [200.0, 1000.0];

/// The height at which the ball would stop rising.
fn head(body: &Body, gravity: f64) -> f64 {
    SHAFT[1] - body.radius - body.position[1] + speed(body).powi(2) / (2.0 * gravity)
}

#[test]
fn an_elastic_ball_keeps_its_energy_for_ten_thousand_ticks() {
    for (gravity, radius, height) in [
        (0.2, 15.0, 400.0),
        (WEIGHT, 1.0, 50.0),
        (2.0, 5.0, 900.0),
        (0.5, 15.0, 20.0),
    ] {
        let start = ball([100.0, SHAFT[1] - radius - height], [0.0; 2], radius);
        let mut solver = Setup::new([start], SHAFT).start(laws(gravity, 1.0));
        for _ in 0..10_000 {
            assert_near(head(&solver.after(1)[0], gravity), height, 1e-3);
        }
    }
}

#[test]
fn a_bounce_keeps_the_restitution_squared_of_the_height() {
    for restitution in [0.2, 0.5, 0.8, 0.95] {
        for gravity in [WEIGHT, 0.2, 1.0] {
            let start = ball([100.0, 585.0], [0.0; 2], 15.0);
            let mut solver = Setup::new([start], SHAFT).start(laws(gravity, restitution));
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
#[test]
fn a_bouncing_ball_stops_when_its_series_of_bounces_ends() {
    let start = ball([100.0, 585.0], [0.0; 2], 15.0);
    let mut solver = Setup::new([start], SHAFT).start(laws(0.2, 0.8));
    let end = (2.0 * 400.0 / 0.2f64).sqrt() * 9.0;
    assert!(head(&solver.after((0.9 * end) as usize)[0], 0.2) > 1.0);
    let after = solver.after((0.1 * end) as usize + 2);
    assert!(speed(&after[0]) < 1e-5);
    assert_near(after[0].position[1], 985.0, 1e-6);
}

/// Mellen, "Superball rebound projectiles" (1968): a ball dropped on top of one M times as heavy
/// leaves at (3M − 1)/(M + 1) times the speed of the fall.
#[test]
fn a_light_ball_dropped_on_a_heavy_one_flies_up_to_nine_times_as_high() {
    for mass in [3.0, 10.0, 1000.0] {
        let stack = [
            Body {
                mass,
                ..ball([100.0, 880.0], [0.0; 2], 20.0)
            },
            Body {
                mass: 1.0,
                ..ball([100.0, 854.99], [0.0; 2], 5.0)
            },
        ];
        let after = Setup::new(stack, SHAFT).start(laws(0.1, 1.0)).after(46);
        let gain = (3.0 * mass - 1.0) / (mass + 1.0);
        assert_near(head(&after[1], 0.1) - 40.0, 100.0 * gain * gain, 2e-3);
    }
}

#[test]
fn bouncy_balls_bounce_and_then_rest_calmly() {
    let mut setup = Setup::gas(45, 0.4, 0.0);
    setup.bodies.truncate(2000);
    let mut solver = setup.start(laws(WEIGHT, 0.8));
    let rising = |bodies: Vec<Body>| {
        bodies
            .iter()
            .filter(|body| body.velocity[1] < -0.05)
            .count()
    };
    assert!((0..10).map(|_| rising(solver.after(25))).max() > Some(200));
    let after = solver.after(5750);
    // 0.005 diameters a second.
    assert!(rms_speed(&after) < 0.01 / 60.0, "{}", rms_speed(&after));
    assert!(mean(overlaps(&after)) < 0.01 && worst_overlap(&after) < 0.05);
}

#[test]
fn a_pile_of_mixed_sizes_bears_a_large_ball() {
    let mut setup = Setup::gas(40, 0.5, 0.1);
    for (id, body) in setup.bodies.iter_mut().enumerate() {
        body.position[1] += 30.0;
        *body = ball(body.position, body.velocity, [1.0, 0.8, 0.5][id % 3]);
    }
    setup.world[1] += 30.0;
    let setup = setup.with(ball([50.0, 15.0], [0.0; 2], 12.0));
    let after = setup.start(laws(WEIGHT, 0.2)).after(2500);
    assert_inside(&after, setup.world);
    assert!(rms_speed(&after) < 1e-3, "{}", rms_speed(&after));
    assert!(worst_overlap(&after) < 0.05, "{}", worst_overlap(&after));
}

#[test]
fn a_load_past_what_the_solver_holds_gives_a_warning() {
    let mut setup = Setup::gas(20, 0.5, 0.0);
    for (mass, warns) in [(1.0, false), (1e7, true)] {
        setup.bodies[0].mass = mass;
        let mut solver = setup.start(laws(WEIGHT, 0.0));
        solver.tick();
        assert_eq!(solver.warning().is_some(), warns);
    }
}

/// Contacts may store a little in their overlaps, hence the margin.
#[test]
fn no_mix_of_sizes_masses_and_laws_gains_energy() {
    let mut random = Pcg64::seed_from_u64(3);
    for _ in 0..40 {
        let mut setup = Setup::gas(
            random.random_range(2..16),
            random.random_range(0.05..0.7),
            0.5,
        );
        let (smallest, heaviest) = (random.random_range(0.2..1.0), 100f64.powf(random.random()));
        for body in &mut setup.bodies {
            body.radius = random.random_range(smallest..1.0);
            body.mass = heaviest.powf(random.random());
        }
        let gravity = *[0.0, WEIGHT, -WEIGHT, 0.2].choose(&mut random).unwrap();
        let laws = laws(gravity, *[0.0, 0.5, 0.9, 1.0].choose(&mut random).unwrap());
        let ground = if gravity > 0.0 { setup.world[1] } else { 0.0 };
        let potential = |body: &Body| body.mass * gravity * (ground - body.position[1]);
        let energy = |bodies: &[Body]| temperature(bodies) + mean(bodies.iter().map(potential));
        let start = energy(&setup.bodies);
        let mut solver = setup.start(laws);
        let (mut least, mut rise) = (start, 0f64);
        for _ in 0..300 {
            let now = energy(&solver.after(1));
            least = least.min(now);
            rise = rise.max((now - least) / start);
        }
        assert!(rise < 0.02, "{laws:?}: {rise}");
        assert!(worst_overlap(&solver.after(0)) < 0.05, "{laws:?}");
    }
}

/// The slowest impacts rest even here, and each takes a little.
#[test]
fn a_dense_elastic_crowd_under_gravity_keeps_its_energy() {
    for (across, cover, speed) in [
        (4, 0.7, 0.5),
        (10, 0.7, 0.5),
        (10, 0.5, 0.1),
        (30, 0.5, 0.5),
    ] {
        let setup = Setup::gas(across, cover, speed);
        let potential = |body: &Body| WEIGHT * (setup.world[1] - body.position[1]);
        let energy = |bodies: &[Body]| temperature(bodies) + mean(bodies.iter().map(potential));
        let after = setup.start(laws(WEIGHT, 1.0)).after(600);
        assert_near(energy(&after), energy(&setup.bodies), 0.01);
    }
}
