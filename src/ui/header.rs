//! The bar above the stage: the scene's name, one message, and the way to everything else.
//!
//! Messages take the place of the scene's description, so they neither cover the balls nor move
//! the walls.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Button, Color32, Label, Layout, RichText, TextStyle, Ui};

use super::stage::Stage;
use super::waiting::Waiting;
use super::{Input, Stress, theme, widgets};
use crate::output::drafts::Draft;
use crate::session::{Command, NoticeKind, Offer, Selection, Status};

/// How long a notice stays, in seconds. A failure stays until it is dismissed or put right.
const NOTICE_SECONDS: f64 = 6.0;
/// How long work that was just left stays on offer. What an earlier window left stays until answered.
const OFFER_SECONDS: f64 = 12.0;
/// With less room than this, an offer takes the place of the scene's name too.
const NAME_AND_OFFER_WIDTH: f32 = 320.0;

const SLOWED: &str = "Time is running slow: the physics cannot keep up.";
const STUCK: &str = "The ringed balls are stuck: classic rules swap velocities in every tick of an \
                     overlap, even when the balls are parting, so each swap undoes the last.";

pub struct Switches<'a> {
    pub gallery: &'a mut bool,
    pub editor: &'a mut bool,
    pub workbench: &'a mut bool,
    pub help: &'a mut bool,
    pub stage: &'a mut Stage,
}

#[derive(Default)]
pub struct Header {
    /// The serial of the latest notice, and when it goes.
    notice_until: (u64, f64),
    /// The draft last offered, and when the offer goes.
    offer_until: Option<(Draft, f64)>,
}

impl Header {
    /// `fault` tells of a deliberate fault that is switched on. Returns the answer to an offer.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        waiting: &Waiting,
        fault: Option<&str>,
        switches: Switches,
    ) -> Option<Command> {
        let notice = self.notice(ui, input.status);
        let is_dismissable = notice.is_some_and(|(color, _)| color == theme::BAD);
        let message = message(ui, input, waiting, fault, notice);
        let offer = self.offer(ui, input).filter(|_| message.is_none());
        let (color, text) = (message.or(offer.map(describe_offer)))
            .unwrap_or_else(|| (theme::MUTED, input.status.scene.description.clone()));
        let mut answer = None;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            show_switches(ui, switches);
            if is_dismissable && widgets::bar_button(ui, 76.0, Button::new("Dismiss")).clicked() {
                self.notice_until.1 = 0.0;
            }
            answer = offer.and_then(|offer| answer_offer(ui, offer));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if offer.is_none() || ui.available_width() >= NAME_AND_OFFER_WIDTH {
                    show_name(ui, &input.status.scene.name);
                }
                show_message(ui, color, text);
            });
        });
        answer
    }

    fn offer<'a>(&mut self, ui: &Ui, input: &Input<'a>) -> Option<&'a Offer> {
        let offer = input.kept.offer.as_ref()?;
        self.offer_until.take_if(|(draft, _)| *draft != offer.draft);
        let fresh = || (offer.draft.clone(), ui.time() + OFFER_SECONDS);
        let (_, until) = self.offer_until.get_or_insert_with(fresh);
        (offer.is_from_before || lasts(ui, *until)).then_some(offer)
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
        lasts(ui, self.notice_until.1).then_some((color, &notice.text))
    }
}

/// Whether `until` is still to come. If so, there will be a picture then.
fn lasts(ui: &Ui, until: f64) -> bool {
    let left = until - ui.time();
    if left > 0.0 && left.is_finite() {
        ui.request_repaint_after_secs(left as f32);
    }
    left > 0.0
}

fn show_name(ui: &mut Ui, name: &str) {
    ui.scope(|ui| {
        ui.set_max_width(ui.available_width().min(200.0));
        let name = RichText::new(name).heading();
        ui.add(Label::new(name.color(Color32::WHITE)).truncate());
    });
    ui.add_space(6.0);
}

fn describe_offer(offer: &Offer) -> (Color32, String) {
    let scene = &offer.draft.scene;
    let text = match offer.is_from_before {
        true => format!("You left unsaved changes to {scene}."),
        false => format!("Your changes to {scene} were kept."),
    };
    (theme::ACCENT, text)
}

fn answer_offer(ui: &mut Ui, offer: &Offer) -> Option<Command> {
    let dismiss = widgets::bar_button(ui, 76.0, Button::new("Dismiss"))
        .on_hover_text("They stay for a while under Workbench, Scenes");
    let restore = widgets::bar_button(ui, 76.0, Button::new("Restore"));
    match restore.clicked() {
        true => Some(Command::Restore(offer.draft.clone())),
        false => dismiss.clicked().then_some(Command::DismissOffer),
    }
}

/// The most pressing thing to say, if there is any.
fn message(
    ui: &Ui,
    input: &Input,
    waiting: &Waiting,
    fault: Option<&str>,
    notice: Option<(Color32, &str)>,
) -> Option<(Color32, String)> {
    let status = input.status;
    let is_file_over = ui.input(|input| !input.raw.hovered_files.is_empty());
    let slowed = input.report.slowed && status.running;
    let stress = match input.stress {
        Stress::Running(search) => Some(format!(
            "Stress test: measuring {} balls. Esc stops it.",
            widgets::grouped(search.balls),
        )),
        _ => None,
    };
    let unkept = (input.kept.failure.as_ref())
        .map(|cause| format!("Your changes cannot be kept, so save them: {cause}"));
    let pressing = [
        is_file_over.then_some((theme::ACCENT, "Drop the file to open it.")),
        input.error.map(|error| (theme::BAD, error)),
        stress.as_deref().map(|text| (theme::ACCENT, text)),
        waiting
            .is_noticeable()
            .then_some((theme::ACCENT, "Working…")),
        notice,
        fault.map(|text| (theme::WARN, text)),
        unkept.as_deref().map(|text| (theme::BAD, text)),
        status.warning.map(|warning| (theme::WARN, warning)),
        slowed.then_some((theme::WARN, SLOWED)),
        (!status.stuck.is_empty()).then_some((theme::WARN, STUCK)),
    ];
    match pressing.into_iter().flatten().next() {
        Some((color, text)) => Some((color, text.to_owned())),
        None => (status.selection.as_ref()).map(|selection| (theme::TEXT, describe(selection))),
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
        .on_hover_text("Physics, instruments, files, pacing and the stress test (W)")
        .clicked();

    let editor = Button::new("Build").selected(*switches.editor);
    *switches.editor ^= widgets::bar_button(ui, 60.0, editor)
        .on_hover_text("Tools to change this scene, or to make your own (B)")
        .clicked();

    *switches.gallery ^= widgets::bar_button(ui, 72.0, Button::new("Gallery"))
        .on_hover_text("Choose a scene (G)")
        .clicked();

    if !switches.stage.camera().is_fitted() {
        let fit = widgets::bar_button(ui, 44.0, Button::new("Fit"));
        if fit.on_hover_text("Show the whole world (F)").clicked() {
            switches.stage.fit();
        }
    }
}
