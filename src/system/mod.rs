//! What the operating system or the browser gives the program, and how a process starts and ends.
//!
//! `desktop` and `browser` have the same `host`, `files` and `folders`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
pub mod environment;
pub mod exit;
#[cfg(not(target_family = "wasm"))]
pub mod launch;
pub mod memory;
pub mod terminal;

#[cfg(target_family = "wasm")]
pub use browser::{files, folders, host};
#[cfg(not(target_family = "wasm"))]
pub use desktop::{files, folders, host};

pub const IN_BROWSER: bool = cfg!(target_family = "wasm");
