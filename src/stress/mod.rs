//! Finds the most balls that hold a rate.
