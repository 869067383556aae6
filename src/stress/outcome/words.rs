//! The result of a search in sentences, and as a table.

use std::fmt;

use super::{Limit, Outcome};
use crate::stress::{Loop, grouped};

/// A range wider than this, as high over low, is too wide for one number to stand for it.
const WIDEST_ANSWER: f64 = 1.5;

impl Outcome {
    pub(super) fn is_vague(&self) -> bool {
        let [low, high] = self.max_balls_range;
        high > low + 1 && high as f64 > WIDEST_ANSWER * low as f64
    }

    /// The answer in a few words: `About 48,000 balls`.
    pub fn headline(&self) -> String {
        let [low, high] = self.max_balls_range.map(grouped);
        let count = match self.max_balls {
            0 => return "No count".to_owned(),
            _ if self.is_vague() => format!("{low} to {high} balls"),
            balls if low == high || self.limited_by == Limit::Memory => {
                format!("{} balls", grouped(balls))
            }
            balls => format!("About {} balls", grouped(balls)),
        };
        count + self.live_balls.map_or("", |_| " at tick 0")
    }

    /// The range, unless the headline has it or there is none.
    pub fn range_in_words(&self) -> Option<String> {
        let [low, high] = self.max_balls_range.map(grouped);
        (self.max_balls > 0 && low != high && !self.is_vague())
            .then(|| format!("The limit is between {low} and {high}."))
    }

    /// The answer, what limited it and what to make of it, a sentence or two at a time.
    pub fn summary(&self) -> Vec<String> {
        let verb = if self.max_balls == 0 { "holds" } else { "hold" };
        let mut answer = format!("{} {verb} {} FPS.", self.headline(), self.target_fps);
        if let Some(rate) = self.holds_fps {
            answer += &format!(" The fewest balls hold about {rate} FPS.");
        }
        if let Some(range) = self.range_in_words() {
            answer += &format!(" {range}");
        }
        if let Some(live) = self.live_balls.map(grouped) {
            answer += &format!(" With the sources and drains, the hardest second had {live}.");
        }
        let lines = [answer, self.limit_in_words()];
        lines.into_iter().chain(self.caveat.clone()).collect()
    }

    pub fn limit_in_words(&self) -> String {
        let reason = self.reason.trim_end_matches('.');
        format!("Limited by {}: {reason}.", self.limited_by)
    }

    /// Whether a search of the solver alone would tell what this one could not.
    pub fn hides_the_solver(&self) -> bool {
        self.rule.run != Loop::Solver && self.max_balls == 0 && self.limited_by != Limit::Memory
    }

    /// The options with which to search again, if no count held.
    pub fn advice(&self) -> Option<String> {
        let slower =
            (self.suggested_fps).map(|fps| format!("`--fps {fps}` for a rate within reach"));
        let alone =
            (self.hides_the_solver()).then(|| "`--no-draw` for the solver alone".to_owned());
        let options = Vec::from_iter(slower.into_iter().chain(alone));
        (!options.is_empty()).then(|| format!("Search again with {}.", options.join(", or with ")))
    }

    pub const COLUMNS: [&str; 8] = [
        "balls",
        "FPS",
        "1% low",
        "ticks/s",
        "tick ms",
        "publish ms",
        "draw ms",
        "held",
    ];

    /// A row of [`Self::COLUMNS`] for each step.
    pub fn rows(&self) -> impl Iterator<Item = [String; 8]> {
        let cost = |ms: Option<f64>| ms.map_or("-".to_owned(), |ms| format!("{ms:.2}"));
        self.steps.iter().map(move |step| {
            let held = match step.rate() {
                _ if step.held => "yes",
                _ if step.warning.is_some() => "warned",
                rate if rate >= self.pass_fps => "stuttered",
                rate if rate >= self.target_fps => "too close",
                _ => "no",
            };
            [
                grouped(step.balls),
                format!("{:.1}", step.fps),
                format!("{:.1}", step.low_1pct_fps),
                format!("{:.1}", step.ticks_per_s),
                cost(Some(step.tick_ms)),
                cost(step.publish_ms),
                cost(step.draw_ms),
                held.to_owned(),
            ]
        })
    }
}

/// The steps as a table, and then the rule and the answer.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in std::iter::once(Self::COLUMNS.map(String::from)).chain(self.rows()) {
            row.iter().try_for_each(|cell| write!(f, "{cell:>11}"))?;
            writeln!(f)?;
        }
        writeln!(f, "\n{}", self.rule)?;
        let mut lines = self.summary().into_iter().chain(self.advice());
        lines.try_for_each(|line| write!(f, "\n{line}"))
    }
}
