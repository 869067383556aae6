//! The present state, or the scene as it was built, as a scene file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Member, Simulation};
use crate::ball::{Ball, Body};
use crate::output::save::save;
use crate::scene::{Listed, Scene, limits};

/// No `[[ball]]` table is shorter.
const LEAST_BYTES_A_BALL: u64 = 80;
/// A draft is written after every edit and as the window closes, so it must be quick at any count.
const MOST_MADE_BALLS_IN_DRAFT: usize = 20_000;

/// A copy of a simulation's balls and settings, which another thread can take the time to write.
pub struct SceneCopy {
    scene: Scene,
    is_single_precision: bool,
}

impl Simulation {
    /// Writes a scene that opens with the balls as they are now. Call [`Self::settle`] first.
    pub fn save(&self, path: &Path) -> Result<()> {
        check_size(self.count(), self.count() as u64 * LEAST_BYTES_A_BALL)?;
        self.copy(true)?.save(path)
    }

    /// What [`Self::save`] would write, except that crowds and sources that have made many balls stay
    /// recipes and start afresh.
    pub fn draft(&self) -> Result<SceneCopy> {
        self.copy(self.made() <= MOST_MADE_BALLS_IN_DRAFT)
    }

    /// Like [`Self::draft`], but crowds stay recipes however small, unless they have been cleared.
    pub fn copy_with_recipes(&self) -> Result<SceneCopy> {
        self.copy(self.made() == 0)
    }

    /// How many of the balls came from crowds and sources.
    fn made(&self) -> usize {
        let places = self.cast.places();
        let slots = (0..self.looks.len()).filter(|&slot| self.is_occupied(slot));
        let listed = slots.filter(|&slot| places.contains_key(&self.id_in(slot)));
        self.count() - self.added() - listed.count()
    }

    /// The scene as it was `built`, with the balls that were added by hand where they are now.
    pub fn draft_of(&self, built: &Scene) -> Result<SceneCopy> {
        let mut scene = built.clone();
        if self.added() > 0 {
            let added = self.members(|slot| self.is_added(slot))?;
            (scene.balls).extend(added.into_iter().map(|ball| Listed::from(self.ball(ball))));
            if scene.min_world.is_some() {
                scene.world = self.world();
            }
            scene.refit();
        }
        Ok(scene.into())
    }

    /// The balls whose slots `wants` chooses, in id order.
    pub fn members(&self, wants: impl Fn(usize) -> bool) -> Result<Vec<Member>> {
        self.check_settled()?;
        let mut members = Vec::new();
        self.solver.visit(&mut |slot, body| {
            if wants(slot) {
                let id = self.id_in(slot);
                members.push(Member { id, slot, body });
            }
        })?;
        members.sort_unstable_by_key(|member| member.id);
        Ok(members)
    }

    /// Lists every ball, or else only those that were listed or added.
    fn copy(&self, lists_all: bool) -> Result<SceneCopy> {
        let places = self.cast.places();
        let is_listed = |slot| places.contains_key(&self.id_in(slot));
        let members = self.members(|slot| lists_all || self.is_added(slot) || is_listed(slot))?;
        let listed = |Member { id, slot, body }| match places.get(&id) {
            // A cycling ball is saved in its first colour; the phase does the rest.
            Some(&at) => {
                let mut listed = self.scene.balls[at];
                listed.ball.body = body;
                listed
            }
            None => Listed::from(Ball {
                body,
                color: self.looks[slot].color,
                ..Ball::default()
            }),
        };
        let mut scene = Scene::clone(&self.scene);
        scene.balls = members.into_iter().map(listed).collect();
        if lists_all {
            scene.crowds.clear();
            if let Some(flow) = &self.flow {
                let sources = &mut Arc::make_mut(&mut scene.fixtures).sources;
                for (source, given) in sources.iter_mut().zip(flow.given()) {
                    source.count = source.count.map(|count| count - given);
                }
            }
        }
        scene.world = self.world();
        scene.phase = if scene.follows_age() { self.age() } else { 0 };
        scene.color_by_speed = self.color_by_speed;
        scene.speed_scale = self.color_by_speed.then_some(self.hot_speed);
        Ok(SceneCopy {
            scene,
            is_single_precision: self.solver.is_single_precision(),
        })
    }
}

impl From<Scene> for SceneCopy {
    fn from(scene: Scene) -> Self {
        Self {
            scene,
            is_single_precision: false,
        }
    }
}

impl SceneCopy {
    pub fn name(&self) -> &str {
        &self.scene.name
    }

    pub fn into_scene(mut self) -> Scene {
        if self.is_single_precision {
            for listed in &mut self.scene.balls {
                listed.ball.body = shortest(listed.ball.body);
            }
        }
        self.scene
    }

    pub fn save(self, path: &Path) -> Result<()> {
        let scene = self.into_scene();
        let text = scene.to_toml();
        check_size(scene.balls.len(), text.len() as u64)?;
        drop(scene);
        // A ball can outrun the limits that files are held to.
        Scene::parse(&text, "the scene").context("this state would not open again")?;
        save(path, |out| Ok(out.write_all(text.as_bytes())?))
    }
}

fn check_size(count: usize, bytes: u64) -> Result<()> {
    let limit = limits::MAX_FILE_BYTES >> 20;
    ensure!(
        bytes <= limits::MAX_FILE_BYTES,
        "{count} balls are too many to list in a scene file of at most {limit} MiB"
    );
    Ok(())
}

/// The same `f32` values, as the `f64` values that have their short text: 0.1, not 0.10000000149.
pub(super) fn shortest(body: Body) -> Body {
    let short = |x: f64| (x as f32).to_string().parse().unwrap_or(x);
    let radius = short(body.radius);
    let default_mass = radius * radius;
    let is_default = (body.mass / default_mass - 1.0).abs() < 4.0 * f64::from(f32::EPSILON);
    Body {
        position: body.position.map(short),
        velocity: body.velocity.map(short),
        radius,
        mass: if is_default {
            default_mass
        } else {
            short(body.mass)
        },
        angle: short(body.angle.rem_euclid(360.0)),
        spin: short(body.spin),
    }
}
