//! Asking before an action that would destroy something.

use egui::{Context, Id, Modal};

use super::{Action, Input, widgets};
use crate::session::Command;

const WIDTH: f32 = 320.0;

pub struct Wording {
    pub title: &'static str,
    pub text: String,
    /// On the button that goes ahead.
    pub verb: &'static str,
}

pub struct Question {
    wording: Wording,
    /// On egui's clock.
    asked_at: f64,
}

impl Question {
    /// The usual interval of a double click, in seconds. A click sooner than this after the question
    /// appeared is the second half of the one that raised it, wherever it lands.
    const DEAF_FOR: f64 = 0.5;

    pub fn new(ctx: &Context, wording: Wording) -> Self {
        Self {
            wording,
            asked_at: ctx.time(),
        }
    }

    /// Shows it over everything. Returns whether to go ahead, once that has been answered.
    pub fn show(&self, ctx: &Context) -> Option<bool> {
        let Wording { title, text, verb } = &self.wording;
        let modal = Modal::new(Id::unique(title)).frame(widgets::dialog_frame(ctx));
        let response = modal.show(ctx, |ui| {
            ui.set_width(WIDTH.min(widgets::dialog_room(ctx).x));
            ui.heading(*title);
            ui.label(text);
            ui.add_space(8.0);
            let buttons = [
                widgets::item("Cancel", "Leave things as they are (Esc)"),
                widgets::item(*verb, "Go ahead"),
            ];
            widgets::row(ui, buttons).map(|index| index == 1)
        });
        let answer = response
            .inner
            .or(response.backdrop_response.clicked().then_some(false));
        answer.filter(|_| ctx.time() - self.asked_at >= Self::DEAF_FOR)
    }
}

/// An action that waits for the user's word.
#[derive(Default)]
pub struct Held(Option<(Question, Action)>);

impl Held {
    pub fn is_asking(&self) -> bool {
        self.0.is_some()
    }

    pub fn cancel(&mut self) {
        self.0 = None;
    }

    /// Quits, but asks first if there is unsaved work, since Esc is often pressed once too often.
    pub fn quit_by_escape(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        if !input.status.is_unsaved || input.kept.failure.is_some() {
            return actions.push(Action::Quit);
        }
        let wording = Wording {
            title: "Quit with unsaved changes?",
            text: "They are kept, and offered back at the next start.".to_owned(),
            verb: "Quit",
        };
        self.0 = Some((Question::new(ctx, wording), Action::Quit));
    }

    /// Takes out of this frame's `actions` those that need asking about, and adds one that has
    /// been agreed to.
    pub fn screen(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        for action in std::mem::take(actions) {
            match doubt(&action, input) {
                // A page is left by the browser's own means.
                _ if input.desktop.is_browser && matches!(action, Action::Quit) => {}
                Some(wording) => self.0 = Some((Question::new(ctx, wording), action)),
                None => actions.push(action),
            }
        }
        let answer = self.0.as_ref().and_then(|(question, _)| question.show(ctx));
        if let Some(goes_ahead) = answer
            && let Some((_, action)) = self.0.take()
        {
            actions.extend(goes_ahead.then_some(action));
        }
    }
}

fn doubt(action: &Action, input: &Input) -> Option<Wording> {
    match action {
        Action::Session(Command::Save(path) | Command::SaveBuilt(path))
            if !input.desktop.is_browser && path.exists() =>
        {
            Some(Wording {
                title: "Replace the file?",
                text: format!("{} already exists.", path.file_name()?.display()),
                verb: "Replace",
            })
        }
        Action::Quit
        | Action::Session(
            Command::Open(_) | Command::OpenLink(_) | Command::New | Command::Restore(_),
        ) => input.kept.failure.is_some().then(|| Wording {
            title: "Discard your changes?",
            text: "They could not be kept. To have them later, cancel and save the scene \
                       somewhere else."
                .to_owned(),
            verb: "Discard",
        }),
        Action::UseGpu(_) if input.status.has_history() => Some(losing_history(
            "One solver cannot replay what the other has run.",
            "Switch",
        )),
        Action::StartStress(_) if input.status.has_history() => Some(losing_history(
            "The test starts the scene again with other counts.",
            "Start the test",
        )),
        Action::Compare if input.status.has_costly_history() => Some(losing_history(
            "Keeping copies of so many balls would disturb the measurement.",
            "Start measuring",
        )),
        _ => None,
    }
}

fn losing_history(reason: &str, verb: &'static str) -> Wording {
    Wording {
        title: "Drop the rewind history?",
        text: format!("{reason} What has run so far can then not be rewound."),
        verb,
    }
}
