//! Where the world lies on the target. Rectangles are left, top, right and bottom, in whole pixels.

use super::{Camera, Target, View};

pub struct Framing {
    pub view: View,
    pub scale_factor: f32,
    pub target_size: [f32; 2],
    pub world: [f32; 4],
    /// The part of the viewport that is inside the target.
    pub viewport: [f32; 4],
    /// The part of `world` that is inside both the viewport and the target.
    pub clip: [f32; 4],
    origin: [u32; 2],
}

impl Framing {
    pub fn new(target: &Target, world: [f32; 2], camera: Camera) -> Self {
        let (texture, viewport) = (target.view.texture(), target.viewport);
        let mut framing = Self {
            view: camera.view(world, viewport.size.map(|side| side as f32)),
            scale_factor: target.scale_factor,
            target_size: [texture.width() as f32, texture.height() as f32],
            world: [0.0; 4],
            viewport: [0.0; 4],
            clip: [0.0; 4],
            origin: viewport.origin,
        };
        let corners = [[0.0; 2], world].map(|corner| framing.pixel_of(corner.map(f64::from)));
        for edge in 0..4 {
            let axis = edge % 2;
            let start = viewport.origin[axis] as f32;
            let end = start + viewport.size[axis] as f32;
            framing.world[edge] = corners[edge / 2][axis].round() as f32;
            framing.viewport[edge] = [start, end][edge / 2].min(framing.target_size[axis]);
            framing.clip[edge] =
                (framing.world[edge].clamp(start, end)).min(framing.target_size[axis]);
        }
        framing
    }

    pub fn pixel_of(&self, point: [f64; 2]) -> [f64; 2] {
        let screen = self.view.to_screen(point);
        [0, 1].map(|axis| screen[axis] + f64::from(self.origin[axis]))
    }

    /// The world point in the middle of `clip`.
    pub fn middle(&self) -> [f64; 2] {
        let pixel = |axis: usize| f64::from(self.clip[axis].midpoint(self.clip[axis + 2]));
        let screen = [0, 1].map(|axis| pixel(axis) - f64::from(self.origin[axis]));
        self.view.to_world(screen)
    }

    /// The part of `rect` that is inside `clip`.
    pub fn clipped(&self, rect: [f32; 4]) -> [f32; 4] {
        std::array::from_fn(|edge| rect[edge].clamp(self.clip[edge % 2], self.clip[edge % 2 + 2]))
    }
}
