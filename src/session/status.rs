//! What a session tells the interface, beside the frame.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::measure::Measurements;
use crate::ball::Body;
use crate::frame::Motion;
use crate::scene::{Rules, Scene};
use crate::simulation::Physics;
use crate::solver::{Hit, Laws, Party};
use crate::wire;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Status {
    #[serde(with = "wire::shared")]
    pub scene: Arc<SceneSummary>,
    /// How many commands have been dealt with, so that the interface knows when it is waiting.
    pub commands_handled: u64,
    /// Counts the times that the scene, or another, has begun again from tick 0.
    pub run: u64,
    pub running: bool,
    /// Whether the user has changed the scene or its balls since they were last saved.
    pub is_unsaved: bool,
    /// Simulated time over wall time.
    pub speed: f64,
    pub tick: u64,
    /// The balls that are there now.
    pub count: usize,
    /// The balls that there were at tick 0.
    pub starting_count: usize,
    /// How many of the balls were added by hand.
    pub added: usize,
    /// The count at which clicks stop adding balls.
    pub limit: usize,
    pub laws: Laws,
    pub rules: Rules,
    pub physics: Physics,
    /// The ticks that can be sought, or `None` if the scene is too large to keep copies of.
    pub timeline: Option<RangeInclusive<u64>>,
    pub notice: Option<Notice>,
    pub link: Option<super::Link>,
    /// From the solver, while the scene is past what it computes faithfully.
    #[serde(deserialize_with = "wire::optional_constant")]
    pub warning: Option<wire::Constant>,
    pub selection: Option<Selection>,
    /// Whether the hand is down where there was no ball.
    pub stirring: bool,
    pub stuck: Vec<[Mark; 2]>,
    pub arrows: Arrows,
    pub workshop: super::Workshop,
    pub measurements: Measurements,
}

impl Status {
    /// Whether there is anything to rewind.
    pub fn has_history(&self) -> bool {
        (self.timeline.as_ref()).is_some_and(|ticks| ticks.start() < ticks.end())
    }

    /// Whether there is a history that lasts only while `Overlays::timeline` is on.
    pub fn has_costly_history(&self) -> bool {
        self.has_history() && self.count > super::timeline::HIDDEN_MAX_BALLS
    }
}

/// What stays the same until another scene opens, or this one is edited.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SceneSummary {
    /// Counts the scenes opened.
    pub serial: u64,
    pub name: String,
    pub description: String,
    pub max_count: usize,
    pub ticks_per_s: f64,
    pub pixels_per_metre: f64,
    /// The scene as it was built, for running it outside the session.
    pub recipe: Option<Scene>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    /// Tells a repeated message from the one before.
    pub serial: u64,
    pub kind: NoticeKind,
    pub text: Arc<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoticeKind {
    Done,
    /// A command was past a limit, and changed nothing.
    Refused,
    /// A file could not be read or written.
    Failed,
}

/// Where to draw on a ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    /// The id that the user sees, which need not be its place in the frame.
    pub id: usize,
    pub motion: Motion,
    pub velocity: [f32; 2],
    pub radius: f32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arrows {
    pub marks: Vec<Mark>,
    /// Too many balls are in view for arrows to be read, so there are none.
    pub crowded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selection {
    pub mark: Mark,
    pub body: Body,
    pub last_tick: Option<TickStory>,
    /// The last that was seen since the ball was selected.
    pub last_collision: Option<Collision>,
}

/// An impact of two balls, with their motions at the very moment of contact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Collision {
    /// The tick in which it happened.
    pub tick: u64,
    /// The selected ball first.
    pub balls: [Party; 2],
    /// How many impacts with balls the selected one had in that tick. This is the last of them.
    pub impacts: u32,
}

/// What happened to one ball in one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TickStory {
    pub before: Body,
    pub after: Body,
    /// `None` if the solver cannot tell.
    pub hits: Option<Vec<Hit>>,
    pub collision: Option<Collision>,
}

impl TickStory {
    pub fn is_free_flight(&self) -> bool {
        self.hits.as_ref().is_some_and(Vec::is_empty)
    }
}
