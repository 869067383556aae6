//! One task's collisions, from the first foreseen to the last that follows from them.

use fearless_simd::prelude::*;

use super::log::Log;
use super::pair::{Pair, kick};
use super::queue::{Event, Order, Queue, Target};
use super::{Seeds, wall};
use crate::solver::boundary;
use crate::solver::cpu::balls::Run;
use crate::solver::cpu::grid::{Cells, Finds, Search, Sweep};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::cpu::parting::part;
use crate::solver::cpu::plan::Step;
use crate::solver::cpu::tasks::make_room;
use crate::solver::laws::shares;
use crate::solver::tag::{LOADED, id_of};
use crate::solver::tuning::{OVERLAPPED_RATION, STRAYS, WALL_ALLOWANCE};
use crate::solver::{Hit, Wall};

/// A ball that has changed course, and has yet to look ahead.
#[derive(Clone, Copy)]
struct Turn {
    ball: u32,
    /// What it bounced off, or itself for a wall.
    partner: u32,
    strayed: bool,
}

#[derive(Default)]
pub struct Scratch {
    queue: Queue,
    due: Vec<Event>,
    turned: Vec<Turn>,
    finds: Finds,
    overlapped: Vec<[u32; 2]>,
    /// Working memory for parting those.
    shifts: Vec<[f32; 2]>,
    /// For each ball of the run. All zero between tasks.
    pub(super) bounces: Vec<u16>,
    /// The time left at the latest bounce of each ball that has made one.
    last_bounce: Vec<f32>,
    bounced: Vec<u32>,
    /// Balls knocked so far off course that the grid no longer finds them, with their new bounds.
    strays: Vec<(u32, [f32; 4])>,
    pub log: Log,
}

impl Scratch {
    pub fn make_room(&mut self, balls: usize, order: Order) {
        let events = balls / 2 + 64;
        self.queue.make_room(events, order);
        make_room(&mut self.due, events / 4);
        make_room(&mut self.turned, events / 2);
        self.finds.make_room(events);
        make_room(&mut self.overlapped, events / 4);
        // The first and last seams take in half a strip more.
        make_room(&mut self.bounces, 2 * balls);
        make_room(&mut self.last_bounce, 2 * balls);
        make_room(&mut self.shifts, 2 * balls);
        make_room(&mut self.bounced, 2 * events);
        make_room(&mut self.strays, events / 4);
    }
}

pub struct Replay<'a, 'b, S> {
    pub simd: S,
    pub run: &'a mut Run<'b>,
    pub cells: Cells<'a>,
    pub step: &'a Step<'a>,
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
            self.scratch.last_bounce.resize(self.run.len(), 0.0);
            self.scratch.shifts.resize(self.run.len(), [0.0; 2]);
        }
        self.scratch.queue.reset(seeds.order(self.step));
        self.seed(seeds);
        let mut due = std::mem::take(&mut self.scratch.due);
        while self.scratch.queue.take_due(&mut due) {
            let mut earliest = 0.0;
            for event in &due {
                let (ball, left) = (event.ball as usize, event.left);
                if event.bounces == self.bounces(ball, event.target) {
                    earliest = left.max(earliest);
                    match event.target {
                        Target::Ball(other) => self.collide([ball, other as usize], left),
                        Target::Wall(wall) if self.step.boundary.is_none() => {
                            self.strike(ball, wall, left);
                        }
                        rigid => self.strike_boundary(ball, rigid, left),
                    }
                }
            }
            if !self.scratch.turned.is_empty() {
                self.follow(earliest);
            }
        }
        self.scratch.due = due;
        let scratch = self.scratch;
        part(
            self.run,
            &scratch.overlapped,
            &mut scratch.shifts,
            self.step,
        );
        scratch.overlapped.clear();
        for ball in scratch.bounced.drain(..) {
            scratch.bounces[ball as usize] = 0;
        }
        scratch.strays.clear();
    }

    #[inline(always)]
    fn seed(&mut self, seeds: Seeds) {
        let search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep: Sweep::behind(self.step),
        };
        let finds = &mut self.scratch.finds;
        if let Seeds::Seam(row) = seeds {
            search.seam_pairs(row, finds);
        }
        if let Seeds::Outliers(outliers) | Seeds::Everything(outliers) = &seeds {
            search.outlier_pairs(outliers.clone(), finds);
        }
        match seeds {
            Seeds::Seam(_) => {}
            Seeds::Outliers(outliers) => self.foresee_all_walls(outliers),
            // The outliers' own strip waits for the task that sees everything.
            Seeds::Strip if !self.cells.is_bulk() => {}
            Seeds::Strip | Seeds::Everything(_) => {
                search.bulk_pairs(finds);
                self.foresee_all_walls(0..self.run.len());
            }
        }
        self.foresee_pairs(!self.step.may_rest);
    }

    #[inline(always)]
    fn bounces(&self, ball: usize, target: Target) -> u32 {
        let of = |ball: usize| u32::from(self.scratch.bounces[ball]);
        match target {
            Target::Ball(other) => of(ball) + of(other as usize),
            Target::Wall(_) | Target::Piece(_) => of(ball),
        }
    }

    /// The pair's tags, for their flags. Where nothing rests there are none, which saves two loads.
    #[inline(always)]
    fn tags(&self, pair: [usize; 2]) -> [u32; 2] {
        if self.step.may_rest {
            pair.map(|ball| self.run.tag[ball])
        } else {
            [0; 2]
        }
    }

    /// The time left when the ball took its present path.
    #[inline(always)]
    fn flying_since(&self, ball: usize) -> f32 {
        let has_bounced = self.scratch.bounces[ball] > 0;
        let left = self.scratch.last_bounce[ball];
        let left = std::hint::select_unpredictable(has_bounced, left, self.step.duration);
        // An earlier task may have bounced it off an obstacle, and its path runs back through that.
        let checkpoint = self.run.checkpoint.get(ball);
        checkpoint.map_or(left, |safe| left.min(self.step.duration - safe.time))
    }

    #[inline(always)]
    pub(super) fn foresee(&mut self, left: f32, ball: usize, target: Target) {
        let event = Event {
            left,
            ball: ball as u32,
            target,
            bounces: self.bounces(ball, target),
        };
        self.scratch.queue.push(event);
    }

    /// Queues the impacts among the pairs found, from the later of each pair's last bounces.
    #[inline(always)]
    fn foresee_pairs(&mut self, part_overlapped: bool) {
        for place in 0..self.scratch.finds.pairs.len() {
            let indices = self.scratch.finds.pairs[place];
            let [a, b] = indices.map(|index| index as usize);
            let paths = self.run.paths();
            let pair = Pair::new(paths.one(a), paths.one(b));
            let left = self.flying_since(a).min(self.flying_since(b));
            let mut ration = self.ration;
            if pair.overlaps(left) {
                ration = OVERLAPPED_RATION as u16;
                if part_overlapped {
                    self.scratch.overlapped.push(indices);
                }
            }
            let Some(left) = pair.meeting(left) else {
                continue;
            };
            if self.step.may_rest && !pair.is_impact(left, self.tags([a, b]), self.step) {
                continue;
            }
            if self.scratch.bounces[a].min(self.scratch.bounces[b]) < ration {
                self.foresee(left, a, Target::Ball(indices[1]));
            } else if self.step.rest.settles() {
                // Impacts without end are an inelastic collapse, which ends in resting contact.
                self.run.tag[a] |= LOADED;
                self.run.tag[b] |= LOADED;
            }
        }
        self.scratch.finds.pairs.clear();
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
        if !self.run.checkpoint.is_empty() {
            self.foresee_all_obstacles(balls);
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
            for wall in boundary::ALL {
                if let Some(left) = wall::crossing(wall, path, left, self.step) {
                    self.foresee(left, ball, Target::Wall(wall));
                }
            }
        }
    }

    #[inline(always)]
    fn collide(&mut self, [a, b]: [usize; 2], left: f32) {
        let (step, tags) = (self.step, self.tags([a, b]));
        let run = &mut *self.run;
        if let Some(watched) = self.watched {
            (self.scratch.log).open_impact(run, [a, b], (left, step), watched);
        }
        let pair = Pair::new(run.paths().one(a), run.paths().one(b));
        let touch = pair.touching(left, tags, step);
        let mut change = touch.rebound(step.restitution);
        let [share_a, share_b] = if step.all_alike {
            [0.5; 2]
        } else {
            shares(run.mass[a], run.mass[b])
        };
        if step.is_rough {
            let rubbed = touch.rub(run, [a, b], [share_a, share_b], left, step);
            change = [change[0] + rubbed.x, change[1] + rubbed.y];
        }
        let mut strayed = [false; 2];
        for (place, (ball, share)) in [(a, -share_a), (b, share_b)].into_iter().enumerate() {
            let [x, y] = change.map(|part| part * share);
            kick(run, ball, [x, y], left, tags[place], step);
            strayed[place] = x.abs().max(y.abs()) * left > run.radius[ball];
        }
        if let Some(watched) = self.watched {
            (self.scratch.log).close_impact(run, [a, b], (left, step), watched);
        }
        self.scratch.turn([a, b], strayed[0], left);
        self.scratch.turn([b, a], strayed[1], left);
    }

    #[inline(always)]
    fn strike(&mut self, ball: usize, wall: Wall, left: f32) {
        if Some(id_of(self.run.tag[ball])) == self.watched {
            self.scratch.log.hits.push(Hit::Wall(wall));
        }
        let before = self.run.paths().one(ball);
        let may_fly = self.scratch.bounces[ball] < self.ration + WALL_ALLOWANCE as u16;
        wall::strike(self.run, ball, wall, left, may_fly, self.step);
        if self.step.weighs_walls {
            (self.scratch.log).weigh(self.run, ball, wall, [before.vx, before.vy]);
        }
        if may_fly {
            let after = self.run.paths().one(ball);
            let moved = (after.x - before.x).abs().max((after.y - before.y).abs());
            self.scratch.turn([ball; 2], moved > after.radius, left);
        }
    }

    /// Foresees anew for the balls that have turned, the first of them with `left` to go.
    #[inline(always)]
    fn follow(&mut self, left: f32) {
        let mut sweep = Sweep::behind(self.step);
        sweep.from = -left;
        let search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep,
        };
        let scratch = &mut *self.scratch;
        let seekers = scratch.turned.iter();
        let seekers = seekers.map(|turn| [turn.ball, turn.partner]);
        search.partners(seekers, &mut scratch.finds);
        for place in 0..self.scratch.turned.len() {
            let turn = self.scratch.turned[place];
            let ball = turn.ball as usize;
            if turn.strayed || !self.scratch.strays.is_empty() {
                let bounds = sweep.bounds(self.run.paths().one(ball));
                self.scratch.meet_strays(turn, bounds);
            }
            self.foresee_walls(ball, self.scratch.last_bounce[ball]);
            if !self.run.checkpoint.is_empty() {
                self.follow_among_obstacles(ball, self.scratch.last_bounce[ball]);
            }
        }
        self.scratch.turned.clear();
        self.foresee_pairs(false);
    }
}

impl Scratch {
    /// Voids what was foreseen for a ball that has bounced.
    #[inline(always)]
    pub(super) fn turn(&mut self, [ball, partner]: [usize; 2], strayed: bool, left: f32) {
        self.bounces[ball] = self.bounces[ball].wrapping_add(1);
        self.last_bounce[ball] = left;
        self.bounced.push(ball as u32);
        self.turned.push(Turn {
            ball: ball as u32,
            partner: partner as u32,
            strayed,
        });
    }

    /// Pairs a ball with the strays that come near it, and notes it if it is now a stray.
    fn meet_strays(&mut self, turn: Turn, own: [f32; 4]) {
        for &(stray, other) in &self.strays[self.strays.len().saturating_sub(STRAYS)..] {
            let near = (own[0] <= other[2])
                & (own[1] <= other[3])
                & (other[0] <= own[2])
                & (other[1] <= own[3]);
            if near && stray != turn.ball && stray != turn.partner {
                self.finds.pairs.push([turn.ball, stray]);
            }
        }
        if turn.strayed {
            self.strays.push((turn.ball, own));
        }
    }
}
