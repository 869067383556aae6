//! Sixteen contacts with no ball in common, solved side by side.
//!
//! An impulse is kept as the relative velocity that it gives, so mass enters only as each ball's
//! share of it.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::pairs::{Lanes, Pairs};
use super::pass::Pass;
use crate::solver::cpu::lanes::LANES;
use crate::solver::cpu::plan::Step;
use crate::solver::laws::{arbitrary_normal, shares, tilted};
use crate::solver::tuning::{
    HARDENING, MOST_RELAXATION, NEGLIGIBLE_SPEED, OPENING, RELAXATION_BY_AGE, SUNKEN,
};

/// What a contact carries from one step to the next.
#[derive(Clone, Copy, Default)]
pub struct Load {
    /// In one substep.
    pub impulse: f32,
    /// The sum of its past impulses. Over the present one, that is its age in substeps.
    pub history: f32,
}

/// Eight cache lines, of which a pass writes to two. A large pile is streamed from memory in every
/// substep, so the size of this is much of its cost.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Batch {
    /// Counted from the group's first.
    pub pairs: Pairs,
    pub normal: [[f32; LANES]; 2],
    /// The speed at which free flight widens the gap.
    parting: [f32; LANES],
    gap: [f32; LANES],
    pub impulse: [f32; LANES],
    history: [f32; LANES],
}

/// What follows from the masses and radii of a batch's balls. Where all balls are alike, one serves
/// every batch.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub struct Build {
    pub shares: [[f32; LANES]; 2],
    /// The inverse of the reduced mass.
    mobility: [f32; LANES],
    /// Between the centres of balls that touch.
    pub distance: [f32; LANES],
}

impl Build {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, masses: [f32; 2], radii: [f32; 2]) {
        [self.shares[0][lane], self.shares[1][lane]] = shares(masses[0], masses[1]);
        self.mobility[lane] = 1.0 / (masses[0] * self.shares[0][lane]).max(f32::MIN_POSITIVE);
        self.distance[lane] = radii[0] + radii[1];
    }

    #[inline(always)]
    pub fn shares<S: Simd>(&self, simd: S) -> [f32x16<S>; 2] {
        [
            f32x16::load_array(simd, self.shares[0]),
            f32x16::load_array(simd, self.shares[1]),
        ]
    }
}

/// The balls of a group as a step begins.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub tags: &'a [u32],
    pub step: &'a Step<'a>,
    /// The factors that fit the stored loads to this step.
    pub scale: Load,
}

impl Batch {
    /// Makes every lane unused.
    pub fn clear(&mut self) {
        (self.pairs, self.impulse) = Default::default();
    }

    #[inline(always)]
    pub fn load(&self, lane: usize) -> Load {
        Load {
            impulse: self.impulse[lane],
            history: self.history[lane],
        }
    }

    #[inline(always)]
    pub fn set_load(&mut self, lane: usize, load: Load) {
        (self.impulse[lane], self.history[lane]) = (load.impulse, load.history);
    }

    /// Measures the contacts at the start of a step, from their relative motions, and scales their
    /// loads. Returns the impulses.
    #[inline(always)]
    pub fn begin<S: Simd>(
        &mut self,
        simd: S,
        build: &Build,
        start: &Start,
        relative: &[Lanes; 4],
    ) -> f32x16<S> {
        let [vx, vy, x, y] = loaded(simd, relative);
        // Unused lanes have a gap that stays open, and so never push.
        let x = self.pairs.is_used(simd).select(x, f32x16::splat(simd, 1e9));
        let distance = f32x16::load_array(simd, build.distance);
        let apart = (x * x + y * y).sqrt();
        self.normal = [(x / apart).to_array(), (y / apart).to_array()];
        let excess = (distance - apart) / distance - start.step.springs.tolerated;
        if excess.simd_gt(0.0).any_true() {
            self.tilt(start.tags, apart.to_array(), excess.to_array());
        }
        let parting = vx * f32x16::load_array(simd, self.normal[0])
            + vy * f32x16::load_array(simd, self.normal[1]);
        self.parting = parting.to_array();
        self.gap = (apart - distance).to_array();

        // A contact that bears nothing starts anew, and leaves no slow subnormal number behind.
        let zero = f32x16::splat(simd, 0.0);
        let impulse = f32x16::load_array(simd, self.impulse) * start.scale.impulse;
        let bears = impulse.simd_gt(NEGLIGIBLE_SPEED);
        let history = f32x16::load_array(simd, self.history) * start.scale.history;
        let impulse = bears.select(impulse, zero);
        self.impulse = impulse.to_array();
        self.history = bears.select(history, zero).to_array();
        impulse
    }

    /// Turns the normals of the sunken pairs. It has no branch, and so vectorises.
    #[inline(always)]
    fn tilt(&mut self, all_tags: &[u32], apart: Lanes, excess: Lanes) {
        let [mut firsts, mut seconds] = [[0; LANES]; 2];
        for lane in 0..LANES {
            let [a, b] = self.pairs.get(lane);
            (firsts[lane], seconds[lane]) = (all_tags[a], all_tags[b]);
        }
        for lane in 0..LANES {
            let tags = [firsts[lane], seconds[lane]];
            let normal = if apart[lane] > 0.0 {
                [self.normal[0][lane], self.normal[1][lane]]
            } else {
                arbitrary_normal(tags)
            };
            [self.normal[0][lane], self.normal[1][lane]] =
                tilted(normal, excess[lane].max(0.0), tags);
        }
    }

    #[inline(always)]
    pub fn along_normal<S: Simd>(&self, simd: S, impulse: f32x16<S>) -> [f32x16<S>; 2] {
        [
            impulse * f32x16::load_array(simd, self.normal[0]),
            impulse * f32x16::load_array(simd, self.normal[1]),
        ]
    }

    /// Corrects the impulses by the law of resting contacts in `solver::laws`, and returns by how
    /// much. The last argument is what contacts have added to the relative motion.
    #[inline(always)]
    pub fn correct<S: Simd>(
        &mut self,
        simd: S,
        build: &Build,
        pass: &Pass,
        relative: &[Lanes; 4],
    ) -> f32x16<S> {
        let [vx, vy, x, y] = loaded(simd, relative);
        let normal_x = f32x16::load_array(simd, self.normal[0]);
        let normal_y = f32x16::load_array(simd, self.normal[1]);
        let free = f32x16::load_array(simd, self.parting);
        let first_gap = f32x16::load_array(simd, self.gap);
        let parting = free + vx * normal_x + vy * normal_y;
        let gap = first_gap + free * pass.elapsed + (x * normal_x + y * normal_y);

        let old = f32x16::load_array(simd, self.impulse);
        let history = f32x16::load_array(simd, self.history);
        let relaxation = (old * RELAXATION_BY_AGE / (history + NEGLIGIBLE_SPEED))
            .max(pass.least_relaxation)
            .min(MOST_RELAXATION);
        // A spring feels no more overlap than gives its greatest force; see `Springs::deepest`.
        let least_gap = f32x16::load_array(simd, build.mobility) * -pass.deepest;
        let felt = gap.max(least_gap).min(0.0);
        let distance = f32x16::load_array(simd, build.distance);
        let wedged = (felt + distance * pass.hardens_at).min(0.0);
        let settled = (felt + wedged * HARDENING) * -pass.spring;
        // A deep overlap opens at a steady speed when nothing holds it.
        let is_jammed = first_gap.simd_lt(distance * -SUNKEN);
        let opening = is_jammed.select(f32x16::splat(simd, pass.push), f32x16::splat(simd, 0.0));
        let unjamming = opening - old * MOST_RELAXATION;
        let push = (gap.min(least_gap) * -OPENING).min(pass.push);
        let relaxed = old + (relaxation * (settled - old)).max(unjamming).min(push);
        let new = (relaxed - parting - gap.max(0.0) * pass.per_substep).max(0.0);
        self.impulse = new.to_array();
        self.history = (history * pass.fading + new).to_array();
        new - old
    }
}

#[inline(always)]
pub fn loaded<S: Simd>(simd: S, [a, b, c, d]: &[Lanes; 4]) -> [f32x16<S>; 4] {
    [
        f32x16::load_array(simd, *a),
        f32x16::load_array(simd, *b),
        f32x16::load_array(simd, *c),
        f32x16::load_array(simd, *d),
    ]
}
