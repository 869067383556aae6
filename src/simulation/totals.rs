//! What all the balls add up to at one moment. The window and `trace --totals` both read it here.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Simulation;
use super::gauges::Gauges;
use super::ledger::Pressure;
use super::sums::Sums;
use crate::ball::{Body, Moving};
use crate::frame::Reading;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub tick: u64,
    pub seconds: f64,
    pub balls: usize,
    /// The balls that drains have taken since tick 0.
    pub drained: u64,
    pub energy: Energy,
    pub momentum: [f64; 2],
    /// The mean kinetic energy of a ball's motion about the centre of mass, which is kT.
    pub temperature: f64,
    /// Since the totals before. `None` if the walls were weighed in no tick since then.
    pub pressure: Option<Pressure>,
    /// `None` if there are no balls.
    pub centre_of_mass: Option<[f64; 2]>,
    /// Of the whole world, obstacles included.
    pub area: f64,
    /// In the order of the scene's gauges.
    pub gauges: Vec<Reading>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Energy {
    pub translation: f64,
    pub spin: f64,
    /// Zero for a ball on the floor, and against the wall towards which gravity leans.
    pub potential: f64,
}

impl Energy {
    pub fn kinetic(self) -> f64 {
        self.translation + self.spin
    }

    pub fn total(self) -> f64 {
        self.kinetic() + self.potential
    }
}

impl Simulation {
    /// The time since tick 0.
    pub fn seconds(&self) -> f64 {
        (self.scene.tick_length.as_nanos() * u128::from(self.tick)) as f64 / 1e9
    }

    /// Of one ball, in this world and under its gravity.
    pub fn energy_of(&self, body: Body) -> Energy {
        let ([sideways, down], [width, floor]) = (self.laws().gravity, self.world());
        let [x, y] = body.position;
        let wall = match sideways > 0.0 {
            true => width - body.radius,
            false => body.radius,
        };
        let moving = Moving::from(body);
        Energy {
            translation: moving.translation(),
            spin: moving.spin_energy(),
            potential: body.mass * (down * (floor - body.radius - y) + sideways * (wall - x)),
        }
    }

    /// Reads every ball, and begins the next span of the pressure. `visitor` sees each ball's
    /// energy on the way.
    pub fn take_totals(&mut self, mut visitor: impl FnMut(Energy)) -> Result<Totals> {
        self.settle()?;
        let (mut sums, mut energy, mut moment) = (Sums::default(), Energy::default(), [0.0; 2]);
        let mut gauges = Gauges::new(&self.scene.gauges);
        self.solver.visit(&mut |_, body| {
            let own = self.energy_of(body);
            energy.translation += own.translation;
            energy.spin += own.spin;
            energy.potential += own.potential;
            moment = [0, 1].map(|axis| moment[axis] + body.mass * body.position[axis]);
            sums.add(body);
            gauges.add(body);
            visitor(own);
        })?;
        Ok(Totals {
            tick: self.tick,
            seconds: self.seconds(),
            balls: sums.count,
            drained: self.ledger.drained,
            energy,
            momentum: sums.momentum,
            temperature: sums.temperature(),
            pressure: self.ledger.take_pressure(),
            centre_of_mass: (sums.count > 0).then(|| moment.map(|part| part / sums.mass)),
            area: self.world().iter().product(),
            gauges: gauges.readings().collect(),
        })
    }
}
