//! The controls around the world, the keys and the pointer.
//!
//! [`Ui::show`] runs once a frame. It reads an [`Input`] and answers with [`Action`]s, so it never
//! waits for the simulation. The first view is a header, the stage and a footer. The workbench is
//! a side panel, or on an upright phone a sheet under the stage. The session is asked only for what
//! the open tab shows.

mod csv;
mod editor;
mod export;
mod focus;
mod footer;
mod gallery;
mod hand;
mod header;
mod help;
mod instruments;
mod keys;
mod marks;
mod pacing;
mod plots;
mod question;
mod screen;
mod seam;
mod share;
mod stage;
#[cfg(test)]
mod tests;
mod text_size;
mod theme;
mod touch;
mod waiting;
mod widgets;
mod workbench;

use egui::{CentralPanel, Context, Frame, Margin, Panel, Vec2};

pub use seam::{Action, Browse, Desktop, Export, Graphics, Input, Order, Output, Stress};
#[cfg(target_family = "wasm")]
pub use theme::add_signs;

use crate::ball::Color;
use crate::session::{Build, Command, Overlays};
use focus::Focus;
use gallery::Gallery;
use header::Header;
use keys::{Keyboard, Shortcut};
use question::Held;
use screen::{Screen, Shape, Survey};
use share::Share;
use stage::Stage;
use text_size::TextSize;
use waiting::Waiting;
use workbench::Workbench;

/// The colour of the window around the world.
pub const SURROUND: Color = Color(theme::SURROUND.to_array());

#[derive(Default)]
pub struct Ui {
    survey: Survey,
    header: Header,
    gallery: Gallery,
    share: Share,
    stage: Stage,
    workbench: Workbench,
    waiting: Waiting,
    keyboard: Keyboard,
    focus: Focus,
    text_size: TextSize,
    held: Held,
    /// From the window's loop, for the next frame.
    requests: Vec<Action>,
    help_is_open: bool,
    /// A text field had the focus in the last frame. egui drops the focus as soon as Esc is
    /// pressed, and that press must not quit as well.
    was_typing: bool,
    /// What the session was last told.
    overlays: Overlays,
    room: Vec2,
}

impl Ui {
    pub fn new(ctx: &Context) -> Self {
        theme::install(ctx);
        Self {
            share: Share::new(),
            ..Self::default()
        }
    }

    /// The page's own address, for the links that Share makes.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn set_site(&mut self, address: String) {
        self.share.set_site(&address);
    }

    /// Sizes and words the controls for fingers from the start, and not only after the first tap.
    #[cfg(any(test, target_family = "wasm"))]
    pub fn expect_touch(&mut self) {
        self.survey.expects_touch = true;
    }

    /// Treats an action as if a control had asked for it in the next frame.
    pub fn request(&mut self, action: Action) {
        self.requests.push(action);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, input: &Input) -> Output {
        let mut actions = std::mem::take(&mut self.requests);
        let screen = self.survey.update(ui, self.was_typing);
        self.waiting.update(ui, input.status);
        self.read_keys(ui, input, &mut actions);
        self.focus.reveal(ui);
        open_dropped_file(ui, &mut actions);

        self.report_room(screen, &mut actions);
        self.show_panels(ui, input, &mut actions);
        let frame = Frame::NONE.inner_margin(Margin::symmetric(screen.margin(), 0));
        CentralPanel::default().frame(frame).show(ui, |ui| {
            let follow = &mut self.workbench.inspect.follow;
            let editor = &mut self.workbench.editor;
            self.stage.show(ui, input, follow, editor, &mut actions);
            let units = self.workbench.units(input.status);
            (self.workbench.instruments).show_on_stage(ui, &self.stage, input, units);
        });
        self.workbench.pacing.show_dialogs(ui, input.report);
        self.workbench.editor.is_open |= self.gallery.show(ui, input, &mut actions);
        let view = (&self.stage, self.overlays, self.workbench.inspect.follow);
        (self.workbench.exports).show_dialogs(ui, input, view, &mut actions);
        if self.help_is_open {
            self.help_is_open = help::show(ui, input.desktop, &mut self.text_size);
        }
        self.share.show(ui, input, &mut actions);
        self.held.screen(ui, input, &mut actions);
        self.focus.paint(ui);
        self.text_size.apply(ui);

        let overlays = self.workbench.overlays(input, self.stage.corners());
        if std::mem::replace(&mut self.overlays, overlays) != overlays {
            actions.push(Command::Show(overlays).into());
        }
        self.waiting.note_sent(ui, &actions);
        self.was_typing = ui.text_edit_focused();
        Output {
            actions,
            stage: self.stage.rect(),
            camera: self.stage.camera(),
            arrows: marks::arrows(self.stage.mapping(input), input),
        }
    }

    /// Each takes its room from what those before it have left, and the stage has the rest.
    fn show_panels(&mut self, ui: &mut egui::Ui, input: &Input, actions: &mut Vec<Action>) {
        let screen = Screen::of(ui);
        // What a phone's keyboard leaves is needed for the field that is being typed in.
        let has_bars = !(screen.has_keyboard_up && screen.is_phone());
        // Sideways there is so little height that a panel beside the stage needs the footer's too.
        let is_footer_last = screen.shape == Shape::Sideways;
        if has_bars {
            let header = bar(Panel::top("header"), screen.bars()[0], screen);
            header.show(ui, |ui| self.show_header(ui, input, actions));
        }
        if has_bars && !is_footer_last {
            self.show_footer(ui, input, actions);
        }
        let is_waiting = self.waiting.is_waiting();
        self.workbench.show(ui, input, is_waiting, actions);
        if has_bars && is_footer_last {
            self.workbench.show_large_plot(ui, input, actions);
            self.show_footer(ui, input, actions);
        }
        if has_bars {
            let is_cramped = self.workbench.has_panel();
            (self.workbench.editor).show_tools(ui, input, is_cramped, actions);
        }
        if has_bars && !is_footer_last {
            self.workbench.show_large_plot(ui, input, actions);
        }
    }

    fn show_header(&mut self, ui: &mut egui::Ui, input: &Input, actions: &mut Vec<Action>) {
        let news = header::News {
            units: self.workbench.units(input.status),
            is_working: self.waiting.is_noticeable(),
            fault: self.workbench.lessons.fault(ui),
            usage: self.workbench.editor.usage(),
        };
        let switches = header::Switches {
            gallery: &mut self.gallery.is_open,
            editor: &mut self.workbench.editor.is_open,
            workbench: &mut self.workbench.is_open,
            help: &mut self.help_is_open,
            share: &mut self.share,
            stage: &mut self.stage,
        };
        match self.header.show(ui, input, news, switches) {
            Some(header::Answer::Send(command)) => actions.push(command.into()),
            Some(header::Answer::Stop) if self.workbench.lessons.stop_faults(actions) => {}
            Some(header::Answer::Stop) if matches!(input.stress, Stress::Running { .. }) => {
                actions.push(Action::StopStress);
            }
            _ => {}
        }
    }

    fn show_footer(&mut self, ui: &mut egui::Ui, input: &Input, actions: &mut Vec<Action>) {
        let screen = Screen::of(ui);
        let height = footer::height(screen, ui.available_width());
        bar(Panel::bottom("footer"), height, screen).show(ui, |ui| {
            footer::show(ui, input, &mut self.workbench, actions);
        });
    }

    /// The world follows the window rather than the stage, so that opening the workbench or
    /// enlarging the text scales the view and leaves the balls alone.
    fn report_room(&mut self, screen: Screen, actions: &mut Vec<Action>) {
        let room = screen.room();
        if room != self.room && room.min_elem() > 0.0 {
            self.room = room;
            actions.push(Command::Resize([room.x.into(), room.y.into()]).into());
        }
    }

    fn read_keys(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        for shortcut in self.keyboard.take(ctx, input.desktop, self.was_typing) {
            match shortcut {
                Shortcut::Quit => actions.push(Action::Quit),
                Shortcut::Escape => self.escape(ctx, input, actions),
                _ if self.held.is_asking() => {}
                Shortcut::Open => actions.push(Action::Browse(Browse::Open)),
                Shortcut::Save => actions.push(workbench::save_as(input.status)),
                Shortcut::Toggle => actions.push(Command::Toggle.into()),
                Shortcut::Reset => actions.push(Command::Reset.into()),
                Shortcut::Step => actions.push(Command::Step.into()),
                Shortcut::StepBack => actions.push(Command::StepBack.into()),
                Shortcut::Double => actions.push(Command::DoubleCount.into()),
                Shortcut::Halve => actions.push(Command::HalveCount.into()),
                Shortcut::NextPacing => actions.push(Action::NextPacing),
                Shortcut::FullScreen => actions.push(Action::ToggleFullScreen),
                Shortcut::Fit => self.stage.fit(),
                Shortcut::Gallery => self.gallery.is_open ^= true,
                Shortcut::Build => self.workbench.editor.is_open ^= true,
                Shortcut::Undo => actions.push(Build::Undo.into()),
                Shortcut::Redo => actions.push(Build::Redo.into()),
                Shortcut::Delete => self.workbench.editor.send(Build::Delete, actions),
                Shortcut::SelectAll => self.workbench.editor.send(Build::SelectAll, actions),
                Shortcut::Duplicate => {
                    let editor = &self.workbench.editor;
                    editor.send(editor.duplicate(), actions);
                }
                Shortcut::Workbench => self.workbench.is_open ^= true,
                Shortcut::Units => self.workbench.switch_units(),
                Shortcut::LargerText => {
                    if !self.text_size.enlarge(ctx) {
                        actions.push(Command::Announce(text_size::NO_ROOM.into()).into());
                    }
                }
                Shortcut::SmallerText => self.text_size.reduce(ctx),
                Shortcut::UsualText => self.text_size.reset(),
                Shortcut::Help => self.help_is_open ^= true,
            }
        }
    }

    /// Closes or stops one thing, the innermost first, and quits only when there is none.
    fn escape(&mut self, ctx: &Context, input: &Input, actions: &mut Vec<Action>) {
        match () {
            () if self.held.is_asking() => self.held.cancel(),
            () if egui::Popup::is_any_open(ctx) => egui::Popup::close_all(ctx),
            () if self.share.escape() || self.header.escape() => {}
            () if self.help_is_open => self.help_is_open = false,
            () if self.gallery.is_open => self.gallery.is_open = false,
            () if self.workbench.exports.escape(input, actions) => {}
            () if self.workbench.lessons.stop_faults(actions) => {}
            () if self.workbench.pacing.escape(input.report, actions) => {}
            () if matches!(input.stress, Stress::Running { .. }) => {
                actions.push(Action::StopStress)
            }
            () if self.workbench.editor.escape(input, actions) => {}
            () if self.workbench.is_open => self.workbench.is_open = false,
            () if self.workbench.plots.shrink() => self.workbench.is_open = true,
            () if self.focus.was_held() => {}
            () if input.desktop.is_browser => {}
            () if input.desktop.is_full_screen => actions.push(Action::ToggleFullScreen),
            () => self.held.quit_by_escape(ctx, input, actions),
        }
    }
}

fn bar(panel: Panel, height: f32, screen: Screen) -> Panel {
    let frame = Frame::NONE.inner_margin(Margin::symmetric(screen.margin(), 0));
    panel
        .exact_size(height)
        .resizable(false)
        .show_separator_line(false)
        .frame(frame)
}

fn open_dropped_file(ctx: &Context, actions: &mut Vec<Action>) {
    if let Some(file) = ctx.input(|input| input.raw.dropped_files.first().cloned()) {
        actions.push(Command::Open(file.path().to_string_lossy().into_owned()).into());
    }
}
