//! Trails and arrows, as one instanced call.

use anyhow::Result;
use wgpu::BufferUsages as Usage;

use super::pipeline::{self, Factory, Recipe, instances};
use crate::frame::Line;
use crate::gpu::Gpu;

pub const LINE: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32, 2 => Unorm8x4];

pub struct Lines {
    pipeline: wgpu::RenderPipeline,
    buffer: Option<wgpu::Buffer>,
    /// A copy of what the buffer holds.
    held: Vec<Line>,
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
            buffer: None,
            held: Vec::new(),
        }
    }

    pub fn update(&mut self, gpu: &Gpu, lines: &[Line]) -> Result<()> {
        if self.held == lines {
            return Ok(());
        }
        self.held.clear();
        let size = size_of_val(lines) as u64;
        let buffer = match self.buffer.take().filter(|buffer| buffer.size() >= size) {
            Some(buffer) => buffer,
            None => gpu.buffer(
                "lines",
                size.next_power_of_two(),
                Usage::VERTEX | Usage::COPY_DST,
            )?,
        };
        gpu.queue
            .write_buffer(&buffer, 0, bytemuck::cast_slice(lines));
        self.buffer = Some(buffer);
        self.held.extend_from_slice(lines);
        Ok(())
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        if let Some(buffer) = self.buffer.as_ref().filter(|_| !self.held.is_empty()) {
            pass.set_pipeline(&self.pipeline);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..self.held.len() as u32);
        }
    }
}
