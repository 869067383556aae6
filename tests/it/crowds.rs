//! Dense crowds, as `trace` prints them at tick 0.

use std::f64::consts::PI;

use crate::program::{Row, SceneFile, trace};

/// Checks that balls of radius 1 are apart, and returns the side of the square that holds them.
fn side_of(mut rows: Vec<Row>) -> f64 {
    rows.sort_by(|a, b| a.x.total_cmp(&b.x));
    let side = (rows.iter().map(|row| row.x.max(row.y) + 1.0)).fold(0.0, f64::max);
    // Balls that touch are each rounded to `f32`, by up to half a step on each axis.
    let rounding = 2.0 * side * f64::from(f32::EPSILON);
    for (index, row) in rows.iter().enumerate() {
        assert!(row.x.min(row.y) >= 1.0 - rounding, "{row:?}");
        for other in rows[index + 1..].iter().take_while(|it| it.x < row.x + 2.0) {
            let distance = (row.x - other.x).hypot(row.y - other.y);
            assert!(distance >= 2.0 - rounding, "{row:?} {other:?}");
        }
    }
    side
}

#[test]
fn a_small_crowd_at_the_greatest_cover_gets_no_more_room_than_it_needs() {
    let rows = trace("tests/it/data/dense-cover.toml", "--ticks 0");
    assert_eq!(rows.len(), 100);
    // Ten rows of ten need a side of 20. The search stops within 0.1%, and leaves gaps of 0.05%.
    assert!(side_of(rows) <= 20.0 * 1.002);
}

#[test]
fn any_count_is_placed_at_any_cover() {
    for count in [7, 50, 1_000, 4_321, 100_000] {
        for cover in [0.01, 0.55, 0.7, 0.8, 0.85] {
            let crowd = format!("count = {count}\nradius = 1\ncover = {cover}");
            let scene = SceneFile::new(format!("world = 'auto'\n[[crowd]]\n{crowd}"));
            let rows = trace(scene.path(), "--ticks 0");
            assert_eq!(rows.len(), count);
            let asked = (count as f64 * PI / cover).sqrt();
            let in_rows = 2.0 * (count as f64).sqrt().ceil();
            assert!(side_of(rows) <= asked.max(in_rows) * 1.002, "{crowd}");
        }
    }
}

#[test]
fn a_larger_count_is_placed_clear_of_an_obstacle_that_grew_with_the_world() {
    let scene = SceneFile::new(
        "world = [100, 100]\ngrow = true\n[[crowd]]\ncount = 900\nradius = 1\n\
         [[obstacle]]\ncenter = [50, 50]\nradius = 20",
    );
    let rows = trace(scene.path(), "--ticks 0 --balls 8100");
    assert_eq!(rows.len(), 8100);
    let distances = rows.iter().map(|row| (row.x - 150.0).hypot(row.y - 150.0));
    let nearest = distances.fold(f64::INFINITY, f64::min);
    // Positions are rounded to `f32`. The first pixel around the peg has room for 40 centres.
    assert!((61.0 - 1e-4..62.0).contains(&nearest), "{nearest}");
}
