use super::*;
use crate::frame::{Grid, Stroke};

/// The columns in which a row has a colour.
fn columns(picture: &RgbaImage, y: u32, color: Color) -> Vec<u32> {
    (0..picture.width())
        .filter(|&x| color_at(picture, x, y) == color)
        .collect()
}

fn ruled() -> Frame {
    let mut frame = frame([120.0, 80.0], []);
    frame.style.grid = Some(Grid {
        spacing: 50.0,
        color: GREEN,
    });
    frame.style.border = Some(Stroke {
        width: 1.0,
        color: RED,
    });
    frame
}

#[test]
fn the_grid_and_the_border_lie_on_whole_pixels() {
    let picture = picture(&ruled());
    assert_eq!(columns(&picture, 20, GREEN), [50, 100]);
    assert_eq!(columns(&picture, 20, RED), [0, 119]);
    assert_eq!(columns(&picture, 20, BLACK).len(), 116);
    assert_eq!(columns(&picture, 50, GREEN).len(), 118);
    assert_eq!(columns(&picture, 0, RED).len(), 120);
    assert_eq!(columns(&picture, 79, RED).len(), 120);
}

#[test]
fn a_scaled_world_stays_crisp_inside_its_margin() {
    // The scale is 1.3125, so the world spans 21.25 to 178.75 and the lines are at 86.9 and 152.5.
    let picture = shoot(
        &mut offscreen([200, 105], Draw::Auto),
        &ruled(),
        Shot::default(),
    );
    assert_eq!(columns(&picture, 20, RED), [21, 178]);
    assert_eq!(columns(&picture, 20, GREEN).len(), 2);
    assert_eq!(color_at(&picture, 87, 20), GREEN);
    assert_eq!(columns(&picture, 20, MARGIN).len(), 42);
    assert_eq!(columns(&picture, 20, BLACK).len(), 154);
}

#[test]
fn balls_of_any_size_lie_between_the_grid_and_the_border() {
    for radius in [4.0, 12.0] {
        let mut frame = frame([120.0, 80.0], [([50.0, 2.0], radius, BLUE)]);
        frame.style = ruled().style;
        let picture = picture(&frame);
        let seen = [(50, 0), (50, 2), (50, 20), (70, 20)].map(|(x, y)| color_at(&picture, x, y));
        assert_eq!(seen, [RED, BLUE, GREEN, BLACK]);
    }
}

#[test]
fn a_translucent_grid_or_border_is_no_darker_where_its_lines_meet() {
    let mut frame = frame([120.0, 80.0], []);
    let color = Color([250, 0, 0, 102]);
    frame.style.grid = Some(Grid {
        spacing: 50.0,
        color,
    });
    frame.style.border = Some(Stroke { width: 2.0, color });
    let picture = picture(&frame);
    for (x, y) in [(50, 20), (50, 50), (119, 20), (119, 79)] {
        assert_within(picture[(x, y)][0].into(), 100.0, 1.0);
    }
}

#[test]
fn under_a_deep_zoom_the_grid_stays_on_its_multiples() {
    let mut frame = frame([1e6; 2], []);
    frame.style = ruled().style;
    // Two pixels to one of the world's, with its middle at column 125.
    let shot = zoomed(&frame, [250.0; 2], [125.0; 2], 8000.0);
    let picture = shoot(&mut offscreen([250; 2], Draw::Auto), &frame, shot);
    assert_eq!(columns(&picture, 10, GREEN), [25, 125, 225]);
    assert_eq!(area(&picture, 0), 0.0);
}

#[test]
fn a_grid_too_fine_to_see_is_left_out() {
    let mut frame = ruled();
    frame.style.grid = Some(Grid {
        spacing: 1.5,
        color: GREEN,
    });
    assert_eq!(area(&picture(&frame), 1), 0.0);
}

#[test]
fn a_ball_that_leaves_the_world_does_not_show_in_the_margin() {
    let frame = frame([40.0; 2], [([40.0, 20.0], 10.0, WHITE)]);
    let mut offscreen = offscreen([80, 40], Draw::Auto);
    offscreen.renderer.set_margin(BLUE);
    let picture = shoot(&mut offscreen, &frame, Shot::default());
    assert_within(area(&picture, 0), std::f64::consts::PI * 50.0, 1.0);
    assert_eq!(color_at(&picture, 60, 20), BLUE);
}
