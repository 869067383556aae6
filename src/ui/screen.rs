//! What kind of screen the interface is on: its shape, and whether fingers work it.
//!
//! [`Survey`] decides once a frame and leaves the answer in egui's context, where any control can
//! find it with [`Screen::of`].

use egui::{Context, Id, Ui, Vec2, vec2};

use super::touch::{Pointer, Touches};
use super::{text_size, theme};

/// Logical pixels. An upright phone is narrower than the first, and a sideways one is lower than
/// the second.
const PHONE_WIDTH: f32 = 600.0;
const PHONE_HEIGHT: f32 = 480.0;
/// Whatever its height, a narrower window has no room for the workbench beside the stage.
const LEAST_DESKTOP_WIDTH: f32 = 480.0;
/// The least width at which the header's message and its buttons share a line.
const LEAST_SIDEWAYS_WIDTH: f32 = 560.0;
/// Seconds that an on-screen keyboard may take to leave after the typing has ended.
const KEYBOARD_LEAVES_IN: f64 = 1.0;

/// Advice for a mouse and keys, and the same for fingers. They are applied in this order.
const FOR_FINGERS: [(&str, &str); 8] = [
    ("Shift-click", "Press and hold on"),
    ("Click", "Tap"),
    ("click", "tap"),
    ("Shift adds", "Multi adds"),
    ("Esc stops it", "Tap Stop to end it"),
    ("Press V for another pacing", "Pick a mode under Pacing"),
    ("press V to compare", "compare under Pacing"),
    ("Start, and move the pointer", "Start, and move a finger"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// A desktop's window, or a tablet.
    #[default]
    Roomy,
    /// A phone with its long side up.
    Upright,
    Sideways,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Screen {
    pub shape: Shape,
    /// There may be no mouse and no keys.
    pub is_touch: bool,
    /// What last worked the pointer.
    pub pointer: Pointer,
    /// The present press is not to add, carry or draw anything.
    pub spares_the_stage: bool,
    /// An on-screen keyboard has taken some of the height.
    pub has_keyboard_up: bool,
    /// In logical pixels, with what the keyboard has taken.
    size: Vec2,
}

impl Screen {
    pub fn of(ctx: &Context) -> Self {
        ctx.data(|data| data.get_temp(Self::id()))
            .unwrap_or_default()
    }

    pub fn is_phone(self) -> bool {
        self.shape != Shape::Roomy
    }

    /// Whether controls are made large enough for a finger.
    pub fn has_large_targets(self) -> bool {
        self.is_touch || self.is_phone()
    }

    /// The side of a control that a mouse needs to be `usual` long.
    pub fn target(self, usual: f32) -> f32 {
        match self.has_large_targets() {
            true => usual.max(theme::FINGER),
            false => usual,
        }
    }

    /// Whether the workbench lies under the stage, rather than beside it.
    pub fn has_sheet(self) -> bool {
        self.shape == Shape::Upright || (self.is_touch && self.size.y > self.size.x)
    }

    /// Between the window's edge and anything in it.
    pub fn margin(self) -> i8 {
        match self.is_phone() {
            true => theme::PHONE_MARGIN,
            false => theme::MARGIN,
        }
    }

    /// The heights of the header and of a footer as wide as the window. With the margins, the roomy
    /// ones leave the lab's 760×460 world in its 800×600 window.
    pub fn bars(self) -> [f32; 2] {
        match self.shape {
            Shape::Roomy => [60.0, 80.0],
            Shape::Upright => [84.0, 64.0],
            Shape::Sideways => [46.0, 46.0],
        }
    }

    /// What the bars and the margins leave, in logical pixels.
    pub fn room(self) -> Vec2 {
        let [header, footer] = self.bars();
        self.size - vec2(2.0 * f32::from(self.margin()), header + footer)
    }

    /// `advice` in the words that fit this screen. Not for text that a user wrote.
    pub fn worded(self, advice: &str) -> String {
        let changes = FOR_FINGERS.iter().filter(|_| self.is_touch);
        changes.fold(advice.to_owned(), |text, (from, to)| text.replace(from, to))
    }

    fn id() -> Id {
        Id::unique("screen")
    }
}

#[derive(Default)]
pub struct Survey {
    /// The device is known to have a touch screen, before any finger has shown it.
    pub expects_touch: bool,
    screen: Screen,
    touches: Touches,
    /// On egui's clock. Until then, a loss of height is put down to the on-screen keyboard.
    keyboard_until: f64,
}

impl Survey {
    /// Call before any control is shown.
    pub fn update(&mut self, ui: &mut Ui, was_typing: bool) -> Screen {
        let before = self.screen;
        let pointer = self.touches.update(ui, was_typing);
        let is_touch = self.expects_touch || self.touches.has_been_used();

        if was_typing && before.has_large_targets() {
            self.keyboard_until = ui.time() + KEYBOARD_LEAVES_IN;
        }
        let (now, left) = (text_size::window_size(ui), self.keyboard_until - ui.time());
        // Otherwise the keyboard would squash the world, and turn an upright layout sideways.
        let has_keyboard_up = left > 0.0 && now.x == before.size.x && now.y < before.size.y;
        if has_keyboard_up && !was_typing {
            ui.request_repaint_after_secs(left as f32);
        }
        let size = if has_keyboard_up { before.size } else { now };
        self.screen = Screen {
            shape: shape_of(size),
            is_touch,
            pointer,
            spares_the_stage: self.touches.spares_the_stage(),
            has_keyboard_up,
            size,
        };
        if self.screen.has_large_targets() != before.has_large_targets() {
            theme::size_targets(ui, self.screen.has_large_targets());
            ui.reset_style();
        }
        ui.data_mut(|data| data.insert_temp(Screen::id(), self.screen));
        self.screen
    }
}

fn shape_of(size: Vec2) -> Shape {
    match () {
        () if size.x < LEAST_DESKTOP_WIDTH => Shape::Upright,
        () if size.x < PHONE_WIDTH && size.y > size.x => Shape::Upright,
        () if size.x >= LEAST_SIDEWAYS_WIDTH && size.y < PHONE_HEIGHT => Shape::Sideways,
        () => Shape::Roomy,
    }
}
