//! A page has no dialog for saving: what it writes is downloaded under the suggested name. A file
//! from the picker arrives as a dropped one does.

use super::{Pane, host};
use crate::app::file_dialog::{Answer, Choice, Purpose};

#[derive(Default)]
pub struct FileDialogs {
    answer: Option<Answer>,
}

impl FileDialogs {
    pub fn is_open(&self) -> bool {
        self.answer.is_some()
    }

    pub fn open(&mut self, purpose: Purpose, _: &Pane) {
        match purpose.suggestion() {
            Some(name) => self.answer = purpose.answer(Choice::Path(name.into())),
            None => host::pick_file(),
        }
    }

    pub fn take_answer(&mut self) -> Option<Answer> {
        self.answer.take()
    }
}
