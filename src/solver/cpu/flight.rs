//! Free flight over one step, and the damping that ends a tick.

use super::balls::Run;
use super::plan::Step;
use crate::solver::laws::{flushed, moved};

/// Notes where the balls were when the tick began, for drawing between ticks.
#[inline(always)]
pub fn keep_previous(run: &mut Run, step: &Step) {
    if step.opens_tick {
        run.previous_x.copy_from_slice(run.x);
        run.previous_y.copy_from_slice(run.y);
    }
}

/// Moves the balls along their exact parabolas, through whatever is in the way.
#[inline(always)]
pub fn fly(run: &mut Run, step: &Step) {
    keep_previous(run, step);
    along_axis(run.x, run.vx, 0.0, step);
    along_axis(run.y, run.vy, step.gravity, step);
}

#[inline(always)]
fn along_axis(positions: &mut [f32], velocities: &mut [f32], acceleration: f32, step: &Step) {
    let gain = acceleration * step.duration;
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        let flight = (*velocity + 0.5 * gain) * step.duration;
        *position = moved(*position, flight, step.dither);
        *velocity += gain;
    }
}

pub fn damp(velocities: &mut [f32], damping: f32) {
    for velocity in velocities {
        *velocity = flushed(*velocity * damping);
    }
}
