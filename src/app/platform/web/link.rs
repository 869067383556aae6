//! The page's ends of what the worker does: the simulation, its errand and the drafts.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use anyhow::Result;
use js_sys::Array;

use super::post::{self, ToWorker};
use crate::app::sim_loop::{Message, Snapshot};
use crate::scene::Scene;
use crate::session::Kept;
use crate::simulation::Backend;
use crate::stress::Search;
use crate::wire;

type Slot = RefCell<Option<Result<Search>>>;

pub struct SimThread {
    /// Without shared memory, a worker is one thread.
    pub threads: usize,
    snapshot: Snapshot,
    has_news: bool,
    messages_sent: u64,
    /// Of the errand in hand.
    mailbox: Option<Weak<Slot>>,
}

impl SimThread {
    pub fn new() -> Self {
        Self {
            threads: 1,
            snapshot: Snapshot::default(),
            has_news: false,
            messages_sent: 0,
            mailbox: None,
        }
    }

    pub fn send(&mut self, message: Message) {
        self.send_counted(ToWorker::Sim(message));
    }

    fn send_counted(&mut self, letter: ToWorker) {
        self.messages_sent += 1;
        post::send(&letter, &[]);
    }

    pub(super) fn receive(&mut self, mut snapshot: Snapshot, packet: &Array) {
        post::fill(&mut snapshot.frame, &mut self.snapshot.frame, packet);
        (self.snapshot, self.has_news) = (snapshot, true);
        wire::shared::forget_unmentioned();
        post::send(&ToWorker::Received, &[]);
    }

    pub(super) fn receive_search(&self, news: Result<Search>) {
        if let Some(slot) = self.mailbox.as_ref().and_then(Weak::upgrade) {
            slot.replace(Some(news));
        }
    }

    /// Ends an errand whose mailbox has been dropped.
    pub(super) fn mind_errand(&mut self) {
        if self
            .mailbox
            .take_if(|slot| slot.strong_count() == 0)
            .is_some()
        {
            self.send_counted(ToWorker::StopSearch);
        }
    }

    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// Snapshots arrive only between frames, so the one in hand is always the newest.
    pub fn update(&mut self) {
        self.has_news = false;
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    /// Whether the snapshot shows the effect of all that was sent.
    pub fn is_settled(&self) -> bool {
        self.snapshot.messages_handled == self.messages_sent
    }

    /// A worker that fails ends the page.
    pub fn has_stopped(&self) -> bool {
        false
    }
}

/// Where the errand leaves the search after each step. It ends when this is dropped.
pub struct Mailbox(Rc<Slot>);

impl Mailbox {
    pub fn search(sim: &mut SimThread, search: Search, scene: Scene, _: Backend) -> Self {
        let slot = Rc::default();
        sim.mailbox = Some(Rc::downgrade(&slot));
        sim.send_counted(ToWorker::Search(Box::new(search), Box::new(scene)));
        Self(slot)
    }

    pub fn take(&self) -> Option<Result<Search>> {
        self.0.take()
    }
}

#[derive(Default)]
pub struct KeeperThread {
    kept: Kept,
    has_news: bool,
}

impl KeeperThread {
    pub(super) fn receive(&mut self, kept: Kept) {
        (self.kept, self.has_news) = (kept, true);
    }

    /// Returns whether there is anything new to show.
    pub fn update(&mut self) -> bool {
        std::mem::take(&mut self.has_news)
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }
}
