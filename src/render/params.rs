//! The values that all shaders share for one picture. `shaders/common.wgsl` explains each.

use bytemuck::{Pod, Zeroable};

use super::{Shot, Target, View};
use crate::ball::Color;
use crate::frame::{Frame, Grid, Stroke};

/// A grid fades out between these pitches (logical pixels), before it turns into a grey wash.
const GRID_FADE: [f64; 2] = [3.0, 8.0];

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Params {
    pub world_rect: [f32; 4],
    pub clip: [f32; 4],
    pub target_size: [f32; 2],
    pub anchor: [f32; 2],
    pub anchor_pixel: [f32; 2],
    pub grid_origin: [f32; 2],
    pub scale: f32,
    pub scale_factor: f32,
    pub fraction: f32,
    pub speed_scale: f32,
    pub splat_radius: f32,
    pub grid_pitch: f32,
    pub border_width: f32,
    pub outline_width: f32,
    pub margin_color: Color,
    pub background_color: Color,
    pub grid_color: Color,
    pub border_color: Color,
    pub outline_color: Color,
    pub padding: [u32; 3],
}

impl Params {
    pub fn new(target: &Target, frame: &Frame, shot: &Shot, margin_color: Color) -> Self {
        let texture = target.view.texture();
        let viewport = target.viewport.size.map(|side| side as f32);
        let view = shot.camera.view(frame.world, viewport);
        let middle = viewport.map(|side| f64::from(side) / 2.0);
        let anchor = view.to_world(middle).map(|value| value as f32);
        let pixel = |point: [f32; 2]| {
            let screen = view.to_screen(point.map(f64::from));
            [0, 1].map(|axis| (screen[axis] + f64::from(target.viewport.origin[axis])) as f32)
        };
        let ([left, top], [right, bottom]) = (pixel([0.0; 2]), pixel(frame.world));
        let outline = frame.style.outline;

        let mut params = Self {
            world_rect: [left, top, right, bottom].map(f32::round),
            target_size: [texture.width() as f32, texture.height() as f32],
            anchor,
            anchor_pixel: pixel(anchor),
            scale: view.scale as f32,
            scale_factor: target.scale_factor,
            fraction: shot.fraction,
            speed_scale: frame.style.speed_scale.unwrap_or(0.0),
            grid_pitch: 1.0,
            outline_width: outline.map_or(0.0, |stroke| stroke.width * view.scale as f32),
            margin_color,
            background_color: frame.style.background,
            outline_color: outline.map(|stroke| stroke.color).unwrap_or_default(),
            ..Self::default()
        };
        params.set_clip(target);
        if let Some(grid) = frame.style.grid {
            params.set_grid(grid, view, target);
        }
        if let Some(border) = frame.style.border {
            params.set_border(border);
        }
        params
    }

    /// The left and top edges and the size of the visible part of the world.
    pub fn clip_rect(&self) -> [u32; 4] {
        let [left, top, right, bottom] = self.clip.map(|edge| edge as u32);
        [left, top, right - left, bottom - top]
    }

    pub fn pixel_of(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| (point[axis] - self.anchor[axis]) * self.scale + self.anchor_pixel[axis])
    }

    fn set_clip(&mut self, target: &Target) {
        self.clip = std::array::from_fn(|edge| {
            let axis = edge % 2;
            let start = target.viewport.origin[axis] as f32;
            let end = start + target.viewport.size[axis] as f32;
            let in_viewport = self.world_rect[edge].clamp(start, end);
            in_viewport.min(self.target_size[axis])
        });
    }

    fn set_grid(&mut self, grid: Grid, view: View, target: &Target) {
        let pitch = f64::from(grid.spacing) * view.scale;
        let [gone, whole] = GRID_FADE.map(|logical| logical * f64::from(self.scale_factor));
        if pitch <= gone {
            return;
        }
        let corner = view.to_screen([0.0; 2]);
        let first_line =
            |axis: usize| f64::from(target.viewport.origin[axis]) + corner[axis] % pitch;
        self.grid_origin = [0, 1].map(|axis| first_line(axis) as f32);
        self.grid_pitch = pitch as f32;
        self.grid_color = grid.color;
        let strength = ((pitch - gone) / (whole - gone)).min(1.0);
        self.grid_color.0[3] = (f64::from(grid.color.0[3]) * strength) as u8;
    }

    /// Whole pixels keep it crisp. It neither vanishes from afar nor hides the balls from close by.
    fn set_border(&mut self, border: Stroke) {
        if border.width > 0.0 {
            let width = border.width * self.scale.min(self.scale_factor);
            self.border_width = width.max(self.scale_factor).round().max(1.0);
            self.border_color = border.color;
        }
    }
}
