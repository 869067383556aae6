//! The present state and the way back to earlier ones.
//!
//! The solvers are deterministic, so a tick is reached by forking the last checkpoint before it and
//! running on. What the user did meanwhile is kept as a log of edits and done again at the same
//! ticks, both when seeking and when running on from the past. A new edit in the past discards the
//! future. A checkpoint holds the state on arrival at its tick, before that tick's edits.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;

use super::status::{Collision, TickStory};
use crate::simulation::Revision;
use crate::simulation::{Backend, Energy, Simulation, Totals};
use crate::solver::{Hit, Party};

/// The most that checkpoints take together.
pub const REWIND_BUDGET_BYTES: usize = 256 << 20;
/// Ten minutes at 60 ticks a second. A longer slider could not be aimed.
const SPAN_TICKS: u64 = 36_000;
/// Three in every tick of the span. Only dragging for long while paused gets there.
const MAX_EDITS: usize = 3 * SPAN_TICKS as usize;
/// Between checkpoints while the timeline is on show.
const CLOSE_INTERVAL: u64 = 60;
/// While it is hidden, small scenes still get a rare checkpoint, so that what was just seen can be
/// rewound. At this count, the replay between two takes about a second.
const HIDDEN_INTERVAL: u64 = 3_600;
pub(super) const HIDDEN_MAX_BALLS: usize = 2_000;

/// A change that the rules did not make.
#[derive(Clone, Debug)]
pub enum Edit {
    Build(Arc<Revision>),
    Resize([f64; 2]),
    Add([f64; 2]),
    ClearAdded,
    ClearAll,
    Heat(f64),
    Move {
        id: usize,
        position: [f64; 2],
        velocity: [f64; 2],
    },
    Stir {
        centre: [f64; 2],
        reach: f64,
        velocity: [f64; 2],
    },
}

impl Edit {
    /// Whether starting the scene again would undo some of it.
    pub fn is_play(&self) -> bool {
        match self {
            Self::Build(revision) => revision.changes.iter().any(|it| it.kind().is_none()),
            Self::Resize(_) => false,
            _ => true,
        }
    }

    fn apply(&self, simulation: &mut Simulation) -> Result<()> {
        match *self {
            Self::Build(ref revision) => simulation.revise(revision),
            Self::Resize(world) => simulation.resize(world),
            Self::Add(at) => simulation.add_at(at).map(drop),
            Self::ClearAdded => simulation.clear_added(),
            Self::ClearAll => simulation.clear_all(),
            Self::Heat(factor) => simulation.heat(factor),
            Self::Move {
                id,
                position,
                velocity,
            } => simulation.set_motion(id, position, velocity),
            Self::Stir {
                centre,
                reach,
                velocity,
            } => simulation.stir(centre, reach, velocity),
        }
    }
}

pub struct Timeline {
    present: Simulation,
    checkpoints: BTreeMap<u64, Simulation>,
    /// In order, from the first checkpoint's tick on.
    edits: VecDeque<(u64, Edit)>,
    /// The last tick reached.
    end: u64,
    on_show: bool,
    budget_bytes: usize,
}

impl Timeline {
    pub fn new(simulation: Simulation, budget_bytes: usize) -> Self {
        Self {
            end: simulation.tick(),
            present: simulation,
            checkpoints: BTreeMap::new(),
            edits: VecDeque::new(),
            on_show: false,
            budget_bytes,
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.present
    }

    /// The present, once it is known which balls have come and gone.
    pub fn settled(&mut self) -> Result<&Simulation> {
        self.present.settle()?;
        Ok(&self.present)
    }

    /// Changes how the balls are drawn. `trails` are slots. Whatever changes their motion is an [`Edit`].
    pub fn show(&mut self, color_by_speed: bool, trails: impl IntoIterator<Item = usize>) {
        self.present.set_color_by_speed(color_by_speed);
        self.present.set_trails(trails);
    }

    /// See [`Simulation::weigh_walls`].
    pub fn weigh_walls(&mut self, on: bool) -> Result<()> {
        self.present.weigh_walls(on)
    }

    /// See [`Simulation::take_totals`].
    pub fn take_totals(&mut self, visitor: impl FnMut(Energy)) -> Result<Totals> {
        self.present.take_totals(visitor)
    }

    /// Moves the present to another solver, which could not replay the past.
    pub fn set_backend(&mut self, backend: &Backend) -> Result<()> {
        self.present.set_backend(backend)?;
        self.forget();
        Ok(())
    }

    pub fn set_on_show(&mut self, on_show: bool) {
        self.on_show = on_show;
    }

    /// The ticks that can be reached, or `None` if no checkpoint fits the budget.
    pub fn range(&self) -> Option<RangeInclusive<u64>> {
        self.fits_budget().then(|| self.start()..=self.end)
    }

    /// Starts the record again from the present.
    fn forget(&mut self) {
        self.checkpoints.clear();
        self.edits.clear();
        self.end = self.tick();
    }

    /// On `Err` nothing has changed.
    pub fn edit(&mut self, edit: Edit) -> Result<()> {
        edit.apply(&mut self.present)?;
        let tick = self.tick();
        self.end = tick;
        self.checkpoints.retain(|&taken, _| taken <= tick);
        self.edits.truncate(self.edits_before(tick + 1));
        if self.edits.len() == MAX_EDITS {
            self.forget();
        }
        if !self.checkpoints.is_empty() {
            self.edits.push_back((tick, edit));
        }
        Ok(())
    }

    /// Goes on by one tick, and tells what happened to the `watched` ball.
    pub fn advance(&mut self, watched: Option<usize>) -> Result<Option<TickStory>> {
        if self.checkpoints.is_empty() {
            self.checkpoint_if_due()?;
        }
        let story = step(&mut self.present, watched)?;
        self.end = self.end.max(self.tick());
        self.checkpoint_if_due()?;
        self.redo_edits()?;
        Ok(story)
    }

    /// Goes to `tick`, or to the nearest in range.
    pub fn seek(&mut self, tick: u64, watched: Option<usize>) -> Result<Option<TickStory>> {
        let tick = tick.clamp(self.start(), self.end);
        // From strictly before, if possible, so that there is a last tick to tell of.
        let latest = tick.saturating_sub(1).max(self.start());
        let now = self.tick();
        if let Some((&taken, checkpoint)) = self.checkpoints.range_mut(..=latest).next_back()
            && !(taken..tick).contains(&now)
        {
            self.present = checkpoint.fork()?;
            self.redo_edits()?;
        }
        let mut story = None;
        while self.tick() < tick {
            story = self.advance(watched.filter(|_| self.tick() + 1 == tick))?;
        }
        Ok(story)
    }

    /// A timeline of its own, which stands at or before `tick` and goes on as this one did. It keeps
    /// no checkpoints.
    pub fn copy_from(&mut self, tick: u64) -> Result<Self> {
        let is_present = tick == self.tick();
        let checkpoint = self.checkpoints.range_mut(..=tick).next_back();
        let checkpoint = checkpoint.filter(|_| !is_present).map(|(_, it)| it);
        let has_edits_to_redo = checkpoint.is_some();
        let mut copy = Self::new(checkpoint.unwrap_or(&mut self.present).fork()?, 0);
        (copy.edits, copy.end) = (self.edits.clone(), self.end);
        if has_edits_to_redo {
            copy.redo_edits()?;
        }
        Ok(copy)
    }

    fn tick(&self) -> u64 {
        self.present.tick()
    }

    fn start(&self) -> u64 {
        self.checkpoints.keys().next().copied().unwrap_or(self.end)
    }

    fn edits_before(&self, tick: u64) -> usize {
        self.edits.partition_point(|&(made, _)| made < tick)
    }

    fn redo_edits(&mut self) -> Result<()> {
        let tick = self.tick();
        let made_then = self.edits_before(tick)..self.edits_before(tick + 1);
        self.edits
            .range(made_then)
            .try_for_each(|(_, edit)| edit.apply(&mut self.present))
    }

    fn fits_budget(&self) -> bool {
        self.present.fork_bytes() <= self.budget_bytes
    }

    fn checkpoint_if_due(&mut self) -> Result<()> {
        let tick = self.tick();
        let is_small = self.present.count() <= HIDDEN_MAX_BALLS;
        if !(self.on_show || is_small) || !self.fits_budget() {
            // A recorded future is still played out; after that nothing is kept.
            if tick == self.end && self.edits_before(tick) == self.edits.len() {
                self.forget();
            }
            return Ok(());
        }
        // A replay leaves checkpoints behind it, so that the next step back is short.
        let interval = if self.on_show || tick < self.end {
            CLOSE_INTERVAL
        } else {
            HIDDEN_INTERVAL
        };
        let last = self.checkpoints.range(..=tick).next_back();
        if last.is_none_or(|(&taken, _)| tick - taken >= interval) && self.make_room() {
            self.checkpoints.insert(tick, self.present.fork()?);
            self.edits.drain(..self.edits_before(self.start()));
        }
        Ok(())
    }

    /// Drops the oldest checkpoints until one more fits. While replaying it drops none, so that the
    /// range holds still under the user's hand.
    fn make_room(&mut self) -> bool {
        let room = self.budget_bytes - self.present.fork_bytes();
        while self.tick() == self.end
            && (self.checkpoint_bytes() > room || self.end - self.start() > SPAN_TICKS)
        {
            self.checkpoints.pop_first();
        }
        self.checkpoint_bytes() <= room
    }

    pub(super) fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.values().map(Simulation::fork_bytes).sum()
    }
}

fn step(simulation: &mut Simulation, watched: Option<usize>) -> Result<Option<TickStory>> {
    if watched.is_some() {
        simulation.settle()?;
    }
    simulation.watch(watched);
    let before = watched.map_or(Ok(None), |id| simulation.find(id))?;
    simulation.step()?;
    let Some((id, before)) = watched.zip(before) else {
        return Ok(None);
    };
    simulation.settle()?;
    let by_id = |&hit: &Hit| match hit {
        Hit::Ball(slot) => Hit::Ball(simulation.id_in(slot)),
        other => other,
    };
    let collision = simulation.solver().impact().map(|impact| Collision {
        tick: simulation.tick(),
        balls: impact.balls.map(|ball| Party {
            id: simulation.id_in(ball.id),
            ..ball
        }),
        impacts: impact.of,
    });
    Ok(simulation.find(id)?.map(|after| TickStory {
        before,
        after,
        collision,
        hits: (simulation.solver().hits()).map(|hits| hits.iter().map(by_id).collect()),
    }))
}
