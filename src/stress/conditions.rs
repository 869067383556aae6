//! What `bench` and `stress` record of how they were run.

use serde::Serialize;

use crate::device::Gpu;
use crate::simulation::Physics;
use crate::system::environment::Environment;

#[derive(Clone, Debug, Serialize)]
pub struct Conditions {
    pub scene: String,
    pub physics: Physics,
    pub threads: usize,
    pub simd: &'static str,
    pub adapter: Option<String>,
    /// Of the picture, in the pixels that were really drawn.
    pub size: Option<[u32; 2]>,
    pub environment: Environment,
}

impl Conditions {
    /// `gpu` is the device that the solver or the drawing used.
    pub fn new(
        scene: &str,
        (physics, threads): (Physics, usize),
        gpu: Option<&Gpu>,
        size: Option<[u32; 2]>,
    ) -> Self {
        Self {
            scene: scene.to_owned(),
            physics,
            threads,
            simd: crate::solver::cpu::simd_name(),
            adapter: gpu.map(Gpu::name),
            size,
            environment: gpu.map_or_else(Environment::here, Gpu::environment),
        }
    }

    /// Names and values, for a report.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let physics = match self.physics {
            Physics::Cpu => format!("CPU; threads: {}; SIMD: {}", self.threads, self.simd),
            Physics::Gpu => "on the adapter".to_owned(),
        };
        let mut facts = vec![("Scene", self.scene.clone()), ("Physics", physics)];
        facts.extend((self.size).map(|[width, height]| ("Picture", format!("{width} × {height}"))));
        facts.extend(self.adapter.clone().map(|name| ("Adapter", name)));
        facts.extend(self.environment.facts());
        facts
    }
}
