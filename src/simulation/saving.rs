//! The present state as a scene file.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::Simulation;
use crate::ball::{Ball, Body, Shape};
use crate::output::save::save;
use crate::scene::{Listed, Scene, limits};

/// No `[[ball]]` table is shorter.
const LEAST_BYTES_A_BALL: u64 = 80;

impl Simulation {
    /// Writes a scene that opens with the balls as they are now.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = self.toml()?;
        save(path, |out| Ok(out.write_all(text.as_bytes())?))
    }

    fn toml(&self) -> Result<String> {
        let count = self.count();
        let check_size = |bytes: u64| {
            let limit = limits::MAX_FILE_BYTES >> 20;
            ensure!(
                bytes <= limits::MAX_FILE_BYTES,
                "{count} balls are too many to list in a scene file of at most {limit} MiB"
            );
            Ok(())
        };
        check_size(count as u64 * LEAST_BYTES_A_BALL)?;
        let mut bytes = Vec::new();
        self.as_scene()?.write_toml(&mut bytes)?;
        check_size(bytes.len() as u64)?;
        let text = String::from_utf8(bytes)?;
        // A ball can outrun the limits that files are held to.
        Scene::parse(&text, "the scene").context("this state would not open again")?;
        Ok(text)
    }

    fn as_scene(&self) -> Result<Scene> {
        let single = self.solver.is_single_precision();
        let bodies = self.bodies()?;
        let listed = |(id, body): (usize, Body)| {
            let original = self.listed().get(id);
            let ball = Ball {
                body: if single { shortest(body) } else { body },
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
        scene.balls = bodies.into_iter().enumerate().map(listed).collect();
        scene.crowds.clear();
        scene.rules = self.rules();
        scene.world = self.world();
        scene.laws = self.laws();
        scene.phase += self.tick;
        scene.color_by_speed = self.color_by_speed;
        scene.speed_scale = self.color_by_speed.then_some(self.hot_speed);
        Ok(scene)
    }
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
    }
}
