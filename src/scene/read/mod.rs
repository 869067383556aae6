//! The keys of a scene file: their names, ranges and defaults. `docs/scenes.md` describes them.

pub mod flow;
pub mod gauge;
pub mod obstacle;

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::fields::{Keys, Result, Source, Table, Value};
use super::limits::*;
use super::split::{Tables, split};
use super::{
    ColorCycle, Crowd, DEFAULT_PIXELS_PER_METRE, DEFAULT_RADIUS, DEFAULT_TICK, Growth, Layout,
    Listed, PALETTE, Rules, Scene, Text, VERSION,
};
use crate::ball::{Ball, Body, Color, Shape};
use crate::fixture::Fixtures;
use crate::frame::{Grid, Stroke, Style};
use crate::pacing::Mode;
use crate::solver::Laws;
use crate::solver::classic::{ClassicRules, Walls};

#[rustfmt::skip]
pub const SCENE_KEYS: Keys = &[
    "version", "description", "rules", "world", "grow", "follow_window", "min_world",
    "gravity", "restitution", "damping", "friction", "rolling",
    "walls", "floor_bounce", "stop_speed",
    "tick_ms", "pacing", "ball_limit", "seed", "phase", "pixels_per_metre",
    "background", "grid", "border", "outline", "color_by", "speed_scale",
    "text", "ball", "crowd", "obstacle", "source", "drain", "gauge",
];
#[rustfmt::skip]
pub const BALL_KEYS: Keys = &[
    "position", "velocity", "radius", "mass", "angle", "spin",
    "color", "shape", "trail", "color_cycle",
];
#[rustfmt::skip]
pub const CROWD_KEYS: Keys =
    &["count", "radius", "speed", "mass", "color", "layout", "cover", "region"];
pub const TEXT_KEYS: Keys = &["message", "position", "size", "bold", "color", "typewriter"];

const DEFAULT_BACKGROUND: Color = Color::rgb(0x11, 0x16, 0x1f);
const DEFAULT_LINE: Color = Color::rgb(0x2c, 0x36, 0x48);

const FRACTION: RangeInclusive<f64> = 0.0..=1.0;
const SIDE: RangeInclusive<f64> = MIN_WORLD..=MAX_WORLD;
const RADIUS: RangeInclusive<f64> = MIN_RADIUS..=MAX_RADIUS;
const MASS: RangeInclusive<f64> = MIN_MASS..=MAX_MASS;
const FRICTION: RangeInclusive<f64> = 0.0..=MAX_FRICTION;
const ANGLE: RangeInclusive<f64> = -MAX_ANGLE..=MAX_ANGLE;
/// A coordinate of a fixture, which may reach outside the world, or a step between two.
const OFFSET: RangeInclusive<f64> = -MAX_WORLD..=MAX_WORLD;
/// Far wider than any world, because without walls a classic ball flies on for ever.
const COORDINATE: RangeInclusive<f64> = -1e12..=1e12;

impl Scene {
    /// `name` is what messages call the text.
    pub fn parse(text: &str, name: &str) -> Result<Self> {
        let source = Source::new(name, text);
        let parts = split(text);
        let document = source.parse(&parts.rest)?;
        let top = Table::new(&source, "a scene", 0, document.get_ref());
        // First, since a newer file is likely to have keys that this build does not know.
        top.read("version", version)?;
        top.check_keys(SCENE_KEYS, &[])?;

        let mut scene = settings(&top, name)?;
        scene.crowds = crowds(&top, &scene)?;
        if scene.growth == Growth::Auto {
            scene.world = auto_world(top.require("world")?, &scene)?;
        }
        scene.min_world = min_world(&top, scene.world)?;
        scene.text = top.read("text", |value| caption(value, scene.world))?;
        scene.fixtures = Arc::new(fixtures(&top, &source, &parts.obstacles, &scene)?);
        scene.gauges = gauge::gauges(&top)?;
        scene.balls = balls(&top, &source, &parts.balls, &scene)?;
        scene.size_crowds();
        scene.check_room()?;
        Ok(scene)
    }
}

fn version(value: Value) -> Result<()> {
    match value.integer(1..=u64::from(u32::MAX))? {
        VERSION => Ok(()),
        newer => Err(value.error(format_args!(
            "is {newer}, but this Ballpit reads version {VERSION}; the file needs a newer one"
        ))),
    }
}

/// All that does not depend on the size of the world.
fn settings(top: &Table, name: &str) -> Result<Scene> {
    let rules = top.read("rules", |value| value.choice(&Rules::ALL, Rules::name))?;
    let rules = rules.unwrap_or_default();
    let (world, growth) = world(top)?;
    let tick_ms = top.number("tick_ms", 1.0..=10_000.0)?;
    let color_by = top.read("color_by", |v| v.choice(&["ball", "speed"], |name| name))?;
    let ball_limit = top.integer("ball_limit", 0..=MAX_BALLS as u64)?;
    Ok(Scene {
        name: name.to_owned(),
        path: None,
        description: top.read("description", message)?.unwrap_or_default(),
        rules,
        classic: classic_rules(top, rules)?,
        world,
        min_world: None,
        growth,
        laws: laws(top, rules)?,
        tick_length: tick_ms.map_or(DEFAULT_TICK, |ms| Duration::from_secs_f64(ms / 1e3)),
        pixels_per_metre: (top.number("pixels_per_metre", 1e-6..=1e12)?)
            .unwrap_or(DEFAULT_PIXELS_PER_METRE),
        pacing: top.read("pacing", |value| value.choice(&Mode::ALL, Mode::name))?,
        ball_limit: ball_limit.map(|limit| limit as usize),
        seed: top.integer("seed", 0..=u64::MAX)?.unwrap_or(0),
        style: style(top)?,
        color_by_speed: color_by == Some("speed"),
        speed_scale: top.number("speed_scale", 0.001..=1e6)?,
        text: None,
        phase: top.integer("phase", 0..=MAX_TICKS)?.unwrap_or(0),
        balls: Vec::new(),
        crowds: Vec::new(),
        fixtures: Default::default(),
        gauges: Vec::new(),
        authored: None,
    })
}

/// An automatic world has no size until the crowds are read.
fn world(top: &Table) -> Result<([f64; 2], Growth)> {
    let value = top.require("world")?;
    let grows = top.flag("grow")?;
    if (value.as_text()).is_some_and(|text| text.trim().eq_ignore_ascii_case("auto")) {
        return Ok(([0.0; 2], Growth::Auto));
    }
    let world = value.numbers("[width, height] or \"auto\"", SIDE)?;
    Ok((
        world,
        if grows {
            Growth::Proportional
        } else {
            Growth::Fixed
        },
    ))
}

fn auto_world(value: Value, scene: &Scene) -> Result<[f64; 2]> {
    match scene.auto_side() {
        Some(side) if side <= MAX_WORLD => Ok([side; 2]),
        Some(side) => Err(value.error(format_args!(
            "would be {side:.0} px a side, and the limit is {MAX_WORLD}"
        ))),
        None => Err(value.error("is \"auto\", so a crowd needs `cover` or `layout = \"pile\"`")),
    }
}

fn min_world(top: &Table, world: [f64; 2]) -> Result<Option<[f64; 2]>> {
    match (top.flag("follow_window")?, top.get("min_world")) {
        (true, Some(value)) => value.numbers("[width, height]", SIDE).map(Some),
        (true, None) => Ok(Some(world)),
        (false, Some(value)) => Err(value.error("needs `follow_window = true`")),
        (false, None) => Ok(None),
    }
}

fn laws(top: &Table, rules: Rules) -> Result<Laws> {
    check_physical(top.first_of(&["friction", "rolling"]), rules)?;
    let default = Laws::default();
    let mut restitution = top.number("restitution", FRACTION)?;
    if let Some(value) = top.get("floor_bounce") {
        if restitution.is_some_and(|restitution| restitution != default.restitution) {
            return Err(value.error("is the restitution of the floor alone; give only one of them"));
        }
        restitution = Some(value.number(FRACTION)?);
    }
    let gravity = top.read("gravity", |value| gravity(value, rules))?;
    Ok(Laws {
        gravity: gravity.unwrap_or(default.gravity),
        friction: (top.number("friction", FRICTION)?).unwrap_or(default.friction),
        rolling: top.number("rolling", FRACTION)?.unwrap_or(default.rolling),
        restitution: restitution.unwrap_or(default.restitution),
        damping: top.number("damping", FRACTION)?.unwrap_or(default.damping),
    })
}

fn gravity(value: Value, rules: Rules) -> Result<[f64; 2]> {
    let range = -MAX_GRAVITY..=MAX_GRAVITY;
    match (value.is_array(), rules) {
        (false, _) => Ok([0.0, value.number(range)?]),
        (true, Rules::Physical) => value.numbers("one number or [x, y]", range),
        (true, Rules::Classic) => Err(value.error(
            "as [x, y] needs `rules = \"physical\"`; classic rules take one number, downward",
        )),
    }
}

/// Refuses a key that the teaching programs have no rule for.
fn check_physical(value: Option<Value>, rules: Rules) -> Result<()> {
    match (value, rules) {
        (Some(value), Rules::Classic) => {
            Err(value.error("needs `rules = \"physical\"`; classic rules have no such thing"))
        }
        _ => Ok(()),
    }
}

fn classic_rules(top: &Table, rules: Rules) -> Result<ClassicRules> {
    let classic_only = top.first_of(&["walls", "floor_bounce", "stop_speed"]);
    if let (Rules::Physical, Some(value)) = (rules, classic_only) {
        return Err(value.error("needs `rules = \"classic\"`"));
    }
    let walls = top.read("walls", |value| value.choice(&Walls::ALL, Walls::name))?;
    Ok(ClassicRules {
        walls: walls.unwrap_or_default(),
        floor_only: top.get("floor_bounce").is_some(),
        stop_speed: top.number("stop_speed", 0.0..=MAX_SPEED)?.unwrap_or(0.0),
    })
}

fn style(top: &Table) -> Result<Style> {
    let grid = |value: Value| {
        let table = value.table("a grid", &["spacing", "color"], SCENE_KEYS)?;
        Ok(Grid {
            spacing: table.number("spacing", SIDE)?.unwrap_or(50.0) as f32,
            color: table.read("color", Value::color)?.unwrap_or(DEFAULT_LINE),
        })
    };
    let stroke = |value: Value| {
        let table = value.table("a line", &["width", "color"], SCENE_KEYS)?;
        Ok(Stroke {
            width: table.number("width", 0.0..=MAX_WORLD)?.unwrap_or(1.0) as f32,
            color: table.read("color", Value::color)?.unwrap_or(DEFAULT_LINE),
        })
    };
    let background = top.read("background", Value::color)?;
    Ok(Style {
        background: background.unwrap_or(DEFAULT_BACKGROUND),
        grid: top.read("grid", grid)?,
        border: top.read("border", stroke)?,
        outline: top.read("outline", stroke)?,
        speed_scale: None,
    })
}

fn caption(value: Value, world: [f64; 2]) -> Result<Text> {
    let table = value.table("[text]", TEXT_KEYS, SCENE_KEYS)?;
    let default = Text::caption(message(table.require("message")?)?, world);
    let position = table.read("position", |value| value.numbers("[x, y]", COORDINATE))?;
    Ok(Text {
        message: default.message,
        position: position.unwrap_or(default.position),
        size: table.number("size", SIDE)?.unwrap_or(default.size),
        bold: table.flag("bold")?,
        typewriter: table.flag("typewriter")?,
        colors: table
            .read("color", Value::colors)?
            .unwrap_or(default.colors),
    })
}

fn message(value: Value) -> Result<String> {
    let text = value.text()?;
    check_message(text).map_err(|problem| value.error(problem))?;
    Ok(text.to_owned())
}

pub fn check_message(text: &str) -> std::result::Result<(), String> {
    match text.chars().count() {
        ..=MAX_MESSAGE_CHARS => Ok(()),
        length => Err(format!(
            "has {length} characters, and the limit is {MAX_MESSAGE_CHARS}"
        )),
    }
}

/// Visits each of the `tables`, or else the items that `top` has, as in `ball = [{…}]`.
fn each_table(
    top: &Table,
    source: &Source,
    tables: &Tables,
    mut visit: impl FnMut(Value) -> Result<()>,
) -> Result<()> {
    let key = tables.key;
    if let (Some(value), [_, ..]) = (top.get(key), &tables.ranges[..]) {
        return Err(value.error(format_args!(
            "must be a [[{key}]] table, like the file's other {key}s"
        )));
    }
    let mut take_from = |table: &Table| {
        (table.get(key).into_iter().flat_map(Value::items)).try_for_each(&mut visit)
    };
    take_from(top)?;
    for range in &tables.ranges {
        let part = source.part(range.clone());
        let document = part.parse(part.text())?;
        let table = Table::new(&part, "a scene", 0, document.get_ref());
        table.check_keys(&[key], &[])?;
        take_from(&table)?;
    }
    Ok(())
}

fn fixtures(top: &Table, source: &Source, tables: &Tables, scene: &Scene) -> Result<Fixtures> {
    let (mut obstacles, mut pieces) = (Vec::new(), 0);
    each_table(top, source, tables, |value| {
        check_physical(Some(value), scene.rules)?;
        obstacles.push(obstacle::obstacle(value, &mut pieces)?);
        Ok(())
    })?;
    let items = |key, limit| {
        let items = top.get(key).into_iter().flat_map(Value::items);
        check_physical(top.get(key), scene.rules)?;
        match top.get(key).and_then(|value| value.items().nth(limit)) {
            Some(value) => Err(value.error(format_args!("is past the limit of {limit} {key}s"))),
            None => Ok(items),
        }
    };
    let sources = items("source", MAX_SOURCES)?.map(|value| flow::source(value, scene.world));
    let drains = items("drain", MAX_DRAINS)?.map(flow::drain);
    Ok(Fixtures {
        obstacles,
        sources: sources.collect::<Result<_>>()?,
        drains: drains.collect::<Result<_>>()?,
    })
}

fn balls(top: &Table, source: &Source, tables: &Tables, scene: &Scene) -> Result<Vec<Listed>> {
    let mut balls = Vec::new();
    let (in_crowds, mut trail_ticks) = (scene.count(), 0);
    each_table(top, source, tables, |value| {
        check_total(value, scene.rules, in_crowds + balls.len() + 1)?;
        balls.push(ball(value, balls.len(), scene, &mut trail_ticks)?);
        Ok(())
    })?;
    Ok(balls)
}

fn ball(value: Value, id: usize, scene: &Scene, trail_ticks: &mut u64) -> Result<Listed> {
    let table = value.table("[[ball]]", BALL_KEYS, SCENE_KEYS)?;
    let color = table.read("color", Value::color)?;
    let shape = table.read("shape", |value| value.choice(&SHAPES, shape_name))?;
    Ok(Listed {
        ball: Ball {
            body: body(&table, scene)?,
            color: color.unwrap_or(PALETTE[id % PALETTE.len()]),
            shape: shape.unwrap_or_default(),
        },
        trail: trail(&table, trail_ticks)?,
        cycle: table.read("color_cycle", color_cycle)?,
    })
}

/// Adds the ball's trail to the `total` of those before it.
fn trail(table: &Table, total: &mut u64) -> Result<usize> {
    let ticks = table.integer("trail", 0..=MAX_TRAIL_TICKS)?.unwrap_or(0);
    *total += ticks;
    if *total > MAX_TOTAL_TRAIL_TICKS {
        return Err(table.require("trail")?.error(format_args!(
            "takes the scene's trails past their limit of {MAX_TOTAL_TRAIL_TICKS} ticks in all"
        )));
    }
    Ok(ticks as usize)
}

const SHAPES: [Shape; 2] = [Shape::Circle, Shape::Square];

pub fn shape_name(shape: Shape) -> &'static str {
    match shape {
        Shape::Circle => "circle",
        Shape::Square => "square",
    }
}

fn body(table: &Table, scene: &Scene) -> Result<Body> {
    check_physical(table.first_of(&["angle", "spin"]), scene.rules)?;
    let position = table.require("position")?.numbers("[x, y]", COORDINATE)?;
    let radius = table.number("radius", RADIUS)?.unwrap_or(DEFAULT_RADIUS);
    let velocity = table.read("velocity", velocity)?;
    let mass = table.number("mass", MASS)?;
    if scene.rules == Rules::Physical {
        check_fit(table, position, radius, scene.world)?;
    }
    let spin = table.read("spin", |value| spin(value, radius))?;
    Ok(Body {
        position,
        velocity: velocity.unwrap_or_default(),
        radius,
        mass: mass.unwrap_or(radius * radius),
        angle: table.number("angle", ANGLE)?.unwrap_or(0.0),
        spin: spin.unwrap_or(0.0),
    })
}

/// Refuses the `position` or the `radius` of a ball that the world cannot hold.
fn check_fit(table: &Table, position: [f64; 2], radius: f64, world: [f64; 2]) -> Result<()> {
    let place = table.require("position")?;
    if 2.0 * radius > world[0].min(world[1]) {
        return Err(table.get("radius").unwrap_or(place).error(format_args!(
            "gives a ball of radius {radius}, which does not fit in {}",
            world_name(world)
        )));
    }
    if (0..2).any(|axis| !(0.0..=world[axis]).contains(&position[axis])) {
        return Err(place.expected(format_args!("inside {}", world_name(world))));
    }
    Ok(())
}

fn world_name([width, height]: [f64; 2]) -> String {
    format!("the world of {width:.0} by {height:.0}")
}

fn point(value: Value) -> Result<[f64; 2]> {
    value.numbers("[x, y]", OFFSET)
}

fn velocity(value: Value) -> Result<[f64; 2]> {
    value.numbers("[x, y]", -MAX_SPEED..=MAX_SPEED)
}

fn spin(value: Value, radius: f64) -> Result<f64> {
    let most = (MAX_RIM_SPEED / radius).to_degrees().floor();
    value.number(-most..=most)
}

fn color_cycle(value: Value) -> Result<ColorCycle> {
    let table = value.table("a colour cycle", &["to", "step"], SCENE_KEYS)?;
    Ok(ColorCycle {
        to: table.require("to")?.color()?,
        step: table.integer("step", 1..=255)?.unwrap_or(5) as u8,
    })
}

fn crowds(top: &Table, scene: &Scene) -> Result<Vec<Crowd>> {
    let mut crowds = Vec::new();
    let mut total = 0;
    for value in top.get("crowd").into_iter().flat_map(Value::items) {
        if crowds.len() == MAX_CROWDS {
            return Err(value.error(format_args!("is past the limit of {MAX_CROWDS} crowds")));
        }
        let table = value.table("[[crowd]]", CROWD_KEYS, SCENE_KEYS)?;
        let crowd = crowd(&table, scene)?;
        total += crowd.count;
        check_total(table.require("count")?, scene.rules, total)?;
        crowds.push(crowd);
    }
    Ok(crowds)
}

fn check_total(value: Value, rules: Rules, total: usize) -> Result<()> {
    (rules.check_count(total))
        .map_err(|error| value.error(format_args!("is past a limit; {error}")))
}

fn crowd(table: &Table, scene: &Scene) -> Result<Crowd> {
    let count = table.require("count")?;
    let default = Crowd::new(
        count.integer(0..=MAX_BALLS as u64)? as usize,
        count.origin(),
    );
    let layout = table.read("layout", |value| value.choice(&Layout::ALL, Layout::name))?;
    let radius = table.read("radius", radius_range)?;
    let cover = |value: Value| match scene.growth {
        Growth::Auto => value.number(1e-6..=0.85),
        _ => Err(value.error("sets the size of the world, so it needs `world = \"auto\"`")),
    };
    Ok(Crowd {
        radius: radius.unwrap_or(default.radius),
        sized_to_fit: radius.is_none(),
        speed: table.number("speed", 0.0..=MAX_SPEED)?,
        mass: table.number("mass", MASS)?,
        colors: table
            .read("color", Value::colors)?
            .unwrap_or(default.colors),
        layout: layout.unwrap_or_default(),
        cover: table.read("cover", cover)?,
        region: table.read("region", region)?.unwrap_or(default.region),
        ..default
    })
}

fn radius_range(value: Value) -> Result<[f64; 2]> {
    const SHAPE: &str = "one number or [least, greatest]";
    match value.items().len() {
        1 => value.numbers(SHAPE, RADIUS).map(|[radius]| [radius; 2]),
        _ => match value.numbers(SHAPE, RADIUS)? {
            [least, greatest] if least > greatest => Err(value.expected(SHAPE)),
            range => Ok(range),
        },
    }
}

fn region(value: Value) -> Result<[f64; 4]> {
    const SHAPE: &str = "[left, top, right, bottom] as fractions of the world";
    match value.numbers(SHAPE, FRACTION)? {
        [left, top, right, bottom] if left >= right || top >= bottom => Err(value.expected(SHAPE)),
        region => Ok(region),
    }
}
