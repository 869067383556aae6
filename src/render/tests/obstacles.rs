use std::f64::consts::PI;

use super::*;
use crate::fixture::{Repeat, Slide, Turn};

fn wall(points: &[[f64; 2]], thickness: f64) -> Obstacle {
    obstacle(Outline::Polyline {
        points: points.to_vec(),
        thickness,
        closed: false,
    })
}

fn peg(center: [f64; 2], radius: f64) -> Obstacle {
    obstacle(Outline::Peg { center, radius })
}

fn ring(center: [f64; 2], radius: f64, thickness: f64, arc: Option<[f64; 2]>) -> Obstacle {
    obstacle(Outline::Ring {
        center,
        radius,
        thickness,
        arc,
    })
}

fn turning(obstacle: Obstacle, speed: f64, pivot: Option<[f64; 2]>) -> Obstacle {
    Obstacle {
        turn: Some(Turn { speed, pivot }),
        ..obstacle
    }
}

fn world(size: [f32; 2], obstacles: impl Into<Vec<Obstacle>>) -> Frame {
    let fixtures = Arc::new(Fixtures {
        obstacles: obstacles.into(),
        ..Fixtures::default()
    });
    Frame {
        fixtures,
        ..frame(size, [])
    }
}

#[test]
fn each_shape_covers_its_true_area_about_its_true_centre() {
    // A half ring's centroid is 2R/π from the centre, and its two caps lie on the diameter.
    let (half_ring, caps) = (PI * 30.0 * 4.0, PI * 4.0);
    let cap_moment = -caps * 8.0 / (3.0 * PI);
    let band_moment = 2.0 / 3.0 * (32.0_f64.powi(3) - 28.0_f64.powi(3));
    let sag = (band_moment + cap_moment) / (half_ring + caps);
    let middle = [50.3, 40.6];
    let cases = [
        (peg(middle, 12.0), PI * 144.0, middle),
        (
            wall(&[[20.3, 20.6], [80.3, 60.6]], 6.0),
            6.0 * 60_f64.hypot(40.0) + PI * 9.0,
            middle,
        ),
        (ring(middle, 30.0, 4.0, None), 2.0 * half_ring, middle),
        (ring(middle, 5.0, 20.0, None), PI * 225.0, middle),
        (
            ring(middle, 30.0, 4.0, Some([0.0, 180.0])),
            half_ring + caps,
            [50.3, 40.6 + sag],
        ),
        (
            ring(middle, 30.0, 4.0, Some([90.0, -90.0])),
            half_ring + caps,
            [50.3 - sag, 40.6],
        ),
    ];
    let mut offscreen = offscreen([100, 80], Draw::Auto);
    for (obstacle, expected, centre) in cases {
        let picture = shoot(
            &mut offscreen,
            &world([100.0, 80.0], [obstacle]),
            Shot::default(),
        );
        assert_within(area(&picture, 0), expected, 0.004 * expected);
        assert_centred(&picture, 0, centre);
    }
}

#[test]
fn a_wall_thinner_than_a_pixel_is_a_hairline() {
    let mut offscreen = offscreen([100, 100], Draw::Auto);
    for thickness in [0.0, 3.0] {
        let cases = [
            (wall(&[[100.0, 203.0], [900.0, 803.0]], thickness), 100.0),
            (ring([500.0; 2], 400.0, thickness, None), 2.0 * PI * 40.0),
        ];
        for (obstacle, length) in cases {
            let picture = shoot(
                &mut offscreen,
                &world([1000.0; 2], [obstacle]),
                Shot::default(),
            );
            // The two round ends add about a pixel.
            assert_within(area(&picture, 0), length, 2.5);
        }
    }
}

#[test]
fn joints_show_neither_beads_nor_cracks() {
    let along = |share: f64| [10.5 + 80.0 * share, 20.5 + 30.0 * share];
    for thickness in [0.0, 7.0] {
        let whole = picture(&world(
            [100.0, 70.0],
            [wall(&[along(0.0), along(1.0)], thickness)],
        ));
        for joints in [10, 500] {
            let points = (0..=joints).map(|joint| along(f64::from(joint) / f64::from(joints)));
            let twice: Vec<_> = points.flat_map(|point| [point; 2]).collect();
            let jointed = picture(&world([100.0, 70.0], [wall(&twice, thickness)]));
            // A few pixels lie in the sliver that two pieces share.
            assert_within(area(&jointed, 0), area(&whole, 0), 0.005 * area(&whole, 0));
            assert!(
                jointed
                    .iter()
                    .zip(whole.iter())
                    .all(|(a, b)| a.saturating_add(2) >= *b)
            );
        }
    }
}

#[test]
fn a_closed_outline_has_round_corners_all_the_way() {
    let points = vec![[20.0, 20.0], [60.0, 20.0], [60.0, 60.0], [20.0, 60.0]];
    let square = obstacle(Outline::Polyline {
        points,
        thickness: 10.0,
        closed: true,
    });
    let picture = picture(&world([80.0; 2], [square]));
    assert_within(
        area(&picture, 0),
        50.0 * 50.0 - 30.0 * 30.0 - (4.0 - PI) * 25.0,
        1.5,
    );
    assert_centred(&picture, 0, [40.0; 2]);
}

#[test]
fn an_edge_is_smooth_and_in_place_under_a_deep_zoom() {
    // At 16 pixels for each of the world's, all three cover what is below y = 64.25 on screen.
    let top = 2048.0 + 0.25 / 16.0;
    let cases = [
        wall(&[[0.0, top + 8.0], [4096.0, top + 8.0]], 16.0),
        ring([2048.0, top + 2008.0], 2000.0, 16.0, None),
        peg([2048.0, top + 2000.0], 2000.0),
    ];
    for obstacle in cases {
        let frame = world([4096.0; 2], [obstacle]);
        let shot = zoomed(&frame, [128.0; 2], [64.0; 2], 512.0);
        let picture = shoot(&mut offscreen([128, 128], Draw::Auto), &frame, shot);
        assert_eq!([63, 65].map(|y| color_at(&picture, 64, y)), [BLACK, WHITE]);
        assert_within(f64::from(picture.get_pixel(64, 64)[0]), 0.75 * 255.0, 3.0);
    }
}

#[test]
fn obstacles_move_through_the_tick_as_balls_do_except_at_tick_0() {
    let slide = Some(Slide {
        by: [40.0, 0.0],
        ticks: 4,
    });
    let slider = Obstacle {
        slide,
        color: Some(RED),
        ..peg([20.0, 10.0], 2.5)
    };
    let orbiter = Obstacle {
        color: Some(GREEN),
        ..ring([70.0, 50.0], 2.0, 1.0, None)
    };
    let mut frame = world(
        [100.0; 2],
        [slider, turning(orbiter, 30.0, Some([50.0; 2]))],
    );
    let mut offscreen = offscreen([100, 100], Draw::Auto);
    // The slide turns back at age 4.
    for (tick, age, fraction, x, degrees) in [
        (0, 0, 0.25, 20.0, 0.0),
        (0, 3, 0.25, 50.0, 90.0),
        (1, 3, 0.0, 40.0, 60.0),
        (1, 3, 0.5, 45.0, 75.0),
        (5, 5, 0.5, 55.0, 135.0),
        (1, 24_000_000_001, 1.0, 30.0, 30.0_f64),
    ] {
        (frame.tick, frame.age) = (tick, age);
        let picture = shoot(
            &mut offscreen,
            &frame,
            Shot {
                fraction,
                ..Shot::default()
            },
        );
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_centred(&picture, 0, [x, 10.0]);
        assert_centred(&picture, 1, [50.0 + 20.0 * cos, 50.0 + 20.0 * sin]);
    }
}

#[test]
fn each_copy_turns_about_its_own_pivot() {
    let repeat = Some(Repeat {
        count: [2, 1],
        step: [40.0, 0.0],
        stagger: false,
    });
    let paddle = Obstacle {
        repeat,
        ..wall(&[[5.0, 20.0], [35.0, 20.0]], 4.0)
    };
    let mut frame = world([80.0, 40.0], [turning(paddle, 9.0, None)]);
    frame.age = 10;
    let upright = [20.0, 60.0].map(|x| wall(&[[x, 5.0], [x, 35.0]], 4.0));
    assert!(worst_difference(&picture(&frame), &picture(&world([80.0, 40.0], upright))) <= 1);
}

#[test]
fn a_turning_peg_or_ring_has_marks_that_go_round_with_it() {
    for (round, reach) in [
        (peg([40.5; 2], 30.0), 15),
        (ring([40.5; 2], 25.0, 10.0, None), 25),
    ] {
        let still = picture(&world([81.0; 2], [round.clone()]));
        assert_eq!(color_at(&still, 40 - reach, 40), WHITE);
        // A mark lies to the left at first, and 45° on at age 9.
        let mut frame = world([81.0; 2], [turning(round, 5.0, None)]);
        let aslant = 40 - (f64::from(reach) / 2_f64.sqrt()).round() as u32;
        let shades = [0, 9].map(|age| {
            frame.age = age;
            let picture = picture(&frame);
            [(40 - reach, 40), (aslant, aslant)].map(|(x, y)| color_at(&picture, x, y) != WHITE)
        });
        assert_eq!(shades, [[true, false], [false, true]]);
    }
}

#[test]
fn a_hundred_thousand_pegs_each_move_on_their_own() {
    let pegs: Vec<_> = (0..100_000)
        .map(|index| Obstacle {
            slide: Some(Slide {
                by: [0.0, if index == 99_999 { 30.0 } else { -30.0 }],
                ticks: 1,
            }),
            ..peg([20.0, -10.0], 3.0)
        })
        .collect();
    let mut frame = world([40.0; 2], pegs);
    frame.age = 1;
    let picture = picture(&frame);
    assert_centred(&picture, 0, [20.0; 2]);
    assert_within(area(&picture, 0), PI * 9.0, 0.5);
}

#[test]
fn an_obstacle_stops_at_the_edge_of_the_world() {
    let frame = world([40.0; 2], [wall(&[[-50.0, 20.0], [90.0, 20.0]], 4.0)]);
    let picture = shoot(
        &mut offscreen([80, 40], Draw::Auto),
        &frame,
        Shot::default(),
    );
    let row = [19, 20, 59, 60].map(|x| color_at(&picture, x, 20));
    assert_eq!(row, [MARGIN, WHITE, WHITE, MARGIN]);
}

#[test]
fn the_default_colour_stands_out_from_any_background() {
    let plain = Obstacle {
        color: None,
        ..peg([10.0; 2], 8.0)
    };
    let mut frame = world([20.0; 2], [plain]);
    let mut offscreen = offscreen([20, 20], Draw::Auto);
    for grey in [0, 60, 127, 129, 200, 255] {
        frame.style.background = Color::rgb(grey, grey, grey);
        let found = color_at(&shoot(&mut offscreen, &frame, Shot::default()), 10, 10);
        assert!(found.0[1].abs_diff(grey) >= 50, "{found} on {grey}");
    }
    let bare = shoot(&mut offscreen, &world([20.0; 2], []), Shot::default());
    assert_eq!(area(&bare, 0), 0.0);
}
