//! A scene as TOML that reads back to the same values.

mod fixtures;

use std::fmt::{self, Debug, Display, Formatter};
use std::io::{self, Write};

use self::fixtures::{write_fixtures, write_gauge};
use super::read::shape_name;
use super::{
    Crowd, DEFAULT_PIXELS_PER_METRE, DEFAULT_TICK, Growth, Listed, Rules, Scene, Text, VERSION,
};
use crate::ball::{Color, Shape};
use crate::frame::Stroke;

impl Scene {
    pub fn to_toml(&self) -> String {
        let mut bytes = Vec::new();
        (self.write_toml(&mut bytes)).expect("a vector takes all that is written");
        String::from_utf8(bytes).expect("only text is written")
    }

    /// A world that no longer has the size that its crowds call for is written as the size it has.
    fn is_auto(&self) -> bool {
        self.growth == Growth::Auto && self.auto_side().map(|side| [side; 2]) == Some(self.world)
    }

    fn write_toml(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "version = {VERSION}")?;
        if !self.description.is_empty() {
            writeln!(out, "description = {}", quoted(&self.description))?;
        }
        self.write_world(out)?;
        self.write_rules(out)?;
        self.write_style(out)?;
        if let Some(text) = &self.text {
            write_text(out, text)?;
        }
        write_fixtures(out, &self.fixtures)?;
        (self.gauges.iter()).try_for_each(|gauge| write_gauge(out, gauge))?;
        (self.balls.iter()).try_for_each(|ball| write_ball(out, ball))?;
        let is_auto = self.is_auto();
        (self.crowds.iter()).try_for_each(|crowd| write_crowd(out, crowd, is_auto))
    }

    fn write_world(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_auto() {
            writeln!(out, "world = \"auto\"")?;
        } else {
            writeln!(out, "world = {:?}", self.world)?;
            write_given(out, "grow", (self.growth != Growth::Fixed).then_some(true))?;
        }
        if let Some(least) = self.min_world {
            writeln!(out, "follow_window = true\nmin_world = {least:?}")?;
        }
        if self.tick_length != DEFAULT_TICK {
            let milliseconds = self.tick_length.as_nanos() as f64 / 1e6;
            writeln!(out, "tick_ms = {milliseconds:?}")?;
        }
        if self.pixels_per_metre != DEFAULT_PIXELS_PER_METRE {
            writeln!(out, "pixels_per_metre = {:?}", self.pixels_per_metre)?;
        }
        if let Some(pacing) = self.pacing {
            writeln!(out, "pacing = \"{}\"", pacing.name())?;
        }
        if let Some(limit) = self.ball_limit {
            writeln!(out, "ball_limit = {limit}")?;
        }
        if self.seed != 0 {
            writeln!(out, "seed = {}", self.seed)?;
        }
        if self.phase != 0 {
            writeln!(out, "phase = {}", self.phase)?;
        }
        Ok(())
    }

    fn write_rules(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "rules = \"{}\"", self.rules.name())?;
        let mut bounce = "restitution";
        if self.rules == Rules::Classic {
            writeln!(out, "walls = \"{}\"", self.classic.walls.name())?;
            writeln!(out, "stop_speed = {:?}", self.classic.stop_speed)?;
            if self.classic.floor_only {
                bounce = "floor_bounce";
            }
        }
        match self.laws.gravity {
            [0.0, down] => writeln!(out, "gravity = {down:?}")?,
            pair => writeln!(out, "gravity = {pair:?}")?,
        }
        write_unless_zero(out, "friction", self.laws.friction)?;
        write_unless_zero(out, "rolling", self.laws.rolling)?;
        writeln!(out, "{bounce} = {:?}", self.laws.restitution)?;
        writeln!(out, "damping = {:?}", self.laws.damping)
    }

    fn write_style(&self, out: &mut dyn Write) -> io::Result<()> {
        let style = &self.style;
        writeln!(out, "background = {}", Css(style.background))?;
        if let Some(grid) = style.grid {
            let (spacing, color) = (grid.spacing, Css(grid.color));
            writeln!(out, "grid = {{ spacing = {spacing:?}, color = {color} }}")?;
        }
        for (key, stroke) in [("border", style.border), ("outline", style.outline)] {
            if let Some(Stroke { width, color }) = stroke {
                let color = Css(color);
                writeln!(out, "{key} = {{ width = {width:?}, color = {color} }}")?;
            }
        }
        if self.color_by_speed {
            writeln!(out, "color_by = \"speed\"")?;
        }
        if let Some(scale) = self.speed_scale {
            writeln!(out, "speed_scale = {scale:?}")?;
        }
        Ok(())
    }
}

fn write_text(out: &mut dyn Write, text: &Text) -> io::Result<()> {
    writeln!(out, "\n[text]\nmessage = {}", quoted(&text.message))?;
    writeln!(
        out,
        "position = {:?}\nsize = {:?}",
        text.position, text.size
    )?;
    writeln!(
        out,
        "bold = {}\ntypewriter = {}",
        text.bold, text.typewriter
    )?;
    write_colors(out, &text.colors)
}

fn write_colors(out: &mut dyn Write, colors: &[Color]) -> io::Result<()> {
    let colors: Vec<_> = colors.iter().map(|&color| Css(color).to_string()).collect();
    writeln!(out, "color = [{}]", colors.join(", "))
}

fn write_crowd(out: &mut dyn Write, crowd: &Crowd, is_auto: bool) -> io::Result<()> {
    writeln!(out, "\n[[crowd]]\ncount = {}", crowd.count)?;
    writeln!(out, "radius = {:?}", crowd.radius)?;
    writeln!(out, "layout = \"{}\"", crowd.layout.name())?;
    writeln!(out, "region = {:?}", crowd.region)?;
    write_given(out, "cover", crowd.cover.filter(|_| is_auto))?;
    write_given(out, "speed", crowd.speed)?;
    write_given(out, "mass", crowd.mass)?;
    write_colors(out, &crowd.colors)
}

fn write_ball(out: &mut dyn Write, listed: &Listed) -> io::Result<()> {
    let (ball, body) = (&listed.ball, &listed.ball.body);
    writeln!(out, "\n[[ball]]\nposition = {:?}", body.position)?;
    writeln!(out, "velocity = {:?}", body.velocity)?;
    writeln!(out, "radius = {:?}", body.radius)?;
    if body.mass != body.radius * body.radius {
        writeln!(out, "mass = {:?}", body.mass)?;
    }
    write_unless_zero(out, "angle", body.angle)?;
    write_unless_zero(out, "spin", body.spin)?;
    writeln!(out, "color = {}", Css(ball.color))?;
    if ball.shape != Shape::default() {
        writeln!(out, "shape = \"{}\"", shape_name(ball.shape))?;
    }
    if listed.trail > 0 {
        writeln!(out, "trail = {}", listed.trail)?;
    }
    if let Some(cycle) = listed.cycle {
        let (to, step) = (Css(cycle.to), cycle.step);
        writeln!(out, "color_cycle = {{ to = {to}, step = {step} }}")?;
    }
    Ok(())
}

fn write_given(out: &mut dyn Write, key: &str, value: Option<impl Debug>) -> io::Result<()> {
    value.map_or(Ok(()), |value| writeln!(out, "{key} = {value:?}"))
}

/// For the keys that classic rules refuse, even with a value of zero.
fn write_unless_zero(out: &mut dyn Write, key: &str, value: f64) -> io::Result<()> {
    write_given(out, key, (value != 0.0).then_some(value))
}

fn quoted(text: &str) -> toml::Value {
    text.into()
}

/// A colour in quotes, with its alpha unless it is opaque.
struct Css(Color);

impl Display for Css {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            color @ Color([.., 255]) => write!(f, "\"{color}\""),
            color @ Color([.., alpha]) => write!(f, "\"{color}{alpha:02x}\""),
        }
    }
}
