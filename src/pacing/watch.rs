//! The live figures of what the display showed, over the frames of the graph.

use std::time::Duration;

use super::ledger::Entry;
use super::meter::{GRAPHED_INTERVALS, READING_EVERY};
use super::{Fault, Figures, LoopReport, OnDisplay, Run};

#[derive(Default)]
pub struct Watch {
    entries: Vec<Entry>,
    next_reading: Duration,
}

impl Watch {
    /// Takes the frames that have left the ledger. `waiting` newer ones are still in it.
    pub fn update(&mut self, settled: &[Entry], waiting: usize, report: &mut LoopReport) {
        for entry in settled {
            if !entry.follows || entry.mode != report.mode {
                self.entries.clear();
            }
            if entry.mode == report.mode {
                self.entries.push(*entry);
            }
        }
        let excess = self.entries.len().saturating_sub(GRAPHED_INTERVALS);
        self.entries.drain(..excess);
        report.faults.clear();
        let [_, .., newest] = self.entries[..] else {
            report.on_display = None;
            return;
        };
        let run = Run::of_entries(&self.entries);
        mark_faults(&run, waiting, &mut report.faults);
        if newest.record.finished >= self.next_reading {
            self.next_reading = newest.record.finished + READING_EVERY;
            report.on_display = on_display(&run);
        }
    }
}

fn mark_faults(run: &Run, waiting: usize, faults: &mut Vec<(usize, Fault)>) {
    let age = |frame: usize| waiting + run.frames.len() - 1 - frame;
    for [before, this] in run.shown.as_deref().unwrap_or_default().array_windows() {
        let skipped = before.frame + 1..this.frame;
        faults.extend(skipped.map(|frame| (age(frame), Fault::Skipped)));
        if this.refresh.number > before.refresh.number + 1 {
            faults.push((age(this.frame), Fault::AfterRepeat));
        }
    }
}

fn on_display(run: &Run) -> Option<OnDisplay> {
    let figures = Figures::of(run);
    Some(OnDisplay {
        is_estimated: run.is_estimated,
        error_ms: figures.animation_error_ms.rms,
        repeated_per_s: figures.repeated_per_s?,
        skipped_per_s: figures.skipped_per_s?,
        latency_ms: figures.latency_ms?.mean,
    })
}

#[cfg(test)]
mod tests {
    use super::super::FrameRecord;
    use super::super::display::Refresh;
    use super::super::ledger::Fate;
    use super::*;

    #[test]
    fn faults_are_placed_by_age_and_a_pause_forgets_them() {
        let entry = |(index, number): (usize, Option<u64>)| {
            let time = |number| Duration::from_millis(100 * number);
            let shown = |number| Refresh {
                number,
                time: time(number),
            };
            Entry {
                record: FrameRecord {
                    began: time(index as u64),
                    finished: time(index as u64),
                    taken: time(index as u64),
                    ..FrameRecord::default()
                },
                follows: index > 0,
                fate: number.map(shown).map_or(Fate::Dropped, Fate::Shown),
                ..Entry::default()
            }
        };
        let numbers = [Some(1), None, Some(2), Some(4), Some(5)];
        let entries = Vec::from_iter(numbers.into_iter().enumerate().map(entry));
        let (mut watch, mut report) = (Watch::default(), LoopReport::default());
        watch.update(&entries, 2, &mut report);
        assert_eq!(
            report.faults,
            [(5, Fault::Skipped), (3, Fault::AfterRepeat)]
        );
        let it = report.on_display.unwrap();
        // One of each in 0.4 s, and latencies of 100, 0, 100 and 100 ms.
        assert_eq!(
            (it.repeated_per_s, it.skipped_per_s, it.latency_ms),
            (2.5, 2.5, 75.0)
        );
        assert!(!it.is_estimated);
        watch.update(&entries[..1], 0, &mut report);
        assert!(report.faults.is_empty() && report.on_display.is_none());
    }
}
