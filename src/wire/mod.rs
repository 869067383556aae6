//! What serde needs in order to carry commands and snapshots between a page and its worker.
//!
//! Both ends are the same build, so this is no format: nothing that crosses is ever stored.

pub mod shared;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer};

/// One of the program's own texts. The alias keeps serde from borrowing it from its input.
pub type Constant = &'static str;

pub fn constant<'de, D: Deserializer<'de>>(from: D) -> Result<Constant, D::Error> {
    String::deserialize(from).map(intern)
}

pub fn optional_constant<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Constant>, D::Error> {
    Ok(Option::deserialize(from)?.map(intern))
}

/// Each text is leaked once, and the program has only so many.
fn intern(text: String) -> Constant {
    static KNOWN: Mutex<BTreeSet<Constant>> = Mutex::new(BTreeSet::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.get(text.as_str()).copied().unwrap_or_else(|| {
        let text: Constant = text.leak();
        known.insert(text);
        text
    })
}

/// For what the wire's format cannot hold: values of no fixed shape, and fields that may be left out.
pub mod as_json {
    use serde::de::DeserializeOwned;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub fn serialize<S: Serializer>(value: &impl Serialize, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&serde_json::to_string(value).map_err(ser::Error::custom)?)
    }

    pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        serde_json::from_str(&String::deserialize(from)?).map_err(de::Error::custom)
    }
}
