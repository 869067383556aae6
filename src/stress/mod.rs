//! Finding the most balls that hold a rate.
//!
//! A `trial` runs one count and judges it by the `rule`, and [`Search`] decides which count is next.
//! `limit` estimates from the verdicts where holding turns to failing, and `unrest` from the costs
//! how far that can be trusted. None of them has a clock or runs anything, so the window, the
//! `headless` runner and the tests' simulated machines all drive the same search. `outcome` gives
//! the answer and `report` its files. `bench` is the result of timing one count of the `workload`.

mod bench;
mod conditions;
mod counts;
mod headless;
mod limit;
mod outcome;
mod report;
mod rule;
mod search;
#[cfg(test)]
pub mod testing;
mod trial;
mod unrest;
mod workload;

pub use bench::Bench;
pub use conditions::Conditions;
pub use counts::grouped;
pub use headless::Headless;
pub use outcome::Outcome;
pub use report::Report;
pub use rule::{Loop, Rule, ticks_to_follow};
pub use search::{Search, Standing};
pub use trial::{Observation, Step};
pub use unrest::{cost_slope, scatter};
pub use workload::{Costs, Workload};
