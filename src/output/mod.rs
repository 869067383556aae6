//! The files that Ballpit writes: recordings, reports and drafts, each saved whole or not at all.

pub mod drafts;
pub mod record;
pub mod report;
pub mod save;
pub mod table;
