//! Balls that leave by a drain, and balls that are offered.

use std::collections::VecDeque;

use glam::{DVec2, Vec2};

use super::balls::Balls;
use super::solver::CpuSolver;
use crate::solver::Offer;
use crate::solver::boundary::Boundary;

#[derive(Clone, Default)]
pub struct Flow {
    /// For the coming tick.
    pub offers: Vec<Offer>,
    /// In this tick.
    vacated: Vec<usize>,
    /// The same of earlier ticks, oldest first, until they are asked for.
    pub reports: VecDeque<Vec<usize>>,
}

impl CpuSolver {
    pub(super) fn remove_drained(&mut self) {
        self.resting.remember(&mut self.balls);
        let balls = &mut self.balls;
        for index in (0..balls.len()).rev() {
            if balls.checkpoint[index].is_drained {
                self.flow.vacated.push(balls.id(index));
                self.census.remove(balls.radius[index], balls.mass[index]);
                balls.remove(index);
            }
        }
        self.grid.recount(balls);
    }

    /// Ends a tick: lets in the offered balls that have room, and reports the vacated slots.
    pub(super) fn admit(&mut self, boundary: &Boundary) {
        let Flow {
            offers, vacated, ..
        } = &mut self.flow;
        if !offers.is_empty() {
            let slots = offers.iter().map(|offer| offer.slot + 1);
            self.balls.slots = slots.fold(self.balls.slots, usize::max);
            let mut is_free = clear_of_balls(offers, &self.balls).into_iter();
            offers.retain(|offer| {
                let enters = is_free.next() == Some(true)
                    && boundary.has_room(centre(offer), offer.body.radius as f32);
                vacated.extend((!enters).then_some(offer.slot));
                enters
            });
            if !offers.is_empty() {
                self.resting.remember(&mut self.balls);
            }
            let first = self.balls.len();
            (self.balls).fill(offers.drain(..).map(|offer| (offer.slot, offer.body)));
            self.grid.recount(&self.balls);
            for index in first..self.balls.len() {
                (self.census).add(self.balls.radius[index], self.balls.mass[index]);
                self.bring_inside(index);
            }
        }
        self.flow.vacated.sort_unstable();
        (self.flow.reports).push_back(std::mem::take(&mut self.flow.vacated));
    }
}

fn centre(offer: &Offer) -> Vec2 {
    DVec2::from(offer.body.position).as_vec2()
}

/// For each offer, whether it overlaps no ball. This is a sweep along the offers' longer axis.
fn clear_of_balls(offers: &[Offer], balls: &Balls) -> Vec<bool> {
    let radius = |offer: &Offer| offer.body.radius as f32;
    let largest = offers.iter().map(radius).fold(0.0, f32::max);
    let low = offers.iter().map(centre).fold(Vec2::MAX, Vec2::min);
    let high = offers.iter().map(centre).fold(Vec2::MIN, Vec2::max);
    let axis = (high - low).max_position();
    let mut sorted: Vec<_> = offers.iter().map(centre).zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0[axis].total_cmp(&b.0[axis]));

    let mut is_free = vec![true; offers.len()];
    let paths = balls.paths(0..balls.len());
    for path in (0..paths.len()).map(|index| paths.one(index)) {
        let (position, reach) = (path.position(), path.radius + largest);
        if (low - position).max(position - high).max_element() > reach {
            continue;
        }
        let first = sorted.partition_point(|(at, _)| at[axis] < position[axis] - reach);
        let near =
            (sorted[first..].iter()).take_while(|(at, _)| at[axis] <= position[axis] + reach);
        for &(at, place) in near {
            is_free[place] &= at.distance(position) >= path.radius + radius(&offers[place]);
        }
    }
    is_free
}
