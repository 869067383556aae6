//! What the operating system gives the process, and how the process ends.

pub mod memory;
pub mod terminal;
