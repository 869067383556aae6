//! Several modes side by side: the JSON object, and the table.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::clock::millis;
use super::stats::rounded;
use super::verdict::verdict;
use super::{Agenda, DisplayModel, Figures, LoopReport, Mode, Run, Work};
use crate::system::environment::Environment;

/// The figures that need display times.
const OF_THE_DISPLAY: [&str; 4] = [
    "animation_error_ms",
    "repeated_per_s",
    "skipped_per_s",
    "latency_ms",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Measured,
    Model,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub source: Source,
    pub scene: String,
    pub adapter: Option<String>,
    /// Of the window, in physical pixels.
    pub size: Option<[u32; 2]>,
    pub environment: Environment,
    pub refresh_hz: Option<f64>,
    /// The rate of the grid that the display was found to keep.
    pub true_hz: Option<f64>,
    pub only_fifo: bool,
    pub seconds: f64,
    /// The mean, without hitches.
    pub work_ms: f64,
    pub work_range_ms: [f64; 2],
    pub hitch_ms: f64,
    pub hitch_every: Option<u32>,
    /// This and the next five are the model's.
    pub jitter_ms: Option<f64>,
    pub draw_ms: Option<f64>,
    pub sleep_ms: Option<f64>,
    pub timer_ms: Option<f64>,
    pub queue: Option<u32>,
    pub vrr_hz: Option<[f64; 2]>,
    /// The keys of `modes` that rest on estimated display times.
    pub estimated: &'static [&'static str],
    pub modes: Vec<Figures>,
    /// The mode that the verdict recommends.
    pub winner: Option<Mode>,
    pub verdict: Vec<String>,
    #[serde(skip)]
    pub work: Work,
    /// One for each of `modes`.
    #[serde(skip)]
    pub runs: Vec<Run>,
}

impl Comparison {
    pub fn modelled(scene: &str, model: &DisplayModel, agenda: &Agenda) -> Result<Self> {
        let runs = agenda
            .modes
            .iter()
            .map(|&mode| model.run(mode, agenda.length));
        let comparison = Self {
            refresh_hz: Some(model.refresh_hz),
            jitter_ms: Some(millis(model.jitter)),
            draw_ms: Some(millis(model.draw)),
            sleep_ms: model.sleep.map(millis),
            timer_ms: model.timer.map(millis),
            queue: Some(model.queue),
            vrr_hz: model.variable.map(|range| [range.low, range.high]),
            ..Self::new(Source::Model, scene, agenda, runs.collect::<Result<_>>()?)
        };
        Ok(comparison.judged())
    }

    pub fn measured(
        scene: &str,
        adapter: &str,
        window: &LoopReport,
        agenda: &Agenda,
        runs: Vec<Run>,
    ) -> Self {
        let comparison = Self {
            adapter: Some(adapter.into()),
            refresh_hz: window.refresh_hz,
            true_hz: window.true_hz.map(rounded),
            only_fifo: window.only_fifo,
            ..Self::new(Source::Measured, scene, agenda, runs)
        };
        comparison.judged()
    }

    fn new(source: Source, scene: &str, agenda: &Agenda, runs: Vec<Run>) -> Self {
        let work = agenda.work;
        let is_estimated = runs.iter().any(|run| run.is_estimated);
        Self {
            source,
            scene: scene.into(),
            adapter: None,
            size: None,
            environment: Environment::here(),
            refresh_hz: None,
            true_hz: None,
            only_fifo: false,
            seconds: agenda.length.as_secs_f64(),
            work_ms: millis(work.mean()),
            work_range_ms: work.range_ms(),
            hitch_ms: millis(work.hitch),
            hitch_every: (!work.hitch.is_zero()).then_some(work.hitch_every),
            jitter_ms: None,
            draw_ms: None,
            sleep_ms: None,
            timer_ms: None,
            queue: None,
            vrr_hz: None,
            estimated: if is_estimated { &OF_THE_DISPLAY } else { &[] },
            modes: runs.iter().map(Figures::of).collect(),
            winner: None,
            verdict: Vec::new(),
            work,
            runs,
        }
    }

    fn judged(self) -> Self {
        let (winner, verdict) = verdict(&self);
        Self {
            winner,
            verdict,
            ..self
        }
    }

    /// What was run, in a sentence.
    pub fn headline(&self) -> String {
        let display = match (self.vrr_hz, self.refresh_hz) {
            (Some([low, high]), _) => format!("a display that varies from {low} to {high} Hz"),
            (None, Some(hz)) => format!("a {hz} Hz display"),
            (None, None) => "a display with no refresh rate".into(),
        };
        let source = match self.source {
            Source::Measured => "Measured on",
            Source::Model => "A model of",
        };
        let (work, seconds) = (self.work, self.seconds);
        format!("{source} {display}, with {work}, {seconds} s a mode.")
    }

    pub fn is_estimated(&self) -> bool {
        !self.estimated.is_empty()
    }

    /// The table's column titles.
    pub fn head(&self) -> [&'static str; 11] {
        let [error, repeated, skipped, latency] = match self.is_estimated() {
            true => ["error ms*", "repeat/s*", "skip/s*", "latency ms*"],
            false => ["error ms", "repeat/s", "skip/s", "latency ms"],
        };
        [
            "mode",
            "present",
            "FPS",
            "1% low",
            "jitter ms",
            error,
            "speed %",
            repeated,
            skipped,
            latency,
            "CPU %",
        ]
    }

    pub fn rows(&self) -> Vec<Vec<String>> {
        let known = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.1}"));
        let row = |it: &Figures| {
            vec![
                it.pacing.to_string(),
                it.present_mode.to_string(),
                format!("{:.1}", it.fps),
                format!("{:.1}", it.low_1pct_fps),
                format!("{:.2}", it.interval_ms.sd),
                format!("{:.2}", it.animation_error_ms.rms),
                format!("{:+.2}", it.speed_error_pct).replace("-0.00", "+0.00"),
                known(it.repeated_per_s),
                known(it.skipped_per_s),
                known(it.latency_ms.map(|latency| latency.mean)),
                known(it.cpu_pct),
            ]
        };
        self.modes.iter().map(row).collect()
    }

    /// Explains the table.
    pub fn footnote(&self) -> &'static str {
        match self.source {
            Source::Measured if self.is_estimated() => {
                "error: rms animation error. *: estimated from present times. -: cannot be known."
            }
            Source::Measured => "error: rms animation error. Display times are the system's own.",
            Source::Model => "error: rms animation error. -: not modelled.",
        }
    }
}

/// The headline, the table and the verdict, for a terminal.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        if let Some(adapter) = &self.adapter {
            writeln!(f, "Adapter: {adapter}")?;
        }
        writeln!(f)?;
        let mut rows = self.rows();
        rows.insert(0, self.head().map(String::from).into());
        for row in &rows {
            for (column, cell) in row.iter().enumerate() {
                let width = rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
                match column {
                    0 => write!(f, "{cell:width$}")?,
                    1 => write!(f, "  {cell:width$}")?,
                    _ => write!(f, "  {cell:>width$}")?,
                }
            }
            writeln!(f)?;
        }
        writeln!(f, "{}\n", self.footnote())?;
        self.verdict
            .iter()
            .try_for_each(|line| writeln!(f, "{line}"))
    }
}
