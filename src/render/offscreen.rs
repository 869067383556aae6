//! The window's renderer, drawing into a texture of its own.

use anyhow::{Context, Result};
use image::RgbaImage;

use super::{Draw, Renderer, Shot, Target, Viewport};
use crate::device::{Gpu, Ticket};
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
        let ticket = self.submit(frame, shot)?;
        Ok(self.gpu.wait(ticket)?)
    }

    pub fn submit(&mut self, frame: &Frame, shot: &Shot) -> Result<Ticket> {
        let target = Target {
            view: &self.view,
            viewport: self.viewport,
            scale_factor: 1.0,
        };
        let mut encoder = self.gpu.encoder("picture");
        self.renderer.draw(&mut encoder, &target, frame, shot)?;
        Ok(self.gpu.submit([encoder.finish()]))
    }

    /// What was drawn last. It is opaque.
    pub fn picture(&self) -> Result<RgbaImage> {
        self.picture_of(self.gpu.read_texture(self.texture())?)
    }

    pub fn texture(&self) -> &wgpu::Texture {
        self.view.texture()
    }

    /// From the `pixels` that were read from the texture.
    pub fn picture_of(&self, pixels: Vec<u8>) -> Result<RgbaImage> {
        let [width, height] = self.viewport.size;
        RgbaImage::from_raw(width, height, pixels).context("the device returned too few pixels")
    }
}
