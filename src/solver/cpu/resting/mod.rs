//! The resting law: lasting contacts as stiff, heavily damped springs.
//!
//! Each substep starts from the last one's impulses (a warm start), corrects them once with the
//! springs, moves the balls, and corrects them once more as rigid contacts. That second, relaxing
//! pass takes back the speed that the springs gave, so overlaps close without the pile boiling.
//!
//! The passes track only what contacts add to free flight, so a ball that touches nothing keeps
//! its exact parabola. Strips and seams take turns, each set in parallel.

mod batch;
mod group;
mod memory;
mod sunken;
mod wall;

use rayon::prelude::*;

use super::balls::{Balls, Run};
use super::flight::fly;
use super::grid::Grid;
use super::plan::{SKIN, Step};
use super::tasks::{Part, PerThread, fan_out};
use crate::solver::Hit;
use crate::solver::boundary::confine;
use batch::Pass;
use group::{Group, Partner, Scratch};
use memory::Memory;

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
    /// The velocity part of `added` one substep ago.
    earlier: Vec<[f32; 2]>,
    /// Where each ball was when the contacts were listed.
    anchors: Vec<[f32; 2]>,
    /// Whether the list has every pair within the skin, and the balls are as it left them.
    is_complete: bool,
    /// The substep and the gravity that the impulses were found for.
    found_for: (f32, f32),
    scratch: PerThread<Scratch>,
}

impl Resting {
    /// Whether the list still holds every pair that can touch in the coming step.
    pub fn still_holds(&self) -> bool {
        self.is_complete && self.strips.iter().all(|strip| strip.drift <= SKIN)
    }

    /// To be called when balls are moved from outside.
    pub fn disturb(&mut self) {
        self.is_complete = false;
    }

    /// Files the impulses by id and drops the list. To be called before indices change.
    pub fn remember(&mut self, balls: &Balls) {
        if self
            .strips
            .iter()
            .all(|strip| strip.region.balls.is_empty())
        {
            return;
        }
        self.memory.clear(balls.len());
        let groups = self.strips.iter_mut().chain(&mut self.seams);
        for group in groups.chain([&mut self.outliers]) {
            group.for_each_load(|ball, partner, impulse| {
                self.memory.insert(balls, ball, partner, impulse);
            });
            group.clear();
        }
        self.is_complete = false;
    }

    /// Lists the contacts of freshly sorted balls: all near pairs if `all`, else those that are
    /// not about to have an impact.
    pub fn list(&mut self, balls: &Balls, grid: &Grid, step: &Step, all: bool) {
        group::assign(&mut self.strips, grid.strips());
        group::assign(&mut self.seams, grid.seams());
        self.outliers.region = grid.everything();
        self.scratch.prepare(|_| {});
        let lister = group::Lister {
            balls,
            grid,
            step,
            memory: &self.memory,
            all,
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
        self.anchors.clear();
        let positions = balls.x.iter().zip(&balls.y);
        self.anchors.extend(positions.map(|(&x, &y)| [x, y]));
        self.added.resize(balls.len(), Added::default());
        self.earlier.resize(balls.len(), [0.0; 2]);
        self.is_complete = all;
    }

    /// Moves the balls through the step. Unless `impacts_follow`, it also keeps them all inside.
    pub fn advance(&mut self, balls: &mut Balls, step: &Step, impacts_follow: bool) {
        let substep = step.substep();
        let scale = self.rescale(substep, step.gravity);
        let begin = |group: &mut Group, added: &mut [Added]| group.begin(balls, step, scale, added);
        self.in_strips(|group, added, earlier| {
            added.fill(Added::default());
            earlier.fill([0.0; 2]);
            begin(group, added);
        });
        self.in_the_rest(begin);

        for done in 0..step.substeps {
            let springs = Pass::springs(substep, done, step.gravity);
            self.in_strips(|group, added, earlier| {
                if done > 0 {
                    repeat_last_impulses(added, earlier);
                }
                group.solve(&springs, added);
            });
            self.in_the_rest(|group, added| group.solve(&springs, added));

            let relax = Pass::relax(substep, done, step.gravity);
            self.in_strips(|group, added, _| {
                for [vx, vy, x, y] in added.iter_mut() {
                    (*x, *y) = (*x + *vx * substep, *y + *vy * substep);
                }
                group.solve(&relax, added);
            });
            self.in_the_rest(|group, added| group.solve(&relax, added));
        }

        let finish = |mut run: Run, strip: &mut Group| {
            let range = strip.region.balls.clone();
            fly(&mut run, step);
            add_contacts(&mut run, &self.added[range.clone()], step, substep);
            strip.keep_behind_walls(&mut run, step);
            if !impacts_follow {
                keep_inside(&mut run, step);
                strip.drift = drift(&run, &self.anchors[range], step);
            }
        };
        fan_out(balls.all(), &mut self.strips, &Group::first_ball, &finish);
    }

    /// Moves apart the pairs that are too deep for their springs. That keeps them inside the walls,
    /// so it must wait until impacts have seen who crossed one.
    pub fn part_sunken(&mut self, balls: &mut Balls, step: &Step) {
        let groups = self.strips.iter_mut().chain(&mut self.seams);
        let groups = groups.chain([&mut self.outliers]);
        let mut run = balls.all();
        for pair in groups.flat_map(|group| group.sunken.drain(..)) {
            sunken::ease(&mut run, pair, step);
            self.is_complete = false;
        }
    }

    /// Adds what the ball with this index leans on.
    pub fn supports(&self, balls: &Balls, index: usize, hits: &mut Vec<Hit>) {
        let groups = self
            .strips
            .iter()
            .chain(&self.seams)
            .chain([&self.outliers]);
        for group in groups.filter(|group| group.region.balls.contains(&index)) {
            group.for_each_load(|ball, partner, _| match partner {
                Partner::Wall(wall) if ball == index => hits.push(Hit::Wall(wall)),
                Partner::Ball(other) if ball == index || other == index => {
                    hits.push(Hit::Ball(balls.id[ball + other - index] as usize));
                }
                _ => {}
            });
        }
    }

    pub fn bytes(&self) -> usize {
        let groups = self
            .strips
            .iter()
            .chain(&self.seams)
            .chain([&self.outliers]);
        groups.map(Group::bytes).sum::<usize>()
            + self.memory.bytes()
            + size_of_val(&self.added[..])
            + size_of_val(&self.earlier[..])
            + size_of_val(&self.anchors[..])
    }

    /// The factor that fits the stored impulses to a new substep or gravity. They bear weight, so
    /// a pile whose weight is taken away would otherwise throw itself upwards.
    fn rescale(&mut self, substep: f32, gravity: f32) -> f32 {
        let (old_substep, old_gravity) = std::mem::replace(&mut self.found_for, (substep, gravity));
        if old_substep == 0.0 {
            return 0.0;
        }
        let weight = if old_gravity == 0.0 {
            1.0
        } else {
            // Some of an impulse may be a passing blow, which must not be magnified much.
            (gravity / old_gravity).clamp(0.0, 2.0)
        };
        weight * substep / old_substep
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
        let data = Part::whole(&mut self.added);
        fan_out(
            data,
            &mut self.seams,
            &Group::first_ball,
            &|added, group| {
                let start = group.first_ball() - added.first;
                work(group, &mut added.items[start..]);
            },
        );
        work(&mut self.outliers, &mut self.added);
    }
}

/// The warm start. The last substep's impulses sum to the velocity that a ball gained in it, so
/// applying them again needs no pass over the contacts.
fn repeat_last_impulses(added: &mut [Added], earlier: &mut [[f32; 2]]) {
    for ([vx, vy, ..], earlier) in added.iter_mut().zip(earlier) {
        let [earlier_x, earlier_y] = std::mem::replace(earlier, [*vx, *vy]);
        (*vx, *vy) = (*vx + (*vx - earlier_x), *vy + (*vy - earlier_y));
    }
}

fn add_contacts(run: &mut Run, added: &[Added], step: &Step, substep: f32) {
    // The substeps take gravity before they move, which falls this much further than a parabola.
    let further = 0.5 * step.gravity * substep * step.duration;
    for (index, &[vx, vy, x, y]) in added.iter().enumerate() {
        let is_held = (x != 0.0) | (y != 0.0);
        run.vx[index] += vx;
        run.vy[index] += vy;
        run.x[index] += x;
        run.y[index] += y + if is_held { further } else { 0.0 };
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
