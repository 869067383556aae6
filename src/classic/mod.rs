//! The rules of the Java teaching programs, in f64.
