//! The rules of the Java teaching programs, quirks included, bit for bit.
//!
//! In a tick each ball moves by its velocity and meets the walls (see `motion`). Then each pair
//! that touches swaps velocities, whatever the masses and the angle. Nothing asks whether the two
//! were approaching and nothing parts them, so a pair that still touches a tick later swaps back,
//! and is stuck. All arithmetic is `f64`, in the originals' order.

mod motion;
mod rules;
#[cfg(test)]
mod tests;

use anyhow::Result;

use crate::ball::Body;
use crate::frame::{Motion, Motions};
use crate::solver::boundary::{axis, outward};
use crate::solver::{Hit, Impact, Laws, Party, Solver};
pub use rules::{ClassicRules, Walls};

/// Contacts remembered from tick to tick, to tell which pairs are stuck. Balls heaped on one
/// point have millions; all of them still swap.
const MAX_REMEMBERED: usize = 20_000;

#[derive(Clone)]
pub struct ClassicSolver {
    arena: Arena,
    bodies: Vec<Body>,
    previous: Vec<[f64; 2]>,
    /// The pairs that swapped in the last tick and in the one before, each in ascending order.
    contacts: Vec<[usize; 2]>,
    earlier_contacts: Vec<[usize; 2]>,
    stuck: Vec<[usize; 2]>,
    watched: Option<usize>,
    hits: Vec<Hit>,
    impact: Option<Impact>,
    weighs_walls: bool,
    wall_impulse: f64,
}

/// All that acts on a ball on its own.
#[derive(Clone, Copy)]
struct Arena {
    world: [f64; 2],
    laws: Laws,
    rules: ClassicRules,
}

impl ClassicSolver {
    pub fn new(bodies: Vec<Body>, world: [f64; 2], laws: Laws, rules: ClassicRules) -> Self {
        Self {
            arena: Arena { world, laws, rules },
            previous: bodies.iter().map(|body| body.position).collect(),
            bodies,
            contacts: Vec::new(),
            earlier_contacts: Vec::new(),
            stuck: Vec::new(),
            watched: None,
            hits: Vec::new(),
            impact: None,
            weighs_walls: false,
            wall_impulse: 0.0,
        }
    }

    fn collide_pairs(&mut self) {
        std::mem::swap(&mut self.contacts, &mut self.earlier_contacts);
        self.contacts.clear();
        let restitution = self.arena.restitution(false);
        for i in 0..self.bodies.len() {
            let (head, later) = self.bodies.split_at_mut(i + 1);
            let first = &mut head[i];
            for (j, second) in (i + 1..).zip(later) {
                if !touch(first, second) {
                    continue;
                }
                let before = [*first, *second];
                swap_velocities(first, second, restitution);
                if self.contacts.len() < MAX_REMEMBERED {
                    self.contacts.push([i, j]);
                }
                if let Some(watched) = self.watched.filter(|id| [i, j].contains(id)) {
                    self.hits.push(Hit::Ball(if watched == i { j } else { i }));
                    let balls = [0, 1].map(|side| Party {
                        id: [i, j][side],
                        before: before[side].into(),
                        after: [*first, *second][side].into(),
                    });
                    Impact::note(&mut self.impact, balls, watched);
                }
            }
        }
        let again = |pair: &&[usize; 2]| self.earlier_contacts.binary_search(pair).is_ok();
        self.stuck.clear();
        self.stuck.extend(self.contacts.iter().filter(again));
    }
}

fn touch(a: &Body, b: &Body) -> bool {
    let [dx, dy] = [0, 1].map(|axis| a.position[axis] - b.position[axis]);
    let reach = a.radius + b.radius;
    // The first test only saves the root: a distance is never less than one of its components.
    dx.abs() <= reach && (dx * dx + dy * dy).sqrt() <= reach
}

/// With a restitution below 1, the two keep only that share of their relative velocity.
fn swap_velocities(a: &mut Body, b: &mut Body, restitution: f64) {
    std::mem::swap(&mut a.velocity, &mut b.velocity);
    if restitution < 1.0 {
        for (a, b) in a.velocity.iter_mut().zip(&mut b.velocity) {
            let lost = (*a - *b) * (1.0 - restitution) / 2.0;
            *a -= lost;
            *b += lost;
        }
    }
}

impl Solver for ClassicSolver {
    fn count(&self) -> usize {
        self.bodies.len()
    }

    fn step(&mut self) -> Result<()> {
        self.hits.clear();
        self.impact = None;
        for (id, (body, previous)) in self.bodies.iter_mut().zip(&mut self.previous).enumerate() {
            *previous = body.position;
            let velocity = body.velocity;
            let walls = self.arena.advance(body);
            if self.weighs_walls {
                for wall in walls.into_iter().flatten() {
                    let axis = axis(wall);
                    let arrival = velocity[axis] + self.arena.laws.gravity[axis];
                    let taken = (arrival - body.velocity[axis]) * f64::from(outward(wall));
                    self.wall_impulse += body.mass * taken;
                }
            }
            if self.watched == Some(id) {
                self.hits.extend(walls.into_iter().flatten().map(Hit::Wall));
            }
        }
        self.collide_pairs();
        self.bodies
            .iter_mut()
            .for_each(|body| self.arena.slow(body));
        Ok(())
    }

    fn visit(&self, visitor: &mut dyn FnMut(usize, Body)) -> Result<()> {
        (self.bodies.iter().enumerate()).for_each(|(id, &body)| visitor(id, body));
        Ok(())
    }

    fn find(&self, id: usize) -> Result<Option<Body>> {
        Ok(self.bodies.get(id).copied())
    }

    fn publish(&self, motions: &mut Motions, with_speeds: bool) -> Result<()> {
        let host = motions.host_mut();
        let motion = |(body, previous): (&Body, &[f64; 2])| Motion {
            previous: previous.map(|x| x as f32),
            current: body.position.map(|x| x as f32),
        };
        host.motions.clear();
        (host.motions).extend(self.bodies.iter().zip(&self.previous).map(motion));
        host.speeds.clear();
        if with_speeds {
            let speed = |body: &Body| body.velocity[0].hypot(body.velocity[1]) as f32;
            host.speeds.extend(self.bodies.iter().map(speed));
        }
        Ok(())
    }

    fn add(&mut self, bodies: &[Body]) -> Result<()> {
        self.bodies.extend(bodies);
        self.previous
            .extend(bodies.iter().map(|body| body.position));
        Ok(())
    }

    fn truncate(&mut self, count: usize) -> Result<()> {
        self.bodies.truncate(count);
        self.previous.truncate(count);
        self.contacts.retain(|&[_, later]| later < count);
        self.stuck.retain(|&[_, later]| later < count);
        self.hits.clear();
        Ok(())
    }

    fn set_motion(&mut self, id: usize, position: [f64; 2], velocity: [f64; 2]) -> Result<()> {
        self.bodies[id].position = position;
        self.bodies[id].velocity = velocity;
        self.previous[id] = position;
        Ok(())
    }

    fn stir(&mut self, centre: [f64; 2], reach: f64, velocity: [f64; 2]) -> Result<()> {
        for body in &mut self.bodies {
            if (body.position[0] - centre[0]).hypot(body.position[1] - centre[1]) <= reach {
                body.velocity = velocity;
            }
        }
        Ok(())
    }

    fn scale_motion(&mut self, drift: [f64; 2], scale: f64, _top_speed: f64) -> Result<()> {
        for Body { velocity, .. } in &mut self.bodies {
            *velocity = [0, 1].map(|axis| drift[axis] + scale * (velocity[axis] - drift[axis]));
        }
        Ok(())
    }

    fn set_laws(&mut self, laws: Laws) -> Result<()> {
        self.arena.laws = laws;
        Ok(())
    }

    fn resize(&mut self, world: [f64; 2]) -> Result<()> {
        self.arena.world = world;
        if self.arena.rules.walls != Walls::None {
            for (body, previous) in self.bodies.iter_mut().zip(&mut self.previous) {
                let inside =
                    |at: [f64; 2]| [0, 1].map(|a| motion::clamp(at[a], body.radius, world[a]));
                (body.position, *previous) = (inside(body.position), inside(*previous));
            }
        }
        Ok(())
    }

    fn fork(&mut self) -> Result<Box<dyn Solver>> {
        Ok(Box::new(self.clone()))
    }

    fn fork_bytes(&self) -> usize {
        let pairs = self.contacts.len() + self.earlier_contacts.len() + self.stuck.len();
        size_of::<Self>()
            + size_of_val(&self.bodies[..])
            + size_of_val(&self.previous[..])
            + pairs * size_of::<[usize; 2]>()
    }

    fn watch(&mut self, id: Option<usize>) {
        if std::mem::replace(&mut self.watched, id) != id {
            self.hits.clear();
        }
    }

    fn hits(&self) -> Option<&[Hit]> {
        Some(&self.hits)
    }

    fn impact(&self) -> Option<Impact> {
        self.impact
    }

    fn weigh_walls(&mut self, on: bool) {
        self.weighs_walls = on;
    }

    fn take_wall_impulse(&mut self) -> f64 {
        std::mem::take(&mut self.wall_impulse)
    }

    fn stuck_pairs(&self) -> &[[usize; 2]] {
        &self.stuck
    }

    fn is_single_precision(&self) -> bool {
        false
    }
}
