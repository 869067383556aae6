//! A task's impacts with obstacles, and with the walls of a scene that needs a `Boundary`.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::queue::Target;
use super::replay::Replay;
use crate::solver::boundary::{WALL, hit};
use crate::solver::cpu::guard::clearances;
use crate::solver::cpu::lanes::{LANES, first_lanes, set_lanes};
use crate::solver::tag::{SUPPORTED, id_of};

impl<S: Simd> Replay<'_, '_, S> {
    #[inline(never)]
    pub(super) fn foresee_all_obstacles(&mut self, balls: Range<usize>) {
        let simd = self.simd;
        simd.vectorize(
            #[inline(always)]
            || self.foresee_near_fixtures(balls),
        );
    }

    #[inline(always)]
    fn foresee_near_fixtures(&mut self, balls: Range<usize>) {
        let Some(boundary) = &self.step.boundary else {
            return;
        };
        let dt = self.step.duration;
        for start in balls.clone().step_by(LANES) {
            let path = self.run.paths().lanes(self.simd, start);
            let middle = [path.x - path.vx * (0.5 * dt), path.y - path.vy * (0.5 * dt)];
            let speed = (path.vx * path.vx + path.vy * path.vy).sqrt() + self.step.pull * dt;
            let room = clearances(self.simd, boundary, middle) - (path.radius + speed * (0.5 * dt));
            let cramped = room.simd_le(path.radius).to_bitmask() as u32;
            let room = room.to_array();
            for lane in set_lanes(cramped & first_lanes(balls.end - start)) {
                self.run.checkpoint[start + lane].lacks_room = true;
                if room[lane] <= 0.0 {
                    self.foresee_obstacles(start + lane, 0.0);
                }
            }
        }
    }

    /// Most balls that turn stay in the room around their checkpoints, and need look no further.
    #[inline(always)]
    pub(super) fn follow_among_obstacles(&mut self, ball: usize, left: f32) {
        let (path, safe) = (self.run.paths().one(ball), self.run.checkpoint[ball]);
        let moved = (path.position() - safe.position).abs().element_sum();
        let back = (path.vx.abs() + path.vy.abs() + self.step.pull * left) * left;
        if safe.lacks_room | (moved + back > path.radius) {
            self.look_ahead(ball, left);
        }
    }

    /// Looks ahead for a ball that turned with `left` to go. If it has come far, the straight way
    /// from its checkpoint is no longer near its path, so the checkpoint moves here.
    #[inline(never)]
    fn look_ahead(&mut self, ball: usize, left: f32) {
        let Some(boundary) = &self.step.boundary else {
            return;
        };
        let (flight, time) = (self.run.flight(ball), self.step.duration - left);
        let place = flight.position_before(left, self.step.gravity);
        let safe = &mut self.run.checkpoint[ball];
        if place.distance_squared(safe.position) > flight.radius * flight.radius {
            boundary.pass(safe, place, time, flight.radius);
        }
        let time = time.max(safe.time);
        let travel = (flight.velocity.length() + 0.5 * self.step.pull * left) * left;
        if !boundary.is_clear(flight.position, flight.radius + travel) {
            self.foresee_obstacles(ball, time);
        }
    }

    #[inline(never)]
    fn foresee_obstacles(&mut self, ball: usize, from: f32) {
        let Some(boundary) = &self.step.boundary else {
            return;
        };
        self.run.checkpoint[ball].is_near = true;
        let first = boundary.first_impact(&self.run.flight(ball), self.run.tag[ball], from);
        if let Some((time, piece)) = first {
            self.foresee(
                (self.step.duration - time).max(0.0),
                ball,
                Target::Piece(piece),
            );
        }
    }

    /// A ball that has had its share of bounces is left to the guard.
    #[inline(never)]
    pub(super) fn strike_boundary(&mut self, ball: usize, target: Target, left: f32) {
        let step = self.step;
        let may_bounce = self.may_bounce(ball);
        let Some(boundary) = step.boundary.as_ref().filter(|_| may_bounce) else {
            return;
        };
        let (mut flight, time) = (self.run.flight(ball), step.duration - left);
        let (place, end) = (flight.position_before(left, step.gravity), flight.position);
        let (partner, glides) = match target {
            Target::Piece(piece) => {
                let surface = boundary.piece_surface(piece, place, flight.radius, time);
                (
                    surface.partner,
                    boundary.strike(&mut flight, &surface, left),
                )
            }
            Target::Wall(wall) => (
                WALL + wall as u32,
                boundary.strike_wall(&mut flight, wall, left),
            ),
            Target::Ball(_) | Target::Horizon => return,
        };
        let before = [self.run.vx[ball], self.run.vy[ball]];
        self.run.set_flight(ball, &flight);
        if let (true, Target::Wall(wall)) = (step.weighs_walls, target) {
            self.scratch.log.weigh(self.run, ball, wall, before);
        }
        let tag = &mut self.run.tag[ball];
        let is_level = flight.velocity.dot(step.down).abs() < step.pull * step.duration;
        let is_supported = is_level && (glides || *tag & SUPPORTED != 0);
        *tag = *tag & !SUPPORTED | (SUPPORTED * u32::from(is_supported));
        if Some(id_of(*tag)) == self.watched {
            self.scratch.log.hits.push(hit(partner));
        }
        if let Some(safe) = self.run.checkpoint.get_mut(ball) {
            boundary.pass(safe, place, time, flight.radius);
        }
        let strayed = (flight.position - end).abs().max_element() > flight.radius;
        self.scratch.turn([ball; 2], strayed, left);
    }
}
