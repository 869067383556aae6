//! One figure of two results: their ratio, its range, and whether it is more than noise.

use std::fmt;

use serde::Serialize;

use crate::stress::grouped;

/// Stands in for zero in a logarithm.
const NEXT_TO_NOTHING: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    #[serde(rename = "better")]
    Better,
    #[serde(rename = "worse")]
    Worse,
    #[serde(rename = "within noise")]
    WithinNoise,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::WithinNoise => "within noise",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    More,
    Less,
}

/// A value, and the range in which another run of the same thing would put it.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    pub range: [f64; 2],
}

impl Estimate {
    /// `margin` is the logarithm of the factor by which the value may be out.
    pub fn within(value: f64, margin: f64) -> Self {
        // Past a factor of 20 a range says no more than that nothing is known.
        let factor = margin.min(3.0).exp();
        Self {
            value,
            range: [value / factor, value * factor],
        }
    }

    /// Also out by `slack`, in its own unit. A figure near zero needs that, as its ratios are wild.
    pub fn give_or_take(self, slack: f64) -> Self {
        let [low, high] = self.range;
        Self {
            range: [(low - slack).max(0.0), high + slack],
            ..self
        }
    }

    /// How far the range reaches down and up, as logarithms.
    fn reach(self) -> [f64; 2] {
        self.range.map(|end| (ln(end) - ln(self.value)).abs())
    }
}

fn ln(value: f64) -> f64 {
    value.max(NEXT_TO_NOTHING).ln()
}

#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub name: String,
    pub a: f64,
    pub b: f64,
    /// B over A. `None` where either is zero.
    pub ratio: Option<f64>,
    /// `None` also where either may be zero.
    pub ratio_range: Option<[f64; 2]>,
    pub verdict: Verdict,
}

impl Figure {
    /// The errors of two runs are independent, so their logarithms add in quadrature. Ranges that
    /// are not symmetric add side by side, as in Zou and Donner's MOVER interval.
    pub fn new(name: impl Into<String>, aim: Aim, [a, b]: [Estimate; 2]) -> Self {
        let ([a_down, a_up], [b_down, b_up]) = (a.reach(), b.reach());
        let ratio = ln(b.value) - ln(a.value);
        let [low, high] = [ratio - b_down.hypot(a_up), ratio + b_up.hypot(a_down)];
        let is_bounded = a.range[0] > 0.0 && b.range[0] > 0.0;
        // Logarithms say nothing sound near zero. There the ranges must simply lie apart.
        let (is_more, is_less) = match is_bounded {
            true => (low > 0.0, high < 0.0),
            false => (b.range[0] > a.range[1], b.range[1] < a.range[0]),
        };
        Self {
            name: name.into(),
            a: a.value,
            b: b.value,
            ratio: (a.value > 0.0 && b.value > 0.0).then(|| b.value / a.value),
            ratio_range: is_bounded.then(|| [low.exp(), high.exp()]),
            verdict: match (is_more || is_less, is_more == (aim == Aim::More)) {
                (false, _) => Verdict::WithinNoise,
                (true, true) => Verdict::Better,
                (true, false) => Verdict::Worse,
            },
        }
    }

    pub const COLUMNS: [&str; 6] = ["figure", "A", "B", "B/A", "range", "B is"];

    pub fn cells(&self) -> Vec<String> {
        vec![
            self.name.clone(),
            number(self.a),
            number(self.b),
            self.ratio.map_or("-".to_owned(), ratio),
            self.range_in_words().unwrap_or("-".to_owned()),
            self.verdict.to_string(),
        ]
    }

    fn range_in_words(&self) -> Option<String> {
        let [low, high] = self.ratio_range?.map(ratio);
        Some(format!("{low} to {high}"))
    }

    /// The verdict in a sentence, where this figure decides it. `what` follows "B's" and "A's".
    pub fn summary(&self, what: &str) -> String {
        let evidence = match (self.ratio.map(ratio), self.range_in_words()) {
            (Some(ratio), Some(range)) => format!("{ratio} times A's (range {range})"),
            _ => format!("{}, and A's {}", number(self.b), number(self.a)),
        };
        format!("B is {}: its {what} is {evidence}.", self.verdict)
    }
}

/// A count whole, and anything smaller to three significant digits.
fn number(value: f64) -> String {
    match value {
        _ if value >= 100.0 || value.fract() == 0.0 => grouped(value.round() as usize),
        _ => format!(
            "{value:.*}",
            (2.0 - value.log10().floor()).min(4.0) as usize
        ),
    }
}

fn ratio(value: f64) -> String {
    match value {
        10.0.. => grouped(value.round() as usize),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.4}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_margins_of_a_ratio_add_in_quadrature() {
        let pair = [Estimate::within(10.0, 0.3), Estimate::within(20.0, 0.4)];
        let figure = Figure::new("", Aim::More, pair);
        let [low, high] = figure.ratio_range.unwrap();
        assert_eq!(figure.ratio, Some(2.0));
        assert!((low - 2.0 / 0.5_f64.exp()).abs() < 1e-12);
        assert!((high - 2.0 * 0.5_f64.exp()).abs() < 1e-12);
        assert_eq!(figure.verdict, Verdict::Better);
        assert_eq!(Figure::new("", Aim::Less, pair).verdict, Verdict::Worse);
    }

    #[test]
    fn zero_has_a_verdict_and_no_ratio() {
        let against_zero = |value| {
            let pair = [0.0, value].map(|value| Estimate::within(value, 0.1).give_or_take(0.5));
            let figure = Figure::new("", Aim::Less, pair);
            assert_eq!((figure.ratio, figure.ratio_range), (None, None));
            figure.verdict
        };
        assert_eq!([0.0, 0.9].map(against_zero), [Verdict::WithinNoise; 2]);
        assert_eq!(against_zero(3.0), Verdict::Worse);
    }

    #[test]
    fn numbers_have_three_digits_and_counts_all_of_theirs() {
        let numbers = [0.0, 0.012_34, 1.234, 60.0, 64.83, 123_456.0].map(number);
        assert_eq!(numbers, ["0", "0.0123", "1.23", "60", "64.8", "123,456"]);
    }
}
