//! `ballpit bench`.

use std::path::PathBuf;

use anyhow::Result;

use super::hardware::{Hardware, MEASURED_SIZE, deliver, tick_bar, warn};
use super::options::{self, AdapterOption, DrawOptions, PhysicsOptions, SceneOptions};
use crate::error::InputError;
use crate::output::report;
use crate::render::Offscreen;
use crate::simulation::{Drawing, Needs, Simulation};
use crate::stress::{Bench, Conditions, Costs, Workload};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit bench gas --balls 100000 --ticks 600
  ballpit bench pile --ticks 1200 --threads 1 --no-draw --json
  ballpit bench gas --balls 1000000 --ticks 20 --draw quads")]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
    scene: String,
    /// How many ticks to time, after one that warms up
    #[arg(long, value_name = "N", default_value_t = 300)]
    #[arg(value_parser = options::whole, allow_negative_numbers = true)]
    ticks: u64,
    /// Time the solver alone
    #[arg(long)]
    no_draw: bool,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Write report.html, report.json and frames.csv into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overrides: SceneOptions,
    #[command(flatten)]
    drawing: DrawOptions,
    #[command(flatten)]
    solver: PhysicsOptions,
    #[command(flatten)]
    gpu: AdapterOption,
}

pub fn run(args: Args) -> Result<()> {
    if args.ticks == 0 {
        return Err(InputError::new("--ticks must be at least 1").into());
    }
    args.out.as_deref().map(report::prepare).transpose()?;
    let bench = args.solver.pool()?.install(|| measure(&args))?;
    deliver(&bench, args.json, args.out.as_deref(), |dir| {
        bench.write(dir)
    })
}

fn measure(args: &Args) -> Result<Bench> {
    let scene = args.overrides.load(&args.scene)?;
    let size = (!args.no_draw).then(|| args.drawing.size.unwrap_or(MEASURED_SIZE));
    let picture = size.map(|size| (size, args.drawing.draw));
    let mut hardware = Hardware::open(args.solver.physics, &args.gpu, picture)?;
    let drawing = size.map_or(Drawing::None, |_| Drawing::Offscreen);
    Needs::of(&scene, &hardware.backend, drawing).check(scene.count())?;
    let simulation = Simulation::new(scene.clone(), &hardware.backend)?;
    let world = simulation.world();
    let workload = Workload::new(simulation);
    let frames = time_frames(workload, hardware.screen.as_mut(), args.ticks)?;

    let splatted = hardware.screen.map(|screen| screen.renderer.splatted());
    let drawn_as = splatted.map(|splatted| if splatted { "splats" } else { "quads" });
    let solver = (args.solver.physics, rayon::current_num_threads());
    let conditions = Conditions::new(&scene.name, solver, hardware.gpu.as_ref(), size);
    let has_flow = scene.fixtures.has_flow();
    Ok(Bench::new(conditions, (world, has_flow), drawn_as, frames))
}

fn time_frames(
    mut workload: Workload,
    mut screen: Option<&mut Offscreen>,
    count: u64,
) -> Result<Vec<Costs>> {
    // The first frame also sizes buffers and compiles shaders, which no later one does.
    workload.run_frame(screen.as_deref_mut())?;
    let (bar, mut costs) = (tick_bar(count)?, Vec::new());
    for _ in bar.wrap_iter(0..count) {
        costs.push(workload.run_frame(screen.as_deref_mut())?);
        warn(&mut workload.simulation, &bar);
    }
    Ok(costs)
}
