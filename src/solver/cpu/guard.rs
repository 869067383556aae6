//! The last stage of a step in a scene with a `Boundary`: no ball may end inside or beyond it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, i32x16};

use super::balls::Run;
use super::lanes::{LANES, first_lanes, set_lanes, vectorised};
use super::tasks::Divide;
use crate::solver::boundary::{Boundary, confine};
use crate::solver::tuning::CORE;

/// Fewer balls than this are not worth a task of their own.
const BALLS_A_TASK: usize = 8192;

/// Returns whether any ball has entered a drain. Where no contact moves a ball, its path
/// `is_foreseen`, and the impacts have marked every ball that comes near a fixture.
pub fn guard(mut run: Run, boundary: &Boundary, is_foreseen: bool) -> bool {
    if run.len() < 2 * BALLS_A_TASK {
        return vectorised!(simd => guard_run(simd, &mut run, boundary, is_foreseen));
    }
    let middle = run.first + run.len() / 2;
    let (first, second) = run.divide(middle);
    let drained = rayon::join(
        || guard(first, boundary, is_foreseen),
        || guard(second, boundary, is_foreseen),
    );
    drained.0 | drained.1
}

#[inline(always)]
fn guard_run<S: Simd>(simd: S, run: &mut Run, boundary: &Boundary, is_foreseen: bool) -> bool {
    keep_inside(run, boundary.world.into());
    let mut any_drained = false;
    for start in (0..run.checkpoint.len()).step_by(LANES) {
        let checkpoints = &run.checkpoint[start..run.len().min(start + LANES)];
        let mut near = 0;
        for (lane, safe) in checkpoints.iter().enumerate() {
            near |= u32::from(safe.is_near | safe.is_drained) << lane;
        }
        if !is_foreseen {
            let mut from = [[0.0; LANES]; 2];
            for (lane, safe) in (0..LANES).zip(checkpoints) {
                [from[0][lane], from[1][lane]] = safe.position.into();
            }
            let path = run.paths().lanes(simd, start);
            let x = path.x - f32x16::load_array(simd, from[0]);
            let y = path.y - f32x16::load_array(simd, from[1]);
            let reach = (path.radius * CORE + (x * x + y * y).sqrt()).max(path.radius);
            near |= clearances(simd, boundary, [path.x, path.y])
                .simd_le(reach)
                .to_bitmask() as u32;
        }
        for lane in set_lanes(near & first_lanes(checkpoints.len())) {
            any_drained |= guard_ball(run, start + lane, boundary);
        }
    }
    any_drained
}

#[inline(never)]
fn guard_ball(run: &mut Run, ball: usize, boundary: &Boundary) -> bool {
    let (path, safe) = (run.paths().one(ball), &mut run.checkpoint[ball]);
    [run.x[ball], run.y[ball]] = boundary.keep_out(safe, path.position(), path.radius).into();
    safe.is_drained
}

#[inline(always)]
pub fn keep_inside(run: &mut Run, world: [f32; 2]) {
    for ((x, y), &radius) in run.x.iter_mut().zip(&mut *run.y).zip(&*run.radius) {
        *x = confine(*x, radius, world[0]);
        *y = confine(*y, radius, world[1]);
    }
}

/// No obstacle or drain is nearer to each centre.
#[inline(always)]
pub fn clearances<S: Simd>(simd: S, boundary: &Boundary, [xs, ys]: [f32x16<S>; 2]) -> f32x16<S> {
    let field = &boundary.scenery.field;
    let last = field.last_cell.as_vec2();
    let column: i32x16<S> = (xs * field.cells_per_pixel).max(0.0).min(last.x).to_int();
    let row: i32x16<S> = (ys * field.cells_per_pixel).max(0.0).min(last.y).to_int();
    let cells = (row * (field.last_cell.x + 1) as i32 + column).to_array();
    let mut quarters = [xs; 4];
    for (quarter, cells) in quarters.iter_mut().zip(cells.as_chunks::<4>().0) {
        let mut discs = [f32x4::splat(simd, 0.0); 4];
        for (disc, &cell) in discs.iter_mut().zip(cells) {
            *disc = f32x4::load_array(simd, field.discs[cell as usize]);
        }
        *quarter = (discs[0].combine(discs[1])).combine(discs[2].combine(discs[3]));
    }
    let (low_even, low_odd) = quarters[0].deinterleave(quarters[1]);
    let (high_even, high_odd) = quarters[2].deinterleave(quarters[3]);
    let (x, radius) = low_even.deinterleave(high_even);
    let (y, limit) = low_odd.deinterleave(high_odd);
    // As in `Field::clearance_at`.
    let (x, y) = (xs - x, ys - y);
    let apart = (x * x + y * y).sqrt();
    limit.min(radius.simd_gt(0.0).select(apart, -apart) - radius)
}
