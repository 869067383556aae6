//! What the user has changed and not saved, and telling the keeper of it.

use std::sync::mpsc::Sender;

use anyhow::Result;

use super::Session;
use super::keeper::Work;
use super::timeline::Edit;
use crate::scene::Part;
use crate::simulation::Change;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// Balls were added, removed or moved by hand.
    pub balls: bool,
    /// The laws or the rules were changed.
    pub laws: bool,
    /// The editor has changed the scene in some other way.
    pub parts: bool,
}

#[derive(Default)]
pub struct Unsaved {
    keeper: Option<Sender<Work>>,
    pub changes: Changes,
    /// The scene came from a draft, so even its tick 0 is in no file of the user's.
    pub is_restored: bool,
    /// There are changes that the keeper has not been sent.
    is_behind: bool,
}

impl Unsaved {
    pub fn any(&self) -> bool {
        self.changes != Changes::default()
    }

    pub fn note(&mut self, edit: &Edit) {
        if let Edit::Build(revision) = edit {
            self.note_changes(revision.changes.iter());
        }
        self.changes.balls |= edit.is_play();
        self.is_behind |= edit.is_play();
    }

    pub fn note_changes<'a>(&mut self, changes: impl Iterator<Item = &'a Change>) {
        for change in changes.filter(|change| change.kind().is_some()) {
            let is_of_laws = matches!(&change.parts, [Some(Part::World(old)), Some(Part::World(new))]
                if (old.laws, old.rules) != (new.laws, new.rules));
            self.changes.laws |= is_of_laws;
            self.changes.parts |= !is_of_laws;
            self.is_behind = true;
        }
    }

    /// Tells the keeper what became of the work so far, and goes on with the changes `carried`.
    pub fn turn_over(&mut self, ending: Work, carried: Changes) {
        if self.any() {
            self.send(ending);
        }
        self.changes = carried;
        self.is_behind = self.any();
    }

    pub fn send(&self, work: Work) {
        // If the keeper has ended, the window learns why when it closes.
        if let Some(keeper) = &self.keeper {
            keeper.send(work).ok();
        }
    }
}

impl Session {
    /// From now on, unsaved work goes to the [`Keeper`](super::Keeper) at the other end.
    pub fn send_work_to(&mut self, keeper: Sender<Work>) {
        self.unsaved.keeper = Some(keeper);
    }

    /// Sends the work to the keeper, if any of it is unsaved. Call it before the session
    /// ends.
    pub fn keep_work(&mut self) -> Result<()> {
        if self.unsaved.any() && self.unsaved.keeper.is_some() {
            let simulation = self.timeline.settled()?;
            // The present moment would list the crowds that the user has poured ball by ball.
            let draft = match self.unsaved.changes.parts {
                true => simulation.draft_of(&self.building.built)?,
                false => simulation.draft()?,
            };
            self.unsaved.send(Work::Changed(Box::new(draft)));
        }
        self.unsaved.is_behind = false;
        Ok(())
    }

    /// Keeps what has been edited since the last call, in case the process is killed. Call it about
    /// twice a second.
    pub fn keep_edits(&mut self) -> Result<()> {
        match self.has_edits_to_keep() {
            true => self.keep_work(),
            false => Ok(()),
        }
    }

    pub fn has_edits_to_keep(&self) -> bool {
        self.unsaved.is_behind && self.hand.is_none()
    }

    /// Keeps a copy of the balls that were arranged by hand, before a command does away with them.
    pub(super) fn set_balls_aside(&mut self) -> Result<()> {
        if self.unsaved.changes.balls {
            self.keep_work()?;
            self.unsaved.turn_over(Work::SetAside, self.unsaved.changes);
        }
        Ok(())
    }
}
