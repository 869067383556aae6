//! The bar above the stage: the scene's name, one message, and the way to everything else.
//!
//! Messages take the place of the scene's description, so they neither cover the balls nor move
//! the walls.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Button, Color32, Label, Layout, RichText, TextStyle, Ui};

use super::stage::Stage;
use super::waiting::Waiting;
use super::{Input, Stress, theme, widgets};
use crate::session::{NoticeKind, Selection, Status};

/// How long a notice stays, in seconds. A failure stays until it is dismissed or put right.
const NOTICE_SECONDS: f64 = 6.0;

const SLOWED: &str = "Time is running slow: the physics cannot keep up.";
const STUCK: &str = "The ringed balls are stuck: classic rules swap velocities in every tick of an \
                     overlap, even when the balls are parting, so each swap undoes the last.";

pub struct Switches<'a> {
    pub workbench: &'a mut bool,
    pub help: &'a mut bool,
    pub stage: &'a mut Stage,
}

#[derive(Default)]
pub struct Header {
    /// The serial of the latest notice, and when it goes.
    notice_until: (u64, f64),
}

impl Header {
    /// `fault` tells of a deliberate fault that is switched on.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        waiting: &Waiting,
        fault: Option<&str>,
        switches: Switches,
    ) {
        let notice = self.notice(ui, input.status);
        let is_dismissable = notice.is_some_and(|(color, _)| color == theme::BAD);
        let (color, text) = message(ui, input, waiting, fault, notice);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_switches(ui, switches);
            if is_dismissable && widgets::bar_button(ui, 76.0, Button::new("Dismiss")).clicked() {
                self.notice_until.1 = 0.0;
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width().min(200.0));
                    let name = RichText::new(&input.status.scene.name).heading();
                    ui.add(Label::new(name.color(Color32::WHITE)).truncate());
                });
                ui.add_space(6.0);
                show_message(ui, color, text);
            });
        });
    }

    fn notice<'a>(&mut self, ui: &Ui, status: &'a Status) -> Option<(Color32, &'a str)> {
        let notice = status.notice.as_ref()?;
        let (color, seconds) = match notice.kind {
            NoticeKind::Done => (theme::GOOD, NOTICE_SECONDS),
            NoticeKind::Refused => (theme::WARN, NOTICE_SECONDS),
            NoticeKind::Failed => (theme::BAD, f64::INFINITY),
        };
        if self.notice_until.0 != notice.serial {
            self.notice_until = (notice.serial, ui.time() + seconds);
        }
        let left = self.notice_until.1 - ui.time();
        if left > 0.0 && left.is_finite() {
            ui.request_repaint_after_secs(left as f32);
        }
        (left > 0.0).then_some((color, &notice.text))
    }
}

/// The most pressing thing to say.
fn message(
    ui: &Ui,
    input: &Input,
    waiting: &Waiting,
    fault: Option<&str>,
    notice: Option<(Color32, &str)>,
) -> (Color32, String) {
    let status = input.status;
    let is_file_over = ui.input(|input| !input.raw.hovered_files.is_empty());
    let slowed = input.report.slowed && status.running;
    let stress = match input.stress {
        &Stress::Running { balls, .. } => Some(format!(
            "Stress test: measuring {} balls. Esc stops it.",
            widgets::grouped(balls),
        )),
        _ => None,
    };
    let pressing = [
        is_file_over.then_some((theme::ACCENT, "Drop the file to open it.")),
        input.error.map(|error| (theme::BAD, error)),
        stress.as_deref().map(|text| (theme::ACCENT, text)),
        waiting
            .is_noticeable()
            .then_some((theme::ACCENT, "Working…")),
        notice,
        fault.map(|text| (theme::WARN, text)),
        status.warning.map(|warning| (theme::WARN, warning)),
        slowed.then_some((theme::WARN, SLOWED)),
        (!status.stuck.is_empty()).then_some((theme::WARN, STUCK)),
    ];
    match (pressing.into_iter().flatten().next(), &status.selection) {
        (Some((color, text)), _) => (color, text.to_owned()),
        (None, Some(selection)) => (theme::TEXT, describe(selection)),
        (None, None) => (theme::MUTED, status.scene.description.clone()),
    }
}

fn describe(Selection { mark, body, .. }: &Selection) -> String {
    format!(
        "Ball {} at {}, velocity {}, mass {}",
        mark.id,
        widgets::position(body.position),
        widgets::velocity(body.velocity),
        widgets::number(body.mass),
    )
}

/// A long message is set smaller, and a longer one is cut. egui shows the whole of a cut label when
/// the pointer rests on it.
fn show_message(ui: &mut Ui, color: Color32, text: String) {
    let set = |style: TextStyle, max_rows| {
        let mut job = LayoutJob::simple(text.clone(), style.resolve(ui.style()), color, 0.0);
        job.wrap = TextWrapping {
            max_width: (ui.available_width() - 8.0).max(1.0),
            max_rows,
            ..TextWrapping::default()
        };
        ui.painter().layout_job(job)
    };
    let large = set(TextStyle::Body, 2);
    let galley = if large.elided {
        set(TextStyle::Small, 3)
    } else {
        large
    };
    ui.label(galley);
}

fn show_switches(ui: &mut Ui, switches: Switches) {
    let help = widgets::bar_button(ui, 30.0, Button::new("?"));
    *switches.help ^= help.on_hover_text("Keys and pointer").clicked();

    let workbench = Button::new("Workbench").selected(*switches.workbench);
    *switches.workbench ^= widgets::bar_button(ui, 100.0, workbench)
        .on_hover_text("Scenes, physics, plots, pacing and the stress test (W)")
        .clicked();

    if !switches.stage.camera().is_fitted() {
        let fit = widgets::bar_button(ui, 44.0, Button::new("Fit"));
        if fit.on_hover_text("Show the whole world (F)").clicked() {
            switches.stage.fit();
        }
    }
}
