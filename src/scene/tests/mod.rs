mod fixtures;

use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::read::flow::{DRAIN_KEYS, SOURCE_KEYS};
use super::read::obstacle::OBSTACLE_KEYS;
use super::read::{BALL_KEYS, CROWD_KEYS, SCENE_KEYS, TEXT_KEYS};
use super::testing::{built_in, cases};
use super::*;

fn parse(text: &str) -> Scene {
    Scene::parse(text, "test").unwrap()
}

#[test]
fn a_bare_scene_takes_the_defaults() {
    let scene = parse("world = [90, 90]\n[[ball]]\nposition = [20, 20]");
    assert_eq!(
        (scene.rules, scene.laws),
        (Rules::Physical, Laws::default())
    );
    assert_eq!(scene.tick_length, Duration::from_secs_f64(1.0 / 60.0));
    let body = scene.balls[0].ball.body;
    assert_eq!((body.velocity, body.radius), ([0.0; 2], 15.0));
    assert_eq!(body.mass, 225.0);
}

#[test]
fn balls_keep_their_order_among_other_tables_however_they_are_written() {
    let scene = parse(
        r#"world = [
             90, 90 ]
           description = """
           [[ball]]
           position = [9, 9]"""
           [[ball]] # [[crowd]]
           position = [21, 20]
           [ ball . color_cycle ]
           to = "red"
           [[crowd]]
           count = 0
           [[ "Ball" ]]
           position = [22, 20]
           [text]
           message = "[[ball]]"
           [[ball]]
           position = [23, 20]"#,
    );
    let summary = |listed: &Listed| (listed.ball.body.position[0], listed.cycle.is_some());
    let balls: Vec<_> = scene.balls.iter().map(summary).collect();
    assert_eq!(balls, [(21.0, true), (22.0, false), (23.0, false)]);
    let inline = parse("world = [90, 90]\nball = [{ position = [1, 2] }, { position = [3, 4] }]");
    assert_eq!(inline.count(), 2);
}

#[test]
fn reading_listed_balls_takes_a_few_times_the_memory_of_their_text() {
    let ball = "[[ball]]\nposition = [20.5, 20.5]\nvelocity = [0.125, 0.125]\ncolor = 'red'\n";
    let text = format!("world = [90, 90]\n{}", ball.repeat(2000));
    let peak = allocation_counter::measure(|| drop(parse(&text))).bytes_max;
    // Parsed whole, it takes forty times.
    assert!(peak < 12 * text.len() as u64, "{peak}");
}

#[test]
fn the_classics_keep_their_originals_ticks_and_loops() {
    for (name, milliseconds, pacing) in [
        ("lab", 16, Mode::Sleep),
        ("applet", 20, Mode::FixedSleep),
        ("pulse", 10, Mode::Timer),
        ("drift", 20, Mode::FixedSleep),
        ("square-still", 33, Mode::Timer),
        ("square-slide", 33, Mode::Timer),
        ("square", 33, Mode::Timer),
        ("welcome", 200, Mode::FixedSleep),
    ] {
        let scene = built_in(name);
        let expected = (Duration::from_millis(milliseconds), Some(pacing));
        assert_eq!((scene.tick_length, scene.pacing), expected, "{name}");
    }
}

#[test]
fn the_manual_has_every_key_and_built_in_scene() {
    let manual = include_str!("../../../docs/scenes.md");
    let keys = [
        SCENE_KEYS,
        BALL_KEYS,
        CROWD_KEYS,
        TEXT_KEYS,
        OBSTACLE_KEYS,
        SOURCE_KEYS,
        DRAIN_KEYS,
        super::read::gauge::GAUGE_KEYS,
    ]
    .concat();
    for name in keys.into_iter().chain(built_ins().map(|scene| scene.name)) {
        let spellings = [format!("`{name}`"), format!("[{name}]")];
        assert!(spellings.iter().any(|s| manual.contains(s)), "{name}");
    }
    for example in manual.split("```toml").skip(1) {
        let scene = parse(example.split("```").next().unwrap());
        assert_eq!(scene.populate().unwrap().len(), scene.count());
    }
}

#[test]
fn a_new_count_keeps_the_crowds_in_proportion_however_often_it_changes() {
    let scene = parse(
        "world = [900, 900]\n[[ball]]\nposition = [20, 20]\n\
         [[crowd]]\ncount = 10\n[[crowd]]\ncount = 30",
    );
    let counts = |scene: &Scene| scene.crowds.iter().map(|c| c.count).collect::<Vec<_>>();
    assert_eq!(counts(&scene.with_count(401).unwrap()), [100, 300]);
    let mut changed = scene;
    for count in (0..50).rev() {
        changed = changed.with_count(count).unwrap();
        assert_eq!(changed.count(), count);
    }
    assert_eq!(counts(&changed.with_count(81).unwrap()), [20, 60]);
}

#[test]
fn a_scene_without_a_crowd_gains_one_that_fits() {
    for count in [4, 100, 50_000] {
        let scene = built_in("demo").with_count(count).unwrap();
        let balls: Vec<_> = scene.populate().unwrap().collect();
        assert_eq!((balls.len(), scene.world), (count, [760.0, 460.0]));
        assert_eq!(balls[2], built_in("demo").balls[2].ball);
    }
}

#[test]
fn a_growing_world_keeps_its_density_and_its_balls_places() {
    let scene = parse(
        "world = [200, 100]\ngrow = true\n[[ball]]\nposition = [100, 50]\n[[crowd]]\ncount = 9",
    );
    let grown = scene.with_count(40).unwrap();
    assert_eq!(grown.world, [400.0, 200.0]);
    assert_eq!(grown.balls[0].ball.body.position, [200.0, 100.0]);
}

#[test]
fn a_world_follows_the_stage_down_to_its_minimum() {
    let demo = built_in("demo");
    assert_eq!(demo.world_for_stage([900.0, 500.0]), Some([900.0, 500.0]));
    assert_eq!(demo.world_for_stage([200.0, 200.0]), Some([400.0, 400.0]));
    assert_eq!(demo.world_for_stage([0.0, 0.0]), Some([400.0, 400.0]));
    assert_eq!(built_in("gas").world_for_stage([900.0, 500.0]), None);
}

#[test]
fn a_typewriter_counts_characters_not_bytes() {
    let overrides = Overrides {
        message: Some("é✓".into()),
        ..Overrides::default()
    };
    let text = Scene::load("welcome", &overrides).unwrap().text.unwrap();
    assert_eq!([0, 1, 2, 3].map(|t| text.at(t).0), ["é", "é✓", "", "é"]);
}

/// Any text either is refused with a message that says where, or gives a scene that can be placed
/// or is refused in the same way.
fn check_outcome(text: &str) {
    let placed = Scene::parse(text, "test").and_then(|scene| {
        let scene = scene.with_count(scene.count().min(200))?;
        assert_eq!(scene.populate()?.count(), scene.count());
        Ok(())
    });
    if let Err(error) = placed {
        assert!(error.to_string().starts_with("test, line "), "{error}");
    }
}

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "0", "-0.0", "1", "-1", "0.5", "0.01", "300", "1e6", "1e-300", "1e999", "nan", "-inf", "0xff",
    "99999999999999999999999999999999999999999", "true", "''", "'auto'", "'pile'", "'classic'",
    "'red'", "'rgb(1,2)'", "'#é1'", "[]", "[[]]", "[1, 1]", "[0.01, 5e5]", "[1e6, 1]",
    "[0, 0, 1e-300, 1]", "{}", "{ to = 'red' }", "1979-05-27",
];

proptest! {
    #![proptest_config(cases(2000))]

    #[test]
    fn any_text_parses_or_gives_an_error(text: String) {
        check_outcome(&text);
    }

    #[test]
    fn any_damage_to_a_scene_parses_or_gives_an_error(
        scene in select(built_ins().collect::<Vec<_>>()),
        place: Index,
        length in 0..4usize,
        insert in "[ -~\\n\\r\\x00é\u{feff}]{0,3}",
    ) {
        let mut text: Vec<char> = scene.source.chars().collect();
        let start = place.index(text.len());
        text.splice(start..text.len().min(start + length), insert.chars());
        check_outcome(&String::from_iter(text));
    }

    #[test]
    fn any_value_for_any_key_parses_or_gives_an_error(
        world in select(&["[300, 200]", "[1, 1e6]", "'auto'"][..]),
        keys in (select(SCENE_KEYS), select(BALL_KEYS), select(CROWD_KEYS)),
        value in select(VALUES),
    ) {
        let (top, ball, crowd) = keys;
        let pile = "[[crowd]]\ncount = 9\nlayout = 'pile'\nradius = 0.1";
        for rest in [
            format!("{top} = {value}\n{pile}"),
            format!("{pile}\n[[ball]]\nposition = [0.5, 0.5]\n{ball} = {value}"),
            format!("{pile}\n[[crowd]]\ncount = 5\n{crowd} = {value}"),
        ] {
            check_outcome(&format!("world = {world}\n{rest}"));
        }
    }
}
