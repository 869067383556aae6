//! What is selected, and the edits that act on it.

use anyhow::{Result, ensure};
use glam::DVec2;
use serde_json::Value;

use crate::ball::Body;
use crate::editor::shifted;
use crate::scene::{Kind, Listed, Part};
use crate::session::Session;
use crate::simulation::{Change, Member, Target, altered};

/// Each is drawn and read in every frame, and a step of the history may hold them all.
const MAX_SELECTED: usize = 5_000;
/// Finding one ball searches them all, so past this many, read them all once.
const FEW: usize = 4;

/// A thing on the stage.
#[derive(Clone)]
pub struct Seen {
    pub target: Target,
    /// As the scene has it. A loose ball is as it is shown.
    pub built: Part,
    /// With a ball's present body.
    pub shown: Part,
    /// A ball that is in the world.
    pub member: Option<Member>,
    /// For a listed ball: its present body, if that is not simply the one that it is built with.
    moment: Option<Body>,
}

impl Seen {
    /// The change that shows it as `wanted`, which was made from how it was `earlier`. A ball's start
    /// takes only the values that differ from those, and keeps the rest.
    pub fn change(&self, earlier: &Self, wanted: Part) -> Change {
        let mut change = Change::new(self.target, Some(self.built.clone()), None);
        let parts = (&self.shown, &earlier.built, &earlier.shown, &wanted);
        let (Part::Ball(now), Part::Ball(start), Part::Ball(then), Part::Ball(wanted)) = parts
        else {
            change.parts[1] = Some(wanted);
            return change;
        };
        let difference = [then.ball.body, wanted.ball.body];
        // A ball that is held in place goes on turning.
        let Body { angle, spin, .. } = altered(now.ball.body, difference);
        let present = Body {
            angle,
            spin,
            ..wanted.ball.body
        };
        let mut after = *wanted;
        after.ball.body = match self.target {
            Target::Loose { .. } => present,
            Target::Part(_) => altered(start.ball.body, difference),
        };
        change.parts[1] = Some(Part::Ball(after));
        change.moment = self.moment.map(|before| [before, present]);
        change
    }
}

impl Session {
    /// Those of `targets` that exist.
    pub(super) fn look_at(&mut self, targets: &[Target]) -> Result<Vec<Seen>> {
        let is_fresh = self.is_fresh();
        let simulation = self.timeline.settled()?;
        let mut ids = Vec::from_iter(targets.iter().filter_map(|&it| simulation.id_of(it)));
        ids.sort_unstable();
        let mut members = Vec::new();
        if ids.len() > FEW {
            members =
                simulation.members(|slot| ids.binary_search(&simulation.id_in(slot)).is_ok())?;
        } else {
            for id in ids {
                let found = simulation.slot_of(id).zip(simulation.find(id)?);
                members.extend(found.map(|(slot, body)| Member { id, slot, body }));
            }
        }
        let see = |&target: &Target| {
            let place = |id| members.binary_search_by_key(&id, |member| member.id).ok();
            let member = simulation
                .id_of(target)
                .and_then(place)
                .map(|at| members[at]);
            let ball = member.map(|member| simulation.ball(member));
            let built = match target {
                Target::Part(at) => simulation.scene().part(at)?,
                Target::Loose { .. } => Part::Ball(ball?.into()),
            };
            let has_moved = !is_fresh && matches!(target, Target::Part(_));
            let moment = ball.map(|ball| ball.body).filter(|_| has_moved);
            let mut shown = built.clone();
            if let (Part::Ball(Listed { ball, .. }), Some(body)) = (&mut shown, moment) {
                ball.body = body;
            }
            Some(Seen {
                target,
                built,
                shown,
                member,
                moment,
            })
        };
        Ok(targets.iter().filter_map(see).collect())
    }

    pub(super) fn look_at_selection(&mut self) -> Result<Vec<Seen>> {
        self.look_at(&self.building.selected.clone())
    }

    /// A single ball also becomes the one that is inspected and plotted.
    pub(super) fn choose(&mut self, mut targets: Vec<Target>) -> Result<()> {
        let count = targets.len();
        ensure!(
            count <= MAX_SELECTED,
            "{count} things are too many to select: the limit is {MAX_SELECTED}."
        );
        targets.sort_unstable();
        targets.dedup();
        targets.retain(|it| !matches!(it, Target::Part(at) if at.kind == Kind::World));
        let seen = self.look_at(&targets)?;
        self.building.selected = seen.iter().map(|it| it.target).collect();
        if let [
            Seen {
                member: Some(member),
                ..
            },
        ] = seen[..]
        {
            self.select(Some(member.id));
        }
        Ok(())
    }

    pub(super) fn world(&self) -> DVec2 {
        self.timeline.simulation().world().into()
    }

    pub(super) fn nudge(&mut self, by: DVec2) -> Result<()> {
        let world = self.world();
        let moved = |it: &Seen| it.change(it, shifted(&it.shown, by, world));
        let changes = self.look_at_selection()?.iter().map(moved).collect();
        self.commit("the move", changes, false)
    }

    pub(super) fn duplicate(&mut self, by: DVec2) -> Result<()> {
        let (world, mut names) = (self.world(), Vec::new());
        let mut copies = Vec::new();
        for seen in self.look_at_selection()? {
            let mut copy = shifted(&seen.shown, by, world);
            if let Part::Gauge(gauge) = &mut copy {
                gauge.name = self.scene().new_gauge_name(&names);
                names.push(gauge.name.clone());
            }
            copies.push(copy);
        }
        self.insert("the copy", copies)
    }

    /// Adds parts at the ends of their lists, and selects them.
    pub(super) fn insert(&mut self, name: &str, parts: Vec<Part>) -> Result<()> {
        let simulation = self.timeline.settled()?;
        let (balls, limit) = (simulation.count(), simulation.ball_limit());
        let more = parts
            .iter()
            .filter(|part| part.kind() == Kind::Ball)
            .count();
        ensure!(
            more == 0 || balls + more <= limit,
            "This scene holds at most {limit} balls."
        );
        let mut counts = Kind::ALL.map(|kind| self.scene().count_of(kind));
        let changes = Vec::from_iter(parts.into_iter().map(|part| {
            let (kind, count) = (part.kind(), &mut counts[part.kind() as usize]);
            *count += 1;
            Change::new(Target::Part(kind.at(*count - 1)), None, Some(part))
        }));
        let added = changes.iter().map(|change| change.target).collect();
        self.commit(name, changes, false)?;
        self.choose(added)
    }

    pub(super) fn delete(&mut self, name: &str, mut targets: Vec<Target>) -> Result<()> {
        // Last first, so that each keeps its place until its turn.
        targets.sort_unstable_by(|a, b| b.cmp(a));
        let removal = |seen: Seen| Change {
            moment: seen.moment.map(|body| [body; 2]),
            ..Change::new(seen.target, Some(seen.built), None)
        };
        let changes = self.look_at(&targets)?.into_iter().map(removal).collect();
        self.commit(name, changes, false)?;
        self.building.selected.clear();
        Ok(())
    }

    pub(super) fn set_key(
        &mut self,
        targets: &[Target],
        key: &str,
        value: Option<Value>,
    ) -> Result<()> {
        let mut scene = self.scene().settings();
        (scene.world, scene.crowds) = (self.world().into(), self.scene().crowds.clone());
        let mut changes = Vec::new();
        for seen in self.look_at(targets)? {
            changes.push(seen.change(&seen, seen.shown.with_key(key, value.clone(), &scene)?));
        }
        self.commit(
            &format!("the {}", key.replace(['/', '_'], " ")),
            changes,
            false,
        )?;
        self.choose(self.building.selected.clone())
    }
}
