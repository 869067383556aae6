//! A pass over a group's batches.
//!
//! Fetching a batch's balls, correcting it and storing them is one chain, too long for the processor
//! to start the next batch meanwhile. So each stage of it is done for a wave of batches in turn.

use bytemuck::Zeroable;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::batch::Start;
use super::grip::{Rim, Rough};
use super::group::Group;
use super::pairs::{Lanes, Pushes, share_out};
use super::pass::Pass;
use super::records::Record;
use crate::solver::cpu::lanes::{prefetch, vectorised};
use crate::solver::tuning::WAVE;

#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// Measure the contacts between balls with these motions, and apply their stored impulses.
    Begin(Start<'a>, &'a [Record]),
    Correct(Pass),
}

/// What the stages hand on, for one batch.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Exchange {
    relative: [Lanes; 4],
    /// The change in the impulses along the normal.
    pushed: Lanes,
    pushes: Pushes,
    /// The rim speeds, and then their losses.
    rims: [Lanes; 2],
}

impl Group {
    pub(super) fn sweep(&mut self, work: Work, added: &mut [Record], rims: &mut [Rim]) {
        if !self.grips.is_empty() {
            vectorised!(simd => self.sweep_with::<_, true>(simd, work, added, rims));
        } else if !self.batches.is_empty() {
            vectorised!(simd => self.sweep_with::<_, false>(simd, work, added, rims));
        }
    }

    #[inline(always)]
    fn sweep_with<S: Simd, const IS_ROUGH: bool>(
        &mut self,
        simd: S,
        work: Work,
        added: &mut [Record],
        rims: &mut [Rim],
    ) {
        let (builds, stride) = (&self.builds[..], self.build_stride());
        let mut exchanges = [Exchange::zeroed(); WAVE];
        for wave in &self.waves {
            let batches = &mut self.batches[wave.clone()];
            let records = match work {
                Work::Begin(_, motions) => motions,
                Work::Correct(_) => &*added,
            };
            for (batch, own) in batches.iter().zip(&mut exchanges) {
                let Exchange {
                    relative,
                    rims: speeds,
                    ..
                } = own;
                (batch.pairs).fetch::<S, IS_ROUGH>(simd, (records, rims), relative, speeds);
            }

            for (place, (batch, own)) in wave.clone().zip(batches.iter_mut().zip(&mut exchanges)) {
                let build = &builds[place * stride];
                let pushed = match &work {
                    Work::Begin(start, _) => batch.begin(simd, build, start, &own.relative),
                    Work::Correct(pass) => batch.correct(simd, build, pass, &own.relative),
                };
                own.pushed = pushed.to_array();
            }

            for (place, (batch, own)) in wave.clone().zip(batches.iter().zip(&mut exchanges)) {
                let (build, pushed) = (
                    &builds[place * stride],
                    f32x16::load_array(simd, own.pushed),
                );
                let change = if IS_ROUGH {
                    let (grip, roll) = (&mut self.grips[place], self.rolls.get_mut(place));
                    prefetch(grip, WAVE);
                    let mut rough = Rough {
                        batch,
                        build,
                        grip,
                        roll,
                    };
                    let held = match &work {
                        Work::Begin(start, _) => {
                            rough.begin(simd, &own.relative, start.scale.impulse)
                        }
                        Work::Correct(pass) => rough.correct(simd, pass, &own.relative, &own.rims),
                    };
                    own.rims = rough.twists(simd, held);
                    rough.change(simd, pushed, held[0])
                } else {
                    batch.along_normal(simd, pushed)
                };
                share_out(change, build.shares(simd), &mut own.pushes);
            }

            for (batch, own) in batches.iter().zip(&exchanges) {
                prefetch(batch, WAVE);
                (batch.pairs).push::<S, IS_ROUGH>(simd, (&own.pushes, &own.rims), (added, rims));
            }
        }
    }
}
