//! The keys of an `[[obstacle]]`.

use glam::DVec2;

use super::{ANGLE, FRACTION, FRICTION, OFFSET, RADIUS, SCENE_KEYS, point};
use crate::fixture::{Obstacle, Outline, Repeat, Slide, Turn};
use crate::scene::fields::{Keys, Result, Table, Value};
use crate::scene::limits::{MAX_PIECES, MAX_SPEED, MAX_TICKS, MAX_TURN, MAX_WORLD};

#[rustfmt::skip]
pub const OBSTACLE_KEYS: Keys = &[
    "points", "closed", "center", "radius", "arc", "thickness",
    "repeat", "turn", "slide", "color", "restitution", "friction",
];

const DEFAULT_THICKNESS: f64 = 4.0;

/// Adds the obstacle's pieces to the `total` of those before it.
pub fn obstacle(value: Value, total: &mut u64) -> Result<Obstacle> {
    let table = value.table("[[obstacle]]", OBSTACLE_KEYS, SCENE_KEYS)?;
    let repeat = table.read("repeat", repeat)?;
    count_pieces(value, &table, repeat, total)?;
    let obstacle = Obstacle {
        outline: match (table.get("points"), table.get("center")) {
            (Some(points), _) => polyline(&table, points)?,
            (None, Some(center)) => circle(&table, center)?,
            (None, None) => return Err(value.error("needs `points`, or `center` and `radius`")),
        },
        repeat,
        turn: table.read("turn", turn)?,
        slide: table.read("slide", slide)?,
        color: table.read("color", Value::color)?,
        restitution: table.number("restitution", FRACTION)?,
        friction: table.number("friction", FRICTION)?,
    };
    if let Some(value) = table.get("repeat")
        && obstacle.furthest_coordinate() > MAX_WORLD
    {
        return Err(value.error(format_args!(
            "puts a copy past the limit of {MAX_WORLD} px from the origin"
        )));
    }
    if let Some(value) = table.get("turn") {
        check_speed(value, obstacle.turning_speed())?;
    }
    Ok(obstacle)
}

fn count_pieces(
    obstacle: Value,
    table: &Table,
    repeat: Option<Repeat>,
    total: &mut u64,
) -> Result<()> {
    let points = table.get("points");
    let joints = points.map_or(1, |points| points.items().len().saturating_sub(1));
    let each = joints as u64 + u64::from(table.flag("closed")?);
    let [columns, rows] = repeat.map_or([1; 2], |repeat| repeat.count.map(|count| count as u64));
    *total += each * columns * rows;
    if *total > MAX_PIECES {
        let cause = table.get("repeat").or(points).unwrap_or(obstacle);
        return Err(cause.error(format_args!(
            "takes the obstacles to {total} pieces, and the limit is {MAX_PIECES} in all"
        )));
    }
    Ok(())
}

fn thickness(table: &Table) -> Result<Option<f64>> {
    table.number("thickness", 0.0..=MAX_WORLD)
}

fn polyline(table: &Table, points: Value) -> Result<Outline> {
    const SHAPE: &str = "a list of two or more points, such as [[0, 0], [100, 50]]";
    if let Some(value) = table.first_of(&["center", "radius", "arc"]) {
        return Err(value.error("is for a circle, and cannot go with `points`"));
    }
    if points.items().len() < 2 || points.items().all(|item| item.items().len() == 1) {
        return Err(points.expected(SHAPE));
    }
    Ok(Outline::Polyline {
        points: points.items().map(point).collect::<Result<_>>()?,
        thickness: thickness(table)?.unwrap_or(DEFAULT_THICKNESS),
        closed: table.flag("closed")?,
    })
}

fn circle(table: &Table, center: Value) -> Result<Outline> {
    if let Some(value) = table.get("closed") {
        return Err(value.error("is for `points`, and cannot go with `center`"));
    }
    let (center, radius) = (point(center)?, table.require("radius")?.number(RADIUS)?);
    match (thickness(table)?, table.get("arc")) {
        (None, None) => Ok(Outline::Peg { center, radius }),
        (None, Some(value)) => Err(value.error("is part of a ring, so it needs a `thickness`")),
        (Some(thickness), _) => Ok(Outline::Ring {
            center,
            radius,
            thickness,
            arc: table.read("arc", arc)?,
        }),
    }
}

fn arc(value: Value) -> Result<[f64; 2]> {
    let [from, to] = value.numbers("[from, to] in degrees", ANGLE)?;
    if to <= from && (from - to) % 360.0 == 0.0 {
        return Err(value.error("is empty: it ends where it begins; a whole ring needs no `arc`"));
    }
    Ok([from, to])
}

fn repeat(value: Value) -> Result<Repeat> {
    let table = value.table("`repeat`", &["count", "step", "stagger"], SCENE_KEYS)?;
    let counts = table.require("count")?;
    if counts.items().len() != 2 {
        return Err(counts.expected("[columns, rows]"));
    }
    let mut count = [0; 2];
    for (count, item) in count.iter_mut().zip(counts.items()) {
        *count = item.integer(1..=MAX_PIECES)? as usize;
    }
    let steps = table.require("step")?;
    let step = steps.numbers("[across, down]", OFFSET)?;
    if let Some(axis) = (0..2).find(|&axis| count[axis] > 1 && step[axis] == 0.0) {
        let (count, lines) = (count[axis], ["columns", "rows"][axis]);
        return Err(steps.error(format_args!(
            "is 0 between {count} {lines}, which puts them all in one place"
        )));
    }
    Ok(Repeat {
        count,
        step,
        stagger: table.flag("stagger")?,
    })
}

fn turn(value: Value) -> Result<Turn> {
    let table = value.table("`turn`", &["speed", "pivot"], SCENE_KEYS)?;
    Ok(Turn {
        speed: table.require("speed")?.number(-MAX_TURN..=MAX_TURN)?,
        pivot: table.read("pivot", point)?,
    })
}

fn slide(value: Value) -> Result<Slide> {
    let table = value.table("`slide`", &["by", "ticks"], SCENE_KEYS)?;
    let by = point(table.require("by")?)?;
    let ticks = table.require("ticks")?.integer(1..=MAX_TICKS)?;
    check_speed(value, DVec2::from(by).length() / ticks as f64)?;
    Ok(Slide { by, ticks })
}

fn check_speed(value: Value, speed: f64) -> Result<()> {
    if speed > MAX_SPEED {
        return Err(value.error(format_args!(
            "moves the obstacle at {:.0} px/tick, and the limit is {MAX_SPEED}",
            speed.ceil()
        )));
    }
    Ok(())
}
