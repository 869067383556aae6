//! The files that Ballpit writes: recordings and reports, each saved whole or not at all.

pub mod record;
pub mod report;
pub mod save;
