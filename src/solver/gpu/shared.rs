//! What the host shares with `shaders/solver`. The structs are explained there.

use bytemuck::{Pod, Zeroable};

use crate::ball::{Body, Moving};
use crate::frame::Motion;
pub use crate::solver::boundary::NONE;
use crate::solver::laws::RestLaw;
use crate::solver::tag::{ID_BITS, id_of};
use crate::solver::tuning::constants;
use crate::solver::{self, Impact};

constants! {
    /// Threads in a workgroup.
    GROUP: u32 = 256;
    MOST_LEVELS: usize = 12;
    /// How many balls' speeds a tally holds.
    SAMPLES: usize = 256;
    MOST_HITS: usize = 32;
    /// The impulse on the walls is a number of this many 32-bit words, with this many bits after
    /// the point. That holds any mass and speed that a scene may have.
    IMPULSE_WORDS: usize = 6;
    IMPULSE_FRACTION_BITS: u32 = 80;
    /// The tag of a ball that has left.
    VACANT: u32 = ID_BITS;
    /// Each coordinate of `Motion::VACANT`.
    NOWHERE: f32 = Motion::VACANT.current[0];
    /// The values that one workgroup of a prefix sum takes.
    SCAN_BLOCK: u32 = 4096;
    /// In a tally's reports: a cell, a search or the links overflowed.
    CROWDED: u32 = 1;
    /// Balls stopped at an impact that no round got to.
    STALLED: u32 = 2;
    /// A contact under load overlaps by more than `SQUASH_DEPTH`.
    SQUASHED: u32 = 4;
    /// Some ball bears a load.
    BEARING: u32 = 8;
    /// A search of the obstacles reached `MOST_NODES`.
    TANGLED: u32 = 16;
}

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
        id_of(self.tag) as usize
    }

    pub fn body(&self, extra: &Extra) -> Body {
        Body {
            position: self.position.map(f64::from),
            velocity: self.velocity.map(f64::from),
            radius: self.radius.into(),
            mass: self.mass.into(),
            angle: extra.angle.into(),
            spin: extra.spin.into(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Extra {
    pub checkpoint: [u32; 4],
    pub angle: f32,
    pub spin: f32,
}

impl Extra {
    pub fn new(body: Body) -> Self {
        Self {
            angle: body.angle as f32,
            spin: body.spin as f32,
            ..Self::default()
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Found {
    pub ball: Ball,
    pub extra: Extra,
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
    pub rest: RestLaw,
    pub rest_padding: [u32; 2],
    pub world: [f32; 2],
    pub gravity: [f32; 2],
    pub down: [f32; 2],
    pub field_last_cell: [u32; 2],
    pub pull: f32,
    pub dt: f32,
    pub damping: f32,
    pub dither: f32,
    pub margin: f32,
    pub substep: f32,
    pub least_relaxation: f32,
    pub stiffness: f32,
    pub deepest: f32,
    pub push: f32,
    pub tolerated: f32,
    pub carry: f32,
    pub count: u32,
    pub linked_count: u32,
    pub link_capacity: u32,
    pub watched: u32,
    pub level_count: u32,
    pub vacant_slot: u32,
    pub friction: f32,
    pub rolling: f32,
    pub surface_speed: f32,
    pub field_cells_per_pixel: f32,
    pub node_count: u32,
    pub drain_count: u32,
    pub weighs_walls: u32,
    pub levels_padding: [u32; 3],
    pub levels: [Level; MOST_LEVELS],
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
    pub unresolved: u32,
    pub reports: u32,
    pub top_speed: f32,
    pub hit_count: u32,
    pub hits: [u32; MOST_HITS],
    pub watched_impacts: u32,
    pub parties: [Party; 4],
    pub wall_impulse: [u32; IMPULSE_WORDS],
    pub speeds: [f32; SAMPLES],
}

impl Tally {
    pub fn wall_impulse(&self) -> f64 {
        let words = self.wall_impulse.iter().rev();
        let whole = words.fold(0.0, |above, &word| above * 2_f64.powi(32) + f64::from(word));
        whole / 2_f64.powi(IMPULSE_FRACTION_BITS as i32)
    }

    pub fn impact(&self, watched: u32) -> Option<Impact> {
        let first = usize::from(self.parties[1].id == watched);
        let party = |side: usize| solver::Party {
            id: self.parties[side].id as usize,
            before: self.parties[side].moving(),
            after: self.parties[2 + side].moving(),
        };
        (self.watched_impacts > 0).then(|| Impact {
            balls: [party(first), party(1 - first)],
            of: self.watched_impacts,
        })
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Party {
    pub id: u32,
    pub mass: f32,
    pub radius: f32,
    pub vx: f32,
    pub vy: f32,
    pub spin: f32,
}

impl Party {
    fn moving(self) -> Moving {
        Moving {
            mass: self.mass.into(),
            radius: self.radius.into(),
            velocity: [self.vx.into(), self.vy.into()],
            spin: self.spin.into(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Edit {
    pub position: [f32; 2],
    pub velocity: [f32; 2],
    pub reach: f32,
    pub id: u32,
}
