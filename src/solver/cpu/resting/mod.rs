//! Resting contacts, solved by one Gauss–Seidel pass a substep.
//!
//! Each substep starts from the last one's impulses (a warm start), corrects them once, and moves
//! the balls. The passes track only what contacts add to free flight, so a ball that touches
//! nothing keeps its exact parabola. Strips and seams take turns, each set in parallel.

mod batch;
mod ending;
mod grip;
mod group;
mod leaners;
mod leaning;
mod list;
mod memory;
mod near;
mod packing;
mod pairs;
mod pass;
mod records;
mod suspects;
mod wall;
mod waves;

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
use list::Lister;
use memory::{File, Memory, filed_as};
use near::Margin;
use packing::Scratch;
use pass::Pass;
use records::{Record, next_substep, note_motions};
pub use suspects::Suspects;

#[derive(Clone, Default)]
pub struct Resting {
    /// The last strip is the outliers', with their wall contacts only.
    strips: Vec<Group>,
    seams: Vec<Group>,
    /// Every pair that has an outlier in it.
    outliers: Group,
    memory: Memory,
    /// Each ball as the step began.
    motions: Vec<Record>,
    /// Whether those were noted for the coming step.
    is_fresh: bool,
    /// What contacts have added to that in this step.
    added: Vec<Record>,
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

    /// Files the loads and drops the list. To be called before the balls change.
    pub fn remember(&mut self, balls: &mut Balls) {
        if (self.strips.iter()).all(|strip| strip.region.balls.is_empty()) {
            return;
        }
        if self.owes_flags {
            self.mark_loaded(balls);
        }
        for (index, filed) in balls.filed.iter_mut().enumerate() {
            *filed = filed_as(index);
        }
        let file = |(group, file): (&mut Group, &mut File)| {
            file.write(group);
            group.clear();
        };
        let Memory {
            strips,
            seams,
            outliers,
        } = &mut self.memory;
        strips.resize_with(self.strips.len(), File::default);
        seams.resize_with(self.seams.len(), File::default);
        if seams.is_empty() {
            self.strips.iter_mut().zip(strips).for_each(file);
        } else {
            let strips = self.strips.par_iter_mut().zip(strips);
            (strips.chain(self.seams.par_iter_mut().zip(seams))).for_each(file);
        }
        file((&mut self.outliers, outliers));
        self.margin = None;
    }

    /// Lists the contacts of freshly sorted balls.
    pub fn list(&mut self, balls: &Balls, grid: &Grid, step: &Step, may_be_quiet: bool) {
        group::assign(&mut self.strips, grid.strips());
        group::assign(&mut self.seams, grid.seams());
        self.outliers.region = grid.everything();
        self.scratch.prepare(|_| {});
        self.motions.resize(balls.len(), Record::default());
        self.note_motions(balls);
        let lister = Lister {
            balls,
            motions: &self.motions,
            grid,
            step,
            memory: &self.memory,
            may_be_quiet,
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
        self.added.resize(balls.len(), Record::default());
        self.earlier.resize(balls.len(), [0.0; 2]);
        self.rims.resize(balls.spin.len(), Rim::default());
        let margins = self.groups().map(|group| group.margin);
        self.margin = Some(margins.fold(Margin::WIDEST, Margin::least));
        self.is_fresh = true;
    }

    /// Moves the balls through the step. No impacts follow a quiet one, so that also keeps all the
    /// balls inside. Returns the impulse on the walls, if the step weighs them.
    pub fn advance(
        &mut self,
        balls: &mut Balls,
        step: &Step,
        top_speed: f32,
        is_quiet: bool,
    ) -> f64 {
        // Plain walls are rigid and straight, so one pass solves them.
        let is_simple = |group: &Group| group.batches.is_empty() && group.leaning.is_empty();
        let substeps = if self.groups().all(is_simple) {
            1
        } else {
            step.springs.substeps(top_speed, step.duration)
        };
        let substep = step.duration / substeps as f32;
        let scale = self.rescale(substep, step.gravity, top_speed);
        if !std::mem::take(&mut self.is_fresh) {
            self.note_motions(balls);
        }
        let motions = std::mem::take(&mut self.motions);
        let start = (&*balls, &motions[..]);
        self.in_strips(|group, (added, earlier), rims| {
            added.fill(Record::default());
            earlier.fill([0.0; 2]);
            for (rim, index) in rims.iter_mut().zip(group.region.balls.clone()) {
                *rim = [balls.spin[index] * rim_per_degree(balls.radius[index]); 2];
            }
            group.begin(start, step, scale, added, rims);
        });
        self.in_the_rest(|group, added, rims| group.begin(start, step, scale, added, rims));
        self.motions = motions;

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

    /// For each strip, after a step that was not quiet.
    pub fn suspects<'a>(
        &'a mut self,
        balls: &Balls,
        step: &Step,
    ) -> impl Fn(usize) -> &'a Suspects + Sync + use<'a> {
        let loading = self.loading();
        let find = |motions: Part<Record>, strip: &mut Group| {
            let (ends, motions) = (balls.paths(strip.region.balls.clone()), motions.items);
            vectorised!(simd => {
                strip.find_deflected(ends, motions, step);
                note_motions(ends, motions);
                strip.find_closing(simd, motions, loading, step);
            });
        };
        let motions = Part::whole(&mut self.motions);
        fan_out(motions, &mut self.strips, &Group::first_ball, &find);
        let strips = &self.strips;
        move |strip| &strips[strip].suspects
    }

    /// Moves apart the pairs that were sunken when listed. That keeps them inside the walls, so it
    /// must wait until impacts have seen who crossed one.
    pub fn part_sunken(&mut self, balls: &mut Balls, step: &Step) {
        self.parted = part(&mut balls.all(), &self.sunken, &mut self.earlier, step);
    }

    /// Adds what the ball with this index leans on.
    pub fn supports(&self, balls: &Balls, index: usize, hits: &mut Vec<Hit>) {
        for group in (self.groups()).filter(|group| group.region.balls.contains(&index)) {
            let (first, own) = (group.first_ball(), index - group.first_ball());
            group.for_each_contact(|ball, partner, load, _| match partner {
                _ if load.impulse <= 0.0 => {}
                Partner::Wall(wall) if ball == own => hits.push(Hit::Wall(wall)),
                Partner::Ball(other) if ball == own || other == own => {
                    hits.push(Hit::Ball(balls.id(first + ball + other - own)));
                }
                _ => {}
            });
            let leaning = group.leaning.iter().filter(|it| it.ball == own);
            let leans = leaning.flat_map(|it| it.leans.all());
            let pushing = leans.filter(|lean| lean.pushes());
            hits.extend(pushing.map(|lean| hit(lean.surface.partner)));
        }
    }

    pub fn bytes(&self) -> usize {
        self.groups().map(Group::bytes).sum::<usize>()
            + self.memory.bytes()
            + size_of_val(&self.motions[..])
            + size_of_val(&self.added[..])
            + size_of_val(&self.earlier[..])
            + size_of_val(&self.rims[..])
            + size_of_val(&self.anchors[..])
    }

    fn groups(&self) -> impl Iterator<Item = &Group> {
        (self.strips.iter().chain(&self.seams)).chain([&self.outliers])
    }

    fn note_motions(&mut self, balls: &Balls) {
        let note = |motions: Part<Record>, strip: &mut Group| {
            let paths = balls.paths(strip.region.balls.clone());
            vectorised!(_ => note_motions(paths, motions.items));
        };
        let motions = Part::whole(&mut self.motions);
        fan_out(motions, &mut self.strips, &Group::first_ball, &note);
    }

    /// The impulse above which a contact loads its balls.
    fn loading(&self) -> f32 {
        let (substep, gravity) = self.found_for;
        LOADING * gravity.length() * substep
    }

    fn mark_loaded(&mut self, balls: &mut Balls) {
        let least = self.loading();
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
    fn rescale(&mut self, substep: f32, gravity: Vec2, top_speed: f32) -> Load {
        let (old_substep, old_gravity) = std::mem::replace(&mut self.found_for, (substep, gravity));
        if old_substep == 0.0 {
            return Load::default();
        }
        let weight = carry(old_gravity, gravity, top_speed);
        Load {
            impulse: weight * substep / old_substep,
            history: weight,
        }
    }

    /// Works on each strip with its own part of `added`, `earlier` and `rims`.
    fn in_strips(
        &mut self,
        work: impl Fn(&mut Group, (&mut [Record], &mut [[f32; 2]]), &mut [Rim]) + Sync,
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
    fn in_the_rest(&mut self, work: impl Fn(&mut Group, &mut [Record], &mut [Rim]) + Sync) {
        let start_of = |group: &Group| (group.first_ball(), group.first_ball());
        let data = (Part::whole(&mut self.added), Part::whole(&mut self.rims));
        fan_out(data, &mut self.seams, &start_of, &|data, group| {
            let (_, (added, rims)) = data.divide(start_of(group));
            work(group, added.items, rims.items);
        });
        work(&mut self.outliers, &mut self.added, &mut self.rims);
    }
}
