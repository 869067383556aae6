//! `ballpit compare`: the pacing modes side by side, measured in a window or modelled.

mod page;
mod timeline;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::pacing_options::{ModelOptions, WorkOptions, mode};
use super::window::{WindowOptions, progress, seconds};
use crate::app;
use crate::output::report;
use crate::pacing::{Agenda, Comparison, Mode, Row};

const MAX_SECONDS: f64 = 3600.0;
const MEASURED_LENGTH: Duration = Duration::from_secs(4);
const MODELLED_LENGTH: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  ballpit compare                                   Measure all seven modes in a window
  ballpit compare judder --modes vsync,sleep --out report
  ballpit compare --model --refresh 60 --work-ms 4  Predict them, with no display
  ballpit compare --model --sleep-ms 16 --timer-ms 15.6 --work-ms 4..12
                                                    Predict a loop of your own";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in scene's name, the path of a scene file, or a link
    #[arg(default_value = "demo")]
    scene: String,
    /// Any of vsync, low-latency, sleep, fixed-sleep, timer, deadline and uncapped [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = mode)]
    modes: Vec<Mode>,
    /// How long to measure each mode, after its warm-up [default: 4, or 10 with --model]
    #[arg(long, value_name = "S", value_parser = |text: &str| seconds(text, MAX_SECONDS))]
    #[arg(allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Simulate the modes in front of an ideal display instead of opening a window
    #[arg(long)]
    model: bool,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    /// Write report.html, report.json and frames.csv into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    work: WorkOptions,
    #[command(flatten)]
    modelled: ModelOptions,
    #[command(flatten)]
    window: WindowOptions,
}

pub fn run(args: Args) -> Result<()> {
    let setup = args.window.setup(&args.scene)?;
    if let Some(dir) = &args.out {
        report::prepare(dir)?;
    }
    let agenda = args.agenda();
    let comparison = if args.model {
        let model = args.modelled.model(setup.scene.tick_length, agenda.work)?;
        Comparison::modelled(&setup.scene.name, &model, &agenda)?
    } else {
        app::compare(setup, agenda, progress())?
    };
    // The files come first, since a closed pipe ends the command; but if they fail, the figures
    // are still printed.
    let saved = args.out.map_or(Ok(()), |dir| {
        let rows = comparison.runs.iter().flat_map(Row::all);
        report::write(
            &dir,
            &page::page(&comparison)?,
            &comparison,
            "frames.csv",
            rows,
        )
    });
    saved.and(print(&comparison, args.json))
}

impl Args {
    fn agenda(&self) -> Agenda {
        let mut modes = Vec::new();
        for &mode in if self.modes.is_empty() {
            &Mode::ALL
        } else {
            &self.modes[..]
        } {
            if !modes.contains(&mode) {
                modes.push(mode);
            }
        }
        let usual = if self.model {
            MODELLED_LENGTH
        } else {
            MEASURED_LENGTH
        };
        Agenda {
            modes,
            length: self.seconds.unwrap_or(usual),
            work: self.work.work(self.window.scene.overrides().seed),
        }
    }
}

fn print(comparison: &Comparison, as_json: bool) -> Result<()> {
    let mut stdout = io::stdout().lock();
    if as_json {
        writeln!(stdout, "{}", serde_json::to_string_pretty(comparison)?)?;
    } else {
        write!(stdout, "{comparison}")?;
    }
    Ok(())
}
