//! The pointer at play on the stage: adding, selecting, carrying and stirring balls.

use egui::{CursorIcon, PointerButton, Pos2, Response, Stroke, Ui, Vec2};

use super::screen::Screen;
use super::stage::Mapping;
use super::touch::{self, Pointer};
use super::{Action, Input, theme};
use crate::session::Command;

/// How far from a ball a click still catches it, and how far stirring reaches, in logical pixels.
const SLACK: f64 = 4.0;
const STIR_REACH: f32 = 36.0;

#[derive(Clone, Copy, Default)]
pub enum Hand {
    #[default]
    Up,
    /// A finger has landed here. The session is told once it is clear that no pinch is beginning.
    Landed(Pos2),
    /// The session has been told of a press at this point of the world, and not yet of its release.
    Down([f64; 2]),
}

impl Hand {
    pub fn is_down(self) -> bool {
        !matches!(self, Self::Up)
    }

    pub fn follow(
        &mut self,
        ui: &Ui,
        stage: &Response,
        mapping: Mapping,
        input: &Input,
        actions: &mut Vec<Action>,
    ) {
        let screen = Screen::of(ui);
        let (kind, scale) = (screen.pointer, f64::from(mapping.scale()));
        let reach = f64::from(STIR_REACH) / scale;
        if let (Pointer::Fingers, Self::Down(to)) = (kind, *self) {
            // A carried ball goes back to where it was picked up.
            actions.push(Command::Drag { to, reach }.into());
        }
        let (pointer, shift) = ui.input(|input| (input.pointer.clone(), input.modifiers.shift));
        let Some(position) = pointer.interact_pos().filter(|_| !screen.spares_the_stage) else {
            return self.lift([0.0; 2], actions);
        };

        // A quick click can begin and end within one frame.
        if pointer.primary_pressed() && (stage.is_pointer_button_down_on() || stage.clicked()) {
            *self = Self::Landed(pointer.press_origin().unwrap_or(position));
        }
        let is_dragged = stage.dragged_by(PointerButton::Primary);
        if let Self::Landed(at) = *self {
            let at = mapping.to_world(at);
            if shift || stage.long_touched() {
                *self = Self::Up;
                actions.push(Command::Add(at).into());
            } else if kind == Pointer::Mouse || is_dragged || stage.clicked() {
                *self = Self::Down(at);
                let slack = if kind == Pointer::Mouse {
                    SLACK
                } else {
                    touch::REACH
                } / scale;
                actions.push(Command::Press { at, slack }.into());
            }
        }
        if matches!(self, Self::Down(_)) && is_dragged {
            if stage.drag_started() || pointer.delta() != Vec2::ZERO {
                let to = mapping.to_world(position);
                actions.push(Command::Drag { to, reach }.into());
            }
            ui.set_cursor_icon(CursorIcon::Grabbing);
            if input.status.stirring {
                let stroke = Stroke::new(1.5, theme::ACCENT);
                (ui.painter_at(stage.rect)).circle_stroke(position, STIR_REACH, stroke);
            }
        }
        if !pointer.primary_down() {
            // Thrown so that it leaves at the pointer's speed on the screen, in slow motion too.
            let ticks_per_s = (input.status.scene.ticks_per_s * input.status.speed).max(1e-3);
            let velocity: [f32; 2] = pointer.velocity().into();
            self.lift(
                velocity.map(|it| f64::from(it) / scale / ticks_per_s),
                actions,
            );
        }
    }

    pub fn lift(&mut self, velocity: [f64; 2], actions: &mut Vec<Action>) {
        if let Self::Down(_) = std::mem::take(self) {
            actions.push(Command::Release(velocity).into());
        }
    }
}
