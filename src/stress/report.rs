//! The files of `stress --out`.

use std::path::Path;

use anyhow::Result;
use maud::{Markup, html};
use serde::Serialize;

use super::{Outcome, Step};
use crate::output::report::{self, Axis, Plot, Series, Trace};
use crate::simulation::Physics;

/// An outcome, and the conditions under which it was measured.
#[derive(Serialize)]
pub struct Report {
    pub scene: String,
    pub physics: Physics,
    pub threads: usize,
    pub simd: &'static str,
    pub headless: bool,
    /// Of the picture, if one was drawn and its size was fixed.
    pub size: Option<[u32; 2]>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

impl Report {
    pub fn write(&self, dir: &Path) -> Result<()> {
        report::write(dir, &self.page()?, self, "steps.csv", &self.outcome.steps)
    }

    fn page(&self) -> Result<Markup> {
        let rows: Vec<Vec<String>> = self.outcome.rows().map(Vec::from).collect();
        let body = html! {
            p.verdict { (self.outcome.summary()) }
            (self.plot().figure()?)
            h2 { "Steps, in the order measured" }
            (report::table(&Outcome::COLUMNS, &rows))
            h2 { "Method" }
            (report::facts(&self.facts()))
            p { (self.method()) }
        };
        Ok(report::page(&format!("Stress test: {}", self.scene), body))
    }

    fn plot(&self) -> Plot<'_> {
        type Cost = fn(&Step) -> Option<f64>;
        let costs: [(&str, Trace, Cost); 4] = [
            ("tick", Trace::LineWithDots, |step| Some(step.tick_ms)),
            ("draw", Trace::LineWithDots, |step| step.draw_ms),
            ("publish", Trace::LineWithDots, |step| step.publish_ms),
            // Without dots, so that a cost which is nearly all of it still shows.
            ("whole frame", Trace::Line, |step| {
                step.draw_ms.map(|_| 1e3 / step.fps)
            }),
        ];
        let mut steps = self.outcome.steps.clone();
        steps.sort_by_key(|step| step.balls);
        let series = costs
            .into_iter()
            .enumerate()
            .map(|(color, (name, trace, cost))| {
                let point = |step: &Step| Some([step.balls as f64, cost(step)?]);
                Series {
                    name,
                    color,
                    trace,
                    points: steps.iter().filter_map(point).collect(),
                }
            });
        Plot {
            title: "Cost against count",
            x: Axis::log("balls"),
            y: Axis::log("milliseconds"),
            series: series.filter(|series| !series.points.is_empty()).collect(),
            mark: Some((
                "one frame at the target rate",
                1e3 / self.outcome.target_fps,
            )),
            small: false,
        }
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let physics = match self.physics {
            Physics::Cpu => format!("CPU; threads: {}; SIMD: {}", self.threads, self.simd),
            Physics::Gpu => "on the adapter".to_owned(),
        };
        let mut facts = vec![("Scene", self.scene.clone()), ("Physics", physics)];
        facts.extend(self.outcome.adapter.clone().map(|name| ("Adapter", name)));
        facts.extend(
            self.size
                .map(|[width, height]| ("Picture", format!("{width} × {height}"))),
        );
        facts
    }

    fn method(&self) -> String {
        let work = match (self.headless, self.size) {
            (false, _) => "The simulation and the window ran on their own threads.",
            (true, Some(_)) => "Each frame was a tick, publishing and drawing, one after another.",
            (true, None) => "Each frame was a tick of the solver alone; nothing was drawn.",
        };
        format!(
            "{work} A count held if, after a warm-up, frames and ticks both reached {:.1} a second. \
             The count doubled until it failed, and the gap was then halved to within 5%.",
            self.outcome.pass_fps
        )
    }
}
