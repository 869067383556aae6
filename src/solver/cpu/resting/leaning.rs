//! A ball that may lean on the walls or the obstacles of a scene with a `Boundary`.
//!
//! Its surfaces are found anew in every step, and their pushes start from nothing. They are rigid
//! and act on one ball, so a few rounds find them again from the load that the ball bears.

use glam::Vec2;

use super::near::Margin;
use super::records::Record;
use crate::solver::boundary::{Boundary, Flight, Leans};
use crate::solver::cpu::balls::Path;
use crate::solver::cpu::plan::Step;
use crate::solver::laws::borne;

#[derive(Clone, Copy, Default)]
pub struct Leaning {
    /// Counted from the group's first.
    pub ball: usize,
    pub leans: Leans,
    /// As the step began.
    pub velocity: Vec2,
    pub radius: f32,
}

impl Leaning {
    /// `None` if no surface is near. Narrows `margin` by those that are left to the impacts.
    pub fn new(
        ball: usize,
        path: Path,
        tag: u32,
        boundary: &Boundary,
        margin: &mut Margin,
    ) -> Option<Self> {
        let (velocity, radius) = (path.velocity(), path.radius);
        let mut leans = boundary.surfaces_near(path.position(), velocity, radius);
        if leans.all().is_empty() {
            return None;
        }
        let flight = Flight {
            position: path.position(),
            velocity,
            radius,
            ..Flight::default()
        };
        let is_wedged = leans.are_facing();
        leans.retain(|surface| {
            let rests = boundary.rests_on(surface, &flight, tag, is_wedged);
            let approach = (velocity - surface.velocity()).dot(surface.normal);
            if !rests && approach > 0.0 {
                *margin = margin.least(Margin {
                    time: surface.gap / approach,
                    leeway: surface.gap / radius,
                });
            }
            rests
        });
        Some(Self {
            ball,
            leans,
            velocity,
            radius,
        })
    }

    /// Ending a step takes back some of the substeps' fall; see [`borne`]. Under friction that would
    /// lift the ball off its surface, so the difference is added beforehand.
    pub fn stay_on_surface(&self, step: &Step, substep: f32, added: &mut [Record]) {
        let [vx, vy, x, y] = &mut added[self.ball];
        let (gain, pushed) = (step.gravity * step.duration, Vec2::new(*vx, *vy));
        let taken_back = (borne(gain, pushed) - gain) * (0.5 * substep);
        let shift =
            (self.velocity + 0.5 * gain) * step.duration + Vec2::new(*x, *y) + pushed * substep;
        let kept = self.leans.along(taken_back, shift, step.duration);
        [*x, *y] = (Vec2::new(*x, *y) + (kept - taken_back)).into();
    }
}
