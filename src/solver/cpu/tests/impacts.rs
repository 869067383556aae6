//! A few balls, whose collisions have exact answers.

use super::*;
use crate::solver::{Hit, Wall};

const ROOM: [f64; 2] = [1000.0; 2];

fn weighing(mass: f64, body: Body) -> Body {
    Body { mass, ..body }
}

/// `bodies` alone, then beside enough still balls to need the grid, and then to need strips.
fn in_every_size_of_scene(bodies: &[Body]) -> [Setup; 3] {
    [0, 100, 6000].map(|count| {
        let place = |id: usize| {
            [
                5.0 + 5.0 * (id % 190) as f64,
                995.0 - 5.0 * (id / 190) as f64,
            ]
        };
        let radius = bodies[0].radius.min(2.0);
        let crowd = (0..count).map(|id| ball(place(id), [0.0; 2], radius));
        Setup::new(
            bodies.iter().copied().chain(crowd).collect::<Vec<_>>(),
            ROOM,
        )
    })
}

#[test]
fn a_graze_passes_on_the_speed_along_the_line_of_centres() {
    let pair = [
        ball([100.0, 100.0], [3.0, 0.0], 15.0),
        ball([200.0, 129.0], [0.0; 2], 15.0),
    ];
    let sine: f64 = 29.0 / 30.0;
    for setup in in_every_size_of_scene(&pair) {
        let after = setup.start(ELASTIC).after(60);
        assert_near(speed(&after[0]), 3.0 * sine, 1e-4);
        assert_near(speed(&after[1]), 3.0 * (1.0 - sine * sine).sqrt(), 1e-4);
    }
}

#[test]
fn head_on_impacts_give_the_textbook_velocities_at_any_mass_ratio() {
    for ratio in [0.001, 0.1, 1.0, 3.0, 1000.0] {
        for restitution in [1.0, 0.8, 0.3, 0.0] {
            let (u, w) = (2.0, -0.5);
            let pair = [
                weighing(1.0, ball([480.0, 100.0], [u, 0.0], 2.0)),
                weighing(ratio, ball([503.3, 100.0], [w, 0.0], 2.0)),
            ];
            let centre = (u + ratio * w) / (1.0 + ratio);
            let expected = [u, w].map(|before| centre - restitution * (before - centre));
            for setup in in_every_size_of_scene(&pair) {
                let after = setup.start(laws(0.0, restitution)).after(15);
                for (body, expected) in after.iter().zip(expected) {
                    let error = (body.velocity[0] - expected).abs();
                    assert!(error < 1e-4, "{ratio} {restitution}: {body:?} {expected}");
                }
            }
        }
    }
}

#[test]
fn a_ball_at_twenty_diameters_a_tick_hits_from_any_distance() {
    for step in 0..60 {
        let distance = 2.01 + 1.37 * f64::from(step);
        let pair = [
            ball(
                [300.0 - 0.8 * distance, 300.0 - 0.6 * distance],
                [32.0, 24.0],
                1.0,
            ),
            ball([300.0; 2], [0.0; 2], 1.0),
        ];
        for setup in in_every_size_of_scene(&pair) {
            let after = setup.start(ELASTIC).after(4);
            // The target sets off when the gap has closed.
            let flown = 4.0 * 40.0 - (distance - 2.0);
            assert_near(speed(&after[1]), 40.0, 1e-4);
            assert_near(after[1].position[0] - 300.0, 0.8 * flown, 1e-3);
        }
    }
}

#[test]
fn a_fast_ball_is_folded_back_by_the_walls() {
    // Free to move 98 px, it goes 1,030: five times there and back, and 50 more.
    let setup = Setup::new([ball([11.0, 50.0], [1030.0, 0.0], 1.0)], [100.0; 2]);
    let after = setup.start(ELASTIC).after(1);
    assert_near(after[0].position[0], 61.0, 1e-5);
    assert_eq!(after[0].velocity, [1030.0, 0.0]);
}

#[test]
fn a_cradle_passes_its_strikers_on_to_the_far_end() {
    for (strikers, radius, launch) in [(1, 15.0, 3.0), (2, 15.0, 3.0), (1, 1.0, 0.2), (1, 1.0, 9.0)]
    {
        let bodies = (0..strikers + 5).map(|id| {
            let x = 300.0 + 2.0 * radius * id as f64;
            if id < strikers {
                ball([x - 3.3 * launch, 100.0], [launch, 0.0], radius)
            } else {
                ball([x, 100.0], [0.0; 2], radius)
            }
        });
        for setup in in_every_size_of_scene(&bodies.collect::<Vec<_>>()) {
            let after = setup.start(ELASTIC).after(20);
            assert!(top_speed(&after[..5]) < 1e-4 * launch);
            for leaver in &after[5..5 + strikers] {
                assert_near(leaver.velocity[0], launch, 1e-4);
            }
        }
    }
}

/// Galperin, "Playing pool with π" (2003): a ball 100ⁿ times as heavy drives a light one against
/// a wall in ⌊10ⁿπ⌋ collisions. Each pair of them turns (√M·V, √m·v) by 2·atan √(m/M).
#[test]
fn a_heavy_ball_turns_a_light_one_round_as_often_as_pi_says() {
    for (mass, collisions) in [(1.0, 3), (100.0, 31), (10_000.0f64, 314)] {
        let pair = [
            weighing(1.0, ball([100.0, 100.0], [0.0; 2], 10.0)),
            weighing(mass, ball([130.0, 100.0], [-1.0, 0.0], 10.0)),
        ];
        let after = Setup::new(pair, [5000.0, 200.0]).start(ELASTIC).after(900);
        let angle = f64::from((collisions + 1) / 2) * 2.0 * (1.0 / mass.sqrt()).atan();
        assert_near(after[1].velocity[0], -angle.cos(), 1e-4);
        let light = mass.sqrt() * angle.sin().abs();
        assert!(
            (after[0].velocity[0] - light).abs() < 2e-3,
            "{after:?} {light}"
        );
    }
}

#[test]
fn mixed_balls_keep_their_momentum_away_from_the_walls() {
    let mut setup = Setup::gas(80, 0.3, 0.3);
    for (id, body) in setup.bodies.iter_mut().enumerate() {
        body.position = body.position.map(|place| place + 300.0);
        body.radius = [1.0, 0.6, 0.1][id % 3];
        body.mass = [1.0, 30.0][id % 2];
        body.velocity[0] += 0.5;
    }
    setup.world = ROOM;
    let momentum = |bodies: &[Body]| mean(bodies.iter().map(|body| body.mass * body.velocity[0]));
    for restitution in [1.0, 0.5, 0.0] {
        let after = setup.start(laws(0.0, restitution)).after(100);
        assert_near(momentum(&after), momentum(&setup.bodies), 1e-5);
    }
}

#[test]
fn balls_on_one_point_come_apart_calmly() {
    for laws in [ELASTIC, laws(0.0, 0.5), laws(0.1, 0.0), laws(0.1, 0.8)] {
        for count in [2, 20] {
            let heap = vec![ball([500.0, 900.0], [0.0; 2], 15.0); count];
            let mut solver = Setup::new(heap, ROOM).start(laws);
            // Twice what the fall to the floor gives, and a walking pace.
            let limit = 2.0 * (2.0 * laws.gravity * 85.0).sqrt() + 1.0;
            for _ in 0..600 {
                assert!(top_speed(&solver.after(1)) < limit, "{laws:?}");
            }
            let after = solver.after(0);
            assert_inside(&after, ROOM);
            assert!(worst_overlap(&after) < 0.01, "{laws:?} {count}");
        }
    }
}

#[test]
fn damping_is_a_factor_a_tick_however_the_tick_is_divided() {
    let mut setup = Setup::gas(6, 0.01, 0.0);
    setup.world[0] = 1000.0;
    (setup.bodies.iter_mut()).for_each(|body| body.velocity = [10.0, 0.0]);
    let damping = 0.9;
    let after = setup.start(Laws { damping, ..ELASTIC }).after(10);
    assert_near(after[0].velocity[0], 10.0 * damping.powi(10), 1e-4);
}

#[test]
fn a_watched_ball_reports_what_it_hit() {
    let pair = [
        ball([20.0, 50.0], [10.0, 0.0], 5.0),
        ball([35.0, 50.0], [0.0; 2], 5.0),
    ];
    let mut solver = Setup::new(pair, [60.0, 100.0]).start(ELASTIC);
    solver.watch(Some(1));
    for expected in [&[Hit::Ball(0)][..], &[], &[Hit::Wall(Wall::Right)]] {
        solver.tick();
        assert_eq!(solver.hits(), Some(expected));
    }
}
