use super::*;
use crate::pacing::Figures;

const RATES: [f64; 5] = [59.94, 60.0, 75.0, 144.0, 240.0];
/// Evenness must not wait for the steady state, only for the grid to be found.
const FIRST_FRAMES: u64 = 24;

fn ms(millis: f64) -> Duration {
    Duration::from_secs_f64(millis / 1e3)
}

fn model(refresh_hz: f64, work_ms: u64) -> DisplayModel {
    DisplayModel {
        work: Work::even(Duration::from_millis(work_ms)),
        ..DisplayModel::ideal(refresh_hz, Duration::from_secs(1) / 60)
    }
}

fn figures(model: DisplayModel, mode: Mode) -> Figures {
    Figures::of(&model.run(mode, Duration::from_secs(10)).unwrap())
}

/// FPS, speed error in percent, repeats and skips a second, to two decimals.
fn outcome(model: DisplayModel, mode: Mode) -> [f64; 4] {
    let it = figures(model, mode);
    [
        it.fps,
        it.speed_error_pct,
        it.repeated_per_s.unwrap(),
        it.skipped_per_s.unwrap(),
    ]
    .map(|figure| (figure * 100.0).round() / 100.0)
}

/// The size of the largest animation error, in milliseconds.
fn worst_error(seen: &[[f64; 2]]) -> f64 {
    let error = |[a, b]: &[[f64; 2]; 2]| ((b[1] - a[1]) - (b[0] - a[0])).abs() * 1e3;
    seen.array_windows().map(error).fold(0.0, f64::max)
}

#[test]
fn at_60_hz_with_light_work() {
    assert_eq!(outcome(model(60.0, 4), Mode::Sleep), [62.5, 4.17, 0.0, 2.5]);
    assert_eq!(
        outcome(model(60.0, 4), Mode::FixedSleep),
        [50.0, -16.67, 10.0, 0.0]
    );
    for mode in [Mode::Vsync, Mode::LowLatency] {
        assert_eq!(outcome(model(60.0, 4), mode), [60.0, 0.0, 0.0, 0.0]);
        assert_eq!(figures(model(60.0, 4), mode).animation_error_ms.rms, 0.0);
    }
}

#[test]
fn at_60_hz_with_more_work_than_a_refresh() {
    let heavy = model(60.0, 20);
    assert_eq!(outcome(heavy, Mode::Vsync), [50.0, 0.0, 10.0, 0.0]);
    assert_eq!(outcome(heavy, Mode::Sleep), [50.0, -16.67, 10.0, 0.0]);
    // Four steps in five are 10/3 ms too long and the fifth is 40/3 ms too short.
    let rms = |mode| figures(heavy, mode).animation_error_ms.rms;
    assert!((rms(Mode::Deadline) - 20.0 / 3.0).abs() < 0.02);
    // Vsync knows which frames will be a refresh late, and draws them for it.
    assert!(rms(Mode::Vsync) <= 0.01);
}

#[test]
fn any_rate_and_work_give_what_arithmetic_does() {
    for hz in [24.0, 30.0, 50.0, 59.94, 60.0, 62.5, 75.0, 144.0, 240.0] {
        for work_ms in [0, 1, 4, 7, 16, 17, 20, 33, 50, 250] {
            for mode in Mode::ALL {
                let work = work_ms as f64;
                let interval = match mode {
                    Mode::Vsync | Mode::Deadline => work.max(1e3 / hz),
                    Mode::LowLatency => (work * hz / 1e3).ceil().max(1.0) * 1e3 / hz,
                    Mode::Sleep | Mode::Timer => work.max(16.0),
                    Mode::FixedSleep => work + 16.0,
                    Mode::Uncapped => work.max(0.1),
                };
                let fps = 1e3 / interval;
                let speed = if mode.interpolates() {
                    0.0
                } else {
                    fps / 0.6 - 100.0
                };
                let expected = [fps, speed, (hz - fps).max(0.0), (fps - hz).max(0.0)];
                let found = outcome(model(hz, work_ms), mode);
                // Counts over ten seconds may be out by one at each end.
                let tolerances = [0.01, 0.01, 0.2, 0.2];
                assert!(
                    (0..4).all(|i| (found[i] - expected[i]).abs() <= tolerances[i]),
                    "{mode} at {hz} Hz with {work} ms: {found:?}, not {expected:?}"
                );
            }
        }
    }
}

#[test]
fn jitter_slows_relative_sleeps_only() {
    let model = DisplayModel {
        jitter: Duration::from_millis(1),
        ..model(60.0, 4)
    };
    let interval = |mode| figures(model, mode).interval_ms;
    // The mean of 500 overshoots, uniform over 1 ms, is 0.5 ms give or take 0.013.
    assert!((interval(Mode::FixedSleep).mean - 20.5).abs() < 0.05);
    assert!((interval(Mode::Timer).mean - 16.0).abs() < 0.01);
    assert!(interval(Mode::Timer).sd > 0.3);
    assert_eq!(interval(Mode::Deadline).sd, 0.0);
}

#[test]
fn vsync_is_even_at_any_rate_and_tick_though_wake_ups_are_late() {
    // From four times the usual speed to a hundredth of it.
    for tick_ms in [4.1667, 10.0, 16.6667, 33.0, 1666.7] {
        for (hz, seed) in RATES.into_iter().zip(0..) {
            for (mode, queue) in [(Mode::Vsync, 0), (Mode::Vsync, 2), (Mode::LowLatency, 0)] {
                let model = DisplayModel {
                    tick_length: ms(tick_ms),
                    jitter: ms(2.0),
                    queue,
                    seed,
                    ..model(hz, 1)
                };
                let machine = Machine::new(model, mode);
                let run = model.record(machine, FIRST_FRAMES, Duration::from_secs(10));
                let worst = worst_error(&run.unwrap().seen());
                assert!(worst <= 0.01, "{mode}, {model:?}: {worst}");
            }
        }
    }
}

#[test]
fn speed_stays_true_for_an_hour_with_display_times_or_a_fitted_grid() {
    for hz in RATES {
        for tells_times in [true, false] {
            let model = DisplayModel {
                jitter: ms(2.0),
                ..model(hz, 1)
            };
            let mut machine = Machine::new(model, Mode::Vsync);
            machine.tells_times = tells_times;
            // As Windows reports it.
            machine.vsync.set_display(Some(hz.floor()), 1);
            let seen = model.record(machine, FIRST_FRAMES, Duration::from_secs(3600));
            let seen = seen.unwrap().seen();
            let [time, simulated] = seen[seen.len() - 1];
            assert!((simulated / time - 1.0).abs() < 1e-4, "{hz} Hz");
            // A fitted period takes some seconds to become that good.
            let settled = if tells_times { 0 } else { 5 * hz as usize };
            let worst = worst_error(&seen[settled..]);
            assert!(worst <= 0.01, "{hz} Hz, {tells_times}: {worst}");
        }
    }
}

#[test]
fn each_waiting_frame_adds_a_refresh_of_latency() {
    let latency = |mode, queue| {
        let model = DisplayModel {
            queue,
            ..model(50.0, 4)
        };
        figures(model, mode).latency_ms.unwrap().mean
    };
    let by_depth = [0, 1, 3].map(|queue| latency(Mode::Vsync, queue));
    assert_eq!(by_depth, [20.0, 40.0, 80.0]);
    // The work, and a tenth of a refresh.
    assert_eq!(latency(Mode::LowLatency, 3), 6.0);
}

#[test]
fn low_latency_works_on_a_fitted_grid_too() {
    let model = DisplayModel {
        jitter: ms(1.0),
        ..model(60.0, 4)
    };
    let mut machine = Machine::new(model, Mode::LowLatency);
    machine.tells_times = false;
    let run = model.record(machine, FIRST_FRAMES, Duration::from_secs(10));
    let it = Figures::of(&run.unwrap());
    assert_eq!(it.repeated_per_s, Some(0.0));
    // At most the work, a late wake-up and the margin.
    assert!(it.latency_ms.unwrap().p99 <= 6.7);
}

#[test]
fn with_no_queue_a_slow_frame_waits_for_a_whole_refresh() {
    let fps = |queue, mode| {
        let model = DisplayModel {
            queue,
            draw: ms(8.0),
            ..model(30.0, 30)
        };
        outcome(model, mode)[0]
    };
    // 38 ms is two refreshes, or 26.32 frames a second. A sleeping loop draws on another thread.
    assert_eq!([fps(0, Mode::Vsync), fps(1, Mode::Vsync)], [15.0, 26.32]);
    assert_eq!(fps(0, Mode::Sleep), 33.33);
}

#[test]
fn a_coarse_timer_turns_a_sleep_of_16_ms_into_two_of_its_steps() {
    let coarse = |sleep_ms, work_ms| DisplayModel {
        sleep: Some(ms(sleep_ms)),
        timer: Some(ms(15.6)),
        ..model(60.0, work_ms)
    };
    for work_ms in [0, 4] {
        for mode in [Mode::Sleep, Mode::FixedSleep] {
            // 1000 / 31.2 frames a second, each a tick of 1/60 s.
            assert_eq!(outcome(coarse(16.0, work_ms), mode)[..2], [32.05, -46.58]);
        }
    }
    assert_eq!(outcome(coarse(15.0, 0), Mode::Sleep)[..2], [64.1, 6.84]);
    assert_eq!(outcome(coarse(16.0, 4), Mode::Vsync), [60.0, 0.0, 0.0, 0.0]);
}

#[test]
fn variable_refresh_shows_every_frame_within_its_range() {
    let variable = |work_ms| DisplayModel {
        variable: Some(VariableRefresh {
            low: 48.0,
            high: 144.0,
        }),
        ..model(144.0, work_ms)
    };
    assert_eq!(outcome(variable(4), Mode::Sleep), [62.5, 4.17, 0.0, 0.0]);
    // Every step is a tick of 16.667 ms shown for 16.
    let sleep = figures(variable(4), Mode::Sleep);
    assert_eq!(sleep.animation_error_ms.rms, 0.6667);
    assert_eq!(sleep.latency_ms.unwrap().mean, 4.0);
    assert_eq!(outcome(variable(4), Mode::Vsync), [144.0, 0.0, 0.0, 0.0]);
    assert_eq!(outcome(variable(10), Mode::Vsync), [100.0, 0.0, 0.0, 0.0]);
    assert_eq!(
        figures(variable(10), Mode::Vsync).animation_error_ms.rms,
        0.0
    );
    // Below the range, the display repeats each frame once.
    assert_eq!(outcome(variable(40), Mode::Vsync), [25.0, 0.0, 25.0, 0.0]);
    assert_eq!(outcome(variable(4), Mode::Uncapped)[..3], [250.0, 0.0, 0.0]);
}

#[test]
fn a_missed_refresh_at_either_end_of_a_run_is_not_taken_for_a_wrong_speed() {
    for hitch_every in 10..70 {
        let mut model = model(60.0, 4);
        (model.work.hitch, model.work.hitch_every) = (ms(50.0), hitch_every);
        assert_eq!(outcome(model, Mode::Vsync)[1], 0.0, "{hitch_every}");
    }
}

#[test]
fn a_queue_absorbs_the_hitches_that_fit_in_it() {
    let repeats = |queue| {
        let mut model = model(50.0, 4);
        (model.queue, model.work.hitch, model.work.hitch_every) = (queue, ms(30.0), 49);
        outcome(model, Mode::Vsync)[2]
    };
    // With no queue, 48 frames of one refresh and one of two take a second.
    assert_eq!([repeats(0), repeats(1)], [1.0, 0.0]);
}
