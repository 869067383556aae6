//! Finding a scene by name, path or link, and applying the command line's changes to it.

use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::hints::suggestion;
use super::{BuiltIn, Scene, Text, built_ins, is_link, limits, read};
use crate::error::InputError;
use crate::system::files;
use crate::system::terminal::{printable, shown};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overrides {
    /// The total count.
    pub balls: Option<usize>,
    pub seed: Option<u64>,
    pub message: Option<String>,
}

impl Scene {
    /// A built-in's name wins over a file of that name; `./gas` is the file. The file may be a pipe,
    /// which is waited for.
    pub fn load(name_or_path: &str, overrides: &Overrides) -> Result<Self, InputError> {
        Self::find(name_or_path, files::open)?.overridden(overrides)
    }

    /// Like [`Self::load`], but refuses a pipe or a device, which could block the thread for ever.
    pub fn load_promptly(name_or_path: &str, overrides: &Overrides) -> Result<Self, InputError> {
        Self::find(name_or_path, files::open_regular)?.overridden(overrides)
    }

    fn find<R: Read>(
        name_or_path: &str,
        open: fn(&Path) -> io::Result<(R, u64)>,
    ) -> Result<Self, InputError> {
        if let Some(built_in) = BuiltIn::find(name_or_path) {
            return Self::parse(built_in.source, built_in.name);
        }
        let path = Path::new(name_or_path);
        if is_link(name_or_path) && !path.exists() {
            return Self::from_link(name_or_path);
        }
        let text = open(path).and_then(read_text);
        let text = text.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => not_found(path),
            _ => InputError::new(format!("cannot read {}: {error}", shown(path))),
        })?;
        Ok(Self {
            name: shown(path.file_stem().unwrap_or_default().as_ref()),
            path: Some(path.to_owned()),
            ..Self::parse(&text, &shown(path))?
        })
    }

    pub(super) fn overridden(mut self, overrides: &Overrides) -> Result<Self, InputError> {
        self.seed = overrides.seed.unwrap_or(self.seed);
        if let Some(count) = overrides.balls {
            self = self.with_count(count)?;
        }
        if let Some(message) = overrides.message.clone() {
            read::check_message(&message)
                .map_err(|problem| InputError::new(format!("--message {problem}")))?;
            self.text = Some(match self.text {
                Some(text) => Text { message, ..text },
                None => Text::caption(message, self.world),
            });
        }
        Ok(self)
    }
}

impl BuiltIn {
    /// Like [`Self::find`], with an error that suggests the nearest names.
    pub fn named(name: &str) -> Result<Self, InputError> {
        Self::find(name).ok_or_else(|| {
            let (name, hint) = (printable(name), scene_hint(name));
            InputError::new(format!("no built-in scene `{name}`; {hint}"))
        })
    }
}

fn read_text((file, length): (impl Read, u64)) -> io::Result<String> {
    let too_large = || {
        let limit = limits::MAX_FILE_BYTES >> 20;
        io::Error::other(format!("a scene file may be at most {limit} MiB"))
    };
    if length > limits::MAX_FILE_BYTES {
        return Err(too_large());
    }
    // A pipe tells no length beforehand.
    let mut bytes = Vec::new();
    if file
        .take(limits::MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)? as u64
        > limits::MAX_FILE_BYTES
    {
        return Err(too_large());
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })
}

fn not_found(path: &Path) -> InputError {
    let with_extension = path.with_added_extension("toml");
    let hint = if with_extension.is_file() {
        format!("did you mean `{}`?", shown(&with_extension))
    } else {
        scene_hint(&path.file_stem().unwrap_or_default().to_string_lossy())
    };
    let path = shown(path);
    InputError::new(format!("no built-in scene or file `{path}`; {hint}"))
}

fn scene_hint(name: &str) -> String {
    suggestion(name, built_ins().map(|built_in| built_in.name))
        .unwrap_or_else(|| "`ballpit scenes` lists the built-in ones".to_owned())
}
