//! The error that blames the user's input, and not the machine.

/// A bad argument or scene. Anywhere in an error's chain, it makes the exit status 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}
