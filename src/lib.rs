//! Ballpit: bouncing balls, from three to millions.
//!
//! This crate is an application. Its only public item is [`run`]; the command line, the scene
//! format and the output formats are its interface. `docs/architecture.md` maps the modules.

mod app;
mod ball;
mod cli;
mod device;
mod diff;
mod editor;
mod error;
mod film;
mod fixture;
mod frame;
mod output;
mod pacing;
mod render;
mod scene;
mod session;
mod simulation;
mod solver;
mod stress;
mod system;
mod ui;
mod units;
mod wire;

/// Runs the command line in the process's arguments and returns its exit status.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
