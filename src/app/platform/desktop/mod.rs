//! A window of the operating system, with a thread for each kind of slow work.
//!
//! `shell` runs winit's loop, and `window` turns its events into those of a running window.
//! `feedback` gets display times from the system. `keeper_thread` sees that unsaved work outlasts the
//! window, and `exporter` writes pictures, clips and tables to where `dialogs` says.

mod cover;
mod dialogs;
mod errand;
mod exporter;
mod feedback;
mod keeper_thread;
mod modal_loop;
mod pane;
mod shell;
mod sim_thread;
mod window;

use std::rc::Rc;

use anyhow::{Context, Result};
use rayon::ThreadPool;

use crate::app::job::{Job, Jobs};
use crate::app::{Progress, Visit};
use crate::error::InputError;
use crate::pacing::{Agenda, Comparison};
use crate::render::Draw;
use crate::scene::{Overrides, Scene};
use crate::session::SPEEDS;
use crate::simulation::Physics;
use crate::stress::{Loop, Report, Rule};
use crate::ui::Stress;
pub use dialogs::FileDialogs;
pub use errand::Mailbox;
pub use exporter::{Exporter, Parcel};
pub use keeper_thread::KeeperThread;
pub use pane::Pane;
use shell::MakeJobs;
pub use shell::is_interrupted;
pub use sim_thread::SimThread;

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
