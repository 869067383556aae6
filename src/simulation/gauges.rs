//! Counting the balls in the gauges, and taking their temperature.

use anyhow::Result;

use super::Simulation;
use super::sums::Sums;
use crate::ball::Body;
use crate::fixture::Gauge;
use crate::frame::{Dial, Reading};
use crate::units::{Quantity, System, Units};

/// The sums of each gauge, over the balls added so far.
pub struct Gauges<'a>(Vec<(&'a Gauge, Sums)>);

impl<'a> Gauges<'a> {
    pub fn new(gauges: &'a [Gauge]) -> Self {
        Self(gauges.iter().map(|it| (it, Sums::default())).collect())
    }

    /// A gauge has its left and top edges and not the others, so two that abut share no ball.
    pub fn add(&mut self, body: Body) {
        let [x, y] = body.position;
        for (gauge, sums) in &mut self.0 {
            let [left, top, right, bottom] = gauge.rect;
            if (left..right).contains(&x) && (top..bottom).contains(&y) {
                sums.add(body);
            }
        }
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        self.0.iter().map(|(_, sums)| Reading {
            count: sums.count,
            temperature: sums.temperature(),
        })
    }
}

impl Simulation {
    /// In the scene's order. It reads no ball if there are no gauges.
    pub fn read_gauges(&self) -> Result<Vec<Reading>> {
        let mut gauges = Gauges::new(&self.scene.gauges);
        if !self.scene.gauges.is_empty() {
            self.solver.visit(&mut |_, body| gauges.add(body))?;
        }
        Ok(gauges.readings().collect())
    }

    /// Writes a frame's gauges, reusing their memory.
    pub fn publish_gauges(&self, readings: &[Reading], system: System, dials: &mut Vec<Dial>) {
        let units = Units {
            system,
            pixels_per_metre: self.scene.pixels_per_metre,
            ticks_per_s: self.scene.tick_length.as_secs_f64().recip(),
        };
        dials.resize_with(readings.len(), Dial::default);
        for ((dial, gauge), reading) in dials.iter_mut().zip(&self.scene.gauges).zip(readings) {
            dial.name.clone_from(&gauge.name);
            (dial.rect, dial.count) = (gauge.rect, reading.count);
            dial.heat = reading.temperature * units.factor(Quantity::Energy);
            dial.unit = units.symbol(Quantity::Energy);
        }
    }
}
