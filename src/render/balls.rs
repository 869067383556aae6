//! The balls on the device, and drawing them as instanced quads.
//!
//! They are kept in chunks that every adapter can bind and dispatch whole, so that only memory
//! limits their number. Motions and looks are uploaded only when their versions change.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::pipeline::{self, Factory, Recipe, instances};
use super::radii::Radii;
use crate::device::{Gpu, MotionBuffers};
use crate::frame::{Frame, Look, Motion, Motions};

/// Balls in a chunk: 32 MiB of motions, where the smallest binding limit is 128 MiB.
pub const CHUNK: usize = 1 << 21;

pub const MOTION: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x4];
pub const LOOK: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![1 => Float32, 2 => Unorm8x4, 3 => Uint32];
pub const SPEED: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![4 => Float32];

/// How the quads of different balls combine in a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Layering {
    /// A later ball hides an earlier one.
    Stacked,
    /// Their coverage adds up, which is exact for balls that do not overlap.
    Summed,
}

pub struct Balls {
    gpu: Gpu,
    stacked: wgpu::RenderPipeline,
    summed: wgpu::RenderPipeline,
    /// How the splat shader sees a chunk, where there is compute.
    pub splat_layout: Option<wgpu::BindGroupLayout>,
    chunks: Vec<Chunk>,
    pub radii: Radii,
    /// What the chunks hold: the version of the motions and whether speeds came with them, and the
    /// version of the looks.
    motions_held: Option<(u64, bool)>,
    looks_held: Option<u64>,
}

pub struct Chunk {
    motions: wgpu::Buffer,
    looks: wgpu::Buffer,
    speeds: wgpu::Buffer,
    /// The length of `shown`, for the splat shader.
    shown_count: wgpu::Buffer,
    pub splat_group: Option<wgpu::BindGroup>,
    capacity: usize,
    pub shown: Range<usize>,
}

impl Balls {
    pub fn new(factory: &Factory) -> Self {
        let quads = |blend| {
            let recipe = Recipe {
                blend: Some(blend),
                instances: &[
                    instances::<Motion>(&MOTION),
                    instances::<Look>(&LOOK),
                    instances::<f32>(&SPEED),
                ],
                ..Recipe::default()
            };
            factory.render(pipeline::QUADS, recipe)
        };
        let gpu = factory.gpu.clone();
        let splat_layout = gpu.caps.compute.then(|| {
            use pipeline::{READ, UNIFORM};
            let types = [READ, READ, READ, UNIFORM];
            pipeline::group_layout(&gpu, "balls", wgpu::ShaderStages::COMPUTE, &types)
        });
        Self {
            gpu,
            stacked: quads(pipeline::OVER),
            summed: quads(pipeline::BESIDE),
            splat_layout,
            chunks: Vec::new(),
            radii: Radii::default(),
            motions_held: None,
            looks_held: None,
        }
    }

    /// Brings the device up to date with `frame`, of whose balls the first `shown` will be drawn.
    pub fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        shown: usize,
    ) -> Result<()> {
        self.fit(frame.looks.len())?;
        if self.looks_held != Some(frame.looks_version) {
            self.write(&frame.looks, |chunk| &chunk.looks);
            self.radii.update(&frame.looks);
            self.looks_held = Some(frame.looks_version);
        }
        let with_speeds = frame.style.speed_scale.is_some();
        if self.motions_held != Some((frame.version, with_speeds)) {
            self.update_motions(encoder, frame, with_speeds)?;
            self.motions_held = Some((frame.version, with_speeds));
        }
        for (index, chunk) in self.chunks.iter_mut().enumerate() {
            let ids = chunk_ids(index, shown);
            if chunk.shown != ids {
                let count = (ids.len() as u32).to_ne_bytes();
                self.gpu.queue.write_buffer(&chunk.shown_count, 0, &count);
                chunk.shown = ids;
            }
        }
        Ok(())
    }

    pub fn shown_chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.chunks.iter().filter(|chunk| !chunk.shown.is_empty())
    }

    /// Draws at least the balls of `from_radius` or more, in world pixels. From 0, that is one
    /// call for each chunk.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, layering: Layering, from_radius: f32) {
        pass.set_pipeline(match layering {
            Layering::Stacked => &self.stacked,
            Layering::Summed => &self.summed,
        });
        for chunk in self.shown_chunks() {
            pass.set_vertex_buffer(0, chunk.motions.slice(..));
            pass.set_vertex_buffer(1, chunk.looks.slice(..));
            pass.set_vertex_buffer(2, chunk.speeds.slice(..));
            let instance = |id: usize| (id - chunk.shown.start) as u32;
            for run in self.radii.runs_from(from_radius, chunk.shown.clone()) {
                pass.draw(0..4, instance(run.start)..instance(run.end));
            }
        }
    }

    /// Makes room for `count` balls, and gives back what is far more than that.
    fn fit(&mut self, count: usize) -> Result<()> {
        self.chunks.truncate(count.div_ceil(CHUNK));
        for index in 0..count.div_ceil(CHUNK) {
            let wanted = chunk_ids(index, count).len().max(64).next_power_of_two();
            let capacity = self.chunks.get(index).map_or(0, |chunk| chunk.capacity);
            if !(wanted..=wanted * 4).contains(&capacity) {
                (self.motions_held, self.looks_held) = (None, None);
                self.chunks.truncate(index);
                let chunk = Chunk::new(&self.gpu, wanted, self.splat_layout.as_ref())?;
                self.chunks.push(chunk);
            }
        }
        Ok(())
    }

    fn update_motions(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        with_speeds: bool,
    ) -> Result<()> {
        let count = frame.looks.len();
        match &frame.motions {
            Motions::Host(host) => {
                ensure!(
                    host.motions.len() == count,
                    "a frame's motions and looks differ in number"
                );
                self.write(&host.motions, |chunk| &chunk.motions);
                if with_speeds {
                    self.write(&host.speeds, |chunk| &chunk.speeds);
                }
            }
            Motions::Device(_) => {
                let MotionBuffers {
                    motions, speeds, ..
                } = MotionBuffers::of(&frame.motions).context("a frame holds no buffers")?;
                self.copy::<Motion>(encoder, motions, count, |chunk| &chunk.motions);
                if with_speeds {
                    self.copy::<f32>(encoder, speeds, count, |chunk| &chunk.speeds);
                }
            }
        }
        Ok(())
    }

    fn write<T: Pod>(&self, values: &[T], buffer: fn(&Chunk) -> &wgpu::Buffer) {
        for (chunk, values) in self.chunks.iter().zip(values.chunks(CHUNK)) {
            let bytes = bytemuck::cast_slice(values);
            self.gpu.queue.write_buffer(buffer(chunk), 0, bytes);
        }
    }

    fn copy<T>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        count: usize,
        buffer: fn(&Chunk) -> &wgpu::Buffer,
    ) {
        for (index, chunk) in self.chunks.iter().enumerate() {
            let ids = chunk_ids(index, count);
            let (offset, size) = (bytes::<T>(ids.start), bytes::<T>(ids.len()));
            encoder.copy_buffer_to_buffer(source, offset, buffer(chunk), 0, size);
        }
    }
}

impl Chunk {
    fn new(gpu: &Gpu, capacity: usize, layout: Option<&wgpu::BindGroupLayout>) -> Result<Self> {
        let mut usage = Usage::VERTEX | Usage::COPY_DST;
        usage.set(Usage::STORAGE, layout.is_some());
        let motions = gpu.buffer("motions", bytes::<Motion>(capacity), usage)?;
        let looks = gpu.buffer("looks", bytes::<Look>(capacity), usage)?;
        let speeds = gpu.buffer("speeds", bytes::<f32>(capacity), usage)?;
        let shown_count = gpu.buffer("ball count", 16, Usage::UNIFORM | Usage::COPY_DST)?;
        let splat_group = layout.map(|layout| {
            let buffers = [&motions, &looks, &speeds, &shown_count];
            pipeline::group(
                gpu,
                "balls",
                layout,
                buffers.map(|buffer| buffer.as_entire_binding()),
            )
        });
        Ok(Self {
            motions,
            looks,
            speeds,
            shown_count,
            splat_group,
            capacity,
            shown: 0..0,
        })
    }
}

/// Those of the ids below `count` that belong to a chunk.
fn chunk_ids(index: usize, count: usize) -> Range<usize> {
    (index * CHUNK).min(count)..((index + 1) * CHUNK).min(count)
}

fn bytes<T>(count: usize) -> u64 {
    (count * size_of::<T>()) as u64
}
