//! The real clock and a virtual one.
//!
//! A time is a `Duration` since its clock began. The schedulers are only ever told times, so they
//! run unchanged on either.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

pub use crate::system::host::{cpu_time, now};

/// Keeps the thread busy until `time`.
pub fn spin_until(time: Duration) {
    while now() < time {
        std::hint::spin_loop();
    }
}

pub fn millis(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// One thread's time in the model.
pub struct VirtualClock {
    now: Duration,
    timer: Option<Duration>,
    jitter: Duration,
    random: Pcg32,
}

impl VirtualClock {
    /// Each sleep ends at a multiple of `timer`, and each wake-up is late by a seeded, uniform share
    /// of `jitter`.
    pub fn new(timer: Option<Duration>, jitter: Duration, seed: u64) -> Self {
        Self {
            now: Duration::ZERO,
            timer,
            jitter,
            random: Pcg32::seed_from_u64(seed),
        }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn sleep_until(&mut self, time: Duration) {
        if time > self.now {
            let step = self.timer.map_or(1, |timer| timer.as_nanos().max(1));
            self.wait_until(Duration::from_nanos_u128(
                time.as_nanos().next_multiple_of(step),
            ));
        }
    }

    /// Blocks until something happens at `time`, which needs no timer.
    pub fn wait_until(&mut self, time: Duration) {
        if time > self.now {
            self.now = time + self.jitter.mul_f64(self.random.random());
        }
    }

    pub fn spin_until(&mut self, time: Duration) {
        self.now = self.now.max(time);
    }
}
