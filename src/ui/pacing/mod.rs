//! The Pacing tab: the mode, its live figures, ways to disturb it, and the comparisons.

mod preview;
mod result;

use std::time::Duration;

use egui::{Button, ProgressBar, Slider, Ui};
use egui_plot::{HLine, Line, LineStyle, PlotPoints};

use super::{Action, Input, theme, widgets};
use crate::pacing::clock::millis;
use crate::pacing::{Comparing, LoopReport, Mode};
use preview::Preview;

const MOST_WORK_MS: f64 = 50.0;

#[derive(Default)]
pub struct PacingTab {
    preview: Preview,
    result_is_open: bool,
}

impl PacingTab {
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let report = input.report;
        let is_free = !matches!(report.comparing, Comparing::Running(_));
        widgets::section(ui, "Mode");
        ui.add_enabled_ui(is_free, |ui| {
            actions.extend(choose_mode(ui, report.mode).map(Action::SetPacing));
        });
        widgets::note(ui, report.mode.explanation());
        show_graph(ui, report);
        show_figures(ui, report, input.status.running);
        widgets::section(ui, "Disturb");
        ui.add_enabled_ui(is_free, |ui| show_disturbances(ui, input, actions));
        self.show_comparisons(ui, report, actions);
    }

    /// The dialogs, which stay whatever tab is open.
    pub fn show_dialogs(&mut self, ctx: &egui::Context, report: &LoopReport) {
        self.preview.show(ctx, report);
        match &report.comparing {
            Comparing::Running(_) => self.result_is_open = true,
            Comparing::Done(comparison) if self.result_is_open => {
                self.result_is_open = result::show(ctx, comparison);
            }
            _ => self.result_is_open = false,
        }
    }

    /// Closes a dialog, or stops the comparison. Returns whether there was either.
    pub fn escape(&mut self, report: &LoopReport, actions: &mut Vec<Action>) -> bool {
        if matches!(report.comparing, Comparing::Running(_)) {
            actions.push(Action::StopCompare);
            return true;
        }
        std::mem::take(&mut self.preview.is_open) | std::mem::take(&mut self.result_is_open)
    }

    fn show_comparisons(&mut self, ui: &mut Ui, report: &LoopReport, actions: &mut Vec<Action>) {
        widgets::section(ui, "Compare");
        self.preview.is_open |= button(ui, true, "Two modes in slow motion");
        if let Comparing::Running(progress) = report.comparing {
            if button(ui, true, "Stop measuring") {
                actions.push(Action::StopCompare);
            }
            let bar = ProgressBar::new(progress).desired_height(6.0);
            ui.add(bar.fill(theme::ACCENT)).accessible_name("Progress");
        } else if button(ui, true, "Measure all six modes") {
            actions.push(Action::Compare);
        }
        if matches!(report.comparing, Comparing::Done(_)) {
            self.result_is_open |= button(ui, true, "Show the result");
        }
        widgets::note(ui, "Uneven motion is easiest to see in the judder scene.");
    }
}

fn button(ui: &mut Ui, enabled: bool, name: &str) -> bool {
    widgets::button_row(ui, [(enabled, Button::new(name))].into_iter()).is_some()
}

fn choose_mode(ui: &mut Ui, mode: Mode) -> Option<Mode> {
    let options = Mode::ALL.map(|mode| (mode, mode.name()));
    let rows = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 4.0;
        options
            .chunks(3)
            .fold(None, |new, row| widgets::choice(ui, mode, row).or(new))
    });
    rows.inner
}

fn show_graph(ui: &mut Ui, report: &LoopReport) {
    let refresh_ms = report.refresh_hz.map(|hz| 1e3 / hz);
    let longest = report.intervals_ms.iter().copied().fold(0.0, f64::max);
    // In steps, so that the scale does not tremble.
    let top = (longest.max(refresh_ms.unwrap_or(0.0) * 1.5) / 10.0).floor() * 10.0 + 10.0;
    let plot = widgets::plot("frame times").height(72.0);
    plot.default_y_bounds(0.0, top)
        .include_x(0.0)
        .include_x(60.0)
        .show(ui, |plot| {
            plot.set_plot_bounds_y(0.0..=top);
            if let Some(refresh_ms) = refresh_ms {
                let line = HLine::new("refresh", refresh_ms).style(LineStyle::dashed_dense());
                plot.hline(line.color(theme::WARN));
            }
            let points = PlotPoints::from_ys_f64(&report.intervals_ms);
            plot.line(Line::new("frame time", points).color(theme::ACCENT));
        });
    let frames = format!("frame time, 0–{top} ms");
    let refresh = refresh_ms.map(|ms| format!("refresh, {ms:.1} ms"));
    let mut legend = vec![(theme::ACCENT, frames.as_str())];
    legend.extend(refresh.as_deref().map(|name| (theme::WARN, name)));
    widgets::legend(ui, &legend);
}

fn show_figures(ui: &mut Ui, report: &LoopReport, running: bool) {
    let live = |text: String| {
        if running && report.fps > 0.0 {
            text
        } else {
            "–".into()
        }
    };
    let display = report
        .refresh_hz
        .map_or("no refresh rate".into(), |hz| format!("{hz:.1} Hz"));
    let rows = [
        ("FPS", live(format!("{:.1}", report.fps))),
        ("1% low", live(format!("{:.1} FPS", report.low_1pct_fps))),
        ("Jitter", live(format!("{:.2} ms", report.jitter_ms))),
        (
            "CPU",
            live(
                report
                    .cpu_pct
                    .map_or("–".into(), |pct| format!("{pct:.0}% of a core")),
            ),
        ),
        ("Presenting", format!("{}, {display}", report.present_mode)),
    ];
    widgets::readings(ui, "pacing", &rows);
    if report.mode == Mode::Vsync && report.vsync_effective == Some(false) {
        widgets::caution(
            ui,
            "Vsync is not in effect: this display does not hold frames back.",
        );
    }
    if report.only_fifo {
        widgets::caution(
            ui,
            "Only Fifo is offered here, so the comparison is limited.",
        );
    }
}

fn show_disturbances(ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
    let mut work_ms = millis(input.report.work);
    let slider = Slider::new(&mut work_ms, 0.0..=MOST_WORK_MS)
        .suffix(" ms")
        .fixed_decimals(1);
    if widgets::slider(ui, "Work added to each frame", slider).changed() {
        actions.push(Action::SetWork(Duration::from_secs_f64(work_ms / 1e3)));
    }
    if button(ui, input.status.running, "One hitch") {
        actions.push(Action::Hitch);
    }
}

/// Shows a titled dialog over everything. Returns whether it stays open.
fn dialog(ctx: &egui::Context, title: &str, width: f32, body: impl FnOnce(&mut Ui)) -> bool {
    let room = ctx.content_rect().size() - egui::Vec2::splat(4.0 * f32::from(theme::MARGIN));
    let modal = egui::Modal::new(egui::Id::unique(title)).frame(widgets::dialog_frame(ctx));
    let response = modal.show(ctx, |ui| {
        ui.set_width(width.min(room.x).max(0.0));
        let (_, closed) = egui::Sides::new().show(
            ui,
            |ui| ui.heading(title),
            |ui| ui.button("Close").clicked(),
        );
        let height = (room.y - 30.0).max(0.0);
        egui::ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .show(ui, body);
        closed
    });
    !(response.inner || response.backdrop_response.clicked())
}
