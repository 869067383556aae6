//! The buffers that a step needs, and the order of its stages.

use anyhow::Result;
use bytemuck::cast_slice;

use super::dispatcher::{Dispatcher, Name};
use super::kernels::Variant;
use super::plan::{Plan, Setting};
use super::shared::{Ball, Edit, Extra, Found, GROUP, Params, SCAN_BLOCK, Tally};
use crate::device::TooLarge;
use crate::solver::boundary::{Lean, Scenery};
use crate::solver::tuning::{BATCH_GROWTH, FIRST_BATCH, MOST_LEANS, MOST_TAIL_ROUNDS};

const BALL_BYTES: u64 = size_of::<Ball>() as u64;
const LINK_BYTES: u64 = 8;
const RIM_BYTES: u64 = 12;
const LEANS_BYTES: u64 = (MOST_LEANS * size_of::<Lean>()) as u64;
/// A buffer must hold one item of its array.
const SMALLEST_TABLE: u64 = 128;
/// The most threads on a list of impacts. Each takes several entries of a longer one.
const LIST_THREADS: u32 = 2048 * GROUP;

/// The buffers that carry the state from tick to tick, and their sizes.
pub fn state(setting: &Setting, linked: bool) -> Vec<(Name, u64)> {
    let count = setting.census.count() as u64;
    let mut parts = balls(count, setting.variant()).to_vec();
    if linked {
        parts.push(("link_starts", scanned_bytes(count)));
        parts.push(("links", setting.link_capacity() as u64 * LINK_BYTES));
        parts.push(("histories", history_bytes(setting)));
    }
    parts
}

fn balls(count: u64, variant: Variant) -> [(Name, u64); 3] {
    [
        ("balls", count * BALL_BYTES),
        ("previous", count * 8),
        ("extras", count * extra_bytes(variant)),
    ]
}

fn extra_bytes(variant: Variant) -> u64 {
    size_of::<Extra>() as u64 * u64::from(variant.has_extras())
}

fn history_bytes(setting: &Setting) -> u64 {
    setting.link_capacity() as u64 * if setting.variant().has_rims() { 12 } else { 4 }
}

/// A prefix sum has one more value than it sums, and works on whole blocks.
fn scanned_bytes(count: u64) -> u64 {
    (count + 1).next_multiple_of(SCAN_BLOCK.into()) * 4
}

impl Dispatcher {
    /// Makes room for `count` balls, and for the stages that run between ticks.
    pub fn reserve_balls(&mut self, count: usize, may_rest: bool, variant: Variant) -> Result<()> {
        let (each, condition) = match (may_rest, variant.is_bounded) {
            (false, _) => (BALL_BYTES, ""),
            (true, false) => (8 * LINK_BYTES + 1, " that can come to rest"),
            (true, true) => (
                LEANS_BYTES,
                " that can come to rest with friction, slopes or obstacles",
            ),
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
            ("found", size_of::<Found>() as u64),
        ];
        self.reserve_all(balls(count as u64, variant).into_iter().chain(small))
    }

    /// Readies the kernels that run between ticks, which need only the count and the world.
    /// Returns the count.
    pub fn prepare_access(&mut self, setting: &Setting) -> Result<u32> {
        let wanted = setting.params();
        let suits = |params: &Params| (params.count, params.world) == (wanted.count, wanted.world);
        self.set_variant(setting.variant());
        if !self.params().is_some_and(suits) {
            self.reserve_balls(setting.census.count(), false, setting.variant())?;
            self.set_params(wanted)?;
        }
        Ok(wanted.count)
    }

    /// Makes room for a step.
    pub fn reserve_step(&mut self, setting: &Setting) -> Result<()> {
        let count = setting.census.count() as u64;
        let (slots, variant) = (
            scanned_bytes(u64::from(setting.grid.slots) + 1),
            setting.variant(),
        );
        self.reserve_balls(setting.census.count(), setting.laws.may_rest(), variant)?;
        self.reserve_all([
            ("tally", size_of::<Tally>() as u64),
            ("old_balls", count * BALL_BYTES),
            ("old_previous", count * 8),
            ("slot_counts", slots),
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
            ("next_batch", 4),
            ("old_extras", count * extra_bytes(variant)),
        ])?;
        // Every variant binds these, and only a furnished one fills them.
        self.reserve_all(
            ["nodes", "field", "poses", "vacated"].map(|name| (name, SMALLEST_TABLE)),
        )?;
        if setting.laws.may_rest() {
            self.reserve_all(state(setting, true))?;
            self.reserve_all([
                ("old_link_starts", scanned_bytes(count)),
                ("old_links", setting.link_capacity() as u64 * LINK_BYTES),
                ("old_histories", history_bytes(setting)),
                ("supports", count * 16),
                ("pressed", count * 16),
                ("old_pressed", count * 16),
                ("rims", count * RIM_BYTES * u64::from(variant.has_rims())),
                (
                    "old_rims",
                    count * RIM_BYTES * u64::from(variant.has_rims()),
                ),
                ("leans", count * LEANS_BYTES * u64::from(variant.is_bounded)),
            ])?;
        }
        self.set_variant(variant);
        Ok(())
    }

    /// Writes a table, in a buffer that grows to hold it.
    pub fn load<T: bytemuck::Pod>(&mut self, name: Name, table: &[T]) -> Result<()> {
        self.reserve(name, SMALLEST_TABLE.max(size_of_val(table) as u64))?;
        if table.is_empty() {
            return Ok(());
        }
        self.write(name, 0, cast_slice(table))
    }

    /// In new buffers, since forks share the old ones.
    pub fn load_scenery(&mut self, scenery: &Scenery) -> Result<()> {
        self.discard("nodes");
        self.discard("field");
        self.load("nodes", &[&scenery.nodes[..], &scenery.drains].concat())?;
        self.load("field", &scenery.field.cells)
    }

    fn reserve_all(&mut self, parts: impl IntoIterator<Item = (Name, u64)>) -> Result<()> {
        (parts.into_iter()).try_for_each(|(name, size)| self.reserve(name, size))
    }

    /// Counts the balls of each slot. A step leaves that done for the next.
    pub fn bin(&mut self, count: u32) -> Result<()> {
        self.clear("slot_counts");
        self.run("bin", count)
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
        self.swap("extras", "old_extras");
        self.swap("slot_counts", "slot_starts");
        // One more slot takes the vacant balls.
        self.scan("slot_starts", slots + 1)?;
        self.run("scatter", count)?;
        self.run(if first { "gather_first" } else { "gather" }, count)
    }

    pub fn scan(&mut self, name: Name, count: u32) -> Result<()> {
        let blocks = (count + 1).div_ceil(SCAN_BLOCK);
        if blocks > 1 {
            self.run_on("sum_blocks", blocks * GROUP, "values", name)?;
        }
        self.run_on("scan_blocks", blocks * GROUP, "values", name)
    }

    pub fn link(&mut self, count: u32) -> Result<()> {
        self.swap("link_starts", "old_link_starts");
        self.swap("links", "old_links");
        self.swap("histories", "old_histories");
        self.run("count_links", count)?;
        self.scan("link_starts", count)?;
        self.run("link", count)?;
        if self.variant().is_bounded {
            self.run("lean", count)?;
        }
        Ok(())
    }

    fn press(&mut self, count: u32, substeps: u32) -> Result<()> {
        for _ in 0..substeps {
            self.swap("pressed", "old_pressed");
            self.swap("rims", "old_rims");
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
        self.run("finish_first", GROUP)?;
        let mut offered = FIRST_BATCH;
        while offered < MOST_TAIL_ROUNDS {
            self.swap("batch", "next_batch");
            self.run("finish", GROUP)?;
            offered *= BATCH_GROWTH;
        }
        Ok(())
    }
}
