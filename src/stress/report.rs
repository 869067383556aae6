//! The result of a search with its conditions, and the files of `stress --out`.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use maud::{Markup, html};
use serde::Serialize;

use super::{Conditions, Loop, Outcome, Step};
use crate::output::report::{self, Axis, Plot, Series, Trace};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub conditions: Conditions,
    pub headless: bool,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outcome.fmt(f)
    }
}

impl Report {
    pub fn new(conditions: Conditions, outcome: Outcome) -> Self {
        Self {
            conditions,
            headless: outcome.rule.run != Loop::Window,
            outcome,
        }
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        report::write(dir, &self.page()?, self, "steps.csv", &self.outcome.steps)
    }

    fn page(&self) -> Result<Markup> {
        let outcome = &self.outcome;
        let rows: Vec<Vec<String>> = outcome.rows().map(Vec::from).collect();
        let body = html! {
            @for line in outcome.summary().into_iter().chain(outcome.advice()) {
                p.verdict { (line) }
            }
            p.note { (outcome.rule) }
            (self.costs().figure()?)
            (self.course().figure()?)
            h2 { "Conditions" }
            (report::facts(&self.conditions.facts()))
            h2 { "Method" }
            p { (self.method()) }
            h2 { "Steps, in the order measured" }
            (report::table(&Outcome::COLUMNS, &rows))
        };
        let title = format!("Stress test: {}", self.conditions.scene);
        Ok(report::page(&title, body))
    }

    fn costs(&self) -> Plot<'_> {
        type Cost = fn(&Step) -> Option<f64>;
        let costs: [(&str, Cost); 3] = [
            ("tick", |step| Some(step.tick_ms)),
            ("draw", |step| step.draw_ms),
            ("publish", |step| step.publish_ms),
        ];
        let series = costs.into_iter().enumerate().map(|(color, (name, cost))| {
            let point = |step: &Step| Some([step.balls as f64, cost(step)?]);
            Series {
                name,
                color,
                trace: Trace::DotsWithTrend,
                points: self.outcome.steps.iter().filter_map(point).collect(),
            }
        });
        Plot {
            title: "Cost against count",
            x: Axis::log("balls"),
            y: Axis::log("milliseconds"),
            series: series.filter(|series| !series.points.is_empty()).collect(),
            mark: Some(("one frame at the pass rate", 1e3 / self.outcome.pass_fps)),
            small: false,
        }
    }

    /// A drift shows here as a border between the two colours that is not level.
    fn course(&self) -> Plot<'_> {
        let outcome = &self.outcome;
        let [low, high] = outcome.max_balls_range;
        let is_near = |step: &Step| low == 0 || (low / 2..=high * 2).contains(&step.balls);
        let series = [("held", 2, true), ("failed", 1, false)].map(|(name, color, held)| {
            let numbered = (1..).zip(&outcome.steps);
            let shown = numbered.filter(|(_, step)| step.held == held && is_near(step));
            let point = |(number, step): (u32, &Step)| [number.into(), step.balls as f64];
            Series {
                name,
                color,
                trace: Trace::Dots,
                points: shown.map(point).collect(),
            }
        });
        Plot {
            title: "The trials near the limit",
            x: Axis::linear("step"),
            y: Axis::linear("balls"),
            series: series.into(),
            mark: (outcome.max_balls > 0).then_some(("the answer", outcome.max_balls as f64)),
            small: false,
        }
    }

    fn method(&self) -> String {
        let work = match self.outcome.rule.run {
            Loop::Window => "The simulation and the window ran on their own threads.",
            Loop::Offscreen => "Each frame was a tick, publishing and drawing, one after another.",
            Loop::Solver => "Each frame was a tick of the solver alone; nothing was drawn.",
        };
        format!(
            "{work} Each trial began at tick 0, and its figures are those of its slowest second. \
             The count doubled until it failed. Counts on either side of the limit then took \
             turns, so that a drift in the machine's speed fell on both alike. The limit is the \
             count that holds in half of its trials, and its range allows for their scatter and \
             for the drift between the earlier and the later ones."
        )
    }
}
