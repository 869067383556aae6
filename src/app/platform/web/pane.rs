//! The canvas: its size, whether it can be seen, its display, and the means to draw on it.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use egui::{CursorIcon, OutputCommand, PlatformOutput, RawInput};

use super::graphics::Graphics;
use super::{host, probes};
use crate::app::painter::{Painted, Painter, Subject};
use crate::app::surface::{Offer, Presenting, Surface, WindowSwapchain};
use crate::device::{Gpu, Ticket};
use crate::pacing::{Answer, PresentMode, Refreshes, clock};
use crate::render::Draw;
use crate::simulation::{Backend, Physics};
use crate::stress::grouped;
use crate::ui::Desktop;

/// Outside its animation callback, nothing else holds a page to the speed of its device.
const MOST_UNFINISHED: usize = 2;

pub struct Pane {
    surface: Surface<WindowSwapchain>,
    pub painter: Painter,
    pub gpu: Gpu,
    pub(super) input: RawInput,
    /// In physical pixels.
    pub(super) canvas_size: [u32; 2],
    pub(super) pixel_ratio: f32,
    pub(super) is_hidden: bool,
    pub(super) wants_frame: bool,
    refreshes: Refreshes,
    /// The refresh that the animation callback in hand is for.
    pub(super) refresh: Option<Duration>,
    unfinished: VecDeque<Ticket>,
    held_since: Option<Duration>,
    scene_name: String,
}

impl Pane {
    pub fn new(Graphics { gpu, swapchain }: Graphics, refreshes: Refreshes) -> Result<Self> {
        Ok(Self {
            painter: Painter::new(&gpu, swapchain.offer.format, Draw::Auto)?,
            surface: Surface::new(swapchain),
            input: RawInput {
                max_texture_side: Some(gpu.device.limits().max_texture_dimension_2d as usize),
                ..RawInput::default()
            },
            gpu,
            canvas_size: [0; 2],
            pixel_ratio: 1.0,
            is_hidden: false,
            wants_frame: false,
            refreshes,
            refresh: None,
            unfinished: VecDeque::new(),
            held_since: None,
            scene_name: String::new(),
        })
    }

    pub(super) fn move_to(&mut self, Graphics { gpu, swapchain }: Graphics) -> Result<()> {
        (self.painter).move_to(&gpu, swapchain.offer.format, Draw::Auto)?;
        (self.surface, self.gpu) = (Surface::new(swapchain), gpu);
        self.unfinished.clear();
        Ok(())
    }

    /// Whether a frame outside the animation callback must wait for the device to finish an earlier
    /// one. Some browsers tell of that very late, so a callback also counts as word that it has.
    pub(super) fn is_held(&mut self) -> Result<bool> {
        let is_held =
            self.unfinished.len() == MOST_UNFINISHED && !self.gpu.is_done(self.unfinished[0])?;
        if is_held {
            self.held_since.get_or_insert_with(clock::now);
        }
        Ok(is_held)
    }

    /// An animation callback begins.
    pub(super) fn note_refresh(&mut self, time_ms: f64, is_busy: bool) {
        self.refreshes.note(time_ms, is_busy);
        self.unfinished.clear();
    }

    pub fn survey(&mut self) -> Option<f64> {
        self.refreshes.hz()
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden || self.canvas_size.contains(&0)
    }

    pub fn request_redraw(&mut self) {
        self.wants_frame = true;
    }

    pub fn was_withheld(&mut self) -> bool {
        false
    }

    pub fn backend(&self, _: Physics) -> Backend {
        Backend::Cpu
    }

    pub fn offer(&self) -> &Offer {
        &self.surface.swapchain.offer
    }

    /// A canvas past the adapter's largest texture is drawn smaller, and the browser stretches it.
    fn shrinkage(&self) -> f32 {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        limit as f32 / self.canvas_size.into_iter().fold(limit, u32::max) as f32
    }

    pub fn size(&self) -> [u32; 2] {
        (self.canvas_size).map(|side| (side as f32 * self.shrinkage()) as u32)
    }

    pub fn asked(&mut self) -> Duration {
        self.held_since.take().unwrap_or_else(clock::now)
    }

    pub fn acquire(&mut self, _: Presenting) -> Result<Option<wgpu::SurfaceTexture>> {
        self.surface.acquire(self.size(), Presenting::default())
    }

    pub fn released(&self) -> Duration {
        let now = clock::now();
        self.refresh.map_or(now, |refresh| refresh.min(now))
    }

    pub fn paint(&mut self, image: &wgpu::Texture, subject: &Subject) -> Result<Painted> {
        let scale = self.pixel_ratio * self.shrinkage();
        let mut painted = self
            .painter
            .paint(image, scale, self.input.take(), subject)?;
        self.follow(std::mem::take(&mut painted.platform));
        describe(subject);
        Ok(painted)
    }

    fn follow(&self, output: PlatformOutput) {
        probes::note_controls(&self.painter.context, &output);
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                host::copy(&text);
            }
        }
        host::set_pointer(css_cursor(output.cursor_icon));
        let zoom = self.painter.context.zoom_factor();
        host::set_typing(output.ime.map(|field| field.rect.top() * zoom));
    }

    pub fn present(&mut self, image: wgpu::SurfaceTexture, _: PresentMode, _: u64) {
        self.gpu.queue.present(image);
        if self.unfinished.len() == MOST_UNFINISHED {
            self.unfinished.pop_front();
        }
        self.unfinished.push_back(self.gpu.latest());
    }

    /// A browser never tells when a frame was shown.
    pub fn has_feedback(&self) -> bool {
        false
    }

    pub fn answers(&mut self) -> Vec<Answer> {
        Vec::new()
    }

    /// An animation callback lets no frame wait that the page could know of.
    pub fn queue(&self) -> u32 {
        0
    }

    pub fn desktop(&self) -> Desktop {
        Desktop {
            is_full_screen: host::is_full_screen(),
            takes_drops: true,
            is_browser: true,
        }
    }

    pub fn toggle_full_screen(&self) {
        host::toggle_full_screen();
    }

    pub fn name_scene(&mut self, name: &str) {
        if self.scene_name != name {
            self.scene_name = name.into();
            host::set_title(&format!("Ballpit: {name}"));
        }
    }
}

fn describe(subject: &Subject) {
    let status = &subject.snapshot.status;
    let state = if status.running { "Running" } else { "Paused" };
    let notice = status.notice.as_ref().map(|notice| &*notice.text);
    let notice = subject.error.or(notice).unwrap_or_default();
    host::describe(&grouped(status.count), state, subject.report.fps, notice);
}

/// Of those that the interface uses.
fn css_cursor(icon: CursorIcon) -> &'static str {
    use CursorIcon::*;
    match icon {
        Crosshair => "crosshair",
        Grab => "grab",
        Grabbing => "grabbing",
        Move | AllScroll => "move",
        PointingHand => "pointer",
        Text => "text",
        Progress | Wait => "progress",
        NotAllowed | NoDrop => "not-allowed",
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => "ew-resize",
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => "ns-resize",
        _ => "default",
    }
}
