//! The display's grid of refreshes: its true period and phase.
//!
//! The rate that a system reports is rounded (Windows calls 59.94 Hz 59), and says nothing of the
//! phase. So both are fitted to times that should lie on the grid, by a Kalman filter whose state is
//! the time of the latest refresh and the period. Times that do not fit begin a new grid, as after a
//! change of monitor. Where they never fit, as with variable refresh, the grid is never trusted.
//!
//! Times are in seconds.

/// How far the true period may be from the reported one, as a share of it.
const MOST_MISREPORT: f64 = 0.15;
/// How far the phase and the period of a display's crystal wander in one refresh.
const PHASE_WANDER: f64 = 2e-6;
const PERIOD_WANDER: f64 = 1e-8;
/// After this long with no evidence, the refreshes that went by can no longer be counted.
const LONGEST_GAP: f64 = 3.0;
/// A few times can fit a grid by chance, so its rate is told only once this many have.
const PROOF: u32 = 32;
/// A time this little past a refresh, as a share of the period, is rounding and counts as on it.
pub const ON_TIME: f64 = 1e-5;

/// Where times come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The system said when a frame was shown.
    Shown,
    /// Fifo let the loop go on, which it does soon after a refresh.
    Released,
}

impl Evidence {
    /// The standard deviation of one time.
    fn noise(self) -> f64 {
        match self {
            Self::Shown => 20e-6,
            Self::Released => 700e-6,
        }
    }

    /// The largest rms distance from the grid, in periods. Times at random would have 0.29.
    fn tolerance(self) -> f64 {
        match self {
            Self::Shown => 0.03,
            Self::Released => 0.22,
        }
    }

    /// How many times must fit before the grid is trusted.
    fn enough(self) -> u32 {
        match self {
            Self::Shown => 4,
            Self::Released => 16,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    evidence: Evidence,
    reported_period: f64,
    /// The refresh of the latest evidence.
    latest: f64,
    period: f64,
    /// The variance of `latest`, its covariance with `period`, and the variance of `period`.
    doubt: [f64; 3],
    /// A running mean of the squared distance from the grid, in periods.
    misfit: f64,
    fitted: u32,
}

impl Grid {
    /// Adds a time to `grid`, or replaces the grid if the time does not belong to it.
    pub fn observe(grid: &mut Option<Self>, time: f64, evidence: Evidence, reported_period: f64) {
        let same = grid.filter(|grid| {
            let is_same_rate = (grid.reported_period / reported_period - 1.0).abs() < 1e-3;
            is_same_rate && grid.evidence == evidence && time - grid.latest < LONGEST_GAP
        });
        *grid = same.and_then(|grid| grid.with(time)).or(Some(Self {
            evidence,
            reported_period,
            latest: time,
            period: reported_period,
            doubt: [
                evidence.noise().powi(2),
                0.0,
                (reported_period * MOST_MISREPORT / 3.0).powi(2),
            ],
            misfit: 0.0,
            fitted: 1,
        }));
    }

    fn with(mut self, time: f64) -> Option<Self> {
        let steps = self.steps(self.latest, time);
        let miss = time - (self.latest + steps * self.period);
        // Two times at one refresh are as bad a fit as there can be.
        let distance = if steps < 1.0 { 0.5 } else { miss / self.period };
        self.misfit += (distance * distance - self.misfit) / 8.0;
        if self.misfit > self.evidence.tolerance().powi(2) {
            return None;
        }
        // One wake-up that was very late says nothing of the display.
        if distance.abs() > 0.4 {
            return Some(self);
        }
        let [phase, both, period] = self.doubt;
        let phase = phase + steps * (2.0 * both + steps * period + PHASE_WANDER.powi(2));
        let both = both + steps * period;
        let period = period + steps * PERIOD_WANDER.powi(2);
        let total = phase + self.evidence.noise().powi(2);
        self.latest += steps * self.period + miss * phase / total;
        self.period += miss * both / total;
        let kept = 1.0 - phase / total;
        self.doubt = [phase * kept, both * kept, period - both * both / total];
        self.fitted = self.fitted.saturating_add(1);
        ((self.period / self.reported_period - 1.0).abs() <= MOST_MISREPORT).then_some(self)
    }

    pub fn is_trusted(&self) -> bool {
        self.fitted >= self.evidence.enough()
    }

    pub fn proven_hz(&self) -> Option<f64> {
        (self.fitted >= PROOF).then(|| self.period.recip())
    }

    pub fn period(&self) -> f64 {
        self.period
    }

    /// The whole number of refreshes from one time to another.
    pub fn steps(&self, from: f64, to: f64) -> f64 {
        ((to - from) / self.period).round()
    }

    pub fn nearest(&self, time: f64) -> f64 {
        self.latest + self.steps(self.latest, time) * self.period
    }

    /// The first refresh at or after `time`.
    pub fn after(&self, time: f64) -> f64 {
        self.latest + ((time - self.latest) / self.period - ON_TIME).ceil() * self.period
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    /// The grid after each of the times.
    fn fit(times: impl Iterator<Item = f64>, evidence: Evidence, reported_hz: f64) -> Vec<Grid> {
        let mut grid = None;
        let step = |time| {
            Grid::observe(&mut grid, time, evidence, reported_hz.recip());
            grid.unwrap()
        };
        times.map(step).collect()
    }

    #[test]
    fn late_wake_ups_give_the_true_rate_though_it_is_misreported() {
        for (hz, reported) in [(59.94, 59.0), (75.0, 75.0), (239.76, 239.0)] {
            let mut random = Pcg32::seed_from_u64(1);
            // Every tenth refresh is missed.
            let numbers = (0..1000).filter(|number| number % 10 != 9);
            let times = numbers.map(|n| f64::from(n) / hz + random.random_range(0.0..0.002));
            let grids = fit(times, Evidence::Released, reported);
            assert!(grids[60..].iter().all(Grid::is_trusted), "{hz}");
            // A line through 900 points with 0.58 ms of noise has a slope good to 0.07 µs.
            let period = grids.last().unwrap().period();
            assert!((period - hz.recip()).abs() < 0.5e-6, "{hz}: {period}");
        }
    }

    #[test]
    fn another_monitor_of_the_same_rate_gives_a_new_phase() {
        let times = (0..200).map(|n| f64::from(n) / 60.0 + if n < 100 { 0.0 } else { 0.005 });
        let grids = fit(times, Evidence::Shown, 60.0);
        assert!(grids[99].is_trusted() && !grids[100].is_trusted() && grids[104].is_trusted());
        assert!((grids[104].after(2.0) - 2.005).abs() < 1e-9);
        assert_eq!(grids[104].proven_hz(), None);
        assert!((grids[199].proven_hz().unwrap() - 60.0).abs() < 1e-6);
    }

    #[test]
    fn times_that_no_display_rules_are_not_trusted() {
        for evidence in [Evidence::Shown, Evidence::Released] {
            for interval in [0.001, 0.007, 0.011, 0.025] {
                let times = (0..500).map(|n| f64::from(n) * interval);
                let grids = fit(times, evidence, 60.0);
                assert!(!grids.iter().any(Grid::is_trusted), "{interval}");
            }
        }
    }
}
