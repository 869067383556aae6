//! The files of a tab, which has no disk.
//!
//! They are those that the user has handed over, and the drafts. Each change is also left as an
//! [`Outgoing`], for the platform to download or to put in the browser's storage.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::{folders, host};
use crate::system::terminal::printable;

#[derive(Clone)]
pub struct File {
    pub bytes: Rc<[u8]>,
    pub written: SystemTime,
}

pub enum Outgoing {
    Download { name: String, bytes: Vec<u8> },
    Store(PathBuf, File),
    Erase(PathBuf, SystemTime),
}

thread_local! {
    static FILES: RefCell<BTreeMap<PathBuf, File>> = RefCell::default();
    static OUTGOING: RefCell<Vec<Outgoing>> = RefCell::default();
}

/// Takes in a file from outside.
pub fn receive(path: PathBuf, file: File) {
    FILES.with_borrow_mut(|files| files.insert(path, file));
}

/// Lets go of all but the drafts.
pub fn forget_received() {
    FILES.with_borrow_mut(|files| files.retain(|path, _| path.starts_with(folders::DRAFTS)));
}

pub fn take_outgoing() -> Vec<Outgoing> {
    OUTGOING.take()
}

fn send(outgoing: Outgoing) {
    OUTGOING.with_borrow_mut(|all| all.push(outgoing));
}

pub fn write(path: &Path, bytes: Vec<u8>) {
    if path.starts_with(folders::DRAFTS) {
        let (bytes, written) = (bytes.into(), host::date_now());
        store(path, File { bytes, written });
    } else {
        let name = download_name(path);
        send(Outgoing::Download { name, bytes });
    }
}

fn store(path: &Path, file: File) {
    receive(path.into(), file.clone());
    send(Outgoing::Store(path.into(), file));
}

/// A download has no folder, so that becomes part of its name.
fn download_name(path: &Path) -> String {
    path.to_string_lossy().replace('/', "-")
}

fn find(path: &Path) -> io::Result<File> {
    FILES.with_borrow(|files| files.get(path).cloned().ok_or(ErrorKind::NotFound.into()))
}

pub fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let File { bytes, .. } = find(path)?;
    let length = bytes.len() as u64;
    Ok((Cursor::new(bytes), length))
}
pub use open as open_regular;

pub fn exists(path: &Path) -> bool {
    find(path).is_ok()
}

pub fn list(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    FILES.with_borrow(|files| {
        let inside = files.iter().filter(|it| it.0.parent() == Some(folder));
        Vec::from_iter(inside.map(|(path, file)| (path.clone(), file.written)))
    })
}

pub fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    let removed = FILES.with_borrow_mut(|files| files.remove_entry(path.as_ref()));
    let (path, file) = removed.ok_or(ErrorKind::NotFound)?;
    send(Outgoing::Erase(path, file.written));
    Ok(())
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    store(to, find(from)?);
    remove_file(from)
}

pub fn whereabouts(path: &Path) -> String {
    format!("{} to your downloads", printable(&download_name(path)))
}
