//! The Pacing tab: the mode, its live figures, ways to disturb it, and the comparisons.

mod live;
mod marker;
mod model_controls;
mod preview;
mod result;
mod work;

use egui::{ProgressBar, Ui};

use super::widgets::{Tip, dialog, item};
use super::{Action, Input, theme, widgets};
use crate::pacing::{Comparing, LoopReport, Mode};
use preview::Preview;

#[derive(Default)]
pub struct PacingTab {
    preview: Preview,
    result_is_open: bool,
    has_marker: bool,
}

impl PacingTab {
    /// Down to the buttons it fits an 800×600 window, so that a disturbance and its effect are in
    /// view together.
    pub fn show(&mut self, ui: &mut Ui, input: &Input, actions: &mut Vec<Action>) {
        let report = input.report;
        let is_free = !matches!(report.comparing, Comparing::Running(_));
        ui.spacing_mut().item_spacing.y = 4.0;
        ui.add_space(4.0);
        ui.add_enabled_ui(is_free, |ui| {
            actions.extend(choose_mode(ui, report.mode).map(Action::SetPacing));
        });
        match warning(report) {
            Some(warning) => widgets::caution(ui, warning),
            None => widgets::note(ui, report.mode.explanation()),
        };
        live::show(ui, report);
        let mut work = report.work;
        ui.add_enabled_ui(is_free, |ui| {
            work::show_least(ui, "Work added to each frame", &mut work);
        });
        self.show_buttons(ui, input, is_free, actions);
        // Without this, the default window cuts through the next title.
        ui.add_space(8.0);
        if input.desktop.is_browser {
            widgets::section(ui, "In a browser");
            widgets::note(
                ui,
                "A page is told neither when a frame is shown nor how busy the processor is, and its \
                 clock is rounded. Figures with ≈ are estimates, and latency leaves out the \
                 browser's own. Tearing and the low-latency mode need the desktop program.",
            );
        }
        widgets::section(ui, "Feel the latency");
        widgets::checkbox(
            ui,
            &mut self.has_marker,
            "A marker that follows the pointer",
        )
        .tip("Draw a ring where the pointer was when the frame began");
        widgets::advice(
            ui,
            "Start, and move the pointer in circles: the marker trails it by the latency. The \
             judder scene shows uneven motion best.",
        );
        widgets::section(ui, "Uneven work");
        ui.add_enabled_ui(is_free, |ui| {
            work::show_spread(ui, &mut work);
            work::show_hitch(ui, &mut work);
            work::show_hitch_every(ui, &mut work);
        });
        ui.add_space(8.0);
        if work != report.work {
            actions.push(Action::SetWork(work));
        }
    }

    /// The dialogs and the marker, which stay whatever tab is open.
    pub fn show_dialogs(&mut self, ctx: &egui::Context, report: &LoopReport) {
        if self.has_marker {
            marker::paint(ctx, report);
        }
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

    fn show_buttons(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        is_free: bool,
        actions: &mut Vec<Action>,
    ) {
        let (last, action) = match is_free {
            true => (
                item("Measure all", "Run each mode in turn, and compare them"),
                Action::Compare,
            ),
            false => (
                item("Stop", "End the comparison (Esc)"),
                Action::StopCompare,
            ),
        };
        let can_hitch = is_free && input.status.running;
        let buttons = [
            item("One hitch", "Hold up one frame, while the scene runs").enabled(can_hitch),
            item("Side by side", "Two modes in a model, in slow motion").enabled(is_free),
            last,
        ];
        match widgets::row(ui, buttons) {
            Some(0) => actions.push(Action::Hitch),
            Some(1) => self.preview.is_open = true,
            Some(_) => actions.push(action),
            None => {}
        }
        match input.report.comparing {
            Comparing::Idle => {}
            Comparing::Running(progress) => {
                let bar = ProgressBar::new(progress).desired_height(6.0);
                ui.add(bar.fill(theme::ACCENT)).accessible_name("Progress");
            }
            Comparing::Done(_) => {
                let link = ui.link("Show the result").tip("Of the last comparison");
                self.result_is_open |= link.clicked();
            }
        }
    }
}

/// Why the mode does not do here what its explanation says.
fn warning(report: &LoopReport) -> Option<&'static str> {
    match report.mode {
        Mode::Vsync | Mode::LowLatency => (report.vsync_effective == Some(false)).then_some(
            "Vsync is not in effect: this display does not hold frames back, so the loop runs as \
             it does uncapped.",
        ),
        _ => report.only_fifo.then_some(
            "Only Fifo is offered here, so this mode presents just as vsync does, and the \
             comparison is limited.",
        ),
    }
}

fn choose_mode(ui: &mut Ui, mode: Mode) -> Option<Mode> {
    let rows = ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        Mode::FAMILIES.into_iter().fold(None, |new, family| {
            let row = Vec::from_iter(
                family
                    .iter()
                    .filter(|mode| mode.is_offered())
                    .map(|&mode| (mode, mode.label(), mode.explanation())),
            );
            widgets::options(ui, mode, &row).or(new)
        })
    });
    rows.inner
}
