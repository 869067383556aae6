//! What the device tells the host about each tick, without either waiting for the other.
//!
//! A tick's tally steers the plan exactly `LAG` ticks later, however soon it arrived.

use std::collections::VecDeque;
use std::sync::mpsc;

use anyhow::Result;
use wgpu::BufferUsages as Usage;

use super::dispatcher::Dispatcher;
use super::plan::{Pace, Plan};
use super::shared::{BEARING, CROWDED, SAMPLES, SQUASHED, STALLED, TANGLED, Tally};
use crate::device::{Gpu, Ticket};
use crate::solver::boundary::hit;
use crate::solver::{Hit, Impact, warnings};

/// More than the ticks of a frame at the highest speed, which would otherwise wait for the window.
pub const LAG: usize = 5;
/// A warning shows for this many ticks after its cause.
const WARNING_TICKS: u32 = 60;
/// A blow squashes a pile for a moment. Only an overlap that lasts this many ticks is a load.
const SQUASHED_TICKS: u32 = 30;
const WARNINGS: [(u32, &str); 4] = [
    (TANGLED, warnings::TANGLED),
    (CROWDED, warnings::TOO_CROWDED),
    (SQUASHED, warnings::TOO_HEAVY),
    (STALLED, warnings::STALLED),
];

#[derive(Default)]
pub struct Feedback {
    known: Known,
    /// Newer than anything in `known`, oldest first.
    pending: VecDeque<Pending>,
    spare: Vec<wgpu::Buffer>,
}

#[derive(Clone, Default)]
struct Known {
    pace: Pace,
    /// Of ticks that are not yet `LAG` old, oldest first.
    paces: VecDeque<Pace>,
    /// The ticks left for each of `WARNINGS`.
    warnings: [u32; 4],
    /// How many ticks in a row have ended `SQUASHED`.
    squashed: u32,
    hits: Vec<Hit>,
    impact: Option<Impact>,
    /// Since it was last taken.
    wall_impulse: f64,
    /// The speed of the last ball that was thrown, and the ticks until a tally has seen it.
    thrown: (f32, usize),
    /// The slots that each tick vacated, oldest first, until the solver's caller takes them.
    reports: VecDeque<Vec<usize>>,
    /// The same, until they are `LAG` ticks old.
    departures: VecDeque<Vec<usize>>,
}

struct Pending {
    buffer: wgpu::Buffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    ticket: Ticket,
    /// `None` for a tick with no balls.
    plan: Option<Plan>,
    /// Of the bits for vacated slots, which follow the tally.
    vacated_bytes: Option<u64>,
}

impl Feedback {
    /// Starts from a guess, for balls with these speeds.
    pub fn new(speeds: &mut [f32], count: usize, paced_share: f32) -> Self {
        let mut feedback = Self::default();
        feedback.known.pace = Pace {
            bulk_speed: bulk_speed(speeds, paced_share),
            busy_rounds: (count / 256 + 1).ilog(3),
            ..Pace::default()
        };
        feedback
    }

    /// The pace to plan the next tick for.
    pub fn next_pace(&mut self, gpu: &Gpu) -> Result<Pace> {
        if self.known.paces.len() + self.pending.len() >= LAG {
            if self.known.paces.is_empty() {
                self.receive(gpu)?;
            }
            let seen = self.known.paces.pop_front().unwrap_or_default();
            // Rounds are given up one a tick. A crowd starts with its balls apart, so its first
            // ticks need fewer than those that they steer.
            let kept_rounds = self.known.pace.busy_rounds.saturating_sub(1);
            self.known.pace = Pace {
                busy_rounds: seen.busy_rounds.max(kept_rounds),
                ..seen
            };
        }
        let (speed, ticks) = self.known.thrown;
        self.known.thrown = if ticks > 1 {
            (speed, ticks - 1)
        } else {
            (0.0, 0)
        };
        Ok(Pace {
            top_speed: self.known.pace.top_speed.max(speed),
            ..self.known.pace
        })
    }

    /// Tells of a speed that no tally has seen yet.
    pub fn throw(&mut self, speed: f32) {
        self.known.thrown = (self.known.thrown.0.max(speed), LAG);
    }

    /// The slots that were vacated `LAG` ticks before the one that is being recorded.
    pub fn take_departures(&mut self) -> Vec<usize> {
        let is_due = self.known.departures.len() + self.pending.len() >= LAG;
        let due = is_due.then(|| self.known.departures.pop_front());
        due.flatten().unwrap_or_default()
    }

    pub fn reports(&mut self) -> &mut VecDeque<Vec<usize>> {
        &mut self.known.reports
    }

    /// Submits a tick, and asks for its tally, and for its vacated slots if it has any such bits.
    pub fn end_tick(
        &mut self,
        dispatcher: &mut Dispatcher,
        plan: Option<Plan>,
        vacated_bytes: Option<u64>,
    ) -> Result<()> {
        let tally_bytes = size_of::<Tally>() as u64;
        let size = tally_bytes + vacated_bytes.map_or(0, u64::next_power_of_two);
        let buffer = match self.spare.pop().filter(|buffer| buffer.size() >= size) {
            Some(buffer) => buffer,
            None => (dispatcher.gpu).buffer("a tally", size, Usage::MAP_READ | Usage::COPY_DST)?,
        };
        let [tally, vacated] = ["tally", "vacated"].map(|name| dispatcher.buffer(name).clone());
        let (sender, mapped) = mpsc::channel();
        let encoder = dispatcher.encoder();
        encoder.copy_buffer_to_buffer(&tally, 0, &buffer, 0, tally_bytes);
        if let Some(bytes) = vacated_bytes {
            encoder.copy_buffer_to_buffer(&vacated, 0, &buffer, tally_bytes, bytes);
            encoder.clear_buffer(&vacated, 0, None);
        }
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| {
            sender.send(result).ok();
        });
        self.pending.push_back(Pending {
            buffer,
            mapped,
            ticket: dispatcher.submit()?,
            plan,
            vacated_bytes,
        });
        Ok(())
    }

    /// Waits for every tally, which brings the warning and the hits up to date.
    pub fn catch_up(&mut self, gpu: &Gpu) -> Result<()> {
        (0..self.pending.len()).try_for_each(|_| self.receive(gpu))
    }

    pub fn fork(&mut self, gpu: &Gpu) -> Result<Self> {
        self.catch_up(gpu)?;
        Ok(Self {
            known: self.known.clone(),
            ..Self::default()
        })
    }

    pub fn warning(&self) -> Option<&'static str> {
        let mut warnings = WARNINGS.iter().zip(self.known.warnings);
        warnings.find_map(|(&(_, text), ticks)| (ticks > 0).then_some(text))
    }

    pub fn hits(&self) -> &[Hit] {
        &self.known.hits
    }

    pub fn impact(&self) -> Option<Impact> {
        self.known.impact
    }

    pub fn take_wall_impulse(&mut self) -> f64 {
        std::mem::take(&mut self.known.wall_impulse)
    }

    fn receive(&mut self, gpu: &Gpu) -> Result<()> {
        let Some(pending) = self.pending.pop_front() else {
            return Ok(());
        };
        gpu.wait(pending.ticket)?;
        gpu.mapped(pending.mapped.recv()?)?;
        let view = gpu.mapped(pending.buffer.get_mapped_range(..))?;
        let (tally, vacated) = view.split_at(size_of::<Tally>());
        match &pending.plan {
            Some(plan) => self.known.learn(bytemuck::pod_read_unaligned(tally), plan),
            None => self.known.paces.push_back(Pace::default()),
        }
        if let Some(bytes) = pending.vacated_bytes {
            let slots = set_bits(&vacated[..bytes as usize]);
            self.known.reports.push_back(slots.clone());
            self.known.departures.push_back(slots);
        }
        drop(view);
        pending.buffer.unmap();
        self.spare.push(pending.buffer);
        Ok(())
    }
}

impl Known {
    fn learn(&mut self, mut tally: Tally, plan: &Plan) {
        let (count, steps) = (plan.params.count, plan.steps);
        let samples = count.div_ceil(count.div_ceil(SAMPLES as u32));
        self.paces.push_back(Pace {
            bulk_speed: bulk_speed(&mut tally.speeds[..samples as usize], plan.paced_share),
            top_speed: tally.top_speed,
            impacts: 2.0 * tally.impacts as f32 / count as f32,
            busy_rounds: tally.busy_rounds.div_ceil(steps),
            is_unloaded: tally.reports & BEARING == 0,
        });
        self.squashed = match tally.reports & SQUASHED {
            0 => 0,
            _ => SQUASHED_TICKS.min(self.squashed + 1),
        };
        if self.squashed < SQUASHED_TICKS {
            tally.reports &= !SQUASHED;
        }
        for (ticks, (bit, _)) in self.warnings.iter_mut().zip(WARNINGS) {
            *ticks = match tally.reports & bit {
                0 => ticks.saturating_sub(1),
                _ => WARNING_TICKS,
            };
        }
        let hits = &tally.hits[..tally.hit_count as usize];
        self.impact = tally.impact(plan.params.watched);
        self.wall_impulse += tally.wall_impulse();
        self.hits.clear();
        self.hits.extend(hits.iter().map(|&partner| hit(partner)));
    }
}

/// The places of the bits that are set, in rising order.
fn set_bits(bytes: &[u8]) -> Vec<usize> {
    let bytes = bytes.iter().enumerate().filter(|&(_, &byte)| byte != 0);
    let places = |(place, &byte): (usize, &u8)| {
        (0..8)
            .filter(move |bit| byte >> bit & 1 != 0)
            .map(move |bit| 8 * place + bit)
    };
    bytes.flat_map(places).collect()
}

/// The speed that `share` of the balls are below, rounded up to four values an octave so that the
/// plan seldom changes.
fn bulk_speed(speeds: &mut [f32], share: f32) -> f32 {
    if speeds.is_empty() {
        return 0.0;
    }
    let rank = ((speeds.len() - 1) as f32 * share) as usize;
    let (_, speed, _) = speeds.select_nth_unstable_by(rank, f32::total_cmp);
    f32::from_bits(speed.to_bits().next_multiple_of(1 << 21))
}
