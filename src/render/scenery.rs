//! Keeps a frame's fixtures on the device.
//!
//! They are uploaded when they change. Their shaders are compiled when they are first needed, so a
//! scene without them pays for nothing.

use std::sync::Arc;

use anyhow::Result;

use super::balls::Layering;
use super::obstacles::{ObstaclePipelines, Obstacles};
use super::openings::{OpeningPipelines, Openings};
use super::pipeline::Factory;
use crate::ball::Color;
use crate::fixture::Fixtures;
use crate::frame::Frame;

#[derive(Default)]
pub struct Scenery {
    /// What was uploaded, and the background that its colours suit.
    held: Option<(Arc<Fixtures>, Color)>,
    obstacles: Option<Obstacles>,
    openings: Option<Openings>,
    obstacle_pipelines: Option<ObstaclePipelines>,
    opening_pipelines: Option<OpeningPipelines>,
}

impl Scenery {
    pub fn update(&mut self, factory: &Factory, frame: &Frame, fraction: f32) -> Result<()> {
        let is_held = self.held.as_ref().is_some_and(|(fixtures, background)| {
            Arc::ptr_eq(fixtures, &frame.fixtures) && *background == frame.style.background
        });
        if !is_held {
            self.upload(factory, &frame.fixtures, frame.style.background)?;
        }
        if let Some(obstacles) = &mut self.obstacles {
            obstacles.pose(&factory.gpu, frame, fraction);
        }
        Ok(())
    }

    /// Call it before stacked balls are drawn, and after summed ones.
    pub fn draw_openings(&self, pass: &mut wgpu::RenderPass, layering: Layering) {
        if let (Some(openings), Some(pipelines)) = (&self.openings, &self.opening_pipelines) {
            openings.draw(pass, pipelines, layering);
        }
    }

    pub fn draw_obstacles(&self, pass: &mut wgpu::RenderPass) {
        if let (Some(obstacles), Some(pipelines)) = (&self.obstacles, &self.obstacle_pipelines) {
            obstacles.draw(pass, pipelines);
        }
    }

    fn upload(
        &mut self,
        factory: &Factory,
        fixtures: &Arc<Fixtures>,
        background: Color,
    ) -> Result<()> {
        (self.held, self.obstacles, self.openings) = (None, None, None);
        let (gpu, color) = (&factory.gpu, default_color(background));
        if !fixtures.obstacles.is_empty() {
            let pipelines =
                factory.on_demand(&mut self.obstacle_pipelines, ObstaclePipelines::new)?;
            self.obstacles = Some(Obstacles::new(gpu, pipelines, &fixtures.obstacles, color)?);
        }
        if fixtures.has_flow() {
            factory.on_demand(&mut self.opening_pipelines, OpeningPipelines::new)?;
            self.openings = Some(Openings::new(gpu, fixtures, color)?);
        }
        self.held = Some((fixtures.clone(), background));
        Ok(())
    }
}

/// A slate grey with a tint of the background. It stands out from that, but less than balls do.
fn default_color(background: Color) -> Color {
    let slate = match background.is_dark() {
        true => [190.0, 206.0, 234.0],
        false => [18.0, 32.0, 58.0],
    };
    let [red, green, blue] =
        [0, 1, 2].map(|at| (0.32 * f32::from(background.0[at]) + 0.68 * slate[at]) as u8);
    Color::rgb(red, green, blue)
}
