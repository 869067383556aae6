//! Running a search without a window, as fast as the machine goes.

use std::time::Duration;

use anyhow::Result;

use super::{Observation, Search, Workload};
use crate::device::{Fault, Gpu};
use crate::render::Offscreen;
use crate::scene::Scene;
use crate::simulation::{Backend, Simulation};

pub struct Headless<'a> {
    pub scene: &'a Scene,
    pub backend: &'a Backend,
    pub gpu: Option<&'a Gpu>,
    pub screen: Option<&'a mut Offscreen>,
    /// The smallest count at which the solver had a warning, and the warning.
    pub warning: Option<(usize, &'static str)>,
}

impl Headless<'_> {
    /// Runs `search` to its end, and shows it to `report` before each step.
    pub fn run(&mut self, search: &mut Search, mut report: impl FnMut(&Search)) -> Result<()> {
        // What cannot run even at a small count is an error, not a limit.
        let few = self.scene.count().min(Search::FIRST_COUNT);
        Simulation::new(self.scene.with_count(few)?, self.backend)?;

        while let Some(balls) = search.wanted() {
            report(search);
            let Err(error) = self.measure(search, balls) else {
                continue;
            };
            match self.gpu.map_or(Ok(()), Gpu::check) {
                Ok(()) => search.refuse(format!("{error:#}")),
                // The device ran out in the middle of a frame, and cannot go on even with less.
                Err(fault @ Fault::OutOfMemory) => search.give_up(fault.to_string()),
                Err(_) => return Err(error),
            }
        }
        Ok(())
    }

    fn measure(&mut self, search: &mut Search, balls: usize) -> Result<()> {
        let simulation = Simulation::new(self.scene.with_count(balls)?, self.backend)?;
        let mut workload = Workload::new(simulation, self.screen.as_deref_mut());
        let (steps_before, mut now) = (search.steps().len(), Duration::ZERO);
        while search.steps().len() == steps_before {
            let costs = workload.run_frame()?;
            now += Duration::from_secs_f64(costs.total_ms() / 1e3);
            search.observe(Observation {
                now,
                balls,
                ticks: workload.simulation.tick(),
                tick_ms: costs.tick_ms,
                publish_ms: costs.publish_ms,
                draw_ms: costs.draw_ms,
            });
        }
        let warning = workload
            .simulation
            .solver()
            .warning()
            .map(|text| (balls, text));
        self.warning = self.warning.into_iter().chain(warning).min();
        Ok(())
    }
}
