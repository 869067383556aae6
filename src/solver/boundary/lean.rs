//! Lasting contact with the boundary, which is rigid.
//!
//! In each substep a surface pushes along its normal at the start, just enough that the ball does
//! not end any deeper in it. That is the SHAKE scheme for constraints, so a ball keeps its speed
//! around a curve.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::{ALL, Boundary, Flight, Surface, tolerance};
use crate::solver::friction::Wheels;
use crate::solver::laws::RestLaw;
use crate::solver::tuning::{FACING, LEAST_WEDGE, MOST_LEANS, SKIN, SLOP};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
pub struct Lean {
    /// As the step began.
    pub surface: Surface,
    /// What it adds to the ball's velocity in a substep, and to its rim speed.
    pub push: Vec2,
    pub twist: f32,
    pub padding: u32,
}

/// The nearest distinct surfaces of one ball.
#[derive(Clone, Copy, Default)]
pub struct Leans {
    all: [Lean; MOST_LEANS],
    count: usize,
}

/// A ball in a substep.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Sliding {
    /// From the start of the step to that of the substep.
    pub shift: Vec2,
    pub elapsed: f32,
    /// With every impulse so far.
    pub velocity: Vec2,
    pub rim: f32,
    pub radius: f32,
    /// The velocity that gravity adds in the substep.
    pub gain: Vec2,
}

impl Leans {
    pub fn all(&self) -> &[Lean] {
        &self.all[..self.count]
    }

    pub fn all_mut(&mut self) -> &mut [Lean] {
        &mut self.all[..self.count]
    }

    /// Whether any two of the surfaces face each other.
    pub fn are_facing(&self) -> bool {
        let normals = || self.all().iter().map(|lean| lean.surface.normal);
        normals().any(|a| normals().any(|b| a.dot(b) < FACING))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Surface) -> bool) {
        for place in 0..std::mem::take(&mut self.count) {
            if keep(&self.all[place].surface) {
                self.all[self.count] = self.all[place];
                self.count += 1;
            }
        }
    }

    /// Two pieces that meet give one contact: the nearer surface hides the other, whose nearest
    /// point lies on or behind its tangent. In a hollow corner neither hides the other.
    fn add(&mut self, new: Surface, radius: f32) {
        let hides = |near: &Surface, far: &Surface| {
            let ahead = near.gap + radius - (far.gap + radius) * near.normal.dot(far.normal);
            near.gap <= far.gap && ahead <= 0.25 * SLOP * radius
        };
        if self.all().iter().any(|lean| hides(&lean.surface, &new)) {
            return;
        }
        self.retain(|old| !hides(&new, old));
        let place = self
            .all()
            .partition_point(|lean| lean.surface.gap <= new.gap);
        if place < MOST_LEANS {
            self.all[place..].rotate_right(1);
            self.all[place].surface = new;
            self.count = MOST_LEANS.min(self.count + 1);
        }
    }

    /// The part of a small move that keeps the ball on a surface that it ends the step pressed to,
    /// after it has come by `shift`.
    pub fn along(&self, by: Vec2, shift: Vec2, dt: f32) -> Vec2 {
        let pushing = self.all().iter().find(|lean| lean.pushes());
        pushing.map_or(by, |lean| {
            by.reject_from_normalized(lean.surface.after(shift, dt).normal)
        })
    }
}

impl Lean {
    #[inline(always)]
    pub fn pushes(&self) -> bool {
        (self.push.x != 0.0) | (self.push.y != 0.0)
    }

    /// Solves two surfaces together, if that `is_due`. In a narrow notch, taking turns would need
    /// hundreds of rounds.
    #[inline(always)]
    pub fn wedge([first, second]: &mut [Self; 2], is_due: bool, ball: &mut Sliding, substep: f32) {
        let ([a, _], sinking_a) = first.sinking(ball, substep);
        let ([b, _], sinking_b) = second.sinking(ball, substep);
        let cosine = a.normal.dot(b.normal);
        let sine_squared = 1.0 - cosine * cosine;
        let more_a = (sinking_a - cosine * sinking_b) / sine_squared;
        let more_b = (sinking_b - cosine * sinking_a) / sine_squared;
        let is_due = is_due & (sine_squared > LEAST_WEDGE);
        let pulls_a = is_due & (more_a <= first.push.dot(a.normal));
        let pulls_b = is_due & (more_b <= second.push.dot(b.normal));
        let both_push = is_due & !pulls_a & !pulls_b;
        // A surface that would have to pull lets go, and leaves the other to its next turn.
        let only = |is_so: bool, number: f32| if is_so { number } else { 0.0 };
        let change_a = a.normal * only(both_push, -more_a) - first.push * only(pulls_a, 1.0);
        let change_b = b.normal * only(both_push, -more_b) - second.push * only(pulls_b, 1.0);
        first.push += change_a;
        second.push += change_b;
        ball.velocity = ball.velocity + change_a + change_b;
    }

    /// The surface at either end of the substep, and the speed by which the ball is too fast for it.
    #[inline(always)]
    fn sinking(&self, ball: &Sliding, substep: f32) -> ([Surface; 2], f32) {
        let here = self.surface.after(ball.shift, ball.elapsed);
        let ahead = ball.shift + ball.velocity * substep;
        let there = self.surface.after(ahead, ball.elapsed + substep);
        ([here, there], (here.gap.min(0.0) - there.gap) / substep)
    }

    #[inline(always)]
    pub fn solve(&mut self, ball: &mut Sliding, substep: f32, rolling: f32) {
        let ([here, there], sinking) = self.sinking(ball, substep);
        let impulse = (sinking - self.push.dot(here.normal)).max(0.0);
        // Weight is borne along the normal at the middle of the substep, or a swing would grow.
        let weight = ball.gain.dot(here.normal) * f32::from(impulse > 0.0);
        let mut push = here.normal * -impulse - (there.normal - here.normal) * (0.5 * weight);

        let tangent = here.normal.perp();
        let turning = ball.rim - self.twist - here.turn * ball.radius;
        let slip = (ball.velocity - self.push + push - here.velocity()).dot(tangent) + turning;
        let grip =
            Wheels::AT_WALL.grip(slip, turning, [here.friction * impulse, rolling * impulse]);
        push -= tangent * grip[0];
        let twist = Wheels::AT_WALL.rim_changes(grip)[0];
        ball.velocity += push - std::mem::replace(&mut self.push, push);
        ball.rim += twist - std::mem::replace(&mut self.twist, twist);
    }
}

impl Boundary<'_> {
    /// How far from its centre a ball may find a surface to lean on in this step.
    #[inline(always)]
    pub fn lean_reach(&self, velocity: Vec2, radius: f32) -> f32 {
        radius * (1.0 + 2.0 * SKIN) + velocity.length() * self.dt
    }

    /// Whether anything is within that reach.
    #[inline(always)]
    pub fn is_near(&self, centre: Vec2, reach: f32) -> bool {
        let to_walls = centre.min(self.world - centre).min_element();
        to_walls <= reach || !self.is_clear(centre, reach)
    }

    /// The surfaces that a ball comes within the skin of in this step.
    pub fn surfaces_near(&self, centre: Vec2, velocity: Vec2, radius: f32) -> Leans {
        let walls = ALL.map(|wall| self.wall_surface(wall, centre, radius));
        let pieces = (self.nearby(centre, self.lean_reach(velocity, radius)))
            .map(|piece| self.piece_surface(piece, centre, radius, 0.0));
        let mut leans = Leans::default();
        for surface in walls.into_iter().chain(pieces) {
            let approach = (velocity - surface.velocity()).dot(surface.normal);
            if surface.gap - approach.max(0.0) * self.dt <= 2.0 * SKIN * radius {
                leans.add(surface, radius);
            }
        }
        leans
    }

    /// Whether a near surface is a resting contact for the coming step. That goes by the speed of
    /// landing, which a tight curve can raise far above the present approach.
    pub fn rests_on(&self, surface: &Surface, ball: &Flight, tag: u32, is_wedged: bool) -> bool {
        let relative = ball.velocity - surface.velocity();
        let mut approach = relative.dot(surface.normal);
        let pressing = surface.pressing(self.gravity, relative).max(0.0);
        let drop = surface.gap - 2.0 * tolerance(ball.position, ball.radius);
        let drop = drop.min(0.5 * pressing * self.dt * self.dt);
        if drop > 0.0 {
            approach = (approach.max(0.0).powi(2) + 2.0 * pressing * drop).sqrt();
        }
        let mut law = self.rest.at_restitution(surface.restitution);
        // A contact finds the normal of a blow on a curve only to within a substep.
        law.catching *= f32::from(surface.curvature == 0.0);
        // Between facing surfaces, as inside a pile, slow impacts would never end.
        law.catching = law.catching.max(law.sinking * f32::from(is_wedged));
        law.rests(
            RestLaw::at_wall(tag),
            approach,
            surface.normal.dot(self.down),
            ball.radius,
        )
    }
}
