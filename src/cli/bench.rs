//! `ballpit bench`.

use std::fmt;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::HumanCount;
use serde::Serialize;

use super::hardware::{Hardware, MEASURED_SIZE, print_json, tick_bar, warn};
use super::options::{self, AdapterOption, DrawOptions, PhysicsOptions, SceneOptions};
use crate::device::Gpu;
use crate::error::InputError;
use crate::pacing::{Sample, Spread};
use crate::simulation::{Drawing, Physics, Simulation, check_memory};
use crate::stress::{Costs, Workload};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit bench gas --balls 100000 --ticks 600
  ballpit bench pile --ticks 1200 --threads 1 --no-draw --json
  ballpit bench gas --balls 1000000 --ticks 20 --draw quads")]
pub struct Args {
    /// A built-in scene's name, or the path of a scene file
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
    #[command(flatten)]
    overrides: SceneOptions,
    #[command(flatten)]
    drawing: DrawOptions,
    #[command(flatten)]
    solver: PhysicsOptions,
    #[command(flatten)]
    gpu: AdapterOption,
}

#[derive(Serialize)]
struct Figures {
    scene: String,
    balls: usize,
    ticks: u64,
    threads: usize,
    physics: Physics,
    simd: &'static str,
    world: [f64; 2],
    adapter: Option<String>,
    size: Option<[u32; 2]>,
    /// `quads`, or `splats` if the compute pass took the tiny balls.
    drawn_as: Option<&'static str>,
    tick_ms: Spread,
    publish_ms: Option<Spread>,
    draw_ms: Option<Spread>,
}

pub fn run(args: Args) -> Result<()> {
    if args.ticks == 0 {
        return Err(InputError::new("--ticks must be at least 1").into());
    }
    let figures = args.solver.pool()?.install(|| measure(&args))?;
    match args.json {
        true => print_json(&figures),
        false => Ok(writeln!(io::stdout(), "{figures}")?),
    }
}

fn measure(args: &Args) -> Result<Figures> {
    let scene = args.overrides.load(&args.scene)?;
    let size = (!args.no_draw).then(|| args.drawing.size.unwrap_or(MEASURED_SIZE));
    let picture = size.map(|size| (size, args.drawing.draw));
    let mut hardware = Hardware::open(args.solver.physics, &args.gpu, picture)?;
    let drawing = size.map_or(Drawing::None, |_| Drawing::Offscreen);
    check_memory(scene.count(), scene.laws, &hardware.backend, drawing)?;
    let simulation = Simulation::new(scene.clone(), &hardware.backend)?;
    let world = simulation.world();
    let costs = time_frames(
        Workload::new(simulation, hardware.screen.as_mut()),
        args.ticks,
    )?;

    let spread = |cost: fn(&Costs) -> f64| Sample::new(costs.iter().map(cost).collect()).spread();
    let splatted = hardware.screen.map(|screen| screen.renderer.splatted());
    Ok(Figures {
        balls: scene.count(),
        world,
        scene: scene.name,
        ticks: args.ticks,
        threads: rayon::current_num_threads(),
        physics: args.solver.physics,
        simd: crate::solver::cpu::simd_name(),
        adapter: hardware.gpu.as_ref().map(Gpu::name),
        size,
        drawn_as: splatted.map(|splatted| if splatted { "splats" } else { "quads" }),
        tick_ms: spread(|costs| costs.tick_ms),
        publish_ms: size.map(|_| spread(|costs| costs.publish_ms)),
        draw_ms: size.map(|_| spread(|costs| costs.draw_ms)),
    })
}

fn time_frames(mut workload: Workload, count: u64) -> Result<Vec<Costs>> {
    // The first frame also sizes buffers and compiles shaders, which no later one does.
    workload.run_frame()?;
    let (bar, mut costs) = (tick_bar(count)?, Vec::new());
    for _ in bar.wrap_iter(0..count) {
        costs.push(workload.run_frame()?);
        warn(&mut workload.simulation, &bar);
    }
    Ok(costs)
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (balls, ticks) = (HumanCount(self.balls as u64), HumanCount(self.ticks));
        let [width, height] = self.world;
        writeln!(f, "scene    {}, {width:.0} x {height:.0} px", self.scene)?;
        writeln!(f, "balls    {balls}\nticks    {ticks}")?;
        match self.physics {
            Physics::Cpu => writeln!(f, "physics  cpu, {}\nthreads  {}", self.simd, self.threads)?,
            Physics::Gpu => writeln!(f, "physics  gpu")?,
        }
        if let Some(adapter) = &self.adapter {
            writeln!(f, "adapter  {adapter}")?;
        }
        if let Some(([width, height], way)) = self.size.zip(self.drawn_as) {
            writeln!(f, "drawing  {width} x {height} px, {way}")?;
        }

        writeln!(f, "\n{:<8}{:>10}{:>10}{:>10}", "ms", "mean", "p50", "p99")?;
        let costs = [
            ("tick", Some(self.tick_ms)),
            ("publish", self.publish_ms),
            ("draw", self.draw_ms),
        ];
        let mut total = 0.0;
        for (name, spread) in costs {
            if let Some(Spread { mean, p50, p99, .. }) = spread {
                writeln!(f, "{name:<8}{mean:>10.3}{p50:>10.3}{p99:>10.3}")?;
                total += mean;
            }
        }
        let unit = if self.size.is_some() {
            "frames"
        } else {
            "ticks"
        };
        // A tick of a few balls can be too short to round to anything.
        write!(f, "\nThat is {:.1} {unit} a second.", 1e3 / total.max(1e-4))
    }
}
