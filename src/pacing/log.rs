//! The per-frame CSV. `docs/pacing.md` explains the columns.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::clock::millis;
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
}

impl Row {
    fn new(
        pacing: Mode,
        surface_present_mode: PresentMode,
        frame: &FrameRecord,
        previous: Option<&FrameRecord>,
    ) -> Self {
        let interval = |previous: &FrameRecord| frame.finished - previous.finished;
        Self {
            pacing,
            surface_present_mode,
            tick: frame.tick,
            time_in_seconds: frame.finished.as_micros() as f64 / 1e6,
            ms_between_presents: previous.map(|previous| rounded(millis(interval(previous)))),
            ms_in_present_api: rounded(millis(frame.taken - frame.finished)),
            ms_simulated: rounded(frame.simulated * 1e3),
            ms_animation_error_at_present: previous
                .map(|previous| error_ms(previous, frame, interval(previous))),
            ..Self::default()
        }
    }

    /// A run's rows. The display's columns are filled only if its times are exact.
    pub fn all(run: &Run, is_exact: bool) -> impl Iterator<Item = Self> {
        let shown = run.shown.as_deref().filter(|_| is_exact);
        run.frames.iter().enumerate().map(move |(index, frame)| {
            let previous = run.frames[..index].last();
            let mut row = Self::new(run.mode, run.present_mode, frame, previous);
            if let Some(shown) = shown {
                let place = shown.binary_search_by_key(&index, |shown| shown.frame);
                row.dropped = Some(place.is_err().into());
                if let Ok(place @ 1..) = place {
                    let before = shown[place - 1];
                    let step = shown[place].refresh.time - before.refresh.time;
                    row.ms_between_display_change = Some(rounded(millis(step)));
                    row.ms_animation_error = Some(error_ms(&run.frames[before.frame], frame, step));
                }
            }
            row
        })
    }
}

fn error_ms(from: &FrameRecord, to: &FrameRecord, step: Duration) -> f64 {
    rounded((to.simulated - from.simulated) * 1e3 - millis(step))
}

/// Writes rows as frames happen, so that a long run takes no memory.
pub struct FrameLog<File: Write> {
    csv: csv::Writer<File>,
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
        Ok(Self { csv })
    }

    /// `previous` is `None` for the first frame after a pause.
    pub fn write(
        &mut self,
        mode: Mode,
        present_mode: PresentMode,
        frame: &FrameRecord,
        previous: Option<&FrameRecord>,
    ) -> Result<()> {
        Ok(self
            .csv
            .serialize(Row::new(mode, present_mode, frame, previous))?)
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
        let frame = |tick: u64| FrameRecord {
            tick,
            simulated: tick as f64 * 0.02,
            finished: Duration::from_millis(tick * 16),
            taken: Duration::from_millis(tick * 16 + 1),
        };
        let mut log = FrameLog::new(Vec::new()).unwrap();
        let (mode, present_mode) = (Mode::FixedSleep, PresentMode::Mailbox);
        log.write(mode, present_mode, &frame(1), None).unwrap();
        log.write(mode, present_mode, &frame(2), Some(&frame(1)))
            .unwrap();
        let file = log.finish().unwrap();
        let expected = "Pacing,SurfacePresentMode,Tick,TimeInSeconds,MsBetweenPresents,\
            MsInPresentAPI,MsSimulated,MsAnimationErrorAtPresent,Dropped,MsBetweenDisplayChange,\
            MsAnimationError\n\
            fixed-sleep,Mailbox,1,0.016,,1.0,20.0,,,,\n\
            fixed-sleep,Mailbox,2,0.032,16.0,1.0,40.0,4.0,,,\n";
        assert_eq!(String::from_utf8(file).unwrap(), expected);
    }
}
