//! A change to a scene, told as what it replaces, so that it can be undone.

use serde::{Deserialize, Serialize};

use crate::ball::Body;
use crate::scene::{Address, Kind, Part, Scene};

/// What a change is made to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Target {
    Part(Address),
    /// A ball that the scene does not list: one of a crowd, one from a source, or one that was
    /// added by hand. A change to it lasts until the scene starts again.
    Loose {
        id: usize,
        is_added: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub target: Target,
    /// Before and after. One is `None` where the part comes or goes.
    pub parts: [Option<Part>; 2],
    /// For a listed ball that has moved since tick 0: its present body, before and after.
    pub moment: Option<[Body; 2]>,
}

/// Changes that are made together, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Revision {
    pub changes: Vec<Change>,
    /// Obstacles and walls take the next tick to get where they are put, and push balls on the way.
    pub sweeps: bool,
}

impl Change {
    pub fn new(target: Target, before: Option<Part>, after: Option<Part>) -> Self {
        Self {
            target,
            parts: [before, after],
            moment: None,
        }
    }

    pub fn reversed(mut self) -> Self {
        self.parts.reverse();
        self.moment.iter_mut().for_each(|moment| moment.reverse());
        self
    }

    /// Whether it neither adds nor removes.
    pub fn is_in_place(&self) -> bool {
        self.parts.iter().all(Option::is_some)
    }

    pub fn is_idle(&self) -> bool {
        self.parts[0] == self.parts[1] && self.moment.is_none_or(|[old, new]| old == new)
    }

    pub fn kind(&self) -> Option<Kind> {
        match self.target {
            Target::Part(at) => Some(at.kind),
            Target::Loose { .. } => None,
        }
    }

    /// `scene` with all of `changes` made.
    pub fn applied(changes: &[Self], scene: &Scene) -> Scene {
        let mut scene = scene.clone();
        for Self { target, parts, .. } in changes {
            if let Target::Part(at) = *target {
                scene.splice(at, parts[0].is_some(), parts[1].clone());
            }
        }
        scene
    }

    /// The changes that make `old` into `new`.
    pub fn between(old: &Scene, new: &Scene) -> Vec<Self> {
        let mut changes = Vec::new();
        for kind in Kind::ALL {
            let [had, has] = [old, new].map(|scene| scene.count_of(kind));
            // Parts that only move up or down the list at its end are left alone.
            let is_same =
                |back: &usize| old.part(kind.at(had - back)) == new.part(kind.at(has - back));
            let tail = (1..=had.min(has)).take_while(is_same).count();
            let [had, has] = [had - tail, has - tail];
            for index in (0..has).chain((has..had).rev()) {
                let at = kind.at(index);
                let before = old.part(at).filter(|_| index < had);
                let after = new.part(at).filter(|_| index < has);
                if before != after {
                    changes.push(Self::new(Target::Part(at), before, after));
                }
            }
        }
        changes
    }
}

/// `body`, with each value that differs between `old` and `new` taken from `new`.
pub fn altered(body: Body, [old, new]: [Body; 2]) -> Body {
    fn pick<T: PartialEq>(own: T, old: T, new: T) -> T {
        if old == new { own } else { new }
    }
    Body {
        position: pick(body.position, old.position, new.position),
        velocity: pick(body.velocity, old.velocity, new.velocity),
        radius: pick(body.radius, old.radius, new.radius),
        mass: pick(body.mass, old.mass, new.mass),
        angle: pick(body.angle, old.angle, new.angle),
        spin: pick(body.spin, old.spin, new.spin),
    }
}
