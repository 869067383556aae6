//! An ideal display: the refresh at which each finished frame appears.

use std::time::Duration;

use super::PresentMode;

/// How far into a refresh interval the first frame is finished. Near a half, the same frame times
/// are furthest from a refresh; off it, round frame times never tie with one.
const PHASE: f64 = 0.53;

pub struct Display {
    hz: f64,
    in_order: bool,
    /// The time of refresh 0, in seconds, once there has been a frame.
    origin: Option<f64>,
    last: Option<Refresh>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refresh {
    pub number: u64,
    pub time: Duration,
}

impl Display {
    pub fn new(hz: f64, present_mode: PresentMode) -> Self {
        Self {
            hz,
            in_order: present_mode == PresentMode::Fifo,
            origin: None,
            last: None,
        }
    }

    /// When a frame finished at `now` is taken. Under Fifo one frame may wait for its refresh, so
    /// the next is held up until then.
    pub fn takes_at(&self, now: Duration) -> Duration {
        let waiting = self.last.filter(|_| self.in_order);
        waiting.map_or(now, |refresh| refresh.time.max(now))
    }

    /// The refresh that shows a frame finished at `now`, unless a later frame gets the same one.
    pub fn present(&mut self, now: Duration) -> Refresh {
        let now = now.as_secs_f64();
        let origin = *self.origin.get_or_insert(now - PHASE / self.hz);
        let mut number = ((now - origin) * self.hz).ceil() as u64;
        if let Some(last) = self.last.filter(|_| self.in_order) {
            number = number.max(last.number + 1);
        }
        let time = Duration::from_secs_f64(origin + number as f64 / self.hz);
        *self.last.insert(Refresh { number, time })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refreshes(present_mode: PresentMode) -> [u64; 4] {
        let mut display = Display::new(100.0, present_mode);
        [0, 1, 2, 50].map(|ms| display.present(Duration::from_millis(ms)).number)
    }

    #[test]
    fn fifo_queues_and_mailbox_replaces() {
        assert_eq!(refreshes(PresentMode::Fifo), [1, 2, 3, 6]);
        assert_eq!(refreshes(PresentMode::Mailbox), [1, 1, 1, 6]);
    }
}
