//! Saving a file whole or not at all, by way of a [`Staged`] one.

#[cfg(not(target_family = "wasm"))]
mod disk;
#[cfg(target_family = "wasm")]
mod tab;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::system::terminal::shown;
#[cfg(not(target_family = "wasm"))]
pub use disk::{Staged, remove_unfinished};
#[cfg(target_family = "wasm")]
pub use tab::Staged;

/// Lets `write` fill a temporary file, then puts that in the place of `path`.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    Staged::filled(path, write)?.commit()
}

/// What an error in writing `path` begins with.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", shown(path))
}

/// Where a file is to go.
#[derive(Clone, Debug)]
pub enum Place {
    /// Here, in the place of any older file.
    At(PathBuf),
    /// Here if nothing has that name, or else under the first free one with a number added.
    Near(PathBuf),
}

impl Place {
    pub fn path(&self) -> &Path {
        let (Self::At(path) | Self::Near(path)) = self;
        path
    }
}

impl Staged {
    /// A file that `write` has filled so that only naming it is left.
    pub fn filled(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        let staged = Self::new(path)?;
        staged.fill(write)?;
        Ok(staged)
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        self.deliver().map(drop)
    }
}
