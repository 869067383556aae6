//! Draws obstacles, with one instanced call for the arcs and one for the straight pieces and pegs.
//!
//! The pieces are uploaded once. Each picture uploads only a pose for each obstacle that moves,
//! which is worked out in `f64`. The poses are in a texture, because a vertex shader cannot read a
//! storage buffer on every backend.

use anyhow::Result;

use super::instances::Fixed;
use super::pieces::{BOW, Bow, CAPSULE, Capsule, Pieces};
use super::pipeline::{self, Factory, Recipe, instances};
use crate::ball::Color;
use crate::device::Gpu;
use crate::fixture::Obstacle;
use crate::frame::Frame;

/// The quads in an arc's strip. They stand off from a ring by at most 2% of its radius.
pub const SECTORS: u32 = 16;

/// Texels in a row of the poses.
const ROW: usize = 256;
/// A pose is the cosine and sine of an angle, and a shift.
const STILL: [f32; 4] = [1.0, 0.0, 0.0, 0.0];

pub struct ObstaclePipelines {
    capsules: wgpu::RenderPipeline,
    bows: wgpu::RenderPipeline,
    poses_layout: wgpu::BindGroupLayout,
}

impl ObstaclePipelines {
    pub fn new(factory: &Factory) -> Self {
        let (stage, types) = (wgpu::ShaderStages::VERTEX, [pipeline::TABLE]);
        let poses_layout = pipeline::group_layout(&factory.gpu, "poses", stage, &types);
        let pipeline = |shader, layout| {
            let recipe = Recipe {
                blend: Some(pipeline::OVER),
                instances: &[layout],
                group: Some(&poses_layout),
                ..Recipe::default()
            };
            factory.render(shader, recipe)
        };
        Self {
            capsules: pipeline(pipeline::CAPSULES, instances::<Capsule>(&CAPSULE)),
            bows: pipeline(pipeline::ARCS, instances::<Bow>(&BOW)),
            poses_layout,
        }
    }
}

pub struct Obstacles {
    capsules: Fixed,
    bows: Fixed,
    movers: Vec<usize>,
    /// Whole rows: that of what stands still, one for each mover, and padding.
    poses: Vec<[f32; 4]>,
    texture: wgpu::Texture,
    group: wgpu::BindGroup,
}

impl Obstacles {
    pub fn new(
        gpu: &Gpu,
        pipelines: &ObstaclePipelines,
        obstacles: &[Obstacle],
        default_color: Color,
    ) -> Result<Self> {
        let pieces = Pieces::new(obstacles, default_color);
        let rows = (pieces.movers.len() + 1).div_ceil(ROW);
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let size = [ROW as u32, rows as u32];
        let view = gpu.texture("the poses", size, wgpu::TextureFormat::Rgba32Float, usage)?;
        let resource = wgpu::BindingResource::TextureView(&view);
        let new = Self {
            capsules: Fixed::new(gpu, "straight obstacles", &pieces.capsules)?,
            bows: Fixed::new(gpu, "curved obstacles", &pieces.bows)?,
            movers: pieces.movers,
            poses: vec![STILL; ROW * rows],
            texture: view.texture().clone(),
            group: pipeline::group(gpu, "poses", &pipelines.poses_layout, [resource]),
        };
        new.upload_poses(gpu);
        Ok(new)
    }

    /// Puts the obstacles where they are at this `fraction` of the frame's tick.
    pub fn pose(&mut self, gpu: &Gpu, frame: &Frame, fraction: f32) {
        if self.movers.is_empty() {
            return;
        }
        let (age, share) = match frame.age.checked_sub(1).filter(|_| frame.tick > 0) {
            Some(age) => (age, f64::from(fraction)),
            None => (frame.age, 0.0),
        };
        for (texel, &place) in self.poses[1..].iter_mut().zip(&self.movers) {
            let pose = frame.fixtures.obstacles[place].pose(age, share);
            let (turn, shift) = (pose.rotation.as_vec2(), pose.shift.as_vec2());
            *texel = [turn.x, turn.y, shift.x, shift.y];
        }
        self.upload_poses(gpu);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &ObstaclePipelines) {
        pass.set_bind_group(1, &self.group, &[]);
        self.bows.draw(pass, &pipelines.bows, 2 * (SECTORS + 1));
        self.capsules.draw(pass, &pipelines.capsules, 4);
    }

    fn upload_poses(&self, gpu: &Gpu) {
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some((ROW * size_of_val(&STILL)) as u32),
            ..Default::default()
        };
        let (texture, bytes) = (&self.texture, bytemuck::cast_slice(&self.poses));
        (gpu.queue).write_texture(texture.as_image_copy(), bytes, layout, texture.size());
    }
}
