//! The worker: it owns the session and the drafts, and takes a turn for each message and timer.

use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, UNIX_EPOCH};

use anyhow::Result;
use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::host::{self, thrown};
use super::post::{self, Borrowed, ToWorker};
use super::shoot::Shoot;
use crate::app::sim_loop::{Message, POLL_EVERY, SimLoop, Snapshot, Turn, search_errand};
use crate::pacing::{Mode, clock};
use crate::scene::{Overrides, PageAddress, Scene};
use crate::session::{Command, Keeper, Kept, Session, Work};
use crate::simulation::Backend;
use crate::system::files::{self, File};
use crate::system::{self, folders};
use crate::wire;

/// The snapshots that may be on their way, so that a slow page cannot fall ever further behind.
/// Small ones get more, so that the newest is there when a long frame ends.
const MOST_IN_FLIGHT: usize = 8;
const MOST_BALLS_IN_FLIGHT: usize = 1_000_000;

#[wasm_bindgen]
pub struct Worker {
    sim: SimLoop,
    inbox: Vec<Message>,
    snapshot: Snapshot,
    /// The page has not been sent `snapshot`.
    is_unsent: bool,
    in_flight: usize,
    sent_looks: u64,
    is_hidden: bool,
    tick_timer: Option<TickTimer>,
    keeper: Keeper,
    work: Receiver<Work>,
    storage_failure: Option<String>,
    told: Kept,
    shoot: Option<Shoot>,
}

/// The browser's own timers pace the modes of one tick a frame, since they are what is being shown.
#[derive(Clone, Copy, PartialEq)]
enum TickTimer {
    Timeout,
    Interval(Duration),
}

/// Takes in a draft from the browser's storage. Call it for each before making the worker.
#[wasm_bindgen(js_name = receiveDraft)]
pub fn receive_draft(path: String, bytes: Vec<u8>, written_ms: f64) {
    let (bytes, written) = (
        bytes.into(),
        UNIX_EPOCH + Duration::from_millis(written_ms as u64),
    );
    files::receive(path.into(), File { bytes, written });
}

#[wasm_bindgen]
impl Worker {
    /// Opens what the page's address asks for, or else the demo and a message.
    #[wasm_bindgen(constructor)]
    pub fn new(query: &str, fragment: &str, head_start_ms: f64) -> Result<Self, JsError> {
        host::report_panics();
        system::host::follow_page_clock(head_start_ms);
        let mut session = open(PageAddress::read(query, fragment)).map_err(thrown)?;
        let (sender, work) = mpsc::channel();
        session.send_work_to(sender);
        let mut worker = Self {
            sim: SimLoop::new(session),
            inbox: Vec::new(),
            snapshot: Snapshot::default(),
            is_unsent: true,
            in_flight: 0,
            sent_looks: 0,
            is_hidden: false,
            tick_timer: None,
            keeper: Keeper::new(folders::for_drafts()),
            work,
            storage_failure: None,
            told: Kept::default(),
            shoot: None,
        };
        worker.sim.show(&mut worker.snapshot).map_err(thrown)?;
        Ok(worker)
    }

    /// Takes a packet from the page. A turn must follow.
    pub fn receive(&mut self, packet: &Array) -> Result<(), JsError> {
        self.read(packet).map_err(thrown)
    }

    /// Says how the last write to the browser's storage went.
    pub fn stored(&mut self, failure: Option<String>) {
        self.storage_failure = failure;
    }

    /// Does what is due. Returns the milliseconds until the next turn, if one is wanted.
    pub fn turn(&mut self, is_tick_timer: bool) -> Result<Option<f64>, JsError> {
        self.serve(is_tick_timer).map_err(thrown)?;
        self.keep_drafts();
        host::deliver_files();
        self.set_tick_timer();
        Ok(self.patience().map(clock::millis))
    }
}

impl Worker {
    fn read(&mut self, packet: &Array) -> Result<()> {
        match post::read(packet)? {
            ToWorker::Sim(message) => self.inbox.push(message),
            ToWorker::Search(search, scene) => {
                let mut advance = search_errand(*search, *scene, Backend::Cpu);
                let mut tell = |news: Result<_>| {
                    let news = news.map(Box::new).map_err(|error| format!("{error:#}"));
                    post::send(&Borrowed::Search(news), &[]);
                };
                (self.inbox).push(Message::Errand(Box::new(move || advance(&mut tell))));
            }
            ToWorker::StopSearch => self.inbox.push(Message::Errand(Box::new(|| Turn::Last))),
            ToWorker::Received => self.in_flight -= 1,
            ToWorker::Hidden(is_hidden) => {
                self.is_hidden = is_hidden;
                self.obey()?;
                self.sim.restart_schedule();
                // A hidden tab may be closed or discarded with no further word.
                if is_hidden {
                    self.sim.session.keep_work()?;
                }
            }
            ToWorker::File(path) => {
                let bytes = post::enclosure(packet, 1).to_vec().into();
                let written = system::host::date_now();
                self.obey()?;
                files::forget_received();
                files::receive(path, File { bytes, written });
            }
            ToWorker::Shoot(number, order) => {
                self.obey()?;
                self.shoot = Shoot::begin(number, &order, &mut self.sim.session);
            }
            ToWorker::NextPicture => self.shoot.iter_mut().for_each(Shoot::want_picture),
            ToWorker::StopShooting => self.shoot = None,
        }
        Ok(())
    }

    fn obey(&mut self) -> Result<()> {
        if self.take_inbox() {
            self.show()?;
        }
        Ok(())
    }

    /// Returns whether there was anything in it.
    fn take_inbox(&mut self) -> bool {
        let has_messages = !self.inbox.is_empty();
        if has_messages {
            self.sim.obey(self.inbox.drain(..));
        }
        has_messages
    }

    fn show(&mut self) -> Result<()> {
        self.is_unsent = true;
        self.sim.show(&mut self.snapshot)
    }

    fn is_ticking(&self) -> bool {
        self.sim.session.is_running() && !self.is_hidden
    }

    fn serve(&mut self, is_tick_timer: bool) -> Result<()> {
        let changed = self.take_inbox() | (!self.is_hidden && self.sim.take_a_turn());
        let is_due = match self.sim.mode.interpolates() {
            true => clock::now() >= self.sim.schedule.due(),
            false => is_tick_timer,
        };
        (self.tick_timer).take_if(|timer| is_tick_timer && *timer == TickTimer::Timeout);
        if self.is_ticking() && is_due {
            self.sim.tick(&mut self.snapshot)?;
            self.is_unsent = true;
        } else if changed {
            self.show()?;
        }
        self.send_snapshot();
        // Only an edit gives a poll anything to do, so the first after a quiet spell is kept at once.
        if self.sim.session.has_edits_to_keep() {
            self.sim.poll()?;
        }
        self.shoot
            .take_if(|shoot| shoot.take_a_turn() == Turn::Last);
        Ok(())
    }

    fn send_snapshot(&mut self) {
        let most = MOST_BALLS_IN_FLIGHT / self.snapshot.frame.looks.len().max(1);
        if self.is_unsent && self.in_flight < most.clamp(1, MOST_IN_FLIGHT) {
            let arrays = post::arrays(&self.snapshot.frame, &mut self.sent_looks);
            post::send(&Borrowed::Snapshot(&self.snapshot), &arrays);
            wire::shared::forget_unmentioned();
            (self.is_unsent, self.in_flight) = (false, self.in_flight + 1);
        }
    }

    fn keep_drafts(&mut self) {
        self.keeper.handle(self.work.try_iter());
        let mut kept = self.keeper.kept().clone();
        if self.snapshot.status.is_unsaved {
            kept.failure = kept.failure.or_else(|| self.storage_failure.clone());
        }
        if kept != self.told {
            post::send(&Borrowed::Kept(kept.clone()), &[]);
            self.told = kept;
        }
    }

    fn until_due(&self) -> Duration {
        self.sim.schedule.due().saturating_sub(clock::now())
    }

    fn set_tick_timer(&mut self) {
        let wanted = match self.sim.mode {
            mode if mode.interpolates() || !self.is_ticking() => None,
            Mode::Timer => Some(TickTimer::Interval(self.sim.schedule.timer_period())),
            _ => Some(TickTimer::Timeout),
        };
        if std::mem::replace(&mut self.tick_timer, wanted) == wanted {
            return;
        }
        match wanted {
            None => host::clear_tick_timer(),
            Some(TickTimer::Interval(period)) => host::set_tick_timer(clock::millis(period), true),
            Some(TickTimer::Timeout) => {
                host::set_tick_timer(clock::millis(self.until_due()).round(), false);
            }
        }
    }

    fn patience(&self) -> Option<Duration> {
        let has_errand = self.sim.has_errand() && !self.is_hidden;
        let is_busy = has_errand || self.shoot.as_ref().is_some_and(Shoot::is_busy);
        let keeps_time = self.is_ticking() && self.sim.mode.interpolates();
        let waits = [
            is_busy.then_some(Duration::ZERO),
            keeps_time.then(|| self.until_due()),
            self.sim
                .session
                .has_edits_to_keep()
                .then_some(POLL_EVERY / 4),
        ];
        waits.into_iter().flatten().min()
    }
}

fn open(address: PageAddress) -> Result<Session> {
    let opened = Session::new(
        address.scene,
        address.overrides,
        Backend::Cpu,
        address.start,
    );
    let (mut session, problem) = match opened {
        Ok(session) => (session, address.problem),
        Err(refusal) => {
            let demo = Scene::load("demo", &Overrides::default())?;
            let session = Session::new(demo, Overrides::default(), Backend::Cpu, false)?;
            (session, Some(format!("{refusal:#}")))
        }
    };
    session.apply(problem.map(Command::Report));
    Ok(session)
}
