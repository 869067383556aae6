//! How long a frame takes, and how long before its refresh `low-latency` must begin it.
//!
//! Times are in seconds.

use std::collections::VecDeque;

/// The frames that the usual cost is taken from, and those that the worst is.
const USUAL_OF: usize = 9;
const WORST_OF: usize = 64;
/// The frames among which one unexplained miss is taken for an accident.
const FORGIVEN_IN: usize = 32;
/// The margin before anything is known of the time between presenting and being shown: this long,
/// and at least this share of a refresh, since a miss costs more on a slower display.
const LEAST_MARGIN: f64 = 1.5e-3;
const LEAST_MARGIN_SHARE: f64 = 0.1;
/// The share of what has been learnt that is forgotten in a second, so that accidents do not add up.
const FORGETTING: f64 = 0.01;

#[derive(Clone, Debug, Default)]
pub struct Budget {
    /// From each frame's beginning to the end of its present, the newest first.
    costs: VecDeque<f64>,
    /// The same from when it should have begun, which adds a late wake-up.
    spans: VecDeque<f64>,
    /// What the GPU and the compositor have been found to need after a present.
    learnt_margin: f64,
    /// Of the frames that were held back for a refresh, the newest first.
    outcomes: VecDeque<Outcome>,
}

#[derive(Clone, Copy, Debug)]
enum Outcome {
    /// With how long before its refresh it was presented.
    OnTime { slack: f64 },
    /// It took too long, which `spans` accounts for.
    Slow,
    /// It was ready in time, and still missed its refresh.
    Unexplained,
}

impl Budget {
    pub fn note(&mut self, cost: f64, span: f64, period: f64) {
        self.costs.truncate(USUAL_OF - 1);
        self.costs.push_front(cost);
        self.spans.truncate(WORST_OF - 1);
        self.spans.push_front(span);
        self.learnt_margin *= 1.0 - FORGETTING * period;
    }

    /// The median, which a hitch does not move.
    pub fn usual(&self) -> f64 {
        let mut costs = [0.0; USUAL_OF];
        let costs = &mut costs[..self.costs.len().max(1)];
        std::iter::zip(&mut *costs, &self.costs).for_each(|(copy, &cost)| *copy = cost);
        *costs
            .select_nth_unstable_by((costs.len() - 1) / 2, f64::total_cmp)
            .1
    }

    /// The second longest of the recent frames, and a margin. Frames that no early start would have
    /// saved do not count.
    pub fn safe(&self, period: f64) -> f64 {
        let room = (self.usual() / period).ceil().max(1.0) * period;
        let in_reach = self.spans.iter().filter(|&&span| span <= room);
        let [_, second] = in_reach.fold([None, None], |[first, second], &span| match Some(span) {
            span if span > first => [span, first],
            span if span > second => [first, span],
            _ => [first, second],
        });
        second.unwrap_or(room) + self.margin(period)
    }

    fn margin(&self, period: f64) -> f64 {
        LEAST_MARGIN.max(LEAST_MARGIN_SHARE * period) + self.learnt_margin
    }

    /// A frame that was presented `slack` before its refresh was shown at it.
    pub fn met(&mut self, slack: f64) {
        self.remember(Outcome::OnTime { slack });
    }

    /// A frame that was presented `slack` before its refresh was not shown at it.
    pub fn missed(&mut self, slack: f64, period: f64) {
        if slack < self.margin(period) - LEAST_MARGIN / 2.0 {
            return self.remember(Outcome::Slow);
        }
        if !self.is_accident(slack) {
            self.learnt_margin += period / 16.0;
        }
        self.remember(Outcome::Unexplained);
    }

    /// Whether a miss stands alone, and a frame with less slack has just been shown on time. A
    /// compositor that stalls now and then would otherwise widen the margin to a whole refresh.
    fn is_accident(&self, slack: f64) -> bool {
        let recent = || self.outcomes.iter();
        recent().any(|it| matches!(*it, Outcome::OnTime { slack: less } if less < slack))
            && !recent().any(|it| matches!(it, Outcome::Unexplained))
    }

    fn remember(&mut self, outcome: Outcome) {
        self.outcomes.truncate(FORGIVEN_IN - 1);
        self.outcomes.push_front(outcome);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_covers_all_but_the_worst_frame_and_ignores_hitches() {
        let mut budget = Budget::default();
        assert_eq!(budget.safe(0.02), 0.02 + 0.002);
        for cost in [0.004, 0.1, 0.009, 0.005, 0.1, 0.015, 0.004] {
            budget.note(cost, cost, 0.02);
        }
        assert_eq!(budget.usual(), 0.009);
        assert_eq!(budget.safe(0.02), 0.009 + 0.002);
    }

    #[test]
    fn only_a_frame_that_was_ready_in_time_widens_the_margin() {
        let mut budget = Budget::default();
        budget.missed(-0.001, 0.008);
        assert_eq!(budget.margin(0.008), LEAST_MARGIN);
        budget.missed(0.002, 0.008);
        assert_eq!(budget.margin(0.008), LEAST_MARGIN + 0.0005);
    }

    #[test]
    fn rare_stalls_of_the_compositor_do_not_add_up_but_frequent_ones_do() {
        let margin = |stall_every| {
            let mut budget = Budget::default();
            for _ in 0..3 {
                (1..stall_every).for_each(|_| budget.met(0.003));
                budget.missed(0.004, 0.008);
            }
            budget.margin(0.008)
        };
        assert_eq!(margin(100), LEAST_MARGIN);
        // The first is forgiven, and the others add a sixteenth of a refresh each.
        assert_eq!(margin(10), LEAST_MARGIN + 0.001);
    }
}
