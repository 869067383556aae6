//! When the window draws, and the account of each frame that it has drawn.

use std::time::Duration;

use anyhow::Result;

use super::log_file::LogFile;
use super::platform::SimThread;
use super::sim_loop::Snapshot;
use super::surface::{Offer, Presenting};
use crate::pacing::{
    Activity, Answer, Entry, FrameRecord, FrameSchedule, Ledger, LoopReport, Meter, Mode,
    NextFrame, Spans, Vsync, Watch, Work,
};
use crate::system::IN_BROWSER;

/// While ticks pace the frames, the interface gets one of its own only after this long, so that it
/// stays alive under slow ticks and adds nothing to fast ones.
const INTERFACE_PATIENCE: Duration = Duration::from_millis(35);
const HITCH: Duration = Duration::from_millis(100);

pub struct Pacer {
    pub report: LoopReport,
    /// Deadlines are this far apart, in place of a refresh.
    pub deadline_interval: Option<Duration>,
    schedule: FrameSchedule,
    vsync: Vsync,
    meter: Meter,
    ledger: Ledger,
    /// What left the ledger when the last frame was drawn.
    settled: Vec<Entry>,
    watch: Watch,
    spans: Spans,
    log: Option<LogFile>,
    hitch: Duration,
    /// How many frames have been presented, which is also the id of the next.
    presents: u64,
    /// The ticks that were done by the last frame that counted.
    ticks_drawn: Option<u64>,
    last_drawn: Duration,
    last_taken: Duration,
    /// How long a browser, busy with the frame before, kept the latest one past its deadline.
    held_up: Duration,
}

/// The moments in the life of one frame.
pub struct Timing {
    /// Asked for an image.
    pub asked: Duration,
    /// Got it, and under `low-latency` waited for the time to begin.
    pub began: Duration,
    /// Called present.
    pub finished: Duration,
    pub taken: Duration,
}

impl Pacer {
    pub fn new(log: Option<LogFile>, has_feedback: bool, queue: u32) -> Self {
        Self {
            report: LoopReport {
                queue,
                ..LoopReport::default()
            },
            deadline_interval: None,
            schedule: FrameSchedule::default(),
            vsync: Vsync::default(),
            meter: Meter::default(),
            ledger: Ledger::new(has_feedback),
            settled: Vec::new(),
            watch: Watch::default(),
            spans: Spans::default(),
            log,
            hitch: Duration::ZERO,
            presents: 0,
            ticks_drawn: None,
            last_drawn: Duration::ZERO,
            last_taken: Duration::ZERO,
            held_up: Duration::ZERO,
        }
    }

    pub fn set(&mut self, mode: Mode, work: Work, offer: &Offer, sim: &mut SimThread) {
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
            self.vsync.set_display(refresh_hz, self.report.queue);
            self.report.true_hz = None;
            self.forget_display();
        }
    }

    fn forget_display(&mut self) {
        self.report.vsync_effective = None;
        self.report.intervals_ms.clear();
        self.break_figures();
    }

    fn break_figures(&mut self) {
        self.meter.interrupt();
        self.ledger.interrupt();
        self.vsync.interrupt();
    }

    pub fn presenting(&self) -> Presenting {
        Presenting {
            mode: self.report.present_mode,
            may_queue: self.report.mode != Mode::LowLatency,
        }
    }

    pub fn next_id(&self) -> u64 {
        self.presents
    }

    pub fn hear(&mut self, answers: Vec<Answer>) {
        for answer in answers {
            self.ledger.answer(answer);
            if let Some(sighting) = answer.sighting {
                self.vsync.shown(answer.id, sighting.time, sighting.period);
            }
        }
    }

    fn follows_display(&self, snapshot: &Snapshot) -> bool {
        snapshot.status.running && self.report.mode.waits_for_display()
    }

    /// There is an image to draw on. Returns when to begin.
    pub fn released(&mut self, snapshot: &Snapshot, now: Duration) -> Duration {
        match self.follows_display(snapshot) {
            true => self.vsync.released(self.report.mode, now),
            false => now,
        }
    }

    /// How far through its tick to draw the frame that is begun at `began`.
    pub fn blend(&mut self, snapshot: &Snapshot, began: Duration) -> f64 {
        match self.follows_display(snapshot) {
            true => self.vsync.blend(&snapshot.stamp, began),
            false => snapshot.stamp.blend(began),
        }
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
            self.report.work.of_frame(self.presents)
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
        self.break_figures();
        self.ticks_drawn = None;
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
        let record = match snapshot.status.running {
            true => self.note_frame(timing, snapshot, blend),
            false => None,
        };
        self.last_taken = timing.taken;
        self.presents += 1;
        // Copies of a tick settle nothing, so that a job sees every frame that leaves the ledger.
        if record.is_some() || !snapshot.status.running {
            self.settle(timing.taken)?;
        }
        Ok(record)
    }

    fn note_frame(
        &mut self,
        timing: &Timing,
        snapshot: &Snapshot,
        blend: f64,
    ) -> Option<FrameRecord> {
        let (id, mode) = (self.presents, self.report.mode);
        self.held_up = match self.schedule.next(mode) {
            NextFrame::At { deadline, .. } if IN_BROWSER && self.ticks_drawn.is_some() => {
                timing.asked.saturating_sub(deadline.max(self.last_taken))
            }
            _ => Duration::ZERO,
        };
        self.schedule.drew(timing.asked, self.interval(snapshot));
        self.note_spans(timing, snapshot);
        let ticks = Some(snapshot.totals.ticks);
        if std::mem::replace(&mut self.ticks_drawn, ticks) == ticks && !mode.interpolates() {
            self.ledger.add_copy(id);
            return None;
        }
        self.report.slowed = snapshot.overloaded;
        let cost = self.cost(timing);
        self.meter
            .frame(timing.finished, cost, snapshot.totals, &mut self.report);
        let record = FrameRecord {
            tick: snapshot.frame.tick,
            simulated: snapshot.stamp.simulated(blend),
            began: snapshot.stamp.start_of_work(mode, timing.began),
            finished: timing.finished,
            taken: timing.taken,
        };
        let forecast = match mode.waits_for_display() {
            true => self.vsync.presented(id, timing.began, timing.taken),
            false => None,
        };
        self.report.true_hz = self.vsync.hz().or(self.report.true_hz);
        self.ledger.add(id, record, forecast, &self.report);
        Some(record)
    }

    /// Passes on the frames of which no more will be learnt by `now`.
    fn settle(&mut self, now: Duration) -> Result<()> {
        self.settled.clear();
        self.settled
            .extend(std::iter::from_fn(|| self.ledger.settle(now)));
        self.watch
            .update(&self.settled, self.ledger.waiting(), &mut self.report);
        self.log.as_ref().map_or(Ok(()), |file| {
            file.append(|log| self.settled.iter().try_for_each(|entry| log.write(entry)))
        })
    }

    pub fn settled(&self) -> &[Entry] {
        &self.settled
    }

    /// Where no display is waited for, a wait for an image is a wait for the device to draw.
    pub fn cost(&self, timing: &Timing) -> Duration {
        match self.report.vsync_effective {
            Some(false) => timing.taken - timing.asked + self.held_up,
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

    pub fn finish(mut self) -> Result<()> {
        self.settle(Duration::MAX)?;
        self.log.map_or(Ok(()), LogFile::finish)
    }
}
