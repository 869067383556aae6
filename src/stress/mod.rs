//! Finding the most balls that hold a rate.
//!
//! [`Search`] decides which count to try and judges it from the frames that it is shown. It has no
//! clock and runs nothing, so the window and the headless runner both drive it.

mod outcome;
mod search;
mod trial;

pub use outcome::Outcome;
pub use search::Search;
pub use trial::{Observation, Step};
