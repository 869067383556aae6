//! What is particular to the GPU solver, on whichever adapter there is. Its physics is checked in
//! `solver::conformance`.

mod control;
mod landing;
mod limits;
mod shaders;
mod shared;
mod stages;
mod twins;

use super::GpuSolver;
use crate::ball::Body;
use crate::device;
use crate::scene::Scene;
use crate::solver::conformance::measures::*;
use crate::solver::conformance::setups::{Run, Setup, ball, laws, standard, written};
use crate::solver::{Laws, Solver};

fn try_solver(bodies: &[Body], world: [f64; 2], laws: Laws) -> anyhow::Result<GpuSolver> {
    Setup::new(bodies.iter().copied(), world).on_gpu(laws)
}

fn solver(bodies: &[Body], world: [f64; 2], laws: Laws) -> GpuSolver {
    try_solver(bodies, world, laws).unwrap()
}

fn start(scene: &Scene) -> GpuSolver {
    Setup::of(scene).on_gpu(scene.laws).unwrap()
}
