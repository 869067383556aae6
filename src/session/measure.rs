//! Energy, momentum and the distribution of speeds, for the plots.

use std::collections::VecDeque;

use anyhow::Result;

use crate::ball::Body;
use crate::simulation::Simulation;

pub const BINS: usize = 24;
/// The histogram ends at this many times the rms speed. A gas has one ball in 8,000 beyond it.
pub const HISTOGRAM_END: f64 = 3.0;
const SAMPLES_KEPT: usize = 300;
/// Few balls make a ragged histogram, so it is averaged over about this many speeds.
const SPEEDS_AVERAGED: usize = 4_000;

#[derive(Clone, Debug, Default)]
pub struct Measurements {
    /// Oldest first.
    pub samples: VecDeque<Sample>,
    /// The probability density of speed over rms speed, from 0 to `HISTOGRAM_END`. Each speed is
    /// weighted by the root of the ball's mass, which puts all masses on one curve.
    pub histogram: [f64; BINS],
    speeds_counted: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub tick: u64,
    /// Of motion and of spin.
    pub kinetic: f64,
    /// Zero for a ball on the floor, and against the wall towards which gravity leans.
    pub potential: f64,
    pub momentum: [f64; 2],
}

/// The Maxwell–Boltzmann density in two dimensions, of speed over rms speed.
pub fn maxwell_boltzmann(speed: f64) -> f64 {
    2.0 * speed * (-speed * speed).exp()
}

/// ½Iω², where a solid disc has I = ½mr².
fn spin_energy(body: Body) -> f64 {
    0.25 * body.mass * (body.radius * body.spin.to_radians()).powi(2)
}

fn potential(body: Body, [sideways, down]: [f64; 2], [width, floor]: [f64; 2]) -> f64 {
    let [x, y] = body.position;
    let wall = match sideways > 0.0 {
        true => width - body.radius,
        false => body.radius,
    };
    body.mass * down * (floor - body.radius - y) + body.mass * sideways * (wall - x)
}

impl Measurements {
    /// Whether `tick` deserves a sample. The more balls are running, the fewer samples they get,
    /// since each reads every ball.
    pub(super) fn is_due(&self, tick: u64, running: Option<usize>) -> bool {
        let stride = running.map_or(1, |count| (count as u64 / 10_000).clamp(2, 120));
        self.samples
            .back()
            .is_none_or(|last| tick >= last.tick + stride)
    }

    /// Forgets `tick` and what came after it.
    pub(super) fn forget_from(&mut self, tick: u64) {
        self.samples.retain(|sample| sample.tick < tick);
        self.speeds_counted = 0;
    }

    pub(super) fn take(&mut self, simulation: &Simulation) -> Result<()> {
        let (gravity, world) = (simulation.laws().gravity, simulation.world());
        let mut sample = Sample {
            tick: simulation.tick(),
            ..Sample::default()
        };
        // The histogram is of speeds, so spin has no part in these.
        let (mut energies, mut total) = (Vec::with_capacity(simulation.count()), 0.0);
        simulation.solver().visit(&mut |_, body| {
            let [vx, vy] = body.velocity;
            let kinetic = 0.5 * body.mass * (vx * vx + vy * vy);
            energies.push(kinetic as f32);
            total += kinetic;
            sample.kinetic += kinetic + spin_energy(body);
            sample.potential += potential(body, gravity, world);
            sample.momentum[0] += body.mass * vx;
            sample.momentum[1] += body.mass * vy;
        })?;
        if self.samples.len() == SAMPLES_KEPT {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
        self.count_speeds(&energies, total);
        Ok(())
    }

    fn count_speeds(&mut self, energies: &[f32], total: f64) {
        if total <= 0.0 {
            self.histogram = [0.0; BINS];
            self.speeds_counted = 0;
            return;
        }
        let count = energies.len();
        self.speeds_counted = (self.speeds_counted + count).min(SPEEDS_AVERAGED.max(count));
        let weight = count as f64 / self.speeds_counted as f64;
        self.histogram = self.histogram.map(|density| density * (1.0 - weight));

        let width = HISTOGRAM_END / BINS as f64;
        let mean = total / count as f64;
        for &energy in energies {
            let speed = (f64::from(energy) / mean).sqrt();
            if let Some(density) = self.histogram.get_mut((speed / width) as usize) {
                *density += weight / (count as f64 * width);
            }
        }
    }
}
