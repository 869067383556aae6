//! A summary of the balls' sizes, from which each frame chooses its way of drawing without looking
//! at every ball.

use std::ops::Range;

use crate::frame::Look;

/// Balls in a block. One large ball sends its whole block through the vertex shader.
pub const BLOCK: usize = 256;

#[derive(Default)]
pub struct Radii {
    blocks: Vec<Block>,
    count: usize,
    mean: f32,
    smallest: f32,
    largest: f32,
}

struct Block {
    mean: f32,
    smallest: f32,
    largest: f32,
}

impl Radii {
    pub fn update(&mut self, looks: &[Look]) {
        self.blocks.clear();
        self.blocks.extend(looks.chunks(BLOCK).map(|block| {
            let radii = || block.iter().map(|look| look.radius);
            Block {
                mean: radii().sum::<f32>() / block.len() as f32,
                smallest: radii().fold(f32::INFINITY, f32::min),
                largest: radii().fold(0.0, f32::max),
            }
        }));
        self.count = looks.len();
        let weighted = self.blocks.iter().zip(looks.chunks(BLOCK));
        let total: f32 = weighted
            .map(|(block, balls)| block.mean * balls.len() as f32)
            .sum();
        self.mean = total / looks.len().max(1) as f32;
        self.largest = (self.blocks.iter()).fold(0.0, |most, block| block.largest.max(most));
        let smallest = self.blocks.iter().map(|block| block.smallest);
        self.smallest = smallest.fold(f32::INFINITY, f32::min);
    }

    pub fn smallest(&self) -> f32 {
        self.smallest
    }

    pub fn largest_in(&self, block: usize) -> f32 {
        self.blocks[block].largest
    }

    pub fn largest(&self) -> f32 {
        self.largest
    }

    pub fn mean(&self) -> f32 {
        self.mean
    }

    /// An upper bound on how many balls are smaller than `radius`.
    pub fn count_below(&self, radius: f32) -> usize {
        let blocks = self.blocks.iter().filter(|block| block.smallest < radius);
        (blocks.count() * BLOCK).min(self.count)
    }

    /// From the first to the last of the runs that hold the balls of `radius` or more.
    pub fn span_from(&self, radius: f32) -> Range<usize> {
        let runs = self.runs_from(radius, 0..self.count);
        (runs.reduce(|first, last| first.start..last.end)).unwrap_or(0..0)
    }

    /// Runs of `ids` that between them hold every ball of `radius` or more. `ids` starts a block.
    pub fn runs_from(&self, radius: f32, ids: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let is_large = move |block: &Block| block.largest >= radius;
        let blocks = &self.blocks[ids.start / BLOCK..ids.end.div_ceil(BLOCK)];
        let mut start = ids.start;
        let alike = blocks.chunk_by(move |one, next| is_large(one) == is_large(next));
        alike.filter_map(move |blocks| {
            let run = start..(start + blocks.len() * BLOCK).min(ids.end);
            start = run.end;
            is_large(&blocks[0]).then_some(run)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_blocks_of_large_balls_are_drawn_as_quads() {
        let small = Look {
            radius: 1.0,
            ..Look::default()
        };
        let mut looks = vec![small; 2000];
        for id in [0, 300, 1999] {
            looks[id].radius = 101.0;
        }
        let mut radii = Radii::default();
        radii.update(&looks);

        let runs = |radius, ids| radii.runs_from(radius, ids).collect::<Vec<_>>();
        assert_eq!(runs(2.0, 0..2000), [0..512, 1792..2000]);
        assert_eq!(runs(2.0, 256..1900), [256..512, 1792..1900]);
        assert_eq!(runs(0.0, 0..2000).first(), Some(&(0..2000)));
        assert_eq!([2.0, 200.0].map(|it| radii.span_from(it)), [0..2000, 0..0]);
        assert_eq!(
            [0.5, 2.0].map(|radius| radii.count_below(radius)),
            [0, 2000]
        );
        assert!((radii.mean() - 1.15).abs() < 1e-4);
    }
}
