//! Pairs that are too deep for their springs, and are moved apart instead.

use crate::solver::boundary::confine;
use crate::solver::cpu::balls::Run;
use crate::solver::cpu::impacts::part;
use crate::solver::cpu::plan::Step;

/// The share of an overlap that one step removes in a row, where a ball has a partner on each side.
const ROW_SHARE: f32 = 0.5;

/// A ball within this many radii of the ground lies on it.
const GROUNDED: f32 = 0.05;

/// How fast a ball is lifted out of a row, in radii a tick. From 0.03 up it is driven into the
/// balls above before they can make way.
const LIFT: f32 = 0.02;

/// Moves the pair a little apart, and leaves its velocities alone.
pub fn ease(run: &mut Run, pair: [usize; 2], step: &Step) {
    if !pair.iter().all(|&ball| is_grounded(run, ball, step)) {
        return part(run, pair, 1.0, step);
    }
    // Weight presses a squeezed row flat as fast as parting bends it, so one ball must be lifted.
    part(run, pair, ROW_SHARE, step);
    // Scrambled, since ids that rise along a row would lift all its balls alike.
    let [first, second] = pair.map(|ball| run.id[ball].wrapping_mul(0x9e37_79b9));
    let ball = pair[usize::from(first <= second)];
    let radius = run.radius[ball];
    let lift = (LIFT * radius * step.duration).copysign(step.gravity);
    run.y[ball] = confine(run.y[ball] - lift, radius, step.world[1]);
}

/// Whether the ball touches the wall that gravity points to.
fn is_grounded(run: &Run, ball: usize, step: &Step) -> bool {
    let reach = run.radius[ball] * (1.0 + GROUNDED);
    (step.gravity > 0.0 && run.y[ball] + reach >= step.world[1])
        || (step.gravity < 0.0 && run.y[ball] <= reach)
}
