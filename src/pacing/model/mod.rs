//! The display model: the window's two threads and their schedulers, on virtual clocks, in front of
//! an ideal display. Ticking costs nothing; only drawing and the added work take time.

mod machine;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Result, ensure};

use super::display::VariableRefresh;
use super::record::{Run, Shown};
use super::{Mode, Work};
use machine::Machine;

/// With no work at all, an uncapped loop would draw endless frames in no time.
pub const LEAST_UNCAPPED_FRAME: Duration = Duration::from_micros(100);
/// The deepest queue that can be modelled.
pub const MOST_QUEUED: u32 = 8;
const WARM_UP: Duration = Duration::from_secs(1);
/// The model shows the steady state. With frames slower than the display, `Aim` may take this many
/// to bring the moment shown to the ticks, and until then the speed is out by up to 0.03%.
const SETTLING_FRAMES: u64 = 3000;
const MOST_FRAMES: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DisplayModel {
    /// With `variable`, this is only the rate that `deadline` keeps.
    pub refresh_hz: f64,
    pub variable: Option<VariableRefresh>,
    /// How many finished frames may wait under `vsync` while the next is drawn.
    pub queue: u32,
    pub tick_length: Duration,
    pub work: Work,
    /// What each frame costs the render thread, besides any added work.
    pub draw: Duration,
    /// What the sleeping modes aim for, in place of the tick in whole milliseconds.
    pub sleep: Option<Duration>,
    /// The pacing thread's sleeps end only at multiples of this.
    pub timer: Option<Duration>,
    /// The most by which a wake-up is late.
    pub jitter: Duration,
    pub seed: u64,
}

impl DisplayModel {
    /// A fixed rate, one waiting frame, exact sleeps and no work.
    pub fn ideal(refresh_hz: f64, tick_length: Duration) -> Self {
        Self {
            refresh_hz,
            variable: None,
            queue: 1,
            tick_length,
            work: Work::default(),
            draw: Duration::ZERO,
            sleep: None,
            timer: None,
            jitter: Duration::ZERO,
            seed: 0,
        }
    }

    /// The frames from one that is shown to the first that is shown `length` or more later.
    pub fn run(&self, mode: Mode, length: Duration) -> Result<Run> {
        self.record(Machine::new(*self, mode), SETTLING_FRAMES, length)
    }

    pub fn fastest_hz(&self) -> f64 {
        self.variable.map_or(self.refresh_hz, |range| range.high)
    }

    /// A mode that waits for the display warms up for at least `settling` frames.
    fn record(&self, mut machine: Machine, settling: u64, length: Duration) -> Result<Run> {
        let mode = machine.mode;
        let (mut frames, mut shown) = (Vec::new(), Vec::<Shown>::new());
        // The refresh that is nearest to the end counts as at it.
        let length = length.saturating_sub(Duration::from_secs_f64(0.5 / self.fastest_hz()));
        for number in 0.. {
            let (frame, refresh) = machine.frame();
            if frame.finished < WARM_UP || (mode.waits_for_display() && number < settling) {
                continue;
            }
            match shown[..] {
                // Only a later refresh proves that the last frame was not replaced.
                [first, .., last]
                    if last.refresh.time - first.refresh.time >= length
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
            present_mode: machine::present_mode(mode),
            vsync_effective: Some(mode.waits_for_display()),
            cpu_pct: None,
            frames,
            shown: Some(shown),
            is_estimated: false,
        })
    }
}
