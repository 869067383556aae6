use std::f64::consts::PI;

use super::*;
use crate::ball::Shape;
use crate::frame::Stroke;

#[test]
fn a_ball_covers_its_true_area_at_any_size() {
    let mut offscreen = offscreen([100, 100], Draw::Quads);
    for radius in [0.2, 0.4, 0.74, 0.76, 1.0, 1.6, 3.0, 4.9] {
        // A hundred balls, each at another place within its pixel.
        let place = |index: u8| f32::from(index) * 9.9 + 5.4;
        let discs = (0..100).map(|id| ([place(id % 10), place(id / 10)], radius, WHITE));
        let picture = shoot(&mut offscreen, &frame([100.0; 2], discs), Shot::default());
        let expected = 100.0 * PI * f64::from(radius).powi(2);
        assert_within(area(&picture, 0), expected, 0.01 * expected);
    }
}

#[test]
fn a_ball_is_solid_inside_and_smooth_at_its_edge() {
    let color = Color::rgb(66, 122, 244);
    let picture = picture(&frame([80.0, 60.0], [([40.25, 30.5], 20.0, color)]));
    assert_centred(&picture, 2, [40.25, 30.5]);
    assert_eq!(color_at(&picture, 58, 30), color);
    assert_eq!(color_at(&picture, 61, 30), BLACK);
    assert_eq!(color_at(&picture, 56, 46), BLACK);
    // The edge, at x = 60.25, leaves a quarter of this pixel inside.
    assert_within(f64::from(picture.get_pixel(60, 30)[2]), 244.0 / 4.0, 2.0);
}

#[test]
fn an_outline_lies_inside_a_circle_or_a_square() {
    let mut frame = frame(
        [120.0, 60.0],
        [([30.0, 30.0], 15.0, RED), ([90.5, 30.0], 25.0, BLUE)],
    );
    frame.looks[1].shape = Shape::Square as u32;
    frame.style.outline = Some(Stroke {
        width: 2.0,
        color: GREEN,
    });
    let picture = picture(&frame);
    let (disc, square) = (PI * 13.0 * 13.0, 46.0 * 46.0);
    assert_within(area(&picture, 0), disc, 2.0);
    assert_within(area(&picture, 2), square, 2.0);
    assert_within(
        area(&picture, 1),
        PI * 15.0 * 15.0 - disc + 50.0 * 50.0 - square,
        3.0,
    );
    assert_eq!(color_at(&picture, 66, 5), GREEN);
}

#[test]
fn a_later_ball_hides_an_earlier_one_unless_it_is_translucent() {
    let discs = [
        ([30.0, 30.0], 20.0, RED),
        ([45.0, 30.0], 20.0, BLUE),
        ([10.0, 30.0], 10.0, Color([0, 255, 0, 51])),
    ];
    let picture = picture(&frame([80.0, 60.0], discs));
    assert_eq!(color_at(&picture, 37, 30), BLUE);
    assert_eq!(color_at(&picture, 15, 30), Color::rgb(204, 51, 0));
}

#[test]
fn motion_is_interpolated_and_carried_past_the_tick() {
    let mut frame = frame([80.0, 60.0], [([50.0, 20.0], 6.0, WHITE)]);
    frame.motions.host_mut().motions[0].previous = [10.0, 40.0];
    let mut offscreen = offscreen([80, 60], Draw::Auto);
    for (fraction, expected) in [
        (0.0, [10.0, 40.0]),
        (0.25, [20.0, 35.0]),
        (1.25, [60.0, 15.0]),
    ] {
        let shot = Shot {
            fraction,
            ..Shot::default()
        };
        assert_centred(&shoot(&mut offscreen, &frame, shot), 0, expected);
    }
}

#[test]
fn a_ball_far_from_the_origin_stays_round_and_in_place_under_a_deep_zoom() {
    let frame = frame([65_536.0; 2], [([49_152.0, 49_152.25], 1.0, WHITE)]);
    let shot = zoomed(&frame, [128.0; 2], [96.0; 2], 8192.0);
    let picture = shoot(&mut offscreen([128, 128], Draw::Auto), &frame, shot);
    assert_centred(&picture, 0, [96.0, 100.0]);
    assert_within(area(&picture, 0), PI * 16.0 * 16.0, 2.0);
}

#[test]
fn speed_runs_from_blue_to_red() {
    let discs = [10.0, 30.0, 50.0].map(|x| ([x, 10.0], 8.0, WHITE));
    let mut frame = frame([60.0, 20.0], discs);
    frame.motions.host_mut().speeds = vec![0.0, 3.0, 100.0];
    frame.style.speed_scale = Some(3.0);
    let picture = picture(&frame);
    let [still, fast, faster] = [10, 30, 50].map(|x| color_at(&picture, x, 10).0);
    assert!(still[2] > 200 && still[0] < 100, "{still:?}");
    assert!(fast[0] > 200 && fast[2] < 100, "{fast:?}");
    assert_eq!(fast, faster);
}

#[test]
fn only_a_new_version_is_uploaded() {
    let mut frame = frame([40.0; 2], [([10.0, 10.0], 5.0, RED)]);
    let mut offscreen = offscreen([40, 40], Draw::Auto);
    let first = shoot(&mut offscreen, &frame, Shot::default());
    frame.motions.host_mut().motions[0].current = [30.0, 30.0];
    frame.looks[0].color = BLUE;
    assert!(shoot(&mut offscreen, &frame, Shot::default()) == first);

    frame.version += 1;
    assert_eq!(
        color_at(&shoot(&mut offscreen, &frame, Shot::default()), 30, 30),
        RED
    );
    frame.looks_version += 1;
    assert_eq!(
        color_at(&shoot(&mut offscreen, &frame, Shot::default()), 30, 30),
        BLUE
    );
}

#[test]
fn the_count_can_grow_shrink_and_reach_zero() {
    let mut offscreen = offscreen([100, 100], Draw::Auto);
    for count in [3, 2000, 1999, 70, 0, 5] {
        let place = |index: u16| f32::from(index) * 2.0 + 0.5;
        let discs = (0..count).map(|id| ([place(id % 50), place(id / 50)], 0.5, WHITE));
        let picture = shoot(&mut offscreen, &frame([100.0; 2], discs), Shot::default());
        let expected = f64::from(count) * PI / 4.0;
        assert_within(area(&picture, 0), expected, 0.005 * expected);
    }
}
