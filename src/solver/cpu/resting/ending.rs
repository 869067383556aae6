//! Moving the balls once a step's contacts are solved.

use glam::Vec2;

use super::grip::Rim;
use super::records::Record;
use crate::solver::cpu::balls::Run;
use crate::solver::cpu::flight::set_out;
use crate::solver::cpu::plan::Step;
use crate::solver::friction::rim_per_degree;
use crate::solver::laws::{borne, flushed, moved};
use crate::solver::tag::{SUPPORTED, id_of};

/// Moves the balls by their flight and by what contacts have added, and flags the supported ones.
/// Between plain walls gravity is vertical, which makes this much cheaper than [`end_step`].
#[inline(always)]
pub fn end_plain_step(run: &mut Run, added: &[Record], step: &Step, substep: f32) {
    set_out(run, step);
    let (dt, gain) = (step.duration, step.gravity.y * step.duration);
    let count = added.len();
    let (xs, ys, tags) = (
        &mut run.x[..count],
        &mut run.y[..count],
        &mut run.tag[..count],
    );
    let (vxs, vys) = (&mut run.vx[..count], &mut run.vy[..count]);
    for (index, &[vx, vy, x, y]) in added.iter().enumerate() {
        let (x, y) = (x + vx * substep, y + vy * substep);
        // Substeps take gravity before they move, and so fall further than a parabola. That is
        // kept for the part of gravity that the contacts bore, so a ball at rest stays put.
        let borne = (-vy).max(gain.min(0.0)).min(gain.max(0.0));
        let fall = (vys[index] + 0.5 * gain) * dt + 0.5 * borne * substep;
        xs[index] = moved(xs[index], vxs[index] * dt + x, step.dither);
        ys[index] = moved(ys[index], fall + y, step.dither);
        vxs[index] = flushed(vxs[index] + vx);
        vys[index] = flushed(vys[index] + (gain + vy));
        let is_supported = (y != 0.0) & (vys[index].abs() < gain.abs());
        tags[index] = id_of(tags[index]) | (SUPPORTED * u32::from(is_supported));
    }
}

/// The same for gravity and surfaces in any direction. `rims` is empty unless the balls can spin.
#[inline(always)]
pub fn end_step(run: &mut Run, added: &[Record], rims: &[Rim], step: &Step, substep: f32) {
    set_out(run, step);
    let (dt, gain) = (step.duration, step.gravity * step.duration);
    let count = added.len();
    let (xs, ys, tags) = (
        &mut run.x[..count],
        &mut run.y[..count],
        &mut run.tag[..count],
    );
    let (vxs, vys) = (&mut run.vx[..count], &mut run.vy[..count]);
    for (index, &[vx, vy, x, y]) in added.iter().enumerate() {
        let (old, added) = (Vec2::new(vxs[index], vys[index]), Vec2::new(vx, vy));
        let pushed = Vec2::new(x, y) + added * substep;
        let by = (old + 0.5 * gain) * dt + borne(gain, added) * (0.5 * substep) + pushed;
        xs[index] = moved(xs[index], by.x, step.dither);
        ys[index] = moved(ys[index], by.y, step.dither);
        let new = old + (gain + added);
        (vxs[index], vys[index]) = (flushed(new.x), flushed(new.y));
        let is_level = new.dot(step.down).abs() < step.pull * dt;
        let is_supported = (pushed.dot(step.down) != 0.0) & is_level;
        tags[index] = id_of(tags[index]) | (SUPPORTED * u32::from(is_supported));
    }
    let turning = run.angle.iter_mut().zip(&mut *run.spin);
    for (((angle, spin), &radius), rim) in turning.zip(&*run.radius).zip(rims) {
        let per_degree = rim_per_degree(radius);
        let change = (rim[0] - *spin * per_degree) / per_degree;
        *angle += 0.5 * change * dt;
        *spin = flushed(*spin + change);
    }
}

/// The furthest, in radii, that a ball will be from its anchor after another step.
pub fn drift(run: &Run, anchors: &[[f32; 2]], step: &Step) -> f32 {
    let paths = run.paths();
    let squares = anchors.iter().enumerate().map(|(index, [x, y])| {
        let path = paths.one(index);
        let x = path.x + path.vx * step.duration - x;
        let y = path.y + path.vy * step.duration - y;
        // The bits of positive numbers order as they do, and a maximum of integers vectorises.
        ((x * x + y * y) / (path.radius * path.radius)).to_bits()
    });
    f32::from_bits(squares.max().unwrap_or(0)).sqrt()
}
