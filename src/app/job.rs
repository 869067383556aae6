//! Steers the window through a comparison or a stress test, for a button or for a command.
//!
//! A job takes over the pacing mode, the speed and the Start button, and gives them back at its
//! end. Whoever pauses, opens another scene or changes what is being measured stops it.

use std::rc::Rc;
use std::time::Duration;

use super::pacer::Pacer;
use super::pane::Pane;
use crate::app::sim_thread::SimThread;
use crate::pacing::clock::millis;
use crate::pacing::{Agenda, Comparing, Comparison, FrameRecord, Mode, Trial};
use crate::session::{Command, SPEEDS};
use crate::simulation::Physics;
use crate::stress::{Observation, Outcome, Search, affordable_balls};
use crate::ui::Stress;

const BUTTON_COMPARE_LENGTH: Duration = Duration::from_secs(2);
const BUTTON_STRESS_FPS: f64 = 60.0;

/// Is told the share of a job that is done, and what is going on.
pub type Progress = Box<dyn FnMut(f32, String)>;

pub enum Job {
    Compare(Trial),
    Stress(Box<Hunt>),
}

pub struct Hunt {
    target_fps: f64,
    search: Search,
    /// The count last asked for.
    asked: Option<usize>,
    /// Ticks count from this simulated time. The search starts a measurement again if they go back.
    first_moment: Option<f64>,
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
    work: Duration,
    speed: f64,
    running: bool,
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
    pub outcome: Option<Outcome>,
    pub comparison: Option<Rc<Comparison>>,
}

impl Job {
    pub fn compare(agenda: Agenda) -> Self {
        Self::Compare(Trial::new(agenda))
    }

    pub fn quick_compare(work: Duration) -> Self {
        Self::compare(Agenda {
            modes: Mode::ALL.into(),
            length: BUTTON_COMPARE_LENGTH,
            work,
        })
    }

    pub fn stress(
        target_fps: f64,
        first_count: Option<usize>,
        sim: &SimThread,
        pane: &Pane,
    ) -> Self {
        let status = &sim.snapshot().status;
        let affordable = affordable_balls(&pane.backend(status.physics), true);
        let search = Search::new(target_fps, affordable.min(status.scene.max_count))
            .starting_at(first_count);
        Self::Stress(Box::new(Hunt {
            target_fps,
            search,
            asked: None,
            first_moment: None,
        }))
    }

    pub fn quick_stress(sim: &SimThread, pane: &Pane) -> Self {
        let scene = &sim.snapshot().status.scene;
        let target_fps = BUTTON_STRESS_FPS.min(scene.ticks_per_s * SPEEDS.end());
        Self::stress(target_fps, None, sim, pane)
    }

    /// The pacing to use now, or `None` when the job is done.
    fn pacing(&self) -> Option<(Mode, Duration)> {
        match self {
            Self::Compare(trial) => trial.wanted(),
            // Deadlines hold any rate, where vsync holds only the display's.
            Self::Stress(hunt) => hunt
                .search
                .wanted()
                .map(|_| (Mode::Deadline, Duration::ZERO)),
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

impl Hunt {
    fn outcome(&self, adapter: &str, sim: &SimThread) -> Outcome {
        let mut outcome = self.search.outcome(Some(adapter.into()));
        if sim.snapshot().status.physics == Physics::Gpu {
            outcome.reason += ". In a window, ticks and frames wait for each other on the GPU, so \
                               either may get the blame; --headless times them apart";
        }
        outcome
    }

    fn frame(&mut self, drawn: &Drawn, controls: &mut Controls) {
        let (snapshot, report) = (controls.sim.snapshot(), &controls.pacer.report);
        let status = &snapshot.status;
        if self.asked.is_some_and(|asked| asked != status.count) {
            let notice = status.notice.as_ref().map(|notice| &*notice.text);
            self.search
                .refuse(notice.unwrap_or("no more balls could be made"));
        } else if let Some(error) = drawn.error {
            self.search.refuse(error);
        } else if self.asked.is_some() {
            // Frames and ticks share a period, so a count of ticks handed over would be out by one
            // whenever the two nearly coincide. The interpolated time is not.
            let moment = drawn.record.simulated;
            let ticks = (moment - *self.first_moment.get_or_insert(moment)) * self.target_fps;
            self.search.observe(Observation {
                now: drawn.record.taken,
                balls: status.count,
                ticks: ticks.round() as u64,
                tick_ms: millis(snapshot.last_tick.ticking),
                publish_ms: millis(snapshot.last_tick.publishing),
                draw_ms: millis(drawn.cost).max(report.gpu_ms.unwrap_or(0.0)),
            });
        }
        if let Some(count) = self
            .search
            .wanted()
            .filter(|&count| Some(count) != self.asked)
        {
            controls.sim.command(Command::SetCount(count));
            (self.asked, self.first_moment) = (Some(count), None);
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

    /// Stops the job if this command would change what it measures. The change outlasts the job.
    pub fn overhear(&mut self, command: &Command) {
        use Command::*;
        let Some(before) = &mut self.before else {
            return;
        };
        match *command {
            SetCount(_) | DoubleCount | HalveCount | Open(_) | Restore(_) => before.count = None,
            SetSpeed(speed) => before.speed = speed,
            SetBackend(_) => {}
            _ => return,
        }
        self.cancel();
    }

    /// Frames have stopped for a while, so the measurement in hand must begin again.
    pub fn interrupt(&mut self) {
        match &mut self.job {
            Some(Job::Compare(trial)) => trial.interrupt(),
            Some(Job::Stress(hunt)) => hunt.first_moment = None,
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
            self.is_cancelled |= !status.running || status.scene.serial != before.scene;
            match (&mut *job, drawn.filter(|_| !self.is_cancelled)) {
                (Job::Compare(trial), Some(drawn)) => {
                    trial.frame(drawn.record, &controls.pacer.report)
                }
                (Job::Stress(hunt), Some(drawn)) => hunt.frame(&drawn, controls),
                (_, None) => {}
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
            Job::Stress(hunt) => {
                let balls = hunt.search.wanted().unwrap_or(0);
                self.stress = Stress::Running {
                    balls,
                    best: hunt.search.best(),
                    progress,
                };
            }
        }
        if let Some(report) = &mut self.progress {
            report(progress, message);
        }
    }

    fn end(&mut self, controls: &mut Controls) {
        let is_done = !std::mem::take(&mut self.is_cancelled);
        let adapter = &controls.pane.painter.adapter;
        match self.job.take() {
            Some(Job::Compare(Trial { agenda, runs, .. })) => {
                let scene = &controls.sim.snapshot().status.scene.name;
                let report = &mut controls.pacer.report;
                self.comparison = is_done
                    .then(|| Comparison::measured(scene, adapter, report, &agenda, runs).into());
                report.comparing = self
                    .comparison
                    .clone()
                    .map_or(Comparing::Idle, Comparing::Done);
            }
            Some(Job::Stress(hunt)) => {
                self.outcome = is_done.then(|| hunt.outcome(adapter, controls.sim));
                self.stress = self
                    .outcome
                    .as_ref()
                    .map_or(Stress::Idle, |outcome| Stress::Done {
                        max_balls: outcome.max_balls,
                        target_fps: outcome.target_fps,
                        limited_by: outcome.limited_by.to_string(),
                    });
                // The last count tried may be far too many.
                let best = Some(hunt.search.best()).filter(|&best| is_done && best > 0);
                let count = best.or(self.before.as_ref().and_then(|before| before.count));
                if let Some(count) = count.filter(|_| self.progress.is_none()) {
                    controls.sim.command(Command::SetCount(count));
                }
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
            count: Some(status.count),
        };
        let speed = match job {
            Job::Compare(_) => 1.0,
            Job::Stress(hunt) => {
                let interval = Duration::from_secs_f64(hunt.target_fps.recip());
                controls.pacer.deadline_interval = Some(interval);
                hunt.target_fps / status.scene.ticks_per_s
            }
        };
        controls.sim.command(Command::SetSpeed(speed));
        controls.sim.command(Command::Start);
        before
    }

    fn give_back(self, Controls { sim, pacer, pane }: &mut Controls) {
        pacer.deadline_interval = None;
        pacer.set(self.mode, self.work, pane.offer(), sim);
        sim.command(Command::SetSpeed(self.speed));
        if !self.running {
            sim.command(Command::Pause);
        }
    }
}
