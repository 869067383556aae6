//! The window itself: its size, whether it can be seen, its monitor, and the means to draw in it.

use std::sync::Arc;

use anyhow::{Context, Result};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window};

use super::Setup;
use super::painter::Painter;
use super::surface::{Offer, Surface, WindowSwapchain};
use crate::gpu::{self, Gpu};
use crate::pacing::PresentMode;

const DEFAULT_SIZE: [u32; 2] = [800, 600];
/// Below this the controls do not fit.
const LEAST_SIZE: [u32; 2] = [480, 320];

pub struct View {
    surface: Surface<WindowSwapchain>,
    pub painter: Painter,
    pub gpu: Gpu,
    pub window: Arc<Window>,
    /// In physical pixels, as last reported. Asking an X11 window that has just gone would panic.
    size: [u32; 2],
    is_covered: bool,
    is_minimised: bool,
    scene_name: String,
}

impl View {
    pub fn open(event_loop: &ActiveEventLoop, setup: &Setup) -> Result<Self> {
        let size = setup.size.unwrap_or(DEFAULT_SIZE);
        let least = [0, 1].map(|axis| size[axis].min(LEAST_SIZE[axis]));
        let attributes = Window::default_attributes()
            .with_title(title(&setup.scene.name))
            .with_inner_size(LogicalSize::<u32>::from(size))
            .with_min_inner_size(LogicalSize::<u32>::from(least));
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.context("cannot open a window")?);

        let instance = gpu::instance(Some(Box::new(event_loop.owned_display_handle())));
        // With no driver there is no surface either, and the missing adapter is the better message.
        let surface = instance.create_surface(Arc::clone(&window));
        let gpu = Gpu::new(instance, surface.as_ref().ok(), setup.adapter.as_deref())?;
        let surface = surface.context("the graphics driver cannot draw in this window")?;
        let swapchain = WindowSwapchain::new(&gpu, &window, surface)?;
        Ok(Self {
            painter: Painter::new(&gpu, &window, swapchain.offer.format, setup.draw)?,
            surface: Surface::new(swapchain),
            size: window.inner_size().into(),
            gpu,
            window,
            is_covered: false,
            is_minimised: false,
            scene_name: setup.scene.name.clone(),
        })
    }

    /// Returns whether the event calls for a new picture.
    pub fn handle(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::Resized(size) => self.size = size.into(),
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            _ => {}
        }
        self.painter.handle(&self.window, event)
    }

    /// Asks what no event tells: whether the window is minimised, and its monitor's refresh rate.
    pub fn survey(&mut self) -> Option<f64> {
        self.is_minimised = self.window.is_minimized() == Some(true);
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        (millihertz > 0).then(|| f64::from(millihertz) / 1e3)
    }

    pub fn is_hidden(&self) -> bool {
        self.is_covered || self.is_minimised || self.size.contains(&0)
    }

    pub fn offer(&self) -> &Offer {
        &self.surface.swapchain.offer
    }

    /// A window past the adapter's largest texture is drawn only up to that size.
    pub fn acquire(&mut self, mode: PresentMode) -> Result<Option<wgpu::SurfaceTexture>> {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        self.surface
            .acquire(self.size.map(|side| side.min(limit)), mode)
    }

    pub fn present(&self, image: wgpu::SurfaceTexture, mode: PresentMode) {
        // On Wayland this holds back the next redraw until the compositor wants one. That keeps
        // Fifo from blocking in a hidden window, but would throttle the other modes.
        if mode == PresentMode::Fifo {
            self.window.pre_present_notify();
        }
        self.gpu.queue.present(image);
    }

    pub fn toggle_full_screen(&self) {
        let is_windowed = self.window.fullscreen().is_none();
        self.window
            .set_fullscreen(is_windowed.then_some(Fullscreen::Borderless(None)));
    }

    pub fn name_scene(&mut self, name: &str) {
        if self.scene_name != name {
            self.scene_name = name.into();
            self.window.set_title(&title(name));
        }
    }
}

fn title(scene_name: &str) -> String {
    format!("Ballpit: {scene_name}")
}
