//! Drawing tiny balls without triangles.
//!
//! A ball of a pixel or so costs far more to set up as a quad than to shade. So a compute pass adds
//! each to a sum for every pixel that it touches, and one quad then turns the sums into colours.
//! The sums are integers, so their order does not matter.

use anyhow::Result;
use wgpu::BufferUsages as Usage;

use super::balls::{Balls, Layered, Layering};
use super::params::Params;
use super::pipeline::{self, Factory, Recipe};
use crate::device::Gpu;

pub const WORKGROUP_SIZE: usize = 128;
const BYTES_PER_PIXEL: u64 = 8;

pub struct Splats {
    gpu: Gpu,
    splat: wgpu::ComputePipeline,
    resolve: Layered,
    write_layout: wgpu::BindGroupLayout,
    read_layout: wgpu::BindGroupLayout,
    sums: Option<Sums>,
}

struct Sums {
    buffer: wgpu::Buffer,
    write: wgpu::BindGroup,
    read: wgpu::BindGroup,
}

impl Splats {
    pub fn new(factory: &Factory, balls_layout: &wgpu::BindGroupLayout) -> Self {
        let gpu = factory.gpu.clone();
        let layout = |stage, access| pipeline::group_layout(&gpu, "splat sums", stage, &[access]);
        let write_layout = layout(wgpu::ShaderStages::COMPUTE, pipeline::WRITE);
        let read_layout = layout(wgpu::ShaderStages::FRAGMENT, pipeline::READ);
        let resolve = Layered::new(|blend| {
            let recipe = Recipe {
                blend: Some(blend),
                group: Some(&read_layout),
                ..Recipe::default()
            };
            factory.render(pipeline::SPLAT_RESOLVE, recipe)
        });
        Self {
            splat: factory.compute(pipeline::SPLAT, &[balls_layout, &write_layout]),
            resolve,
            gpu,
            write_layout,
            read_layout,
            sums: None,
        }
    }

    /// Whether the sums for this picture fit in one binding.
    pub fn can_draw(&self, params: &Params) -> bool {
        (1..=self.most_bytes()).contains(&sums_size(params))
    }

    /// Sums the balls that are smaller than `params.splat_radius`.
    pub fn accumulate(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (params, params_group): (&Params, &wgpu::BindGroup),
        balls: &Balls,
        timestamp_writes: Option<wgpu::ComputePassTimestampWrites>,
    ) -> Result<()> {
        let size = sums_size(params);
        let sums = match self.sums.take().filter(|sums| sums.buffer.size() >= size) {
            Some(sums) => sums,
            // Rounding up spares a window that is being enlarged a new buffer every frame.
            None => self.allocate(size.next_power_of_two().min(self.most_bytes()))?,
        };
        let sums = self.sums.insert(sums);
        encoder.clear_buffer(&sums.buffer, 0, Some(size));

        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("splat"),
            timestamp_writes,
        });
        pass.set_pipeline(&self.splat);
        pass.set_bind_group(0, params_group, &[]);
        pass.set_bind_group(2, &sums.write, &[]);
        for chunk in balls.shown_chunks() {
            pass.set_bind_group(1, chunk.splat_group.as_ref(), &[]);
            pass.dispatch_workgroups(chunk.shown.len().div_ceil(WORKGROUP_SIZE) as u32, 1, 1);
        }
        Ok(())
    }

    /// Draws what [`Self::accumulate`] summed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, layering: Layering) {
        if let Some(sums) = &self.sums {
            pass.set_pipeline(self.resolve.of(layering));
            pass.set_bind_group(1, &sums.read, &[]);
            pass.draw(0..4, 0..1);
        }
    }

    fn most_bytes(&self) -> u64 {
        let limits = self.gpu.device.limits();
        let most = limits
            .max_storage_buffer_binding_size
            .min(limits.max_buffer_size);
        most - most % BYTES_PER_PIXEL
    }

    fn allocate(&self, size: u64) -> Result<Sums> {
        let label = "splat sums";
        let buffer = self
            .gpu
            .buffer(label, size, Usage::STORAGE | Usage::COPY_DST)?;
        let group =
            |layout| pipeline::group(&self.gpu, label, layout, [buffer.as_entire_binding()]);
        Ok(Sums {
            write: group(&self.write_layout),
            read: group(&self.read_layout),
            buffer,
        })
    }
}

fn sums_size(params: &Params) -> u64 {
    let [_, _, width, height] = params.clip_rect();
    u64::from(width) * u64::from(height) * BYTES_PER_PIXEL
}
