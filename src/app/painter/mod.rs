//! Runs the interface, and draws the world and the interface over it.

mod damage;
mod fans;
mod panels;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use anyhow::Result;
use egui::{PlatformOutput, RawInput, Rect, ViewportId};

#[cfg(target_family = "wasm")]
use super::platform::Textures;
use super::sim_loop::Snapshot;
use crate::device::Gpu;
use crate::pacing::{LoopReport, clock};
use crate::render::{Draw, Renderer, Shot, Target, Viewport};
use crate::session::Kept;
use crate::ui::{self, Action, Desktop, Export, Graphics, Stress, Ui};
use panels::Panels;

pub struct Painter {
    gpu: Gpu,
    pub adapter: String,
    world: Renderer,
    pub ui: Ui,
    pub context: egui::Context,
    panels: Panels,
    #[cfg(target_family = "wasm")]
    textures: Textures,
}

/// What one picture shows.
pub struct Subject<'a> {
    pub snapshot: &'a Snapshot,
    pub report: &'a LoopReport,
    pub stress: &'a Stress,
    pub export: &'a Export,
    pub kept: &'a Kept,
    pub desktop: Desktop,
    pub error: Option<&'a str>,
    pub blend: f32,
    /// The share of the balls to draw.
    pub portion: f32,
}

pub struct Painted {
    pub actions: Vec<Action>,
    pub platform: PlatformOutput,
    /// How soon the interface wants to be drawn again.
    pub repaint_delay: Duration,
    /// Why the world is missing from the picture.
    pub error: Option<anyhow::Error>,
}

impl Painter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, draw: Draw) -> Result<Self> {
        let (world, panels) = renderers(gpu, format, draw)?;
        let context = egui::Context::default();
        // The interface has its own steps of text size, which stop where the layout would break.
        context.options_mut(|options| options.zoom_with_keyboard = false);
        Ok(Self {
            gpu: gpu.clone(),
            adapter: gpu.name(),
            world,
            ui: Ui::new(&context),
            context,
            panels,
            #[cfg(target_family = "wasm")]
            textures: Textures::default(),
        })
    }

    /// Goes on with another device, and with the interface as it was.
    #[cfg(target_family = "wasm")]
    pub fn move_to(&mut self, gpu: &Gpu, format: wgpu::TextureFormat, draw: Draw) -> Result<()> {
        (self.world, self.panels) = renderers(gpu, format, draw)?;
        (self.gpu, self.adapter) = (gpu.clone(), gpu.name());
        for (id, change) in self.textures.changes() {
            self.panels.update_texture(id, change);
        }
        Ok(())
    }

    pub fn gpu_ms(&self) -> Option<f64> {
        self.world.gpu_ms().map(f64::from)
    }

    /// Fails only if the device has.
    pub fn paint(
        &mut self,
        image: &wgpu::Texture,
        scale_factor: f32,
        input: RawInput,
        subject: &Subject,
    ) -> Result<Painted> {
        let size_in_pixels = [image.width(), image.height()];
        let (egui, output) = self.run_ui(input, size_in_pixels, scale_factor, subject);
        #[cfg(target_family = "wasm")]
        self.textures.follow(&egui.textures_delta);
        // The text size is in it, and may have changed as this frame began.
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels,
            pixels_per_point: egui.pixels_per_point,
        };

        let view = image.create_view(&Default::default());
        let target = Target {
            view: &view,
            viewport: viewport(output.stage, &screen),
            scale_factor: screen.pixels_per_point,
        };
        let shot = Shot {
            camera: output.camera,
            fraction: subject.blend,
            portion: subject.portion,
        };
        let mut encoder = self.gpu.encoder("window");
        let was_splatted = self.world.splatted();
        let frame = &subject.snapshot.frame;
        let drawn = (self.world.set_arrows(&output.arrows))
            .and_then(|()| self.world.draw(&mut encoder, &target, frame, &shot));
        let mut shapes = self.context.tessellate(egui.shapes, egui.pixels_per_point);
        fans::recut(&mut shapes);
        self.gpu.check()?;
        // egui's renderer panics if the device fails under it, and the failure is the better reason.
        let panels = catch_unwind(AssertUnwindSafe(|| {
            (self.panels).draw(encoder, &view, &screen, &shapes, egui.textures_delta);
        }));
        if let Err(panic) = panels {
            self.gpu.finish()?;
            resume_unwind(panic);
        }
        self.gpu.poll()?;
        Ok(Painted {
            platform: egui.platform_output,
            actions: output.actions,
            // The interface has just named the method of the picture before.
            repaint_delay: match self.world.splatted() == was_splatted {
                true => egui.viewport_output[&ViewportId::ROOT].repaint_delay,
                false => Duration::ZERO,
            },
            error: drawn.err(),
        })
    }

    fn run_ui(
        &mut self,
        mut raw: RawInput,
        size_in_pixels: [u32; 2],
        scale_factor: f32,
        subject: &Subject,
    ) -> (egui::FullOutput, ui::Output) {
        let size = egui::Vec2::from(size_in_pixels.map(|side| side as f32));
        raw.screen_rect = Some(Rect::from_min_size(
            egui::Pos2::ZERO,
            size / (scale_factor * self.context.zoom_factor()),
        ));
        raw.time = Some(clock::now().as_secs_f64());
        let root = raw.viewports.entry(ViewportId::ROOT).or_default();
        root.native_pixels_per_point = Some(scale_factor);

        let input = ui::Input {
            frame: &subject.snapshot.frame,
            status: &subject.snapshot.status,
            report: subject.report,
            blend: subject.blend,
            graphics: Graphics {
                adapter: &self.adapter,
                is_software: self.gpu.caps.software,
                splatted: self.world.splatted(),
                quads_only: self.world.notice(),
            },
            stress: subject.stress,
            export: subject.export,
            kept: subject.kept,
            desktop: subject.desktop,
            error: subject.error,
        };
        let mut output = ui::Output {
            actions: Vec::new(),
            stage: Rect::ZERO,
            camera: Default::default(),
            arrows: Vec::new(),
        };
        // egui may lay a frame out twice. The input comes with the first pass only.
        let egui = self.context.run_ui(raw, |root| {
            let pass = self.ui.show(root, &input);
            output.actions.extend(pass.actions);
            (output.stage, output.camera) = (pass.stage, pass.camera);
            output.arrows = pass.arrows;
        });
        (egui, output)
    }
}

/// For the world, and for the interface.
fn renderers(gpu: &Gpu, format: wgpu::TextureFormat, draw: Draw) -> Result<(Renderer, Panels)> {
    let mut world = Renderer::new(gpu, format, draw)?;
    world.set_margin(ui::SURROUND);
    Ok((world, Panels::new(gpu, format)?))
}

/// The stage in whole pixels: inside the image and at least one, however small the window.
fn viewport(stage: Rect, screen: &egui_wgpu::ScreenDescriptor) -> Viewport {
    let pixel = |points: f32| (points * screen.pixels_per_point).round() as u32;
    let [x, y] = [0, 1].map(|axis| {
        let side = screen.size_in_pixels[axis];
        let start = pixel(stage.min[axis]).min(side - 1);
        (start, pixel(stage.max[axis]).clamp(start + 1, side) - start)
    });
    Viewport {
        origin: [x.0, y.0],
        size: [x.1, y.1],
    }
}

#[cfg(test)]
mod tests;
