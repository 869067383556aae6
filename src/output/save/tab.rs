//! Staging a file in a tab's memory.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::cannot_write;
use crate::system::files;

pub struct Staged {
    bytes: RefCell<Vec<u8>>,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: &Path) -> Result<Self> {
        Ok(Self {
            bytes: RefCell::default(),
            path: path.to_owned(),
        })
    }

    pub fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        write(&mut *self.bytes.borrow_mut()).with_context(|| cannot_write(&self.path))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn deliver(self) -> Result<PathBuf> {
        files::write(&self.path, self.bytes.take());
        Ok(self.path)
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.get_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
