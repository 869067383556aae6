//! The site's address on the desktop, from one window to the next.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::output::save::save;
use crate::scene::Site;
use crate::system::folders;

/// The default knows nothing and keeps nothing.
#[derive(Default)]
pub struct Memory {
    /// From the environment. It wins over the file.
    given: Option<String>,
    file: Option<PathBuf>,
}

impl Memory {
    pub fn of_user() -> Self {
        Self {
            given: std::env::var(Site::VARIABLE).ok(),
            file: folders::for_drafts().map(|drafts| drafts.with_file_name("site")),
        }
    }

    /// A bad address is none, so the user is asked for one.
    pub fn recall(&self) -> Option<Site> {
        let kept = || fs::read_to_string(self.file.as_ref()?).ok();
        let given = self.given.clone().filter(|it| !it.is_empty());
        Site::parse(&given.or_else(kept)?).ok()
    }

    pub fn keep(&self, site: &Site) -> Result<()> {
        let Some(file) = &self.file else {
            return Ok(());
        };
        file.parent().map(fs::create_dir_all).transpose()?;
        save(file, |out| Ok(writeln!(out, "{}", site.address())?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_kept_and_the_environment_wins() {
        let folder = tempfile::tempdir().unwrap();
        let memory = |given: Option<&str>| Memory {
            given: given.map(str::to_owned),
            file: Some(folder.path().join("ballpit").join("site")),
        };
        let [kept, given] = ["https://a.example/", "https://b.example/"];
        assert_eq!(memory(None).recall(), None);
        memory(None).keep(&Site::parse(kept).unwrap()).unwrap();
        assert_eq!(memory(None).recall().unwrap().address(), kept);
        assert_eq!(memory(Some(given)).recall().unwrap().address(), given);
    }
}
