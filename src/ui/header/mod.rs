//! The bar above the stage: the scene's name, one message, and the way to everything else.
//!
//! Messages take the place of the scene's description, so they neither cover the balls nor move
//! the walls.

mod message;
mod phone;

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Color32, Galley, Label, Layout, RichText, Sense, TextStyle, Ui, vec2};

pub use message::News;

use super::screen::Screen;
use super::share::Share;
use super::stage::Stage;
use super::widgets::{Item, item};
use super::{Input, Stress, theme, widgets};
use crate::output::drafts::Draft;
use crate::session::{Command, NoticeKind, Offer, Status};

/// How long a notice stays, in seconds. A failure stays until it is dismissed or put right.
const NOTICE_SECONDS: f64 = 6.0;
/// How long work that was just left stays on offer. What an earlier window left stays until answered.
const OFFER_SECONDS: f64 = 12.0;
/// With less room than this, an offer takes the place of the scene's name too.
const NAME_AND_OFFER_WIDTH: f32 = 320.0;
/// A narrower header has the message on a line of its own.
const ONE_LINE_WIDTH: f32 = 660.0;
/// In less room than this, a name would be cut to nothing but its ellipsis.
const LEAST_NAME_WIDTH: f32 = 50.0;
const NARROW_BUTTON_HEIGHT: f32 = 26.0;
const WHOLE_MESSAGE_WIDTH: f32 = 480.0;

pub struct Switches<'a> {
    pub gallery: &'a mut bool,
    pub editor: &'a mut bool,
    pub workbench: &'a mut bool,
    pub help: &'a mut bool,
    pub share: &'a mut Share,
    pub stage: &'a mut Stage,
}

/// What a button beside the message asks for.
#[derive(Clone)]
pub enum Answer {
    Send(Command),
    /// End the fault or the stress test, as Esc does.
    Stop,
    Dismiss,
    /// Show the whole of a message that was cut.
    Expand,
}

/// All that is on show but the switches.
struct Line<'a> {
    name: &'a str,
    color: Color32,
    text: String,
    /// The buttons' names, tooltips and meanings, from the right.
    answers: Vec<(&'static str, &'static str, Answer)>,
    is_offer: bool,
    /// The text is only the scene's description.
    is_idle: bool,
}

#[derive(Default)]
pub struct Header {
    /// The serial of the latest notice, and when it goes.
    notice_until: (u64, f64),
    /// The draft last offered, and when the offer goes.
    offer_until: Option<(Draft, f64)>,
    /// A message that is shown whole in a dialog.
    expanded: Option<String>,
}

impl Header {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        input: &Input,
        news: News,
        switches: Switches,
    ) -> Option<Answer> {
        let line = self.compose(ui, input, news);
        ui.spacing_mut().item_spacing.y = 0.0;
        let answer = match Screen::of(ui).is_phone() {
            true => phone::show(ui, &line, switches),
            false => show_roomy(ui, &line, switches),
        };
        match answer {
            Some(Answer::Dismiss) => self.notice_until.1 = 0.0,
            Some(Answer::Expand) => self.expanded = Some(line.text),
            _ => {}
        }
        self.expanded.take_if(|text| {
            !widgets::dialog(ui, line.name, WHOLE_MESSAGE_WIDTH, |ui| {
                _ = ui.label(&*text)
            })
        });
        answer
    }

    /// Closes the dialog of a whole message. Returns whether it was open.
    pub fn escape(&mut self) -> bool {
        self.expanded.take().is_some()
    }

    fn compose<'a>(&mut self, ui: &Ui, input: &Input<'a>, news: News) -> Line<'a> {
        let (screen, scene) = (Screen::of(ui), &input.status.scene);
        let notice = self.notice(ui, input.status);
        let message = message::most_pressing(ui, input, news, notice);
        let offer = self.offer(ui, input).filter(|_| message.is_none());
        let usage = (news.usage.filter(|_| screen.is_phone()))
            .map(|usage| (theme::MUTED, screen.worded(usage)));
        let said = message.or(offer.map(describe_offer)).or(usage);

        let mut answers = Vec::new();
        if notice.is_some_and(|(color, _)| color == theme::BAD) {
            answers.push(("Dismiss", "Put this message away", Answer::Dismiss));
        }
        let can_stop = news.fault.is_some() || matches!(input.stress, Stress::Running { .. });
        if can_stop && screen.is_touch {
            answers.push(("Stop", "End the fault or the test (Esc)", Answer::Stop));
        }
        if let Some(Offer { draft, .. }) = offer {
            let [dismiss, restore] =
                [Command::DismissOffer, Command::Restore(draft.clone())].map(Answer::Send);
            let kept = "They stay for a while under Workbench, Files";
            answers.push(("Dismiss", kept, dismiss));
            answers.push(("Restore", "Take these changes up again", restore));
        }
        let is_idle = said.is_none();
        let (color, text) = said.unwrap_or_else(|| (theme::MUTED, scene.description.clone()));
        Line {
            name: &scene.name,
            color,
            text,
            answers,
            is_offer: offer.is_some(),
            is_idle,
        }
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

fn show_roomy(ui: &mut Ui, line: &Line, switches: Switches) -> Option<Answer> {
    let is_narrow = ui.available_width() < ONE_LINE_WIDTH;
    // Two lines of buttons for fingers would be higher than the bar.
    let has_two_lines = is_narrow && !Screen::of(ui).has_large_targets();
    let height = match has_two_lines {
        true => NARROW_BUTTON_HEIGHT,
        false => theme::BUTTON_HEIGHT,
    };
    let mut switches = Some(switches);
    if let Some(switches) = switches.take_if(|_| has_two_lines) {
        ui.add_space(3.0);
        let size = vec2(ui.available_width(), height);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
            switches.show(ui, height);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                show_name(ui, line.name);
            });
        });
    }
    let mut answer = None;
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        if let Some(switches) = switches {
            switches.show(ui, height);
        }
        for (name, tip, meaning) in &line.answers {
            if item(*name, *tip).show(ui, vec2(76.0, height)).clicked() {
                answer = Some(meaning.clone());
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let has_room = !line.is_offer || ui.available_width() >= NAME_AND_OFFER_WIDTH;
            if has_room && !is_narrow {
                show_name(ui, line.name);
            }
            let (text, rows) = match has_two_lines {
                true => (line.text.replace('\n', "  "), 1),
                false => (line.text.clone(), 2),
            };
            // A long message is set smaller, and a longer one is cut.
            let mut galley = set(ui, &text, line.color, TextStyle::Body, rows);
            if galley.elided {
                galley = set(ui, &text, line.color, TextStyle::Small, rows + 1);
            }
            answer = answer.take().or(show_message(ui, galley));
        });
    });
    answer
}

fn show_name(ui: &mut Ui, name: &str) {
    if ui.available_width() < LEAST_NAME_WIDTH {
        return;
    }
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

/// As much of `text` as fits in `max_rows` of the width that is left.
fn set(ui: &Ui, text: &str, color: Color32, style: TextStyle, max_rows: usize) -> Arc<Galley> {
    let mut job = LayoutJob::simple(text.to_owned(), style.resolve(ui.style()), color, 0.0);
    job.wrap = TextWrapping {
        max_width: (ui.available_width() - 8.0).max(1.0),
        max_rows,
        ..TextWrapping::default()
    };
    ui.painter().layout_job(job)
}

/// egui shows the whole of a cut label when the pointer rests on it. A finger taps it instead.
fn show_message(ui: &mut Ui, galley: Arc<Galley>) -> Option<Answer> {
    let sense = match galley.elided && Screen::of(ui).has_large_targets() {
        true => Sense::click(),
        false => Sense::hover(),
    };
    let label = ui.add(Label::new(galley).sense(sense));
    label.clicked().then_some(Answer::Expand)
}

impl Switches<'_> {
    /// From the left, each with its width in a roomy header.
    fn items(&self) -> [(Item<'static>, f32); 5] {
        let build = "Tools to change this scene, or to make your own (B)";
        let workbench = "Physics, instruments, files, pacing and the stress test (W)";
        [
            (item("Gallery", "Choose a scene (G)"), 72.0),
            (item("Build", build).chosen(*self.editor), 60.0),
            (item("Workbench", workbench).chosen(*self.workbench), 100.0),
            (item("Share", "Copy a link that holds this scene"), 60.0),
            (item("?", "Keys, pointer and text size"), 30.0),
        ]
    }

    /// Acts on the one at this place among the items.
    fn press(&mut self, index: usize) {
        match index {
            0 => *self.gallery ^= true,
            1 => *self.editor ^= true,
            2 => *self.workbench ^= true,
            3 => self.share.begin(),
            _ => *self.help ^= true,
        }
    }

    /// In a layout from right to left.
    fn show(mut self, ui: &mut Ui, height: f32) {
        for (index, (item, width)) in self.items().into_iter().enumerate().rev() {
            if item.show(ui, vec2(width, height)).clicked() {
                self.press(index);
            }
        }
        self.stage.show_fit_button(ui, height);
    }
}
