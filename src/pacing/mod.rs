//! When to tick and when to draw, and how well that went.

mod live;
mod mode;

#[allow(unused_imports)]
pub use live::{Activity, LoopReport, Span};
pub use mode::{Mode, PresentMode};
