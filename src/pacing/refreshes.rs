//! A display's rate, which a browser does not report, from the times of its animation callbacks.
//!
//! A busy page misses refreshes and so can only seem slower than its display. A faster rate is
//! therefore believed at once, and a slower one only from a page that is drawing nothing.

use super::Sample;

/// The intervals in one judgement, of which three quarters must agree.
pub const EVIDENCE: usize = 12;
/// Intervals agree within this share, or within the millisecond that a browser may round to.
const AGREEMENT: f64 = 0.08;
const ROUNDING_MS: f64 = 1.1;
/// Anything slower is a browser holding back a page that is out of sight.
const LONGEST_MS: f64 = 55.0;

#[derive(Default)]
pub struct Refreshes {
    last_ms: Option<f64>,
    intervals_ms: Vec<f64>,
    was_busy: bool,
    hz: Option<f64>,
}

impl Refreshes {
    /// Rounded, as a system reports it.
    pub fn hz(&self) -> Option<f64> {
        self.hz
    }

    /// `is_busy` says whether the page has drawn since the last callback.
    pub fn note(&mut self, time_ms: f64, is_busy: bool) {
        let interval = self.last_ms.replace(time_ms).map(|last| time_ms - last);
        self.intervals_ms.extend(interval);
        self.was_busy |= is_busy;
        if self.intervals_ms.len() < EVIDENCE {
            return;
        }
        let was_busy = std::mem::take(&mut self.was_busy);
        if let Some(found) = steady_hz(std::mem::take(&mut self.intervals_ms)) {
            let change = self.hz.map_or(f64::INFINITY, |hz| found / hz - 1.0);
            if change > AGREEMENT || (change < -AGREEMENT && !was_busy) {
                self.hz = Some(found.round());
            }
        }
    }
}

fn steady_hz(mut intervals_ms: Vec<f64>) -> Option<f64> {
    let median = Sample::new(intervals_ms.clone()).percentile(50);
    intervals_ms.retain(|ms| (ms - median).abs() <= ROUNDING_MS.max(AGREEMENT * median));
    let is_steady = 4 * intervals_ms.len() >= 3 * EVIDENCE && (1.0..LONGEST_MS).contains(&median);
    is_steady.then(|| 1e3 * intervals_ms.len() as f64 / intervals_ms.iter().sum::<f64>())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two judgements' worth of callbacks at `hz`, on a clock of whole milliseconds.
    fn call(refreshes: &mut Refreshes, hz: f64, is_busy: bool) -> Option<f64> {
        let start = refreshes.last_ms.unwrap_or(0.0);
        for count in 1..=2 * EVIDENCE + 1 {
            refreshes.note((start + count as f64 * 1e3 / hz).floor(), is_busy);
        }
        refreshes.hz()
    }

    #[test]
    fn a_rate_is_found_through_a_coarse_clock() {
        for hz in [30.0, 60.0, 90.0, 144.0] {
            let found = call(&mut Refreshes::default(), hz, false).unwrap();
            // A millisecond in twelve refreshes, and the rounding.
            assert!(
                (found - hz).abs() <= hz * hz / 12e3 + 0.5,
                "{found} for {hz}"
            );
        }
    }

    #[test]
    fn only_an_idle_page_shows_a_slower_display() {
        let refreshes = &mut Refreshes::default();
        assert_eq!(call(refreshes, 50.0, true), Some(50.0));
        assert_eq!(call(refreshes, 25.0, true), Some(50.0));
        assert_eq!(call(refreshes, 100.0, true), Some(100.0));
        assert_eq!(call(refreshes, 1.0, false), Some(100.0));
        assert_eq!(call(refreshes, 50.0, false), Some(50.0));
    }
}
