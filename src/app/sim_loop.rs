//! What the simulation's thread does: obey, tick when a tick is due, and describe the result.
//!
//! How it waits, and how its snapshots reach the window, is the platform's.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::platform::SimThread;
use crate::frame::Frame;
use crate::pacing::{Activity, Mode, SimTotals, Spans, Stamp, TickSchedule, Work, clock};
use crate::scene::Scene;
use crate::session::{Command, Session, Status};
use crate::simulation::Backend;
use crate::stress::{Headless, Search};

/// How often the scene's file is checked for edits, and the user's own are kept.
pub const POLL_EVERY: Duration = Duration::from_millis(500);

/// Everything that the window knows of the simulation at one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub frame: Frame,
    pub status: Status,
    pub stamp: Stamp,
    pub tick_length: Duration,
    /// Ticks cost more than the time they stand for.
    pub overloaded: bool,
    pub totals: SimTotals,
    pub last_tick: SimTotals,
    pub spans: Spans,
    pub messages_handled: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Message {
    Session(Command),
    /// The mode, and the work to add to each tick if that mode makes this thread pace the frames.
    Pace(Mode, Work),
    /// Work to add to the next tick.
    Hitch(Duration),
    /// Takes the place of any errand in hand.
    #[serde(skip)]
    Errand(Errand),
}

/// Long work for the simulation thread, in turns short enough that commands are obeyed between them.
pub type Errand = Box<dyn FnMut() -> Turn + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Quiet,
    /// The window has something new to draw.
    News,
    Last,
}

impl SimThread {
    pub fn command(&mut self, command: Command) {
        self.send(Message::Session(command));
    }

    pub fn pace(&mut self, mode: Mode, work: Work) {
        self.send(Message::Pace(mode, work));
    }

    pub fn hitch(&mut self, length: Duration) {
        self.send(Message::Hitch(length));
    }
}

/// The turns of a stress test of the solver alone. Each is given a place for its news.
pub fn search_errand(
    search: Search,
    scene: Scene,
    backend: Backend,
) -> impl FnMut(&mut dyn FnMut(Result<Search>)) -> Turn + Send {
    let gpu = match &backend {
        Backend::Gpu(gpu) => Some(gpu.clone()),
        Backend::Cpu => None,
    };
    let mut headless = Headless::new(search, scene, backend, gpu);
    move |tell| {
        let news = match headless.advance(None) {
            Ok(false) if headless.search.wanted().is_some() => return Turn::Quiet,
            moved => moved.map(|_| headless.search.clone()),
        };
        let goes_on = news.as_ref().is_ok_and(|search| search.wanted().is_some());
        tell(news);
        if goes_on { Turn::News } else { Turn::Last }
    }
}

pub struct SimLoop {
    pub session: Session,
    pub schedule: TickSchedule,
    pub mode: Mode,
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

impl SimLoop {
    pub fn new(session: Session) -> Self {
        Self {
            schedule: TickSchedule::new(Mode::default(), session.tick_length(), clock::now()),
            session,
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

    pub fn has_errand(&self) -> bool {
        self.errand.is_some()
    }

    /// Goes on with the errand, if there is one. Returns whether it has news.
    pub fn take_a_turn(&mut self) -> bool {
        let turn = self.errand.as_mut().map_or(Turn::Quiet, |errand| errand());
        self.errand.take_if(|_| turn == Turn::Last);
        turn != Turn::Quiet
    }

    pub fn obey(&mut self, messages: impl Iterator<Item = Message>) {
        let mut commands = Vec::new();
        for message in messages {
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
            self.restart_schedule();
        }
        self.retune();
    }

    /// After a pause, none of which is made up.
    pub fn restart_schedule(&mut self) {
        (self.schedule).restart(self.mode, self.period(), clock::now());
    }

    /// Returns whether the scene was reloaded. It does nothing unless a poll is due.
    pub fn poll(&mut self) -> Result<bool> {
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

    pub fn tick(&mut self, snapshot: &mut Snapshot) -> Result<()> {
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
        (self.session).publish(&mut snapshot.frame, &mut snapshot.status)?;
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
        self.describe(snapshot);
        Ok(())
    }

    /// Shows the session as it is, with no tick.
    pub fn show(&mut self, snapshot: &mut Snapshot) -> Result<()> {
        (self.session).publish(&mut snapshot.frame, &mut snapshot.status)?;
        self.describe(snapshot);
        Ok(())
    }

    fn describe(&self, snapshot: &mut Snapshot) {
        snapshot.stamp = self.stamp;
        snapshot.tick_length = self.session.tick_length();
        snapshot.overloaded = self.schedule.is_overloaded();
        snapshot.totals = self.totals;
        snapshot.last_tick = self.last_tick;
        snapshot.spans = self.spans;
        snapshot.messages_handled = self.messages_handled;
    }
}
