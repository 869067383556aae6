//! Resting contacts, solved by one Gauss–Seidel pass a substep.
//!
//! Each substep starts from the last one's impulses (a warm start), corrects them once, and moves
//! the balls. The passes track only what contacts add to free flight, so a ball that touches
//! nothing keeps its exact parabola. Strips and seams take turns, each set in parallel.

mod batch;
mod ending;
mod grip;
mod group;
mod leaning;
mod list;
mod memory;
mod near;
mod pass;
mod wall;

use glam::Vec2;
use rayon::prelude::*;

use super::balls::{Balls, Run};
use super::grid::Grid;
use super::guard::keep_inside;
use super::lanes::vectorised;
use super::parting::part;
use super::plan::Step;
use super::tasks::{Divide, Part, PerThread, fan_out};
use crate::solver::Hit;
use crate::solver::boundary::hit;
use crate::solver::friction::rim_per_degree;
use crate::solver::laws::carry;
use crate::solver::tuning::{FIRST_LEAN_ROUNDS, LOADING};
use batch::Load;
use ending::{drift, end_plain_step, end_step};
use grip::Rim;
use group::{Group, Partner};
use list::{Lister, Scratch};
use memory::Memory;
use near::Margin;
use pass::Pass;

/// What contacts have added to a ball's velocity and to its position in this step.
type Added = [f32; 4];

#[derive(Clone, Default)]
pub struct Resting {
    /// The last strip is the outliers', with their wall contacts only.
    strips: Vec<Group>,
    seams: Vec<Group>,
    /// Every pair that has an outlier in it.
    outliers: Group,
    memory: Memory,
    added: Vec<Added>,
    /// The velocity part of `added` one substep ago. Between steps, working memory for parting.
    earlier: Vec<[f32; 2]>,
    /// Empty unless the balls can spin.
    rims: Vec<Rim>,
    /// Every group's sunken pairs.
    sunken: Vec<[u32; 2]>,
    /// The furthest that parting moved a ball after the strips' drift was taken, in radii.
    parted: f32,
    /// Where each ball was when the contacts were listed.
    anchors: Vec<[f32; 2]>,
    /// The least of the groups' margins, or `None` once the list is void.
    margin: Option<Margin>,
    /// Whether the balls lack their `LOADED` flags, which a quiet step leaves for later.
    owes_flags: bool,
    /// The substep and the gravity that the impulses were found for.
    found_for: (f32, Vec2),
    scratch: PerThread<Scratch>,
}

impl Resting {
    /// Whether the list still holds every pair that can touch in the coming step.
    pub fn still_holds(&self) -> bool {
        let drifts = || self.strips.iter().map(|strip| strip.drift + self.parted);
        (self.margin).is_some_and(|margin| drifts().all(|drift| drift <= margin.leeway))
    }

    /// Whether the near pairs that a fresh list leaves out stay apart through its first step. That
    /// allows for twice their approach, since contacts may hasten it.
    pub fn expects_no_impact(&self, step: &Step) -> bool {
        (self.margin).is_some_and(|margin| margin.time > 2.0 * step.duration)
    }

    /// Files the loads by id and drops the list. To be called before the balls change.
    pub fn remember(&mut self, balls: &mut Balls) {
        if (self.strips.iter()).all(|strip| strip.region.balls.is_empty()) {
            return;
        }
        if self.owes_flags {
            self.mark_loaded(balls);
        }
        self.memory.clear(balls.slots);
        let groups = self.strips.iter_mut().chain(&mut self.seams);
        for group in groups.chain([&mut self.outliers]) {
            group.for_each_load(
                #[inline(always)]
                |ball, partner, load, grip| {
                    self.memory.insert(balls, ball, partner, load, grip);
                },
            );
            group.clear();
        }
        self.margin = None;
    }

    /// Lists the contacts of freshly sorted balls.
    pub fn list(&mut self, balls: &Balls, grid: &Grid, step: &Step) {
        group::assign(&mut self.strips, grid.strips());
        group::assign(&mut self.seams, grid.seams());
        self.outliers.region = grid.everything();
        self.scratch.prepare(|_| {});
        let lister = Lister {
            balls,
            grid,
            step,
            memory: &self.memory,
        };
        let list = |group: &mut Group| self.scratch.with(|scratch| lister.list(group, scratch));
        if self.seams.is_empty() {
            self.strips.iter_mut().for_each(list);
        } else {
            let groups = self.strips.par_iter_mut().chain(&mut self.seams);
            groups.for_each(list);
        }
        self.scratch
            .with(|scratch| lister.list_outliers(&mut self.outliers, scratch));
        self.sunken.clear();
        let groups = self.strips.iter().chain(&self.seams);
        (self.sunken).extend(
            groups
                .chain([&self.outliers])
                .flat_map(|group| &group.sunken),
        );
        self.anchors.clear();
        let positions = balls.x.iter().zip(&balls.y);
        self.anchors.extend(positions.map(|(&x, &y)| [x, y]));
        self.added.resize(balls.len(), Added::default());
        self.earlier.resize(balls.len(), [0.0; 2]);
        self.rims.resize(balls.spin.len(), Rim::default());
        let margins = self.groups().map(|group| group.margin);
        self.margin = Some(margins.fold(Margin::WIDEST, Margin::least));
    }

    /// Moves the balls through the step. No impacts follow a quiet one, so that also keeps all the
    /// balls inside. Returns the impulse on the walls, if the step weighs them.
    pub fn advance(
        &mut self,
        balls: &mut Balls,
        step: &Step,
        substeps: u32,
        is_quiet: bool,
    ) -> f64 {
        // Plain walls are rigid and straight, so one pass solves them.
        let is_simple = |group: &Group| group.batches.is_empty() && group.leaning.is_empty();
        let substeps = if self.groups().all(is_simple) {
            1
        } else {
            substeps
        };
        let substep = step.duration / substeps as f32;
        let scale = self.rescale(substep, step.gravity);
        self.in_strips(|group, (added, earlier), rims| {
            added.fill(Added::default());
            earlier.fill([0.0; 2]);
            for (rim, index) in rims.iter_mut().zip(group.region.balls.clone()) {
                *rim = [balls.spin[index] * rim_per_degree(balls.radius[index]); 2];
            }
            group.begin(balls, step, scale, added, rims);
        });
        self.in_the_rest(|group, added, rims| group.begin(balls, step, scale, added, rims));

        let mut wall_impulse = 0.0;
        for done in 0..substeps {
            let pass = Pass::new(step, substep, done);
            self.in_strips(|group, (added, earlier), rims| {
                if done == 0 {
                    group.lean(&pass, FIRST_LEAN_ROUNDS, added, rims);
                } else {
                    vectorised!(_ => next_substep(added, earlier, rims, substep));
                }
                group.solve(&pass, added, rims);
            });
            self.in_the_rest(|group, added, rims| group.solve(&pass, added, rims));
            if step.weighs_walls {
                let impulses = self.groups().map(|group| group.wall_impulse(&balls.mass));
                wall_impulse += impulses.sum::<f64>();
            }
        }

        for strip in &self.strips {
            let added = &mut self.added[strip.region.balls.clone()];
            (strip.leaning.iter()).for_each(|ball| ball.stay_on_surface(step, substep, added));
        }
        let finish = |mut run: Run, strip: &mut Group| {
            let range = strip.region.balls.clone();
            let added = &self.added[range.clone()];
            if step.boundary.is_some() {
                let rims = self.rims.get(range.clone()).unwrap_or_default();
                vectorised!(_ => end_step(&mut run, added, rims, step, substep));
            } else {
                vectorised!(_ => end_plain_step(&mut run, added, step, substep));
                strip.keep_behind_walls(&mut run, step);
            }
            if is_quiet {
                keep_inside(&mut run, step.world);
                strip.drift = drift(&run, &self.anchors[range], step);
            }
        };
        fan_out(balls.all(), &mut self.strips, &Group::first_ball, &finish);
        self.owes_flags = true;
        if !is_quiet {
            self.margin = None;
            self.mark_loaded(balls);
        }
        wall_impulse
    }

    /// Moves apart the pairs that were sunken when listed. That keeps them inside the walls, so it
    /// must wait until impacts have seen who crossed one.
    pub fn part_sunken(&mut self, balls: &mut Balls, step: &Step) {
        self.parted = part(&mut balls.all(), &self.sunken, &mut self.earlier, step);
    }

    /// Adds what the ball with this index leans on.
    pub fn supports(&self, balls: &Balls, index: usize, hits: &mut Vec<Hit>) {
        for group in (self.groups()).filter(|group| group.region.balls.contains(&index)) {
            group.for_each_load(|ball, partner, _, _| match partner {
                Partner::Wall(wall) if ball == index => hits.push(Hit::Wall(wall)),
                Partner::Ball(other) if ball == index || other == index => {
                    hits.push(Hit::Ball(balls.id(ball + other - index)));
                }
                _ => {}
            });
            let own = (group.leaning.iter()).filter(|own| group.first_ball() + own.ball == index);
            let leans = own.flat_map(|own| own.leans.all());
            let pushing = leans.filter(|lean| lean.push != Vec2::ZERO);
            hits.extend(pushing.map(|lean| hit(lean.surface.partner)));
        }
    }

    pub fn bytes(&self) -> usize {
        self.groups().map(Group::bytes).sum::<usize>()
            + self.memory.bytes()
            + size_of_val(&self.added[..])
            + size_of_val(&self.earlier[..])
            + size_of_val(&self.rims[..])
            + size_of_val(&self.anchors[..])
    }

    fn groups(&self) -> impl Iterator<Item = &Group> {
        (self.strips.iter().chain(&self.seams)).chain([&self.outliers])
    }

    fn mark_loaded(&mut self, balls: &mut Balls) {
        let (substep, gravity) = self.found_for;
        let least = LOADING * gravity.length() * substep;
        let mark = |tags: Part<u32>, group: &mut Group| {
            group.mark_loaded(least, tags.divide(group.first_ball()).1.items);
        };
        for groups in [&mut self.strips, &mut self.seams] {
            fan_out(
                Part::whole(&mut balls.tag),
                groups,
                &Group::first_ball,
                &mark,
            );
        }
        self.outliers.mark_loaded(least, &mut balls.tag);
        self.owes_flags = false;
    }

    /// The factors that fit the stored loads to a new substep or gravity.
    fn rescale(&mut self, substep: f32, gravity: Vec2) -> Load {
        let (old_substep, old_gravity) = std::mem::replace(&mut self.found_for, (substep, gravity));
        if old_substep == 0.0 {
            return Load::default();
        }
        let weight = carry(old_gravity, gravity);
        Load {
            impulse: weight * substep / old_substep,
            history: weight,
        }
    }

    /// Works on each strip with its own part of `added`, `earlier` and `rims`.
    fn in_strips(
        &mut self,
        work: impl Fn(&mut Group, (&mut [Added], &mut [[f32; 2]]), &mut [Rim]) + Sync,
    ) {
        let linear = (Part::whole(&mut self.added), Part::whole(&mut self.earlier));
        fan_out(
            (linear, Part::whole(&mut self.rims)),
            &mut self.strips,
            &|group| ((group.first_ball(), group.first_ball()), group.first_ball()),
            &|((added, earlier), rims), group| {
                work(group, (added.items, earlier.items), rims.items)
            },
        );
    }

    /// Works on the seams in parallel, each from its first ball on, and then on the outliers.
    fn in_the_rest(&mut self, work: impl Fn(&mut Group, &mut [Added], &mut [Rim]) + Sync) {
        let start_of = |group: &Group| (group.first_ball(), group.first_ball());
        let data = (Part::whole(&mut self.added), Part::whole(&mut self.rims));
        fan_out(data, &mut self.seams, &start_of, &|data, group| {
            let (_, (added, rims)) = data.divide(start_of(group));
            work(group, added.items, rims.items);
        });
        work(&mut self.outliers, &mut self.added, &mut self.rims);
    }
}

/// Moves the balls through a substep, and makes the warm start of the next. A substep's impulses
/// sum to the velocity that a ball gained in it, so applying them again needs no contacts.
#[inline(always)]
fn next_substep(added: &mut [Added], earlier: &mut [[f32; 2]], rims: &mut [Rim], substep: f32) {
    for [rim, earlier] in rims {
        *rim += *rim - std::mem::replace(earlier, *rim);
    }
    for ([vx, vy, x, y], earlier) in added.iter_mut().zip(earlier) {
        (*x, *y) = (*x + *vx * substep, *y + *vy * substep);
        let [earlier_x, earlier_y] = std::mem::replace(earlier, [*vx, *vy]);
        (*vx, *vy) = (*vx + (*vx - earlier_x), *vy + (*vy - earlier_y));
    }
}
