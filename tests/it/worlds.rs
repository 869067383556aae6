//! Sources, drains and spin through the commands.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{SceneFile, output, refusal, trace};

/// Ball n enters at x = 10 at the end of tick 2n + 1, moves 5 px a tick, and is drained in tick
/// 2n + 20.
const STREAM: &str = "world = [200, 100]\nbackground = 'black'
[[source]]\nposition = [10, 50]\nvelocity = [5, 0]\nrate = 0.5\nradius = 3\ncolor = 'red'
[[drain]]\nrect = [102, 0, 200, 100]\n";

const SOLVERS: [&str; 2] = ["cpu", "gpu"];

/// `options` are separated by spaces.
fn run(command: &str, scene: &SceneFile, options: &str) -> String {
    output(&Vec::from_iter(
        [command, scene.path()]
            .into_iter()
            .chain(options.split(' ')),
    ))
}

#[test]
fn with_appends_its_columns_in_the_order_given() {
    let scene = SceneFile::new(
        "world = [100, 100]\ntick_ms = 20
         [[ball]]\nposition = [50, 50]\nmass = 49\nangle = 10\nspin = -3",
    );
    for physics in SOLVERS {
        let options = format!("--ticks 10 --every 10 --physics {physics}");
        let plain = run("trace", &scene, &options);
        let text = run(
            "trace",
            &scene,
            &(options + " --with spin,seconds,mass,angle"),
        );
        let added = (text.lines().zip(plain.lines()))
            .map(|(line, plain)| line.strip_prefix(plain).unwrap());
        let added = Vec::from_iter(added);
        assert_eq!(added[..2], [",spin,seconds,mass,angle", ",-3,0,49,10"]);
        let angle: f64 = added[2]
            .strip_prefix(",-3,0.2,49,")
            .unwrap()
            .parse()
            .unwrap();
        // Each tick rounds an `f32` of radians, by up to 3e-5 degrees.
        assert!((angle - 340.0).abs() < 1e-3, "{angle}");
    }
}

#[test]
fn with_refuses_an_unknown_or_a_repeated_column() {
    for (columns, reason) in [
        ("mass,speed", "seconds, mass, angle, spin"),
        ("mass,spin,mass", "`mass` twice"),
    ] {
        let message = refusal(&["trace", "lab", "--ticks", "1", "--with", columns]);
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn a_trace_has_rows_for_a_ball_from_its_source_to_its_drain() {
    let scene = SceneFile::new(STREAM);
    for (physics, every) in [("cpu", 1), ("gpu", 1), ("gpu", 20)] {
        let options = format!("--ticks 60 --every {every} --physics {physics}");
        let rows = trace(scene.path(), &options);
        let expected = (0..=60).step_by(every).flat_map(|tick| {
            let is_there = move |n: &usize| (2 * n + 1..2 * n + 20).contains(&tick);
            (0..30).filter(is_there).map(move |n| (tick, n))
        });
        let found = rows.iter().map(|row| (row.tick as usize, row.ball));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "{options}");
        assert!(rows.iter().all(|row| row.color == "#ff0000"));
    }
}

#[test]
fn a_spray_follows_the_seed_and_not_the_threads() {
    let scene = SceneFile::new(
        "world = [900, 200]\ngravity = 0.1\nrestitution = 0.5
         [[source]]\nposition = [450, 10]\nvelocity = [0, 3]\nrate = 80\nradius = [0.6, 1]
         width = 800\nspread = 30\n[[drain]]\nrect = [0, 190, 450, 200]",
    );
    let spray = |options| run("trace", &scene, &format!("--ticks 70 --every 70 {options}"));
    let expected = spray("--threads 1");
    assert!(spray("--threads 3") == expected);
    assert!(spray("--seed 1") != expected);
}

#[test]
fn a_picture_shows_the_balls_that_are_there() {
    let (scene, folder) = (SceneFile::new(STREAM), TempDir::new().unwrap());
    let out = folder.path().join("picture.png").display().to_string();
    for physics in SOLVERS {
        let line = "render --ticks 50 --size 200x100 --physics".split(' ');
        output(&Vec::from_iter(line.chain([
            physics,
            scene.path(),
            "--out",
            &out,
        ])));
        let picture = image::open(&out).unwrap().into_rgb8();
        let is_red = |&x: &u32| matches!(picture[(x, 50)].0, [200..=255, 0..50, 0..50]);
        let found = Vec::from_iter((15..200).step_by(5).filter(is_red));
        assert_eq!(found, [15, 25, 35, 45, 55, 65, 75, 85, 95], "{physics}");
    }
}

#[test]
fn bench_counts_the_balls_that_it_timed() {
    let scene = SceneFile::new(STREAM);
    for physics in SOLVERS {
        let options = format!("--ticks 15 --no-draw --json --physics {physics}");
        let result: Value = serde_json::from_str(&run("bench", &scene, &options)).unwrap();
        // Ticks 2 to 16 end with 1, 2, 2, 3, 3 … 8, 8 balls, which is 71 in all.
        assert_eq!(result["balls"], 5);
        assert_eq!(result["balls_range"], json!([1, 8]));
    }
    assert!(run("bench", &scene, "--ticks 15 --no-draw").contains("from 1 to 8"));
}

#[test]
fn stress_tells_how_many_balls_a_drain_left() {
    // No count above a few dozen fits, and the drain soon has them all.
    let scene = SceneFile::new(
        "world = [100, 400]\ngravity = 50
         [[crowd]]\ncount = 4\nradius = 10\nregion = [0, 0, 1, 0.25]
         [[drain]]\nrect = [0, 120, 100, 400]",
    );
    let printed = run("stress", &scene, "--no-draw --fps 10 --balls 4 --json");
    let result: Value = serde_json::from_str(&printed).unwrap();
    assert!(result["max_balls"].as_u64().unwrap() >= 4);
    assert_eq!(result["live_balls"], 0);
    assert!(result["caveat"].as_str().unwrap().contains("drained"));
    assert_eq!(result["steps"][0]["live_balls"], 0);
}
