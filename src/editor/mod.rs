//! The editor's rules, with no window and no state of the balls: what a stroke of each tool makes,
//! where a part can be grabbed and what dragging it does, and the history for undo.
//!
//! `session::building` applies them to a simulation, and `ui::editor` draws them.

mod handles;
mod history;
mod shapes;
mod tools;

use glam::DVec2;
use serde::{Deserialize, Serialize};

pub use handles::{Handle, handles, pulled};
pub use history::{Step, Steps};
pub use shapes::{Setting, anchor, bounds, distance, shifted};
pub use tools::{Tool, sketch};

/// How exactly the pointer works, in world pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Precision {
    /// How far from a thing a press still catches it.
    pub slack: f64,
    /// Points land on its multiples: the grid's, or else a round length of about a screen pixel.
    pub step: f64,
}

impl Precision {
    pub fn snap(self, point: DVec2) -> DVec2 {
        tidy((point / self.step).round() * self.step)
    }

    /// With no snapping.
    pub fn exact(self) -> Self {
        Self { step: 1e-6, ..self }
    }

    /// A length that is never zero. A coarse grid does not apply, since radii are often far below it.
    fn length(self, length: f64) -> f64 {
        let step = self.step.min(round_below(self.slack / 2.0));
        tidy(DVec2::splat((length / step).round().max(1.0) * step)).x
    }
}

/// The greatest power of ten that is at most `length`.
pub fn round_below(length: f64) -> f64 {
    10_f64.powf(length.log10().floor())
}

/// To six decimals, which keeps the noise of arithmetic out of a saved file.
fn tidy(point: DVec2) -> DVec2 {
    (point * 1e6).round() / 1e6 + 0.0
}
