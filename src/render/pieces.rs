//! Obstacles as the instances that `shaders/capsules.wgsl` and `shaders/arcs.wgsl` read.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::DVec2;

use crate::ball::Color;
use crate::fixture::{Obstacle, Outline, Piece, Spine};

/// The piece starts where another ends, which draws the joint.
const FOLLOWS: u32 = 1;
/// The piece is a peg that turns.
const SPOKED: u32 = 2;

/// A turning arc's stripes are about this many world pixels apart, plus four times its thickness.
const STRIPE_PITCH: f64 = 24.0;
/// The most pitches that stripes move in a tick. From a half on they would seem to turn backwards.
const STRIPE_SPEED: f64 = 0.25;

pub const CAPSULE: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
    0 => Float32x4, 1 => Float32x4, 2 => Uint32,
    3 => Float32x2, 4 => Float32, 5 => Unorm8x4, 6 => Uint32,
];
pub const BOW: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
    0 => Float32x3, 1 => Float32x4, 2 => Float32,
    3 => Float32x2, 4 => Float32, 5 => Unorm8x4, 6 => Uint32,
];

/// A straight piece or a peg.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Capsule {
    pub ends: [[f32; 2]; 2],
    /// Its own, and that of the piece which follows it, or zero.
    pub directions: [[f32; 2]; 2],
    pub traits: u32,
    pub mount: Mount,
}

/// An arc or a ring.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Bow {
    /// The centre and the radius.
    pub circle: [f32; 3],
    /// `middle` and `half_span` of [`Spine::Arc`].
    pub directions: [[f32; 2]; 2],
    /// In a whole turn.
    pub stripes: f32,
    pub mount: Mount,
}

/// What a piece has from its obstacle.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Mount {
    /// The piece's points count from here.
    pub pivot: [f32; 2],
    pub radius: f32,
    pub color: Color,
    /// 0 if it stands still, and else its place in [`Pieces::movers`] plus one.
    pub pose: u32,
}

#[derive(Default)]
pub struct Pieces {
    pub capsules: Vec<Capsule>,
    pub bows: Vec<Bow>,
    /// The places of the obstacles that move.
    pub movers: Vec<usize>,
}

impl Pieces {
    pub fn new(obstacles: &[Obstacle], default_color: Color) -> Self {
        let mut all = Self::default();
        for (place, obstacle) in obstacles.iter().enumerate() {
            let mut pose = 0;
            if obstacle.moves() {
                all.movers.push(place);
                pose = all.movers.len() as u32;
            }
            all.add(obstacle, obstacle.color.unwrap_or(default_color), pose);
        }
        all
    }

    fn add(&mut self, obstacle: &Obstacle, color: Color, pose: u32) {
        let pieces = without_repeated_points(obstacle.pieces());
        let is_closed = matches!(obstacle.outline, Outline::Polyline { closed: true, .. });
        let is_loop = is_closed && pieces.len() > 2;
        let speed = obstacle.turn.map_or(0.0, |turn| turn.speed.abs());
        let is_spoked = speed > 0.0 && matches!(obstacle.outline, Outline::Peg { .. });
        let first_pivot = obstacle.pivot();
        for copy in obstacle.copies() {
            // A piece that does not turn keeps world coordinates, which round as the balls' do.
            let pivot = (obstacle.turn).map_or(DVec2::ZERO, |_| first_pivot + copy);
            let local = |point: DVec2| single(point + copy - pivot);
            for (index, piece) in pieces.iter().enumerate() {
                let mount = Mount {
                    pivot: single(pivot),
                    radius: piece.radius as f32,
                    color,
                    pose,
                };
                let next = pieces.get(index + 1).or(pieces.first().filter(|_| is_loop));
                match piece.spine {
                    Spine::Segment(ends) => self.capsules.push(Capsule {
                        ends: ends.map(local),
                        directions: [
                            single(heading(piece).unwrap_or(DVec2::X)),
                            single(next.and_then(heading).unwrap_or_default()),
                        ],
                        traits: FOLLOWS * u32::from(index > 0 || is_loop)
                            + SPOKED * u32::from(is_spoked),
                        mount,
                    }),
                    Spine::Arc {
                        center,
                        radius,
                        middle,
                        half_span,
                    } => self.bows.push(Bow {
                        circle: [local(center)[0], local(center)[1], radius as f32],
                        directions: [middle, half_span].map(single),
                        stripes: stripes(radius, 2.0 * piece.radius, speed) as f32,
                        mount,
                    }),
                }
            }
        }
    }
}

/// A piece of no length has no direction for a joint, and adds nothing unless it is alone.
fn without_repeated_points(mut pieces: Vec<Piece>) -> Vec<Piece> {
    match pieces.iter().any(|piece| heading(piece).is_some()) {
        true => pieces.retain(|piece| heading(piece).is_some()),
        false => pieces.truncate(1),
    }
    pieces
}

fn heading(piece: &Piece) -> Option<DVec2> {
    match piece.spine {
        Spine::Segment([from, to]) => (to - from).try_normalize(),
        Spine::Arc { .. } => None,
    }
}

fn stripes(radius: f64, thickness: f64, degrees_a_tick: f64) -> f64 {
    if degrees_a_tick == 0.0 {
        return 0.0;
    }
    let that_fit = TAU * radius / (STRIPE_PITCH + 4.0 * thickness);
    let most = STRIPE_SPEED * 360.0 / degrees_a_tick;
    that_fit.min(most).round().max(3.0)
}

fn single(point: DVec2) -> [f32; 2] {
    point.as_vec2().into()
}
