//! Taking pictures and clips out of the window.

use egui::Context;

use super::stage::Stage;
use super::{Action, Input};
use crate::session::Overlays;

#[derive(Default)]
pub struct Exports {}

impl Exports {
    /// The controls, at the end of the Files tab.
    pub fn show(&mut self, _ui: &mut egui::Ui, _input: &Input, _actions: &mut Vec<Action>) {}

    /// Runs in every frame, after the stage, whichever tab is open.
    pub fn show_dialogs(
        &mut self,
        _ctx: &Context,
        _input: &Input,
        _view: (&Stage, Overlays),
        _actions: &mut Vec<Action>,
    ) {
    }

    /// Closes or cancels what is open. Returns whether there was anything.
    pub fn escape(&mut self, _input: &Input, _actions: &mut Vec<Action>) -> bool {
        false
    }
}
