//! What the header has to say.

use egui::{Color32, Ui};

use crate::session::Selection;
use crate::ui::screen::Screen;
use crate::ui::{Input, Stress, theme, widgets};
use crate::units::{Quantity, Units};

const SLOWED: &str = "Time is running slow: the physics cannot keep up.";
const STUCK: &str = "The ringed balls are stuck: classic rules swap velocities in every tick of an \
                     overlap, even when the balls are parting, so each swap undoes the last.";

/// What the rest of the interface has to tell.
#[derive(Clone, Copy)]
pub struct News {
    pub units: Units,
    pub is_working: bool,
    /// Of a deliberate fault that is switched on.
    pub fault: Option<&'static str>,
    /// How the editor's tool is used, for which a phone has no other place.
    pub usage: Option<&'static str>,
}

/// The most pressing thing to say, if there is any.
pub fn most_pressing(
    ui: &Ui,
    input: &Input,
    news: News,
    notice: Option<(Color32, &str)>,
) -> Option<(Color32, String)> {
    let screen = Screen::of(ui);
    let status = input.status;
    let is_file_over = ui.input(|input| !input.raw.hovered_files.is_empty());
    let slowed = input.report.slowed && status.running;
    let stress = match input.stress {
        Stress::Running(search) => Some(screen.worded(&format!(
            "Stress test: measuring {} balls. Esc stops it.",
            widgets::grouped(search.balls),
        ))),
        _ => None,
    };
    let fault = news.fault.map(|text| screen.worded(text));
    let unkept = (input.kept.failure.as_ref())
        .map(|cause| format!("Your changes cannot be kept, so save them: {cause}"));
    let pressing = [
        is_file_over.then_some((theme::ACCENT, "Drop the file to open it.")),
        input.error.map(|error| (theme::BAD, error)),
        stress.as_deref().map(|text| (theme::ACCENT, text)),
        news.is_working.then_some((theme::ACCENT, "Working…")),
        notice,
        fault.as_deref().map(|text| (theme::WARN, text)),
        unkept.as_deref().map(|text| (theme::BAD, text)),
        status.warning.map(|warning| (theme::WARN, warning)),
        slowed.then_some((theme::WARN, SLOWED)),
        (!status.stuck.is_empty()).then_some((theme::WARN, STUCK)),
    ];
    match pressing.into_iter().flatten().next() {
        Some((color @ (theme::WARN | theme::BAD), text)) => Some((color, format!("⚠ {text}"))),
        Some((color, text)) => Some((color, text.to_owned())),
        None => (status.selection.as_ref()).map(|ball| (theme::TEXT, describe(ball, news.units))),
    }
}

/// On two lines, so that it does not wrap and unwrap as the numbers change.
fn describe(Selection { mark, body, .. }: &Selection, units: Units) -> String {
    format!(
        "Ball {} at {}\nvelocity {}, mass {}",
        mark.id,
        widgets::position(units, body.position),
        widgets::velocity(units, body.velocity),
        widgets::amount(units, Quantity::Mass, body.mass),
    )
}
