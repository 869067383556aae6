//! Draws drains and the mouths of sources, which lie under the balls.

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use super::balls::Layering;
use super::instances::Fixed;
use super::pipeline::{self, Factory, Recipe, instances};
use crate::ball::Color;
use crate::device::Gpu;
use crate::fixture::{Drain, Fixtures, Source};

/// A mouth reaches this many of its largest radii past the line on which the centres start.
const MOUTH_REACH: f64 = 1.5;
/// The length of a mouth's glow, in those radii.
const GLOW_LENGTH: f64 = 7.0;
/// A drain's rim only has to set it off from a background that is nearly black.
const DRAIN_RIM_ALPHA: u8 = 110;

pub const OPENING: [wgpu::VertexAttribute; 4] =
    wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32x4, 3 => Unorm8x4];

/// A rectangle with round corners, in world pixels.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Opening {
    pub center: [f32; 2],
    pub direction: [f32; 2],
    /// Half its size along and across its direction, its corners' radius, and its glow's length.
    pub size: [f32; 4],
    pub rim: Color,
}

impl Opening {
    fn of_drain(drain: &Drain, Color([red, green, blue, _]): Color) -> Self {
        let (center, size) = match *drain {
            Drain::Rect([left, top, right, bottom]) => (
                [left.midpoint(right), top.midpoint(bottom)],
                [(right - left) / 2.0, (bottom - top) / 2.0, 0.0, 0.0],
            ),
            Drain::Disc { center, radius } => (center, [radius, radius, radius, 0.0]),
        };
        Self {
            center: center.map(|value| value as f32),
            direction: [1.0, 0.0],
            size: size.map(|value| value as f32),
            rim: Color([red, green, blue, DRAIN_RIM_ALPHA]),
        }
    }

    fn of_source(source: &Source) -> Self {
        let direction = DVec2::from(source.velocity).try_normalize();
        let reach = MOUTH_REACH * source.radius[1];
        let glow = direction.map_or(0.0, |_| GLOW_LENGTH * source.radius[1]);
        Self {
            center: source.position.map(|value| value as f32),
            direction: direction.unwrap_or(DVec2::Y).as_vec2().into(),
            size: [reach, reach + source.width / 2.0, reach, glow].map(|value| value as f32),
            rim: source.colors[0],
        }
    }
}

pub struct OpeningPipelines {
    before_balls: wgpu::RenderPipeline,
    after_balls: wgpu::RenderPipeline,
}

impl OpeningPipelines {
    pub fn new(factory: &Factory) -> Self {
        let pipeline = |blend| {
            let recipe = Recipe {
                blend: Some(blend),
                instances: &[instances::<Opening>(&OPENING)],
                ..Recipe::default()
            };
            factory.render(pipeline::OPENINGS, recipe)
        };
        Self {
            before_balls: pipeline(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            after_balls: pipeline(pipeline::BEHIND),
        }
    }
}

/// The openings from back to front, and from front to back for blending behind what is drawn.
pub struct Openings([Fixed; 2]);

impl Openings {
    pub fn new(gpu: &Gpu, fixtures: &Fixtures, rim: Color) -> Result<Self> {
        let drains = (fixtures.drains.iter()).map(|drain| Opening::of_drain(drain, rim));
        let sources = fixtures.sources.iter().map(Opening::of_source);
        let mut all: Vec<_> = drains.chain(sources).collect();
        let forwards = Fixed::new(gpu, "sources and drains", &all)?;
        all.reverse();
        Ok(Self([
            forwards,
            Fixed::new(gpu, "sources and drains", &all)?,
        ]))
    }

    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        pipelines: &OpeningPipelines,
        layering: Layering,
    ) {
        let [forwards, backwards] = &self.0;
        match layering {
            Layering::Stacked => forwards.draw(pass, &pipelines.before_balls, 4),
            Layering::Summed => backwards.draw(pass, &pipelines.after_balls, 4),
        }
    }
}
