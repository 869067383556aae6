//! Which solver runs a set of bodies, and whether there is memory for it.

use std::fmt;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::Serialize;

use crate::ball::Body;
use crate::device::Gpu;
use crate::error::InputError;
use crate::scene::Rules;
use crate::solver::classic::ClassicRules;
use crate::solver::classic::ClassicSolver;
use crate::solver::{Laws, Solver};
use crate::system::memory;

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

/// Where the balls are drawn, which decides how many copies of a frame there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawing {
    None,
    Offscreen,
    Window,
}

/// Refuses a count for which the system would kill the process.
pub fn check_memory(count: usize, laws: Laws, backend: &Backend, drawing: Drawing) -> Result<()> {
    let bytes = count as u64 * ball_bytes(laws, backend, drawing);
    memory::check(bytes, format_args!("{count} balls"))
}

/// The most balls that leave the system a fifth of its free memory.
pub fn affordable_balls(laws: Laws, backend: &Backend, drawing: Drawing) -> usize {
    let free = memory::room().map_or(u64::MAX, |room| room.bytes);
    let balls = free / 5 * 4 / ball_bytes(laws, backend, drawing);
    usize::try_from(balls).unwrap_or(usize::MAX)
}

/// Refuses a change of laws that would let the balls rest, if there is no room for their contacts.
pub fn check_new_laws(count: usize, old: Laws, new: Laws, backend: &Backend) -> Result<()> {
    let more = solver_bytes(new, backend).saturating_sub(solver_bytes(old, backend));
    let what = format_args!("the contacts of {count} balls");
    memory::check(count as u64 * more, what)
}

/// Of main memory for each ball, in the solver and in the frames.
fn ball_bytes(laws: Laws, backend: &Backend, drawing: Drawing) -> u64 {
    let frames = match drawing {
        Drawing::None => 0,
        // A frame, its upload, and a software device's copy.
        Drawing::Offscreen => 100,
        // Two more frames, on their way between the threads.
        Drawing::Window => 160,
    };
    solver_bytes(laws, backend) + frames
}

/// Of main memory for each ball. Resting contacts take most of it, but only once a pile has settled,
/// so the figure is for then.
fn solver_bytes(laws: Laws, backend: &Backend) -> u64 {
    let [bouncing, resting] = match backend {
        Backend::Cpu => [160, 600],
        // A software device's memory is the host's.
        Backend::Gpu(gpu) if gpu.caps.software => [240, 480],
        Backend::Gpu(_) => [80, 80],
    };
    if laws.may_rest() { resting } else { bouncing }
}
