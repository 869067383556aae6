//! When each frame was begun, finished and shown, as a small chart for each mode.

use std::time::Duration;

use maud::{Markup, html};

use crate::pacing::clock::millis;
use crate::pacing::{Comparison, Run};

/// A chart spans about this many refreshes, or this many frames where they are slower.
const REFRESHES: f64 = 7.0;
const LEAST_FRAMES: f64 = 4.0;
/// Frames past this many share the rows from the top again.
const MOST_ROWS: usize = 16;
/// So many bars can no longer be told apart.
const MOST_FRAMES: usize = 600;
/// The left, top, right and bottom of the plotting area, in a picture of 460 × 200.
const AREA: [f64; 4] = [14.0, 6.0, 446.0, 160.0];

const DRAWING: &str = "#0072b2";
const PRESENTING: &str = "#56b4e9";
const SHOWN: &str = "#009e73";
const SKIPPED: &str = "#d55e00";
const REPEATED: &str = "#e69f00";
const INK: &str = "#5b6676";
const RULE: &str = "#cfd6e0";

pub fn figures(comparison: &Comparison) -> Markup {
    // All charts have one scale, so that latencies can be compared by eye.
    let refresh = comparison.refresh_hz.map_or(0.0, |hz| 1e3 / hz);
    let slowest = comparison.modes.iter().map(|it| it.interval_ms.p50);
    let span = (REFRESHES * refresh).max(LEAST_FRAMES * slowest.fold(0.0, f64::max));
    let key = [
        (DRAWING, "begun to finished"),
        (PRESENTING, "in present"),
        (SHOWN, "waiting, and shown"),
        (SKIPPED, "never shown"),
        (RULE, "refresh"),
        (REPEATED, "repeat"),
    ];
    html! {
        div.legend { @for (color, name) in key { span { i style={ "color:" (color) } {} (name) } } }
        div.grid {
            @for run in &comparison.runs {
                figure { figcaption { (run.mode) } (Chart::new(run, span).svg()) }
            }
        }
    }
}

struct Chart<'a> {
    run: &'a Run,
    start: Duration,
    span_ms: f64,
}

impl<'a> Chart<'a> {
    fn new(run: &'a Run, span_ms: f64) -> Self {
        let span = Duration::from_secs_f64(span_ms / 1e3);
        let centred = worst_moment(run).saturating_sub(span / 2);
        let latest = run.frames[run.frames.len() - 1].began.saturating_sub(span);
        Self {
            run,
            start: centred.min(latest).max(run.frames[0].began),
            span_ms,
        }
    }

    /// Milliseconds from the chart's start.
    fn since_start(&self, time: Duration) -> f64 {
        millis(time) - millis(self.start)
    }

    fn x(&self, ms: f64) -> f64 {
        let x = AREA[0] + (AREA[2] - AREA[0]) * (ms / self.span_ms).clamp(0.0, 1.0);
        (x * 10.0).round() / 10.0
    }

    fn svg(&self) -> Markup {
        let frames = &self.run.frames;
        let first = frames.partition_point(|frame| frame.began < self.start);
        let is_in_view = |index: &usize| self.since_start(frames[*index].began) < self.span_ms;
        let in_view = Vec::from_iter((first..frames.len()).take_while(is_in_view));
        let rows = in_view.len().clamp(8, MOST_ROWS);
        let pitch = (AREA[3] - AREA[1]) / rows as f64;
        let thinning = in_view.len().div_ceil(MOST_FRAMES).max(1);
        let kept = |&index: &usize| index % thinning == 0 || self.shown_at(index).is_some();
        html! {
            svg viewBox="0 0 460 200" role="img" aria-label={ "Frames of " (self.run.mode) } {
                (self.refreshes())
                @for (row, index) in in_view.into_iter().filter(kept).enumerate() {
                    (self.frame(index, (AREA[1] + pitch * ((row % rows) as f64 + 0.5)).round()))
                }
                (self.axis())
            }
        }
    }

    fn shown_at(&self, frame: usize) -> Option<Duration> {
        let shown = self.run.shown.as_ref()?;
        let place = shown.binary_search_by_key(&frame, |it| it.frame).ok()?;
        Some(shown[place].refresh.time)
    }

    fn refreshes(&self) -> Markup {
        let Some(shown) = &self.run.shown else {
            return html! {};
        };
        let origin = self.since_start(shown[0].refresh.time);
        let sights = self.run.sights();
        let sights = sights.map(|sight| (origin + sight.time * 1e3, sight.repeats > 0));
        let in_view =
            (sights.skip_while(|&(ms, _)| ms < 0.0)).take_while(|&(ms, _)| ms <= self.span_ms);
        html! {
            @for (ms, is_repeat) in in_view {
                @let (x, color) = (self.x(ms), if is_repeat { REPEATED } else { RULE });
                line x1=(x) x2=(x) y1=(AREA[1]) y2=(AREA[3]) stroke=(color) stroke-width=(1 + u8::from(is_repeat)) {}
            }
        }
    }

    fn frame(&self, index: usize, y: f64) -> Markup {
        let frame = self.run.frames[index];
        let x = |time| self.x(self.since_start(time));
        let bar = |from: f64, to: f64, color: &str, width: f64| {
            html! { line x1=(from) x2=(to) y1=(y) y2=(y) stroke=(color) stroke-width=(width) {} }
        };
        let shown = self.shown_at(index);
        let is_skipped = shown.is_none() && self.run.shown.is_some();
        let [began, finished, taken] = [frame.began, frame.finished, frame.taken].map(x);
        html! {
            @if let Some(shown) = shown { (bar(began, x(shown), SHOWN, 1.5)) }
            (bar(finished, taken, if is_skipped { SKIPPED } else { PRESENTING }, 7.0))
            // A frame that took no time must still be seen.
            (bar(began, finished.max(began + 2.0), if is_skipped { SKIPPED } else { DRAWING }, 7.0))
            @if let Some(shown) = shown.filter(|&time| self.since_start(time) <= self.span_ms) {
                circle cx=(x(shown)) cy=(y) r="4" fill=(SHOWN) {}
            }
        }
    }

    fn axis(&self) -> Markup {
        let decade = 10f64.powf((self.span_ms / 8.0).log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|factor| factor * decade);
        let step = steps.find(|step| self.span_ms / step <= 8.0);
        let step = step.unwrap_or(10.0 * decade);
        let labels = (0..=(self.span_ms / step) as u32).map(|count| f64::from(count) * step);
        html! {
            line x1=(AREA[0]) x2=(AREA[2]) y1=(AREA[3]) y2=(AREA[3]) stroke=(INK) {}
            g fill=(INK) font-size="13" text-anchor="middle" {
                @for ms in labels { text x=(self.x(ms)) y="176" { ((ms * 1e4).round() / 1e4) } }
                text x="230" y="195" { "time (ms)" }
            }
        }
    }
}

/// When the first frame with the largest animation error was seen.
fn worst_moment(run: &Run) -> Duration {
    let error = |[a, b]: &[[f64; 2]; 2]| {
        // In whole microseconds, so that rounding does not choose among equals.
        let size = (((b[1] - a[1]) - (b[0] - a[0])).abs() * 1e6).round() as u64;
        (std::cmp::Reverse(size), Duration::from_secs_f64(b[0]))
    };
    let worst = run.seen().array_windows().map(error).min();
    let first = run.shown.as_ref().map(|shown| shown[0].refresh.time);
    first.unwrap_or(run.frames[0].finished) + worst.unwrap_or_default().1
}
