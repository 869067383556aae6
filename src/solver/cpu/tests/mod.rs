//! What is particular to the CPU solver. Its physics is checked in `solver::conformance`.

mod crowds;
mod limits;
mod repeatability;
mod search;

use super::CpuSolver;
use crate::solver::conformance::measures::*;
use crate::solver::conformance::setups::*;
