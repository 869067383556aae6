//! A display's rate, which a browser does not report, from the times of its animation callbacks.
//!
//! Those times lie on the display's grid, so each interval is a whole number of refreshes. A busy
//! page misses some, and can only seem slower than its display. A faster rate is therefore believed
//! at once, and a slower one only from a page that is drawing nothing.

/// The intervals in one judgement, and how many of them may be off the grid.
const EVIDENCE: usize = 12;
const MOST_STRAYS: usize = 2;
/// How far from the grid a time may be: a browser may round it to a millisecond.
const SLACK_MS: f64 = 1.5;
/// Periods in milliseconds. No display has a shorter one, and a longer one is a
/// browser holding back a page that is out of sight.
const PERIODS_MS: std::ops::Range<f64> = 1.9..55.0;
/// A period is inferred without being seen only if it is this long.
const LEAST_UNSEEN_MS: f64 = 10.0;
/// Rates that differ by less than this share are the same display's.
const AGREEMENT: f64 = 0.08;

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
        if let Some(found) = grid_hz(std::mem::take(&mut self.intervals_ms)) {
            let change = self.hz.map_or(f64::INFINITY, |hz| found / hz - 1.0);
            if change > AGREEMENT || (change < -AGREEMENT && !was_busy) {
                self.hz = Some(found.round());
            }
        }
    }
}

/// Of the coarsest grid that the intervals fit.
fn grid_hz(mut intervals_ms: Vec<f64>) -> Option<f64> {
    intervals_ms.sort_by(f64::total_cmp);
    let short = intervals_ms[MOST_STRAYS];
    let periods = [
        Some(short),
        Some(short / 2.0).filter(|&ms| ms >= LEAST_UNSEEN_MS),
    ];
    periods.into_iter().flatten().find_map(|period| {
        let counted = intervals_ms.iter().map(|&ms| (ms, (ms / period).round()));
        let fits =
            Vec::from_iter(counted.filter(|(ms, count)| (ms - count * period).abs() <= SLACK_MS));
        let (ms, count) = fits
            .iter()
            .fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        (fits.len() + MOST_STRAYS >= EVIDENCE && PERIODS_MS.contains(&period))
            .then(|| 1e3 * count / ms)
    })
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
    fn a_page_that_misses_refreshes_still_shows_the_rate() {
        for steps in [[1, 2, 2, 1], [2, 3, 2, 3], [1, 1, 1, 7]] {
            let (mut refreshes, mut count) = (Refreshes::default(), 0);
            for step in steps.into_iter().cycle().take(EVIDENCE + 1) {
                count += step;
                refreshes.note(f64::from(count) * 1e3 / 60.0, true);
            }
            assert_eq!(refreshes.hz(), Some(60.0), "{steps:?}");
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
