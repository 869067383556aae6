//! The values that all shaders share for one picture. `shaders/common.wgsl` explains each.

use bytemuck::{Pod, Zeroable};

use super::framing::Framing;
use crate::ball::Color;
use crate::frame::Frame;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Params {
    pub clip: [f32; 4],
    pub target_size: [f32; 2],
    pub anchor: [f32; 2],
    pub anchor_pixel: [f32; 2],
    pub scale: f32,
    pub scale_factor: f32,
    pub fraction: f32,
    pub speed_scale: f32,
    pub splat_radius: f32,
    pub outline_width: f32,
    pub outline_color: Color,
    pub ticks_back: f32,
    pub padding: [u32; 2],
}

impl Params {
    pub fn new(framing: &Framing, frame: &Frame, fraction: f32) -> Self {
        let style = &frame.style;
        let anchor = framing.middle().map(|value| value as f32);
        let anchor_pixel = framing.pixel_of(anchor.map(f64::from));
        let (scale, outline) = (framing.view.scale as f32, style.outline);
        Self {
            clip: framing.clip,
            target_size: framing.target_size,
            anchor,
            anchor_pixel: anchor_pixel.map(|value| value as f32),
            scale,
            scale_factor: framing.scale_factor,
            fraction,
            speed_scale: style.speed_scale.unwrap_or(0.0),
            outline_width: outline.map_or(0.0, |stroke| stroke.width * scale),
            outline_color: outline.map(|stroke| stroke.color).unwrap_or_default(),
            ticks_back: if frame.tick == 0 { 0.0 } else { 1.0 - fraction },
            ..Self::default()
        }
    }

    /// The left and top edges and the size of the visible part of the world.
    pub fn clip_rect(&self) -> [u32; 4] {
        let [left, top, right, bottom] = self.clip.map(|edge| edge as u32);
        [left, top, right - left, bottom - top]
    }

    pub fn pixel_of(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] - self.anchor[axis]) * self.scale + self.anchor_pixel[axis])
    }
}
