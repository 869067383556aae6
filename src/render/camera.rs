//! Which part of the world is in view.
//!
//! A [`Camera`] is relative to the fitted view, so it holds no unit and survives a change of world
//! or window. Give it a world and a viewport to get a [`View`], in the viewport's unit.

use serde::{Deserialize, Serialize};

/// The closest zoom shows this many world pixels across the viewport's shorter side.
const CLOSEST_SPAN: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Camera {
    /// 1 fits the world.
    zoom: f64,
    /// The point in the middle of the viewport, as a share of the world's size.
    focus: [f64; 2],
    /// The size that it frames in place of the world's own.
    held: Option<[f32; 2]>,
    /// The world is smaller than that.
    is_squeezed: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            focus: [0.5; 2],
            held: None,
            is_squeezed: false,
        }
    }
}

/// Maps the world to a viewport, whose top left corner is the screen's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Screen units for each world pixel.
    pub scale: f64,
    /// Where the world's origin is on the screen.
    offset: [f64; 2],
    world: [f64; 2],
    viewport: [f64; 2],
}

impl View {
    pub fn to_screen(self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] * self.scale + self.offset[axis])
    }

    pub fn to_world(self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (point[axis] - self.offset[axis]) / self.scale)
    }
}

impl Camera {
    pub fn view(&self, world: [f32; 2], viewport: [f32; 2]) -> View {
        // An empty world or a minimised window must still give finite numbers.
        let positive = |size: [f32; 2]| size.map(|side| f64::from(side).max(1e-3));
        let (world, viewport) = (positive(self.held.unwrap_or(world)), positive(viewport));
        let scale = self.zoom * (viewport[0] / world[0]).min(viewport[1] / world[1]);
        let offset = [0, 1].map(|axis| {
            // A world that overflows the viewport leaves no gap at its edge; a smaller one stays whole.
            let slack = viewport[axis] - world[axis] * scale;
            let wanted = viewport[axis] / 2.0 - self.focus[axis] * world[axis] * scale;
            match self.zoom <= 1.0 {
                true => slack / 2.0,
                false => wanted.clamp(slack.min(0.0), slack.max(0.0)),
            }
        });
        View {
            scale,
            offset,
            world,
            viewport,
        }
    }

    pub fn fit(&mut self) {
        *self = Self::default();
    }

    pub fn is_fitted(&self) -> bool {
        self.zoom <= 1.0 && !self.is_squeezed
    }

    /// Holds the view still while a wall `may_move`, or it would run from under the pointer. A world
    /// that has been squeezed stays framed as it was, which leaves room to pull it out again.
    pub fn hold(&mut self, world: [f32; 2], may_move: bool) {
        let held = self.held.unwrap_or(world);
        self.is_squeezed = held != world && (0..2).all(|axis| world[axis] <= held[axis]);
        self.held = (may_move || self.is_squeezed).then_some(held);
    }

    /// Drags the world by `delta` screen units.
    pub fn pan(&mut self, view: &View, delta: [f64; 2]) {
        let middle = view.to_world([0, 1].map(|axis| view.viewport[axis] / 2.0 - delta[axis]));
        self.look_at(view, middle);
    }

    /// Magnifies by `factor`, keeping the world point under `cursor` where it is.
    pub fn zoom_about(&mut self, view: &View, cursor: [f64; 2], factor: f64) {
        let fitted_scale = view.scale / self.zoom;
        let closest = view.viewport[0].min(view.viewport[1]) / CLOSEST_SPAN / fitted_scale;
        self.zoom = (self.zoom * factor).min(closest).max(1.0);
        let (anchor, scale) = (view.to_world(cursor), fitted_scale * self.zoom);
        let from_cursor = |axis: usize| (view.viewport[axis] / 2.0 - cursor[axis]) / scale;
        self.look_at(view, [0, 1].map(|axis| anchor[axis] + from_cursor(axis)));
    }

    fn look_at(&mut self, view: &View, point: [f64; 2]) {
        match self.zoom <= 1.0 {
            true => self.fit(),
            false => self.focus = [0, 1].map(|axis| point[axis] / view.world[axis]),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORLD: [f32; 2] = [1000.0, 1000.0];
    const VIEWPORT: [f32; 2] = [800.0, 500.0];

    fn view(camera: &Camera) -> View {
        camera.view(WORLD, VIEWPORT)
    }

    fn zoomed(cursor: [f64; 2], factor: f64) -> Camera {
        let mut camera = Camera::default();
        camera.zoom_about(&view(&camera), cursor, factor);
        camera
    }

    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        let distance = (found[0] - expected[0]).hypot(found[1] - expected[1]);
        assert!(distance < 1e-9, "{found:?} is not {expected:?}");
    }

    #[test]
    fn a_fitted_world_is_centred_and_fills_the_tighter_axis() {
        let fitted = view(&Camera::default());
        assert_near(fitted.to_screen([0.0, 0.0]), [150.0, 0.0]);
        assert_near(fitted.to_screen([1000.0, 1000.0]), [650.0, 500.0]);
        assert_near(fitted.to_world([400.0, 100.0]), [500.0, 200.0]);
    }

    #[test]
    fn zooming_keeps_the_point_under_the_cursor() {
        for factor in [1.1, 2.0, 50.0] {
            let close = view(&zoomed([300.0, 100.0], factor));
            assert_near(close.to_screen([300.0, 200.0]), [300.0, 100.0]);
            assert!((close.scale - 0.5 * factor).abs() < 1e-9);
        }
    }

    #[test]
    fn zoom_stops_at_the_fitted_view_and_at_a_few_pixels() {
        let mut camera = zoomed([300.0, 100.0], 1e9);
        assert!((view(&camera).scale - 500.0 / CLOSEST_SPAN).abs() < 1e-9);
        camera.zoom_about(&view(&camera), [10.0, 10.0], 1e-12);
        assert_eq!(camera, Camera::default());
    }

    #[test]
    fn panning_follows_the_pointer_until_the_edge_of_the_world() {
        let mut camera = zoomed([400.0, 250.0], 10.0);
        camera.pan(&view(&camera), [30.0, -20.0]);
        assert_near(view(&camera).to_screen([500.0, 500.0]), [430.0, 230.0]);
        camera.pan(&view(&camera), [1e6, 1e6]);
        assert_near(view(&camera).to_screen([0.0, 0.0]), [0.0, 0.0]);
        camera.pan(&view(&camera), [-5.0, 0.0]);
        assert_near(view(&camera).to_screen([0.0, 0.0]), [-5.0, 0.0]);
    }

    #[test]
    fn an_empty_world_in_an_empty_viewport_is_finite() {
        let point = Camera::default()
            .view([0.0; 2], [0.0; 2])
            .to_world([1.0; 2]);
        assert!(point.iter().all(|value| value.is_finite()));
    }
}
