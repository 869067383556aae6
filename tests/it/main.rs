//! Tests of the built program, in one binary so that it links once.

mod classics;
mod commands;
mod input;
mod program;
