//! Turning a simulation into pictures, for `ballpit render` and for the window's exports.
//!
//! A [`Take`] runs a [`Reel`] on to each moment that a recording asks for, and draws it through a
//! `lens`, with `arrows` if they are wanted. A moment between two ticks is interpolated, as in the
//! window, so slow motion is smooth and the physics is that of true speed.

mod arrows;
mod lens;

use anyhow::Result;
use image::RgbaImage;
use serde::{Deserialize, Serialize};

pub use lens::{LEAST_VIEW, Lens, Optics, Rect, check_memory, size_of_view, visible};

use crate::frame::Frame;
use crate::output::record::Moment;
use crate::render::Shot;
use crate::simulation::Simulation;
use crate::units::System;

/// What is filmed: a simulation, and whatever is done to it as it goes on.
pub trait Reel {
    /// The present, once it is known which balls have come and gone.
    fn present(&mut self) -> Result<&Simulation>;
    fn tick(&self) -> u64;
    fn advance(&mut self) -> Result<()>;
}

impl Reel for Simulation {
    fn present(&mut self) -> Result<&Simulation> {
        self.finish()?;
        self.settle()?;
        Ok(self)
    }

    fn tick(&self) -> u64 {
        Simulation::tick(self)
    }

    fn advance(&mut self) -> Result<()> {
        self.step()
    }
}

/// What a picture shows besides the scene itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Treatment {
    /// Draws velocity arrows, while at most this many balls are in view.
    pub most_arrows: Option<usize>,
    /// The id of a ball to keep in the middle of the view.
    pub followed: Option<usize>,
    /// For the gauges' labels.
    pub system: System,
}

/// A reel that is being filmed.
pub struct Take<R> {
    pub reel: R,
    treatment: Treatment,
    pub frame: Frame,
    /// Some picture had too many balls in view for arrows.
    pub was_crowded: bool,
}

impl<R: Reel> Take<R> {
    pub fn new(reel: R, treatment: Treatment) -> Self {
        Self {
            reel,
            treatment,
            frame: Frame::default(),
            was_crowded: false,
        }
    }

    /// Runs on to `moment`, and draws it. `report` is called after each tick and before drawing,
    /// and its error ends the take.
    pub fn picture(
        &mut self,
        moment: Moment,
        lens: &mut Lens,
        mut report: impl FnMut(&mut R) -> Result<()>,
    ) -> Result<RgbaImage> {
        while self.reel.tick() < moment.tick {
            self.reel.advance()?;
            report(&mut self.reel)?;
        }
        self.reel.present()?;
        report(&mut self.reel)?;
        let shot = self.compose(moment, &mut lens.optics)?;
        lens.screen.draw(&self.frame, &shot)?;
        Ok(lens.optics.mount(lens.screen.picture()?))
    }

    /// Writes the frame for a `moment` that the reel has reached, and says how to draw it.
    pub fn compose(&mut self, moment: Moment, optics: &mut Optics) -> Result<Shot> {
        let (simulation, frame) = (self.reel.present()?, &mut self.frame);
        simulation.publish_without_gauges(frame)?;
        let readings = simulation.read_gauges()?;
        simulation.publish_gauges(&readings, self.treatment.system, &mut frame.gauges);
        // A moment just before the tick in hand is reached by going back along it.
        let fraction = moment.fraction - (simulation.tick() - moment.tick) as f32;

        if let Some(slot) = (self.treatment.followed).and_then(|id| simulation.slot_of(id))
            && let Some(body) = simulation.solver().find(slot)?
        {
            optics.look_at(arrows::centre(frame, slot, &body, fraction));
        }
        if let Some(most) = self.treatment.most_arrows {
            let sight = optics.sight(frame.world);
            self.was_crowded |= !arrows::add(frame, simulation, fraction, sight, most)?;
        }
        Ok(optics.shot(frame, fraction))
    }
}
