//! What the passes know of each ball, in a form that one load fetches.

use glam::Vec4;

use super::grip::Rim;
use crate::solver::cpu::balls::Paths;

/// A velocity, and then a position.
pub type Record = [f32; 4];

#[inline(always)]
pub fn note_motions(paths: Paths, motions: &mut [Record]) {
    for (index, motion) in motions[..paths.len()].iter_mut().enumerate() {
        let path = paths.one(index);
        *motion = [path.vx, path.vy, path.x, path.y];
    }
}

/// Moves the balls through a substep, and makes the warm start of the next. A substep's impulses
/// sum to the velocity that a ball gained in it, so applying them again needs no contacts.
#[inline(always)]
pub fn next_substep(
    added: &mut [Record],
    earlier: &mut [[f32; 2]],
    rims: &mut [Rim],
    substep: f32,
) {
    for [rim, earlier] in rims {
        *rim += *rim - std::mem::replace(earlier, *rim);
    }
    for (record, earlier) in added.iter_mut().zip(earlier) {
        let [vx, vy, ..] = *record;
        let [earlier_x, earlier_y] = std::mem::replace(earlier, [vx, vy]);
        let lost = Vec4::new(earlier_x, earlier_y, 0.0, 0.0);
        let gained = Vec4::new(vx, vy, vx, vy) * Vec4::new(1.0, 1.0, substep, substep) - lost;
        *record = (Vec4::from(*record) + gained).into();
    }
}
