//! Trails and arrows, as one instanced call for a frame's own and one for the window's.

use anyhow::Result;

use super::instances::Instances;
use super::pipeline::{self, Factory, Recipe, instances};
use crate::device::Gpu;
use crate::frame::Line;

pub const LINE: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32, 2 => Unorm8x4];

pub struct Lines {
    pipeline: wgpu::RenderPipeline,
    lines: Instances<Line>,
    arrows: Instances<Line>,
}

impl Lines {
    pub fn new(factory: &Factory) -> Self {
        let recipe = Recipe {
            blend: Some(pipeline::OVER),
            instances: &[instances::<Line>(&LINE)],
            ..Recipe::default()
        };
        Self {
            pipeline: factory.render(pipeline::LINES, recipe),
            lines: Instances::new("lines"),
            arrows: Instances::new("arrows"),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, lines: &[Line]) -> Result<()> {
        self.lines.update(gpu, lines)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.lines.draw(pass, &self.pipeline, self.lines.all());
    }

    pub fn update_arrows(&mut self, gpu: &Gpu, lines: &[Line]) -> Result<()> {
        self.arrows.update(gpu, lines)
    }

    pub fn draw_arrows(&self, pass: &mut wgpu::RenderPass) {
        self.arrows.draw(pass, &self.pipeline, self.arrows.all());
    }
}
