//! The system's Open and Save dialogs. The window goes on drawing while one is up.

use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::time::{Duration, Instant};
use std::{env, thread};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use super::exporter::Parcel;
use crate::output::record::Format;
use crate::output::save::Place;
use crate::session::Command;
use crate::system::folders;
use crate::ui::Browse;

/// rfd answers alike when a dialog is cancelled and when there is none, but no one cancels so soon.
const TOO_SOON: Duration = Duration::from_millis(200);
const MISSING: &str = "No file dialog opened. Install xdg-desktop-portal or zenity, or type the \
                       path under Workbench, Files.";

pub enum Purpose {
    Scene(Browse),
    Export { name: String, parcel: Parcel },
}

pub enum Answer {
    Session(Command),
    Export(Parcel, Place),
}

enum Choice {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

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
    pub fn open(&mut self, purpose: Purpose, parent: &Arc<Window>) {
        if self.is_open() {
            return;
        }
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

impl Purpose {
    /// The name of the kind of file, and its extension.
    fn kind(&self) -> (&'static str, &'static str) {
        let Self::Export { parcel, .. } = self else {
            return ("Scenes", "toml");
        };
        match parcel.format() {
            None => ("Tables", "csv"),
            Some(format @ Format::Png) => ("Pictures", format.extension()),
            Some(format) => ("Clips", format.extension()),
        }
    }

    /// The name to save under. It may hold a gauge's, which can be any text.
    fn suggestion(&self) -> Option<String> {
        let is_reserved = |it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it);
        match self {
            Self::Scene(Browse::Open) => None,
            Self::Scene(Browse::Save { name } | Browse::SaveBuilt { name })
            | Self::Export { name, .. } => Some(name.replace(is_reserved, "_")),
        }
    }

    fn answer(self, choice: Choice) -> Option<Answer> {
        let (_, extension) = self.kind();
        let suggestion = self.suggestion().unwrap_or_default();
        Some(match (self, choice) {
            (_, Choice::Cancelled) => return None,
            (Self::Scene(_), Choice::NoDialog) => Answer::Session(Command::Report(MISSING.into())),
            (Self::Scene(browse), Choice::Path(path)) => Answer::Session(match browse {
                Browse::Open => Command::Open(path.to_string_lossy().into_owned()),
                Browse::Save { .. } => Command::Save(completed(&path, extension)),
                Browse::SaveBuilt { .. } => Command::SaveBuilt(completed(&path, extension)),
            }),
            (Self::Export { parcel, .. }, Choice::Path(path)) => {
                Answer::Export(parcel, Place::At(completed(&path, extension)))
            }
            (Self::Export { parcel, .. }, Choice::NoDialog) => {
                Answer::Export(parcel, Place::Near(folders::for_scenes().join(suggestion)))
            }
        })
    }
}

/// Adds a missing extension, unless that names a file: the dialog asked about replacing only the
/// name that was typed.
fn completed(path: &Path, extension: &str) -> PathBuf {
    let completed = path.with_extension(extension);
    match path.extension().is_none() && !completed.exists() {
        true => completed,
        false => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn an_extension_is_added_unless_that_would_replace_a_file_unasked() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        std::fs::write(at("old.toml"), "").unwrap();
        for (typed, saved) in [("new", "new.toml"), ("old", "old"), ("a.txt", "a.txt")] {
            assert_eq!(completed(&at(typed), "toml"), at(saved));
        }
    }

    #[test]
    fn without_a_dialog_an_export_goes_into_the_scenes_folder_whatever_its_name() {
        let purpose = Purpose::Export {
            name: "../in/out: a.csv".into(),
            parcel: Parcel::Table(String::new()),
        };
        let expected = folders::for_scenes().join(".._in_out_ a.csv");
        let answer = purpose.answer(Choice::NoDialog);
        assert!(matches!(answer, Some(Answer::Export(_, Place::Near(path))) if path == expected));
    }
}
