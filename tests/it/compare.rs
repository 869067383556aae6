//! `ballpit compare`, modelled and on real displays. The rates that need a quiet machine are in
//! `scripts/bench-pacing`.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::{Value, json};

use crate::display::Display;
use crate::window::{column, see_motion};

fn model(arguments: &str) -> assert_cmd::Command {
    let mut command = cargo_bin_cmd!("ballpit");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
        .args(["compare", "--model"])
        .args(arguments.split(' '));
    command
}

fn parse(text: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(text.as_ref()).unwrap()
}

#[test]
fn the_model_needs_no_display_and_gives_every_figure() {
    let run = model("--refresh 60 --work-ms 4 --modes Sleep,vsync,sleep --json")
        .assert()
        .success();
    let result = parse(&run.get_output().stdout);
    assert_eq!(
        [&result["source"], &result["refresh_hz"]],
        [&json!("model"), &json!(60.0)]
    );
    assert_eq!(result["modes"].as_array().unwrap().len(), 2);
    // Of 24 steps, 23 are exact and one is a whole tick too long: 16.667 / √24 = 3.4021.
    let sleep = json!({
        "pacing": "sleep", "present_mode": "Mailbox", "vsync_effective": false,
        "frames": 626, "fps": 62.5, "low_1pct_fps": 62.5,
        "interval_ms": {"mean": 16.0, "sd": 0.0, "p50": 16.0, "p99": 16.0, "max": 16.0},
        "animation_error_ms": {"rms": 3.4021, "p99": 16.6667},
        "speed_error_pct": 4.1667, "repeated_per_s": 0.0, "skipped_per_s": 2.5, "cpu_pct": null,
    });
    assert_eq!(result["modes"][0], sleep);
}

#[test]
fn the_model_takes_the_scenes_tick() {
    let run = model("square --refresh 100 --modes timer")
        .assert()
        .success();
    let table = String::from_utf8_lossy(&run.get_output().stdout);
    // A frame every 33 ms is 30.3 a second, which leaves 69.7 refreshes without one.
    assert!(
        table.contains("timer keeps true speed and repeats 69.7 frames a second."),
        "{table}"
    );
}

#[test]
fn a_report_is_three_files_and_a_scenes_name_stays_text() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("<b>&.toml"), "world = [100, 100]").unwrap();
    let mut command = model("<b>&.toml --modes sleep --seconds 2 --json --out new/report");
    let run = command.current_dir(&dir).assert().success();
    let file = |name| dir.path().join("new/report").join(name);
    assert_eq!(
        parse(fs::read(file("report.json")).unwrap()),
        parse(&run.get_output().stdout)
    );
    let page = fs::read_to_string(file("report.html")).unwrap();
    assert!(page.contains("&lt;b&gt;&amp;") && !page.contains("<b>"));
    assert_eq!(page.matches("<svg").count(), 3);
    assert!(!page.contains("src=") && !page.contains("href="));
    let dropped = column(&file("frames.csv"), "Dropped");
    assert_eq!(dropped.iter().filter(|&cell| cell == "1").count(), 5);
}

#[test]
fn bad_arguments_are_named() {
    let cases = [
        ("--refresh 0", "refresh rate"),
        ("--refresh nan", "refresh rate"),
        ("--work-ms -1", "milliseconds"),
        ("--seconds inf", "seconds"),
        ("--modes vsync,nap", "fixed-sleep"),
    ];
    for (arguments, phrase) in cases {
        let run = model(arguments).assert().code(2);
        assert!(
            String::from_utf8_lossy(&run.get_output().stderr).contains(phrase),
            "{arguments}"
        );
    }
}

#[test]
fn xvfb_cannot_measure_vsync_and_says_so() {
    let display = Display::xvfb();
    let line = "compare --modes vsync,fixed-sleep --work-ms 9 --seconds 0.5 --size 480x320 --out .";
    let exit = display.start(line).succeeds();
    assert!(
        exit.stdout.contains("vsync could not be measured here"),
        "{exit:?}"
    );
    assert!(exit.stderr.contains("Measuring fixed-sleep"), "{exit:?}");
    let result = parse(fs::read(display.path("report.json")).unwrap());
    assert_eq!(
        [&result["source"], &result["refresh_hz"]],
        [&json!("measured"), &Value::Null]
    );
    let [vsync, fixed_sleep] = [0, 1].map(|index| &result["modes"][index]);
    assert_eq!(vsync["vsync_effective"], false);
    assert_eq!(vsync["repeated_per_s"], Value::Null);
    // The work sets a floor under the frame time, however fast or busy the machine.
    assert!(vsync["interval_ms"]["p50"].as_f64().unwrap() >= 9.0);
    assert!(fixed_sleep["speed_error_pct"].as_f64().unwrap() < -15.0);
    assert!(
        column(&display.path("frames.csv"), "Dropped")
            .iter()
            .all(String::is_empty)
    );
}

#[test]
fn on_sway_vsync_waits_for_the_display() {
    let sway = Display::sway(20);
    let result = parse(
        sway.start("compare --modes vsync,sleep --seconds 1 --json")
            .succeeds()
            .stdout,
    );
    assert_eq!(result["refresh_hz"], 20.0);
    let [vsync, sleep] = [0, 1].map(|index| &result["modes"][index]);
    assert_eq!(
        [&vsync["present_mode"], &sleep["present_mode"]],
        ["Fifo", "Mailbox"]
    );
    assert!(vsync["fps"].as_f64().unwrap() < 20.0 * 1.15);
    // A busy machine may be too slow to tell, which is null.
    assert_ne!(vsync["vsync_effective"], false);
}

#[test]
fn a_comparison_cut_short_gives_no_figures() {
    let display = Display::xvfb();
    let ballpit = display.start("compare --seconds 1000 --out .");
    see_motion(&display);
    ballpit.signal("INT");
    ballpit.fails(1, &["stopped before it finished"]);
    assert!(!display.path("report.json").exists());
}
