//! Eight contacts with no ball in common, solved side by side.
//!
//! An impulse is kept as the relative velocity that it gives, so mass enters only as each ball's
//! share of it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::Added;
use super::pass::Pass;
use crate::solver::cpu::balls::Balls;
use crate::solver::cpu::lanes::set_lanes;
use crate::solver::cpu::plan::Step;
use crate::solver::laws::{arbitrary_normal, tilted};
use crate::solver::tuning::{
    MOST_RELAXATION, NEGLIGIBLE_SPEED, OPENING, RELAXATION_BY_AGE, SUNKEN,
};

pub const LANES: usize = 8;

/// What a contact carries from one step to the next.
#[derive(Clone, Copy, Default)]
pub struct Load {
    /// In one substep.
    pub impulse: f32,
    /// The sum of its past impulses. Over the present one, that is its age in substeps.
    pub history: f32,
}

/// Unused lanes repeat the first lane's balls, and what they compute is overwritten.
///
/// The fields lie in the order in which `solve` reads them. A large pile is streamed from memory in
/// every substep, and the processor fetches ahead only along a steady direction.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub struct Batch {
    /// Counted from the group's first.
    pub balls: [[u32; LANES]; 2],
    /// The speed at which free flight widens the gap.
    parting: [f32; LANES],
    pub normal: [[f32; LANES]; 2],
    pub impulse: [f32; LANES],
    history: [f32; LANES],
    gap: [f32; LANES],
    /// The gap, below zero, at which the spring pushes its hardest.
    least_gap: [f32; LANES],
    /// The speed at which a deep overlap opens when nothing holds it, and zero for a shallow one.
    unjamming: [f32; LANES],
    pub shares: [[f32; LANES]; 2],
    pub used: u8,
    /// Whether it has the colour of the next batch, and so shares no ball with that.
    pub is_like_next: bool,
}

impl Batch {
    #[inline(always)]
    pub fn push(&mut self, pair: [u32; 2], shares: [f32; 2], load: Load) {
        let lane = self.used as usize;
        if lane == 0 {
            self.balls = pair.map(|ball| [ball; LANES]);
        }
        [self.balls[0][lane], self.balls[1][lane]] = pair;
        [self.shares[0][lane], self.shares[1][lane]] = shares;
        (self.impulse[lane], self.history[lane]) = (load.impulse, load.history);
        self.used += 1;
    }

    #[inline(always)]
    pub fn load(&self, lane: usize) -> Load {
        Load {
            impulse: self.impulse[lane],
            history: self.history[lane],
        }
    }

    /// Measures the contacts at the start of a step, multiplies their loads by `scale`, and applies
    /// their impulses. Returns the relative velocities.
    #[inline(always)]
    pub fn begin<S: Simd>(
        &mut self,
        simd: S,
        (balls, first): (&Balls, usize),
        step: &Step,
        scale: Load,
        added: &mut [Added],
    ) -> [[f32; LANES]; 2] {
        let paths = balls.paths(first..balls.len());
        let mut fields = [[0.0; LANES]; 5];
        for lane in 0..LANES {
            let a = paths.one(self.balls[0][lane] as usize);
            let b = paths.one(self.balls[1][lane] as usize);
            let values = [
                b.x - a.x,
                b.y - a.y,
                b.vx - a.vx,
                b.vy - a.vy,
                a.radius + b.radius,
            ];
            for (field, value) in fields.iter_mut().zip(values) {
                field[lane] = value;
            }
        }
        let [x, y, vx, vy, distance] = fields;
        let (x, y) = (f32x8::load_array(simd, x), f32x8::load_array(simd, y));
        let distance = f32x8::load_array(simd, distance);
        let apart = (x * x + y * y).sqrt();
        self.normal = [(x / apart).to_array(), (y / apart).to_array()];
        let excess = (distance - apart) / distance - step.springs.tolerated;
        for lane in set_lanes(excess.simd_gt(0.0).to_bitmask() as u32) {
            let tags = (self.balls).map(|side| balls.tag[first + side[lane] as usize]);
            let normal = if apart[lane] > 0.0 {
                [self.normal[0][lane], self.normal[1][lane]]
            } else {
                arbitrary_normal(tags)
            };
            [self.normal[0][lane], self.normal[1][lane]] = tilted(normal, excess[lane], tags);
        }
        let parting = f32x8::load_array(simd, vx) * f32x8::load_array(simd, self.normal[0])
            + f32x8::load_array(simd, vy) * f32x8::load_array(simd, self.normal[1]);
        self.parting = parting.to_array();

        let masses = if step.all_alike {
            [balls.mass[0]; LANES]
        } else {
            self.balls[0].map(|ball| balls.mass[first + ball as usize])
        };
        let reduced = f32x8::load_array(simd, masses) * f32x8::load_array(simd, self.shares[0]);
        // A spring feels no more overlap than gives its greatest force; see `Springs::deepest`.
        let deepest = f32x8::splat(simd, step.springs.deepest) / reduced.max(f32::MIN_POSITIVE);
        self.least_gap = (-deepest).to_array();
        let zero = f32x8::splat(simd, 0.0);
        let is_jammed = (distance - apart).simd_gt(distance * SUNKEN);
        self.unjamming = (is_jammed.select(zero + step.springs.push, zero)).to_array();
        self.gap = (apart - distance).to_array();

        // A contact that bears nothing starts anew, and leaves no slow subnormal number behind.
        let impulse = f32x8::load_array(simd, self.impulse) * scale.impulse;
        let bears = impulse.simd_gt(NEGLIGIBLE_SPEED);
        let history = f32x8::load_array(simd, self.history) * scale.history;
        let impulse = bears.select(impulse, zero);
        self.impulse = impulse.to_array();
        self.history = bears.select(history, zero).to_array();
        self.apply(
            simd,
            self.along_normal(simd, impulse),
            self.sides(simd, added),
            added,
        );
        [vx, vy]
    }

    /// What has been added to the first balls, and to the second.
    #[inline(always)]
    fn sides<S: Simd>(&self, simd: S, added: &[Added]) -> [[f32x8<S>; 4]; 2] {
        [
            gather(simd, added, &self.balls[0]),
            gather(simd, added, &self.balls[1]),
        ]
    }

    #[inline(always)]
    pub fn along_normal<S: Simd>(&self, simd: S, impulse: f32x8<S>) -> [f32x8<S>; 2] {
        [
            impulse * f32x8::load_array(simd, self.normal[0]),
            impulse * f32x8::load_array(simd, self.normal[1]),
        ]
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, pass: &Pass, added: &mut [Added]) {
        let sides = self.sides(simd, added);
        let change = self.correct(simd, pass, sides);
        self.apply(simd, self.along_normal(simd, change), sides, added);
    }

    /// Corrects the impulses by the law of resting contacts in `solver::laws`, and returns by how
    /// much.
    #[inline(always)]
    pub fn correct<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass,
        [a, b]: [[f32x8<S>; 4]; 2],
    ) -> f32x8<S> {
        let normal_x = f32x8::load_array(simd, self.normal[0]);
        let normal_y = f32x8::load_array(simd, self.normal[1]);
        let free = f32x8::load_array(simd, self.parting);
        let parting = free + (b[0] - a[0]) * normal_x + (b[1] - a[1]) * normal_y;
        let gap = f32x8::load_array(simd, self.gap)
            + free * pass.elapsed
            + ((b[2] - a[2]) * normal_x + (b[3] - a[3]) * normal_y);

        let old = f32x8::load_array(simd, self.impulse);
        let history = f32x8::load_array(simd, self.history);
        let relaxation = (old * RELAXATION_BY_AGE / (history + NEGLIGIBLE_SPEED))
            .max(pass.least_relaxation)
            .min(MOST_RELAXATION);
        let least_gap = f32x8::load_array(simd, self.least_gap);
        let felt = gap.max(least_gap).min(0.0);
        let settled = felt * -pass.spring;
        let unjamming = f32x8::load_array(simd, self.unjamming) - old * MOST_RELAXATION;
        let push = (gap.min(least_gap) * -OPENING).min(pass.push);
        let relaxed = old + (relaxation * (settled - old)).max(unjamming).min(push);
        let new = (relaxed - parting - gap.max(0.0) * pass.per_substep).max(0.0);
        self.impulse = new.to_array();
        self.history = (history * pass.fading + new).to_array();
        new - old
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        [x, y]: [f32x8<S>; 2],
        [a, b]: [[f32x8<S>; 4]; 2],
        added: &mut [Added],
    ) {
        let share_a = f32x8::load_array(simd, self.shares[0]);
        let share_b = f32x8::load_array(simd, self.shares[1]);
        scatter(
            added,
            &self.balls[0],
            a[0] - x * share_a,
            a[1] - y * share_a,
        );
        scatter(
            added,
            &self.balls[1],
            b[0] + x * share_b,
            b[1] + y * share_b,
        );
    }
}

/// Each of the four fields of eight balls.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, added: &[Added], balls: &[u32; LANES]) -> [f32x8<S>; 4] {
    let mut pairs = [f32x8::splat(simd, 0.0); 4];
    for (place, pair) in pairs.iter_mut().enumerate() {
        let first = f32x4::load_array(simd, added[balls[2 * place] as usize]);
        *pair = first.combine(f32x4::load_array(
            simd,
            added[balls[2 * place + 1] as usize],
        ));
    }
    let (low_x, low_y) = pairs[0].deinterleave(pairs[1]);
    let (high_x, high_y) = pairs[2].deinterleave(pairs[3]);
    let (vx, x) = low_x.deinterleave(high_x);
    let (vy, y) = low_y.deinterleave(high_y);
    [vx, vy, x, y]
}

/// Stores velocities, the first lane last.
#[inline(always)]
fn scatter<S: Simd>(added: &mut [Added], balls: &[u32; LANES], vx: f32x8<S>, vy: f32x8<S>) {
    let (low, high) = vx.interleave(vy);
    let halves = [low.to_array(), high.to_array()];
    for lane in (0..LANES).rev() {
        let velocity = &halves[lane / 4][2 * (lane % 4)..][..2];
        added[balls[lane] as usize][..2].copy_from_slice(velocity);
    }
}
