//! The window itself: its size, whether it can be seen, its monitor, and the means to draw in it.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

use super::feedback::{self, Feedback};
use super::{Setup, cover};
use crate::app::painter::{Painted, Painter, Subject};
use crate::app::surface::{Offer, Presenting, Surface, WindowSwapchain};
use crate::device::{self, Gpu};
use crate::pacing::{Answer, PresentMode, clock};
use crate::simulation::{Backend, Physics};
use crate::ui::Desktop;

const DEFAULT_SIZE: [u32; 2] = [800, 600];
/// Below this the controls do not fit.
const LEAST_SIZE: [u32; 2] = [480, 320];
/// A redraw that takes this much longer to be granted than the last was held back on purpose.
const WITHHELD: Duration = Duration::from_secs(1);

pub struct Pane {
    feedback: Option<Box<dyn Feedback>>,
    surface: Surface<WindowSwapchain>,
    pub painter: Painter,
    input: egui_winit::State,
    pub gpu: Gpu,
    window: Arc<Window>,
    /// In physical pixels, as last reported. Asking an X11 window that has just gone would panic.
    size: [u32; 2],
    is_covered: bool,
    /// Minimised, or covered on a system that has no event for that.
    is_put_away: bool,
    takes_drops: bool,
    queue: u32,
    /// When the redraw now awaited was asked for, and how long the last one took to come.
    redraw_asked: Option<Duration>,
    redraw_wait: Duration,
    scene_name: String,
}

impl Pane {
    pub fn open(event_loop: &ActiveEventLoop, setup: &Setup) -> Result<Self> {
        let size = setup.size.unwrap_or(DEFAULT_SIZE);
        let least = [0, 1].map(|axis| size[axis].min(LEAST_SIZE[axis]));
        let attributes = identity()
            .with_title(title(&setup.scene.name))
            .with_inner_size(LogicalSize::<u32>::from(size))
            .with_min_inner_size(LogicalSize::<u32>::from(least));
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.context("cannot open a window")?);

        let instance = device::instance(Some(Box::new(event_loop.owned_display_handle())));
        // With no driver there is no surface either, and the missing adapter is the better message.
        let surface = instance.create_surface(Arc::clone(&window));
        let gpu = Gpu::new(instance, surface.as_ref().ok(), setup.adapter.as_deref())?;
        let surface = surface.context("the graphics driver cannot draw in this window")?;
        let target = Arc::clone(&window);
        let swapchain = WindowSwapchain::new(&gpu, surface, move || Arc::clone(&target).into())?;
        let painter = Painter::new(&gpu, swapchain.offer.format, setup.draw)?;
        let texture_side = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let (context, root) = (painter.context.clone(), egui::ViewportId::ROOT);
        let display = event_loop.display_handle().map(|it| it.as_raw());
        Ok(Self {
            feedback: feedback::open(&window),
            input: egui_winit::State::new(context, root, &window, None, None, texture_side),
            painter,
            surface: Surface::new(swapchain),
            size: window.inner_size().into(),
            gpu,
            window,
            is_covered: false,
            is_put_away: false,
            queue: display.as_ref().map_or(1, |&display| queue(display)),
            takes_drops: display.is_ok_and(takes_drops),
            redraw_asked: None,
            redraw_wait: Duration::ZERO,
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
        self.input.on_window_event(&self.window, event).repaint
    }

    /// Asks what no event tells: whether the window is put away, and its monitor's refresh rate.
    pub fn survey(&mut self) -> Option<f64> {
        self.is_put_away =
            self.window.is_minimized() == Some(true) || cover::is_covered(&self.window);
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        (millihertz > 0).then(|| f64::from(millihertz) / 1e3)
    }

    pub fn is_hidden(&self) -> bool {
        self.is_covered || self.is_put_away || self.size.contains(&0)
    }

    pub fn request_redraw(&mut self) {
        self.redraw_asked.get_or_insert_with(clock::now);
        self.window.request_redraw();
    }

    /// Call at each redraw. Wayland never says that a window is hidden: it only withholds these.
    pub fn was_withheld(&mut self) -> bool {
        let wait = self
            .redraw_asked
            .take()
            .map_or(Duration::ZERO, |asked| clock::now() - asked);
        wait > std::mem::replace(&mut self.redraw_wait, wait) + WITHHELD
    }

    pub fn backend(&self, physics: Physics) -> Backend {
        match physics {
            Physics::Cpu => Backend::Cpu,
            Physics::Gpu => Backend::Gpu(self.gpu.clone()),
        }
    }

    pub fn offer(&self) -> &Offer {
        &self.surface.swapchain.offer
    }

    /// In physical pixels. A window past the adapter's largest texture is drawn only up to that size.
    pub fn size(&self) -> [u32; 2] {
        let limit = self.gpu.device.limits().max_texture_dimension_2d;
        self.size.map(|side| side.min(limit))
    }

    pub fn acquire(&mut self, how: Presenting) -> Result<Option<wgpu::SurfaceTexture>> {
        self.surface.acquire(self.size(), how)
    }

    /// When the frame in hand began to wait for an image. Call it just before [`Self::acquire`].
    pub fn asked(&mut self) -> Duration {
        clock::now()
    }

    /// When the display let the loop go on. Call it just after [`Self::acquire`].
    pub fn released(&self) -> Duration {
        clock::now()
    }

    pub fn paint(&mut self, image: &wgpu::Texture, subject: &Subject) -> Result<Painted> {
        let (scale_factor, input) = (
            self.window.scale_factor(),
            self.input.egui_input_mut().take(),
        );
        let mut painted = self
            .painter
            .paint(image, scale_factor as f32, input, subject)?;
        self.input
            .handle_platform_output(&self.window, std::mem::take(&mut painted.platform));
        Ok(painted)
    }

    /// `id` comes back in the answer about this frame.
    pub fn present(&mut self, image: wgpu::SurfaceTexture, mode: PresentMode, id: u64) {
        // On Wayland this holds back the next redraw until the compositor wants one. That keeps
        // Fifo from blocking in a hidden window, but would throttle the other modes.
        if mode == PresentMode::Fifo {
            self.window.pre_present_notify();
        }
        if let Some(feedback) = &mut self.feedback {
            feedback.ask(id, self.surface.swapchain.generation);
        }
        self.gpu.queue.present(image);
    }

    /// Whether the system has a way to tell when frames are shown. It may still not use it.
    pub fn has_feedback(&self) -> bool {
        self.feedback.is_some()
    }

    pub fn answers(&mut self) -> Vec<Answer> {
        let feedback = self.feedback.as_mut();
        feedback.map_or(Vec::new(), |feedback| feedback.answers())
    }

    /// How many finished frames may wait under `vsync` while the next is drawn.
    pub fn queue(&self) -> u32 {
        self.queue
    }

    pub fn window(&self) -> &Arc<Window> {
        &self.window
    }

    pub fn desktop(&self) -> Desktop {
        Desktop {
            is_full_screen: self.window.fullscreen().is_some(),
            takes_drops: self.takes_drops,
            is_browser: false,
        }
    }

    /// Brings the window into view, as far as the system allows.
    pub fn raise(&self) {
        self.window.set_minimized(false);
        self.window.focus_window();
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

/// X11 and Windows take the icon from the window. Wayland looks it up in the `.desktop` file of this
/// name, and macOS in the bundle.
fn identity() -> WindowAttributes {
    let attributes = Window::default_attributes().with_window_icon(icon());
    #[cfg(windows)]
    let attributes =
        winit::platform::windows::WindowAttributesExtWindows::with_taskbar_icon(attributes, icon());
    #[cfg(target_os = "linux")]
    let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
        attributes, "ballpit", "ballpit",
    );
    attributes
}

fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(include_bytes!("../../../../assets/icon.png")).ok()?;
    // The file is large enough for the Dock. A title bar and a task bar need far less.
    let picture = picture.thumbnail(64, 64).into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}

/// winit delivers no dropped files on Wayland.
fn takes_drops(display: RawDisplayHandle) -> bool {
    !matches!(display, RawDisplayHandle::Wayland(_))
}

/// Wayland's frame callbacks let no frame wait. Elsewhere the surface is configured for one.
fn queue(display: RawDisplayHandle) -> u32 {
    u32::from(!matches!(display, RawDisplayHandle::Wayland(_)))
}

#[cfg(test)]
mod tests {
    use winit::raw_window_handle::{WaylandDisplayHandle, WindowsDisplayHandle};

    use super::*;

    #[test]
    fn only_wayland_takes_no_drops() {
        let wayland = WaylandDisplayHandle::new(std::ptr::NonNull::dangling());
        assert!(!takes_drops(wayland.into()));
        assert!(takes_drops(WindowsDisplayHandle::new().into()));
    }
}
