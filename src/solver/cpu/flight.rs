//! Free flight over one step.

use super::balls::Run;
use super::plan::Step;

/// Slower speeds, in px/tick, become zero before they can decay into slow subnormal numbers.
const NEGLIGIBLE_SPEED: f32 = 1e-12;

/// The velocity with which a step begins.
#[inline(always)]
pub fn damped(velocity: f32, step: &Step) -> f32 {
    let velocity = velocity * step.damping;
    if velocity.abs() < NEGLIGIBLE_SPEED {
        0.0
    } else {
        velocity
    }
}

/// Moves the balls along their exact parabolas, through whatever is in the way.
#[inline(always)]
pub fn fly(run: &mut Run, step: &Step) {
    if step.opens_tick {
        run.previous_x.copy_from_slice(run.x);
        run.previous_y.copy_from_slice(run.y);
    }
    along_axis(run.x, run.vx, 0.0, step);
    along_axis(run.y, run.vy, step.gravity, step);
}

#[inline(always)]
fn along_axis(positions: &mut [f32], velocities: &mut [f32], acceleration: f32, step: &Step) {
    let gain = acceleration * step.duration;
    for (position, velocity) in positions.iter_mut().zip(velocities) {
        let start = damped(*velocity, step);
        *position += (start + 0.5 * gain) * step.duration;
        *velocity = start + gain;
    }
}
