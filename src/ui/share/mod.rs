//! The Share button's work: asking the session for a link, copying it, and showing it.
//!
//! The link comes a moment after the click, and a browser may refuse a write to the clipboard that
//! late. So the dialog that confirms the copy also has the link, and a button to copy it again.

#[cfg(not(target_family = "wasm"))]
mod memory;

use egui::{Align2, Context, Event, Frame, Key, PointerButton, TextEdit, Ui, vec2};

use super::widgets::{self, item};
use super::{Action, Input, theme};
use crate::scene::{Site, is_link};
use crate::session::Command;

const WIDTH: f32 = 380.0;
const FIELD_HEIGHT: f32 = 26.0;
/// The longest message that some chat programs take, in characters.
const CHAT_LIMIT: usize = 2_000;
/// A field draws all its characters in every frame, whether or not they are in view.
const MOST_SHOWN: usize = 20_000;
const COPIED: &str = "Copied a link to this scene.";

#[derive(Default)]
pub struct Share {
    site: Option<Site>,
    #[cfg(not(target_family = "wasm"))]
    memory: memory::Memory,
    is_asked_for: bool,
    /// The serial of the link that the status still holds, once it has been copied.
    taken: Option<u64>,
    dialog: Option<Dialog>,
}

enum Dialog {
    Site {
        typed: String,
        problem: Option<String>,
        wants_focus: bool,
    },
    Link(String),
}

enum Answer {
    Close,
    ChangeSite,
    Use(Site),
}

impl Share {
    /// Knows the site's address from the environment, or from an earlier window.
    pub fn new() -> Self {
        #[cfg(not(target_family = "wasm"))]
        let share = Self::remembering(memory::Memory::of_user());
        #[cfg(target_family = "wasm")]
        let share = Self::default();
        share
    }

    #[cfg(not(target_family = "wasm"))]
    fn remembering(memory: memory::Memory) -> Self {
        Self {
            site: memory.recall(),
            memory,
            ..Self::default()
        }
    }

    #[cfg(any(test, target_family = "wasm"))]
    pub fn set_site(&mut self, address: &str) {
        self.site = Site::parse(address).ok();
    }

    pub fn begin(&mut self) {
        match self.site {
            Some(_) => self.is_asked_for = true,
            None => self.ask_for_site(),
        }
    }

    /// Closes the dialog, and returns whether it was open.
    pub fn escape(&mut self) -> bool {
        self.dialog.take().is_some()
    }

    pub fn show(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        open_pasted_link(ctx, actions);
        self.take_link(ctx, input, actions);
        match self.show_dialog(ctx, input.desktop.is_browser) {
            Some(Answer::Close) => self.dialog = None,
            Some(Answer::ChangeSite) => self.ask_for_site(),
            Some(Answer::Use(site)) => {
                #[cfg(not(target_family = "wasm"))]
                if let Err(error) = self.memory.keep(&site) {
                    let problem = format!("The address will be forgotten at the end: {error:#}");
                    actions.push(Command::Report(problem).into());
                }
                (self.site, self.dialog, self.is_asked_for) = (Some(site), None, true);
            }
            None => {}
        }
        if std::mem::take(&mut self.is_asked_for) {
            actions.push(Command::Share.into());
        }
    }

    fn ask_for_site(&mut self) {
        self.dialog = Some(Dialog::Site {
            typed: self.site.as_ref().map_or("", Site::address).to_owned(),
            problem: None,
            wants_focus: true,
        });
    }

    fn take_link(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        let answer = input.status.link.as_ref();
        let taken = std::mem::replace(&mut self.taken, answer.map(|link| link.serial));
        if let Some((answer, site)) = answer.zip(self.site.as_ref())
            && taken != self.taken
        {
            let link = site.link(&answer.fragment);
            ctx.copy_text(link.clone());
            self.dialog = Some(Dialog::Link(link));
            actions.push(Command::LinkTaken.into());
            // Only the notice reaches a screen reader there.
            if input.desktop.is_browser {
                actions.push(Command::Announce(COPIED.to_owned()).into());
            }
        }
    }

    fn show_dialog(&mut self, ctx: &Context, is_browser: bool) -> Option<Answer> {
        let dialog = self.dialog.as_mut()?;
        let title = match dialog {
            Dialog::Link(_) => "Link copied",
            Dialog::Site { .. } => "Where is the site?",
        };
        let mut answer = None;
        let stays_open = widgets::dialog(ctx, title, WIDTH, |ui| {
            answer = match dialog {
                Dialog::Link(link) => show_link(ui, link, is_browser),
                Dialog::Site {
                    typed,
                    problem,
                    wants_focus,
                } => show_site(ui, typed, problem, wants_focus),
            };
        });
        // The second half of a double click on Share lands outside the dialog.
        let is_echo = ctx.input(|it| it.pointer.button_double_clicked(PointerButton::Primary));
        answer.or((!stays_open && !is_echo).then_some(Answer::Close))
    }
}

fn show_link(ui: &mut Ui, link: &str, is_browser: bool) -> Option<Answer> {
    ui.label("It holds the scene as built, and the balls that you added.");
    if link.len() <= MOST_SHOWN {
        // egui gives a field that cannot be edited no background.
        let well = Frame::NONE.fill(theme::WELL).corner_radius(theme::CORNER);
        let shown = well.show(ui, |ui| field(ui, TextEdit::singleline(&mut { link })));
        (shown.inner.accessible_name("Link"))
            .on_hover_text("The whole scene is in the link, and no server keeps it");
    }
    if link.len() > CHAT_LIMIT {
        let length = widgets::grouped(link.len());
        let text = format!("It has {length} characters. Some chat programs cut one so long.");
        widgets::caution(ui, text);
    }
    if is_browser {
        widgets::note(ui, "If it does not paste, press Copy.");
    }
    ui.add_space(8.0);
    let copy = item("Copy", "Copy the link again");
    let change = (!is_browser).then(|| item("Change site…", "Make links to another address"));
    match widgets::row(ui, [copy].into_iter().chain(change))? {
        0 => {
            ui.copy_text(link.to_owned());
            None
        }
        _ => Some(Answer::ChangeSite),
    }
}

fn show_site(
    ui: &mut Ui,
    typed: &mut String,
    problem: &mut Option<String>,
    wants_focus: &mut bool,
) -> Option<Answer> {
    // While a field has the focus, Esc is no shortcut.
    if ui.input(|input| input.key_pressed(Key::Escape)) {
        return Some(Answer::Close);
    }
    ui.label("A link opens this scene on a site that runs Ballpit. Its address is remembered.");
    let field = field(ui, TextEdit::singleline(typed).hint_text("https://"))
        .accessible_name("Site address")
        .on_hover_text("The site's address, or any link to it");
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    // The click that opened the dialog takes the focus away again, so once is not enough.
    *wants_focus &= !ui.memory(|memory| memory.has_focus(field.id));
    // With the focus nowhere, the letters of an address would be taken for shortcuts.
    if *wants_focus || ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    if let Some(problem) = problem {
        widgets::caution(ui, format!("⚠ {problem}"));
    }
    ui.add_space(8.0);
    let tip = "Copy a link to this scene on that site";
    if !(widgets::wide(ui, "Copy link", tip) || is_entered) {
        return None;
    }
    let site = Site::parse(typed).inspect_err(|error| {
        *problem = Some(error.to_string());
        *wants_focus = true;
    });
    site.ok().map(Answer::Use)
}

fn field(ui: &mut Ui, text: TextEdit) -> egui::Response {
    let size = vec2(ui.available_width(), FIELD_HEIGHT);
    ui.add_sized(size, text.margin(vec2(8.0, 5.0)).align(Align2::LEFT_CENTER))
}

fn open_pasted_link(ctx: &Context, actions: &mut Vec<Action>) {
    if ctx.text_edit_focused() {
        return;
    }
    ctx.input(|input| {
        actions.extend(input.events.iter().find_map(|event| match event {
            Event::Paste(text) if is_link(text) => Some(Command::OpenLink(text.clone()).into()),
            _ => None,
        }));
    });
}
