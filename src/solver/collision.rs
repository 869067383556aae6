//! What a solver tells of an impact between the watched ball and another.

use serde::{Deserialize, Serialize};

use crate::ball::Moving;

/// The last such impact of a tick. The motions are those at the moment of contact, so gravity,
/// damping and the tick's other impacts have no part in the difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// The watched ball first.
    pub balls: [Party; 2],
    /// How many impacts with balls the watched one had in the tick.
    pub of: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub id: usize,
    pub before: Moving,
    pub after: Moving,
}

impl Impact {
    /// Makes an impact of `balls` the `last`, if one of them is `watched`.
    pub(super) fn note(last: &mut Option<Self>, mut balls: [Party; 2], watched: usize) {
        if balls[1].id == watched {
            balls.reverse();
        }
        if balls[0].id == watched {
            let of = last.map_or(0, |last| last.of) + 1;
            *last = Some(Self { balls, of });
        }
    }
}
