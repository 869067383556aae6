//! The keys of a scene file: their names, ranges and defaults. `docs/scenes.md` describes them.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use super::fields::{Keys, Result, Source, Table, Value};
use super::limits::*;
use super::split::split;
use super::{
    ColorCycle, Crowd, DEFAULT_RADIUS, DEFAULT_TICK, Growth, Layout, Listed, PALETTE, Rules, Scene,
    Text, VERSION,
};
use crate::ball::{Ball, Body, Color, Shape};
use crate::frame::{Grid, Stroke, Style};
use crate::pacing::Mode;
use crate::solver::Laws;
use crate::solver::classic::{ClassicRules, Walls};

#[rustfmt::skip]
pub const SCENE_KEYS: Keys = &[
    "version", "description", "rules", "world", "grow", "follow_window", "min_world",
    "gravity", "restitution", "damping", "walls", "floor_bounce", "stop_speed",
    "tick_ms", "pacing", "ball_limit", "seed", "phase",
    "background", "grid", "border", "outline", "color_by", "speed_scale",
    "text", "ball", "crowd",
];
#[rustfmt::skip]
pub const BALL_KEYS: Keys =
    &["position", "velocity", "radius", "mass", "color", "shape", "trail", "color_cycle"];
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
        laws: laws(top)?,
        tick_length: tick_ms.map_or(DEFAULT_TICK, |ms| Duration::from_secs_f64(ms / 1e3)),
        pacing: top.read("pacing", |value| value.choice(&Mode::ALL, Mode::name))?,
        ball_limit: ball_limit.map(|limit| limit as usize),
        seed: top.integer("seed", 0..=u64::MAX)?.unwrap_or(0),
        style: style(top)?,
        color_by_speed: color_by == Some("speed"),
        speed_scale: top.number("speed_scale", 0.001..=1e6)?,
        text: None,
        phase: top.integer("phase", 0..=1 << 53)?.unwrap_or(0),
        balls: Vec::new(),
        crowds: Vec::new(),
        fixtures: Default::default(),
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

fn laws(top: &Table) -> Result<Laws> {
    let default = Laws::default();
    let mut restitution = top.number("restitution", FRACTION)?;
    if let Some(value) = top.get("floor_bounce") {
        if restitution.is_some_and(|restitution| restitution != default.restitution) {
            return Err(value.error("is the restitution of the floor alone; give only one of them"));
        }
        restitution = Some(value.number(FRACTION)?);
    }
    let gravity = top.number("gravity", -MAX_GRAVITY..=MAX_GRAVITY)?;
    Ok(Laws {
        gravity: gravity.map_or(default.gravity, |down| [0.0, down]),
        friction: 0.0,
        rolling: 0.0,
        restitution: restitution.unwrap_or(default.restitution),
        damping: top.number("damping", FRACTION)?.unwrap_or(default.damping),
    })
}

fn classic_rules(top: &Table, rules: Rules) -> Result<ClassicRules> {
    let keys = ["walls", "floor_bounce", "stop_speed"];
    if let (Rules::Physical, Some(value)) = (rules, keys.iter().find_map(|key| top.get(key))) {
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

/// Those of the `[[ball]]` tables at `ranges`, or else those of `top`, as in `ball = [{…}]`.
fn balls(
    top: &Table,
    source: &Source,
    ranges: &[Range<usize>],
    scene: &Scene,
) -> Result<Vec<Listed>> {
    let mut balls = Vec::new();
    let (in_crowds, mut trail_ticks) = (scene.count(), 0);
    let mut take_from = |table: &Table| {
        for value in table.get("ball").into_iter().flat_map(Value::items) {
            check_total(value, scene.rules, in_crowds + balls.len() + 1)?;
            balls.push(ball(value, balls.len(), scene, &mut trail_ticks)?);
        }
        Ok(())
    };
    if let (Some(value), [_, ..]) = (top.get("ball"), ranges) {
        return Err(value.error("must be a [[ball]] table, like the file's other balls"));
    }
    take_from(top)?;
    for range in ranges {
        let part = source.part(range.clone());
        let document = part.parse(part.text())?;
        let table = Table::new(&part, "a scene", 0, document.get_ref());
        table.check_keys(&["ball"], &[])?;
        take_from(&table)?;
    }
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
    let place = table.require("position")?;
    let position: [f64; 2] = place.numbers("[x, y]", COORDINATE)?;
    let radius = table.number("radius", RADIUS)?.unwrap_or(DEFAULT_RADIUS);
    let velocity = table.read("velocity", |v| v.numbers("[x, y]", -MAX_SPEED..=MAX_SPEED))?;
    let mass = table.number("mass", MASS)?;
    if scene.rules == Rules::Physical {
        let [width, height] = scene.world;
        let world = format_args!("the world of {width:.0} by {height:.0}");
        if 2.0 * radius > width.min(height) {
            let value = table.get("radius").unwrap_or(place);
            return Err(value.error(format_args!(
                "gives a ball of radius {radius}, which does not fit in {world}"
            )));
        }
        if !(0.0..=width).contains(&position[0]) || !(0.0..=height).contains(&position[1]) {
            return Err(place.expected(format_args!("inside {world}")));
        }
    }
    Ok(Body {
        position,
        velocity: velocity.unwrap_or_default(),
        radius,
        mass: mass.unwrap_or(radius * radius),
        ..Body::default()
    })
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
