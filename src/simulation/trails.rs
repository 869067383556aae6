//! The recent paths of a few balls.

use std::collections::VecDeque;

use anyhow::Result;

use crate::ball::Color;
use crate::frame::{Line, Look};
use crate::solver::Solver;

#[derive(Clone, Default)]
pub struct Trails(Vec<Trail>);

#[derive(Clone)]
struct Trail {
    slot: usize,
    ticks: usize,
    /// Oldest first.
    points: VecDeque<[f32; 2]>,
    /// Whether its ball was found in the last tick.
    is_found: bool,
}

impl Trails {
    /// Follows just these slots, each for a number of ticks; the first entry for a slot counts.
    /// A ball that had a trail keeps it.
    pub fn follow(&mut self, mut wanted: Vec<(usize, usize)>) {
        wanted.sort_by_key(|&(slot, _)| slot);
        wanted.dedup_by_key(|&mut (slot, _)| slot);
        let mut old = std::mem::take(self);
        let trail = |(slot, ticks): (usize, usize)| Trail {
            slot,
            ticks,
            is_found: true,
            points: match old.of(slot) {
                Some(trail) => std::mem::take(&mut trail.points),
                None => VecDeque::with_capacity(ticks + 1),
            },
        };
        self.0 = wanted.into_iter().map(trail).collect();
    }

    fn of(&mut self, slot: usize) -> Option<&mut Trail> {
        let index = self
            .0
            .binary_search_by_key(&slot, |trail| trail.slot)
            .ok()?;
        Some(&mut self.0[index])
    }

    /// Moves each trail to its ball's new slot, or forgets it if there is none.
    pub fn renumber(&mut self, moved: impl Fn(usize) -> Option<usize>) {
        (self.0).retain_mut(|trail| moved(trail.slot).map(|slot| trail.slot = slot).is_some());
        self.0.sort_unstable_by_key(|trail| trail.slot);
    }

    /// Adds where each ball is now. The trail of a drained ball ends, before its slot can be filled.
    pub fn record(&mut self, solver: &dyn Solver) -> Result<()> {
        /// Asking for one ball may be a round trip to a GPU, so past this many, ask once for all.
        const FEW: usize = 4;
        self.0.iter_mut().for_each(|trail| trail.is_found = false);
        if self.0.len() > FEW {
            solver.visit(&mut |slot, body| {
                if let Some(trail) = self.of(slot) {
                    trail.push(body.position);
                }
            })?;
        } else {
            for trail in &mut self.0 {
                if let Some(body) = solver.find(trail.slot)? {
                    trail.push(body.position);
                }
            }
        }
        self.0.retain(|trail| trail.is_found);
        Ok(())
    }

    /// Each trail in its ball's colour, fading with age.
    pub fn draw(&self, looks: &[Look], lines: &mut Vec<Line>) {
        for Trail {
            slot,
            ticks,
            points,
            ..
        } in &self.0
        {
            let Color([red, green, blue, _]) = looks[*slot].color;
            // The newest piece is left out: between ticks the ball has not covered it yet.
            let newest_first = points.iter().rev().skip(1);
            let pieces = newest_first.clone().zip(newest_first.skip(1)).enumerate();
            lines.extend(pieces.map(|(age, (&to, &from))| Line {
                from,
                to,
                width: 1.5,
                color: Color([
                    red,
                    green,
                    blue,
                    (220 * ticks.saturating_sub(age) / ticks) as u8,
                ]),
            }));
        }
    }

    pub fn bytes(&self) -> usize {
        let points = self.0.iter().map(|trail| trail.points.len()).sum::<usize>();
        size_of_val(&self.0[..]) + points * size_of::<[f32; 2]>()
    }
}

impl Trail {
    fn push(&mut self, position: [f64; 2]) {
        self.is_found = true;
        while self.points.len() > self.ticks {
            self.points.pop_front();
        }
        self.points.push_back(position.map(|x| x as f32));
    }
}
