//! The present state as a scene file.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Simulation;
use crate::ball::{Ball, Body, Shape};
use crate::output::save::save;
use crate::scene::{Listed, Scene, limits};

/// No `[[ball]]` table is shorter.
const LEAST_BYTES_A_BALL: u64 = 80;
/// A draft is written after every edit and as the window closes, so it must be quick at any count.
const MOST_CROWD_BALLS_IN_DRAFT: usize = 20_000;

/// A copy of a simulation's balls and settings, which another thread can take the time to write.
pub struct SceneCopy {
    scene: Scene,
    is_single_precision: bool,
}

impl Simulation {
    /// Writes a scene that opens with the balls as they are now.
    pub fn save(&self, path: &Path) -> Result<()> {
        check_size(self.count(), self.count() as u64 * LEAST_BYTES_A_BALL)?;
        self.copy(0..0)?.save(path)
    }

    /// What [`Self::save`] would write, except that large crowds stay recipes and start afresh.
    pub fn draft(&self) -> Result<SceneCopy> {
        let crowds = self.listed().len()..self.originals;
        let is_large = crowds.len() > MOST_CROWD_BALLS_IN_DRAFT;
        self.copy(if is_large { crowds } else { 0..0 })
    }

    /// Lists every ball but those in `unlisted`, which is empty or else all the crowds' ids.
    fn copy(&self, unlisted: Range<usize>) -> Result<SceneCopy> {
        let mut bodies = Vec::with_capacity(self.count() - unlisted.len());
        self.solver.visit(&mut |id, body| {
            if !unlisted.contains(&id) {
                bodies.push((id, body));
            }
        })?;
        bodies.sort_unstable_by_key(|&(id, _)| id);
        let listed = |(id, body): (usize, Body)| {
            let original = self.listed().get(id);
            let ball = Ball {
                body,
                // A cycling ball is saved in its first colour; the phase does the rest.
                color: original.map_or(self.looks[id].color, |original| original.ball.color),
                shape: original.map_or(Shape::Circle, |original| original.ball.shape),
            };
            Listed {
                ball,
                trail: original.map_or(0, |original| original.trail),
                cycle: original.and_then(|original| original.cycle),
            }
        };
        let mut scene = Scene::clone(&self.scene);
        scene.balls = bodies.into_iter().map(listed).collect();
        if unlisted.is_empty() {
            scene.crowds.clear();
        }
        scene.rules = self.rules();
        scene.world = self.world();
        scene.laws = self.laws();
        scene.phase += self.tick;
        scene.color_by_speed = self.color_by_speed;
        scene.speed_scale = self.color_by_speed.then_some(self.hot_speed);
        Ok(SceneCopy {
            scene,
            is_single_precision: self.solver.is_single_precision(),
        })
    }
}

impl SceneCopy {
    pub fn name(&self) -> &str {
        &self.scene.name
    }

    pub fn save(mut self, path: &Path) -> Result<()> {
        if self.is_single_precision {
            for listed in &mut self.scene.balls {
                listed.ball.body = shortest(listed.ball.body);
            }
        }
        let mut bytes = Vec::new();
        self.scene.write_toml(&mut bytes)?;
        check_size(self.scene.balls.len(), bytes.len() as u64)?;
        drop(self);
        // A ball can outrun the limits that files are held to.
        Scene::parse(str::from_utf8(&bytes)?, "the scene")
            .context("this state would not open again")?;
        save(path, |out| Ok(out.write_all(&bytes)?))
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
fn shortest(body: Body) -> Body {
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
        ..Body::default()
    }
}
