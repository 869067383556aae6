//! Checks against arithmetic and theory.
