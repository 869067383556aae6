//! The recipe for many balls at once.

use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::{DEFAULT_RADIUS, Growth, Scene, limits};
use crate::ball::Color;

/// Between neighbours in a pile, in radii.
pub const PILE_PITCH: f64 = 2.2;
/// What the scene's balls would cover if all were of the size that a crowd takes by default.
pub const ROOMY_COVER: f64 = 0.25;

/// The origin of a crowd that is in no file.
pub const EDITED: &str = "`count`";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crowd {
    pub count: usize,
    /// The least and the greatest.
    pub radius: [f64; 2],
    /// The file gives no radius, so [`Scene::size_crowds`] chooses one.
    pub sized_to_fit: bool,
    /// Root mean square. `None` takes one that suits the radius.
    pub speed: Option<f64>,
    /// `None` is radius².
    pub mass: Option<f64>,
    /// Never empty. Each ball takes one at random.
    pub colors: Vec<Color>,
    pub layout: Layout,
    /// The share of its region that the crowd covers, which sizes an automatic world.
    pub cover: Option<f64>,
    /// Left, top, right and bottom, as fractions of the world.
    pub region: [f64; 4],
    /// Where it was asked for, to begin a message with.
    pub origin: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Layout {
    /// Spread evenly over the region.
    #[default]
    Scatter,
    /// In staggered rows, from the floor of the region up.
    Pile,
}

impl Layout {
    pub const ALL: [Self; 2] = [Self::Scatter, Self::Pile];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scatter => "scatter",
            Self::Pile => "pile",
        }
    }
}

impl Crowd {
    pub fn new(count: usize, origin: String) -> Self {
        Self {
            count,
            radius: [DEFAULT_RADIUS; 2],
            sized_to_fit: true,
            speed: None,
            mass: None,
            colors: super::PALETTE.to_vec(),
            layout: Layout::default(),
            cover: None,
            region: [0.0, 0.0, 1.0, 1.0],
            origin,
        }
    }

    pub fn rms_speed(&self) -> f64 {
        self.speed.unwrap_or_else(|| match self.layout {
            Layout::Scatter => (0.2 * self.radius[1]).min(limits::MAX_SPEED),
            Layout::Pile => 0.0,
        })
    }

    /// The expected area of all its balls: the mean of r² over [a, b] is (a² + ab + b²) / 3.
    pub fn area(&self) -> f64 {
        let [a, b] = self.radius;
        self.count as f64 * PI * (a * a + a * b + b * b) / 3.0
    }

    /// The width and height of its region.
    pub fn extent(&self, world: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (self.region[axis + 2] - self.region[axis]) * world[axis])
    }

    /// The side of the square world that its cover or its layout calls for, if either does.
    pub fn world_side(&self) -> Option<f64> {
        let [width, height] = self.extent([1.0; 2]);
        let radius = self.radius[1];
        let least_region = match (self.cover, self.layout) {
            (Some(cover), _) => {
                let side = (self.area() / (cover * width * height)).sqrt();
                return Some(side.max(2.0 * radius / width.min(height)));
            }
            (None, Layout::Pile) => {
                let columns = (self.count as f64).sqrt().ceil();
                radius * (PILE_PITCH * columns + PILE_PITCH / 2.0)
            }
            (None, Layout::Scatter) => return None,
        };
        Some(least_region / width.min(height))
    }
}

impl Scene {
    /// Gives the crowds that name no radius one that suits the world and the count.
    pub(super) fn size_crowds(&mut self) {
        if self.growth == Growth::Auto {
            return;
        }
        let count = self.count() as f64;
        // The gaps between a scene's obstacles are made for the balls of its sources.
        let most = self.source_radius().unwrap_or(DEFAULT_RADIUS);
        for crowd in self.crowds.iter_mut().filter(|crowd| crowd.sized_to_fit) {
            let [width, height] = crowd.extent(self.world);
            let roomy = (ROOMY_COVER * width * height / (PI * count)).sqrt();
            let radius = roomy.min(width.min(height) / 4.0);
            crowd.radius = [radius.clamp(limits::MIN_RADIUS, most); 2];
        }
    }
}
