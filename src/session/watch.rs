//! Noticing that a scene's file was edited.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Watch {
    path: PathBuf,
    seen: Option<(SystemTime, u64)>,
}

impl Watch {
    /// `None` for a pipe, which has nothing more to give.
    pub fn new(path: &Path) -> Option<Self> {
        path.is_file().then(|| Self {
            path: path.to_owned(),
            seen: stamp(path),
        })
    }

    /// The path, once after each change. A missing file is no change, since editors save by
    /// removing the file and renaming another.
    pub fn changed(&mut self) -> Option<&Path> {
        let now = stamp(&self.path)?;
        (self.seen.replace(now) != Some(now)).then_some(&self.path)
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
