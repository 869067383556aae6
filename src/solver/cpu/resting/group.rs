//! The contacts that one task solves.

use std::ops::Range;

use super::batch::{Batch, Build, Load, Start};
use super::grip::{Grip, Rim, Roll};
use super::leaners::Leaners;
use super::leaning::Leaning;
use super::near::Margin;
use super::pass::Pass;
use super::records::Record;
use super::suspects::Suspects;
use super::wall::WallContact;
use super::waves::Work;
use crate::solver::Wall;
use crate::solver::boundary;
use crate::solver::cpu::balls::{Balls, Run};
use crate::solver::cpu::grid::Region;
use crate::solver::cpu::lanes::{LANES, vectorised};
use crate::solver::cpu::plan::Step;
use crate::solver::tag::LOADED;
use crate::solver::tuning::LEAN_ROUNDS;

#[derive(Clone, Copy)]
pub enum Partner {
    Ball(usize),
    Wall(Wall),
}

#[derive(Clone, Default)]
pub struct Group {
    pub region: Region,
    pub batches: Vec<Batch>,
    /// Consecutive runs of at most `WAVE` batches that have no ball in common.
    pub waves: Vec<Range<usize>>,
    /// One for each batch, or one for all where the balls are alike.
    pub builds: Vec<Build>,
    /// One for each batch where the balls are rough, as are `rolls` where they resist rolling.
    pub grips: Vec<Grip>,
    pub rolls: Vec<Roll>,
    /// A scene has either plain walls or leaning balls.
    pub walls: Vec<WallContact>,
    pub leaning: Vec<Leaning>,
    /// The same, as a step solves them.
    pub leaners: Vec<Leaners>,
    /// Whether `leaning` was found for the coming step.
    pub is_fresh: bool,
    /// Pairs that overlap by more than is tolerated, with indices into all the balls.
    pub sunken: Vec<[u32; 2]>,
    /// Starts as the near pairs that do not rest.
    pub suspects: Suspects,
    /// How far its balls are from where they were listed, in radii.
    pub drift: f32,
    /// At the time of listing.
    pub margin: Margin,
}

/// Makes one group for each region, and keeps their memory.
pub fn assign(groups: &mut Vec<Group>, regions: impl ExactSizeIterator<Item = Region>) {
    groups.resize_with(regions.len(), Group::default);
    for (group, region) in groups.iter_mut().zip(regions) {
        group.region = region;
    }
}

impl Group {
    pub fn first_ball(&self) -> usize {
        self.region.balls.start
    }

    /// What a batch's place is multiplied by to give that of its build.
    #[inline(always)]
    pub fn build_stride(&self) -> usize {
        usize::from(self.builds.len() > 1)
    }

    /// Leaves the batches for the next list to overwrite, which is quicker than making them anew.
    pub fn clear(&mut self) {
        self.region = Region::default();
        self.waves.clear();
        self.builds.clear();
        self.grips.clear();
        self.rolls.clear();
        self.walls.clear();
        self.leaning.clear();
        self.leaners.clear();
        self.sunken.clear();
        self.suspects.pairs.clear();
        self.suspects.deflected.clear();
    }

    /// Visits each contact's first ball and its partner, counted from the group's first, its load,
    /// and its friction and torque.
    #[inline(always)]
    pub fn for_each_contact(&self, mut visit: impl FnMut(usize, Partner, Load, [f32; 2])) {
        for (place, batch) in self.batches.iter().enumerate() {
            let friction = self.grips.get(place).map_or([0.0; LANES], |it| it.impulse);
            let torque = self.rolls.get(place).map_or([0.0; LANES], |it| it.impulse);
            for lane in 0..batch.pairs.used().min(LANES) {
                let [a, b] = batch.pairs.get(lane);
                let grip = [friction[lane], torque[lane]];
                visit(a, Partner::Ball(b), batch.load(lane), grip);
            }
        }
        for contact in &self.walls {
            let load = Load {
                impulse: contact.impulse,
                history: 0.0,
            };
            visit(contact.ball, Partner::Wall(contact.wall), load, [0.0; 2]);
        }
    }

    /// The normal impulse on the world's walls in the last substep. `masses` are of all the balls.
    pub fn wall_impulse(&self, masses: &[f32]) -> f64 {
        let plain = self.walls.iter().map(|it| (it.ball, it.impulse));
        let leaning = self.leaning.iter().flat_map(|own| {
            let leans = own.leans.all().iter();
            let on_walls = leans.filter(|lean| lean.surface.partner >= boundary::WALL);
            on_walls.map(|lean| (own.ball, -lean.push.dot(lean.surface.normal)))
        });
        let impulse = |(ball, taken): (usize, f32)| {
            f64::from(masses[self.first_ball() + ball]) * f64::from(taken)
        };
        plain.chain(leaning).map(impulse).sum()
    }

    /// Flags the balls of each contact whose impulse is above `least`. `tags` are the group's.
    pub fn mark_loaded(&self, least: f32, tags: &mut [u32]) {
        for batch in &self.batches {
            for lane in 0..batch.pairs.used().min(LANES) {
                let flag = LOADED * u32::from(batch.impulse[lane] > least);
                let [a, b] = batch.pairs.get(lane);
                tags[a] |= flag;
                tags[b] |= flag;
            }
        }
    }

    /// Measures the contacts at the start of a step, and applies their impulses after `scale`.
    pub fn begin(
        &mut self,
        (balls, motions): (&Balls, &[Record]),
        step: &Step,
        scale: Load,
        added: &mut [Record],
        rims: &mut [Rim],
    ) {
        let first = self.first_ball();
        let start = Start {
            tags: &balls.tag[first..],
            step,
            scale,
        };
        self.sweep(Work::Begin(start, &motions[first..]), added, rims);
        let paths = balls.paths(self.region.balls.clone());
        if let Some(boundary) = &step.boundary
            && !std::mem::take(&mut self.is_fresh)
        {
            for leaning in &mut self.leaning {
                let (ball, mut margin) = (leaning.ball, Margin::WIDEST);
                let tag = balls.tag[first + ball];
                match Leaning::new(ball, paths.one(ball), tag, boundary, &mut margin) {
                    Some(new) => *leaning = new,
                    None => leaning.leans.retain(|_| false),
                }
            }
        }
        Leaners::gather(&self.leaning, &mut self.leaners);
        for contact in &mut self.walls {
            let impulse = contact.impulse * scale.impulse;
            *contact = WallContact::new(contact.ball, contact.wall, paths.one(contact.ball), step);
            contact.impulse = impulse;
            contact.apply(impulse, added);
        }
    }

    pub fn solve(&mut self, pass: &Pass, added: &mut [Record], rims: &mut [Rim]) {
        self.sweep(Work::Correct(*pass), added, rims);
        for contact in &mut self.walls {
            contact.solve(pass, added);
        }
        self.lean(pass, LEAN_ROUNDS, added, rims);
    }

    pub fn lean(&mut self, pass: &Pass, rounds: u32, added: &mut [Record], rims: &mut [Rim]) {
        for block in &mut self.leaners {
            vectorised!(_ => block.solve(&mut self.leaning, (*pass, rounds), (added, rims)));
        }
    }

    /// Takes out the little that later contacts have pushed leaning balls into their walls. A ball
    /// that has crossed the opposite wall of a narrow world is left there, for the impacts to find.
    pub fn keep_behind_walls(&self, run: &mut Run, step: &Step) {
        for &WallContact { ball, wall, .. } in &self.walls {
            let axis = boundary::axis(wall);
            let position = if axis == 0 {
                &mut run.x[ball]
            } else {
                &mut run.y[ball]
            };
            let inside = boundary::confine(*position, run.radius[ball], step.world[axis]);
            if (*position - inside) * boundary::outward(wall) > 0.0 {
                *position = inside;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.batches[..])
            + size_of_val(&self.waves[..])
            + size_of_val(&self.suspects.pairs[..])
            + size_of_val(&self.builds[..])
            + size_of_val(&self.walls[..])
            + size_of_val(&self.grips[..])
            + size_of_val(&self.rolls[..])
            + size_of_val(&self.leaning[..])
            + size_of_val(&self.leaners[..])
    }
}
