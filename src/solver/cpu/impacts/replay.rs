//! One task's collisions, from the first foreseen to the last that follows from them.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::foresee::Block;
use super::log::Log;
use super::pair::{Pair, kick};
use super::queue::{Event, Order, Queue, Target};
use super::strays::Strays;
use super::{Seeds, wall};
use crate::solver::boundary;
use crate::solver::cpu::balls::{Path, Run};
use crate::solver::cpu::grid::{Cells, Finds, Search, Sweep};
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::cpu::parting::part;
use crate::solver::cpu::plan::Step;
use crate::solver::cpu::resting::Suspects;
use crate::solver::cpu::tasks::make_room;
use crate::solver::laws::shares;
use crate::solver::tag::id_of;
use crate::solver::tuning::WALL_ALLOWANCE;
use crate::solver::{Hit, Wall};

/// A ball that has changed course, and has yet to look ahead.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub ball: u32,
    /// What it bounced off, or itself for a wall.
    pub partner: u32,
    strayed: bool,
}

/// What a ball has done so far in a task.
#[derive(Clone, Copy)]
pub(super) struct History {
    pub bounces: u32,
    /// The time left at the latest of them.
    pub last_bounce: f32,
}

impl History {
    const NONE: Self = Self {
        bounces: 0,
        last_bounce: f32::INFINITY,
    };
}

#[derive(Default)]
pub struct Scratch {
    pub(super) queue: Queue,
    due: Vec<Event>,
    pub(super) turned: Vec<Turn>,
    /// Those of them that may now end the step beyond a wall.
    pub(super) at_walls: Vec<u32>,
    pub(super) finds: Finds,
    /// Whether `finds` has a sketch of this task's balls.
    is_sketched: bool,
    pub(super) blocks: Vec<Block<LANES>>,
    pub(super) overlapped: Vec<[u32; 2]>,
    /// Working memory for parting those.
    shifts: Vec<[f32; 2]>,
    /// For each ball of the run. All are `NONE` between tasks.
    pub(super) histories: Vec<History>,
    bounced: Vec<u32>,
    strays: Strays,
    pub log: Log,
}

impl Scratch {
    pub fn make_room(&mut self, balls: usize, order: Order) {
        let events = balls / 2 + 64;
        self.queue.make_room(events, order);
        make_room(&mut self.due, events / 4);
        make_room(&mut self.turned, events / 2);
        make_room(&mut self.at_walls, events / 2);
        self.finds.make_room(balls, events);
        make_room(&mut self.overlapped, events / 4);
        // The first and last seams take in half a strip more.
        make_room(&mut self.histories, 2 * balls);
        make_room(&mut self.shifts, 2 * balls);
        make_room(&mut self.bounced, 2 * events);
    }
}

pub struct Replay<'a, 'b, S> {
    pub simd: S,
    pub run: &'a mut Run<'b>,
    pub cells: Cells<'a>,
    pub step: &'a Step<'a>,
    /// Two balls that have both bounced this often in the step pass each other by.
    pub ration: u32,
    pub watched: Option<u32>,
    pub scratch: &'a mut Scratch,
}

impl<S: Simd> Replay<'_, '_, S> {
    #[inline(always)]
    pub fn run(mut self, seeds: Seeds) {
        if self.scratch.histories.len() < self.run.len() {
            (self.scratch.histories).resize(self.run.len(), History::NONE);
            self.scratch.shifts.resize(self.run.len(), [0.0; 2]);
        }
        self.scratch.queue.reset(seeds.order(self.step));
        self.seed(seeds);
        let mut due = std::mem::take(&mut self.scratch.due);
        while self.scratch.queue.take_due(&mut due) {
            self.claim(&mut due);
            let mut earliest = 0.0;
            for event in &due {
                let (ball, left) = (event.ball as usize, event.left);
                earliest = if left > earliest { left } else { earliest };
                match event.target.unpacked() {
                    Target::Ball(other) => self.collide([ball, other as usize], left),
                    Target::Horizon => self.scratch.turn([ball; 2], false, left),
                    Target::Wall(wall) if self.step.boundary.is_none() => {
                        self.strike(ball, wall, left);
                    }
                    rigid => self.strike_boundary(ball, rigid, left),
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
            scratch.histories[ball as usize] = History::NONE;
        }
        scratch.strays.clear();
    }

    #[inline(always)]
    fn seed(&mut self, seeds: Seeds) {
        let mut search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep: Sweep::behind(self.step),
            is_sketched: false,
        };
        let finds = &mut self.scratch.finds;
        if self.cells.is_bulk() && !matches!(seeds, Seeds::Seam(_) | Seeds::Outliers(_)) {
            search.sketch(finds);
        }
        self.scratch.is_sketched = search.is_sketched;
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
            Seeds::Strip | Seeds::Suspects(_) if !self.cells.is_bulk() => {}
            Seeds::Suspects(Suspects { pairs, deflected }) => {
                finds.pairs.extend_from_slice(pairs);
                search.partners(deflected.iter().map(|&ball| [ball; 2]), finds, |_, _| {});
                self.foresee_all_walls(0..self.run.len());
            }
            Seeds::Strip | Seeds::Everything(_) => {
                search.bulk_pairs(finds);
                self.foresee_all_walls(0..self.run.len());
            }
        }
        self.foresee_pairs(!self.step.may_rest);
    }

    /// Keeps the events that still hold, and counts their bounces, which voids all else that was
    /// foreseen for their balls. Half are void in a dense crowd, so this does not branch on that.
    #[inline(always)]
    fn claim(&mut self, due: &mut Vec<Event>) {
        let (histories, events) = (&mut self.scratch.histories[..], &mut due[..]);
        let mut kept = 0;
        for place in 0..events.len() {
            let event = events[place];
            let ball = event.ball as usize;
            let own = histories[ball].bounces;
            let holds;
            if let Target::Ball(other) = event.target.unpacked() {
                let theirs = &mut histories[other as usize].bounces;
                holds = own + *theirs == event.bounces;
                *theirs += u32::from(holds);
            } else {
                holds = own == event.bounces;
            }
            histories[ball].bounces = own + u32::from(holds);
            events[kept] = event;
            kept += usize::from(holds);
        }
        due.truncate(kept);
    }

    /// Whether a ball that has reached a wall or an obstacle has not yet had its share of bounces.
    #[inline(always)]
    pub(super) fn may_bounce(&mut self, ball: usize) -> bool {
        let history = &mut self.scratch.histories[ball];
        let may_bounce = history.bounces <= self.ration + WALL_ALLOWANCE;
        // One that stays where it is keeps what was foreseen for it.
        history.bounces -= u32::from(!may_bounce);
        may_bounce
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

    /// Queues an impact with a wall or an obstacle.
    #[inline(always)]
    pub(super) fn foresee(&mut self, left: f32, ball: usize, target: Target) {
        let event = Event {
            left,
            ball: ball as u32,
            target: target.packed(),
            bounces: self.scratch.histories[ball].bounces,
        };
        self.scratch.queue.extend([event]);
    }

    #[inline(always)]
    fn foresee_all_walls(&mut self, balls: std::ops::Range<usize>) {
        for start in balls.clone().step_by(LANES) {
            let outside = outside(self.run.paths().lanes(self.simd, start), self.step.world);
            for lane in set_lanes(outside & first_lanes(balls.end - start)) {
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
        for wall in boundary::ALL {
            if let Some(left) = wall::crossing(wall, path, left, self.step) {
                self.foresee(left, ball, Target::Wall(wall));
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
        let may_fly = self.may_bounce(ball);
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
        let large = self.follow_large(sweep);
        let search = Search {
            simd: self.simd,
            cells: self.cells,
            paths: self.run.paths(),
            sweep,
            is_sketched: self.scratch.is_sketched,
        };
        let scratch = &mut *self.scratch;
        let seekers = scratch.turned[large..].iter();
        let seekers = seekers.map(|turn| [turn.ball, turn.partner]);
        let (at_walls, world) = (&mut scratch.at_walls, self.step.world);
        search.partners(
            seekers,
            &mut scratch.finds,
            #[inline(always)]
            |seekers, paths| {
                for lane in set_lanes(outside(paths, world) & first_lanes(seekers.len())) {
                    at_walls.push(seekers[lane][0]);
                }
            },
        );
        if !scratch.strays.is_empty() || scratch.turned.iter().any(|turn| turn.strayed) {
            for &Turn {
                ball,
                partner,
                strayed,
            } in &scratch.turned
            {
                let bounds = sweep.bounds(self.run.paths().one(ball as usize));
                let near = scratch.strays.near(self.simd, bounds);
                let others = near.filter(|&stray| stray != ball && stray != partner);
                scratch
                    .finds
                    .pairs
                    .extend(others.map(|stray| [ball, stray]));
                if strayed {
                    scratch.strays.add(ball, bounds);
                }
            }
        }
        for place in 0..self.scratch.at_walls.len() {
            let ball = self.scratch.at_walls[place] as usize;
            self.foresee_walls(ball, self.scratch.histories[ball].last_bounce);
        }
        self.scratch.at_walls.clear();
        if !self.run.checkpoint.is_empty() {
            for place in 0..self.scratch.turned.len() {
                let ball = self.scratch.turned[place].ball as usize;
                self.follow_among_obstacles(ball, self.scratch.histories[ball].last_bounce);
            }
        }
        self.scratch.turned.clear();
        self.foresee_pairs(false);
    }
}

/// A bit for each ball that ends the step beyond a wall.
#[inline(always)]
fn outside<S: Simd>(path: Path<f32x16<S>>, [width, height]: [f32; 2]) -> u32 {
    let outside = path.x.min(path.y).simd_lt(path.radius)
        | path.x.simd_gt(width - path.radius)
        | path.y.simd_gt(height - path.radius);
    outside.to_bitmask() as u32
}

impl Scratch {
    /// Notes that a ball has bounced, and must look ahead anew.
    #[inline(always)]
    pub(super) fn turn(&mut self, [ball, partner]: [usize; 2], strayed: bool, left: f32) {
        self.histories[ball].last_bounce = left;
        self.bounced.push(ball as u32);
        self.turned.push(Turn {
            ball: ball as u32,
            partner: partner as u32,
            strayed,
        });
    }
}
