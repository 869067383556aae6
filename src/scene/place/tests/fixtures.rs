//! Crowds among obstacles and drains.

use glam::{DVec2, dvec2};
use proptest::prelude::*;

use super::{assert_clear, bodies, placed};
use crate::ball::Body;
use crate::scene::Scene;
use crate::scene::testing::cases;

const LAYOUTS: [&str; 2] = ["scatter", "pile"];

fn centres(bodies: &[Body]) -> impl Iterator<Item = DVec2> {
    bodies.iter().map(|body| body.position.into())
}

/// A touching ball may be this much of its radius inside, by rounding.
const ROUNDING: f64 = 1e-6;

#[test]
fn a_gas_stays_even_among_a_thousand_pegs() {
    let text = "world = [1000, 1000]\n[[crowd]]\ncount = 100_000\nradius = 1\n[[obstacle]]\n\
                center = [12.5, 20]\nradius = 5\nrepeat = { count = [40, 25], step = [25, 40] }";
    let scene = Scene::parse(text, "test").unwrap();
    let placed = bodies(&scene).unwrap();
    let mut blocks = [0; 25];
    for centre in centres(&placed) {
        let from_peg = centre % dvec2(25.0, 40.0) - dvec2(12.5, 20.0);
        assert!(from_peg.length() >= 6.0 - ROUNDING, "{centre}");
        blocks[5 * (centre.y / 200.0) as usize + (centre.x / 200.0) as usize] += 1;
    }
    // Independent places would scatter by √4,000 = 63.
    let is_even = blocks.iter().all(|count| (3874..=4126).contains(count));
    assert!(is_even, "{blocks:?}");
    assert!(placed == bodies(&scene).unwrap());
}

#[test]
fn a_crowd_keeps_clear_of_a_funnel_and_out_of_drains() {
    for layout in LAYOUTS {
        let bodies = placed(&format!(
            "world = [100, 100]\n[[crowd]]\ncount = 900\nradius = 1\nlayout = '{layout}'\n\
             [[obstacle]]\npoints = [[-50, -40], [50, 60], [150, -40]]\n\
             [[drain]]\nrect = [-5, 90, 105, 105]\n[[drain]]\ncenter = [20, 70]\nradius = 10"
        ));
        for centre in centres(&bodies) {
            // Above its tip, the funnel is the two lines y = 60 − |x − 50|.
            let from_wall = (centre.y - 60.0 + (centre.x - 50.0).abs()).abs() / 2f64.sqrt();
            assert!(centre.y > 60.0 || from_wall >= 3.0 - ROUNDING, "{centre}");
            assert!(centre.y <= 89.0 + ROUNDING, "{centre}");
            assert!(centre.distance(dvec2(20.0, 70.0)) >= 11.0 - ROUNDING);
        }
    }
}

#[test]
fn a_crowd_keeps_clear_of_a_moving_obstacle_where_it_is_at_the_phase() {
    // After 30 ticks the level bar stands upright, at x = 80.
    let bodies = placed(
        "world = [100, 100]\nphase = 30\n[[crowd]]\ncount = 1200\nradius = 1\n\
         [[obstacle]]\npoints = [[0, 50], [100, 50]]\nthickness = 10\n\
         turn = { speed = 3 }\nslide = { by = [40, 0], ticks = 40 }",
    );
    assert!(centres(&bodies).all(|centre| (centre.x - 80.0).abs() >= 6.0 - ROUNDING));
    assert!(centres(&bodies).any(|centre| (centre.y - 50.0).abs() < 2.0));
}

#[test]
fn a_crowd_fills_the_inside_of_a_ring_at_any_cover() {
    // The ring is so thick that only the disc of radius 40 within it is free: 1,600 balls' area.
    let text = |count, layout| {
        format!(
            "world = [100, 100]\n[[crowd]]\ncount = {count}\nradius = 1\nlayout = '{layout}'\n\
             [[obstacle]]\ncenter = [50, 50]\nradius = 60\nthickness = 40"
        )
    };
    for layout in LAYOUTS {
        for count in [1, 160, 640, 900, 1100, 1340] {
            let bodies = placed(&text(count, layout));
            let is_inside = |centre: DVec2| centre.distance(DVec2::splat(50.0)) <= 39.0 + ROUNDING;
            assert!(centres(&bodies).all(is_inside), "{count} {layout}");
        }
        // No packing passes 90.7%.
        let scene = Scene::parse(&text(1460, layout), "test").unwrap();
        let refusal = bodies(&scene).unwrap_err().to_string();
        for words in ["test, line 3", "cannot fit", "clear of the obstacles"] {
            assert!(refusal.contains(words), "{refusal}");
        }
    }
}

#[test]
fn a_few_small_balls_find_the_room_that_a_vast_drain_leaves() {
    for layout in LAYOUTS {
        // The drain holds 18 million of a pile's slots.
        let bodies = placed(&format!(
            "world = [1e4, 1e4]\n[[crowd]]\ncount = 50\nradius = 1\nlayout = '{layout}'\n\
             [[drain]]\nrect = [0, 1000, 1e4, 1e4]"
        ));
        assert!(centres(&bodies).all(|centre| centre.y <= 999.0 + ROUNDING));
    }
}

#[test]
fn the_most_pieces_take_memory_in_proportion_even_if_each_crosses_the_world() {
    let text = "world = [1e5, 1e5]\n[[crowd]]\ncount = 100\nradius = 0.1\n\
                [[obstacle]]\npoints = [[0, 0], [0, 1e5]]\nthickness = 0\n\
                repeat = { count = [100_000, 1], step = [1, 0] }";
    let scene = Scene::parse(text, "test").unwrap();
    let mut placed = Vec::new();
    let peak = allocation_counter::measure(|| placed = bodies(&scene).unwrap()).bytes_max;
    // A piece takes 72 bytes, twice that while its list grows, and 32 entries of 4 bytes.
    assert!(peak < 400 * 100_000, "{peak}");
    let is_between = |centre: DVec2| (centre.x.fract() - 0.5).abs() <= 0.4 + ROUNDING;
    assert!(centres(&placed).all(|centre| centre.x > 99_999.0 || is_between(centre)));
}

proptest! {
    #![proptest_config(cases(100))]

    #[test]
    fn no_ball_starts_in_any_piece(
        points in prop::collection::vec([-50.0..350.0, -50.0..250.0f64], 2..12),
        arc in [-360.0..360.0, -360.0..360.0f64],
        thickness in 0.0..6.0,
        phase in 0..1000u64,
        layout in prop::sample::select(&LAYOUTS[..]),
    ) {
        let text = format!(
            "world = [300, 200]\nphase = {phase}\n\
             [[crowd]]\ncount = 400\nradius = [0.5, 2]\nlayout = '{layout}'\n\
             [[crowd]]\ncount = 3\nradius = 8\n\
             [[obstacle]]\npoints = {points:?}\nthickness = {thickness}\nturn = {{ speed = 1 }}\n\
             [[obstacle]]\ncenter = [20, 20]\nradius = 15\nthickness = 1\narc = {arc:?}\n\
             repeat = {{ count = [6, 4], step = [45, 45], stagger = true }}\nturn = {{ speed = -2 }}"
        );
        let scene = Scene::parse(&text, "test").unwrap();
        let bodies = bodies(&scene).unwrap();
        assert_clear(&scene, &bodies);
        for piece in scene.fixtures.obstacles.iter().flat_map(|it| it.pieces_at(phase)) {
            for body in &bodies {
                let distance = piece.distance_to(body.position.into());
                prop_assert!(distance >= body.radius * (1.0 - ROUNDING), "{body:?} {piece:?}");
            }
        }
    }
}
