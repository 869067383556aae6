//! Two results of `stress`. The most balls decide, or the rate of the fewest where no count held.

use serde::Deserialize;

use super::figure::{Aim, Estimate, Figure};
use super::saved::Amount;
use super::{Findings, Overlay, SIDES};
use crate::stress::{cost_slope, grouped};

/// How far the machine's speed is taken to be out in a result with no range, which tried each count
/// once or twice. Such answers have been seen to differ by a factor of two on a noisy machine.
const ASSUMED_MARGIN: f64 = 0.3;
/// A search cannot see a change in the machine that is slower than itself. Two that were each steady
/// have been seen to differ by 8% within minutes, which two of these margins just cover.
const BETWEEN_SEARCHES: f64 = 0.06;
/// The least by which a cost that rests on a few trials is taken to be out.
const LEAST_MARGIN: f64 = 0.1;

#[derive(Deserialize)]
pub struct Stress {
    max_balls: Amount,
    max_balls_range: Option<[Amount; 2]>,
    headless: Option<bool>,
    limited_by: Option<String>,
    caveat: Option<String>,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    balls: Amount,
    fps: Amount,
    tick_ms: Amount,
    publish_ms: Option<Amount>,
    draw_ms: Option<Amount>,
    low_1pct_fps: Option<Amount>,
}

pub fn findings(results: [Stress; 2]) -> Findings {
    let pair = results.each_ref();
    let mut figures = vec![Figure::new(
        "most balls",
        Aim::More,
        pair.map(Stress::most_balls),
    )];
    let mut summary = figures[0].summary("count of balls");
    if pair.iter().all(|result| result.max_balls.0 == 0.0)
        && let [Some(a), Some(b)] = pair.map(Stress::rate_of_the_fewest)
    {
        figures.insert(0, Figure::new("FPS of the fewest balls", Aim::More, [a, b]));
        summary = "No count held in either. ".to_owned() + &figures[0].summary("frame rate");
    }
    figures.extend(costs_side_by_side(pair));
    Findings {
        verdict: figures[0].verdict,
        summary,
        figures,
        overlays: vec![Overlay {
            title: "Cost against count".to_owned(),
            axes: ["balls", "milliseconds a frame"],
            points: pair.map(Stress::costs),
        }],
        lacks: pair.map(Stress::lacks),
        notes: Vec::from_iter((0..2).filter_map(|side| pair[side].doubt(SIDES[side]))),
    }
}

/// The parts of a frame, at the largest count that both searches tried on their way.
fn costs_side_by_side([a, b]: [&Stress; 2]) -> Vec<Figure> {
    let most = a.max_balls.0.min(b.max_balls.0).max(1.0);
    let counts = a
        .steps
        .iter()
        .map(|step| step.balls.0)
        .filter(|&balls| balls <= most);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by(|x, y| y.total_cmp(x));
    let Some(&count) = counts.iter().find(|&&count| b.at(count).next().is_some()) else {
        return Vec::new();
    };
    type Cost = fn(&Step) -> Option<Amount>;
    let costs: [(&str, Cost); 2] = [
        ("tick", |step| Some(step.tick_ms)),
        ("draw", |step| step.draw_ms),
    ];
    let figure = |(name, cost): (&str, Cost)| {
        let [a, b] = [a, b].map(|result| {
            let typical = typical(result.at(count).filter_map(cost))?;
            // A single trial is less sure than the answer, which rests on dozens.
            Some(Estimate::within(typical.value, 2.0 * result.speed_margin()))
        });
        let name = format!("{name} ms at {}", grouped(count as usize));
        Some(Figure::new(name, Aim::Less, [a?, b?]))
    };
    costs.into_iter().filter_map(figure).collect()
}

/// The median, with a range that takes in all the values.
fn typical(values: impl Iterator<Item = Amount>) -> Option<Estimate> {
    let mut values = Vec::from_iter(values.map(|value| value.0));
    values.sort_by(f64::total_cmp);
    let median = Estimate::within(*values.get(values.len() / 2)?, LEAST_MARGIN);
    let [low, high] = median.range;
    Some(Estimate {
        range: [low.min(values[0]), high.max(values[values.len() - 1])],
        ..median
    })
}

impl Stress {
    fn most_balls(&self) -> Estimate {
        let value = self.max_balls.0;
        let [least, most] = Estimate::within(value, BETWEEN_SEARCHES).range;
        match self.max_balls_range {
            Some([low, high]) => Estimate {
                value,
                range: [low.0.min(least), high.0.max(most)],
            },
            None => Estimate::within(value, ASSUMED_MARGIN / self.slope()),
        }
    }

    /// A change in speed of 1% changes the count by 1% over this.
    fn slope(&self) -> f64 {
        cost_slope(&self.costs(), self.max_balls.0)
    }

    /// How far the machine's speed may be out, going by the range of the count.
    fn speed_margin(&self) -> f64 {
        let margin = match self.most_balls().range {
            [low, high] if low > 0.0 => (high / low).ln() / 2.0 * self.slope(),
            _ => 0.0,
        };
        margin.max(LEAST_MARGIN)
    }

    fn rate_of_the_fewest(&self) -> Option<Estimate> {
        let mut steps = Vec::from_iter(&self.steps);
        steps.sort_by(|a, b| a.balls.0.total_cmp(&b.balls.0));
        typical(steps.iter().take(3).map(|step| step.fps))
    }

    fn at(&self, count: f64) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(move |step| step.balls.0 == count)
    }

    /// Each step's count, and the work that had to fit in a frame.
    fn costs(&self) -> Vec<[f64; 2]> {
        let ms = |cost: Option<Amount>| cost.map_or(0.0, |cost| cost.0);
        let point = |step: &Step| {
            let (simulating, drawing) = (step.tick_ms.0 + ms(step.publish_ms), ms(step.draw_ms));
            match self.headless {
                Some(false) => [step.balls.0, simulating.max(drawing)],
                _ => [step.balls.0, simulating + drawing],
            }
        };
        self.steps.iter().map(point).collect()
    }

    /// Why its count says little of the machine's speed.
    fn doubt(&self, side: &str) -> Option<String> {
        match self.limited_by.as_deref() {
            Some("memory") => Some(format!(
                "{side} stopped where no more balls could be made, so its count is not one of speed."
            )),
            _ => (self.caveat.as_ref()).map(|caveat| format!("{side} says: {caveat}")),
        }
    }

    fn lacks(&self) -> Vec<&'static str> {
        let range = "a range (`max_balls_range`), so a wide one is assumed";
        let lows = "slow frames (`low_1pct_fps`), so its counts passed an easier rule";
        let lacks_lows = self.steps.iter().any(|step| step.low_1pct_fps.is_none());
        let lacks = [
            self.max_balls_range.is_none().then_some(range),
            lacks_lows.then_some(lows),
        ];
        lacks.into_iter().flatten().collect()
    }
}
