//! The running sums that outlive a solver: drained balls, and the push on the walls.

use serde::{Deserialize, Serialize};

use super::Simulation;

#[derive(Clone, Copy, Default)]
pub struct Ledger {
    pub drained: u64,
    /// The span since the pressure was last taken. `None` while the walls are not weighed.
    span: Option<Span>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    /// For each pixel of wall, since the world may change its size within the span.
    impulse: f64,
    ticks: u64,
}

/// The normal impulse on the world's walls, for each pixel of them and each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pressure {
    pub mean: f64,
    /// How many ticks it is the mean of. Never zero.
    pub ticks: u64,
}

impl Pressure {
    /// Over both spans together.
    pub fn joined(self, other: Self) -> Self {
        let ticks = self.ticks + other.ticks;
        let impulse = self.mean * self.ticks as f64 + other.mean * other.ticks as f64;
        let mean = impulse / ticks as f64;
        Self { mean, ticks }
    }
}

impl Ledger {
    pub fn weighs_walls(&self) -> bool {
        self.span.is_some()
    }

    pub fn count_tick(&mut self) {
        if let Some(span) = &mut self.span {
            span.ticks += 1;
        }
    }

    pub fn take_pressure(&mut self) -> Option<Pressure> {
        let Span { impulse, ticks } = std::mem::take(self.span.as_mut()?);
        let mean = impulse / ticks as f64;
        (ticks > 0).then_some(Pressure { mean, ticks })
    }
}

impl Simulation {
    /// Chooses whether later ticks add up the push on the walls, which the pressure needs. It
    /// changes no motion.
    pub fn weigh_walls(&mut self, on: bool) -> anyhow::Result<()> {
        if on != self.ledger.weighs_walls() {
            // A device may still owe the impulse of ticks that belong to the old span.
            self.settle()?;
            self.ledger.span = on.then(Span::default);
        }
        Ok(())
    }

    pub(super) fn collect_wall_impulse(&mut self) {
        let [width, height] = self.world();
        if let Some(span) = &mut self.ledger.span {
            span.impulse += self.solver.take_wall_impulse() / (2.0 * (width + height));
        }
    }
}
