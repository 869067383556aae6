//! The present state as a scene file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Simulation;
use crate::ball::{Ball, Body, Shape};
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
        let listed = (0..self.listed().len()).filter_map(|id| self.slot_of(id));
        let made = self.count() - self.added() - listed.count();
        self.copy(made <= MOST_MADE_BALLS_IN_DRAFT)
    }

    /// Lists every ball, or else only those that were listed or added.
    fn copy(&self, lists_all: bool) -> Result<SceneCopy> {
        self.check_settled()?;
        let mut bodies = Vec::with_capacity(if lists_all { self.count() } else { 0 });
        self.solver.visit(&mut |slot, body| {
            if lists_all || self.is_added(slot) || self.id_in(slot) < self.listed().len() {
                bodies.push((slot, body));
            }
        })?;
        bodies.sort_unstable_by_key(|&(slot, _)| self.id_in(slot));
        let listed = |(slot, body): (usize, Body)| {
            let original = self.listed().get(self.id_in(slot));
            let ball = Ball {
                body,
                // A cycling ball is saved in its first colour; the phase does the rest.
                color: original.map_or(self.looks[slot].color, |original| original.ball.color),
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
        if lists_all {
            scene.crowds.clear();
            if let Some(flow) = &self.flow {
                let sources = &mut Arc::make_mut(&mut scene.fixtures).sources;
                for (source, given) in sources.iter_mut().zip(flow.given()) {
                    source.count = source.count.map(|count| count - given);
                }
            }
        }
        scene.rules = self.rules();
        scene.world = self.world();
        scene.laws = self.laws();
        scene.phase = self.age();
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
        angle: short(body.angle.rem_euclid(360.0)),
        spin: short(body.spin),
    }
}
