//! Refusing what there is no memory for.

use std::fmt::Display;

use anyhow::{Result, ensure};

pub use super::host::room;

/// Below this, asking the system costs more than the memory does.
const WORTH_ASKING: u64 = 8_000_000;

/// The tightest bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Room {
    pub bytes: u64,
    /// Follows the amount in a sentence.
    pub(super) reason: &'static str,
}

impl Room {
    pub(super) fn admit(self, bytes: u64, what: impl Display) -> Result<()> {
        ensure!(
            bytes <= self.bytes,
            "{what} would need about {} of memory, and {} {}",
            amount(bytes),
            amount(self.bytes),
            self.reason
        );
        Ok(())
    }
}

/// Refuses `what` if it needs more `bytes` than there are, before the system kills the process.
pub fn check(bytes: u64, what: impl Display) -> Result<()> {
    let room = (bytes > WORTH_ASKING).then(room).flatten();
    room.map_or(Ok(()), |room| room.admit(bytes, what))
}

fn amount(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ ..1e9 => format!("{:.0} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}
