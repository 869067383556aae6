//! `ballpit completions`.

use std::io::{self, Write};

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::scene::built_ins;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  ballpit completions bash > ~/.local/share/bash-completion/completions/ballpit
  ballpit completions fish > ~/.config/fish/completions/ballpit.fish")]
pub struct Args {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: Args, cli: clap::Command) -> Result<()> {
    let mut cli = offer_scenes(cli).mut_subcommands(offer_scenes);
    // The generator panics if a write fails, so it gets memory and not the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "ballpit", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Only the script gets the list of built-in scenes; the real parser takes any path too.
fn offer_scenes(command: clap::Command) -> clap::Command {
    command.mut_args(|argument| match argument.get_id().as_str() {
        "scene" | "name" => {
            argument.value_parser(PossibleValuesParser::new(built_ins().map(|s| s.name)))
        }
        _ => argument,
    })
}
