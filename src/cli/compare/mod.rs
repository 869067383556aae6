//! `ballpit compare`: the pacing modes side by side, measured in a window or modelled.

mod page;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::window::{WindowOptions, milliseconds, progress, seconds};
use crate::app;
use crate::output::report;
use crate::pacing::{Agenda, Comparison, DisplayModel, Mode, Row, Source};

const MAX_SECONDS: f64 = 3600.0;
const MEASURED_LENGTH: Duration = Duration::from_secs(4);
const MODELLED_LENGTH: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  ballpit compare                                   Measure all six modes in a window
  ballpit compare judder --modes vsync,sleep --out report
  ballpit compare --model --refresh 60 --work-ms 4  Predict them, with no display";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A built-in scene's name, or the path of a .toml file
    #[arg(default_value = "demo")]
    scene: String,
    /// Any of vsync, sleep, fixed-sleep, timer, deadline and uncapped [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = mode)]
    modes: Vec<Mode>,
    /// How long to measure each mode, after its warm-up [default: 4, or 10 with --model]
    #[arg(long, value_name = "S", value_parser = |text: &str| seconds(text, MAX_SECONDS))]
    #[arg(allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Add this much busy work to every frame
    #[arg(long, value_name = "MS", default_value = "0", value_parser = milliseconds)]
    #[arg(allow_negative_numbers = true)]
    work_ms: Duration,
    /// Simulate the modes in front of an ideal display instead of opening a window
    #[arg(long)]
    model: bool,
    /// The model's refresh rate [default: 60]
    #[arg(long, value_name = "HZ", requires = "model", value_parser = refresh)]
    #[arg(allow_negative_numbers = true)]
    refresh: Option<f64>,
    /// Let each of the model's sleeps overshoot by up to this much
    #[arg(long, value_name = "MS", requires = "model", value_parser = milliseconds)]
    #[arg(allow_negative_numbers = true)]
    jitter_ms: Option<Duration>,
    /// Print one JSON object instead of the table
    #[arg(long)]
    json: bool,
    /// Write report.html, report.json and frames.csv into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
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
        let model = DisplayModel {
            refresh_hz: args.refresh.unwrap_or(60.0),
            tick_length: setup.scene.tick_length,
            work: agenda.work,
            jitter: args.jitter_ms.unwrap_or_default(),
            seed: setup.overrides.seed.unwrap_or_default(),
        };
        Comparison::modelled(&setup.scene.name, &model, &agenda)?
    } else {
        app::compare(setup, agenda, progress())?
    };
    // The files come first, since a closed pipe ends the command; but if they fail, the figures
    // are still printed.
    let saved = args.out.map_or(Ok(()), |dir| {
        let is_exact = comparison.source == Source::Model;
        let rows = comparison
            .runs
            .iter()
            .flat_map(|run| Row::all(run, is_exact));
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
            work: self.work_ms,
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

fn refresh(text: &str) -> Result<f64, String> {
    match text.trim().parse() {
        Ok(hz @ 1.0..=2000.0) => Ok(hz),
        _ => Err("expected a refresh rate from 1 to 2000".into()),
    }
}

/// Takes `vsync, sleep` as well as `vsync,sleep`.
fn mode(text: &str) -> Result<Mode, String> {
    Mode::from_name(text.trim())
        .ok_or_else(|| format!("the modes are {}", Mode::ALL.map(Mode::name).join(", ")))
}
