//! The display model: the window's two threads and their schedulers, on virtual clocks, in front of
//! an ideal display. Ticking and drawing cost nothing; only the added work takes time.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::clock::VirtualClock;
use super::display::Display;
use super::record::{FrameRecord, Run, Shown};
use super::schedule::{FrameSchedule, NextFrame, Stamp, TickSchedule};
use super::{Mode, PresentMode};

/// With no work at all, an uncapped loop would draw endless frames in no time.
pub const LEAST_UNCAPPED_FRAME: Duration = Duration::from_micros(100);
const WARM_UP: Duration = Duration::from_secs(1);
const MOST_FRAMES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DisplayModel {
    pub refresh_hz: f64,
    pub tick_length: Duration,
    pub work: Duration,
    /// The most by which a sleep overshoots.
    pub jitter: Duration,
    pub seed: u64,
}

impl DisplayModel {
    /// The frames from one that is shown to the first that is shown `length` or more later.
    pub fn run(&self, mode: Mode, length: Duration) -> Result<Run> {
        let mut machine = Machine::new(*self, mode);
        let (mut frames, mut shown) = (Vec::new(), Vec::<Shown>::new());
        let refreshes = (length.as_secs_f64() * self.refresh_hz).round().max(1.0) as u64;
        loop {
            let frame = machine.frame();
            let refresh = machine.display.present(frame.finished);
            if frame.finished < WARM_UP {
                continue;
            }
            match shown[..] {
                // Only a later refresh proves that the last frame was not replaced.
                [first, .., last]
                    if last.refresh.number - first.refresh.number >= refreshes
                        && refresh != last.refresh =>
                {
                    break;
                }
                [first] if refresh == first.refresh => frames.clear(),
                _ => {}
            }
            Shown {
                frame: frames.len(),
                refresh,
            }
            .join(&mut shown);
            frames.push(frame);
            ensure!(
                frames.len() <= MOST_FRAMES,
                "`{mode}` would draw over {MOST_FRAMES} frames: model fewer seconds or more work"
            );
        }
        Ok(Run {
            mode,
            present_mode: Machine::present_mode(mode),
            vsync_effective: Some(mode == Mode::Vsync),
            cpu_pct: None,
            frames,
            shown: Some(shown),
        })
    }
}

struct Machine {
    model: DisplayModel,
    mode: Mode,
    display: Display,
    simulation: VirtualClock,
    ticks: TickSchedule,
    tick: u64,
    stamp: Stamp,
    render: VirtualClock,
    frames: FrameSchedule,
}

impl Machine {
    fn new(model: DisplayModel, mode: Mode) -> Self {
        // A loop that only just outruns the display would take minutes to fill Fifo's queue.
        let mut display = Display::new(model.refresh_hz, Self::present_mode(mode));
        for _ in 0..2 {
            display.present(Duration::ZERO);
        }
        Self {
            model,
            mode,
            display,
            simulation: VirtualClock::new(model.jitter, model.seed),
            ticks: TickSchedule::new(mode, model.tick_length, Duration::ZERO),
            tick: 0,
            stamp: Stamp::default(),
            render: VirtualClock::new(model.jitter, !model.seed),
            frames: FrameSchedule::default(),
        }
    }

    fn present_mode(mode: Mode) -> PresentMode {
        if mode == Mode::Vsync {
            PresentMode::Fifo
        } else {
            PresentMode::Mailbox
        }
    }

    /// Runs the simulation thread through one tick and its sleep until the next.
    fn tick(&mut self, work: Duration) -> Duration {
        let start = self.simulation.now();
        self.simulation.spin_until(start + work);
        self.tick += 1;
        self.stamp = self.ticks.ticked(start, start + work);
        self.simulation.sleep_until(self.ticks.due());
        start + work
    }

    /// Runs the render thread through one frame.
    fn frame(&mut self) -> FrameRecord {
        let mut work = self.model.work;
        match self.frames.next(self.mode) {
            NextFrame::Now if self.mode == Mode::Uncapped => work = work.max(LEAST_UNCAPPED_FRAME),
            NextFrame::Now => {}
            NextFrame::AfterTick => {
                let handed_over = self.tick(std::mem::take(&mut work));
                self.render.spin_until(handed_over);
            }
            NextFrame::At { wake, deadline } => {
                self.render.sleep_until(wake);
                self.render.spin_until(deadline);
            }
        }
        let start = self.render.now();
        while self.mode.interpolates() && self.simulation.now() <= start {
            self.tick(Duration::ZERO);
        }
        self.frames.drew(
            start,
            Duration::from_secs_f64(self.model.refresh_hz.recip()),
        );
        let finished = start + work;
        let taken = self.display.takes_at(finished);
        self.render.spin_until(taken);
        let simulated = self.stamp.simulated(self.stamp.blend(start));
        FrameRecord {
            tick: self.tick,
            simulated,
            finished,
            taken,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::stats::Figures;
    use super::*;

    fn model(refresh_hz: f64, work_ms: u64) -> DisplayModel {
        DisplayModel {
            refresh_hz,
            tick_length: Duration::from_secs(1) / 60,
            work: Duration::from_millis(work_ms),
            jitter: Duration::ZERO,
            seed: 0,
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

    #[test]
    fn at_60_hz_with_light_work() {
        assert_eq!(outcome(model(60.0, 4), Mode::Sleep), [62.5, 4.17, 0.0, 2.5]);
        assert_eq!(
            outcome(model(60.0, 4), Mode::FixedSleep),
            [50.0, -16.67, 10.0, 0.0]
        );
        assert_eq!(outcome(model(60.0, 4), Mode::Vsync), [60.0, 0.0, 0.0, 0.0]);
        assert_eq!(
            figures(model(60.0, 4), Mode::Vsync).animation_error_ms.rms,
            0.0
        );
    }

    #[test]
    fn at_60_hz_with_more_work_than_a_refresh() {
        assert_eq!(
            outcome(model(60.0, 20), Mode::Vsync),
            [50.0, 0.0, 10.0, 0.0]
        );
        assert_eq!(
            outcome(model(60.0, 20), Mode::Sleep),
            [50.0, -16.67, 10.0, 0.0]
        );
        // Four steps in five are 10/3 ms too long and the fifth is 40/3 ms too short.
        let rms = figures(model(60.0, 20), Mode::Vsync).animation_error_ms.rms;
        assert!((rms - 20.0 / 3.0).abs() < 1e-3);
    }

    #[test]
    fn any_rate_and_work_give_what_arithmetic_does() {
        for hz in [24.0, 30.0, 50.0, 59.94, 60.0, 62.5, 75.0, 144.0, 240.0] {
            for work_ms in [0, 1, 4, 7, 16, 17, 20, 33, 50, 250] {
                for mode in Mode::ALL {
                    let work = work_ms as f64;
                    let interval = match mode {
                        Mode::Vsync | Mode::Deadline => work.max(1e3 / hz),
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
        assert!(figures(model, Mode::Vsync).animation_error_ms.rms < 0.05);
    }
}
