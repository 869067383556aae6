//! Room for a crowd that cannot have its cover.
//!
//! A honeycomb covers 90.7% of the plane, but wastes a strip along each wall, and mixed sizes do not
//! nest. So a small or mixed crowd may not fit the square that its cover calls for: no arrangement
//! of 7 equal discs covers even 67% of one. The least square that holds it is found by bisection.

use super::room::Disc;
use crate::scene::{Growth, Scene, limits};

/// In diameters. The gap keeps neighbours apart once their positions are rounded to `f32`.
const SPACING: f64 = 1.0005;
/// A crowd that needs more than this many times the side lacks something other than room.
const MOST_WIDENING: f64 = 2.0;
/// Of the side that is found, as a fraction.
const PRECISION: f64 = 1e-3;

impl Scene {
    /// The least automatic world in which the balls can be placed, and their discs there.
    pub(super) fn place_in_wider_world(&self) -> Option<([f64; 2], Vec<Disc>)> {
        if self.growth != Growth::Auto {
            return None;
        }
        let mut trial = self.clone();
        let mut place_within = |side| {
            trial.world = [side; 2];
            let discs = trial.place(None).or_else(|_| trial.place(Some(SPACING)));
            discs.ok()
        };
        let mut too_small = self.world[0];
        let mut enough = (MOST_WIDENING * too_small).min(limits::MAX_WORLD);
        place_within(enough)?;
        while enough - too_small > PRECISION * too_small {
            let side = too_small.midpoint(enough);
            match place_within(side) {
                Some(_) => enough = side,
                None => too_small = side,
            }
        }
        // Placing once more spares holding a second set of discs all through the search.
        Some(([enough; 2], place_within(enough)?))
    }
}
