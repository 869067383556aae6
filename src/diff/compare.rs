//! Two results of `compare`, mode by mode.
//!
//! A mode is better if its frame rate, its animation error or its latency is, and none of them is
//! worse. Among so many figures one may stray by chance, so B as a whole is better only if the
//! better modes outnumber the worse by a third of all, or if none is worse and one is better by
//! more than chance could explain.

use serde::{Deserialize, Deserializer};

use super::figure::{Aim, Estimate, Figure, Verdict};
use super::saved::Amount;
use super::{Findings, Overlay, SIDES};
use crate::error::InputError;

/// The model repeats itself but for its seeded jitter, so its margins are this share of a window's.
const MODEL_SHARE: f64 = 0.2;
/// A difference is beyond chance if it stands with ranges this many times as wide.
const BEYOND_CHANCE: f64 = 2.0;
/// No version has a tenth as many modes.
const MOST_MODES: usize = 100;

#[derive(Deserialize)]
pub struct Compare {
    source: Source,
    modes: Vec<Mode>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Source {
    Measured,
    Model,
}

#[derive(Deserialize)]
struct Mode {
    pacing: String,
    fps: Amount,
    low_1pct_fps: Option<Amount>,
    interval_ms: Option<Intervals>,
    animation_error_ms: Option<AnimationError>,
    error_scatter_ms: Option<Amount>,
    /// Missing from an old result, and null where there was no display to measure it by.
    #[serde(default, deserialize_with = "present")]
    latency_ms: Option<Option<Latency>>,
    repeated_per_s: Option<Amount>,
    skipped_per_s: Option<Amount>,
    cpu_pct: Option<Amount>,
}

fn present<'de, D: Deserializer<'de>>(key: D) -> Result<Option<Option<Latency>>, D::Error> {
    Option::deserialize(key).map(Some)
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

/// The one figure whose scatter a result gives.
const ERROR: &str = "error ms";

/// Means are good to some percent. What a single stall can double gets a factor of two.
#[rustfmt::skip]
const ROWS: [Row; 7] = [
    Row { name: "FPS", read: |mode| Some(mode.fps), aim: Aim::More, margin: 0.1, slack: 0.0, decides: true },
    Row { name: "1% low", read: |mode| mode.low_1pct_fps, aim: Aim::More, margin: 0.5, slack: 0.0, decides: false },
    Row { name: ERROR, read: |mode| mode.animation_error_ms.as_ref()?.rms, aim: Aim::Less, margin: 0.7, slack: 0.25, decides: true },
    Row { name: "latency ms", read: |mode| mode.latency_ms.as_ref()?.as_ref()?.mean, aim: Aim::Less, margin: 0.15, slack: 0.5, decides: true },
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
    let [better, worse] = [Verdict::Better, Verdict::Worse].map(|verdict| {
        let such = pairs
            .iter()
            .filter(|&&pair| judge(&results, pair, 1.0) == verdict);
        Vec::from_iter(such.copied())
    });
    let (leader, ahead, behind) = match better.len() > worse.len() {
        true => (Verdict::Better, &better, &worse),
        false => (Verdict::Worse, &worse, &better),
    };
    let is_clear = |&pair: &[&Mode; 2]| judge(&results, pair, BEYOND_CHANCE) == leader;
    let is_decided = 3 * (ahead.len() - behind.len()) >= pairs.len()
        || (behind.is_empty() && ahead.iter().any(is_clear));
    let verdict = if is_decided {
        leader
    } else {
        Verdict::WithinNoise
    };
    let figures = (pairs.iter())
        .flat_map(|&pair| ROWS.iter().map(move |row| (row, pair)))
        .filter_map(|(row, pair)| row.figure(&results, pair, 1.0))
        .collect();
    let [better, worse] = [better, worse].map(|modes| match modes.is_empty() {
        true => "no mode".to_owned(),
        false => names(modes.iter().map(|pair| pair[0])),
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
        notes: Vec::from_iter(
            left_out(SIDES[0], a, b)
                .into_iter()
                .chain(left_out(SIDES[1], b, a)),
        ),
    })
}

/// The verdict of one mode, with ranges `widths` times their usual width.
fn judge(results: &[Compare; 2], pair: [&Mode; 2], widths: f64) -> Verdict {
    let deciding = ROWS.iter().filter(|row| row.decides);
    let figures = Vec::from_iter(deciding.filter_map(|row| row.figure(results, pair, widths)));
    let any = |verdict| figures.iter().any(|figure| figure.verdict == verdict);
    match [Verdict::Better, Verdict::Worse].map(any) {
        [true, false] => Verdict::Better,
        [false, true] => Verdict::Worse,
        _ => Verdict::WithinNoise,
    }
}

fn names<'a>(modes: impl Iterator<Item = &'a Mode>) -> String {
    Vec::from_iter(modes.map(|mode| &*mode.pacing)).join(", ")
}

/// A note on the modes that one side has and the other has not.
fn left_out(side: &str, own: &[Mode], others: &[Mode]) -> Option<String> {
    let is_alone = |mode: &&Mode| others.iter().all(|other| other.pacing != mode.pacing);
    let alone = names(own.iter().filter(is_alone));
    (!alone.is_empty()).then(|| format!("Modes that only {side} has are left out: {alone}."))
}

impl Row {
    fn figure(&self, results: &[Compare; 2], pair: [&Mode; 2], widths: f64) -> Option<Figure> {
        let [a, b] = [0, 1].map(|side| self.estimate(&results[side], pair[side], widths));
        let name = format!("{}, {}", self.name, pair[0].pacing);
        Some(Figure::new(name, self.aim, [a?, b?]))
    }

    fn estimate(&self, result: &Compare, mode: &Mode, widths: f64) -> Option<Estimate> {
        let value = (self.read)(mode)?.0;
        let (share, unevenness) = match (&result.source, &mode.interval_ms) {
            (Source::Model, _) => (MODEL_SHARE, 0.0),
            // A loop whose intervals scatter was at the mercy of the machine, and so is every figure.
            (_, Some(it)) if it.mean.0 > 0.0 => (1.0, it.sd.0 / it.mean.0),
            _ => (1.0, 0.0),
        };
        let margin = (share * self.margin).hypot(unevenness);
        let own_scatter = mode.error_scatter_ms.filter(|_| self.name == ERROR);
        let slack = (share * self.slack).max(own_scatter.map_or(0.0, |scatter| scatter.0));
        Some(Estimate::within(value, widths * margin).give_or_take(widths * slack))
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
