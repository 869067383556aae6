//! Everything needed to draw one tick. Every scene and solver writes this same type.

use std::any::Any;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::ball::{Ball, Color};
use crate::fixture::Fixtures;
use crate::wire;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    pub tick: u64,
    /// Changes whenever `motions` does, and is never reused, so it tells when to upload.
    pub version: u64,
    pub world: [f32; 2],
    pub style: Style,
    /// Obstacles move from their poses at `age - 1` to those at `age`, except at tick 0.
    #[serde(with = "wire::shared")]
    pub fixtures: Arc<Fixtures>,
    /// See [`crate::fixture`].
    pub age: u64,
    #[serde(skip)]
    pub motions: Motions,
    /// One for each ball, in id order.
    #[serde(skip)]
    pub looks: Vec<Look>,
    /// Changes whenever `looks` does, and is never reused.
    pub looks_version: u64,
    /// Drawn over the balls.
    pub lines: Vec<Line>,
    pub labels: Vec<Label>,
    pub gauges: Vec<Dial>,
}

/// A ball's centre before and after the tick. Drawing interpolates between the two.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Motion {
    pub previous: [f32; 2],
    pub current: [f32; 2],
}

impl Motion {
    /// Of a slot that holds no ball. It is far outside any world, so nothing is drawn.
    pub const VACANT: Self = Self {
        previous: [-1e9; 2],
        current: [-1e9; 2],
    };
}

/// How a ball is turned at the end of the tick.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Rotation {
    /// Radians, clockwise on screen from +x.
    pub angle: f32,
    /// Radians a tick.
    pub spin: f32,
}

/// A `Motion` for each of the solver's slots, an `f32` speed for each when the style needs them,
/// and a `Rotation` for each where balls can spin.
#[derive(Clone, Debug)]
pub enum Motions {
    Host(HostMotions),
    /// A `device::MotionBuffers`, whose type is hidden so that a frame needs no graphics library.
    Device(Arc<dyn Any + Send + Sync>),
}

#[derive(Clone, Debug, Default)]
pub struct HostMotions {
    pub motions: Vec<Motion>,
    pub speeds: Vec<f32>,
    /// Empty unless balls can spin.
    pub rotations: Vec<Rotation>,
}

impl Default for Motions {
    fn default() -> Self {
        Self::Host(HostMotions::default())
    }
}

impl Motions {
    /// The host arrays, which replace any device buffers.
    pub fn host_mut(&mut self) -> &mut HostMotions {
        match self {
            Self::Host(host) => host,
            Self::Device(_) => {
                *self = Self::default();
                self.host_mut()
            }
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Look {
    pub radius: f32,
    pub color: Color,
    /// A `Shape` as a number.
    pub shape: u32,
}

impl From<&Ball> for Look {
    fn from(ball: &Ball) -> Self {
        Self {
            radius: ball.body.radius as f32,
            color: ball.color,
            shape: ball.shape as u32,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub background: Color,
    pub grid: Option<Grid>,
    /// Along the edge of the world.
    pub border: Option<Stroke>,
    /// Along the edge of each ball, and inside it.
    pub outline: Option<Stroke>,
    /// Colours balls by speed, with this speed (px/tick) at the hot end of the scale.
    pub speed_scale: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grid {
    /// World pixels.
    pub spacing: f32,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    /// World pixels.
    pub width: f32,
    pub color: Color,
}

/// Of the balls whose centres are in a gauge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub count: usize,
    /// Their mean kinetic energy about their own centre of mass.
    pub temperature: f64,
}

/// A gauge with its reading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dial {
    /// Left, top, right and bottom, in the world.
    pub rect: [f64; 4],
    pub name: String,
    pub count: usize,
    /// The temperature as kT, in `unit`.
    pub heat: f64,
    #[serde(deserialize_with = "wire::constant")]
    pub unit: wire::Constant,
}

/// A piece of a trail or an arrow, between two world points.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Line {
    pub from: [f32; 2],
    pub to: [f32; 2],
    /// Logical screen pixels, whatever the zoom.
    pub width: f32,
    pub color: Color,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub text: String,
    /// The left end of the baseline, in the world.
    pub position: [f32; 2],
    /// Font size in world pixels.
    pub size: f32,
    pub bold: bool,
    pub color: Color,
}
