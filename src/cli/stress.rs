//! `ballpit stress`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanCount;

use super::hardware::{Hardware, MEASURED_SIZE, print_json};
use super::options;
use super::window::{WindowOptions, progress};
use crate::app::{self, Setup};
use crate::device::Gpu;
use crate::error::InputError;
use crate::output::report;
use crate::stress::{Headless, Outcome, Report, Search, affordable_balls};
use crate::system::terminal::{shown, tell};

/// Below this a step takes too long, and above it timers are too coarse.
const RATES: std::ops::RangeInclusive<f64> = 1.0..=10_000.0;

#[derive(clap::Args)]
#[command(mut_arg("balls", |balls| balls.help("The count to start from [default: 1000]")))]
#[command(after_help = "Examples:
  ballpit stress
  ballpit stress pile --fps 30 --headless --out report
  ballpit stress --no-draw --physics gpu --json")]
pub struct Args {
    /// A built-in scene's name, or the path of a scene file
    #[arg(default_value = "gas")]
    scene: String,
    /// The rate to hold, in frames and in ticks a second
    #[arg(long, default_value_t = 60.0)]
    #[arg(value_parser = options::positive, allow_negative_numbers = true)]
    fps: f64,
    /// Draw offscreen instead of in a window
    #[arg(long)]
    headless: bool,
    /// Stress the solver alone; needs no window
    #[arg(long)]
    no_draw: bool,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Write report.html, report.json and steps.csv into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
}

pub fn run(args: Args) -> Result<()> {
    check(&args)?;
    let setup = args.window.setup(&args.scene)?;
    args.out.as_deref().map(report::prepare).transpose()?;
    let headless = args.headless || args.no_draw;
    let size = (headless && !args.no_draw).then(|| setup.size.unwrap_or(MEASURED_SIZE));
    let report = Report {
        scene: setup.scene.name.clone(),
        physics: setup.physics,
        threads: setup.pool.current_num_threads(),
        simd: crate::solver::cpu::simd_name(),
        headless,
        size,
        outcome: match headless {
            true => setup.pool.install(|| run_headless(&args, &setup, size))?,
            false => app::stress(setup, args.fps, progress())?,
        },
    };

    // Neither a closed pipe nor a full disk may cost the other copy of the result.
    let printed = match args.json {
        true => print_json(&report),
        false => writeln!(io::stdout(), "{}", report.outcome).map_err(Into::into),
    };
    if let Some(dir) = &args.out {
        report.write(dir)?;
        tell(format_args!("Wrote {}.", shown(&dir.join("report.html"))));
    }
    printed
}

fn check(args: &Args) -> Result<(), InputError> {
    if !RATES.contains(&args.fps) {
        let (least, most) = RATES.into_inner();
        return Err(InputError::new(format!(
            "--fps must be from {least} to {most}"
        )));
    }
    Ok(())
}

fn run_headless(args: &Args, setup: &Setup, size: Option<[u32; 2]>) -> Result<Outcome> {
    let picture = size.map(|size| (size, setup.draw));
    let mut hardware = Hardware::open(setup.physics, &args.window.adapter, picture)?;
    let most = affordable_balls(&hardware.backend, size.is_some()).min(setup.scene.max_count());
    let mut search =
        Search::flat_out(args.fps, most, size.is_some()).starting_at(setup.overrides.balls);
    let mut headless = Headless {
        scene: &setup.scene,
        backend: &hardware.backend,
        gpu: hardware.gpu.as_ref(),
        screen: hardware.screen.as_mut(),
        warning: None,
    };
    let mut show = progress();
    headless.run(&mut search, move |search| {
        show(search.fraction(), search.progress());
    })?;
    if let Some((balls, warning)) = headless.warning {
        let balls = HumanCount(balls as u64);
        tell(format_args!("warning: at {balls} balls: {warning}"));
    }
    Ok(search.outcome(hardware.gpu.as_ref().map(Gpu::name)))
}
