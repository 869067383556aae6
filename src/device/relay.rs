//! Getting work from any thread to the queue.
//!
//! Presenting holds a lock that submitting needs, and configuring a surface fails if another thread
//! submits meanwhile. So while a window holds a [`Relay`], only its thread submits: other threads
//! leave their commands in a list and wake it. With no relay, everyone submits at once. Either way
//! the queue gets the commands in the order of their tickets.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::{Fault, Gpu};

/// How often a thread that waits behind a relay looks again.
const POLL_INTERVAL: Duration = Duration::from_micros(200);

/// A place in the order of submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(u64);

#[derive(Default)]
pub(super) struct Submissions {
    state: Mutex<State>,
    /// The newest ticket whose work the device has finished.
    done: Arc<AtomicU64>,
}

#[derive(Default)]
struct State {
    issued: u64,
    waiting: Vec<wgpu::CommandBuffer>,
    /// The newest ticket that has reached the queue.
    flushed: u64,
    window: Option<Window>,
}

struct Window {
    thread: ThreadId,
    wake: Box<dyn Fn() + Send>,
}

impl State {
    /// The window, if this thread must leave submission to it.
    fn gatekeeper(&self) -> Option<&Window> {
        let here = thread::current().id();
        self.window.as_ref().filter(|window| window.thread != here)
    }
}

/// Keeps submission on the thread that made it. Drop it before joining a thread that may be
/// waiting for the device.
pub struct Relay(Gpu);

impl Relay {
    /// Submits what other threads have left.
    pub fn pump(&self) {
        self.0.flush(&mut self.0.state());
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.window = None;
        self.0.flush(&mut state);
    }
}

impl Gpu {
    /// From now on other threads call `wake`, which must lead to [`Relay::pump`] on this one.
    pub fn relay(&self, wake: impl Fn() + Send + 'static) -> Relay {
        self.state().window = Some(Window {
            thread: thread::current().id(),
            wake: Box::new(wake),
        });
        Relay(self.clone())
    }

    /// Puts `commands` after all that any thread has submitted so far.
    pub fn submit(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) -> Ticket {
        let mut state = self.state();
        state.waiting.extend(commands);
        state.issued += 1;
        match state.gatekeeper() {
            Some(window) => (window.wake)(),
            None => self.flush(&mut state),
        }
        Ticket(state.issued)
    }

    pub fn is_done(&self, ticket: Ticket) -> Result<bool, Fault> {
        self.poll()?;
        Ok(self.submissions.done.load(Ordering::Acquire) >= ticket.0)
    }

    pub fn wait(&self, ticket: Ticket) -> Result<(), Fault> {
        while !self.is_done(ticket)? {
            let mut state = self.state();
            if state.gatekeeper().is_some() {
                drop(state);
                // A blocking poll holds a lock that the window needs in order to present.
                thread::sleep(POLL_INTERVAL);
            } else {
                self.flush(&mut state);
                drop(state);
                self.poll_with(wgpu::PollType::wait_indefinitely())?;
            }
        }
        Ok(())
    }

    /// Waits for everything submitted so far.
    pub fn finish(&self) -> Result<(), Fault> {
        self.wait(self.latest())
    }

    pub fn latest(&self) -> Ticket {
        Ticket(self.state().issued)
    }

    fn flush(&self, state: &mut State) {
        let newest = state.issued;
        if std::mem::replace(&mut state.flushed, newest) == newest {
            return;
        }
        self.queue.submit(state.waiting.drain(..));
        let done = Arc::clone(&self.submissions.done);
        self.queue.on_submitted_work_done(move || {
            done.fetch_max(newest, Ordering::Release);
        });
    }

    /// The state stays consistent through a panic, and the window must still be able to close.
    fn state(&self) -> MutexGuard<'_, State> {
        let state = self.submissions.state.lock();
        state.unwrap_or_else(PoisonError::into_inner)
    }
}
