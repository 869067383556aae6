//! One task's collisions, from the first foreseen to the last that follows from them.

use fearless_simd::prelude::*;

use super::pair::{self, Pair};
use super::queue::{Event, Obstacle, Queue};
use super::{Seeds, wall};
use crate::model::{Hit, Wall};
use crate::physics::balls::Run;
use crate::physics::grid::{Cells, Search, Sweep};
use crate::physics::lanes::{LANES, first_lanes, set_lanes};
use crate::physics::plan::Step;
use crate::physics::tasks::make_room;
use crate::physics::walls;

/// Bounces a step for balls that are inside each other, which no number of bounces will free.
const OVERLAPPED_RATION: u16 = 8;

/// How many more times a ball may bounce off walls once its ration is spent.
const WALL_ALLOWANCE: u16 = 64;

/// How many of the latest strays each search also tests.
const STRAYS: usize = 32;

#[derive(Default)]
pub struct Scratch {
    queue: Queue,
    pairs: Vec<[u32; 2]>,
    overlapped: Vec<[u32; 2]>,
    /// For each ball of the run. All zero between tasks.
    bounces: Vec<u16>,
    bounced: Vec<u32>,
    /// Balls knocked so far off course that the grid no longer finds them, with their new bounds.
    strays: Vec<(u32, [f32; 4])>,
    pub hits: Vec<Hit>,
}

impl Scratch {
    pub fn make_room(&mut self, balls: usize) {
        let events = balls / 2 + 64;
        self.queue.make_room(events);
        make_room(&mut self.pairs, events);
        make_room(&mut self.overlapped, events / 4);
        // The first and last seams take in half a strip more.
        make_room(&mut self.bounces, 2 * balls);
        make_room(&mut self.bounced, 2 * events);
        make_room(&mut self.strays, events / 4);
    }
}

pub struct Replay<'a, 'b, S> {
    pub simd: S,
    pub run: &'a mut Run<'b>,
    pub cells: Cells<'a>,
    pub step: &'a Step,
    /// Two balls that have both bounced this often in the step pass each other by.
    pub ration: u16,
    pub watched: Option<u32>,
    pub scratch: &'a mut Scratch,
}

impl<S: Simd> Replay<'_, '_, S> {
    #[inline(always)]
    pub fn run(mut self, seeds: Seeds) {
        if self.scratch.bounces.len() < self.run.len() {
            self.scratch.bounces.resize(self.run.len(), 0);
        }
        self.seed(seeds);
        self.scratch.queue.start();
        while let Some((left, event)) = self.scratch.queue.pop() {
            let ball = event.ball as usize;
            if event.bounces == self.bounces(ball, event.obstacle) {
                match event.obstacle {
                    Obstacle::Ball(other) => self.collide([ball, other as usize], left),
                    Obstacle::Wall(wall) => self.strike(ball, wall, left),
                }
            }
        }
        let scratch = self.scratch;
        for pair in scratch.overlapped.drain(..) {
            pair::part(self.run, pair.map(|index| index as usize), self.step);
        }
        for ball in scratch.bounced.drain(..) {
            scratch.bounces[ball as usize] = 0;
        }
        scratch.strays.clear();
        scratch.queue.reset();
    }

    #[inline(always)]
    fn seed(&mut self, seeds: Seeds) {
        let search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep: Sweep::behind(self.step),
        };
        let pairs = &mut self.scratch.pairs;
        if let Seeds::Seam(row) = seeds {
            search.seam_pairs(row, pairs);
        }
        if let Seeds::Outliers(outliers) | Seeds::Everything(outliers) = &seeds {
            search.outlier_pairs(outliers.clone(), pairs);
        }
        match seeds {
            Seeds::Seam(_) => {}
            Seeds::Outliers(outliers) => self.foresee_all_walls(outliers),
            // The outliers' own strip waits for the task that sees everything.
            Seeds::Strip if !self.cells.is_bulk() => {}
            Seeds::Strip | Seeds::Everything(_) => {
                search.bulk_pairs(pairs);
                self.foresee_all_walls(0..self.run.len());
            }
        }
        self.foresee_pairs(self.step.duration, !self.step.may_rest);
    }

    #[inline(always)]
    fn bounces(&self, ball: usize, obstacle: Obstacle) -> u32 {
        let of = |ball: usize| u32::from(self.scratch.bounces[ball]);
        match obstacle {
            Obstacle::Ball(other) => of(ball) + of(other as usize),
            Obstacle::Wall(_) => of(ball),
        }
    }

    #[inline(always)]
    fn foresee(&mut self, left: f32, ball: usize, obstacle: Obstacle) {
        let event = Event {
            ball: ball as u32,
            obstacle,
            bounces: self.bounces(ball, obstacle),
        };
        self.scratch.queue.push(left, event);
    }

    /// Queues the impacts among the pairs found, from the moment with `left` to go.
    #[inline(always)]
    fn foresee_pairs(&mut self, left: f32, part_overlapped: bool) {
        for place in 0..self.scratch.pairs.len() {
            let indices = self.scratch.pairs[place];
            let [a, b] = indices.map(|index| index as usize);
            let paths = self.run.paths();
            let pair = Pair::new(paths.one(a), paths.one(b));
            let mut ration = self.ration;
            if pair.overlaps(left) {
                ration = OVERLAPPED_RATION;
                if part_overlapped {
                    self.scratch.overlapped.push(indices);
                }
            }
            if self.scratch.bounces[a].min(self.scratch.bounces[b]) < ration
                && let Some(left) = pair.impact(left, self.step)
            {
                self.foresee(left, a, Obstacle::Ball(indices[1]));
            }
        }
        self.scratch.pairs.clear();
    }

    #[inline(always)]
    fn foresee_all_walls(&mut self, balls: std::ops::Range<usize>) {
        let [width, height] = self.step.world;
        for start in balls.clone().step_by(LANES) {
            let path = self.run.paths().lanes(self.simd, start);
            let outside = path.x.min(path.y).simd_lt(path.radius)
                | path.x.simd_gt(width - path.radius)
                | path.y.simd_gt(height - path.radius);
            for lane in set_lanes(outside.to_bitmask() as u32 & first_lanes(balls.end - start)) {
                self.foresee_walls(start + lane, self.step.duration);
            }
        }
    }

    #[inline(always)]
    fn foresee_walls(&mut self, ball: usize, left: f32) {
        let path = self.run.paths().one(ball);
        let [width, height] = self.step.world;
        let outside = (path.x.min(path.y) < path.radius)
            | (path.x > width - path.radius)
            | (path.y > height - path.radius);
        if outside {
            for wall in walls::ALL {
                if let Some(left) = wall::crossing(wall, path, left, self.step) {
                    self.foresee(left, ball, Obstacle::Wall(wall));
                }
            }
        }
    }

    #[inline(always)]
    fn collide(&mut self, [a, b]: [usize; 2], left: f32) {
        let run = &mut *self.run;
        let pair = Pair::new(run.paths().one(a), run.paths().one(b));
        let (change_x, change_y) = pair.rebound(left, self.step.restitution);
        let [share_a, share_b] = pair::shares(run.mass[a], run.mass[b]);
        let mut strayed = [false; 2];
        for (place, (ball, share)) in [(a, -share_a), (b, share_b)].into_iter().enumerate() {
            let (change_x, change_y) = (change_x * share, change_y * share);
            run.vx[ball] += change_x;
            run.vy[ball] += change_y;
            run.x[ball] += change_x * left;
            run.y[ball] += change_y * left;
            strayed[place] = change_x.abs().max(change_y.abs()) * left > run.radius[ball];
        }
        if let Some(watched) = self.watched {
            for (ball, other) in [(a, b), (b, a)] {
                if run.id[ball] == watched {
                    self.scratch.hits.push(Hit::Ball(run.id[other] as usize));
                }
            }
        }
        self.follow([a, b], strayed, left);
    }

    #[inline(always)]
    fn strike(&mut self, ball: usize, wall: Wall, left: f32) {
        if Some(self.run.id[ball]) == self.watched {
            self.scratch.hits.push(Hit::Wall(wall));
        }
        let before = self.run.paths().one(ball);
        let may_bounce = self.scratch.bounces[ball] < self.ration + WALL_ALLOWANCE;
        let bounced = wall::strike(self.run, ball, wall, left, may_bounce, self.step);
        let after = self.run.paths().one(ball);
        if bounced || may_bounce && (after.vx, after.vy) != (before.vx, before.vy) {
            let moved = (after.x - before.x).abs().max((after.y - before.y).abs());
            self.follow([ball], [moved > after.radius], left);
        }
    }

    /// Voids what was foreseen for balls that have bounced, and foresees anew.
    #[inline(always)]
    fn follow<const N: usize>(&mut self, balls: [usize; N], strayed: [bool; N], left: f32) {
        let mut sweep = Sweep::behind(self.step);
        sweep.from = -left;
        let search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep,
        };
        let scratch = &mut *self.scratch;
        search.partners(balls, &mut scratch.pairs);
        if !scratch.strays.is_empty() || strayed.contains(&true) {
            let bounds = balls.map(|ball| sweep.bounds(search.paths.one(ball)));
            scratch.meet_strays(&balls, &bounds, &strayed);
        }
        for ball in balls {
            self.scratch.bounces[ball] = self.scratch.bounces[ball].wrapping_add(1);
            self.scratch.bounced.push(ball as u32);
            self.foresee_walls(ball, left);
        }
        self.foresee_pairs(left, false);
    }
}

impl Scratch {
    /// Pairs `balls` with the strays that come near them, and notes those that are now strays.
    fn meet_strays(&mut self, balls: &[usize], bounds: &[[f32; 4]], strayed: &[bool]) {
        let recent = &self.strays[self.strays.len().saturating_sub(STRAYS)..];
        for (&ball, own) in balls.iter().zip(bounds) {
            for &(stray, other) in recent {
                let near = (own[0] <= other[2])
                    & (own[1] <= other[3])
                    & (other[0] <= own[2])
                    & (other[1] <= own[3]);
                if near && !balls.contains(&(stray as usize)) {
                    self.pairs.push([ball as u32, stray]);
                }
            }
        }
        for ((&ball, &bounds), &strayed) in balls.iter().zip(bounds).zip(strayed) {
            if strayed {
                self.strays.push((ball as u32, bounds));
            }
        }
    }
}
