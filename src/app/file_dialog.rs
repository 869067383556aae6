//! What a file is chosen for, and what follows from the choice.

use std::path::{Path, PathBuf};

use super::platform::Parcel;
use crate::output::record::Format;
use crate::output::save::Place;
use crate::session::Command;
use crate::system::folders;
use crate::ui::Browse;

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

pub enum Choice {
    Path(PathBuf),
    Cancelled,
    NoDialog,
}

impl Purpose {
    /// The name of the kind of file, and its extension.
    pub fn kind(&self) -> (&'static str, &'static str) {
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
    pub fn suggestion(&self) -> Option<String> {
        let is_reserved = |it: char| it.is_control() || r#"/\:*?"<>|"#.contains(it);
        match self {
            Self::Scene(Browse::Open) => None,
            Self::Scene(Browse::Save { name } | Browse::SaveBuilt { name })
            | Self::Export { name, .. } => Some(name.replace(is_reserved, "_")),
        }
    }

    pub fn answer(self, choice: Choice) -> Option<Answer> {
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
