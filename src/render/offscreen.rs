//! The window's renderer, drawing into a texture of its own.

use anyhow::{Context, Result};
use image::RgbaImage;

use super::{Draw, Renderer, Shot, Target, Viewport};
use crate::device::Gpu;
use crate::frame::Frame;

pub struct Offscreen {
    gpu: Gpu,
    view: wgpu::TextureView,
    viewport: Viewport,
    pub renderer: Renderer,
}

impl Offscreen {
    pub fn new(gpu: &Gpu, size: [u32; 2], draw: Draw) -> Result<Self> {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Ok(Self {
            gpu: gpu.clone(),
            view: gpu.texture("the picture", size, format, usage)?,
            viewport: Viewport {
                origin: [0; 2],
                size,
            },
            renderer: Renderer::new(gpu, format, draw)?,
        })
    }

    /// Uploads and draws `frame`, and waits until the device has finished.
    pub fn draw(&mut self, frame: &Frame, shot: &Shot) -> Result<()> {
        let target = Target {
            view: &self.view,
            viewport: self.viewport,
            scale_factor: 1.0,
        };
        let mut encoder = self.gpu.encoder("picture");
        self.renderer.draw(&mut encoder, &target, frame, shot)?;
        Ok(self.gpu.wait(self.gpu.submit([encoder.finish()]))?)
    }

    /// What was drawn last. It is opaque.
    pub fn picture(&self) -> Result<RgbaImage> {
        let [width, height] = self.viewport.size;
        let pixels = self.gpu.read_texture(self.view.texture())?;
        RgbaImage::from_raw(width, height, pixels).context("the device returned too few pixels")
    }
}
