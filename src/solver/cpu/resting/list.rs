//! Choosing a step's resting contacts, and packing them into batches.

use super::batch::{self, Batch, Load};
use super::grip::{Grip, Roll};
use super::group::{Group, Partner};
use super::leaning::Leaning;
use super::memory::Memory;
use super::near::{Margin, NearPairs};
use super::wall::WallContact;
use crate::solver::boundary::{self, Boundary};
use crate::solver::cpu::balls::{Balls, Paths};
use crate::solver::cpu::grid::{Finds, Grid, Region, Search, Sweep};
use crate::solver::cpu::lanes::{LANES, set_lanes, vectorised};
use crate::solver::cpu::plan::Step;
use crate::solver::cpu::tasks::make_room;
use crate::solver::friction::levers;
use crate::solver::laws::shares;
use crate::solver::tuning::SKIN;

const COLORS: usize = u32::BITS as usize;

#[derive(Default)]
pub struct Scratch {
    finds: Finds,
    /// A bit for each colour that a ball's contacts have. A batch takes one colour only.
    colors: Vec<u32>,
    /// Each pair with its colour.
    contacts: Vec<([u32; 2], u32)>,
}

pub struct Lister<'a> {
    pub balls: &'a Balls,
    pub grid: &'a Grid,
    pub step: &'a Step<'a>,
    pub memory: &'a Memory,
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
        match (group.region.seam_row, &self.step.boundary) {
            (None, None) => self.list_walls(group, paths),
            (None, Some(boundary)) => self.list_leaning(group, paths, boundary),
            (Some(_), _) => {}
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

    /// Colours the contacts greedily, so that those of one colour share no ball.
    fn fill_batches(&self, group: &mut Group, paths: Paths, scratch: &mut Scratch) {
        group.margin = Margin::WIDEST;
        if scratch.finds.pairs.is_empty() {
            return;
        }
        scratch.colors.clear();
        scratch.colors.resize(paths.len(), 0);
        scratch.contacts.clear();
        let mut counts = [0; COLORS + 1];
        vectorised!(_ => for pairs in scratch.finds.pairs.chunks(LANES) {
            let tags = &self.balls.tag[paths.first..];
            let near = NearPairs::judge(pairs, paths.local(), tags, self.step);
            group.margin = group.margin.least(near.margin);
            for lane in set_lanes(near.sunken) {
                group.sunken.push(pairs[lane].map(|index| paths.first as u32 + index));
            }
            for lane in set_lanes(near.resting) {
                let [a, b] = pairs[lane].map(|index| index as usize);
                let color = (scratch.colors[a] | scratch.colors[b]).trailing_ones();
                scratch.colors[a] |= 1u32.unbounded_shl(color);
                scratch.colors[b] |= 1u32.unbounded_shl(color);
                counts[color as usize] += 1;
                scratch.contacts.push((pairs[lane], color));
            }
        });
        scratch.finds.pairs.clear();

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
        if self.step.is_rough {
            for (&first, &count) in next_lane.iter().zip(&counts[..COLORS]) {
                let batches =
                    &mut group.batches[first / batch::LANES..][..count.div_ceil(batch::LANES)];
                for batch in batches.iter_mut().rev().skip(1) {
                    batch.is_like_next = true;
                }
            }
        }
        let for_each_batch = |is_used: bool| group.batches.len() * usize::from(is_used);
        (group.grips).resize(for_each_batch(self.step.is_rough), Grip::default());
        (group.rolls).resize(for_each_batch(self.step.rolling > 0.0), Roll::default());
        for &(pair, color) in &scratch.contacts {
            let [a, b] = pair.map(|index| paths.first + index as usize);
            let shares = if self.step.all_alike {
                [0.5; 2]
            } else {
                shares(self.balls.mass[a], self.balls.mass[b])
            };
            let next = &mut next_lane[color as usize];
            let (place, lane) = (*next / batch::LANES, *next % batch::LANES);
            *next += lanes_each(color as usize);
            let load = if self.step.is_rough {
                let (load, [friction, torque]) =
                    self.memory.rough_load(self.balls, a, Partner::Ball(b));
                group.grips[place].impulse[lane] = friction;
                if let Some(roll) = group.rolls.get_mut(place) {
                    let radii = [self.balls.radius[a], self.balls.radius[b]];
                    [roll.levers[0][lane], roll.levers[1][lane]] = levers(radii);
                    roll.impulse[lane] = torque;
                }
                load
            } else {
                self.memory.load(self.balls, a, Partner::Ball(b))
            };
            group.batches[place].push(pair, shares, load);
        }
    }

    fn list_leaning(&self, group: &mut Group, paths: Paths, boundary: &Boundary) {
        group.is_fresh = true;
        for ball in 0..paths.len() {
            let path = paths.one(ball);
            if boundary.is_near(
                path.position(),
                boundary.lean_reach(path.velocity(), path.radius),
            ) {
                let tag = self.balls.tag[paths.first + ball];
                let leaning = Leaning::new(ball, path, tag, boundary, &mut group.margin);
                group.leaning.extend(leaning);
            }
        }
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
            let index = paths.first + ball;
            for wall in boundary::ALL {
                let mut contact = WallContact::new(ball, wall, path, step);
                if !contact.is_near(path.radius, step) {
                    continue;
                }
                if contact.rests(self.balls.tag[index], path.radius, step) {
                    let Load { impulse, .. } =
                        self.memory.load(self.balls, index, Partner::Wall(wall));
                    contact.impulse = impulse;
                    group.walls.push(contact);
                } else if contact.approach > 0.0 {
                    group.margin = group.margin.least(Margin {
                        time: contact.gap / contact.approach,
                        leeway: contact.gap / path.radius,
                    });
                }
            }
        }
    }
}
