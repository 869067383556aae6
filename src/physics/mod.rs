//! The CPU solver.
