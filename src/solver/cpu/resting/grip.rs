//! Friction and rolling resistance for the eight contacts of a batch; see `solver::friction`.
//!
//! Each keeps its impulse as the normal one does, and a pass corrects it once. So a contact that
//! holds is a stiff spring across the normal, and a heap does not creep.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::Added;
use super::batch::{Batch, LANES, gather};
use super::pass::Pass;
use crate::solver::cpu::lanes::prefetch;
use crate::solver::tuning::{BATCHES_AHEAD, NEGLIGIBLE_SPEED};

/// A ball's rim speed now, and one substep ago.
pub type Rim = [f32; 2];

#[derive(Clone, Default)]
#[repr(C, align(32))]
pub struct Grip {
    /// The slip that free flight makes, without spin.
    sliding: [f32; LANES],
    pub impulse: [f32; LANES],
}

/// Only a scene with rolling resistance has these.
#[derive(Clone, Default)]
#[repr(C, align(32))]
pub struct Roll {
    pub levers: [[f32; LANES]; 2],
    pub impulse: [f32; LANES],
}

/// A batch with its friction.
pub struct Rough<'a> {
    pub batch: &'a mut Batch,
    pub grip: &'a mut Grip,
    pub roll: Option<&'a mut Roll>,
}

impl Rough<'_> {
    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.batch, BATCHES_AHEAD);
        prefetch(self.grip, BATCHES_AHEAD);
    }

    /// Follows [`Batch::begin`], which found these relative velocities.
    #[inline(always)]
    pub fn begin<S: Simd>(
        &mut self,
        simd: S,
        [vx, vy]: [[f32; LANES]; 2],
        scale: f32,
        (added, rims): (&mut [Added], &mut [Rim]),
    ) {
        let zero = f32x8::splat(simd, 0.0);
        let [x, y] = self.batch.along_normal(simd, zero + 1.0);
        let sliding = f32x8::load_array(simd, vx) * y - f32x8::load_array(simd, vy) * x;
        self.grip.sliding = sliding.to_array();
        let friction = rescaled(simd, &mut self.grip.impulse, scale);
        let torque = match &mut self.roll {
            Some(roll) => rescaled(simd, &mut roll.impulse, scale),
            None => zero,
        };
        let sides = self.gather(simd, added, rims);
        let change = [-(y * friction), x * friction, friction, torque];
        self.apply(simd, change, sides, added, rims);
    }

    /// Solves two batches that share no ball. A correction is one long chain of operations, so the
    /// processor is kept busy only by a second one beside it.
    #[inline(always)]
    pub fn solve_with<S: Simd>(
        &mut self,
        other: &mut Self,
        simd: S,
        pass: &Pass,
        (added, rims): (&mut [Added], &mut [Rim]),
    ) {
        let (own, theirs) = (
            self.gather(simd, added, rims),
            other.gather(simd, added, rims),
        );
        let changes = [
            self.correct(simd, pass, own),
            other.correct(simd, pass, theirs),
        ];
        self.apply(simd, changes[0], own, added, rims);
        other.apply(simd, changes[1], theirs, added, rims);
    }

    #[inline(always)]
    pub fn solve<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass,
        (added, rims): (&mut [Added], &mut [Rim]),
    ) {
        let sides = self.gather(simd, added, rims);
        let change = self.correct(simd, pass, sides);
        self.apply(simd, change, sides, added, rims);
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, added: &[Added], rims: &[Rim]) -> [Side<S>; 2] {
        // Lengths that are plainly equal let one bounds check serve both arrays.
        let rims = &rims[..added.len()];
        [
            Side::gather(simd, &self.batch.balls[0], added, rims),
            Side::gather(simd, &self.batch.balls[1], added, rims),
        ]
    }

    /// Corrects the impulses, and returns the change for [`Self::apply`].
    #[inline(always)]
    fn correct<S: Simd>(&mut self, simd: S, pass: &Pass, sides: [Side<S>; 2]) -> [f32x8<S>; 4] {
        let [
            Side {
                added: a,
                rim: rim_a,
            },
            Side {
                added: b,
                rim: rim_b,
            },
        ] = sides;
        let pushed = self.batch.correct(simd, pass, [a, b]);
        let normal = f32x8::load_array(simd, self.batch.impulse);
        let x = f32x8::load_array(simd, self.batch.normal[0]);
        let y = f32x8::load_array(simd, self.batch.normal[1]);
        let mut slip = f32x8::load_array(simd, self.grip.sliding)
            + ((b[0] - a[0]) * y - (b[1] - a[1]) * x)
            + (rim_a + rim_b);
        let mut torque = f32x8::splat(simd, 0.0);
        if let Some(roll) = &mut self.roll {
            let lever_a = f32x8::load_array(simd, roll.levers[0]);
            let lever_b = f32x8::load_array(simd, roll.levers[1]);
            let own_a = f32x8::load_array(simd, self.batch.shares[0]) * lever_a * 2.0;
            let own_b = f32x8::load_array(simd, self.batch.shares[1]) * lever_b * 2.0;
            let give = (own_a * lever_a + own_b * lever_b).max(f32::MIN_POSITIVE);
            let wanted = (lever_a * rim_a - lever_b * rim_b) / give;
            torque = corrected(simd, &mut roll.impulse, wanted, normal * pass.rolling);
            slip -= (own_a - own_b) * torque;
        }
        let most = normal * pass.friction;
        let friction = corrected(simd, &mut self.grip.impulse, slip * (1.0 / 3.0), most);
        [
            x * pushed - y * friction,
            y * pushed + x * friction,
            friction,
            torque,
        ]
    }

    /// Stores the balls after an impulse, and the friction and the torque that turn them. The first
    /// lane goes last.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        simd: S,
        [x, y, friction, torque]: [f32x8<S>; 4],
        sides: [Side<S>; 2],
        added: &mut [Added],
        rims: &mut [Rim],
    ) {
        let rims = &mut rims[..added.len()];
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let mut twist = friction;
            if let Some(roll) = &self.roll {
                twist += f32x8::load_array(simd, roll.levers[side]) * torque * sign;
            }
            let share = f32x8::load_array(simd, self.batch.shares[side]);
            let Side { added: old, rim } = sides[side];
            let (low, high) = (old[0] - x * (share * sign)).interleave(old[1] - y * (share * sign));
            let (halves, rim) = (
                [low.to_array(), high.to_array()],
                (rim - twist * (share * 2.0)).to_array(),
            );
            for lane in (0..LANES).rev() {
                let ball = self.batch.balls[side][lane] as usize;
                added[ball][..2].copy_from_slice(&halves[lane / 4][2 * (lane % 4)..][..2]);
                rims[ball][0] = rim[lane];
            }
        }
    }
}

/// The first or the second balls of a batch.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    added: [f32x8<S>; 4],
    rim: f32x8<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn gather(simd: S, balls: &[u32; LANES], added: &[Added], rims: &[Rim]) -> Self {
        let added = gather(simd, added, balls);
        let mut rim = [0.0; LANES];
        for (rim, &ball) in rim.iter_mut().zip(balls) {
            *rim = rims[ball as usize][0];
        }
        Self {
            added,
            rim: f32x8::load_array(simd, rim),
        }
    }
}

/// Scales stored impulses, and leaves no slow subnormal number behind.
#[inline(always)]
fn rescaled<S: Simd>(simd: S, impulses: &mut [f32; LANES], scale: f32) -> f32x8<S> {
    let new = f32x8::load_array(simd, *impulses) * scale;
    let new = (new.abs().simd_gt(NEGLIGIBLE_SPEED)).select(new, f32x8::splat(simd, 0.0));
    *impulses = new.to_array();
    new
}

/// Adds what is `wanted` to stored impulses, as far as their limit allows, and returns the change.
#[inline(always)]
fn corrected<S: Simd>(
    simd: S,
    impulses: &mut [f32; LANES],
    wanted: f32x8<S>,
    most: f32x8<S>,
) -> f32x8<S> {
    let old = f32x8::load_array(simd, *impulses);
    let new = (old + wanted).max(-most).min(most);
    *impulses = new.to_array();
    new - old
}
