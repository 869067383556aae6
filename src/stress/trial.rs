//! Measuring one count, from tick 0: a warm-up, and then rounds of about a second.
//!
//! The first round that falls short of the rule ends the trial. A count that keeps up is followed
//! through its scene's hardest stretch, and on for as long as its ticks keep getting dearer. Its
//! rates and costs are those of its slowest round, and its 1% low is over all of them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::rule::{Loop, Rule};
use crate::pacing::Sample;
use crate::wire;

const WARM_UP_SECONDS: f64 = 0.5;
const ROUND_SECONDS: f64 = 1.0;
/// However slow they are, a warm-up and a round each take this many frames.
const FEWEST_FRAMES: u32 = 3;
/// Ticks that cost this many times the most of any earlier round are getting dearer.
const RISE: f64 = 1.15;
/// A tick that takes less of a frame than this is too cheap for a rise to matter.
const NOTABLE_SHARE: f64 = 0.1;
/// The most rounds that rising costs can add to a trial.
const MOST_EXTRA_ROUNDS: u32 = 5;

/// One frame, as the search is told of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Observation {
    /// When the frame was finished, from any fixed start.
    pub now: Duration,
    /// Since the count was started.
    pub ticks: u64,
    /// See [`super::ticks_to_follow`].
    pub ticks_to_follow: u64,
    /// The count now, where sources or drains make balls come and go.
    pub live_balls: Option<usize>,
    /// The latest costs: of the solver, of writing the frame and of drawing it.
    pub tick_ms: f64,
    pub publish_ms: f64,
    pub draw_ms: f64,
    #[serde(deserialize_with = "wire::optional_constant")]
    pub warning: Option<wire::Constant>,
}

/// What one trial measured. Costs are means, and `None` where nothing was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// At tick 0.
    pub balls: usize,
    pub fps: f64,
    pub ticks_per_s: f64,
    pub tick_ms: f64,
    pub publish_ms: Option<f64>,
    pub draw_ms: Option<f64>,
    pub held: bool,
    pub low_1pct_fps: f64,
    /// How far the scene was followed, and how long that took.
    pub ticks: u64,
    pub seconds: f64,
    #[serde(deserialize_with = "wire::optional_constant")]
    pub warning: Option<wire::Constant>,
    /// The mean count in its hardest second, where balls come and go.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub live_balls: Option<usize>,
}

impl Step {
    /// The lower of its two rates.
    pub fn rate(&self) -> f64 {
        self.fps.min(self.ticks_per_s)
    }

    /// The simulation's part of a frame.
    pub fn simulating_ms(&self) -> f64 {
        self.tick_ms + self.publish_ms.unwrap_or(0.0)
    }

    /// The work that must fit in a frame.
    pub fn cost_ms(&self, run: Loop) -> f64 {
        let simulating = self.simulating_ms();
        let drawing = self.draw_ms.unwrap_or(0.0);
        match run {
            Loop::Window => simulating.max(drawing),
            Loop::Offscreen | Loop::Solver => simulating + drawing,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trial {
    pub balls: usize,
    /// From the first frame on.
    round: Option<Round>,
    began: Duration,
    last_frame: Duration,
    is_warm: bool,
    extra_rounds: u32,
    dearest_tick_ms: f64,
    slowest: Option<Step>,
    frames_ms: Vec<f64>,
    #[serde(deserialize_with = "wire::optional_constant")]
    warning: Option<wire::Constant>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Round {
    /// The frame after which it began.
    start: Observation,
    frames: u32,
    cost_sums: [f64; 3],
    ball_sum: f64,
}

impl Trial {
    pub fn new(balls: usize) -> Self {
        Self {
            balls,
            round: None,
            began: Duration::ZERO,
            last_frame: Duration::ZERO,
            is_warm: false,
            extra_rounds: 0,
            dearest_tick_ms: 0.0,
            slowest: None,
            frames_ms: Vec::new(),
            warning: None,
        }
    }

    /// Counts a frame, and returns the result once there is one.
    pub fn observe(&mut self, frame: Observation, rule: Rule) -> Option<Step> {
        self.warning = self.warning.or(frame.warning);
        let interval = (frame.now).saturating_sub(self.last_frame);
        self.last_frame = frame.now;
        let Some(round) = &mut self.round else {
            (self.round, self.began) = (Some(Round::after(frame)), frame.now);
            return None;
        };
        round.add(frame);
        // A window goes on drawing through a slow tick, but the balls stand still for as long.
        let frame_ms = (interval.as_secs_f64() * 1e3).max(frame.tick_ms + frame.publish_ms);
        self.frames_ms.push(frame_ms);
        if !round.is_over(frame, rule, self.is_warm) {
            return None;
        }
        let step = std::mem::replace(round, Round::after(frame)).step(self.balls, frame, rule);
        let notable_ms = NOTABLE_SHARE * 1e3 / rule.target_fps;
        let is_rising = step.tick_ms > notable_ms.max(self.dearest_tick_ms * RISE);
        self.dearest_tick_ms = self.dearest_tick_ms.max(step.tick_ms);
        if !std::mem::replace(&mut self.is_warm, true) {
            self.frames_ms.clear();
            return None;
        }
        let earlier = self.slowest.filter(|slowest| match rule.run {
            // A paced loop that keeps up has the same rate in every round, whatever they cost.
            Loop::Window if step.held => slowest.cost_ms(rule.run) > step.cost_ms(rule.run),
            _ => slowest.rate() < step.rate(),
        });
        let slowest = *self.slowest.insert(earlier.unwrap_or(step));
        let goes_on = step.held && self.warning.is_none() && self.has_more_to_see(frame, is_rising);
        (!goes_on).then(|| self.judge(slowest, frame, rule))
    }

    fn has_more_to_see(&mut self, frame: Observation, is_rising: bool) -> bool {
        if frame.ticks < frame.ticks_to_follow {
            return true;
        }
        self.extra_rounds += 1;
        is_rising && self.extra_rounds <= MOST_EXTRA_ROUNDS
    }

    fn judge(&mut self, slowest: Step, last: Observation, rule: Rule) -> Step {
        let low_1pct_fps = Sample::new(std::mem::take(&mut self.frames_ms)).low_1pct_fps();
        Step {
            held: slowest.held && low_1pct_fps >= rule.pass_low_fps() && self.warning.is_none(),
            low_1pct_fps,
            ticks: last.ticks,
            seconds: last.now.saturating_sub(self.began).as_secs_f64(),
            warning: self.warning,
            ..slowest
        }
    }
}

impl Round {
    fn after(start: Observation) -> Self {
        Self {
            start,
            ..Self::default()
        }
    }

    fn add(&mut self, frame: Observation) {
        self.frames += 1;
        self.ball_sum += frame.live_balls.unwrap_or(0) as f64;
        let costs = [frame.tick_ms, frame.publish_ms, frame.draw_ms];
        self.cost_sums = [0, 1, 2].map(|index| self.cost_sums[index] + costs[index]);
    }

    fn seconds_and_ticks(&self, last: Observation) -> (f64, f64) {
        (
            last.now.saturating_sub(self.start.now).as_secs_f64(),
            last.ticks.saturating_sub(self.start.ticks) as f64,
        )
    }

    fn is_over(&self, last: Observation, rule: Rule, is_warm: bool) -> bool {
        let (seconds, ticks) = self.seconds_and_ticks(last);
        // Fast counts need not take the full time: enough frames and ticks tell as much.
        let seconds_worth = f64::from(self.frames).min(ticks) / rule.target_fps;
        let is_long_enough = match is_warm {
            false => seconds.max(seconds_worth) >= WARM_UP_SECONDS,
            true => seconds.max(seconds_worth / 2.0) >= ROUND_SECONDS,
        };
        is_long_enough && self.frames >= FEWEST_FRAMES && seconds > 0.0
    }

    /// Its rates and costs, and whether the rates pass. The rest is the trial's to fill in.
    fn step(self, balls: usize, last: Observation, rule: Rule) -> Step {
        let (seconds, ticks) = self.seconds_and_ticks(last);
        let frames = f64::from(self.frames);
        let [tick_ms, publish_ms, draw_ms] = self.cost_sums.map(|sum| sum / frames);
        Step {
            balls,
            fps: frames / seconds,
            ticks_per_s: ticks / seconds,
            tick_ms,
            publish_ms: rule.draws().then_some(publish_ms),
            draw_ms: rule.draws().then_some(draw_ms),
            held: frames.min(ticks) / seconds >= rule.pass_fps(),
            low_1pct_fps: 0.0,
            ticks: 0,
            seconds,
            warning: None,
            live_balls: (last.live_balls).map(|_| (self.ball_sum / frames).round() as usize),
        }
    }
}
