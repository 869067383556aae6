//! Draws the interface's triangles over the world.
//!
//! A GPU draws them all in every frame, in next to no time. On a software adapter that would be
//! most of the frame, so there they are kept on an overlay, and only what changed is drawn again.

use anyhow::Result;
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, TextureId, TexturesDelta};
use egui_wgpu::ScreenDescriptor;

use super::damage::Damage;
use crate::device::Gpu;
use crate::render::Overlay;

pub struct Panels {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
    overlay: Option<Overlay>,
    damage: Damage,
}

impl Panels {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Result<Self> {
        // The panels are flat colours, which dithering would only make dearer.
        let options = egui_wgpu::RendererOptions {
            dithering: false,
            ..Default::default()
        };
        let is_kept = gpu.caps.software && Overlay::suits(format);
        Ok(Self {
            gpu: gpu.clone(),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, options),
            overlay: is_kept.then(|| Overlay::new(gpu, format)).transpose()?,
            damage: Damage::default(),
        })
    }

    pub fn update_texture(&mut self, id: TextureId, change: &ImageDelta) {
        (self.renderer).update_texture(&self.gpu.device, &self.gpu.queue, id, change);
        self.damage.forget();
    }

    /// Adds the interface to `encoder`, and submits it.
    pub fn draw(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        screen: &ScreenDescriptor,
        shapes: &[ClippedPrimitive],
        mut textures: TexturesDelta,
    ) {
        for (id, changes) in textures.set.drain() {
            for change in changes {
                self.update_texture(id, &change);
            }
        }
        match self.repair_overlay(shapes, screen) {
            Some((sheet, repairs)) => {
                self.draw_shapes(&mut encoder, &sheet, screen, &repairs);
                let mut pass = continue_on(&mut encoder, view);
                self.overlay.iter().for_each(|it| it.draw(&mut pass));
            }
            None => {
                self.damage.forget();
                self.draw_shapes(&mut encoder, view, screen, shapes);
            }
        }
        self.gpu.submit([encoder.finish()]);
        for id in textures.free.drain() {
            self.renderer.free_texture(&id);
        }
    }

    /// The overlay's sheet and what to draw on it. With no memory for a sheet, or with a shape that
    /// is not triangles, the interface can still be drawn directly.
    fn repair_overlay(
        &mut self,
        shapes: &[ClippedPrimitive],
        screen: &ScreenDescriptor,
    ) -> Option<(wgpu::TextureView, Vec<ClippedPrimitive>)> {
        let is_mesh = |shape: &ClippedPrimitive| matches!(shape.primitive, Primitive::Mesh(_));
        let overlay = (self.overlay.as_mut()).filter(|_| shapes.iter().all(is_mesh))?;
        let repairs = self.damage.repairs(shapes, screen);
        let occupied = self.damage.occupied().into_iter();
        let shown = Vec::from_iter(occupied.map(|area| area.map(|edge| edge as f32)));
        let sheet = overlay.sheet(screen.size_in_pixels, &shown).ok()?;
        Some((sheet.clone(), repairs))
    }

    fn draw_shapes(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        screen: &ScreenDescriptor,
        shapes: &[ClippedPrimitive],
    ) {
        if shapes.is_empty() {
            return;
        }
        let Gpu { device, queue, .. } = &self.gpu;
        // It returns the commands of paint callbacks, and the interface has none.
        (self.renderer).update_buffers(device, queue, encoder, shapes, screen);
        (self.renderer).render(&mut continue_on(encoder, view), shapes, screen);
    }
}

/// Begins a pass that keeps what `view` holds.
fn continue_on(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'static> {
    let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("interface"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Load,
                store: wgpu::StoreOp::Store,
            },
        })],
        ..Default::default()
    });
    pass.forget_lifetime()
}
