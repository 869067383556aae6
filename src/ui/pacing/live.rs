//! The frame-time graph, and the figures under it.

use egui::{Mesh, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2};

use super::{theme, widgets};
use crate::pacing::{GRAPHED_INTERVALS, LoopReport};

pub fn show(ui: &mut Ui, report: &LoopReport) {
    ui.add_space(2.0);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        show_graph(ui, report);
    });
    show_figures(ui, report);
    ui.add_space(6.0);
}

/// A bar for each frame, the newest on the right.
fn show_graph(ui: &mut Ui, report: &LoopReport) {
    let refresh_ms = report.refresh_hz.map(|hz| 1e3 / hz);
    let least = refresh_ms.unwrap_or(0.0) * 1.5;
    let longest = report.intervals_ms.iter().copied().fold(least, f64::max);
    // In steps, so that the scale does not tremble.
    let top = (longest / 10.0).floor() * 10.0 + 10.0;

    let (response, painter) = ui.allocate_painter(vec2(ui.available_width(), 64.0), Sense::hover());
    painter.rect_filled(response.rect, theme::CORNER, theme::WELL);
    let area = response.rect.shrink(4.0);
    let x = |age: usize| area.right() - area.width() * age as f32 / GRAPHED_INTERVALS as f32;
    let y = |ms: f64| area.bottom() - area.height() * (ms / top) as f32;
    let mut bars = Mesh::default();
    for (age, &ms) in report.intervals_ms.iter().rev().enumerate() {
        let bar = Rect::from_x_y_ranges(x(age + 1)..=x(age), y(ms)..=y(0.0));
        bars.add_colored_rect(bar, theme::ACCENT);
    }
    painter.add(bars);
    if let Some(ms) = refresh_ms {
        let ends = [area.left(), area.right()].map(|x| pos2(x, y(ms)));
        painter.extend(Shape::dashed_line(
            &ends,
            Stroke::new(1.5, theme::WARN),
            5.0,
            4.0,
        ));
    }

    let frames = format!("frame time, 0–{top} ms");
    let refresh = report.refresh_hz.map(|hz| format!("refresh, {hz:.0} Hz"));
    let mut legend = vec![(theme::ACCENT, frames.as_str())];
    legend.extend(refresh.as_deref().map(|name| (theme::WARN, name)));
    widgets::legend(ui, &legend);
}

fn show_figures(ui: &mut Ui, report: &LoopReport) {
    let figures = [
        ("FPS", Some(format!("{:.1}", report.fps))),
        ("1% low", Some(format!("{:.1}", report.low_1pct_fps))),
        ("jitter, ms", Some(format!("{:.2}", report.jitter_ms))),
        ("CPU", report.cpu_pct.map(|pct| format!("{pct:.0}%"))),
    ];
    ui.columns(figures.len(), |columns| {
        for (ui, (name, value)) in columns.iter_mut().zip(figures) {
            ui.vertical_centered(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                let value = value.filter(|_| report.fps > 0.0).unwrap_or("–".into());
                ui.label(RichText::new(value).size(17.0));
                widgets::note(ui, name);
            });
        }
    });
}
