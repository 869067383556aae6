//! Says in a few sentences what a comparison's figures show, and what they cannot.

use super::clock::millis;
use super::model::LEAST_UNCAPPED_FRAME;
use super::{Comparison, Figures, Mode, Run, Source};

/// A smaller speed error, in percent, counts as true speed.
const TRUE_SPEED: f64 = 0.5;
/// Fewer repeats or skips a second than this round to none.
const NO_FAULTS: f64 = 0.05;
/// Animation errors this close, in milliseconds, count as equal.
const TIE: f64 = 0.1;
/// A mode of one tick a frame that draws a smaller share of its ticks is held back by drawing.
const KEEPING_UP: f64 = 0.9;

pub fn verdict(comparison: &Comparison) -> Vec<String> {
    let mut lines = caveats(comparison);
    lines.extend(smoothest(&comparison.modes));
    lines.extend(comparison.modes.iter().map(describe));
    lines
}

fn caveats(comparison: &Comparison) -> Vec<String> {
    let find = |mode| comparison.modes.iter().find(|it| it.pacing == mode);
    let mut lines = Vec::new();
    if let Some(vsync) = find(Mode::Vsync).filter(|it| it.vsync_effective != Some(true)) {
        let reason = match (vsync.vsync_effective, comparison.refresh_hz) {
            (_, None) => "the display has no refresh rate to wait for",
            (Some(_), _) => "presenting did not wait for the display",
            (None, _) => "drawing was too slow to show whether the display holds it back",
        };
        lines.push(format!(
            "vsync could not be measured here: {reason}. The model (--model) predicts it."
        ));
    }
    if comparison.only_fifo {
        lines
            .push("The comparison is limited: only Fifo is offered, so every mode uses it.".into());
    }
    let behind = comparison
        .runs
        .iter()
        .filter(|run| leaves_ticks_undrawn(run));
    let behind: Vec<_> = behind.map(|run| run.mode.name()).collect();
    if !behind.is_empty() {
        let names = behind.join(", ");
        lines.push(format!(
            "Drawing was too slow for one frame a tick in: {names}. Try a smaller window."
        ));
    }
    let least = millis(LEAST_UNCAPPED_FRAME);
    if comparison.source == Source::Model
        && comparison.work_ms < least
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

/// Ranks only modes whose display times are known or estimated, since present times hide judder.
fn smoothest(modes: &[Figures]) -> Option<String> {
    let ranked = || modes.iter().filter(|it| it.repeated_per_s.is_some());
    ranked().nth(1)?;
    let least = ranked()
        .map(|it| it.animation_error_ms.rms)
        .reduce(f64::min)?;
    let best = ranked().filter(|it| it.animation_error_ms.rms <= least + TIE);
    let names: Vec<_> = best.map(|it| it.pacing.name()).collect();
    Some(format!(
        "Least animation error: {} ({least:.2} ms).",
        names.join(", ")
    ))
}

fn describe(it: &Figures) -> String {
    let mut clauses = vec![match it.speed_error_pct {
        error if error >= TRUE_SPEED => format!("runs {error:.1}% fast"),
        error if error <= -TRUE_SPEED => format!("runs {:.1}% slow", -error),
        _ => "keeps true speed".into(),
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::{Agenda, DisplayModel};
    use super::*;

    fn comparison(work_ms: u64) -> Comparison {
        let work = Duration::from_millis(work_ms);
        let model = DisplayModel {
            refresh_hz: 60.0,
            tick_length: Duration::from_secs(1) / 60,
            work,
            jitter: Duration::ZERO,
            seed: 0,
        };
        let modes = vec![Mode::Vsync, Mode::Sleep];
        Comparison::modelled(
            "demo",
            &model,
            &Agenda {
                modes,
                length: Duration::from_secs(2),
                work,
            },
        )
        .unwrap()
    }

    #[test]
    fn the_verdict_follows_the_figures() {
        let light = [
            "Least animation error: vsync (0.00 ms).",
            "vsync keeps true speed and shows one new frame at every refresh.",
            "sleep runs 4.2% fast and skips 2.5 frames a second.",
        ];
        assert_eq!(comparison(4).verdict, light);
        let heavy = [
            "vsync keeps true speed and repeats 10.0 frames a second.",
            "sleep runs 16.7% slow and repeats 10.0 frames a second.",
        ];
        assert_eq!(comparison(20).verdict[1..], heavy);
    }

    #[test]
    fn limits_of_the_measurement_come_first() {
        let mut limited = Comparison {
            only_fifo: true,
            ..comparison(4)
        };
        limited.modes[0].vsync_effective = Some(false);
        for frame in limited.runs.iter_mut().flat_map(|run| &mut run.frames) {
            frame.tick *= 2;
        }
        let lines = verdict(&limited);
        assert!(lines[0].starts_with("vsync could not be measured here: presenting did not wait"));
        assert!(lines[1].starts_with("The comparison is limited"));
        assert!(lines[2].starts_with("Drawing was too slow for one frame a tick in: sleep."));
    }
}
