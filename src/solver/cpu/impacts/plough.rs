//! Large balls, which may plough through hundreds of others in a step.
//!
//! The first of those hits voids all the rest. So such a ball searches only as far as a horizon a few
//! hits ahead, and searches again if it gets there.

use fearless_simd::prelude::*;

use super::queue::Target;
use super::replay::{Replay, Turn};
use crate::solver::cpu::grid::{Search, Sweep};
use crate::solver::tuning::{HORIZON_HITS, LEAST_HORIZON};

impl<S: Simd> Replay<'_, '_, S> {
    /// Searches for the large balls among those that have turned. Puts them first there, and returns
    /// how many they are.
    #[inline(always)]
    pub(super) fn follow_large(&mut self, sweep: Sweep) -> usize {
        let mut count = 0;
        // More than two turn together only in the bulk.
        for place in 0..self.scratch.turned.len().min(2) {
            let turn = self.scratch.turned[place];
            if self.cells.is_large(self.run.radius[turn.ball as usize]) {
                self.search_to_horizon(turn, sweep);
                self.scratch.turned.swap(count, place);
                count += 1;
            }
        }
        count
    }

    #[inline(never)]
    fn search_to_horizon(&mut self, Turn { ball, partner, .. }: Turn, mut sweep: Sweep) {
        let (left, duration) = (-sweep.from, self.step.duration);
        let between_hits = (duration - left) / self.scratch.histories[ball as usize].bounces as f32;
        let horizon = left - (HORIZON_HITS * between_hits).max(LEAST_HORIZON * duration);
        if horizon > 0.0 {
            sweep.to = -horizon;
            self.foresee(horizon, ball as usize, Target::Horizon);
        }
        let search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep,
            is_sketched: false,
        };
        search.partners_of_large([ball, partner], &mut self.scratch.finds);
        self.scratch.at_walls.push(ball);
    }
}
