//! Choosing the counts to try.
//!
//! The count doubles until one fails, and then the gap is halved until it is within 5%. The answer
//! must then hold a second time, and half as many again must miss the target. Either check can
//! reopen the search, so one lucky or unlucky second does not decide it.

use super::outcome::{Limit, Outcome, grouped};
use super::trial::{Goal, Observation, Step, Trial};

const RESOLUTION: f64 = 1.05;
/// A search on a machine too unsteady to settle ends here, with the best count so far.
const MOST_STEPS: usize = 40;

/// A paced loop never beats its target, a 60 Hz display may run at 59.94, and a second's count of
/// ticks is out by one.
const PACED_SHARE: f64 = 0.96;
/// A loop that runs flat out needs time to spare, so that the count holds on another run too.
const FLAT_OUT_SHARE: f64 = 1.08;

pub struct Search {
    goal: Goal,
    first: usize,
    /// The most balls that may be tried, and why no more.
    most: usize,
    why_no_more: String,
    steps: Vec<Step>,
    trial: Option<Trial>,
}

impl Search {
    pub const FIRST_COUNT: usize = 1000;

    /// A search for a loop that is paced at the target rate or above, as the window's is.
    pub fn new(target_fps: f64, most_balls: usize) -> Self {
        let goal = Goal {
            target_fps,
            pass_rate: target_fps * PACED_SHARE,
            draws: true,
        };
        Self::with_goal(goal, most_balls)
    }

    /// A search for a loop that ticks, and perhaps draws, as fast as it can.
    pub fn flat_out(target_fps: f64, most_balls: usize, draws: bool) -> Self {
        let goal = Goal {
            target_fps,
            pass_rate: target_fps * FLAT_OUT_SHARE,
            draws,
        };
        Self::with_goal(goal, most_balls)
    }

    fn with_goal(goal: Goal, most: usize) -> Self {
        let mut search = Self {
            goal,
            first: Self::FIRST_COUNT,
            most,
            why_no_more: format!(
                "the scene and the free memory allow {} balls",
                grouped(most)
            ),
            steps: Vec::new(),
            trial: None,
        };
        search.advance();
        search
    }

    /// Begins at another count than the usual one, if one is given.
    pub fn starting_at(mut self, balls: Option<usize>) -> Self {
        self.first = balls.unwrap_or(self.first).max(1);
        self.advance();
        self
    }

    /// The count to run now, or `None` once the search is over.
    pub fn wanted(&self) -> Option<usize> {
        self.trial.as_ref().map(|trial| trial.balls)
    }

    /// Call for every frame. Frames of another count than the wanted one are ignored.
    pub fn observe(&mut self, frame: Observation) {
        let trial = self
            .trial
            .as_mut()
            .filter(|trial| trial.balls == frame.balls);
        if let Some(step) = trial.and_then(|trial| trial.observe(frame, self.goal)) {
            self.steps.push(step);
            self.narrow_the_margin();
            self.advance();
        }
    }

    /// Where the cost hardly depends on the count, the time to spare can be worth half as many
    /// balls again. It then shrinks until that count holds.
    fn narrow_the_margin(&mut self) {
        let best = self.best();
        let is_found = (self.first_failure()).is_some_and(|step| is_close(best, step.balls));
        let rates = self.steps_at(half_more(best)).map(Step::rate);
        let rate = rates.fold(f64::INFINITY, f64::min);
        if is_found && (self.goal.target_fps..self.goal.pass_rate).contains(&rate) {
            self.goal.pass_rate = rate;
            for step in &mut self.steps {
                step.held = step.rate() >= rate;
            }
        }
    }

    /// Call if the wanted count cannot be made. The search goes on below it.
    pub fn refuse(&mut self, reason: impl Into<String>) {
        let Some(refused) = self.wanted() else { return };
        let best = self.best();
        self.most = match is_close(best, refused) {
            true => best.min(refused - 1),
            false => between(best, refused),
        };
        self.why_no_more = reason.into();
        self.advance();
    }

    /// Call if nothing more can be run. The best count so far stands.
    pub fn give_up(&mut self, reason: String) {
        self.why_no_more = reason;
        self.trial = None;
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// A short line on where the search stands.
    pub fn progress(&self) -> String {
        let best = grouped(self.best());
        match self.wanted() {
            Some(balls) if self.best() == 0 => format!("Trying {} balls", grouped(balls)),
            Some(balls) if balls == self.best() => format!("Checking {best} balls again"),
            Some(balls) => format!("Trying {} balls; {best} hold", grouped(balls)),
            None => format!("{best} balls hold"),
        }
    }

    /// A guess from 0 to 1 at how much of the search is done.
    pub fn fraction(&self) -> f32 {
        let left = match (self.wanted(), self.first_failure()) {
            (None, _) => return 1.0,
            (_, None) => 10.0,
            // The halvings that are left, and the two checks.
            (_, Some(failure)) => {
                let gap = failure.balls as f64 / self.best().max(1) as f64 - 1.0;
                (gap / (RESOLUTION - 1.0)).log2().clamp(0.0, 5.0) + 2.0
            }
        };
        let done = self.steps.len() as f64;
        (done / (done + left)) as f32
    }

    pub fn outcome(&self, adapter: Option<String>) -> Outcome {
        let (limited_by, reason) = match self.first_failure() {
            Some(step) => Limit::of(step, self.goal.pass_rate),
            None => (Limit::Memory, self.why_no_more.clone()),
        };
        Outcome {
            max_balls: self.best(),
            target_fps: self.goal.target_fps,
            pass_fps: self.goal.pass_rate,
            limited_by,
            reason,
            adapter,
            steps: self.steps.clone(),
        }
    }

    fn advance(&mut self) {
        let next = self.next_count().filter(|_| self.steps.len() < MOST_STEPS);
        self.trial = next.map(Trial::new);
    }

    fn next_count(&self) -> Option<usize> {
        let best = self.best();
        let higher = match self.first_failure() {
            None if best == 0 => self.first,
            None => best * 2,
            Some(failure) if is_close(best, failure.balls) => best,
            Some(failure) => between(best, failure.balls),
        };
        if higher.min(self.most) > best {
            return Some(higher.min(self.most));
        }
        if self.steps_at(best).count() == 1 {
            return Some(best);
        }
        let more = half_more(best);
        let settles_it = |step: &Step| {
            let is_near = (best + best / 3..=more).contains(&step.balls);
            step.balls == more || (is_near && step.rate() < self.goal.target_fps)
        };
        let untried = more > best && !self.steps.iter().any(settles_it);
        (untried && more <= self.most).then_some(more)
    }

    /// The largest count that held every time that it was tried.
    pub fn best(&self) -> usize {
        let counts = self.steps.iter().map(|step| step.balls);
        let always_held = |&balls: &usize| self.steps_at(balls).all(|step| step.held);
        let allowed = counts.filter(|&balls| balls <= self.most);
        allowed.filter(always_held).max().unwrap_or(0)
    }

    /// The smallest count above the best that did not hold.
    fn first_failure(&self) -> Option<&Step> {
        let best = self.best();
        let failures = self
            .steps
            .iter()
            .filter(|step| !step.held && step.balls > best);
        failures.min_by_key(|step| step.balls)
    }

    fn steps_at(&self, balls: usize) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(move |step| step.balls == balls)
    }
}

fn half_more(balls: usize) -> usize {
    balls + balls / 2
}

fn is_close(low: usize, high: usize) -> bool {
    high <= low + 1 || high as f64 <= low as f64 * RESOLUTION
}

/// A count of three significant figures half-way from `low` to `high`. If nothing has held yet it
/// is much nearer to nothing, since perhaps nothing will.
fn between(low: usize, high: usize) -> usize {
    let middle = match low {
        0 => high.div_ceil(10),
        _ => low.midpoint(high),
    };
    let unit = 10_usize.pow(middle.ilog10().saturating_sub(2));
    middle / unit * unit
}

#[cfg(test)]
mod tests;
