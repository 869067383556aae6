//! The contacts that one task solves.

use super::Added;
use super::batch::{Batch, Load};
use super::near::Margin;
use super::pass::Pass;
use super::wall::WallContact;
use crate::solver::Wall;
use crate::solver::boundary;
use crate::solver::cpu::balls::{Balls, Run};
use crate::solver::cpu::grid::Region;
use crate::solver::cpu::lanes::{prefetch, vectorised};
use crate::solver::cpu::plan::Step;
use crate::solver::tag::LOADED;
use crate::solver::tuning::BATCHES_AHEAD;

#[derive(Clone, Copy)]
pub enum Partner {
    Ball(usize),
    Wall(Wall),
}

#[derive(Clone, Default)]
pub struct Group {
    pub region: Region,
    pub batches: Vec<Batch>,
    pub walls: Vec<WallContact>,
    /// Pairs that overlap by more than is tolerated, with indices into all the balls.
    pub sunken: Vec<[u32; 2]>,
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

    pub fn clear(&mut self) {
        self.region = Region::default();
        self.batches.clear();
        self.walls.clear();
        self.sunken.clear();
    }

    /// Visits the contacts that bear an impulse, with indices into all the balls.
    #[inline(always)]
    pub fn for_each_load(&self, mut visit: impl FnMut(usize, Partner, Load)) {
        let first = self.first_ball();
        for batch in &self.batches {
            for lane in (0..batch.used as usize).filter(|&lane| batch.impulse[lane] > 0.0) {
                let [a, b] = [0, 1].map(|side| first + batch.balls[side][lane] as usize);
                visit(a, Partner::Ball(b), batch.load(lane));
            }
        }
        for contact in self.walls.iter().filter(|contact| contact.impulse > 0.0) {
            let load = Load {
                impulse: contact.impulse,
                history: 0.0,
            };
            visit(first + contact.ball, Partner::Wall(contact.wall), load);
        }
    }

    /// Flags the balls of each contact whose impulse is above `least`. `tags` are the group's.
    pub fn mark_loaded(&self, least: f32, tags: &mut [u32]) {
        for batch in &self.batches {
            for lane in 0..batch.used as usize {
                let flag = LOADED * u32::from(batch.impulse[lane] > least);
                tags[batch.balls[0][lane] as usize] |= flag;
                tags[batch.balls[1][lane] as usize] |= flag;
            }
        }
    }

    /// Measures the contacts at the start of a step, and applies their impulses after `scale`.
    pub fn begin(&mut self, balls: &Balls, step: &Step, scale: Load, added: &mut [Added]) {
        let first = self.first_ball();
        vectorised!(simd => for batch in &mut self.batches {
            prefetch(batch, BATCHES_AHEAD);
            batch.begin(simd, (balls, first), step, scale, added);
        });
        let paths = balls.paths(self.region.balls.clone());
        for contact in &mut self.walls {
            let impulse = contact.impulse * scale.impulse;
            *contact = WallContact::new(contact.ball, contact.wall, paths.one(contact.ball), step);
            contact.impulse = impulse;
            contact.apply(impulse, added);
        }
    }

    pub fn solve(&mut self, pass: &Pass, added: &mut [Added]) {
        vectorised!(simd => for batch in &mut self.batches {
            prefetch(batch, BATCHES_AHEAD);
            batch.solve(simd, pass, added);
        });
        for contact in &mut self.walls {
            contact.solve(pass, added);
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
        size_of_val(&self.batches[..]) + size_of_val(&self.walls[..])
    }
}
