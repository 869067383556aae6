//! `ballpit trace`. Rows are formatted on all threads, a batch at a time, and streamed in order.

use std::fmt::{self, Display, Formatter, LowerExp};
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use rayon::prelude::*;

use super::hardware::Hardware;
use super::options::{self, AdapterOption, PhysicsOptions, SceneOptions};
use crate::ball::{Body, Color};
use crate::simulation::Simulation;
use crate::system::terminal::tell;

const HEADER: &str = "tick,ball,x,y,vx,vy,radius,color";
/// Rows that one thread formats at a time.
const CHUNK: usize = 2048;
/// Rows that are held as text at a time.
const BATCH: usize = 32 * CHUNK;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit trace lab --ticks 600 > lab.csv
  ballpit trace gas --balls 1000 --ticks 6000 --every 60")]
pub struct Args {
    /// A built-in scene's name, or the path of a scene file
    scene: String,
    /// The last tick to print
    #[arg(long, value_name = "N", value_parser = options::whole, allow_negative_numbers = true)]
    ticks: u64,
    /// Print ticks 0, K, 2K and so on, and the last
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = interval, allow_negative_numbers = true)]
    every: u64,
    #[command(flatten)]
    overrides: SceneOptions,
    #[command(flatten)]
    solver: PhysicsOptions,
    #[command(flatten)]
    gpu: AdapterOption,
}

fn interval(text: &str) -> Result<u64, String> {
    match options::whole(text)? {
        0 => Err("expected at least 1".to_owned()),
        ticks => Ok(ticks),
    }
}

pub fn run(args: Args) -> Result<()> {
    let scene = args.overrides.load(&args.scene)?;
    let backend = Hardware::open(args.solver.physics, &args.gpu, None)?.backend;
    args.solver.pool()?.install(|| {
        let mut simulation = Simulation::new(scene, &backend)?;
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        writeln!(out, "{HEADER}")?;
        write_tick(&mut out, &simulation)?;
        for tick in 1..=args.ticks {
            simulation.step()?;
            if tick % args.every == 0 || tick == args.ticks {
                simulation.finish()?;
                write_tick(&mut out, &simulation)?;
            }
            if let Some(warning) = simulation.new_warning() {
                tell(format_args!("warning: {warning}"));
            }
            // The next rows may be a long time coming.
            if args.every > 1 {
                out.flush()?;
            }
        }
        Ok(out.flush()?)
    })
}

fn write_tick(out: &mut impl Write, simulation: &Simulation) -> Result<()> {
    let bodies = simulation.bodies()?;
    let (tick, looks) = (simulation.tick(), simulation.looks());
    let single = simulation.solver().is_single_precision();
    let row = |id: usize| Row {
        tick,
        id,
        body: bodies[id],
        color: looks[id].color,
        single,
    };
    let format_chunk = |start: usize| {
        let mut text = Vec::new();
        let mut ids = start..bodies.len().min(start + CHUNK);
        ids.try_for_each(|id| writeln!(text, "{}", row(id)))
            .map(|()| text)
    };
    for start in (0..bodies.len()).step_by(BATCH) {
        let batch = (start..bodies.len().min(start + BATCH)).into_par_iter();
        for text in batch.step_by(CHUNK).map(format_chunk).collect::<Vec<_>>() {
            out.write_all(&text?)?;
        }
    }
    Ok(())
}

struct Row {
    tick: u64,
    id: usize,
    body: Body,
    color: Color,
    single: bool,
}

impl Display for Row {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ([x, y], [vx, vy]) = (self.body.position, self.body.velocity);
        write!(f, "{},{},", self.tick, self.id)?;
        for number in [x, y, vx, vy, self.body.radius] {
            if self.single {
                write_shortest(f, number as f32)?;
            } else {
                write_shortest(f, number)?;
            }
            f.write_str(",")?;
        }
        self.color.fmt(f)
    }
}

/// The fewest digits that read back as `number`, with an exponent where zeros would be longer.
fn write_shortest<T>(f: &mut Formatter<'_>, number: T) -> fmt::Result
where
    T: Copy + Into<f64> + Display + LowerExp,
{
    let size = number.into().abs();
    if size == 0.0 || (1e-3..1e16).contains(&size) {
        Display::fmt(&number, f)
    } else {
        LowerExp::fmt(&number, f)
    }
}
