//! The loop that runs on the simulation thread.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::Result;

use super::{Errand, Message, Snapshot, Turn};
use crate::pacing::{Activity, Mode, SimTotals, Spans, Stamp, TickSchedule, Work, clock};
use crate::session::{Command, Session};

/// How often the scene's file is checked for edits, and the user's own are kept. A paused thread
/// wakes for nothing else.
const POLL_EVERY: Duration = Duration::from_millis(500);
/// The last stretch before a tick is a plain sleep, which messages do not cut short: on Windows
/// only that has a timer finer than 16 ms.
const LAST_STRETCH: Duration = Duration::from_millis(20);

pub struct Worker {
    session: Session,
    inbox: Receiver<Message>,
    snapshots: triple_buffer::Input<Snapshot>,
    schedule: TickSchedule,
    mode: Mode,
    work: Work,
    hitch: Duration,
    stamp: Stamp,
    totals: SimTotals,
    last_tick: SimTotals,
    spans: Spans,
    messages_handled: u64,
    next_poll: Duration,
    errand: Option<Errand>,
}

impl Worker {
    pub fn new(
        session: Session,
        inbox: Receiver<Message>,
        snapshots: triple_buffer::Input<Snapshot>,
    ) -> Self {
        Self {
            schedule: TickSchedule::new(Mode::default(), session.tick_length(), clock::now()),
            session,
            inbox,
            snapshots,
            mode: Mode::default(),
            work: Work::default(),
            hitch: Duration::ZERO,
            stamp: Stamp::default(),
            totals: SimTotals::default(),
            last_tick: SimTotals::default(),
            spans: Spans::default(),
            messages_handled: 0,
            next_poll: Duration::ZERO,
            errand: None,
        }
    }

    pub fn run(&mut self, stopped: &AtomicBool, wake: &dyn Fn()) -> Result<()> {
        let served = self.serve(stopped, wake);
        served.and(self.session.keep_work())
    }

    fn serve(&mut self, stopped: &AtomicBool, wake: &dyn Fn()) -> Result<()> {
        loop {
            let first = self.wait();
            if stopped.load(Ordering::Acquire) {
                self.obey_last_work(first);
                return Ok(());
            }
            let changed = self.obey(first) | self.poll()? | self.take_a_turn();
            let is_due = self.session.is_running() && clock::now() >= self.schedule.due();
            if is_due {
                self.tick()?;
            } else if changed {
                self.hand_over()?;
            }
            let is_drawn_anyway = self.mode.interpolates() && self.session.is_running();
            if changed || (is_due && !is_drawn_anyway) {
                wake();
            }
        }
    }

    /// Goes on with the errand, if there is one. Returns whether it has news.
    fn take_a_turn(&mut self) -> bool {
        let turn = self.errand.as_mut().map_or(Turn::Quiet, |errand| errand());
        self.errand.take_if(|_| turn == Turn::Last);
        turn != Turn::Quiet
    }

    /// Sleeps until a tick or a poll is due, or a message comes.
    fn wait(&self) -> Option<Message> {
        if self.errand.is_some() {
            return self.inbox.try_recv().ok();
        }
        let mut patience = POLL_EVERY;
        if self.session.is_running() {
            let left = self.schedule.due().saturating_sub(clock::now());
            if left <= LAST_STRETCH {
                std::thread::sleep(left);
                return self.inbox.try_recv().ok();
            }
            patience = patience.min(left - LAST_STRETCH);
        }
        self.inbox.recv_timeout(patience).ok()
    }

    /// Carries out `first` and all that has come since. Returns whether there was anything.
    fn obey(&mut self, first: Option<Message>) -> bool {
        let Some(first) = first else {
            return false;
        };
        let mut commands = Vec::new();
        for message in std::iter::once(first).chain(self.inbox.try_iter()) {
            self.messages_handled += 1;
            match message {
                Message::Session(command) => commands.push(command),
                Message::Pace(mode, work) => (self.mode, self.work) = (mode, work),
                Message::Hitch(length) => self.hitch = length,
                Message::Errand(errand) => self.errand = Some(errand),
            }
        }
        let was_running = self.session.is_running();
        self.session.apply(commands);
        if !was_running {
            self.schedule
                .restart(self.mode, self.period(), clock::now());
        }
        self.retune();
        true
    }

    /// A Save or a click may still be waiting behind a slow tick when the window closes. What came
    /// after the last such command is not worth the wait.
    fn obey_last_work(&mut self, first: Option<Message>) {
        let messages = first.into_iter().chain(self.inbox.try_iter());
        let mut commands = Vec::from_iter(messages.filter_map(|message| match message {
            Message::Session(command) => Some(command),
            Message::Pace(..) | Message::Hitch(_) | Message::Errand(_) => None,
        }));
        let last = commands.iter().rposition(Command::is_work);
        commands.truncate(last.map_or(0, |last| last + 1));
        self.session.apply(commands);
    }

    fn poll(&mut self) -> Result<bool> {
        let now = clock::now();
        if now < self.next_poll {
            return Ok(false);
        }
        self.next_poll = now + POLL_EVERY;
        self.session.keep_edits()?;
        let reloaded = self.session.poll();
        self.retune();
        Ok(reloaded)
    }

    fn retune(&mut self) {
        self.schedule.retune(self.mode, self.period(), clock::now());
        if !self.session.is_running() {
            self.stamp = self.stamp.at_rest();
        }
    }

    fn period(&self) -> Duration {
        self.session.tick_length().div_f64(self.session.speed())
    }

    pub fn tick(&mut self) -> Result<()> {
        let start = clock::now();
        let work = if self.mode.interpolates() {
            Duration::ZERO
        } else {
            self.work.of_frame(self.totals.ticks)
        };
        clock::spin_until(start + work + std::mem::take(&mut self.hitch));
        let worked = clock::now();
        self.session.tick()?;
        let ticked = clock::now();
        self.write_frame()?;
        let end = clock::now();

        self.stamp = self.schedule.ticked(start, end);
        // A tick may pause the session.
        self.retune();
        self.last_tick = SimTotals {
            ticks: 1,
            ticking: ticked - worked,
            publishing: end - ticked,
        };
        self.totals += self.last_tick;
        self.spans.push(Activity::Tick, start, ticked);
        self.spans.push(Activity::HandOver, ticked, end);
        self.publish();
        Ok(())
    }

    /// Shows the session as it is, with no tick.
    pub fn hand_over(&mut self) -> Result<()> {
        self.write_frame()?;
        self.publish();
        Ok(())
    }

    fn write_frame(&mut self) -> Result<()> {
        let snapshot = self.snapshots.input_buffer_mut();
        self.session
            .publish(&mut snapshot.frame, &mut snapshot.status)
    }

    fn publish(&mut self) {
        let snapshot = self.snapshots.input_buffer_mut();
        snapshot.stamp = self.stamp;
        snapshot.tick_length = self.session.tick_length();
        snapshot.overloaded = self.schedule.is_overloaded();
        snapshot.totals = self.totals;
        snapshot.last_tick = self.last_tick;
        snapshot.spans = self.spans;
        snapshot.messages_handled = self.messages_handled;
        self.snapshots.publish();
    }
}
