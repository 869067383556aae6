//! Two saved results of one command, side by side.
//!
//! `saved` reads a result. `stress`, `bench` and `compare` each turn a pair of theirs into rows of
//! estimates with ranges, and `figure` gives each row its ratio and verdict. `conditions` finds what
//! else differs, and `page` shows it all. Results are read by their JSON names alone, so those of
//! older and newer versions open too.

mod bench;
mod compare;
mod conditions;
mod figure;
mod page;
mod saved;
mod stress;
#[cfg(test)]
mod tests;

use serde::Serialize;

use crate::error::InputError;
use crate::system::terminal::shown;
use conditions::Condition;
use figure::{Figure, Verdict};
use saved::Kind;
pub use saved::Saved;

const SIDES: [&str; 2] = ["A", "B"];

#[derive(Serialize)]
pub struct Diff {
    command: Kind,
    /// The names of the two files or folders.
    a: String,
    b: String,
    #[serde(flatten)]
    findings: Findings,
    /// Only those that differ.
    conditions: Vec<Condition>,
    #[serde(skip)]
    shared_conditions: Vec<Condition>,
    /// What a result lacks, and what else the reader should know.
    notes: Vec<String>,
}

/// What the figures of two results say.
#[derive(Serialize)]
struct Findings {
    /// Of B.
    verdict: Verdict,
    summary: String,
    figures: Vec<Figure>,
    #[serde(skip)]
    overlays: Vec<Overlay>,
    /// For A and for B, what its command records today and it does not.
    #[serde(skip)]
    lacks: [Vec<&'static str>; 2],
    /// What else bears on the verdict.
    #[serde(skip)]
    notes: Vec<String>,
}

/// A plot with a series for A and one for B.
struct Overlay {
    title: String,
    /// The labels of x and y.
    axes: [&'static str; 2],
    points: [Vec<[f64; 2]>; 2],
}

impl Diff {
    pub fn of(results: &[Saved; 2]) -> Result<Self, InputError> {
        let [a, b] = results;
        if a.kind != b.kind {
            return Err(InputError::new(format!(
                "{} is a result of `{}` and {} of `{}`; diff takes two results of one command",
                shown(&a.file),
                a.kind,
                shown(&b.file),
                b.kind
            )));
        }
        let mut findings = match a.kind {
            Kind::Stress => stress::findings([a.parse()?, b.parse()?]),
            Kind::Bench => bench::findings([a.parse()?, b.parse()?]),
            Kind::Compare => compare::findings([a.parse()?, b.parse()?])?,
        };
        let (shared_conditions, conditions): (Vec<_>, Vec<_>) =
            (conditions::of(results).into_iter()).partition(Condition::is_shared);
        let mut notes = Vec::from_iter(conditions::other_work(&conditions));
        notes.append(&mut findings.notes);
        for ((side, saved), lacks) in SIDES.iter().zip(results).zip(&mut findings.lacks) {
            lacks.extend(conditions::lacking(saved));
            if !lacks.is_empty() {
                let lacks = lacks.join("; ");
                notes.push(format!(
                    "{side} is from an older Ballpit, and lacks {lacks}."
                ));
            }
        }
        Ok(Self {
            command: a.kind,
            a: a.name.clone(),
            b: b.name.clone(),
            findings,
            conditions,
            shared_conditions,
            notes,
        })
    }
}
