//! The buffers that a step needs, and the order of its stages.

use anyhow::Result;

use super::dispatcher::{Dispatcher, Name};
use super::plan::{Plan, Setting};
use super::shared::{Ball, Edit, GROUP, Params, SCAN_BLOCK, Tally};
use crate::device::TooLarge;
use crate::solver::tuning::{BATCH_GROWTH, FIRST_BATCH, MOST_TAIL_ROUNDS};

const BALL_BYTES: u64 = size_of::<Ball>() as u64;
const LINK_BYTES: u64 = 8;
/// The most threads on a list of impacts. Each takes several entries of a longer one.
const LIST_THREADS: u32 = 2048 * GROUP;

/// The buffers that carry the state from tick to tick, and their sizes.
pub fn state(setting: &Setting, linked: bool) -> Vec<(Name, u64)> {
    let count = setting.census.count() as u64;
    let mut parts = balls(count).to_vec();
    if linked {
        parts.push(("link_starts", scanned_bytes(count)));
        parts.push(("links", setting.link_capacity() as u64 * LINK_BYTES));
        parts.push(("histories", setting.link_capacity() as u64 * 4));
    }
    parts
}

fn balls(count: u64) -> [(Name, u64); 2] {
    [("balls", count * BALL_BYTES), ("previous", count * 8)]
}

/// A prefix sum has one more value than it sums, and works on whole blocks.
fn scanned_bytes(count: u64) -> u64 {
    (count + 1).next_multiple_of(SCAN_BLOCK.into()) * 4
}

impl Dispatcher {
    /// Makes room for `count` balls, and for the stages that run between ticks.
    pub fn reserve_balls(&mut self, count: usize, may_rest: bool) -> Result<()> {
        let (each, condition) = if may_rest {
            (8 * LINK_BYTES + 1, " that can come to rest")
        } else {
            (BALL_BYTES, "")
        };
        let most = self.largest_buffer() / each;
        if count as u64 > most {
            let gpu = self.gpu.name();
            let message = format!("GPU physics holds at most {most} balls{condition} on {gpu}");
            return Err(TooLarge(message).into());
        }
        let small = [
            ("params", size_of::<Params>() as u64),
            ("edit", size_of::<Edit>() as u64),
            ("found", BALL_BYTES),
        ];
        self.reserve_all(balls(count as u64).into_iter().chain(small))
    }

    /// Readies the kernels that run between ticks, which need only the count and the world.
    /// Returns the count.
    pub fn prepare_access(&mut self, setting: &Setting) -> Result<u32> {
        let wanted = setting.params();
        let suits = |params: &Params| (params.count, params.world) == (wanted.count, wanted.world);
        if !self.params().is_some_and(suits) {
            self.reserve_balls(setting.census.count(), false)?;
            self.set_params(wanted)?;
        }
        Ok(wanted.count)
    }

    /// Makes room for a step.
    pub fn reserve_step(&mut self, setting: &Setting) -> Result<()> {
        let count = setting.census.count() as u64;
        let slots = scanned_bytes(setting.grid.slots.into());
        self.reserve_balls(setting.census.count(), setting.laws.may_rest())?;
        self.reserve_all([
            ("tally", size_of::<Tally>() as u64),
            ("old_balls", count * BALL_BYTES),
            ("old_previous", count * 8),
            ("slot_starts", slots),
            (
                "block_sums",
                slots.max(scanned_bytes(count)) / u64::from(SCAN_BLOCK),
            ),
            ("places", count * 8),
            ("arrivals", count * 4),
            ("origins", count * 4),
            ("anchors", count * 8),
            ("locks", count * 16),
            ("aims", count * 12),
            ("waiting", count * 4),
            ("partings", count * 4),
            ("batch", 4),
        ])?;
        if setting.laws.may_rest() {
            self.reserve_all(state(setting, true))?;
            self.reserve_all([
                ("old_link_starts", scanned_bytes(count)),
                ("old_links", setting.link_capacity() as u64 * LINK_BYTES),
                ("old_histories", setting.link_capacity() as u64 * 4),
                ("supports", count * 16),
                ("pressed", count * 16),
                ("old_pressed", count * 16),
            ])?;
        }
        Ok(())
    }

    fn reserve_all(&mut self, parts: impl IntoIterator<Item = (Name, u64)>) -> Result<()> {
        (parts.into_iter()).try_for_each(|(name, size)| self.reserve(name, size))
    }

    pub fn step(&mut self, plan: &Plan, slots: u32, first: bool) -> Result<()> {
        let count = plan.params.count;
        self.sort(count, slots, first)?;
        if plan.substeps > 0 {
            self.link(count)?;
            self.press(count, plan.substeps)?;
        }
        self.collide(count, plan.rounds)?;
        self.run("advance", count)
    }

    pub fn sort(&mut self, count: u32, slots: u32, first: bool) -> Result<()> {
        self.swap("balls", "old_balls");
        self.swap("previous", "old_previous");
        self.clear("slot_counts");
        self.run("bin", count)?;
        self.scan("slot_starts", slots)?;
        self.run("scatter", count)?;
        self.run(if first { "gather_first" } else { "gather" }, count)
    }

    pub fn scan(&mut self, name: Name, count: u32) -> Result<()> {
        let values = self.buffer(name).clone();
        let threads = (count + 1).div_ceil(SCAN_BLOCK) * GROUP;
        self.run_with("sum_blocks", threads, "values", &values)?;
        self.run_with("scan_blocks", threads, "values", &values)
    }

    pub fn link(&mut self, count: u32) -> Result<()> {
        self.swap("link_starts", "old_link_starts");
        self.swap("links", "old_links");
        self.swap("histories", "old_histories");
        self.run("count_links", count)?;
        self.scan("link_starts", count)?;
        self.run("link", count)
    }

    fn press(&mut self, count: u32, substeps: u32) -> Result<()> {
        for _ in 0..substeps {
            self.swap("pressed", "old_pressed");
            self.run("press", count)?;
        }
        self.run("release", count)
    }

    fn collide(&mut self, count: u32, rounds: u32) -> Result<()> {
        // Lists shrink severalfold a round. A wrong guess costs only time.
        let threads = |round: u32| (count >> (round / 2 + 1)).clamp(GROUP, LIST_THREADS);
        self.run("aim_all", count)?;
        for round in 0..rounds {
            for stage in ["claim", "strike", "aim"] {
                self.run(stage, threads(round))?;
            }
        }
        self.finish_impacts()?;
        self.run("stall", threads(6))
    }

    /// Runs as many batches as it takes to offer `MOST_TAIL_ROUNDS` rounds.
    pub fn finish_impacts(&mut self) -> Result<()> {
        let mut offered = 0;
        while offered < MOST_TAIL_ROUNDS {
            self.run("plan_batch", 1)?;
            self.run("finish", GROUP)?;
            offered = FIRST_BATCH.max(BATCH_GROWTH * offered);
        }
        Ok(())
    }
}
