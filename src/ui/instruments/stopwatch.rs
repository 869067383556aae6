//! A stopwatch for the scene's time. It keeps the ticks at which it was pressed, so its reading is a
//! function of the tick, and is right in slow motion and after rewinding.

use crate::session::Status;

#[derive(Default)]
pub struct Stopwatch {
    /// Rising. It starts at the first, stops at the second, and so on.
    presses: Vec<u64>,
    /// The run and the tick that were last on show.
    seen: (u64, u64),
}

impl Stopwatch {
    pub fn follow(&mut self, status: &Status) {
        let (run, tick) = std::mem::replace(&mut self.seen, (status.run, status.tick));
        if run != status.run {
            // One that was running times the new run from its start.
            self.presses = Vec::from_iter(self.is_running(tick).then_some(0));
        }
        // An edit in the past discards the future, and the presses in it.
        let end = (status.timeline.as_ref()).map_or(status.tick, |ticks| *ticks.end());
        self.presses.truncate(self.presses_until(end));
    }

    pub fn is_used(&self) -> bool {
        !self.presses.is_empty()
    }

    pub fn is_running(&self, tick: u64) -> bool {
        self.presses_until(tick) % 2 == 1
    }

    /// In ticks.
    pub fn reading(&self, tick: u64) -> u64 {
        let spans = self.presses[..self.presses_until(tick)].chunks(2);
        spans
            .map(|span| span.get(1).unwrap_or(&tick) - span[0])
            .sum()
    }

    /// Starts or stops it.
    pub fn press(&mut self, tick: u64) {
        self.presses.truncate(self.presses_until(tick));
        self.presses.push(tick);
    }

    /// One that is running goes on from zero.
    pub fn zero(&mut self, tick: u64) {
        self.presses = Vec::from_iter(self.is_running(tick).then_some(tick));
    }

    fn presses_until(&self, tick: u64) -> usize {
        self.presses.partition_point(|&press| press <= tick)
    }
}
