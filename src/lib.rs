//! Ballpit: bouncing balls, from three to millions.
//!
//! This crate is an application. Its only public item is [`run`]; the command line, the scene
//! format and the output formats are its interface. `docs/architecture.md` maps the modules.

mod app;
mod ball;
mod classic;
mod cli;
mod frame;
mod gpu;
mod gpu_physics;
mod model;
mod pacing;
mod physics;
mod record;
mod render;
mod report;
mod save;
mod scene;
mod session;
mod sim;
mod simulation;
mod stress;
mod ui;

/// Runs the command line in the process's arguments and returns its exit status.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
