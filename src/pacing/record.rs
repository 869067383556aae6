//! What is kept of each frame, and of a run of frames under one mode.

use std::time::Duration;

use super::display::{Display, Refresh};
use super::{Mode, PresentMode};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameRecord {
    pub tick: u64,
    /// The simulated time that the picture shows, in seconds.
    pub simulated: f64,
    /// When present was called.
    pub finished: Duration,
    /// When it returned.
    pub taken: Duration,
}

/// At least two frames in a row.
#[derive(Clone, Debug)]
pub struct Run {
    pub mode: Mode,
    pub present_mode: PresentMode,
    pub vsync_effective: Option<bool>,
    pub cpu_pct: Option<f64>,
    pub frames: Vec<FrameRecord>,
    /// The frames that reached the display, where that is modelled or can be estimated.
    pub shown: Option<Vec<Shown>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shown {
    /// An index into `Run::frames`.
    pub frame: usize,
    pub refresh: Refresh,
}

impl Shown {
    /// Joins `shown`, in place of a frame that was waiting for the same refresh.
    pub fn join(self, shown: &mut Vec<Self>) {
        shown.pop_if(|last| last.refresh.number == self.refresh.number);
        shown.push(self);
    }
}

impl Run {
    /// Estimates what was shown, by giving the measured frames to an ideal display.
    pub fn estimate_shown(&mut self, refresh_hz: Option<f64>) {
        let is_unruled =
            self.present_mode == PresentMode::Fifo && self.vsync_effective == Some(false);
        let Some(hz) = refresh_hz.filter(|_| !is_unruled) else {
            return;
        };
        let mut display = Display::new(hz, self.present_mode);
        let mut shown = Vec::new();
        for (frame, record) in self.frames.iter().enumerate() {
            let refresh = display.present(record.taken);
            Shown { frame, refresh }.join(&mut shown);
        }
        self.shown = (shown.len() > 1).then_some(shown);
    }

    /// Between presents, in milliseconds.
    pub fn intervals_ms(&self) -> Vec<f64> {
        let interval = |[a, b]: &[FrameRecord; 2]| super::clock::millis(b.finished - a.finished);
        self.frames.array_windows().map(interval).collect()
    }

    /// For each frame seen, when it appeared and the simulated time it showed, in seconds from the
    /// first. Without display times, every frame counts as seen when it was presented.
    pub fn seen(&self) -> Vec<[f64; 2]> {
        let point = |time: Duration, frame: &FrameRecord| [time.as_secs_f64(), frame.simulated];
        let mut seen: Vec<_> = match &self.shown {
            Some(shown) => shown
                .iter()
                .map(|shown| point(shown.refresh.time, &self.frames[shown.frame]))
                .collect(),
            None => self
                .frames
                .iter()
                .map(|frame| point(frame.finished, frame))
                .collect(),
        };
        let first = seen[0];
        for point in &mut seen {
            *point = [point[0] - first[0], point[1] - first[1]];
        }
        seen
    }
}
