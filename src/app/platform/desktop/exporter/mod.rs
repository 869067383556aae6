//! Writing what the user takes out of the window, each file on a thread of its own.
//!
//! What is to be written is fixed at the click, as a [`Parcel`], and waits while the dialog is up.
//! Pictures are drawn on the window's device, through its relay, so the window goes on drawing.

mod parcel;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow};

pub use parcel::Parcel;

use crate::device::Gpu;
use crate::error::panic_message;
use crate::output::record::Format;
use crate::output::save::Place;
use crate::render::Draw;
use crate::session::Command;
use crate::system::files;
use crate::system::terminal::{printable, tell};
use crate::ui::Export;
use parcel::Progress;

pub struct Exporter {
    gpu: Gpu,
    draw: Draw,
    threads: usize,
    wake: Arc<dyn Fn() + Send + Sync>,
    jobs: Vec<Job>,
    pub state: Export,
}

impl Exporter {
    /// A replay on the CPU uses this many `threads`. `wake` is called when a job ends.
    pub fn new(
        gpu: &Gpu,
        draw: Draw,
        threads: usize,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        Self {
            gpu: gpu.clone(),
            draw,
            threads,
            wake: Arc::new(wake),
            jobs: Vec::new(),
            state: Export::Idle,
        }
    }

    pub fn start(&mut self, parcel: Parcel, place: Place) -> Result<()> {
        let format = parcel.format();
        if format.is_some() {
            // The simulation's own pool may have only the thread that its loop holds. This fails
            // if an earlier export has made the global one already.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads);
            pool.build_global().ok();
        }
        let name = place.path().file_name().unwrap_or_default();
        let name = printable(&name.to_string_lossy());
        let progress = Arc::<Progress>::default();
        let (gpu, draw) = (self.gpu.clone(), self.draw);
        let (shared, wake) = (Arc::clone(&progress), Arc::clone(&self.wake));
        let work = move || {
            let written = parcel.write(&place, (&gpu, draw), &shared);
            shared.has_ended.store(true, Ordering::Relaxed);
            wake();
            written
        };
        let thread = thread::Builder::new().name("export".into()).spawn(work);
        self.jobs.push(Job {
            name,
            format,
            progress,
            thread: thread.context("cannot start a thread for the export")?,
        });
        Ok(())
    }

    pub fn is_recording(&self) -> bool {
        self.jobs.iter().any(Job::is_clip)
    }

    /// Stops the pictures that are being made. A table is as good as written.
    pub fn cancel(&self) {
        let pictures = self.jobs.iter().filter(|job| job.format.is_some());
        pictures.for_each(Job::cancel);
    }

    /// Brings `state` up to date. Returns a notice for each job that has ended.
    pub fn update(&mut self) -> Vec<Command> {
        let mut notices = Vec::new();
        for job in self.jobs.extract_if(.., |job| job.has_ended()) {
            let (is_picture, words) = (job.format.is_some(), job.finish());
            if is_picture {
                self.state = Export::Done(words.clone());
            }
            notices.push(words.map_or_else(Command::Report, Command::Announce));
        }
        if let Some(job) = self.jobs.iter().find(|job| job.format.is_some()) {
            self.state = Export::Running {
                name: job.name.clone(),
                share: job.progress.share(),
            };
        }
        notices
    }

    /// Cancels clips, lets tables and single pictures finish, and says how each ended. The relay
    /// and the session must have gone, since a job may be waiting for either.
    pub fn close(self) {
        let clips = self.jobs.iter().filter(|job| job.is_clip());
        clips.for_each(Job::cancel);
        for job in self.jobs {
            match job.finish() {
                Ok(words) => tell(words),
                Err(problem) => tell(format_args!("warning: {problem}")),
            }
        }
    }
}

struct Job {
    name: String,
    /// `None` for a table.
    format: Option<Format>,
    progress: Arc<Progress>,
    thread: JoinHandle<Result<PathBuf>>,
}

impl Job {
    fn is_clip(&self) -> bool {
        matches!(self.format, Some(Format::Gif | Format::Mp4))
    }

    fn cancel(&self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// A thread that panics ends without saying so.
    fn has_ended(&self) -> bool {
        self.progress.has_ended.load(Ordering::Relaxed) || self.thread.is_finished()
    }

    /// Waits for the thread, and puts its outcome into words.
    fn finish(self) -> Result<String, String> {
        let written = self.thread.join().unwrap_or_else(|panic| {
            Err(anyhow!("the export panicked: {}", panic_message(&*panic)))
        });
        match written {
            Ok(path) => Ok(format!("Saved {}", files::whereabouts(&path))),
            Err(_) if self.progress.is_cancelled.load(Ordering::Relaxed) => {
                Ok(format!("Cancelled, so {} was not written.", self.name))
            }
            Err(error) => Err(format!("{error:#}")),
        }
    }
}
