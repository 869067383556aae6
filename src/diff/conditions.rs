//! What two results were run on and with.

use serde::Serialize;
use serde_json::{Map, Value};

use super::saved::{Kind, Saved};

/// These follow from `target_fps` and `headless`, or differ between any two runs.
const UNTELLING: [&str; 4] = ["rule", "pass_fps", "pass_low_1pct_fps", "date"];
/// Conditions that set what is asked of the machine, or of the model that stands for it.
const WORK: [&str; 17] = [
    "scene",
    "balls",
    "ticks",
    "target_fps",
    "headless",
    "size",
    "source",
    "refresh_hz",
    "work_ms",
    "work_range_ms",
    "hitch_ms",
    "hitch_every",
    "jitter_ms",
    "draw_ms",
    "sleep_ms",
    "timer_ms",
    "vrr_hz",
];
/// Options of `compare` that are null unless given, as they were before they existed.
const LATER_OPTIONS: [&str; 4] = ["hitch_every", "sleep_ms", "timer_ms", "vrr_hz"];

/// Top-level keys that hold what was found. Any other is a condition, even one of a newer version.
fn findings(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Bench => &[
            "balls_range",
            "tick_ms",
            "publish_ms",
            "draw_ms",
            "stretch_ms",
        ],
        Kind::Compare => &["modes", "winner", "verdict", "true_hz"],
        Kind::Stress => &[
            "max_balls",
            "max_balls_range",
            "limited_by",
            "reason",
            "caveat",
            "holds_fps",
            "suggested_fps",
            "steps",
        ],
    }
}

#[derive(Debug, Serialize)]
pub struct Condition {
    pub name: String,
    pub a: Value,
    pub b: Value,
}

impl Condition {
    pub fn is_shared(&self) -> bool {
        // A tool that rewrites JSON may turn 60.0 into 60.
        in_words(&self.a) == in_words(&self.b)
    }

    pub fn cells(&self) -> Vec<String> {
        vec![self.name.clone(), in_words(&self.a), in_words(&self.b)]
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::Array(items) if items.is_empty() => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) => number.as_f64().map_or(String::new(), |x| x.to_string()),
        Value::Array(items) => Vec::from_iter(items.iter().map(in_words)).join(", "),
        other => other.to_string(),
    }
}

/// Those that both results record.
pub fn of(results: &[Saved; 2]) -> Vec<Condition> {
    let [a, b] = results.each_ref().map(recorded);
    let condition = |(name, a): (String, Value)| {
        let b = b.get(&name)?.clone();
        Some(Condition { name, a, b })
    };
    a.into_iter().filter_map(condition).collect()
}

fn recorded(saved: &Saved) -> Map<String, Value> {
    let mut all = saved.json.clone();
    if let Some(Value::Object(environment)) = all.remove("environment") {
        all.extend(environment);
    }
    if lacks_size(saved) {
        all.remove("size");
    }
    if saved.kind == Kind::Compare {
        for option in LATER_OPTIONS {
            all.entry(option).or_insert(Value::Null);
        }
    }
    all.retain(|key, _| !findings(saved.kind).contains(&&**key) && !UNTELLING.contains(&&**key));
    all
}

/// A window's size was once left null or out.
fn lacks_size(saved: &Saved) -> bool {
    let is = |key, value: Value| saved.json.get(key) == Some(&value);
    let was_in_window = is("headless", false.into()) || is("source", "measured".into());
    was_in_window && saved.json.get("size").is_none_or(Value::is_null)
}

pub fn lacking(saved: &Saved) -> impl Iterator<Item = &'static str> {
    let environment = "the `environment`, so a change of machine, system or driver does not show";
    let lacks = [
        lacks_size(saved).then_some("the `size` of its window"),
        (!saved.json.contains_key("environment")).then_some(environment),
    ];
    lacks.into_iter().flatten()
}

/// A warning, if the two were not asked to do the same.
pub fn other_work(differing: &[Condition]) -> Option<String> {
    let names = differing.iter().map(|condition| &*condition.name);
    let names = Vec::from_iter(names.filter(|name| WORK.contains(name)));
    (!names.is_empty()).then(|| {
        format!(
            "The two did not do the same work ({}), so the verdict is not one of the machines alone.",
            names.join(", ")
        )
    })
}
