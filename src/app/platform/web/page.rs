//! The page's loop: what a turn, an animation callback and a letter from the worker each do.
//!
//! Frames that wait for the display are drawn in `requestAnimationFrame`. The others are drawn the
//! moment that they are due, as a page that is paced by timers draws them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use js_sys::Array;
use wasm_bindgen::prelude::*;

use super::graphics::Graphics;
use super::host::{self, thrown};
use super::post::{self, ToPage, ToWorker};
use super::{Exporter, FileDialogs, KeeperThread, Pane, SimThread};
use crate::app::Visit;
use crate::app::job::Jobs;
use crate::app::running::{Parts, Running};
use crate::pacing::{Refreshes, clock};
use crate::render::fonts::{self, Fonts};
use crate::scene::{PageAddress, limits};
use crate::session::Command;
use crate::ui;

/// How often a device that has work in hand is looked at, in milliseconds.
const DEVICE_POLL_MS: f64 = 1.0;
/// Callbacks go on this long after the last frame, in which an idle page learns its display's rate.
const IDLE_REFRESHES: u32 = 26;

#[wasm_bindgen]
pub struct Page {
    pub(super) running: Running,
    pub(super) modifiers: egui::Modifiers,
    refreshes_since_frame: u32,
}

#[wasm_bindgen]
impl Page {
    /// `first` is the worker's first packet, and `refreshes` are the times of some animation
    /// callbacks in a row. `site` is the page's address without its query.
    #[wasm_bindgen(constructor)]
    pub fn new(
        graphics: Graphics,
        first: &Array,
        refreshes: &[f64],
        site: String,
        query: &str,
    ) -> Result<Self, JsError> {
        let mut running = open(graphics, first, refreshes, query).map_err(thrown)?;
        running.pane.painter.ui.set_site(site);
        Ok(Self {
            running,
            modifiers: egui::Modifiers::NONE,
            refreshes_since_frame: 0,
        })
    }

    /// Does what is due. Returns the milliseconds until the next turn, if one is wanted.
    pub fn turn(&mut self) -> Result<Option<f64>, JsError> {
        self.take_turn().map_err(thrown)
    }

    #[wasm_bindgen(js_name = wantsRefresh)]
    pub fn wants_refresh(&self) -> bool {
        let pane = &self.running.pane;
        !pane.is_hidden() && (pane.wants_frame || self.refreshes_since_frame < IDLE_REFRESHES)
    }

    /// The animation callback. A turn must follow.
    pub fn refresh(&mut self, time_ms: f64) -> Result<(), JsError> {
        let (is_paced, pane) = (self.waits_for_display(), &mut self.running.pane);
        pane.note_refresh(time_ms, self.refreshes_since_frame < 2);
        self.refreshes_since_frame = self.refreshes_since_frame.saturating_add(1);
        if pane.wants_frame && is_paced {
            pane.refresh = Duration::try_from_secs_f64(time_ms / 1e3).ok();
            self.draw().map_err(thrown)?;
            self.running.pane.refresh = None;
        }
        Ok(())
    }

    /// Answers a tap at once, because a phone opens its keyboard or a picker only during one.
    #[wasm_bindgen(js_name = answerNow)]
    pub fn answer_now(&mut self) -> Result<(), JsError> {
        // A number becomes a field in the frame after its click.
        (0..2).try_for_each(|_| self.draw()).map_err(thrown)
    }

    /// Takes a packet from the worker. A turn must follow.
    pub fn receive(&mut self, packet: &Array) -> Result<(), JsError> {
        let running = &mut self.running;
        match post::read::<ToPage>(packet).map_err(thrown)? {
            ToPage::Snapshot(snapshot) => running.sim.receive(*snapshot, packet),
            ToPage::Kept(kept) => running.keeper.receive(kept),
            ToPage::Search(news) => {
                let news = news.map(|search| *search).map_err(anyhow::Error::msg);
                running.sim.receive_search(news);
            }
            ToPage::Picture(number, picture) => running.exporter.receive(number, picture, packet),
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = receiveFonts)]
    pub fn receive_fonts(&mut self, regular: Vec<u8>, bold: Vec<u8>) {
        let (regular, bold) = (regular.leak(), bold.leak());
        fonts::FETCHED.get_or_init(|| Fonts { regular, bold });
        ui::add_signs(&self.running.pane.painter.context);
        self.repaint();
    }

    /// In physical pixels.
    pub fn resize(&mut self, width: u32, height: u32, pixel_ratio: f32) {
        let pane = &mut self.running.pane;
        (pane.canvas_size, pane.pixel_ratio) = ([width, height], pixel_ratio);
        self.repaint();
    }

    /// While the tab is out of sight or has no context, only an export goes on.
    #[wasm_bindgen(js_name = setHidden)]
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.running.pane.is_hidden, is_hidden) != is_hidden {
            post::send(&ToWorker::Hidden(is_hidden), &[]);
            self.running.interrupt();
        }
    }

    /// Whether the last error was the device's, so that another device may cure it.
    #[wasm_bindgen(js_name = hasDeviceFailed)]
    pub fn has_device_failed(&self) -> bool {
        self.running.pane.gpu.check().is_err()
    }

    #[wasm_bindgen(js_name = moveTo)]
    pub fn move_to(&mut self, graphics: Graphics) -> Result<(), JsError> {
        let running = &mut self.running;
        running.pane.move_to(graphics).map_err(thrown)?;
        running.relay = running.pane.gpu.relay(host::wake);
        running.exporter.move_to(&running.pane.gpu);
        Ok(())
    }

    /// A byte more than this shows that a file is too large, so no more need be read.
    #[wasm_bindgen(js_name = mostFileBytes)]
    pub fn most_file_bytes() -> f64 {
        limits::MAX_FILE_BYTES as f64
    }

    #[wasm_bindgen(js_name = openFile)]
    pub fn open_file(&mut self, name: &str, bytes: &[u8]) {
        // Without the folder, a file named as a built-in scene would open that.
        let path = Path::new(".").join(name);
        let open = Command::Open(path.to_string_lossy().into_owned());
        post::send(&ToWorker::File(path), &[bytes]);
        self.running.ask_interface(open.into());
    }

    #[wasm_bindgen(js_name = openLink)]
    pub fn open_link(&mut self, link: String) {
        self.running.ask_interface(Command::OpenLink(link).into());
    }

    pub fn report(&mut self, problem: String) {
        self.running.ask_interface(Command::Report(problem).into());
    }
}

impl Page {
    pub(super) fn repaint(&mut self) {
        self.running.repaint_at = Some(Duration::ZERO);
    }

    fn waits_for_display(&self) -> bool {
        let running = &self.running;
        running.pacer.report.mode.waits_for_display() || !running.sim.snapshot().status.running
    }

    fn take_turn(&mut self) -> Result<Option<f64>> {
        let mut wake = self.running.agenda()?;
        let mut awaits_device = self.running.exporter.awaits_device();
        if self.running.pane.wants_frame && !self.waits_for_display() {
            if self.running.pane.is_held()? {
                awaits_device = !self.running.pane.is_hidden();
            } else {
                self.draw()?;
                wake = Duration::ZERO;
            }
        }
        self.running.sim.mind_errand();
        host::deliver_files();
        let wait = clock::millis(wake.saturating_sub(clock::now()));
        Ok(match awaits_device {
            true => Some(wait.min(DEVICE_POLL_MS)),
            false => Some(wait).filter(|_| !self.running.pane.is_hidden()),
        })
    }

    fn draw(&mut self) -> Result<()> {
        (self.running.pane.wants_frame, self.refreshes_since_frame) = (false, 0);
        self.running.draw()
    }
}

fn open(graphics: Graphics, first: &Array, times_ms: &[f64], query: &str) -> Result<Running> {
    let ToPage::Snapshot(snapshot) = post::read::<ToPage>(first)? else {
        bail!("the worker did not begin with a snapshot");
    };
    let mut sim = SimThread::new();
    sim.receive(*snapshot, first);
    let mut refreshes = Refreshes::default();
    times_ms.iter().for_each(|&ms| refreshes.note(ms, false));
    let pane = Pane::new(graphics, refreshes)?;
    let parts = Parts {
        relay: pane.gpu.relay(host::wake),
        exporter: Exporter::new(&pane.gpu),
        pane,
        sim,
        keeper: KeeperThread::default(),
        dialogs: FileDialogs::default(),
        jobs: Jobs::default(),
    };
    let visit = Visit {
        mode: Some(PageAddress::read(query, "").mode)
            .filter(|mode| mode.is_offered())
            .unwrap_or_default(),
        ..Visit::default()
    };
    Running::new(parts, visit)
}
