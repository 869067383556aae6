//! The GPU solver.
