//! The keyboard: the same tables give both the bindings and the list that `?` shows.

use egui::{Context, Event, Key, Modifiers};

use super::Desktop;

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
    Gallery,
    Build,
    Undo,
    Redo,
    Duplicate,
    SelectAll,
    Delete,
    Workbench,
    Units,
    LargerText,
    SmallerText,
    UsualText,
    FullScreen,
    Open,
    Save,
    Help,
    Escape,
    Quit,
}

/// The modifiers that go with a key. Shift may always be down, since `+` and `?` can need it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Chord {
    Plain,
    Ctrl,
    Cmd,
    CtrlCmd,
}
use Chord::*;

impl Chord {
    fn is_down(self, modifiers: Modifiers) -> bool {
        let down = match (modifiers.ctrl, modifiers.mac_cmd) {
            (false, false) => Plain,
            (true, false) => Ctrl,
            (false, true) => Cmd,
            (true, true) => CtrlCmd,
        };
        down == self && !modifiers.alt
    }
}

/// The last two are the name and the effect, as the list shows them.
type Binding = (Shortcut, Chord, &'static [Key], &'static str, &'static str);

#[rustfmt::skip]
const EVERYWHERE: [Binding; 15] = [
    (Shortcut::Toggle,     Plain, &[Key::Space],             "Space", "Start or pause"),
    (Shortcut::Reset,      Plain, &[Key::R],                 "R",     "Reset"),
    (Shortcut::Step,       Plain, &[Key::Period],            ".",     "One tick"),
    (Shortcut::StepBack,   Plain, &[Key::Comma],             ",",     "One tick back"),
    (Shortcut::NextPacing, Plain, &[Key::V],                 "V",     "Next pacing mode"),
    (Shortcut::Double,     Plain, &[Key::Plus, Key::Equals], "+",     "Double the balls"),
    (Shortcut::Halve,      Plain, &[Key::Minus],             "-",     "Halve the balls"),
    (Shortcut::Fit,        Plain, &[Key::F],                 "F",     "Fit the view"),
    (Shortcut::Gallery,    Plain, &[Key::G],                 "G",     "Gallery"),
    (Shortcut::Build,      Plain, &[Key::B],                 "B",     "Build"),
    (Shortcut::Delete, Plain, &[Key::Delete, Key::Backspace], "Delete", "Delete the selection"),
    (Shortcut::Workbench,  Plain, &[Key::W],                 "W",     "Workbench"),
    (Shortcut::Units,      Plain, &[Key::U],                 "U",     "Metres or pixels"),
    (Shortcut::Help,       Plain, &[Key::Questionmark],      "?",     "This list"),
    (Shortcut::Escape,     Plain, &[Key::Escape],            "Esc",   "Close, or else quit"),
];

/// macOS keeps F11 for showing the desktop.
#[rustfmt::skip]
const ON_MAC: [Binding; 11] = [
    (Shortcut::FullScreen, CtrlCmd, &[Key::F],         "Ctrl+Cmd+F", "Full screen"),
    (Shortcut::Open,       Cmd,     &[Key::O],         "Cmd+O",      "Open a file"),
    (Shortcut::Save,       Cmd,     &[Key::S],         "Cmd+S",      "Save as a file"),
    (Shortcut::Undo,       Cmd,     &[Key::Z],         "Cmd+Z",      "Undo"),
    (Shortcut::Redo,       Cmd,     &[Key::Y],         "Cmd+Y",      "Redo"),
    (Shortcut::Duplicate,  Cmd,     &[Key::D],         "Cmd+D",      "Duplicate"),
    (Shortcut::SelectAll,  Cmd,     &[Key::A],         "Cmd+A",      "Select all"),
    (Shortcut::LargerText,  Cmd, &[Key::Plus, Key::Equals], "Cmd +", "Larger text"),
    (Shortcut::SmallerText, Cmd, &[Key::Minus],             "Cmd -", "Smaller text"),
    (Shortcut::UsualText,   Cmd, &[Key::Num0],              "Cmd+0", "Usual text size"),
    (Shortcut::Quit,       Cmd,     &[Key::Q, Key::W], "Cmd+Q",      "Quit"),
];

#[rustfmt::skip]
const ELSEWHERE: [Binding; 11] = [
    (Shortcut::FullScreen, Plain, &[Key::F11], "F11",    "Full screen"),
    (Shortcut::Open,       Ctrl,  &[Key::O],   "Ctrl+O", "Open a file"),
    (Shortcut::Save,       Ctrl,  &[Key::S],   "Ctrl+S", "Save as a file"),
    (Shortcut::Undo,       Ctrl,  &[Key::Z],   "Ctrl+Z", "Undo"),
    (Shortcut::Redo,       Ctrl,  &[Key::Y],   "Ctrl+Y", "Redo"),
    (Shortcut::Duplicate,  Ctrl,  &[Key::D],   "Ctrl+D", "Duplicate"),
    (Shortcut::SelectAll,  Ctrl,  &[Key::A],   "Ctrl+A", "Select all"),
    (Shortcut::LargerText,  Ctrl, &[Key::Plus, Key::Equals], "Ctrl +", "Larger text"),
    (Shortcut::SmallerText, Ctrl, &[Key::Minus],             "Ctrl -", "Smaller text"),
    (Shortcut::UsualText,   Ctrl, &[Key::Num0],              "Ctrl+0", "Usual text size"),
    (Shortcut::Quit,       Ctrl,  &[Key::Q],   "Ctrl+Q", "Quit"),
];

fn bindings(ctx: &Context, desktop: Desktop) -> impl Iterator<Item = Binding> + Clone + use<> {
    use Shortcut::*;
    let own = if ctx.os().is_mac() { ON_MAC } else { ELSEWHERE };
    let all = EVERYWHERE.into_iter().chain(own);
    all.filter_map(
        move |binding @ (shortcut, chord, keys, name, _)| match shortcut {
            _ if !desktop.is_browser => Some(binding),
            // The browser keeps these, and does much the same with them.
            FullScreen | LargerText | SmallerText | UsualText | Quit => None,
            Escape => Some((shortcut, chord, keys, name, "Close or stop")),
            _ => Some(binding),
        },
    )
}

const GESTURES: [(&str, &str); 7] = [
    ("Click", "Add a ball"),
    ("Click a ball", "Select it"),
    ("Shift-click", "Add a ball anywhere"),
    ("Drag a ball", "Carry and throw it"),
    ("Drag", "Stir the balls"),
    ("Right-drag", "Pan"),
    ("Wheel", "Zoom"),
];
pub const TOUCHES: [(&str, &str); 8] = [
    ("Tap", "Add a ball"),
    ("Tap a ball", "Select it"),
    ("Hold", "Add a ball anywhere"),
    ("Drag a ball", "Carry and throw it"),
    ("Drag", "Stir the balls"),
    ("Two fingers", "Pan, or cancel a stroke"),
    ("Pinch", "Zoom"),
    ("Hold button", "See what it does"),
];
const DROP: (&str, &str) = ("Drop a file", "Open the scene");

#[derive(Default)]
pub struct Keyboard {
    /// The last key pressed, until any is released. egui's own record would not do: if Shift comes
    /// up first, `+` is released as `=`, and every later `+` is taken for a repeat.
    held: Option<Key>,
}

impl Keyboard {
    /// Takes the shortcuts out of this frame's input, in the order pressed, so that Space does not
    /// also press a focused button. A text field keeps its own keys, and all with no modifier.
    pub fn take(&mut self, ctx: &Context, desktop: Desktop, is_typing: bool) -> Vec<Shortcut> {
        let mut shortcuts = Vec::new();
        let usable = bindings(ctx, desktop).filter(|(shortcut, chord, ..)| {
            let edits_text = matches!(
                shortcut,
                Shortcut::Undo | Shortcut::Redo | Shortcut::SelectAll
            );
            !is_typing || (*chord != Plain && !edits_text)
        });
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Some((shortcut, is_repeat)) = self.read(event, usable.clone()) else {
                    return true;
                };
                // Holding `+` must not double the balls thirty times a second.
                if !is_repeat
                    || matches!(
                        shortcut,
                        Shortcut::Step | Shortcut::StepBack | Shortcut::Undo | Shortcut::Redo
                    )
                {
                    shortcuts.push(shortcut);
                }
                false
            });
        });
        shortcuts
    }

    /// The shortcut that `event` presses, and whether its key was already down.
    fn read(
        &mut self,
        event: &Event,
        mut usable: impl Iterator<Item = Binding>,
    ) -> Option<(Shortcut, bool)> {
        match *event {
            Event::Key {
                key,
                pressed: true,
                modifiers,
                ..
            } => {
                let is_repeat = self.held.replace(key) == Some(key);
                let binding = usable
                    .find(|(_, chord, keys, ..)| chord.is_down(modifiers) && keys.contains(&key));
                binding.map(|(shortcut, ..)| match shortcut {
                    Shortcut::Undo if modifiers.shift => (Shortcut::Redo, is_repeat),
                    shortcut => (shortcut, is_repeat),
                })
            }
            Event::Key { .. } | Event::WindowFocused(_) => {
                self.held = None;
                None
            }
            _ => None,
        }
    }
}

/// The name and the effect of each key.
pub fn listed(ctx: &Context, desktop: Desktop) -> Vec<(&'static str, &'static str)> {
    let bound = bindings(ctx, desktop).map(|(.., name, effect)| (name, effect));
    let paste = if ctx.os().is_mac() { "Cmd+V" } else { "Ctrl+V" };
    let link = (!desktop.is_browser).then_some((paste, "Open a copied link"));
    let focus = [("Tab", "Next control"), ("Enter", "Press the control")];
    Vec::from_iter(bound.chain(link).chain(focus))
}

pub fn gestures(desktop: Desktop) -> Vec<(&'static str, &'static str)> {
    let drop = desktop.takes_drops.then_some(DROP);
    Vec::from_iter(GESTURES.into_iter().chain(drop))
}
