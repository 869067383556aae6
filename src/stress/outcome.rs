//! The result of a search, as data and in words.

use std::fmt;

use serde::Serialize;

use super::trial::Step;

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub max_balls: usize,
    pub target_fps: f64,
    /// The rate that a count had to reach.
    pub pass_fps: f64,
    pub limited_by: Limit,
    /// The evidence for `limited_by`.
    pub reason: String,
    pub adapter: Option<String>,
    /// In the order in which they were measured.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Limit {
    Physics,
    Drawing,
    /// No more balls could be made, whatever the speed.
    Memory,
}

impl Limit {
    /// Why a step did not hold: the rate that fell short or, if both did, the larger cost.
    pub(super) fn of(step: &Step, pass_rate: f64) -> (Self, String) {
        let drawing_ms = step
            .draw_ms
            .map(|draw| draw + step.publish_ms.unwrap_or(0.0));
        let limit = match (step.ticks_per_s >= pass_rate, step.fps >= pass_rate) {
            (true, false) => Self::Drawing,
            (false, false) if drawing_ms > Some(step.tick_ms) => Self::Drawing,
            _ => Self::Physics,
        };
        let drawing = drawing_ms.map_or(String::new(), |ms| format!(" and drawing {ms:.1} ms"));
        let (balls, tick_ms) = (grouped(step.balls), step.tick_ms);
        (
            limit,
            format!("at a count of {balls}, a tick took {tick_ms:.1} ms{drawing}"),
        )
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Physics => "physics",
            Self::Drawing => "drawing",
            Self::Memory => "memory",
        })
    }
}

impl Outcome {
    pub const COLUMNS: [&str; 7] = [
        "balls",
        "FPS",
        "ticks/s",
        "tick ms",
        "publish ms",
        "draw ms",
        "held",
    ];

    /// The answer and what limited it.
    pub fn summary(&self) -> String {
        let rate = self.target_fps;
        let answer = match self.max_balls {
            0 => format!("No count holds {rate} FPS"),
            balls => format!("{} balls hold {rate} FPS", grouped(balls)),
        };
        format!("{answer}. Limited by {}: {}.", self.limited_by, self.reason)
    }

    /// A row of [`Self::COLUMNS`] for each step.
    pub fn rows(&self) -> impl Iterator<Item = [String; 7]> {
        let cost = |ms: Option<f64>| ms.map_or("-".to_owned(), |ms| format!("{ms:.2}"));
        self.steps.iter().map(move |step| {
            let on_target = step.rate() >= self.target_fps;
            let held = match (step.held, on_target) {
                (true, _) => "yes",
                (false, true) => "too close",
                (false, false) => "no",
            };
            [
                grouped(step.balls),
                format!("{:.1}", step.fps),
                format!("{:.1}", step.ticks_per_s),
                cost(Some(step.tick_ms)),
                cost(step.publish_ms),
                cost(step.draw_ms),
                held.to_owned(),
            ]
        })
    }
}

/// The steps as a table, and then the summary.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in std::iter::once(Self::COLUMNS.map(String::from)).chain(self.rows()) {
            row.iter().try_for_each(|cell| write!(f, "{cell:>11}"))?;
            writeln!(f)?;
        }
        write!(f, "\n{}", self.summary())
    }
}

/// A count with commas between its thousands.
pub(super) fn grouped(count: usize) -> String {
    indicatif::HumanCount(count as u64).to_string()
}
