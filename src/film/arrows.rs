//! Velocity arrows as lines of a frame. They look as the window's do.

use anyhow::Result;
use glam::{DVec2, Vec2};

use super::lens::Sight;
use crate::ball::{Body, Color};
use crate::frame::{Frame, Line, Motions};
use crate::simulation::Simulation;

/// An arrow ends where its ball would be after this many ticks.
const ARROW_TICKS: f32 = 12.0;
/// Logical pixels of the picture.
const HEAD: f32 = 7.0;
const WIDTH: f32 = 1.5;
/// Radians between the shaft and each side of the head.
const BARB: f32 = 0.45;

/// Adds an arrow for each ball in sight, unless there are more than `most`. Returns whether it did.
pub fn add(
    frame: &mut Frame,
    simulation: &Simulation,
    fraction: f32,
    sight: Sight,
    most: usize,
) -> Result<bool> {
    let [left, top, right, bottom] = sight.rect;
    let mut arrows = Vec::new();
    simulation.solver().visit(&mut |slot, body| {
        let [x, y] = centre(frame, slot, &body, fraction);
        if (left..=right).contains(&x) && (top..=bottom).contains(&y) && arrows.len() <= most {
            let shaft = DVec2::from(body.velocity).as_vec2() * ARROW_TICKS;
            arrows.push((DVec2::new(x, y).as_vec2(), shaft));
        }
    })?;
    if arrows.len() > most {
        return Ok(false);
    }
    let (color, pixel) = (ink(frame.style.background), sight.scale.recip() as f32);
    for (from, shaft) in arrows.into_iter().filter(|it| it.1.length() >= pixel) {
        let tip = from + shaft;
        let back = -shaft.normalize() * (HEAD * pixel).min(shaft.length() / 2.0);
        let [one, other] = [-BARB, BARB].map(|angle| tip + Vec2::from_angle(angle).rotate(back));
        frame.lines.extend([from, one, other].map(|end| Line {
            from: end.into(),
            to: tip.into(),
            width: WIDTH,
            color,
        }));
    }
    Ok(true)
}

/// Where the ball is drawn, `fraction` of the way through the frame's tick.
pub fn centre(frame: &Frame, slot: usize, body: &Body, fraction: f32) -> [f64; 2] {
    let current = DVec2::from(body.position);
    let previous = match &frame.motions {
        Motions::Host(host) => Vec2::from(host.motions[slot].previous).as_dvec2(),
        // Wrong only in a tick with a bounce, and it saves a read-back.
        Motions::Device(_) => current - DVec2::from(body.velocity),
    };
    previous.lerp(current, fraction.into()).into()
}

/// Dark on a light background, and light on a dark one.
fn ink(Color([red, green, blue, _]): Color) -> Color {
    let luma = 0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue);
    let grey = if luma > 127.5 { 30 } else { 240 };
    Color::rgb(grey, grey, grey)
}
