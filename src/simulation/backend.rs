//! Which solver runs a set of bodies.

use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::ball::Body;
use crate::device::Gpu;
use crate::error::InputError;
use crate::fixture::Fixtures;
use crate::scene::Rules;
use crate::solver::classic::ClassicRules;
use crate::solver::classic::ClassicSolver;
use crate::solver::{Laws, Solver};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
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
#[derive(Clone, Serialize, Deserialize)]
pub enum Backend {
    Cpu,
    #[serde(skip)]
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
    pub fixtures: Arc<Fixtures>,
}

impl Recipe {
    /// A solver for a scene that is `age` ticks old.
    pub fn solver(
        &self,
        bodies: impl ExactSizeIterator<Item = Body>,
        age: u64,
    ) -> Result<Box<dyn Solver>> {
        self.rules.check_count(bodies.len())?;
        self.check_rules(self.laws)?;
        let mut solver = self.bare_solver(bodies)?;
        solver.furnish(&self.fixtures, age)?;
        Ok(solver)
    }

    /// Refuses the fixtures and the `laws` that its rules do not have, by their keys in a scene file.
    pub fn check_rules(&self, laws: Laws) -> Result<(), InputError> {
        let features = [
            (!self.fixtures.obstacles.is_empty(), "`obstacle`"),
            (!self.fixtures.sources.is_empty(), "`source`"),
            (!self.fixtures.drains.is_empty(), "`drain`"),
            (laws.friction != 0.0, "`friction`"),
            (laws.rolling != 0.0, "`rolling`"),
            (laws.gravity[0] != 0.0, "sideways `gravity`"),
        ];
        let used = Vec::from_iter(features.iter().filter(|it| it.0).map(|it| it.1));
        match self.rules == Rules::Classic && !used.is_empty() {
            true => Err(not_classic(&used.join(" and no "))),
            false => Ok(()),
        }
    }

    fn bare_solver(&self, bodies: impl ExactSizeIterator<Item = Body>) -> Result<Box<dyn Solver>> {
        let (world, laws) = (self.world, self.laws);
        Ok(match (self.rules, &self.backend) {
            (Rules::Classic, Backend::Cpu) => {
                let bodies = Vec::from_iter(bodies.map(|body| Body { angle: 0.0, ..body }));
                if bodies.iter().any(|body| body.spin != 0.0) {
                    return Err(not_classic("`spin`").into());
                }
                Box::new(ClassicSolver::new(bodies, world, laws, self.classic))
            }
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

fn not_classic(feature: &str) -> InputError {
    InputError::new(format!(
        "classic rules have no {feature}. Use physical rules"
    ))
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
