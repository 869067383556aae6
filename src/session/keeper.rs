//! Keeping unsaved work in drafts, and choosing the one to offer back.
//!
//! Ballpit does not ask before it quits or opens another scene, because a signal, a logout or a lost
//! display could not wait for the answer. The work in hand has a draft, which is rewritten after each
//! edit and removed when the work is saved. Whatever is left is offered at the next start.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::output::drafts::{Draft, Drafts};
use crate::simulation::SceneCopy;
use crate::system::files;

/// What has happened to the work in hand.
pub enum Work {
    Changed(Box<SceneCopy>),
    Saved,
    /// Another scene took its place.
    Left,
    /// The user reset or cleared it. It can be had back, but the next start does not offer it.
    SetAside,
    /// This draft is now the work in hand.
    Restored(Draft),
    /// The user does not want what is on offer.
    Dismissed,
}

/// What the interface shows of the drafts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kept {
    /// Newest first, and without that of the work in hand.
    pub drafts: Vec<Draft>,
    pub offer: Option<Offer>,
    /// Why the work in hand is in no draft.
    pub failure: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub draft: Draft,
    /// It was left by an earlier window, and not a moment ago in this one.
    pub is_from_before: bool,
}

pub struct Keeper {
    drafts: Option<Drafts>,
    /// The draft of the work in hand.
    current: Option<PathBuf>,
    kept: Kept,
}

impl Keeper {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let mut keeper = Self {
            drafts: folder.map(Drafts::new),
            current: None,
            kept: Kept::default(),
        };
        keeper.survey();
        let newest = keeper.kept.drafts.iter().find(|draft| !draft.is_set_aside);
        keeper.kept.offer = newest.cloned().map(|draft| Offer {
            draft,
            is_from_before: true,
        });
        keeper
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }

    /// Deals with all that has happened, in order. Of several changes in a row only the last is
    /// written, so a slow disk cannot fall ever further behind.
    pub fn handle(&mut self, news: impl IntoIterator<Item = Work>) {
        let mut news = news.into_iter().peekable();
        while let Some(work) = news.next() {
            match work {
                Work::Changed(_) if matches!(news.peek(), Some(Work::Changed(_))) => continue,
                Work::Changed(copy) => {
                    self.kept.failure = self.write(*copy).err().map(|error| format!("{error:#}"));
                }
                Work::Saved => _ = self.let_go().map(files::remove_file),
                Work::Left => self.offer_current(false),
                Work::SetAside => self.offer_current(true),
                Work::Restored(draft) => self.current = self.adopt(&draft).ok(),
                Work::Dismissed => self.dismiss(),
            }
            self.survey();
        }
    }

    /// The draft of the work that was in hand at the end, if it was unsaved.
    pub fn finish(self) -> Result<Option<PathBuf>> {
        match self.kept.failure {
            Some(cause) => Err(anyhow::Error::msg(cause).context("unsaved work could not be kept")),
            None => Ok(self.current),
        }
    }

    fn new_path(&mut self, scene: &str) -> Result<PathBuf> {
        let drafts = self.drafts.as_mut().context("there is no home folder")?;
        drafts.new_path(scene)
    }

    fn write(&mut self, copy: SceneCopy) -> Result<()> {
        // Another window may have restored or dismissed the draft meanwhile.
        let path = match self.current.clone().filter(|path| files::exists(path)) {
            Some(path) => path,
            None => self.new_path(copy.name())?,
        };
        copy.save(&path)?;
        self.current = Some(path);
        Ok(())
    }

    /// The new name keeps two windows from ever writing one draft.
    fn adopt(&mut self, draft: &Draft) -> Result<PathBuf> {
        let path = self.new_path(&draft.scene)?;
        files::rename(&draft.path, &path)?;
        Ok(path)
    }

    fn let_go(&mut self) -> Option<PathBuf> {
        self.kept.failure = None;
        self.current.take()
    }

    fn offer_current(&mut self, sets_aside: bool) {
        let (Some(mut path), Some(drafts)) = (self.let_go(), &self.drafts) else {
            return;
        };
        if sets_aside {
            path = drafts.set_aside(&path).unwrap_or(path);
        }
        let draft = drafts.list().into_iter().find(|draft| draft.path == path);
        self.kept.offer = draft.map(|draft| Offer {
            draft,
            is_from_before: false,
        });
    }

    /// Dismissing what an earlier window left dismisses all of it, or each start would offer the
    /// next older draft.
    fn dismiss(&mut self) {
        let (Some(offer), Some(drafts)) = (self.kept.offer.take(), &self.drafts) else {
            return;
        };
        for draft in &self.kept.drafts {
            if !draft.is_set_aside && (offer.is_from_before || draft.path == offer.draft.path) {
                drafts.set_aside(&draft.path).ok();
            }
        }
    }

    fn survey(&mut self) {
        let Some(drafts) = &self.drafts else {
            return;
        };
        drafts.prune(self.current.as_deref());
        let mut listed = drafts.list();
        listed.retain(|draft| Some(&draft.path) != self.current.as_ref());
        let is_gone = |offer: &mut Offer| listed.iter().all(|it| it.path != offer.draft.path);
        self.kept.offer.take_if(is_gone);
        self.kept.drafts = listed;
    }
}
