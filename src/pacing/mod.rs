//! When to tick and when to draw.
