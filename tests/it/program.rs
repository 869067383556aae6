//! Running the built program and reading what it prints.

use std::path::PathBuf;

use assert_cmd::Command;
use serde::Deserialize;
use tempfile::TempDir;

pub fn ballpit(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ballpit"));
    command.args(arguments);
    command
}

/// The stdout of a run that must succeed.
pub fn output(arguments: &[&str]) -> String {
    let run = ballpit(arguments).assert().success();
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

/// The stderr of a run that must exit 2 with nothing on stdout.
pub fn refusal(arguments: &[&str]) -> String {
    let run = ballpit(arguments).assert().code(2).stdout("");
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

/// A line of a trace. The recorded traces have no radius or colour.
#[derive(Clone, Debug, Deserialize)]
pub struct Row {
    pub tick: u64,
    pub ball: usize,
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    #[serde(default)]
    pub radius: f64,
    #[serde(default)]
    pub color: String,
}

pub fn rows(csv: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// `options` are separated by spaces.
pub fn trace(scene: &str, options: &str) -> Vec<Row> {
    let arguments: Vec<_> = (["trace", scene].into_iter().chain(options.split(' '))).collect();
    rows(&output(&arguments))
}

/// A file named `scene.toml` that lasts as long as this does.
pub struct SceneFile {
    path: PathBuf,
    _folder: TempDir,
}

impl SceneFile {
    pub fn new(contents: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("scene.toml");
        std::fs::write(&path, contents).unwrap();
        Self {
            path,
            _folder: folder,
        }
    }

    pub fn path(&self) -> &str {
        self.path.to_str().unwrap()
    }
}
