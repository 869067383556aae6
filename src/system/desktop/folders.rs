//! Where files go when the user names no folder.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::system::launch;

/// The folder that a bare file name in the window stands in.
pub fn for_scenes() -> &'static Path {
    // Not before it is needed, since macOS asks the user before it lets a program into Documents.
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let (current, documents) = (std::env::current_dir().ok(), dirs::document_dir());
        // After a double click the current folder is `/`, or wherever the archive was unpacked.
        first_writable(match launch::is_double_click() {
            true => [documents, current, dirs::home_dir()],
            false => [current, documents, dirs::home_dir()],
        })
    });
    &FOLDER
}

/// Where unsaved work is kept. `None` if the user has no home.
pub fn for_drafts() -> Option<PathBuf> {
    let state = dirs::state_dir().or_else(dirs::data_local_dir)?;
    Some(state.join("ballpit").join("unsaved"))
}

/// Only an attempt can tell: permissions say nothing of a read-only disk or a sandbox.
fn first_writable(folders: [Option<PathBuf>; 3]) -> PathBuf {
    let mut folders = folders.into_iter().flatten();
    let writable = folders.find(|folder| tempfile::tempfile_in(folder).is_ok());
    writable.unwrap_or_else(std::env::temp_dir)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_cannot_be_written_is_passed_over() {
        let folder = tempfile::tempdir().unwrap();
        let [gone, there] = [folder.path().join("gone"), folder.path().to_owned()];
        assert_eq!(
            first_writable([None, Some(gone), Some(there.clone())]),
            there
        );
        assert_eq!(std::fs::read_dir(there).unwrap().count(), 0);
    }
}
