//! The busy work that is added to each frame: even, uneven, or with a hitch now and then.

use std::fmt;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

use super::clock::millis;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Work {
    pub least: Duration,
    /// Each frame gets a seeded, uniform share of this on top.
    pub spread: Duration,
    /// Added to the last of every `hitch_every` frames.
    pub hitch: Duration,
    pub hitch_every: u32,
    pub seed: u64,
}

impl Default for Work {
    fn default() -> Self {
        Self::even(Duration::ZERO)
    }
}

impl Work {
    pub const fn even(length: Duration) -> Self {
        Self {
            least: length,
            spread: Duration::ZERO,
            hitch: Duration::ZERO,
            hitch_every: 60,
            seed: 0,
        }
    }

    /// The work of the frame with this number, from 0. The window and the model agree on it.
    pub fn of_frame(&self, number: u64) -> Duration {
        // An odd multiplier keeps the frames of neighbouring seeds apart.
        let seed = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ number;
        let share = Pcg32::seed_from_u64(seed).random();
        let has_hitch = (number + 1).is_multiple_of(self.hitch_every.into());
        self.least + self.spread.mul_f64(share) + self.hitch * u32::from(has_hitch)
    }

    /// Without the hitches.
    pub fn mean(&self) -> Duration {
        self.least + self.spread / 2
    }

    pub fn range_ms(&self) -> [f64; 2] {
        [self.least, self.least + self.spread].map(millis)
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [least, most] = self.range_ms();
        write!(f, "{least}")?;
        if most > least {
            write!(f, " to {most}")?;
        }
        write!(f, " ms of work added to each frame")?;
        if !self.hitch.is_zero() {
            let (hitch, every) = (millis(self.hitch), self.hitch_every);
            write!(f, " and {hitch} ms more to one in {every}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_work_is_uniform_and_follows_its_seed() {
        let frames = |seed| {
            let work = Work {
                spread: Duration::from_millis(16),
                seed,
                ..Work::even(Duration::from_millis(4))
            };
            Vec::from_iter((0..4000).map(|number| millis(work.of_frame(number))))
        };
        let all = frames(1);
        assert!(all.iter().all(|ms| (4.0..=20.0).contains(ms)));
        // A quarter of 4,000 is 1,000, give or take 27.
        let short = all.iter().filter(|&&ms| ms < 8.0).count();
        assert!((900..1100).contains(&short), "{short}");
        assert!(all == frames(1) && all[..10] != frames(2)[..10]);
    }

    #[test]
    fn a_hitch_comes_on_top_of_every_nth_frame() {
        let work = Work {
            hitch: Duration::from_millis(50),
            hitch_every: 3,
            ..Work::even(Duration::from_millis(1))
        };
        let lengths = [0, 1, 2, 3, 4, 5].map(|number| millis(work.of_frame(number)));
        assert_eq!(lengths, [1.0, 1.0, 51.0, 1.0, 1.0, 51.0]);
    }
}
