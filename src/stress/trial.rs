//! Measuring one count: a warm-up, then the rates and the mean costs.
//!
//! A pile costs little as it falls and five times as much once it has landed. So a count that keeps
//! up is measured again for as long as its ticks keep getting dearer.

use std::time::Duration;

use serde::Serialize;

const WARM_UP_SECONDS: f64 = 0.5;
const MEASURED_SECONDS: f64 = 1.0;
/// However slow they are, a warm-up and a measurement each take this many frames.
const FEWEST_FRAMES: u32 = 3;
/// A tick that costs this many times what it did in the round before is getting dearer.
const RISE: f64 = 1.15;
/// A tick that takes less of a frame than this is too cheap for a rise to matter.
const NOTABLE_SHARE: f64 = 0.1;
const MOST_ROUNDS: u32 = 6;

/// One frame, as the search is told of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Observation {
    /// When the frame was finished, from any fixed start.
    pub now: Duration,
    pub balls: usize,
    /// A running total.
    pub ticks: u64,
    /// The latest costs: of the solver, of writing the frame and of drawing it.
    pub tick_ms: f64,
    pub publish_ms: f64,
    pub draw_ms: f64,
}

/// What was measured at one count. Costs are means, and `None` where nothing was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Step {
    pub balls: usize,
    pub fps: f64,
    pub ticks_per_s: f64,
    pub tick_ms: f64,
    pub publish_ms: Option<f64>,
    pub draw_ms: Option<f64>,
    pub held: bool,
}

impl Step {
    /// The lower of its two rates.
    pub fn rate(&self) -> f64 {
        self.fps.min(self.ticks_per_s)
    }
}

/// What a count must do to hold.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub target_fps: f64,
    /// Frames and ticks a second must both reach this.
    pub pass_rate: f64,
    pub draws: bool,
}

pub struct Trial {
    pub balls: usize,
    /// 0 is the warm-up.
    round: u32,
    /// The mean of the round before.
    earlier_tick_ms: f64,
    /// The frame after which the round began.
    start: Option<Observation>,
    frames: u32,
    cost_sums: [f64; 3],
}

impl Trial {
    pub fn new(balls: usize) -> Self {
        Self {
            balls,
            round: 0,
            earlier_tick_ms: 0.0,
            start: None,
            frames: 0,
            cost_sums: [0.0; 3],
        }
    }

    /// Counts a frame, and returns the result once there is one.
    pub fn observe(&mut self, frame: Observation, goal: Goal) -> Option<Step> {
        // A reset of the scene in the middle starts the trial again.
        let Some(start) = self.start.filter(|start| start.ticks <= frame.ticks) else {
            self.begin(frame, 0, 0.0);
            return None;
        };
        self.frames += 1;
        let costs = [frame.tick_ms, frame.publish_ms, frame.draw_ms];
        self.cost_sums = [0, 1, 2].map(|index| self.cost_sums[index] + costs[index]);

        let seconds = frame.now.saturating_sub(start.now).as_secs_f64();
        let ticks = (frame.ticks - start.ticks) as f64;
        // Fast counts need not take the full time: enough frames and ticks tell as much.
        let done = f64::from(self.frames).min(ticks) / goal.target_fps;
        let over = match self.round {
            0 => seconds.max(done) >= WARM_UP_SECONDS,
            _ => seconds.max(done / 2.0) >= MEASURED_SECONDS,
        };
        if !over || self.frames < FEWEST_FRAMES || seconds == 0.0 {
            return None;
        }
        let step = self.step(seconds, ticks, goal);
        let notable_ms = NOTABLE_SHARE * 1e3 / goal.target_fps;
        let is_rising = step.tick_ms > notable_ms.max(self.earlier_tick_ms * RISE);
        let keeps_up = step.held || step.rate() >= goal.target_fps;
        if self.round == 0 || (keeps_up && is_rising && self.round < MOST_ROUNDS) {
            self.begin(frame, self.round + 1, step.tick_ms);
            return None;
        }
        Some(step)
    }

    fn begin(&mut self, frame: Observation, round: u32, earlier_tick_ms: f64) {
        *self = Self {
            round,
            earlier_tick_ms,
            start: Some(frame),
            ..Self::new(self.balls)
        };
    }

    fn step(&self, seconds: f64, ticks: f64, goal: Goal) -> Step {
        let frames = f64::from(self.frames);
        let [tick_ms, publish_ms, draw_ms] = self.cost_sums.map(|sum| sum / frames);
        Step {
            balls: self.balls,
            fps: frames / seconds,
            ticks_per_s: ticks / seconds,
            tick_ms,
            publish_ms: goal.draws.then_some(publish_ms),
            draw_ms: goal.draws.then_some(draw_ms),
            held: frames.min(ticks) / seconds >= goal.pass_rate,
        }
    }
}
