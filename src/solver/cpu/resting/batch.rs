//! Eight contacts with no ball in common, solved side by side.
//!
//! An impulse is kept as the relative velocity that it gives, so mass enters only as each ball's
//! share of it.

use std::f32::consts::FRAC_PI_2;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::Added;
use crate::solver::cpu::balls::Balls;
use crate::solver::cpu::impacts::arbitrary_normal;
use crate::solver::cpu::lanes::first_lanes;
use crate::solver::cpu::plan::Step;

pub const LANES: usize = 8;

/// ω·h: a substep is a quarter of the springs' period, about the stiffest that one pass can follow.
const PHASE: f32 = FRAC_PI_2;

const DAMPING_RATIO: f32 = 10.0;

/// How much stiffer a spring is past its knee. That squeezes out the few balls that a falling pile
/// wedges into a row. If all springs were this stiff, the pile would boil.
const HARDENING: f32 = 4.0;

/// A spring feels at most this many times the overlap that its load explains, and this fraction of
/// the distance more. So it pushes only as hard as it must, and balls that start inside each other
/// gain little speed.
const FELT_FACTOR: f32 = 1.5;
const FELT_MARGIN: f32 = 0.004;

/// A pair is sunken if it overlaps by this fraction of the distance more than its spring feels,
/// or by more knees than any load gives: then it is locked in a straight line that should buckle.
const SUNKEN: f32 = 0.03;
const SUNKEN_KNEES: f32 = 3.0;

/// The constants of one pass over the contacts.
pub struct Pass {
    /// How long the balls have moved so far in this step.
    pub elapsed: f32,
    pub per_substep: f32,
    /// The speed and the distance that gravity has added so far.
    pub fall_speed: f32,
    pub fall: f32,
    /// The speed at which an overlap of 1 px is asked to close.
    closing_rate: f32,
    /// How much of the impulse an overlapped contact gives up: none if it is rigid.
    softness: f32,
}

impl Pass {
    /// A spring and damper taken implicitly over a substep h ask for the speed ω·overlap/(2ζ + ωh)
    /// and are soft by 1/(1 + ωh(2ζ + ωh)).
    pub fn springs(substep: f32, done: u32, gravity: f32) -> Self {
        let drag = 2.0 * DAMPING_RATIO + PHASE;
        Self {
            closing_rate: PHASE / (substep * drag),
            softness: 1.0 / (1.0 + PHASE * drag),
            ..Self::rigid(substep, done, done, gravity)
        }
    }

    pub fn relax(substep: f32, done: u32, gravity: f32) -> Self {
        Self::rigid(substep, done, done + 1, gravity)
    }

    fn rigid(substep: f32, done: u32, moves: u32, gravity: f32) -> Self {
        Self {
            elapsed: substep * moves as f32,
            per_substep: 1.0 / substep,
            fall_speed: gravity * substep * (done + 1) as f32,
            fall: gravity * substep * substep * (moves * (moves + 1) / 2) as f32,
            closing_rate: 0.0,
            softness: 0.0,
        }
    }
}

/// Unused lanes repeat the first lane's balls, and what they compute is overwritten.
#[derive(Clone, Default)]
#[repr(align(32))]
pub struct Batch {
    /// Counted from the group's first.
    pub balls: [[u32; LANES]; 2],
    pub impulse: [f32; LANES],
    shares: [[f32; LANES]; 2],
    normal: [[f32; LANES]; 2],
    gap: [f32; LANES],
    /// The gap below which the spring hardens.
    knee: [f32; LANES],
    /// The speed at which free flight widens the gap.
    parting: [f32; LANES],
    pub used: u8,
}

impl Batch {
    #[inline(always)]
    pub fn push(&mut self, pair: [u32; 2], shares: [f32; 2], impulse: f32) {
        let lane = self.used as usize;
        if lane == 0 {
            self.balls = pair.map(|ball| [ball; LANES]);
        }
        [self.balls[0][lane], self.balls[1][lane]] = pair;
        [self.shares[0][lane], self.shares[1][lane]] = shares;
        self.impulse[lane] = impulse;
        self.used += 1;
    }

    /// Measures the contacts at the start of a step, and applies their stored impulses. Returns a
    /// bit for each that is sunken.
    #[inline(always)]
    pub fn begin<S: Simd>(
        &mut self,
        simd: S,
        (balls, first): (&Balls, usize),
        step: &Step,
        scale: f32,
        added: &mut [Added],
    ) -> u32 {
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
        let apart = (x * x + y * y).sqrt();
        self.normal = [(x / apart).to_array(), (y / apart).to_array()];
        if apart.simd_eq(0.0).any_true() {
            for lane in (0..LANES).filter(|&lane| apart[lane] == 0.0) {
                let ids = self.balls.map(|side| balls.id[first + side[lane] as usize]);
                (self.normal[0][lane], self.normal[1][lane]) = arbitrary_normal(ids);
            }
        }
        let parting = f32x8::load_array(simd, vx) * f32x8::load_array(simd, self.normal[0])
            + f32x8::load_array(simd, vy) * f32x8::load_array(simd, self.normal[1]);
        self.parting = (parting * step.damping).to_array();

        let impulse = f32x8::load_array(simd, self.impulse) * scale;
        // An impulse that fades away must not linger as a slow subnormal number.
        let impulse = (impulse.simd_gt(1e-15)).select(impulse, f32x8::splat(simd, 0.0));
        self.impulse = impulse.to_array();

        let distance = f32x8::load_array(simd, distance);
        let knee = distance * step.knee;
        let explained = impulse * (step.substep() / (PHASE * PHASE));
        let felt = explained * FELT_FACTOR + distance * FELT_MARGIN;
        let felt = felt.min(knee + (felt - knee) * (1.0 / HARDENING));
        let felt = felt.min(distance * step.deepest);
        self.knee = (-knee).to_array();
        self.gap = (apart - distance).max(-felt).to_array();
        let sunken = (felt + distance * SUNKEN).min(knee * SUNKEN_KNEES);
        let sides = [
            gather(simd, added, &self.balls[0]),
            gather(simd, added, &self.balls[1]),
        ];
        self.apply(simd, impulse, sides, added);
        (distance - apart).simd_gt(sunken).to_bitmask() as u32 & first_lanes(self.used.into())
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, pass: &Pass, added: &mut [Added]) {
        let a = gather(simd, added, &self.balls[0]);
        let b = gather(simd, added, &self.balls[1]);
        let normal_x = f32x8::load_array(simd, self.normal[0]);
        let normal_y = f32x8::load_array(simd, self.normal[1]);
        let free = f32x8::load_array(simd, self.parting);
        let parting = free + (b[0] - a[0]) * normal_x + (b[1] - a[1]) * normal_y;
        let gap = f32x8::load_array(simd, self.gap)
            + free * pass.elapsed
            + ((b[2] - a[2]) * normal_x + (b[3] - a[3]) * normal_y);

        // A pair that is still apart may close its gap in this substep, and no more.
        let apart = gap.simd_gt(0.0);
        let rate = apart.select(
            f32x8::splat(simd, pass.per_substep),
            f32x8::splat(simd, pass.closing_rate),
        );
        let kept = apart.select(
            f32x8::splat(simd, 1.0),
            f32x8::splat(simd, 1.0 - pass.softness),
        );
        let knee = f32x8::load_array(simd, self.knee);
        let gap = gap.min(knee + (gap - knee) * HARDENING);
        let old = f32x8::load_array(simd, self.impulse);
        let new = ((old - gap * rate - parting) * kept).max(0.0);
        self.impulse = new.to_array();
        self.apply(simd, new - old, [a, b], added);
    }

    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        impulse: f32x8<S>,
        [a, b]: [[f32x8<S>; 4]; 2],
        added: &mut [Added],
    ) {
        let x = impulse * f32x8::load_array(simd, self.normal[0]);
        let y = impulse * f32x8::load_array(simd, self.normal[1]);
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
fn gather<S: Simd>(simd: S, added: &[Added], balls: &[u32; LANES]) -> [f32x8<S>; 4] {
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
