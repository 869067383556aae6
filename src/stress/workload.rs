//! The timed work of a frame without a window: a tick, writing the frame, and drawing it.
//!
//! `bench` and `stress` both run this, which is why their figures agree.

use anyhow::Result;
use serde::Serialize;

use crate::frame::Frame;
use crate::pacing::clock;
use crate::render::{Offscreen, Shot};
use crate::simulation::Simulation;

/// Milliseconds, each until the device has finished. Without drawing, only the tick has a cost.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Costs {
    pub tick_ms: f64,
    pub publish_ms: f64,
    pub draw_ms: f64,
    /// How many there were after the tick.
    #[serde(skip)]
    pub balls: usize,
}

impl Costs {
    pub fn total_ms(self) -> f64 {
        self.tick_ms + self.publish_ms + self.draw_ms
    }
}

pub struct Workload {
    pub simulation: Simulation,
    frame: Frame,
}

impl Workload {
    pub fn new(simulation: Simulation) -> Self {
        Self {
            simulation,
            frame: Frame::default(),
        }
    }

    pub fn run_frame(&mut self, screen: Option<&mut Offscreen>) -> Result<Costs> {
        let (simulation, frame) = (&mut self.simulation, &mut self.frame);
        let mut costs = Costs {
            tick_ms: time(|| simulation.step().and_then(|()| simulation.finish()))?,
            balls: simulation.count(),
            ..Costs::default()
        };
        if let Some(screen) = screen {
            costs.publish_ms =
                time(|| simulation.publish(frame).and_then(|()| simulation.finish()))?;
            costs.draw_ms = time(|| screen.draw(frame, &Shot::default()))?;
        }
        Ok(costs)
    }
}

fn time(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = clock::now();
    work()?;
    Ok(clock::millis(clock::now() - start))
}
