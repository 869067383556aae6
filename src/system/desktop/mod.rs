//! What an operating system answers.

pub mod files;
pub mod folders;
pub mod host;
mod room;
