//! Two results of `bench`. The mean cost of a frame decides, or of a tick unless both drew.
//!
//! A benchmark is one run, and cannot see how its machine differs from one run to the next. What it
//! can see is how the cost jumps from one stretch to the next, and a machine that does the one does
//! the other. So a mean's margin is that scatter, undivided by the number of stretches, on top of a
//! floor that is higher for a short run.

use serde::Deserialize;

use super::figure::{Aim, Estimate, Figure};
use super::saved::Amount;
use super::{Findings, Overlay};
use crate::stress::scatter;

/// The margin of a long and perfectly even run.
const LEAST_MARGIN: f64 = 0.1;
/// What a run of a second or less adds to it. A longer one adds less, by the root of its length.
const SHORT_RUN_MARGIN: f64 = 0.2;
/// Stands for the scatter in a result that has too few stretches to show it.
const ASSUMED_SCATTER: f64 = 0.15;
/// The last digit of a saved cost, in milliseconds.
const RESOLUTION_MS: f64 = 1e-4;

#[derive(Deserialize)]
pub struct Bench {
    ticks: Amount,
    tick_ms: Spread,
    publish_ms: Option<Spread>,
    draw_ms: Option<Spread>,
    stretch_ms: Option<Stretches>,
}

#[derive(Deserialize)]
struct Spread {
    mean: Amount,
    p99: Amount,
}

#[derive(Deserialize)]
struct Stretches {
    tick: Vec<Amount>,
    publish: Option<Vec<Amount>>,
    draw: Option<Vec<Amount>>,
}

/// One cost of one result.
struct Cost {
    mean: f64,
    /// In each stretch. Empty if the result has none.
    along: Vec<f64>,
    /// Of the whole run.
    ticks: f64,
    seconds: f64,
}

/// Which of the tick, publishing and drawing a cost sums.
type Parts = [bool; 3];
const FRAME: Parts = [true; 3];
const TICK: Parts = [true, false, false];

pub fn findings(results: [Bench; 2]) -> Findings {
    let pair = results.each_ref();
    let both = |parts| Some([pair[0].cost(parts)?, pair[1].cost(parts)?]);
    let rows = [
        ("frame", FRAME),
        ("tick", TICK),
        ("publish", [false, true, false]),
        ("draw", [false, false, true]),
    ];
    let costs = Vec::from_iter(
        rows.into_iter()
            .filter_map(|(name, it)| Some((name, both(it)?))),
    );
    let mut figures = Vec::from_iter(costs.iter().map(|(name, costs)| {
        let means = costs.each_ref().map(|cost| cost.estimate(cost.mean, 1.0));
        Figure::new(format!("{name} ms"), Aim::Less, means)
    }));
    if let Some([a, b]) = both(TICK) {
        // A percentile rests on a few frames, and moves far more than the mean.
        let slow =
            [(a, pair[0]), (b, pair[1])].map(|(cost, it)| cost.estimate(it.tick_ms.p99.0, 3.0));
        figures.push(Figure::new("tick p99 ms", Aim::Less, slow));
    }
    let overlay = |(name, costs): &(&str, [Cost; 2])| Overlay {
        title: format!("The cost of a {name} along the run"),
        axes: ["tick", "milliseconds"],
        points: costs.each_ref().map(Cost::points),
    };
    let is_plotted = |(name, _): &&(&str, _)| matches!(*name, "frame" | "tick");
    Findings {
        verdict: figures[0].verdict,
        summary: figures[0].summary(&format!("time for a {}", costs[0].0)),
        figures,
        overlays: costs.iter().filter(is_plotted).map(overlay).collect(),
        lacks: pair.map(|result| match result.stretch_ms {
            Some(_) => Vec::new(),
            None => vec!["the costs along the run (`stretch_ms`), so a wide range is assumed"],
        }),
        notes: Vec::new(),
    }
}

impl Bench {
    /// `None` if one of the parts was not measured.
    fn cost(&self, parts: Parts) -> Option<Cost> {
        let spreads = [
            Some(&self.tick_ms),
            self.publish_ms.as_ref(),
            self.draw_ms.as_ref(),
        ];
        let stretches = match &self.stretch_ms {
            Some(it) => [Some(&it.tick), it.publish.as_ref(), it.draw.as_ref()],
            None => [None; 3],
        };
        let chosen = || (0..3).filter(|&part| parts[part]);
        let stretch = |index: usize| -> Option<f64> {
            chosen()
                .map(|part| Some(stretches[part]?.get(index)?.0))
                .sum()
        };
        let frame_ms: f64 = spreads.iter().flatten().map(|spread| spread.mean.0).sum();
        Some(Cost {
            mean: chosen()
                .map(|part| Some(spreads[part]?.mean.0))
                .sum::<Option<_>>()?,
            along: (0..).map_while(stretch).collect(),
            ticks: self.ticks.0,
            seconds: self.ticks.0 * frame_ms / 1e3,
        })
    }
}

impl Cost {
    fn estimate(&self, value: f64, margins: f64) -> Estimate {
        let shortness = SHORT_RUN_MARGIN / self.seconds.max(1.0).sqrt();
        let margin = LEAST_MARGIN.hypot(shortness).hypot(self.scatter());
        Estimate::within(value, margins * margin).give_or_take(RESOLUTION_MS / 2.0)
    }

    /// Of the logarithms of the stretches, apart from a scene's own slow rise and fall.
    fn scatter(&self) -> f64 {
        let logarithms = self.along.iter().map(|ms| ms.max(RESOLUTION_MS).ln());
        scatter(&Vec::from_iter(logarithms)).unwrap_or(ASSUMED_SCATTER)
    }

    /// The stretches, or a level line at the mean.
    fn points(&self) -> Vec<[f64; 2]> {
        let length = self.ticks / self.along.len() as f64;
        let point = |(index, &ms): (usize, &f64)| [(index as f64 + 0.5) * length, ms];
        match self.along.is_empty() {
            true => vec![[0.0, self.mean], [self.ticks, self.mean]],
            false => self.along.iter().enumerate().map(point).collect(),
        }
    }
}
