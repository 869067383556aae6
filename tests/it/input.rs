//! Scene files as people really save them, and as they get them wrong.

use crate::program::{SceneFile, output, refusal};

const CLEAN: &str = r##"rules = "classic"
walls = "mirror"
world = [300, 200]

[[ball]]
position = [50, 60]
velocity = [3, 2]
color = "#ff0000"

[[crowd]]
count = 10
color = "teal"
"##;

fn trace_of(contents: &str) -> String {
    output(&["trace", SceneFile::new(contents).path(), "--ticks", "99"])
}

#[test]
fn other_spellings_give_the_same_trace() {
    let expected = trace_of(CLEAN);
    for variant in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace("color", "colour"),
        CLEAN.to_uppercase(),
        CLEAN.replace("#ff0000", "Red"),
        CLEAN.replace("#ff0000", "RGB(255, 0, 0)"),
        CLEAN.replace("50, 60", "5e1, 60.0,"),
        CLEAN.replace("count = 10", "count = 1e1"),
        CLEAN.replace("[[ball]]", "[ball]"),
    ] {
        assert!(trace_of(&variant) == expected, "{variant}");
    }
}

fn refusal_of(contents: impl AsRef<[u8]>) -> String {
    refusal(&["trace", SceneFile::new(contents).path(), "--ticks", "1"])
}

#[test]
fn a_mistake_is_named_by_file_line_and_key() {
    const BALL: &str = "[[ball]]\nposition = [50, 50]\n";
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "gravty = 1", &["`gravty`", "did you mean `gravity`"]),
        ("", "gravity = nan", &["`gravity`", "not nan"]),
        ("", "gravity = 0,5", &["gravity = 0,5"]),
        ("", "gravity = '1'", &["`gravity`", "a number"]),
        ("", "restitution = 1.5", &["`restitution`", "0 to 1"]),
        ("novelty = 1\n", "version = 2", &["`version`", "newer"]),
        ("", "rules = 'clasic'", &["`rules`", "mean `classic`"]),
        ("", "walls = 'none'", &["`walls`", "classic"]),
        ("", "world = [1, 1]", &["world", "duplicate"]),
        ("", "[[balls]]", &["did you mean `ball`"]),
        ("", "[[ball]]", &["needs `position`"]),
        ("[[ball]]\n", "position = [1]", &["`position`", "[x, y]"]),
        ("[[ball]]\n", "position = [900, 9]", &["inside the world"]),
        (BALL, "radius = 3,5", &["in `radius = 3,5`"]),
        (BALL, "[text]\nmessage = 'a' b", &["in `message = 'a' b`"]),
        (BALL, "[[ball]]\nposition = [1]", &["`position`"]),
        (BALL, "raduis = 3", &["did you mean `radius`"]),
        (BALL, "radius = 0", &["`radius`", "not 0"]),
        (BALL, "radius = 51", &["`radius`", "does not fit"]),
        (BALL, "mass = -1", &["`mass`"]),
        (BALL, "velocity = [inf, 0]", &["`velocity`", "not inf"]),
        (BALL, "velocity = [1e9, 0]", &["`velocity`", "to 10000"]),
        (BALL, "colour = 'gren'", &["`colour`", "`green`"]),
        (BALL, "gravity = 1", &["`gravity`", "top of the file"]),
        ("[[ball]]\ncolor = 'red'\n", "colour = 'red'", &["repeats"]),
        ("[[crowd]]\n", "count = 1e15", &["`count`", "100000000"]),
        ("[[crowd]]\ncount = 1\n", "radius = [3, 2]", &["`radius`"]),
        ("[[crowd]]\nradius = 5\n", "count = 1e8", &["cannot fit"]),
        // 88% of the area: only placing them shows that they cannot fit.
        ("[[crowd]]\nradius = 5\n", "count = 112", &["cannot fit"]),
    ];
    check_mistakes(cases);
}

/// Each follows a first line of `world = [100, 100]`, and its own last line is the wrong one.
fn check_mistakes(cases: &[(&str, &str, &[&str])]) {
    for (context, mistake, words) in cases {
        let text = format!("world = [100, 100]\n{context}{mistake}");
        let place = format!("scene.toml, line {}", text.lines().count());
        let message = refusal_of(&text);
        for word in words.iter().chain([&&*place]) {
            assert!(message.contains(word), "{word:?} is not in {message:?}");
        }
    }
}

#[test]
fn a_bad_obstacle_is_named_by_line_and_key() {
    const NEW: &str = "[[obstacle]]\n";
    const WALL: &str = "[[obstacle]]\npoints = [[0, 0], [9, 9]]\n";
    const PEG: &str = "[[obstacle]]\ncenter = [9, 9]\nradius = 3\n";
    const RING: &str = "[[obstacle]]\ncenter = [9, 9]\nradius = 3\nthickness = 1\n";
    #[rustfmt::skip]
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "[[obstacles]]", &["did you mean `obstacle`"]),
        ("", "[[obstacle]]", &["needs `points`, or `center`"]),
        (NEW, "points = [[1, 2]]", &["`points`", "two or more"]),
        (NEW, "points = [1, 2, 3, 4]", &["`points`", "[[0, 0], [100, 50]]"]),
        (NEW, "points = [[0, 0], [nan, 1]]", &["`points`", "not nan"]),
        (NEW, "points = [[0, 0], [2e6, 1]]", &["`points`", "to 1000000"]),
        (WALL, "radius = 3", &["`radius`", "cannot go with `points`"]),
        (WALL, "thickness = -1", &["`thickness`", "not -1"]),
        (WALL, "thicknes = 1", &["did you mean `thickness`"]),
        (WALL, "friction = 11", &["`friction`", "0 to 10"]),
        (WALL, "gravity = 1", &["top of the file"]),
        ("[[obstacle]]\ncenter = [9, 9]\n", "radius = 0", &["`radius`", "not 0"]),
        (PEG, "centre = [1, 1]", &["repeats `center`"]),
        (PEG, "closed = true", &["`closed`", "cannot go with `center`"]),
        (PEG, "arc = [0, 90]", &["`arc`", "needs a `thickness`"]),
        (RING, "arc = [30, 30]", &["`arc`", "empty"]),
        (RING, "arc = [360, 0]", &["`arc`", "empty"]),
        (PEG, "repeat = { count = [0, 1], step = [9, 9] }", &["`count`", "not 0"]),
        (PEG, "repeat = { count = [2, 3], step = [9, 0] }", &["`step`", "3 rows"]),
        (PEG, "repeat = { count = [3, 1], step = [9e5, 0] }", &["`repeat`", "1000000 px"]),
        (PEG, "repeat = { count = [1e5, 1e5], step = [1, 1] }", &["10000000000 pieces"]),
        (PEG, "repeat = { count = [2, 2] }", &["needs `step`"]),
        (PEG, "turn = 3", &["`turn`", "speed, pivot"]),
        (PEG, "turn = { sped = 3 }", &["did you mean `speed`"]),
        (PEG, "turn = { speed = 91 }", &["`speed`", "-90 to 90"]),
        (PEG, "turn = { speed = 90, pivot = [9e3, 0] }", &["`turn`", "limit is 10000"]),
        (PEG, "slide = { by = [9, 0], ticks = 0 }", &["`ticks`", "whole number from 1"]),
        (PEG, "slide = { by = [9, 0], ticks = 1.5 }", &["`ticks`", "whole number"]),
        (PEG, "slide = { by = [3e4, 0], ticks = 2 }", &["`slide`", "15000 px/tick"]),
    ];
    check_mistakes(cases);
}

#[test]
fn a_bad_law_source_or_drain_is_named_by_line_and_key() {
    const SOURCE: &str = "[[source]]\nposition = [50, 50]\n";
    #[rustfmt::skip]
    let cases: &[(&str, &str, &[&str])] = &[
        ("", "gravity = [1, 2, 3]", &["`gravity`", "one number or [x, y]"]),
        ("", "gravity = [101, 0]", &["`gravity`", "to 100"]),
        ("", "friction = -1", &["`friction`", "0 to 10"]),
        ("", "rolling = 2", &["`rolling`", "0 to 1"]),
        ("[[ball]]\nposition = [50, 50]\n", "spin = 1e9", &["`spin`", "not 1e9"]),
        ("[[ball]]\nposition = [50, 50]\n", "angle = inf", &["`angle`", "not inf"]),
        ("", "[[source]]", &["needs `position`"]),
        ("[[source]]\n", "position = [50, -1]", &["`position`", "inside the world"]),
        (SOURCE, "radius = [1, 51]", &["`radius`", "does not fit"]),
        (SOURCE, "width = 101", &["`width`", "does not fit"]),
        (SOURCE, "rate = 1e5", &["`rate`", "to 10000"]),
        (SOURCE, "count = -1", &["`count`", "whole number"]),
        (SOURCE, "spread = 361", &["`spread`", "0 to 360"]),
        ("", "[[drain]]", &["needs `rect`, or `center`"]),
        ("[[drain]]\n", "rect = [9, 0, 0, 9]", &["`rect`", "left < right"]),
        ("[[drain]]\nrect = [0, 0, 9, 9]\n", "radius = 3", &["cannot go with `rect`"]),
    ];
    check_mistakes(cases);
}

#[test]
fn classic_rules_refuse_each_key_that_they_have_no_rule_for() {
    const CLASSIC: &str = "rules = 'classic'\n";
    const BALL: &str = "rules = 'classic'\n[[ball]]\nposition = [50, 50]\n";
    check_mistakes(&[
        (CLASSIC, "gravity = [0, 1]", &["`gravity`", "physical"]),
        (CLASSIC, "friction = 0", &["`friction`", "physical"]),
        (CLASSIC, "rolling = 0.1", &["`rolling`", "physical"]),
        (BALL, "angle = 1", &["`angle`", "physical"]),
        (BALL, "spin = 1", &["`spin`", "physical"]),
        (CLASSIC, "[[obstacle]]", &["`obstacle`", "physical"]),
        (CLASSIC, "[[source]]", &["`source`", "physical"]),
        (CLASSIC, "[[drain]]", &["`drain`", "physical"]),
    ]);
}

#[test]
fn pieces_sources_and_drains_are_limited_in_total() {
    // Four sides in each of 25,000 copies.
    let squares = "[[obstacle]]\npoints = [[0, 0], [1, 0], [1, 1], [0, 1]]\nclosed = true\n\
                   repeat = { count = [250, 100], step = [2, 2] }\n";
    let sources = "[[source]]\nposition = [50, 50]\n".repeat(256);
    let drains = "[[drain]]\nrect = [0, 0, 9, 9]\n".repeat(256);
    check_mistakes(&[
        (squares, "[[obstacle]]", &["100001 pieces", "100000"]),
        (&sources, "[[source]]", &["limit of 256 sources"]),
        (&drains, "[[drain]]", &["limit of 256 drains"]),
    ]);
}

#[test]
fn a_missing_or_oversized_world_is_refused() {
    assert!(refusal_of("").contains("needs `world`"));
    assert!(refusal_of("world = [1e9, 1e9]").contains("to 1000000"));
    assert!(refusal_of("world = 'auto'").contains("`cover`"));
}

#[test]
fn trails_are_limited_in_total() {
    let balls = "[[ball]]\nposition = [50, 50]\ntrail = 10000\n".repeat(101);
    let message = refusal_of(format!("world = [100, 100]\n{balls}"));
    assert!(message.contains("line 304: `trail`"), "{message}");
}

#[test]
fn a_file_that_is_not_utf8_is_told_so() {
    let message = refusal_of(b"world = [9, 9]\n# caf\xe9");
    assert!(message.contains("line 2 is not UTF-8"), "{message}");
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let scene = SceneFile::new("");
    let file = std::fs::File::create(scene.path()).unwrap();
    file.set_len((64 << 20) + 1).unwrap();
    assert!(refusal(&["trace", scene.path(), "--ticks", "1"]).contains("at most 64 MiB"));
}

#[test]
fn control_characters_in_a_name_or_a_file_are_spelt_out() {
    let name = "a\x1b[2J\x07\rb";
    let said = [
        refusal(&["trace", name, "--ticks", "1"]),
        refusal(&["scenes", name]),
        refusal(&["render", "demo", "--out", name]),
        refusal(&["trace", "demo", name, "--ticks", "1"]),
        refusal(&["trace", "demo", "--ticks", name]),
        refusal_of(format!("world = {name}")),
    ];
    for said in said {
        let is_plain = |character: char| character == '\n' || !character.is_control();
        assert!(said.chars().all(is_plain), "{said:?}");
        assert!(said.contains(r"a\u{1b}[2J"), "{said:?}");
    }
}
