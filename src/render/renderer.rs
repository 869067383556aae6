//! One picture from start to finish: choosing how to draw the balls, uploading, and the passes.

use anyhow::{Context, Result};
use wgpu::BufferUsages as Usage;

use super::backdrop::Backdrop;
use super::balls::{Balls, Layering};
use super::convert::{self, Converter};
use super::framing::Framing;
use super::gauges::Gauges;
use super::labels::Labels;
use super::lines::Lines;
use super::params::Params;
use super::pipeline::{self, Factory};
use super::scenery::Scenery;
use super::splat::Splats;
use super::{Draw, MARGIN, Shot, Target};
use crate::ball::Color;
use crate::device::{Gpu, Timer};
use crate::frame::Frame;

/// Balls of a smaller radius in pixels may be splatted. At this size, 6 × 6 pixels at most, a
/// splat costs a software adapter about what a quad does.
pub const SPLAT_RADIUS: f32 = 2.5;

/// Splatting has a cost for every pixel, which pays off from one tiny ball in this many.
const PIXELS_PER_SPLAT: usize = 100;

/// From this mean radius in pixels up, balls are stacked. Summing matters only in pixels that two
/// balls share, which at this size are 1% of even a packed pile.
const STACKING_RADIUS: f32 = 8.0;

pub struct Renderer {
    gpu: Gpu,
    factory: Factory,
    draw: Draw,
    margin: Color,
    params: wgpu::Buffer,
    params_group: wgpu::BindGroup,
    backdrop: Backdrop,
    balls: Balls,
    scenery: Scenery,
    splats: Option<Splats>,
    lines: Lines,
    labels: Labels,
    /// `None` until a frame has any.
    gauges: Option<Gauges>,
    converter: Option<Converter>,
    timer: Timer,
    splatted: bool,
}

impl Renderer {
    /// A renderer for targets of `format`.
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, draw: Draw) -> Result<Self> {
        let size = size_of::<Params>() as u64;
        let params = gpu.buffer("parameters", size, Usage::UNIFORM | Usage::COPY_DST)?;
        let build = || {
            let factory = Factory::new(gpu, convert::working_format(format));
            let balls = Balls::new(&factory);
            let splat_layout = balls.splat_layout.as_ref().filter(|_| draw == Draw::Auto);
            let binding = [params.as_entire_binding()];
            Self {
                gpu: gpu.clone(),
                draw,
                margin: MARGIN,
                params_group: pipeline::group(gpu, "parameters", &factory.params_layout, binding),
                params: params.clone(),
                backdrop: Backdrop::new(&factory),
                splats: splat_layout.map(|layout| Splats::new(&factory, layout)),
                balls,
                scenery: Scenery::default(),
                lines: Lines::new(&factory),
                labels: Labels::new(&factory),
                gauges: None,
                converter: (factory.format != format).then(|| Converter::new(&factory, format)),
                timer: Timer::new(gpu),
                splatted: false,
                factory,
            }
        };
        let built = gpu.allocate(build);
        built.with_context(|| format!("cannot draw with {}", gpu.name()))
    }

    /// Why drawing will be slower than was asked for.
    pub fn notice(&self) -> Option<&'static str> {
        (self.draw == Draw::Auto && self.splats.is_none())
            .then_some("this adapter has no compute shaders, so tiny balls are drawn as quads too")
    }

    /// Whether the last picture used the compute pass.
    pub fn splatted(&self) -> bool {
        self.splatted
    }

    /// The device's own time for a recent picture, where it has timestamps.
    pub fn gpu_ms(&self) -> Option<f32> {
        self.timer.milliseconds()
    }

    pub fn set_margin(&mut self, color: Color) {
        self.margin = color;
    }

    /// Records one picture. Submit `encoder` before drawing another, since they share buffers.
    pub fn draw(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        frame: &Frame,
        shot: &Shot,
    ) -> Result<()> {
        self.gpu.check()?;
        let framing = Framing::new(target, frame.world, shot.camera);
        let mut params = Params::new(&framing, frame, shot.fraction);
        self.backdrop
            .update(&self.gpu, &framing, &frame.style, self.margin)?;
        let shown = f64::from(shot.portion.clamp(0.0, 1.0)) * frame.looks.len() as f64;
        let shown = shown.round() as usize;
        self.balls
            .update(&self.factory, encoder, frame, shown, params.scale)?;
        self.scenery.update(&self.factory, frame, shot.fraction)?;
        self.lines.update(&self.gpu, &frame.lines)?;
        self.labels.update(&self.gpu, &frame.labels, &params)?;
        if !frame.gauges.is_empty() {
            self.factory.on_demand(&mut self.gauges, Gauges::new)?;
        }
        if let Some(gauges) = &mut self.gauges {
            gauges.update(&self.gpu, &framing, frame)?;
        }
        self.splat(encoder, &mut params)?;
        self.gpu
            .queue
            .write_buffer(&self.params, 0, bytemuck::bytes_of(&params));

        let canvas = match &mut self.converter {
            Some(converter) => converter.canvas(&self.gpu, target.view)?,
            None => target.view.clone(),
        };
        self.paint(encoder, &canvas, &params, frame.style.background);
        if let Some(converter) = &self.converter {
            converter.copy(encoder, &self.params_group, target.view);
        }
        self.timer.resolve(encoder);
        Ok(())
    }

    /// Runs the compute pass if it is worth its while, and if so sets `params.splat_radius`.
    fn splat(&mut self, encoder: &mut wgpu::CommandEncoder, params: &mut Params) -> Result<()> {
        self.splatted = false;
        let Some(splats) = &mut self.splats else {
            return Ok(());
        };
        let [_, _, width, height] = params.clip_rect();
        let tiny = self.balls.radii.count_below(SPLAT_RADIUS / params.scale);
        if tiny * PIXELS_PER_SPLAT >= width as usize * height as usize && splats.can_draw(params) {
            params.splat_radius = SPLAT_RADIUS;
            let timestamps = self.timer.compute_writes(true, false);
            splats.accumulate(
                encoder,
                (params, &self.params_group),
                &self.balls,
                timestamps,
            )?;
            self.splatted = true;
        }
        Ok(())
    }

    fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        params: &Params,
        background: Color,
    ) {
        let is_small = self.balls.radii.mean() * params.scale < STACKING_RADIUS;
        let [r, g, b, _] = background.0.map(|channel| f64::from(channel) / 255.0);
        let (layering, start) = match is_small || self.splatted {
            true => (Layering::Summed, wgpu::Color::TRANSPARENT),
            false => (Layering::Stacked, wgpu::Color { r, g, b, a: 1.0 }),
        };
        let timestamps = self.timer.render_writes(!self.splatted, true);
        let mut pass = pipeline::begin_pass(encoder, "picture", view, start, timestamps);
        pass.set_bind_group(0, &self.params_group, &[]);

        if layering == Layering::Stacked {
            self.backdrop.draw_grid(&mut pass);
            self.scenery.draw_openings(&mut pass, layering);
        }
        // The shaders decide each ball; the slack keeps rounding from losing one at the threshold.
        let quads_from = 0.999 * params.splat_radius / params.scale;
        self.balls.draw(&mut pass, layering, quads_from);
        if let Some(splats) = self.splats.as_ref().filter(|_| self.splatted) {
            splats.draw(&mut pass);
        }
        if layering == Layering::Summed {
            self.scenery.draw_openings(&mut pass, layering);
            self.backdrop.draw_behind(&mut pass);
        }
        self.scenery.draw_obstacles(&mut pass);
        // The margin also paints out whatever reaches past the edge of the world.
        self.backdrop.draw_surround(&mut pass);

        let [left, top, width, height] = params.clip_rect();
        if width > 0 && height > 0 {
            pass.set_scissor_rect(left, top, width, height);
            self.lines.draw(&mut pass);
            self.labels.draw(&mut pass);
            if let Some(gauges) = &self.gauges {
                gauges.draw(&mut pass);
            }
        }
    }
}
