//! The choices that the teaching programs made differently.

use serde::{Deserialize, Serialize};

/// The choices that only classic rules have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ClassicRules {
    pub walls: Walls,
    /// Restitution acts at the floor alone, as in the lab's gravity exercise.
    pub floor_only: bool,
    /// A velocity component below this becomes zero.
    pub stop_speed: f64,
}

/// What classic rules do with a ball that has crossed a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Walls {
    #[default]
    Clamp,
    Mirror,
    Reverse,
    None,
}

impl Walls {
    pub const ALL: [Self; 4] = [Self::Clamp, Self::Mirror, Self::Reverse, Self::None];

    pub fn name(self) -> &'static str {
        match self {
            Self::Clamp => "clamp",
            Self::Mirror => "mirror",
            Self::Reverse => "reverse",
            Self::None => "none",
        }
    }
}
