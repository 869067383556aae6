//! One thing to export, and the work of writing it.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::app::platform::SimThread;
use crate::device::Gpu;
use crate::film::{Lens, Reel, Take};
use crate::output::record::{Clip, Format, record};
use crate::output::save::{Place, Staged};
use crate::render::Draw;
use crate::session::{Command, FilmRequest, Replay};
use crate::ui::Order;

/// How often a job that waits for a busy session looks whether it was cancelled.
const PATIENCE: Duration = Duration::from_millis(50);

pub enum Parcel {
    Table(String),
    /// The session sends the replay when it gets to the request.
    Pictures(Box<Order>, Receiver<Result<Replay>>),
}

/// What a job and the window both see.
#[derive(Default)]
pub struct Progress {
    /// The bits of an `f32`.
    share: AtomicU32,
    pub is_cancelled: AtomicBool,
    pub has_ended: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f32 {
        f32::from_bits(self.share.load(Ordering::Relaxed))
    }

    /// Fails once the job has been cancelled.
    fn reach(&self, share: f32) -> Result<()> {
        ensure!(!self.is_cancelled.load(Ordering::Relaxed), "cancelled");
        self.share.store(share.to_bits(), Ordering::Relaxed);
        Ok(())
    }
}

impl Parcel {
    /// Fixes what is to be exported as it is now.
    pub fn order(order: Box<Order>, sim: &mut SimThread) -> Self {
        let (parcel, request) = Self::of(order);
        sim.command(request);
        parcel
    }

    /// Also returns the command that has the session fill it.
    pub(super) fn of(order: Box<Order>) -> (Self, Command) {
        let (reply, replay) = mpsc::channel();
        let ticks = order.ticks.clone();
        let request = Command::Film(FilmRequest { ticks, reply });
        (Self::Pictures(order, replay), request)
    }

    /// `None` for a table.
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Table(_) => None,
            Self::Pictures(order, _) => Some(order.format),
        }
    }

    /// Returns where it went.
    pub(super) fn write(
        self,
        place: &Place,
        device: (&Gpu, Draw),
        progress: &Progress,
    ) -> Result<PathBuf> {
        let file = Staged::at(place)?;
        match self {
            Self::Table(text) => file.fill(|out| Ok(Write::write_all(out, text.as_bytes())?))?,
            Self::Pictures(order, replay) => {
                let replay = wait_for(&replay, progress).context("cannot export")?;
                film(&order, replay, &file, device, progress)?;
                progress.reach(1.0)?;
            }
        }
        file.deliver()
    }
}

fn wait_for(replay: &Receiver<Result<Replay>>, progress: &Progress) -> Result<Replay> {
    loop {
        match replay.recv_timeout(PATIENCE) {
            Ok(replay) => return replay,
            Err(RecvTimeoutError::Timeout) => progress.reach(0.0)?,
            Err(RecvTimeoutError::Disconnected) => bail!("the window closed first"),
        }
    }
}

fn film(
    order: &Order,
    mut replay: Replay,
    file: &Staged,
    (gpu, draw): (&Gpu, Draw),
    progress: &Progress,
) -> Result<()> {
    // A name that was typed with another format's ending means that format.
    let format = Format::of(file.path()).unwrap_or(order.format);
    let (start, ticks) = (replay.tick(), replay.ticks.clone());
    let length = (ticks.end() - start).max(1) as f32;
    let tick_length = replay.present()?.scene().tick_length;
    let clip = Clip::played(ticks, tick_length, order.speed, None, format);
    let mut lens = Lens::new(gpu, draw, order.optics()?)?;

    let mut take = Take::new(replay, order.treatment);
    let report = |replay: &mut Replay| progress.reach((replay.tick() - start) as f32 / length);
    let draw = |moment| take.picture(moment, &mut lens, report);
    record((file, format), order.size, clip, draw)
}
