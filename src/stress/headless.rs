//! Running a search without a window, as fast as the machine goes.

use std::time::Duration;

use anyhow::Result;

use super::{Observation, Search, Workload, ticks_to_follow};
use crate::device::{Fault, Gpu};
use crate::render::Offscreen;
use crate::scene::Scene;
use crate::simulation::{Backend, Simulation};

pub struct Headless {
    pub search: Search,
    scene: Scene,
    backend: Backend,
    gpu: Option<Gpu>,
    has_begun: bool,
    /// The trial in hand, and the time that its frames have taken.
    running: Option<(Workload, Duration)>,
}

impl Headless {
    /// `gpu` is the device that the solver or the drawing uses.
    pub fn new(search: Search, scene: Scene, backend: Backend, gpu: Option<Gpu>) -> Self {
        Self {
            search,
            scene,
            backend,
            gpu,
            has_begun: false,
            running: None,
        }
    }

    /// Runs one frame of the wanted count. Returns whether the search has moved on.
    pub fn advance(&mut self, screen: Option<&mut Offscreen>) -> Result<bool> {
        let Some(balls) = self.search.wanted() else {
            return Ok(false);
        };
        if !std::mem::replace(&mut self.has_begun, true) {
            // What cannot run even at a small count is an error, not a limit.
            let few = self.scene.count().min(Search::FIRST_COUNT);
            Simulation::new(self.scene.with_count(few)?, &self.backend)?;
        }
        let error = match self.run_frame(balls, screen) {
            Ok(has_ended) => return Ok(has_ended),
            Err(error) => error,
        };
        match self.gpu.as_ref().map_or(Ok(()), Gpu::check) {
            Ok(()) => self.search.refuse(&format!("{error:#}")),
            // The device ran out in the middle of a frame, and cannot go on even with less.
            Err(fault @ Fault::OutOfMemory) => self.search.give_up(&fault.to_string()),
            Err(_) => return Err(error),
        }
        Ok(true)
    }

    fn run_frame(&mut self, balls: usize, screen: Option<&mut Offscreen>) -> Result<bool> {
        let (mut workload, before) = match self.running.take() {
            Some(running) => running,
            None => {
                let simulation = Simulation::new(self.scene.with_count(balls)?, &self.backend)?;
                (Workload::new(simulation), Duration::ZERO)
            }
        };
        let costs = workload.run_frame(screen)?;
        let now = before + Duration::from_secs_f64(costs.total_ms() / 1e3);
        let simulation = &workload.simulation;
        let fixtures = &simulation.scene().fixtures;
        let has_ended = self.search.observe(Observation {
            now,
            ticks: simulation.tick(),
            ticks_to_follow: ticks_to_follow(simulation.world(), simulation.laws(), fixtures),
            live_balls: fixtures.has_flow().then_some(costs.balls),
            tick_ms: costs.tick_ms,
            publish_ms: costs.publish_ms,
            draw_ms: costs.draw_ms,
            warning: simulation.warning(),
        });
        self.running = (!has_ended).then_some((workload, now));
        Ok(has_ended)
    }
}
