//! `ballpit diff`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::hardware::deliver;
use crate::diff::{Diff, Saved};
use crate::error::InputError;
use crate::output::report;
use crate::system::terminal::shown;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit stress --no-draw --threads 1 --out one
  ballpit stress --no-draw --threads 2 --out two
  ballpit diff one two --out one-against-two
  ballpit diff before.json after.json --json")]
pub struct Args {
    /// The result to compare with: a report's folder, or a file of --json's output
    #[arg(value_name = "A")]
    first: PathBuf,
    /// The result that the verdict is of, from the same command
    #[arg(value_name = "B")]
    second: PathBuf,
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// Write report.html, report.json and figures.csv into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let results = [Saved::read(&args.first)?, Saved::read(&args.second)?];
    let diff = Diff::of(&results)?;
    if let Some(dir) = &args.out {
        results.iter().try_for_each(|saved| spare(saved, dir))?;
        report::prepare(dir)?;
    }
    deliver(&diff, args.json, args.out.as_deref(), |dir| diff.write(dir))
}

/// A measurement may have taken minutes, on a machine that is no longer at hand.
fn spare(saved: &Saved, out: &Path) -> Result<(), InputError> {
    let written = out.join("report.json").canonicalize().ok();
    if written.is_some() && written == saved.file.canonicalize().ok() {
        return Err(InputError::new(format!(
            "--out would replace {}, which is being compared; choose another folder",
            shown(&saved.file)
        )));
    }
    Ok(())
}
