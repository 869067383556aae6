//! The classic scenes against the recorded output of the Java programs, and the lab's exercises.

use std::collections::HashMap;
use std::fmt::Write;

use crate::program::{Row, SceneFile, rows, trace};

fn assert_reproduces(scene: &str, recording: &str) {
    let recorded = rows(recording);
    let last = recorded.last().unwrap().tick;
    let bits = |row: &Row| [row.x, row.y, row.vx, row.vy].map(f64::to_bits);
    let traced: HashMap<_, _> = (trace(scene, &format!("--ticks {last}")).into_iter())
        .map(|row| ((row.tick, row.ball), row))
        .collect();
    for expected in &recorded {
        let row = &traced[&(expected.tick, expected.ball)];
        assert_eq!(bits(row), bits(expected), "{scene}: {row:?}, {expected:?}");
    }
}

#[test]
fn built_in_classics_equal_their_recordings_bit_for_bit() {
    assert_reproduces("lab", include_str!("data/lab.csv"));
    assert_reproduces("applet", include_str!("data/applet.csv"));
    assert_reproduces("pulse", include_str!("data/pulse.csv"));
    assert_reproduces("drift", include_str!("data/drift.csv"));
    assert_reproduces("square", include_str!("data/square.csv"));
}

#[test]
fn a_classic_file_of_twenty_balls_equals_its_recording() {
    let recording = include_str!("data/lab-crowd.csv");
    let mut scene = "rules = 'classic'\nworld = [760, 460]\n".to_owned();
    for Row { x, y, vx, vy, .. } in rows(recording).iter().filter(|row| row.tick == 0) {
        let ball = format_args!("position = [{x}, {y}]\nvelocity = [{vx}, {vy}]");
        writeln!(scene, "[[ball]]\n{ball}").unwrap();
    }
    assert_reproduces(SceneFile::new(scene).path(), recording);
}

#[test]
fn the_square_takes_its_recorded_colours() {
    let recorded = include_str!("data/square.csv").lines().skip(1);
    let greens = recorded.map(|line| line.rsplit(',').next().unwrap().parse::<u8>().unwrap());
    let expected: Vec<_> = greens.map(|c| format!("#ff{c:02x}{c:02x}")).collect();
    let traced = trace("square", "--ticks 300").into_iter().map(|r| r.color);
    assert_eq!(traced.collect::<Vec<_>>(), expected);
}

#[test]
fn the_other_squares_stand_still_and_slide_away() {
    let end = |scene| trace(scene, "--ticks 100").pop().unwrap();
    let (still, slide) = (end("square-still"), end("square-slide"));
    assert_eq!((still.x, still.y, &*still.color), (75.0, 75.0, "#427af4"));
    assert_eq!((slide.x, slide.y, &*slide.color), (565.0, 75.0, "#0000ff"));
}

#[test]
fn the_fourth_ball_is_orange_and_starts_clear() {
    let balls = trace("four-balls", "--ticks 0");
    let [others @ .., fourth] = &balls[..] else {
        panic!("no balls");
    };
    assert_eq!((others.len(), &*fourth.color), (3, "#ffa500"));
    let clear = |other: &Row| (other.x - fourth.x).hypot(other.y - fourth.y) > 30.0;
    assert!(others.iter().all(clear));
}

fn is_moving(row: &Row) -> bool {
    row.vx != 0.0 || row.vy != 0.0
}

#[test]
fn damping_stops_the_last_ball_at_tick_423() {
    // The fastest component is 3.5, and 3.5 × 0.99ⁿ first falls below 0.05 at n = 423.
    let rows = trace("damping", "--ticks 600");
    assert_eq!(rows.iter().rfind(|row| is_moving(row)).unwrap().tick, 422);
}

#[test]
fn under_gravity_every_ball_ends_at_rest_on_the_floor() {
    for balls in [3, 20] {
        let rows = trace(
            "gravity",
            &format!("--ticks 6000 --every 6000 --balls {balls}"),
        );
        for row in &rows[balls..] {
            assert!(!is_moving(row) && row.y == 460.0 - row.radius, "{row:?}");
        }
    }
}

#[test]
fn under_gravity_each_bounce_keeps_four_fifths_of_the_speed_and_is_lower() {
    let rows = trace("gravity", "--ticks 1500 --balls 1");
    let mut rebounds = Vec::new();
    for [before, after] in rows.array_windows() {
        if before.vy > 0.0 && after.vy < 0.0 {
            assert_eq!(after.vy, (before.vy + 0.2) * -0.8);
            rebounds.push(-after.vy);
        }
    }
    assert!(rebounds.len() > 5 && rebounds.is_sorted_by(|a, b| a > b));
}
