//! The open window: what each event does, and the steps of a frame.

use std::time::Duration;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::Visit;
use super::file_dialog::{Answer, Purpose};
use super::job::{Controls, Drawn, Job, Jobs};
use super::log_file::LogFile;
use super::pacer::{Pacer, Timing};
use super::painter::Subject;
use super::platform::{self, Exporter, FileDialogs, KeeperThread, Pane, Parcel, SimThread};
use crate::device::Relay;
use crate::pacing::{Mode, Work, clock};
use crate::session::Command;
use crate::simulation::Physics;
use crate::system::host;
use crate::ui::Action;

/// How often the monitor and the minimised state are looked at, besides when an event hints.
const SURVEY_EVERY: Duration = Duration::from_millis(500);
/// How long to leave a surface that had no image.
const RETRY_AFTER: Duration = Duration::from_millis(50);

/// What an open window is made of.
pub struct Parts {
    pub pane: Pane,
    pub relay: Relay,
    pub sim: SimThread,
    pub keeper: KeeperThread,
    pub dialogs: FileDialogs,
    pub exporter: Exporter,
    pub jobs: Jobs,
}

/// An image that waits for the time to draw on it. Events are answered meanwhile, so that the frame
/// has the newest input.
pub struct Canvas {
    image: wgpu::SurfaceTexture,
    asked: Duration,
    start: Duration,
}

/// The platform adds its own ways in and out, and uses the fields that are open to it.
pub struct Running {
    pub canvas: Option<Canvas>,
    pub pane: Pane,
    pub relay: Relay,
    pub sim: SimThread,
    pub keeper: KeeperThread,
    /// The user was told that their work could not be kept, and chose to quit.
    pub has_given_up_work: bool,
    dialogs: FileDialogs,
    pub exporter: Exporter,
    pub pacer: Pacer,
    pub jobs: Jobs,
    /// Why the last picture had no world in it.
    error: Option<String>,
    pub repaint_at: Option<Duration>,
    retry_at: Duration,
    pub survey_at: Duration,
    pub close_at: Duration,
    /// While frames are shown half drawn, decides how much of each.
    flicker: Option<Pcg32>,
    /// How long to block the event loop after the next frame.
    freeze: Option<Duration>,
}

impl Running {
    pub fn new(parts: Parts, visit: Visit) -> Result<Self> {
        let log = visit.log.map(LogFile::new).transpose()?;
        let mut running = Self {
            canvas: None,
            pacer: Pacer::new(log, parts.pane.has_feedback(), parts.pane.queue()),
            pane: parts.pane,
            relay: parts.relay,
            sim: parts.sim,
            keeper: parts.keeper,
            has_given_up_work: false,
            dialogs: parts.dialogs,
            exporter: parts.exporter,
            jobs: parts.jobs,
            error: None,
            repaint_at: Some(Duration::ZERO),
            retry_at: Duration::ZERO,
            survey_at: Duration::ZERO,
            close_at: visit
                .length
                .map_or(Duration::MAX, |length| clock::now() + length),
            flicker: None,
            freeze: None,
        };
        running.pacer.set(
            visit.mode,
            visit.work,
            running.pane.offer(),
            &mut running.sim,
        );
        if visit.start {
            running.sim.command(Command::Start);
        }
        Ok(running)
    }

    pub fn wants_to_close(&self) -> bool {
        let is_told = platform::is_interrupted() || clock::now() >= self.close_at;
        is_told || self.sim.has_stopped() || self.jobs.has_ended_its_command()
    }

    pub fn is_work_at_risk(&self) -> bool {
        self.keeper.kept().failure.is_some()
    }

    /// Passes an action through the interface, which may first have a question for the user.
    pub fn ask_interface(&mut self, action: Action) {
        self.pane.painter.ui.request(action);
        self.repaint_at = Some(Duration::ZERO);
    }

    /// Runs between batches of events. Asks for a frame if one is due, and says when to wake.
    pub fn agenda(&mut self) -> Result<Duration> {
        self.relay.pump();
        self.pane.gpu.poll()?;
        if self.keeper.update() {
            self.repaint_at = Some(Duration::ZERO);
        }
        self.attend_to_files();
        if clock::now() >= self.survey_at {
            self.pacer.set_refresh(self.pane.survey());
            self.survey_at = clock::now() + SURVEY_EVERY;
        }
        let mut wake = self.survey_at.min(self.close_at);
        if self.pane.is_hidden() {
            self.interrupt();
        } else if let Some([rest, start]) = self.next_frame() {
            let rest = rest.max(self.retry_at);
            if clock::now() >= rest {
                clock::spin_until(start);
                self.pane.request_redraw();
            } else {
                wake = wake.min(rest);
            }
        }
        Ok(wake)
    }

    fn attend_to_files(&mut self) {
        match self.dialogs.take_answer() {
            // The system's dialog has already asked about replacing the file.
            Some(Answer::Session(save @ (Command::Save(_) | Command::SaveBuilt(_)))) => {
                self.command(save)
            }
            Some(Answer::Session(command)) => self.ask_interface(command.into()),
            Some(Answer::Export(parcel, place)) => {
                if let Err(error) = self.exporter.start(parcel, place) {
                    self.command(Command::Report(format!("{error:#}")));
                }
                self.repaint_at = Some(Duration::ZERO);
            }
            None => {}
        }
        for notice in self.exporter.update() {
            self.command(notice);
        }
    }

    /// When to sleep until and when to spin until before the next frame, if there is to be one.
    fn next_frame(&self) -> Option<[Duration; 2]> {
        match &self.canvas {
            Some(canvas) => Some([canvas.start; 2]),
            None => self.pacer.next_frame(&self.sim, self.repaint_at),
        }
    }

    pub fn interrupt(&mut self) {
        self.pacer.interrupt();
        self.jobs.interrupt();
        self.repaint_at = Some(Duration::ZERO);
    }

    pub fn draw(&mut self) -> Result<()> {
        if self.pane.was_withheld() {
            self.interrupt();
        }
        if self.pane.is_hidden() {
            return Ok(());
        }
        if self.canvas.is_none() {
            self.canvas = self.acquire()?;
        }
        let canvas = self.canvas.take_if(|canvas| clock::now() >= canvas.start);
        let Some(Canvas { image, asked, .. }) = canvas else {
            return Ok(());
        };
        // Taken after the wait for an image, so that it is the newest. The GPU solver's work on it
        // must reach the queue before anything that reads it.
        self.sim.update();
        self.relay.pump();
        let snapshot = self.sim.snapshot();
        // This may be the last picture for a long while, and must not show the old rates.
        if !snapshot.status.running {
            self.pacer.interrupt();
        }
        let began = clock::now();
        let blend = self.pacer.blend(snapshot, began);
        clock::spin_until(began + self.pacer.take_work(snapshot));

        let subject = Subject {
            snapshot,
            report: &self.pacer.report,
            stress: &self.jobs.stress,
            export: &self.exporter.state,
            kept: self.keeper.kept(),
            desktop: self.pane.desktop(),
            error: self.error.as_deref(),
            blend: blend as f32,
            portion: self
                .flicker
                .as_mut()
                .map_or(1.0, |random| random.random_range(0.0..1.5f32).min(1.0)),
        };
        let painted = self.pane.paint(&image.texture, &subject)?;
        let finished = clock::now();
        let present_mode = self.pacer.report.present_mode;
        self.pane.present(image, present_mode, self.pacer.next_id());
        let timing = Timing {
            asked,
            began,
            finished,
            taken: clock::now(),
        };

        self.repaint_at = timing.taken.checked_add(painted.repaint_delay);
        self.note_error(painted.error);
        self.account(&timing, blend)?;
        self.freeze();
        painted
            .actions
            .into_iter()
            .for_each(|action| self.act(action));
        Ok(())
    }

    fn acquire(&mut self) -> Result<Option<Canvas>> {
        let asked = self.pane.asked();
        let Some(image) = self.pane.acquire(self.pacer.presenting())? else {
            self.retry_at = clock::now() + RETRY_AFTER;
            self.interrupt();
            return Ok(None);
        };
        let released = self.pane.released();
        self.pacer.hear(self.pane.answers());
        Ok(Some(Canvas {
            image,
            asked,
            start: self.pacer.released(self.sim.snapshot(), released),
        }))
    }

    fn note_error(&mut self, error: Option<anyhow::Error>) {
        let error = error.map(|error| format!("{error:#}"));
        if error != self.error {
            self.error = error;
            self.repaint_at = Some(Duration::ZERO);
        }
    }

    fn account(&mut self, timing: &Timing, blend: f64) -> Result<()> {
        self.pane.name_scene(&self.sim.snapshot().status.scene.name);
        self.pacer.report.gpu_ms = self.pane.painter.gpu_ms();
        let record = self.pacer.drew(timing, self.sim.snapshot(), blend)?;
        if self.jobs.is_busy() {
            let (cost, error) = (self.pacer.cost(timing), self.error.as_deref());
            let drawn = record.map(|record| Drawn {
                record,
                cost,
                error,
            });
            let mut controls = Controls {
                sim: &mut self.sim,
                pacer: &mut self.pacer,
                pane: &self.pane,
            };
            self.jobs.frame(drawn, &mut controls);
            if !self.jobs.is_busy() {
                self.repaint_at = Some(Duration::ZERO);
            }
        }
        Ok(())
    }

    /// Does to the window what an animation loop on its own thread would: ticks go on, but no
    /// event is answered and nothing is drawn.
    fn freeze(&mut self) {
        let Some(length) = self.freeze.take() else {
            return;
        };
        let end = clock::now() + length;
        while clock::now() < end && !self.wants_to_close() {
            self.relay.pump();
            host::sleep(Duration::from_millis(5));
        }
    }

    fn act(&mut self, action: Action) {
        let (mode, work) = (self.pacer.report.mode, self.pacer.report.work);
        match action {
            Action::Session(command) => self.command(command),
            Action::Quit => {
                self.has_given_up_work = self.is_work_at_risk();
                self.close_at = Duration::ZERO;
            }
            Action::Browse(purpose) => self.browse(Purpose::Scene(purpose)),
            Action::SaveCsv { name, text } => {
                let parcel = Parcel::Table(text);
                self.browse(Purpose::Export { name, parcel });
            }
            Action::Export(_) if self.dialogs.is_open() => {}
            Action::Export(order) => {
                let (name, parcel) = (order.name.clone(), Parcel::order(order, &mut self.sim));
                self.browse(Purpose::Export { name, parcel });
            }
            Action::CancelExport => self.exporter.cancel(),
            Action::ToggleFullScreen => self.pane.toggle_full_screen(),
            Action::SetPacing(mode) => self.set_pacing(mode, work),
            Action::NextPacing => self.set_pacing(mode.next(), work),
            Action::SetWork(work) => self.set_pacing(mode, work),
            Action::Hitch => self.pacer.hitch(&mut self.sim),
            Action::Compare => self.jobs.queue(Job::quick_compare(work)),
            Action::StartStress(rule) => {
                self.jobs
                    .queue(Job::stress(rule, None, &self.sim, &self.pane));
            }
            Action::SaveStress => self.jobs.save_stress(),
            Action::StopCompare | Action::StopStress => self.jobs.cancel(),
            Action::UseGpu(is_gpu) => {
                let physics = if is_gpu { Physics::Gpu } else { Physics::Cpu };
                self.command(Command::SetBackend(self.pane.backend(physics)));
            }
            Action::Flicker(is_on) => self.flicker = is_on.then(|| Pcg32::seed_from_u64(0)),
            Action::Freeze(length) => self.freeze = Some(length),
        }
        self.repaint_at = Some(Duration::ZERO);
    }

    fn browse(&mut self, purpose: Purpose) {
        self.dialogs.open(purpose, &self.pane);
    }

    pub fn command(&mut self, command: Command) {
        self.jobs.overhear(&command);
        self.sim.command(command);
    }

    /// A job keeps the pacing to itself.
    fn set_pacing(&mut self, mode: Mode, work: Work) {
        if self.jobs.is_busy() {
            return;
        }
        self.pacer.set(mode, work, self.pane.offer(), &mut self.sim);
    }
}
