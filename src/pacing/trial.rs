//! Leads a window through the modes and collects a run of each.
//!
//! The window sets the mode and the work that the trial wants, and shows it every frame that
//! leaves the ledger. Each mode warms up first without the added work, because only a loop that could
//! outrun the display shows whether the display holds it back, and then with it.

use std::time::Duration;

use super::ledger::Fate;
use super::stats::cpu_pct;
use super::{Entry, LoopReport, Mode, Run, Work, clock};

const IDLE_WARM_UP: Duration = Duration::from_millis(700);
const WARM_UP: Duration = Duration::from_secs(1);
/// Slow frames lengthen the warm-up, until vsync has had enough to adapt to the added work.
const FRAMES_TO_ADAPT: u32 = 16;
const LONGEST_WARM_UP: Duration = Duration::from_secs(2);
/// How much longer a run may go on for want of two frames that were shown.
const MOST_OVERTIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub struct Agenda {
    pub modes: Vec<Mode>,
    /// Of each mode's measurement.
    pub length: Duration,
    pub work: Work,
}

pub struct Trial {
    pub agenda: Agenda,
    pub runs: Vec<Run>,
    /// When this mode's first and latest frames were presented.
    span: Option<[Duration; 2]>,
    frames_with_work: u32,
    frames: Vec<Entry>,
    /// The processor time that had been used when the measurement began, and when that was.
    cpu_at_start: Option<(Duration, Duration)>,
}

impl Trial {
    pub fn new(agenda: Agenda) -> Self {
        Self {
            agenda,
            runs: Vec::new(),
            span: None,
            frames_with_work: 0,
            frames: Vec::new(),
            cpu_at_start: None,
        }
    }

    /// The mode and the work to use now, or `None` when all is measured.
    pub fn wanted(&self) -> Option<(Mode, Work)> {
        let work = if self.elapsed() < IDLE_WARM_UP {
            Work::default()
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
        (self.span, self.frames_with_work) = (None, 0);
        self.frames.clear();
    }

    pub fn frame(&mut self, entry: &Entry, report: &LoopReport) {
        // The last frames of one mode leave the ledger after the next mode has begun.
        if self.wanted().is_none_or(|(mode, _)| mode != entry.mode) {
            return;
        }
        if !entry.follows {
            self.interrupt();
        }
        let finished = entry.record.finished;
        self.span.get_or_insert([finished; 2])[1] = finished;
        // Frames can wait in the ledger for longer than a warm-up, so age does not prove work.
        let has_work = entry.work == self.agenda.work;
        self.frames_with_work += u32::from(has_work && self.elapsed() >= IDLE_WARM_UP);
        if !has_work || self.is_warming_up() {
            return;
        }
        if self.frames.is_empty() {
            self.cpu_at_start = clock::cpu_time().zip(Some(clock::now()));
        }
        self.frames.push(*entry);
        if self.has_enough(finished - self.frames[0].record.finished) {
            let cpu_since =
                |(cpu, time)| cpu_pct(Some(cpu), clock::cpu_time(), clock::now() - time);
            self.runs.push(Run {
                vsync_effective: report.vsync_effective,
                cpu_pct: self.cpu_at_start.and_then(cpu_since),
                ..Run::of_entries(&self.frames)
            });
            self.interrupt();
        }
    }

    /// Where the system tells, a very short run goes on until it has a step on the display to measure.
    fn has_enough(&self, length: Duration) -> bool {
        let fates = || self.frames.iter().map(|entry| entry.fate);
        let has_step = || fates().filter(|&fate| fate != Fate::Dropped).count() >= 2;
        length >= self.agenda.length && (has_step() || length >= self.agenda.length + MOST_OVERTIME)
    }

    fn is_warming_up(&self) -> bool {
        let must_adapt = self.agenda.work.of_frame(0) > Duration::ZERO
            && self.frames_with_work < FRAMES_TO_ADAPT;
        self.elapsed() < if must_adapt { LONGEST_WARM_UP } else { WARM_UP }
    }

    fn elapsed(&self) -> Duration {
        self.span
            .map_or(Duration::ZERO, |[first, latest]| latest - first)
    }
}

#[cfg(test)]
mod tests {
    use super::super::FrameRecord;
    use super::super::display::Refresh;
    use super::*;

    #[test]
    fn each_mode_is_measured_whole_after_a_warm_up() {
        let work = Work::even(Duration::from_millis(3));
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
            with_work += u32::from(wanted_work == work);
            let entry = Entry {
                mode,
                work: wanted_work,
                record: FrameRecord {
                    tick,
                    finished: Duration::from_millis(tick * 10),
                    ..FrameRecord::default()
                },
                follows: tick != 500,
                ..Entry::default()
            };
            let stale = Entry {
                mode: Mode::Sleep,
                ..entry
            };
            trial.frame(&stale, &LoopReport::default());
            trial.frame(&entry, &LoopReport::default());
        }
        let summary = |run: &Run| (run.mode, run.frames[0].tick, run.frames.len());
        let runs: Vec<_> = trial.runs.iter().map(summary).collect();
        assert_eq!(runs, [(Mode::Timer, 100, 201), (Mode::Vsync, 600, 201)]);
        assert_eq!((with_work, trial.progress()), (230 + 129 + 230, 1.0));
    }

    #[test]
    fn frames_from_before_the_work_began_are_not_measured_however_late_they_come() {
        let work = Work::even(Duration::from_millis(9));
        let mut trial = Trial::new(Agenda {
            modes: vec![Mode::default()],
            length: Duration::from_millis(500),
            work,
        });
        for tick in 0..400 {
            let entry = Entry {
                work: if tick < 120 { Work::default() } else { work },
                record: FrameRecord {
                    tick,
                    finished: Duration::from_millis(tick * 10),
                    ..FrameRecord::default()
                },
                follows: true,
                ..Entry::default()
            };
            trial.frame(&entry, &LoopReport::default());
        }
        // The sixteenth frame with work ends the warm-up.
        assert_eq!(trial.runs[0].frames[0].tick, 135);
    }

    #[test]
    fn a_very_short_run_waits_until_two_frames_have_been_shown() {
        let mut trial = Trial::new(Agenda {
            modes: vec![Mode::default()],
            length: Duration::from_millis(1),
            work: Work::default(),
        });
        for tick in 0..200 {
            let (number, time) = (tick / 4, Duration::from_millis(tick * 10));
            let entry = Entry {
                record: FrameRecord {
                    finished: time,
                    ..FrameRecord::default()
                },
                follows: true,
                fate: match tick % 4 {
                    3 => Fate::Shown(Refresh { number, time }),
                    _ => Fate::Dropped,
                },
                ..Entry::default()
            };
            trial.frame(&entry, &LoopReport::default());
        }
        let run = &trial.runs[0];
        assert_eq!((run.frames.len(), run.is_estimated), (8, false));
    }
}
