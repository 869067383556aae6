//! What the editor's controls are told.

use std::sync::Arc;

use anyhow::Result;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::frame::Frame;
use crate::scene::{Part, Scene};
use crate::session::{Mark, Session};
use crate::simulation::Target;
use crate::wire;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Workshop {
    /// As it is at the tick on show.
    #[serde(with = "wire::shared::each")]
    pub scene: Option<Arc<Scene>>,
    /// Empty unless [`Overlays::editor`](crate::session::Overlays::editor) asks for it.
    pub selected: Vec<Chosen>,
    /// What the stroke in hand will make.
    pub ghosts: Vec<Part>,
    /// Opposite corners of the band that is being drawn to select with.
    pub band: Option<[DVec2; 2]>,
    /// The names of the next steps to undo and to redo.
    pub undo: Option<String>,
    pub redo: Option<String>,
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chosen {
    pub target: Target,
    /// A ball has its present body.
    pub part: Part,
    /// Of a ball that is in the world.
    pub mark: Option<Mark>,
    /// The place of the crowd that a ball came from.
    pub crowd: Option<usize>,
}

/// Why the last value that was typed could not be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub targets: Vec<Target>,
    #[serde(deserialize_with = "wire::constant")]
    pub key: wire::Constant,
    pub text: String,
}

impl Session {
    pub(in crate::session) fn describe_building(
        &mut self,
        frame: &Frame,
        status: &mut Workshop,
    ) -> Result<()> {
        status.selected.clear();
        if !self.overlays.editor {
            *status = Workshop::default();
            return Ok(());
        }
        if !self.building.selected.is_empty() {
            for seen in self.look_at_selection()? {
                let crowd = seen
                    .member
                    .and_then(|it| self.timeline.simulation().crowd_of(it.id));
                status.selected.push(Chosen {
                    target: seen.target,
                    part: seen.shown,
                    mark: seen.member.map(|it| self.mark(frame, it.slot, it.body)),
                    crowd,
                });
            }
        }
        let (building, gesture) = (&self.building, self.building.gesture.as_ref());
        status.scene = Some(self.timeline.simulation().scene().clone());
        status.ghosts = gesture.map_or_else(Vec::new, |it| it.ghosts.clone());
        status.band = gesture.and_then(|it| it.band());
        status.undo = building.steps.done.last().map(|step| step.name.clone());
        status.redo = building.steps.undone.last().map(|step| step.name.clone());
        status.refusal.clone_from(&building.refusal);
        Ok(())
    }
}
