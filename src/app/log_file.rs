//! The file of `--frame-log`, which takes its name however the window ends.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use crate::output::save::{Staged, cannot_write};
use crate::pacing::FrameLog;
use crate::system::exit::{self, Duty};
use crate::system::terminal::tell;

/// `None` once it has been saved, or a write has failed.
type Log = Option<FrameLog<Staged>>;

pub struct LogFile {
    log: Arc<Mutex<Log>>,
    path: PathBuf,
    _saving: Duty,
}

impl LogFile {
    /// Call it once the window is open, so that a failure to open leaves an earlier log alone.
    pub fn new(file: Staged) -> Result<Self> {
        let path = file.path().to_owned();
        let log = FrameLog::new(file).with_context(|| cannot_write(&path))?;
        let log = Arc::new(Mutex::new(Some(log)));
        let (left, its_path) = (Arc::clone(&log), path.clone());
        let saving = Duty::new(move || {
            let log = exit::wait_briefly(|| left.try_lock().ok()).and_then(|mut log| log.take());
            if let Err(error) = save(log, &its_path) {
                tell(format_args!("error: {error:#}"));
            }
        });
        Ok(Self {
            log,
            path,
            _saving: saving,
        })
    }

    /// A failure abandons the log, so that one with a torn end cannot replace an earlier one.
    pub fn append(&self, write: impl FnOnce(&mut FrameLog<Staged>) -> Result<()>) -> Result<()> {
        let mut log = self.lock();
        let written = log.as_mut().map_or(Ok(()), write);
        if written.is_err() {
            *log = None;
        }
        written.with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        save(self.lock().take(), &self.path)
    }

    fn lock(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn save(log: Log, path: &Path) -> Result<()> {
    let file = log.map(FrameLog::finish).transpose();
    let file = file.with_context(|| cannot_write(path))?;
    file.map_or(Ok(()), Staged::commit)
}
