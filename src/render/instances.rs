//! Lists of instances on the device.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use wgpu::BufferUsages as Usage;

use crate::ball::Color;
use crate::device::Gpu;

pub const PLACEMENT: [wgpu::VertexAttribute; 2] =
    wgpu::vertex_attr_array![0 => Float32x4, 1 => Unorm8x4];

/// A rectangle of the target, by its left, top, right and bottom edges, and its colour.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub struct Placement {
    pub rect: [f32; 4],
    pub color: Color,
}

/// A short list of quads, uploaded only when it changes.
pub struct Instances<T> {
    label: &'static str,
    buffer: Option<wgpu::Buffer>,
    /// A copy of what the buffer holds.
    held: Vec<T>,
}

impl<T: Pod + PartialEq> Instances<T> {
    pub fn new(label: &'static str) -> Self {
        Self {
            label,
            buffer: None,
            held: Vec::new(),
        }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.held.len()
    }

    pub fn update(&mut self, gpu: &Gpu, values: &[T]) -> Result<()> {
        if self.held == values {
            return Ok(());
        }
        self.held.clear();
        let size = size_of_val(values) as u64;
        let usage = Usage::VERTEX | Usage::COPY_DST;
        let buffer = match self.buffer.take().filter(|buffer| buffer.size() >= size) {
            Some(buffer) => buffer,
            None => gpu.buffer(self.label, size.next_power_of_two(), usage)?,
        };
        gpu.queue
            .write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        self.buffer = Some(buffer);
        self.held.extend_from_slice(values);
        Ok(())
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        part: Range<usize>,
    ) {
        if let Some(buffer) = self.buffer.as_ref().filter(|_| !part.is_empty()) {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, part.start as u32..part.end as u32);
        }
    }
}

/// A list of any length that never changes, and so needs no copy on the host.
pub struct Fixed {
    buffer: Option<wgpu::Buffer>,
    count: u32,
}

impl Fixed {
    pub fn new<T: Pod>(gpu: &Gpu, label: &str, values: &[T]) -> Result<Self> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let mut buffer = None;
        if !bytes.is_empty() {
            let new = gpu.buffer(label, bytes.len() as u64, Usage::VERTEX | Usage::COPY_DST)?;
            gpu.queue.write_buffer(buffer.insert(new), 0, bytes);
        }
        let count = values.len() as u32;
        Ok(Self { buffer, count })
    }

    /// Draws each instance as a strip of this many vertices.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        vertices: u32,
    ) {
        if let Some(buffer) = &self.buffer {
            pass.set_pipeline(pipeline);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..vertices, 0..self.count);
        }
    }
}
