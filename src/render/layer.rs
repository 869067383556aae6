//! A texture that is shown pixel for pixel, in the rectangles where it has anything to show.

use anyhow::Result;
use wgpu::TextureUsages as Usage;

use super::instances::Instances;
use super::pipeline::{self, Factory, Recipe, instances};
use crate::device::Gpu;

const RECT: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x4];

pub struct Layer {
    label: &'static str,
    format: wgpu::TextureFormat,
    usage: Usage,
    layout: wgpu::BindGroupLayout,
    texture: Option<(wgpu::TextureView, wgpu::BindGroup)>,
    rects: Instances<[f32; 4]>,
}

impl Layer {
    /// `usage` is how it will be filled.
    pub fn new(gpu: &Gpu, label: &'static str, format: wgpu::TextureFormat, usage: Usage) -> Self {
        let stage = wgpu::ShaderStages::FRAGMENT;
        Self {
            label,
            format,
            usage: usage | Usage::TEXTURE_BINDING,
            layout: pipeline::group_layout(gpu, label, stage, &[pipeline::TEXTURE]),
            texture: None,
            rects: Instances::new(label),
        }
    }

    pub fn pipeline(&self, factory: &Factory, blend: wgpu::BlendState) -> wgpu::RenderPipeline {
        let recipe = Recipe {
            blend: Some(blend),
            instances: &[instances::<[f32; 4]>(&RECT)],
            group: Some(&self.layout),
            ..Recipe::default()
        };
        factory.render(pipeline::LAYER, recipe)
    }

    /// It keeps what it holds for as long as the size stays the same.
    pub fn texture(&mut self, gpu: &Gpu, size: [u32; 2]) -> Result<&wgpu::TextureView> {
        let size_of = |view: &wgpu::TextureView| [view.texture().width(), view.texture().height()];
        let texture = match (self.texture.take()).filter(|(view, _)| size_of(view) == size) {
            Some(texture) => texture,
            None => {
                let view = gpu.texture(self.label, size, self.format, self.usage)?;
                let resource = wgpu::BindingResource::TextureView(&view);
                let group = pipeline::group(gpu, self.label, &self.layout, [resource]);
                (view, group)
            }
        };
        Ok(&self.texture.insert(texture).0)
    }

    /// By their left, top, right and bottom edges on the target. They must not overlap.
    pub fn set_rects(&mut self, gpu: &Gpu, rects: &[[f32; 4]]) -> Result<()> {
        self.rects.update(gpu, rects)
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        if let Some((_, group)) = &self.texture {
            pass.set_bind_group(1, group, &[]);
            self.rects.draw(pass, pipeline, self.rects.all());
        }
    }
}
