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
    // Each follows a first line of `world = [100, 100]`, and its own last line is the wrong one.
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
