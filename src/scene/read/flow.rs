//! The keys of a `[[source]]` and of a `[[drain]]`.

use super::{
    MASS, OFFSET, RADIUS, SCENE_KEYS, check_fit, point, radius_range, velocity, world_name,
};
use crate::fixture::{Drain, Source};
use crate::scene::fields::{Keys, Result, Value};
use crate::scene::limits::{MAX_RATE, MAX_SOURCE_COUNT, MAX_WORLD};
use crate::scene::{DEFAULT_RADIUS, PALETTE};

#[rustfmt::skip]
pub const SOURCE_KEYS: Keys =
    &["position", "velocity", "rate", "count", "radius", "mass", "color", "width", "spread"];
pub const DRAIN_KEYS: Keys = &["rect", "center", "radius"];

/// Balls a tick: six a second, which the eye can follow.
const DEFAULT_RATE: f64 = 0.1;

pub fn source(value: Value, world: [f64; 2]) -> Result<Source> {
    /// Forgives the rounding in a mouth that is exactly as wide as the world.
    const SLACK: f64 = 1e-9;
    let table = value.table("[[source]]", SOURCE_KEYS, SCENE_KEYS)?;
    let default_radius = DEFAULT_RADIUS.min(world[0].min(world[1]) / 4.0);
    let radius = table.read("radius", radius_range)?;
    let colors = table.read("color", Value::colors)?;
    let source = Source {
        position: point(table.require("position")?)?,
        velocity: table.read("velocity", velocity)?.unwrap_or_default(),
        rate: (table.number("rate", 0.0..=MAX_RATE)?).unwrap_or(DEFAULT_RATE),
        count: table.integer("count", 0..=MAX_SOURCE_COUNT)?,
        radius: radius.unwrap_or([default_radius; 2]),
        mass: table.number("mass", MASS)?,
        colors: colors.unwrap_or_else(|| PALETTE.to_vec()),
        width: table.number("width", 0.0..=MAX_WORLD)?.unwrap_or(0.0),
        spread: table.number("spread", 0.0..=360.0)?.unwrap_or(0.0),
    };
    check_fit(&table, source.position, source.radius[1], world)?;
    let span = source.span();
    if (0..2).any(|axis| span[axis] > world[axis] * (1.0 + SLACK)) {
        let problem = format!("gives a mouth that does not fit in {}", world_name(world));
        return Err(table.require("width")?.error(problem));
    }
    Ok(source)
}

pub fn drain(value: Value) -> Result<Drain> {
    let table = value.table("[[drain]]", DRAIN_KEYS, SCENE_KEYS)?;
    match (table.get("rect"), table.first_of(&["center", "radius"])) {
        (Some(_), Some(other)) => Err(other.error("is for a circle, and cannot go with `rect`")),
        (Some(value), None) => rect(value).map(Drain::Rect),
        (None, Some(_)) => Ok(Drain::Disc {
            center: point(table.require("center")?)?,
            radius: table.require("radius")?.number(RADIUS)?,
        }),
        (None, None) => Err(value.error("needs `rect`, or `center` and `radius`")),
    }
}

pub fn rect(value: Value) -> Result<[f64; 4]> {
    match value.numbers("[left, top, right, bottom]", OFFSET)? {
        [left, top, right, bottom] if left >= right || top >= bottom => {
            Err(value.expected("[left, top, right, bottom], with left < right and top < bottom"))
        }
        rect => Ok(rect),
    }
}
