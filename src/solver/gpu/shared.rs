//! The structs and constants that the host shares with `shaders/solver`, where they are explained.

use bytemuck::{Pod, Zeroable};

use crate::ball::Body;

pub const GROUP: u32 = 256;
pub const NONE: u32 = u32::MAX;
pub const MAX_LEVELS: usize = 12;
pub const SAMPLES: usize = 256;
pub const MAX_HITS: usize = 32;
pub const LOADED: u32 = 1 << 31;
pub const WALL: u32 = 0xffff_fff0;
pub const CROWDED: u32 = 1;
pub const HELD: u32 = 2;
pub const SQUASHED: u32 = 4;
pub const MAX_SEARCH: usize = 16_384;
pub const SPRING: f32 = 1.8;
pub const SCAN_BLOCK: u32 = 4096;
pub const MAX_TAIL_ROUNDS: u32 = 96;
pub const FIRST_BATCH: u32 = 2;
pub const BATCH_GROWTH: u32 = 4;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Ball {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub radius: f32,
    pub mass: f32,
    pub tag: u32,
    pub clock: f32,
}

impl Ball {
    pub fn new(id: usize, body: Body) -> Self {
        Self {
            position: narrow(body.position),
            velocity: narrow(body.velocity),
            radius: body.radius as f32,
            mass: body.mass as f32,
            tag: id as u32,
            clock: 0.0,
        }
    }

    pub fn id(&self) -> usize {
        (self.tag & !LOADED) as usize
    }

    pub fn body(&self) -> Body {
        Body {
            position: self.position.map(f64::from),
            velocity: self.velocity.map(f64::from),
            radius: self.radius.into(),
            mass: self.mass.into(),
        }
    }
}

pub fn narrow(vector: [f64; 2]) -> [f32; 2] {
    vector.map(|part| part as f32)
}

pub fn length([x, y]: [f32; 2]) -> f32 {
    (x * x + y * y).sqrt()
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Level {
    pub largest: f32,
    pub cells_per_pixel: f32,
    pub last_cell: [u32; 2],
    pub first_slot: u32,
    pub slots: u32,
    pub stride: u32,
    pub mask: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Params {
    pub world: [f32; 2],
    pub gravity: f32,
    pub restitution: f32,
    pub dt: f32,
    pub damping: f32,
    pub margin: f32,
    pub rest_speed: f32,
    pub press_dt: f32,
    pub relaxation: f32,
    pub stiffness: f32,
    pub carry: f32,
    pub count: u32,
    pub linked_count: u32,
    pub link_capacity: u32,
    pub watched: u32,
    pub level_count: u32,
    pub padding: [u32; 3],
    pub levels: [Level; MAX_LEVELS],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Tally {
    pub waiting: u32,
    pub aimed: u32,
    pub claimed: u32,
    pub impacts: u32,
    pub busy_rounds: u32,
    pub tail_rounds: u32,
    pub tail_work: u32,
    pub trouble: u32,
    pub top_speed: f32,
    pub hit_count: u32,
    pub hits: [u32; MAX_HITS],
    pub speeds: [f32; SAMPLES],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Edit {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub reach: f32,
    pub id: u32,
}
