//! Gauges are dashed outlines with a plate of text, of one size on screen.

use super::*;
use crate::frame::Dial;

fn gauged(world: [f32; 2], rects: &[[f64; 4]], count: usize) -> Frame {
    let dial = |&rect| Dial {
        rect,
        name: "left".to_owned(),
        count,
        heat: 0.5,
        unit: "J",
    };
    Frame {
        gauges: rects.iter().map(dial).collect(),
        ..frame(world, [])
    }
}

/// How many pixels of a rectangle are more light than dark.
fn inked(picture: &RgbaImage, [left, top, right, bottom]: [u32; 4]) -> usize {
    let pixels = (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y)));
    pixels.filter(|&at| picture[at][0] > 127).count()
}

#[test]
fn the_outline_is_dashed_and_lies_inside_the_edges() {
    let picture = picture(&gauged([300.0, 200.0], &[[50.0, 40.0, 250.0, 160.0]], 7));
    let all = inked(&picture, [0, 0, 300, 200]);
    assert_eq!(inked(&picture, [50, 40, 250, 160]), all);
    // Dashes and gaps are equally long, and there is one dash more.
    assert_within(inked(&picture, [50, 159, 250, 160]) as f64, 104.0, 6.0);
    assert_within(inked(&picture, [249, 40, 250, 160]) as f64, 64.0, 6.0);
    assert_eq!(inked(&picture, [150, 45, 245, 155]), 0);
}

#[test]
fn a_gauge_looks_the_same_in_a_world_of_any_size() {
    let [small, large] = [0.01, 3_000.0].map(|scale| {
        let rect = [50.0, 40.0, 250.0, 160.0].map(|edge| edge * scale);
        let frame = gauged([300.0 * scale as f32, 200.0 * scale as f32], &[rect], 7);
        shoot(
            &mut offscreen([300, 200], Draw::Quads),
            &frame,
            Shot::default(),
        )
    });
    assert!(inked(&small, [55, 45, 150, 100]) > 100);
    assert_eq!(worst_difference(&small, &large), 0);
}

#[test]
fn the_plate_follows_the_reading_and_stays_in_view() {
    let mut offscreen = offscreen([300, 200], Draw::Quads);
    let [few, many] = [7, 88_888].map(|count| {
        let frame = gauged([300.0, 200.0], &[[50.0, 40.0, 250.0, 160.0]], count);
        // Only the middle of the gauge is in view.
        let shot = zoomed(&frame, [300.0, 200.0], [150.0, 100.0], 20.0);
        inked(&shoot(&mut offscreen, &frame, shot), [0, 0, 300, 200])
    });
    assert!(100 < few && few + 40 < many, "{few} {many}");
    let without = shoot(&mut offscreen, &frame([300.0, 200.0], []), Shot::default());
    assert_eq!(area(&without, 0), 0.0);
}

#[test]
fn plates_hide_neither_a_tiny_gauge_nor_each_other() {
    let speck = [150.0, 100.0, 150.1, 100.1];
    let [one, two] = [1, 2].map(|copies| picture(&gauged([300.0, 200.0], &vec![speck; copies], 7)));
    let outline = inked(&one, [146, 96, 154, 104]);
    // A square of 6 pixels a side, with a stroke of 2.
    assert_eq!(outline, 32);
    let [one, two] = [one, two].map(|picture| inked(&picture, [0, 0, 300, 200]) - outline);
    assert!(one > 100);
    assert_eq!(two, 2 * one);
}

#[test]
fn a_plate_moves_aside_for_another_gauge() {
    let rects = [[0.0, 0.0, 300.0, 200.0], [20.0, 20.0, 20.1, 20.1]];
    let picture = picture(&gauged([300.0, 200.0], &rects, 7));
    assert_eq!(inked(&picture, [4, 4, 60, 24]), 32);
}
