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
    id: usize,
    ticks: usize,
    /// Oldest first.
    points: VecDeque<[f32; 2]>,
}

impl Trails {
    /// Follows just these ids, each for a number of ticks; the first entry for an id counts.
    /// A ball that had a trail keeps it.
    pub fn follow(&mut self, mut wanted: Vec<(usize, usize)>) {
        wanted.sort_by_key(|&(id, _)| id);
        wanted.dedup_by_key(|&mut (id, _)| id);
        let mut old = std::mem::take(self);
        let trail = |(id, ticks): (usize, usize)| Trail {
            id,
            ticks,
            points: match old.of(id) {
                Some(trail) => std::mem::take(&mut trail.points),
                None => VecDeque::with_capacity(ticks + 1),
            },
        };
        self.0 = wanted.into_iter().map(trail).collect();
    }

    fn of(&mut self, id: usize) -> Option<&mut Trail> {
        let index = self.0.binary_search_by_key(&id, |trail| trail.id).ok()?;
        Some(&mut self.0[index])
    }

    /// Forgets the balls from `count` on.
    pub fn truncate(&mut self, count: usize) {
        self.0.retain(|trail| trail.id < count);
    }

    /// Adds where each ball is now.
    pub fn record(&mut self, solver: &dyn Solver) -> Result<()> {
        /// Asking for one ball may be a round trip to a GPU, so past this many, ask once for all.
        const FEW: usize = 4;
        if self.0.len() > FEW {
            return solver.visit(&mut |id, body| {
                if let Some(trail) = self.of(id) {
                    trail.push(body.position);
                }
            });
        }
        for trail in &mut self.0 {
            trail.push(solver.body(trail.id)?.position);
        }
        Ok(())
    }

    /// Each trail in its ball's colour, fading with age.
    pub fn draw(&self, looks: &[Look], lines: &mut Vec<Line>) {
        for Trail { id, ticks, points } in &self.0 {
            let Color([red, green, blue, _]) = looks[*id].color;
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
        while self.points.len() > self.ticks {
            self.points.pop_front();
        }
        self.points.push_back(position.map(|x| x as f32));
    }
}
