//! The keyboard: one table gives both the bindings and the list that `?` shows.

use egui::{Context, Event, Id, Key, Label, Modal, RichText, ScrollArea, Sense, Ui, Vec2, vec2};

use super::{theme, widgets};

const LIST_WIDTH: f32 = 240.0;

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
    ("Drag", "Stir the balls"),
    ("Right-drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Drop a file", "Open the scene"),
];

#[derive(Default)]
pub struct Keyboard {
    /// The last key pressed, until any is released. egui's own record would not do: if Shift comes
    /// up first, `+` is released as `=`, and every later `+` is taken for a repeat.
    held: Option<Key>,
}

impl Keyboard {
    /// Takes the shortcuts out of this frame's input, in the order pressed, so that Space does not
    /// also press a focused button.
    pub fn take(&mut self, ctx: &Context) -> Vec<Shortcut> {
        let mut shortcuts = Vec::new();
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Some((shortcut, is_repeat)) = self.read(event) else {
                    return true;
                };
                // Holding `+` must not double the balls thirty times a second.
                if !is_repeat || matches!(shortcut, Shortcut::Step | Shortcut::StepBack) {
                    shortcuts.push(shortcut);
                }
                false
            });
        });
        shortcuts
    }

    /// The shortcut that `event` presses, and whether its key was already down.
    fn read(&mut self, event: &Event) -> Option<(Shortcut, bool)> {
        match *event {
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } if !modifiers.command && !modifiers.alt => {
                let is_repeat = self.held.replace(key) == Some(key);
                let binding = BINDINGS.iter().find(|(_, keys, ..)| keys.contains(&key));
                binding.map(|&(shortcut, ..)| (shortcut, is_repeat))
            }
            Event::Key { .. } | Event::WindowFocused(_) => {
                self.held = None;
                None
            }
            _ => None,
        }
    }
}

/// Shows the list of keys and gestures. Returns whether it stays open.
pub fn help(ctx: &Context) -> bool {
    let room = (ctx.content_rect().size() - vec2(80.0, 120.0)).max(Vec2::splat(1.0));
    let modal = Modal::new(Id::unique("help"))
        .frame(widgets::dialog_frame(ctx))
        .show(ctx, |ui| {
            ui.set_width(room.x.min(2.0 * LIST_WIDTH));
            ui.set_max_height(room.y + theme::BUTTON_HEIGHT);
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .max_height(room.y)
                .show(ui, |ui| {
                    let keys = BINDINGS.map(|(_, _, name, effect)| (name, effect));
                    if room.x >= 2.0 * LIST_WIDTH {
                        ui.columns_const(|[left, right]| {
                            list(left, "Keys", &keys, 52.0);
                            list(right, "Pointer", &GESTURES, 96.0);
                        });
                    } else {
                        list(ui, "Keys", &keys, 96.0);
                        list(ui, "Pointer", &GESTURES, 96.0);
                    }
                });
            widgets::close_button(ui)
        });
    !(modal.inner || modal.should_close())
}

fn list(ui: &mut Ui, title: &str, rows: &[(&str, &str)], cap_width: f32) {
    ui.heading(title);
    ui.spacing_mut().item_spacing.y = 3.0;
    for &(gesture, effect) in rows {
        ui.horizontal(|ui| {
            let (cap, _) = ui.allocate_exact_size(vec2(cap_width, 22.0), Sense::hover());
            ui.painter().rect_filled(cap, theme::CORNER, theme::WELL);
            let name = RichText::new(gesture).monospace().color(theme::ACCENT);
            ui.place(cap, Label::new(name).extend());
            ui.label(effect);
        });
    }
    ui.add_space(8.0);
}
