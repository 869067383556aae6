//! The command line: one file a command, and here what is common to all.
//!
//! Results go to stdout and all else to stderr. The exit status is 0 for success, 2 for bad
//! arguments or a bad scene, and 1 for anything else.

mod bench;
mod compare;
mod completions;
mod diff;
mod hardware;
mod options;
mod order;
mod pacing_options;
mod render;
mod scenes;
mod share;
mod stress;
mod trace;
mod window;

use std::ffi::OsString;
use std::io;
use std::panic;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::device::UnknownAdapter;
use crate::error::{InputError, panic_message};
use crate::output::save;
use crate::system::exit::{self, Duty};
use crate::system::launch;
use crate::system::terminal::printable;

const EXAMPLES: &str = "\
Examples:
  ballpit                                Open the demo
  ballpit gas --balls 100000 --start     Watch 100,000 balls collide
  ballpit stress                         Find how many balls this machine holds
  ballpit compare                        Measure vsync against sleep pacing
  ballpit scenes pile > my.toml          Start a scene file from a built-in one
  ballpit render my.toml --ticks 300 --out my.gif";

/// Bouncing balls, from three to millions. With no command, opens a scene in a window.
#[derive(Parser)]
#[command(
    name = "ballpit",
    version,
    after_help = EXAMPLES,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    max_term_width = 100
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
}

#[derive(Subcommand)]
enum Command {
    /// List the built-in scenes, or print one as TOML to start a file from
    Scenes(scenes::Args),
    /// Print a link that opens a scene in a browser
    Share(share::Args),
    /// Print every ball's position and velocity, tick by tick, as CSV
    Trace(trace::Args),
    /// Draw a scene into a PNG, a GIF or an MP4, without a window
    Render(render::Args),
    /// Measure the cost of a tick and of a frame, without a window
    Bench(bench::Args),
    /// Find the most balls that hold a frame rate
    Stress(stress::Args),
    /// Compare vsync with sleep pacing, measured in a window or modelled
    Compare(compare::Args),
    /// Set two results of bench, stress or compare side by side
    Diff(diff::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

pub fn run() -> ExitCode {
    exit::survive_file_size_limit();
    launch::close_own_console();
    let _tidying = Duty::new(save::remove_unfinished);
    let outcome = panic::catch_unwind(dispatch).unwrap_or_else(|panic| {
        launch::alert(&format!("internal error: {}", panic_message(&*panic)));
        panic::resume_unwind(panic)
    });
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            launch::report(&error);
            ExitCode::from(if is_bad_input(&error) { 2 } else { 1 })
        }
    }
}

fn dispatch() -> Result<()> {
    let arguments = order::command_first(std::env::args_os().collect(), Cli::command())?;
    let cli = parse(&arguments)?;
    match cli.command {
        None => window::run(cli.window),
        Some(Command::Scenes(args)) => scenes::run(args),
        Some(Command::Share(args)) => share::run(args),
        Some(Command::Trace(args)) => trace::run(args),
        Some(Command::Render(args)) => render::run(args),
        Some(Command::Bench(args)) => bench::run(args),
        Some(Command::Stress(args)) => stress::run(args),
        Some(Command::Compare(args)) => compare::run(args),
        Some(Command::Diff(args)) => diff::run(args),
        Some(Command::Completions(args)) => completions::run(args, Cli::command()),
    }
}

/// clap quotes a bad argument as it came, so its error is made again from printable ones.
fn parse(arguments: &[OsString]) -> Result<Cli> {
    Cli::try_parse_from(arguments).or_else(|error| {
        let plain = (arguments.iter()).map(|word| printable(&word.to_string_lossy()));
        let error = Cli::try_parse_from(plain).err().unwrap_or(error);
        let printed = error.print();
        match error.use_stderr() {
            true => launch::alert(&error.to_string()),
            // The help and the version are results, and it is a failure not to deliver them.
            false => printed?,
        }
        exit::now(error.exit_code())
    })
}

fn is_bad_input(error: &anyhow::Error) -> bool {
    error.is::<InputError>()
        || (error.chain()).any(|cause| cause.is::<InputError>() || cause.is::<UnknownAdapter>())
}

/// Only a bare error is stdout's: one from a file or a child process comes with a context.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next();
    let kind = outermost.and_then(|cause| match cause.downcast_ref::<io::Error>() {
        Some(error) => Some(error.kind()),
        None => cause.downcast_ref::<serde_json::Error>()?.io_error_kind(),
    });
    kind == Some(io::ErrorKind::BrokenPipe)
}
