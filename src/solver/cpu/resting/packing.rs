//! Colouring a group's contacts, and packing them into batches with the loads that they last bore.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;

use super::batch::{Batch, Build};
use super::grip::{Grip, Roll};
use super::group::Group;
use super::list::Lister;
use super::memory::is_reversed;
use crate::solver::cpu::grid::Finds;
use crate::solver::cpu::lanes::{LANES, vectorised};
use crate::solver::cpu::tasks::make_room;
use crate::solver::friction::levers;
use crate::solver::tuning::WAVE;

const COLORS: usize = u32::BITS as usize;

/// For each colour, and for the contacts that found none free.
type Counts = [usize; COLORS + 1];

/// A ball with every colour gets a batch for each further contact.
#[inline(always)]
fn lanes_each(color: usize) -> usize {
    if color == COLORS { LANES } else { 1 }
}

#[derive(Default)]
pub struct Scratch {
    pub finds: Finds,
    /// A bit for each colour that a ball's contacts have. A batch takes one colour only.
    colors: Vec<u32>,
    /// The colour of each pair that `finds` is left with.
    chosen: Vec<u8>,
}

impl Scratch {
    /// Colours the contacts greedily, so that those of one colour share no ball. Returns how many
    /// have each colour.
    #[inline(always)]
    fn color(&mut self, balls: usize) -> Counts {
        self.colors.clear();
        self.colors.resize(balls, 0);
        make_room(&mut self.chosen, self.finds.pairs.capacity());
        self.chosen.resize(self.finds.pairs.len(), 0);
        let (colors, mut counts) = (&mut self.colors[..], [0; COLORS + 1]);
        for (&[a, b], color) in self.finds.pairs.iter().zip(&mut self.chosen) {
            let [of_a, of_b] = [colors[a as usize], colors[b as usize]];
            let taken = of_a | of_b;
            let lowest_free = !taken & taken.wrapping_add(1);
            (colors[a as usize], colors[b as usize]) = (of_a | lowest_free, of_b | lowest_free);
            *color = lowest_free.trailing_zeros() as u8;
            counts[lowest_free.trailing_zeros() as usize] += 1;
        }
        counts
    }
}

impl Lister<'_> {
    /// Takes the contacts from `scratch`.
    pub fn make_batches(&self, group: &mut Group, scratch: &mut Scratch) {
        let first = group.first_ball();
        let counts = vectorised!(_ => scratch.color(group.region.balls.len()));
        let first_lanes = self.lay_out(group, counts);
        vectorised!(simd => self.pack(simd, group, first, scratch, first_lanes));
        self.measure_builds(group, first);
    }

    /// Batches go colour by colour. Returns the first lane of each colour.
    fn lay_out(&self, group: &mut Group, counts: Counts) -> Counts {
        let mut end = 0;
        let first_lanes: Counts = std::array::from_fn(|color| {
            let lanes = (counts[color] * lanes_each(color)).next_multiple_of(LANES);
            end += lanes;
            end - lanes
        });
        let count = end / LANES;
        make_room(&mut group.waves, count / WAVE + COLORS);
        for colored in first_lanes.windows(2) {
            let (first, end) = (colored[0] / LANES, colored[1] / LANES);
            let starts = (first..end).step_by(WAVE);
            (group.waves).extend(starts.map(|start| start..end.min(start + WAVE)));
        }
        let uncolored = first_lanes[COLORS] / LANES..count;
        (group.waves).extend(uncolored.map(|place| place..place + 1));
        make_room(&mut group.batches, count);
        group.batches.resize(count, Batch::default());
        // Only a batch that ends a wave can have lanes that will not be overwritten.
        for wave in &group.waves {
            group.batches[wave.end - 1].clear();
        }
        if self.step.is_rough {
            group.grips.resize(count, Grip::default());
        }
        if self.step.rolling > 0.0 {
            group.rolls.resize(count, Roll::default());
        }
        first_lanes
    }

    fn measure_builds(&self, group: &mut Group, first: usize) {
        let (masses, radii) = (&self.balls.mass[first..], &self.balls.radius[first..]);
        let count = group.batches.len();
        let count = if self.step.all_alike {
            count.min(1)
        } else {
            count
        };
        make_room(&mut group.builds, count);
        group.builds.resize(count, Build::default());
        for (build, batch) in group.builds.iter_mut().zip(&group.batches) {
            for lane in 0..LANES {
                let [a, b] = batch.pairs.get(lane);
                build.set(lane, [masses[a], masses[b]], [radii[a], radii[b]]);
            }
        }
        for (roll, batch) in group.rolls.iter_mut().zip(&group.batches) {
            for lane in 0..LANES {
                let [a, b] = batch.pairs.get(lane);
                [roll.levers[0][lane], roll.levers[1][lane]] = levers([radii[a], radii[b]]);
            }
        }
    }

    /// Puts each contact in the next lane of its colour, with the load that it last bore.
    #[inline(always)]
    fn pack<S: Simd>(
        &self,
        simd: S,
        group: &mut Group,
        first: usize,
        scratch: &mut Scratch,
        mut next_lanes: Counts,
    ) {
        let filed = &self.balls.filed[first..];
        let radii = &self.balls.radius[first..][..filed.len()];
        let (batches, mut reader) = (&mut group.batches[..], self.memory.reader());
        for (pair, &color) in scratch.finds.pairs.drain(..).zip(&scratch.chosen) {
            let next = &mut next_lanes[usize::from(color)];
            let (place, lane) = (*next / LANES, *next % LANES);
            *next += lanes_each(color.into());

            let [a, b] = pair.map(|ball| ball as usize);
            let (radii, [a, b]) = ([radii[a], radii[b]], [filed[a], filed[b]]);
            let was_reversed = is_reversed(radii, [a, b]);
            let entry = reader.pair(simd, select_unpredictable(was_reversed, [b, a], [a, b]));
            batches[place].pairs.set(lane, pair);
            batches[place].set_load(lane, entry.load());
            if let Some(grip) = group.grips.get_mut(place) {
                let [friction, torque] = entry.grip();
                grip.impulse[lane] = friction;
                if let Some(roll) = group.rolls.get_mut(place) {
                    // Slip is the same from either ball, but not the way that they turn.
                    roll.impulse[lane] = if was_reversed { -torque } else { torque };
                }
            }
        }
    }
}
