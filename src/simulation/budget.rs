//! How much main memory a ball takes, and whether there is enough.

use anyhow::Result;

use super::backend::{Backend, Recipe};
use crate::fixture::Fixtures;
use crate::scene::Scene;
use crate::solver::Laws;
use crate::system::memory;

/// Where the balls are drawn, which decides how many copies of a frame there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    None,
    Offscreen,
    Window,
}

/// All that decides the memory of a ball.
#[derive(Clone, Copy)]
pub struct Needs<'a> {
    pub laws: Laws,
    pub fixtures: &'a Fixtures,
    pub backend: &'a Backend,
    pub drawing: Drawing,
}

impl<'a> Needs<'a> {
    pub fn of(scene: &'a Scene, backend: &'a Backend, drawing: Drawing) -> Self {
        Self {
            laws: scene.laws,
            fixtures: &scene.fixtures,
            backend,
            drawing,
        }
    }

    /// Refuses a count for which the system would kill the process.
    pub fn check(self, count: usize) -> Result<()> {
        let bytes = count as u64 * self.ball_bytes();
        memory::check(bytes, format_args!("{count} balls"))
    }

    /// The most balls that leave the system a fifth of its free memory.
    pub fn affordable_balls(self) -> usize {
        self.balls_within(free_bytes() / 5 * 4)
    }

    /// Refuses a change of laws that would let the balls rest or spin, if there is no room for that.
    pub(super) fn check_new_laws(self, count: usize, laws: Laws) -> Result<()> {
        let more = (Self { laws, ..self }.ball_bytes()).saturating_sub(self.ball_bytes());
        let what = format_args!("the contacts of {count} balls");
        memory::check(count as u64 * more, what)
    }

    fn balls_within(self, bytes: u64) -> usize {
        usize::try_from(bytes / self.ball_bytes()).unwrap_or(usize::MAX)
    }

    fn ball_bytes(self) -> u64 {
        let [plain, rotations] = match self.drawing {
            Drawing::None => [0, 0],
            // A frame, its upload, and a software device's copy.
            Drawing::Offscreen => [100, 24],
            // Two more frames, on their way between the threads.
            Drawing::Window => [160, 40],
        };
        // A slot has an id, and a place in the free list.
        let roster = if self.fixtures.has_flow() { 20 } else { 0 };
        self.solver_bytes() + plain + u64::from(self.is_rough()) * rotations + roster
    }

    /// Resting contacts take most of it, but only once a pile has settled, so the figure is for then.
    fn solver_bytes(self) -> u64 {
        let has_obstacles = !self.fixtures.obstacles.is_empty();
        let [bouncing, resting] = match self.backend {
            Backend::Cpu if self.is_rough() => [180, 850],
            Backend::Cpu => [160, 600],
            Backend::Gpu(gpu) if !gpu.caps.software => [80, 80],
            // A software device's memory is the host's.
            Backend::Gpu(_) if self.is_rough() || has_obstacles => [590, 830],
            Backend::Gpu(_) => [240, 480],
        };
        match self.laws.may_rest() {
            true => resting,
            false => bouncing,
        }
    }

    fn is_rough(self) -> bool {
        let own = self.fixtures.obstacles.iter().filter_map(|it| it.friction);
        (own.chain([self.laws.friction, self.laws.rolling])).any(|coefficient| coefficient > 0.0)
    }
}

impl Recipe {
    pub fn needs(&self, drawing: Drawing) -> Needs<'_> {
        Needs {
            laws: self.laws,
            fixtures: &self.fixtures,
            backend: &self.backend,
            drawing,
        }
    }

    /// How many balls fit in `bytes`, wherever they are drawn.
    pub fn balls_within(&self, bytes: u64) -> usize {
        self.needs(Drawing::Window).balls_within(bytes)
    }
}

/// The memory that a scene's sources may fill. It is half of what is free, because an array that
/// grows doubles its size.
pub fn source_bytes(fixtures: &Fixtures) -> u64 {
    match fixtures.sources.is_empty() {
        true => 0,
        false => free_bytes() / 2,
    }
}

fn free_bytes() -> u64 {
    memory::room().map_or(u64::MAX, |room| room.bytes)
}
