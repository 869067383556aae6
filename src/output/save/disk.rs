//! Staging a file on a disk.
//!
//! A [`Staged`] file is written under a temporary name beside its destination, and renamed once it
//! is on the disk. Dropping one removes it, so a failure leaves the old file and nothing else.

use std::fs::{self, Metadata};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::{Place, cannot_write};

/// Linux gives up on a chain of symbolic links at this length too.
const MOST_LINKS: usize = 40;

/// The temporary files that exist now, for an exit that runs no destructors.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes the temporary files of every save that is under way. Call it only as the process ends.
pub fn remove_unfinished() {
    // The exit may have come from an allocation that failed while the list was locked.
    if let Ok(paths) = UNFINISHED.try_lock() {
        paths.iter().for_each(|path| _ = fs::remove_file(path));
    }
}

/// A file that is being written, and has yet to take its name.
pub struct Staged {
    file: NamedTempFile,
    _listing: Listing,
    /// As the user gave it.
    path: PathBuf,
    /// Where that leads, past any symbolic links.
    destination: PathBuf,
    replaced: Option<Metadata>,
    /// The name that was wanted, if nothing may be replaced.
    near: Option<PathBuf>,
}

impl Staged {
    pub fn new(path: &Path) -> Result<Self> {
        Self::create(path).with_context(|| cannot_write(path))
    }

    pub fn at(place: &Place) -> Result<Self> {
        match place {
            Place::At(path) => Self::new(path),
            Place::Near(path) => Ok(Self {
                near: Some(path.clone()),
                ..Self::new(&free_name(path))?
            }),
        }
    }

    pub fn fill(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill = || -> Result<()> {
            let mut file = BufWriter::new(self.file.as_file());
            write(&mut file)?;
            file.flush()?;
            Ok(self.file.as_file().sync_all()?)
        };
        fill().with_context(|| cannot_write(&self.path))
    }

    /// Like [`Self::fill`], for a writer that needs a path.
    pub fn fill_via_path(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        write(self.file.path()).with_context(|| cannot_write(&self.path))
    }

    fn create(path: &Path) -> Result<Self> {
        let replaced = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if let Some(old) = &replaced {
            ensure!(!old.is_dir(), "it is a directory");
            ensure!(old.is_file(), "it is a pipe or a device, not a file");
        }
        let destination = follow_links(path)?;
        let mut builder = tempfile::Builder::new();
        // The umask narrows these, as for any new file. One that replaces another stays private
        // until it takes over that one's permissions.
        #[cfg(unix)]
        if replaced.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let file = builder
            .prefix(".ballpit-")
            .tempfile_in(destination.parent().unwrap_or(Path::new(".")))?;
        Ok(Self {
            _listing: Listing::new(file.path()),
            file,
            path: path.to_owned(),
            destination,
            replaced,
            near: None,
        })
    }

    /// Where it is going.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives the file its name, and returns that.
    pub fn deliver(self) -> Result<PathBuf> {
        let rename = || -> io::Result<PathBuf> {
            let file = self.file.as_file();
            if let Some(old) = &self.replaced {
                inherit_access(file, old);
            }
            file.sync_all()?;
            let Some(wanted) = &self.near else {
                self.file.persist(&self.destination)?;
                return Ok(self.path.clone());
            };
            // The name that was free at the start may have been taken since.
            let path = free_name(wanted);
            self.file.persist_noclobber(&path)?;
            Ok(path)
        };
        rename().with_context(|| cannot_write(&self.path))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_file().flush()
    }
}

/// `a.gif` if nothing has that name, or else `a (2).gif`, `a (3).gif` and so on.
fn free_name(wanted: &Path) -> PathBuf {
    let (mut path, mut number) = (wanted.to_owned(), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        let mut name = wanted.file_stem().unwrap_or_default().to_owned();
        name.push(format!(" ({number})"));
        path.set_file_name(name);
        path.add_extension(wanted.extension().unwrap_or_default());
    }
    path
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        let target = path.read_link()?;
        path.pop();
        path.push(target);
    }
    bail!("it leads through too many symbolic links")
}

/// Only root may give a file away, and FAT has no permissions. Neither is worth losing a save for.
fn inherit_access(file: &fs::File, old: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(file, None, Some(old.gid())).ok();
        fchown(file, Some(old.uid()), None).ok();
    }
    file.set_permissions(old.permissions()).ok();
}

/// An entry in [`UNFINISHED`].
struct Listing(PathBuf);

impl Listing {
    fn new(path: &Path) -> Self {
        unfinished().push(path.to_owned());
        Self(path.to_owned())
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::super::save;
    use super::*;

    fn save_new(path: &Path) -> Result<()> {
        save(path, |file| Ok(file.write_all(b"new")?))
    }

    #[test]
    fn a_chain_of_links_is_written_through_whether_or_not_its_end_exists() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("far")).unwrap();
        symlink("far/second", at("first")).unwrap();
        symlink("end", at("far/second")).unwrap();
        for _ in 0..2 {
            save_new(&at("first")).unwrap();
            assert!(at("first").is_symlink() && at("far/second").is_symlink());
            assert_eq!(fs::read(at("far/end")).unwrap(), b"new");
            fs::write(at("far/end"), "old").unwrap();
        }
    }

    #[test]
    fn a_replaced_file_keeps_its_permissions() {
        for mode in [0o600, 0o664, 0o444, 0o755] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("file");
            fs::write(&path, "old").unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            save_new(&path).unwrap();
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
            assert_eq!(fs::read(&path).unwrap(), b"new");
        }
    }

    #[test]
    fn a_file_that_goes_near_a_name_replaces_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        symlink("nowhere", at("a.1.gif")).unwrap();
        let staged = Staged::at(&Place::Near(at("a.1.gif"))).unwrap();
        fs::write(at("a.1 (2).gif"), "came meanwhile").unwrap();
        assert_eq!(staged.deliver().unwrap(), at("a.1 (3).gif"));
        assert_eq!(fs::read(at("a.1 (2).gif")).unwrap(), b"came meanwhile");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    fn what_is_not_a_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let [socket, circle] = ["socket", "circle"].map(|name| folder.path().join(name));
        let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
        symlink("circle", &circle).unwrap();
        for (path, cause) in [(&socket, "not a file"), (&circle, "symbolic links")] {
            let message = format!("{:#}", save_new(path).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
        assert!(!socket.is_file() && circle.is_symlink());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }
}
