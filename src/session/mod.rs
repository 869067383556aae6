//! The user's commands, applied to a simulation.
