//! Which solver runs a set of bodies, and whether there is memory for it.

use std::fmt;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Serialize;

use crate::ball::Body;
use crate::device::Gpu;
use crate::error::InputError;
use crate::scene::{ClassicRules, Rules};
use crate::solver::classic::ClassicSolver;
use crate::solver::{Laws, Solver};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Physics {
    #[default]
    Cpu,
    Gpu,
}

impl Physics {
    pub fn backend(self, gpu: Option<&Gpu>) -> Result<Backend> {
        Ok(match self {
            Self::Cpu => Backend::Cpu,
            Self::Gpu => Backend::Gpu(gpu.context("there is no GPU to run physics on")?.clone()),
        })
    }
}

impl fmt::Display for Physics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Cpu => "cpu",
            Self::Gpu => "gpu",
        })
    }
}

/// A choice of [`Physics`], with the device that it needs.
#[derive(Clone)]
pub enum Backend {
    Cpu,
    Gpu(Gpu),
}

/// All that makes a solver, but for the bodies.
#[derive(Clone)]
pub struct Recipe {
    pub backend: Backend,
    pub rules: Rules,
    pub classic: ClassicRules,
    pub world: [f64; 2],
    pub laws: Laws,
}

impl Recipe {
    pub fn solver(&self, bodies: impl ExactSizeIterator<Item = Body>) -> Result<Box<dyn Solver>> {
        self.rules.check_count(bodies.len())?;
        let (world, laws) = (self.world, self.laws);
        Ok(match (self.rules, &self.backend) {
            (Rules::Classic, Backend::Cpu) => Box::new(ClassicSolver::new(
                bodies.collect(),
                world,
                laws,
                self.classic,
            )),
            (Rules::Classic, Backend::Gpu(_)) => Err(InputError::new(
                "classic rules take the pairs one after another in double precision, so they run \
                 only on the CPU. Use CPU physics",
            ))?,
            (Rules::Physical, Backend::Cpu) => {
                let bodies = bodies.map(|body| inside(body, world));
                Box::new(crate::solver::cpu::CpuSolver::new(bodies, world, laws))
            }
            (Rules::Physical, Backend::Gpu(gpu)) => {
                let bodies = bodies.map(|body| inside(body, world));
                Box::new(crate::solver::gpu::GpuSolver::new(
                    gpu, bodies, world, laws,
                )?)
            }
        })
    }
}

/// Moves a body that crosses a wall back to it. One that a solver left there, to within the
/// rounding of an `f32`, stays, so that a saved scene opens just as it was.
pub fn inside(mut body: Body, world: [f64; 2]) -> Body {
    for (x, length) in body.position.iter_mut().zip(world) {
        let within = x.min(length - body.radius).max(body.radius);
        if (within - *x).abs() > length * f64::from(f32::EPSILON) {
            *x = within;
        }
    }
    body
}

/// Bytes that the process can still take, within any container's limit; `u64::MAX` if unknown.
pub fn available_memory() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else {
        return u64::MAX;
    };
    system.refresh_memory();
    let container = system.cgroup_limits();
    // The page cache counts against a container, but gives way; resident memory does not.
    let allowed = container.map_or(u64::MAX, |c| c.total_memory.saturating_sub(c.rss));
    system.available_memory().min(allowed)
}

/// Refuses a count for which the system would kill the process.
pub fn check_memory(count: usize, backend: &Backend) -> Result<()> {
    /// Below this, asking the system costs more than the balls do.
    const WORTH_ASKING: usize = 1_000_000;
    if count <= WORTH_ASKING {
        return Ok(());
    }
    let bytes_a_ball = match backend {
        Backend::Cpu => 160,
        // A software device's memory is the host's.
        Backend::Gpu(gpu) if gpu.caps.software => 240,
        Backend::Gpu(_) => 80,
    };
    let [needed, free] = [count as u64 * bytes_a_ball, available_memory()].map(|b| b as f64 / 1e9);
    ensure!(
        needed <= free,
        "{count} balls need about {needed:.1} GB of memory, and {free:.1} GB is free"
    );
    Ok(())
}
