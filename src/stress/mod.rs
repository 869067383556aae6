//! Finding the most balls that hold a rate.
//!
//! [`Search`] decides which count to try and judges it from the frames that it is shown. It has no
//! clock and runs nothing, so the window and the headless runner both drive it.

mod headless;
mod memory;
mod outcome;
mod report;
mod search;
mod trial;
mod workload;

pub use headless::Headless;
pub use memory::affordable_balls;
pub use outcome::Outcome;
pub use report::Report;
pub use search::Search;
pub use trial::{Observation, Step};
pub use workload::{Costs, Workload};
