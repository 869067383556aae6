//! Obstacles, sources, drains, friction and spin in files, and in a world that grows.

use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::{VALUES, check_outcome, parse};
use crate::ball::Color;
use crate::fixture::{Drain, Fixtures, Obstacle, Outline, Repeat, Slide, Source, Turn};
use crate::scene::read::flow::{DRAIN_KEYS, SOURCE_KEYS};
use crate::scene::read::obstacle::OBSTACLE_KEYS;
use crate::scene::testing::{built_in, cases};
use crate::scene::{PALETTE, Scene};

#[test]
fn bare_fixtures_take_the_defaults_and_need_no_balls() {
    let scene = parse(
        "world = [90, 90]\n[[obstacle]]\npoints = [[0, 0], [9, 9]]\n\
         [[source]]\nposition = [20, 30]\n[[drain]]\nCentre = [1, 2]\nradius = 3",
    );
    let wall = Outline::Polyline {
        points: vec![[0.0; 2], [9.0; 2]],
        thickness: 4.0,
        closed: false,
    };
    let source = Source {
        position: [20.0, 30.0],
        velocity: [0.0; 2],
        rate: 0.1,
        count: None,
        radius: [15.0; 2],
        mass: None,
        colors: PALETTE.to_vec(),
        width: 0.0,
        spread: 0.0,
    };
    let drain = Drain::Disc {
        center: [1.0, 2.0],
        radius: 3.0,
    };
    assert_eq!(scene.fixtures.obstacles[0].outline, wall);
    assert_eq!(scene.fixtures.sources, [source]);
    assert_eq!(scene.fixtures.drains, [drain]);
    assert_eq!(scene.populate().unwrap().len(), 0);
}

#[test]
fn an_obstacle_reads_the_same_however_its_tables_are_written() {
    let peg = "center = [5, 5], radius = 2";
    let inline = parse(&format!(
        "world = [90, 90]\nobstacle = [{{ {peg}, turn = {{ speed = 3 }} }}, {{ {peg} }}]"
    ));
    let peg = "[[obstacle]]\ncentre = [5, 5]\nradius = 2";
    for rest in [
        format!("{peg}\nturn.speed = 3\n{peg}"),
        format!("{peg}\n[obstacle.turn]\nspeed = 3\n[[ball]]\nposition = [50, 50]\n{peg}"),
    ] {
        let scene = parse(&format!("world = [90, 90]\n{rest}"));
        assert_eq!(scene.fixtures, inline.fixtures, "{rest}");
    }
}

#[test]
fn reading_obstacles_takes_a_few_times_the_memory_of_their_text() {
    let peg = "[[obstacle]]\ncenter = [20.5, 20.5]\nradius = 0.125\ncolor = 'red'\n";
    let text = format!("world = [90, 90]\n{}", peg.repeat(2000));
    let peak = allocation_counter::measure(|| drop(parse(&text))).bytes_max;
    // Parsed whole, it takes forty times.
    assert!(peak < 12 * text.len() as u64, "{peak}");
}

#[test]
fn a_scene_without_the_new_keys_is_written_without_them() {
    let text = Scene::to_toml(&built_in("gravity"));
    for key in [
        "gravity = [",
        "friction",
        "rolling",
        "angle",
        "spin",
        "phase",
    ] {
        assert!(!text.contains(&format!("\n{key}")), "{key} in {text}");
    }
}

#[test]
fn sources_set_the_size_of_new_balls_and_the_hot_speed() {
    let scene = parse(
        "world = [400, 100]\n[[ball]]\nposition = [50, 50]\nradius = 20\n\
         [[source]]\nposition = [9, 9]\nvelocity = [3, -4]\nradius = [1, 2]",
    );
    assert_eq!((scene.typical_radius(), scene.hot_speed()), (2.0, 5.0));
    // A fall of 200 px at 0.25 px/tick² ends at 10 px/tick.
    let sideways = parse("world = [400, 100]\ngravity = [-0.25, 0]");
    assert_eq!(sideways.hot_speed(), 10.0);
}

#[test]
fn a_world_that_follows_the_window_keeps_its_sources_inside() {
    let scene = parse(
        "world = [400, 400]\nfollow_window = true\nmin_world = [50, 50]\n\
         [[source]]\nposition = [295, 20]\nradius = 5",
    );
    assert_eq!(scene.world_for_stage([150.0, 100.0]), Some([300.0, 200.0]));
}

/// One of each fixture. Its lengths are multiples of `size`, and its durations of `time`.
fn machine(gravity: f64, size: f64, time: f64) -> Scene {
    let at = |x: f64, y: f64| format!("[{}, {}]", x * size, y * size);
    let speed = size / time;
    parse(&format!(
        "world = {}\ngrow = true\ngravity = {gravity}\nphase = {}\n\
         [[crowd]]\ncount = {}\nradius = 1\n\
         [[obstacle]]\npoints = [{}, {}]\nthickness = {size}\nslide = {{ by = {}, ticks = {} }}\n\
         [[obstacle]]\ncenter = {}\nradius = {size}\nrepeat = {{ count = [3, 2], step = {} }}\n\
         [[obstacle]]\ncenter = {}\nradius = {size}\nthickness = {size}\narc = [0, 90]\n\
         turn = {{ speed = {}, pivot = {} }}\n\
         [[source]]\nposition = {}\nvelocity = [0, {speed}]\nradius = 1\nwidth = {}\n\
         rate = {}\ncount = {}\n\
         [[drain]]\nrect = [0, {size}, {size}, {}]\n[[drain]]\ncenter = {}\nradius = {size}",
        at(200.0, 100.0),
        7.0 * time,
        10.0 * size * size,
        at(0.0, 5.0),
        at(50.0, 9.0),
        at(30.0, 0.0),
        60.0 * time,
        at(20.0, 30.0),
        at(8.0, 6.0),
        at(90.0, 50.0),
        8.0 / time,
        at(80.0, 40.0),
        at(100.0, 10.0),
        6.0 * size,
        // The jet is one diameter wider than its mouth.
        (6.0 * size + 2.0) * speed / 8.0,
        50.0 * size * size,
        3.0 * size,
        at(150.0, 90.0),
    ))
}

#[test]
fn fixtures_grow_with_the_world_and_keep_pace_with_its_balls() {
    // Four times the length takes twice the time to fall, and four times the time to coast.
    for (gravity, time) in [(0.1, 2.0), (0.0, 4.0)] {
        let small = machine(gravity, 1.0, 1.0);
        let grown = small.with_count(999).unwrap().with_count(160).unwrap();
        assert_eq!(
            Scene::to_toml(&grown),
            Scene::to_toml(&machine(gravity, 4.0, time))
        );
        assert_eq!(
            Scene::to_toml(&grown.with_count(10).unwrap()),
            Scene::to_toml(&small)
        );
    }
}

#[test]
fn a_world_with_fixtures_never_shrinks_and_an_automatic_one_grows_from_its_own_count() {
    let scene = parse(
        "world = 'auto'\n[[crowd]]\ncount = 1000\nradius = 1\ncover = 0.3\n\
         [[obstacle]]\ncenter = [50, 20]\nradius = 2",
    );
    for count in [0, 10, 1000] {
        let fewer = scene.with_count(count).unwrap();
        assert_eq!(
            (fewer.world, &fewer.fixtures),
            (scene.world, &scene.fixtures)
        );
    }
    let peg = Outline::Peg {
        center: [100.0, 40.0],
        radius: 4.0,
    };
    let grown = scene.with_count(4000).unwrap();
    assert_eq!(grown.fixtures.obstacles[0].outline, peg);
}

#[test]
fn a_scene_of_sources_gains_a_crowd_of_their_size_and_grows_only_once_it_is_full() {
    let scene = parse("world = [100, 100]\ngrow = true\n[[source]]\nposition = [9, 9]\nradius = 1");
    // A quarter of the world is the area of 796 balls.
    for (count, side) in [(10, 100.0), (795, 100.0), (79_577, 1000.0)] {
        let filled = scene.with_count(count).unwrap();
        assert!((filled.world[0] / side - 1.0).abs() < 1e-5, "{count}");
        assert!((filled.crowds[0].radius[1] - 1.0).abs() < 1e-9, "{count}");
    }
}

#[test]
fn a_grown_scene_is_refused_or_stays_within_the_limits_of_a_file() {
    let scene = parse(
        "world = [100, 100]\ngrow = true\ngravity = 1\n[[crowd]]\ncount = 1\n\
         [[source]]\nposition = [9, 9]\nvelocity = [9000, 0]\nrate = 9999\nwidth = 100\n\
         [[obstacle]]\npoints = [[0, 0], [1e4, 0]]\nslide = { by = [9000, 0], ticks = 1 }",
    );
    let grown = scene.with_count(9_999).unwrap();
    assert_eq!(parse(&Scene::to_toml(&grown)).fixtures, grown.fixtures);
    let refusal = scene.with_count(10_001).unwrap_err().to_string();
    assert!(refusal.contains("past the limit of 1000000"), "{refusal}");
}

fn pair(most: f64) -> impl Strategy<Value = [f64; 2]> {
    let number = || prop_oneof![4 => -most..most, 1 => Just(0.0), 1 => Just(1e-30)];
    [number(), number()]
}

fn color() -> impl Strategy<Value = Color> {
    any::<[u8; 4]>().prop_map(Color)
}

fn outline() -> impl Strategy<Value = Outline> {
    let points = prop::collection::vec(pair(900.0), 2..6);
    let polyline = (points, 0.0..9.0, any::<bool>()).prop_map(|(points, thickness, closed)| {
        Outline::Polyline {
            points,
            thickness,
            closed,
        }
    });
    let circle = || (pair(900.0), 0.01..900.0);
    let peg = circle().prop_map(|(center, radius)| Outline::Peg { center, radius });
    let arc = option::of([-400.0..400.0, -400.0..400.0]);
    let ring =
        (circle(), 0.0..9.0, arc).prop_map(|((center, radius), thickness, arc)| Outline::Ring {
            center,
            radius,
            thickness,
            arc,
        });
    prop_oneof![polyline, peg, ring]
}

prop_compose! {
    fn obstacle()(
        outline in outline(),
        repeat in option::of(([1..9usize, 1..9], [1.0..50.0, -50.0..-1.0], any::<bool>())),
        turn in option::of((-90.0..90.0, option::of(pair(900.0)))),
        slide in option::of((pair(900.0), 1..1u64 << 53)),
        color in option::of(color()),
        restitution in option::of(0.0..1.0),
        friction in option::of(0.0..10.0),
    ) -> Obstacle {
        Obstacle {
            outline,
            repeat: repeat.map(|(count, step, stagger)| Repeat { count, step, stagger }),
            turn: turn.map(|(speed, pivot)| Turn { speed, pivot }),
            slide: slide.map(|(by, ticks)| Slide { by, ticks }),
            color,
            restitution,
            friction,
        }
    }
}

prop_compose! {
    fn source()(
        position in [0.0..900.0, 0.0..900.0],
        velocity in pair(1e4),
        rate in 0.0..1e4,
        count in option::of(select(&[0, 1, 1 << 53][..])),
        radius in [0.01..2.0, 2.0..9.0],
        mass in option::of(1e-6..1e12),
        colors in prop::collection::vec(color(), 1..4),
        width in 0.0..900.0,
        spread in 0.0..360.0,
    ) -> Source {
        Source { position, velocity, rate, count, radius, mass, colors, width, spread }
    }
}

fn drain() -> impl Strategy<Value = Drain> {
    prop_oneof![
        [-9.0..9.0, -9.0..9.0, 9.0..999.0, 9.0..999.0].prop_map(Drain::Rect),
        (pair(900.0), 0.01..900.0).prop_map(|(center, radius)| Drain::Disc { center, radius }),
    ]
}

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn what_is_written_reads_back_exactly(
        obstacles in prop::collection::vec(obstacle(), 0..4),
        sources in prop::collection::vec(source(), 0..3),
        drains in prop::collection::vec(drain(), 0..3),
        (gravity, grip, turning) in (pair(100.0), pair(1.0), pair(1e4)),
        phase in 0..1u64 << 53,
    ) {
        let mut scene = parse("world = [900, 900]\n[[ball]]\nposition = [50, 50]");
        scene.fixtures = Fixtures { obstacles, sources, drains }.into();
        scene.phase = phase;
        scene.laws.gravity = gravity;
        [scene.laws.friction, scene.laws.rolling] = grip.map(f64::abs);
        let body = &mut scene.balls[0].ball.body;
        [body.angle, body.spin] = turning;

        let read = parse(&Scene::to_toml(&scene));
        prop_assert_eq!(read.fixtures, scene.fixtures);
        prop_assert_eq!((read.laws, read.balls), (scene.laws, scene.balls));
        prop_assert_eq!(read.phase, phase);
    }

    #[test]
    fn any_value_for_any_key_of_a_fixture_parses_or_gives_an_error(
        keys in (select(OBSTACLE_KEYS), select(SOURCE_KEYS), select(DRAIN_KEYS)),
        values in (select(VALUES), select(VALUES)),
    ) {
        let ((obstacle, source, drain), (value, other)) = (keys, values);
        let peg = "[[obstacle]]\ncenter = [9, 9]\nradius = 3";
        for rest in [
            format!("[[obstacle]]\npoints = [[0, 0], [90, 90]]\n{obstacle} = {value}"),
            format!("[[obstacle]]\npoints = [{value}, {other}]"),
            format!("[[obstacle]]\ncenter = [9, 9]\nradius = {other}\n{obstacle} = {value}"),
            format!("{peg}\nrepeat = {{ count = {value}, step = {other} }}"),
            format!("{peg}\nturn = {{ speed = {value}, pivot = {other} }}"),
            format!("{peg}\nslide = {{ ticks = {value}, by = {other} }}"),
            format!("[[source]]\nposition = [9, 9]\n{source} = {value}"),
            format!("[[drain]]\n{drain} = {value}"),
        ] {
            check_outcome(&format!("world = [300, 200]\n[[crowd]]\ncount = 9\n{rest}"));
        }
    }
}
