//! Choosing the counts to try.
//!
//! The count doubles until two in a row fail. Then counts are tried in pairs, one on each side of
//! the estimated limit, in the order low, high, high, low. A drift in the machine's speed thus
//! falls on both sides alike. The pairs close in as far as the machine's steadiness lets them.

use serde::{Deserialize, Serialize};

use super::counts::{around, grouped};
use super::outcome::Outcome;
use super::rule::Rule;
use super::trial::{Observation, Step, Trial};
use super::unrest::Unrest;
use crate::system::environment::without_folders;

/// The trials near the limit. The fewest are made however long they take.
const FEWEST_REPEATS: usize = 12;
const MOST_REPEATS: usize = 48;
/// No pair is begun after this much measuring. Placing the balls takes some time besides.
const MOST_SECONDS: f64 = 80.0;
/// A range this narrow, as the logarithm of high over low, ends the search.
const SETTLED: f64 = 0.02;
/// Pairs are placed by this many of the latest trials, so that they follow a drifting limit.
const LATEST: usize = 16;
/// Bounds on how far the counts of a pair lie from the estimate, as logarithms.
const OFFSETS: [f64; 2] = [0.006, 0.7];
/// It takes this many failures, and no success, to say that no count holds.
const FAILURES_OF_ALL: usize = 3;
/// A count that cannot be made is closed in on until the gap is this share of it.
const CEILING_GAP: f64 = 0.03;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    rule: Rule,
    first: usize,
    ceiling: Ceiling,
    steps: Vec<Step>,
    phase: Phase,
    trial: Option<Trial>,
    /// The limit as it is estimated so far.
    estimate: usize,
}

/// A search as it goes, for showing.
#[derive(Clone, Debug)]
pub struct Standing {
    pub rule: Rule,
    /// The count being measured.
    pub balls: usize,
    /// The limit as far as it is known, or 0 while nothing has held.
    pub estimate: usize,
    pub fraction: f32,
    pub steps: Vec<Step>,
}

/// The most balls that may be tried.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Ceiling {
    most: usize,
    /// One more was refused, so this many may be too.
    is_guess: bool,
    reason: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Phase {
    Climb,
    /// The pairs began with step `from`, and `partner` completes the one in hand.
    Pairs {
        from: usize,
        partner: Option<usize>,
    },
}

impl Search {
    pub const FIRST_COUNT: usize = 1000;

    pub fn new(rule: Rule, first_count: Option<usize>, most: usize) -> Self {
        let mut search = Self {
            rule,
            first: first_count.unwrap_or(Self::FIRST_COUNT).max(1),
            ceiling: Ceiling {
                most,
                is_guess: false,
                reason: format!(
                    "the scene and the free memory allow {} balls",
                    grouped(most)
                ),
            },
            steps: Vec::new(),
            phase: Phase::Climb,
            trial: None,
            estimate: 0,
        };
        search.advance();
        search
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The count to run now, or `None` once the search is over.
    pub fn wanted(&self) -> Option<usize> {
        self.trial.as_ref().map(|trial| trial.balls)
    }

    /// Call for every frame of the wanted count. Returns whether that ended its trial: the next
    /// starts from tick 0, even if it is of the same count.
    pub fn observe(&mut self, frame: Observation) -> bool {
        let trial = self.trial.as_mut();
        let Some(step) = trial.and_then(|trial| trial.observe(frame, self.rule)) else {
            return false;
        };
        self.steps.push(step);
        self.advance();
        true
    }

    /// Forgets the frames of the trial in hand.
    pub fn restart_trial(&mut self) {
        self.trial = self.wanted().map(Trial::new);
    }

    /// Forgets every trial, as when the conditions have changed.
    pub fn restart(&mut self) {
        (self.steps, self.phase) = (Vec::new(), Phase::Climb);
        self.advance();
    }

    /// Call if the wanted count cannot be made. The search goes on below it.
    pub fn refuse(&mut self, reason: &str) {
        self.lower_ceiling(reason);
        self.advance();
    }

    /// Call if nothing more can be run. What has been measured stands.
    pub fn give_up(&mut self, reason: &str) {
        self.lower_ceiling(reason);
        self.trial = None;
    }

    fn lower_ceiling(&mut self, reason: &str) {
        if let Some(refused) = self.wanted() {
            self.ceiling = Ceiling {
                most: refused - 1,
                is_guess: true,
                // It goes into the result, which may be posted.
                reason: without_folders(reason),
            };
        }
    }

    pub fn standing(&self) -> Standing {
        Standing {
            rule: self.rule,
            balls: self.wanted().unwrap_or(0),
            estimate: self.estimate,
            fraction: self.fraction(),
            steps: self.steps.clone(),
        }
    }

    /// A short line on where the search stands.
    pub fn progress(&self) -> String {
        let estimate = grouped(self.estimate);
        match (self.wanted().map(grouped), self.phase) {
            (None, _) => "Done".to_owned(),
            (Some(balls), _) if self.estimate == 0 => format!("Trying {balls} balls"),
            (Some(balls), Phase::Climb) => format!("Trying {balls} balls; {estimate} hold"),
            (Some(balls), _) => format!("Trying {balls} balls; about {estimate} hold"),
        }
    }

    /// A guess from 0 to 1 at how much of the search is done.
    pub fn fraction(&self) -> f32 {
        /// The climb's part of the whole.
        const CLIMB: f64 = 0.15;
        let steps = self.steps.len() as f64;
        let done = match self.phase {
            Phase::Climb => CLIMB * steps / (steps + 3.0),
            Phase::Pairs { from, .. } => {
                CLIMB + (1.0 - CLIMB) * self.spent(self.steps.len() - from).min(1.0)
            }
        };
        done as f32
    }

    /// The share of the allowance for pairs that is used up.
    fn spent(&self, repeats: usize) -> f64 {
        let seconds: f64 = self.steps.iter().map(|step| step.seconds).sum();
        let of_time = (seconds / MOST_SECONDS).min(repeats as f64 / FEWEST_REPEATS as f64);
        of_time.max(repeats as f64 / MOST_REPEATS as f64)
    }

    pub fn outcome(&self) -> Outcome {
        // What was not tried for lack of room is no evidence of speed.
        let is_at_ceiling = self.trial.is_none() && self.is_at_ceiling();
        let ceiling = is_at_ceiling.then(|| (self.ceiling.most, &*self.ceiling.reason));
        Outcome::new(self.rule, &self.steps, ceiling)
    }

    /// Whether it is room, and not speed, that stops the count.
    fn is_at_ceiling(&self) -> bool {
        let Some(top) = self.steps.iter().map(|step| step.balls).max() else {
            return true;
        };
        let at_top = || self.steps.iter().filter(|step| step.balls == top);
        let mostly_held = 2 * at_top().filter(|step| step.held).count() > at_top().count();
        mostly_held && (self.ceiling.is_guess || top >= self.ceiling.most)
    }

    fn advance(&mut self) {
        self.trial = self.next_count().map(Trial::new);
    }

    fn next_count(&mut self) -> Option<usize> {
        match self.phase {
            Phase::Climb => {
                self.estimate = self.largest(|step| step.held).unwrap_or(0);
                let next = self.climb();
                if next.is_some() || self.estimate == 0 {
                    return next;
                }
                let from = self.steps.len();
                self.phase = Phase::Pairs {
                    from,
                    partner: None,
                };
                self.next_count()
            }
            Phase::Pairs { from, partner } => {
                let (next, partner) = match partner {
                    Some(partner) => (partner, None),
                    None if self.has_enough(from) => return None,
                    None => self.next_pair(from),
                };
                self.phase = Phase::Pairs { from, partner };
                let top = match self.ceiling.is_guess {
                    true => self.largest(|_| true)?,
                    false => self.ceiling.most,
                };
                Some(next.clamp(1, top))
            }
        }
    }

    fn climb(&self) -> Option<usize> {
        let most = self.ceiling.most;
        let allowed = || self.steps.iter().filter(|step| step.balls <= most);
        let Some(top) = self.largest(|_| true) else {
            let first = match self.ceiling.is_guess {
                true => most.div_ceil(10),
                false => self.first.min(most),
            };
            return (first > 0).then_some(first);
        };
        if self.estimate == 0 {
            // Perhaps nothing will hold, so the way down is quick.
            let least = allowed().map(|step| step.balls).min()?;
            let is_hopeless = least == 1 && allowed().count() >= FAILURES_OF_ALL;
            return (!is_hopeless).then(|| least.div_ceil(10));
        }
        let higher = match allowed().filter(|step| step.balls > self.estimate).count() {
            0 => top.saturating_mul(2),
            // One failure may have been a stall.
            1 => top + top.div_ceil(2),
            _ => return None,
        };
        let gap = (most - top) as f64;
        let higher = match self.ceiling.is_guess && higher > most {
            true if gap <= CEILING_GAP * top as f64 => top,
            true => around(top as f64 + gap / 2.0, gap / 4.0)[1],
            false => higher,
        };
        Some(higher.min(most)).filter(|&higher| higher > top)
    }

    /// The first count of the next pair, and the second.
    fn next_pair(&mut self, from: usize) -> (usize, Option<usize>) {
        let unrest = self.unrest();
        let fit = unrest.fit(&self.steps, self.steps.len().saturating_sub(LATEST));
        let scatter = fit.scatter.max(unrest.scatter_of_limit());
        let doubt = (fit.quartiles[1] - fit.quartiles[0]) / 2.0;
        let offset = doubt.max(scatter / 2.0).clamp(OFFSETS[0], OFFSETS[1]);
        let known_to = fit.median.exp() * offset / 2.0;
        self.estimate = around(fit.median.exp(), 2.0 * known_to)[0].min(self.ceiling.most);
        // Round counts come up again and again. The two must still lie on either side.
        let [below, above] = around(fit.median.exp(), known_to);
        let low = around((fit.median - offset).exp(), known_to)[1].min(below);
        let high = around((fit.median + offset).exp(), known_to)[0].max(above);
        match (self.steps.len() - from) % 4 < 2 {
            true => (low, Some(high)),
            false => (high, Some(low)),
        }
    }

    fn has_enough(&self, from: usize) -> bool {
        let repeats = self.steps.len() - from;
        if repeats < FEWEST_REPEATS {
            let never_failed = self.steps.iter().all(|step| step.held);
            return repeats >= 2 && never_failed && self.is_at_ceiling();
        }
        let unrest = self.unrest();
        let is_settled = unrest.is_quiet() && {
            let [low, high] = unrest.fit(&self.steps, 0).range(0.0);
            high - low <= SETTLED || high.exp() - low.exp() <= 1.0
        };
        is_settled || self.spent(repeats) >= 1.0
    }

    fn unrest(&self) -> Unrest {
        Unrest::of(&self.steps, self.rule, self.estimate.max(1) as f64)
    }

    /// The largest count that is still allowed, among such steps.
    fn largest(&self, such: impl Fn(&Step) -> bool) -> Option<usize> {
        let counts = self
            .steps
            .iter()
            .filter(|step| such(step))
            .map(|step| step.balls);
        counts.filter(|&balls| balls <= self.ceiling.most).max()
    }
}

#[cfg(test)]
mod tests;
