//! What the operating system gives the process, and how the process starts and ends.

pub mod environment;
pub mod exit;
pub mod folders;
pub mod launch;
pub mod memory;
pub mod terminal;
