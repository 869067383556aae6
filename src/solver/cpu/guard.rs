//! The last stage of a step in a scene with a `Boundary`: no ball may end inside or beyond it.

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::balls::{Path, Run};
use super::lanes::{LANES, first_lanes, set_lanes, vectorised};
use super::tasks::Divide;
use crate::solver::boundary::{Boundary, confine};

/// Fewer balls than this are not worth a task of their own.
const BALLS_A_TASK: usize = 8192;

/// Returns whether any ball has entered a drain.
pub fn guard(mut run: Run, boundary: &Boundary) -> bool {
    if run.len() < 2 * BALLS_A_TASK {
        return vectorised!(simd => guard_run(simd, &mut run, boundary));
    }
    let middle = run.first + run.len() / 2;
    let (first, second) = run.divide(middle);
    let drained = rayon::join(|| guard(first, boundary), || guard(second, boundary));
    drained.0 | drained.1
}

#[inline(always)]
fn guard_run<S: Simd>(simd: S, run: &mut Run, boundary: &Boundary) -> bool {
    keep_inside(run, boundary.world.into());
    let mut any_drained = false;
    for start in (0..run.checkpoint.len()).step_by(LANES) {
        let mut from = [[0.0; LANES]; 2];
        for (lane, safe) in (0..LANES).zip(&run.checkpoint[start..]) {
            [from[0][lane], from[1][lane]] = safe.position.into();
            any_drained |= safe.is_drained;
        }
        let path = run.paths().lanes(simd, start);
        let x = path.x - f32x16::load_array(simd, from[0]);
        let y = path.y - f32x16::load_array(simd, from[1]);
        let near = near_fixtures(simd, boundary, path, path.radius + (x * x + y * y).sqrt());
        for lane in set_lanes(near & first_lanes(run.len() - start)) {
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

/// A bit for each ball that may have an obstacle or a drain within `reach` of its centre.
#[inline(always)]
pub fn near_fixtures<S: Simd>(
    simd: S,
    boundary: &Boundary,
    path: Path<f32x16<S>>,
    reach: f32x16<S>,
) -> u32 {
    let field = &boundary.scenery.field;
    let last = field.last_cell.as_vec2();
    let column: i32x16<S> = (path.x * field.cells_per_pixel)
        .max(0.0)
        .min(last.x)
        .to_int();
    let row: i32x16<S> = (path.y * field.cells_per_pixel)
        .max(0.0)
        .min(last.y)
        .to_int();
    let cells = (row * (field.last_cell.x + 1) as i32 + column).to_array();
    let mut clearances = [0.0; LANES];
    for (clearance, cell) in clearances.iter_mut().zip(cells) {
        *clearance = field.cells[cell as usize].clearance;
    }
    f32x16::load_array(simd, clearances)
        .simd_le(reach)
        .to_bitmask() as u32
}
