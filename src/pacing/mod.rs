//! When to tick and when to draw, and how well that went.
//!
//! `schedule` holds the policies. The window runs them on the real clock and `model` on virtual
//! ones. Either way the result is a `Run` of frames, which `stats` turns into figures and
//! `comparison` into a table and a verdict. `meter` keeps the live figures, and `trial` leads a
//! window through the modes.

pub mod clock;
mod comparison;
mod display;
mod live;
mod log;
mod meter;
mod mode;
mod model;
mod record;
mod schedule;
mod stats;
mod trial;
mod verdict;

pub use comparison::{Comparison, Source};
pub use live::{Activity, Comparing, LoopReport, Span};
pub use log::{FrameLog, Row};
pub use meter::{GRAPHED_INTERVALS, Meter, SimTotals, Spans};
pub use mode::{Mode, PresentMode};
pub use model::DisplayModel;
pub use record::{FrameRecord, Run};
pub use schedule::{FrameSchedule, NextFrame, Stamp, TickSchedule};
pub use stats::{Figures, Sample, Spread};
pub use trial::{Agenda, Trial};

/// The most work that may be added to a frame, in milliseconds.
pub const MAX_WORK_MS: f64 = 1000.0;
