//! The result of `bench`: as JSON, as a table and as a page.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use indicatif::HumanCount;
use maud::{Markup, html};
use serde::Serialize;

use super::{Conditions, Costs, grouped};
use crate::output::report::{self, Axis, Plot, Series, Trace};
use crate::pacing::{Sample, Spread};
use crate::simulation::Physics;
use crate::system::environment::Environment;

/// A run is cut into this many stretches, whose scatter tells how steady the machine was.
const STRETCHES: usize = 20;

#[derive(Serialize)]
pub struct Bench {
    #[serde(flatten)]
    conditions: Conditions,
    /// The mean over the ticks.
    balls: usize,
    /// The fewest and the most, where sources or drains make balls come and go.
    #[serde(skip_serializing_if = "Option::is_none")]
    balls_range: Option<[usize; 2]>,
    ticks: u64,
    world: [f64; 2],
    /// `quads`, or `splats` if the compute pass took the tiny balls.
    drawn_as: Option<&'static str>,
    tick_ms: Spread,
    publish_ms: Option<Spread>,
    draw_ms: Option<Spread>,
    stretch_ms: Stretches,
    #[serde(skip)]
    frames: Vec<Costs>,
}

/// The mean of each cost in each stretch of the run.
#[derive(Serialize)]
struct Stretches {
    tick: Vec<f64>,
    publish: Option<Vec<f64>>,
    draw: Option<Vec<f64>>,
}

impl Bench {
    /// There must be a frame. `drawn_as` is `None` if nothing was drawn.
    pub fn new(
        conditions: Conditions,
        (world, has_flow): ([f64; 2], bool),
        drawn_as: Option<&'static str>,
        frames: Vec<Costs>,
    ) -> Self {
        type Cost = fn(&Costs) -> f64;
        let [tick, publish, draw]: [Cost; 3] =
            [|it| it.tick_ms, |it| it.publish_ms, |it| it.draw_ms];
        let spread =
            |frames: &[Costs], cost: Cost| Sample::new(frames.iter().map(cost).collect()).spread();
        let count = STRETCHES.min(frames.len());
        let stretch = |index: usize| {
            &frames[index * frames.len() / count..(index + 1) * frames.len() / count]
        };
        let along = |cost| {
            (0..count)
                .map(|index| spread(stretch(index), cost).mean)
                .collect()
        };
        let counts = || frames.iter().map(|frame| frame.balls);
        let total: f64 = counts().map(|balls| balls as f64).sum();
        let range = [counts().min(), counts().max()].map(Option::unwrap_or_default);
        Self {
            conditions,
            balls: (total / frames.len() as f64).round() as usize,
            balls_range: has_flow.then_some(range),
            ticks: frames.len() as u64,
            world,
            drawn_as,
            tick_ms: spread(&frames, tick),
            publish_ms: drawn_as.map(|_| spread(&frames, publish)),
            draw_ms: drawn_as.map(|_| spread(&frames, draw)),
            stretch_ms: Stretches {
                tick: along(tick),
                publish: drawn_as.map(|_| along(publish)),
                draw: drawn_as.map(|_| along(draw)),
            },
            frames,
        }
    }

    /// The costs that were measured.
    fn spreads(&self) -> impl Iterator<Item = (&'static str, Spread)> {
        let costs = [
            ("tick", Some(self.tick_ms)),
            ("publish", self.publish_ms),
            ("draw", self.draw_ms),
        ];
        costs
            .into_iter()
            .filter_map(|(name, spread)| Some((name, spread?)))
    }

    /// Follows the count, if that is a mean.
    fn variation(&self) -> String {
        let range = self.balls_range.map(|range| range.map(grouped));
        range.map_or(String::new(), |[fewest, most]| {
            format!(" (on average; from {fewest} to {most})")
        })
    }

    fn rate(&self) -> String {
        let total: f64 = self.spreads().map(|(_, spread)| spread.mean).sum();
        let unit = self.drawn_as.map_or("ticks", |_| "frames");
        // A tick of a few balls can be too short to round to anything.
        format!("{:.1} {unit} a second", 1e3 / total.max(1e-4))
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        report::write(dir, &self.page()?, self, "frames.csv", &self.frames)
    }

    fn page(&self) -> Result<Markup> {
        let row = |(name, it): (&str, Spread)| {
            let figures = [it.mean, it.sd, it.p50, it.p99, it.max].map(|ms| format!("{ms:.3}"));
            std::iter::once(name.to_owned()).chain(figures).collect()
        };
        let rows = Vec::from_iter(self.spreads().map(row));
        let body = html! {
            p.verdict { (grouped(self.balls)) " balls" (self.variation()) " ran at " (self.rate()) "." }
            (report::table(&["ms", "mean", "sd", "p50", "p99", "max"], &rows))
            (self.plot().figure()?)
            h2 { "Conditions" }
            (report::facts(&self.conditions.facts()))
        };
        let title = format!("Benchmark: {}", self.conditions.scene);
        Ok(report::page(&title, body))
    }

    fn plot(&self) -> Plot<'_> {
        let Stretches {
            tick,
            publish,
            draw,
        } = &self.stretch_ms;
        let length = self.ticks as f64 / tick.len() as f64;
        let costs = [
            ("tick", Some(tick)),
            ("draw", draw.as_ref()),
            ("publish", publish.as_ref()),
        ];
        let series = costs
            .into_iter()
            .enumerate()
            .filter_map(|(color, (name, means))| {
                let point = |(index, &ms): (usize, &f64)| [(index as f64 + 0.5) * length, ms];
                Some(Series {
                    name,
                    color,
                    trace: Trace::LineWithDots,
                    points: means?.iter().enumerate().map(point).collect(),
                })
            });
        Plot {
            title: "Cost along the run",
            x: Axis::linear("tick"),
            y: Axis::linear("milliseconds"),
            series: series.collect(),
            mark: None,
            small: false,
        }
    }
}

impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let conditions = &self.conditions;
        let (balls, ticks) = (HumanCount(self.balls as u64), HumanCount(self.ticks));
        let [width, height] = self.world;
        writeln!(
            f,
            "scene    {}, {width:.0} x {height:.0} px",
            conditions.scene
        )?;
        writeln!(f, "balls    {balls}{}\nticks    {ticks}", self.variation())?;
        match conditions.physics {
            Physics::Cpu => writeln!(
                f,
                "physics  cpu, {}\nthreads  {}",
                conditions.simd, conditions.threads
            )?,
            Physics::Gpu => writeln!(f, "physics  gpu")?,
        }
        let Environment { cpu, cores, .. } = &conditions.environment;
        writeln!(f, "machine  {cpu}; cores: {cores}")?;
        if let Some(adapter) = &conditions.adapter {
            writeln!(f, "adapter  {adapter}")?;
        }
        if let Some(([width, height], way)) = conditions.size.zip(self.drawn_as) {
            writeln!(f, "drawing  {width} x {height} px, {way}")?;
        }

        writeln!(f, "\n{:<8}{:>10}{:>10}{:>10}", "ms", "mean", "p50", "p99")?;
        for (name, Spread { mean, p50, p99, .. }) in self.spreads() {
            writeln!(f, "{name:<8}{mean:>10.3}{p50:>10.3}{p99:>10.3}")?;
        }
        write!(f, "\nThat is {}.", self.rate())
    }
}
