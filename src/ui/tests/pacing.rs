use std::time::Duration;

use super::*;
use crate::pacing::{Agenda, Comparing, Comparison, DisplayModel, Fault, Mode, OnDisplay, Work};

const TICK: Duration = Duration::from_nanos(16_666_667);

#[test]
fn the_pacing_tab_switches_and_disturbs_the_loop() {
    let mut window = Window::at_tab("judder", "Pacing");
    window.click("One hitch");
    assert!(window.take_requests().is_empty());
    window.click("Start");
    window.click("fixed-sleep");
    window.slide("Work added to each frame", 1.0);
    window.click("One hitch");
    let work = format!("SetWork({:?})", Work::even(Duration::from_millis(50)));
    let expected = ["SetPacing(FixedSleep)", &work, "Hitch"];
    // The slider asks again for as long as it is held.
    let mut requests = window.take_requests();
    requests.dedup();
    assert_eq!(requests, expected);
}

#[test]
fn the_pacing_tab_shows_the_figures_and_what_limits_them() {
    let mut window = Window::at_tab("judder", "Pacing");
    window.app().report = LoopReport {
        refresh_hz: Some(144.0),
        vsync_effective: Some(false),
        only_fifo: true,
        fps: 61.5,
        low_1pct_fps: 24.5,
        jitter_ms: 1.25,
        cpu_pct: Some(37.0),
        intervals_ms: vec![16.0, 41.0],
        ..LoopReport::default()
    };
    window.settle();
    for text in [
        "61.5",
        "24.5",
        "1.25",
        "37%",
        "0–50 ms",
        "144 Hz",
        "not in effect",
    ] {
        assert!(window.shows(text), "{text}");
    }
    window.app().report.mode = Mode::Sleep;
    window.settle();
    assert!(window.shows("the comparison is limited"));
}

#[test]
fn an_estimate_is_never_shown_as_a_measurement() {
    let mut window = Window::at_tab("judder", "Pacing");
    for is_estimated in [true, false] {
        window.app().report = LoopReport {
            refresh_hz: Some(59.0),
            true_hz: Some(59.940_06),
            fps: 60.0,
            on_display: Some(OnDisplay {
                is_estimated,
                error_ms: 0.25,
                repeated_per_s: 1.5,
                skipped_per_s: 2.5,
                latency_ms: 33.4,
            }),
            // A frame may have left the graph before its fate is known.
            faults: vec![(0, Fault::Skipped), (1000, Fault::AfterRepeat)],
            ..LoopReport::default()
        };
        window.settle();
        assert!(window.shows("33.4") && window.shows("59.94 Hz"));
        for text in ["≈0.25", "≈1.5", "≈2.5", "≈33.4", "Estimated for"] {
            assert_eq!(window.shows(text), is_estimated, "{text}");
        }
        assert_eq!(window.shows("Measured on"), !is_estimated);
    }
}

#[test]
fn the_side_by_side_view_is_labelled_as_a_model() {
    let mut window = Window::at_tab("judder", "Pacing");
    window.app().report.tick_length = TICK;
    window.click("Side by side");
    for text in ["Not a measurement", "+4.2%", "2.5"] {
        assert!(window.shows(text), "{text}");
    }
    window.slide("Model work", 1.0);
    // A tick of 1/60 s takes 50 ms.
    assert!(window.shows("-66.7%"));
    window.slide("Model work", 0.0);
    window.slide("Timer granularity", 1.0);
    // A sleep of 16 ms takes two steps of 15.6.
    assert!(window.shows("-46.6%"));
    window.press(Key::Escape);
    assert!(!window.shows("Not a measurement") && window.take_requests().is_empty());
}

#[test]
fn a_button_runs_the_comparison_and_shows_its_result() {
    let mut window = Window::at_tab("judder", "Pacing");
    window.click("Measure all");
    window.app().report.comparing = Comparing::Running(0.5);
    window.settle();
    window.click("Stop");
    assert_eq!(window.take_requests(), ["Compare", "StopCompare"]);

    let (work, model) = (Work::default(), DisplayModel::ideal(60.0, TICK));
    let agenda = Agenda {
        modes: vec![Mode::Sleep],
        length: Duration::from_secs(2),
        work,
    };
    let comparison = Comparison::modelled("judder", &model, &agenda).unwrap();
    window.app().report.comparing = Comparing::Done(comparison.into());
    window.settle();
    assert!(window.shows("sleep runs 4.2% fast"));
    window.click("Close");
    assert!(!window.shows("sleep runs"));
    window.click("Show the result");
    assert!(window.shows("sleep runs"));
}
