//! Steers the window through a comparison or a stress test, for a button or for a command.
//!
//! A job takes over the pacing mode, the speed and the Start button, and gives them back at its
//! end. Whoever pauses, opens another scene or changes what is being measured stops it.

use std::rc::Rc;
use std::time::Duration;

use super::hunt::{self, Hunt};
use super::pacer::Pacer;
use super::platform::{Pane, SimThread};
use crate::pacing::{Agenda, Comparing, Comparison, FrameRecord, Mode, Trial, Work};
use crate::session::Command;
use crate::stress::Rule;
use crate::system::{files, folders};
use crate::ui::Stress;

const BUTTON_COMPARE_LENGTH: Duration = Duration::from_secs(2);

/// Is told the share of a job that is done, and what is going on.
pub type Progress = Box<dyn FnMut(f32, String)>;

pub enum Job {
    Compare(Box<Trial>),
    Stress(Box<Hunt>),
}

pub struct Controls<'a> {
    pub sim: &'a mut SimThread,
    pub pacer: &'a mut Pacer,
    pub pane: &'a Pane,
}

/// A frame of the animation.
pub struct Drawn<'a> {
    pub record: FrameRecord,
    pub cost: Duration,
    /// Why the world is missing from it.
    pub error: Option<&'a str>,
}

/// What a job found, and gives back.
struct Before {
    mode: Mode,
    work: Work,
    speed: f64,
    running: bool,
    was_paused_by_job: bool,
    scene: u64,
    /// `None` once the user has asked for another.
    count: Option<usize>,
}

#[derive(Default)]
pub struct Jobs {
    job: Option<Job>,
    before: Option<Before>,
    is_cancelled: bool,
    /// A command's. The window closes when its job ends.
    progress: Option<Progress>,
    pub stress: Stress,
    pub comparison: Option<Rc<Comparison>>,
}

impl Job {
    pub fn compare(agenda: Agenda) -> Self {
        Self::Compare(Box::new(Trial::new(agenda)))
    }

    pub fn quick_compare(work: Work) -> Self {
        Self::compare(Agenda {
            modes: Vec::from_iter(Mode::ALL.into_iter().filter(|mode| mode.is_offered())),
            length: BUTTON_COMPARE_LENGTH,
            work,
        })
    }

    pub fn stress(rule: Rule, first_count: Option<usize>, sim: &SimThread, pane: &Pane) -> Self {
        Self::Stress(Box::new(Hunt::new(rule, first_count, sim, pane)))
    }

    /// Whether the session runs during it, or else is paused.
    fn is_animated(&self) -> bool {
        !matches!(self, Self::Stress(hunt) if !hunt.draws())
    }

    /// The pacing to use now, or `None` when the job is done.
    fn pacing(&self) -> Option<(Mode, Work)> {
        match self {
            Self::Compare(trial) => trial.wanted(),
            // Deadlines hold any rate, where vsync holds only the display's.
            Self::Stress(hunt) => hunt
                .search
                .wanted()
                .map(|_| (Mode::Deadline, Work::default())),
        }
    }

    /// The share that is done, and what is going on.
    fn progress(&self) -> (f32, String) {
        match self {
            Self::Compare(trial) => {
                let mode = trial.wanted().map_or("", |(mode, _)| mode.name());
                (trial.progress(), format!("Measuring {mode}"))
            }
            Self::Stress(hunt) => (hunt.search.fraction(), hunt.search.progress()),
        }
    }
}

impl Jobs {
    pub fn for_command(job: Job, progress: Progress) -> Self {
        Self {
            job: Some(job),
            progress: Some(progress),
            ..Self::default()
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Whether a command waits for the window to close, in order to print what was measured.
    pub fn is_for_command(&self) -> bool {
        self.progress.is_some()
    }

    pub fn has_ended_its_command(&self) -> bool {
        self.is_for_command() && !self.is_busy()
    }

    /// Begins with the next frame, unless another job is running.
    pub fn queue(&mut self, job: Job) {
        self.job.get_or_insert(job);
    }

    pub fn cancel(&mut self) {
        self.is_cancelled = self.is_busy();
    }

    /// Writes the result of the stress test as `stress --out` does.
    pub fn save_stress(&mut self) {
        if let Stress::Done { report, saved } = &mut self.stress {
            *saved = Some(match hunt::save(report, folders::for_scenes()) {
                Ok(page) => Ok(files::whereabouts(&page)),
                Err(error) => Err(format!("{error:#}")),
            });
        }
    }

    /// Stops the job if this command would change what it measures. The change outlasts the job.
    pub fn overhear(&mut self, command: &Command) {
        use Command::*;
        let Some(before) = &mut self.before else {
            return;
        };
        match *command {
            SetCount(_) | DoubleCount | HalveCount | Open(_) | OpenLink(_) | New | Restore(_) => {
                before.count = None
            }
            SetSpeed(speed) => before.speed = speed,
            SetBackend(_) | SetLaws(_) | SetRules(_) | Build(_) => {}
            _ => return,
        }
        self.cancel();
    }

    /// Frames have stopped for a while, so the measurement in hand must begin again.
    pub fn interrupt(&mut self) {
        match &mut self.job {
            Some(Job::Compare(trial)) => trial.interrupt(),
            Some(Job::Stress(hunt)) => hunt.interrupt(),
            None => {}
        }
    }

    /// Call after each frame, with `None` for one that was not part of the animation.
    pub fn frame(&mut self, drawn: Option<Drawn>, controls: &mut Controls) {
        let Some(job) = &mut self.job else {
            return;
        };
        let before = self
            .before
            .get_or_insert_with(|| Before::take_over(job, controls));
        if controls.sim.is_settled() {
            let status = &controls.sim.snapshot().status;
            self.is_cancelled |=
                status.running != job.is_animated() || status.scene.serial != before.scene;
            match (&mut *job, drawn.filter(|_| !self.is_cancelled)) {
                (Job::Compare(trial), Some(_)) => {
                    for entry in controls.pacer.settled() {
                        trial.frame(entry, &controls.pacer.report);
                    }
                }
                (Job::Stress(hunt), drawn) if !self.is_cancelled => {
                    if let Err(error) = hunt.frame(drawn, controls) {
                        controls.sim.command(Command::Report(format!("{error:#}")));
                        self.is_cancelled = true;
                    }
                }
                _ => {}
            }
        }
        match job.pacing().filter(|_| !self.is_cancelled) {
            Some((mode, work)) => {
                controls
                    .pacer
                    .set(mode, work, controls.pane.offer(), controls.sim);
                self.show_progress(controls);
            }
            None => self.end(controls),
        }
    }

    fn show_progress(&mut self, controls: &mut Controls) {
        let Some(job) = &self.job else {
            return;
        };
        let (progress, message) = job.progress();
        match job {
            Job::Compare(_) => controls.pacer.report.comparing = Comparing::Running(progress),
            Job::Stress(hunt) => self.stress = Stress::Running(hunt.search.standing()),
        }
        if let Some(report) = &mut self.progress {
            report(progress, message);
        }
    }

    fn end(&mut self, controls: &mut Controls) {
        let is_done = !std::mem::take(&mut self.is_cancelled);
        let adapter = &controls.pane.painter.adapter;
        match self.job.take() {
            Some(Job::Compare(trial)) => {
                let Trial { agenda, runs, .. } = *trial;
                let scene = &controls.sim.snapshot().status.scene.name;
                let report = &mut controls.pacer.report;
                self.comparison = is_done.then(|| {
                    Rc::new(Comparison {
                        size: Some(controls.pane.size()),
                        environment: controls.pane.gpu.environment(),
                        ..Comparison::measured(scene, adapter, report, &agenda, runs)
                    })
                });
                report.comparing = self
                    .comparison
                    .clone()
                    .map_or(Comparing::Idle, Comparing::Done);
            }
            Some(Job::Stress(hunt)) => {
                let report = is_done.then(|| hunt.report(controls.sim, controls.pane));
                // The last count tried may be far too many.
                let best = report.as_ref().map(|report| report.outcome.max_balls);
                let before = self.before.as_ref().and_then(|before| before.count);
                let count = best.filter(|&best| best > 0).or(before);
                if let Some(count) = count.filter(|_| hunt.draws() && self.progress.is_none()) {
                    controls.sim.command(Command::SetCount(count));
                }
                self.stress = report.map_or(Stress::Idle, |report| Stress::Done {
                    report: Box::new(report),
                    saved: None,
                });
            }
            None => {}
        }
        if let Some(before) = self.before.take() {
            before.give_back(controls);
        }
    }
}

impl Before {
    fn take_over(job: &Job, controls: &mut Controls) -> Self {
        let (status, report) = (&controls.sim.snapshot().status, &controls.pacer.report);
        let before = Self {
            mode: report.mode,
            work: report.work,
            speed: status.speed,
            running: status.running,
            scene: status.scene.serial,
            count: Some(match controls.sim.snapshot().frame.fixtures.has_flow() {
                true => status.starting_count,
                false => status.count,
            }),
            was_paused_by_job: !job.is_animated(),
        };
        let speed = match job {
            Job::Compare(_) => 1.0,
            Job::Stress(hunt) => {
                let target_fps = hunt.search.rule().target_fps;
                let interval = Duration::from_secs_f64(target_fps.recip());
                controls.pacer.deadline_interval = Some(interval);
                target_fps / status.scene.ticks_per_s
            }
        };
        controls.sim.command(Command::SetSpeed(speed));
        controls.sim.command(match job.is_animated() {
            true => Command::Start,
            false => Command::Pause,
        });
        before
    }

    fn give_back(self, Controls { sim, pacer, pane }: &mut Controls) {
        pacer.deadline_interval = None;
        pacer.set(self.mode, self.work, pane.offer(), sim);
        sim.command(Command::SetSpeed(self.speed));
        // Whoever pressed Start to end a job that had paused the scene wants it to run.
        if !self.running && !self.was_paused_by_job {
            sim.command(Command::Pause);
        } else if self.running && self.was_paused_by_job {
            sim.command(Command::Start);
        }
    }
}
