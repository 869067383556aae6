use std::time::Duration;

use super::*;
use crate::pacing::{Agenda, DisplayModel, Work};

/// Two seconds at 60 Hz.
fn comparison(work_ms: u64, modes: &[Mode]) -> Comparison {
    let work = Work::even(Duration::from_millis(work_ms));
    let model = DisplayModel {
        work,
        ..DisplayModel::ideal(60.0, Duration::from_secs(1) / 60)
    };
    let agenda = Agenda {
        modes: modes.into(),
        length: Duration::from_secs(2),
        work,
    };
    Comparison::modelled("demo", &model, &agenda).unwrap()
}

#[test]
fn the_verdict_follows_the_figures() {
    let light = comparison(4, &[Mode::Vsync, Mode::Sleep]);
    let lines = [
        "By the model, use vsync: it has the least animation error, 0.00 ms against 3.40 ms for \
         sleep, at a cost of 33.3 ms of latency.",
        "vsync keeps true speed and shows one new frame at every refresh.",
        "sleep runs 4.2% fast and skips 2.5 frames a second.",
    ];
    assert_eq!(light.verdict, lines);
    assert_eq!(light.winner, Some(Mode::Vsync));
}

#[test]
fn a_machine_that_cannot_keep_up_has_no_winner() {
    let heavy = comparison(20, &[Mode::Vsync, Mode::Sleep]);
    let lines = [
        "No winner: the machine could not keep up (vsync had no new frame for 17% of refreshes).",
        "vsync keeps true speed and repeats 10.0 frames a second.",
        "sleep runs 16.7% slow and repeats 10.0 frames a second.",
    ];
    assert_eq!(heavy.verdict, lines);
    let sleeping = comparison(20, &[Mode::Sleep, Mode::FixedSleep]);
    assert!(sleeping.verdict[0].contains("a frame took 20.0 ms, and a refresh 16.7"));
    assert_eq!([heavy.winner, sleeping.winner], [None; 2]);
}

#[test]
fn latency_decides_between_the_two_vsyncs_unless_it_costs_repeats() {
    let mut all = comparison(4, &Mode::ALL);
    assert_eq!(all.winner, Some(Mode::LowLatency));
    // Two refreshes, against the work and the margin.
    assert!(all.verdict[0].contains("27.7 ms sooner, at a cost of 5.7 ms of latency"));
    all.modes[Mode::LowLatency as usize].repeated_per_s = Some(0.5);
    assert_eq!(verdict(&all).0, None);
}

#[test]
fn a_difference_within_the_scatter_has_no_winner() {
    let alike = comparison(4, &[Mode::Sleep, Mode::Timer]);
    assert!(alike.verdict[0].starts_with("No winner: the animation errors of sleep (3.40 ms"));

    let mut noisy = Comparison {
        source: Source::Measured,
        ..comparison(4, &[Mode::Vsync, Mode::Sleep])
    };
    noisy.modes[0].cpu_pct = Some(12.0);
    noisy.modes[1].error_scatter_ms = Some(3.3);
    let (_, lines) = verdict(&noisy);
    assert!(lines[0].starts_with("Use vsync: ") && lines[0].ends_with("latency and 12.0% CPU."));
    noisy.modes[1].error_scatter_ms = Some(3.5);
    assert_eq!(verdict(&noisy).0, None);
}

#[test]
fn limits_of_the_measurement_come_first() {
    let mut limited = Comparison {
        source: Source::Measured,
        only_fifo: true,
        estimated: &["latency_ms"],
        ..comparison(4, &[Mode::Vsync, Mode::Sleep])
    };
    limited.modes[0].vsync_effective = Some(false);
    for frame in limited.runs.iter_mut().flat_map(|run| &mut run.frames) {
        frame.tick *= 2;
    }
    let (_, lines) = verdict(&limited);
    assert!(lines[0].starts_with("vsync could not be measured here: presenting did not wait"));
    assert!(lines[1].ends_with("are estimates."));
    assert!(lines[2].starts_with("The comparison is limited"));
    assert!(lines[3].starts_with("Drawing was too slow for one frame a tick in: sleep."));
    assert!(lines[4].starts_with("By these estimates, use vsync"));
}
