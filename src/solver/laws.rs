//! The laws of motion, which the CPU and the GPU solver both follow.
//!
//! Balls are discs in a box with rigid walls; `friction` adds spin, and `boundary` obstacles. Lengths
//! are in px with y down, and times in ticks. Heights are along gravity, whatever its direction.
//! `shaders/solver/laws.wgsl` has the same functions under the same names.
//!
//! # The order of a tick
//!
//! A tick is one or more steps of length dt, and then damping. In each step:
//!
//! 1. Resting contacts are chosen, and push on their balls.
//! 2. Gravity carries every other ball along its parabola.
//! 3. Impacts are resolved, each at its time of impact, earliest first.
//! 4. Overlap that no load explains is moved apart.
//! 5. Balls are moved out of obstacles, and those that have entered a drain are removed.
//!
//! # Gravity
//!
//! A free ball ends a step at y + v·dt + ½g·dt², with velocity v + g·dt. That is exact, so flight
//! keeps energy to rounding. A ball that a contact has pushed, and that rises or falls slower than
//! g·dt, is *supported*: it keeps its height until an impact makes it faster than that.
//!
//! # Impacts
//!
//! With n the unit normal from ball a to ball b, u = (vₐ − v_b)·n their approach and e the
//! restitution, Newton's law makes them part at e·u. Keeping momentum then gives
//!
//! ```text
//! Δvₐ = −(1 + e) · m_b/(mₐ + m_b) · u n        Δv_b = +(1 + e) · mₐ/(mₐ + m_b) · u n
//! ```
//!
//! which takes ½(1 − e²)·μu² of energy, for the reduced mass μ. A wall is a ball of infinite mass.
//! A change Δv at a time t before the end of the step moves the end position by Δv·t, on a parabola
//! too. A rebound from the ground that would land again within the step leaves the ball supported
//! there, at the speed of the rebound, so its energy is right.
//!
//! # Impact or rest
//!
//! An approach up to the *rest speed* is taken by a resting contact, and a faster one is an impact.
//! The rest speed comes from the acceleration that closes the contact. That is gravity along the
//! normal where a falling ball meets a supported one or the ground. It is zero between two falling
//! balls, between two supported ones and at a side wall, so those bounce however slowly they meet.
//! In a scene that loses no energy, balls rest only if they are already still.
//! See [`RestLaw::speed`].
//!
//! # Resting contacts
//!
//! A step has substeps of length h. A contact keeps f, the relative speed that it gives its balls in
//! a substep. Each substep applies the last one's f again (a warm start), and then corrects it:
//!
//! ```text
//! Δf = u − gap/h + min(λ·(k·δ·h − f), push)        f ≥ 0
//! ```
//!
//! The first two terms are a rigid contact, which may close an open gap and no more. One pass
//! cannot carry them through a pile, so they act as a stiff spring, 1/h² for each unit of reduced
//! mass. The last term relaxes f by a share λ towards a softer spring k on the overlap δ. Together
//! they are a standard linear solid, which only ever takes energy out while k < 1/h². `springs`
//! chooses k, h and the least λ. Above that, λ goes as the inverse of the contact's age, which is
//! the sum of its past f over its present one. A young contact is thus a damper, and takes a blow
//! without a rebound. `push` is the fastest that the spring may part its balls. In a stiff spring
//! it shrinks with the overlap, so one that an impact left gives back far less speed than made it.
//!
//! # Overlap
//!
//! Balls that are added onto others, or squeezed by a wall, overlap by more than any load explains.
//! Such a pair is *sunken*, and is moved apart with its velocities left alone. Where it is also a
//! resting contact, that opens at the speed `push` if nothing holds it, so a squeezed crowd spreads
//! as a whole and not only from its edge. A straight row between two walls would stay locked, so a
//! sunken pair's normal is tilted, and the row buckles. See [`tilted`].
//!
//! # Damping
//!
//! After its last step, a tick multiplies every velocity by the damping, as the classic rules do.
//!
//! # Rounding
//!
//! A position is an `f32`, and far from the corner a slow ball moves less than its last bit in a
//! step. Each move is therefore dithered, and is right on average. See [`moved`].

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::boundary::Scenery;
use super::tag::{LOADED, SUPPORTED, id_of, support};
use super::tuning::*;

/// The constants that may change while a scene runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Laws {
    /// px/tick², with y down.
    pub gravity: [f64; 2],
    /// 0 to 1, between balls and at walls.
    pub restitution: f64,
    /// Velocity factor per tick, 0 to 1.
    pub damping: f64,
    /// Coulomb's coefficient, between balls and at walls.
    pub friction: f64,
    /// The most torque that resists rolling, over the radius and the normal force.
    pub rolling: f64,
}

impl Default for Laws {
    fn default() -> Self {
        Self {
            gravity: [0.0; 2],
            restitution: 1.0,
            damping: 1.0,
            friction: 0.0,
            rolling: 0.0,
        }
    }
}

impl Laws {
    /// The strength of gravity, in px/tick².
    pub fn pull(&self) -> f64 {
        DVec2::from(self.gravity).length()
    }

    pub(super) fn acceleration(&self) -> Vec2 {
        DVec2::from(self.gravity).as_vec2()
    }

    /// Gravity's direction, or zero.
    pub(super) fn down(&self) -> Vec2 {
        (DVec2::from(self.gravity) / self.pull().max(f64::MIN_POSITIVE)).as_vec2()
    }

    /// Whether contacts can last. Elastic balls with no weight only ever bounce.
    pub fn may_rest(&self) -> bool {
        self.pull() != 0.0 || self.restitution < 1.0
    }

    /// Whether contacts change the balls' spin.
    pub fn is_rough(&self) -> bool {
        self.friction > 0.0 || self.rolling > 0.0
    }

    /// Whether a crowd comes to rest. Under gravity it does so by any loss of energy, even where the
    /// impacts between its balls are elastic.
    pub(super) fn settles(&self, scenery: &Scenery) -> bool {
        let has_losses = self.is_rough() || self.damping < 1.0 || scenery.takes_energy;
        self.restitution < 1.0 || self.pull() != 0.0 && has_losses
    }

    /// Whether balls land on a pile.
    pub(super) fn lands(&self, scenery: &Scenery) -> bool {
        self.pull() != 0.0 && self.settles(scenery)
    }

    /// The share of the balls whose speed sets the number of steps. The last rows of a pile to land
    /// are its fastest, and must not be left out.
    pub(super) fn paced_share(&self, scenery: &Scenery) -> f32 {
        if self.lands(scenery) {
            PACED_WHILE_LANDING
        } else {
            PACED
        }
    }

    /// The fewest steps a tick in which gravity bends a path by at most `FALL` radii.
    pub(super) fn steps_to_fall(&self, radius: f32) -> f32 {
        (self.pull() as f32 / (FALL * radius)).sqrt()
    }
}

/// 2³²/φ. Its multiples are spread evenly over the integers, for any number of them.
const GOLDEN: u32 = 0x9e37_79b9;

/// What decides between impact and rest, for one length of step.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct RestLaw {
    /// The least rest speed, in px/tick.
    pub still: f32,
    /// The rest speed of a ball that falls straight onto a supported one.
    pub pressing: f32,
    /// In radii a tick: the rest speed inside a pile.
    pub sinking: f32,
    /// In radii a tick: the fastest approach that a contact takes at restitution 0, and else zero.
    pub catching: f32,
    pub restitution: f32,
    /// 1 if the scene [settles](Laws::settles), and else 0.
    pub settling: f32,
}

impl RestLaw {
    pub fn new(laws: Laws, scenery: &Scenery, dt: f32) -> Self {
        let law = Self {
            still: STILLNESS * (laws.pull() as f32 * dt),
            sinking: SINKING / dt,
            settling: laws.settles(scenery).into(),
            ..Self::default()
        };
        law.at_restitution(laws.restitution as f32)
    }

    #[inline(always)]
    pub fn settles(&self) -> bool {
        self.settling != 0.0
    }

    /// The law at an obstacle that has a restitution of its own.
    #[inline(always)]
    pub fn at_restitution(&self, restitution: f32) -> Self {
        Self {
            pressing: REST_STEPS / STILLNESS * self.still * self.settling,
            catching: CATCHING / SINKING * self.sinking * f32::from(restitution == 0.0),
            restitution,
            ..*self
        }
    }

    /// The rest speed of two balls, where `downward` is the part along gravity of the normal from
    /// the first to the second, and `radius` is the smaller one.
    ///
    /// At restitution 0 an impact and a contact end alike, and inside a pile pairwise impacts would
    /// never end. There it is as high as a contact can take.
    #[inline(always)]
    pub fn speed(&self, [a, b]: [u32; 2], downward: f32, radius: f32) -> f32 {
        let closing = self.pressing * (support(b) - support(a)) * downward;
        let yields = (self.restitution == 0.0) | (a & b & LOADED != 0);
        (self.still + closing.max(0.0)).max(self.sinking * radius * f32::from(yields))
    }

    /// Whether a near pair that approaches at this speed is a resting contact for the coming step.
    #[inline(always)]
    pub fn rests(&self, tags: [u32; 2], approach: f32, downward: f32, radius: f32) -> bool {
        let rest_speed = self.speed(tags, downward, radius);
        if self.settles() {
            // Where nothing rebounds, a contact that stops a pair as it meets leaves no overlap.
            // Its normal is that of the step's start, so two free balls are left to an exact impact.
            let is_held = (tags[0] | tags[1]) & (SUPPORTED | LOADED) != 0;
            let caught = self.catching * radius * f32::from(is_held);
            (approach <= rest_speed.max(caught)) | (tags[0] & tags[1] & LOADED != 0)
        } else {
            // A pair that is parting may be driven together again, and must then bounce.
            approach.abs() <= rest_speed
        }
    }

    /// The tags with which a ball and a wall meet. The wall is as firm as a ball can be.
    #[inline(always)]
    pub fn at_wall(tag: u32) -> [u32; 2] {
        [tag & LOADED, SUPPORTED | LOADED]
    }
}

/// The fractions of a relative change that each ball takes, so that momentum is kept.
#[inline(always)]
pub fn shares(mass_a: f32, mass_b: f32) -> [f32; 2] {
    let total = mass_a + mass_b;
    [mass_b / total, mass_a / total]
}

/// The factor that fits a contact's stored force to a new gravity. A pile whose weight is taken
/// away would otherwise throw itself upwards. Some of the force may be a passing blow, of about
/// `top_speed` a tick, and that is at most doubled or made as great as the new weight.
pub fn carry(old_gravity: Vec2, gravity: Vec2, top_speed: f32) -> f32 {
    if old_gravity.length_squared() == 0.0 {
        1.0
    } else {
        let most = (gravity.length() / top_speed).max(2.0);
        (gravity.dot(old_gravity) / old_gravity.length_squared()).clamp(0.0, most)
    }
}

/// The part of the velocity `gain` that gravity gave a ball in a step, which was borne by contacts
/// that `added` this velocity. It lies along their force, so a ball on a slope stays on the slope.
#[inline(always)]
pub fn borne(gain: Vec2, added: Vec2) -> Vec2 {
    let share = gain.dot(added) / added.length_squared().max(f32::MIN_POSITIVE);
    added * share.clamp(-1.0, 1.0)
}

/// The unit normal along which a sunken pair is pushed, where `excess` is its overlap past what is
/// tolerated, as a share of the touching distance. The side is the same every time for one pair,
/// and unlike the next pair's.
#[inline(always)]
pub fn tilted([x, y]: [f32; 2], excess: f32, tags: [u32; 2]) -> [f32; 2] {
    let slope = (TILT * excess).min(MOST_TILT).copysign(scramble(tags));
    let scale = 1.0 / (1.0 + slope * slope).sqrt();
    [(x - y * slope) * scale, (y + x * slope) * scale]
}

/// A unit normal for two balls on one point, which is the opposite when asked the other way round.
#[inline(always)]
pub fn arbitrary_normal(tags: [u32; 2]) -> [f32; 2] {
    let slope = scramble(tags);
    let side = if id_of(tags[0]) < id_of(tags[1]) {
        1.0
    } else {
        -1.0
    };
    let scale = side / (1.0 + slope * slope);
    [(1.0 - slope * slope) * scale, 2.0 * slope * scale]
}

/// A number from −1 to 1 that belongs to the pair, in either order.
#[inline(always)]
fn scramble([a, b]: [u32; 2]) -> f32 {
    (id_of(a) + id_of(b)).wrapping_mul(GOLDEN) as i32 as f32 / -(i32::MIN as f32)
}

/// The dither of a step, from −½ to ½ in units of 2⁻²³. Any run of steps covers that range evenly.
pub fn dither(step_number: u32) -> f32 {
    let place = (step_number.wrapping_mul(GOLDEN) >> 16) as f32;
    ((place + 0.5) / 65_536.0 - 0.5) * f32::EPSILON
}

/// Adds a move to a position. Rounding to the nearest `f32` would lose a move of under half the
/// last bit in every step. With the dither, it rounds up in just that share of the steps.
#[inline(always)]
pub fn moved(position: f32, by: f32, dither: f32) -> f32 {
    let power_of_two = f32::from_bits(position.to_bits() & f32::INFINITY.to_bits());
    let nudge = if by == 0.0 { 0.0 } else { dither };
    position + (by + power_of_two * nudge)
}

/// Zero in place of a speed that is about to become a subnormal number.
#[inline(always)]
pub fn flushed(speed: f32) -> f32 {
    if speed.abs() < NEGLIGIBLE_SPEED {
        0.0
    } else {
        speed
    }
}
