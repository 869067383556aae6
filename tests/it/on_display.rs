//! The window on a display with a true refresh grid, judged by that display's own record.
//!
//! A busy machine misses refreshes, so these tests hold whatever is missed. How few are missed on a
//! quiet one is for `scripts/bench-pacing`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::display::{Display, wait_for};
use crate::window::column;

const BALL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/data/one-ball.toml");

fn numbers(log: &Path, name: &str) -> Vec<Option<f64>> {
    let cells = column(log, name);
    cells.iter().map(|cell| cell.parse().ok()).collect()
}

fn screen(options: &str) -> Display {
    let display = Display::screen(options);
    fs::copy(BALL, display.path("ball.toml")).unwrap();
    display
}

/// Runs the ball until a column of the frame log, as far as it is written, satisfies `is_enough`.
fn run_until(display: &Display, options: &str, name: &str, is_enough: fn(&[Option<f64>]) -> bool) {
    let ballpit = display.start(&format!("ball.toml --start --frame-log log.csv {options}"));
    wait_for(&format!("{name} under {options}"), || {
        let log = fs::read_to_string(display.being_saved().next()?.path()).unwrap();
        // The log is written in blocks, so its last row may be cut short.
        let mut rows = log.rsplit_once('\n')?.0.lines();
        let index = rows.next()?.split(',').position(|title| title == name)?;
        let cells = rows.map(|row| row.split(',').nth(index)?.parse().ok());
        is_enough(&Vec::from_iter(cells)).then_some(())
    });
    ballpit.signal("INT");
    ballpit.succeeds();
}

/// A frame that is drawn for the moment at which it was begun comes this near a few times in a hundred.
fn is_even(error_ms: &Option<f64>) -> bool {
    error_ms.is_some_and(|ms| ms.abs() <= 0.01)
}

#[test]
fn from_frame_to_frame_the_ball_moves_by_whole_refreshes() {
    for mode in ["vsync", "low-latency"] {
        let mut display = screen("--hz 19.98 --reported-hz 19");
        let name = "MsAnimationError";
        run_until(&display, &format!("--pacing {mode}"), name, |errors| {
            errors.windows(8).any(|part| part.iter().all(is_even))
        });
        let errors = numbers(&display.path("log.csv"), name);
        let logged = errors.iter().filter(|error| is_even(error)).count();

        // The pixels must bear the log out.
        let places: Vec<Option<f64>> =
            serde_json::from_value(display.seen()["places"].take()).unwrap();
        let stays = Vec::from_iter(places.chunk_by(|a, b| a == b));
        let per_refresh =
            |[a, b]: &[&[Option<f64>]; 2]| Some((b[0]? - a[0]?).abs() / a.len() as f64);
        let steps = Vec::from_iter(stays.array_windows().filter_map(per_refresh));
        // The ball moves about 16 px a refresh, so 0.02 px is 0.06 ms.
        let alike = |step: &f64| steps.iter().filter(|it| (*it - step).abs() < 0.02).count();
        let seen = steps.iter().map(alike).max().unwrap_or(0);
        // A step with a bounce in it is shorter.
        assert!(2 * seen > logged, "{mode}: {errors:?}, {places:?}");
    }
}

#[test]
fn the_log_has_the_very_repeats_and_skips_that_the_display_saw() {
    let mut display = screen("--hz 40");
    let options = "--pacing uncapped --hitch-ms 80 --hitch-every 20";
    run_until(&display, options, "RepeatsBefore", |repeats| {
        repeats.iter().flatten().count() > 50
    });
    let log = display.path("log.csv");
    // For each refresh after the first that showed a frame, how many frames were made for it.
    let (mut logged, mut frames) = (Vec::new(), 0);
    let rows = column(&log, "Dropped").into_iter();
    for (dropped, repeats) in rows.zip(numbers(&log, "RepeatsBefore")) {
        frames += 1;
        if let Some(repeats) = repeats {
            logged.extend(std::iter::repeat_n(0, repeats as usize).chain([frames]));
        }
        if dropped == "0" {
            frames = 0;
        }
    }
    let seen: Vec<u32> = serde_json::from_value(display.seen()["frames"].take()).unwrap();
    assert!(logged.len() > 20 && logged.contains(&0), "{logged:?}");
    let is_within = seen.windows(logged.len()).any(|part| part == logged);
    assert!(is_within, "{logged:?} is not in {seen:?}");
}

#[test]
fn compare_measures_every_mode_and_its_csv_gives_its_figures() {
    let display = screen("--hz 25");
    let exit = display.start("compare --seconds 0.5 --out .").succeeds();
    assert!(!exit.stdout.contains('*'), "{exit:?}");
    let result: Value =
        serde_json::from_slice(&fs::read(display.path("report.json")).unwrap()).unwrap();
    assert_eq!(result["estimated"], json!([]));
    assert_eq!(result["modes"].as_array().unwrap().len(), 7);
    let csv = display.path("frames.csv");
    for mode in result["modes"].as_array().unwrap() {
        let own = |name| {
            let rows = column(&csv, "Pacing").into_iter().zip(numbers(&csv, name));
            let own = rows.filter(|(pacing, _)| mode["pacing"] == **pacing);
            Vec::from_iter(own.filter_map(|(_, value)| value))
        };
        let sum = |name| own(name).iter().sum::<f64>();
        let is_on_grid = |ms: &f64| (ms / 40.0 - (ms / 40.0).round()).abs() < 1e-3;
        assert!(own("MsBetweenDisplayChange").iter().all(is_on_grid));
        let errors = own("MsAnimationError");
        let square = errors.iter().map(|ms| ms * ms).sum::<f64>() / errors.len() as f64;
        for (key, from_csv) in [
            ("/animation_error_ms/rms", square.sqrt()),
            (
                "/latency_ms/mean",
                sum("MsLatency") / own("MsLatency").len() as f64,
            ),
            (
                "/repeated_per_s",
                1e3 * sum("RepeatsBefore") / sum("MsBetweenDisplayChange"),
            ),
        ] {
            let reported = mode.pointer(key).unwrap().as_f64().unwrap();
            // Both are rounded to four decimals.
            assert!((reported - from_csv).abs() < 1e-3, "{key} of {mode}");
        }
    }
}

#[test]
fn without_feedback_the_figures_are_called_estimates() {
    let display = screen("--hz 20 --no-feedback");
    let line = "compare --modes vsync,sleep --seconds 0.5 --out .";
    let exit = display.start(line).succeeds();
    for phrase in ["latency ms*", "are estimates"] {
        assert!(exit.stdout.contains(phrase), "{exit:?}");
    }
    let result: Value =
        serde_json::from_slice(&fs::read(display.path("report.json")).unwrap()).unwrap();
    let keys = [
        "animation_error_ms",
        "repeated_per_s",
        "skipped_per_s",
        "latency_ms",
    ];
    assert_eq!(result["estimated"], json!(keys));
    let has_any = |name| {
        numbers(&display.path("frames.csv"), name)
            .iter()
            .any(Option::is_some)
    };
    assert!(has_any("MsLatencyEstimate") && !has_any("MsLatency") && !has_any("Dropped"));
}
