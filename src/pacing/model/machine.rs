//! The model's two threads and its display, a frame at a time.

use std::collections::VecDeque;
use std::time::Duration;

use super::{DisplayModel, LEAST_UNCAPPED_FRAME};
use crate::pacing::clock::VirtualClock;
use crate::pacing::display::{Display, Refresh};
use crate::pacing::{
    FrameRecord, FrameSchedule, Mode, NextFrame, PresentMode, Stamp, TickSchedule, Vsync,
};

pub struct Machine {
    model: DisplayModel,
    pub mode: Mode,
    display: Display,
    /// Whether the loop is told when its frames were shown, or must fit the grid itself.
    pub tells_times: bool,
    /// The frames that Fifo holds: each one's number, and when it will be shown.
    queued: VecDeque<(Option<u64>, Duration)>,
    simulation: VirtualClock,
    ticks: TickSchedule,
    tick: u64,
    stamp: Stamp,
    render: VirtualClock,
    frames: FrameSchedule,
    frame: u64,
    pub vsync: Vsync,
}

pub fn present_mode(mode: Mode) -> PresentMode {
    match mode.waits_for_display() {
        true => PresentMode::Fifo,
        false => PresentMode::Mailbox,
    }
}

impl Machine {
    pub fn new(mut model: DisplayModel, mode: Mode) -> Self {
        if mode != Mode::Vsync {
            model.queue = 0;
        }
        // A loop that only just outruns the display would take minutes to fill Fifo's queue.
        let mut display = Display::new(model.refresh_hz, model.variable, present_mode(mode));
        let filling = (0..=model.queue).map(|_| (None, display.present(Duration::ZERO).time));
        let queued = filling.collect();
        let mut vsync = Vsync::default();
        vsync.set_display(Some(model.fastest_hz()), model.queue);
        let ticks = TickSchedule::new(mode, model.tick_length, Duration::ZERO);
        let simulation_timer = model.timer.filter(|_| !mode.interpolates());
        Self {
            model,
            mode,
            display,
            tells_times: true,
            queued,
            simulation: VirtualClock::new(simulation_timer, model.jitter, model.seed),
            ticks: ticks.with_sleep(model.sleep),
            tick: 0,
            stamp: Stamp::default(),
            render: VirtualClock::new(model.timer, model.jitter, !model.seed),
            frames: FrameSchedule::default(),
            frame: 0,
            vsync,
        }
    }

    /// When the next tick will be handed over.
    fn tick_end(&self) -> Duration {
        match self.mode.interpolates() {
            true => self.simulation.now(),
            false => self.simulation.now() + self.model.work.of_frame(self.tick),
        }
    }

    /// Runs the simulation thread through one tick and its sleep until the next.
    fn tick(&mut self) {
        let (start, end) = (self.simulation.now(), self.tick_end());
        self.simulation.spin_until(end);
        self.tick += 1;
        self.stamp = self.ticks.ticked(start, end);
        self.simulation.sleep_until(self.ticks.due());
    }

    /// Waits until Fifo has room for another frame, and then for the time to begin it.
    fn wait_for_display(&mut self) {
        if let Some(oldest) = self.queued.len().checked_sub(self.model.queue as usize + 1) {
            self.render.wait_until(self.queued[oldest].1);
        }
        let now = self.render.now();
        while let Some((frame, time)) = self.queued.pop_front_if(|(_, time)| *time <= now) {
            if let Some(frame) = frame.filter(|_| self.tells_times) {
                self.vsync.shown(frame, time, None);
            }
        }
        self.render.sleep_until(self.vsync.released(self.mode, now));
    }

    /// Runs the render thread through one frame.
    pub fn frame(&mut self) -> (FrameRecord, Refresh) {
        let waits = self.mode.waits_for_display();
        match self.frames.next(self.mode) {
            NextFrame::Now if waits => self.wait_for_display(),
            NextFrame::Now => {}
            NextFrame::AfterTick => self.render.spin_until(self.tick_end()),
            NextFrame::At { wake, deadline } => {
                self.render.sleep_until(wake);
                self.render.spin_until(deadline);
            }
        }
        let start = self.render.now();
        while self.tick_end() <= start {
            self.tick();
        }
        let interval = Duration::from_secs_f64(self.model.refresh_hz.recip());
        self.frames.drew(start, interval);
        let blend = match waits {
            true => self.vsync.blend(&self.stamp, start),
            false => self.stamp.blend(start),
        };
        let finished = start + self.cost();
        self.render.spin_until(finished);
        let refresh = self.display.present(finished);
        if waits {
            self.vsync.presented(self.frame, start, finished);
            self.queued.push_back((Some(self.frame), refresh.time));
        }
        self.frame += 1;
        let record = FrameRecord {
            tick: self.tick,
            simulated: self.stamp.simulated(blend),
            began: self.stamp.start_of_work(self.mode, start),
            finished,
            taken: finished,
        };
        (record, refresh)
    }

    /// How long this frame takes the render thread.
    fn cost(&self) -> Duration {
        let with_work = || self.model.draw + self.model.work.of_frame(self.frame);
        match self.mode {
            Mode::Uncapped => with_work().max(LEAST_UNCAPPED_FRAME),
            mode if mode.interpolates() => with_work(),
            _ => self.model.draw,
        }
    }
}
