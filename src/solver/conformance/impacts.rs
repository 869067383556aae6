//! A few balls, whose collisions have exact answers.

use super::measures::*;
use super::setups::*;
use crate::ball::Body;
use crate::solver::{Hit, Laws, Wall};

const ROOM: [f64; 2] = [1000.0; 2];

/// `bodies` alone, and then beside a hundred and beside thousands of still balls, because a solver
/// chooses its broad phase and divides its work by the count.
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
        Setup::new(bodies.iter().copied().chain(crowd), ROOM)
    })
}

fn a_graze_passes_on_the_speed_along_the_line_of_centres(on: On) {
    let pair = [
        ball([100.0, 100.0], [3.0, 0.0], 15.0),
        ball([200.0, 129.0], [0.0; 2], 15.0),
    ];
    let sine: f64 = 29.0 / 30.0;
    for setup in in_every_size_of_scene(&pair) {
        let after = setup.start(on, ELASTIC).after(60);
        assert_near(speed(&after[0]), 3.0 * sine, 1e-4);
        assert_near(speed(&after[1]), 3.0 * (1.0 - sine * sine).sqrt(), 1e-4);
    }
}

fn head_on_impacts_give_the_textbook_velocities_at_any_mass_ratio(on: On) {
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
                let after = setup.start(on, laws(0.0, restitution)).after(15);
                for (body, expected) in after.iter().zip(expected) {
                    let error = (body.velocity[0] - expected).abs();
                    assert!(error < 1e-5, "{ratio} {restitution}: {body:?} {expected}");
                }
            }
        }
    }
}

fn a_ball_at_twenty_diameters_a_tick_hits_from_any_distance(on: On) {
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
            let after = setup.start(on, ELASTIC).after(4);
            // The target sets off when the gap has closed.
            let flown = 4.0 * 40.0 - (distance - 2.0);
            assert_within(speed(&after[1]), 40.0, 1e-3);
            assert_near(after[1].position[0] - 300.0, 0.8 * flown, 1e-3);
        }
    }
}

fn many_fast_balls_hit_their_targets_in_the_same_ticks(on: On) {
    // Each lane has a ball at 20 diameters a tick and its target. Thousands more lie still.
    let lanes = (0..40).map(f64::from).flat_map(|lane| {
        let y = 5.0 + 4.0 * lane;
        [
            ball([197.9 - 1.07 * lane, y], [40.0, 0.0], 1.0),
            ball([200.0, y], [0.0; 2], 1.0),
        ]
    });
    let crowd = (0..5000).map(|id| {
        let [column, row] = [id % 130, id / 130].map(f64::from);
        ball([2.0 + 3.0 * column, 200.0 + 3.0 * row], [0.0; 2], 1.0)
    });
    let setup = Setup::new(lanes.chain(crowd), [400.0; 2]);
    for pair in setup.start(on, ELASTIC).after(3)[..80].chunks(2) {
        assert_within(pair[0].position[0], 198.0, 1e-2);
        assert_within(pair[1].velocity[0], 40.0, 1e-3);
    }
}

fn a_fast_ball_is_folded_back_by_the_walls(on: On) {
    // Free to move 98 px, it goes 1,030: five times there and back, and 50 more.
    let setup = Setup::new([ball([11.0, 50.0], [1030.0, 0.0], 1.0)], [100.0; 2]);
    let after = setup.start(on, ELASTIC).after(1);
    assert_near(after[0].position[0], 61.0, 1e-5);
    assert_eq!(after[0].velocity, [1030.0, 0.0]);
}

fn a_cradle_passes_its_strikers_on_to_the_far_end(on: On) {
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
            let after = setup.start(on, ELASTIC).after(20);
            assert_below(top_speed(&after[..5]), 1e-4 * launch);
            for leaver in &after[5..5 + strikers] {
                assert_near(leaver.velocity[0], launch, 1e-4);
            }
        }
    }
}

/// Galperin, "Playing pool with π" (2003): a ball 100ⁿ times as heavy drives a light one against
/// a wall in ⌊10ⁿπ⌋ collisions. Each pair of them turns (√M·V, √m·v) by 2·atan √(m/M).
fn a_heavy_ball_turns_a_light_one_round_as_often_as_pi_says(on: On) {
    for (mass, collisions) in [(1.0, 3), (100.0, 31), (10_000.0f64, 314)] {
        let pair = [
            weighing(1.0, ball([100.0, 100.0], [0.0; 2], 10.0)),
            weighing(mass, ball([130.0, 100.0], [-1.0, 0.0], 10.0)),
        ];
        let after = Setup::new(pair, [5000.0, 200.0])
            .start(on, ELASTIC)
            .after(900);
        let angle = f64::from((collisions + 1) / 2) * 2.0 * (1.0 / mass.sqrt()).atan();
        assert_near(after[1].velocity[0], -angle.cos(), 1e-4);
        let light = mass.sqrt() * angle.sin().abs();
        assert!(
            (after[0].velocity[0] - light).abs() < 2e-3,
            "{after:?} {light}"
        );
    }
}

/// The two impacts are simultaneous, so the laws do not say which comes first. The first target
/// takes the speed along its line of centres, which is cos 30° of it. The striker keeps sin 30°, at
/// 30° to the second line of centres, and passes on cos 30° of that.
fn a_symmetric_break_is_resolved_as_one_impact_and_then_the_other(on: On) {
    let bodies = [
        ball([100.0, 100.0], [3.0, 0.0], 15.0),
        ball([150.0, 85.0], [0.0; 2], 15.0),
        ball([150.0, 115.0], [0.0; 2], 15.0),
    ];
    let (sine, cosine) = 30f64.to_radians().sin_cos();
    for setup in in_every_size_of_scene(&bodies) {
        let after = setup.start(on, ELASTIC).after(15);
        let [a, b] = [speed(&after[1]), speed(&after[2])];
        assert_near(a.max(b), 3.0 * cosine, 1e-4);
        assert_near(a.min(b), 3.0 * sine * cosine, 1e-4);
        assert_near(kinetic_energy(&after), kinetic_energy(&bodies), 1e-5);
    }
}

fn mixed_balls_keep_their_momentum_away_from_the_walls(on: On) {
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
        let after = setup.start(on, laws(0.0, restitution)).after(100);
        assert_near(momentum(&after), momentum(&setup.bodies), 1e-5);
    }
}

fn balls_on_one_point_come_apart_calmly(on: On) {
    for (laws, ticks) in [
        (ELASTIC, 300),
        (laws(0.0, 0.5), 600),
        (laws(0.1, 0.0), 600),
        (laws(0.1, 0.8), 600),
        (laws(0.2, 0.5), 500),
    ] {
        for count in [2, 20] {
            let heap = vec![ball([500.0, 900.0], [0.0; 2], 15.0); count];
            let mut solver = Setup::new(heap, ROOM).start(on, laws);
            // Twice what the fall to the floor gives, and a walking pace.
            let limit = 2.0 * (2.0 * laws.gravity[1] * 85.0).sqrt() + 1.0;
            for _ in 0..ticks {
                let top = top_speed(&solver.after(1));
                assert!(top < limit, "{count} balls, {laws:?}: speed {top}");
            }
            let after = solver.after(0);
            assert_inside(&after, ROOM);
            let worst = worst_overlap(&after);
            assert!(worst < 0.01, "{count} balls, {laws:?}: overlap {worst}");
            if laws == ELASTIC {
                assert_eq!(kinetic_energy(&after), 0.0);
            } else if laws.gravity[1] > 0.0 {
                let top = top_vertical_speed(&after);
                assert!(top < 0.01, "{count} balls, {laws:?}: vertical speed {top}");
            }
        }
    }
}

fn damping_is_a_factor_a_tick_however_the_tick_is_divided(on: On) {
    let mut setup = Setup::gas(6, 0.01, 0.0);
    setup.world[0] = 1000.0;
    (setup.bodies.iter_mut()).for_each(|body| body.velocity = [10.0, 0.0]);
    let damping = 0.9;
    let after = setup.start(on, Laws { damping, ..ELASTIC }).after(10);
    assert_near(after[0].velocity[0], 10.0 * damping.powi(10), 1e-4);
}

fn a_watched_ball_reports_what_it_hit(on: On) {
    let pair = [
        ball([20.0, 50.0], [10.0, 0.0], 5.0),
        ball([35.0, 50.0], [0.0; 2], 5.0),
    ];
    let mut solver = Setup::new(pair, [60.0, 100.0]).start(on, ELASTIC);
    solver.watch(Some(1));
    for expected in [&[Hit::Ball(0)][..], &[], &[Hit::Wall(Wall::Right)]] {
        solver.after(1);
        assert_eq!(solver.hits(), Some(expected));
    }
}

fn a_watched_ball_reports_each_hit_once_and_in_its_tick(on: On) {
    let pair = [
        ball([50.0, 50.0], [0.0; 2], 5.0),
        ball([61.0, 50.0], [-2.0, 0.0], 5.0),
    ];
    let mut solver = Setup::new(pair, [100.0; 2]).start(on, ELASTIC);
    solver.watch(Some(0));
    let mut story = Vec::new();
    for tick in 1..=30 {
        solver.step().unwrap();
        story.extend(solver.hits().unwrap().iter().map(|&hit| (tick, hit)));
    }
    // Struck at time 0.5, it has 45 px to go at 2 px a tick.
    let is_right = matches!(
        story[..],
        [(1, Hit::Ball(1)), (23 | 24, Hit::Wall(Wall::Left))]
    );
    assert!(is_right, "{story:?}");
}

on_both_solvers!(
    a_graze_passes_on_the_speed_along_the_line_of_centres,
    head_on_impacts_give_the_textbook_velocities_at_any_mass_ratio,
    a_ball_at_twenty_diameters_a_tick_hits_from_any_distance,
    many_fast_balls_hit_their_targets_in_the_same_ticks,
    a_fast_ball_is_folded_back_by_the_walls,
    a_cradle_passes_its_strikers_on_to_the_far_end,
    a_heavy_ball_turns_a_light_one_round_as_often_as_pi_says,
    a_symmetric_break_is_resolved_as_one_impact_and_then_the_other,
    mixed_balls_keep_their_momentum_away_from_the_walls,
    balls_on_one_point_come_apart_calmly,
    damping_is_a_factor_a_tick_however_the_tick_is_divided,
    a_watched_ball_reports_what_it_hit,
    a_watched_ball_reports_each_hit_once_and_in_its_tick,
);
