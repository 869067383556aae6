//! The moment that a frame shows.
//!
//! A frame is begun at a time that jitters, and shown at one that does not. So from each frame to
//! the next, the moment shown moves on by exactly the refreshes between the two that they are meant
//! for. That leaves a fixed distance between the moment and the display, which is free to choose.
//! It is chosen so that the moment falls in the newest tick, and is then held. Only if the moment
//! strays from the ticks for good is it brought back: too slowly to see, or in one step if the
//! latency has changed by whole refreshes. That also keeps the speed true over any length of time.
//!
//! Times are in seconds.

use super::grid::Grid;
use super::schedule::REACH;

/// A mean lead within this is jitter, and is left alone.
const DEAD_BAND: f64 = 3e-3;
/// How far a frame's moment is moved towards the ticks, outside the dead band.
const SLEW: f64 = 5e-6;
/// A lead past this, half a tick at 60 Hz, is a strain.
const COMFORT: f64 = 8e-3;
/// The strain times its duration, in s², that is ended by a step: 0.1 s of a 30 Hz refresh too much.
const MOST_STRAIN: f64 = 2.5e-3;

#[derive(Clone, Copy, Debug)]
pub struct Aim {
    /// The refresh that the last frame was meant for, and the moment that it showed.
    target: f64,
    moment: f64,
    mean_lead: f64,
    /// The integral of the lead past `COMFORT`, since it was last within it, and for how long.
    strain: f64,
    strained_for: f64,
}

impl Aim {
    /// `newest` is the moment that the ticks have reached as the frame is begun.
    pub fn new(target: f64, newest: f64) -> Self {
        Self {
            target,
            moment: newest,
            mean_lead: 0.0,
            strain: 0.0,
            strained_for: 0.0,
        }
    }

    /// How far ahead of `newest` a frame that is meant for `target` must be drawn.
    pub fn lead(&mut self, grid: &Grid, target: f64, newest: f64) -> f64 {
        let step = grid.steps(self.target, target).max(0.0) * grid.period();
        self.target = self.target.max(target);
        self.moment += step;

        let lead = self.moment - newest;
        self.mean_lead += (lead - self.mean_lead) / 64.0;
        if self.mean_lead.abs() > DEAD_BAND {
            self.moment -= SLEW.copysign(self.mean_lead);
        }
        let excess = lead - lead.clamp(-COMFORT, COMFORT);
        if excess == 0.0 || excess * self.strain < 0.0 {
            (self.strain, self.strained_for) = (0.0, 0.0);
        }
        // A frame counts as one refresh, however long it took, so that one hitch cannot cause a step.
        self.strain += excess * grid.period();
        self.strained_for += if excess == 0.0 { 0.0 } else { grid.period() };
        if self.strain.abs() > MOST_STRAIN {
            self.moment -= self.strain / self.strained_for + COMFORT.copysign(self.strain);
            (self.strain, self.strained_for, self.mean_lead) = (0.0, 0.0, 0.0);
        }
        (self.moment - newest).clamp(-REACH, REACH)
    }
}
