//! Draws a [`Frame`](crate::frame::Frame) into a texture, for the window and for files alike.
//!
//! Small balls come first, onto a transparent target, whose alpha then says how much of each pixel
//! they cover, and the backdrop fills what is left. In that order they can add their coverage, so
//! that a crowd which covers 30% of the world covers 30% of the picture at any zoom; blending each
//! over the last would give 26%. Large balls are simply painted over the backdrop. Drains and
//! sources lie between the two. Obstacles, the border, lines, labels and gauges go on top.
//!
//! Blending is on sRGB-encoded values, as in a browser or Java 2D. `docs/drawing.md` has more.

pub mod arrows;
mod backdrop;
mod balls;
mod camera;
mod convert;
mod culling;
pub mod fonts;
mod framing;
mod gauges;
mod host_splat;
mod instances;
mod labels;
mod layer;
mod lines;
mod obstacles;
mod offscreen;
mod openings;
mod overlay;
mod params;
mod pieces;
mod pipeline;
mod plan;
mod radii;
mod renderer;
mod scenery;
mod splat;
mod sums;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use camera::{Camera, View};
pub use offscreen::Offscreen;
pub use overlay::Overlay;
pub use renderer::Renderer;

use crate::ball::Color;

/// What surrounds the world, unless the window chooses otherwise.
pub const MARGIN: Color = Color::rgb(0x0a, 0x0d, 0x13);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Draw {
    /// Quads for ordinary balls, and splats for crowds of tiny ones
    #[default]
    Auto,
    /// An instanced quad for every ball
    Quads,
}

/// A rectangle of physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub origin: [u32; 2],
    pub size: [u32; 2],
}

/// Where to draw. The whole of `view` is painted, and the world appears inside `viewport`.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub view: &'a wgpu::TextureView,
    pub viewport: Viewport,
    /// Physical pixels for each logical one.
    pub scale_factor: f32,
}

/// How to look at a frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub camera: Camera,
    /// 0 shows the balls before the tick, and 1 after it. Beyond those, they fly straight on.
    pub fraction: f32,
    /// The share of the balls to draw, from the first. Less than 1 imitates a half-drawn frame.
    pub portion: f32,
}

impl Default for Shot {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            fraction: 1.0,
            portion: 1.0,
        }
    }
}
