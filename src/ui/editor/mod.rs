//! The editor's controls: a strip of tools, handles on the stage, and a form for what is selected.

use super::{Action, Input};
use crate::units::Units;

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
}

impl Editor {
    pub fn show_tools(&mut self, _ui: &mut egui::Ui, _input: &Input, _actions: &mut Vec<Action>) {}

    pub fn show_form(
        &mut self,
        _ui: &mut egui::Ui,
        _input: &Input,
        _units: Units,
        _actions: &mut Vec<Action>,
    ) {
    }
}
