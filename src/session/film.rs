//! Handing a copy of the timeline to whoever records it.
//!
//! The copy is a fork and the edits since, so it goes on as the run did, on any thread, whatever is
//! done to the session meanwhile.

use std::ops::RangeInclusive;
use std::sync::mpsc::Sender;

use anyhow::{Result, ensure};

use super::timeline::Timeline;
use super::{MAX_TRAILS, Session};
use crate::film::Reel;
use crate::simulation::{Drawing, Needs, Simulation};

#[derive(Clone, Debug)]
pub struct FilmRequest {
    /// `None` asks for the present alone.
    pub ticks: Option<RangeInclusive<u64>>,
    pub reply: Sender<Result<Replay>>,
}

/// A stretch of the timeline, with the colours and trails that were on when it was asked for.
pub struct Replay {
    timeline: Timeline,
    /// The replay begins at a checkpoint, which may be before the first of these.
    pub ticks: RangeInclusive<u64>,
    color_by_speed: bool,
    has_trails: bool,
    selected: Option<usize>,
}

impl Session {
    pub(super) fn film(&mut self, request: FilmRequest) -> Result<()> {
        // No one listens if the user has cancelled meanwhile.
        request.reply.send(self.replay(request.ticks)).ok();
        Ok(())
    }

    /// `None` asks for the present alone.
    pub fn replay(&mut self, ticks: Option<RangeInclusive<u64>>) -> Result<Replay> {
        let simulation = self.timeline.simulation();
        let now = simulation.tick();
        Needs::of(simulation.scene(), &self.backend, Drawing::Offscreen)
            .check(simulation.count())?;
        if let Some(ticks) = &ticks {
            let held = self.timeline.range().unwrap_or(now..=now);
            ensure!(
                held.contains(ticks.start()) && held.contains(ticks.end()),
                "the timeline holds only ticks {} to {}",
                held.start(),
                held.end()
            );
        }
        let ticks = ticks.unwrap_or(now..=now);
        let mut replay = Replay {
            timeline: self.timeline.copy_from(*ticks.start())?,
            ticks,
            color_by_speed: (self.overlays.color_by_speed).unwrap_or(self.scene().color_by_speed),
            has_trails: self.overlays.trails,
            selected: self.selected,
        };
        replay.dress();
        Ok(replay)
    }
}

impl Replay {
    /// Needed after every tick, because an edit or a source may have brought new balls.
    fn dress(&mut self) {
        let slot = (self.selected).and_then(|id| self.timeline.simulation().slot_of(id));
        let trails = (0..MAX_TRAILS).chain(slot).filter(|_| self.has_trails);
        self.timeline.show(self.color_by_speed, trails);
    }
}

impl Reel for Replay {
    fn present(&mut self) -> Result<&Simulation> {
        self.timeline.settled()
    }

    fn tick(&self) -> u64 {
        self.timeline.simulation().tick()
    }

    fn advance(&mut self) -> Result<()> {
        self.timeline.advance(None)?;
        self.dress();
        Ok(())
    }
}
