//! The keys of a `[[gauge]]`.

use super::SCENE_KEYS;
use super::flow::rect;
use crate::fixture::Gauge;
use crate::scene::fields::{Keys, Result, Table, Value};
use crate::scene::limits::{MAX_GAUGES, MAX_NAME_CHARS};

pub const GAUGE_KEYS: Keys = &["name", "rect"];

pub fn gauges(top: &Table) -> Result<Vec<Gauge>> {
    let mut gauges: Vec<Gauge> = Vec::new();
    for value in top.get("gauge").into_iter().flat_map(Value::items) {
        if gauges.len() == MAX_GAUGES {
            return Err(value.error(format_args!("is past the limit of {MAX_GAUGES} gauges")));
        }
        let table = value.table("[[gauge]]", GAUGE_KEYS, SCENE_KEYS)?;
        let name = table.read("name", name)?;
        let name = name.unwrap_or_else(|| format!("gauge {}", gauges.len() + 1));
        if gauges.iter().any(|other| other.name == name) {
            let problem = format!("repeats the name \"{name}\"; each gauge needs its own");
            return Err(table.get("name").unwrap_or(value).error(problem));
        }
        let rect = rect(table.require("rect")?)?;
        gauges.push(Gauge { name, rect });
    }
    Ok(gauges)
}

fn name(value: Value) -> Result<String> {
    let name = value.text()?.trim();
    if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control) {
        return Err(value.expected(format_args!("one line of 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(name.to_owned())
}
