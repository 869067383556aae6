//! Reading a result that `--json` printed or `--out` wrote.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use crate::error::InputError;
use crate::system::terminal::{printable, shown};

/// A result is some tens of kilobytes.
const MOST_BYTES: u64 = 4 << 20;
const EXPECTED: &str = "diff reads what `bench`, `stress` and `compare` give with --json or --out";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Bench,
    Stress,
    Compare,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bench => "bench",
            Self::Stress => "stress",
            Self::Compare => "compare",
        })
    }
}

#[derive(Debug)]
pub struct Saved {
    pub file: PathBuf,
    /// Without the folders that it is in, since a diff may be posted too.
    pub name: String,
    pub kind: Kind,
    /// No text in it has a control character.
    pub json: Map<String, Value>,
}

impl Saved {
    /// `path` is a report's folder or a JSON file, which may be a pipe.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let file = match path.is_dir() {
            true => path.join("report.json"),
            false => path.to_owned(),
        };
        let mut bytes = Vec::new();
        File::open(&file)
            .and_then(|opened| opened.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| InputError::new(format!("cannot read {}: {error}", shown(&file))))?;
        let name = name_of(path);
        Self::from_bytes(&bytes, file, name)
    }

    pub(super) fn from_bytes(
        bytes: &[u8],
        file: PathBuf,
        name: String,
    ) -> Result<Self, InputError> {
        let refusal = |why: &str| {
            InputError::new(format!(
                "{} is not a result: {why}; {EXPECTED}",
                shown(&file)
            ))
        };
        if bytes.len() as u64 > MOST_BYTES {
            return Err(refusal(&format!("it is over {} MiB", MOST_BYTES >> 20)));
        }
        // This follows a byte order mark, and so reads the UTF-16 that PowerShell's `>` writes.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let json = match text.trim_start().chars().next() {
            None => return Err(refusal("it is empty")),
            Some('<') => return Err(refusal("it is a page, so name its folder instead")),
            _ => serde_json::from_str(&text),
        };
        let json = json.map_err(|error| refusal(&format!("it is not JSON ({error})")))?;
        let Value::Object(json) = made_printable(json) else {
            return Err(refusal("it is not a JSON object"));
        };
        let kind = match () {
            () if json.contains_key("max_balls") => Kind::Stress,
            () if json.contains_key("tick_ms") => Kind::Bench,
            () if json.contains_key("modes") => Kind::Compare,
            () if json.contains_key("figures") => return Err(refusal("it is itself a diff")),
            () => return Err(refusal("it has no `max_balls`, `tick_ms` or `modes`")),
        };
        Ok(Self {
            file,
            name,
            kind,
            json,
        })
    }

    /// The keys that `T` names. Any others are passed over.
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        serde_path_to_error::deserialize(&self.json).map_err(|error| {
            let (file, kind) = (shown(&self.file), self.kind);
            InputError::new(format!("{file} is not a whole result of `{kind}`: {error}"))
        })
    }
}

/// Every report's JSON has the same name, so it goes by its folder's. A home goes by its owner's.
fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let named = match whole.ends_with("report.json") {
        true => whole.parent().unwrap_or(&whole),
        false => &whole,
    };
    let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    let name = named.file_name().filter(|_| Some(named) != home.as_deref());
    name.map_or("report.json".to_owned(), |name| shown(name.as_ref()))
}

fn made_printable(value: Value) -> Value {
    match value {
        Value::String(text) => printable(&text).into(),
        Value::Array(items) => items.into_iter().map(made_printable).collect(),
        Value::Object(entries) => (entries.into_iter())
            .map(|(key, value)| (printable(&key), made_printable(value)))
            .collect(),
        other => other,
    }
}

/// A count, a time or a rate, of a size that arithmetic and plots can take.
#[derive(Clone, Copy, Debug)]
pub struct Amount(pub f64);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match f64::deserialize(deserializer)? {
            ..0.0 | 1e12.. => Err(D::Error::custom("expected a number from 0 to 1e12")),
            ..1e-9 => Ok(Self(0.0)),
            amount => Ok(Self(amount)),
        }
    }
}
