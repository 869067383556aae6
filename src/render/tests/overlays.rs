use super::*;
use crate::frame::{Label, Line};

fn line(from: [f32; 2], to: [f32; 2], width: f32, color: Color) -> Line {
    Line {
        from,
        to,
        width,
        color,
    }
}

fn text(text: &str, size: f32, bold: bool) -> Frame {
    let mut frame = frame([300.0, 100.0], []);
    frame.labels = vec![Label {
        text: text.to_owned(),
        position: [10.0, 80.0],
        size,
        bold,
        color: GREEN,
    }];
    frame
}

/// The left, top, right and bottom edges of the pixels that are mostly green.
fn ink(picture: &RgbaImage) -> [u32; 4] {
    let inked = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[1] > 127);
    inked.fold(
        [u32::MAX, u32::MAX, 0, 0],
        |[left, top, right, bottom], (x, y, _)| {
            [left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1)]
        },
    )
}

#[test]
fn the_windows_arrows_reach_past_the_world_and_a_frames_lines_do_not() {
    let mut frame = frame([50.0; 2], []);
    let across = |y, color| line([-100.0, y], [100.0, y], 2.0, color);
    frame.lines = vec![across(10.0, RED)];
    let mut offscreen = offscreen([90, 50], Draw::Auto);
    offscreen.renderer.set_margin(BLACK);
    (offscreen.renderer.set_arrows(&[across(30.0, GREEN)])).unwrap();
    let picture = shoot(&mut offscreen, &frame, Shot::default());
    assert_within(area(&picture, 0), 2.0 * 50.0, 1.0);
    assert_within(area(&picture, 1), 2.0 * 90.0, 1.0);
}

#[test]
fn a_line_keeps_its_width_at_any_zoom_and_lies_over_the_balls() {
    let mut frame = frame([50.0; 2], [([25.0, 25.0], 20.0, BLUE)]);
    frame.lines = vec![line([10.0, 5.0], [40.0, 45.0], 3.0, RED)];
    let picture = shoot(
        &mut offscreen([100, 100], Draw::Auto),
        &frame,
        Shot::default(),
    );
    assert_within(
        area(&picture, 0),
        100.0 * 3.0 + std::f64::consts::PI * 1.5 * 1.5,
        2.0,
    );
    assert_centred(&picture, 0, [50.0, 50.0]);
    assert_eq!(color_at(&picture, 50, 50), RED);
}

#[test]
fn a_translucent_trail_has_no_beads_at_its_joints() {
    let mut frame = frame([40.0, 10.0], []);
    let piece = |x: f32| line([x, 5.0], [x + 10.0, 5.0], 4.0, Color([255, 0, 0, 102]));
    frame.lines = vec![piece(0.0), piece(10.0), piece(20.0), piece(30.0)];
    frame
        .lines
        .push(line([7.0, 5.0], [7.0, 5.0], 4.0, Color([0, 0, 255, 102])));
    let picture = picture(&frame);
    assert!((0..40).all(|x| color_at(&picture, x, 5) == Color::rgb(102, 0, 0)));
}

#[test]
fn text_stands_on_its_baseline_at_its_size() {
    // DejaVu Sans has 2048 units to the em; its H spans 201 to 1339 and is 1493 high.
    assert_eq!(ink(&picture(&text("H", 100.0, false))), [20, 7, 75, 80]);
    let [regular, bold] = [false, true].map(|bold| area(&picture(&text("Ballpit", 20.0, bold)), 1));
    assert!(bold > 1.4 * regular, "{bold} against {regular}");
}

#[test]
fn text_follows_its_label_and_the_camera() {
    let mut offscreen = offscreen([300, 100], Draw::Auto);
    let mut green = |frame: &Frame, shot| area(&shoot(&mut offscreen, frame, shot), 1);
    let one = green(&text("H", 20.0, true), Shot::default());
    let two = text("HH", 20.0, true);
    assert_within(green(&two, Shot::default()), 2.0 * one, 0.02 * one);
    let close = zoomed(&two, [300.0, 100.0], [0.0, 85.0], 3.0);
    assert_within(green(&two, close), 18.0 * one, 0.2 * one);
    assert_eq!(green(&text(" ", 20.0, true), Shot::default()), 0.0);
}

#[test]
fn huge_and_endless_text_is_cut_to_the_view() {
    let endless = picture(&text(&"Hé漢\t".repeat(100_000), 20.0, true));
    assert!(ink(&endless)[2] > 280);
    // This view is wholly inside the first stem of the H.
    let mut huge = text("H", 50_000.0, true);
    huge.labels[0].position = [-6000.0, 20_000.0];
    assert_eq!(area(&picture(&huge), 1), 300.0 * 100.0);
}
