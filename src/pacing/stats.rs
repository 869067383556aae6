//! The figures of a run, as `docs/pacing.md` defines them.

use std::time::Duration;

use serde::Serialize;

use super::clock::millis;
use super::record::{FrameRecord, Run};
use super::{Mode, PresentMode};

/// A run's scatter is found from this many equal parts of it.
const PARTS: usize = 5;
/// Student's t for 95% confidence from that many parts.
const STUDENT_T: f64 = 2.776;
/// The frames at each end of a run that its speed is taken from.
const END_FRAMES: usize = 7;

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
    /// How far the rms error of another such run may be expected to differ. `None` if it is too
    /// short to tell.
    pub error_scatter_ms: Option<f64>,
    pub speed_error_pct: f64,
    pub repeated_per_s: Option<f64>,
    pub skipped_per_s: Option<f64>,
    pub latency_ms: Option<Latency>,
    /// The median time from the start of a frame's work to the end of its present.
    pub frame_ms: f64,
    pub cpu_pct: Option<f64>,
}

/// From the start of a frame's work to its display.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Latency {
    pub mean: f64,
    pub p99: f64,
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
        let seen = run.seen();
        let errors = errors_ms(&seen);
        let error_scatter_ms = scatter_of_rms(&errors).map(rounded);
        let errors = Sample::new(errors);
        let latency = run.latencies_ms().map(|all| Sample::new(all).spread());
        let cost = |frame: &FrameRecord| millis(frame.taken.saturating_sub(frame.began));
        let costs = Sample::new(run.frames.iter().map(cost).collect());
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
            error_scatter_ms,
            speed_error_pct: rounded((speed(run, &seen) - 1.0) * 100.0),
            repeated_per_s: faults.map(|[repeated, _]| repeated),
            skipped_per_s: faults.map(|[_, skipped]| skipped),
            latency_ms: latency.map(|Spread { mean, p99, .. }| Latency { mean, p99 }),
            frame_ms: rounded(costs.percentile(50)),
            cpu_pct: run.cpu_pct.map(rounded),
        }
    }
}

/// The size of each step's animation error, given each frame's time and simulated time in seconds.
fn errors_ms(points: &[[f64; 2]]) -> Vec<f64> {
    let error = |[a, b]: &[[f64; 2]; 2]| ((b[1] - a[1]) - (b[0] - a[0])).abs() * 1e3;
    points.array_windows().map(error).collect()
}

/// Simulated time over wall time. Each frame is timed by the moment that it is drawn for, so that
/// jitter at the two ends of the run is not taken for a wrong speed. Under vsync that is its display,
/// unless the display had no grid, in which case the frames follow their beginnings more closely.
fn speed(run: &Run, seen: &[[f64; 2]]) -> f64 {
    let point = |frame: &FrameRecord| [frame.began.as_secs_f64(), frame.simulated];
    let begun = Vec::from_iter(run.frames.iter().map(point));
    let misfit = |points| rounded(Sample::new(errors_ms(points)).percentile(50));
    let [from, to] = if run.mode.waits_for_display() && misfit(seen) <= misfit(&begun) {
        // A frame that missed its refresh is behind the rest, so each end takes a typical one.
        let typical = |part: &[[f64; 2]]| {
            let mut part = part.to_vec();
            part.sort_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])));
            part[part.len() / 2]
        };
        let size = (seen.len() / PARTS).clamp(1, END_FRAMES);
        [&seen[..size], &seen[seen.len() - size..]].map(typical)
    } else {
        [begun[0], begun[begun.len() - 1]]
    };
    (to[1] - from[1]) / (to[0] - from[0])
}

/// Half the width of the 95% confidence interval, by the method of batch means.
fn scatter_of_rms(values: &[f64]) -> Option<f64> {
    if values.len() < 2 * PARTS {
        return None;
    }
    let rms = |part: usize| {
        let part = &values[part * values.len() / PARTS..(part + 1) * values.len() / PARTS];
        (part.iter().map(|value| value * value).sum::<f64>() / part.len() as f64).sqrt()
    };
    let parts = Sample::new((0..PARTS).map(rms).collect());
    Some(STUDENT_T * parts.spread().sd / ((PARTS - 1) as f64).sqrt())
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
    use super::super::display::Refresh;
    use super::super::record::Shown;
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
                began: time,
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
            is_estimated: true,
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
    fn display_times_give_repeats_and_latency() {
        let mut run = run();
        let shown = |(frame, record): (usize, &FrameRecord)| {
            let time = record.began + Duration::from_millis(10);
            let number = time.as_millis() as u64 / 10;
            let refresh = Refresh { number, time };
            Shown { frame, refresh }
        };
        run.shown = Some(run.frames.iter().enumerate().map(shown).collect());
        let figures = Figures::of(&run);
        assert_eq!(figures.repeated_per_s, Some(rounded(6.0 / 2.06)));
        assert_eq!(figures.skipped_per_s, Some(0.0));
        assert_eq!(figures.latency_ms.map(|it| it.mean), Some(10.0));
    }

    #[test]
    fn with_no_grid_a_latency_that_grows_is_not_taken_for_a_wrong_speed() {
        let mut run = run();
        run.mode = Mode::Vsync;
        for frame in &mut run.frames {
            frame.simulated = frame.began.as_secs_f64();
        }
        let shown = |(frame, record): (usize, &FrameRecord)| {
            let number = frame as u64;
            let time = record.began + Duration::from_micros(100 * number);
            let refresh = Refresh { number, time };
            Shown { frame, refresh }
        };
        run.shown = Some(run.frames.iter().enumerate().map(shown).collect());
        assert_eq!(Figures::of(&run).speed_error_pct, 0.0);
    }

    #[test]
    fn scatter_is_large_for_one_accident_and_nil_for_a_steady_fault() {
        assert_eq!(scatter_of_rms(&[0.0, 3.0].repeat(10)), Some(0.0));
        // The parts are 5, 0, 0, 0 and 0, whose mean has a standard error of 1.
        let accident = [[5.0; 2].as_slice(), &[0.0; 8]].concat();
        assert_eq!(scatter_of_rms(&accident), Some(STUDENT_T));
        assert_eq!(scatter_of_rms(&accident[1..]), None);
    }
}
