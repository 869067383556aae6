//! Simulated machines, on which a search takes no time and its true answer is known.

use std::f64::consts::TAU;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;
use rand_pcg::Pcg64Mcg;

use super::{Conditions, Loop, Observation, Outcome, Report, Rule, Search};
use crate::simulation::Physics;

pub const RULE: Rule = Rule {
    target_fps: 60.0,
    run: Loop::Offscreen,
};
/// The longest mean frame that holds under [`RULE`]: 108% of 60 a second.
pub const PASS_MS: f64 = 1e3 / 64.8;

/// Runs a search to its end. `frame(balls, tick, now)` gives the costs of a frame, whose parts run
/// in turn, or `None` to refuse the count. Returns the seconds taken too.
pub fn run(
    mut search: Search,
    mut frame: impl FnMut(usize, u64, f64) -> Option<Observation>,
) -> (Outcome, f64) {
    let (mut now, mut ticks) = (0.0, 0);
    while let Some(balls) = search.wanted() {
        let Some(costs) = frame(balls, ticks, now) else {
            search.refuse("out of memory");
            continue;
        };
        now += (costs.tick_ms + costs.draw_ms) / 1e3;
        ticks += 1;
        let now = Duration::from_secs_f64(now);
        if search.observe(Observation {
            now,
            ticks,
            ..costs
        }) {
            ticks = 0;
        }
    }
    (search.outcome(), now)
}

pub fn costs(tick_ms: f64, draw_ms: f64) -> Option<Observation> {
    Some(Observation {
        tick_ms,
        draw_ms,
        ..Observation::default()
    })
}

pub fn unlimited() -> Search {
    Search::new(RULE, None, 1 << 30)
}

pub fn report(outcome: Outcome) -> Report {
    Report::new(
        Conditions::new("gas", (Physics::Cpu, 2), None, None),
        outcome,
    )
}

/// A machine whose cost is a straight line in the count, times its slowness at the moment.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    /// The count that just holds at the usual speed.
    pub limit: f64,
    /// The share of the cost at the limit that no ball causes.
    pub fixed: f64,
    /// The standard deviation of the slowness's logarithm. It is drawn anew only once a second, so
    /// that it does not average out within a trial.
    pub noise: f64,
    /// The amplitude of a wave in that logarithm, with a period of 40 to 240 s.
    pub drift: f64,
    /// Stalls of 100 ms, a second.
    pub spikes: f64,
}

impl Machine {
    pub fn steady(limit: f64) -> Self {
        Self {
            limit,
            fixed: 0.0,
            noise: 0.002,
            drift: 0.0,
            spikes: 0.0,
        }
    }

    /// 20% of noise, and a drift through 20% of its speed.
    pub fn noisy(limit: f64) -> Self {
        Self {
            noise: 0.2,
            drift: 0.1,
            ..Self::steady(limit)
        }
    }

    /// The cost in milliseconds of a frame of so many balls, at so many seconds.
    pub fn start(self, seed: u64) -> impl FnMut(usize, f64) -> f64 {
        let mut chance = Pcg64Mcg::seed_from_u64(seed);
        let (phase, period) = (
            chance.random_range(0.0..TAU),
            chance.random_range(40.0..240.0),
        );
        let (mut second, mut slowness) = (-1.0, 1.0);
        move |balls, now| {
            if now.floor() != second {
                second = now.floor();
                let noise = self.noise * chance.sample::<f64, _>(StandardNormal);
                slowness = (noise + self.drift * (phase + TAU * now / period).sin()).exp();
            }
            let load = self.fixed + (1.0 - self.fixed) * balls as f64 / self.limit;
            let ms = PASS_MS * load * slowness;
            let stalls = chance.random::<f64>() < self.spikes * ms / 1e3;
            ms + if stalls { 100.0 } else { 0.0 }
        }
    }

    pub fn search(self, seed: u64) -> (Outcome, f64) {
        let mut cost = self.start(seed);
        run(unlimited(), |balls, _, now| costs(cost(balls, now), 0.0))
    }
}

/// Limits from 2,000 to 2,000,000 that are not round, each with a seed.
pub fn limits(count: u64) -> impl Iterator<Item = (f64, u64)> {
    (0..count).map(move |seed| (2e3 * 1e3_f64.powf((seed as f64 + 0.5) / count as f64), seed))
}
