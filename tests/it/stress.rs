//! `stress`: that its answer follows from its steps, on a machine of any speed.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::program::{SceneFile, ballpit, output, refusal};

/// The keys that scripts rely on are there, every step was judged by the rule that is given, and
/// the answer is a count that held, inside its range.
fn assert_consistent(report: &Value, target_fps: f64) {
    let steps = report["steps"].as_array().unwrap();
    let held = |step: &Value| step["held"] == true;
    let answer = report["max_balls"].as_u64().unwrap();
    let [low, high] = [0, 1].map(|end| report["max_balls_range"][end].as_u64().unwrap());
    assert!((low..=high).contains(&answer), "{report}");
    let has_held = steps
        .iter()
        .any(|step| held(step) && step["balls"] == answer);
    assert!(has_held || answer == 0, "{report}");
    assert_eq!(report["target_fps"], target_fps);
    assert!(!steps.is_empty());
    for step in steps {
        let number = |key: &str| step[key].as_f64().unwrap();
        let rate = number("fps").min(number("ticks_per_s"));
        let passes = rate >= report["pass_fps"].as_f64().unwrap()
            && number("low_1pct_fps") >= target_fps / 2.0
            && step["warning"].is_null();
        assert_eq!(held(step), passes, "{step}");
        assert!(number("tick_ms") > 0.0, "{step}");
    }
}

/// A scene in which at most some 20 balls fit, so that a search is short.
fn cramped() -> SceneFile {
    SceneFile::new("world = [100, 100]\ngrow = false\n[[crowd]]\ncount = 5\nradius = 10")
}

#[test]
fn the_solver_alone_is_limited_by_physics_and_needs_no_adapter() {
    // Classic rules test all pairs, so no machine runs their most balls at this rate.
    let mut command = ballpit(&["stress", "lab", "--no-draw", "--json", "--fps", "10000"]);
    let run = command.env("WGPU_BACKEND", "noop").assert().success();
    let report: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();

    assert_consistent(&report, 10_000.0);
    assert_eq!(report["limited_by"], "physics");
    assert_eq!(report.get("adapter"), Some(&Value::Null));
    assert_eq!(report["steps"][0].get("draw_ms"), Some(&Value::Null));
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("Trying"));
}

#[test]
fn a_picture_too_large_for_the_rate_is_limited_by_drawing() {
    let line = "stress --headless --json --fps 10000 --size 4000x2500 --balls 10";
    let report: Value =
        serde_json::from_str(&output(&line.split(' ').collect::<Vec<_>>())).unwrap();
    assert_consistent(&report, 10_000.0);
    assert_eq!(report["limited_by"], "drawing");
    assert_eq!(report["steps"][0]["balls"], 10);
    assert!(report["holds_fps"].as_f64().unwrap() < 10_000.0);
    assert!(report["adapter"].is_string());
}

#[test]
fn it_stops_where_no_more_balls_fit_and_writes_its_report() {
    let (scene, dir) = (cramped(), TempDir::new().unwrap());
    let out = dir.path().join("new/report");
    let mut command = ballpit(&["stress", scene.path(), "--headless", "--size", "32x32"]);
    let run = command
        .args(["--fps", "1", "--out"])
        .arg(&out)
        .assert()
        .success();
    let read = |name| fs::read_to_string(out.join(name)).unwrap();
    let report: Value = serde_json::from_str(&read("report.json")).unwrap();

    assert_consistent(&report, 1.0);
    assert_eq!(report["limited_by"], "memory");
    // 25 fit in rows and columns, and 32 would have more area than the world.
    let max_balls = report["max_balls"].as_u64().unwrap();
    assert!((5..32).contains(&max_balls), "{report}");

    let verdict = format!("{max_balls} balls hold 1 FPS");
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains(&verdict));
    let page = read("report.html");
    assert!(page.contains(&verdict) && page.contains("<svg"));
    let rows = read("steps.csv");
    assert!(rows.starts_with("balls,fps,"));
    assert_eq!(
        rows.lines().count() - 1,
        report["steps"].as_array().unwrap().len()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn it_runs_in_a_window_and_closes_it() {
    let (scene, display) = (cramped(), crate::display::Display::xvfb());
    let line = format!("stress {} --fps 15 --size 400x300 --json", scene.path());
    let report: Value = serde_json::from_str(&display.start(&line).succeeds().stdout).unwrap();
    assert_consistent(&report, 15.0);
    assert_eq!(report["headless"], false);
    assert_eq!(report["size"], serde_json::json!([400, 300]));
    assert!(report["adapter"].is_string());
}

#[test]
fn a_scene_under_gravity_is_followed_until_it_has_landed() {
    // A fall of 100 px at 0.005 px/tick² takes 200 ticks, and three falls are followed.
    let text =
        "world = [100, 100]\ngrow = false\ngravity = 0.005\n[[crowd]]\ncount = 5\nradius = 10";
    let scene = SceneFile::new(text);
    let printed = output(&["stress", scene.path(), "--no-draw", "--fps", "1", "--json"]);
    let report: Value = serde_json::from_str(&printed).unwrap();
    assert_consistent(&report, 1.0);
    assert_eq!(report["steps"][0]["held"], true);
    assert!(report["steps"][0]["ticks"].as_u64().unwrap() >= 600);
}

#[test]
fn a_rate_out_of_range_is_refused() {
    for rate in ["0", "-60", "nan", "0.5", "1e9"] {
        assert!(refusal(&["stress", "--no-draw", "--fps", rate]).contains("--fps"));
    }
}
