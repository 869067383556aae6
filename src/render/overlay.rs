//! A transparent sheet the size of a target, which keeps what is drawn on it from frame to frame.

use anyhow::Result;
use wgpu::{BufferUsages as Usage, TextureFormat as Format};

use super::layer::Layer;
use super::params::Params;
use super::pipeline::{self, Factory};
use crate::device::Gpu;

pub struct Overlay {
    gpu: Gpu,
    layer: Layer,
    pipeline: wgpu::RenderPipeline,
    params: wgpu::Buffer,
    params_group: wgpu::BindGroup,
    size: [u32; 2],
}

impl Overlay {
    /// The sheet has its target's format, which must have eight bits of alpha.
    pub fn suits(format: Format) -> bool {
        [Format::Rgba8Unorm, Format::Bgra8Unorm].contains(&format.remove_srgb_suffix())
    }

    pub fn new(gpu: &Gpu, format: Format) -> Result<Self> {
        let size = size_of::<Params>() as u64;
        let params = gpu.buffer("parameters", size, Usage::UNIFORM | Usage::COPY_DST)?;
        Ok(gpu.allocate(|| {
            let factory = Factory::new(gpu, format);
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let layer = Layer::new(gpu, "the overlay", format, usage);
            let binding = [params.as_entire_binding()];
            Self {
                gpu: gpu.clone(),
                pipeline: layer.pipeline(&factory, wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                layer,
                params_group: pipeline::group(gpu, "parameters", &factory.params_layout, binding),
                params: params.clone(),
                size: [0; 2],
            }
        })?)
    }

    /// What to draw on, in premultiplied colours. Only `shown` of it will be laid over the target:
    /// rectangles that do not overlap, by their left, top, right and bottom edges. A new size
    /// gives an empty sheet.
    pub fn sheet(&mut self, size: [u32; 2], shown: &[[f32; 4]]) -> Result<&wgpu::TextureView> {
        if std::mem::replace(&mut self.size, size) != size {
            let params = Params {
                target_size: size.map(|side| side as f32),
                ..Params::default()
            };
            (self.gpu.queue).write_buffer(&self.params, 0, bytemuck::bytes_of(&params));
        }
        self.layer.set_rects(&self.gpu, shown)?;
        self.layer.texture(&self.gpu, size)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_bind_group(0, &self.params_group, &[]);
        self.layer.draw(pass, &self.pipeline);
    }
}
