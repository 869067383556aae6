//! Building a scene while it runs.
//!
//! An edit changes the scene as it is *built*, which is what Reset returns to and what is saved.
//! While the simulation is *fresh*, at tick 0 with nothing done by hand, it then starts again, so the
//! stage shows just what the file would. Otherwise the same changes are made to the present.
//!
//! Rewinding shows the scene as it was then. An edit made there discards the future, but first does
//! at once all the building that the future held.

mod gesture;
mod picking;
mod selection;
mod status;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::gesture::Gesture;
pub use self::picking::ERASER_REACH;
pub use self::status::{Chosen, Refusal, Workshop};
use super::timeline::Edit;
use super::{Session, scenes};
use crate::editor::{Precision, Step, Steps, Tool};
use crate::scene::{Address, Growth, Kind, Part, Rules, Scene};
use crate::simulation::{Backend, Change, Drawing, Needs, Revision, Target};
use crate::solver::Laws;
use crate::wire;

/// The name of the step that halves, doubles or sets the count, which is no unsaved work.
const COUNT: &str = "the number of balls";

/// What the editor can ask. Points and distances are in world pixels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Build {
    /// Begins a stroke. With the select tool, it adds to the selection if it `extends`.
    Press {
        tool: Tool,
        at: [f64; 2],
        precision: Precision,
        extends: bool,
    },
    Drag([f64; 2]),
    Release,
    /// Gives up the stroke, and takes back what it has done.
    Cancel,
    Select(Vec<Target>),
    /// Every part of the scene.
    SelectAll,
    Nudge([f64; 2]),
    /// Copies the selection this far away.
    Duplicate([f64; 2]),
    Delete,
    /// Sets a key of a scene file, or removes it. See [`Part::with_key`].
    Set {
        targets: Vec<Target>,
        #[serde(deserialize_with = "wire::constant")]
        key: wire::Constant,
        #[serde(with = "wire::as_json")]
        value: Option<Value>,
        /// It is one step with the last for undo, as the colours that a picker passes through are.
        continues: bool,
    },
    Undo,
    Redo,
}

pub struct Building {
    pub built: Arc<Scene>,
    steps: Steps,
    /// In order.
    selected: Vec<Target>,
    gesture: Option<Gesture>,
    refusal: Option<Refusal>,
    /// Since the scene last started, something was done to its balls that starting again would undo.
    pub is_played_with: bool,
    /// The present may be from before some of the building.
    was_rewound: bool,
}

impl Building {
    pub fn new(built: Arc<Scene>) -> Self {
        Self {
            built,
            steps: Steps::default(),
            selected: Vec::new(),
            gesture: None,
            refusal: None,
            is_played_with: false,
            was_rewound: false,
        }
    }

    /// For when the balls are no longer those that the history and the selection knew.
    pub fn leave_the_moment(&mut self) {
        self.steps.forget_the_moment();
        self.selected.retain(|it| matches!(it, Target::Part(_)));
        (self.gesture, self.was_rewound) = (None, true);
    }

    /// Ends the step that a slider is making. A stress test's counts stay one step.
    pub fn take_a_breath(&mut self) {
        if self.gesture.is_none() && self.steps.done.last().is_some_and(|last| !last.restarts) {
            self.steps.close();
        }
    }
}

impl Session {
    pub(super) fn build(&mut self, command: Build) -> Result<()> {
        self.catch_up()?;
        match command {
            Build::Drag(to) => return self.extend_gesture(to),
            Build::Release => return self.release_gesture(),
            Build::Cancel => return self.cancel_gesture(),
            _ => self.finish_gesture()?,
        }
        if !matches!(
            command,
            Build::Nudge(_)
                | Build::Set {
                    continues: true,
                    ..
                }
        ) {
            self.building.steps.close();
        }
        self.building.refusal = None;
        match command {
            Build::Press {
                tool,
                at,
                precision,
                extends,
            } => self.begin_gesture(tool, at.into(), precision, extends),
            Build::Select(targets) => self.choose(targets),
            Build::SelectAll => {
                let kinds = Kind::ALL.into_iter().filter(|&kind| kind != Kind::World);
                let parts = kinds.flat_map(|kind| self.scene().addresses(kind));
                self.choose(parts.map(Target::Part).collect())
            }
            Build::Nudge(by) => self.nudge(by.into()),
            Build::Duplicate(by) => self.duplicate(by.into()),
            Build::Delete => self.delete("deleting", self.building.selected.clone()),
            Build::Set {
                targets,
                key,
                value,
                ..
            } => {
                let refused = self.set_key(&targets, key, value).err();
                self.building.refusal = refused.map(|error| Refusal {
                    targets,
                    key,
                    text: format!("{error:#}"),
                });
                Ok(())
            }
            Build::Undo => self.retrace(true),
            Build::Redo => self.retrace(false),
            Build::Drag(_) | Build::Release | Build::Cancel => Ok(()),
        }
    }

    pub(super) fn set_laws(&mut self, laws: Laws) -> Result<()> {
        let old = self.building.built.laws;
        let name = match () {
            () if laws.gravity != old.gravity => "the gravity",
            () if laws.restitution != old.restitution => "the restitution",
            () if laws.damping != old.damping => "the damping",
            () => "the friction",
        };
        self.change_settings(name, |settings| settings.laws = laws)
    }

    pub(super) fn set_rules(&mut self, rules: Rules) -> Result<()> {
        self.building.steps.close();
        self.change_settings("the rules", |settings| settings.rules = rules)
    }

    fn change_settings(&mut self, name: &str, change: impl FnOnce(&mut Scene)) -> Result<()> {
        self.catch_up()?;
        self.finish_gesture()?;
        let mut settings = self.building.built.settings();
        change(&mut settings);
        let before = self.building.built.part(Address::WORLD);
        let after = Some(Part::World(Box::new(settings)));
        let change = Change::new(Target::Part(Address::WORLD), before, after);
        self.commit(name, vec![change], false)
    }

    /// Starts the scene again with `count` balls.
    pub(super) fn set_count(&mut self, count: usize) -> Result<()> {
        let scene = self.building.built.with_count(count)?;
        let step = Step::new(COUNT, Change::between(&self.building.built, &scene));
        self.restart(scene)?;
        self.overrides.balls = Some(count);
        self.building.selected.clear();
        self.building.steps.record(step.restarting(true));
        Ok(())
    }

    /// Lets the ball that a click has just added be undone.
    pub(super) fn note_added_ball(&mut self) -> Result<()> {
        let id = self.timeline.settled()?.neighbour(None, false);
        let added = Vec::from_iter(id.map(|id| Target::Loose { id, is_added: true }));
        let changes = self.look_at(&added)?.into_iter();
        let changes = changes.map(|ball| Change::new(ball.target, None, Some(ball.shown)));
        (self.building.steps).record(Step::new("the new ball", changes.collect()));
        self.building.steps.close();
        Ok(())
    }

    fn is_fresh(&self) -> bool {
        self.timeline.simulation().tick() == 0 && !self.building.is_played_with
    }

    /// Makes changes, with those that must follow from them, as a step that can be undone. On an
    /// error nothing changes.
    fn commit(&mut self, name: &str, mut changes: Vec<Change>, sweeps: bool) -> Result<()> {
        changes.retain(|change| !change.is_idle());
        if changes.is_empty() {
            return Ok(());
        }
        if changes.iter().any(|change| change.kind().is_some()) {
            let changed = Change::applied(&changes, &self.building.built);
            let fitted = self.fitted(&changed, &changes);
            if !changes.iter().all(is_of_laws_alone) {
                fitted.check()?;
            }
            if self.building.gesture.is_none() && !self.is_fresh() {
                check_start(&fitted, &changes)?;
            }
            if fitted != changed {
                changes.extend(Change::between(&changed, &fitted));
            }
        }
        let step = Step::new(name, changes);
        self.enact(&step, sweeps)?;
        self.building.steps.record(step);
        Ok(())
    }

    /// The `changed` scene, with a world that suits it.
    fn fitted(&self, changed: &Scene, changes: &[Change]) -> Scene {
        let mut scene = changed.clone();
        let has = |kind| changes.iter().any(|change| change.kind() == Some(kind));
        if has(Kind::Crowd) && scene.crowds.iter().any(|crowd| crowd.cover.is_some()) {
            (scene.growth, scene.min_world) = (Growth::Auto, None);
        }
        // What is drawn in a world that follows the window must be inside the world of its file.
        if scene.min_world.is_some() && !has(Kind::World) && scene.growth != Growth::Auto {
            scene.world = self.timeline.simulation().world();
        }
        let size = |scene: &Scene| (scene.world, scene.growth);
        if has(Kind::Crowd) || size(&scene) != size(&self.building.built) {
            scene.refit();
        }
        scene
    }

    fn enact(&mut self, step: &Step, sweeps: bool) -> Result<()> {
        let changes = &step.changes;
        let is_built = |change: &Change| change.kind().is_some();
        let places_again = self.is_fresh()
            && self.building.gesture.is_none()
            && changes.iter().all(is_built)
            && changes.iter().any(bears_on_placing);
        if step.restarts || places_again {
            self.restart(Change::applied(changes, &self.building.built))?;
            (self.unsaved).note_changes(changes.iter().filter(|_| step.name != COUNT));
        } else {
            let changes = changes.clone();
            self.edit(Edit::Build(Arc::new(Revision { changes, sweeps })))?;
            self.building.built = self.timeline.simulation().scene().clone();
        }
        if self.building.gesture.is_none() {
            self.summarise_again();
        }
        Ok(())
    }

    /// For a step to a scene that there has been before. If a crowd finds no room among the balls
    /// that are there now, the scene starts again.
    fn enact_at_any_cost(&mut self, step: &Step) -> Result<()> {
        (self.enact(step, false)).or_else(|_| self.enact(&step.clone().restarting(true), false))
    }

    /// On an error the old simulation goes on.
    fn restart(&mut self, scene: Scene) -> Result<()> {
        let simulation = scenes::simulate(scene, &self.backend)?;
        self.set_balls_aside()?;
        self.unsaved.changes.balls &= self.unsaved.is_restored;
        self.start_over(simulation)
    }

    fn retrace(&mut self, is_undo: bool) -> Result<()> {
        let steps = &mut self.building.steps;
        let step = match is_undo {
            true => steps.done.last().map(Step::reversed),
            false => steps.undone.last().cloned(),
        };
        let Some(step) = step else {
            return Ok(());
        };
        // Before the step is taken, since a restart prunes both lists.
        steps.pass(is_undo);
        if let Err(error) = self.enact_at_any_cost(&step) {
            self.building.steps.pass(!is_undo);
            return Err(error);
        }
        match step.changes.iter().all(Change::is_in_place) {
            true => self.choose(self.building.selected.clone()),
            false => self.choose(Vec::new()),
        }
    }

    /// Does now the building that was done later, before anything discards the future.
    pub(super) fn catch_up(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.building.was_rewound) {
            return Ok(());
        }
        let built = self.building.built.clone();
        let changes = Change::between(self.scene(), &built);
        if changes.is_empty() {
            return Ok(());
        }
        let sweeps = false;
        (self.edit(Edit::Build(Arc::new(Revision { changes, sweeps }))))
            .or_else(|_| self.restart(Scene::clone(&built)))
    }
}

/// Refuses changes in mid-run that would leave Reset with no room for a crowd.
fn check_start(scene: &Scene, changes: &[Change]) -> Result<()> {
    let is_built = |change: &&Change| change.kind().is_some();
    if !scene.crowds.is_empty() && changes.iter().filter(is_built).any(bears_on_placing) {
        Needs::of(scene, &Backend::Cpu, Drawing::Window).check(scene.count())?;
        scene
            .populate()
            .context("the scene could not start again")?;
    }
    Ok(())
}

fn settings_of(change: &Change) -> Option<[&Scene; 2]> {
    match &change.parts {
        [Some(Part::World(old)), Some(Part::World(new))] => Some([old, new]),
        _ => None,
    }
}

/// Whether it changes only what the simulation checks for itself.
fn is_of_laws_alone(change: &Change) -> bool {
    settings_of(change).is_some_and(|[old, new]| {
        let mut rest = old.clone();
        rest.laws = new.laws;
        rest == *new
    })
}

/// Whether the balls of tick 0 may be placed differently after it.
fn bears_on_placing(change: &Change) -> bool {
    let placing = |scene: &Scene| (scene.world, scene.growth, scene.seed, scene.phase);
    match settings_of(change) {
        Some([old, new]) => placing(old) != placing(new),
        None => change.kind() != Some(Kind::Gauge),
    }
}
