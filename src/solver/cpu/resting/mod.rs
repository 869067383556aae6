//! Resting contacts, solved by one Gauss–Seidel pass a substep.
//!
//! Each substep starts from the last one's impulses (a warm start), corrects them once, and moves
//! the balls. The passes track only what contacts add to free flight, so a ball that touches
//! nothing keeps its exact parabola. Strips and seams take turns, each set in parallel.

mod batch;
mod group;
mod list;
mod memory;
mod near;
mod pass;
mod wall;

use rayon::prelude::*;

use super::balls::{Balls, Run};
use super::flight::keep_previous;
use super::grid::Grid;
use super::lanes::vectorised;
use super::parting::part;
use super::plan::Step;
use super::tasks::{Divide, Part, PerThread, fan_out};
use crate::solver::Hit;
use crate::solver::boundary::confine;
use crate::solver::laws::{carry, flushed, moved};
use crate::solver::tag::{SUPPORTED, id_of};
use crate::solver::tuning::LOADING;
use batch::Load;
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
    found_for: (f32, f32),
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
        self.memory.clear(balls.len());
        let groups = self.strips.iter_mut().chain(&mut self.seams);
        for group in groups.chain([&mut self.outliers]) {
            group.for_each_load(|ball, partner, load| {
                self.memory.insert(balls, ball, partner, load);
            });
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
        let margins = self.groups().map(|group| group.margin);
        self.margin = Some(margins.fold(Margin::WIDEST, Margin::least));
    }

    /// Moves the balls through the step. No impacts follow a quiet one, so that also keeps all the
    /// balls inside.
    pub fn advance(&mut self, balls: &mut Balls, step: &Step, substeps: u32, is_quiet: bool) {
        // Walls are rigid, so one pass solves them.
        let has_pairs = self.groups().any(|group| !group.batches.is_empty());
        let substeps = if has_pairs { substeps } else { 1 };
        let substep = step.duration / substeps as f32;
        let scale = self.rescale(substep, step.gravity);
        let begin = |group: &mut Group, added: &mut [Added]| group.begin(balls, step, scale, added);
        self.in_strips(|group, added, earlier| {
            added.fill(Added::default());
            earlier.fill([0.0; 2]);
            begin(group, added);
        });
        self.in_the_rest(begin);

        for done in 0..substeps {
            let pass = Pass::new(step, substep, done);
            self.in_strips(|group, added, earlier| {
                if done > 0 {
                    vectorised!(_ => next_substep(added, earlier, substep));
                }
                group.solve(&pass, added);
            });
            self.in_the_rest(|group, added| group.solve(&pass, added));
        }

        let finish = |mut run: Run, strip: &mut Group| {
            let range = strip.region.balls.clone();
            vectorised!(_ => end_step(&mut run, &self.added[range.clone()], step, substep));
            strip.keep_behind_walls(&mut run, step);
            if is_quiet {
                keep_inside(&mut run, step);
                strip.drift = drift(&run, &self.anchors[range], step);
            }
        };
        fan_out(balls.all(), &mut self.strips, &Group::first_ball, &finish);
        self.owes_flags = true;
        if !is_quiet {
            self.margin = None;
            self.mark_loaded(balls);
        }
    }

    /// Moves apart the pairs that were sunken when listed. That keeps them inside the walls, so it
    /// must wait until impacts have seen who crossed one.
    pub fn part_sunken(&mut self, balls: &mut Balls, step: &Step) {
        self.parted = part(&mut balls.all(), &self.sunken, &mut self.earlier, step);
    }

    /// Adds what the ball with this index leans on.
    pub fn supports(&self, balls: &Balls, index: usize, hits: &mut Vec<Hit>) {
        for group in (self.groups()).filter(|group| group.region.balls.contains(&index)) {
            group.for_each_load(|ball, partner, _| match partner {
                Partner::Wall(wall) if ball == index => hits.push(Hit::Wall(wall)),
                Partner::Ball(other) if ball == index || other == index => {
                    hits.push(Hit::Ball(balls.id(ball + other - index)));
                }
                _ => {}
            });
        }
    }

    pub fn bytes(&self) -> usize {
        self.groups().map(Group::bytes).sum::<usize>()
            + self.memory.bytes()
            + size_of_val(&self.added[..])
            + size_of_val(&self.earlier[..])
            + size_of_val(&self.anchors[..])
    }

    fn groups(&self) -> impl Iterator<Item = &Group> {
        (self.strips.iter().chain(&self.seams)).chain([&self.outliers])
    }

    fn mark_loaded(&mut self, balls: &mut Balls) {
        let (substep, gravity) = self.found_for;
        let least = LOADING * gravity.abs() * substep;
        let mark = |group: &mut Group, tags: &mut [u32]| group.mark_loaded(least, tags);
        in_groups(&mut self.strips, &mut balls.tag, mark);
        in_groups(&mut self.seams, &mut balls.tag, mark);
        mark(&mut self.outliers, &mut balls.tag);
        self.owes_flags = false;
    }

    /// The factors that fit the stored loads to a new substep or gravity.
    fn rescale(&mut self, substep: f32, gravity: f32) -> Load {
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

    fn in_strips(&mut self, work: impl Fn(&mut Group, &mut [Added], &mut [[f32; 2]]) + Sync) {
        let data = (Part::whole(&mut self.added), Part::whole(&mut self.earlier));
        let start_of = |group: &Group| (group.first_ball(), group.first_ball());
        fan_out(
            data,
            &mut self.strips,
            &start_of,
            &|(added, earlier), group| {
                work(group, added.items, earlier.items);
            },
        );
    }

    fn in_the_rest(&mut self, work: impl Fn(&mut Group, &mut [Added]) + Sync) {
        in_groups(&mut self.seams, &mut self.added, &work);
        work(&mut self.outliers, &mut self.added);
    }
}

/// Works on groups that share no ball, in parallel, each with `items` from its first ball on.
fn in_groups<T: Send>(
    groups: &mut [Group],
    items: &mut [T],
    work: impl Fn(&mut Group, &mut [T]) + Sync,
) {
    let from_first_ball = |part: Part<T>, group: &mut Group| {
        let (_, part) = part.divide(group.first_ball());
        work(group, part.items);
    };
    let start_of = &Group::first_ball;
    fan_out(Part::whole(items), groups, start_of, &from_first_ball);
}

/// Moves the balls through a substep, and makes the warm start of the next. A substep's impulses
/// sum to the velocity that a ball gained in it, so applying them again needs no contacts.
#[inline(always)]
fn next_substep(added: &mut [Added], earlier: &mut [[f32; 2]], substep: f32) {
    for ([vx, vy, x, y], earlier) in added.iter_mut().zip(earlier) {
        (*x, *y) = (*x + *vx * substep, *y + *vy * substep);
        let [earlier_x, earlier_y] = std::mem::replace(earlier, [*vx, *vy]);
        (*vx, *vy) = (*vx + (*vx - earlier_x), *vy + (*vy - earlier_y));
    }
}

/// Moves the balls by their flight and by what contacts have added, and flags the supported ones.
#[inline(always)]
fn end_step(run: &mut Run, added: &[Added], step: &Step, substep: f32) {
    keep_previous(run, step);
    let (dt, gain) = (step.duration, step.gravity * step.duration);
    let count = added.len();
    let (xs, ys, tags) = (
        &mut run.x[..count],
        &mut run.y[..count],
        &mut run.tag[..count],
    );
    let (vxs, vys) = (&mut run.vx[..count], &mut run.vy[..count]);
    for (index, &[vx, vy, x, y]) in added.iter().enumerate() {
        let (x, y) = (x + vx * substep, y + vy * substep);
        // Substeps take gravity before they move, and so fall further than a parabola. That is
        // kept for the part of gravity that the contacts bore, so a ball at rest stays put.
        let borne = (-vy).max(gain.min(0.0)).min(gain.max(0.0));
        let fall = (vys[index] + 0.5 * gain) * dt + 0.5 * borne * substep;
        xs[index] = moved(xs[index], vxs[index] * dt + x, step.dither);
        ys[index] = moved(ys[index], fall + y, step.dither);
        vxs[index] = flushed(vxs[index] + vx);
        vys[index] = flushed(vys[index] + (gain + vy));
        let is_supported = (y != 0.0) & (vys[index].abs() < gain.abs());
        tags[index] = id_of(tags[index]) | (SUPPORTED * u32::from(is_supported));
    }
}

fn keep_inside(run: &mut Run, step: &Step) {
    for ((x, y), &radius) in run.x.iter_mut().zip(&mut *run.y).zip(&*run.radius) {
        *x = confine(*x, radius, step.world[0]);
        *y = confine(*y, radius, step.world[1]);
    }
}

/// The furthest, in radii, that a ball will be from its anchor after another step.
fn drift(run: &Run, anchors: &[[f32; 2]], step: &Step) -> f32 {
    let paths = run.paths();
    let squares = anchors.iter().enumerate().map(|(index, [x, y])| {
        let path = paths.one(index);
        let x = path.x + path.vx * step.duration - x;
        let y = path.y + path.vy * step.duration - y;
        // The bits of positive numbers order as they do, and a maximum of integers vectorises.
        ((x * x + y * y) / (path.radius * path.radius)).to_bits()
    });
    f32::from_bits(squares.max().unwrap_or(0)).sqrt()
}
