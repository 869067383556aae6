//! Two results of `compare`, mode by mode.
//!
//! A mode is better if its frame rate, its animation error or its latency is, and none of them is
//! worse. Among so many figures one may stray by chance, so B as a whole is better only if the
//! better modes outnumber the worse by a third of all.

use serde::Deserialize;

use super::figure::{Aim, Estimate, Figure, Verdict};
use super::saved::Amount;
use super::{Findings, Overlay};
use crate::error::InputError;

/// The model repeats itself but for its seeded jitter, so its margins are this share of a window's.
const MODEL_SHARE: f64 = 0.2;
/// No version has a tenth as many modes.
const MOST_MODES: usize = 100;

#[derive(Deserialize)]
pub struct Compare {
    source: String,
    modes: Vec<Mode>,
}

#[derive(Deserialize)]
struct Mode {
    pacing: String,
    fps: Amount,
    low_1pct_fps: Option<Amount>,
    interval_ms: Option<Intervals>,
    animation_error_ms: Option<AnimationError>,
    latency_ms: Option<Latency>,
    repeated_per_s: Option<Amount>,
    skipped_per_s: Option<Amount>,
    cpu_pct: Option<Amount>,
}

#[derive(Deserialize)]
struct Intervals {
    mean: Amount,
    sd: Amount,
    p50: Amount,
    p99: Amount,
    max: Amount,
}

#[derive(Deserialize)]
struct AnimationError {
    rms: Option<Amount>,
}

#[derive(Deserialize)]
struct Latency {
    mean: Option<Amount>,
}

/// A figure of a mode, and how far a few seconds in a window leave it in doubt.
struct Row {
    name: &'static str,
    read: fn(&Mode) -> Option<Amount>,
    aim: Aim,
    /// As the logarithm of a factor, and in its own unit.
    margin: f64,
    slack: f64,
    decides: bool,
}

/// Means are good to some percent. What a single stall can double gets a factor of two.
#[rustfmt::skip]
const ROWS: [Row; 7] = [
    Row { name: "FPS", read: |mode| Some(mode.fps), aim: Aim::More, margin: 0.1, slack: 0.0, decides: true },
    Row { name: "1% low", read: |mode| mode.low_1pct_fps, aim: Aim::More, margin: 0.5, slack: 0.0, decides: false },
    Row { name: "error ms", read: |mode| mode.animation_error_ms.as_ref()?.rms, aim: Aim::Less, margin: 0.7, slack: 0.25, decides: true },
    Row { name: "latency ms", read: |mode| mode.latency_ms.as_ref()?.mean, aim: Aim::Less, margin: 0.15, slack: 0.5, decides: true },
    Row { name: "repeats/s", read: |mode| mode.repeated_per_s, aim: Aim::Less, margin: 0.3, slack: 0.5, decides: false },
    Row { name: "skips/s", read: |mode| mode.skipped_per_s, aim: Aim::Less, margin: 0.3, slack: 0.5, decides: false },
    Row { name: "CPU %", read: |mode| mode.cpu_pct, aim: Aim::Less, margin: 0.15, slack: 1.0, decides: false },
];

pub fn findings(results: [Compare; 2]) -> Result<Findings, InputError> {
    let [a, b] = results
        .each_ref()
        .map(|it| &it.modes[..it.modes.len().min(MOST_MODES)]);
    let pairs = Vec::from_iter(a.iter().filter_map(|mode| {
        let other = b.iter().find(|other| other.pacing == mode.pacing)?;
        Some([mode, other])
    }));
    if pairs.is_empty() {
        return Err(InputError::new(
            "the two results have no pacing mode in common; give both runs the same --modes",
        ));
    }
    let (mut figures, mut better, mut worse) = (Vec::new(), Vec::new(), Vec::new());
    for &pair in &pairs {
        let mut deciding = Vec::new();
        for row in &ROWS {
            let [a, b] = [0, 1].map(|side| row.estimate(&results[side], pair[side]));
            let Some(estimates) = a.zip(b) else { continue };
            let name = format!("{}, {}", row.name, pair[0].pacing);
            let figure = Figure::new(name, row.aim, estimates.into());
            deciding.extend(row.decides.then_some(figure.verdict));
            figures.push(figure);
        }
        match [Verdict::Better, Verdict::Worse].map(|verdict| deciding.contains(&verdict)) {
            [true, false] => better.push(&*pair[0].pacing),
            [false, true] => worse.push(&*pair[0].pacing),
            _ => {}
        }
    }
    let verdict = match better.len().abs_diff(worse.len()) * 3 >= pairs.len() {
        true if better.len() > worse.len() => Verdict::Better,
        true => Verdict::Worse,
        false => Verdict::WithinNoise,
    };
    let [better, worse] = [better, worse].map(|modes| match modes.is_empty() {
        true => "no mode".to_owned(),
        false => modes.join(", "),
    });
    Ok(Findings {
        verdict,
        summary: format!(
            "B is {verdict}: by frame rate, animation error and latency, it is ahead in {better} \
             and behind in {worse}."
        ),
        figures,
        overlays: pairs.into_iter().map(overlay).collect(),
        lacks: results.each_ref().map(Compare::lacks),
    })
}

impl Row {
    fn estimate(&self, result: &Compare, mode: &Mode) -> Option<Estimate> {
        let value = (self.read)(mode)?.0;
        let (share, unevenness) = match (&*result.source, &mode.interval_ms) {
            ("model", _) => (MODEL_SHARE, 0.0),
            // A loop whose intervals scatter was at the mercy of the machine, and so is every figure.
            (_, Some(it)) if it.mean.0 > 0.0 => (1.0, it.sd.0 / it.mean.0),
            _ => (1.0, 0.0),
        };
        let margin = (share * self.margin).hypot(unevenness);
        Some(Estimate::within(value, margin).give_or_take(share * self.slack))
    }
}

fn overlay(pair: [&Mode; 2]) -> Overlay {
    let points = |mode: &Mode| match &mode.interval_ms {
        Some(it) => vec![[50.0, it.p50.0], [99.0, it.p99.0], [100.0, it.max.0]],
        None => Vec::new(),
    };
    Overlay {
        title: format!("Frame times, {}", pair[0].pacing),
        axes: ["percentile", "interval (ms)"],
        points: pair.map(points),
    }
}

impl Compare {
    fn lacks(&self) -> Vec<&'static str> {
        let has_latency = self.modes.iter().any(|mode| mode.latency_ms.is_some());
        Vec::from_iter((!has_latency).then_some("latency (`latency_ms`)"))
    }
}
