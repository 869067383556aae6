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
    for (key, expected) in sleep.as_object().unwrap() {
        assert_eq!(&result["modes"][0][key], expected, "{key}");
    }
    // One frame waits while the next is drawn, so each is shown two refreshes after it was begun.
    let latency = json!({"mean": 33.3333, "p99": 33.3333});
    assert_eq!(result["modes"][1]["latency_ms"], latency);
    assert_eq!(result["estimated"], json!([]));
    assert_eq!(result["winner"], "vsync");
}

#[test]
fn the_model_takes_a_readers_own_loop() {
    let figure = |arguments: &str, key: &str| {
        let run = model(&format!("{arguments} --json")).assert().success();
        let figure = &parse(&run.get_output().stdout)["modes"][0];
        figure.pointer(key).unwrap().as_f64().unwrap()
    };
    for (arguments, key, expected) in [
        (
            "--modes sleep --sleep-ms 16 --timer-ms 15.6",
            "/fps",
            1e3 / 31.2,
        ),
        ("--modes sleep --sleep-ms 20", "/fps", 50.0),
        ("--modes sleep --vrr 48-144", "/skipped_per_s", 0.0),
        ("--modes vsync --vrr 48-144 --work-ms 10", "/fps", 100.0),
        ("--modes deadline --vrr 48-144 --refresh 120", "/fps", 120.0),
        (
            "--modes vsync --refresh 30 --work-ms 30 --draw-ms 8 --queue 0",
            "/fps",
            15.0,
        ),
        (
            "--modes vsync --refresh 50 --queue 2",
            "/latency_ms/mean",
            60.0,
        ),
        (
            "--modes fixed-sleep --hitch-ms 50 --hitch-every 9",
            "/interval_ms/max",
            66.0,
        ),
    ] {
        let found = figure(arguments, key);
        assert!((found - expected).abs() < 1e-3, "{arguments}: {found}");
    }
    // Uniform from 4 to 20 ms: a standard deviation of 16 / √12, known from 830 frames to 0.07.
    let jitter = |seed| {
        let arguments = format!("--modes uncapped --work-ms 4..20 --seed {seed}");
        figure(&arguments, "/interval_ms/sd")
    };
    assert!((jitter(1) - 16.0 / 12f64.sqrt()).abs() < 0.3);
    assert!(jitter(1) == jitter(1) && jitter(1) != jitter(2));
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
    assert_eq!(page.matches("<svg").count(), 4);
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
        ("--work-ms 20..4", "smaller first"),
        ("--work-ms 4..", "milliseconds"),
        ("--hitch-every 5", "--hitch-ms"),
        ("--hitch-ms 5 --hitch-every 0", "--hitch-every"),
        ("--sleep-ms 0", "from 0.1"),
        ("--timer-ms nan", "milliseconds"),
        ("--queue 99", "--queue"),
        ("--vrr 144-48", "lower first"),
        ("--vrr 48-144 --refresh 30", "outside"),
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
fn the_models_options_are_refused_without_it() {
    for option in ["--refresh", "--queue", "--sleep-ms", "--timer-ms"] {
        let refusal = crate::program::refusal(&["compare", option, "2"]);
        assert!(refusal.contains("--model"), "{refusal}");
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
    for unknown in [
        &vsync["repeated_per_s"],
        &vsync["latency_ms"],
        &result["winner"],
    ] {
        assert_eq!(unknown, &Value::Null);
    }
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
