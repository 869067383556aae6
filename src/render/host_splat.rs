//! Splats that are summed by this thread, for a software adapter.
//!
//! Such an adapter runs on the same cores, where it pays for an atomic addition on every pixel and
//! for setting up every quad. A plain loop does the same sums several times as fast, and only the
//! finished pixels are uploaded.

use anyhow::Result;
use wgpu::{TextureFormat, TextureUsages};

use super::balls::{Layered, Layering};
use super::culling::{Crowd, Version};
use super::layer::Layer;
use super::params::Params;
use super::pipeline::Factory;
use super::sums::Sums;
use crate::device::Gpu;
use crate::frame::HostMotions;

/// The sums take 16 bytes a pixel, and a picture can have 268 million. This allows a 5K screen.
const MOST_PIXELS: u64 = 1 << 24;

pub struct HostSplats {
    gpu: Gpu,
    sums: Sums,
    layer: Layer,
    /// What the layer is a picture of. A paused scene is summed only once.
    held: Option<([Version; 2], usize, Params)>,
    pipelines: Layered,
}

impl HostSplats {
    pub fn new(factory: &Factory) -> Self {
        let (format, usage) = (TextureFormat::Rgba8Unorm, TextureUsages::COPY_DST);
        let layer = Layer::new(&factory.gpu, "the splats", format, usage);
        Self {
            gpu: factory.gpu.clone(),
            sums: Sums::default(),
            pipelines: Layered::new(|blend| layer.pipeline(factory, blend)),
            layer,
            held: None,
        }
    }

    pub fn can_draw(params: &Params) -> bool {
        let [_, _, width, height] = params.clip_rect();
        (1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height)))
    }

    /// Sums the balls that are smaller than `params.splat_radius`.
    pub fn accumulate(&mut self, params: &Params, crowd: &Crowd, host: &HostMotions) -> Result<()> {
        let versions = [crowd.motions_version, crowd.looks_version];
        let wanted = Some((versions, crowd.shown, *params));
        if self.held == wanted {
            return Ok(());
        }
        self.held = None;
        let [_, _, width, height] = params.clip_rect();
        self.layer.set_rects(&self.gpu, &[params.clip])?;
        let texture = self.layer.texture(&self.gpu, [width, height])?.texture();
        let looks = &crowd.looks[..crowd.shown];
        let (pixels, pitch) = self.sums.draw(params, looks, host);
        let rows = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(4 * pitch as u32),
            ..Default::default()
        };
        let bytes = pixels.as_flattened();
        (self.gpu.queue).write_texture(texture.as_image_copy(), bytes, rows, texture.size());
        self.held = wanted;
        Ok(())
    }

    /// Draws what [`Self::accumulate`] summed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, layering: Layering) {
        self.layer.draw(pass, self.pipelines.of(layering));
    }
}
