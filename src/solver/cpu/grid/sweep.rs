//! Whether two paths meet during a stretch of time.
//!
//! Gravity accelerates all balls alike, so relative to each other they move in straight lines.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::Vec2;

use crate::solver::cpu::balls::Path;
use crate::solver::cpu::plan::Step;

/// The stretch of time to search, relative to the moment that the positions are for.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub from: f32,
    pub to: f32,
    /// The velocity that gravity has added by that moment, and the distance.
    gained: Vec2,
    fallen: Vec2,
    /// The factor on radii.
    pub(super) growth: f32,
    /// Pairs are passed over unless their relative speed is above this.
    pub(super) least_speed: f32,
}

impl Sweep {
    /// For positions at the start of the step: pairs that will come within the skin.
    pub fn ahead(step: &Step) -> Self {
        Self {
            from: 0.0,
            to: step.duration,
            gained: Vec2::ZERO,
            fallen: Vec2::ZERO,
            growth: step.growth(),
            least_speed: -1.0,
        }
    }

    /// With no gravity or skin, for positions at the end of this long a time.
    #[cfg(test)]
    pub fn ending(duration: f32) -> Self {
        Self {
            from: -duration,
            to: 0.0,
            gained: Vec2::ZERO,
            fallen: Vec2::ZERO,
            growth: 1.0,
            least_speed: -1.0,
        }
    }

    /// For positions at the end of the step: pairs that touched, unless they are resting.
    pub fn behind(step: &Step) -> Self {
        Self {
            from: -step.duration,
            to: 0.0,
            gained: step.gravity * step.duration,
            fallen: 0.5 * step.gravity * step.duration * step.duration,
            growth: 1.0,
            least_speed: if step.may_rest {
                step.least_rest_speed
            } else {
                -1.0
            },
        }
    }

    /// Left, top, right and bottom of all that a ball covers, as the grid sees it: without gravity.
    #[inline(always)]
    pub fn bounds(&self, path: Path) -> [f32; 4] {
        let (vx, vy) = (path.vx - self.gained.x, path.vy - self.gained.y);
        let (x, y) = (path.x - self.fallen.x, path.y - self.fallen.y);
        let middle = 0.5 * (self.from + self.to);
        let half = 0.5 * (self.to - self.from);
        let radius = path.radius * self.growth;
        let (x, half_width) = (x + vx * middle, radius + vx.abs() * half);
        let (y, half_height) = (y + vy * middle, radius + vy.abs() * half);
        [
            x - half_width,
            y - half_height,
            x + half_width,
            y + half_height,
        ]
    }

    #[inline(always)]
    pub fn bounds_lanes<S: Simd>(&self, path: Path<f32x16<S>>) -> [f32x16<S>; 4] {
        let (vx, vy) = (path.vx - self.gained.x, path.vy - self.gained.y);
        let (x, y) = (path.x - self.fallen.x, path.y - self.fallen.y);
        let middle = 0.5 * (self.from + self.to);
        let half = 0.5 * (self.to - self.from);
        let radius = path.radius * self.growth;
        let (x, half_width) = (x + vx * middle, radius + vx.abs() * half);
        let (y, half_height) = (y + vy * middle, radius + vy.abs() * half);
        [
            x - half_width,
            y - half_height,
            x + half_width,
            y + half_height,
        ]
    }

    /// Of those bounds.
    #[inline(always)]
    pub fn middle_x<S: Simd>(&self, path: Path<f32x16<S>>) -> f32x16<S> {
        (path.x - self.fallen.x) + (path.vx - self.gained.x) * (0.5 * (self.from + self.to))
    }

    /// A bit for each lane in which the two paths meet, and for a few that narrowly miss.
    #[inline(always)]
    pub fn meets<S: Simd>(&self, path: Path<f32x16<S>>, others: Path<f32x16<S>>) -> u32 {
        let (x, y) = (others.x - path.x, others.y - path.y);
        let (vx, vy) = (others.vx - path.vx, others.vy - path.vy);
        let middle = 0.5 * (self.from + self.to);
        let (x, y) = (x + vx * middle, y + vy * middle);
        // From the middle, |p + v·t|² is at least p² − 2|p·v|·|t|.
        let nearest = x * x + y * y - (x * vx + y * vy).abs() * (self.to - self.from);
        let distance = (others.radius + path.radius) * self.growth;
        let mut meets = nearest.simd_le(distance * distance);
        if self.least_speed >= 0.0 {
            meets &= (vx * vx + vy * vy).simd_gt(self.least_speed * self.least_speed);
        }
        meets.to_bitmask() as u32
    }
}
