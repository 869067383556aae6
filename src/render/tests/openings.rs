use std::f64::consts::PI;

use super::*;
use crate::fixture::{Drain, Source};

const GREY: Color = Color::rgb(200, 200, 200);

fn table(balls: impl IntoIterator<Item = Disc>, drains: &[Drain], sources: &[Source]) -> Frame {
    let mut frame = frame([100.0; 2], balls);
    frame.style.background = GREY;
    frame.fixtures = Arc::new(Fixtures {
        obstacles: Vec::new(),
        sources: sources.to_vec(),
        drains: drains.to_vec(),
    });
    frame
}

fn source(velocity: [f64; 2]) -> Source {
    Source {
        position: [50.0; 2],
        velocity,
        rate: 1.0,
        count: None,
        radius: [2.0, 4.0],
        mass: None,
        colors: vec![RED],
        width: 40.0,
        spread: 0.0,
    }
}

#[test]
fn a_drain_darkens_just_what_it_drains() {
    let disc = Drain::Disc {
        center: [40.0, 50.0],
        radius: 20.0,
    };
    for (drain, expected) in [
        (Drain::Rect([10.0, 40.0, 70.0, 60.0]), 1200.0),
        (disc, PI * 400.0),
    ] {
        let picture = picture(&table([], &[drain], &[]));
        let darker = picture.pixels().filter(|pixel| pixel[0] < 150).count();
        // The pixels that a circle's edge cuts may count either way.
        assert_within(darker as f64, expected, 0.03 * expected);
        assert!(picture.get_pixel(40, 50)[0] < 40);
        assert_eq!(color_at(&picture, 40, 29), GREY);
    }
}

#[test]
fn openings_lie_under_small_and_large_balls_alike() {
    let drains = [Drain::Rect([20.0, 20.0, 80.0, 80.0])];
    // A large ball out of sight is enough to have the balls stacked, and not summed.
    let [summed, stacked] = [1.0, 30.0].map(|radius| {
        let balls = [([50.0, 50.0], 3.0, BLUE), ([-99.0; 2], radius, BLUE)];
        picture(&table(balls, &drains, &[source([1.0, 0.0])]))
    });
    assert_eq!(color_at(&summed, 50, 50), BLUE);
    // Each of the four layers is rounded to 8 bits.
    assert!(worst_difference(&summed, &stacked) <= 3);
}

#[test]
fn a_mouth_lies_across_the_velocity_and_glows_ahead() {
    let is_dark = |picture: &RgbaImage, x, y| picture.get_pixel(x, y)[0] < 100;
    let sideways = picture(&table([], &[], &[source([-3.0, 0.0])]));
    assert!(is_dark(&sideways, 50, 31) && is_dark(&sideways, 50, 69));
    let [ahead, behind] = [40, 60].map(|x| color_at(&sideways, x, 50));
    assert!(ahead.0[0] > ahead.0[1] + 20, "{ahead}");
    assert_eq!(behind, GREY);

    let level = picture(&table([], &[], &[source([0.0; 2])]));
    assert!(is_dark(&level, 31, 50) && is_dark(&level, 69, 50));
    assert_eq!([40, 60].map(|y| color_at(&level, 50, y)), [GREY; 2]);
}
