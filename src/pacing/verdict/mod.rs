//! Says in a few sentences what a comparison's figures show, and what they cannot.

mod choice;
#[cfg(test)]
mod tests;

use super::clock::millis;
use super::model::LEAST_UNCAPPED_FRAME;
use super::{Comparison, Figures, Mode, Run, Source};
use crate::system::IN_BROWSER;

/// A smaller speed error, in percent, counts as true speed.
const TRUE_SPEED: f64 = 0.5;
/// Fewer repeats or skips a second than this round to none.
const NO_FAULTS: f64 = 0.05;
/// A mode of one tick a frame that draws a smaller share of its ticks is held back by drawing.
const KEEPING_UP: f64 = 0.9;

/// The mode to use, if one stands out, and the sentences.
pub fn verdict(comparison: &Comparison) -> (Option<Mode>, Vec<String>) {
    let mut lines = caveats(comparison);
    let (winner, advice) = choice::choose(comparison);
    lines.extend(advice);
    lines.extend(comparison.modes.iter().map(describe));
    (winner, lines)
}

fn caveats(comparison: &Comparison) -> Vec<String> {
    let find = |mode| comparison.modes.iter().find(|it| it.pacing == mode);
    let mut lines = Vec::new();
    let vsync = find(Mode::Vsync).or(find(Mode::LowLatency));
    if let Some(vsync) = vsync.filter(|it| it.vsync_effective != Some(true)) {
        let reason = match (vsync.vsync_effective, comparison.refresh_hz) {
            (_, None) => "the display has no refresh rate to wait for",
            (Some(_), _) => "presenting did not wait for the display",
            (None, _) => "drawing was too slow to show whether the display holds it back",
        };
        let model = if IN_BROWSER {
            "Side by side"
        } else {
            "--model"
        };
        lines.push(format!(
            "{} could not be measured here: {reason}. The model ({model}) predicts it.",
            Mode::Vsync
        ));
    }
    if IN_BROWSER && comparison.source == Source::Measured {
        lines.push(
            "A browser tells neither when a frame is shown nor how busy the processor is. Errors, \
             repeats and skips are estimates, and latency leaves out the browser's own."
                .into(),
        );
    } else if comparison.is_estimated() && comparison.modes.iter().any(|it| it.latency_ms.is_some())
    {
        lines.push(
            "The system gave no display times, so errors, repeats, skips and latency are estimates."
                .into(),
        );
    }
    if comparison.only_fifo {
        lines
            .push("The comparison is limited: only Fifo is offered, so every mode uses it.".into());
    }
    let behind = comparison
        .runs
        .iter()
        .filter(|run| leaves_ticks_undrawn(run));
    let behind: Vec<_> = behind.map(|run| run.mode.label()).collect();
    if !behind.is_empty() {
        let names = behind.join(", ");
        lines.push(format!(
            "Drawing was too slow for one frame a tick in: {names}. Try a smaller window."
        ));
    }
    let least = millis(LEAST_UNCAPPED_FRAME);
    if comparison.source == Source::Model
        && comparison.work_range_ms[0] + comparison.draw_ms.unwrap_or(0.0) < least
        && find(Mode::Uncapped).is_some()
    {
        lines.push(format!(
            "The model gives an uncapped frame a cost of at least {least} ms."
        ));
    }
    lines
}

fn leaves_ticks_undrawn(run: &Run) -> bool {
    let drawn = run.frames.len() - 1;
    let ticks = run.frames[drawn].tick.saturating_sub(run.frames[0].tick);
    !run.mode.interpolates() && (drawn as f64) < KEEPING_UP * ticks as f64
}

fn keeps_speed(it: &Figures) -> bool {
    it.speed_error_pct.abs() < TRUE_SPEED
}

fn describe(it: &Figures) -> String {
    let mut clauses = vec![match it.speed_error_pct {
        _ if keeps_speed(it) => "keeps true speed".into(),
        error if error > 0.0 => format!("runs {error:.1}% fast"),
        error => format!("runs {:.1}% slow", -error),
    }];
    if let (Some(repeated), Some(skipped)) = (it.repeated_per_s, it.skipped_per_s) {
        if repeated >= NO_FAULTS {
            clauses.push(format!("repeats {repeated:.1} frames a second"));
        }
        if skipped >= NO_FAULTS {
            clauses.push(format!("skips {skipped:.1} frames a second"));
        }
        if clauses.len() == 1 {
            clauses.push("shows one new frame at every refresh".into());
        }
    }
    match &clauses[..] {
        [first, second, third] => format!("{} {first}, {second} and {third}.", it.pacing),
        _ => format!("{} {}.", it.pacing, clauses.join(" and ")),
    }
}
