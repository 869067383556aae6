//! How the simulation thread waits. A paused one wakes only to poll.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::Result;

use crate::app::sim_loop::{Message, POLL_EVERY, SimLoop, Snapshot};
use crate::pacing::clock;
use crate::session::{Command, Session};

/// The last stretch before a tick is a plain sleep, which messages do not cut short: on Windows
/// only that has a timer finer than 16 ms.
const LAST_STRETCH: Duration = Duration::from_millis(20);

pub struct Worker {
    sim: SimLoop,
    inbox: Receiver<Message>,
    snapshots: triple_buffer::Input<Snapshot>,
}

impl Worker {
    pub fn new(
        session: Session,
        inbox: Receiver<Message>,
        snapshots: triple_buffer::Input<Snapshot>,
    ) -> Self {
        Self {
            sim: SimLoop::new(session),
            inbox,
            snapshots,
        }
    }

    pub fn run(&mut self, stopped: &AtomicBool, wake: &dyn Fn()) -> Result<()> {
        let served = self.serve(stopped, wake);
        served.and(self.sim.session.keep_work())
    }

    fn serve(&mut self, stopped: &AtomicBool, wake: &dyn Fn()) -> Result<()> {
        loop {
            let first = self.wait();
            if stopped.load(Ordering::Acquire) {
                self.obey_last_work(first);
                return Ok(());
            }
            let changed = self.obey(first) | self.sim.poll()? | self.sim.take_a_turn();
            let is_due = self.sim.session.is_running() && clock::now() >= self.sim.schedule.due();
            if is_due {
                self.tick()?;
            } else if changed {
                self.hand_over()?;
            }
            let is_drawn_anyway = self.sim.mode.interpolates() && self.sim.session.is_running();
            if changed || (is_due && !is_drawn_anyway) {
                wake();
            }
        }
    }

    /// Sleeps until a tick or a poll is due, or a message comes.
    fn wait(&self) -> Option<Message> {
        if self.sim.has_errand() {
            return self.inbox.try_recv().ok();
        }
        let mut patience = POLL_EVERY;
        if self.sim.session.is_running() {
            let left = self.sim.schedule.due().saturating_sub(clock::now());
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
        (self.sim).obey(std::iter::once(first).chain(self.inbox.try_iter()));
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
        self.sim.session.apply(commands);
    }

    pub fn tick(&mut self) -> Result<()> {
        self.sim.tick(self.snapshots.input_buffer_mut())?;
        self.snapshots.publish();
        Ok(())
    }

    pub fn hand_over(&mut self) -> Result<()> {
        self.sim.show(self.snapshots.input_buffer_mut())?;
        self.snapshots.publish();
        Ok(())
    }
}
