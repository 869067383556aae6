//! `bench`: what it reports, but not how fast anything is.

use std::time::Instant;

use serde_json::{Value, json};

use crate::program::{SceneFile, ballpit, output, refusal};

fn figures(options: &str) -> Value {
    let words: Vec<_> = "bench --json"
        .split(' ')
        .chain(options.split(' '))
        .collect();
    serde_json::from_str(&output(&words)).unwrap()
}

#[test]
fn it_reports_the_run_and_three_costs_that_fit_in_its_time() {
    let start = Instant::now();
    let figures = figures("gas --balls 3000 --ticks 20 --threads 3 --size 64x48");
    let elapsed_ms = start.elapsed().as_secs_f64() * 1e3;

    for (key, expected) in [
        ("balls", json!(3000)),
        ("ticks", json!(20)),
        ("threads", json!(3)),
        ("physics", json!("cpu")),
        ("size", json!([64, 48])),
    ] {
        assert_eq!(figures[key], expected, "{key}");
    }
    assert!(figures["simd"].is_string() && figures["adapter"].is_string());
    let side = figures["world"][0].as_f64().unwrap();
    let cover = 3000.0 * std::f64::consts::PI / (side * side);
    assert!((cover - 0.3).abs() < 1e-3, "{cover}");

    let mut frame_ms = 0.0;
    for cost in ["tick_ms", "publish_ms", "draw_ms"] {
        let [mean, p50, p99] =
            ["mean", "p50", "p99"].map(|key| figures[cost][key].as_f64().unwrap());
        assert!(mean > 0.0 && 0.0 < p50 && p50 <= p99, "{figures}");
        frame_ms += mean;
    }
    assert!(20.0 * frame_ms < elapsed_ms, "{figures}");
}

#[test]
fn it_says_how_the_balls_were_drawn() {
    for (options, expected) in [
        ("gas", "splats"),
        ("gas --draw quads", "quads"),
        ("demo", "quads"),
    ] {
        let figures = figures(&format!("{options} --ticks 1 --size 200x200"));
        assert_eq!(figures["drawn_as"], expected, "{options}");
    }
}

#[test]
fn without_drawing_it_needs_no_adapter() {
    let mut command = ballpit(&["bench", "pile", "--ticks", "2", "--no-draw", "--json"]);
    let run = command.env("WGPU_BACKEND", "noop").assert().success();
    let figures: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    for key in ["adapter", "publish_ms", "draw_ms"] {
        assert_eq!(figures.get(key), Some(&Value::Null), "{key}");
    }
    assert!(figures["tick_ms"]["mean"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_table_has_a_row_for_each_cost_that_was_measured() {
    let rows = |last_option| {
        let table = output(&["bench", "lab", "--ticks", "2", last_option]);
        ["\ntick ", "\npublish ", "\ndraw "].map(|row| table.contains(row))
    };
    assert_eq!(rows("--size=64x48"), [true; 3]);
    assert_eq!(rows("--no-draw"), [true, false, false]);
}

#[test]
fn a_large_gas_on_the_gpu_has_rounds_enough_from_its_quiet_start() {
    let line = "bench gas --balls 1000000 --ticks 12 --physics gpu --no-draw";
    let mut command = ballpit(&line.split(' ').collect::<Vec<_>>());
    let run = command.assert().success();
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn physics_on_the_gpu_names_its_adapter_even_without_drawing() {
    let figures = figures("gas --balls 500 --ticks 2 --physics gpu --no-draw");
    assert_eq!(figures["physics"], "gpu");
    assert!(figures["adapter"].is_string() && figures["draw_ms"].is_null());
}

#[test]
fn bench_and_render_pass_on_the_solvers_warning_once() {
    let balls = "[[ball]]\nposition = [15, 15]\n".repeat(3);
    let scene = SceneFile::new(format!("world = [31, 31]\n{balls}"));
    let out = format!("--out={}.png", scene.path());
    for [command, option] in [["bench", "--no-draw"], ["render", &out]] {
        let run = ballpit(&[command, scene.path(), "--ticks", "5", option]).unwrap();
        let stderr = String::from_utf8(run.stderr).unwrap();
        assert_eq!(stderr.matches("warning: ").count(), 1, "{stderr}");
    }
}

#[test]
fn there_must_be_a_tick_to_time() {
    assert!(refusal(&["bench", "gas", "--ticks", "0"]).contains("--ticks"));
}
