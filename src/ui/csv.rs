//! Tables for a spreadsheet, in the units on show and at full precision.

use super::Action;
use crate::output::table;
use crate::session::Status;
use crate::units::{Quantity, Units};

/// As `Speed (m/s)`. The unit is in ASCII, which a spreadsheet reads rightly under any encoding.
pub fn heading(units: Units, quantity: Quantity, name: &str) -> String {
    let unit = (units.symbol(quantity).replace('·', "*"))
        .replace('²', "^2")
        .replace('°', "deg");
    match unit.is_empty() {
        true => name.to_owned(),
        false => format!("{name} ({unit})"),
    }
}

/// A value that does not exist is an empty cell. Adding zero turns −0 into 0.
pub fn cell(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| (value + 0.0).to_string())
}

/// Asks to save `rows` under a name made of the scene's and `subject`.
pub fn save(
    status: &Status,
    subject: &str,
    headings: &[String],
    rows: impl Iterator<Item = Vec<String>>,
) -> Action {
    let header = table::header(&[], headings.iter().map(String::as_str));
    let words = subject.split(|letter: char| !letter.is_alphanumeric());
    let subject = Vec::from_iter(words.filter(|word| word.len() > 1)).join("-");
    match write(std::iter::once(header).chain(rows)) {
        Ok(text) => Action::SaveCsv {
            name: format!("{}-{}.csv", status.scene.name, subject.to_lowercase()),
            text,
        },
        Err(error) => crate::session::Command::Report(format!("{error:#}")).into(),
    }
}

fn write(rows: impl Iterator<Item = Vec<String>>) -> anyhow::Result<String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row)?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
