//! A scene as a list of parts that can be added, replaced and removed one at a time.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Crowd, Growth, Listed, Scene};
use crate::fixture::{Drain, Gauge, Obstacle, Source};

/// In the order in which changes to them take effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    World,
    Obstacle,
    Source,
    Drain,
    Gauge,
    Ball,
    Crowd,
}

/// A part, by its place among those of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Address {
    pub kind: Kind,
    pub index: usize,
}

/// One table of a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// The keys at the top of the file, as a scene with no other parts.
    World(Box<Scene>),
    Obstacle(Obstacle),
    Source(Source),
    Drain(Drain),
    Gauge(Gauge),
    Ball(Listed),
    Crowd(Crowd),
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::World,
        Self::Obstacle,
        Self::Source,
        Self::Drain,
        Self::Gauge,
        Self::Ball,
        Self::Crowd,
    ];

    /// Its key in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::World => "world",
            Self::Obstacle => "obstacle",
            Self::Source => "source",
            Self::Drain => "drain",
            Self::Gauge => "gauge",
            Self::Ball => "ball",
            Self::Crowd => "crowd",
        }
    }

    pub const fn at(self, index: usize) -> Address {
        Address { kind: self, index }
    }
}

impl Address {
    pub const WORLD: Self = Kind::World.at(0);
}

impl Part {
    pub fn kind(&self) -> Kind {
        match self {
            Self::World(_) => Kind::World,
            Self::Obstacle(_) => Kind::Obstacle,
            Self::Source(_) => Kind::Source,
            Self::Drain(_) => Kind::Drain,
            Self::Gauge(_) => Kind::Gauge,
            Self::Ball(_) => Kind::Ball,
            Self::Crowd(_) => Kind::Crowd,
        }
    }
}

impl Scene {
    pub fn count_of(&self, kind: Kind) -> usize {
        match kind {
            Kind::World => 1,
            Kind::Obstacle => self.fixtures.obstacles.len(),
            Kind::Source => self.fixtures.sources.len(),
            Kind::Drain => self.fixtures.drains.len(),
            Kind::Gauge => self.gauges.len(),
            Kind::Ball => self.balls.len(),
            Kind::Crowd => self.crowds.len(),
        }
    }

    pub fn addresses(&self, kind: Kind) -> impl DoubleEndedIterator<Item = Address> + use<> {
        (0..self.count_of(kind)).map(move |index| kind.at(index))
    }

    pub fn part(&self, Address { kind, index }: Address) -> Option<Part> {
        Some(match kind {
            Kind::World => Part::World(Box::new((index == 0).then(|| self.settings())?)),
            Kind::Obstacle => Part::Obstacle(self.fixtures.obstacles.get(index)?.clone()),
            Kind::Source => Part::Source(self.fixtures.sources.get(index)?.clone()),
            Kind::Drain => Part::Drain(*self.fixtures.drains.get(index)?),
            Kind::Gauge => Part::Gauge(self.gauges.get(index)?.clone()),
            Kind::Ball => Part::Ball(*self.balls.get(index)?),
            Kind::Crowd => Part::Crowd(self.crowds.get(index)?.clone()),
        })
    }

    /// The keys at the top of its file, and nothing else.
    pub fn settings(&self) -> Self {
        Self {
            name: self.name.clone(),
            path: self.path.clone(),
            description: self.description.clone(),
            text: self.text.clone(),
            balls: Vec::new(),
            crowds: Vec::new(),
            fixtures: Arc::default(),
            gauges: Vec::new(),
            authored: None,
            ..*self
        }
    }

    /// Removes the part at `at` if `replaces`, and then puts `part` there. This checks nothing.
    pub fn splice(&mut self, at: Address, replaces: bool, part: Option<Part>) {
        let old = at.index..at.index + usize::from(replaces);
        macro_rules! splice {
            ($list:expr, $variant:ident) => {{
                let new = part.and_then(|part| match part {
                    Part::$variant(it) => Some(it),
                    _ => None,
                });
                $list.splice(old, new);
            }};
        }
        match at.kind {
            Kind::World => {
                if let Some(Part::World(settings)) = part {
                    self.take_settings(*settings);
                }
                return;
            }
            Kind::Obstacle => splice!(Arc::make_mut(&mut self.fixtures).obstacles, Obstacle),
            Kind::Source => splice!(Arc::make_mut(&mut self.fixtures).sources, Source),
            Kind::Drain => splice!(Arc::make_mut(&mut self.fixtures).drains, Drain),
            Kind::Gauge => splice!(self.gauges, Gauge),
            Kind::Ball => splice!(self.balls, Ball),
            Kind::Crowd => splice!(self.crowds, Crowd),
        }
        // A new count must scale the scene as it is now.
        self.authored = None;
    }

    fn take_settings(&mut self, settings: Self) {
        let scaled = |scene: &Self| (scene.world, scene.min_world, scene.phase, scene.growth);
        let scales_alike = scaled(self) == scaled(&settings);
        let old = std::mem::replace(self, settings);
        (self.name, self.path) = (old.name, old.path);
        (self.balls, self.crowds) = (old.balls, old.crowds);
        (self.fixtures, self.gauges) = (old.fixtures, old.gauges);
        self.authored = old.authored.filter(|_| scales_alike);
    }

    /// One that no gauge has, and that is not among those `taken`.
    pub fn new_gauge_name(&self, taken: &[String]) -> String {
        let names = (1..).map(|number| format!("gauge {number}"));
        let mut free = names.filter(|name| !taken.contains(name));
        (free.find(|name| self.gauges.iter().all(|gauge| gauge.name != *name))).unwrap_or_default()
    }

    /// Mends what depends on the size of the world, after a change to it or to the crowds: an
    /// automatic world fits its crowds, only such a world has covers, and balls start inside it.
    pub fn refit(&mut self) {
        match (self.growth, self.auto_side()) {
            (Growth::Auto, Some(side)) => self.world = [side; 2],
            (Growth::Auto, None) => self.growth = Growth::Proportional,
            _ => self.crowds.iter_mut().for_each(|crowd| crowd.cover = None),
        }
        for listed in &mut self.balls {
            let body = &mut listed.ball.body;
            for (x, side) in body.position.iter_mut().zip(self.world) {
                if *x > side {
                    *x = (side - body.radius).max(0.0);
                }
            }
        }
    }
}
