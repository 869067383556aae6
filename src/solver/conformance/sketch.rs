//! Worlds with obstacles, and the conditions under which their checks are repeated.
//!
//! A step on a software GPU costs much the same for one ball as for a hundred, so a check lays its
//! cases side by side in one world.

use glam::DVec2;

use super::setups::{On, Setup, WEIGHT, ball, furnished, laws, written};
use crate::ball::Body;
use crate::scene::Scene;
use crate::solver::{Laws, Solver};

/// On screen.
pub const UP: DVec2 = DVec2::NEG_Y;

/// A scale and a restitution. A result of mechanics must hold in each of [`CONDITIONS`].
#[derive(Clone, Copy, Debug)]
pub struct Condition {
    pub gravity: f64,
    pub restitution: f64,
    /// The radius of the larger ball, and the unit in which a check lays out its world.
    pub size: f64,
}

pub const CONDITIONS: [Condition; 4] = [
    Condition {
        gravity: 0.2,
        restitution: 1.0,
        size: 15.0,
    },
    Condition {
        gravity: 0.2,
        restitution: 0.0,
        size: 15.0,
    },
    Condition {
        gravity: WEIGHT,
        restitution: 0.5,
        size: 2.0,
    },
    Condition {
        gravity: 1.0,
        restitution: 0.8,
        size: 20.0,
    },
];

impl Condition {
    pub fn radii(self) -> [f64; 2] {
        [self.size, 0.4 * self.size]
    }

    /// The unit of speed that goes with the size and the gravity.
    pub fn speed(self) -> f64 {
        (self.gravity * self.size).sqrt()
    }

    /// That many of the unit of time, as whole ticks.
    pub fn ticks(self, units: f64) -> usize {
        (units * self.size / self.speed()).ceil() as usize
    }

    pub fn laws(self, friction: f64) -> Laws {
        Laws {
            friction,
            ..laws(self.gravity, self.restitution)
        }
    }

    /// The point at these multiples of the size.
    pub fn at(self, x: f64, y: f64) -> DVec2 {
        DVec2::new(x, y) * self.size
    }
}

/// A scene file that is being written, and the balls to add to those that it makes.
///
/// Where a method takes `keys`, they are further lines of the table that it writes.
pub struct Sketch {
    text: String,
    pub bodies: Vec<Body>,
}

impl Sketch {
    pub fn new(world: impl Into<[f64; 2]>, laws: Laws) -> Self {
        let Laws {
            gravity,
            restitution,
            damping,
            friction,
            rolling,
        } = laws;
        let text = format!(
            "world = {:?}\ngravity = {gravity:?}\nrestitution = {restitution:?}\n\
             damping = {damping:?}\nfriction = {friction:?}\nrolling = {rolling:?}\n",
            world.into()
        );
        Self {
            text,
            bodies: Vec::new(),
        }
    }

    pub fn write(&mut self, lines: &str) {
        self.text.extend([lines, "\n"]);
    }

    pub fn wall(&mut self, points: &[DVec2], thickness: f64, keys: &str) {
        let points: Vec<_> = points.iter().map(DVec2::to_array).collect();
        self.write(&format!(
            "[[obstacle]]\npoints = {points:?}\nthickness = {thickness:?}\n{keys}"
        ));
    }

    /// A straight wall with a face through `point`, which reaches that far to either side of it.
    pub fn face(
        &mut self,
        (point, normal): (DVec2, DVec2),
        reach: f64,
        thickness: f64,
        keys: &str,
    ) {
        let (middle, along) = (point - normal * thickness / 2.0, normal.perp() * reach);
        self.wall(&[middle - along, middle + along], thickness, keys);
    }

    pub fn peg(&mut self, center: DVec2, radius: f64, keys: &str) {
        let center = center.to_array();
        self.write(&format!(
            "[[obstacle]]\ncenter = {center:?}\nradius = {radius:?}\n{keys}"
        ));
    }

    /// A ring whose inner face has this radius.
    pub fn ring(&mut self, center: DVec2, inner: f64, thickness: f64, keys: &str) {
        let keys = format!("thickness = {thickness:?}\n{keys}");
        self.peg(center, inner + thickness / 2.0, &keys);
    }

    /// Without `bodies`.
    pub fn scene(&self) -> Scene {
        written(&self.text)
    }

    /// The crowds' balls take the first ids.
    pub fn start(&self, on: On) -> Box<dyn Solver> {
        let scene = self.scene();
        let mut setup = Setup::of(&scene);
        setup.bodies.extend(&self.bodies);
        furnished(setup.start(on, scene.laws), &scene)
    }
}

/// A ball whose rim moves clockwise at `rim` px/tick.
pub fn disc(position: DVec2, velocity: DVec2, radius: f64, rim: f64) -> Body {
    Body {
        spin: (rim / radius).to_degrees(),
        ..ball(position.into(), velocity.into(), radius)
    }
}

/// A ball that touches a face at a point, and moves along it to the right of its normal. It rolls
/// without slipping if `rim` equals `speed`.
pub fn touching((point, normal): (DVec2, DVec2), radius: f64, speed: f64, rim: f64) -> Body {
    disc(point + normal * radius, normal.perp() * speed, radius, rim)
}
