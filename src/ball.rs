//! What a ball is. Units are pixels and ticks, with y down.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// An arrow ends where its ball would be after this many ticks.
pub const VELOCITY_TICKS: f64 = 12.0;

/// The part of a ball that moves and collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    /// Half the side, for a square.
    pub radius: f64,
    pub mass: f64,
    /// Degrees, clockwise on screen from +x.
    pub angle: f64,
    /// Degrees a tick.
    pub spin: f64,
}

impl Body {
    /// Whether it has an angle or a spin, which a solver must then keep.
    pub fn is_turned(&self) -> bool {
        self.angle != 0.0 || self.spin != 0.0
    }
}

/// The part of a body that has momentum and kinetic energy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Moving {
    pub mass: f64,
    pub radius: f64,
    pub velocity: [f64; 2],
    /// Degrees a tick.
    pub spin: f64,
}

impl From<Body> for Moving {
    fn from(body: Body) -> Self {
        Self {
            mass: body.mass,
            radius: body.radius,
            velocity: body.velocity,
            spin: body.spin,
        }
    }
}

impl Moving {
    pub fn momentum(self) -> [f64; 2] {
        self.velocity.map(|speed| self.mass * speed)
    }

    /// ½mv².
    pub fn translation(self) -> f64 {
        let [vx, vy] = self.velocity;
        0.5 * self.mass * (vx * vx + vy * vy)
    }

    /// ½Iω², where a solid disc has I = ½mr².
    pub fn spin_energy(self) -> f64 {
        0.25 * self.mass * (self.radius * self.spin.to_radians()).powi(2)
    }

    pub fn kinetic(self) -> f64 {
        self.translation() + self.spin_energy()
    }
}

/// A body and its appearance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    pub body: Body,
    pub color: Color,
    pub shape: Shape,
}

/// Red, green, blue and straight alpha, sRGB-encoded.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// By its luma in BT.601.
    pub fn is_dark(self) -> bool {
        let [red, green, blue, _] = self.0.map(f32::from);
        0.299 * red + 0.587 * green + 0.114 * blue < 128.0
    }
}

/// `#rrggbb`, without alpha.
impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [red, green, blue, _] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

/// How a ball is drawn. It always collides as a disc.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Circle,
    Square,
}
