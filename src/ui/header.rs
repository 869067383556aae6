//! The bar above the stage: the scene's name, one message, and the way to everything else.
//!
//! Messages take the place of the scene's description, so they neither cover the balls nor move
//! the walls.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Color32, Label, Layout, RichText, TextStyle, Ui, vec2};

use super::share::Share;
use super::stage::Stage;
use super::waiting::Waiting;
use super::widgets::item;
use super::{Input, Stress, theme, widgets};
use crate::output::drafts::Draft;
use crate::session::{Command, NoticeKind, Offer, Selection, Status};
use crate::units::{Quantity, Units};

/// How long a notice stays, in seconds. A failure stays until it is dismissed or put right.
const NOTICE_SECONDS: f64 = 6.0;
/// How long work that was just left stays on offer. What an earlier window left stays until answered.
const OFFER_SECONDS: f64 = 12.0;
/// With less room than this, an offer takes the place of the scene's name too.
const NAME_AND_OFFER_WIDTH: f32 = 320.0;
/// A narrower header has the message on a line of its own.
const ONE_LINE_WIDTH: f32 = 660.0;
const NARROW_BUTTON_HEIGHT: f32 = 26.0;

const SLOWED: &str = "Time is running slow: the physics cannot keep up.";
const STUCK: &str = "The ringed balls are stuck: classic rules swap velocities in every tick of an \
                     overlap, even when the balls are parting, so each swap undoes the last.";

pub struct Switches<'a> {
    pub units: Units,
    pub gallery: &'a mut bool,
    pub editor: &'a mut bool,
    pub workbench: &'a mut bool,
    pub help: &'a mut bool,
    pub share: &'a mut Share,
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
        let message = message(ui, input, waiting, fault, notice, switches.units);
        let offer = self.offer(ui, input).filter(|_| message.is_none());
        let (color, text) = (message.or(offer.map(describe_offer)))
            .unwrap_or_else(|| (theme::MUTED, input.status.scene.description.clone()));
        let name = &input.status.scene.name;
        let is_narrow = ui.available_width() < ONE_LINE_WIDTH;
        let mut switches = Some(switches);
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(switches) = switches.take_if(|_| is_narrow) {
            ui.add_space(3.0);
            let line = vec2(ui.available_width(), NARROW_BUTTON_HEIGHT);
            ui.allocate_ui_with_layout(line, Layout::right_to_left(Align::Center), |ui| {
                show_switches(ui, switches);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    show_name(ui, name);
                });
            });
        }
        let mut answer = None;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some(switches) = switches {
                show_switches(ui, switches);
            }
            if is_dismissable && button(ui, 76.0, item("Dismiss", "Put this message away")) {
                self.notice_until.1 = 0.0;
            }
            answer = offer.and_then(|offer| answer_offer(ui, offer));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let has_room = offer.is_none() || ui.available_width() >= NAME_AND_OFFER_WIDTH;
                if has_room && !is_narrow {
                    show_name(ui, name);
                }
                match is_narrow {
                    true => show_message(ui, color, text.replace('\n', "  "), 1),
                    false => show_message(ui, color, text, 2),
                }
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
    let tip = "They stay for a while under Workbench, Files";
    let is_dismissed = button(ui, 76.0, item("Dismiss", tip));
    match button(ui, 76.0, item("Restore", "Take these changes up again")) {
        true => Some(Command::Restore(offer.draft.clone())),
        false => is_dismissed.then_some(Command::DismissOffer),
    }
}

/// Returns whether it was clicked.
fn button(ui: &mut Ui, width: f32, item: widgets::Item) -> bool {
    let height = match ui.max_rect().width() < ONE_LINE_WIDTH {
        true => NARROW_BUTTON_HEIGHT,
        false => theme::BUTTON_HEIGHT,
    };
    item.show(ui, vec2(width, height)).clicked()
}

/// The most pressing thing to say, if there is any.
fn message(
    ui: &Ui,
    input: &Input,
    waiting: &Waiting,
    fault: Option<&str>,
    notice: Option<(Color32, &str)>,
    units: Units,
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
        Some((color @ (theme::WARN | theme::BAD), text)) => Some((color, format!("⚠ {text}"))),
        Some((color, text)) => Some((color, text.to_owned())),
        None => (status.selection.as_ref()).map(|ball| (theme::TEXT, describe(ball, units))),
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

/// A long message is set smaller, and a longer one is cut. egui shows the whole of a cut label when
/// the pointer rests on it.
fn show_message(ui: &mut Ui, color: Color32, text: String, rows: usize) {
    let set = |style: TextStyle, max_rows| {
        let mut job = LayoutJob::simple(text.clone(), style.resolve(ui.style()), color, 0.0);
        job.wrap = TextWrapping {
            max_width: (ui.available_width() - 8.0).max(1.0),
            max_rows,
            ..TextWrapping::default()
        };
        ui.painter().layout_job(job)
    };
    let large = set(TextStyle::Body, rows);
    let galley = if large.elided {
        set(TextStyle::Small, rows + 1)
    } else {
        large
    };
    ui.label(galley);
}

fn show_switches(ui: &mut Ui, switches: Switches) {
    *switches.help ^= button(ui, 30.0, item("?", "Keys, pointer and text size"));

    if button(ui, 60.0, item("Share", "Copy a link that holds this scene")) {
        switches.share.begin();
    }

    let tip = "Physics, instruments, files, pacing and the stress test (W)";
    let workbench = item("Workbench", tip).chosen(*switches.workbench);
    *switches.workbench ^= button(ui, 100.0, workbench);

    let tip = "Tools to change this scene, or to make your own (B)";
    *switches.editor ^= button(ui, 60.0, item("Build", tip).chosen(*switches.editor));

    *switches.gallery ^= button(ui, 72.0, item("Gallery", "Choose a scene (G)"));

    if !switches.stage.camera().is_fitted()
        && button(ui, 44.0, item("Fit", "Show the whole world (F)"))
    {
        switches.stage.fit();
    }
}
