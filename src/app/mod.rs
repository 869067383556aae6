//! The window: its event loop, which is also the render thread.
//!
//! `shell` takes winit's events and `running` answers them. For each frame, `surface` finds an
//! image and `painter` draws the world and the interface on it. `pacer` decides when that happens
//! and keeps the figures, with the display times that `feedback` gets from the system. `job` steers
//! the window through a comparison or a stress `hunt`.
//! `log_file` and `keeper_thread` see that the frame log and unsaved work outlast the window.
//! `exporter` writes pictures, clips and tables to where `file_dialog` says.

mod cover;
mod exporter;
mod feedback;
mod file_dialog;
mod hunt;
mod job;
mod keeper_thread;
mod log_file;
mod modal_loop;
mod pacer;
mod painter;
mod pane;
mod running;
mod shell;
mod sim_thread;
mod surface;

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use rayon::ThreadPool;

use crate::error::InputError;
use crate::output::save::Staged;
use crate::pacing::{Agenda, Comparison, Mode, Work};
use crate::render::Draw;
use crate::scene::{Overrides, Scene};
use crate::session::SPEEDS;
use crate::simulation::Physics;
use crate::stress::{Loop, Report, Rule};
use crate::ui::Stress;
pub use job::Progress;
use job::{Job, Jobs};
use shell::MakeJobs;

/// What a window shows, and with what.
pub struct Setup {
    pub scene: Scene,
    /// Those that `scene` was loaded with.
    pub overrides: Overrides,
    pub physics: Physics,
    pub pool: ThreadPool,
    pub adapter: Option<String>,
    pub draw: Draw,
    /// In logical pixels.
    pub size: Option<[u32; 2]>,
}

/// How a window begins and ends.
#[derive(Default)]
pub struct Visit {
    pub start: bool,
    pub mode: Mode,
    pub work: Work,
    /// Closes the window after this long.
    pub length: Option<Duration>,
    /// For the frame log.
    pub log: Option<Staged>,
}

/// Opens the window, and returns when it closes.
pub fn show(setup: Setup, visit: Visit) -> Result<()> {
    shell::run(setup, visit, Box::new(|_, _| Jobs::default())).map(drop)
}

/// Measures each mode in a window.
pub fn compare(setup: Setup, agenda: Agenda, progress: Progress) -> Result<Comparison> {
    let jobs: MakeJobs = Box::new(|_, _| Jobs::for_command(Job::compare(agenda), progress));
    let comparison = shell::run(setup, Visit::default(), jobs)?.comparison;
    comparison
        .map(Rc::unwrap_or_clone)
        .context("the comparison was stopped before it finished")
}

/// Finds the most balls that hold `target_fps` in a window.
pub fn stress(setup: Setup, target_fps: f64, progress: Progress) -> Result<Report> {
    let ticks_per_s = setup.scene.tick_length.as_secs_f64().recip();
    let least = (SPEEDS.start() * ticks_per_s).ceil();
    let most = (SPEEDS.end() * ticks_per_s).round();
    if !(least..=most).contains(&target_fps) {
        let problem = format!("in a window, --fps for this scene is from {least} to {most}");
        return Err(InputError::new(format!("{problem}; --headless takes any rate")).into());
    }
    let rule = Rule {
        target_fps,
        run: Loop::Window,
    };
    let first_count = setup.overrides.balls;
    let jobs: MakeJobs = Box::new(move |sim, pane| {
        Jobs::for_command(Job::stress(rule, first_count, sim, pane), progress)
    });
    match shell::run(setup, Visit::default(), jobs)?.stress {
        Stress::Done { report, .. } => Ok(*report),
        _ => anyhow::bail!("the stress test was stopped before it finished"),
    }
}
