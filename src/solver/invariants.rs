//! What must be true of every scene after every tick, asserted in debug builds.

use super::Laws;
use crate::ball::Body;

/// Energy is followed in scenes up to this count, for which testing every pair is quick.
const MOST_BALLS: usize = 128;
/// Energy is followed for this many checks after a change, since rounding adds up without end.
const MOST_CHECKS: u32 = 4000;
/// The share by which energy may stray. The conformance suite holds its scenes to less.
const ENERGY_MARGIN: f64 = 0.01;

/// Follows a scene from its last change, and is made anew with each change.
#[derive(Clone, Default)]
pub struct Audit {
    checks: u32,
    /// `None` where the laws promise nothing: balls that begin in contact may be pushed apart.
    first_energy: Option<f64>,
}

impl Audit {
    /// Panics in a debug build if a ball is outside or not finite, if the balls have gained energy,
    /// or if elastic ones have lost any. The energy `is_exempt` among fixtures, which may bring or
    /// take some, and in a solver that has warned of its limits.
    pub fn check(
        &mut self,
        bodies: impl ExactSizeIterator<Item = Body> + Clone,
        world: [f32; 2],
        laws: Laws,
        is_exempt: bool,
    ) {
        if !cfg!(debug_assertions) {
            return;
        }
        let world = world.map(f64::from);
        bodies.clone().for_each(|body| assert_inside(body, world));
        self.checks = self.checks.saturating_add(1);
        if is_exempt || bodies.len() > MOST_BALLS || self.checks > MOST_CHECKS {
            self.first_energy = None;
            return;
        }
        let now = (bodies.clone().map(|body| energy(body, world, laws))).sum();
        if self.checks == 1 && are_apart(bodies) {
            self.first_energy = Some(now);
        }
        if let Some(first) = self.first_energy {
            let is_conservative =
                laws.restitution == 1.0 && laws.damping == 1.0 && !laws.is_rough();
            let margin = ENERGY_MARGIN * first;
            assert!(
                now <= first + margin && (!is_conservative || now >= first - margin),
                "the energy went from {first} to {now} under {laws:?}"
            );
        }
    }
}

fn assert_inside(body: Body, world: [f64; 2]) {
    for (position, length) in body.position.into_iter().zip(world) {
        let least = body.radius.min(0.5 * length) - length * f64::from(f32::EPSILON);
        let is_inside = (least..=length - least).contains(&position);
        assert!(is_inside, "{body:?} is outside {world:?}");
    }
    let is_finite = body.velocity.iter().all(|part| part.is_finite());
    assert!(is_finite, "{body:?} has no finite speed");
}

/// Of motion and of spin, and potential from the corner that gravity points to.
fn energy(body: Body, world: [f64; 2], laws: Laws) -> f64 {
    let along = |axis: usize| {
        let gravity = laws.gravity[axis];
        let ground = if gravity > 0.0 { world[axis] } else { 0.0 };
        0.5 * body.velocity[axis].powi(2) + gravity * (ground - body.position[axis])
    };
    body.mass * (along(0) + along(1) + 0.25 * (body.spin.to_radians() * body.radius).powi(2))
}

fn are_apart(bodies: impl Iterator<Item = Body> + Clone) -> bool {
    bodies.clone().enumerate().all(|(index, a)| {
        bodies.clone().take(index).all(|b| {
            let [x, y] = [0, 1].map(|axis| b.position[axis] - a.position[axis]);
            x.hypot(y) > a.radius + b.radius
        })
    })
}
