//! The balls on the device, and drawing them as instanced quads.
//!
//! They are kept in chunks that every adapter can bind and dispatch whole, so that only memory
//! limits their number. Motions and looks are uploaded only when their versions change, and only for
//! the balls that the device will draw.
//! Rotations have a buffer and pipelines of their own, which are made only when a mark would show.

use std::ops::Range;

use anyhow::{Context, Result};
use bytemuck::Pod;
use wgpu::BufferUsages as Usage;

use super::culling::{Crowd, Version};
use super::params::Params;
use super::pipeline::{self, Factory, Recipe, instances};
use super::radii::Radii;
use crate::device::{Gpu, MotionBuffers};
use crate::frame::{Look, Motion, Motions, Rotation};

/// Balls in a chunk: 32 MiB of motions, where the smallest binding limit is 128 MiB.
pub const CHUNK: usize = 1 << 21;

/// A ball of a smaller radius in pixels has no mark to show its spin; see `shaders/mark.wgsl`.
pub const MARKED_RADIUS: f32 = 3.0;

/// Of the balls with a smaller radius in pixels, quads draw only a share; see `shaders/quad.wgsl`.
pub const FAINTEST_RADIUS: f32 = 0.141;

pub const MOTION: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x4];
pub const LOOK: [wgpu::VertexAttribute; 3] =
    wgpu::vertex_attr_array![1 => Float32, 2 => Unorm8x4, 3 => Uint32];
pub const SPEED: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![4 => Float32];
pub const ROTATION: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![5 => Float32x2];

/// How the quads of different balls combine in a pixel.
#[derive(Clone, Copy, PartialEq)]
pub enum Layering {
    /// A later ball hides an earlier one.
    Stacked,
    /// Their coverage adds up, which is exact for balls that do not overlap.
    Summed,
}

/// What a picture needs of each ball besides its motion and its look.
#[derive(Clone, Copy, PartialEq)]
struct Extras {
    speeds: bool,
    rotations: bool,
}

/// A pipeline for each way of layering.
pub struct Layered {
    stacked: wgpu::RenderPipeline,
    summed: wgpu::RenderPipeline,
}

impl Layered {
    pub fn new(make: impl Fn(wgpu::BlendState) -> wgpu::RenderPipeline) -> Self {
        Self {
            stacked: make(pipeline::OVER),
            summed: make(pipeline::BESIDE),
        }
    }

    pub fn of(&self, layering: Layering) -> &wgpu::RenderPipeline {
        match layering {
            Layering::Stacked => &self.stacked,
            Layering::Summed => &self.summed,
        }
    }
}

fn quad_pipelines(factory: &Factory, with_rotations: bool) -> Layered {
    let all = [
        instances::<Motion>(&MOTION),
        instances::<Look>(&LOOK),
        instances::<f32>(&SPEED),
        instances::<Rotation>(&ROTATION),
    ];
    let (shader, instances) = match with_rotations {
        true => (pipeline::SPINNING, &all[..]),
        false => (pipeline::QUADS, &all[..3]),
    };
    Layered::new(|blend| {
        let recipe = Recipe {
            blend: Some(blend),
            instances,
            ..Recipe::default()
        };
        factory.render(shader, recipe)
    })
}

pub struct Balls {
    gpu: Gpu,
    plain: Layered,
    spinning: Option<Layered>,
    /// How the splat shader sees a chunk, where there is compute.
    pub splat_layout: Option<wgpu::BindGroupLayout>,
    chunks: Vec<Chunk>,
    /// What the chunks hold: the version of the motions and what came with them, and the version of
    /// the looks, each with the ids that were uploaded.
    motions_held: Option<(Version, Extras, Range<usize>)>,
    looks_held: Option<(Version, Range<usize>)>,
}

pub struct Chunk {
    motions: wgpu::Buffer,
    looks: wgpu::Buffer,
    speeds: wgpu::Buffer,
    rotations: Option<wgpu::Buffer>,
    /// The length of `shown`, for the splat shader.
    shown_count: wgpu::Buffer,
    pub splat_group: Option<wgpu::BindGroup>,
    capacity: usize,
    pub shown: Range<usize>,
}

impl Balls {
    pub fn new(factory: &Factory) -> Self {
        let gpu = factory.gpu.clone();
        let splat_layout = gpu.caps.compute.then(|| {
            use pipeline::{READ, UNIFORM};
            let types = [READ, READ, READ, UNIFORM];
            pipeline::group_layout(&gpu, "balls", wgpu::ShaderStages::COMPUTE, &types)
        });
        Self {
            gpu,
            plain: quad_pipelines(factory, false),
            spinning: None,
            splat_layout,
            chunks: Vec::new(),
            motions_held: None,
            looks_held: None,
        }
    }

    /// Brings the device up to date with the balls of `crowd` that have these `ids`.
    pub fn update(
        &mut self,
        factory: &Factory,
        encoder: &mut wgpu::CommandEncoder,
        crowd: &Crowd,
        ids: Range<usize>,
        params: &Params,
    ) -> Result<()> {
        self.fit(ids.end)?;
        let looks = Some((crowd.looks_version, ids.clone()));
        if self.looks_held != looks {
            self.write(crowd.looks, &ids, |chunk| Some(&chunk.looks));
            self.looks_held = looks;
        }
        let extras = Extras {
            speeds: params.speed_scale > 0.0,
            rotations: shows_marks(crowd, params.scale),
        };
        let motions = Some((crowd.motions_version, extras, ids.clone()));
        if self.motions_held != motions {
            self.motions_held = None;
            self.fit_rotations(factory, extras.rotations)?;
            self.update_motions(encoder, crowd.motions, &ids, extras)?;
            self.motions_held = motions;
        }
        let shown = crowd.shown.min(ids.end);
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
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        layering: Layering,
        radii: &Radii,
        from_radius: f32,
    ) {
        for chunk in self.shown_chunks() {
            let pipelines = match (&chunk.rotations, &self.spinning) {
                (Some(rotations), Some(spinning)) => {
                    pass.set_vertex_buffer(3, rotations.slice(..));
                    spinning
                }
                _ => &self.plain,
            };
            pass.set_pipeline(pipelines.of(layering));
            pass.set_vertex_buffer(0, chunk.motions.slice(..));
            pass.set_vertex_buffer(1, chunk.looks.slice(..));
            pass.set_vertex_buffer(2, chunk.speeds.slice(..));
            let instance = |id: usize| (id - chunk.shown.start) as u32;
            for run in radii.runs_from(from_radius, chunk.shown.clone()) {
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

    fn fit_rotations(&mut self, factory: &Factory, are_wanted: bool) -> Result<()> {
        for chunk in &mut self.chunks {
            if !are_wanted {
                chunk.rotations = None;
            } else if chunk.rotations.is_none() {
                factory.on_demand(&mut self.spinning, |factory| quad_pipelines(factory, true))?;
                let (size, usage) = (
                    bytes::<Rotation>(chunk.capacity),
                    Usage::VERTEX | Usage::COPY_DST,
                );
                chunk.rotations = Some(self.gpu.buffer("rotations", size, usage)?);
            }
        }
        Ok(())
    }

    fn update_motions(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        motions: &Motions,
        ids: &Range<usize>,
        extras: Extras,
    ) -> Result<()> {
        let count = ids.end;
        match motions {
            Motions::Host(host) => {
                self.write(&host.motions, ids, |chunk| Some(&chunk.motions));
                if extras.speeds {
                    self.write(&host.speeds, ids, |chunk| Some(&chunk.speeds));
                }
                self.write(&host.rotations, ids, |chunk| chunk.rotations.as_ref());
            }
            Motions::Device(_) => {
                let MotionBuffers {
                    motions,
                    speeds,
                    rotations,
                } = MotionBuffers::of(motions).context("a frame holds no buffers")?;
                self.copy::<Motion>(encoder, motions, count, |chunk| Some(&chunk.motions));
                if extras.speeds {
                    self.copy::<f32>(encoder, speeds, count, |chunk| Some(&chunk.speeds));
                }
                if let Some(rotations) = rotations {
                    self.copy::<Rotation>(encoder, rotations, count, |chunk| {
                        chunk.rotations.as_ref()
                    });
                }
            }
        }
        Ok(())
    }

    fn write<T: Pod>(
        &self,
        values: &[T],
        ids: &Range<usize>,
        buffer: fn(&Chunk) -> Option<&wgpu::Buffer>,
    ) {
        for (index, chunk) in self.chunks.iter().enumerate() {
            let own = chunk_ids(index, ids.end.min(values.len()));
            let wanted = own.start.max(ids.start)..own.end;
            if let Some(buffer) = buffer(chunk).filter(|_| !wanted.is_empty()) {
                let offset = bytes::<T>(wanted.start - own.start);
                (self.gpu.queue).write_buffer(
                    buffer,
                    offset,
                    bytemuck::cast_slice(&values[wanted]),
                );
            }
        }
    }

    fn copy<T>(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        count: usize,
        buffer: fn(&Chunk) -> Option<&wgpu::Buffer>,
    ) {
        for (index, chunk) in self.chunks.iter().enumerate() {
            let ids = chunk_ids(index, count);
            let (offset, size) = (bytes::<T>(ids.start), bytes::<T>(ids.len()));
            if let Some(buffer) = buffer(chunk) {
                encoder.copy_buffer_to_buffer(source, offset, buffer, 0, size);
            }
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
            rotations: None,
            shown_count,
            splat_group,
            capacity,
            shown: 0..0,
        })
    }
}

/// Whether some ball spins and is large enough to show it.
pub fn shows_marks(crowd: &Crowd, scale: f32) -> bool {
    let has_rotations = match crowd.motions {
        Motions::Host(host) => !host.rotations.is_empty(),
        Motions::Device(_) => {
            MotionBuffers::of(crowd.motions).is_some_and(|buffers| buffers.rotations.is_some())
        }
    };
    has_rotations && crowd.radii.largest() * scale > MARKED_RADIUS
}

/// Those of the ids below `count` that belong to a chunk.
fn chunk_ids(index: usize, count: usize) -> Range<usize> {
    (index * CHUNK).min(count)..((index + 1) * CHUNK).min(count)
}

fn bytes<T>(count: usize) -> u64 {
    (count * size_of::<T>()) as u64
}
