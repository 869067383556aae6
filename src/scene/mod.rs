//! What a scene file says, and the balls that follow from it.
//!
//! A [`Scene`] is a small, checked recipe: `read` makes one from TOML, `count` rescales it, and
//! `write` turns one back into TOML. The editor changes one through `parts` and `keys`. Crowds stay
//! recipes until [`Scene::populate`] places them, so a scene of ten million balls costs nothing to
//! keep or to copy.

#[cfg(any(test, target_family = "wasm"))]
mod address;
mod built_in;
mod count;
mod crowd;
mod effects;
mod enlarge;
mod fields;
mod hints;
mod keys;
pub mod limits;
mod link;
mod load;
mod parts;
mod place;
mod read;
mod split;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod write;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use serde::{Deserialize, Serialize};

#[cfg(target_family = "wasm")]
pub use address::PageAddress;
pub use built_in::{BuiltIn, Group, built_ins};
pub use count::whole;
pub use crowd::{Crowd, EDITED, Layout};
pub use effects::{ColorCycle, Text};
pub use hints::suggestion;
pub use link::{Site, is_link};
pub use load::Overrides;
pub use parts::{Address, Kind, Part};

use crate::ball::{Ball, Color};
use crate::error::InputError;
use crate::fixture::{Fixtures, Gauge};
use crate::frame::Style;
use crate::pacing::Mode;
use crate::solver::Laws;
use crate::solver::classic::ClassicRules;

/// For balls whose file names no colour. Each reads on both dark and white backgrounds.
pub const PALETTE: [Color; 6] = [
    Color::rgb(0x5a, 0xb0, 0xf2),
    Color::rgb(0xf2, 0xa6, 0x5a),
    Color::rgb(0x6f, 0xd3, 0xa8),
    Color::rgb(0xef, 0x7b, 0x87),
    Color::rgb(0xb7, 0x9c, 0xf2),
    Color::rgb(0xf0, 0xd2, 0x64),
];

/// The newest file format that this build reads, and the one that it writes.
const VERSION: u64 = 1;
const DEFAULT_RADIUS: f64 = 15.0;
const DEFAULT_PIXELS_PER_METRE: f64 = 100.0;
const DEFAULT_TICK: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// A built-in's name, or a file's without its folder and extension.
    pub name: String,
    pub path: Option<PathBuf>,
    pub description: String,
    pub rules: Rules,
    pub classic: ClassicRules,
    pub world: [f64; 2],
    /// The least size of a world that follows the window; `None` for a fixed one.
    pub min_world: Option<[f64; 2]>,
    pub growth: Growth,
    pub laws: Laws,
    pub tick_length: Duration,
    /// Only for showing metres.
    pub pixels_per_metre: f64,
    /// The loop of the program that the scene reproduces.
    pub pacing: Option<Mode>,
    /// The count at which clicks stop adding balls.
    pub ball_limit: Option<usize>,
    pub seed: u64,
    /// Without a speed scale: `color_by_speed` and `speed_scale` stand for that.
    pub style: Style,
    pub color_by_speed: bool,
    pub speed_scale: Option<f64>,
    pub text: Option<Text>,
    /// The age at tick 0, in ticks, of the text, colour cycles, moving obstacles and sources.
    pub phase: u64,
    /// These take the first ids, and each crowd the next ones.
    pub balls: Vec<Listed>,
    pub crowds: Vec<Crowd>,
    pub fixtures: Arc<Fixtures>,
    pub gauges: Vec<Gauge>,
    /// The scene before its count was changed, so that rounding never adds up.
    authored: Option<Arc<Scene>>,
}

/// A ball that the file lists on its own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    pub ball: Ball,
    /// Ticks of its path to draw behind it.
    pub trail: usize,
    pub cycle: Option<ColorCycle>,
}

impl From<Ball> for Listed {
    fn from(ball: Ball) -> Self {
        Self {
            ball,
            trail: 0,
            cycle: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    #[default]
    Physical,
    /// Those of the Java teaching programs, quirks included.
    Classic,
}

impl Rules {
    pub const ALL: [Self; 2] = [Self::Physical, Self::Classic];

    pub fn name(self) -> &'static str {
        match self {
            Self::Physical => "physical",
            Self::Classic => "classic",
        }
    }

    /// The most balls that these rules take.
    pub fn max_count(self) -> usize {
        match self {
            Self::Physical => limits::MAX_BALLS,
            Self::Classic => limits::MAX_CLASSIC_BALLS,
        }
    }

    pub fn check_count(self, count: usize) -> Result<(), InputError> {
        let limit = self.max_count();
        let rules = match self {
            _ if count <= limit => return Ok(()),
            Self::Physical => "Ballpit takes",
            Self::Classic => "classic rules test every pair, so they take",
        };
        Err(InputError::new(format!(
            "{count} balls are too many: {rules} at most {limit}"
        )))
    }
}

/// What a new ball count does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Growth {
    Fixed,
    /// Its area follows the count.
    Proportional,
    /// It is the square that its crowds call for.
    Auto,
}

impl Scene {
    /// A box to build in.
    pub fn empty() -> Self {
        const SOURCE: &str = "world = [800, 500]\nborder = { width = 2, color = \"#8793a8\" }";
        Self::parse(SOURCE, "untitled").expect("the empty scene is sound")
    }

    /// Whether anything in it depends on its `phase`.
    pub fn follows_age(&self) -> bool {
        let cycles = self.balls.iter().any(|ball| ball.cycle.is_some());
        self.text.is_some() || cycles || self.fixtures.follow_age()
    }

    pub fn count(&self) -> usize {
        self.balls.len() + self.crowds.iter().map(|crowd| crowd.count).sum::<usize>()
    }

    pub fn max_count(&self) -> usize {
        self.rules.max_count()
    }

    /// The world for a stage of this many logical pixels, if the world follows the window. It has
    /// the stage's shape, and is larger than the stage where that is too small for the balls or
    /// the sources.
    pub fn world_for_stage(&self, stage: [f64; 2]) -> Option<[f64; 2]> {
        /// Balls jam when they cover much more of the world than this.
        const MAX_COVER: f64 = 0.6;
        let least = (self.fixtures.sources.iter()).fold(self.min_world?, |least, source| {
            let far_side = DVec2::from(source.position) + source.radius[1];
            far_side.max(source.span().into()).max(least.into()).into()
        });
        let [width, height] = stage.map(|side| side.max(1.0));
        let across = 2.0 * self.largest_radius();
        let scale = (self.ball_area() / (MAX_COVER * width * height))
            .sqrt()
            .max(least[0].max(across) / width)
            .max(least[1].max(across) / height)
            .max(1.0);
        Some([width, height].map(|side| (side * scale).min(limits::MAX_WORLD)))
    }

    /// The speed at the hot end of the colour scale.
    pub fn hot_speed(&self) -> f64 {
        self.speed_scale.unwrap_or_else(|| {
            // In a gas 2% of the balls pass twice the rms speed; this fall is half the world.
            let gravity = DVec2::from(self.laws.gravity).abs();
            let fall = gravity.dot(self.world.into()).sqrt();
            let jets = (self.fixtures.sources.iter()).map(|it| DVec2::from(it.velocity).length());
            jets.fold((2.0 * self.rms_speed()).max(fall).max(0.01), f64::max)
        })
    }

    /// The size for a ball that joins the scene: its largest crowd's, or else its sources', or else
    /// its last ball's.
    pub fn typical_radius(&self) -> f64 {
        let crowd = self.crowds.iter().max_by_key(|crowd| crowd.count);
        (crowd.map(|crowd| crowd.radius[1]))
            .or_else(|| self.source_radius())
            .or_else(|| Some(self.balls.last()?.ball.body.radius))
            .unwrap_or(DEFAULT_RADIUS)
    }

    /// Of the largest ball that a source may give.
    fn source_radius(&self) -> Option<f64> {
        let radii = self.fixtures.sources.iter().map(|source| source.radius[1]);
        radii.reduce(f64::max)
    }

    /// Of all the balls at tick 0.
    fn rms_speed(&self) -> f64 {
        let listed = self.balls.iter().map(|listed| {
            let [x, y] = listed.ball.body.velocity;
            x * x + y * y
        });
        let crowds =
            (self.crowds.iter()).map(|crowd| crowd.count as f64 * crowd.rms_speed().powi(2));
        (listed.chain(crowds).sum::<f64>() / self.count().max(1) as f64).sqrt()
    }

    /// The area of all the balls together; its expected value where radii are random.
    fn ball_area(&self) -> f64 {
        let listed = (self.balls.iter()).map(|listed| disc_area(listed.ball.body.radius));
        let crowds = self.crowds.iter().map(Crowd::area);
        listed.chain(crowds).sum()
    }

    fn largest_radius(&self) -> f64 {
        let listed = self.balls.iter().map(|listed| listed.ball.body.radius);
        let crowds = self.crowds.iter().map(|crowd| crowd.radius[1]);
        (listed.chain(crowds).chain(self.source_radius())).fold(0.0, f64::max)
    }
}

fn disc_area(radius: f64) -> f64 {
    std::f64::consts::PI * radius * radius
}
