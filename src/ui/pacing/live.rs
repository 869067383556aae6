//! The frame-time graph, and the figures under it.

use egui::{Mesh, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::widgets::{Figure, Sign};
use super::{theme, widgets};
use crate::pacing::{Fault, GRAPHED_INTERVALS, LoopReport};

pub const REPEAT: Sign = Sign(Figure::Triangle, theme::WARN);
pub const SKIP: Sign = Sign(Figure::Cross, theme::BAD);

pub fn show(ui: &mut Ui, report: &LoopReport) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        show_graph(ui, report);
    });
    show_figures(ui, report);
}

/// A bar for each frame, the newest on the right, coloured by what the display made of it.
fn show_graph(ui: &mut Ui, report: &LoopReport) {
    let refresh_ms = report.refresh_hz.map(|hz| 1e3 / hz);
    let least = refresh_ms.unwrap_or(0.0) * 1.5;
    let longest = report.intervals_ms.iter().copied().fold(least, f64::max);
    // In steps, so that the scale does not tremble.
    let top = (longest / 10.0).floor() * 10.0 + 10.0;

    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 50.0), Sense::hover());
    painter.rect_filled(response.rect, theme::CORNER, theme::WELL);
    let area = response.rect.shrink(4.0);
    let x = |age: usize| area.right() - area.width() * age as f32 / GRAPHED_INTERVALS as f32;
    let y = |ms: f64| area.bottom() - area.height() * (ms / top) as f32;
    let mut bars = Mesh::default();
    let mut colors = [theme::ACCENT; GRAPHED_INTERVALS];
    for &(age, fault) in report.faults.iter().filter(|it| it.0 < GRAPHED_INTERVALS) {
        let sign = match fault {
            Fault::AfterRepeat => REPEAT,
            Fault::Skipped => SKIP,
        };
        colors[age] = sign.1;
        sign.paint(&painter, pos2(x(age), area.top() + 2.0));
    }
    for (age, (&ms, color)) in report.intervals_ms.iter().rev().zip(colors).enumerate() {
        let bar = Rect::from_x_y_ranges(x(age + 1)..=x(age), y(ms)..=y(0.0));
        bars.add_colored_rect(bar, color);
    }
    painter.add(bars);
    if let Some(ms) = refresh_ms {
        let ends = [area.left(), area.right()].map(|x| pos2(x, y(ms)));
        painter.extend(Shape::dashed_line(
            &ends,
            Stroke::new(1.0, theme::TEXT),
            5.0,
            4.0,
        ));
    }

    let frames = format!("frame time, 0–{top} ms");
    let mut legend = vec![(Sign(Figure::TallBar, theme::ACCENT), frames.as_str())];
    if report.on_display.is_some() {
        legend.extend([(REPEAT, "repeat"), (SKIP, "skip")]);
    }
    widgets::legend(ui, &legend);
}

fn show_figures(ui: &mut Ui, report: &LoopReport) {
    let of_the_loop = [
        ("FPS", Some(format!("{:.1}", report.fps))),
        ("1% low", Some(format!("{:.1}", report.low_1pct_fps))),
        ("jitter, ms", Some(format!("{:.2}", report.jitter_ms))),
        ("CPU", report.cpu_pct.map(|pct| format!("{pct:.0}%"))),
    ];
    let while_running = |(name, value): (_, Option<_>)| (name, value.filter(|_| report.fps > 0.0));
    show_row(ui, of_the_loop.map(while_running));

    let it = report.on_display;
    let mark = if it.is_some_and(|it| it.is_estimated) {
        "≈"
    } else {
        ""
    };
    let of_the_display = [
        (
            "error, ms",
            it.map(|it| format!("{mark}{:.2}", it.error_ms)),
        ),
        (
            "repeat/s",
            it.map(|it| format!("{mark}{:.1}", it.repeated_per_s)),
        ),
        (
            "skip/s",
            it.map(|it| format!("{mark}{:.1}", it.skipped_per_s)),
        ),
        (
            "latency, ms",
            it.map(|it| format!("{mark}{:.1}", it.latency_ms)),
        ),
    ];
    show_row(ui, of_the_display.map(while_running));
    ui.vertical_centered(|ui| widgets::note(ui, source(report)));
}

/// Where the figures of the display come from.
fn source(report: &LoopReport) -> String {
    let Some(hz) = report.true_hz.or(report.refresh_hz) else {
        return match report.on_display {
            Some(_) => "Measured on the display".into(),
            None => "This display keeps no time".into(),
        };
    };
    let hz = widgets::number(hz);
    match report.on_display {
        Some(it) if it.is_estimated => format!("Estimated for a {hz} Hz display"),
        Some(_) => format!("Measured on a {hz} Hz display"),
        None => format!("The display reports {hz} Hz"),
    }
}

/// Each value stands above its name.
pub fn show_row(ui: &mut Ui, figures: [(&str, Option<String>); 4]) {
    ui.columns(figures.len(), |columns| {
        for (ui, (name, value)) in columns.iter_mut().zip(figures) {
            ui.vertical_centered(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                let value = value.unwrap_or("–".into());
                ui.label(RichText::new(value).size(15.0));
                ui.label(RichText::new(name).size(11.5).color(theme::MUTED));
            });
        }
    });
}
