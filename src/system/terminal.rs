//! Writing to stderr, and keeping text from outside from steering the terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

/// Writes a message to stderr, whose being closed is no reason to stop. It may have several lines.
pub fn tell(message: impl Display) {
    writeln!(io::stderr(), "{}", printable_lines(&message.to_string())).ok();
}

/// Like [`printable`], but keeps the line breaks.
pub fn printable_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(printable)).join("\n")
}

/// A path as it goes into a message.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// `text` with each control character spelt out, as `\n` or `\u{1b}`.
pub fn printable(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() {
            true => plain.extend(character.escape_default()),
            false => plain.push(character),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_control_characters_are_spelt_out() {
        assert_eq!(
            printable("\x1b[2J\r\n\x7f\u{9b}"),
            r"\u{1b}[2J\r\n\u{7f}\u{9b}"
        );
        assert_eq!(printable(r"C:\é 'x' 球"), r"C:\é 'x' 球");
    }
}
