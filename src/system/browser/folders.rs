//! The two folders among the tab's `files`.

use std::path::{Path, PathBuf};

pub const DRAFTS: &str = "unsaved";

/// What is written here is downloaded.
pub fn for_scenes() -> &'static Path {
    Path::new("")
}

/// What is written here is kept in the browser's storage.
pub fn for_drafts() -> Option<PathBuf> {
    Some(DRAFTS.into())
}
