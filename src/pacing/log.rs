//! The per-frame CSV. `docs/pacing.md` explains the columns.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::clock::millis;
use super::display::Refresh;
use super::ledger::{Entry, Fate};
use super::record::{FrameRecord, Run};
use super::stats::rounded;
use super::{Mode, PresentMode};

/// PresentMon's names are used where the meaning is the same, and only there.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Row {
    pacing: Mode,
    surface_present_mode: PresentMode,
    tick: u64,
    time_in_seconds: f64,
    ms_between_presents: Option<f64>,
    #[serde(rename = "MsInPresentAPI")]
    ms_in_present_api: f64,
    ms_simulated: f64,
    ms_animation_error_at_present: Option<f64>,
    dropped: Option<u8>,
    ms_between_display_change: Option<f64>,
    ms_animation_error: Option<f64>,
    start_in_seconds: f64,
    ms_until_displayed: Option<f64>,
    ms_latency: Option<f64>,
    repeats_before: Option<u64>,
    ms_latency_estimate: Option<f64>,
}

/// What a row needs to know of the frames before it.
#[derive(Default)]
struct History {
    previous: Option<FrameRecord>,
    last_shown: Option<(FrameRecord, Refresh)>,
}

impl History {
    fn row(&mut self, entry: &Entry) -> Row {
        if !entry.follows {
            *self = Self::default();
        }
        let frame = entry.record;
        let previous = self.previous.replace(frame);
        let interval = |previous: FrameRecord| frame.finished - previous.finished;
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        let between = |from, to: Duration| rounded(millis(to.saturating_sub(from)));
        let mut row = Row {
            pacing: entry.mode,
            surface_present_mode: entry.present_mode,
            tick: frame.tick,
            time_in_seconds: seconds(frame.finished),
            ms_between_presents: previous.map(|it| rounded(millis(interval(it)))),
            ms_in_present_api: between(frame.finished, frame.taken),
            ms_simulated: rounded(frame.simulated * 1e3),
            ms_animation_error_at_present: previous.map(|it| error_ms(&it, &frame, interval(it))),
            start_in_seconds: seconds(frame.began),
            ..Row::default()
        };
        match entry.fate {
            Fate::Shown(refresh) => {
                row.dropped = Some(0);
                row.ms_until_displayed = Some(between(frame.finished, refresh.time));
                row.ms_latency = Some(between(frame.began, refresh.time));
                if let Some((before, then)) = self.last_shown.replace((frame, refresh)) {
                    let step = refresh.time - then.time;
                    row.ms_between_display_change = Some(rounded(millis(step)));
                    row.ms_animation_error = Some(error_ms(&before, &frame, step));
                    row.repeats_before = Some((refresh.number - then.number).saturating_sub(1));
                }
            }
            Fate::Dropped => row.dropped = Some(1),
            Fate::Unknown => {
                self.last_shown = None;
                row.ms_latency_estimate = entry.estimate.map(|it| between(frame.began, it.time));
            }
        }
        row
    }
}

impl Row {
    pub fn all(run: &Run) -> impl Iterator<Item = Self> {
        let mut history = History::default();
        let shown = run.shown.as_deref().unwrap_or_default();
        run.frames.iter().enumerate().map(move |(index, &record)| {
            let place = shown.binary_search_by_key(&index, |shown| shown.frame);
            let refresh = place.ok().map(|place| shown[place].refresh);
            history.row(&Entry {
                mode: run.mode,
                present_mode: run.present_mode,
                record,
                follows: true,
                fate: match run.is_estimated {
                    true => Fate::Unknown,
                    false => refresh.map_or(Fate::Dropped, Fate::Shown),
                },
                estimate: refresh,
                ..Entry::default()
            })
        })
    }
}

fn error_ms(from: &FrameRecord, to: &FrameRecord, step: Duration) -> f64 {
    rounded((to.simulated - from.simulated) * 1e3 - millis(step))
}

/// Writes rows as frames happen, so that a long run takes no memory.
pub struct FrameLog<File: Write> {
    csv: csv::Writer<File>,
    history: History,
}

impl<File: Write> FrameLog<File> {
    /// Writes the header at once, so that a run with no frames still gives a table.
    pub fn new(file: File) -> Result<Self> {
        let mut sample = csv::Writer::from_writer(Vec::new());
        sample.serialize(Row::default())?;
        let sample = sample.into_inner()?;
        let mut csv = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(file);
        csv.write_record(csv::Reader::from_reader(sample.as_slice()).headers()?)?;
        Ok(Self {
            csv,
            history: History::default(),
        })
    }

    pub fn write(&mut self, entry: &Entry) -> Result<()> {
        Ok(self.csv.serialize(self.history.row(entry))?)
    }

    pub fn finish(self) -> Result<File> {
        Ok(self.csv.into_inner().map_err(|error| error.into_error())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_has_a_header_and_leaves_unknown_cells_empty() {
        let ms = Duration::from_millis;
        let refresh = |number| Refresh {
            number,
            time: ms(number * 10),
        };
        let entry = |tick: u64, fate| Entry {
            mode: Mode::FixedSleep,
            present_mode: PresentMode::Mailbox,
            record: FrameRecord {
                tick,
                simulated: tick as f64 * 0.02,
                began: ms(tick * 16 - 3),
                finished: ms(tick * 16),
                taken: ms(tick * 16 + 1),
            },
            follows: tick > 1,
            fate,
            estimate: Some(refresh(7)),
            ..Entry::default()
        };
        let [early, late] = [2, 5].map(|number| Fate::Shown(refresh(number)));
        let mut log = FrameLog::new(Vec::new()).unwrap();
        for (tick, fate) in (1..).zip([early, Fate::Dropped, late, Fate::Unknown]) {
            log.write(&entry(tick, fate)).unwrap();
        }
        let file = log.finish().unwrap();
        let expected = "Pacing,SurfacePresentMode,Tick,TimeInSeconds,MsBetweenPresents,\
            MsInPresentAPI,MsSimulated,MsAnimationErrorAtPresent,Dropped,MsBetweenDisplayChange,\
            MsAnimationError,StartInSeconds,MsUntilDisplayed,MsLatency,RepeatsBefore,\
            MsLatencyEstimate\n\
            fixed-sleep,Mailbox,1,0.016,,1.0,20.0,,0,,,0.013,4.0,7.0,,\n\
            fixed-sleep,Mailbox,2,0.032,16.0,1.0,40.0,4.0,1,,,0.029,,,,\n\
            fixed-sleep,Mailbox,3,0.048,16.0,1.0,60.0,4.0,0,30.0,10.0,0.045,2.0,5.0,2,\n\
            fixed-sleep,Mailbox,4,0.064,16.0,1.0,80.0,4.0,,,,0.061,,,,9.0\n";
        assert_eq!(String::from_utf8(file).unwrap(), expected);
    }
}
