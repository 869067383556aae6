//! The files on the disk.

use std::fs::{self, File};
pub use std::fs::{create_dir_all, remove_file, rename};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::system::terminal::shown;

/// What to read, and its length if that is known. A pipe is waited for.
pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// Like [`open`], but refuses a pipe or a device.
pub fn open_regular(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let mut options = File::options();
    // Merely opening a named pipe waits for a writer, and a look beforehand could be overtaken.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, nix::libc::O_NONBLOCK);
    let file = options.read(true).open(path)?;
    let metadata = file.metadata()?;
    match metadata.is_file() {
        true => Ok((file, metadata.len())),
        false => Err(io::Error::other("it is not a regular file")),
    }
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

/// What is in `folder`, and when each was written.
pub fn list(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten();
    let dated = |path: PathBuf| Some((path.metadata().ok()?.modified().ok()?, path));
    let dated = paths.filter_map(|entry| dated(entry.path()));
    dated.map(|(written, path)| (path, written)).collect()
}

/// Where the user finds a file that was saved at `path`.
pub fn whereabouts(path: &Path) -> String {
    shown(std::path::absolute(path).as_deref().unwrap_or(path))
}
