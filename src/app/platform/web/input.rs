//! The DOM's events, as egui's. Places come in CSS pixels from the corner of the canvas.

use egui::os::OperatingSystem;
use egui::{Event, HoveredFile, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton};
use egui::{Pos2, TouchDeviceId, TouchId, TouchPhase, pos2, vec2};
use wasm_bindgen::prelude::*;

use super::page::Page;

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Phase {
    Start,
    Move,
    End,
    Cancel,
}

#[wasm_bindgen]
impl Page {
    /// Says which modifiers go with the events that follow.
    pub fn hold(&mut self, shift: bool, ctrl: bool, alt: bool, meta: bool) {
        let is_mac = self.running.pane.painter.context.os().is_mac();
        let modifiers = Modifiers {
            alt,
            ctrl,
            shift,
            mac_cmd: is_mac && meta,
            command: if is_mac { meta } else { ctrl },
        };
        if std::mem::replace(&mut self.modifiers, modifiers) != modifiers {
            self.push(Event::ModifiersChanged(modifiers));
        }
    }

    /// Tells what kind of device this is.
    pub fn introduce(&mut self, user_agent: &str, is_for_fingers: bool) {
        let painter = &mut self.running.pane.painter;
        (painter.context).set_os(OperatingSystem::from_user_agent(user_agent));
        if is_for_fingers {
            painter.ui.expect_touch();
        }
    }

    #[wasm_bindgen(js_name = pointerMoved)]
    pub fn pointer_moved(&mut self, x: f32, y: f32) {
        self.push(Event::PointerMoved(self.place(x, y)));
    }

    /// `button` is numbered as the DOM does.
    #[wasm_bindgen(js_name = pointerButton)]
    pub fn pointer_button(&mut self, x: f32, y: f32, button: usize, pressed: bool) {
        use PointerButton::*;
        if let Some(&button) = [Primary, Middle, Secondary].get(button) {
            self.push(Event::PointerButton {
                pos: self.place(x, y),
                button,
                pressed,
                modifiers: self.modifiers,
            });
        }
    }

    #[wasm_bindgen(js_name = pointerGone)]
    pub fn pointer_gone(&mut self) {
        self.push(Event::PointerGone);
    }

    /// The first finger is the pointer too.
    pub fn touch(&mut self, id: i32, phase: Phase, x: f32, y: f32, is_first: bool) {
        self.push(Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId::from(id),
            phase: match phase {
                Phase::Start => TouchPhase::Start,
                Phase::Move => TouchPhase::Move,
                Phase::End => TouchPhase::End,
                Phase::Cancel => TouchPhase::Cancel,
            },
            pos: self.place(x, y),
            force: None,
        });
        match phase {
            _ if !is_first => {}
            Phase::Start => {
                self.pointer_moved(x, y);
                self.pointer_button(x, y, 0, true);
            }
            Phase::Move => self.pointer_moved(x, y),
            Phase::End | Phase::Cancel => {
                self.pointer_button(x, y, 0, false);
                self.pointer_gone();
            }
        }
    }

    /// `mode` is the event's `deltaMode`.
    pub fn wheel(&mut self, x: f32, y: f32, mode: u32) {
        self.push(Event::MouseWheel {
            unit: match mode {
                0 => MouseWheelUnit::Point,
                1 => MouseWheelUnit::Line,
                _ => MouseWheelUnit::Page,
            },
            delta: -vec2(x, y),
            phase: TouchPhase::Move,
            source: MouseWheelSource::Unknown,
            modifiers: self.modifiers,
        });
    }

    /// `name` and `code` are the event's `key` and `code`. Returns whether it is a key of egui's.
    pub fn key(&mut self, name: &str, code: &str, pressed: bool, repeat: bool) -> bool {
        let physical_key = Key::from_name(code.strip_prefix("Key").unwrap_or(code));
        // The letters of other scripts stand for the Latin ones in their places.
        let key = Key::from_name(name).or(physical_key.filter(|_| !name.is_ascii()));
        if let Some(key) = key {
            self.push(Event::Key {
                key,
                physical_key,
                pressed,
                repeat,
                modifiers: self.modifiers,
            });
        }
        key.is_some()
    }

    pub fn text(&mut self, text: String) {
        self.push(Event::Text(text));
    }

    pub fn copy(&mut self, cuts: bool) {
        self.push(if cuts { Event::Cut } else { Event::Copy });
    }

    pub fn paste(&mut self, text: String) {
        self.push(Event::Paste(text));
    }

    pub fn focus(&mut self, has_focus: bool) {
        self.running.pane.input.focused = has_focus;
        self.push(Event::WindowFocused(has_focus));
    }

    #[wasm_bindgen(js_name = hoverFile)]
    pub fn hover_file(&mut self, is_over: bool) {
        self.running.pane.input.hovered_files = Vec::from_iter(is_over.then(HoveredFile::default));
        self.repaint();
    }
}

impl Page {
    fn push(&mut self, event: Event) {
        self.running.pane.input.events.push(event);
        self.repaint();
    }

    fn place(&self, x: f32, y: f32) -> Pos2 {
        pos2(x, y) / self.running.pane.painter.context.zoom_factor()
    }
}
