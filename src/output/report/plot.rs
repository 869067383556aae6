//! Plots as inline SVG, with the caption and the legend in HTML.

use std::ops::Range;

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

/// Okabe and Ito's colours, which readers with colour blindness can tell apart.
const PALETTE: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const INK: RGBColor = RGBColor(91, 102, 118);
const RULE: RGBColor = RGBColor(229, 233, 240);

pub struct Plot<'a> {
    pub title: &'a str,
    pub x: Axis<'a>,
    pub y: Axis<'a>,
    pub series: Vec<Series<'a>>,
    /// A dashed, named line across the plot at this y.
    pub mark: Option<(&'a str, f64)>,
    /// Half as wide, for use in a `div.grid`.
    pub small: bool,
}

#[derive(Clone, Copy)]
pub struct Axis<'a> {
    label: &'a str,
    is_log: bool,
    /// It covers these two values, besides its plot's own.
    span: Option<[f64; 2]>,
}

pub struct Series<'a> {
    /// Empty for none in the legend.
    pub name: &'a str,
    /// A place in the palette.
    pub color: usize,
    pub trace: Trace,
    /// Those that an axis cannot show are left out.
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trace {
    Line,
    LineWithDots,
    Dots,
    /// Dots, and a line through their [`trend`].
    DotsWithTrend,
}

/// A curve through scattered points of positive x, in rising order. Points within a quarter of each
/// other in x count as one, at their medians.
pub fn trend(mut points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let (mut rest, mut curve) = (&mut points[..], Vec::new());
    while let Some(&[first, _]) = rest.first() {
        let group;
        (group, rest) = rest.split_at_mut(rest.partition_point(|&[x, _]| x <= first * 1.25).max(1));
        let x = group[group.len() / 2][0];
        group.sort_by(|a, b| a[1].total_cmp(&b[1]));
        curve.push([x, group[group.len() / 2][1]]);
    }
    curve
}

impl<'a> Axis<'a> {
    pub fn linear(label: &'a str) -> Self {
        Self {
            label,
            is_log: false,
            span: None,
        }
    }

    pub fn log(label: &'a str) -> Self {
        Self {
            label,
            is_log: true,
            span: None,
        }
    }

    /// Covers these values too, so that several plots can share a scale.
    pub fn covering(self, values: impl Iterator<Item = f64>) -> Self {
        Self {
            span: extremes(values),
            ..self
        }
    }

    fn shows(self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !self.is_log)
    }

    /// The ticks of a logarithmic axis crowd together towards the end of each decade.
    fn tick_label(self, value: &f64) -> String {
        match self.is_log && format!("{value:.0e}").starts_with(['6', '8', '9']) {
            true => String::new(),
            false => tick_label(value),
        }
    }

    /// Covers the values with some room, and zero too on a linear axis.
    fn range(self, values: impl Iterator<Item = f64>) -> Range<f64> {
        let Some([low, high]) = extremes(values.chain(self.span.into_iter().flatten())) else {
            return 1.0..10.0;
        };
        if self.is_log {
            return low / 1.3..high * 1.3;
        }
        let (low, high) = (low.min(0.0) * 1.05, high.max(0.0) * 1.05);
        low..high.max(low + 1.0)
    }
}

fn extremes(values: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    let pairs = values.map(|value| [value; 2]);
    pairs.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

impl Series<'_> {
    fn ink(&self) -> RGBColor {
        PALETTE[self.color % PALETTE.len()]
    }
}

impl Plot<'_> {
    /// A `figure` element.
    pub fn figure(&self) -> Result<Markup> {
        let points = || self.series.iter().flat_map(|series| self.shown(series));
        let x = self.x.range(points().map(|(x, _)| x));
        let mark = self.mark.map(|(_, y)| y);
        let y = self.y.range(points().map(|(_, y)| y).chain(mark));
        let across = x.clone();
        let svg = match (self.x.is_log, self.y.is_log) {
            (false, false) => self.svg(x, y, across),
            (false, true) => self.svg(x, y.log_scale(), across),
            (true, false) => self.svg(x.log_scale(), y, across),
            (true, true) => self.svg(x.log_scale(), y.log_scale(), across),
        }?;
        let css = |RGBColor(red, green, blue)| format!("color:rgb({red},{green},{blue})");
        Ok(html! {
            figure {
                figcaption { (self.title) }
                div.legend {
                    @for series in self.series.iter().filter(|series| !series.name.is_empty()) {
                        span { i style=(css(series.ink())) {} (series.name) }
                    }
                    @if let Some((name, _)) = self.mark {
                        span { i.mark style=(css(INK)) {} (name) }
                    }
                }
                (PreEscaped(svg))
            }
        })
    }

    fn shown(&self, series: &Series) -> impl Iterator<Item = (f64, f64)> {
        let points = series.points.iter().map(|&[x, y]| (x, y));
        points.filter(|&(x, y)| self.x.shows(x) && self.y.shows(y))
    }

    fn svg<X, Y>(&self, x: X, y: Y, across: Range<f64>) -> Result<String>
    where
        X: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let mut svg = String::new();
        let size = if self.small { (460, 200) } else { (940, 340) };
        let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .margin(10)
            .x_label_area_size(40)
            .y_label_area_size(58)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .x_desc(self.x.label)
            .y_desc(self.y.label)
            .x_labels(if self.small { 6 } else { 12 })
            .y_labels(if self.small { 5 } else { 8 })
            .x_label_formatter(&|value| self.x.tick_label(value))
            .y_label_formatter(&|value| self.y.tick_label(value))
            .label_style(("sans-serif", 16).into_font().color(&INK))
            .axis_style(INK)
            .bold_line_style(RULE)
            .max_light_lines(0)
            .draw()?;
        if let Some((_, y)) = self.mark {
            let ends = [(across.start, y), (across.end, y)];
            chart.draw_series(DashedLineSeries::new(ends, 6, 5, INK.into()))?;
        }
        for series in &self.series {
            let style = series.ink().filled().stroke_width(2);
            let points = Vec::from_iter(self.shown(series));
            let line = match series.trace {
                Trace::Line | Trace::LineWithDots => points.clone(),
                Trace::Dots => Vec::new(),
                Trace::DotsWithTrend => {
                    let curve = trend(points.iter().map(|&point| point.into()).collect());
                    curve.into_iter().map(Into::into).collect()
                }
            };
            chart.draw_series(LineSeries::new(line, style))?;
            if series.trace != Trace::Line {
                chart.draw_series(points.into_iter().map(|at| Circle::new(at, 3, style)))?;
            }
        }
        area.present()?;
        drop((chart, area));
        Ok(svg)
    }
}

/// As short as a round number can be: 0.25, 40, 200k, 1.5M.
fn tick_label(value: &f64) -> String {
    let (value, suffix) = match value.abs() {
        1e6.. => (value / 1e6, "M"),
        1e3.. => (value / 1e3, "k"),
        _ => (*value, ""),
    };
    // Adding zero turns -0 into 0.
    format!("{}{suffix}", (value * 1e6).round() / 1e6 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figure(axis: Axis, points: Vec<[f64; 2]>) -> String {
        let series = Series {
            name: axis.label,
            color: 0,
            trace: Trace::LineWithDots,
            points,
        };
        let plot = Plot {
            title: axis.label,
            x: axis,
            y: axis,
            series: vec![series],
            mark: None,
            small: false,
        };
        plot.figure().unwrap().0
    }

    #[test]
    fn labels_stay_text() {
        let figure = figure(Axis::linear("<b>"), vec![[1.0, 2.0]]);
        assert!(!figure.contains("<b>"));
        assert_eq!(figure.matches("&lt;b&gt;").count(), 4);
    }

    #[test]
    fn points_that_an_axis_cannot_show_are_left_out() {
        let points = vec![[0.0, 1.0], [f64::NAN, 1.0], [2.0, 5.0]];
        let dots = |axis, points| figure(axis, points).matches("<circle").count();
        assert_eq!(dots(Axis::log("x"), points.clone()), 1);
        assert_eq!(dots(Axis::linear("x"), points), 2);
        assert_eq!(dots(Axis::log("x"), vec![]), 0);
    }

    #[test]
    fn a_shared_scale_is_the_same_whatever_the_plot_holds() {
        let axis = Axis::linear("y").covering([-20.0, 3.0, 40.0].into_iter());
        assert_eq!(axis.range([3.0].into_iter()), -21.0..42.0);
    }

    #[test]
    fn a_trend_passes_through_the_middle_of_each_cluster() {
        let points = vec![[11.0, 9.0], [1.0, 1.0], [10.0, 5.0], [12.0, 4.0]];
        assert_eq!(trend(points), [[1.0, 1.0], [11.0, 5.0]]);
    }

    #[test]
    fn tick_labels_are_short() {
        let labels = [0.1 + 0.2, -0.0, 40.0, 2e5, 1.5e6].map(|value| tick_label(&value));
        assert_eq!(labels, ["0.3", "0", "40", "200k", "1.5M"]);
        let crowded = [7e3, 9e3, 1e4].map(|value| Axis::log("").tick_label(&value));
        assert_eq!(crowded, ["7k", "", "10k"]);
    }
}
