//! The worker's half of an export: it replays the run, a tick a turn, and posts the frames.

use std::iter::Peekable;

use anyhow::{Context, Result};

use super::post::{self, Borrowed, Picture};
use crate::app::sim_loop::Turn;
use crate::film::{Optics, Reel, Take};
use crate::output::record::{Clip, Format, Moment};
use crate::session::{Replay, Session};
use crate::ui::Order;

pub struct Shoot {
    number: u32,
    take: Take<Replay>,
    optics: Optics,
    clip: Clip,
    moments: Peekable<Box<dyn Iterator<Item = Moment>>>,
    first_tick: u64,
    is_wanted: bool,
    sent_looks: u64,
}

impl Shoot {
    /// If it cannot begin, the page is told why.
    pub fn begin(number: u32, order: &Order, session: &mut Session) -> Option<Self> {
        let shoot = Self::new(number, order, session).context("cannot export");
        shoot.inspect_err(|error| fail(number, error)).ok()
    }

    fn new(number: u32, order: &Order, session: &mut Session) -> Result<Self> {
        let mut replay = session.replay(order.ticks.clone())?;
        let tick_length = replay.present()?.scene().tick_length;
        let clip = Clip::played(
            replay.ticks.clone(),
            tick_length,
            order.speed,
            None,
            order.format,
        );
        let moments: Box<dyn Iterator<Item = Moment>> = match order.format {
            Format::Png => Box::new([clip.end()].into_iter()),
            Format::Gif | Format::Mp4 => Box::new(clip.moments()),
        };
        Ok(Self {
            number,
            first_tick: replay.tick(),
            take: Take::new(replay, order.treatment),
            optics: order.optics()?,
            clip,
            moments: moments.peekable(),
            is_wanted: true,
            sent_looks: 0,
        })
    }

    pub fn want_picture(&mut self) {
        self.is_wanted = true;
    }

    pub fn is_busy(&self) -> bool {
        self.is_wanted
    }

    pub fn take_a_turn(&mut self) -> Turn {
        let turn = self.advance().inspect_err(|error| fail(self.number, error));
        turn.unwrap_or(Turn::Last)
    }

    fn advance(&mut self) -> Result<Turn> {
        if !self.is_wanted {
            return Ok(Turn::Quiet);
        }
        let reached = self.take.reel.tick();
        let Some(moment) = self.moments.next_if(|moment| moment.tick <= reached) else {
            return self.take.reel.advance().map(|()| Turn::Quiet);
        };
        let is_last = self.moments.peek().is_none();
        let length = self.clip.end().tick + 1 - self.first_tick;
        let picture = Picture {
            shot: self.take.compose(moment, &mut self.optics)?,
            frame: &self.take.frame,
            fps: self.clip.fps,
            share: (reached + u64::from(is_last) - self.first_tick) as f32 / length as f32,
        };
        let arrays = post::arrays(picture.frame, &mut self.sent_looks);
        post::send(&Borrowed::Picture(self.number, Ok(picture)), &arrays);
        self.is_wanted = false;
        Ok(if is_last { Turn::Last } else { Turn::News })
    }
}

fn fail(number: u32, error: &anyhow::Error) {
    post::send(&Borrowed::Picture(number, Err(format!("{error:#}"))), &[]);
}
