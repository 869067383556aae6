//! Obstacles, sources, drains and gauges as TOML.

use std::io::{self, Write};

use super::{Css, quoted, write_colors, write_given};
use crate::fixture::{Drain, Fixtures, Gauge, Obstacle, Outline, Repeat, Slide, Source, Turn};

pub fn write_fixtures(out: &mut dyn Write, fixtures: &Fixtures) -> io::Result<()> {
    (fixtures.obstacles.iter()).try_for_each(|obstacle| write_obstacle(out, obstacle))?;
    (fixtures.sources.iter()).try_for_each(|source| write_source(out, source))?;
    (fixtures.drains.iter()).try_for_each(|drain| write_drain(out, drain))
}

fn write_obstacle(out: &mut dyn Write, obstacle: &Obstacle) -> io::Result<()> {
    writeln!(out, "\n[[obstacle]]")?;
    write_outline(out, &obstacle.outline)?;
    if let Some(Repeat {
        count,
        step,
        stagger,
    }) = obstacle.repeat
    {
        let grid = format_args!("count = {count:?}, step = {step:?}, stagger = {stagger}");
        writeln!(out, "repeat = {{ {grid} }}")?;
    }
    if let Some(Turn { speed, pivot }) = obstacle.turn {
        let pivot = pivot.map_or(String::new(), |pivot| format!(", pivot = {pivot:?}"));
        writeln!(out, "turn = {{ speed = {speed:?}{pivot} }}")?;
    }
    if let Some(Slide { by, ticks }) = obstacle.slide {
        writeln!(out, "slide = {{ by = {by:?}, ticks = {ticks} }}")?;
    }
    if let Some(color) = obstacle.color {
        writeln!(out, "color = {}", Css(color))?;
    }
    write_given(out, "restitution", obstacle.restitution)?;
    write_given(out, "friction", obstacle.friction)
}

fn write_outline(out: &mut dyn Write, outline: &Outline) -> io::Result<()> {
    match *outline {
        Outline::Polyline {
            ref points,
            thickness,
            closed,
        } => {
            writeln!(out, "points = {points:?}\nthickness = {thickness:?}")?;
            write_given(out, "closed", closed.then_some(true))
        }
        Outline::Peg { center, radius } => write_circle(out, center, radius),
        Outline::Ring {
            center,
            radius,
            thickness,
            arc,
        } => {
            write_circle(out, center, radius)?;
            writeln!(out, "thickness = {thickness:?}")?;
            write_given(out, "arc", arc)
        }
    }
}

fn write_circle(out: &mut dyn Write, center: [f64; 2], radius: f64) -> io::Result<()> {
    writeln!(out, "center = {center:?}\nradius = {radius:?}")
}

fn write_source(out: &mut dyn Write, source: &Source) -> io::Result<()> {
    writeln!(out, "\n[[source]]\nposition = {:?}", source.position)?;
    writeln!(out, "velocity = {:?}", source.velocity)?;
    writeln!(out, "rate = {:?}", source.rate)?;
    write_given(out, "count", source.count)?;
    writeln!(out, "radius = {:?}", source.radius)?;
    write_given(out, "mass", source.mass)?;
    writeln!(out, "width = {:?}", source.width)?;
    writeln!(out, "spread = {:?}", source.spread)?;
    write_colors(out, &source.colors)
}

fn write_drain(out: &mut dyn Write, drain: &Drain) -> io::Result<()> {
    writeln!(out, "\n[[drain]]")?;
    match *drain {
        Drain::Rect(rect) => writeln!(out, "rect = {rect:?}"),
        Drain::Disc { center, radius } => write_circle(out, center, radius),
    }
}

pub fn write_gauge(out: &mut dyn Write, gauge: &Gauge) -> io::Result<()> {
    writeln!(out, "\n[[gauge]]\nname = {}", quoted(&gauge.name))?;
    writeln!(out, "rect = {:?}", gauge.rect)
}
