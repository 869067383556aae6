//! Opening a device for a canvas, and what must be remembered in case it is lost.

use std::collections::HashMap;

use anyhow::{Context, Result};
use egui::epaint::ImageDelta;
use egui::{TextureId, TexturesDelta};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;
use wgpu::{Backends, SurfaceTarget};

use super::host::{self, thrown};
use crate::app::surface::WindowSwapchain;
use crate::device::Gpu;

#[wasm_bindgen]
pub struct Graphics {
    pub(super) gpu: Gpu,
    pub(super) swapchain: WindowSwapchain,
}

#[wasm_bindgen]
impl Graphics {
    /// A canvas keeps the first kind of context that it gives, so each attempt needs a new one.
    pub async fn open(canvas: HtmlCanvasElement, is_webgpu: bool) -> Result<Graphics, JsError> {
        host::report_panics();
        let backends = match is_webgpu {
            true => Backends::BROWSER_WEBGPU,
            false => Backends::GL,
        };
        open(canvas, backends).await.map_err(thrown)
    }
}

async fn open(canvas: HtmlCanvasElement, backends: Backends) -> Result<Graphics> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let target = move || SurfaceTarget::Canvas(canvas.clone());
    let surface = instance.create_surface(target())?;
    let wanted = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        compatible_surface: Some(&surface),
        ..Default::default()
    };
    let adapter = instance
        .request_adapter(&wanted)
        .await
        .context("there is no adapter")?;
    let gpu = Gpu::open(instance, adapter).await?;
    let swapchain = WindowSwapchain::new(&gpu, surface, target)?;
    Ok(Graphics { gpu, swapchain })
}

/// The interface's fonts and pictures, which egui gives out only once.
#[derive(Default)]
pub struct Textures(HashMap<TextureId, Vec<ImageDelta>>);

impl Textures {
    pub fn follow(&mut self, delta: &TexturesDelta) {
        for (id, changes) in &delta.set {
            let known = self.0.entry(*id).or_default();
            for change in changes {
                if change.is_whole() {
                    known.clear();
                }
                known.push(change.clone());
            }
        }
        for id in &delta.free {
            self.0.remove(id);
        }
    }

    /// In an order that makes them again.
    pub fn changes(&self) -> impl Iterator<Item = (TextureId, &ImageDelta)> {
        (self.0.iter()).flat_map(|(id, changes)| changes.iter().map(|change| (*id, change)))
    }
}
