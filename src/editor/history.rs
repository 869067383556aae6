//! What can be undone and redone. A step holds only the parts that it changed.

use std::collections::BTreeMap;

use crate::simulation::{Change, Target};

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Goes on from "Undo".
    pub name: String,
    pub changes: Vec<Change>,
    /// It starts the scene again, whichever way it is taken.
    pub restarts: bool,
}

#[derive(Default)]
pub struct Steps {
    /// Oldest first.
    pub done: Vec<Step>,
    /// The next to redo is last.
    pub undone: Vec<Step>,
    /// The last step takes in further ones of its name, as while a slider moves.
    is_open: bool,
}

impl Step {
    pub fn new(name: impl Into<String>, changes: Vec<Change>) -> Self {
        Self {
            name: name.into(),
            changes,
            restarts: false,
        }
    }

    pub fn reversed(&self) -> Self {
        let changes = self.changes.iter().rev().cloned().map(Change::reversed);
        Self {
            changes: changes.collect(),
            ..Self::new(&*self.name, Vec::new())
        }
        .restarting(self.restarts)
    }

    pub fn restarting(self, restarts: bool) -> Self {
        Self { restarts, ..self }
    }

    /// Appends changes. Several in a row to one part become one, so that a drag takes no more memory
    /// than its two ends.
    fn extend(&mut self, changes: Vec<Change>) {
        let settled = self.changes.iter().rposition(|it| !it.is_in_place());
        let open = settled.map_or(0, |last| last + 1)..self.changes.len();
        let mut places = BTreeMap::from_iter(open.map(|at| (self.changes[at].target, at)));
        for change in changes {
            match places.get(&change.target) {
                Some(&at) if change.is_in_place() => {
                    let (first, [_, after]) = (&mut self.changes[at], change.parts);
                    first.parts[1] = after;
                    first.moment = match (first.moment, change.moment) {
                        (Some([before, _]), Some([_, after])) => Some([before, after]),
                        (first, last) => first.and(last),
                    };
                }
                _ => {
                    if !change.is_in_place() {
                        places.clear();
                    }
                    self.changes.push(change);
                }
            }
        }
    }
}

impl Steps {
    pub fn record(&mut self, step: Step) {
        self.undone.clear();
        match self.done.last_mut() {
            Some(last) if self.is_open && last.name == step.name => last.extend(step.changes),
            _ => {
                self.close();
                self.done.push(step);
            }
        }
        self.is_open = true;
    }

    /// Ends the last step, and drops it if it came back to where it began.
    pub fn close(&mut self) {
        if std::mem::take(&mut self.is_open) {
            (self.done).pop_if(|last| last.changes.iter().all(Change::is_idle));
        }
    }

    /// Moves the last step that was done to those that are undone, or the other way.
    pub fn pass(&mut self, is_undo: bool) {
        match is_undo {
            true => self.undone.extend(self.done.pop()),
            false => self.done.extend(self.undone.pop()),
        }
    }

    pub fn open(&self) -> Option<&Step> {
        self.done.last().filter(|_| self.is_open)
    }

    /// Takes back the step that is not yet closed, if there is one.
    pub fn take_open(&mut self) -> Option<Step> {
        std::mem::take(&mut self.is_open).then(|| self.done.pop())?
    }

    /// Forgets what was done to the balls of a moment that is gone, and keeps what was built.
    pub fn forget_the_moment(&mut self) {
        let is_kept = |change: &mut Change| {
            change.moment = None;
            matches!(change.target, Target::Part(_)) && !change.is_idle()
        };
        for steps in [&mut self.done, &mut self.undone] {
            let count = steps.len();
            steps.retain_mut(|step| {
                step.changes.retain_mut(is_kept);
                !step.changes.is_empty()
            });
            self.is_open &= steps.len() == count;
        }
    }
}
