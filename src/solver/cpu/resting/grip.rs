//! Friction and rolling resistance for the contacts of a batch; see `solver::friction`.
//!
//! Each keeps its impulse as the normal one does, and a pass corrects it once. So a contact that
//! holds is a stiff spring across the normal, and a heap does not creep.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::batch::{Batch, Build, loaded};
use super::pairs::Lanes;
use super::pass::Pass;
use crate::solver::cpu::lanes::LANES;
use crate::solver::tuning::NEGLIGIBLE_SPEED;

/// A ball's rim speed now, and one substep ago.
pub type Rim = [f32; 2];

#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Grip {
    /// The slip that free flight makes, without spin.
    sliding: [f32; LANES],
    pub impulse: [f32; LANES],
}

/// Only a scene with rolling resistance has these.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Roll {
    pub levers: [[f32; LANES]; 2],
    pub impulse: [f32; LANES],
}

/// A batch with its friction.
pub struct Rough<'a> {
    pub batch: &'a Batch,
    pub build: &'a Build,
    pub grip: &'a mut Grip,
    pub roll: Option<&'a mut Roll>,
}

impl Rough<'_> {
    /// Follows [`Batch::begin`], and returns the friction and the torque.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, relative: &[Lanes; 4], scale: f32) -> [f32x16<S>; 2] {
        let [vx, vy, ..] = loaded(simd, relative);
        let zero = f32x16::splat(simd, 0.0);
        let [x, y] = self.batch.along_normal(simd, zero + 1.0);
        let sliding = vx * y - vy * x;
        self.grip.sliding = sliding.to_array();
        let friction = rescaled(simd, &mut self.grip.impulse, scale);
        let torque = match &mut self.roll {
            Some(roll) => rescaled(simd, &mut roll.impulse, scale),
            None => zero,
        };
        [friction, torque]
    }

    /// Follows [`Batch::correct`], and returns the change in the friction and the torque.
    #[inline(always)]
    pub fn correct<S: Simd>(
        &mut self,
        simd: S,
        pass: &Pass,
        relative: &[Lanes; 4],
        rims: &[Lanes; 2],
    ) -> [f32x16<S>; 2] {
        let [vx, vy, ..] = loaded(simd, relative);
        let rim_a = f32x16::load_array(simd, rims[0]);
        let rim_b = f32x16::load_array(simd, rims[1]);
        let normal = f32x16::load_array(simd, self.batch.impulse);
        let x = f32x16::load_array(simd, self.batch.normal[0]);
        let y = f32x16::load_array(simd, self.batch.normal[1]);
        let mut slip =
            f32x16::load_array(simd, self.grip.sliding) + (vx * y - vy * x) + (rim_a + rim_b);
        let mut torque = f32x16::splat(simd, 0.0);
        if let Some(roll) = &mut self.roll {
            let lever_a = f32x16::load_array(simd, roll.levers[0]);
            let lever_b = f32x16::load_array(simd, roll.levers[1]);
            let [share_a, share_b] = self.build.shares(simd);
            let (own_a, own_b) = (share_a * lever_a * 2.0, share_b * lever_b * 2.0);
            let give = (own_a * lever_a + own_b * lever_b).max(f32::MIN_POSITIVE);
            let wanted = (lever_a * rim_a - lever_b * rim_b) / give;
            torque = corrected(simd, &mut roll.impulse, wanted, normal * pass.rolling);
            slip -= (own_a - own_b) * torque;
        }
        let most = normal * pass.friction;
        let friction = corrected(simd, &mut self.grip.impulse, slip * (1.0 / 3.0), most);
        [friction, torque]
    }

    /// The change in the relative velocity that a push and a friction make together.
    #[inline(always)]
    pub fn change<S: Simd>(
        &self,
        simd: S,
        pushed: f32x16<S>,
        friction: f32x16<S>,
    ) -> [f32x16<S>; 2] {
        let x = f32x16::load_array(simd, self.batch.normal[0]);
        let y = f32x16::load_array(simd, self.batch.normal[1]);
        [x * pushed - y * friction, y * pushed + x * friction]
    }

    /// What a friction and a torque take from the rim speeds of the first balls, and of the second.
    #[inline(always)]
    pub fn twists<S: Simd>(&self, simd: S, [friction, torque]: [f32x16<S>; 2]) -> [Lanes; 2] {
        let (shares, mut twists) = (self.build.shares(simd), [[0.0; LANES]; 2]);
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            let mut twist = friction;
            if let Some(roll) = &self.roll {
                twist += f32x16::load_array(simd, roll.levers[side]) * torque * sign;
            }
            twists[side] = (twist * (shares[side] * 2.0)).to_array();
        }
        twists
    }
}

/// Scales stored impulses, and leaves no slow subnormal number behind.
#[inline(always)]
fn rescaled<S: Simd>(simd: S, impulses: &mut [f32; LANES], scale: f32) -> f32x16<S> {
    let new = f32x16::load_array(simd, *impulses) * scale;
    let new = (new.abs().simd_gt(NEGLIGIBLE_SPEED)).select(new, f32x16::splat(simd, 0.0));
    *impulses = new.to_array();
    new
}

/// Adds what is `wanted` to stored impulses, as far as their limit allows, and returns the change.
#[inline(always)]
fn corrected<S: Simd>(
    simd: S,
    impulses: &mut [f32; LANES],
    wanted: f32x16<S>,
    most: f32x16<S>,
) -> f32x16<S> {
    let old = f32x16::load_array(simd, *impulses);
    let new = (old + wanted).max(-most).min(most);
    *impulses = new.to_array();
    new - old
}
