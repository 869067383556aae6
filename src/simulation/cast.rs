//! Which balls stand for which parts of the scene.

use std::collections::HashMap;
use std::ops::Range;

use super::{Member, Simulation, Target};
use crate::ball::{Ball, Shape};
use crate::scene::{Kind, Listed, Scene};

/// Ids. Those balls may since have been drained or removed.
#[derive(Clone, Default)]
pub struct Cast {
    /// For each listed ball. `None` once its id may be given to another.
    pub listed: Vec<Option<usize>>,
    /// For each crowd.
    pub crowds: Vec<Range<usize>>,
    /// The places in the list of the balls that have a colour cycle or a trail.
    pub adorned: Vec<usize>,
}

impl Cast {
    /// At tick 0.
    pub fn of(scene: &Scene) -> Self {
        let mut next = scene.balls.len();
        let crowds = scene.crowds.iter().map(|crowd| {
            next += crowd.count;
            next - crowd.count..next
        });
        let mut cast = Self {
            listed: (0..scene.balls.len()).map(Some).collect(),
            crowds: crowds.collect(),
            adorned: Vec::new(),
        };
        cast.find_adorned(scene);
        cast
    }

    pub fn find_adorned(&mut self, scene: &Scene) {
        let is_adorned = |&at: &usize| scene.balls[at].cycle.is_some() || scene.balls[at].trail > 0;
        self.adorned = (0..scene.balls.len()).filter(is_adorned).collect();
    }

    pub fn dismiss(&mut self) {
        self.listed.fill(None);
        self.crowds.fill(0..0);
    }

    /// The place in the list of each id that has one.
    pub fn places(&self) -> HashMap<usize, usize> {
        let ids = self.listed.iter().enumerate();
        ids.filter_map(|(place, &id)| Some((id?, place))).collect()
    }
}

impl Simulation {
    /// The slots of the balls with a colour cycle or a trail, and what the scene says of them.
    pub(super) fn adorned(&self) -> impl Iterator<Item = (usize, Listed)> {
        (self.cast.adorned.iter())
            .filter_map(|&at| Some((self.slot_of(self.cast.listed[at]?)?, self.scene.balls[at])))
    }

    /// The id of the ball that `target` is, if it is one.
    pub fn id_of(&self, target: Target) -> Option<usize> {
        match target {
            Target::Part(at) if at.kind == Kind::Ball => *self.cast.listed.get(at.index)?,
            Target::Part(_) => None,
            Target::Loose { id, .. } => Some(id),
        }
    }

    /// Tells what a change to the ball in a slot is made to.
    pub fn targets(&self) -> impl Fn(usize) -> Target {
        let places = self.cast.places();
        move |slot| {
            let (id, is_added) = (self.id_in(slot), self.is_added(slot));
            let listed = places.get(&id).map(|&at| Target::Part(Kind::Ball.at(at)));
            listed.unwrap_or(Target::Loose { id, is_added })
        }
    }

    /// The place in the scene's list of the crowd that a ball came from.
    pub fn crowd_of(&self, id: usize) -> Option<usize> {
        self.cast.crowds.iter().position(|ids| ids.contains(&id))
    }

    /// With the short numbers that a person would have typed.
    pub fn ball(&self, Member { slot, body, .. }: Member) -> Ball {
        let look = self.looks[slot];
        Ball {
            body: match self.solver.is_single_precision() {
                true => super::saving::shortest(body),
                false => body,
            },
            color: look.color,
            shape: match look.shape == Shape::Square as u32 {
                true => Shape::Square,
                false => Shape::Circle,
            },
        }
    }
}
