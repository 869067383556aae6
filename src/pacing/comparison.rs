//! Several modes side by side: the JSON object, and the table.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::clock::millis;
use super::verdict::verdict;
use super::{Agenda, DisplayModel, Figures, LoopReport, Run};
use crate::system::environment::Environment;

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
    pub only_fifo: bool,
    pub seconds: f64,
    pub work_ms: f64,
    /// The model's.
    pub jitter_ms: Option<f64>,
    /// The keys of `modes` that rest on estimated display times.
    pub estimated: &'static [&'static str],
    pub modes: Vec<Figures>,
    pub verdict: Vec<String>,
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
            only_fifo: window.only_fifo,
            estimated: &["animation_error_ms", "repeated_per_s", "skipped_per_s"],
            ..Self::new(Source::Measured, scene, agenda, runs)
        };
        comparison.judged()
    }

    fn new(source: Source, scene: &str, agenda: &Agenda, runs: Vec<Run>) -> Self {
        Self {
            source,
            scene: scene.into(),
            adapter: None,
            size: None,
            environment: Environment::here(),
            refresh_hz: None,
            only_fifo: false,
            seconds: agenda.length.as_secs_f64(),
            work_ms: millis(agenda.work),
            jitter_ms: None,
            estimated: &[],
            modes: runs.iter().map(Figures::of).collect(),
            verdict: Vec::new(),
            runs,
        }
    }

    fn judged(self) -> Self {
        Self {
            verdict: verdict(&self),
            ..self
        }
    }

    /// What was run, in a sentence.
    pub fn headline(&self) -> String {
        let display = match self.refresh_hz {
            Some(hz) => format!("a {hz} Hz display"),
            None => "a display with no refresh rate".into(),
        };
        let source = match self.source {
            Source::Measured => "Measured on",
            Source::Model => "A model of",
        };
        let (work, seconds) = (self.work_ms, self.seconds);
        format!(
            "{source} {display}, with {work} ms of work added to each frame, {seconds} s a mode."
        )
    }

    /// The table's column titles.
    pub fn head(&self) -> [&'static str; 10] {
        let [error, repeated, skipped] = match self.source {
            Source::Measured => ["error ms*", "repeat/s*", "skip/s*"],
            Source::Model => ["error ms", "repeat/s", "skip/s"],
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
                known(it.cpu_pct),
            ]
        };
        self.modes.iter().map(row).collect()
    }

    /// Explains the table.
    pub fn footnote(&self) -> &'static str {
        match self.source {
            Source::Measured => {
                "error: rms animation error. *: estimated from present times. -: cannot be known."
            }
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
