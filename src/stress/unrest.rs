//! What the costs of the trials say of the machine: how much the count matters, and how unsteady it was.

use super::limit::Fit;
use super::rule::Rule;
use super::trial::Step;

/// The slope of the cost is fitted to the trials within this factor of the limit,
const SLOPE_REACH: f64 = 8.0;
/// and the machine's speed is read from those whose count gives a cost within this.
const SPEED_REACH: f64 = 2.0;
/// The slope divides errors, so one that is lost in noise must not come near zero.
const SLOPES: [f64; 2] = [0.05, 2.0];
/// A machine that scatters from second to second also wanders from minute to minute, which no
/// number of trials in one search averages away. So a range takes in this much of the scatter,
const OF_SCATTER: f64 = 0.55;
/// and this much of the drift that the search saw.
const OF_DRIFT: f64 = 0.65;
/// The usual speed is a median, whose standard error is 1.25 σ / √n. This is 1.645 of those, for 90%.
const OF_MEDIAN: f64 = 2.06;
/// Even a quiet machine differs by about this share in speed between two runs.
const LEAST_SPEED_ERROR: f64 = 0.01;

/// Changes of speed are logarithms of a ratio.
#[derive(Clone, Debug)]
pub struct Unrest {
    /// See [`cost_slope`].
    pub slope: f64,
    /// The standard deviation of the speed from one trial to the next.
    scatter: f64,
    /// Between the fastest and the slowest third of the trials, taken in order.
    drift: f64,
    /// For each trial near the limit, the part of its cost that its count does not explain.
    slowness: Vec<Option<f64>>,
}

impl Unrest {
    /// From the trials near `count`.
    pub fn of(steps: &[Step], rule: Rule, count: f64) -> Self {
        let mut unrest = Self {
            slope: 1.0,
            scatter: 0.0,
            drift: 0.0,
            slowness: vec![None; steps.len()],
        };
        // A limit that the solver's warnings set does not depend on the machine's speed.
        if most_failures(steps, |step| step.warning.is_some()) {
            return unrest;
        }
        // Nor does a window's on its drawing, if the frames keep up and only the ticks fall behind.
        let is_of_ticks = most_failures(steps, |step| {
            step.ticks_per_s < rule.pass_fps() && rule.pass_fps() <= step.fps
        });
        let point = |step: &Step| match is_of_ticks {
            true => [step.balls as f64, step.simulating_ms()],
            false => [step.balls as f64, step.cost_ms(rule.run)],
        };
        let costs = Vec::from_iter(steps.iter().map(point));
        unrest.slope = cost_slope(&costs, count);
        let reach = SPEED_REACH
            .powf(unrest.slope.min(1.0).recip())
            .min(SLOPE_REACH);
        let slowness = Vec::from_iter(costs.iter().map(|&point| {
            let [x, y] = logarithms_near(point, count, reach)?;
            Some(y - unrest.slope * x)
        }));
        let known = Vec::from_iter(slowness.iter().flatten().copied());
        let Some(scatter) = scatter(&known) else {
            return unrest;
        };
        let thirds = known.chunks(known.len().div_ceil(3));
        let means = thirds.map(|third| third.iter().sum::<f64>() / third.len() as f64);
        Self {
            scatter,
            drift: means.clone().fold(f64::MIN, f64::max) - means.fold(f64::MAX, f64::min),
            slowness,
            ..unrest
        }
    }

    /// The limit at the speed that was usual in `steps[from..]`, which are those it was made from.
    ///
    /// A trial on a machine 10% slower than usual is as hard as one of 10% more cost, so its verdict
    /// is moved to the count that has that cost. Otherwise a drift would blur the limit.
    pub fn fit(&self, steps: &[Step], from: usize) -> Fit {
        let mut known = Vec::from_iter(self.slowness[from..].iter().flatten().copied());
        known.sort_unstable_by(f64::total_cmp);
        let usual = known.get(known.len() / 2);
        let verdict = |(step, slowness): (&Step, &Option<f64>)| {
            let change = slowness.zip(usual).map_or(0.0, |(own, usual)| own - usual);
            ((step.balls as f64).ln() + self.of_limit(change), step.held)
        };
        let trials = steps.iter().zip(&self.slowness).skip(from);
        Fit::of(&Vec::from_iter(trials.map(verdict)))
    }

    /// How far the limit moves from one trial to the next, as a logarithm.
    pub fn scatter_of_limit(&self) -> f64 {
        self.of_limit(self.scatter)
    }

    /// How far another search might put the limit, however many trials each made.
    pub fn margin(&self) -> f64 {
        let trials = self.slowness.iter().flatten().count().max(1) as f64;
        let of_scatter = OF_SCATTER.hypot(OF_MEDIAN / trials.sqrt());
        let wander = (of_scatter * self.scatter).hypot(OF_DRIFT * self.drift);
        self.of_limit(wander.max(LEAST_SPEED_ERROR))
    }

    /// Whether more trials would add nothing to the least margin.
    pub fn is_quiet(&self) -> bool {
        self.margin() <= self.of_limit(LEAST_SPEED_ERROR)
    }

    /// A change of speed moves the limit the further, the less the cost depends on the count.
    fn of_limit(&self, change_of_speed: f64) -> f64 {
        change_of_speed / self.slope
    }
}

fn most_failures(steps: &[Step], are: impl Fn(&Step) -> bool) -> bool {
    let failures = || steps.iter().filter(|step| !step.held);
    2 * failures().filter(|step| are(step)).count() > failures().count()
}

/// The logarithms of a count and its cost, if it is within a factor of `reach` of `count`.
fn logarithms_near([balls, ms]: [f64; 2], count: f64, reach: f64) -> Option<[f64; 2]> {
    let is_near = balls > 0.0 && ms > 0.0 && (count / reach..=count * reach).contains(&balls);
    is_near.then(|| [balls.ln(), ms.ln()])
}

/// The standard deviation of the noise in a series, if it has five values. It is taken from the
/// median difference between neighbours, which neither a trend nor one stall touches.
pub fn scatter(series: &[f64]) -> Option<f64> {
    /// The median of |x − y| for two independent standard normal values: 0.6745 √2.
    const MEDIAN_JUMP: f64 = 0.954;
    let mut jumps = Vec::from_iter(series.array_windows().map(|[a, b]| (a - b).abs()));
    jumps.sort_unstable_by(f64::total_cmp);
    (series.len() >= 5).then(|| jumps[jumps.len() / 2] / MEDIAN_JUMP)
}

/// The percent by which the cost grows for 1% more balls near `count`: the least-squares slope
/// through points of count and cost, in logarithms. It is 1 where the points cannot tell.
pub fn cost_slope(costs: &[[f64; 2]], count: f64) -> f64 {
    let near = |&point: &[f64; 2]| logarithms_near(point, count, SLOPE_REACH);
    let points = Vec::from_iter(costs.iter().filter_map(near));
    let mean_x = points.iter().map(|[x, _]| x).sum::<f64>() / points.len() as f64;
    let spread: f64 = points.iter().map(|[x, _]| (x - mean_x).powi(2)).sum();
    let rise: f64 = points.iter().map(|[x, y]| (x - mean_x) * y).sum();
    // Two counts, one twice the other, have a spread of 0.24.
    match spread > 0.2 {
        true => (rise / spread).clamp(SLOPES[0], SLOPES[1]),
        false => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_stall_is_not_scatter() {
        assert_eq!(scatter(&[1.0, 1.0, 9.0, 1.0, 1.0, 1.0]), Some(0.0));
        assert_eq!(scatter(&[0.0, 0.954, 0.0, 0.954, 0.0]), Some(1.0));
        assert_eq!(scatter(&[0.0, 1.0]), None);
    }

    #[test]
    fn the_slope_is_the_power_of_the_count_that_the_cost_follows() {
        let costs = [[1.0, 7.0], [400.0, 20.0], [900.0, 30.0], [1600.0, 40.0]];
        assert!((cost_slope(&costs, 1000.0) - 0.5).abs() < 1e-12);
        assert_eq!(cost_slope(&costs[..2], 1000.0), 1.0);
        assert_eq!(cost_slope(&[], 1000.0), 1.0);
    }
}
