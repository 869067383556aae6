//! The system's Open and Save dialogs. The window goes on drawing while one is up.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use crate::session::Command;
use crate::system::folders;
use crate::ui::Browse;

/// rfd answers alike when a dialog is cancelled and when there is none, but no one cancels so soon.
const TOO_SOON: Duration = Duration::from_millis(200);
const MISSING: &str = "No file dialog opened. Install xdg-desktop-portal or zenity, or type the \
                       path under Workbench, Scenes.";

pub struct FileDialogs {
    wake: Arc<dyn Fn() + Send + Sync>,
    /// From the dialog that is up.
    answer: Option<Receiver<Command>>,
}

impl FileDialogs {
    /// `wake` is called when a dialog closes.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            wake: Arc::new(wake),
            answer: None,
        }
    }

    /// Does nothing while another is up.
    pub fn open(&mut self, purpose: Browse, parent: &Arc<Window>) {
        if self.answer.is_some() {
            return;
        }
        let opened = Instant::now();
        let dialog = AsyncFileDialog::new()
            .set_parent(parent)
            .set_directory(folders::for_scenes())
            .add_filter("Scenes", &["toml"]);
        // macOS wants the dialog made on this thread, and any other may wait for it.
        let choice: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> = match &purpose {
            Browse::Open => Box::pin(dialog.pick_file()),
            Browse::Save { name } => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let (sender, answer) = mpsc::channel();
        self.answer = Some(answer);
        // The dialog holds the window's raw handle, so the window must outlive it.
        let (wake, parent) = (Arc::clone(&self.wake), Arc::clone(parent));
        let wait = move || {
            let path = pollster::block_on(choice).map(PathBuf::from);
            if let Some(command) = command_for(&purpose, path, opened.elapsed()) {
                sender.send(command).ok();
            }
            drop((sender, parent));
            wake();
        };
        // Without a thread the sender is dropped, which reads as a cancelled dialog.
        thread::Builder::new().spawn(wait).ok();
    }

    /// What the dialog that has just closed asks for.
    pub fn take_answer(&mut self) -> Option<Command> {
        let answer = self.answer.as_ref()?.try_recv();
        if !matches!(answer, Err(TryRecvError::Empty)) {
            self.answer = None;
        }
        answer.ok()
    }
}

fn command_for(purpose: &Browse, chosen: Option<PathBuf>, took: Duration) -> Option<Command> {
    let Some(path) = chosen else {
        return (took < TOO_SOON).then(|| Command::Report(MISSING.to_owned()));
    };
    Some(match purpose {
        Browse::Open => Command::Open(path.to_string_lossy().into_owned()),
        Browse::Save { .. } => {
            // The dialog asked about replacing only the name that was typed.
            let completed = path.with_extension("toml");
            let completes = path.extension().is_none() && !completed.exists();
            Command::Save(if completes { completed } else { path })
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_dialog_is_reported_and_a_cancelled_one_is_not() {
        let after = |millis| command_for(&Browse::Open, None, Duration::from_millis(millis));
        assert!(matches!(after(3), Some(Command::Report(_))));
        assert!(after(900).is_none());
    }

    #[test]
    fn an_extension_is_added_unless_that_would_replace_a_file_unasked() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        std::fs::write(at("old.toml"), "").unwrap();
        let purpose = Browse::Save {
            name: String::new(),
        };
        for (typed, saved) in [("new", "new.toml"), ("old", "old"), ("a.txt", "a.txt")] {
            let command = command_for(&purpose, Some(at(typed)), Duration::MAX);
            assert!(matches!(command, Some(Command::Save(path)) if path == at(saved)));
        }
    }
}
