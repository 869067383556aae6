//! Sampling a run for the instruments: when a sample is due, and what rewinding does to the record.
//!
//! Seeking keeps the record and shows it up to the present, because the timeline would replay the
//! same ticks. Running or editing in the past drops what came after.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::history::History;
use super::speeds::{BINS, Speeds};
use super::timeline::Timeline;
use crate::ball::Body;
use crate::fixture::Gauge;
use crate::frame::Reading;
use crate::simulation::{Energy, Physics, Pressure, Simulation, Totals};

/// A steady pressure is the mean over this much of the scene's time.
pub const PRESSURE_SECONDS: f64 = 3.0;
/// A sample reads every ball, so a running scene waits a tick for each so many.
const BALLS_A_TICK: usize = 10_000;
const LONGEST_STRIDE: usize = 120;
/// Reading a device's balls makes the ticks wait for it, however few they are.
const DEVICE_STRIDE: usize = 4;

/// What the instruments show.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Measurements {
    /// Of the tick on show while paused, and otherwise at most a stride old.
    pub latest: Option<Sample>,
    /// Up to the tick on show.
    pub samples: History,
    /// The probability density of speed over rms speed, from 0 to `HISTOGRAM_END`. Each speed is
    /// weighted by the root of the ball's mass, which puts all masses on one curve.
    pub histogram: [f64; BINS],
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub totals: Totals,
    /// Over the last [`PRESSURE_SECONDS`], or as much of them as was measured.
    pub steady_pressure: Option<Pressure>,
    /// The ball that was selected.
    pub ball: Option<Tracked>,
    /// The gauges that there were, in the order of the totals' readings.
    pub gauges: Arc<[Gauge]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tracked {
    pub id: usize,
    pub body: Body,
    pub energy: Energy,
}

impl Sample {
    /// What `gauge` read then. It is known by its name, or by its place if it has been renamed.
    pub fn reading(&self, gauge: &Gauge) -> Option<Reading> {
        let by_name = self.gauges.iter().position(|it| it.name == gauge.name);
        let by_place = || self.gauges.iter().position(|it| it.rect == gauge.rect);
        self.totals.gauges.get(by_name.or_else(by_place)?).copied()
    }
}

#[derive(Default)]
pub struct Recorder {
    history: History,
    /// `None` once the state that it was taken of has changed.
    latest: Option<Sample>,
    /// What the gauges on the stage show.
    shown: Option<Shown>,
    is_running: bool,
    speeds: Speeds,
    /// Working memory for the histogram.
    energies: Vec<f32>,
}

struct Shown {
    tick: u64,
    gauges: Vec<Gauge>,
    readings: Vec<Reading>,
}

impl Recorder {
    /// The state at `tick` has been changed, so its sample is taken again and later ones are void.
    pub fn forget_from(&mut self, tick: u64) {
        self.forget_after(tick);
        self.jump();
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.history.drop_from(tick + 1);
    }

    /// The present does not follow from the last sample.
    pub fn jump(&mut self) {
        (self.latest, self.shown, self.speeds) = (None, None, Speeds::default());
    }

    /// A running scene may be edited after a sample, so pausing has it taken again.
    pub fn set_running(&mut self, is_running: bool) {
        if std::mem::replace(&mut self.is_running, is_running) && !is_running {
            (self.latest, self.shown) = (None, None);
        }
    }

    /// While paused, the figures must be those of the tick on show.
    fn stride(&self, simulation: &Simulation) -> u64 {
        let least = match simulation.physics() {
            _ if !self.is_running => return 1,
            Physics::Cpu => 1,
            Physics::Gpu => DEVICE_STRIDE,
        };
        (simulation.count().div_ceil(BALLS_A_TICK)).clamp(least, LONGEST_STRIDE) as u64
    }

    pub fn take_if_due(&mut self, timeline: &mut Timeline, selected: Option<usize>) -> Result<()> {
        let simulation = timeline.simulation();
        let stride = self.stride(simulation);
        let holds = |latest: &Sample| {
            (latest.totals.tick..latest.totals.tick + stride).contains(&simulation.tick())
                && latest.ball.map(|ball| ball.id) == selected
                && *latest.gauges == *simulation.scene().gauges
        };
        match self.latest.as_ref().is_some_and(holds) {
            true => Ok(()),
            false => self.take(timeline, selected),
        }
    }

    fn take(&mut self, timeline: &mut Timeline, selected: Option<usize>) -> Result<()> {
        self.energies.clear();
        let note = |energy: Energy| self.energies.push(energy.translation as f32);
        let mut totals = timeline.take_totals(note)?;
        self.speeds.count(&self.energies, totals.energy.translation);

        let (simulation, tick) = (timeline.simulation(), totals.tick);
        let earlier = self.history.count_before(tick);
        if let Some(again) = (self.history.get(earlier)).filter(|it| it.totals.tick == tick) {
            totals.pressure = again.totals.pressure;
        }
        let since = totals.seconds - PRESSURE_SECONDS;
        let recent = (self.history.iter().take(earlier).rev())
            .map(|sample| &sample.totals)
            // Half a nanosecond keeps rounding from adding a sample.
            .take_while(|totals| totals.seconds > since + 0.5e-9);
        let pressures = recent.chain([&totals]).filter_map(|it| it.pressure);
        let sample = Sample {
            steady_pressure: pressures.reduce(Pressure::joined),
            ball: track(simulation, selected)?,
            gauges: self.shared_gauges(&simulation.scene().gauges),
            totals,
        };
        if self.history.last().is_none_or(|it| it.totals.tick <= tick) {
            self.history.drop_from(tick);
            self.history.push(sample.clone());
        }
        self.latest = Some(sample);
        Ok(())
    }

    /// Samples share one list for as long as the gauges stay the same.
    fn shared_gauges(&self, gauges: &[Gauge]) -> Arc<[Gauge]> {
        match self.history.last() {
            Some(last) if *last.gauges == *gauges => last.gauges.clone(),
            _ => gauges.into(),
        }
    }

    /// The readings for the stage, which are as fresh as a sample. They are the latest sample's if
    /// it is of this tick, so that the stage and the instruments agree.
    pub fn gauges(&mut self, simulation: &Simulation) -> Result<&[Reading]> {
        let (tick, gauges) = (simulation.tick(), &simulation.scene().gauges);
        if gauges.is_empty() {
            return Ok(&[]);
        }
        let stride = self.stride(simulation);
        let sample = (self.latest.as_ref())
            .filter(|latest| latest.totals.tick == tick && *latest.gauges == **gauges);
        let holds = |old: &Shown| (old.tick..old.tick + stride).contains(&tick);
        let kept = (self.shown.take()).filter(|old| holds(old) && old.gauges == *gauges);
        let shown = match (sample, kept) {
            (None, Some(kept)) => kept,
            (sample, _) => Shown {
                tick,
                gauges: gauges.clone(),
                readings: match sample {
                    Some(sample) => sample.totals.gauges.clone(),
                    None => simulation.read_gauges()?,
                },
            },
        };
        Ok(&self.shown.insert(shown).readings)
    }

    pub fn publish(&self, tick: u64, measurements: &mut Measurements) {
        measurements.latest.clone_from(&self.latest);
        measurements.histogram = self.speeds.histogram;
        self.history.share(tick, &mut measurements.samples);
    }
}

fn track(simulation: &Simulation, selected: Option<usize>) -> Result<Option<Tracked>> {
    let Some(id) = selected else {
        return Ok(None);
    };
    Ok(simulation.find(id)?.map(|body| Tracked {
        id,
        body,
        energy: simulation.energy_of(body),
    }))
}
