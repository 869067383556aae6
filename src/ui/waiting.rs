//! Whether the session has yet to deal with commands, as while it places a million balls.

use egui::Context;

use super::Action;
use crate::session::Status;

/// Seconds. A shorter wait is not worth a message.
const NOTICEABLE: f64 = 0.4;

#[derive(Default)]
pub struct Waiting {
    handled: u64,
    /// What `handled` will reach.
    sent: u64,
    /// When the session last dealt with a command, or had none to deal with.
    progress_at: f64,
    now: f64,
}

impl Waiting {
    pub fn update(&mut self, ctx: &Context, status: &Status) {
        self.now = ctx.time();
        let handled = status.commands_handled;
        if handled != self.handled || !self.is_waiting() {
            self.progress_at = self.now;
        }
        // The count goes back if the session was rebuilt, and ahead if the loop sends commands too.
        if !(self.handled..=self.sent).contains(&handled) {
            self.sent = handled;
        }
        self.handled = handled;
    }

    pub fn note_sent(&mut self, ctx: &Context, actions: &[Action]) {
        let commands = actions
            .iter()
            .filter(|action| matches!(action, Action::Session(_)));
        self.sent += commands.count() as u64;
        if self.is_waiting() && !self.is_noticeable() {
            ctx.request_repaint_after_secs(NOTICEABLE as f32);
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.handled < self.sent
    }

    pub fn is_noticeable(&self) -> bool {
        self.is_waiting() && self.now - self.progress_at >= NOTICEABLE
    }
}
