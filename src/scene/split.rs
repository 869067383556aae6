//! Parting a file into its `[[ball]]` tables and the rest, so that each can be parsed alone.
//!
//! The parser needs about 4 kB for a table of 90 bytes, which is gigabytes for a saved scene of
//! many balls if it takes them all at once.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

pub struct Parts {
    /// The text with spaces in place of the balls, so that offsets stay as they were.
    pub rest: String,
    /// Each `[[ball]]` table, with any `[ball.key]` tables that follow it.
    pub balls: Vec<Range<usize>>,
}

pub fn split(text: &str) -> Parts {
    let mut rest = String::with_capacity(text.len());
    let mut balls: Vec<Range<usize>> = Vec::new();
    let mut in_ball = false;
    for end in header_offsets(text).chain([text.len()]) {
        let section = rest.len()..end;
        match (header(&text[section.clone()]), balls.last_mut()) {
            (Header::Ball, _) => {
                in_ball = true;
                balls.push(section.clone());
            }
            (Header::PartOfBall, Some(ball)) if in_ball => ball.end = end,
            _ => in_ball = false,
        }
        match in_ball {
            true => rest.push_str(&" ".repeat(section.len())),
            false => rest.push_str(&text[section]),
        }
    }
    Parts { rest, balls }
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

enum Header {
    Ball,
    PartOfBall,
    Other,
}

fn header(section: &str) -> Header {
    let Some((path, _)) = section.strip_prefix('[').and_then(|s| s.split_once(']')) else {
        return Header::Other;
    };
    let is_ball =
        |key: &str| (key.trim_matches(['[', ' ', '\t', '"', '\''])).eq_ignore_ascii_case("ball");
    match path.split_once('.') {
        None if path.starts_with('[') && is_ball(path) => Header::Ball,
        Some((first, _)) if is_ball(first) => Header::PartOfBall,
        _ => Header::Other,
    }
}
