//! The simulation thread: commands in, frames out.
