//! The window's surface, and its recovery from whatever the window system does to it.

use anyhow::{Context, Result, anyhow};
use wgpu::{CurrentSurfaceTexture, TextureFormat};

use crate::device::Gpu;
use crate::pacing::{Mode, PresentMode};
use crate::system::IN_BROWSER;

/// A surface that is lost this many times in a row is not coming back.
const MOST_LOSSES: u32 = 20;

/// How a surface hands frames to the display.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Presenting {
    pub mode: PresentMode,
    /// A finished frame may wait while the next is drawn.
    pub may_queue: bool,
}

/// The boundary with the window system, where tests put faults.
pub trait Swapchain {
    type Image;
    fn configure(&mut self, size: [u32; 2], how: Presenting) -> Result<()>;
    fn acquire(&mut self) -> Acquired<Self::Image>;
}

pub enum Acquired<Image> {
    Ready(Image),
    /// Usable, but configuring again may be better.
    Suboptimal(Image),
    /// Timed out, or the window is covered.
    Unavailable,
    Outdated,
    /// The next `configure` makes a new surface.
    Lost,
}

pub struct Surface<S> {
    pub swapchain: S,
    configured: Option<([u32; 2], Presenting)>,
    was_suboptimal: bool,
    losses: u32,
}

impl<S: Swapchain> Surface<S> {
    pub fn new(swapchain: S) -> Self {
        Self {
            swapchain,
            configured: None,
            was_suboptimal: false,
            losses: 0,
        }
    }

    /// An image to draw on, or `None` if there is none for now.
    pub fn acquire(&mut self, size: [u32; 2], how: Presenting) -> Result<Option<S::Image>> {
        if size.contains(&0) {
            return Ok(None);
        }
        // A second attempt follows a repair, so that a resize costs no frame.
        for _ in 0..2 {
            if self.configured.take() != Some((size, how))
                && let Err(error) = self.swapchain.configure(size, how)
            {
                self.count_loss(error)?;
                continue;
            }
            let (image, is_suboptimal) = match self.swapchain.acquire() {
                Acquired::Ready(image) => (Some(image), false),
                Acquired::Suboptimal(image) => (Some(image), true),
                Acquired::Unavailable => (None, false),
                Acquired::Outdated => continue,
                Acquired::Lost => {
                    self.count_loss(anyhow!("the window system withdrew it"))?;
                    continue;
                }
            };
            // Some surfaces are suboptimal for good, and must not be configured for every frame.
            let retry = is_suboptimal && !self.was_suboptimal;
            self.configured = (!retry).then_some((size, how));
            (self.was_suboptimal, self.losses) = (is_suboptimal, 0);
            return Ok(image);
        }
        Ok(None)
    }

    fn count_loss(&mut self, cause: anyhow::Error) -> Result<()> {
        self.losses += 1;
        if self.losses >= MOST_LOSSES {
            return Err(cause.context("the window's surface was lost and cannot be restored"));
        }
        Ok(())
    }
}

/// What a surface can do.
pub struct Offer {
    pub format: TextureFormat,
    /// For the modes that do not wait for the display.
    free_running: PresentMode,
}

impl Offer {
    fn new(formats: &[TextureFormat], modes: &[wgpu::PresentMode]) -> Result<Self> {
        // Colours are blended as they are stored, which a plain format does with no conversion.
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let find = |wanted: [_; 2]| formats.iter().find(|format| wanted.contains(*format));
        let format = find(plain)
            .or(find(plain.map(|format| format.add_srgb_suffix())))
            .or(formats.first())
            .context("this adapter cannot draw in the window; choose another with --adapter")?;
        let free_running = [PresentMode::Immediate, PresentMode::Mailbox]
            .into_iter()
            .find(|&mode| modes.contains(&to_wgpu(mode)))
            .unwrap_or(PresentMode::Fifo);
        Ok(Self {
            format: *format,
            free_running,
        })
    }

    pub fn present_mode(&self, mode: Mode) -> PresentMode {
        if mode.waits_for_display() {
            PresentMode::Fifo
        } else {
            self.free_running
        }
    }

    pub fn is_only_fifo(&self) -> bool {
        self.free_running == PresentMode::Fifo
    }
}

fn to_wgpu(mode: PresentMode) -> wgpu::PresentMode {
    match mode {
        PresentMode::Fifo => wgpu::PresentMode::Fifo,
        PresentMode::Mailbox => wgpu::PresentMode::Mailbox,
        PresentMode::Immediate => wgpu::PresentMode::Immediate,
    }
}

pub struct WindowSwapchain {
    pub offer: Offer,
    /// How often it has been configured.
    pub generation: u64,
    surface: Option<wgpu::Surface<'static>>,
    gpu: Gpu,
    target: Box<dyn Fn() -> wgpu::SurfaceTarget<'static>>,
}

impl WindowSwapchain {
    /// `target` gives what `surface` was made from, for making another.
    pub fn new(
        gpu: &Gpu,
        surface: wgpu::Surface<'static>,
        target: impl Fn() -> wgpu::SurfaceTarget<'static> + 'static,
    ) -> Result<Self> {
        let capabilities = surface.get_capabilities(&gpu.adapter);
        // A canvas has no modes, and shows the newest frame that was drawn on it.
        let modes = match IN_BROWSER {
            true => &[wgpu::PresentMode::Mailbox][..],
            false => &capabilities.present_modes,
        };
        Ok(Self {
            offer: Offer::new(&capabilities.formats, modes)?,
            generation: 0,
            surface: Some(surface),
            gpu: gpu.clone(),
            target: Box::new(target),
        })
    }
}

impl Swapchain for WindowSwapchain {
    type Image = wgpu::SurfaceTexture;

    fn configure(&mut self, [width, height]: [u32; 2], how: Presenting) -> Result<()> {
        self.generation += 1;
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => self.gpu.instance.create_surface((self.target)())?,
        };
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.offer.format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width,
            height,
            present_mode: if IN_BROWSER {
                wgpu::PresentMode::Fifo
            } else {
                to_wgpu(how.mode)
            },
            desired_maximum_frame_latency: 1 + u32::from(how.may_queue),
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        self.gpu
            .allocate(|| surface.configure(&self.gpu.device, &configuration))?;
        self.surface = Some(surface);
        Ok(())
    }

    fn acquire(&mut self) -> Acquired<Self::Image> {
        use CurrentSurfaceTexture::*;
        match self
            .surface
            .as_ref()
            .map(wgpu::Surface::get_current_texture)
        {
            Some(Success(image)) => Acquired::Ready(image),
            Some(Suboptimal(image)) => Acquired::Suboptimal(image),
            Some(Timeout | Occluded) => Acquired::Unavailable,
            Some(Outdated) => Acquired::Outdated,
            Some(Lost | Validation) | None => {
                self.surface = None;
                Acquired::Lost
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::Acquired::*;
    use super::*;

    /// Plays its faults, and then works.
    #[derive(Default)]
    struct Faulty {
        faults: VecDeque<Acquired<()>>,
        refusals: u32,
        configured: Vec<[u32; 2]>,
    }

    impl Swapchain for Faulty {
        type Image = ();

        fn configure(&mut self, size: [u32; 2], _: Presenting) -> Result<()> {
            if self.refusals > 0 {
                self.refusals -= 1;
                return Err(crate::device::Fault::OutOfMemory.into());
            }
            self.configured.push(size);
            Ok(())
        }

        fn acquire(&mut self) -> Acquired<()> {
            self.faults.pop_front().unwrap_or(Ready(()))
        }
    }

    /// Which of four frames get an image, and how often the surface is configured.
    fn survive(faults: impl Into<VecDeque<Acquired<()>>>, refusals: u32) -> ([bool; 4], usize) {
        let mut surface = Surface::new(Faulty {
            faults: faults.into(),
            refusals,
            ..Faulty::default()
        });
        let drawn = [(); 4].map(|()| {
            surface
                .acquire([8, 8], Presenting::default())
                .unwrap()
                .is_some()
        });
        (drawn, surface.swapchain.configured.len())
    }

    #[test]
    fn an_outdated_or_lost_surface_costs_no_frame() {
        assert_eq!(survive([], 0), ([true; 4], 1));
        assert_eq!(survive([Outdated], 0), ([true; 4], 2));
        assert_eq!(survive([Ready(()), Lost], 0), ([true; 4], 2));
        assert_eq!(survive([], 1), ([true; 4], 1));
    }

    #[test]
    fn a_frame_is_skipped_rather_than_retried_for_ever() {
        assert_eq!(survive([Unavailable], 0), ([false, true, true, true], 1));
        assert_eq!(
            survive([Outdated, Outdated], 0),
            ([false, true, true, true], 3)
        );
    }

    #[test]
    fn a_surface_that_stays_suboptimal_is_configured_again_only_once() {
        assert_eq!(survive([(); 4].map(Suboptimal), 0), ([true; 4], 2));
    }

    #[test]
    fn a_surface_that_never_comes_back_ends_with_the_reason() {
        let mut surface = Surface::new(Faulty {
            refusals: u32::MAX,
            ..Faulty::default()
        });
        let error =
            (0..MOST_LOSSES).find_map(|_| surface.acquire([8, 8], Presenting::default()).err());
        let message = format!("{:#}", error.unwrap());
        assert!(message.contains("cannot be restored") && message.contains("out of memory"));
    }

    #[test]
    fn a_surface_is_never_configured_with_no_area() {
        let mut surface = Surface::new(Faulty::default());
        for size in [[8, 8], [0, 8], [8, 0], [8, 8], [9, 8]] {
            let image = surface.acquire(size, Presenting::default()).unwrap();
            assert_eq!(image.is_none(), size.contains(&0));
        }
        assert_eq!(surface.swapchain.configured, [[8, 8], [9, 8]]);
    }

    #[test]
    fn a_missing_format_or_present_mode_has_a_substitute() {
        use TextureFormat::*;
        use wgpu::PresentMode::*;
        let offer = |formats: &[_], modes: &[_]| {
            let offer = Offer::new(formats, modes).unwrap();
            assert_eq!(offer.present_mode(Mode::Vsync), PresentMode::Fifo);
            (offer.format, offer.present_mode(Mode::Sleep))
        };
        let full = offer(&[Bgra8UnormSrgb, Bgra8Unorm], &[Fifo, Mailbox, Immediate]);
        assert_eq!(full, (Bgra8Unorm, PresentMode::Immediate));
        let some = offer(&[Rgba16Float, Rgba8UnormSrgb], &[Fifo, Mailbox]);
        assert_eq!(some, (Rgba8UnormSrgb, PresentMode::Mailbox));
        assert_eq!(
            offer(&[Rgb10a2Unorm], &[Fifo]),
            (Rgb10a2Unorm, PresentMode::Fifo)
        );
        assert!(Offer::new(&[], &[]).is_err());
    }
}
