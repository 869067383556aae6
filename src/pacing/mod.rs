//! When to tick and when to draw, and how well that went.
//!
//! `schedule` holds the policies. Those that wait for the display also use `vsync`, which follows
//! the display's `grid` of refreshes, and lets `aim` choose the moment that each frame shows. The
//! window runs them on the real clock and `model` on virtual ones.
//!
//! In the window, `ledger` joins each frame to the news of when it was shown. Either way the result
//! is a `Run` of frames, which `stats` turns into figures and `comparison` into a table and a
//! verdict. `meter` and `watch` keep the live figures, and `trial` leads a window through the modes.

mod aim;
mod budget;
pub mod clock;
mod comparison;
mod display;
mod grid;
mod ledger;
mod live;
mod log;
mod meter;
mod mode;
mod model;
mod record;
#[cfg(any(test, target_family = "wasm"))]
mod refreshes;
mod schedule;
mod stats;
mod trial;
mod verdict;
mod vsync;
mod watch;
mod work;

pub use comparison::{Comparison, Source};
pub use display::VariableRefresh;
#[cfg(target_os = "linux")]
pub use ledger::Sighting;
pub use ledger::{Answer, Entry, Ledger};
pub use live::{Activity, Comparing, Fault, LoopReport, OnDisplay, Span};
pub use log::{FrameLog, Row};
pub use meter::{GRAPHED_INTERVALS, Meter, SimTotals, Spans};
pub use mode::{Mode, PresentMode};
pub use model::{DisplayModel, MOST_QUEUED};
pub use record::{FrameRecord, Run, Sight};
#[cfg(target_family = "wasm")]
pub use refreshes::Refreshes;
pub use schedule::{FrameSchedule, NextFrame, Stamp, TickSchedule};
pub use stats::{Figures, Sample, Spread};
pub use trial::{Agenda, Trial};
pub use vsync::Vsync;
pub use watch::Watch;
pub use work::Work;

/// The most work that may be added to a frame, in milliseconds.
pub const MAX_WORK_MS: f64 = 1000.0;
