//! The thread that writes drafts, so that a slow disk holds up neither a tick nor a frame.

use std::iter::once;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};

use crate::error::panic_message;
use crate::session::{Keeper, Kept, Session};
use crate::system::exit::{self, Duty};
use crate::system::folders;

/// The window's end of the thread, which ends when the session does.
pub struct KeeperThread {
    kept: Kept,
    updates: Receiver<Kept>,
    is_done: Arc<AtomicBool>,
    thread: JoinHandle<Result<Option<PathBuf>>>,
    last_draft: Option<Duty>,
}

impl KeeperThread {
    /// The thread calls `wake` when [`Self::update`] has something new.
    pub fn spawn(session: &mut Session, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let ((work, inbox), (outbox, updates)) = (mpsc::channel(), mpsc::channel());
        session.send_work_to(work);
        let mut keeper = Keeper::new(folders::for_drafts());
        let kept = keeper.kept().clone();
        let is_done = Arc::new(AtomicBool::new(false));
        let done = Arc::clone(&is_done);
        let keep = move || {
            while let Ok(first) = inbox.recv() {
                keeper.handle(once(first).chain(inbox.try_iter()));
                outbox.send(keeper.kept().clone()).ok();
                wake();
            }
            done.store(true, Ordering::Release);
            keeper.finish()
        };
        let thread = thread::Builder::new().name("keeper".into()).spawn(keep);
        Ok(Self {
            kept,
            updates,
            is_done,
            last_draft: None,
            thread: thread.context("cannot start the thread that keeps unsaved work")?,
        })
    }

    /// At an abrupt exit, calls `end_session` and gives its last draft time to reach the disk.
    pub fn guard(&mut self, end_session: impl FnOnce() + Send + 'static) {
        let is_done = Arc::clone(&self.is_done);
        self.last_draft = Some(Duty::new(move || {
            end_session();
            exit::wait_briefly(|| is_done.load(Ordering::Acquire).then_some(()));
        }));
    }

    /// Returns whether there is anything new to show.
    pub fn update(&mut self) -> bool {
        let newest = self.updates.try_iter().last();
        let changed = newest.filter(|newest| *newest != self.kept);
        changed.map(|newest| self.kept = newest).is_some()
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }

    /// Once the session has ended, the draft that holds its unsaved work.
    pub fn join(self) -> Result<Option<PathBuf>> {
        self.thread.join().unwrap_or_else(|panic| {
            let message = panic_message(&*panic);
            Err(anyhow!("the thread that keeps work panicked: {message}"))
        })
    }
}
