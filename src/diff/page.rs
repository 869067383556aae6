//! A diff for the terminal, and the files of `diff --out`.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use maud::{Markup, html};
use serde::Serialize;

use super::conditions::Condition;
use super::figure::{Figure, Verdict};
use super::saved::Kind;
use super::{Diff, Overlay};
use crate::output::report::{self, Axis, Plot, Series, Trace};

const METHOD: &str = "Each figure has a range, in which another run of the same thing would put \
                      it. The range of a ratio combines the two. B is called better or worse only \
                      where that range leaves out 1.";

/// A line of `figures.csv`.
#[derive(Serialize)]
struct Row<'a> {
    figure: &'a str,
    a: f64,
    b: f64,
    ratio: Option<f64>,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
    verdict: Verdict,
}

impl Diff {
    pub fn write(&self, dir: &Path) -> Result<()> {
        let rows = self.findings.figures.iter().map(|figure| Row {
            figure: &figure.name,
            a: figure.a,
            b: figure.b,
            ratio: figure.ratio,
            ratio_low: figure.ratio_range.map(|[low, _]| low),
            ratio_high: figure.ratio_range.map(|[_, high]| high),
            verdict: figure.verdict,
        });
        report::write(dir, &self.page()?, self, "figures.csv", rows)
    }

    fn names(&self) -> [String; 2] {
        [format!("A: {}", self.a), format!("B: {}", self.b)]
    }

    fn rows(&self) -> Vec<Vec<String>> {
        self.findings.figures.iter().map(Figure::cells).collect()
    }

    pub(super) fn page(&self) -> Result<Markup> {
        let names = self.names();
        let differing = Vec::from_iter(self.conditions.iter().map(Condition::cells));
        let shared = self.shared_conditions.iter().filter(|it| !it.a.is_null());
        let shared = Vec::from_iter(shared.map(|it| (&*it.name, it.cells().swap_remove(1))));
        let plots = html! {
            @for overlay in &self.findings.overlays { (self.plot(overlay, &names).figure()?) }
        };
        let body = html! {
            p { (names[0]) br; (names[1]) }
            p.verdict { (self.findings.summary) }
            @for note in &self.notes { p.note { (note) } }
            (report::table(&Figure::COLUMNS, &self.rows()))
            @if self.command == Kind::Compare { div.grid { (plots) } } @else { (plots) }
            h2 { "Conditions that differ" }
            @if differing.is_empty() { p { "None that both record." } } @else {
                div.words { (report::table(&["condition", "A", "B"], &differing)) }
            }
            h2 { "Conditions in common" }
            (report::facts(&shared))
            h2 { "Method" }
            p { (METHOD) }
        };
        let title = format!("Two results of {}", self.command);
        Ok(report::page(&title, body))
    }

    fn plot<'a>(&self, overlay: &'a Overlay, names: &'a [String; 2]) -> Plot<'a> {
        let ([x, y], trace) = match self.command {
            Kind::Stress => (overlay.axes.map(Axis::log), Trace::DotsWithTrend),
            Kind::Bench | Kind::Compare => (overlay.axes.map(Axis::linear), Trace::LineWithDots),
        };
        let series = [0, 1].map(|side| Series {
            name: &names[side],
            color: side,
            trace,
            points: overlay.points[side].clone(),
        });
        Plot {
            title: &overlay.title,
            x,
            y,
            series: series.into(),
            mark: None,
            small: self.command == Kind::Compare,
        }
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n", self.names().join("\n"))?;
        let mut rows = self.rows();
        rows.insert(0, Figure::COLUMNS.map(String::from).into());
        let widths: [usize; 6] = std::array::from_fn(|column| {
            let lengths = rows.iter().map(|row| row[column].chars().count());
            // The formatter refuses a huge width, and a name in a result can be of any length.
            lengths.max().unwrap_or(0).min(60)
        });
        for row in &rows {
            write!(f, "{:1$}", row[0], widths[0])?;
            (1..5).try_for_each(|column| write!(f, "  {:>1$}", row[column], widths[column]))?;
            writeln!(f, "  {}", row[5])?;
        }
        match self.conditions.is_empty() {
            true => writeln!(f, "\nNo condition that both record differs.")?,
            false => writeln!(f, "\nConditions that differ:")?,
        }
        for cells in self.conditions.iter().map(Condition::cells) {
            writeln!(
                f,
                "  {:10}  A: {}\n  {:10}  B: {}",
                cells[0], cells[1], "", cells[2]
            )?;
        }
        (self.notes.iter()).try_for_each(|note| writeln!(f, "\n{note}"))?;
        write!(f, "\n{}", self.findings.summary)
    }
}
