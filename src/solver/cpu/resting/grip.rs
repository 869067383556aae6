//! Friction and rolling resistance for the eight contacts of a batch; see `solver::friction`.
//!
//! Each keeps its impulse as the normal one does, and a pass corrects it once. So a contact that
//! holds is a stiff spring across the normal, and a heap does not creep.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;

use super::Added;
use super::batch::{Batch, LANES};
use super::pass::Pass;
use crate::solver::tuning::NEGLIGIBLE_SPEED;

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
        let sides = self.batch.sides(simd, added);
        (self.batch).apply(simd, [-(y * friction), x * friction], sides, added);
        self.twist(simd, [friction, torque], self.rims(simd, rims), rims);
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, pass: &Pass, added: &mut [Added], rims: &mut [Rim]) {
        let [a, b] = self.batch.sides(simd, added);
        let [rim_a, rim_b] = self.rims(simd, rims);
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
        let change = [x * pushed - y * friction, y * pushed + x * friction];
        self.batch.apply(simd, change, [a, b], added);
        self.twist(simd, [friction, torque], [rim_a, rim_b], rims);
    }

    #[inline(always)]
    fn rims<S: Simd>(&self, simd: S, rims: &[Rim]) -> [f32x8<S>; 2] {
        let mut sides = [[0.0; LANES]; 2];
        for (side, balls) in sides.iter_mut().zip(&self.batch.balls) {
            for (rim, &ball) in side.iter_mut().zip(balls) {
                *rim = rims[ball as usize][0];
            }
        }
        [
            f32x8::load_array(simd, sides[0]),
            f32x8::load_array(simd, sides[1]),
        ]
    }

    /// Stores the rim speeds after these impulses, the first lane last.
    #[inline(always)]
    fn twist<S: Simd>(
        &self,
        simd: S,
        [friction, torque]: [f32x8<S>; 2],
        old: [f32x8<S>; 2],
        rims: &mut [Rim],
    ) {
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let mut impulse = friction;
            if let Some(roll) = &self.roll {
                impulse += f32x8::load_array(simd, roll.levers[side]) * torque * sign;
            }
            let share = f32x8::load_array(simd, self.batch.shares[side]);
            let new = (old[side] - share * impulse * 2.0).to_array();
            for lane in (0..LANES).rev() {
                rims[self.batch.balls[side][lane] as usize][0] = new[lane];
            }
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
