//! Moving apart balls whose overlap no load explains.

use super::balls::Run;
use super::lanes::{LANES, vectorised};
use super::plan::Step;
use crate::solver::boundary::confine;
use crate::solver::laws::{arbitrary_normal, shares, tilted};
use crate::solver::tuning::{PARTING_SHARE, PARTING_SPEED, SLOP};

/// Moves the pairs that are sunken a little apart, and leaves their velocities alone. `shifts` is
/// working memory with a place for each ball. Returns the longest move, in radii.
///
/// A ball's pushes are summed before its speed is limited. Deeper overlaps then push harder, and a
/// squeezed crowd spreads from its densest part.
pub fn part(run: &mut Run, pairs: &[[u32; 2]], shifts: &mut [[f32; 2]], step: &Step) -> f32 {
    let balls = || pairs.as_flattened().iter().map(|&ball| ball as usize);
    balls().for_each(|ball| shifts[ball] = [0.0; 2]);
    for block in pairs.chunks(LANES) {
        let [xs, ys] = vectorised!(_ => partings(run, block, step));
        for ((pair, x), y) in block.iter().zip(xs).zip(ys) {
            let [a, b] = pair.map(|ball| ball as usize);
            let [share_a, share_b] = if step.all_alike {
                [0.5; 2]
            } else {
                shares(run.mass[a], run.mass[b])
            };
            for (ball, share) in [(a, -share_a), (b, share_b)] {
                shifts[ball] = [shifts[ball][0] + x * share, shifts[ball][1] + y * share];
            }
        }
    }
    let mut longest = 0f32;
    for ball in balls() {
        let ([x, y], radius) = (std::mem::take(&mut shifts[ball]), run.radius[ball]);
        // A ball in several pairs has its whole move at the first.
        if [x, y] == [0.0; 2] {
            continue;
        }
        let most = PARTING_SPEED * radius * step.duration;
        let length = (x * x + y * y).sqrt();
        let scale = most / most.max(length);
        longest = longest.max(length * scale / radius);
        run.x[ball] = confine(run.x[ball] + x * scale, radius, step.world[0]);
        run.y[ball] = confine(run.y[ball] + y * scale, radius, step.world[1]);
    }
    longest
}

/// How far the second ball of each pair should move from the first in this step, along each axis.
/// The pairs are gathered first and then worked on without a branch, which vectorises.
#[inline(always)]
fn partings(run: &Run, pairs: &[[u32; 2]], step: &Step) -> [[f32; LANES]; 2] {
    let [mut xs, mut ys, mut distances] = [[1.0; LANES]; 3];
    let mut tags = [[0; LANES]; 2];
    for (lane, pair) in (0..LANES).zip(pairs) {
        let [a, b] = pair.map(|ball| ball as usize);
        (xs[lane], ys[lane]) = (run.x[b] - run.x[a], run.y[b] - run.y[a]);
        distances[lane] = run.radius[a] + run.radius[b];
        (tags[0][lane], tags[1][lane]) = (run.tag[a], run.tag[b]);
    }
    for lane in 0..LANES {
        let (x, y, tags) = (xs[lane], ys[lane], [tags[0][lane], tags[1][lane]]);
        let apart = (x * x + y * y).sqrt();
        let excess = 1.0 - apart / distances[lane] - step.springs.tolerated;
        let normal = if apart > 0.0 {
            [x / apart, y / apart]
        } else {
            arbitrary_normal(tags)
        };
        // Aims a little past what is tolerated, so that the excess ends and does not merely shrink.
        let length = if excess > 0.0 {
            PARTING_SHARE * (excess + SLOP) * distances[lane]
        } else {
            0.0
        };
        let [x, y] = tilted(normal, excess.max(0.0), tags);
        (xs[lane], ys[lane]) = (x * length, y * length);
    }
    [xs, ys]
}
