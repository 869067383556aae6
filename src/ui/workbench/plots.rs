//! Energy and momentum over time, and the speeds against the Maxwell–Boltzmann curve.

use egui::{Color32, Ui};
use egui_plot::{Bar, BarChart, HLine, Line, PlotPoints};

use crate::session::{BINS, HISTOGRAM_END, Sample, Status, maxwell_boltzmann};
use crate::ui::{theme, widgets};

const HEIGHT: f32 = 62.0;

type Series = (Color32, &'static str, fn(&Sample) -> f64);

const ENERGY: [Series; 2] = [
    (theme::GOOD, "total", |sample| sample.totals.energy.total()),
    (theme::ACCENT, "kinetic", |sample| {
        sample.totals.energy.kinetic()
    }),
];
const MOMENTUM: [Series; 2] = [
    (theme::ACCENT, "x", |sample| sample.totals.momentum[0]),
    (theme::WARN, "y", |sample| sample.totals.momentum[1]),
];

pub fn show(ui: &mut Ui, status: &Status) {
    ui.spacing_mut().item_spacing.y = 4.0;
    // Without gravity the two energies are one line, so the one behind is wider.
    show_series(ui, status, "Energy", &ENERGY, [3.0, 1.0]);
    show_series(ui, status, "Momentum", &MOMENTUM, [1.5; 2]);
    show_speeds(ui, &status.measurements.histogram);
}

fn show_series(ui: &mut Ui, status: &Status, title: &str, series: &[Series; 2], widths: [f32; 2]) {
    let samples = &status.measurements.samples;
    let [first, latest] =
        [samples.get(0), samples.last()].map(|end| end.cloned().unwrap_or_default());
    let [from, to] = [&first, &latest].map(|sample| widgets::grouped(sample.totals.tick as usize));
    let caption = match samples.len() {
        0 | 1 => "start the scene to plot it".to_owned(),
        _ => format!("ticks {from} to {to}"),
    };
    widgets::captioned_section(ui, title, &caption);
    widgets::plot(title)
        .height(HEIGHT)
        .set_margin_fraction([0.0, 0.12].into())
        .show(ui, |plot| {
            plot.hline(HLine::new("zero", 0.0).color(theme::RULE));
            for (&(color, name, value), width) in series.iter().zip(widths) {
                let points = samples
                    .iter()
                    .map(|sample| [sample.totals.tick as f64, value(sample)]);
                let line = Line::new(name, PlotPoints::from_iter(points));
                plot.line(line.color(color).width(width));
            }
        });
    let names =
        series.map(|(_, name, value)| format!("{name} {}", widgets::number(value(&latest))));
    widgets::legend(
        ui,
        &[0, 1].map(|index| {
            (
                widgets::Sign(widgets::Figure::Disc, series[index].0),
                &*names[index],
            )
        }),
    );
}

fn show_speeds(ui: &mut Ui, histogram: &[f64; BINS]) {
    let caption = format!("0 to {HISTOGRAM_END} times the rms");
    widgets::captioned_section(ui, "Speeds", &caption);
    let width = HISTOGRAM_END / BINS as f64;
    let bars = histogram.iter().enumerate().map(|(bin, &density)| {
        Bar::new((bin as f64 + 0.5) * width, density)
            .width(0.8 * width)
            .fill(theme::CHOSEN)
            .stroke(egui::Stroke::NONE)
    });
    let curve = PlotPoints::from_explicit_callback(maxwell_boltzmann, 0.0..=HISTOGRAM_END, 80);
    widgets::plot("speeds")
        .height(HEIGHT + 24.0)
        .include_y(0.9)
        .set_margin_fraction([0.02, 0.04].into())
        .show(ui, |plot| {
            plot.bar_chart(BarChart::new("measured", bars.collect()).allow_hover(false));
            plot.line(Line::new("theory", curve).color(theme::WARN).width(1.5));
        });
    let key = [
        (
            widgets::Sign(widgets::Figure::TallBar, theme::CHOSEN),
            "measured",
        ),
        (
            widgets::Sign(widgets::Figure::Line, theme::WARN),
            "Maxwell–Boltzmann",
        ),
    ];
    widgets::legend(ui, &key);
    widgets::note(ui, "Weighted by √mass, and averaged over time.");
}
