//! When a large scene is copied for rewinding.
//!
//! The session drops such a scene's history as soon as the copying stops. So once there is a history
//! the copying goes on, whatever is open, until the user gives it up or the scene starts again.

use egui::Ui;

use crate::session::Status;
use crate::ui::widgets;

#[derive(Default)]
pub struct Recording {
    is_on: bool,
}

impl Recording {
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    pub fn update(&mut self, status: &Status, is_wanted: bool) {
        self.is_on = is_wanted || (self.is_on && status.has_costly_history());
    }

    /// For a measurement that the user has agreed to give the history up for.
    pub fn stop(&mut self) {
        self.is_on = false;
    }

    /// For the tabs whose figures the copying disturbs.
    pub fn show_warning(&mut self, ui: &mut Ui, status: &Status) {
        if !(self.is_on && status.has_costly_history()) {
            return;
        }
        widgets::caution(ui, "Copies kept for rewinding disturb these figures.");
        let tip = "Stop copying the scene. What has run so far can then not be rewound";
        if widgets::wide(ui, "Drop the rewind history", tip) {
            self.stop();
        }
    }
}
