//! What is under the pointer, inside a band, or in the eraser's way.

use anyhow::Result;
use glam::DVec2;

use crate::editor::{Setting, bounds, distance};
use crate::fixture::Spine;
use crate::scene::{Address, Kind, Part};
use crate::session::Session;
use crate::simulation::Target;

/// In slacks. The eraser reaches this far from its path.
pub const ERASER_REACH: f64 = 2.0;

/// In the order in which they are caught. Crowds and gauges have no substance, so they come last.
const SOLIDS: [Kind; 3] = [Kind::Source, Kind::Obstacle, Kind::Drain];
const REGIONS: [Kind; 2] = [Kind::Gauge, Kind::Crowd];

pub struct Pick {
    pub target: Target,
    /// It is a region's edge or one of a crowd of tiny balls, which a drag seldom means to take.
    pub is_slight: bool,
}

impl Session {
    pub(super) fn setting(&self) -> Setting {
        Setting {
            world: self.world(),
            age: self.timeline.simulation().age(),
        }
    }

    /// The parts of these kinds, the last to be added first.
    fn parts<'a>(&'a self, kinds: &'a [Kind]) -> impl Iterator<Item = (Address, Part)> {
        let scene = self.scene();
        let addresses = kinds.iter().flat_map(|&kind| scene.addresses(kind).rev());
        addresses.filter_map(|at| Some((at, scene.part(at)?)))
    }

    pub(super) fn pick(&mut self, at: DVec2, slack: f64) -> Result<Option<Pick>> {
        let simulation = self.timeline.settled()?;
        let mut nearest = (f64::INFINITY, 0, 0.0);
        simulation.solver().visit(&mut |slot, body| {
            let gap = at.distance(body.position.into()) - body.radius;
            if gap < nearest.0 {
                nearest = (gap, slot, body.radius);
            }
        })?;
        let (gap, slot, radius) = nearest;
        let ball = (gap <= slack).then(|| {
            let target = simulation.targets()(slot);
            let is_made = matches!(
                target,
                Target::Loose {
                    is_added: false,
                    ..
                }
            );
            let is_slight = is_made && radius <= slack;
            Pick { target, is_slight }
        });
        if gap <= 0.0 && ball.as_ref().is_some_and(|ball| !ball.is_slight) {
            return Ok(ball);
        }
        let setting = self.setting();
        let caught = |kinds, is_slight| {
            let gaps = self
                .parts(kinds)
                .map(|(address, it)| (address, distance(&it, at, setting)));
            let (address, _) =
                (gaps.filter(|it| it.1 <= slack)).min_by(|a, b| a.1.total_cmp(&b.1))?;
            let target = Target::Part(address);
            Some(Pick { target, is_slight })
        };
        // A ball that is hit squarely wins over an edge, unless it is too small to have been aimed at.
        let region = || caught(&REGIONS, true).filter(|_| gap > 0.0 || radius < slack / 4.0);
        Ok(caught(&SOLIDS, false).or_else(region).or(ball))
    }

    /// The parts that are wholly in the band, and the balls whose centres are. A crowd that is in it
    /// stands for its balls.
    pub(super) fn within(&mut self, [a, b]: [DVec2; 2]) -> Result<Vec<Target>> {
        self.timeline.settled()?;
        let holds = |point: DVec2| point.cmpge(a.min(b)).all() && point.cmple(a.max(b)).all();
        let setting = self.setting();
        let parts = self.parts(&SOLIDS).chain(self.parts(&REGIONS));
        let parts = parts.filter(|(_, part)| bounds(part, setting).into_iter().all(holds));
        let mut targets = Vec::from_iter(parts.map(|(at, _)| Target::Part(at)));
        targets.sort_unstable();

        let simulation = self.timeline.simulation();
        let is_taken = |index| {
            targets
                .binary_search(&Target::Part(Kind::Crowd.at(index)))
                .is_ok()
        };
        let (target_in, mut balls) = (simulation.targets(), Vec::new());
        simulation.solver().visit(&mut |slot, body| {
            if holds(body.position.into())
                && !simulation
                    .crowd_of(simulation.id_in(slot))
                    .is_some_and(is_taken)
            {
                balls.push(target_in(slot));
            }
        })?;
        targets.append(&mut balls);
        Ok(targets)
    }

    /// The balls and solid parts that the eraser touches between two points.
    pub(super) fn along(&mut self, ends: [DVec2; 2], slack: f64) -> Result<Vec<Target>> {
        let (reach, setting) = (ERASER_REACH * slack, self.setting());
        let steps = (ends[0].distance(ends[1]) / reach).ceil().max(1.0);
        let points = || (0..=steps as usize).map(|step| ends[0].lerp(ends[1], step as f64 / steps));
        let touched = (self.parts(&SOLIDS))
            .filter(|(_, part)| points().any(|point| distance(part, point, setting) <= reach));
        let mut targets = Vec::from_iter(touched.map(|(at, _)| Target::Part(at)));

        let simulation = self.timeline.settled()?;
        let target_in = simulation.targets();
        simulation.solver().visit(&mut |slot, body| {
            let centre = DVec2::from(body.position);
            if centre.distance(Spine::Segment(ends).nearest_to(centre)) <= reach + body.radius {
                targets.push(target_in(slot));
            }
        })?;
        Ok(targets)
    }
}
