//! Leads a window through the modes and collects a run of each.
//!
//! The window sets the mode and the work that the trial wants, and shows it every frame. Each mode
//! warms up first without the added work, because only a loop that could outrun the display shows
//! whether the display holds it back, and then with it.

use std::time::Duration;

use super::stats::cpu_pct;
use super::{FrameRecord, LoopReport, Mode, Run, clock};

const IDLE_WARM_UP: Duration = Duration::from_millis(700);
const WARM_UP: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Agenda {
    pub modes: Vec<Mode>,
    /// Of each mode's measurement.
    pub length: Duration,
    pub work: Duration,
}

pub struct Trial {
    pub agenda: Agenda,
    pub runs: Vec<Run>,
    /// When this mode's first and latest frames were presented.
    span: Option<[Duration; 2]>,
    frames: Vec<FrameRecord>,
    cpu_at_start: Option<Duration>,
}

impl Trial {
    pub fn new(agenda: Agenda) -> Self {
        Self {
            agenda,
            runs: Vec::new(),
            span: None,
            frames: Vec::new(),
            cpu_at_start: None,
        }
    }

    /// The mode and the work to use now, or `None` when all is measured.
    pub fn wanted(&self) -> Option<(Mode, Duration)> {
        let work = if self.elapsed() < IDLE_WARM_UP {
            Duration::ZERO
        } else {
            self.agenda.work
        };
        Some((*self.agenda.modes.get(self.runs.len())?, work))
    }

    pub fn progress(&self) -> f32 {
        let within = self
            .elapsed()
            .div_duration_f32(WARM_UP + self.agenda.length)
            .min(1.0);
        (self.runs.len() as f32 + within) / self.agenda.modes.len() as f32
    }

    /// Frames have stopped, so this mode must begin again.
    pub fn interrupt(&mut self) {
        self.span = None;
        self.frames.clear();
    }

    pub fn frame(&mut self, frame: FrameRecord, report: &LoopReport) {
        self.span.get_or_insert([frame.finished; 2])[1] = frame.finished;
        if self.elapsed() < WARM_UP {
            return;
        }
        if self.frames.is_empty() {
            self.cpu_at_start = clock::cpu_time();
        }
        self.frames.push(frame);
        let measured = frame.finished - self.frames[0].finished;
        if measured >= self.agenda.length {
            let mut run = Run {
                mode: report.mode,
                present_mode: report.present_mode,
                vsync_effective: report.vsync_effective,
                cpu_pct: cpu_pct(self.cpu_at_start, clock::cpu_time(), measured),
                frames: std::mem::take(&mut self.frames),
                shown: None,
            };
            run.estimate_shown(report.refresh_hz);
            self.runs.push(run);
            self.interrupt();
        }
    }

    fn elapsed(&self) -> Duration {
        self.span
            .map_or(Duration::ZERO, |[first, latest]| latest - first)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_is_measured_whole_after_a_warm_up() {
        let work = Duration::from_millis(3);
        let modes = vec![Mode::Timer, Mode::Vsync];
        let mut trial = Trial::new(Agenda {
            modes,
            length: Duration::from_secs(2),
            work,
        });
        let mut with_work = 0;
        for tick in 0.. {
            let Some((mode, wanted_work)) = trial.wanted() else {
                break;
            };
            if tick == 50 {
                trial.interrupt();
            }
            with_work += u32::from(wanted_work == work);
            let finished = Duration::from_millis(tick * 100);
            let frame = FrameRecord {
                tick,
                finished,
                taken: finished,
                simulated: 0.0,
            };
            trial.frame(
                frame,
                &LoopReport {
                    mode,
                    ..LoopReport::default()
                },
            );
        }
        let summary = |run: &Run| (run.mode, run.frames[0].tick, run.frames.len());
        let runs: Vec<_> = trial.runs.iter().map(summary).collect();
        assert_eq!(runs, [(Mode::Timer, 10, 21), (Mode::Vsync, 60, 21)]);
        assert_eq!((with_work, trial.progress()), (23 + 12 + 23, 1.0));
    }
}
