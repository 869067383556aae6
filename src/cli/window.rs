//! `ballpit [SCENE]`: the window.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::options::{AdapterOption, DrawOptions, PhysicsOptions, SceneOptions};
use super::pacing_options::WorkOptions;
use crate::app::{self, Setup, Visit};
use crate::output::save::Staged;
use crate::pacing::Mode;
use crate::system::terminal::tell;

/// Over a year.
const MAX_SECONDS: f64 = 1e8;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
    #[arg(default_value = "demo")]
    scene: String,
    /// Start at once instead of paused
    #[arg(long)]
    start: bool,
    /// How frames are paced
    #[arg(
        long,
        value_name = "MODE",
        default_value_t,
        ignore_case = true,
        value_enum
    )]
    pacing: Mode,
    /// Close the window after this long
    #[arg(long, value_name = "S", value_parser = |text: &str| seconds(text, MAX_SECONDS))]
    #[arg(allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Write a row of CSV for every frame drawn while running
    #[arg(long, value_name = "FILE")]
    frame_log: Option<PathBuf>,
    #[command(flatten)]
    work: WorkOptions,
    #[command(flatten)]
    window: WindowOptions,
}

/// The options of every command that opens a window.
#[derive(clap::Args)]
pub struct WindowOptions {
    #[command(flatten)]
    pub scene: SceneOptions,
    #[command(flatten)]
    pub physics: PhysicsOptions,
    #[command(flatten)]
    pub adapter: AdapterOption,
    #[command(flatten)]
    pub draw: DrawOptions,
}

impl WindowOptions {
    pub fn setup(&self, scene: &str) -> Result<Setup> {
        Ok(Setup {
            scene: self.scene.load(scene)?,
            overrides: self.scene.overrides(),
            physics: self.physics.physics,
            pool: self.physics.pool()?,
            adapter: self.adapter.adapter.clone(),
            draw: self.draw.draw,
            size: self.draw.size,
        })
    }
}

pub fn run(args: Args) -> Result<()> {
    let setup = args.window.setup(&args.scene)?;
    let visit = Visit {
        start: args.start,
        mode: args.pacing,
        work: args.work.work(setup.overrides.seed),
        length: args.seconds,
        log: args.frame_log.as_deref().map(Staged::new).transpose()?,
    };
    app::show(setup, visit)
}

pub fn seconds(text: &str, most: f64) -> Result<Duration, String> {
    match text.trim().parse() {
        Ok(seconds) if (0.001..=most).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected a number of seconds from 0.001 to {most}")),
    }
}

/// Shows a job's progress as a bar on a terminal, and elsewhere as a line for each stage.
pub fn progress() -> app::Progress {
    const STEPS: u64 = 100;
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}% {msg}");
    let bar = ProgressBar::new(STEPS)
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    Box::new(move |done, stage| {
        bar.set_position((done * STEPS as f32) as u64);
        if stage != bar.message() {
            if bar.is_hidden() {
                tell(&stage);
            }
            bar.set_message(stage);
        }
    })
}
