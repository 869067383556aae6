//! The comparison as a page.

use anyhow::Result;
use maud::{Markup, html};

use super::timeline;
use crate::output::report::{self, Axis, Plot, Series, Trace};
use crate::pacing::{Comparison, Figures, Run, Sample, Source};

/// The position error is that of a ball this fast, in pixels a second.
const BALL_SPEED: f64 = 240.0;
/// Plots against time show this many seconds, so that single frames can be told apart.
const WINDOW: f64 = 2.0;
/// A longer series is thinned to about this many points.
const MOST_POINTS: usize = 600;

pub fn page(comparison: &Comparison) -> Result<Markup> {
    let kind = match comparison.source {
        Source::Measured => "measured",
        Source::Model => "modelled",
    };
    let refresh = comparison
        .refresh_hz
        .map(|hz| ("refresh interval", 1e3 / hz));
    let frame_times = each_mode(
        comparison,
        ["time (s)", "interval (ms)"],
        refresh,
        frame_times,
    )?;
    let percentiles = each_mode(
        comparison,
        ["percentile", "interval (ms)"],
        refresh,
        percentiles,
    )?;
    let position_errors = each_mode(
        comparison,
        ["time (s)", "error (px)"],
        None,
        position_errors,
    )?;
    let body = html! {
        p { (comparison.headline()) }
        @for line in &comparison.verdict { p.verdict { (line) } }
        (report::table(&comparison.head(), &comparison.rows()))
        p.note { (comparison.footnote()) }
        h2 { "Begun, finished and shown" }
        p {
            "A few frames of each mode, one to a row, around its worst moment. From the start of a \
            bar to its dot is the frame's latency."
            @if comparison.is_estimated() { " Display times are estimates." }
        }
        (timeline::figures(comparison))
        h2 { "Frame times" }
        p { "The time between presents, over the first " (WINDOW) " seconds." }
        (frame_times)
        h2 { "Their distribution" }
        p { "All the intervals, from the shortest to the longest. A flat line is an even pace." }
        (percentiles)
        h2 { "Position error" }
        p {
            "How far ahead of its true place a ball moving at " (BALL_SPEED) " pixels a second is \
            shown. A slope is a wrong speed, and a step or a sawtooth is judder."
            @if comparison.is_estimated() { " These are estimates." }
        }
        (position_errors)
        h2 { "Set-up" }
        (set_up(comparison))
        h2 { "Method" }
        (method(comparison))
    };
    Ok(report::page(
        &format!("Frame pacing of {}, {kind}", comparison.scene),
        body,
    ))
}

/// A small plot for each mode, all to one scale.
fn each_mode(
    comparison: &Comparison,
    [x, y]: [&str; 2],
    mark: Option<(&str, f64)>,
    points: fn(&Run) -> Vec<[f64; 2]>,
) -> Result<Markup> {
    let points: Vec<_> = comparison.runs.iter().map(points).collect();
    let [x, y] = [(x, 0), (y, 1)].map(|(label, axis)| {
        Axis::linear(label).covering(points.iter().flatten().map(|point| point[axis]))
    });
    let plots = comparison
        .runs
        .iter()
        .zip(points)
        .map(|(run, points)| Plot {
            title: run.mode.name(),
            x,
            y,
            series: vec![Series {
                name: "",
                color: run.mode as usize,
                trace: Trace::Line,
                points,
            }],
            mark,
            small: true,
        });
    Ok(html! { div.grid { @for plot in plots { (plot.figure()?) } } })
}

/// The points inside the window. Of those too close to draw apart, it keeps the worst.
fn thinned(mut points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    points.truncate(points.partition_point(|point| point[0] <= WINDOW).max(2));
    let chunks = points.chunks(points.len().div_ceil(MOST_POINTS));
    let worst = |chunk: &[[f64; 2]]| {
        chunk
            .iter()
            .copied()
            .max_by(|a, b| a[1].abs().total_cmp(&b[1].abs()))
    };
    chunks.filter_map(worst).collect()
}

fn frame_times(run: &Run) -> Vec<[f64; 2]> {
    let since_first =
        |index: usize| (run.frames[index].finished - run.frames[0].finished).as_secs_f64();
    let intervals = run.intervals_ms().into_iter().enumerate();
    let points = intervals.map(|(index, interval)| [since_first(index), interval]);
    thinned(points.collect())
}

fn position_errors(run: &Run) -> Vec<[f64; 2]> {
    let error = |[time, simulated]: [f64; 2]| [time, (simulated - time) * BALL_SPEED];
    thinned(run.seen().into_iter().map(error).collect())
}

fn percentiles(run: &Run) -> Vec<[f64; 2]> {
    let intervals = Sample::new(run.intervals_ms());
    let point = |percent: usize| [percent as f64, intervals.percentile(percent)];
    (0..=100).map(point).collect()
}

fn set_up(comparison: &Comparison) -> Markup {
    let describe = |it: &Figures| {
        let vsync = match it.vsync_effective {
            Some(true) => "held to the display's rate",
            Some(false) => "not held to the display's rate",
            None => "too slow to tell whether the display holds it",
        };
        let explanation = it.pacing.explanation();
        (
            it.pacing.name(),
            format!("{}, {vsync}. {explanation}", it.present_mode),
        )
    };
    let adapter = comparison
        .adapter
        .as_deref()
        .unwrap_or("none: this is a model");
    let refresh = comparison
        .refresh_hz
        .map_or("not reported".into(), |hz| format!("{hz} Hz"));
    let mut facts = vec![
        ("Scene", comparison.scene.clone()),
        ("Adapter", adapter.into()),
        ("Refresh rate", refresh),
    ];
    facts.extend(
        comparison
            .true_hz
            .map(|hz| ("Its true rate", format!("{hz:.3} Hz"))),
    );
    facts.extend(
        (comparison.size).map(|[width, height]| ("Picture", format!("{width} × {height}"))),
    );
    facts.extend(comparison.environment.facts());
    facts.extend(comparison.modes.iter().map(describe));
    report::facts(&facts)
}

fn method(comparison: &Comparison) -> Markup {
    html! {
        p {
            @if let Some(jitter) = comparison.jitter_ms {
                "The window's own schedulers ran on a virtual clock, in front of an ideal display \
                that shows the newest finished frame at each refresh. Under Fifo it shows them in \
                order, and under vsync " (comparison.queue.unwrap_or(0)) " may wait while the next \
                is drawn. Drawing takes " (comparison.draw_ms.unwrap_or(0.0)) " ms. "
                @if let Some(sleep) = comparison.sleep_ms { "The sleeping modes aim for " (sleep) " ms. " }
                @if let Some(timer) = comparison.timer_ms { "A sleep ends only at a multiple of " (timer) " ms. " }
                @if jitter > 0.0 { "A wake-up is late by up to " (jitter) " ms." }
                @else { "Wake-ups are never late." }
            } @else {
                "Each mode ran in the same window, after a warm-up. Intervals are between calls to \
                present. "
                @if comparison.is_estimated() {
                    "The system gave no display times, so they are estimated. Under vsync they lie \
                    on a grid fitted to the times at which Fifo let the loop go on. The other modes' \
                    frames are given to an ideal display, with the first half-way between two \
                    refreshes. Where no display keeps time, the animation error is taken against the \
                    present times, and repeats, skips and latency cannot be known."
                } @else {
                    "The window system reported when each frame was shown, or that it never was."
                }
            }
        }
        p {
            "FPS is frames over time. The 1% low is the rate of the mean of the slowest 1% of \
            intervals, and jitter is their standard deviation. Animation error is the simulated \
            time step less the displayed one. Speed error is simulated time over wall time, less \
            one. A repeat is a refresh with no new frame, and a skip is a frame never shown. \
            Latency is the mean time from the start of a frame's work to its display. CPU use is \
            that of the whole process, where 100% is one core. The scatter is the 95% confidence \
            interval of the rms error, from five parts of the run."
        }
    }
}
