//! The window: its event loop, which is also the render thread.
//!
//! The `platform` passes on its events and `running` answers them. For each frame, `surface` finds
//! an image and `painter` draws the world and the interface on it. `pacer` decides when that happens
//! and keeps the figures. `job` steers the window through a comparison or a stress `hunt`.
//! `sim_loop` is what the simulation's thread does, and `file_dialog` what becomes of a chosen file.

mod file_dialog;
mod hunt;
mod job;
mod log_file;
mod pacer;
mod painter;
mod platform;
mod running;
mod sim_loop;
mod surface;

use std::time::Duration;

use crate::output::save::Staged;
use crate::pacing::{Mode, Work};
pub use job::Progress;
#[cfg(not(target_family = "wasm"))]
pub use platform::{Setup, compare, show, stress};

/// How a window begins and ends.
#[derive(Default)]
pub struct Visit {
    pub start: bool,
    pub mode: Mode,
    pub work: Work,
    /// Closes the window after this long.
    pub length: Option<Duration>,
    /// For the frame log.
    pub log: Option<Staged>,
}
