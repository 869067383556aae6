//! `ballpit stress`.

use std::path::PathBuf;

use anyhow::Result;

use super::hardware::{Hardware, MEASURED_SIZE, deliver};
use super::options;
use super::window::{WindowOptions, progress};
use crate::app::{self, Setup};
use crate::error::InputError;
use crate::output::report;
use crate::simulation::Needs;
use crate::stress::{Conditions, Headless, Loop, Report, Rule, Search, grouped};
use crate::system::terminal::tell;

/// Below this a step takes too long, and above it timers are too coarse.
const RATES: std::ops::RangeInclusive<f64> = 1.0..=10_000.0;

#[derive(clap::Args)]
#[command(mut_arg("balls", |balls| balls.help("The count to start from [default: 1000]")))]
#[command(after_help = "Examples:
  ballpit stress
  ballpit stress pile --fps 30 --headless --out report
  ballpit stress --no-draw --physics gpu --json")]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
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
    let report = match args.headless || args.no_draw {
        true => setup.pool.install(|| run_headless(&args, &setup))?,
        false => app::stress(setup, args.fps, progress())?,
    };
    let steps = report.outcome.steps.iter();
    if let Some((balls, warning)) = steps
        .filter_map(|step| Some((step.balls, step.warning?)))
        .min()
    {
        tell(format_args!(
            "warning: at {} balls: {warning}",
            grouped(balls)
        ));
    }

    deliver(&report, args.json, args.out.as_deref(), |dir| {
        report.write(dir)
    })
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

fn run_headless(args: &Args, setup: &Setup) -> Result<Report> {
    let size = (!args.no_draw).then(|| setup.size.unwrap_or(MEASURED_SIZE));
    let picture = size.map(|size| (size, setup.draw));
    let Hardware {
        gpu,
        backend,
        mut screen,
    } = Hardware::open(setup.physics, &args.window.adapter, picture)?;
    let rule = Rule {
        target_fps: args.fps,
        run: size.map_or(Loop::Solver, |_| Loop::Offscreen),
    };
    let affordable = Needs::of(&setup.scene, &backend, rule.drawing()).affordable_balls();
    let most = affordable.min(setup.scene.max_count());
    let search = Search::new(rule, setup.overrides.balls, most);
    let mut headless = Headless::new(search, setup.scene.clone(), backend, gpu.clone());
    let mut show = progress();
    while headless.search.wanted().is_some() {
        show(headless.search.fraction(), headless.search.progress());
        while !headless.advance(screen.as_mut())? {}
    }
    let solver = (setup.physics, setup.pool.current_num_threads());
    let conditions = Conditions::new(&setup.scene.name, solver, gpu.as_ref(), size);
    Ok(Report::new(conditions, headless.search.outcome()))
}
