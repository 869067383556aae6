//! A workload in Rapier, on one thread and from the same tick 0.

use std::time::Instant;

use anyhow::Result;
use rapier2d::prelude::*;
use serde::Deserialize;

use crate::Run;

const METRES_A_PIXEL: f32 = 0.5;
const TICKS_A_SECOND: f32 = 60.0;

/// The keys of a scene that Rapier needs.
#[derive(Deserialize)]
struct Scene {
    /// px/tick²
    gravity: Option<f32>,
    restitution: Option<f32>,
    friction: Option<f32>,
    crowd: [Crowd; 1],
}

#[derive(Deserialize)]
struct Crowd {
    mass: Option<f32>,
}

#[derive(Deserialize)]
struct TraceRow {
    x: f32,
    y: f32,
    vx: f32,
    vy: f32,
    radius: f32,
}

impl Run<'_> {
    fn rapier_world(&self) -> Result<PhysicsWorld> {
        let scene: Scene = toml::from_str(&std::fs::read_to_string(self.scene)?)?;
        let collider = |shape: ColliderBuilder| {
            (shape.friction(scene.friction.unwrap_or(0.0)))
                .restitution(scene.restitution.unwrap_or(1.0))
        };
        let mut world = PhysicsWorld::new();
        let speed_unit = METRES_A_PIXEL * TICKS_A_SECOND;
        let gravity = scene.gravity.unwrap_or(0.0);
        world.gravity = Vector::new(0.0, gravity * speed_unit * TICKS_A_SECOND);

        // The walls are four boxes the size of the world, one against each side.
        let size = Run { ticks: 1, ..*self }.bench()?.world;
        let half = Vector::from(size) * METRES_A_PIXEL / 2.0;
        for side in [Vector::X, Vector::NEG_X, Vector::Y, Vector::NEG_Y] {
            let wall =
                ColliderBuilder::cuboid(half.x, half.y).translation(half + side * half * 2.0);
            world.insert_collider(collider(wall), None);
        }

        let trace = self.command("trace", "--ticks 0")?;
        for row in csv::Reader::from_reader(&trace[..]).deserialize() {
            let ball: TraceRow = row?;
            let body = RigidBodyBuilder::dynamic()
                .translation(Vector::new(ball.x, ball.y) * METRES_A_PIXEL)
                .linvel(Vector::new(ball.vx, ball.vy) * speed_unit)
                .can_sleep(false);
            let shape = ColliderBuilder::ball(ball.radius * METRES_A_PIXEL);
            let shape = match scene.crowd[0].mass {
                Some(mass) => shape.mass(mass),
                None => shape,
            };
            world.insert(body, collider(shape));
        }
        Ok(world)
    }

    pub fn rapier_tick_ms(&self) -> Result<f64> {
        let mut world = self.rapier_world()?;
        let start = Instant::now();
        (0..self.ticks).for_each(|_| world.step());
        Ok(start.elapsed().as_secs_f64() * 1e3 / self.ticks as f64)
    }
}
