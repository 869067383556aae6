//! Parting a file into its balls, its obstacles and the rest, so that each can be parsed alone.
//!
//! The parser needs about 4 kB for a table of 90 bytes, which is gigabytes for a saved scene of
//! many balls if it takes them all at once.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

/// The arrays of tables that a file may have very many of.
const KEYS: [&str; 2] = ["ball", "obstacle"];

pub struct Parts {
    /// The text with spaces in place of the other parts, so that offsets stay as they were.
    pub rest: String,
    pub balls: Tables,
    pub obstacles: Tables,
}

/// Each `[[key]]` table, with any `[key.inner]` tables that follow it.
pub struct Tables {
    pub key: &'static str,
    pub ranges: Vec<Range<usize>>,
}

pub fn split(text: &str) -> Parts {
    let mut rest = String::with_capacity(text.len());
    let mut tables = KEYS.map(|key| Tables {
        key,
        ranges: Vec::new(),
    });
    let mut open = None;
    for end in header_offsets(text).chain([text.len()]) {
        let section = rest.len()..end;
        match header(&text[section.clone()]) {
            Header::Table(kind) => {
                open = Some(kind);
                tables[kind].ranges.push(section.clone());
            }
            Header::Inner(kind) if open == Some(kind) => {
                let last = tables[kind].ranges.last_mut();
                last.expect("an open table has a range").end = end;
            }
            _ => open = None,
        }
        match open {
            Some(_) => rest.push_str(&" ".repeat(section.len())),
            None => rest.push_str(&text[section]),
        }
    }
    let [balls, obstacles] = tables;
    Parts {
        rest,
        balls,
        obstacles,
    }
}

/// Where each table header begins: at a bracket that starts a line and is in no string or array.
fn header_offsets(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut line_is_blank) = (0usize, true);
    let tokens = toml_parser::Source::new(text).lex();
    let tokens = tokens.filter(|token| token.kind() != TokenKind::Whitespace);
    tokens.filter_map(move |token| {
        let kind = token.kind();
        let is_header = kind == TokenKind::LeftSquareBracket && depth == 0 && line_is_blank;
        line_is_blank = kind == TokenKind::Newline;
        depth = match kind {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth + 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth.saturating_sub(1),
            _ => depth,
        };
        is_header.then(|| token.span().start())
    })
}

/// The numbers are indices of [`KEYS`].
enum Header {
    Table(usize),
    Inner(usize),
    Other,
}

fn header(section: &str) -> Header {
    let Some((path, _)) = section.strip_prefix('[').and_then(|s| s.split_once(']')) else {
        return Header::Other;
    };
    let kind = |key: &str| {
        let key = key.trim_matches(['[', ' ', '\t', '"', '\'']);
        KEYS.iter().position(|name| name.eq_ignore_ascii_case(key))
    };
    match path.split_once('.') {
        None if path.starts_with('[') => kind(path).map_or(Header::Other, Header::Table),
        Some((first, _)) => kind(first).map_or(Header::Other, Header::Inner),
        None => Header::Other,
    }
}
