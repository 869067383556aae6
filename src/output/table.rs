//! Keeping users' text as text in a CSV file. The `csv` crate does the quoting.

use std::borrow::Cow;

/// `text` as a cell that a spreadsheet will not run as a formula or read as a number. Quotes do not
/// prevent either, so such a cell gets a leading apostrophe.
pub fn text(text: &str) -> Cow<'_, str> {
    // Some spreadsheets skip blanks first, and take the full-width signs too.
    let signs = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let is_formula = text.trim_start().starts_with(signs) || text.starts_with(['\t', '\r']);
    let is_number = text.trim().parse().is_ok_and(f64::is_finite);
    match is_formula || is_number {
        true => format!("'{text}").into(),
        false => text.into(),
    }
}

/// The `fixed` columns and then the user's `names`, as text and with no name twice: one that is
/// taken, whatever its case, gets " (2)" or the next number that is free.
pub fn header<'a>(fixed: &[&str], names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let names = Vec::from_iter(names.into_iter().map(text));
    let mut header = Vec::from_iter(fixed.iter().map(ToString::to_string));
    for name in &names {
        let is_taken = |name: &str| header.iter().any(|it| it.eq_ignore_ascii_case(name));
        let mut column = name.to_string();
        let mut number = 1;
        // A made-up name gives way to one that the user chose.
        while is_taken(&column) || (number > 1 && names.iter().any(|name| *name == column)) {
            number += 1;
            column = format!("{name} ({number})");
        }
        header.push(column);
    }
    header
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_and_numbers_stay_text() {
        for name in ["=1+1", "+x", "-x", "@SUM(A1)", " =x", "\tx", "＝x", "007"] {
            assert_eq!(text(name), format!("'{name}"));
        }
        for name in ["left", "a=b", "2nd", "infinity", "links, \"oben\""] {
            assert_eq!(text(name), name);
        }
    }

    #[test]
    fn no_column_is_named_twice() {
        let header = header(&["tick", "px"], ["PX", "tick", "tick (2)", "=a", "'=a"]);
        let named = ["PX (2)", "tick (3)", "tick (2)", "'=a", "'=a (2)"];
        assert_eq!(header[..2], ["tick", "px"]);
        assert_eq!(header[2..], named);
    }
}
