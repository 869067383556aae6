//! An ideal display: the refresh at which each finished frame appears.

use std::time::Duration;

use super::PresentMode;
use super::grid::ON_TIME;

/// How far into a refresh interval the first frame is finished. Near a half, the same frame times
/// are furthest from a refresh; off it, round frame times never tie with one.
const PHASE: f64 = 0.53;

#[derive(Clone, Debug)]
pub struct Display {
    hz: f64,
    variable: Option<VariableRefresh>,
    in_order: bool,
    /// The time of refresh 0, in seconds, once there has been a frame.
    origin: Option<f64>,
    last: Option<Refresh>,
}

/// A display that refreshes when it is given a frame, but no faster than `high` Hz. Left without
/// one for the period of `low`, it repeats the last.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VariableRefresh {
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refresh {
    pub number: u64,
    pub time: Duration,
}

impl Display {
    pub fn new(hz: f64, variable: Option<VariableRefresh>, present_mode: PresentMode) -> Self {
        Self {
            hz,
            variable,
            in_order: present_mode == PresentMode::Fifo,
            origin: None,
            last: None,
        }
    }

    /// The refresh that shows a frame finished at `now`, unless a later frame gets the same one.
    pub fn present(&mut self, now: Duration) -> Refresh {
        let refresh = match self.variable {
            Some(range) => self.on_demand(range, now),
            None => self.on_grid(now.as_secs_f64()),
        };
        *self.last.insert(refresh)
    }

    fn on_grid(&mut self, now: f64) -> Refresh {
        let origin = *self.origin.get_or_insert(now - PHASE / self.hz);
        let mut number = ((now - origin) * self.hz - ON_TIME).ceil() as u64;
        if let Some(last) = self.last.filter(|_| self.in_order) {
            number = number.max(last.number + 1);
        }
        let time = Duration::from_secs_f64(origin + number as f64 / self.hz);
        Refresh { number, time }
    }

    fn on_demand(&self, range: VariableRefresh, now: Duration) -> Refresh {
        let Some(last) = self.last else {
            return Refresh {
                number: 0,
                time: now,
            };
        };
        if now < last.time && !self.in_order {
            return last;
        }
        let waited = now.saturating_sub(last.time).as_secs_f64();
        let repeats = (waited * range.low - ON_TIME).floor().max(0.0);
        let busy = Duration::from_secs_f64(repeats / range.low + range.high.recip());
        Refresh {
            number: last.number + repeats as u64 + 1,
            time: now.max(last.time + busy),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refreshes(present_mode: PresentMode) -> [u64; 4] {
        let mut display = Display::new(100.0, None, present_mode);
        [0, 1, 2, 50].map(|ms| display.present(Duration::from_millis(ms)).number)
    }

    #[test]
    fn fifo_queues_and_mailbox_replaces() {
        assert_eq!(refreshes(PresentMode::Fifo), [1, 2, 3, 6]);
        assert_eq!(refreshes(PresentMode::Mailbox), [1, 1, 1, 6]);
    }

    #[test]
    fn variable_refresh_follows_the_frames_within_its_range() {
        let range = VariableRefresh {
            low: 50.0,
            high: 100.0,
        };
        let mut display = Display::new(100.0, Some(range), PresentMode::Mailbox);
        let shown = [0, 13, 15, 17, 43, 65].map(|ms| {
            let refresh = display.present(Duration::from_millis(ms));
            [refresh.number, refresh.time.as_millis() as u64]
        });
        // The frame of 65 ms waits for the end of a repeat that began at 63.
        assert_eq!(shown, [[0, 0], [1, 13], [2, 23], [2, 23], [3, 43], [5, 73]]);
    }
}
