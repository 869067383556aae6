//! Estimating the limit: the count that holds in half of its trials.
//!
//! This is the Bayesian fit of a psychometric function, as in the QUEST staircase. With x the
//! logarithm of a count, a trial holds with probability F((limit − x) / scatter), where F is the
//! distribution function of Student's t with two degrees of freedom. Its heavy tails let one freak
//! trial count for little. The posterior is summed on a grid, under priors that are flat in the
//! limit and in the logarithm of the scatter.
//!
//! Verdicts place the limit, and not costs, because a paced loop shows the same rate at every count
//! that holds, and a stutter or a warning has no cost to fit a curve to. The costs serve to take the
//! machine's changes of speed out of the counts first: see `unrest`.

/// The scatters that are weighed start from 0.3%, each this many times the last.
const LEAST_SCATTER: f64 = 0.003;
const SCATTER_STEP: f64 = 1.7;
const SCATTERS: usize = 12;
/// The chance that a stall fails a trial, however small its count.
const STALL_CHANCE: f64 = 0.02;
/// The grid has this many cells between two neighbouring counts, so it is fine where trials are dense.
const CELLS: usize = 4;
/// How far the grid reaches past the counts tried: half their span, within these bounds.
const REACH: [f64; 2] = [0.05, 1.5];

/// All in natural logarithms of a count.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    pub median: f64,
    pub quartiles: [f64; 2],
    /// The central 90% of the posterior.
    credible: [f64; 2],
    /// How far the limit moves from one trial to the next.
    pub scatter: f64,
}

impl Fit {
    /// From the logarithm of each trial's count, and whether it held. There must be one.
    pub fn of(verdicts: &[(f64, bool)]) -> Self {
        let cells = grid(verdicts.iter().map(|&(x, _)| x).collect());
        let scatters: [f64; SCATTERS] =
            std::array::from_fn(|index| LEAST_SCATTER * SCATTER_STEP.powi(index as i32));

        let mut log_scatter_sum = 0.0;
        let masses = Vec::from_iter(cells.iter().map(|&[from, to]| {
            let masses = scatters.map(|scatter| {
                let mass = (to - from) * likelihood(verdicts, from.midpoint(to), scatter);
                log_scatter_sum += mass * scatter.ln();
                mass
            });
            masses.iter().sum::<f64>()
        }));
        let total: f64 = masses.iter().sum();
        let quantile = |share: f64| {
            let mut left = share * total;
            for (&[from, to], &mass) in cells.iter().zip(&masses) {
                if left < mass {
                    return from + (to - from) * left / mass;
                }
                left -= mass;
            }
            cells[cells.len() - 1][1]
        };
        Self {
            median: quantile(0.5),
            quartiles: [0.25, 0.75].map(quantile),
            credible: [0.05, 0.95].map(quantile),
            scatter: (log_scatter_sum / total).exp(),
        }
    }

    /// The credible interval, widened to at least `margin` on each side.
    pub fn range(&self, margin: f64) -> [f64; 2] {
        let [low, high] = self.credible;
        [
            low.min(self.median - margin),
            high.max(self.median + margin),
        ]
    }
}

fn likelihood(verdicts: &[(f64, bool)], limit: f64, scatter: f64) -> f64 {
    let chance = |&(x, held): &(f64, bool)| {
        let z = (limit - x) / scatter;
        let holds = (1.0 - STALL_CHANCE) * (0.5 + 0.5 * z / (1.0 + z * z).sqrt());
        if held { holds } else { 1.0 - holds }
    };
    verdicts.iter().map(chance).product()
}

/// Cells that cover the counts and somewhat more, in rising order.
fn grid(mut edges: Vec<f64>) -> Vec<[f64; 2]> {
    edges.sort_unstable_by(f64::total_cmp);
    edges.dedup();
    let (first, last) = (edges[0], edges[edges.len() - 1]);
    let reach = ((last - first) / 2.0).clamp(REACH[0], REACH[1]);
    edges.insert(0, first - reach);
    edges.push(last + reach);
    let split = |&[from, to]: &[f64; 2]| {
        let edge = move |index: usize| from + (to - from) * index as f64 / CELLS as f64;
        (0..CELLS).map(move |index| [edge(index), edge(index + 1)])
    };
    edges.array_windows().flat_map(split).collect()
}
