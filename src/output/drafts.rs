//! The folder in which unsaved work is kept.
//!
//! A draft is an ordinary scene file, named `SCENE.MICROSECONDS.toml`. Those in the folder itself
//! are offered at the next start. Those that the user has put behind them lie in `older`, so that
//! any number of resets cannot push out work that was never offered back.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::system::terminal::shown;
use crate::system::{files, host};

/// In each of the two folders.
pub const MOST_DRAFTS: usize = 10;
/// With four bytes to a character, the file's name stays under the usual limit of 255.
const MOST_NAME_CHARS: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub path: PathBuf,
    /// The name of the scene that it grew from.
    pub scene: String,
    pub written: SystemTime,
    pub is_set_aside: bool,
}

pub struct Drafts {
    folder: PathBuf,
    older: PathBuf,
    /// The number in the last name made, which the next must exceed.
    last_stamp: u128,
}

impl Drafts {
    /// Nothing is made until there is a draft to write.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            older: folder.join("older"),
            folder,
            last_stamp: 0,
        }
    }

    /// Newest first.
    pub fn list(&self) -> Vec<Draft> {
        let entries = [&self.folder, &self.older].into_iter();
        let entries = entries.flat_map(|folder| files::list(folder));
        let mut drafts = Vec::from_iter(entries.filter_map(|entry| self.read(entry)));
        drafts.sort_by_key(|&(stamp, ref draft)| Reverse((draft.written, stamp)));
        drafts.into_iter().map(|(_, draft)| draft).collect()
    }

    /// `None` for a file that Ballpit did not put there.
    fn read(&self, (path, written): (PathBuf, SystemTime)) -> Option<(u128, Draft)> {
        let name = path.file_name()?.to_str()?.strip_suffix(".toml")?;
        let (scene, stamp) = name.rsplit_once('.')?;
        let stamp = stamp.parse().ok()?;
        let draft = Draft {
            scene: scene.to_owned(),
            written,
            is_set_aside: path.starts_with(&self.older),
            path,
        };
        Some((stamp, draft))
    }

    /// A path for a draft that will be offered.
    pub fn new_path(&mut self, scene: &str) -> Result<PathBuf> {
        make(&self.folder)?;
        let now = (host::date_now().duration_since(SystemTime::UNIX_EPOCH)).unwrap_or_default();
        self.last_stamp = now.as_micros().max(self.last_stamp + 1);
        let scene = String::from_iter(scene.chars().take(MOST_NAME_CHARS));
        Ok((self.folder).join(format!("{scene}.{}.toml", self.last_stamp)))
    }

    /// Keeps a draft without offering it again, and returns its new path.
    pub fn set_aside(&self, path: &Path) -> Result<PathBuf> {
        make(&self.older)?;
        let moved = self.older.join(path.file_name().unwrap_or_default());
        files::rename(path, &moved)?;
        Ok(moved)
    }

    /// Removes the oldest drafts of each folder, but never the one at `spared`.
    pub fn prune(&self, spared: Option<&Path>) {
        let drafts = self.list();
        for is_set_aside in [false, true] {
            let alike = drafts.iter().filter(|it| it.is_set_aside == is_set_aside);
            for draft in alike
                .skip(MOST_DRAFTS)
                .filter(|it| spared != Some(&it.path))
            {
                files::remove_file(&draft.path).ok();
            }
        }
    }
}

fn make(folder: &Path) -> Result<()> {
    files::create_dir_all(folder).with_context(|| format!("cannot make {}", shown(folder)))
}
