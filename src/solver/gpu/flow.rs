//! Balls that come and go, with no wait for the device.
//!
//! The device marks a ball vacant when it is drained or refused, and its sorts gather such balls at
//! the end of the list. The host hears of it `LAG` ticks later, and only then shortens the list.

use anyhow::Result;
use bytemuck::bytes_of;

use super::GpuSolver;
use super::shared::{Ball, Edit, Params, length};
use crate::solver::Offer;

#[derive(Clone, Default)]
pub struct Flow {
    /// For the coming tick.
    pub offers: Vec<Offer>,
    /// The radius and the mass of each slot's latest ball, for taking it out of the census.
    pub sizes: Vec<[f32; 2]>,
}

impl Flow {
    pub fn note(&mut self, ball: &Ball) {
        if self.sizes.len() <= ball.id() {
            self.sizes.resize(ball.id() + 1, [0.0; 2]);
        }
        self.sizes[ball.id()] = [ball.radius, ball.mass];
    }
}

impl GpuSolver {
    /// One bit for each slot, those of the coming offers included, in whole words.
    pub(super) fn reserve_vacated(&mut self) -> Result<u64> {
        let offered = self.flow.offers.iter().map(|offer| offer.slot + 1);
        self.slots = offered.fold(self.slots, usize::max);
        let bytes = 4 * (self.slots as u64 / 32 + 1);
        self.dispatcher.get_mut().reserve("vacated", bytes)?;
        Ok(bytes)
    }

    /// Ends a tick: forgets the balls that are known to have left, and appends the offers. `grid`
    /// is what the last step ran with, whose sort the offers are tested against.
    pub(super) fn turn_over(&mut self, grid: Params) -> Result<()> {
        let (departures, offers) = (
            self.feedback.take_departures(),
            std::mem::take(&mut self.flow.offers),
        );
        if departures.is_empty() && offers.is_empty() {
            return Ok(());
        }
        let balls: Vec<_> = (offers.iter())
            .map(|offer| Ball::new(offer.slot, offer.body))
            .collect();
        let setting = self.setting.changed(|setting| {
            for [radius, mass] in departures.iter().map(|&slot| self.flow.sizes[slot]) {
                setting.census.remove(radius, mass);
            }
            for ball in &balls {
                setting.census.add(ball.radius, ball.mass);
            }
            setting.spins |= offers.iter().any(|offer| offer.body.is_turned());
        })?;
        let count = setting.census.count();
        self.adopt(setting)?;
        if offers.is_empty() {
            return Ok(());
        }
        let first = count - offers.len();
        let bodies: Vec<_> = offers.iter().map(|offer| offer.body).collect();
        self.upload(first, &balls, &bodies)?;
        let speeds = balls.iter().map(|ball| length(ball.velocity));
        self.feedback.throw(speeds.fold(0.0, f32::max));
        self.load_poses(0, 1, 1.0)?;
        let edit = Edit {
            id: first as u32,
            // Nearly every ball is within the margin of where it was sorted, bounces and all.
            reach: 2.0 * grid.margin,
            ..Edit::default()
        };
        let dispatcher = self.dispatcher.get_mut();
        dispatcher.set_params(Params {
            count: count as u32,
            dt: 0.0,
            ..grid
        })?;
        dispatcher.write("edit", 0, bytes_of(&edit))?;
        dispatcher.run("admit", offers.len() as u32)
    }
}
