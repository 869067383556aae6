//! Choosing a step's resting contacts.

use fearless_simd::mask32x16;
use fearless_simd::prelude::*;

use super::group::Group;
use super::leaning::Leaning;
use super::memory::Memory;
use super::near::{Candidates, Margin, NearPairs};
use super::packing::Scratch;
use super::records::Record;
use super::wall::WallContact;
use crate::solver::boundary::{self, Boundary};
use crate::solver::cpu::balls::{Balls, Paths};
use crate::solver::cpu::grid::{Grid, Region, Search, Sweep};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes, sides_of, vectorised};
use crate::solver::cpu::plan::Step;
use crate::solver::cpu::tasks::make_room;
use crate::solver::tuning::SKIN;

pub struct Lister<'a> {
    pub balls: &'a Balls,
    pub motions: &'a [Record],
    pub grid: &'a Grid,
    pub step: &'a Step<'a>,
    pub memory: &'a Memory,
    /// Only then are the margins of any use.
    pub may_be_quiet: bool,
}

impl Lister<'_> {
    /// Lists a strip or a seam.
    pub fn list(&self, group: &mut Group, scratch: &mut Scratch) {
        let paths = self.balls.paths(group.region.balls.clone());
        vectorised!(simd => {
            let mut search = self.search(simd, &group.region);
            match group.region.seam_row {
                Some(row) => search.seam_pairs(row, &mut scratch.finds),
                None if !search.cells.is_bulk() => {}
                None => {
                    search.sketch(&mut scratch.finds);
                    search.bulk_pairs(&mut scratch.finds);
                }
            }
        });
        self.fill_batches(group, paths, scratch);
        match (group.region.seam_row, &self.step.boundary) {
            (None, None) => vectorised!(simd => self.list_walls(simd, group, paths)),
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
            is_sketched: false,
        }
    }

    fn fill_batches(&self, group: &mut Group, paths: Paths, scratch: &mut Scratch) {
        group.margin = Margin::WIDEST;
        if scratch.finds.pairs.is_empty() {
            group.batches.clear();
            return;
        }
        vectorised!(simd => self.choose(simd, group, paths.first, scratch));
        self.make_batches(group, scratch);
    }

    /// Keeps the contacts among the near pairs, each with its owner first.
    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, group: &mut Group, first: usize, scratch: &mut Scratch) {
        let balls = Candidates {
            motions: &self.motions[first..],
            radii: &self.balls.radius[first..],
            tags: &self.balls.tag[first..],
        };
        let pairs = &mut scratch.finds.pairs;
        let (count, mut kept) = (pairs.len(), 0);
        make_room(&mut group.suspects.pairs, count / 8);
        pairs.resize(count.next_multiple_of(LANES), pairs[count - 1]);
        for start in (0..count).step_by(LANES) {
            let block = *pairs[start..].first_chunk().expect("padded");
            let (near, live) = (
                NearPairs::judge(simd, &block, balls, self.step),
                first_lanes(count - start),
            );
            let sunken = set_lanes(near.sunken & live);
            (group.sunken).extend(sunken.map(|lane| block[lane].map(|ball| first as u32 + ball)));
            let passing = set_lanes(!near.resting & live);
            group.suspects.pairs.extend(passing.map(|lane| block[lane]));

            let [a, b] = sides_of(simd, &block);
            let reversed = mask32x16::from_bitmask(simd, near.reversed.into());
            let resting = mask32x16::from_bitmask(simd, near.resting.into());
            let (owners, others) = (reversed.select(b, a), reversed.select(a, b));
            let (early, late) = owners
                .compress(resting)
                .interleave(others.compress(resting));
            let chosen = pairs[kept..][..LANES].as_flattened_mut();
            early.store_slice(&mut chosen[..LANES]);
            late.store_slice(&mut chosen[LANES..]);
            kept += (near.resting & live).count_ones() as usize;
        }
        pairs.truncate(kept);
        if self.may_be_quiet {
            let margins = (group.suspects.pairs.iter()).map(|&pair| Margin::of(pair, balls));
            group.margin = margins.fold(group.margin, Margin::least);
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

    #[inline(always)]
    fn list_walls<S: Simd>(&self, simd: S, group: &mut Group, paths: Paths) {
        let [width, height] = self.step.world;
        for start in (0..paths.len()).step_by(LANES) {
            let path = paths.lanes(simd, start);
            let travel = path.vx.abs().max(path.vy.abs()) * self.step.duration;
            let clear = (path.x.min(width - path.x)).min(path.y.min(height - path.y));
            let near = clear.simd_le(path.radius * (1.0 + 2.0 * SKIN) + travel);
            for lane in set_lanes(near.to_bitmask() as u32 & first_lanes(paths.len() - start)) {
                self.list_walls_of(simd, start + lane, group, paths);
            }
        }
    }

    #[inline(always)]
    fn list_walls_of<S: Simd>(&self, simd: S, ball: usize, group: &mut Group, paths: Paths) {
        let (step, path, index) = (self.step, paths.one(ball), paths.first + ball);
        for wall in boundary::ALL {
            let mut contact = WallContact::new(ball, wall, path, step);
            if !contact.is_near(path.radius, step) {
                continue;
            }
            if contact.rests(self.balls.tag[index], path.radius, step) {
                let entry = (self.memory.reader()).wall(simd, self.balls.filed[index], wall);
                contact.impulse = entry.load().impulse;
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
