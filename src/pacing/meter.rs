//! The live figures of a running window, kept in bounded memory.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::clock::{self, millis};
use super::stats::{Sample, cpu_pct};
use super::{Activity, LoopReport, PresentMode, Span};

/// How many intervals the graph shows.
pub const GRAPHED_INTERVALS: usize = 240;
/// Figures change this often, which is slowly enough to read.
pub const READING_EVERY: Duration = Duration::from_millis(250);
/// The readings that span one second.
const READINGS: usize = 5;
/// The intervals that vsync is judged on: many more than a swapchain can queue.
const EVIDENCE: usize = 12;
/// How far from the refresh interval a loop that waits for the display may be.
const VSYNC_TOLERANCE: f64 = 0.15;

/// Some ticks, and what they cost the simulation thread.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SimTotals {
    pub ticks: u64,
    pub ticking: Duration,
    pub publishing: Duration,
}

impl std::ops::AddAssign for SimTotals {
    fn add_assign(&mut self, more: Self) {
        self.ticks += more.ticks;
        self.ticking += more.ticking;
        self.publishing += more.publishing;
    }
}

/// The latest spans of one thread.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spans {
    #[serde(with = "serde_big_array::BigArray")]
    ring: [Span; 96],
    pushed: usize,
}

impl Default for Spans {
    fn default() -> Self {
        Self {
            ring: [Span::default(); _],
            pushed: 0,
        }
    }
}

impl Spans {
    pub fn push(&mut self, activity: Activity, start: Duration, end: Duration) {
        self.ring[self.pushed % self.ring.len()] = Span {
            activity,
            start,
            end,
        };
        self.pushed += 1;
    }

    pub fn latest(&self) -> &[Span] {
        &self.ring[..self.pushed.min(self.ring.len())]
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    time: Duration,
    frames: u64,
    drawing: Duration,
    sim: SimTotals,
    cpu: Option<Duration>,
}

#[derive(Debug, Default)]
pub struct Meter {
    totals: Reading,
    readings: VecDeque<Reading>,
    /// The intervals since the last `interrupt`.
    unbroken: usize,
}

impl Meter {
    /// Notes a frame presented at `time` that cost `drawing`, and brings `report` up to date.
    pub fn frame(
        &mut self,
        time: Duration,
        drawing: Duration,
        sim: SimTotals,
        report: &mut LoopReport,
    ) {
        let last = self.totals;
        self.totals = Reading {
            time,
            frames: last.frames + 1,
            drawing: last.drawing + drawing,
            sim,
            cpu: None,
        };
        if !self.readings.is_empty() {
            if report.intervals_ms.len() == GRAPHED_INTERVALS {
                report.intervals_ms.remove(0);
            }
            report.intervals_ms.push(millis(time - last.time));
            self.unbroken += 1;
            if self.unbroken.is_multiple_of(EVIDENCE) {
                report.vsync_effective = judge_vsync(report).or(report.vsync_effective);
            }
        }
        if self
            .readings
            .back()
            .is_none_or(|last| time >= last.time + READING_EVERY)
        {
            self.read(report);
        }
    }

    /// Frames have stopped or changed their pacing: no figure may span this moment.
    pub fn interrupt(&mut self) {
        self.readings.clear();
        self.unbroken = 0;
    }

    fn read(&mut self, report: &mut LoopReport) {
        let to = Reading {
            cpu: clock::cpu_time(),
            ..self.totals
        };
        if self.readings.len() == READINGS {
            self.readings.pop_front();
        }
        self.readings.push_back(to);
        let from = self.readings[0];
        let (frames, ticks) = (to.frames - from.frames, to.sim.ticks - from.sim.ticks);
        if frames == 0 {
            return;
        }
        let elapsed = to.time - from.time;
        report.fps = frames as f64 / elapsed.as_secs_f64();
        report.ticks_per_s = ticks as f64 / elapsed.as_secs_f64();
        report.frame_ms = millis(to.drawing - from.drawing) / frames as f64;
        if ticks > 0 {
            report.tick_ms = millis(to.sim.ticking - from.sim.ticking) / ticks as f64;
            report.publish_ms = millis(to.sim.publishing - from.sim.publishing) / ticks as f64;
        }
        report.cpu_pct = cpu_pct(from.cpu, to.cpu, elapsed);
        let intervals = Sample::new(report.intervals_ms.clone());
        report.low_1pct_fps = intervals.low_1pct_fps();
        report.jitter_ms = intervals.spread().sd;
    }
}

/// Whether the display holds the loop to its rate. A loop slower than the display proves nothing.
fn judge_vsync(report: &LoopReport) -> Option<bool> {
    let Some(hz) = report
        .refresh_hz
        .filter(|_| report.present_mode == PresentMode::Fifo)
    else {
        return Some(false);
    };
    let latest = report.intervals_ms.last_chunk::<EVIDENCE>()?;
    let refreshes = Sample::new(latest.to_vec()).percentile(50) * hz / 1e3;
    (refreshes <= 1.0 + VSYNC_TOLERANCE).then_some(refreshes >= 1.0 - VSYNC_TOLERANCE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Frames `interval_ms` apart, each costing 2 ms and following two ticks of 3 ms.
    fn feed(meter: &mut Meter, report: &mut LoopReport, frames: u32, interval_ms: u64) {
        for _ in 0..frames {
            let Reading { time, mut sim, .. } = meter.totals;
            sim.ticks += 2;
            sim.ticking += Duration::from_millis(6);
            let time = time + Duration::from_millis(interval_ms);
            meter.frame(time, Duration::from_millis(2), sim, report);
        }
    }

    #[test]
    fn rates_cover_the_last_second_and_no_pause() {
        let (mut meter, mut report) = Default::default();
        feed(&mut meter, &mut report, 1000, 10);
        meter.interrupt();
        feed(&mut meter, &mut report, 1, 60_000);
        feed(&mut meter, &mut report, 20, 25);
        assert_eq!([report.fps, report.ticks_per_s], [40.0, 80.0]);
        assert_eq!(
            [report.frame_ms, report.tick_ms, report.low_1pct_fps],
            [2.0, 3.0, 40.0]
        );
        feed(&mut meter, &mut report, 25, 50);
        assert_eq!(
            (report.fps, report.intervals_ms.len()),
            (20.0, GRAPHED_INTERVALS)
        );
    }

    #[test]
    fn vsync_is_effective_when_frames_follow_the_refresh_rate() {
        let judge = |refresh_hz, present_mode, intervals_ms: &[u64]| {
            let mut report = LoopReport {
                refresh_hz,
                present_mode,
                ..LoopReport::default()
            };
            let mut meter = Meter::default();
            intervals_ms
                .iter()
                .for_each(|&ms| feed(&mut meter, &mut report, 30, ms));
            report.vsync_effective
        };
        assert_eq!(judge(Some(50.0), PresentMode::Fifo, &[20]), Some(true));
        assert_eq!(judge(Some(50.0), PresentMode::Fifo, &[1]), Some(false));
        assert_eq!(judge(Some(50.0), PresentMode::Fifo, &[30]), None);
        assert_eq!(judge(Some(50.0), PresentMode::Fifo, &[20, 30]), Some(true));
        assert_eq!(judge(Some(50.0), PresentMode::Mailbox, &[20]), Some(false));
        assert_eq!(judge(None, PresentMode::Fifo, &[20]), Some(false));
    }
}
