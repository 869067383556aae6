//! Tests of the built program, in one binary so that it links once.

mod bench;
mod classics;
mod commands;
#[cfg(target_os = "linux")]
mod compare;
mod crowds;
#[cfg(target_os = "linux")]
mod desktop;
mod diff;
#[cfg(target_os = "linux")]
mod display;
#[cfg(target_os = "linux")]
mod exports;
#[cfg(target_os = "linux")]
mod faults;
mod gpu_physics;
mod input;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(target_os = "linux")]
mod on_display;
mod physics;
mod program;
mod render;
mod render_parts;
mod share;
mod side_by_side;
mod stress;
mod totals;
#[cfg(target_os = "linux")]
mod unsaved;
#[cfg(target_os = "linux")]
mod window;
mod worlds;
