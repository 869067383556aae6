//! The simulation thread: commands in, whole frames out.
//!
//! The thread owns the session. Commands reach it through a channel and snapshots leave through a
//! triple buffer, so neither side ever waits for the other, and the three snapshots are reused, so a
//! steady hand-over allocates nothing.

#[cfg(test)]
mod tests;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};
use rayon::ThreadPool;

use crate::app::sim_loop::{Message, Snapshot};
use crate::error::panic_message;
use crate::session::Session;
use worker::Worker;

/// The window's end of the thread.
pub struct SimThread {
    /// How many the CPU solver has.
    pub threads: usize,
    messages: Sender<Message>,
    messages_sent: u64,
    snapshots: triple_buffer::Output<Snapshot>,
    /// Set by the thread as it ends, or by the window to end it.
    stopped: Arc<AtomicBool>,
    thread: JoinHandle<Result<()>>,
}

impl SimThread {
    /// The thread calls `wake` when it has a snapshot that the window would not draw unprompted,
    /// and when it ends.
    pub fn spawn(
        session: Session,
        pool: ThreadPool,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self> {
        let (messages, inbox) = mpsc::channel();
        let (input, snapshots) = triple_buffer::triple_buffer(&Snapshot::default());
        let mut worker = Worker::new(session, inbox, input);
        pool.install(|| worker.hand_over())?;
        let threads = pool.current_num_threads();
        let stopped = Arc::new(AtomicBool::new(false));
        let ending = Ending {
            stopped: Arc::clone(&stopped),
            wake,
        };
        let thread = thread::Builder::new()
            .name("simulation".into())
            .spawn(move || pool.install(|| worker.run(&ending.stopped, &ending.wake)))
            .context("cannot start the simulation thread")?;
        let mut sim = Self {
            threads,
            messages,
            messages_sent: 0,
            snapshots,
            stopped,
            thread,
        };
        sim.update();
        Ok(sim)
    }

    pub fn send(&mut self, message: Message) {
        self.messages_sent += 1;
        // If the thread has ended, `join` tells why.
        self.messages.send(message).ok();
    }

    /// Whether `update` would bring a newer snapshot.
    pub fn has_news(&self) -> bool {
        self.snapshots.updated()
    }

    pub fn update(&mut self) {
        self.snapshots.update();
    }

    pub fn snapshot(&self) -> &Snapshot {
        self.snapshots.output_buffer()
    }

    /// Whether the snapshot shows the effect of all that was sent.
    pub fn is_settled(&self) -> bool {
        self.snapshot().messages_handled == self.messages_sent
    }

    pub fn has_stopped(&self) -> bool {
        self.stopped.load(Ordering::Acquire)
    }

    /// Asks the thread to end, from any other, without waiting for it.
    pub fn stopper(&self) -> impl FnOnce() + Send + 'static {
        let stopped = Arc::clone(&self.stopped);
        move || stopped.store(true, Ordering::Release)
    }

    /// Ends the thread, and returns its error or its panic's message.
    pub fn join(self) -> Result<()> {
        self.stopped.store(true, Ordering::Release);
        drop(self.messages);
        self.thread.join().unwrap_or_else(|panic| {
            let message = panic_message(&*panic);
            Err(anyhow!("the simulation thread panicked: {message}"))
        })
    }
}

/// Tells the window that the thread has ended, even by a panic.
struct Ending<W: Fn()> {
    stopped: Arc<AtomicBool>,
    wake: W,
}

impl<W: Fn()> Drop for Ending<W> {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::Release);
        (self.wake)();
    }
}
