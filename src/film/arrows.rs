//! Velocity arrows as lines of a frame.

use anyhow::Result;
use glam::{DVec2, Vec2};

use super::lens::Sight;
use crate::ball::{Body, VELOCITY_TICKS};
use crate::frame::{Frame, Motions};
use crate::render;
use crate::simulation::Simulation;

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
            let shaft = DVec2::from(body.velocity).as_vec2() * VELOCITY_TICKS as f32;
            arrows.push((DVec2::new(x, y).as_vec2(), shaft));
        }
    })?;
    if arrows.len() > most {
        return Ok(false);
    }
    let pixel = sight.scale.recip() as f32;
    (frame.lines).extend(render::arrows::lines(arrows, pixel, frame.style.background));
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
