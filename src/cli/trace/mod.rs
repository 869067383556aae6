//! `ballpit trace`. Rows are formatted on all threads, a batch at a time, and streamed in order.

mod totals;

use std::fmt::{self, Display, Formatter, LowerExp};
use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::ValueEnum;
use rayon::prelude::*;

use super::hardware::Hardware;
use super::options::{self, AdapterOption, PhysicsOptions, SceneOptions};
use crate::ball::{Body, Color};
use crate::error::InputError;
use crate::simulation::{Member, Simulation};
use crate::system::terminal::tell;

const HEADER: &str = "tick,ball,x,y,vx,vy,radius,color";
/// Rows that one thread formats at a time.
const CHUNK: usize = 2048;
/// Rows that are held as text at a time.
const BATCH: usize = 32 * CHUNK;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit trace lab --ticks 600 > lab.csv
  ballpit trace gas --balls 1000 --ticks 6000 --every 60
  ballpit trace ramp --ticks 120 --with seconds,angle,spin
  ballpit trace gas --ticks 3000 --every 300 --totals")]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
    scene: String,
    /// The last tick to print
    #[arg(long, value_name = "N", value_parser = options::whole, allow_negative_numbers = true)]
    ticks: u64,
    /// Print ticks 0, K, 2K and so on, and the last
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = interval, allow_negative_numbers = true)]
    every: u64,
    /// Append these columns, in the order given
    #[arg(
        long,
        value_name = "COLUMNS",
        value_enum,
        value_delimiter = ',',
        ignore_case = true
    )]
    with: Vec<Column>,
    /// Print one row a tick for all the balls: energy, momentum, temperature, pressure and gauges
    #[arg(long)]
    totals: bool,
    #[command(flatten)]
    overrides: SceneOptions,
    #[command(flatten)]
    solver: PhysicsOptions,
    #[command(flatten)]
    gpu: AdapterOption,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Column {
    /// The time since tick 0
    Seconds,
    /// The ball's mass
    Mass,
    /// Degrees clockwise, from 0 to 360
    Angle,
    /// Degrees a tick, clockwise
    Spin,
}

fn header(columns: &[Column]) -> Result<String, InputError> {
    let mut header = HEADER.to_owned();
    for (index, value) in columns
        .iter()
        .filter_map(Column::to_possible_value)
        .enumerate()
    {
        let name = value.get_name();
        if columns[..index].contains(&columns[index]) {
            return Err(InputError::new(format!("--with names `{name}` twice")));
        }
        header.extend([",", name]);
    }
    Ok(header)
}

fn interval(text: &str) -> Result<u64, String> {
    match options::whole(text)? {
        0 => Err("expected at least 1".to_owned()),
        ticks => Ok(ticks),
    }
}

pub fn run(args: Args) -> Result<()> {
    if args.totals && !args.with.is_empty() {
        return Err(InputError::new(
            "--with adds columns to the rows of single balls, and --totals prints none. Its rows \
             already have `seconds`",
        )
        .into());
    }
    let header = header(&args.with)?;
    let scene = args.overrides.load(&args.scene)?;
    let backend = Hardware::open(args.solver.physics, &args.gpu, None)?.backend;
    args.solver.pool()?.install(|| {
        let mut simulation = Simulation::new(scene, &backend)?;
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        simulation.weigh_walls(args.totals)?;
        match args.totals {
            true => totals::write_header(&mut out, &simulation.scene().gauges)?,
            false => writeln!(out, "{header}")?,
        }
        write_sample(&mut out, &mut simulation, &args)?;
        for tick in 1..=args.ticks {
            simulation.step()?;
            if tick % args.every == 0 || tick == args.ticks {
                simulation.finish()?;
                write_sample(&mut out, &mut simulation, &args)?;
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

fn write_sample(out: &mut impl Write, simulation: &mut Simulation, args: &Args) -> Result<()> {
    if !args.totals {
        return write_tick(out, simulation, &args.with);
    }
    let row = totals::Row(simulation.take_totals(drop)?);
    Ok(writeln!(out, "{row}")?)
}

fn write_tick(out: &mut impl Write, simulation: &Simulation, columns: &[Column]) -> Result<()> {
    let lineup = simulation.lineup()?;
    let (tick, looks, count) = (simulation.tick(), simulation.looks(), lineup.count());
    let seconds = simulation.seconds();
    let single = simulation.solver().is_single_precision();
    let row = |Member { id, slot, body }| Row {
        tick,
        seconds,
        id,
        body,
        color: looks[slot].color,
        columns,
        single,
    };
    let format_chunk = |start: usize| {
        let mut text = Vec::new();
        let mut ranks = start..count.min(start + CHUNK);
        ranks
            .try_for_each(|rank| writeln!(text, "{}", row(lineup.nth(rank))))
            .map(|()| text)
    };
    for start in (0..count).step_by(BATCH) {
        let batch = (start..count.min(start + BATCH)).into_par_iter();
        for text in batch.step_by(CHUNK).map(format_chunk).collect::<Vec<_>>() {
            out.write_all(&text?)?;
        }
    }
    Ok(())
}

struct Row<'a> {
    tick: u64,
    seconds: f64,
    id: usize,
    body: Body,
    color: Color,
    columns: &'a [Column],
    single: bool,
}

impl Display for Row<'_> {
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
        self.color.fmt(f)?;
        for column in self.columns {
            f.write_str(",")?;
            match column {
                Column::Seconds => write_shortest(f, self.seconds),
                Column::Mass if !self.single => write_shortest(f, self.body.mass),
                Column::Mass => write_shortest(f, tidy(self.body.mass)),
                // The remainder of an angle just short of a turn may round up to one.
                Column::Angle => write_shortest(f, tidy(self.body.angle.rem_euclid(360.0)) % 360.0),
                Column::Spin => write_shortest(f, tidy(self.body.spin)),
            }?;
        }
        Ok(())
    }
}

/// A solver holds radians and inverse masses as `f32`, so a scene's 3 may come back as 3.0000002.
/// This returns the number of six digits that is within that rounding, if there is one.
fn tidy(number: f64) -> f32 {
    if number == 0.0 {
        return 0.0;
    }
    let scale = 10_f64.powi(5 - number.abs().log10().floor() as i32);
    let round = (number * scale).round() / scale;
    match (round / number - 1.0).abs() <= f64::from(f32::EPSILON) {
        true => round as f32,
        false => number as f32,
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
