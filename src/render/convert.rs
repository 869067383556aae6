//! The detour for a target that cannot be drawn into directly.
//!
//! An sRGB target would blend in linear light, which changes every antialiased edge and the
//! brightness of a crowd, and some formats have too little alpha to hold coverage. For those the
//! picture is drawn into a texture of the usual format, and then copied.

use anyhow::Result;
use wgpu::TextureFormat as Format;

use super::pipeline::{self, Factory, Recipe};
use crate::device::Gpu;

/// The format in which to draw for a target of `format`.
pub fn working_format(format: Format) -> Format {
    match format {
        Format::Bgra8Unorm => format,
        _ => Format::Rgba8Unorm,
    }
}

pub struct Converter {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    format: Format,
    canvas: Option<(wgpu::TextureView, wgpu::BindGroup)>,
}

impl Converter {
    pub fn new(factory: &Factory, target: Format) -> Self {
        let stage = wgpu::ShaderStages::FRAGMENT;
        let layout = pipeline::group_layout(&factory.gpu, "canvas", stage, &[pipeline::TEXTURE]);
        let linear = target.is_srgb() || target == Format::Rgba16Float;
        let recipe = Recipe {
            group: Some(&layout),
            format: Some(target),
            constants: &[("LINEAR_TARGET", f64::from(linear))],
            ..Recipe::default()
        };
        Self {
            pipeline: factory.render(pipeline::CONVERT, recipe),
            layout,
            format: factory.format,
            canvas: None,
        }
    }

    /// What to draw into instead of `target`.
    pub fn canvas(&mut self, gpu: &Gpu, target: &wgpu::TextureView) -> Result<wgpu::TextureView> {
        let size = target.texture().size();
        if let Some((view, _)) = &self.canvas
            && view.texture().size() == size
        {
            return Ok(view.clone());
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = gpu.texture("the canvas", [size.width, size.height], self.format, usage)?;
        let resource = wgpu::BindingResource::TextureView(&view);
        let group = pipeline::group(gpu, "canvas", &self.layout, [resource]);
        self.canvas = Some((view.clone(), group));
        Ok(view)
    }

    pub fn copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        params_group: &wgpu::BindGroup,
        target: &wgpu::TextureView,
    ) {
        if let Some((_, group)) = &self.canvas {
            let mut pass =
                pipeline::begin_pass(encoder, "convert", target, wgpu::Color::BLACK, None);
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, params_group, &[]);
            pass.set_bind_group(1, group, &[]);
            pass.draw(0..4, 0..1);
        }
    }
}
