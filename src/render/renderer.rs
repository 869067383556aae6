//! One picture from start to finish: choosing how to draw the balls, uploading, and the passes.

use anyhow::{Context, Result};
use wgpu::BufferUsages as Usage;

use super::backdrop::Backdrop;
use super::balls::{Balls, Layering};
use super::convert::{self, Converter};
use super::culling::Culler;
use super::framing::Framing;
use super::gauges::Gauges;
use super::host_splat::HostSplats;
use super::labels::Labels;
use super::lines::Lines;
use super::params::Params;
use super::pipeline::{self, Factory};
use super::plan::{Plan, Splatter};
use super::scenery::Scenery;
use super::splat::Splats;
use super::{Draw, MARGIN, Shot, Target};
use crate::ball::Color;
use crate::device::{Gpu, Timer};
use crate::frame::{Frame, Line, Motions};

pub struct Renderer {
    gpu: Gpu,
    factory: Factory,
    draw: Draw,
    margin: Color,
    params: wgpu::Buffer,
    params_group: wgpu::BindGroup,
    backdrop: Backdrop,
    culler: Culler,
    balls: Balls,
    scenery: Scenery,
    splats: Option<Splats>,
    /// `None` until a picture has any.
    host_splats: Option<HostSplats>,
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
                host_splats: None,
                culler: Culler::default(),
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
        (self.draw == Draw::Auto && self.splats.is_none() && !self.gpu.caps.software)
            .then_some("this adapter has no compute shaders, so tiny balls are drawn as quads too")
    }

    /// Whether the last picture had splats.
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

    /// Lines for later pictures, over all else. Unlike a frame's own they may reach past the world,
    /// as far as the edges of the viewport.
    pub fn set_arrows(&mut self, lines: &[Line]) -> Result<()> {
        self.lines.update_arrows(&self.gpu, lines)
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
        let plan = self.prepare_balls(encoder, frame, shot.portion, &mut params)?;
        self.scenery.update(&self.factory, frame, shot.fraction)?;
        self.lines.update(&self.gpu, &frame.lines)?;
        self.labels.update(&self.gpu, &frame.labels, &params)?;
        if !frame.gauges.is_empty() {
            self.factory.on_demand(&mut self.gauges, Gauges::new)?;
        }
        if let Some(gauges) = &mut self.gauges {
            gauges.update(&self.gpu, &framing, frame)?;
        }
        self.gpu
            .queue
            .write_buffer(&self.params, 0, bytemuck::bytes_of(&params));

        let canvas = match &mut self.converter {
            Some(converter) => converter.canvas(&self.gpu, target.view)?,
            None => target.view.clone(),
        };
        self.paint(encoder, &canvas, &framing, plan, frame.style.background);
        if let Some(converter) = &self.converter {
            converter.copy(encoder, &self.params_group, target.view);
        }
        self.timer.resolve(encoder);
        Ok(())
    }

    /// Uploads the balls that the device draws, sums any splats, and sets `params.splat_radius`.
    fn prepare_balls(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        portion: f32,
        params: &mut Params,
    ) -> Result<Plan> {
        let crowd = self.culler.crowd(frame, params, portion)?;
        let is_able = self.gpu.caps.software && self.draw == Draw::Auto;
        let on_host = match crowd.motions {
            Motions::Host(host) if is_able && HostSplats::can_draw(params) => Some(host),
            _ => None,
        };
        let on_device = self.splats.as_mut().filter(|it| it.can_draw(params));
        let best = match (&on_host, &on_device) {
            (Some(_), _) => Some(Splatter::Host),
            (None, Some(_)) => Some(Splatter::Compute),
            (None, None) => None,
        };
        let plan = Plan::new(&crowd, params, best);
        params.splat_radius = plan.splat_radius;
        self.splatted = plan.splatter.is_some();

        let ids = match plan.splatter {
            Some(Splatter::Host) => crowd.radii.span_from(plan.quads_from),
            _ => 0..crowd.looks.len(),
        };
        (self.balls).update(&self.factory, encoder, &crowd, ids, params)?;
        match (plan.splatter, on_host, on_device) {
            (Some(Splatter::Host), Some(host), _) => {
                let splats = (self.factory).on_demand(&mut self.host_splats, HostSplats::new)?;
                splats.accumulate(params, &crowd, host)?
            }
            (Some(Splatter::Compute), _, Some(splats)) => {
                let timestamps = self.timer.compute_writes(true, false);
                let params = (&*params, &self.params_group);
                splats.accumulate(encoder, params, &self.balls, timestamps)?;
            }
            _ => {}
        }
        Ok(plan)
    }

    fn paint(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::TextureView,
        framing: &Framing,
        plan: Plan,
        background: Color,
    ) {
        let layering = plan.layering;
        let [r, g, b, _] = background.0.map(|channel| f64::from(channel) / 255.0);
        let start = match layering {
            Layering::Summed => wgpu::Color::TRANSPARENT,
            Layering::Stacked => wgpu::Color { r, g, b, a: 1.0 },
        };
        let is_first_pass = plan.splatter != Some(Splatter::Compute);
        let timestamps = self.timer.render_writes(is_first_pass, true);
        let mut pass = pipeline::begin_pass(encoder, "picture", view, start, timestamps);
        pass.set_bind_group(0, &self.params_group, &[]);

        if layering == Layering::Stacked {
            self.backdrop.draw_grid(&mut pass);
            self.scenery.draw_openings(&mut pass, layering);
        }
        (self.balls).draw(&mut pass, layering, self.culler.radii(), plan.quads_from);
        match (plan.splatter, &self.splats, &self.host_splats) {
            (Some(Splatter::Compute), Some(splats), _) => splats.draw(&mut pass, layering),
            (Some(Splatter::Host), _, Some(splats)) => splats.draw(&mut pass, layering),
            _ => {}
        }
        if layering == Layering::Summed {
            self.scenery.draw_openings(&mut pass, layering);
            self.backdrop.draw_behind(&mut pass);
        }
        self.scenery.draw_obstacles(&mut pass);
        // The margin also paints out whatever reaches past the edge of the world.
        self.backdrop.draw_surround(&mut pass);

        if confine(&mut pass, framing.clip) {
            self.lines.draw(&mut pass);
            self.labels.draw(&mut pass);
            if let Some(gauges) = &self.gauges {
                gauges.draw(&mut pass);
            }
        }
        if confine(&mut pass, framing.viewport) {
            self.lines.draw_arrows(&mut pass);
        }
    }
}

/// Keeps what is drawn next inside `rect`, unless that is empty. Returns whether it did.
fn confine(pass: &mut wgpu::RenderPass, rect: [f32; 4]) -> bool {
    let [left, top, right, bottom] = rect.map(|edge| edge as u32);
    let has_area = left < right && top < bottom;
    if has_area {
        pass.set_scissor_rect(left, top, right - left, bottom - top);
    }
    has_area
}
