//! What the checks measure, and the assertions that they share.

use glam::DVec2;

use crate::ball::Body;
use crate::solver::Solver;

/// Part of every solver's warning that a load is too heavy for it.
pub const TOO_HEAVY: &str = "more than the solver holds";
/// Part of every solver's warning that the balls do not fit in the world.
pub const TOO_SMALL: &str = "too small";

/// Total energy may exceed its start by this share, which allows for rounding to `f32`.
pub const MOST_ENERGY_GAINED: f64 = 1e-3;
/// The share of its total energy that an elastic scene under gravity may gain or lose.
pub const MOST_ELASTIC_DRIFT: f64 = 5e-3;
/// In px/tick. A ball that rises or falls no faster is at rest. The floor has no friction, so
/// it may still slide.
pub const RESTING_SPEED: f64 = 0.02;

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) = (values.into_iter()).fold((0, 0.0), |(n, sum), value| (n + 1, sum + value));
    sum / f64::from(count)
}

/// The greatest value, or 0 if none is greater. Unlike `f64::max`, it lets no NaN go unnoticed.
pub fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, |most, value| {
        assert!(!value.is_nan(), "a measure is not a number");
        value.max(most)
    })
}

/// Like [`greatest`], it lets no NaN go unnoticed.
pub fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, |least, value| {
        assert!(!value.is_nan(), "a measure is not a number");
        value.min(least)
    })
}

pub fn position(body: &Body) -> DVec2 {
    body.position.into()
}

pub fn velocity(body: &Body) -> DVec2 {
    body.velocity.into()
}

/// The speed that its spin gives its rim, in px/tick and clockwise.
pub fn rim_speed(body: &Body) -> f64 {
    body.spin.to_radians() * body.radius
}

pub fn speed(body: &Body) -> f64 {
    body.velocity[0].hypot(body.velocity[1])
}

pub fn top_speed(bodies: &[Body]) -> f64 {
    greatest(bodies.iter().map(speed))
}

pub fn top_vertical_speed(bodies: &[Body]) -> f64 {
    greatest(bodies.iter().map(|body| body.velocity[1].abs()))
}

pub fn rms_speed(bodies: &[Body]) -> f64 {
    mean(bodies.iter().map(|body| speed(body).powi(2))).sqrt()
}

/// The rms speed in each ball's own diameters, at 60 ticks a second.
pub fn diameters_a_second(bodies: &[Body]) -> f64 {
    let each = |body: &Body| (speed(body) * 60.0 / (2.0 * body.radius)).powi(2);
    mean(bodies.iter().map(each)).sqrt()
}

pub fn kinetic_energy(bodies: &[Body]) -> f64 {
    let each = |body: &Body| 0.5 * body.mass * speed(body).powi(2);
    bodies.iter().map(each).sum()
}

/// The mean kinetic energy, which in two dimensions is kT.
pub fn temperature(bodies: &[Body]) -> f64 {
    kinetic_energy(bodies) / bodies.len() as f64
}

/// Of the centre, above where the ball would lie on the ground. Under negative gravity the ground
/// is the ceiling.
pub fn height(body: &Body, world: [f64; 2], gravity: f64) -> f64 {
    if gravity < 0.0 {
        body.position[1] - body.radius
    } else {
        world[1] - body.radius - body.position[1]
    }
}

/// Kinetic and potential. It is zero when every ball lies still on the ground.
pub fn total_energy(bodies: &[Body], world: [f64; 2], gravity: f64) -> f64 {
    let potential = |body: &Body| body.mass * gravity.abs() * height(body, world, gravity);
    kinetic_energy(bodies) + bodies.iter().map(potential).sum::<f64>()
}

/// Of motion, of spin, and of the height above the point `lowest`.
pub fn energy_above(bodies: &[Body], lowest: DVec2, gravity: [f64; 2]) -> f64 {
    let each = |body: &Body| {
        let potential = (lowest - position(body)).dot(gravity.into());
        body.mass * (0.5 * speed(body).powi(2) + 0.25 * rim_speed(body).powi(2) + potential)
    };
    bodies.iter().map(each).sum()
}

pub fn momentum(bodies: &[Body]) -> DVec2 {
    bodies.iter().map(|body| velocity(body) * body.mass).sum()
}

/// Of orbit and spin together, clockwise.
pub fn angular_momentum(bodies: &[Body], about: DVec2) -> f64 {
    let each = |body: &Body| {
        let orbit = (position(body) - about).perp_dot(velocity(body));
        body.mass * (orbit + 0.5 * body.radius * rim_speed(body))
    };
    bodies.iter().map(each).sum()
}

pub fn distance(a: &Body, b: &Body) -> f64 {
    (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1])
}

/// How far two balls are inside each other, in px; negative if they are apart.
pub fn depth(a: &Body, b: &Body) -> f64 {
    a.radius + b.radius - distance(a, b)
}

/// Every pair that overlaps, by sweeping from left to right.
fn overlapping_pairs(bodies: &[Body]) -> Vec<[Body; 2]> {
    let left = |body: &Body| body.position[0] - body.radius;
    let mut bodies = bodies.to_vec();
    bodies.sort_by(|a, b| left(a).total_cmp(&left(b)));
    let mut pairs = Vec::new();
    for (index, a) in bodies.iter().enumerate() {
        let near = (bodies[index + 1..].iter()).take_while(|b| left(b) < a.position[0] + a.radius);
        pairs.extend(near.filter(|b| depth(a, b) > 0.0).map(|b| [*a, *b]));
    }
    pairs
}

/// The depth of each pair that overlaps, as a share of the smaller diameter.
pub fn overlaps(bodies: &[Body]) -> Vec<f64> {
    let share = |[a, b]: [Body; 2]| depth(&a, &b) / (2.0 * a.radius.min(b.radius));
    overlapping_pairs(bodies).into_iter().map(share).collect()
}

pub fn worst_overlap(bodies: &[Body]) -> f64 {
    greatest(overlaps(bodies))
}

/// The greatest depth as a share of the distance at which the pair touches. Between equal balls
/// this is the overlap, and between unequal ones it is less.
pub fn worst_strain(bodies: &[Body]) -> f64 {
    let share = |[a, b]: [Body; 2]| depth(&a, &b) / (a.radius + b.radius);
    greatest(overlapping_pairs(bodies).into_iter().map(share))
}

/// The tolerance is a share of `expected`.
#[track_caller]
pub fn assert_near(found: f64, expected: f64, share: f64) {
    assert!(
        (found - expected).abs() <= share * expected.abs(),
        "{found} is not within a share {share} of {expected}"
    );
}

/// The tolerance is in the unit of `expected`.
#[track_caller]
pub fn assert_within(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_below(found: f64, limit: f64) {
    assert!(found < limit, "{found} is not below {limit}");
}

/// Also fails for a position or a velocity that is not finite.
#[track_caller]
pub fn assert_inside(bodies: &[Body], world: [f64; 2]) {
    for body in bodies {
        for (position, length) in body.position.into_iter().zip(world) {
            // The margin is the rounding of an `f32` position.
            let least = body.radius - length * f64::from(f32::EPSILON);
            let is_inside = (least..=length - least).contains(&position);
            assert!(is_inside, "{body:?} is outside {world:?}");
        }
        assert!(speed(body).is_finite(), "{body:?}");
    }
}

/// At most one ball in 200 overlaps another by over 10%.
#[track_caller]
pub fn assert_mostly_apart(bodies: &[Body]) {
    let deep = overlaps(bodies).into_iter().filter(|&share| share > 0.1);
    let (deep, count) = (2 * deep.count(), bodies.len());
    assert!(deep <= count / 200, "{deep} of {count} overlap deeply");
}

pub fn warns(solver: &dyn Solver, words: &str) -> bool {
    solver.warning().is_some_and(|text| text.contains(words))
}

#[track_caller]
pub fn assert_warns(solver: &dyn Solver, words: &str) {
    assert!(
        warns(solver, words),
        "expected a warning with {words:?}, and found {:?}",
        solver.warning()
    );
}
