//! The contacts that one task solves, and how they are listed.

use super::Added;
use super::batch::{self, Batch, Pass};
use super::memory::Memory;
use super::wall::WallContact;
use crate::solver::Wall;
use crate::solver::boundary;
use crate::solver::cpu::balls::{Balls, Path, Paths, Run};
use crate::solver::cpu::grid::{Finds, Grid, Region, Search, Sweep};
use crate::solver::cpu::impacts::shares;
use crate::solver::cpu::lanes::{set_lanes, vectorised};
use crate::solver::cpu::plan::{SKIN, Step};
use crate::solver::cpu::tasks::make_room;

const COLORS: usize = u32::BITS as usize;

#[derive(Clone, Copy)]
pub enum Partner {
    Ball(usize),
    Wall(Wall),
}

#[derive(Clone, Default)]
pub struct Group {
    pub region: Region,
    batches: Vec<Batch>,
    walls: Vec<WallContact>,
    /// Pairs too deep for their springs, with indices into all the balls.
    pub sunken: Vec<[usize; 2]>,
    /// How far its balls are from where they were listed, in radii.
    pub drift: f32,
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
    }

    /// Visits the contacts that bear an impulse, with indices into all the balls.
    #[inline(always)]
    pub fn for_each_load(&self, mut visit: impl FnMut(usize, Partner, f32)) {
        let first = self.first_ball();
        for batch in &self.batches {
            for lane in (0..batch.used as usize).filter(|&lane| batch.impulse[lane] > 0.0) {
                let [a, b] = [0, 1].map(|side| first + batch.balls[side][lane] as usize);
                visit(a, Partner::Ball(b), batch.impulse[lane]);
            }
        }
        for contact in self.walls.iter().filter(|contact| contact.impulse > 0.0) {
            visit(
                first + contact.ball,
                Partner::Wall(contact.wall),
                contact.impulse,
            );
        }
    }

    /// Measures the contacts at the start of a step, and applies their impulses times `scale`.
    pub fn begin(&mut self, balls: &Balls, step: &Step, scale: f32, added: &mut [Added]) {
        let first = self.first_ball();
        vectorised!(simd => for batch in &mut self.batches {
            for lane in set_lanes(batch.begin(simd, (balls, first), step, scale, added)) {
                self.sunken.push(batch.balls.map(|side| first + side[lane] as usize));
            }
        });
        let paths = balls.paths(self.region.balls.clone());
        for contact in &mut self.walls {
            let impulse = contact.impulse * scale;
            *contact = WallContact::new(contact.ball, contact.wall, paths.one(contact.ball), step);
            contact.impulse = impulse;
            contact.apply(impulse, added);
        }
    }

    pub fn solve(&mut self, pass: &Pass, added: &mut [Added]) {
        vectorised!(simd => for batch in &mut self.batches {
            batch.solve(simd, pass, added);
        });
        for contact in &mut self.walls {
            contact.solve(pass, added);
        }
    }

    /// Takes out the little that later contacts have pushed leaning balls into their walls.
    pub fn keep_behind_walls(&self, run: &mut Run, step: &Step) {
        for &WallContact { ball, wall, .. } in &self.walls {
            let axis = boundary::axis(wall);
            let position = if axis == 0 {
                &mut run.x[ball]
            } else {
                &mut run.y[ball]
            };
            *position = boundary::confine(*position, run.radius[ball], step.world[axis]);
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.batches[..]) + size_of_val(&self.walls[..])
    }
}

#[derive(Default)]
pub struct Scratch {
    finds: Finds,
    /// A bit for each colour that a ball's contacts have. A batch takes one colour only.
    colors: Vec<u32>,
    /// Each with its impulse and its colour.
    contacts: Vec<([u32; 2], f32, u32)>,
}

pub struct Lister<'a> {
    pub balls: &'a Balls,
    pub grid: &'a Grid,
    pub step: &'a Step,
    pub memory: &'a Memory,
    /// Whether to list even the pairs that would otherwise be left to the impact law.
    pub all: bool,
}

impl Lister<'_> {
    /// Lists a strip or a seam.
    pub fn list(&self, group: &mut Group, scratch: &mut Scratch) {
        let paths = self.balls.paths(group.region.balls.clone());
        vectorised!(simd => {
            let search = self.search(simd, &group.region);
            match group.region.seam_row {
                Some(row) => search.seam_pairs(row, &mut scratch.finds),
                None => search.bulk_pairs(&mut scratch.finds),
            }
        });
        self.fill_batches(group, paths, scratch);
        if group.region.seam_row.is_none() {
            self.list_walls(group, paths);
        }
    }

    pub fn list_outliers(&self, group: &mut Group, scratch: &mut Scratch) {
        vectorised!(simd => {
            let search = self.search(simd, &group.region);
            search.outlier_pairs(self.grid.outliers(), &mut scratch.finds);
        });
        self.fill_batches(group, self.balls.paths(0..self.balls.len()), scratch);
    }

    #[inline(always)]
    fn search<S>(&self, simd: S, region: &Region) -> Search<'_, S> {
        Search {
            simd,
            cells: self.grid.cells(region),
            paths: self.balls.paths(region.balls.clone()),
            sweep: Sweep::ahead(self.step),
        }
    }

    fn fill_batches(&self, group: &mut Group, paths: Paths, scratch: &mut Scratch) {
        if scratch.finds.pairs.is_empty() {
            return;
        }
        scratch.colors.clear();
        scratch.colors.resize(paths.len(), 0);
        scratch.contacts.clear();
        let mut counts = [0; COLORS + 1];
        for pair in scratch.finds.pairs.drain(..) {
            let [a, b] = pair.map(|index| index as usize);
            let partner = Partner::Ball(paths.first + b);
            let impulse = self.memory.impulse(self.balls, paths.first + a, partner);
            if self.all || self.may_last(paths.one(a), paths.one(b), impulse) {
                let color = (scratch.colors[a] | scratch.colors[b]).trailing_ones();
                scratch.colors[a] |= 1u32.unbounded_shl(color);
                scratch.colors[b] |= 1u32.unbounded_shl(color);
                counts[color as usize] += 1;
                scratch.contacts.push((pair, impulse, color));
            }
        }

        // Batches go colour by colour, so that one need not wait for the last one's results.
        // A ball with every colour gets a batch for each further contact.
        let lanes_each = |color: usize| if color == COLORS { batch::LANES } else { 1 };
        let mut end = 0;
        let mut next_lane: [usize; COLORS + 1] = std::array::from_fn(|color| {
            let lanes = (counts[color] * lanes_each(color)).next_multiple_of(batch::LANES);
            end += lanes;
            end - lanes
        });
        make_room(&mut group.batches, end / batch::LANES);
        group.batches.resize(end / batch::LANES, Batch::default());
        for &(pair, impulse, color) in &scratch.contacts {
            let lane = &mut next_lane[color as usize];
            let shares = if self.step.all_alike {
                [0.5; 2]
            } else {
                let [a, b] = pair.map(|index| self.balls.mass[paths.first + index as usize]);
                shares(a, b)
            };
            group.batches[*lane / batch::LANES].push(pair, shares, impulse);
            *lane += lanes_each(color as usize);
        }
    }

    /// Whether a near pair is overlapped, or bears an `impulse` and still touches, or else is slow
    /// enough that no impact is due.
    fn may_last(&self, a: Path, b: Path, impulse: f32) -> bool {
        let (x, y, vx, vy) = (b.x - a.x, b.y - a.y, b.vx - a.vx, b.vy - a.vy);
        let distance = a.radius + b.radius;
        let touching = if impulse > 0.0 { 1.0 } else { 0.998 };
        let overlapped = x * x + y * y < touching * distance * distance;
        let bearable = self.step.bearable_speed(a.radius.min(b.radius));
        let is_slow = -(x * vx + y * vy) <= bearable * distance;
        // A contact keeps its direction through the step, so the two must not slide far.
        let slide = (vx * vx + vy * vy) * self.step.duration * self.step.duration;
        // A contact would take an elastic pair's whole approach.
        let may_yield = is_slow || self.step.restitution < 1.0;
        overlapped && may_yield || is_slow && slide < 0.1 * distance * distance
    }

    fn list_walls(&self, group: &mut Group, paths: Paths) {
        let step = self.step;
        for ball in 0..paths.len() {
            let path = paths.one(ball);
            let travel = path.vx.abs().max(path.vy.abs()) * step.duration;
            let clear = path
                .x
                .min(step.world[0] - path.x)
                .min(path.y.min(step.world[1] - path.y));
            if clear > path.radius * (1.0 + 2.0 * SKIN) + travel {
                continue;
            }
            for wall in boundary::ALL {
                let mut contact = WallContact::new(ball, wall, path, step);
                if contact.is_near(path.radius, step)
                    && (self.all || !contact.is_about_to_bounce(path.radius, step))
                {
                    let partner = Partner::Wall(wall);
                    contact.impulse = self.memory.impulse(self.balls, paths.first + ball, partner);
                    group.walls.push(contact);
                }
            }
        }
    }
}
