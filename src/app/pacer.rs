//! When the window draws, and the account of each frame that it has drawn.

use std::time::Duration;

use anyhow::Result;

use super::log_file::LogFile;
use super::surface::Offer;
use crate::app::sim_thread::{SimThread, Snapshot};
use crate::pacing::{
    Activity, FrameRecord, FrameSchedule, LoopReport, Meter, Mode, NextFrame, Spans,
};

/// While ticks pace the frames, the interface gets one of its own only after this long, so that it
/// stays alive under slow ticks and adds nothing to fast ones.
const INTERFACE_PATIENCE: Duration = Duration::from_millis(35);
const HITCH: Duration = Duration::from_millis(100);

pub struct Pacer {
    pub report: LoopReport,
    /// Deadlines are this far apart, in place of a refresh.
    pub deadline_interval: Option<Duration>,
    schedule: FrameSchedule,
    meter: Meter,
    spans: Spans,
    log: Option<LogFile>,
    hitch: Duration,
    /// The last frame that counted, and the ticks done by then.
    previous: Option<(FrameRecord, u64)>,
    last_drawn: Duration,
}

/// The moments in the life of one frame.
pub struct Timing {
    /// Asked for an image.
    pub asked: Duration,
    /// Got it. The picture shows this moment.
    pub began: Duration,
    /// Called present.
    pub finished: Duration,
    pub taken: Duration,
}

impl Pacer {
    pub fn new(log: Option<LogFile>) -> Self {
        Self {
            report: LoopReport::default(),
            deadline_interval: None,
            schedule: FrameSchedule::default(),
            meter: Meter::default(),
            spans: Spans::default(),
            log,
            hitch: Duration::ZERO,
            previous: None,
            last_drawn: Duration::ZERO,
        }
    }

    pub fn set(&mut self, mode: Mode, work: Duration, offer: &Offer, sim: &mut SimThread) {
        let report = &mut self.report;
        if (mode, work) != (report.mode, report.work) {
            sim.pace(mode, work);
        }
        let is_new_mode = mode != report.mode;
        (report.mode, report.work) = (mode, work);
        report.present_mode = offer.present_mode(mode);
        report.only_fifo = offer.is_only_fifo();
        if is_new_mode {
            self.forget_display();
        }
    }

    pub fn set_refresh(&mut self, refresh_hz: Option<f64>) {
        if std::mem::replace(&mut self.report.refresh_hz, refresh_hz) != refresh_hz {
            self.forget_display();
        }
    }

    fn forget_display(&mut self) {
        self.report.vsync_effective = None;
        self.report.intervals_ms.clear();
        self.meter.interrupt();
    }

    /// Stalls the thread that paces the frames, once.
    pub fn hitch(&mut self, sim: &mut SimThread) {
        if self.report.mode.interpolates() {
            self.hitch = HITCH;
        } else {
            sim.hitch(HITCH);
        }
    }

    /// The busy work that the render thread owes this frame.
    pub fn take_work(&mut self, snapshot: &Snapshot) -> Duration {
        let paces = snapshot.status.running && self.report.mode.interpolates();
        let work = if paces {
            self.report.work
        } else {
            Duration::ZERO
        };
        work + std::mem::take(&mut self.hitch)
    }

    /// When to sleep until and when to spin until before the next frame, if there is to be one.
    /// `repaint` is when the interface wants one.
    pub fn next_frame(&self, sim: &SimThread, repaint: Option<Duration>) -> Option<[Duration; 2]> {
        let running = sim.snapshot().status.running;
        let time = match self.schedule.next(self.report.mode) {
            NextFrame::At { wake, deadline } if running => return Some([wake, deadline]),
            NextFrame::Now if running => Duration::ZERO,
            _ if sim.has_news() => Duration::ZERO,
            _ if running => repaint?.max(self.last_drawn + INTERFACE_PATIENCE),
            // A paused window may have no vsync to hold back the interface's animations.
            _ => repaint?.max(self.last_drawn + self.interval(sim.snapshot()) / 2),
        };
        Some([time; 2])
    }

    fn interval(&self, snapshot: &Snapshot) -> Duration {
        let refresh = self
            .report
            .refresh_hz
            .map(|hz| Duration::from_secs_f64(hz.recip()));
        let unknown = snapshot.tick_length.min(Duration::from_secs(1) / 60);
        self.deadline_interval.or(refresh).unwrap_or(unknown)
    }

    /// The animation is not being shown, so nothing is measured across this moment.
    pub fn interrupt(&mut self) {
        self.meter.interrupt();
        self.previous = None;
        let report = &mut self.report;
        (report.fps, report.ticks_per_s, report.slowed) = (0.0, 0.0, false);
    }

    /// Accounts for a frame. Returns its record if it was part of the animation, rather than one
    /// for the interface alone.
    pub fn drew(
        &mut self,
        timing: &Timing,
        snapshot: &Snapshot,
        blend: f64,
    ) -> Result<Option<FrameRecord>> {
        self.last_drawn = timing.began;
        self.report.tick_length = snapshot.tick_length;
        if !snapshot.status.running {
            return Ok(None);
        }
        self.schedule.drew(timing.asked, self.interval(snapshot));
        self.note_spans(timing, snapshot);
        let ticks = snapshot.totals.ticks;
        let is_same_tick = self.previous.is_some_and(|(_, before)| before == ticks);
        if is_same_tick && !self.report.mode.interpolates() {
            return Ok(None);
        }
        self.report.slowed = snapshot.overloaded;
        let cost = self.cost(timing);
        self.meter
            .frame(timing.finished, cost, snapshot.totals, &mut self.report);
        let record = FrameRecord {
            tick: snapshot.frame.tick,
            simulated: snapshot.stamp.simulated(blend),
            finished: timing.finished,
            taken: timing.taken,
        };
        let previous = self
            .previous
            .replace((record, ticks))
            .map(|(record, _)| record);
        if let Some(log) = &self.log {
            let (mode, present_mode) = (self.report.mode, self.report.present_mode);
            log.append(|log| log.write(mode, present_mode, &record, previous.as_ref()))?;
        }
        Ok(Some(record))
    }

    /// Where no display is waited for, a wait for an image is a wait for the device to draw.
    pub fn cost(&self, timing: &Timing) -> Duration {
        match self.report.vsync_effective {
            Some(false) => timing.taken - timing.asked,
            _ => timing.finished - timing.began,
        }
    }

    fn note_spans(&mut self, timing: &Timing, snapshot: &Snapshot) {
        self.spans
            .push(Activity::Present, timing.asked, timing.began);
        self.spans
            .push(Activity::Draw, timing.began, timing.finished);
        self.spans
            .push(Activity::Present, timing.finished, timing.taken);
        let timeline = &mut self.report.timeline;
        timeline.clear();
        timeline.extend(self.spans.latest().iter().chain(snapshot.spans.latest()));
    }

    pub fn finish(self) -> Result<()> {
        self.log.map_or(Ok(()), LogFile::finish)
    }
}
