//! The files that `--out DIR` writes: a page that needs nothing else, its figures as JSON, and the
//! raw rows as CSV.
//!
//! Pages are built with `maud`, which escapes every value, so a scene's name stays text.

mod page;
mod plot;

use std::path::Path;

use anyhow::{Context, Result};
use maud::Markup;
use serde::Serialize;

use crate::output::save::Staged;
use crate::system::files;
use crate::system::terminal::shown;
pub use page::{facts, page, table};
pub use plot::{Axis, Plot, Series, Trace, trend};

/// Makes the directory. Call it before a long run, so that a bad path costs no time.
pub fn prepare(dir: &Path) -> Result<()> {
    files::create_dir_all(dir).with_context(|| format!("cannot make the directory {}", shown(dir)))
}

/// Writes `report.html`, `report.json` and the CSV into a prepared directory. None takes its name
/// until all are whole, so that a full disk cannot mix two runs.
pub fn write(
    dir: &Path,
    page: &Markup,
    figures: &impl Serialize,
    csv_name: &str,
    rows: impl IntoIterator<Item = impl Serialize>,
) -> Result<()> {
    let html = Staged::filled(&dir.join("report.html"), |file| {
        Ok(file.write_all(page.0.as_bytes())?)
    })?;
    let json = Staged::filled(&dir.join("report.json"), |file| {
        serde_json::to_writer_pretty(&mut *file, figures)?;
        Ok(writeln!(file)?)
    })?;
    let csv = Staged::filled(&dir.join(csv_name), |file| {
        let mut csv = csv::Writer::from_writer(file);
        rows.into_iter().try_for_each(|row| csv.serialize(row))?;
        Ok(csv.flush()?)
    })?;
    [html, json, csv].into_iter().try_for_each(Staged::commit)
}
