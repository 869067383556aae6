//! The built-in scenes as pictures, over the whole window.

use egui::Context;

use super::{Action, Input};

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
}

impl Gallery {
    pub fn show(&mut self, _ctx: &Context, _input: &Input, _actions: &mut Vec<Action>) {}
}
