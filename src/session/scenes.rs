//! Opening, reloading and saving scenes.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::building::Building;
use super::status::{NoticeKind, SceneSummary};
use super::timeline::{REWIND_BUDGET_BYTES, Timeline};
use super::unsaved::Changes;
use super::watch::Watch;
use super::{Session, Work};
use crate::output::drafts::Draft;
use crate::scene::{Overrides, Scene};
use crate::simulation::{Backend, Drawing, Needs, SceneCopy, Simulation};
use crate::system::files;
use crate::system::terminal::shown;

impl Session {
    /// Reloads the scene's file if it was edited. Call it about twice a second, and publish if it
    /// returns true.
    pub fn poll(&mut self) -> bool {
        let Some(path) = self.watch.as_mut().and_then(Watch::changed) else {
            return false;
        };
        let source = path.to_string_lossy().into_owned();
        let reloaded = Scene::load_promptly(&source, &self.overrides)
            .map_err(anyhow::Error::from)
            .and_then(|scene| self.replace(scene));
        match reloaded {
            Ok(()) => self.notify(NoticeKind::Done, &format!("Reloaded {source}")),
            Err(error) => self.notify(NoticeKind::Failed, &format!("{error:#}")),
        }
        self.refresh();
        true
    }

    pub(super) fn open(&mut self, source: &str) -> Result<()> {
        // A count suits the scene that it was chosen for; a seed and a message suit any.
        let overrides = Overrides {
            balls: None,
            ..self.overrides.clone()
        };
        let scene = Scene::load_promptly(source, &overrides)?;
        let watch = scene.path.as_deref().and_then(Watch::new);
        self.replace(scene)?;
        self.watch = watch;
        self.overrides = overrides;
        Ok(())
    }

    pub(super) fn replace_with_empty(&mut self) -> Result<()> {
        self.replace(Scene::empty())?;
        (self.watch, self.overrides.balls, self.running) = (None, None, false);
        Ok(())
    }

    /// The file becomes the one that is open. What was done to the balls by hand stays unsaved.
    pub(super) fn save_built(&mut self, path: &Path) -> Result<()> {
        self.finish_gesture().ok();
        SceneCopy::from(Scene::clone(&self.building.built)).save(path)?;
        let balls = self.unsaved.changes.balls && self.building.is_played_with;
        let carried = Changes {
            balls,
            ..Changes::default()
        };
        self.unsaved.turn_over(Work::Saved, carried);
        self.unsaved.is_restored = false;
        (self.watch, self.overrides) = (Watch::new(path), Overrides::default());
        Arc::make_mut(&mut self.summary).name =
            shown(path.file_stem().unwrap_or_default().as_ref());
        let path = files::whereabouts(path);
        let text = match balls {
            true => format!(
                "Saved {path}. What you did to the balls by hand is not in it: save the moment for that."
            ),
            false => format!("Saved {path}"),
        };
        self.notify(NoticeKind::Done, &text);
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path) -> Result<()> {
        self.timeline.settled()?.save(path)?;
        self.unsaved.turn_over(Work::Saved, Changes::default());
        self.unsaved.is_restored = false;
        let path = files::whereabouts(path);
        self.notify(NoticeKind::Done, &format!("Saved {path}"));
        Ok(())
    }

    pub(super) fn restore(&mut self, draft: Draft) -> Result<()> {
        // The draft holds the seed, the message and the count that were in force.
        let mut scene = Scene::load_promptly(&draft.path.to_string_lossy(), &Overrides::default())?;
        scene.name.clone_from(&draft.scene);
        self.replace(scene)?;
        (self.watch, self.overrides.balls, self.running) = (None, None, false);
        (self.unsaved.changes.balls, self.unsaved.is_restored) = (true, true);
        self.unsaved.send(Work::Restored(draft));
        Ok(())
    }

    /// On `Err` the old scene goes on.
    pub(super) fn replace(&mut self, scene: Scene) -> Result<()> {
        let simulation = simulate(scene, &self.backend)?;
        self.keep_work()?;
        self.unsaved.turn_over(Work::Left, Changes::default());
        self.unsaved.is_restored = false;
        self.summary = summarise(simulation.scene(), self.summary.serial + 1);
        self.building = Building::new(simulation.scene().clone());
        self.start_over(simulation)
    }

    /// After the scene has been edited.
    pub(super) fn summarise_again(&mut self) {
        let mut summary = summarise(&self.building.built, self.summary.serial);
        Arc::make_mut(&mut summary)
            .name
            .clone_from(&self.summary.name);
        self.summary = summary;
    }

    pub(super) fn start_over(&mut self, simulation: Simulation) -> Result<()> {
        self.building.leave_the_moment();
        (self.building.built, self.building.is_played_with) = (simulation.scene().clone(), false);
        self.timeline = Timeline::new(simulation, REWIND_BUDGET_BYTES);
        self.selected = None;
        self.begin()
    }
}

pub(super) fn simulate(scene: Scene, backend: &Backend) -> Result<Simulation> {
    Needs::of(&scene, backend, Drawing::Window).check(scene.count())?;
    Simulation::new(scene, backend)
}

pub(super) fn summarise(scene: &Scene, serial: u64) -> Arc<SceneSummary> {
    Arc::new(SceneSummary {
        serial,
        name: scene.name.clone(),
        description: scene.description.clone(),
        max_count: scene.max_count(),
        ticks_per_s: scene.tick_length.as_secs_f64().recip(),
        pixels_per_metre: scene.pixels_per_metre,
        recipe: Some(scene.clone()),
    })
}
