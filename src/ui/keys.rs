//! The keyboard: one table gives both the bindings and the list that `?` shows.

use egui::{Context, Event, Grid, Id, Key, Modal, Ui};

use super::{theme, widgets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortcut {
    Toggle,
    Reset,
    Step,
    StepBack,
    NextPacing,
    Double,
    Halve,
    Fit,
    Workbench,
    FullScreen,
    Help,
    Escape,
}

#[rustfmt::skip]
const BINDINGS: [(Shortcut, &[Key], &str, &str); 12] = [
    (Shortcut::Toggle,     &[Key::Space],             "Space", "Start or pause"),
    (Shortcut::Reset,      &[Key::R],                 "R",     "Reset"),
    (Shortcut::Step,       &[Key::Period],            ".",     "One tick"),
    (Shortcut::StepBack,   &[Key::Comma],             ",",     "One tick back"),
    (Shortcut::NextPacing, &[Key::V],                 "V",     "Next pacing mode"),
    (Shortcut::Double,     &[Key::Plus, Key::Equals], "+",     "Double the balls"),
    (Shortcut::Halve,      &[Key::Minus],             "-",     "Halve the balls"),
    (Shortcut::Fit,        &[Key::F],                 "F",     "Fit the view"),
    (Shortcut::Workbench,  &[Key::W],                 "W",     "Workbench"),
    (Shortcut::FullScreen, &[Key::F11],               "F11",   "Full screen"),
    (Shortcut::Help,       &[Key::Questionmark],      "?",     "This list"),
    (Shortcut::Escape,     &[Key::Escape],            "Esc",   "Quit"),
];

const GESTURES: [(&str, &str); 8] = [
    ("Click", "Add a ball"),
    ("Click a ball", "Select it"),
    ("Shift-click", "Add a ball anywhere"),
    ("Drag a ball", "Carry and throw it"),
    ("Drag", "Stir"),
    ("Right-drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Drop a file", "Open the scene"),
];

/// Takes the shortcuts out of this frame's input, in the order pressed, so that Space does not also
/// press a focused button.
pub fn take(ctx: &Context) -> Vec<Shortcut> {
    let mut shortcuts = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key {
                key,
                pressed: true,
                repeat,
                modifiers,
                ..
            } = event
            else {
                return true;
            };
            let binding = BINDINGS.iter().find(|(_, keys, ..)| keys.contains(&key));
            match binding {
                Some(&(shortcut, ..)) if !modifiers.command && !modifiers.alt => {
                    // Holding `+` must not double the balls thirty times a second.
                    if !repeat || matches!(shortcut, Shortcut::Step | Shortcut::StepBack) {
                        shortcuts.push(shortcut);
                    }
                    false
                }
                _ => true,
            }
        });
    });
    shortcuts
}

/// Shows the list of keys and gestures. Returns whether it stays open.
pub fn help(ctx: &Context) -> bool {
    let modal = Modal::new(Id::unique("help"))
        .frame(widgets::dialog_frame(ctx))
        .show(ctx, |ui| {
            let height = ctx.content_rect().height() - 120.0;
            egui::ScrollArea::both().max_height(height).show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    let keys = BINDINGS.iter().map(|&(_, _, name, effect)| (name, effect));
                    list(ui, "Keys", keys);
                    ui.add_space(28.0);
                    list(ui, "Pointer", GESTURES.into_iter());
                });
            });
            ui.add_space(8.0);
            ui.button("Close").clicked()
        });
    !(modal.inner || modal.should_close())
}

fn list<'a>(ui: &mut Ui, title: &str, rows: impl Iterator<Item = (&'a str, &'a str)>) {
    ui.vertical(|ui| {
        ui.heading(title);
        Grid::new(title).spacing([14.0, 1.0]).show(ui, |ui| {
            for (gesture, effect) in rows {
                ui.colored_label(theme::ACCENT, gesture);
                ui.label(effect);
                ui.end_row();
            }
        });
    });
}
