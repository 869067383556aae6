use std::time::Duration;

use super::*;
use crate::pacing::{Agenda, Comparing, Comparison, DisplayModel, Mode};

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
    let expected = ["SetPacing(FixedSleep)", "SetWork(50ms)", "Hitch"];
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
fn the_side_by_side_view_is_labelled_as_a_model() {
    let mut window = Window::at_tab("judder", "Pacing");
    window.app().report.tick_length = TICK;
    window.click("Side by side");
    for text in ["Not a measurement", "+4.2%", "2.5 a second"] {
        assert!(window.shows(text), "{text}");
    }
    window.slide("Model work", 1.0);
    // A tick of 1/60 s takes 50 ms.
    assert!(window.shows("-66.7%"));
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

    let (work, jitter) = Default::default();
    let model = DisplayModel {
        refresh_hz: 60.0,
        tick_length: TICK,
        work,
        jitter,
        seed: 0,
    };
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
