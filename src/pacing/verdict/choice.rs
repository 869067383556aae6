//! Which mode to use, if the figures can tell.
//!
//! Modes are ranked by rms animation error. Those within the run's scatter of the best are tied, and
//! only `low-latency` can break a tie, by beating `vsync` on latency at no cost in repeats. Any other
//! mode's latency and evenness depend on where it happened to start between two refreshes.

use super::{NO_FAULTS, keeps_speed, leaves_ticks_undrawn};
use crate::pacing::{Comparison, Figures, Mode, Source};

/// Animation errors this close, in milliseconds, count as equal even with no scatter.
const TIE: f64 = 0.1;
/// A mode that tries to fill every refresh, and repeats a larger share of them, has fallen behind.
const MOST_REPEATED: f64 = 0.1;
/// Fixed ticks that lose this much speed, in percent, cost more than the time they stand for.
const SLOWED: f64 = -2.0;

/// The winner, and a sentence on it. One mode alone gets neither.
pub fn choose(comparison: &Comparison) -> (Option<Mode>, Option<String>) {
    if comparison.modes.len() < 2 {
        return (None, None);
    }
    match rank(comparison) {
        Ok((winner, reason)) => {
            let verb = match (comparison.source, comparison.is_estimated()) {
                (Source::Model, _) => "By the model, use",
                (Source::Measured, true) => "By these estimates, use",
                (Source::Measured, false) => "Use",
            };
            let (mode, cost) = (winner.pacing, cost(winner));
            let advice = format!("{verb} {mode}: {reason}, at a cost of {cost}.");
            (Some(mode), Some(advice))
        }
        Err(reason) => (None, Some(format!("No winner: {reason}."))),
    }
}

/// The winner and why, or why there is none.
fn rank(comparison: &Comparison) -> Result<(&Figures, String), String> {
    let mut ranked: Vec<&Figures> = comparison.modes.iter().collect();
    // Present times hide judder, and a mode that was left out might have been the best.
    if ranked.iter().any(|it| it.repeated_per_s.is_none()) {
        return Err("no display kept time, so what a viewer would see cannot be told".into());
    }
    if let Some(evidence) = overload(comparison) {
        return Err(format!("the machine could not keep up ({evidence})"));
    }
    if ranked.iter().any(|it| it.error_scatter_ms.is_none()) {
        return Err("the run was too short to tell a difference from chance".into());
    }
    ranked.sort_by(|a, b| error(a).total_cmp(&error(b)));
    let best = ranked[0];
    let (mut tied, beaten): (Vec<&Figures>, Vec<&Figures>) =
        ranked.into_iter().partition(|it| is_tied(best, it));
    tied.sort_by_key(|it| it.pacing as usize);
    if let ([only], [next, ..]) = (&tied[..], &beaten[..]) {
        let (least, other) = (error(only), error(next));
        let reason = format!(
            "it has the least animation error, {least:.2} ms against {other:.2} ms for {}",
            next.pacing
        );
        return Ok((only, reason));
    }
    sooner_than_vsync(&tied).ok_or_else(|| {
        let with_error = |it: &&Figures| format!("{} ({:.2} ms)", it.pacing, error(it));
        let errors = listed(tied.iter().map(with_error));
        let text = format!("the animation errors of {errors} are within the run's own scatter");
        let with_cost = |it: &&Figures| format!("{} costs {}", it.pacing, cost(it));
        let costs = Vec::from_iter(tied.iter().map(with_cost));
        let text = format!("{text}. Of these, {}", costs.join("; "));
        match beaten.is_empty() {
            true => text,
            false => format!("{text}. The rest are less even than {}", best.pacing),
        }
    })
}

fn error(it: &Figures) -> f64 {
    it.animation_error_ms.rms
}

fn is_tied(best: &Figures, other: &Figures) -> bool {
    let [a, b] = [best, other].map(|it| it.error_scatter_ms.unwrap_or(0.0));
    error(other) - error(best) <= a.hypot(b).max(TIE)
}

fn sooner_than_vsync<'a>(tied: &[&'a Figures]) -> Option<(&'a Figures, String)> {
    let find = |mode| tied.iter().copied().find(|it| it.pacing == mode);
    let (late, vsync) = (find(Mode::LowLatency)?, find(Mode::Vsync)?);
    let (latency, usual) = (late.latency_ms?, vsync.latency_ms?.mean);
    let is_as_steady = late.repeated_per_s? < vsync.repeated_per_s? + NO_FAULTS;
    let reason = format!(
        "it is as even as vsync, with {:.2} ms of animation error, and shows each frame {:.1} ms \
         sooner",
        error(late),
        usual - latency.mean
    );
    (is_as_steady && keeps_speed(late) && latency.p99 + TIE < usual).then_some((late, reason))
}

/// What shows that the machine, and not the pacing, decided the figures.
fn overload(comparison: &Comparison) -> Option<String> {
    let modes = || comparison.modes.iter();
    if let Some(it) = modes().find(|it| it.pacing.interpolates() && it.speed_error_pct < SLOWED) {
        let slow = -it.speed_error_pct;
        return Some(format!("{} ran {slow:.1}% slow", it.pacing));
    }
    let repeated = |it: &Figures| {
        let repeated = it.repeated_per_s.unwrap_or(0.0);
        repeated / (repeated + it.fps - it.skipped_per_s.unwrap_or(0.0))
    };
    // Either of these fills every refresh on a machine that can, and then the rest have no excuse.
    let fills = |mode| modes().find(|it| it.pacing == mode);
    if let Some(it) = fills(Mode::Vsync).or(fills(Mode::Uncapped)) {
        let percent = repeated(it) * 100.0;
        return (repeated(it) > MOST_REPEATED).then(|| {
            format!(
                "{} had no new frame for {percent:.0}% of refreshes",
                it.pacing
            )
        });
    }
    let slowest_hz = comparison.vrr_hz.map(|[low, _]| low);
    let longest = 1e3 / slowest_hz.or(comparison.refresh_hz)?;
    if let Some(it) = modes().find(|it| it.frame_ms > longest) {
        let cost = it.frame_ms;
        return Some(format!(
            "a frame took {cost:.1} ms, and a refresh {longest:.1}"
        ));
    }
    let behind = comparison.runs.iter().find(|run| leaves_ticks_undrawn(run));
    behind.map(|run| format!("{} left ticks undrawn", run.mode))
}

/// The model does not predict the use of the CPU.
fn cost(it: &Figures) -> String {
    let latency = it
        .latency_ms
        .map(|it| format!("{:.1} ms of latency", it.mean));
    let cpu = it.cpu_pct.map(|pct| format!("{pct:.1}% CPU"));
    listed(latency.into_iter().chain(cpu))
}

/// `a, b and c`.
fn listed(items: impl Iterator<Item = String>) -> String {
    match &Vec::from_iter(items)[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        items => items.concat(),
    }
}
