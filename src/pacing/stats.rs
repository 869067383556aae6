//! The figures of a run, as `docs/pacing.md` defines them.

use std::time::Duration;

use serde::Serialize;

use super::record::Run;
use super::{Mode, PresentMode};

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Figures {
    pub pacing: Mode,
    pub present_mode: PresentMode,
    pub vsync_effective: Option<bool>,
    pub frames: usize,
    pub fps: f64,
    pub low_1pct_fps: f64,
    pub interval_ms: Spread,
    pub animation_error_ms: ErrorSize,
    pub speed_error_pct: f64,
    pub repeated_per_s: Option<f64>,
    pub skipped_per_s: Option<f64>,
    pub cpu_pct: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    pub mean: f64,
    pub sd: f64,
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ErrorSize {
    pub rms: f64,
    /// Of the magnitude.
    pub p99: f64,
}

impl Figures {
    pub fn of(run: &Run) -> Self {
        let (first, last) = (run.frames[0], run.frames[run.frames.len() - 1]);
        let seconds = (last.finished - first.finished).as_secs_f64();
        let intervals = Sample::new(run.intervals_ms());
        let error = |[a, b]: &[[f64; 2]; 2]| ((b[1] - a[1]) - (b[0] - a[0])).abs() * 1e3;
        let errors = Sample::new(run.seen().array_windows().map(error).collect());
        let faults = run.shown.as_deref().map(|shown| {
            let (first, last) = (shown[0], shown[shown.len() - 1]);
            let seconds = (last.refresh.time - first.refresh.time).as_secs_f64();
            let refreshes = (last.refresh.number - first.refresh.number) as usize;
            [refreshes, last.frame - first.frame]
                .map(|count| rounded((count - (shown.len() - 1)) as f64 / seconds))
        });
        Self {
            pacing: run.mode,
            present_mode: run.present_mode,
            vsync_effective: run.vsync_effective,
            frames: run.frames.len(),
            fps: rounded((run.frames.len() - 1) as f64 / seconds),
            low_1pct_fps: intervals.low_1pct_fps(),
            interval_ms: intervals.spread(),
            animation_error_ms: ErrorSize {
                rms: rounded(errors.mean_of(|error| error * error).sqrt()),
                p99: rounded(errors.percentile(99)),
            },
            speed_error_pct: rounded(((last.simulated - first.simulated) / seconds - 1.0) * 100.0),
            repeated_per_s: faults.map(|[repeated, _]| repeated),
            skipped_per_s: faults.map(|[_, skipped]| skipped),
            cpu_pct: run.cpu_pct.map(rounded),
        }
    }
}

/// At least one value, in rising order.
pub struct Sample(Vec<f64>);

impl Sample {
    pub fn new(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100).max(1) - 1]
    }

    fn mean_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.0.iter().copied().map(term).sum::<f64>() / self.0.len() as f64
    }

    pub fn spread(&self) -> Spread {
        let mean = self.mean_of(|value| value);
        Spread {
            mean: rounded(mean),
            sd: rounded(self.mean_of(|value| (value - mean).powi(2)).sqrt()),
            p50: rounded(self.percentile(50)),
            p99: rounded(self.percentile(99)),
            max: rounded(self.percentile(100)),
        }
    }

    /// The rate of the mean of the slowest 1% of intervals in milliseconds.
    pub fn low_1pct_fps(&self) -> f64 {
        let count = self.0.len().div_ceil(100);
        rounded(1e3 * count as f64 / self.0.iter().rev().take(count).sum::<f64>())
    }
}

/// To four decimals, which is finer than any figure here is known. Adding zero turns -0 into 0.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

/// The share of one core used over `wall`, from two readings of the process's time.
pub fn cpu_pct(from: Option<Duration>, to: Option<Duration>, wall: Duration) -> Option<f64> {
    Some(to?.saturating_sub(from?).div_duration_f64(wall) * 100.0)
}

#[cfg(test)]
mod tests {
    use super::super::FrameRecord;
    use super::*;

    /// 198 intervals of 10 ms, one of 30 and one of 50; every frame advances 10 ms.
    fn run() -> Run {
        let frame = |n: u64| {
            let late = if n > 150 {
                60
            } else if n > 50 {
                20
            } else {
                0
            };
            let time = Duration::from_millis(n * 10 + late);
            FrameRecord {
                tick: n,
                simulated: n as f64 / 100.0,
                finished: time,
                taken: time,
            }
        };
        Run {
            mode: Mode::Sleep,
            present_mode: PresentMode::Immediate,
            vsync_effective: Some(false),
            cpu_pct: None,
            frames: (0..=200).map(frame).collect(),
            shown: None,
        }
    }

    #[test]
    fn figures_follow_their_definitions() {
        let figures = Figures::of(&run());
        assert_eq!(figures.fps, rounded(200.0 / 2.06));
        assert_eq!(figures.low_1pct_fps, 25.0);
        let sd = rounded((2000.0 / 200.0 - 0.3f64.powi(2)).sqrt());
        assert_eq!(
            figures.interval_ms,
            Spread {
                mean: 10.3,
                sd,
                p50: 10.0,
                p99: 10.0,
                max: 50.0
            }
        );
        assert_eq!(figures.animation_error_ms.rms, rounded(10f64.sqrt()));
        assert_eq!(figures.speed_error_pct, rounded(-6.0 / 2.06));
        assert_eq!(
            (figures.repeated_per_s, figures.skipped_per_s),
            (None, None)
        );
    }

    #[test]
    fn repeats_are_estimated_only_where_the_display_keeps_time() {
        let mut measured = run();
        measured.estimate_shown(Some(100.0));
        let figures = Figures::of(&measured);
        assert_eq!(figures.repeated_per_s, Some(rounded(6.0 / 2.06)));
        assert_eq!(figures.skipped_per_s, Some(0.0));

        let mut unthrottled = Run {
            present_mode: PresentMode::Fifo,
            ..run()
        };
        unthrottled.estimate_shown(Some(100.0));
        assert_eq!(unthrottled.shown, None);
    }
}
