//! Free flight over one step, and the damping that ends a tick.

use super::balls::Run;
use super::plan::Step;
use crate::solver::boundary::Checkpoint;
use crate::solver::friction::turned;
use crate::solver::laws::{flushed, moved};

/// Notes where the balls are before they move: as the tick begins, for drawing between ticks, and
/// as the step begins, for the guard. Then turns them at their present spin.
#[inline(always)]
pub fn set_out(run: &mut Run, step: &Step) {
    if step.opens_tick {
        run.previous_x.copy_from_slice(run.x);
        run.previous_y.copy_from_slice(run.y);
    }
    for ((checkpoint, &x), &y) in run.checkpoint.iter_mut().zip(&*run.x).zip(&*run.y) {
        *checkpoint = Checkpoint {
            position: [x, y].into(),
            ..Checkpoint::default()
        };
    }
    for (angle, spin) in run.angle.iter_mut().zip(&*run.spin) {
        *angle = turned(*angle, spin * step.duration);
    }
}

/// Moves the balls along their exact parabolas, through whatever is in the way.
#[inline(always)]
pub fn fly(run: &mut Run, step: &Step) {
    set_out(run, step);
    along_axis(run.x, run.vx, step.gravity.x, step);
    along_axis(run.y, run.vy, step.gravity.y, step);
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
