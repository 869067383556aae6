//! `ballpit scenes`.

use std::io::{self, Write};

use anyhow::Result;

use crate::scene::{BuiltIn, built_ins};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit scenes
  ballpit scenes gas > my.toml && ballpit my.toml")]
pub struct Args {
    /// The built-in scene to print
    name: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let mut out = io::stdout().lock();
    match args.name {
        Some(name) => out.write_all(BuiltIn::named(&name)?.source.as_bytes())?,
        None => list(&mut out)?,
    }
    Ok(())
}

/// One line a scene, with its name first, so that a script can read it.
fn list(out: &mut impl Write) -> io::Result<()> {
    let width = built_ins().map(|scene| scene.name.len()).max().unwrap_or(0);
    built_ins().try_for_each(|s| writeln!(out, "{:width$}  {}", s.name, s.description()))
}
