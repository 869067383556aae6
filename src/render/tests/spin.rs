use super::crowds::move_to_device;
use super::*;
use crate::frame::Rotation;

fn spinning(radius: f32, color: Color, angle: f32, spin: f32) -> Frame {
    let mut frame = frame([80.0; 2], [([40.0; 2], radius, color)]);
    frame.motions.host_mut().rotations = vec![Rotation { angle, spin }];
    frame
}

/// The direction, from the ball's centre, of all that differs from the same ball without a mark.
fn mark_angle(marked: &RgbaImage, plain: &RgbaImage) -> f64 {
    let mark = RgbaImage::from_fn(80, 80, |x, y| {
        image::Rgba([marked.get_pixel(x, y)[0].abs_diff(plain.get_pixel(x, y)[0]); 4])
    });
    let [x, y] = centroid(&mark, 0);
    (y - 40.0).atan2(x - 40.0)
}

#[test]
fn the_mark_turns_through_the_tick_except_at_tick_0() {
    let mut offscreen = offscreen([80, 80], Draw::Auto);
    for (radius, color) in [(30.0, WHITE), (30.0, Color::rgb(20, 20, 20)), (7.0, WHITE)] {
        let plain = frame([80.0; 2], [([40.0; 2], radius, color)]);
        let plain = shoot(&mut offscreen, &plain, Shot::default());
        let mut frame = spinning(radius, color, 2.0, 4.0);
        for (tick, fraction, expected) in [(0, 0.25, 2.0), (1, 1.0, 2.0), (1, 0.25, -1.0)] {
            frame.tick = tick;
            let marked = shoot(
                &mut offscreen,
                &frame,
                Shot {
                    fraction,
                    ..Shot::default()
                },
            );
            // The small ball's mark is only about six pixels.
            assert_within(mark_angle(&marked, &plain), expected, 0.03);
        }
    }
}

#[test]
fn the_mark_fades_out_on_a_small_ball() {
    let strength = |radius| {
        let plain = picture(&frame([80.0; 2], [([40.0; 2], radius, WHITE)]));
        worst_difference(&picture(&spinning(radius, WHITE, 0.5, 0.0)), &plain)
    };
    let strengths = [2.0, 3.1, 4.5, 12.0].map(strength);
    assert!(strengths[1] <= 1 && strengths.is_sorted(), "{strengths:?}");
    assert!(
        (10..60).contains(&strengths[2]) && strengths[3] > 90,
        "{strengths:?}"
    );
}

#[test]
fn zooming_in_on_a_paused_frame_brings_the_mark_out() {
    let frame = spinning(2.0, WHITE, 0.0, 0.0);
    let mut offscreen = offscreen([80, 80], Draw::Auto);
    shoot(&mut offscreen, &frame, Shot::default());
    let close = shoot(
        &mut offscreen,
        &frame,
        zoomed(&frame, [80.0; 2], [40.0; 2], 15.0),
    );
    assert!(worst_difference(&close, &picture(&spinning(30.0, WHITE, 0.0, 0.0))) <= 1);
}

#[test]
fn rotations_on_the_device_draw_as_those_on_the_host() {
    let mut frame = spinning(30.0, WHITE, 1.0, 0.0);
    let from_host = picture(&frame);
    move_to_device(&mut frame);
    assert!(picture(&frame) == from_host);
}
