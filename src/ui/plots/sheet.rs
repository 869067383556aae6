//! A plot's numbers as columns, in the units on show. The chart and the CSV both read them here.

use std::ops::Range;

use super::topic::{Read, Source, Topic};
use crate::session::{BINS, HISTOGRAM_END, maxwell_boltzmann};
use crate::ui::widgets::{Figure, Sign};
use crate::ui::{Action, csv, theme};
use crate::units::Quantity;

/// Samples further apart than this have a stretch between them in which nothing was measured.
const LONGEST_STEP_TICKS: u64 = 120;

pub struct Column<'a> {
    /// Beside its sign in the legend.
    pub name: String,
    pub full_name: String,
    pub quantity: Quantity,
    pub sign: Sign,
    pub is_hidden: bool,
    value: Box<dyn Fn(usize) -> Option<f64> + 'a>,
}

/// A row is a sample, or a bin of the histogram.
pub struct Sheet<'a> {
    pub source: Source<'a>,
    pub topic: Topic,
    /// `None` for the histogram.
    pub against: Option<Topic>,
    pub x: Column<'a>,
    pub series: Vec<Column<'a>>,
    pub rows: Range<usize>,
}

/// A row and its place on the chart.
pub type Point = (usize, [f64; 2]);

impl<'a> Column<'a> {
    pub fn value(&self, row: usize) -> Option<f64> {
        (self.value)(row).filter(|value| value.is_finite())
    }

    fn sampled(source: Source<'a>, topic: Topic, index: usize, series: (String, Read<'a>)) -> Self {
        let samples = &source.input.status.measurements.samples;
        let ((name, read), factor) = (series, source.units.factor(topic.quantity()));
        Self {
            full_name: topic.full_name(&name),
            name,
            quantity: topic.quantity(),
            sign: Sign::nth(index),
            is_hidden: false,
            value: Box::new(move |row| Some(read(samples.get(row)?)? * factor)),
        }
    }

    /// The series called `name`, or a column with no values if it is gone.
    fn named(source: Source<'a>, topic: Topic, name: &str) -> Self {
        let found = topic.series(source).into_iter().find(|it| it.0 == name);
        let series = found.unwrap_or_else(|| (name.to_owned(), Box::new(|_| None)));
        Self::sampled(source, topic, 0, series)
    }

    fn binned(name: &str, sign: Sign, value: impl Fn(usize) -> f64 + 'a) -> Self {
        Self {
            name: name.to_owned(),
            full_name: name.to_owned(),
            quantity: Quantity::Plain,
            sign,
            is_hidden: false,
            value: Box::new(move |bin| Some(value(bin))),
        }
    }
}

impl<'a> Sheet<'a> {
    /// `topic` against one series of another, over the last `seconds` of the scene's time.
    pub fn new(source: Source<'a>, topic: Topic, against: (Topic, &str), seconds: f64) -> Self {
        if topic == Topic::Speeds {
            return Self::histogram(source);
        }
        let status = source.input.status;
        let samples = &status.measurements.samples;
        let ticks = (seconds * status.scene.ticks_per_s).round() as u64;
        let series = (topic.series(source).into_iter().enumerate())
            .filter(|(_, (name, _))| (topic, name.as_str()) != against)
            .map(|(index, series)| Column::sampled(source, topic, index, series));
        Self {
            source,
            topic,
            against: Some(against.0),
            x: Column::named(source, against.0, against.1),
            series: series.collect(),
            rows: samples.count_before(status.tick.saturating_sub(ticks))..samples.len(),
        }
    }

    fn histogram(source: Source<'a>) -> Self {
        let densities = &source.input.status.measurements.histogram;
        let middle = |bin: usize| (bin as f64 + 0.5) * HISTOGRAM_END / BINS as f64;
        let [bars, curve] = [
            Sign(Figure::TallBar, theme::CHOSEN),
            Sign(Figure::Line, theme::WARN),
        ];
        let theory = move |bin| maxwell_boltzmann(middle(bin));
        Self {
            source,
            topic: Topic::Speeds,
            against: None,
            x: Column::binned("Speed / rms speed", curve, middle),
            series: vec![
                Column::binned("measured", bars, |bin| densities[bin]),
                Column::binned("Maxwell-Boltzmann", curve, theory),
            ],
            rows: 0..BINS,
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = &Column<'a>> {
        self.series.iter().filter(|series| !series.is_hidden)
    }

    /// The unbroken stretches of a series, with about `most` points in all. Each group of rows
    /// leaves its lowest and its highest, so that no peak is lost.
    pub fn stretches(&self, series: &Column, most: usize) -> Vec<Vec<Point>> {
        let group = (2 * self.rows.len() / most.max(1)).next_power_of_two();
        let mut stretches: Vec<Vec<Point>> = Vec::new();
        let (mut stretch, mut last_row) = (Vec::new(), None);
        for row in self.rows.clone() {
            let (Some(x), Some(y)) = (self.x.value(row), series.value(row)) else {
                continue;
            };
            if last_row
                .replace(row)
                .is_some_and(|last| !self.follows(last, row))
            {
                stretches.push(std::mem::take(&mut stretch));
            }
            stretch.push((row, [x, y]));
        }
        stretches.extend((!stretch.is_empty()).then_some(stretch));
        if group > 2 {
            stretches.iter_mut().for_each(|it| *it = thinned(it, group));
        }
        stretches
    }

    /// Every row in which a series on show has a value.
    pub fn save(&self) -> Action {
        let is_timed = self.against.is_some_and(|topic| topic != Topic::Time);
        let time = is_timed.then(|| Column::named(self.source, Topic::Time, ""));
        let columns = Vec::from_iter(time.iter().chain([&self.x]).chain(self.shown()));
        let heading = |it: &&Column| csv::heading(self.source.units, it.quantity, &it.full_name);
        let headings = Vec::from_iter(columns.iter().map(heading));
        let rows = (self.rows.clone())
            .filter(|&row| self.x.value(row).is_some())
            .filter(|&row| self.shown().any(|series| series.value(row).is_some()))
            .map(|row| columns.iter().map(|it| csv::cell(it.value(row))).collect());
        let status = self.source.input.status;
        csv::save(status, self.topic.title(), &headings, rows)
    }

    fn follows(&self, last: usize, row: usize) -> bool {
        let samples = &self.source.input.status.measurements.samples;
        let tick = |row| samples.get(row).map_or(0, |sample| sample.totals.tick);
        self.against.is_none() || (row == last + 1 && tick(row) - tick(last) <= LONGEST_STEP_TICKS)
    }
}

/// Groups are counted from row 0, so that a plot which scrolls does not shimmer.
fn thinned(points: &[Point], group: usize) -> Vec<Point> {
    let by_height = |a: &&Point, b: &&Point| a.1[1].total_cmp(&b.1[1]);
    let extremes = points
        .chunk_by(|a, b| a.0 / group == b.0 / group)
        .flat_map(|group| {
            [
                group.iter().min_by(by_height),
                group.iter().max_by(by_height),
            ]
        });
    let mut kept = Vec::from_iter(
        extremes
            .chain([points.first(), points.last()])
            .flatten()
            .copied(),
    );
    kept.sort_by_key(|point| point.0);
    kept.dedup_by_key(|point| point.0);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_both_ends_and_every_peak() {
        let height = |row| match row {
            333 => 9.0,
            500 => -9.0,
            _ => 0.0,
        };
        let points = Vec::from_iter((0..1_024).map(|row| (row, [row as f64, height(row)])));
        let rows = Vec::from_iter(thinned(&points, 64).into_iter().map(|point| point.0));
        assert!(rows.len() <= 2 * 16 + 2 && rows.is_sorted());
        assert!([0, 333, 500, 1_023].iter().all(|row| rows.contains(row)));
    }
}
