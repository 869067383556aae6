//! Ballpit: bouncing balls, from three to millions.
//!
//! This crate is an application. Its only public item is [`run`]; the command line, the scene
//! format and the output formats are its interface. `docs/architecture.md` maps the modules.

// The browser's build leaves out the command line, and with it the only callers of much else. The
// desktop's build still finds what nothing uses.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

mod app;
mod ball;
#[cfg(not(target_family = "wasm"))]
mod cli;
mod device;
#[cfg(not(target_family = "wasm"))]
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
#[cfg(not(target_family = "wasm"))]
pub fn run() -> std::process::ExitCode {
    cli::run()
}
