//! The system's Open and Save dialogs. The window goes on drawing while one is up.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};
use std::{env, thread};

use rfd::{AsyncFileDialog, FileHandle};

use super::Pane;
use crate::app::file_dialog::{Answer, Choice, Purpose};
use crate::system::folders;

/// rfd answers alike when a dialog is cancelled and when there is none, but no one cancels so soon.
const TOO_SOON: Duration = Duration::from_millis(200);

pub struct FileDialogs {
    wake: Arc<dyn Fn() + Send + Sync>,
    /// The dialog that is up.
    open: Option<(Purpose, Receiver<Choice>)>,
}

impl FileDialogs {
    /// `wake` is called when a dialog closes.
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            wake: Arc::new(wake),
            open: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Does nothing while another is up.
    pub fn open(&mut self, purpose: Purpose, pane: &Pane) {
        if self.is_open() {
            return;
        }
        let parent = pane.window();
        let (kind, extension) = purpose.kind();
        let dialog = AsyncFileDialog::new()
            .set_parent(parent)
            .set_directory(folders::for_scenes())
            .add_filter(kind, &[extension]);
        let opened = Instant::now();
        // macOS wants the dialog made on this thread, and any other may wait for it.
        let chosen: Pin<Box<dyn Future<Output = Option<FileHandle>> + Send>> =
            match purpose.suggestion() {
                None => Box::pin(dialog.pick_file()),
                Some(name) => Box::pin(dialog.set_file_name(name).save_file()),
            };
        let (sender, choice) = mpsc::channel();
        self.open = Some((purpose, choice));
        // The dialog holds the window's raw handle, so the window must outlive it.
        let (wake, parent) = (Arc::clone(&self.wake), Arc::clone(parent));
        let wait = move || {
            let path = pollster::block_on(chosen).map(PathBuf::from);
            let took = opened.elapsed();
            sender.send(Choice::of(path, took, may_have_dialogs())).ok();
            drop((sender, parent));
            wake();
        };
        // Without a thread the sender is dropped, which reads as a cancelled dialog.
        thread::Builder::new().spawn(wait).ok();
    }

    /// What the dialog that has just closed asks for.
    pub fn take_answer(&mut self) -> Option<Answer> {
        let choice = match self.open.as_ref()?.1.try_recv() {
            Err(TryRecvError::Empty) => return None,
            choice => choice.unwrap_or(Choice::Cancelled),
        };
        self.open.take()?.0.answer(choice)
    }
}

impl Choice {
    fn of(chosen: Option<PathBuf>, took: Duration, may_have_dialogs: bool) -> Self {
        match chosen {
            Some(path) => Self::Path(path),
            None if took < TOO_SOON || !may_have_dialogs => Self::NoDialog,
            None => Self::Cancelled,
        }
    }
}

/// On Linux a dialog comes from a portal on the session's bus, or from zenity. A busy machine may
/// take long to find neither.
fn may_have_dialogs() -> bool {
    let has_zenity = |path| env::split_paths(&path).any(|folder| folder.join("zenity").exists());
    !cfg!(target_os = "linux")
        || env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        || dirs::runtime_dir().is_some_and(|folder| folder.join("bus").exists())
        || env::var_os("PATH").is_some_and(has_zenity)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Command;
    use crate::ui::Browse;

    #[test]
    fn a_missing_dialog_is_reported_and_a_cancelled_one_is_not() {
        let after = |millis, may_have_dialogs| {
            let choice = Choice::of(None, Duration::from_millis(millis), may_have_dialogs);
            Purpose::Scene(Browse::Open).answer(choice)
        };
        for answer in [after(3, true), after(900, false)] {
            assert!(matches!(answer, Some(Answer::Session(Command::Report(_)))));
        }
        assert!(after(900, true).is_none());
    }
}
