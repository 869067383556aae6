//! Writing the frame and the status that the window shows.

use anyhow::Result;

use super::Session;
use super::status::{Arrows, Mark, Selection, Status};
use crate::ball::Body;
use crate::frame::{Frame, Motion, Motions};

/// More arrows than this are a smear.
pub const MAX_ARROWS: usize = 2_000;
const MAX_STUCK_MARKS: usize = 500;

impl Session {
    pub fn publish(&mut self, frame: &mut Frame, status: &mut Status) -> Result<()> {
        // A paused count must be exact, and marks need ids. Otherwise a device is not waited for.
        if !self.running || self.overlays.arrows.is_some() {
            self.timeline.settled()?;
        }
        self.timeline.simulation().publish_without_gauges(frame)?;
        if self.overlays.half_moved {
            show_half_moved(frame);
        }
        self.describe(status);
        self.mark_selection(frame, status)?;
        self.describe_building(frame, &mut status.workshop)?;
        self.mark_stuck_pairs(frame, &mut status.stuck)?;
        self.mark_arrows(frame, &mut status.arrows)?;
        self.measure_if_due()?;
        if self.overlays.measurements {
            (self.measurements).publish(status.tick, &mut status.measurements);
        }
        let simulation = self.timeline.simulation();
        let readings = self.measurements.gauges(simulation)?;
        simulation.publish_gauges(readings, self.overlays.system, &mut frame.gauges);
        Ok(())
    }

    fn describe(&self, status: &mut Status) {
        let simulation = self.timeline.simulation();
        status.scene.clone_from(&self.summary);
        status.commands_handled = self.commands_handled;
        status.run = self.run;
        status.running = self.running;
        status.is_unsaved = self.unsaved.any();
        status.speed = self.speed;
        status.tick = simulation.tick();
        status.count = simulation.count();
        status.starting_count = simulation.scene().count();
        status.added = simulation.added();
        status.limit = simulation.ball_limit();
        status.laws = simulation.laws();
        status.rules = simulation.rules();
        status.physics = simulation.physics();
        status.timeline = self.timeline.range();
        status.notice.clone_from(&self.notice);
        status.link.clone_from(&self.link);
        status.warning = simulation.warning();
        status.stirring = self.hand.as_ref().is_some_and(|hand| hand.held().is_none());
    }

    fn mark_selection(&self, frame: &Frame, status: &mut Status) -> Result<()> {
        status.selection = None;
        let simulation = self.timeline.simulation();
        if let Some(slot) = self.selected.and_then(|id| simulation.slot_of(id))
            && let Some(body) = simulation.solver().find(slot)?
        {
            status.selection = Some(Selection {
                mark: self.mark(frame, slot, body),
                body,
                last_tick: self.story.clone(),
                last_collision: self.collision,
            });
        }
        Ok(())
    }

    fn mark_stuck_pairs(&self, frame: &Frame, marks: &mut Vec<[Mark; 2]>) -> Result<()> {
        marks.clear();
        let solver = self.timeline.simulation().solver();
        for index in 0..solver.stuck_pairs().len().min(MAX_STUCK_MARKS) {
            let [a, b] = solver.stuck_pairs()[index];
            marks.push([
                self.mark(frame, a, solver.body(a)?),
                self.mark(frame, b, solver.body(b)?),
            ]);
        }
        Ok(())
    }

    fn mark_arrows(&self, frame: &Frame, arrows: &mut Arrows) -> Result<()> {
        arrows.marks.clear();
        arrows.crowded = false;
        let Some(view) = self.overlays.arrows else {
            return Ok(());
        };
        let solver = self.timeline.simulation().solver();
        solver.visit_within(view, &mut |slot, body| {
            if arrows.marks.len() <= MAX_ARROWS {
                arrows.marks.push(self.mark(frame, slot, body));
            }
        })?;
        if arrows.marks.len() > MAX_ARROWS {
            arrows.marks.clear();
            arrows.crowded = true;
        }
        Ok(())
    }

    pub(super) fn mark(&self, frame: &Frame, slot: usize, body: Body) -> Mark {
        let velocity = body.velocity.map(|value| value as f32);
        let current = body.position.map(|value| value as f32);
        let motion = match &frame.motions {
            Motions::Host(host) => host.motions[slot],
            // Wrong only in a tick with a bounce, and it saves a read-back.
            Motions::Device(_) => Motion {
                previous: [current[0] - velocity[0], current[1] - velocity[1]],
                current,
            },
        };
        Mark {
            id: self.timeline.simulation().id_in(slot),
            motion,
            velocity,
            radius: body.radius as f32,
        }
    }
}

/// Imitates a reader that looks while the loop is part of the way through the balls: those from
/// some point on have not moved yet, and the one at that point has moved only in x.
fn show_half_moved(frame: &mut Frame) {
    let Motions::Host(host) = &mut frame.motions else {
        return;
    };
    // Multiples of the golden ratio scatter evenly without repeating.
    let fraction = (frame.tick as f64 * std::f64::consts::GOLDEN_RATIO).fract();
    let reached = (fraction * host.motions.len() as f64) as usize;
    if let Some((torn, unmoved)) = host.motions[reached..].split_first_mut() {
        torn.current[1] = torn.previous[1];
        for motion in unmoved {
            motion.current = motion.previous;
        }
    }
}
