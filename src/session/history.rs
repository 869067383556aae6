//! The samples of a run, in blocks that every hand-over shares.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::measure::Sample;
use crate::frame::Reading;
use crate::wire;

/// A hand-over copies a pointer for each block, and the next sample then copies the last block.
const BLOCK: usize = 128;
/// Ten minutes at 60 ticks a second, like the timeline.
const MOST_SAMPLES: usize = 36_000;
/// It binds only in a scene with dozens of gauges.
const MOST_BYTES: usize = 24 << 20;

/// Oldest first, with ticks that rise strictly.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// All but the last are full.
    #[serde(with = "wire::shared::each")]
    blocks: VecDeque<Arc<Vec<Sample>>>,
    /// The samples from this one on are hidden.
    len: usize,
}

impl History {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, index: usize) -> Option<&Sample> {
        (index < self.len).then(|| self.at(index))
    }

    pub fn last(&self) -> Option<&Sample> {
        self.get(self.len.checked_sub(1)?)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Sample> + ExactSizeIterator + Clone {
        (0..self.len).map(|index| self.at(index))
    }

    /// How many samples are of earlier ticks.
    pub fn count_before(&self, tick: u64) -> usize {
        let is_earlier = |sample: &Sample| sample.totals.tick < tick;
        let begun = self.blocks.partition_point(|block| is_earlier(&block[0]));
        let count = (begun.checked_sub(1))
            .map(|last| last * BLOCK + self.blocks[last].partition_point(is_earlier));
        count.unwrap_or(0).min(self.len)
    }

    fn at(&self, index: usize) -> &Sample {
        &self.blocks[index / BLOCK][index % BLOCK]
    }

    /// Makes `view` show the samples up to and including `tick`.
    pub(super) fn share(&self, tick: u64, view: &mut Self) {
        view.blocks.clone_from(&self.blocks);
        view.len = self.count_before(tick + 1);
    }

    /// Adds a sample of a later tick than all the others, and drops the oldest if they are too many.
    pub(super) fn push(&mut self, sample: Sample) {
        let bytes = size_of::<Sample>() + sample.gauges.len() * size_of::<Reading>();
        while self.len >= MOST_SAMPLES.min(MOST_BYTES / bytes) + BLOCK {
            self.blocks.pop_front();
            self.len -= BLOCK;
        }
        match self.blocks.back_mut().filter(|block| block.len() < BLOCK) {
            Some(block) => Arc::make_mut(block).push(sample),
            None => self.blocks.push_back(Arc::new(vec![sample])),
        }
        self.len += 1;
    }

    /// Drops the samples of `tick` and after.
    pub(super) fn drop_from(&mut self, tick: u64) {
        if self.last().is_none_or(|last| last.totals.tick < tick) {
            return;
        }
        self.len = self.count_before(tick);
        self.blocks.truncate(self.len.div_ceil(BLOCK));
        if let Some(block) = self.blocks.back_mut() {
            Arc::make_mut(block).truncate((self.len - 1) % BLOCK + 1);
        }
    }
}
