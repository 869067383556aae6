//! The result of a search: its answer, its range and what limited it.

mod words;

use std::fmt;

use serde::Serialize;

use super::counts::{around, grouped};
use super::rule::Rule;
use super::trial::Step;
use super::unrest::Unrest;

/// A cost that follows a lower power of the count than this hardly depends on it.
const FLAT_SLOPE: f64 = 0.38;
/// A rate that is offered leaves a quarter of each frame for the balls.
const OFFERED_SHARE: f64 = 0.75;
const DRAINED: &str = "Most of those balls had been drained by then, so this is not how many can run \
                       at once. For that, search in a scene with no drain.";

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub max_balls: usize,
    /// The limit lies within this.
    pub max_balls_range: [usize; 2],
    /// Where balls come and go: how many there were in the hardest second of a trial of the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_balls: Option<usize>,
    pub target_fps: f64,
    /// The rate that a count had to reach.
    pub pass_fps: f64,
    pub pass_low_1pct_fps: f64,
    #[serde(serialize_with = "in_words")]
    pub rule: Rule,
    pub limited_by: Limit,
    /// The evidence for `limited_by`.
    pub reason: String,
    /// Why the answer is not to be relied on.
    pub caveat: Option<String>,
    /// If no count holds the target: the rate that the fewest balls hold, and one to search at.
    pub holds_fps: Option<f64>,
    pub suggested_fps: Option<f64>,
    /// In the order in which they were measured.
    pub steps: Vec<Step>,
}

fn in_words<S: serde::Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(rule)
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
    /// Why a step did not hold: the rate that fell short or, if both or neither did, the larger cost.
    fn of(step: &Step, rule: Rule) -> (Self, String) {
        let at = format!("at a count of {}", grouped(step.balls));
        if let Some(warning) = step.warning {
            let warning = warning.trim_end_matches('.');
            return (Self::Physics, format!("{at}, the solver warned: {warning}"));
        }
        let drawing_ms = (step.draw_ms).map(|draw| draw + step.publish_ms.unwrap_or(0.0));
        let passes = [step.ticks_per_s, step.fps].map(|rate| rate >= rule.pass_fps());
        let limit = match passes {
            [true, false] => Self::Drawing,
            [false, true] => Self::Physics,
            _ if drawing_ms > Some(step.tick_ms) => Self::Drawing,
            _ => Self::Physics,
        };
        let mut reason = format!("{at}, a tick took {:.1} ms", step.tick_ms);
        if let Some(ms) = drawing_ms {
            reason += &format!(" and drawing {ms:.1} ms");
        }
        if passes == [true; 2] {
            let slow_ms = 1e3 / step.low_1pct_fps;
            reason += &format!(", but the slowest 1% of frames took {slow_ms:.1} ms");
        }
        (limit, reason)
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
    /// `ceiling` is the most balls that could be made and why, if that is what ended the search.
    pub(super) fn new(rule: Rule, steps: &[Step], ceiling: Option<(usize, &str)>) -> Self {
        let outcome = Self::of_starting_counts(rule, steps, ceiling);
        let answers = (steps.iter()).filter(|step| step.held && step.balls == outcome.max_balls);
        let live_balls = answers.filter_map(|step| step.live_balls).min();
        let is_drained = live_balls.is_some_and(|live| 2 * live < outcome.max_balls);
        let caveats = (outcome.caveat.as_deref().into_iter()).chain(is_drained.then_some(DRAINED));
        Self {
            live_balls,
            caveat: Some(Vec::from_iter(caveats).join(" ")).filter(|text| !text.is_empty()),
            ..outcome
        }
    }

    fn of_starting_counts(rule: Rule, steps: &[Step], ceiling: Option<(usize, &str)>) -> Self {
        let mut outcome = Self {
            max_balls: 0,
            max_balls_range: [0; 2],
            live_balls: None,
            target_fps: rule.target_fps,
            pass_fps: rule.pass_fps(),
            pass_low_1pct_fps: rule.pass_low_fps(),
            rule,
            limited_by: Limit::Memory,
            reason: String::new(),
            caveat: None,
            holds_fps: None,
            suggested_fps: None,
            steps: steps.to_vec(),
        };
        let held = steps.iter().filter(|step| step.held).map(|step| step.balls);
        if let Some((most, reason)) = ceiling {
            let best = held.filter(|&balls| balls <= most).max().unwrap_or(0);
            let high = around(most as f64, (most - best) as f64 / 4.0)[0];
            (outcome.max_balls, outcome.max_balls_range) = (best, [best, high.max(best)]);
            outcome.reason = reason.to_owned();
            return outcome;
        }
        if held.count() > 0 {
            outcome.estimate();
        }
        outcome.blame();
        if outcome.max_balls == 0 {
            outcome.find_a_rate_that_holds();
        }
        outcome
    }

    fn estimate(&mut self) {
        // After its climb, a search dwells on the counts near the limit.
        let later = &self.steps[self.steps.len() / 3..];
        let mut counts = Vec::from_iter(later.iter().map(|step| step.balls));
        counts.sort_unstable();
        let rough = counts[counts.len() / 2] as f64;
        let unrest = Unrest::of(&self.steps, self.rule, rough);
        let fit = unrest.fit(&self.steps, 0);
        let limit = fit.median.exp();
        let [low_end, high_end] = fit.range(unrest.margin()).map(f64::exp);
        let known_to = (high_end - low_end) / 8.0;
        // Counts are whole, so a limit of 3.4 is one of 3.
        let [low, high] = [
            around(low_end, known_to)[0],
            around(high_end.floor(), known_to)[1],
        ];
        if limit >= 1.0 {
            // The limit itself fails every other time, and an answer should hold when it is tried.
            self.max_balls = self.count_that_held_near((low_end * limit).sqrt());
        }
        self.max_balls_range = [low.min(self.max_balls), high.max(self.max_balls)];
        self.caveat = if unrest.slope < FLAT_SLOPE {
            Some(format!(
                "The cost hardly depends on the count: twice the balls take only {:.0}% more \
                 time, so a small change in the machine's speed moves the limit far.",
                (unrest.slope.exp2() - 1.0) * 100.0
            ))
        } else {
            self.is_vague().then(|| {
                "The machine was too unsteady for a closer answer: its speed changed from trial to \
                 trial. Close other programs and search again."
                    .to_owned()
            })
        };
    }

    /// The answer is a count that was seen to hold, in at least half of its trials if any was.
    fn count_that_held_near(&self, aim: f64) -> usize {
        let distance = |balls: usize| {
            let trials = self.steps.iter().filter(|step| step.balls == balls);
            let lead: i32 = trials.map(|step| if step.held { 1 } else { -1 }).sum();
            (lead < 0, (balls as f64 / aim).ln().abs())
        };
        let held = self.steps.iter().filter(|step| step.held);
        let ranked = held.map(|step| (distance(step.balls), step.balls));
        let nearest = ranked.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        nearest.map_or(0, |(_, balls)| balls)
    }

    /// By the smallest count above the answer that failed, in its most typical trial.
    fn blame(&mut self) {
        let failures = || self.steps.iter().filter(|step| !step.held);
        let counts = || failures().map(|step| step.balls);
        let count = (counts().filter(|&balls| balls > self.max_balls).min()).or(counts().max());
        let mut trials = Vec::from_iter(failures().filter(|step| Some(step.balls) == count));
        trials.sort_by(|a, b| a.rate().total_cmp(&b.rate()));
        if let Some(step) = trials.get(trials.len() / 2) {
            (self.limited_by, self.reason) = Limit::of(step, self.rule);
        }
    }

    /// From the trials of the fewest balls. No rate helps a count at which the solver warns.
    fn find_a_rate_that_holds(&mut self) {
        let mut trials = Vec::from_iter(self.steps.iter().filter(|step| step.warning.is_none()));
        trials.sort_by_key(|step| step.balls);
        let rate = |step: &&Step| self.rule.target_held_by(step.rate(), step.low_1pct_fps);
        let mut rates = Vec::from_iter(trials.iter().take(3).map(rate));
        rates.sort_by(f64::total_cmp);
        let Some(&rate) = rates.get(rates.len() / 2) else {
            return;
        };
        let rate = rate.min(self.target_fps * 0.99);
        let round = |rate: f64| around(rate, rate / 3.0)[0] as f64;
        self.holds_fps = Some(match rate {
            ..10.0 => (rate * 10.0).floor() / 10.0,
            _ => rate.floor(),
        });
        self.suggested_fps = (rate >= 1.0).then(|| round(rate * OFFERED_SHARE).max(1.0));
    }
}
