//! The laws of motion.

/// The constants that may change while a scene runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Laws {
    /// px/tick², downward.
    pub gravity: f64,
    /// 0 to 1, between balls and at walls.
    pub restitution: f64,
    /// Velocity factor per tick, 0 to 1.
    pub damping: f64,
}

impl Default for Laws {
    fn default() -> Self {
        Self {
            gravity: 0.0,
            restitution: 1.0,
            damping: 1.0,
        }
    }
}
