//! Tests of the built program, in one binary so that it links once.
