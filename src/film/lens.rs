//! Which part of the world a picture shows, and the screen that it is drawn on.
//!
//! A view is fitted into the picture as the whole world would be. The renderer's camera never
//! leaves the world, so only what lies in both is drawn, and that is laid on the margin's colour.

use anyhow::{Context, Result};
use glam::{DVec2, UVec2};
use image::{Rgba, RgbaImage};

use crate::device::Gpu;
use crate::frame::Frame;
use crate::render::{Camera, Draw, MARGIN, Offscreen, Shot};
use crate::system::memory;

/// Left, top, right and bottom, in the world.
pub type Rect = [f64; 4];

/// The camera comes no closer than this many world pixels across.
pub const LEAST_VIEW: f64 = 4.0;

/// A picture exists four times over: as a texture, in a read-back buffer, copied out of that, and
/// in the form that its file takes.
const BYTES_A_PIXEL: u64 = 16;

/// Refuses a size for which the system would kill the process.
pub fn check_memory([width, height]: [u32; 2]) -> Result<()> {
    let bytes = u64::from(width) * u64::from(height) * BYTES_A_PIXEL;
    memory::check(bytes, format_args!("a picture of {width}x{height}"))
}

/// The part of `view` that lies in the world, if there is any.
pub fn visible([left, top, right, bottom]: Rect, world: [f64; 2]) -> Option<Rect> {
    let low = DVec2::new(left, top).max(DVec2::ZERO);
    let high = DVec2::new(right, bottom).min(world.into());
    low.cmplt(high)
        .all()
        .then_some([low.x, low.y, high.x, high.y])
}

pub fn size_of_view([left, top, right, bottom]: Rect) -> [f64; 2] {
    [right - left, bottom - top]
}

pub struct Lens {
    pub screen: Offscreen,
    pub optics: Optics,
}

/// What a lens shows, which can be worked out far from any device.
pub struct Optics {
    size: [u32; 2],
    /// The part of the picture that the screen fills: its corner and its size.
    corner: UVec2,
    inner: UVec2,
    /// `None` fits the whole world, whatever size it takes.
    close_up: Option<CloseUp>,
    /// Pixels of the picture for each logical one, in which lines have their widths.
    density: f64,
}

#[derive(Clone, Copy)]
struct CloseUp {
    /// The world point in the middle of the screen.
    middle: DVec2,
    /// Pixels for each world pixel.
    scale: f64,
}

/// What a lens sees.
#[derive(Clone, Copy)]
pub struct Sight {
    pub rect: Rect,
    /// Logical pixels for each world pixel.
    pub scale: f64,
}

impl Lens {
    pub fn new(gpu: &Gpu, draw: Draw, optics: Optics) -> Result<Self> {
        Ok(Self {
            screen: Offscreen::new(gpu, optics.inner.into(), draw)?,
            optics,
        })
    }

    /// Why drawing will be slower than was asked for.
    pub fn notice(&self) -> Option<&'static str> {
        self.screen.renderer.notice()
    }
}

impl Optics {
    /// For pictures of `size` that show `view` of a world, or else all of it.
    pub fn new(size: [u32; 2], view: Option<Rect>, world: [f64; 2]) -> Result<Self> {
        let (mut corner, mut inner, mut close_up) = (UVec2::ZERO, UVec2::from(size), None);
        if let Some(view) = view {
            let seen = visible(view, world).context("the view is outside the world")?;
            let whole = inner.as_dvec2();
            let scale = (whole / DVec2::from(size_of_view(view))).min_element();
            let centre = DVec2::new(view[0].midpoint(view[2]), view[1].midpoint(view[3]));
            let pixel = |x, y| ((DVec2::new(x, y) - centre) * scale + whole / 2.0).round();
            corner = pixel(seen[0], seen[1]).as_uvec2().min(inner - 1);
            inner = (pixel(seen[2], seen[3]).as_uvec2()).clamp(corner + 1, inner) - corner;
            let middle = corner.as_dvec2() + inner.as_dvec2() / 2.0;
            close_up = Some(CloseUp {
                middle: centre + (middle - whole / 2.0) / scale,
                scale,
            });
        }
        Ok(Self {
            size,
            corner,
            inner,
            close_up,
            density: 1.0,
        })
    }

    /// Widens trails and arrows for a picture that is `density` times as large as it was seen.
    pub fn with_density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Moves a close view to `point`, or as near as the world's edges allow.
    pub(super) fn look_at(&mut self, point: [f64; 2]) {
        if let Some(close_up) = &mut self.close_up {
            close_up.middle = point.into();
        }
    }

    pub(super) fn sight(&self, world: [f32; 2]) -> Sight {
        let view = self.camera(world).view(world, self.inner.as_vec2().into());
        let [left, top] = view.to_world([0.0; 2]);
        let [right, bottom] = view.to_world(self.inner.as_dvec2().into());
        Sight {
            rect: [left, top, right, bottom],
            scale: view.scale / self.density,
        }
    }

    fn camera(&self, world: [f32; 2]) -> Camera {
        let mut camera = Camera::default();
        if let Some(CloseUp { middle, scale }) = self.close_up {
            let (viewport, half) = (self.inner.as_vec2().into(), self.inner.as_dvec2() / 2.0);
            let fitted = camera.view(world, viewport);
            camera.zoom_about(&fitted, half.into(), scale / fitted.scale);
            let close = camera.view(world, viewport);
            let found = DVec2::from(close.to_screen(middle.into()));
            camera.pan(&close, (half - found).into());
        }
        camera
    }

    /// Widens the frame's lines, and says how to draw it.
    pub(super) fn shot(&self, frame: &mut Frame, fraction: f32) -> Shot {
        for line in &mut frame.lines {
            line.width *= self.density as f32;
        }
        Shot {
            camera: self.camera(frame.world),
            fraction,
            ..Shot::default()
        }
    }

    /// The whole picture, from what the screen showed.
    pub fn mount(&self, drawn: RgbaImage) -> RgbaImage {
        if self.inner == UVec2::from(self.size) {
            return drawn;
        }
        let mut picture = RgbaImage::from_pixel(self.size[0], self.size[1], Rgba(MARGIN.0));
        let [x, y] = self.corner.to_array().map(i64::from);
        image::imageops::replace(&mut picture, &drawn, x, y);
        picture
    }
}
