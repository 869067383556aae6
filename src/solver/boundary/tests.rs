//! The searches against brute force, with the `f64` geometry of `fixture` as the reference.

use glam::{DVec2, Vec2};
use rand::prelude::*;
use rand_pcg::Pcg64;

use super::*;
use crate::fixture::{Fixtures, Obstacle, Outline, Piece, Repeat, Slide, Turn};

const SIDE: f64 = 400.0;
const AGE: u64 = 77;

fn point(random: &mut Pcg64) -> [f64; 2] {
    [(); 2].map(|()| random.random_range(0.0..SIDE))
}

fn any_obstacle(random: &mut Pcg64) -> Obstacle {
    let (center, radius) = (point(random), random.random_range(1.0..60.0));
    let thickness = random.random_range(0.0..5.0);
    let from = random.random_range(-180.0..180.0);
    Obstacle {
        outline: match random.random_range(0..3) {
            0 => Outline::Peg {
                center,
                radius: radius / 6.0,
            },
            1 => Outline::Ring {
                center,
                radius,
                thickness,
                arc: Some([from, from + random.random_range(20.0..360.0)]),
            },
            _ => Outline::Polyline {
                points: vec![center, point(random), point(random)],
                thickness,
                closed: false,
            },
        },
        repeat: random.random_bool(0.3).then_some(Repeat {
            count: [3, 2],
            step: [30.0, 45.0],
            stagger: true,
        }),
        turn: random.random_bool(0.3).then(|| Turn {
            speed: random.random_range(-5.0..5.0),
            pivot: None,
        }),
        slide: random.random_bool(0.3).then(|| Slide {
            by: point(random).map(|part| part - SIDE / 2.0),
            ticks: 50,
        }),
        color: None,
        restitution: None,
        friction: None,
    }
}

/// From the nearest obstacle, at a time in the tick that begins at `AGE`.
fn clearance(fixtures: &Fixtures, centre: Vec2, time: f32) -> f64 {
    let from_obstacle = |obstacle: &Obstacle| {
        let (pose, pivot) = (obstacle.pose(AGE, time.into()), obstacle.pivot());
        let back = pose.rotation * DVec2::new(1.0, -1.0);
        let from_copy = |by: DVec2| {
            let local = pivot + back.rotate(centre.as_dvec2() - by - pivot - pose.shift);
            let from_piece = |piece: &Piece| piece.distance_to(local);
            (obstacle.pieces().iter().map(from_piece)).fold(f64::MAX, f64::min)
        };
        obstacle.copies().map(from_copy).fold(f64::MAX, f64::min)
    };
    (fixtures.obstacles.iter().map(from_obstacle)).fold(f64::MAX, f64::min)
}

/// Calls `check` with many balls in each of many worlds, for a step of one tick.
fn for_any_ball(mut check: impl FnMut(&Fixtures, &Boundary, Flight)) {
    for seed in 0..30 {
        let random = &mut Pcg64::seed_from_u64(seed);
        let fixtures = Fixtures {
            obstacles: (0..=seed % 6).map(|_| any_obstacle(random)).collect(),
            ..Fixtures::default()
        };
        let (scenery, mut poses) = (Scenery::new(&fixtures, [SIDE as f32; 2]), Vec::new());
        scenery.pose(AGE, [0, 1], 1.0, &mut poses);
        let laws = Laws {
            gravity: [0.5, 2.0],
            ..Laws::default()
        };
        let boundary = Boundary::new(&scenery, &poses, [SIDE as f32; 2], laws, 1.0);
        for _ in 0..150 {
            let ball = Flight {
                position: DVec2::from(point(random)).as_vec2() * 0.7 + 60.0,
                velocity: Vec2::from([(); 2].map(|()| random.random_range(-40.0..40.0))),
                radius: random.random_range(1.0..12.0),
                ..Flight::default()
            };
            check(&fixtures, &boundary, ball);
        }
    }
}

#[test]
fn the_search_finds_the_nearest_piece_within_its_reach() {
    let mut near = 0;
    for_any_ball(|fixtures, boundary, ball| {
        for time in [0.0, 0.6, 1.0] {
            let expected = clearance(fixtures, ball.position, time);
            assert!(!boundary.is_clear(ball.position, expected.max(0.0) as f32 + 1e-3));
            if expected < f64::from(ball.radius) {
                let gap = |piece| boundary.piece_surface(piece, ball.position, 0.0, time).gap;
                let gaps = boundary.nearby(ball.position, ball.radius).map(gap);
                let found = gaps.fold(f32::MAX, f32::min);
                assert!(
                    (f64::from(found) - expected).abs() < 1e-3,
                    "{found} for {expected}"
                );
                near += 1;
            }
        }
    });
    assert!(near > 500, "only {near} balls were near a piece");
}

#[test]
fn an_impact_is_at_the_first_touch_of_the_whole_path() {
    let mut impacts = 0;
    for_any_ball(|fixtures, boundary, ball| {
        let gap = |time: f32| {
            let centre = ball.position_before(1.0 - time, boundary.gravity);
            clearance(fixtures, centre, time) - f64::from(ball.radius)
        };
        if gap(0.0) < 0.01 {
            return;
        }
        let (mut from, mut end) = (0.0, 1.0);
        // A search that ran out of advances is taken up again, as the solvers do.
        while let Some((time, _)) = boundary.first_impact(&ball, 0, from) {
            from = time;
            if gap(time) < 2e-3 {
                (end, impacts) = (time, impacts + 1);
                break;
            }
        }
        for sample in 0..=100 {
            let time = end * sample as f32 / 100.0;
            assert!(
                gap(time) > -2e-3,
                "{ball:?} is inside at {time}, before {end}"
            );
        }
    });
    assert!(impacts > 300, "only {impacts} balls struck");
}
