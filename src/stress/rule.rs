//! What a count must do to hold. It is fixed before a search, and the same for every count.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::fixture::{Fixtures, Obstacle, Source};
use crate::simulation::Drawing;
use crate::solver::Laws;

/// A paced loop never beats its target, a 60 Hz display may run at 59.94, and a second's count of
/// ticks is out by one.
const PACED_SHARE: f64 = 0.96;
/// A loop that runs flat out needs time to spare, so that the count holds on another run too.
const FLAT_OUT_SHARE: f64 = 1.08;
/// The slowest 1% of frames may take this many frames of the target rate, on average.
const SLOW_FRAMES: f64 = 2.0;

/// A pile's ticks are dearest while the shock of its landing runs up and down through it, which
/// lasts about twice as long as a fall through the whole world.
const FALLS_FOLLOWED: f64 = 3.0;
/// The ticks for which a scene that changes as it runs is followed: five seconds to a minute.
const FOLLOWED: [f64; 2] = [300.0, 3600.0];

/// The loop whose frames are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Loop {
    /// Ticks and frames on their own threads, both paced at the target rate.
    Window,
    /// A tick, publishing and drawing in turn, flat out.
    Offscreen,
    /// Ticks alone, flat out.
    Solver,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub target_fps: f64,
    pub run: Loop,
}

impl Rule {
    /// Frames and ticks a second must both reach this, in every second.
    pub fn pass_fps(self) -> f64 {
        // A whole percentage, so that 108% of 60 is 64.8 and not 64.80000000000001.
        self.target_fps * (100.0 * self.share()).round() / 100.0
    }

    /// The 1% low must reach this.
    pub fn pass_low_fps(self) -> f64 {
        self.target_fps / SLOW_FRAMES
    }

    /// The highest target that a loop with these rates would hold.
    pub fn target_held_by(self, fps: f64, low_1pct_fps: f64) -> f64 {
        (fps / self.share().max(1.0)).min(low_1pct_fps * SLOW_FRAMES)
    }

    pub fn draws(self) -> bool {
        self.run != Loop::Solver
    }

    pub fn drawing(self) -> Drawing {
        match self.run {
            Loop::Window => Drawing::Window,
            Loop::Offscreen => Drawing::Offscreen,
            Loop::Solver => Drawing::None,
        }
    }

    fn share(self) -> f64 {
        match self.run {
            Loop::Window => PACED_SHARE,
            Loop::Offscreen | Loop::Solver => FLAT_OUT_SHARE,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (both, slowest) = match self.draws() {
            true => ("frames and ticks", "frames"),
            false => ("ticks", "ticks"),
        };
        write!(
            f,
            "A count holds if {both} reach {:.1} a second in the scene's hardest second, the \
             slowest 1% of {slowest} reach {:.1}, and the solver gives no warning.",
            self.pass_fps(),
            self.pass_low_fps(),
        )
    }
}

/// How many ticks it takes to see the hardest stretch of a scene.
pub fn ticks_to_follow(world: [f64; 2], laws: Laws, fixtures: &Fixtures) -> u64 {
    let [least, most] = FOLLOWED;
    // Inelastic balls gather into clusters, and an obstacle that moves may squeeze or heat them.
    let moves = fixtures.obstacles.iter().any(Obstacle::moves);
    if !(laws.may_rest() || moves || fixtures.has_flow()) {
        return 0;
    }
    // A fall ends at the first wall that it reaches.
    let [across, down] = [0, 1].map(|axis| (2.0 * world[axis] / laws.gravity[axis].abs()).sqrt());
    let fall = Some(across.min(down)).filter(|_| laws.pull() != 0.0);
    let pouring = |source: &Source| match source.count {
        Some(count) => count as f64 / source.rate,
        None if fixtures.drains.is_empty() => most,
        // The count levels off once the first balls have reached a drain.
        None => least,
    };
    let filling = fixtures.sources.iter().map(pouring).fold(0.0, f64::max);
    (filling + FALLS_FOLLOWED * fall.unwrap_or(0.0)).clamp(least, most) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scene_under_gravity_is_followed_for_three_falls() {
        let follow = |height, gravity, restitution| {
            let laws = Laws {
                gravity: [0.0, gravity],
                restitution,
                damping: 1.0,
                ..Laws::default()
            };
            ticks_to_follow([10.0, height], laws, &Fixtures::default())
        };
        // A fall of 1,250 px at 1/64 px/tick² takes √(2 · 1250 · 64) = 400 ticks.
        assert_eq!(follow(1250.0, 1.0 / 64.0, 0.0), 1200);
        assert_eq!(follow(1250.0, -1.0 / 64.0, 1.0), 1200);
        assert_eq!(follow(1250.0, 1e-12, 0.0), 3600);
        assert_eq!(follow(1250.0, 0.0, 0.5), 300);
        assert_eq!(follow(1250.0, 0.0, 1.0), 0);
    }

    #[test]
    fn a_slanting_fall_ends_at_the_nearer_wall() {
        let laws = Laws {
            gravity: [-1.0 / 64.0, 1.0 / 64.0],
            ..Laws::default()
        };
        let ticks = ticks_to_follow([1250.0, 5000.0], laws, &Fixtures::default());
        assert_eq!(ticks, 1200);
    }

    #[test]
    fn a_scene_with_a_source_is_followed_while_it_fills() {
        let follow = |count| {
            let fixtures = Fixtures {
                sources: vec![Source {
                    count,
                    ..crate::simulation::testing::source(0.5)
                }],
                ..Fixtures::default()
            };
            ticks_to_follow([100.0; 2], Laws::default(), &fixtures)
        };
        assert_eq!([Some(1), Some(400), None].map(follow), [300, 800, 3600]);
    }
}
